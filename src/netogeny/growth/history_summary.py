"""The history of a timed network in brief, within a bounded amount of work."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.phrases import counted, number
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.spacing import even_rows
from netogeny.core.types import GraphLike, Seed
from netogeny.growth import age
from netogeny.growth.clock import moment_name, time_column
from netogeny.growth.history import NO_TIMES, History, history, is_timed
from netogeny.measures.paths.distances import affordable_sources, distances
from netogeny.measures.registry import evaluate
from netogeny.models.theory import Theory

if TYPE_CHECKING:
    import polars as pl

_MEASURES = ("nodes", "edges", "mean_degree", "giant_nodes", "transitivity", "average_clustering")
# Each snapshot has half as many edges again as the one before, so all cost three times the last.
_GROWTH = 1.5
# The measures of a smaller snapshot than this are mostly noise.
_FEWEST_EDGES = 20
# The visits that one snapshot's distances may take, about a fifth of a second.
_DISTANCE_WORK = 2e8
# The moments at which nodes and edges are counted, enough for a smooth curve.
_SIZE_POINTS = 150


@dataclass(frozen=True)
class HistorySummary(Result):
    """How a network grew, in brief.

    Attributes
    ----------
    finding, method : str
        What was found and how, in sentences.
    steps : int
        The number of distinct times.
    unit : str
        The unit of the ages in `cohorts`.
    table, sizes : polars.DataFrame
        The measures of a few snapshots, and the nodes and edges at many more.
    cohorts : polars.DataFrame
        The final degree by birth cohort.

    See Also
    --------
    history_summary : The function that gives this result.

    Examples
    --------
    >>> history_summary([(0, 1), (1, 2), (2, 0)], rng=1).steps
    3
    """

    view = "growth"

    finding: str
    method: str
    steps: int
    unit: str
    table: "pl.DataFrame"
    sizes: "pl.DataFrame"
    cohorts: "pl.DataFrame"


def history_summary(graph: GraphLike, *, rng: Seed = None) -> HistorySummary:
    """Summarise how a network grew, in about three times the work of measuring it once.

    Parameters
    ----------
    graph : GraphLike
        A network with times, or a sample of a growth model.
    rng : int or numpy.random.Generator, optional
        Draws the sources from which a large snapshot's distances are estimated.

    Returns
    -------
    HistorySummary
        The size, clustering and distances of a few snapshots, and degrees by birth cohort.

    See Also
    --------
    evolve : Any measures, at every step.
    attachment_kernel : Why nodes gained links.

    Examples
    --------
    >>> import netogeny as ng
    >>> history_summary(ng.BarabasiAlbert(100, 2).sample(rng=1), rng=1).table["nodes"][-1]
    100
    """
    import polars as pl

    steps, rng = history(graph).simple().dated(), as_generator(rng)
    edges = steps.graph.n_edges
    if not edges:
        raise NotApplicableError("the network has no edges, and so no history")
    wanted = edges / _GROWTH ** np.arange(np.log(max(edges / _FEWEST_EDGES, 1)) / np.log(_GROWTH))
    # The last row of each size, so that the list ends with the whole network.
    rows = np.unique(np.searchsorted(steps.edges, np.append(wanted, edges), "right") - 1)
    rows = rows[(rows >= 0) & (steps.edges[rows] > 0)]
    table = pl.DataFrame([_measure(steps.snapshot(row), rng) for row in rows])
    table = table.cast(dict.fromkeys(("nodes", "edges", "giant_nodes"), pl.Int64))
    table.insert_column(0, pl.Series("time", time_column(steps.times[rows])))
    even = even_rows(len(steps), _SIZE_POINTS)
    sizes = {
        "time": time_column(steps.times[even]),
        "nodes": steps.nodes[even],
        "edges": steps.edges[even],
    }
    stops = age.cohort_stops(steps)
    cohorts = age.cohort_table(
        steps, Theory(), stops, [age.cohort_means(steps.graph.degrees, stops)]
    )
    method = (
        f"The network was measured at {counted(len(rows), 'moment')} of its history, each snapshot "
        f"holding the edges up to that time and their nodes; distances are within its largest "
        f"component"
    )
    if (sampled := table.filter(pl.col("mean_distance_error") > 0)).height:
        method += (
            f", from {sampled['distance_sources'].min()!s} or more random sources if it is large"
        )
    finding, unit = _finding(steps, table), age.age_unit(steps)
    finding = finding if is_timed(steps.graph) else f"{NO_TIMES} {finding}"
    return HistorySummary(
        finding, f"{method}.", len(steps), unit, table, pl.DataFrame(sizes), cohorts
    )


def _measure(graph: Graph, rng: np.random.Generator) -> dict[str, float]:
    sources = affordable_sources(graph, _DISTANCE_WORK, most=256)
    found = distances(graph, sources=sources, rng=rng)
    return evaluate(graph, _MEASURES) | {
        "mean_distance": found.mean,
        "mean_distance_error": found.standard_error,
        "distance_sources": found.sources,
    }


def _finding(steps: History, table: "pl.DataFrame") -> str:
    first, last = moment_name(steps.times, 0), moment_name(steps.times, -1)
    if len(steps) == 1:
        return f"All edges date from {first}, so the network has no history to follow."
    now = table.row(-1, named=True)
    grew = f"From {first} to {last} the network grew to {now['nodes']:,} nodes"
    if table.height == 1:
        return f"{grew} and {counted(now['edges'], 'edge')}."
    earlier = table[:-1]
    then = earlier.row(
        int((earlier["edges"] - now["edges"] / 10).abs().to_numpy().argmin()), named=True
    )
    degree, distance = (_change(then[name], now[name]) for name in ("mean_degree", "mean_distance"))
    return (
        f"{grew}; since it had {then['nodes']:,}, its mean degree has {degree} and its mean "
        f"distance has {distance}."
    )


def _change(before: float, after: float) -> str:
    first, last = number(before, 3), number(after, 3)
    return f"stayed at {last}" if first == last else f"gone from {first} to {last}"
