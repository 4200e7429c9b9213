"""Each node's neighbours in order of arrival, so that any past adjacency is a set of prefixes."""

from typing import NamedTuple

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.graph import Graph, cached
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Int32s, Int64s


class Timelines(NamedTuple):
    """Rows ``indptr[v]:indptr[v + 1]`` of `arcs` are (neighbour of v, edge), by rising edge."""

    indptr: Int64s
    arcs: Array


@cached
def timelines(graph: Graph) -> Timelines:
    """Index a simple undirected graph in O(n + E)."""
    return timelines_of(graph.edges, graph.degrees)


def timelines_of(edges: Int32s, degrees: Int64s) -> Timelines:
    """Index a read-only array of edges, of which each node is an end `degrees` times."""
    indptr = frozen(np.append(0, degrees.cumsum()))
    arcs = np.empty((2 * len(edges), 2), np.uint32)
    _scatter(edges, indptr.astype(np.uint32), arcs)
    return Timelines(indptr, arcs)


@no_refcounts
@kernel
def _scatter(edges: Int32s, free: Array, arcs: Array) -> None:
    last = len(edges) - 1
    for e in range(len(edges)):
        for side in range(2):
            prefetch(free, edges[min(e + 32, last), side])
            prefetch(arcs, 2 * np.int64(free[np.uint32(edges[min(e + 16, last), side])]))
            v = np.uint32(edges[e, side])
            arcs[free[v], 0], arcs[free[v], 1] = edges[e, 1 - side], e
            free[v] += 1
