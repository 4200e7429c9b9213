"""Twins: nodes that have the same neighbours."""

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.types import Int32s


def twin_classes(graph: Graph) -> Int32s:
    """Number the sets of twins from 0, by sums of random 64-bit keys over the neighbours.

    >>> classes = twin_classes(Graph.from_edges([(0, 1), (0, 2), (0, 3), (3, 4)]))
    >>> np.flatnonzero(classes == classes[1]).tolist()
    [1, 2]
    """
    indptr, indices = graph.adjacency
    keys = np.random.default_rng(0).integers(2**64, size=graph.n_nodes, dtype=np.uint64)
    running = np.append(np.uint64(0), keys[indices].cumsum())
    _, first, classes = np.unique(np.diff(running[indptr]), return_index=True, return_inverse=True)
    # In the order of their first nodes, so that neighbours stay as close in memory as they were.
    return first.argsort().argsort().astype(np.int32)[classes]
