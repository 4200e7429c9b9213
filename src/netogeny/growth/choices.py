"""A network's history as choices: who chose whom, and who else could have been chosen.

An edge between a newcomer and an older node is the newcomer's choice. An edge between two older
nodes is its first node's choice. In a bipartite network the first side always chooses. The
candidates are the nodes present before that moment, less the chooser and its neighbours.
"""

import math
from dataclasses import dataclass

import numpy as np

from netogeny.core.adjacency import arc_position
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Bools, Floats, Int32s, Int64s
from netogeny.growth.history import in_edge_order

# A chooser's neighbours are struck off one by one, so the choices of the largest hubs are left
# out once that would take more than this. Leaving out by chooser biases nothing.
_STRIKES_AN_EDGE = 2
_STRIKES_ALWAYS = 500_000


@dataclass(frozen=True)
class Choices:
    """Choices with the degrees of their candidates, in a form that any kernel can be summed over.

    `changes` lists the pool's changes: 2k when a node of degree k joins, 2k + 1 when one leaves.
    Choice i was made after `at[i]` entries, for a node of `degree[i]`. Of the chooser's paths of
    two edges to nodes that are not yet its neighbours, the share `closing[i]` led to that node
    (NaN if there were none).
    """

    changes: Int32s
    at: Int64s
    degree: Int32s
    closing: Floats
    max_degree: int

    def totals(self, weight: Floats) -> Floats:
        """Sum `weight[k]` over the candidates of each choice."""
        self.log_likelihood(weight, totals := np.empty(len(self.at)))
        return totals

    def log_likelihood(self, weight: Floats, totals: Floats | None = None) -> float:
        """The log of the chance of all the choices, were they made in proportion to `weight[k]`."""
        signed = np.column_stack([weight, -weight]).ravel()
        kept = np.empty(0) if totals is None else totals
        return _sum_pool(self.changes, self.at, self.degree, signed, kept)

    def exposure(self, worth: Floats) -> Floats:
        """Sum, for each degree, `worth[i]` times its number of candidates in choice i."""
        signed = np.zeros(2 * self.max_degree + 2)
        _propagate_back(self.changes, self.at, worth, signed)
        return signed[0::2] - signed[1::2]


def choices(graph: Graph, rng: np.random.Generator, *, newcomers_only: bool = False) -> Choices:
    """Read the choices off a simple graph, by its times, its births or else its order of edges."""
    graph, time = in_edge_order(graph)
    edges, n = graph.edges, graph.n_nodes
    moments, moment = np.unique(time, return_inverse=True)
    born = np.full(n, len(moments))
    np.minimum.at(born, edges.ravel(), moment.repeat(2))
    if graph.births is not None:  # Being there first is enough to be a candidate.
        born = np.minimum(born, moments.searchsorted(graph.births, "right") - 1)
    eligible = np.ones(n, np.bool_) if graph.sides is None else graph.sides.copy()
    flip = born[edges[:, 1]] == moment if graph.sides is None else eligible[edges[:, 0]]
    flip &= (born[edges[:, 0]] < moment) | (graph.sides is not None)
    edges = np.where(flip[:, None], edges[:, ::-1], edges)
    # A file does not say in which order a node chose its targets of one moment.
    shuffle = np.arange(len(edges)) if graph.times is None else rng.permutation(len(edges))
    order = shuffle[np.argsort((moment * n + edges[:, 0])[shuffle], kind="stable")]
    edges, moment = edges[order], moment[order]

    k = graph.degrees
    strikes = np.bincount(edges[moment > born[edges[:, 0]], 0], minlength=n)
    budget = _STRIKES_ALWAYS + _STRIKES_AN_EDGE * len(edges)
    caps = [int(k.max(initial=0)) >> halvings for halvings in range(32)]
    size = {cap: int(np.minimum(strikes, cap + 1) @ (np.minimum(k, cap) + 1)) for cap in caps}
    cap = next((cap for cap in caps if size[cap] <= budget), 0)
    changes = np.empty(n + 1 + 6 * len(edges) + 2 * size[cap], np.int32)
    at, degree = np.empty(len(edges), np.int64), np.empty(len(edges), np.int32)
    closing = np.empty(len(edges))
    indptr, indices = graph.adjacency
    events = edges, moment, born, np.argsort(born, kind="stable"), eligible
    state = np.zeros((3, n), np.int64), np.empty_like(indices), np.zeros(len(indices), np.bool_)
    cap = -1 if newcomers_only else cap
    entries, made = _replay(*events, cap, indptr, indices, *state, changes, at, degree, closing)
    top = int(k.max(initial=0))
    every = Choices(changes[:entries], at[:made], degree[:made], closing[:made], top)
    # Where a step takes every candidate there is, as a growth model's first does, none is chosen.
    pool, chosen = every.totals(np.ones(top + 1)), every.at
    run = np.cumsum(np.diff(chosen, prepend=-2) != 1)
    free = ~np.isin(run, run[pool <= 1])
    return Choices(every.changes, chosen[free], every.degree[free], every.closing[free], top)


