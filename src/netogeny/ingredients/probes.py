"""Kernels that look at a connected network around sampled edges and nodes."""

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Array, Floats, Int32s, Int64s

LONGEST_DETOUR = 12
"""Longer detours, and those whose search runs out of work, count as this long."""
# The arcs that the search for one detour may follow, beyond those at the edge's own ends.
_DETOUR_WORK = 4000
# Passes of the search for two sides. More changed the result by little on simulated networks.
_SWEEPS = 6


@no_refcounts
@kernel
def detours(indptr: Int64s, indices: Int32s, edges: Int32s, work: Int32s, found: Int32s) -> None:
    """Find the shortest other path between the ends of each edge, searching from both.

    A row of `found` takes its length, or 0 for a bridge, and the ends' common neighbours.
    `work` has three rows of one zero a node.
    """
    mark = work[2]
    for e in range(len(edges)):
        u, v = edges[e, 0], edges[e, 1]
        mark[u], mark[v] = 2 * e + 1, 2 * e + 2
        work[0, 0], work[1, 0] = u, v
        # The frontier to be widened next, and the other one: side, start, stop and arcs.
        near, far = (0, 0, 1, indptr[u + 1] - indptr[u]), (1, 0, 1, indptr[v + 1] - indptr[v])
        length = met = 0
        left = _DETOUR_WORK + near[3] + far[3]
        while not met:
            # Both ends are opened first, so that a path of two steps is counted at each middle.
            if length == 1 or far[3] < near[3]:
                near, far = far, near
            side, start, stop, arcs = near
            length, left = length + 1, left - arcs
            if start == stop or length == LONGEST_DETOUR or left < 0:
                length = 0 if start == stop else length if left < 0 else LONGEST_DETOUR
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


@no_refcounts
@kernel
def twins(
    indptr: Int64s, indices: Int32s, nodes: Int64s, budget: int, tally: Int64s, found: Floats
) -> int:
    """Find, for each of `nodes`, the unlinked node whose neighbours are most like its own.

    A row of `found` takes the best Jaccard index, the largest share of the node's neighbours
    that another has too, and the share of its walks of two steps that end at a new node. Stops
    after `budget` steps, and gives the number of rows filled. `tally` is one zero a node.
    """
    for row in range(len(nodes)):
        v, zero = nodes[row], (row + 1) << 32
        degree, walks, reached, most, best = indptr[v + 1] - indptr[v], 0, 0, 0, 0.0
        # A tally far below zero keeps the node and its neighbours out of the running.
        tally[v] = zero
        for j in range(indptr[v], indptr[v + 1]):
            tally[indices[j]] = zero
        zero += 1 << 31
        for j in range(indptr[v], indptr[v + 1]):
            u = indices[j]
            walks += indptr[u + 1] - indptr[u] - 1
            for i in range(np.uint64(indptr[u]), np.uint64(indptr[u + 1])):
                w = np.uint32(indices[i])
                if tally[w] != zero - (1 << 31):
                    tally[w] = max(tally[w], zero) + 1
                    shared = tally[w] - zero
                    reached += shared == 1
                    most = max(most, shared)
                    if shared > 1:
                        best = max(best, shared / (degree + indptr[w + 1] - indptr[w] - shared))
        found[row, 0], found[row, 1] = best, max(most - 1, 0) / (degree - 1)
        found[row, 2] = reached / max(walks, 1)
        budget -= walks
        if budget < 0:
            return row + 1
    return len(nodes)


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


@no_refcounts
@kernel
def neighbour_sums(
    indptr: Int64s, indices: Int32s, value: Floats, community: Array, seen: Int32s, found: Floats
) -> None:
    """Sum each node's neighbours' `value`, and count its links to other communities.

    The rows of `found`, which starts at zero, take the sum, the count, and the pairs of those
    links that lead to one community. `seen` is one zero a community.
    """
    for v in range(len(value)):
        total, outside, pairs = 0.0, 0, 0
        arcs = range(np.uint64(indptr[v]), np.uint64(indptr[v + 1]))
        for j in arcs:
            u = np.uint32(indices[j])
            total += value[u]
            leaves = community[u] != community[v]
            outside += leaves
            pairs += seen[community[u]]
            seen[community[u]] += leaves
        for j in arcs:
            seen[community[np.uint32(indices[j])]] = 0
        found[0, v], found[1, v], found[2, v] = total, outside, pairs
