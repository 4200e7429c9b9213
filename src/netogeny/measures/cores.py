"""Core numbers, by peeling one shell at a time."""

import math

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.registry import register_measure


def core_numbers(graph: GraphLike) -> Int32s:
    """Give each node the largest k for which it is in a subgraph with all degrees k or more.

    That subgraph is the k-core [1]_. It takes O(n + E) time.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. Loops, repeated edges and direction are ignored.

    Returns
    -------
    numpy.ndarray
        One integer for each node.

    See Also
    --------
    rich_club : Test whether the hubs link to one another more than their degrees explain.

    References
    ----------
    .. [1] S. B. Seidman, Social Networks 5, 269 (1983).

    Examples
    --------
    >>> core_numbers([(0, 1), (1, 2), (2, 0), (2, 3)]).tolist()
    [2, 2, 2, 1]
    """
    graph = as_graph(graph)
    (indptr, indices), core = graph.adjacency, np.empty(graph.n_nodes, np.int32)
    _peel(indptr, indices, core, np.empty((2, len(core) + 1), np.int32))
    return core


@register_measure("max_core", "deepest core")
def max_core(graph: Graph) -> float:
    return int(core_numbers(graph).max()) if graph.n_nodes else math.nan


@kernel
def _peel(indptr: Int64s, indices: Int32s, degree: Int32s, lists: Int32s) -> None:
    """Lower each degree to its core number. A node is scanned once a shell: 2E times in all."""
    left, queue = lists[0], lists[1]
    remaining = k = len(degree)
    for v in range(remaining):
        left[v], degree[v] = v, indptr[v + 1] - indptr[v]
        k = min(k, degree[v])
    while remaining:
        kept = head = tail = 0
        for i in range(remaining):
            v = left[i]
            own = degree[np.uint32(v)]
            queue[np.uint64(tail)] = left[np.uint64(kept)] = v
            tail += own == k
            kept += own > k
        remaining, above = kept, kept + tail
        # Once every node is queued, the last shell is known without walking its edges.
        while head < tail < above:
            v = queue[np.uint64(head)]
            head += 1
            if head + 16 < tail:
                prefetch(indptr, queue[np.uint64(head + 16)])
                prefetch(indices, indptr[np.uint32(queue[np.uint64(head + 8)])])
            for j in range(np.uint64(indptr[np.uint32(v)]), np.uint64(indptr[np.uint32(v + 1)])):
                u = np.uint32(indices[j])
                before = degree[u]
                degree[u] = before - (before > k)
                queue[np.uint64(tail)] = u
                tail += before == k + 1
        k += 1
