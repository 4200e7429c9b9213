"""Distances and clustering by degree, in a network and in one random graph with its degrees."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.measures.paths.distances import Distances, affordable_sources, distances
from netogeny.measures.subgraphs.clustering import clustering_by_degree

if TYPE_CHECKING:
    import polars as pl

# Steps that the searches of one graph may take: a fraction of a second, and enough for a picture.
_SEARCH_WORK = 5e8


class Profile(NamedTuple):
    """The curves of one graph that a report overlays."""

    distances: Distances
    clustering: "pl.DataFrame"


def profiles(graph: Graph, rewired: Graph, rng: np.random.Generator) -> dict[str, Profile]:
    """Give the curves of the "observed" network and of one "rewired" copy."""
    pair = {"observed": graph, "rewired": rewired}
    return {name: _profile(shown, rng) for name, shown in pair.items()}


def _profile(graph: Graph, rng: np.random.Generator) -> Profile:
    sources = affordable_sources(graph, _SEARCH_WORK)
    return Profile(distances(graph, sources=sources, rng=rng), clustering_by_degree(graph))
