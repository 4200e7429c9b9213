"""The standard numbers of a network, all at once."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from netogeny.core.graph import Graph
from netogeny.core.provenance import Provenance
from netogeny.core.result import Result
from netogeny.core.types import GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures import clustering, connectivity, degrees
from netogeny.measures.cores import max_core
from netogeny.measures.paths.diameter import diameter_bounds
from netogeny.measures.paths.distances import (
    affordable_sources,
    distances,
    exact_work,
    mean_distance,
)

if TYPE_CHECKING:
    import polars as pl

# Visits to nodes and arcs that the mean distance, and again the diameter, may take: a few seconds.
DISTANCE_WORK = 5e9


@dataclass(frozen=True)
class Measures(Result):
    """Numbers of the simple undirected graph. An undefined value is NaN.

    Distances are on the largest component. Where `distance_sources` is not None, the mean is
    estimated from that many random sources, with standard error `mean_distance_error`. The
    diameter is exact where it equals `diameter_at_most`, and otherwise a lower bound.
    """

    view = "measures"

    nodes: int
    edges: int
    mean_degree: float
    density: float
    max_degree: float
    components: int
    giant_nodes: int
    triangles: int
    transitivity: float
    average_clustering: float
    assortativity: float
    max_core: float
    diameter: float
    mean_distance: float
    diameter_at_most: float
    mean_distance_error: float
    distance_sources: int | None
    provenance: Provenance

    @property
    def table(self) -> "pl.DataFrame":
        """One row, with a column for each number."""
        import polars as pl

        return pl.DataFrame({k: [v] for k, v in vars(self).items() if k != "provenance"})


def measure(
    graph: GraphLike, *, exact: bool = False, sources: int | None = None, rng: Seed = None
) -> Measures:
    """Take all the standard measures of a network.

    They are exact wherever that takes no more than seconds, which is up to about 150,000 nodes.
    Past that the mean distance is estimated from random sources, and the result says so.

    Parameters
    ----------
    exact
        Search from every node, however long that takes.
    sources
        Sample this many sources, whatever the size.

    Examples
    --------
    >>> measure([(0, 1), (1, 2), (2, 0), (2, 3)]).transitivity
    0.6
    """
    if exact and sources is not None:
        raise ValueError("exact and sources cannot both be set")
    simple = as_graph(graph).simple
    work = math.inf if exact else DISTANCE_WORK
    return Measures(
        nodes=simple.n_nodes,
        edges=simple.n_edges,
        mean_degree=degrees.mean_degree(simple),
        density=degrees.density(simple),
        max_degree=degrees.max_degree(simple),
        components=connectivity.component_count(simple),
        giant_nodes=connectivity.giant_nodes(simple),
        triangles=clustering.triangle_count(simple),
        transitivity=clustering.transitivity(simple),
        average_clustering=clustering.average_clustering(simple),
        assortativity=degrees.assortativity(simple),
        max_core=max_core(simple),
        provenance=simple.provenance,
        **_distance_fields(simple, work, sources, rng),
    )


def _distance_fields(graph: Graph, work: float, sources: int | None, rng: Seed) -> dict[str, Any]:
    low, high = diameter_bounds(graph, work)
    if sources is None and exact_work(graph, mean_only=True) > work:
        sources = affordable_sources(graph, work)
    if sources is None:
        mean = mean_distance(graph)
        error = 0.0 if mean > 0 else math.nan
    else:
        found = distances(graph, sources=sources, rng=rng)
        mean, error, low = found.mean, found.standard_error, max(low, found.diameter)
        sources, high = (None, low) if found.exact else (found.sources, high)
    return {
        "diameter": low,
        "diameter_at_most": high,
        "mean_distance": mean,
        "mean_distance_error": error,
        "distance_sources": sources,
    }
