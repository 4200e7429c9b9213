"""Kernels that look at a connected network around its nodes."""

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Array, Floats, Int32s, Int64s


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
