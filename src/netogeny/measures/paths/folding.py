"""Trees that hang from a network, folded into the nodes that they hang from.

Every path out of such a tree takes the same edges, so only the 2-core has to be searched.
"""

from typing import NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.types import Bools, Floats, Int32s, Int64s
from netogeny.measures.connectivity import component_sizes, components
from netogeny.measures.paths.search import Search, grouped
from netogeny.measures.paths.search_graph import SearchGraph


class Folding(NamedTuple):
    """The `stem` that each node was merged into, and the `weight` of nodes that it stood for.

    The stem is -1 for the nodes of the 2-core, and for one node of each component that is a tree.
    """

    stem: Int32s
    weight: Int64s

    @classmethod
    def none(cls, n: int) -> "Folding":
        """Leave each of `n` nodes standing for itself."""
        return cls(np.full(n, -1, np.int32), np.ones(n, np.int64))


def folded(graph: Graph) -> Folding:
    """Merge leaves into their neighbours until none is left, ignoring direction."""
    (indptr, indices), trees = graph.adjacency, Folding.none(graph.n_nodes)
    _fold(indptr, indices, np.diff(indptr).astype(np.int32), *trees)
    return trees


def core_search(graph: Graph, trees: Folding, inside: Bools) -> Search:
    """Plan the searches of the 2-core of the components `inside`, each node with its weight."""
    size = component_sizes(graph)[components(graph)]
    core = SearchGraph.of(graph, inside & (trees.stem < 0) & (trees.weight < size))
    return Search(core, grouped(core), trees.weight.take(core.original))


def total_distances(graph: Graph) -> Floats:
    """Sum the distances to each node from the rest of its component, ignoring direction."""
    stem, weight = trees = folded(graph)
    member, hanging = components(graph), stem >= 0
    # To a root, every node comes down its own tree and then across the core. A step from a stem
    # to a folded node nears the nodes that it stands for, and leaves all the others.
    descents = np.bincount(member, weight * hanging)[member]
    total = np.where(hanging, component_sizes(graph)[member] - 2.0 * weight, descents)
    core = core_search(graph, trees, np.ones(graph.n_nodes, np.bool_))
    total[core.renumbered.original] += core.sums()[:, 1]
    while len(waiting := np.flatnonzero(stem >= 0)):  # Each round doubles the steps added up.
        total[waiting] += total[stem[waiting]]
        stem[waiting] = stem[stem[waiting]]
    return total


@kernel
def _fold(indptr: Int64s, indices: Int32s, left: Int32s, stem: Int32s, weight: Int64s) -> None:
    for start in range(len(left)):
        leaf = np.uint32(start)
        while left[leaf] == 1:
            j = indptr[leaf]
            while left[np.uint32(indices[np.uint64(j)])] == 0:
                j += 1
            stem[leaf] = neighbour = np.uint32(indices[np.uint64(j)])
            weight[neighbour] += weight[leaf]
            left[leaf] = 0
            left[neighbour] -= 1
            leaf = neighbour
