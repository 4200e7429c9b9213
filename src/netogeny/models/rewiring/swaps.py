"""Rewiring: a uniformly random simple graph with the degrees of a given one."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from netogeny.core.checks import Number
from netogeny.core.graph import Graph
from netogeny.core.phrases import percent
from netogeny.core.provenance import Provenance
from netogeny.core.seeds import as_generator
from netogeny.core.types import Array, GraphLike, Int32s, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.node_values import NodeValues, as_partition
from netogeny.measures.weighted_adjacency import weighted_simple
from netogeny.models.rewiring.constrained import ConstrainedRewiring
from netogeny.models.rewiring.constraints import Keep, checked_keep, kept_text
from netogeny.models.rewiring.degree_sequences import is_rigid
from netogeny.models.rewiring.edge_values import (
    FixedEdges,
    shared_edges,
    shuffled_attributes,
    with_edges,
)
from netogeny.models.rewiring.mixing import Checkpoint, Mixing, attempts_needed, has_levelled_off
from netogeny.models.rewiring.swap_chain import SwapChain

Sampler: TypeAlias = "Rewiring | ConstrainedRewiring | FixedEdges"

SWAPS_PER_EDGE = Number(0, 10**6)

# The usual rule, and enough wherever most swaps succeed: see verification/random_graphs.py.
USUAL_SWAPS_PER_EDGE = 10
# A trial that has not levelled off is given up after both of these: eight times the usual length,
# and about a second's work.
_TRIAL_SWAPS_PER_EDGE = 80
_TRIAL_ATTEMPTS = 5 * 10**7
# A graph with fewer edges than this gets several trial runs, up to so many.
_FEW_EDGES, _MOST_RUNS = 60, 8


def rewire(
    graph: GraphLike,
    *,
    keep: Keep = (),
    weight: str | None = None,
    groups: NodeValues | None = None,
    swaps_per_edge: float | None = None,
    rng: Seed = None,
) -> Graph:
    """Draw a random graph with the degrees of a network, and whatever else `keep` names.

    Loops are dropped and repeated edges merged, and then edges swap their ends. A directed graph
    keeps in- and out-degrees, and a bipartite one its sides. Labels and node attributes stay, edge
    attributes are shuffled over the new edges, and times are dropped.

    Parameters
    ----------
    graph : GraphLike
        The network.
    keep : str or sequence of str, optional
        What to keep besides degrees. On a directed network any of these brings "mutual" with it.

        - "mutual": each node's number of mutual links.
        - "strengths": each node's total weight, in and out. Single weights change.
        - "mixing": the number of edges between each two degrees, and so the assortativity.
          Here, as for triangles and groups, a degree counts neighbours in either direction.
        - "triangles": the number of triangles at nodes of each range of degrees, on average.
        - "groups": the number of edges inside each group and between each two.
        - "edges": every edge, so that only the edge attributes are shuffled.
    weight : str, optional
        The edge attribute that is summed over repeated edges, and whose strengths can be kept.
        By default it is "weight" if strengths are kept.
    groups : str, array_like or mapping, optional
        The groups to keep, in any form that `modularity` takes. By default they are communities.
    swaps_per_edge : float, optional
        Swaps to attempt for each edge. By default a trial run finds how many it takes to mix.
    rng : int or numpy.random.Generator, optional
        The source of randomness.

    Returns
    -------
    Graph
        A simple graph on the same nodes. With `keep`, its `provenance` says what share of the
        network's edges it still holds.

    See Also
    --------
    Configuration : The same as a model, for many samples and for evidence of mixing.
    compare : Find which of these constraints explains each measure.

    Notes
    -----
    Takes O(n + E * swaps_per_edge) time, times the typical degree if triangles are kept.

    References
    ----------
    .. [1] C. Orsini and others, Quantifying randomness in real networks, Nature Communications 6,
       8627 (2015).

    Examples
    --------
    >>> rewire([(0, 1), (1, 2), (2, 3), (3, 4)], rng=1).degrees.tolist()
    [1, 2, 2, 2, 1]
    >>> import netogeny as ng
    >>> g = ng.example("les-miserables")
    >>> null = rewire(g, keep=["mixing", "triangles", "groups"], rng=1)
    >>> round(ng.assortativity(g), 4), round(ng.assortativity(null), 4)
    (-0.1652, -0.1652)
    """
    if swaps_per_edge is not None:
        swaps_per_edge = SWAPS_PER_EDGE("swaps_per_edge", swaps_per_edge)
    graph = as_graph(graph)
    keep = checked_keep(keep, graph)
    simple = simple_start(graph, keep, weight)
    sample = rewiring_of(simple, keep, weight, groups, swaps_per_edge).sample(as_generator(rng))
    if not keep or not simple.n_edges:
        return sample
    held = percent(shared_edges(simple, sample.edges) / simple.n_edges)
    note = f"Rewired to keep {kept_text(keep)}, it still holds {held} of the original edges."
    return replace(sample, provenance=Provenance(notes=(*sample.provenance.notes, note)))


def simple_start(graph: Graph, keep: tuple[str, ...], weight: str | None) -> Graph:
    """Give the simple graph to rewire, with its direction, and `weight` summed over repeats."""
    if "strengths" in keep:
        return weighted_simple(graph, weight or "weight", "strength", directed=True)
    if weight is not None:
        return weighted_simple(graph, weight, "signed", directed=True)
    return graph.simplified(directed=True)


def rewiring_of(
    graph: Graph,
    keep: tuple[str, ...],
    weight: str | None,
    groups: NodeValues | None,
    swaps_per_edge: float | None,
) -> Sampler:
    """Choose the sampler for a simple graph and a checked `keep`."""
    if groups is not None and "groups" not in keep:
        raise ValueError("groups goes only with keep='groups'")
    partition = None if groups is None else as_partition(graph, groups)
    if keep == ("edges",):
        return FixedEdges(graph)
    plain = Rewiring(graph, swaps_per_edge)
    # Where the degrees allow only one graph, its weights may still have room to move.
    if not keep or not graph.n_edges or not (plain.swapped_edges or "strengths" in keep):
        return plain
    return ConstrainedRewiring(graph, keep, swaps_per_edge, weight or "weight", partition)


def edge_pools(graph: Graph) -> list[Int32s]:
    """Split the edges into pools within which ends may be exchanged, bipartite edges one way."""
    if graph.sides is None:
        return [graph.edges]
    backward = graph.sides[graph.edges[:, 0]]
    if graph.directed:
        return [graph.edges[~backward], graph.edges[backward]]
    return [np.where(backward[:, None], graph.edges[:, ::-1], graph.edges)]


def with_pools(graph: Graph, pools: list[Int32s], rng: Seed, *notes: str) -> Graph:
    """Give the nodes of `graph` with other edges, over which its edge attributes are shuffled."""
    edges = pools[0] if len(pools) == 1 else np.concatenate(pools)
    return with_edges(graph, edges, shuffled_attributes(graph, len(edges), rng), *notes)


class Rewiring:
    """The swap chain of one simple graph, prepared once for any number of samples.

    The default length comes from a trial run with a fixed seed, so it depends on the graph alone:
    stopping a chain by its own path would bias it.
    """

    def __init__(self, graph: Graph, swaps_per_edge: float | None = None) -> None:
        self.graph, self._asked = graph, swaps_per_edge
        pools = [_Pool.of(graph, edges) for edges in edge_pools(graph)]
        self._free = [pool for pool in pools if not pool.rigid]
        self._fixed = [pool.edges for pool in pools if pool.rigid]
        self.swapped_edges = sum(len(pool.edges) for pool in self._free)

    def sample(self, rng: np.random.Generator) -> Graph:
        if not self._free:
            return with_pools(self.graph, [self.graph.edges], rng, self.mixing.sentence)
        pools = list(self._fixed)
        for pool in self._free:
            chain = pool.chain(rng)
            chain.run_to(math.ceil(self.swaps_per_edge * len(chain.edges)))
            pools.append(pool.flipped(chain.edges))
        # Seeded by the chain, so that what the caller draws next does not depend on attributes.
        return with_pools(self.graph, pools, int(chain.key))

    @property
    def work(self) -> float:
        """The swaps that one sample attempts."""
        return self.swaps_per_edge * self.swapped_edges

    @property
    def swaps_per_edge(self) -> float:
        return self.mixing.swaps_per_edge if self._settled is None else self._settled

    @property
    def _settled(self) -> float | None:
        """The length of a sample, where no trial is needed to know it."""
        if self._asked is None and all(pool.brisk for pool in self._free):
            return USUAL_SWAPS_PER_EDGE
        return self._asked

    @cached_property
    def mixing(self) -> Mixing:
        if not self._free:
            return Mixing(0, False, math.nan, 1.0, True, (0,), (1.0,))
        rng = np.random.default_rng(0)
        # One run on a tiny graph would say more about luck than about the chain.
        runs = min(_MOST_RUNS, 1 + _FEW_EDGES // self.swapped_edges)
        pools = self._free * runs
        chains = [pool.chain(rng) for pool in pools]
        edges = runs * self.swapped_edges

        def reach(swaps_per_edge: int) -> Checkpoint:
            left = 0
            for pool, chain in zip(pools, chains, strict=True):
                chain.run_to(swaps_per_edge * len(chain.edges))
                left += chain.count_present(pool.edges)
            return Checkpoint(swaps_per_edge, sum(c.accepted for c in chains), edges - left)

        curve = [Checkpoint(0, 0, 0), *map(reach, (1, 2, 5, USUAL_SWAPS_PER_EDGE))]
        limit = max(_TRIAL_SWAPS_PER_EDGE, _TRIAL_ATTEMPTS / edges)
        while not (level := has_levelled_off(curve[-2], curve[-1], edges)):
            if curve[-1].swaps_per_edge >= limit:
                break
            curve.append(reach(2 * curve[-1].swaps_per_edge))
        end = curve[-1]
        needed = max(end.swaps_per_edge, round(min(attempts_needed(end, edges), 2 * limit)))
        length = needed if self._settled is None else self._settled
        shares_left = tuple(1 - point.moved / runs / self.graph.n_edges for point in curve)
        return Mixing(
            swaps_per_edge=length,
            possible=True,
            acceptance=end.accepted / (end.swaps_per_edge * edges),
            edges_left=shares_left[-1],
            mixed=level and 2 * length >= needed,
            steps=tuple(point.swaps_per_edge for point in curve),
            shares_left=shares_left,
        )


@dataclass
class _Pool:
    """Edges that swap with each other. Where over half the pairs are linked, the gaps do."""

    n: int
    edges: Int32s
    ordered: bool
    rigid: bool = False
    sparse_degrees: tuple[Array, Array] | None = None
    dense_among: tuple[Array, Array] | None = None

    @classmethod
    def of(cls, graph: Graph, edges: Int32s) -> "_Pool":
        n, ordered = graph.n_nodes, graph.directed or graph.sides is not None
        sent = received = graph.degrees
        if ordered:
            sent, received = (np.bincount(ends, minlength=n) for ends in edges.T)
        if is_rigid(sent, received):
            return cls(n, edges, ordered, rigid=True)
        pairs = int(np.count_nonzero(sent)) * int(np.count_nonzero(received))
        if (2 if ordered else 4) * len(edges) > pairs:
            among = np.flatnonzero(sent), np.flatnonzero(received)
            gaps = cls(n, edges, ordered, dense_among=among).flipped(edges)
            return cls(n, gaps, ordered, dense_among=among)
        if graph.directed:
            edges = edges.take(np.argsort(edges[:, 0], kind="stable"), 0)
        return cls(n, edges, ordered, sparse_degrees=(sent, received))

    @cached_property
    def brisk(self) -> bool:
        """Whether most proposals succeed for every edge, even one whose neighbours are all hubs."""
        if self.sparse_degrees is None:
            return False
        sent, received = self.sparse_degrees
        refused = _ends_near_a_hub(sent, received) + _ends_near_a_hub(received, sent)
        return bool(5 * refused <= 2 * sent.sum())

    def chain(self, rng: np.random.Generator) -> SwapChain:
        return SwapChain(self.n, self.edges, self.ordered, rng)

    def flipped(self, edges: Int32s) -> Int32s:
        """In a dense pool, turn edges into gaps or gaps into edges, sorted by tail."""
        if self.dense_among is None:
            return edges
        tails, heads = self.dense_among
        absent = tails[:, None] != heads if self.ordered else tails[:, None] < heads
        rows, columns = tails.searchsorted(edges[:, 0]), heads.searchsorted(edges[:, 1])
        absent[rows, columns] = False
        if not self.ordered:
            absent[columns, rows] = False
        rows, columns = np.nonzero(absent)
        return np.column_stack([tails[rows], heads[columns]]).astype(np.int32)


def _ends_near_a_hub(degrees: Array, far_degrees: Array) -> int:
    return int(np.sort(far_degrees)[-1 - degrees.max() :].sum())
