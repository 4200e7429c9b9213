"""Preferential attachment with triangle closing."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Self

import numpy as np

from netogeny.core.checks import FLAG, PROBABILITY
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Int32s, Int64s
from netogeny.measures.subgraphs.clustering import average_clustering
from netogeny.models.growing.barabasi_albert import BarabasiAlbert
from netogeny.models.growing.base import GrowthModel, fit_links
from netogeny.models.registry import register_model
from netogeny.models.sampling.neighbour_lists import empty_lists, link_rows, pool_size
from netogeny.models.simulation_fit import fit_by_simulation


@register_model("holme-kim", "Holme-Kim")
@dataclass(frozen=True)
class HolmeKim(GrowthModel):
    """Growth in which newcomers link to popular nodes and then to those nodes' neighbours.

    A newcomer's first link is preferential. With chance `p`, each later one closes a triangle:
    it goes to a uniform unused neighbour of the last preferential target. Otherwise, or if there
    is none, it is preferential too, so ``p=0`` is the Barabási-Albert model. Sampling takes O(E)
    time. `fit` matches `m` to the edges, and `p` to the average clustering by simulation.

    NetworkX's ``powerlaw_cluster_graph`` draws all `m` preferential targets first, and uses them
    in the order of a hash table, which favours some nodes and makes larger hubs. `ordered` does
    the same.

    References
    ----------
    .. [1] P. Holme and B. J. Kim, Phys. Rev. E 65, 026107 (2002).

    Examples
    --------
    >>> HolmeKim(n=100, m=3, p=0.5).sample(rng=1)
    <Graph: 100 nodes, 291 edges>
    """

    p: Annotated[float, PROBABILITY, "chance that a later link closes a triangle"]
    ordered: Annotated[bool, FLAG, "use preferential targets in NetworkX's order"] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        BarabasiAlbert(self.n, self.m, start=self.start)  # Checks that the start has enough links.

    def _sample(self, rng: np.random.Generator) -> Graph:
        edges, bounds, first = self.scaffold(rng)
        pool = np.empty(pool_size(self.n, len(edges)), np.int32)
        taken_by = np.full(self.n, -1, np.int32)
        lists = empty_lists(self.n)
        # Python's sets have 8 slots for up to 4 items, and 32 for up to 18.
        slots = 0 if not self.ordered else 8 if self.m < 4.5 else 32 if self.m < 18.5 else 128
        scratch = lists, pool, taken_by, np.empty(int(self.m) + 1, np.int32)
        _close_triads(edges, bounds, first, self.p, slots, *scratch, stream_key(rng))
        return self.grown(edges)

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        return cls._fit_closing(graph, rng, ordered=False)

    @classmethod
    def variants(cls, graph: Graph, rng: np.random.Generator) -> list[Self]:
        return [cls._fit_closing(graph, rng, ordered) for ordered in (False, True)]

    @classmethod
    def _fit_closing(cls, graph: Graph, rng: np.random.Generator, ordered: bool) -> Self:
        build = partial(cls, graph.n_nodes, fit_links(graph), ordered=ordered)
        p = fit_by_simulation(build, average_clustering, graph, 0, 1, rng=rng, intensive=True)
        return build(p)


@no_refcounts
@kernel
def _any_end(edges: Int32s, count: int, u: float) -> int:
    """Turn a uniform number into an end of one of the first `count` edges."""
    slot = int(u * 2 * count)
    return edges[np.uint64(slot >> 1), np.uint64(slot & 1)]


@kernel
def _close_triads(
    edges: Int32s,
    bounds: Int64s,
    first: int,
    p: float,
    slots: int,
    lists: Int64s,
    pool: Int32s,
    taken_by: Int32s,
    queue: Int32s,
    key: np.uint64,
) -> None:
    """With `slots`, preferential targets wait in `queue`, the lowest modulo `slots` last."""
    linked = drawn = int(np.int64(0))  # As a literal, it would compile link_rows a second time.
    for v in range(first, len(taken_by)):
        begin, end = bounds[v - first], bounds[v - first + 1]
        link_rows(edges, linked, begin, lists, pool)
        linked, start, size, waiting = begin, 0, 0, 0
        while slots and waiting < end - begin:
            drawn += 1
            target, place = _any_end(edges, begin, uniform(key, drawn)), waiting
            if taken_by[target] != -v - 2:  # This marks the nodes in the queue.
                while place and queue[place - 1] % slots <= target % slots:
                    queue[place], place = queue[place - 1], place - 1
                queue[place], taken_by[target], waiting = target, -v - 2, waiting + 1
        for e in range(begin, end):
            closing = size > 0 and uniform(key, -e) < p
            if closing and size < e - begin:  # So few neighbours may all be used.
                closing = False
                for i in range(start, start + size):
                    closing |= taken_by[pool[i]] != v
            while True:
                drawn += 1
                if closing:
                    target = pool[np.uint64(start + int(uniform(key, drawn) * size))]
                elif waiting:
                    target, waiting = queue[waiting - 1], waiting - 1
                else:
                    target = _any_end(edges, begin, uniform(key, drawn))
                prefetch(lists, 2 * target)
                if taken_by[np.uint32(target)] != v:
                    break
            if not closing:
                start, size = lists[target, 0], lists[target, 1]
            edges[e, 0], edges[e, 1], taken_by[target] = v, target, v
