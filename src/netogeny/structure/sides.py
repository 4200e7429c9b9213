"""How nearly a network splits into two sides."""

from typing import NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Bools, Floats, Int32s, Int64s
from netogeny.measures.paths.search_graph import giant_search_graph

# Passes of the search. More changed the result by little on simulated networks.
_SWEEPS = 6


class TwoSides(NamedTuple):
    """Each node's `side`, the edges that are left `uncut`, and their number for each cycle."""

    side: Bools
    uncut: int
    uncut_a_cycle: float


def two_sides(graph: Graph) -> TwoSides:
    """Split the largest component so as to cut most of its edges, from a breadth-first tree."""
    giant, lean = giant_search_graph(graph), np.zeros(graph.n_nodes)
    lean[giant.original] = 1.0 - 2 * (giant.level % 2)
    inside = lean[graph.edges[:, 0]] != 0
    split_in_two(*graph.adjacency, lean)
    side = lean > 0
    uncut = int(np.count_nonzero(inside & (side[graph.edges[:, 0]] == side[graph.edges[:, 1]])))
    cycles = np.count_nonzero(inside) - giant.n + 1
    # The small numbers added give a tree, which shows nothing either way, the value of chance.
    return TwoSides(side, uncut, (uncut + 1) / (cycles + 3))


@no_refcounts
@kernel
def split_in_two(indptr: Int64s, indices: Int32s, lean: Floats) -> None:
    """Turn each node's `lean`, from -1 to 1, away from its neighbours', to cut many edges."""
    for _ in range(_SWEEPS):
        for v in range(len(lean)):
            total = 0.0
            for j in range(np.uint64(indptr[v]), np.uint64(indptr[v + 1])):
                total += lean[np.uint32(indices[j])]
            lean[v] = min(1.0, max(-1.0, -total / np.sqrt(indptr[v + 1] - indptr[v])))
