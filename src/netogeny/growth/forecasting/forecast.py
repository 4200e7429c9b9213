"""Where a network is heading, by the rule fitted to its history, and how well that did before."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from netogeny.core.checks import FLAG, Number, Whole
from netogeny.core.errors import NotApplicableError, TooLargeError
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes, require_memory
from netogeny.core.parallel import replicate
from netogeny.core.phrases import listed, number, span
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import affordable, standing
from netogeny.core.types import Array, Floats, GraphLike, Int32s, Seed
from netogeny.growth.age import label_column
from netogeny.growth.causes.choices import Choices, elapsed, read_choices
from netogeny.growth.causes.design import WORK
from netogeny.growth.clock import as_dates, moment_name, parse_times, ticks_per_second
from netogeny.growth.forecasting.arrivals import MOST_GROWTH, Arrivals
from netogeny.growth.forecasting.onward import grow_onward
from netogeny.growth.forecasting.rules import FittedRule, chooser_rule, uniform_rule
from netogeny.measures.paths.distances import affordable_sources, distances
from netogeny.measures.projection import with_sides
from netogeny.measures.registry import evaluate

if TYPE_CHECKING:
    import polars as pl

MEASURES = (
    *("nodes", "edges", "mean_degree", "max_degree"),
    *("transitivity", "average_clustering", "mean_distance"),
)
# The default horizon, as a share of the history's span. The back-test has the same proportion: it
# forecasts the last fifth from the first four.
_HORIZON, _LONGEST_HORIZON = 0.25, 2.0
# Each future is measured at these shares of the horizon, and the past at so many even times.
_STOPS, _PAST_STOPS = np.array([1 / 3, 2 / 3, 1]), 12
# By default the runs copy about this many edges in all. Below 39, a 95% band cannot be drawn.
_RUN_WORK, _FEWEST_RUNS, _MOST_RUNS = 4e6, 39, 100
# The work of a snapshot's distances, which are exact up to some thousands of nodes.
_DISTANCE_WORK = 2e7
# Every node's fitness must be learnt and every run measured, so time grows with the edges.
_MOST_EDGES = 2_000_000
_GAINERS = 20
# The bands come mostly from chance and pace, so a rougher fit of the rule costs them little.
_FIT_WORK = WORK / 4


@dataclass(frozen=True)
class Forecast(Result):
    """A network's likely future, from many runs of the rule fitted to its history.

    Attributes
    ----------
    finding, method : str
        What is forecast and how, in sentences.
    table : polars.DataFrame
        Each `measure` `now`, and its median `forecast` with the 95% band from `low` to `high`.
    path : polars.DataFrame
        Each measure through `time`, with its band in ``_low`` and ``_high`` where it `is_forecast`.
    gainers : polars.DataFrame
        The 20 nodes expected to gain most links: each `node`, its `degree` now, and its mean `gain`
        with a 95% band. In a directed network these are in-degrees.
    backtest : polars.DataFrame
        The same forecast of the last fifth of the history, from the rest: the `actual` value, the
        `naive` one of a straight line, whether the band `covered` the actual value and whether the
        forecast was `better` than the line. It is empty if there was no back-test.
    gained_by_top : tuple of int, or None
        The links that the 20 nodes named in the back-test went on to gain, and those gained by the
        20 that had gained most just before.
    runs : int
        The number of futures that were grown.

    See Also
    --------
    forecast : The function that gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> found = forecast(ng.BarabasiAlbert(402, 2).sample(rng=1), backtest=False, rng=1)
    >>> found.table.row(0)[:2]
    ('nodes', 402.0)
    """

    view = "forecast"

    finding: str
    method: str
    table: "pl.DataFrame"
    path: "pl.DataFrame"
    gainers: "pl.DataFrame"
    backtest: "pl.DataFrame"
    gained_by_top: tuple[int, int] | None
    runs: int


def forecast(
    graph: GraphLike,
    horizon: float | None = None,
    *,
    until: Any = None,
    runs: int | None = None,
    backtest: bool = True,
    ordered: bool = False,
    rng: Seed = None,
) -> Forecast:
    """Grow a network with times onward, by the rule fitted to its history.

    Targets are chosen by the joint fit of `attachment_kernel`, without node attributes, and old
    nodes make links by a fit of the same kind. Newcomers arrive at a pace extrapolated from the
    past. Each run draws the pace, the parameters and the nodes' fitness within their uncertainty.

    Parameters
    ----------
    graph : GraphLike
        A network with times, or a sample of a growth model, of at most 2,000,000 edges.
    horizon : float, optional
        How far to look ahead, as a share of the time that the history spans: 0.25 by default, and
        at most 2.
    until : number, str or date, optional
        The time to look ahead to, in place of `horizon`.
    runs : int, optional
        The number of futures to grow, at least 39. The default is 100, or fewer on a large network.
    backtest : bool, default True
        Also forecast the last fifth of the history from the rest, beside naive extrapolation.
    ordered : bool, default False
        Take the order of the edges as time, in a network that has no times.
    rng : int or numpy.random.Generator, optional
        The seed.

    Returns
    -------
    Forecast
        Bands for size, degrees, clustering and distance, the nodes most likely to gain, and the
        back-test.

    Raises
    ------
    NotApplicableError
        If the network has no times, fewer than 5 distinct ones, or too few links to fit.

    See Also
    --------
    attachment_kernel : The rule by which nodes gained links.
    evolve : Follow measures through the history so far.

    Examples
    --------
    >>> import netogeny as ng
    >>> found = forecast(ng.BarabasiAlbert(403, 2).sample(rng=1), 0.5, backtest=False, rng=1)
    >>> found.table.filter(measure="nodes")["forecast"].item()
    603.0
    """
    import polars as pl

    FLAG("backtest", backtest)
    FLAG("ordered", ordered)
    rng, graph = as_generator(rng), with_sides(graph)
    if graph.n_edges > _MOST_EDGES:
        raise TooLargeError(
            f"a forecast takes at most {_MOST_EDGES:,} edges; the network has {graph.n_edges:,}"
        )
    usual = affordable(_RUN_WORK, graph.n_edges, _FEWEST_RUNS, _MOST_RUNS)
    runs = usual if runs is None else Whole(_FEWEST_RUNS, 10**4)("runs", runs)
    given = read_choices(graph, rng, ordered=ordered)
    times = given.time_of(np.arange(len(given.links)))
    # A node counts from its first link, as it does in the future.
    choices = read_choices(replace(given.graph, births=None, times=times), rng)
    ahead, total = _time_ahead(horizon, until, times), choices.clock[-1]
    future = _grow(choices, ahead, runs, rng)

    stops = np.linspace(0, total, _PAST_STOPS + 1)[1:]
    past = np.array([_measure_past(choices, stop, rng) for stop in stops])
    bands = np.array([[_band(values) for values in stop.T] for stop in future.measures])
    path = {"time": _on_own_clock(np.append(stops, total + ahead * _STOPS), times)}
    path["is_forecast"] = np.arange(len(path["time"])) >= _PAST_STOPS
    for j, name in enumerate(MEASURES):
        for suffix, values in zip(("", "_low", "_high"), bands[:, j].T, strict=True):
            path[name + suffix] = np.append(past[:, j], values)
    table = _table(past[-1], bands[-1])
    top = future.top()
    gainers = {"node": label_column(choices.graph.names[top])}
    gainers |= {"degree": choices.graph.in_degrees[top], "gain": future.gains[:, top].mean(axis=0)}
    _, gainers["low"], gainers["high"] = np.array([_band(future.gains[:, v]) for v in top]).T

    tested, gained, verdict = pl.DataFrame(), None, ""
    if backtest:
        try:
            tested, gained = _backtest(choices, past[-1], runs, rng)
            verdict = _verdict(tested, gained)
        except NotApplicableError as reason:
            verdict = f" There is no back-test, since without the last fifth {reason}."
    nodes, edges = (
        f"{size:,.0f} {name} (95% band {span((round(low), round(high)))})"
        for name, _, size, low, high in table.rows()[:2]
    )
    finding = (
        f"By {moment_name(path['time'], -1)} the network should have about {nodes} and {edges}, up "
        f"from {past[-1, 0]:,.0f} and {past[-1, 1]:,.0f}.{verdict}"
    )
    method = (
        f"The network was grown onward {runs:,} times by the rules fitted to its history, with the "
        "pace of arrivals, the parameters and each node's fitness drawn anew for each run; bands "
        "hold 95% of the runs."
    )
    return Forecast(
        finding, method, table, pl.DataFrame(path), pl.DataFrame(gainers), tested, gained, runs
    )


class _Futures(NamedTuple):
    """The `measures` by stop, run and measure, and the `gains` of old nodes by run and node."""

    measures: Floats
    gains: Int32s

    def top(self) -> Array:
        return np.argsort(-self.gains.mean(axis=0), kind="stable")[:_GAINERS]


def _time_ahead(horizon: float | None, until: Any, times: Array) -> float:
    total = float(elapsed(times[-1], times[0]))
    if until is None:
        rule = Number(0, _LONGEST_HORIZON, above=True)
        ahead = total * rule("horizon", _HORIZON if horizon is None else horizon)
    elif horizon is not None:
        raise ValueError("horizon and until cannot both be set")
    else:
        ahead = float(elapsed(parse_times(until, times, "until")[-1], times[-1]))
        if not 0 < ahead <= _LONGEST_HORIZON * total:
            raise ValueError(
                f"until must come after the last edge, at {moment_name(times, -1)}, by at most "
                f"{number(_LONGEST_HORIZON)} times the span of the history; got {until!s}"
            )
    # On a clock of steps or years, the horizon is a whole number of them.
    return max(math.floor(ahead), 1) if times.dtype.kind in "iu" else ahead


def _on_own_clock(passed: Floats, times: Array) -> Array:
    if times.dtype.kind in "mM":
        return times[0].astype(f"{times.dtype.kind}8[us]") + (passed * 86400e6).astype("m8[us]")
    own = times[0] + passed
    own = own.round().astype(np.int64) if times.dtype.kind in "iu" else own
    return own if (ticks := ticks_per_second(times)) is None else as_dates(own, ticks)


def _grow(choices: Choices, ahead: float, runs: int, rng: np.random.Generator) -> _Futures:
    n, memory = len(choices.born), MOST_GROWTH * graph_bytes(len(choices.born), len(choices.links))
    require_memory(memory + 16 * runs * n, f"a forecast of {runs:,} runs")
    arrivals = Arrivals.of(choices)
    rules = chooser_rule(choices, _FIT_WORK, rng), FittedRule.of(choices, _FIT_WORK, rng)
    task = partial(_one_run, arrivals, *rules, ahead)
    found = replicate(task, runs, rng, label="Growing the network onward", memory=memory)
    measures, gains = map(np.array, zip(*found, strict=True))
    return _Futures(measures.swapaxes(0, 1), gains)


def _one_run(
    arrivals: Arrivals,
    choosers: FittedRule | None,
    targets: FittedRule,
    ahead: float,
    rng: np.random.Generator,
) -> tuple[list[list[float]], Int32s]:
    choices, plan = arrivals.choices, arrivals.draw(ahead, rng)
    second = targets.draw(plan.n_nodes, rng)
    first = uniform_rule(second) if choosers is None else choosers.draw(plan.n_nodes, rng)
    new = grow_onward(choices, plan, (first, second), rng)
    links = np.concatenate([choices.links, new])
    counts = len(choices.links) + plan.times.searchsorted(
        choices.clock[-1] + ahead * _STOPS, "right"
    )
    return [_measure(links[:count], rng) for count in counts], _gains(choices, new)


def _gains(choices: Choices, links: Int32s) -> Int32s:
    """Count, for each node of `choices`, what `links` add to its degree or in-degree."""
    n, links = len(choices.born), links[links[:, 0] != links[:, 1]]
    ends = links[:, int(not choices.turned)] if choices.graph.directed else links.ravel()
    return np.bincount(ends, minlength=n)[:n].astype(np.int32)


def _measure(links: Int32s, rng: np.random.Generator) -> list[float]:
    graph = Graph(int(links.max()) + 1, links).simple
    graph = graph if graph.degrees.all() else graph.subgraph(graph.degrees > 0)
    sources = affordable_sources(graph, _DISTANCE_WORK)
    found = evaluate(graph, MEASURES[:-1])
    return [
        *(found[name] for name in MEASURES[:-1]),
        distances(graph, sources=sources, rng=rng).mean,
    ]


def _links_until(choices: Choices, time: float) -> int:
    return int(choices.links_before[choices.clock.searchsorted(max(time, 0), "right")])


def _measure_past(choices: Choices, time: float, rng: np.random.Generator) -> list[float]:
    return _measure(choices.links[: _links_until(choices, time)], rng)


def _band(values: Array) -> tuple[float, float, float]:
    found = standing(math.nan, values)
    return float(np.nanmedian(values)) if found.samples else math.nan, found.low, found.high


def _table(now: Floats, bands: Floats) -> "pl.DataFrame":
    import polars as pl

    columns = dict(zip(("forecast", "low", "high"), bands.T, strict=True))
    return pl.DataFrame({"measure": MEASURES, "now": now, **columns})


def _backtest(
    choices: Choices, actual: Floats, runs: int, rng: np.random.Generator
) -> tuple["pl.DataFrame", tuple[int, int]]:
    import polars as pl

    cut = _links_until(choices, choices.clock[-1] / (1 + _HORIZON))
    early = read_choices(choices.graph.with_edges_at(slice(cut)), rng)
    then = early.clock[-1]
    ahead = choices.clock[-1] - then
    if ahead > _LONGEST_HORIZON * then:
        raise NotApplicableError("the edges span too short a time to look so far ahead")
    future = _grow(early, ahead, runs, rng)
    back = min(ahead, then)
    before, start = (np.array(_measure_past(early, time, rng)) for time in (then - back, then))
    table = _table(start, np.array([_band(values) for values in future.measures[-1].T]))
    table = table.rename({"now": "start"}).with_columns(
        actual=actual, naive=start + (start - before) * ahead / back
    )
    truth, rounding = pl.col("actual"), 1e-9 * pl.col("actual")
    table = table.with_columns(
        covered=truth.is_between(pl.col("low") - rounding, pl.col("high") + rounding),
        better=(pl.col("forecast") - truth).abs() + rounding < (pl.col("naive") - truth).abs(),
    )
    lately = _gains(early, early.links[_links_until(early, then - back) :])
    gained, naive = _gains(choices, choices.links[cut:]), np.argsort(-lately, kind="stable")
    return table, (int(gained[future.top()].sum()), int(gained[naive[:_GAINERS]].sum()))


def _verdict(table: "pl.DataFrame", gained: tuple[int, int]) -> str:
    # A measure that stays at 0, as clustering does in a tree, tests nothing.
    table = table.filter((table["actual"] != 0) | (table["high"] != 0))
    worse = [name.replace("_", " ") for name in table.filter(~table["better"])["measure"]]
    worse += ["the nodes that gained most"] * (gained[0] <= gained[1])
    said = (
        f" In a back-test on the last fifth of the history, the bands held "
        f"{table['covered'].sum()} of {table.height} measures, and the forecast "
    )
    if not table["better"].any():
        return f"{said}did no better than a straight line on any."
    if not worse:
        return f"{said}beat naive extrapolation on all."
    return f"{said}did no better than naive extrapolation on {listed(worse)}."
