"""Connected subgraphs of three and four nodes, counted without being listed.

Stars and paths follow from the degrees, and diamonds and paws from the triangles on each edge.
Only cycles and cliques need a search. Nodes are renumbered by rising degree, so that no search
walks a hub's neighbours once for each of them.
"""

from math import isqrt

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.primitives.intrinsics import popcount, prefetch, trailing_zeros
from netogeny.core.types import Array, GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import degrees

# Each connected graph of three or four nodes, by its usual name.
SHAPES = {
    "wedge": "path of three nodes",
    "triangle": "cycle of three",
    "star": "hub with three leaves",
    "path": "path of four nodes",
    "paw": "triangle with a tail",
    "square": "cycle of four",
    "diamond": "square with a chord",
    "clique": "four nodes, all linked",
}


def motifs(graph: GraphLike) -> dict[str, int]:
    """Count the sets of three and of four nodes that are connected, by the shape they induce.

    The shapes of three are ``wedge`` and ``triangle``; those of four ``star``, ``path``, ``paw``
    (a triangle with a tail), ``square``, ``diamond`` (a square with one chord) and ``clique``.
    Direction is ignored: see `triad_census`. Counts are exact, however large. Takes close to
    O(n + E) time on sparse networks and O(n + E^1.5) at worst, plus O(E^2 / 64) for the cliques
    of a dense one.

    Parameters
    ----------
    graph : GraphLike
        The network.

    Returns
    -------
    dict of str to int
        The count of each shape.

    See Also
    --------
    motif_profile : Test the counts against random graphs.
    triad_census : Count directed patterns of three nodes.

    References
    ----------
    .. [1] A. Pinar, C. Seshadhri and V. Vishal, ESCAPE: efficiently counting all 5-vertex
       subgraphs, Proceedings of WWW, 1431 (2017).

    Examples
    --------
    >>> found = motifs([(0, 1), (1, 2), (2, 0), (2, 3)])
    >>> {shape: count for shape, count in found.items() if count}
    {'wedge': 2, 'triangle': 1, 'paw': 1}
    """
    _, indptr, indices, middle = by_rising_degree(as_graph(graph))
    # A node's later neighbours have at least its degree, so they are few.
    n, widest = len(middle), isqrt(len(indices))
    rows = np.zeros(widest * (widest // 64 + 1), np.uint64)
    closed = np.zeros(len(indices), np.int32)
    squares = _count_squares(indptr, indices, middle, np.zeros(n, np.int64))
    cliques = _count_cliques(indptr, indices, middle, np.zeros(n, np.int32), rows, closed)
    wedges, high, low, triangles, walks, paws, diamonds = _sum_up(indptr, indices, middle, closed)
    stars = ((high << 30) + low) // 3
    # So far a shape is also counted inside each denser one. Take those copies away.
    diamonds -= 6 * cliques
    squares -= diamonds + 3 * cliques
    paws -= 4 * diamonds + 12 * cliques
    return {
        "wedge": wedges - 3 * triangles,
        "triangle": triangles,
        "star": stars - paws - 2 * diamonds - 4 * cliques,
        "path": walks - 3 * triangles - 2 * paws - 4 * squares - 6 * diamonds - 12 * cliques,
        "paw": paws,
        "square": squares,
        "diamond": diamonds,
        "clique": cliques,
    }


def motif_work(graph: Graph, *, cliques: bool = True) -> float:
    """Estimate the steps that `motifs` takes on a graph with these degrees."""
    k = np.sort(degrees(graph)).astype(float)
    if not (ends := k.sum()):
        return 0.0
    # An edge costs the degree of its lesser end, and a dense row one word for 64 neighbours.
    higher = np.minimum(k * (1 - (np.cumsum(k) - k / 2) / ends), np.arange(len(k))[::-1])
    return float((higher * (k + cliques * higher**2 / 64 * np.minimum(1, k * k / ends))).sum())


def by_rising_degree(graph: Graph) -> tuple[Int32s, Int64s, Int32s, Int64s]:
    """Renumber the nodes: give their numbers, the adjacency, and where each row passes its node."""
    n, (starts, neighbours) = graph.n_nodes, graph.adjacency
    rank, order, middle = np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.int64)
    indptr, indices = np.zeros(n + 1, np.int64), np.empty(len(neighbours), np.int32)
    _renumber(starts, neighbours, np.zeros(n, np.uint32), order, rank, indptr, indices, middle)
    return rank, indptr, indices, middle


@kernel
def _renumber(
    starts: Int64s,
    neighbours: Int32s,
    cursor: Array,
    order: Int32s,
    rank: Int32s,
    indptr: Int64s,
    indices: Int32s,
    middle: Int64s,
) -> None:
    """Sort by counting degrees. Nodes then enter their neighbours' rows in turn, sorting them."""
    n, first = len(rank), 0
    for v in range(n):
        cursor[np.uint64(starts[v + 1] - starts[v])] += 1
    for k in range(n):
        cursor[k], first = first, first + cursor[k]
    for v in range(n):
        degree = np.uint64(starts[v + 1] - starts[v])
        place = cursor[degree]
        rank[v], order[place], indptr[np.uint64(place + 1)] = place, v, degree
        cursor[degree] += 1
    for v in range(n):
        indptr[v + 1] += indptr[v]
        cursor[np.uint32(order[v])] = indptr[v]
    for v in range(n):
        prefetch(starts, order[min(v + 8, n - 1)])
        prefetch(neighbours, starts[np.uint32(order[min(v + 4, n - 1)])])
        old = np.uint32(order[v])
        middle[v] = cursor[old]
        for j in range(np.uint64(starts[old]), np.uint64(starts[np.uint64(old + 1)])):
            u = np.uint32(neighbours[j])
            indices[cursor[u]] = v
            cursor[u] += 1


@kernel
def _count_squares(indptr: Int64s, indices: Int32s, middle: Int64s, reached: Int64s) -> int:
    """Count each cycle of four at its highest node, as two paths to the opposite corner."""
    squares, last = 0, len(indices) - 1
    for v in range(len(middle)):
        zero = v << 32  # Tallies start higher for each node, so they never need clearing.
        for j in range(indptr[v], middle[v]):
            prefetch(indptr, indices[min(j + 16, last)])
            prefetch(indices, indptr[indices[min(j + 8, last)]])
            i = indptr[np.uint32(indices[j])]
            while indices[np.uint64(i)] < v:  # The row holds v, which ends the loop.
                w = np.uint32(indices[np.uint64(i)])
                before = max(reached[w], zero)
                squares += before - zero
                reached[w] = before + 1
                i += 1
    return squares


@kernel
def _count_cliques(
    indptr: Int64s, indices: Int32s, middle: Int64s, place: Int32s, rows: Array, closed: Int32s
) -> int:
    """Count each clique of four at its lowest node, and the triangles on each rising arc."""
    cliques = 0
    for u in range(len(middle)):
        first, count = middle[u], indptr[u + 1] - middle[u]
        if count < 2:
            continue
        words = count // 64 + 1
        for a in range(count):
            v = np.uint32(indices[first + a])
            place[v] = a + 1
            prefetch(indices, middle[v])
        # Row a has a bit for each later neighbour of u that is linked to neighbour a.
        found = 0
        for a in range(count - 1):
            v = np.uint32(indices[first + a])
            for j in range(np.uint64(middle[v]), np.uint64(indptr[np.uint64(v + 1)])):
                b = place[np.uint32(indices[j])] - 1
                if b >= 0:
                    rows[np.uint64(a * words + (b >> 6))] |= np.uint64(1 << (b & 63))
                    closed[j] += 1
                    closed[np.uint64(first + a)] += 1
                    closed[np.uint64(first + b)] += 1
                    found += 1
        for a in range(count if found else 0):
            for word in range(a >> 6, words):
                bits = rows[a * words + word]
                while bits:
                    b = 64 * word + trailing_zeros(bits)
                    bits &= bits - np.uint64(1)
                    for w in range(word, words):
                        both = rows[np.uint64(a * words + w)] & rows[np.uint64(b * words + w)]
                        cliques += popcount(both)
                rows[a * words + word] = 0
        for a in range(count):
            place[np.uint32(indices[first + a])] = 0
    return cliques


@kernel
def _sum_up(indptr: Int64s, indices: Int32s, middle: Int64s, closed: Int32s) -> tuple:
    """Count wedges, thrice the stars, triangles, walks of three edges, paws and diamonds.

    Only the stars can exceed 2 E^2, and so 64 bits. They come as a high and a low part.
    """
    wedges = high = low = triangles = walks = paws = diamonds = np.int64(0)
    for u in range(len(middle)):
        own = indptr[u + 1] - indptr[u]
        pairs = own * (own - 1) >> 1
        wedges += pairs
        high += (pairs >> 30) * (own - 2)
        low += (pairs & 2**30 - 1) * (own - 2)
        for j in range(np.uint64(middle[u]), np.uint64(indptr[u + 1])):
            v, t = np.uint32(indices[j]), np.int64(closed[j])
            other = indptr[np.uint64(v + 1)] - indptr[v]
            triangles += t
            walks += (own - 1) * (other - 1)
            paws += t * (own + other - 4)
            diamonds += t * (t - 1) >> 1
    return wedges, high, low, triangles // 3, walks, paws // 2, diamonds
