"""Several networks or models followed through growth, with bands over independent runs."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.provenance import Provenance
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.types import Array, Floats, Int64s, Seed
from netogeny.growth import age
from netogeny.growth.clock import as_dates, ticks_per_second
from netogeny.growth.history import Every, history
from netogeny.growth.laws import growth_laws
from netogeny.growth.trajectories import STANDARD, Budget, Columns, Wanted, follow, named_measures
from netogeny.nulls.runs import Network, Runs, over_runs

if TYPE_CHECKING:
    import polars as pl

# Unless rows are asked for, a history of more steps than this is measured at so many points only,
# which is enough for a smooth curve.
_MOST_STEPS, _POINTS = 25_000, 100


@dataclass(frozen=True)
class Course:
    """One network, or the mean of `runs` of one model, at some or all of its `steps`.

    Attributes
    ----------
    table : polars.DataFrame
        A `trajectory`. With several runs, each measure is a mean, with its standard error in
        ``_error`` and the central 95% of the runs from ``_low`` to ``_high``. Times that look
        like Unix times are also given as a `date`.
    degrees : polars.DataFrame
        The final `share` of nodes with each `degree` or more, and the limit in `theory`.
    cohorts : polars.DataFrame
        Final degree by birth cohort, as in `DegreeByAge`.
    laws : polars.DataFrame
        Its rows of `Evolution.laws`.
    kind : str
        Whether `degrees` and `cohorts` are of the degree or, for a directed network, the in-degree.
    clock : str
        What `time` counts: the network's own ``"time"``, a model's ``"step"`` or the ``"edge"``.
    exponent : float
        The tail exponent that theory predicts, or NaN.
    """

    network: str
    runs: int
    steps: int
    clock: str
    kind: str
    exponent: float
    provenance: Provenance
    table: "pl.DataFrame"
    degrees: "pl.DataFrame"
    cohorts: "pl.DataFrame"
    laws: "pl.DataFrame"


@dataclass(frozen=True)
class Evolution(Result):
    """Networks and models followed through their growth.

    Attributes
    ----------
    measures : tuple of str
        The measures that were followed.
    courses : tuple of Course
        One for each network, with its trajectory, final degrees, cohorts and growth laws.

    See Also
    --------
    evolve : The function that gives this result.

    Examples
    --------
    >>> evolve("ba:n=300,m=1", "mean_distance", rng=1).laws["law"].to_list()
    ['distance', 'densification', 'degree by age']
    """

    view = "growth"

    measures: tuple[str, ...]
    courses: tuple[Course, ...]

    @property
    def table(self) -> "pl.DataFrame":
        """All the trajectories, told apart by the column `network`."""
        import polars as pl

        tables = [c.table.select(pl.lit(c.network).alias("network"), "*") for c in self.courses]
        if len({table["time"].dtype.is_numeric() for table in tables}) > 1:
            tables = [
                table.with_columns(pl.Series("time", map(str, table["time"]))) for table in tables
            ]
        return pl.concat(tables, how="diagonal_relaxed")

    @property
    def laws(self) -> "pl.DataFrame":
        """Each `network`'s growth laws: the `estimate` with its 95% interval, beside `theory`.

        They are the exponents of average clustering and of the edges against the nodes, the slope
        of mean distance against ln n, and the exponent of degree against n over order of arrival.
        """
        import polars as pl

        return pl.concat(
            c.laws.select(pl.lit(c.network).alias("network"), "*") for c in self.courses
        )


def evolve(
    networks: Network | Sequence[Network] | Mapping[str, Network],
    measures: Wanted = STANDARD,
    *,
    replicates: int = 1,
    every: Every | None = None,
    at: ArrayLike | None = None,
    points: int | None = None,
    exact: bool = False,
    sources: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Evolution:
    """Follow networks and models through growth, each model over `replicates` independent runs.

    Parameters
    ----------
    networks : network, Model, str, list or mapping
        A network, a model or its spec, a list of these, or a mapping from names to them.
    measures : str, callable, list or mapping, optional
        What to measure, as for `trajectory`. The default is ten standard measures.
    replicates : int, default 1
        The number of runs of each model. A real network has only one.
    every : {"step", "edge"}, optional
        Measure after every step or every edge. Unless this, `at` or `points` is given, a history of
        more than 25,000 steps is measured at 100 points.
    at : array_like, optional
        Measure at these times only.
    points : int, optional
        Measure this many times only, at gaps that widen geometrically.
    exact : bool, default False
        Search distances from every node, however long that takes. Otherwise the runs share the
        budget of one `trajectory`.
    sources : int, optional
        Estimate distances from about this many random sources.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to make the runs; threads by default.

    Returns
    -------
    Evolution
        The measures through growth, the final degrees, and the growth laws beside theory.

    See Also
    --------
    trajectory : The same for one network, as a plain table.
    forecast : Grow a network onward.

    Examples
    --------
    >>> found = evolve(["ba:n=100,m=2", "model-a:n=100,m=2"], "max_degree", replicates=20, rng=1)
    >>> preferential, uniform = (course.table["max_degree"][-1] for course in found.courses)
    >>> preferential > 1.5 * uniform
    True
    """
    wanted, budget = named_measures(measures), Budget.of(exact, sources)
    if isinstance(networks, Mapping):
        named: list[tuple[str | None, Any]] = list(networks.items())
    elif isinstance(networks, list | tuple) and not any(map(_is_edge, networks)):
        named = [(None, network) for network in networks]
    else:
        named = [(None, networks)]
    if not named:
        raise ValueError("networks must hold at least one network or model")
    rng, courses = as_generator(rng), dict[str, Course]()
    for name, network in named:
        runs = Runs.of(network, replicates, rng)
        name = runs.label if name is None else str(name)
        name = f"{name} ({len(courses) + 1})" if name in courses else name
        shared = budget._replace(work=budget.work / len(runs))
        courses[name] = _course(name, runs, wanted, _Rows(every, at, points), shared, executor)
    return Evolution(tuple(wanted), tuple(courses.values()))


class _Rows(NamedTuple):
    every: Every | None
    at: ArrayLike | None
    points: int | None


def _is_edge(item: object) -> bool:
    return isinstance(item, list | tuple | np.ndarray) and len(item) > 0 and np.isscalar(item[0])


def _course(
    name: str, runs: Runs, wanted: Columns, rows: _Rows, budget: Budget, executor: Executor | None
) -> Course:
    import polars as pl

    graph, theory = runs.first, runs.theory
    if not graph.n_nodes:
        raise NotApplicableError(f"{name} has no nodes")
    steps = age.ageing(graph)
    if all(option is None for option in rows) and len(steps) > _MOST_STEPS:
        rows = rows._replace(points=_POINTS)
    if len(runs) > 1:  # Runs can be averaged only at the same times.
        if rows.every == "edge":
            raise ValueError("every='edge' takes one run, since runs are averaged step by step")
        chosen = history(graph, every=rows.every or "step", at=rows.at, points=rows.points)
        rows = _Rows(None, chosen.times, None)
    stops = age.cohort_stops(steps)
    size = 0 if len(runs) == 1 else np.size(rows.at) * (len(wanted) + 3)  # type: ignore[arg-type]
    found = runs.map(partial(_one_run, wanted, rows, budget, stops), size, executor)
    tables, histograms, cohorts = zip(*found, strict=True)
    pooled = np.zeros(max(map(len, histograms)))
    for histogram in histograms:
        pooled[: len(histogram)] += histogram
    k, at_least = np.flatnonzero(pooled), pooled[::-1].cumsum()[::-1] / pooled.sum()
    table = tables[0] if len(tables) == 1 else _averaged(tables, list(wanted))
    if graph.times is not None and (ticks := ticks_per_second(table["time"].to_numpy())):
        table = table.with_columns(date=as_dates(table["time"].to_numpy(), ticks))
    by_cohort = age.cohort_table(steps, theory, stops, cohorts)
    by_run = [by_cohort.with_columns(degree=means) for means in cohorts]
    own_times = graph.times is not None and runs.model is None
    return Course(
        network=name,
        runs=len(runs),
        steps=len(steps),
        clock="time" if own_times else "edge" if graph.births is None else "step",
        kind=age.degree_kind(graph),
        exponent=getattr(theory, "exponent", math.nan),
        provenance=graph.simple.provenance,
        table=table,
        degrees=pl.DataFrame({"degree": k, "share": at_least[k], "theory": theory.degree_ccdf(k)}),
        cohorts=by_cohort,
        laws=growth_laws(tables, by_run, runs.model),
    )


def _one_run(
    wanted: Columns,
    rows: _Rows,
    budget: Budget,
    stops: Int64s,
    graph: Graph,
    rng: np.random.Generator,
) -> tuple["pl.DataFrame", Int64s, Floats]:
    steps = history(graph, every=rows.every or "step", at=rows.at, points=rows.points)
    degrees = steps.simple(directed=True).graph.in_degrees
    return (
        follow(steps, wanted, budget, rng),
        np.bincount(degrees),
        age.cohort_means(degrees, stops),
    )


def _averaged(tables: Sequence["pl.DataFrame"], measures: list[str]) -> "pl.DataFrame":
    import polars as pl

    columns: dict[str, Array] = {"time": tables[0]["time"].to_numpy()}
    for name in ("nodes", "edges"):
        columns[name] = np.mean([table[name].to_numpy() for table in tables], axis=0)
    for name in measures:
        columns |= over_runs(name, [table[name].to_numpy() for table in tables])
    if sampled := [table["distance_sources"] for table in tables if "distance_sources" in table]:
        columns["distance_sources"] = np.min([column.to_numpy() for column in sampled], axis=0)
    return pl.DataFrame(columns)
