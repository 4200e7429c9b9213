"""How far apart two nodes are, leaving aside any edge between them."""

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Array, Int32s, Int64s


def detours(graph: Graph, pairs: Array, longest: int, limit: int) -> tuple[Int32s, Int32s]:
    """Give the length of each pair's shortest detour, or 0 if none, and its common neighbours.

    A search stops on reaching the `longest` length, or after `limit` arcs beyond those of the pair
    itself. It then gives minus the least length that is still possible.
    """
    pairs, found = np.array(pairs, np.int32, order="C"), np.empty((len(pairs), 2), np.int32)
    _search(*graph.adjacency, pairs, longest, limit, np.zeros((3, graph.n_nodes), np.int32), found)
    return found[:, 0], found[:, 1]


@no_refcounts
@kernel
def _search(
    indptr: Int64s,
    indices: Int32s,
    pairs: Int32s,
    longest: int,
    limit: int,
    work: Int32s,
    found: Int32s,
) -> None:
    """Search from both ends. The rows of `work` are the two queues, and a mark for each node."""
    mark = work[2]
    for e in range(len(pairs)):
        u, v = pairs[e, 0], pairs[e, 1]
        mark[u], mark[v] = 2 * e + 1, 2 * e + 2
        work[0, 0], work[1, 0] = u, v
        # The frontier to be widened next, and the other one: side, start, stop and arcs.
        near, far = (0, 0, 1, indptr[u + 1] - indptr[u]), (1, 0, 1, indptr[v + 1] - indptr[v])
        length = met = 0
        left = limit + near[3] + far[3]
        while not met:
            # Both ends are opened first, so that a path of two steps is counted at each middle.
            if length == 1 or far[3] < near[3]:
                near, far = far, near
            side, start, stop, arcs = near
            length, left = length + 1, left - arcs
            if start == stop or length == longest or left < 0:
                length = 0 if start == stop else -length
                break
            own, other, tail, arcs = 2 * e + 1 + side, 2 * e + 2 - side, stop, 0
            for i in range(start, stop):
                node = work[side, i]
                for j in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                    w = np.uint32(indices[j])
                    if mark[w] == other:
                        met += length > 2 or (w != u and w != v)
                    elif mark[w] != own:
                        mark[w], work[side, np.uint64(tail)] = own, w
                        tail += 1
                        arcs += indptr[w + 1] - indptr[w]
                if met:
                    break
            near = side, stop, tail, arcs
        found[e, 0], found[e, 1] = length, met if length == 2 else 0
