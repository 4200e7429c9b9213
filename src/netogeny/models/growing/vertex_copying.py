"""Growth by copying the links of a random older node."""

import math
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Self

import numpy as np

from netogeny.core.checks import FLAG, PROBABILITY, Number, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.limits import require_graph_fits
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.significance import ratio
from netogeny.core.types import Int32s, Int64s
from netogeny.measures.communities import best_modularity
from netogeny.measures.degrees import degree_sd, edge_count, mean_degree
from netogeny.models.base import Model, Nodes
from netogeny.models.growing.attachment_theory import AttachmentTheory
from netogeny.models.growing.base import (
    LINKS,
    Start,
    birth_steps,
    complete_edges,
    lengthened,
    require_links_fit,
    simple_start,
    step_bounds,
)
from netogeny.models.growing.price import Price
from netogeny.models.registry import register_model
from netogeny.models.simulation_fit import fit_by_simulation
from netogeny.models.static.erdos_renyi import ErdosRenyi
from netogeny.models.theory import Theory

# The default start: a small random graph that almost surely has edges to copy.
_N0, _P0 = 10, 0.3
# A fit searches over the size of the start. The start's mean degree is at least the first number
# and is first tried at the second. The third is the largest share of the nodes that it may hold.
_SPARSEST_START, _USUAL_START, _LARGEST_START = 0.5, 2, 0.5
# Modularity is matched on samples of this many nodes plus edges. It cannot tell apart values of q
# below the second number.
_FITTED_SIZE, _LEAST_SEEN = 30_000, 0.2


@dataclass(frozen=True)
class CopyingTheory(Theory):
    """Copying without a limiting degree law: undirected, or directed with q = 1."""

    mean_edges_at_most: float
    exponent: float = math.nan


