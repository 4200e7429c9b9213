"""Duplication and divergence, the way gene duplication grows protein networks."""

import math
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from netogeny.core.checks import Number, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.limits import MAX_NODES, require_graph_fits
from netogeny.core.primitives.draws import exponential, stream_key, uniform
from netogeny.core.types import Int32s, Int64s
from netogeny.measures.degrees import edge_count
from netogeny.models.base import Model
from netogeny.models.growing.base import birth_steps, lengthened
from netogeny.models.registry import register_model
from netogeny.models.sampling.neighbour_lists import empty_lists, link_rows, pool_size
from netogeny.models.simulation_fit import fit_by_simulation

# A fit searches p from here up, since p = 0 makes no graph.
_LEAST_FITTED = 0.001


@register_model("duplication", "duplication-divergence")
@dataclass(frozen=True)
class DuplicationDivergence(Model):
    """Growth by copying a uniform node and keeping each of its edges with chance `p`.

    It starts from one edge, and a copy that keeps no edge is discarded, so the graph is
    connected and has no triangle. The mean degree is bounded for p < 1/2 and grows as
    ``n ** (2p - 1)`` above; runs differ widely. Sampling takes close to O(E) time. `fit` matches
    the typical number of edges by simulation.

    References
    ----------
    .. [1] I. Ispolatov, P. L. Krapivsky and A. Yuryev, Phys. Rev. E 71, 061911 (2005).

    Examples
    --------
    >>> DuplicationDivergence(n=100, p=0.4).sample(rng=1).n_nodes
    100
    """

    slow_to_fit = True

    n: Annotated[int, Whole(2, MAX_NODES), "final number of nodes"]
    p: Annotated[float, Number(0, 1, above=True), "chance that a copy keeps an edge"]

    @property
    def expected_edges(self) -> float:
        """Estimated by dE/dn = 2pE/n + 1 - p: a copy keeps one edge and a share of the rest."""
        from scipy.special import exprel

        time, rate = math.log((self.n + 0.5) / 2.5), 2 * self.p - 1
        grown = math.exp(rate * time) / 2.5 + (1 - self.p) * time * exprel(rate * time)
        return float((self.n + 0.5) * grown)

    def misfit(self, graph: Graph) -> str | None:
        """Runs differ too widely for the mean number of edges to rule anything out."""
        return super().misfit(graph) if edge_count(graph) < self.n - 1 else None

    def _sample(self, rng: np.random.Generator) -> Graph:
        lists, pool = empty_lists(self.n), np.empty(0, np.int32)
        edges, key = np.array([[1, 0]], np.int32), stream_key(rng)
        born, count, drawn = 2, 1, 0
        rows = int(1.5 * self.expected_edges) + self.n
        while born < self.n:
            require_graph_fits(self.n, rows, f"this sample of {self.name}")
            edges = lengthened(edges[:count], rows)
            pool = lengthened(pool[: lists[-1, 0]], pool_size(self.n, rows))
            born, count, drawn = _duplicate(born, count, drawn, self.p, edges, lists, pool, key)
            rows *= 2
        return Graph(self.n, edges[:count].copy(), births=birth_steps(self.n, 2))

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        n = graph.n_nodes
        if n < 2:
            raise NotApplicableError(f"duplication needs at least 2 nodes; got {n}")
        # Samples can have n²/4 edges, so the search stops where they are clearly too dense.
        most = 3 * edge_count(graph)
        high = next((p / 50 for p in range(1, 50) if cls(n, p / 50).expected_edges > most), 1)
        p = fit_by_simulation(lambda p: cls(n, p), _log_edges, graph, _LEAST_FITTED, high, rng=rng)
        return cls(n, p)


def _log_edges(graph: Graph) -> float:
    return math.log1p(edge_count(graph))


@kernel
def _duplicate(
    born: int,
    count: int,
    drawn: int,
    p: float,
    edges: Int32s,
    lists: Int64s,
    pool: Int32s,
    key: np.uint64,
) -> tuple[int, int, int]:
    """Add nodes until the next might not fit in `edges`. Gives the nodes, edges and draws."""
    if born == 2:
        link_rows(edges, count - 1, count, lists, pool)
    # The edges dropped before the next kept one are an exponential draw times this, rounded down.
    scale = -1 / np.log1p(-p)
    while born < len(lists) - 1 and count + born <= len(edges):
        drawn += 3
        place = exponential(key, drawn) * scale
        if 2 * count * p >= born:
            original = int(uniform(key, drawn - 1) * born)
        else:  # Most copies would be discarded, so propose the first kept edge instead.
            slot = int(uniform(key, drawn - 1) * 2 * count)
            original = edges[slot >> 1, slot & 1]
            proposed = float(int(uniform(key, drawn - 2) * lists[original, 1]))
            if place < proposed:
                continue
            place = proposed
        start, size, begin = lists[original, 0], lists[original, 1], count
        while place < size:
            edges[count, 0], edges[count, 1] = born, pool[np.uint64(start + int(place))]
            count += 1
            place = int(place) + 1 + exponential(key, -count) * scale
        link_rows(edges, begin, count, lists, pool)
        born += count > begin
    return born, count, drawn
