"""Degree against age. In a directed network the degree is the in-degree."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.checks import Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.result import Result
from netogeny.core.types import Array, Floats, Int64s, Seed
from netogeny.growth.clock import elapsed, time_column
from netogeny.growth.history import History, history, is_timed
from netogeny.models.theory import Theory
from netogeny.nulls.runs import Network, Runs, over_runs

if TYPE_CHECKING:
    import polars as pl

# The default number of birth cohorts: about as many points as one plot shows clearly.
COHORTS = 25
# As many as a study can ask for. More are taken for a slip.
_MOST_COHORTS = 10**6
# The moments at which degrees are followed, enough for a smooth curve.
_POINTS = 200


@dataclass(frozen=True)
class DegreeByAge(Result):
    """Four views of degree against age, each a mean over the runs.

    In each table, `mean_field` is the model's prediction, NaN where there is none, and
    `degree_error` is the standard error between runs, NaN for one run.

    Attributes
    ----------
    network : str
        The name of the network, or the model's spec.
    runs : int
        The number of runs that were averaged.
    kind : str
        "degree", or "in-degree" for a directed network.
    unit : str
        The unit of ages: steps, that of the network's times, or days for dates and Unix times.
    timed : bool
        False if the network has no times, so that ages only follow the order of its edges.
    table : polars.DataFrame
        Each `node`, oldest first: its `rank` in that order, when it was `born`, its final `age`
        and `degree`.
    cohorts : polars.DataFrame
        The same for groups of nodes born one after another.
    running : polars.DataFrame
        The running cohort mean: the `degree` that nodes had at each `age`, over the `nodes` that
        have reached it. Founders are left out, unless there are no others.
    tracks : polars.DataFrame
        The `degree` of each chosen `node` through `time`, with the number of `nodes` then.

    See Also
    --------
    degree_by_age : The function that gives this result.

    Examples
    --------
    >>> degree_by_age("ba:n=100,m=2", rng=1).table.height
    100
    """

    view = "growth"

    network: str
    runs: int
    kind: str
    unit: str
    timed: bool
    table: "pl.DataFrame" = field(repr=False)
    cohorts: "pl.DataFrame"
    running: "pl.DataFrame"
    tracks: "pl.DataFrame"


def degree_by_age(
    network: Network,
    *,
    nodes: Iterable[Any] | None = None,
    cohorts: int = COHORTS,
    replicates: int = 1,
    rng: Seed = None,
    executor: Executor | None = None,
) -> DegreeByAge:
    """Relate the degrees of a growing network, or of `replicates` runs of a model, to age.

    Takes O(E log E) time a run, and O(E) more for each node that is followed.

    Parameters
    ----------
    network : network, Model or str
        A network with times, or a growth model or its spec.
    nodes : iterable, optional
        Labels of the nodes to follow through time; by default the 1st, 10th, 100th, ... to arrive.
    cohorts : int, default 25
        The most groups to form: of equal size, or for a growth model growing geometrically.
    replicates : int, default 1
        The number of runs of a model to average.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to make the runs; threads by default.

    Returns
    -------
    DegreeByAge
        Degrees by node, by birth cohort, by age and through time, beside the mean field.

    See Also
    --------
    evolve : The exponent of degree against age, with other growth laws.
    attachment_kernel : Whether age or degree is what draws links.

    Examples
    --------
    >>> degree_by_age("ba:n=100,m=2", rng=1).running.row(0)[:3]
    (0.0, 98, 2.0)
    """
    import polars as pl

    runs = Runs.of(network, replicates, rng)
    if len(runs) > 1 and runs.first.births is None:
        raise ValueError(f"replicates needs a growth model; {runs.label} gives its nodes no births")
    if not runs.first.n_nodes:
        raise NotApplicableError("the network has no nodes")
    steps, theory = ageing(runs.first), runs.theory
    stops = cohort_stops(steps, Whole(2, _MOST_COHORTS)("cohorts", cohorts))
    chosen, grid = _chosen(steps.graph, nodes), steps.spaced(_POINTS)
    ages = elapsed(grid.times, steps.times[0])
    found = runs.map(partial(_one_run, chosen, grid.times, ages), steps.graph.n_nodes, executor)
    final, reached, running, tracks = (np.array(part) for part in zip(*found, strict=True))
    n, names = steps.graph.n_nodes, steps.graph.names
    by_node = {
        "node": label_column(names),
        "rank": np.arange(1, n + 1),
        "born": time_column(steps.node_times),
        "age": _final_ages(steps),
        "degree": final.mean(axis=0),
        "mean_field": _mean_field(steps, theory, np.arange(n), n),
    }
    followed, now = np.repeat(chosen, len(grid)), np.tile(grid.nodes, len(chosen))
    through_time = {
        "node": label_column(names[followed]),
        "time": time_column(np.tile(grid.times, len(chosen))),
        "nodes": now,
        **_degree_columns(tracks),
        "mean_field": _mean_field(steps, theory, followed, now),
    }
    by_age = {"age": ages, "nodes": reached[0], **_degree_columns(running)}
    return DegreeByAge(
        runs.label,
        len(runs),
        degree_kind(runs.first),
        age_unit(steps),
        is_timed(runs.first),
        pl.DataFrame(by_node),
        cohort_table(steps, theory, stops, [cohort_means(run, stops) for run in final]),
        pl.DataFrame(by_age).filter(reached[0] > 0),
        pl.DataFrame(through_time).filter(followed < now),
    )


def ageing(graph: Graph) -> History:
    """The history in which degrees are counted: no loops or repeats, but direction kept."""
    return history(graph).simple(directed=True).dated()


def degree_kind(graph: Graph) -> str:
    return "in-degree" if graph.directed else "degree"


def age_unit(steps: History) -> str:
    if steps.times.dtype.kind in "mM":
        return "days"
    return "steps" if steps.graph.times is None else "units of time"


def cohort_stops(steps: History, most: int = COHORTS) -> Int64s:
    """Where each cohort ends in the order of arrival. Nodes born together stay together."""
    n, graph = steps.nodes[-1], steps.graph
    if graph.births is None or graph.times is not None:
        sizes = np.linspace(n, 0, most, endpoint=False).round()
    else:  # In a growth model the degree goes with the logarithm of the order of arrival.
        sizes = np.geomspace(n, steps.nodes[0], most).round()
    return np.unique(steps.nodes[np.searchsorted(steps.nodes, sizes)])


def cohort_means(values: Array, stops: Int64s) -> Floats:
    starts = np.append(0, stops[:-1])
    return np.add.reduceat(values, starts, dtype=float) / (stops - starts)


def cohort_table(
    steps: History, theory: Theory, stops: Int64s, degrees: Sequence[Floats]
) -> "pl.DataFrame":
    """Tabulate the cohorts' mean `degrees`, given one array of them a run."""
    import polars as pl

    n, sizes = steps.graph.n_nodes, np.diff(stops, prepend=0)
    return pl.DataFrame(
        {
            "nodes": sizes,
            "rank": stops - (sizes - 1) / 2,
            "age": cohort_means(_final_ages(steps), stops),
            **_degree_columns(np.array(degrees)),
            "mean_field": cohort_means(_mean_field(steps, theory, np.arange(n), n), stops),
        }
    )


