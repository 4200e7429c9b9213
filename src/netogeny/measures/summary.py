"""The standard numbers of a network, all at once."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from netogeny.core.graph import Graph
from netogeny.core.provenance import Provenance
from netogeny.core.result import Result
from netogeny.core.types import GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures import connectivity, degrees
from netogeny.measures.cores import max_core
from netogeny.measures.direction import direction_numbers
from netogeny.measures.paths.diameter import diameter_bounds
from netogeny.measures.paths.distances import (
    affordable_sources,
    distances,
    is_mean_affordable,
    mean_distance,
)
from netogeny.measures.subgraphs import clustering

if TYPE_CHECKING:
    import polars as pl

# Visits to nodes and arcs that the mean distance, and again the diameter, may take: a few seconds.
DISTANCE_WORK = 5e9


@dataclass(frozen=True)
class Measures(Result):
    """The standard numbers of a network's simple undirected graph. An undefined value is NaN.

    Attributes
    ----------
    nodes, edges : int
        Isolated nodes count, and loops and repeated edges do not.
    mean_degree, density, max_degree : float
        The mean and the largest number of neighbours, and the share of pairs that are linked.
    components, giant_nodes : int
        The number of components, and of nodes in the largest.
    triangles : int
        The number of triangles.
    transitivity, average_clustering, assortativity : float
        As the functions of those names give them.
    max_core : float
        The largest of the `core_numbers`.
    diameter, diameter_at_most : float
        Bounds on the longest distance in the largest component, which are equal if it is exact.
    mean_distance, mean_distance_error : float
        The mean distance in the largest component, and its standard error: 0 if it is exact.
    distance_sources : int or None
        The number of random sources that the mean was estimated from, or None if it is exact.
    provenance : Provenance
        Where the data came from and what was done to them.

    See Also
    --------
    measure : Make one.

    Examples
    --------
    >>> measure([(0, 1), (1, 2)]).table["diameter"].item()
    2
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


@dataclass(frozen=True)
class DirectedMeasures(Measures):
    """The `Measures` of a directed network, in which a mutual pair is one edge, and its own.

    Attributes
    ----------
    links : int
        The directed links, of which a mutual pair is two.
    reciprocity : float
        The share of links that are returned.
    strong_components : int
        The number of largest sets of nodes that can all reach one another.
    bow_tie_core, bow_tie_in, bow_tie_out, bow_tie_tubes, bow_tie_tendrils : int
        The nodes in each part of the bow-tie; see `direction_structure`.
    bow_tie_disconnected : int
        The nodes that no path joins to the core, in either direction.
    assortativity_out_in, assortativity_in_out, assortativity_out_out, assortativity_in_in : float
        The four directed kinds of `assortativity`.

    See Also
    --------
    direction_structure : Hold these against random graphs.

    Examples
    --------
    >>> measure(Graph.from_edges([(0, 1), (1, 0), (1, 2)], directed=True)).bow_tie_out
    1
    """

    links: int
    reciprocity: float
    strong_components: int
    bow_tie_core: int
    bow_tie_in: int
    bow_tie_out: int
    bow_tie_tubes: int
    bow_tie_tendrils: int
    bow_tie_disconnected: int
    assortativity_out_in: float
    assortativity_in_out: float
    assortativity_out_out: float
    assortativity_in_in: float


def measure(
    graph: GraphLike, *, exact: bool = False, sources: int | None = None, rng: Seed = None
) -> Measures:
    """Take all the standard measures of a network.

    They are exact wherever that takes no more than seconds, which is up to about 150,000 nodes.
    Past that the mean distance is estimated from random sources, and the result says so.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. A directed one also has its reciprocity, strong components, bow-tie and
        directed assortativities measured.
    exact : bool, default False
        Search from every node, however long that takes.
    sources : int, optional
        Sample this many sources, whatever the size.
    rng : int or numpy.random.Generator, optional
        The seed from which sources are drawn.

    Returns
    -------
    Measures
        The numbers, as `DirectedMeasures` for a directed network.

    See Also
    --------
    compare : Hold the measures against random graphs.
    weight_structure : Measure the weights.
    analyze : Ask every question at once.

    Examples
    --------
    >>> measure([(0, 1), (1, 2), (2, 0), (2, 3)]).transitivity
    0.6
    """
    if exact and sources is not None:
        raise ValueError("exact and sources cannot both be set")
    graph = as_graph(graph)
    simple, work = graph.simple, math.inf if exact else DISTANCE_WORK
    numbers: dict[str, Any] = {
        "nodes": simple.n_nodes,
        "edges": simple.n_edges,
        "mean_degree": degrees.mean_degree(simple),
        "density": degrees.density(simple),
        "max_degree": degrees.max_degree(simple),
        "components": connectivity.component_count(simple),
        "giant_nodes": connectivity.giant_nodes(simple),
        "triangles": clustering.triangle_count(simple),
        "transitivity": clustering.transitivity(simple),
        "average_clustering": clustering.average_clustering(simple),
        "assortativity": degrees.assortativity(simple),
        "max_core": max_core(simple),
        **_distance_fields(simple, work, sources, rng),
    }
    if not graph.directed:
        return Measures(**numbers, provenance=simple.provenance)
    links = graph.simplified(directed=True)
    numbers |= direction_numbers(links)
    return DirectedMeasures(**numbers, links=links.n_edges, provenance=links.provenance)


def _distance_fields(graph: Graph, work: float, sources: int | None, rng: Seed) -> dict[str, Any]:
    low, high = diameter_bounds(graph, work)
    if sources is None and not is_mean_affordable(graph, work):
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
