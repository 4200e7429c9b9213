"""Where a network is heading, by the rule fitted to its history, and how well that did before."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.checks import FLAG, Number, Whole
from netogeny.core.errors import NotApplicableError, TooLargeError
from netogeny.core.limits import require_memory
from netogeny.core.phrases import number, span
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import affordable
from netogeny.core.types import Array, Floats, GraphLike, Seed
from netogeny.growth.age import label_column
from netogeny.growth.causes.choices import Choices, read_choices
from netogeny.growth.clock import as_dates, elapsed, moment_name, parse_times, ticks_per_second
from netogeny.growth.forecasting.backtest import HORIZON, LONGEST_HORIZON, Backtest
from netogeny.growth.forecasting.futures import (
    MEASURES,
    STOPS,
    band,
    futures_bytes,
    grow_futures,
    measure_past,
    top_gainers,
)
from netogeny.measures.projection import with_sides

if TYPE_CHECKING:
    import polars as pl

# The past is measured at so many even times, which is enough for a smooth curve.
_PAST_STOPS = 12
# By default the runs copy about this many edges in all. Below 39, a 95% band cannot be drawn.
_RUN_WORK, _FEWEST_RUNS, _MOST_RUNS = 4e6, 39, 100
# Every node's fitness must be learnt and every run measured, so time grows with the edges.
_MOST_EDGES = 2_000_000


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
        `naive` one of a straight line, whether the band of the runs `covered` the actual value and
        whether the forecast was `better` than the line. It is empty if there was no back-test.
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
        Also forecast the last fifth of the history from the rest, beside naive extrapolation, and
        widen the bands by the errors made. Without it they take the fitted rule to be right.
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
    require_memory(futures_bytes(choices, runs), f"a forecast of {runs:,} runs")
    futures = grow_futures(choices, ahead, runs, rng)
    stops = np.linspace(0, total, _PAST_STOPS + 1)[1:]
    past, bands = np.array([measure_past(choices, stop, rng) for stop in stops]), futures.bands()

    tested, verdict = None, "With no back-test, the bands take the fitted rule to be right."
    if backtest:
        try:
            tested = Backtest.of(choices, past[-1], runs, rng)
            bands, verdict = tested.widened(bands, past[-1], ahead * STOPS / total), tested.sentence
        except NotApplicableError as reason:
            verdict = (
                f"There is no back-test, since without the last fifth {reason}. So it is not known "
                "how far the bands can be trusted."
            )
    path = {"time": _on_own_clock(np.append(stops, total + ahead * STOPS), times)}
    path["is_forecast"] = np.arange(len(path["time"])) >= _PAST_STOPS
    for j, name in enumerate(MEASURES):
        for suffix, values in zip(("", "_low", "_high"), bands[:, j].T, strict=True):
            path[name + suffix] = np.append(past[:, j], values)
    at_horizon = dict(zip(("forecast", "low", "high"), bands[-1].T, strict=True))
    table = pl.DataFrame({"measure": MEASURES, "now": past[-1], **at_horizon})
    nodes, edges = (
        f"{size:,.0f} {name} (95% band {span((round(low), round(high)))})"
        for name, _, size, low, high in table.rows()[:2]
    )
    finding = (
        f"By {moment_name(path['time'], -1)} the network should have about {nodes} and {edges}, up "
        f"from {past[-1, 0]:,.0f} and {past[-1, 1]:,.0f}. {verdict}"
    )
    method = (
        f"The network was grown onward {runs:,} times by the rules fitted to its history, with the "
        "pace of arrivals, the parameters and each node's fitness drawn anew for each run; bands "
        f"hold 95% of the runs{', and are widened by the errors of a back-test' if tested else ''}."
    )
    return Forecast(
        finding=finding,
        method=method,
        table=table,
        path=pl.DataFrame(path),
        gainers=_gainers(choices, futures.gains),
        backtest=tested.table if tested else pl.DataFrame(),
        gained_by_top=tested.gained_by_top if tested else None,
        runs=runs,
    )


def _gainers(choices: Choices, gains: Array) -> "pl.DataFrame":
    import polars as pl

    graph, top = choices.graph, top_gainers(mean := gains.mean(axis=0))
    _, low, high = np.array([band(gains[:, node]) for node in top]).T
    nodes = {"node": label_column(graph.names[top]), "degree": graph.in_degrees[top]}
    return pl.DataFrame(nodes | {"gain": mean[top], "low": low, "high": high})


def _time_ahead(horizon: float | None, until: Any, times: Array) -> float:
    total = float(elapsed(times[-1], times[0]))
    if until is None:
        rule = Number(0, LONGEST_HORIZON, above=True)
        ahead = total * rule("horizon", HORIZON if horizon is None else horizon)
    elif horizon is not None:
        raise ValueError("horizon and until cannot both be set")
    else:
        ahead = float(elapsed(parse_times(until, times, "until")[-1], times[-1]))
        if not 0 < ahead <= LONGEST_HORIZON * total:
            raise ValueError(
                f"until must come after the last edge, at {moment_name(times, -1)}, by at most "
                f"{number(LONGEST_HORIZON)} times the span of the history; got {until!s}"
            )
    # On a clock of steps or years, the horizon is a whole number of them.
    return max(math.floor(ahead), 1) if times.dtype.kind in "iu" else ahead


def _on_own_clock(passed: Floats, times: Array) -> Array:
    if times.dtype.kind in "mM":
        return times[0].astype(f"{times.dtype.kind}8[us]") + (passed * 86400e6).astype("m8[us]")
    own = times[0] + passed
    own = own.round().astype(np.int64) if times.dtype.kind in "iu" else own
    return own if (ticks := ticks_per_second(times)) is None else as_dates(own, ticks)
