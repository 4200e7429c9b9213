"""Trees that hang from a network, folded into the nodes that they hang from.

Every path out of such a tree takes the same edges, so only the 2-core has to be searched.
"""

from typing import NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.types import Int32s, Int64s


class Folding(NamedTuple):
    """The `stem` that each node was merged into, and the `weight` of nodes that it stood for.

    The stem is -1 for the nodes of the 2-core, and for one node of each component that is a tree.
    """

    stem: Int32s
    weight: Int64s


def folded(graph: Graph) -> Folding:
    """Merge leaves into their neighbours until none is left, ignoring direction."""
    indptr, indices = graph.adjacency
    stem, weight = np.full(graph.n_nodes, -1, np.int32), np.ones(graph.n_nodes, np.int64)
    _fold(indptr, indices, np.diff(indptr).astype(np.int32), stem, weight)
    return Folding(stem, weight)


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