def _one_run(
    chosen: Int64s, times: Array, ages: Floats, graph: Graph, rng: np.random.Generator
) -> tuple[Int64s, Int64s, Floats, Floats]:
    steps = ageing(graph)
    final, ends = steps.graph.in_degrees, steps.graph.edges[:, int(graph.directed) :]
    founders = steps.nodes[0] if steps.nodes[0] < graph.n_nodes else 0
    gained_at = elapsed(steps.edge_times[:, None], steps.node_times[ends])
    gained = np.searchsorted(np.sort(gained_at[ends >= founders]), ages, "right")
    # Nodes too young for an age have gained all their edges below it, and are taken out again.
    too_young = np.searchsorted(_final_ages(steps)[founders:][::-1], ages)
    gained -= np.append(0, final[founders:][::-1].cumsum())[too_young]
    reached = graph.n_nodes - founders - too_young
    tracks = [
        np.searchsorted(steps.edge_times[np.nonzero(ends == v)[0]], times, "right") for v in chosen
    ]
    return final, reached, gained / np.where(reached, reached, np.nan), np.ravel(tracks)


def _final_ages(steps: History) -> Floats:
    return elapsed(steps.times[-1], steps.node_times)


def _mean_field(steps: History, theory: Theory, nodes: Int64s, now: Int64s | int) -> Floats:
    if not hasattr(theory, "mean_field_degree"):
        return np.full(len(nodes), np.nan)
    predicted = theory.mean_field_degree(nodes + 1, np.maximum(now, nodes + 1))
    return np.where(nodes >= steps.nodes[0], predicted, np.nan)


def _degree_columns(runs: Array) -> dict[str, Floats]:
    columns = over_runs("degree", runs)
    return {name: columns[name] for name in ("degree", "degree_error")}


def _chosen(graph: Graph, labels: Iterable[Any] | None) -> Int64s:
    if labels is None:
        return 10 ** np.arange(len(str(graph.n_nodes // 2))) - 1
    labels = [labels] if np.isscalar(labels) else labels
    place = {str(name): v for v, name in enumerate(graph.names.tolist())}
    try:
        return np.array([place[str(label)] for label in labels], np.int64)
    except KeyError as missing:
        raise ValueError(f"nodes must be labels of the network; got {missing}") from None


def label_column(names: Array) -> Array | list[str]:
    """Nodes' labels in a type that a data frame takes."""
    return names if names.dtype.kind in "iu" else [str(name) for name in names.tolist()]
