"""The centralities by name, taken alike on a network and on its random copies."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from netogeny.centrality.brokerage import path_loads
from netogeny.centrality.nearness import closeness_from, harmonic_from
from netogeny.centrality.spectral import leading_eigenvector, walk_shares
from netogeny.core.checks import FLAG, OneOf
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.primitives.lanes import LANES
from netogeny.core.seeds import as_generator
from netogeny.core.types import Seed
from netogeny.measures.paths.distance_sums import distance_sums
from netogeny.measures.paths.routes import Routes
from netogeny.measures.paths.sources import WithErrors
from netogeny.measures.weighted_adjacency import require_one_meaning, weighted_simple

CENTRALITIES = {
    "betweenness": "betweenness",
    "closeness": "closeness",
    "harmonic": "harmonic centrality",
    "pagerank": "PageRank",
    "eigenvector": "eigenvector centrality",
}
"""The title of each centrality."""

# Measured costs in visits (about a nanosecond) for each node or arc: one source's share of the
# searches for betweenness and for distances, without and with lengths; and a spectral centrality.
_BROKERAGE_VISITS, _DISTANCE_VISITS, _SPECTRAL_VISITS = (1.2, 3.0), (0.15, 2.0), 60
# Searches cost more as the root of the nodes beyond those that fit in the cache, up to this factor.
_NODES_IN_CACHE, _MOST_SLOWING = 20_000, 7
_ROUGH_TOLERANCE = 1e-5
# An eigenvector is given up after this many visits or, on a large network, multiplications.
_EIGENVECTOR_WORK, _EIGENVECTOR_PRODUCTS = 1e9, 400


@dataclass(frozen=True)
class Scoring:
    """Which centralities to take, and the edge attribute that is a `length` or a `strength`.

    Paths use lengths, or the reciprocals of strengths. PageRank and eigenvector centrality use
    strengths, and ignore lengths.
    """

    names: tuple[str, ...]
    length: str | None = None
    strength: str | None = None

    @classmethod
    def of(cls, names: str | Iterable[str], length: str | None, strength: str | None) -> "Scoring":
        """Check a user's options."""
        given = [names] if isinstance(names, str) else names
        chosen = tuple(dict.fromkeys(OneOf(CENTRALITIES)("centrality", name) for name in given))
        require_one_meaning(length, strength)
        return cls(chosen, length, strength)

    @property
    def weighted(self) -> bool:
        return self.length is not None or self.strength is not None

    def sentences(self, graph: Graph) -> list[str]:
        """Say what is done with the weights and the direction of a simple graph."""
        said = ["Direction is followed."] if graph.directed else []
        if self.length is not None:
            said.append(f"Paths take {self.length!r} as the length of an edge.")
        elif self.strength is not None:
            said.append(f"An edge's strength is {self.strength!r}, and its length the reciprocal.")
        elif "weight" in graph.edge_attributes:
            said.append("Weights are ignored, since they were not named as lengths or strengths.")
        return said

    def simple(self, graph: Graph, directed: bool) -> Graph:
        """Give the simple graph to score, with the weights of repeated edges merged."""
        directed = FLAG("directed", directed) and graph.directed
        if self.length is not None:
            return weighted_simple(graph, self.length, "length", directed=directed)
        if self.strength is not None:
            return weighted_simple(graph, self.strength, directed=directed)
        return graph.simplified(directed=True) if directed else graph.simple

    def costs(self, graph: Graph) -> tuple[float, float]:
        """Estimate the visits that scoring takes for each source, and besides."""
        size = graph.n_nodes + graph.n_edges * (1 if graph.directed else 2) + 1
        each = _BROKERAGE_VISITS[self.weighted] * ("betweenness" in self.names)
        each += _DISTANCE_VISITS[self.weighted] * bool({"closeness", "harmonic"} & set(self.names))
        spectral = len({"pagerank", "eigenvector"} & set(self.names))
        slowing = min(max(graph.n_nodes / _NODES_IN_CACHE, 1) ** 0.5, _MOST_SLOWING)
        return each * size * slowing, _SPECTRAL_VISITS * spectral * size

    def scores(
        self, graph: Graph, sources: int | None, rng: Seed, rough: bool = False
    ) -> dict[str, WithErrors]:
        """Take the centralities, along any direction that `graph` has. NaN where undefined.

        With `rough`, the iterations stop at the few digits that a random graph has use for.
        """
        digits = {"tolerance": _ROUGH_TOLERANCE} if rough else {}
        routes, rng = Routes.of(graph, self.length, self.strength, True), as_generator(rng)
        found, exact = {}, np.zeros(graph.n_nodes)
        if "betweenness" in self.names:
            found["betweenness"] = path_loads(routes, sources=sources, rng=rng)
        if {"closeness", "harmonic"} & set(self.names):
            # One pass serves 512 sources, so fewer would save nothing.
            enough = sources if routes.weighted or sources is None else max(sources, LANES)
            sums = distance_sums(routes, enough, rng)
            found |= {"closeness": closeness_from(sums), "harmonic": harmonic_from(sums)}
        if "pagerank" in self.names:
            found["pagerank"] = WithErrors(walk_shares(graph, self.strength, True, **digits), exact)
        if "eigenvector" in self.names:
            size = graph.n_nodes + len(routes.indices)
            work = max(_EIGENVECTOR_WORK, _EIGENVECTOR_PRODUCTS * size)
            try:
                vector = leading_eigenvector(graph, self.strength, True, work, **digits)
            except NotApplicableError:
                vector = exact * math.nan
            found["eigenvector"] = WithErrors(vector, exact)
        return {name: found[name] for name in self.names}
