"""The lattice that a network is held against: as large, as dense, and locally as wide."""

import numpy as np

from netogeny.core.adjacency import arc_position
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Int32s, Int64s

# Nodes whose surroundings are counted, which puts the widening within about 0.03.
_CENTRES = 2000
# Second neighbours for each first one, below which triangles form separate cliques and no
# lattice. A ring has 1, and a convention leaves room for a ring that has lost some edges.
_LEAST_GROWTH = 0.75


def lattice_distance(n: int, k: float, widening: float) -> float:
    """Give the mean distance in a lattice of `n` nodes of degree `k`.

    It has ``k * (1 + widening * (r - 1))`` nodes at distance r from any node. That is exact for a
    ring at `widening` 0, and for the square, triangular and hexagonal lattices at 1.

    >>> round(lattice_distance(1000, 10, 0), 4)
    50.4505
    """
    r = np.arange(1, (n - 1) / k + 1)
    reached = np.minimum(np.cumsum(k * (1 + widening * (r - 1))), n - 1)
    return float(r @ np.diff(reached, prepend=0)) / (n - 1)


def widening(graph: Graph) -> float:
    """Say how the network grows from first to second neighbours: 0 as a ring, 1 as a plane.

    Edges in no triangle are shortcuts (Watts, 1999), and are not followed. If the others are a
    minority, or form separate cliques, they show no lattice and the plane is taken.
    """
    # A fixed stream keeps the answer a property of the graph, whatever the order of its nodes.
    centres = np.random.default_rng(0).choice(graph.n_nodes, min(graph.n_nodes, _CENTRES), False)
    marks = np.full(graph.n_nodes, -1, np.int64)
    first, second = _count_neighbours(*graph.adjacency, centres, marks)
    if 2 * first <= graph.degrees[centres].sum() or second < _LEAST_GROWTH * first:
        return 1.0
    return float(np.clip(second / first - 1, 0, 1))


@no_refcounts
@kernel
def _count_neighbours(
    indptr: Int64s, indices: Int32s, centres: Int64s, marks: Int64s
) -> tuple[int, int]:
    """Count first and second neighbours along edges in triangles, up to twice as many second."""
    first = second = 0
    for v in centres:
        for arc in range(indptr[v], indptr[v + 1]):
            first += _in_triangle(indptr, indices, v, np.int64(indices[arc]))
    for v in centres:
        for arc in range(indptr[v], indptr[v + 1]):
            marks[indices[arc]] = v
        marks[v] = v
        for arc in range(indptr[v], indptr[v + 1]):
            u = np.int64(indices[arc])
            if second < 2 * first and _in_triangle(indptr, indices, v, u):
                for onward in range(indptr[u], indptr[u + 1]):
                    w = np.int64(indices[onward])
                    if marks[w] != v and _in_triangle(indptr, indices, u, w):
                        marks[w] = v
                        second += 1
    return first, second


@no_refcounts
@kernel
def _in_triangle(indptr: Int64s, indices: Int32s, u: np.int64, v: np.int64) -> bool:
    if indptr[u + 1] - indptr[u] > indptr[v + 1] - indptr[v]:
        u, v = v, u
    for arc in range(indptr[u], indptr[u + 1]):
        if arc_position(indptr, indices, v, indices[arc]) >= 0:
            return True
    return False
