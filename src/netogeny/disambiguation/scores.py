"""The evidence that two nodes are one, and that one node is two."""

import math
from typing import NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.types import Array, Floats, Int32s, Int64s, Seed
from netogeny.measures.communities import communities

# The chance that a duplicate repeats a link of its original. Anything from 0.3 to 0.7 ranked
# planted duplicates about as well, on real networks that the published precision leaves out.
_REPEATED = 0.5
# Added to the edges seen and expected between two communities, so that none has a logarithm.
_HALF_AN_EDGE = 0.5


class Suspects(NamedTuple):
    """Candidates by falling `score`: a row of `nodes` each, with the `counts` behind the score."""

    nodes: Array
    counts: Array
    score: Floats

    @classmethod
    def ranked(cls, nodes: Array, counts: Array, score: Floats) -> "Suspects":
        """Keep those with any evidence, the strongest first."""
        order = np.argsort(-score, kind="stable")[: np.count_nonzero(score > 0)]
        return cls(nodes[order], counts[order], score[order])


def duplicates(graph: Graph) -> Suspects:
    """Find the unlinked pairs that are each other's best match. `counts` are shared neighbours.

    By chance, u links to w with probability p = 1 - exp(-k_u k_w / 2E). As a duplicate of v, it
    also repeats each of v's links with probability r. The score is the logarithm of the ratio of
    these two likelihoods, averaged over which of the pair is the duplicate.
    """
    (indptr, indices), n, k = graph.adjacency, graph.n_nodes, graph.degrees
    chance = -np.expm1(-k.repeat(k) * k[indices] / len(indices))
    gain = np.log((1 + _REPEATED * (1 - chance) / chance) / (1 - _REPEATED)) / 2
    loss = -k * math.log(1 - _REPEATED) / 2
    best, shared, score = np.arange(n), np.zeros(n, np.int64), np.zeros(n)
    _match(
        indptr,
        indices,
        gain,
        loss,
        np.zeros((n, 2)),
        np.empty(n + 1, np.int32),
        best,
        shared,
        score,
    )
    first = np.flatnonzero((best > np.arange(n)) & (best[best] == np.arange(n)))
    return Suspects.ranked(np.column_stack([first, best[first]]), shared[first], score[first])


def conflations(graph: Graph, rng: Seed) -> Suspects:
    """Find the nodes whose neighbours lie in two communities that are otherwise strangers.

    `counts` are the neighbours in each of the two communities that hold most. The score is the
    smaller count, times the logarithm of the edges expected between the two over the others seen.
    """
    group, k = communities(graph, rng=rng).astype(np.int64), graph.degrees
    size = int(group.max()) + 1
    far_groups = group[graph.adjacency.indices]
    keys, counts = np.unique(np.arange(len(k)).repeat(k) * size + far_groups, return_counts=True)
    order = np.lexsort((-counts, keys // size))
    (node, camp), counts = np.divmod(keys[order], size), counts[order]
    # A node's first two entries are its largest camps. A camp is at least two neighbours.
    first = np.flatnonzero(np.diff(node, prepend=-1))
    first = first[first + 1 < len(node)]
    first = first[(node[first + 1] == node[first]) & (counts[first + 1] > 1)]
    nodes, a, b = node[first], camp[first], camp[first + 1]
    larger, smaller = counts[first], counts[first + 1]
    arcs, sought = np.sort(group.repeat(k) * size + far_groups), a * size + b
    seen = arcs.searchsorted(sought, "right") - arcs.searchsorted(sought)
    seen -= (group[nodes] == a) * smaller + (group[nodes] == b) * larger
    volume = np.bincount(group, k)
    expected = volume[a] * volume[b] / len(arcs)
    score = smaller * np.log((expected + _HALF_AN_EDGE) / (seen + _HALF_AN_EDGE))
    return Suspects.ranked(nodes[:, None], np.column_stack([larger, smaller]), score)


@kernel
def _match(
    indptr: Int64s,
    indices: Int32s,
    gain: Floats,
    loss: Floats,
    sums: Floats,
    met: Int32s,
    best: Int64s,
    shared: Int64s,
    score: Floats,
) -> None:
    """Give each node its best match among the unlinked ones that share two neighbours or more.

    A row of `sums` holds the neighbours that a node shares with u, and their summed `gain`.
    """
    for u in range(len(best)):
        count = 0
        for a in range(indptr[u], indptr[u + 1]):
            w = indices[a]
            for b in range(np.uint64(indptr[w]), np.uint64(indptr[w + 1])):
                v = np.uint32(indices[b])
                met[np.uint64(count)] = v
                count += sums[v, 0] == 0
                sums[v, 0] += 1
                sums[v, 1] += gain[a] + gain[b]
        sums[u, 0] = 0
        for a in range(indptr[u], indptr[u + 1]):
            sums[indices[a], 0] = 0
        for i in range(count):
            v = np.uint32(met[i])
            if sums[v, 0] > 1 and sums[v, 1] - loss[u] - loss[v] > score[u]:
                best[u], shared[u], score[u] = v, sums[v, 0], sums[v, 1] - loss[u] - loss[v]
            sums[v, 0] = sums[v, 1] = 0