@no_refcounts
@kernel
def _replay(
    edges: Int32s,
    moment: Int64s,
    born: Int64s,
    by_birth: Int64s,
    eligible: Bools,
    cap: int,
    indptr: Int64s,
    indices: Int32s,
    counts: Int64s,
    met: Int32s,
    linked: Bools,
    changes: Int32s,
    at: Int64s,
    chosen: Int32s,
    closing: Floats,
) -> tuple[int, int]:
    """`listed` degrees are those before the moment; `met` holds neighbours in order of meeting."""
    degree, listed, triangles = counts[0], counts[1], counts[2]
    entries = made = arrived = settled = struck = onward = 0
    counted = False
    for e in range(len(edges)):
        u, v, now = np.int64(edges[e, 0]), np.int64(edges[e, 1]), moment[e]
        if e == 0 or now != moment[e - 1] or u != edges[e - 1, 0]:
            for i in range(struck, entries):  # The last chooser's exclusions end.
                changes[entries] = changes[i] - 1
                entries += 1
            while settled < e and moment[settled] < now:
                for end in range(2):
                    w = edges[settled, end]
                    if eligible[w] and born[w] < moment[settled] and listed[w] != degree[w]:
                        changes[entries], changes[entries + 1] = 2 * listed[w] + 1, 2 * degree[w]
                        listed[w] = degree[w]
                        entries += 2
                settled += 1
            while arrived < len(born) and born[by_birth[arrived]] < now:
                w = by_birth[arrived]
                listed[w], changes[entries] = degree[w], 2 * degree[w]
                entries += eligible[w]
                arrived += 1
            struck = entries
            counted = degree[u] <= cap if born[u] < now else degree[u] == 0
            if counted:
                onward = 1 - degree[u]  # Paths of two edges from u. The loop takes in u itself.
                for j in range(indptr[u] - 1, indptr[u] + degree[u]):
                    x = u if j < indptr[u] else np.int64(met[j])
                    onward += degree[x] - 1
                    if eligible[x] and born[x] < now:
                        changes[entries] = 2 * listed[x] + 1
                        entries += 1
        small, large = (u, v) if degree[u] < degree[v] else (v, u)
        # A node past the cap never has its choices counted again, so its triangles do not matter.
        shared, wanted = 0, counted or degree[small] <= cap
        for j in range(np.uint64(indptr[small]), np.uint64(indptr[small] + degree[small])):
            if wanted or degree[np.uint32(met[j])] <= cap:
                place = arc_position(indptr, indices, np.int64(met[j]), large)
                if place >= 0 and linked[place]:
                    shared += 1
                    triangles[met[j]] += 1
        if counted and born[v] < now:
            paths = onward - 2 * triangles[u]
            at[made], chosen[made], closing[made] = entries, listed[v], shared / paths
            changes[entries] = 2 * listed[v] + 1
            entries += 1
            made += 1
        onward += degree[v]
        for a, b in ((u, v), (v, u)):
            met[indptr[a] + degree[a]] = b
            linked[arc_position(indptr, indices, a, b)] = True
            degree[a] += 1
            triangles[a] += shared
    return entries, made


@no_refcounts
@kernel
def _sum_pool(changes: Int32s, at: Int64s, chosen: Int32s, signed: Floats, totals: Floats) -> float:
    """Multiply the chances, taking a logarithm only now and then. `totals` may be empty."""
    total, done, logs, product = 0.0, np.uint64(0), 0.0, 1.0
    for i in range(len(at)):
        change = 0.0
        for j in range(done, np.uint64(at[i])):
            change += signed[np.uint32(changes[j])]
        total, done, own = total + change, np.uint64(at[i]), signed[np.uint32(2 * chosen[i])]
        pool = max(total, own)  # Rounding among huge weights must not leave less than that.
        if len(totals):
            totals[i] = pool
        product *= own / pool
        if product < 1e-200:
            logs, product = logs + math.log(product), 1.0
    return logs + math.log(product)


@no_refcounts
@kernel
def _propagate_back(changes: Int32s, at: Int64s, worth: Floats, signed: Floats) -> None:
    later = 0.0
    for i in range(len(at) - 1, -1, -1):
        later += worth[i]
        for j in range(at[i - 1] if i else 0, at[i]):
            signed[changes[j]] += later