@register_model("copying", "vertex copying")
@dataclass(frozen=True)
class VertexCopying(Model):
    """Growth by imitation: a newcomer copies each link of a random node with probability q.

    Each link that is not copied goes instead to a uniform node that is neither a copied
    neighbour nor the dropped one. Undirected, replacements that coincide merge, and the graph is
    dense, with of the order of n^2 edges. Directed, the out-links are copied and replacements
    are distinct: in-degrees follow Price's law, with exponent ``1 + 1 / q``.

    Growth starts from G(`n0`, `p0`) or from `start`. A directed model may give `m` instead, to
    start from the complete graph on ``ceil(m) + 1`` nodes and have mean out-degree `m`. `fit`
    gives the directed model for a directed graph. Sampling takes O(n + E) time.

    References
    ----------
    .. [1] R. Kumar and others, Proc. 41st FOCS, 57 (2000).

    Examples
    --------
    >>> VertexCopying(n=100, q=0.5, m=3, directed=True).sample(rng=1)
    <Graph: 100 nodes, 300 edges, directed>
    """

    slow_to_fit = True

    n: Nodes
    q: Annotated[float, PROBABILITY, "chance that a link is copied"]
    n0: Annotated[int, Whole(2), "nodes of the random start"] = _N0
    p0: Annotated[float, Number(0, 1, above=True), "chance of a link in the random start"] = _P0
    directed: Annotated[bool, FLAG, "copy out-links only"] = False
    m: Annotated[float | None, LINKS, "mean out-degree, if directed, in place of n0 and p0"] = None
    start: Start = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if ((self.n0, self.p0) != (_N0, _P0)) + (self.m is not None) + (self.start is not None) > 1:
            raise ValueError("give one start only: n0 and p0, or m, or start")
        if self.m is not None:
            require_links_fit(self.m, self.n)
            if not self.directed:
                raise ValueError(f"m needs directed=True, or use n0 and p0; got m={self.m}")
        if self.start is not None:
            vars(self)["start"] = simple_start(self.start, self.directed)
        nodes, edges = self._start_size()
        if nodes > self.n or not edges:
            raise ValueError(
                f"the start must have an edge and n0 <= n nodes; got n0={nodes}, n={self.n} "
                f"and {edges:,.0f} edges"
            )

    @property
    def expected_edges(self) -> float:
        if self.directed:
            return self._most_edges()
        # Replacements merge at a rate that goes with the density, which therefore decays slowly.
        density = 2 * self._most_edges() / (self.n * (self.n + 1))
        return self._most_edges() / (1 + density * _merging(self.q, self.n, self._start_size()[0]))

    @property
    def theory(self) -> Theory:
        if not self.directed or self.q == 1:
            return CopyingTheory(self._most_edges())
        m = self.m or self._most_edges() / self.n
        if self.q == 0:
            return AttachmentTheory(m, 0.0, 0.0, directed=True)
        return AttachmentTheory(m, m * (1 - self.q) / self.q, 1.0, directed=True)

    def _start_size(self) -> tuple[int, float]:
        if self.start is not None:
            return self.start.n_nodes, self.start.n_edges
        nodes, p = (self.n0, self.p0) if self.m is None else (math.ceil(self.m) + 1, 1)
        return nodes, p * math.comb(nodes, 2) * (2 if self.directed else 1)

    def _most_edges(self) -> float:
        """The mean number of edges if no replacements merged."""
        nodes, edges = self._start_size()
        if self.m is not None:
            return edges + self.m * (self.n - nodes)
        return edges * self.n / nodes * (1 if self.directed else (self.n + 1) / (nodes + 1))

    def _start_edges(self, rng: np.random.Generator) -> Int32s:
        if self.start is not None:
            return self.start.edges
        if self.m is not None:
            return complete_edges(math.ceil(self.m) + 1, directed=True)
        draws = [ErdosRenyi(self.n0, p=self.p0).sample(rng=rng) for _ in range(1 + self.directed)]
        if not self.directed:
            return draws[0].edges
        return np.vstack([np.sort(draws[0].edges), np.sort(draws[1].edges)[:, ::-1]])

    def _sample(self, rng: np.random.Generator) -> Graph:
        n, founders = self.n, self._start_size()[0]
        edges = self._start_edges(rng)
        varies = self.m is not None and self.m % 1 > 0
        links = np.diff(step_bounds(self.m or 1, (n - founders) * varies, rng))
        newcomer, made, room = founders, len(edges), self._most_edges()
        while newcomer < n:  # A run can pass the mean by far: then it moves to a larger array.
            require_graph_fits(n, room, f"a sample of {self.name}")
            edges = lengthened(edges[:made], max(int(room), made) + n)
            lists = np.full(n, -1, np.int64), np.empty(edges.size, np.int64)
            scratch = np.empty(n, np.int64), np.zeros(n, np.int64)
            newcomer, made = _copy(
                edges.reshape(-1),
                made,
                newcomer,
                self.q,
                bool(self.directed),
                links,
                *lists,
                *scratch,
                stream_key(rng),
            )
            room = 1.1 * made * (n / newcomer) ** (1 if self.directed else 2)
        return Graph(n, edges[:made], directed=self.directed, births=birth_steps(n, founders))

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        n, edges = graph.n_nodes, edge_count(graph)
        if not edges:
            raise NotApplicableError("vertex copying needs a network with an edge")
        if graph.directed:
            price = Price.fit(graph)
            return cls(n, price.m / (price.m + price.offset), m=price.m, directed=True)
        c, search = 2 * edges / n, partial(fit_by_simulation, graph=graph, rng=rng)
        least = min(max(_N0 / n, _SPARSEST_START / c), _LARGEST_START)
        share = min(max(least, _USUAL_START / c), _LARGEST_START)
        # Copying makes communities, as much in a smaller graph of the same mean degree and share.
        few = min(n, max(_FITTED_SIZE * n // (n + edges), round(20 * c)))
        q = search(partial(cls._of_degree, few, c, share=share), _modularity, low=0, high=1)
        # A small start makes the degrees uneven, and so does copying, if no start is enough.
        build, q = partial(cls._of_degree, n, c), max(q, _LEAST_SEEN)
        share = search(partial(build, q), _unevenness, low=least, high=_LARGEST_START)
        if not least < share < _LARGEST_START:
            q = search(partial(build, share=share), _unevenness, low=0, high=1)
        return build(q, share)

    @classmethod
    def _of_degree(cls, n: int, c: float, q: float, share: float) -> Self:
        """The undirected model of mean degree `c` that starts with this `share` of its nodes."""
        n0, density = max(2, round(share * n)), c / (n + 1)
        left = 1 - density * _merging(q, n, n0)
        return cls(n, q, n0, min(1, density * (n0 + 1) / (n0 - 1) / left) if left > 0 else 1)


def _modularity(graph: Graph) -> float:
    """Modularity, relative to how it falls with the mean degree in a random graph."""
    return best_modularity(graph, rng=0) * math.sqrt(mean_degree(graph))


def _unevenness(graph: Graph) -> float:
    """The degrees' variance beyond Poisson noise, relative to the mean, which runs differ in."""
    c = mean_degree(graph)
    return ratio(degree_sd(graph) ** 2 - c, c**2)


def _merging(q: float, n: int, founders: int) -> float:
    """How much merged replacements add to 1/density, roughly, during growth to `n` nodes."""
    return (1 - q) ** 2 * math.log(n / founders)


@no_refcounts
@kernel
def _copy(
    ends: Int32s,
    made: int,
    first: int,
    q: float,
    directed: bool,
    links: Int64s,
    latest: Int64s,
    earlier: Int64s,
    offered: Int64s,
    mark: Int64s,
    key: np.uint64,
) -> tuple[int, int]:
    """Add newcomers while a step is sure to fit; give the next one, and the edges made.

    A node's ends are chained from `latest` through `earlier`. `links`, unless empty, holds the
    out-degrees of the last newcomers, each within 1 of any prototype's.
    """
    n, chained, drawn = len(latest), 0, 0
    for v in range(first, n):
        if 2 * (made + v) > len(ends):
            return v, made
        while chained < 2 * made:
            earlier[chained], latest[ends[chained]] = latest[ends[chained]], chained
            chained += 2 if directed else 1
        count, end = 0, latest[int(uniform(key, drawn) * v)]
        while end >= 0:
            offered[count], end = ends[end ^ 1], earlier[end]
            count += 1
        wanted = links[v - n] if len(links) else count
        if wanted < count:
            offered[int(uniform(key, drawn + 1) * count)] = offered[wanted]
        elif wanted > count:
            offered[count] = ends[2 * int(uniform(key, drawn + 1) * made) + 1]
        copied, replacing, dropped = 2 * v, 2 * v + 1, 0
        for i in range(wanted):
            u = offered[i]
            if uniform(key, drawn + 2 + i) < q and mark[u] != copied:
                mark[u], ends[2 * made], ends[2 * made + 1] = copied, v, u
                made += 1
            else:
                offered[dropped] = u
                dropped += 1
        drawn += 2 + wanted
        for left in range(dropped, 0, -1):
            # In random order, since each replacement narrows the choice of the next.
            i, drawn = int(uniform(key, drawn) * left), drawn + 1
            u = lost = offered[i]
            offered[i] = offered[left - 1]
            # There is always a candidate: a node has fewer neighbours than there are nodes.
            while u == lost or mark[u] == copied or (directed and mark[u] == replacing):
                u, drawn = int(uniform(key, drawn) * v), drawn + 1
            if mark[u] != replacing:
                mark[u], ends[2 * made], ends[2 * made + 1] = replacing, v, u
                made += 1
    return n, made
