"""The replicates of a table as curves: their mean, the band that holds 95% of them, and theory."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from netogeny.core.types import Array, Floats
from netogeny.models.static.branching import Branching
from netogeny.models.static.theory import RandomGraphTheory
from netogeny.models.theory import Theory
from netogeny.nulls.runs import over_runs
from netogeny.resilience.attacks import ATTACK_TITLES
from netogeny.studies.comparisons import histograms
from netogeny.studies.storage.merging import data_columns
from netogeny.tails.curves import log_bins, mean_excess
from netogeny.tails.sample import tally

# Up to this largest degree, a degree law is drawn value by value on linear axes.
_NARROW = 40
# Points of a curve on a log axis: about as many as a small panel can show.
_POINTS = 60


class Member(NamedTuple):
    """One setting's rows of a table."""

    label: str
    rows: pl.DataFrame
    theory: Theory


@dataclass(frozen=True)
class Chart:
    """Labelled curves of `y` against `x`, with the `log` axes "", "x", "y" or "xy".

    `kind` is "pdf", "ccdf", "excess", "trajectory", "age", "percolation" or "sweep". A curve has
    the columns ``x``, ``y`` and ``theory``, and ``y_low`` and ``y_high`` if it has a band.
    """

    kind: str
    x: str
    y: str
    log: str
    curves: list[tuple[str, pl.DataFrame]]


def degree_charts(members: list[Member]) -> list[Chart]:
    """The PDF, the CCDF and the mean excess."""
    wide = max(member.rows["degree"].to_numpy().max() for member in members) > _NARROW
    laws = [(member.label, _degree_curves(member, wide)) for member in members]
    kind, log = _kind(members), "xy" if wide else ""
    charts = {
        "pdf": ("share of nodes" + ", per degree" * bool(wide), log),
        "ccdf": ("share of nodes with as many or more", log or "y"),
        "excess": ("mean excess", log),
    }
    return [
        Chart(name, kind, y, axes, [(label, law[i]) for label, law in laws])
        for i, (name, (y, axes)) in enumerate(charts.items())
    ]


def _degree_curves(member: Member, wide: bool) -> list[pl.DataFrame]:
    counts, theory = histograms(member.rows), member.theory
    pooled = tally(np.arange(counts.shape[1]), counts.sum(axis=0))
    at_least = np.pad(counts[:, ::-1].cumsum(axis=1)[:, ::-1], ((0, 0), (0, 1)))
    at_least = at_least / at_least[:, :1]
    k: Array = np.arange(counts.shape[1])
    low = high = centre = k
    if wide:
        k, bins = _spaced(pooled.values).astype(int), log_bins(pooled)
        low, high, centre = bins.low.astype(int), bins.high.astype(int), bins.centre
    limit = theory.degree_ccdf(np.arange(at_least.shape[1]))
    pdf, predicted = (
        (ccdf[..., low] - ccdf[..., high + 1]) / (high + 1 - low) for ccdf in (at_least, limit)
    )
    excess = pl.DataFrame(mean_excess(pooled)._asdict()).with_columns(theory=math.nan)
    return [
        _curve(centre, pdf, predicted),
        _curve(k, at_least[:, k], limit[k]),
        excess.filter(pl.col("x").is_in(_spaced(pooled.values).tolist())),
    ]


def trajectory_charts(members: list[Member]) -> list[Chart]:
    """Each measure against the nodes, or against the edges if some model gains no nodes."""
    across = "nodes" if all(member.rows["nodes"].n_unique() > 1 for member in members) else "edges"
    charts = []
    for name in data_columns(members[0].rows.lazy())[3:]:
        curves = []
        for label, rows, theory in members:
            if name != "mean_distance_error" and not rows[name].is_null().all():
                # The measure is of the simple graph, and a directed model predicts in-degrees.
                known = name == "tail_exponent" and not getattr(theory, "directed", False)
                limit = theory.predict("exponent").value if known else math.nan
                curves.append((label, _curve(_mean(rows, across), _runs(rows, name), limit)))
        charts += [Chart("trajectory", across, name, "x", curves)] if curves else []
    return charts


def age_charts(members: list[Member]) -> list[Chart]:
    """The degree of each cohort against its age: if all models grow, as its order of arrival."""
    grow = all(member.rows["rank"].n_unique() > 1 for member in members)
    x, across, log = (
        ("rank", "order of arrival, oldest first", "xy") if grow else ("age", "age", "y")
    )
    curves = [
        (label, _curve(_mean(rows, x), _runs(rows, "degree"), _mean(rows, "mean_field")))
        for label, rows, _ in members
    ]
    return [Chart("age", across, f"mean {_kind(members)}", log, curves)]


def percolation_charts(members: list[Member]) -> list[Chart]:
    """The largest component against the share removed, a chart for each attack."""
    charts = []
    for attack, title in ATTACK_TITLES.items():
        curves = []
        for label, rows, theory in members:
            if (own := rows.filter(attack=attack)).height:
                shares = _runs(own, "removed")[0]
                limit = _giant_left(theory, attack, shares)
                curves.append((label, _curve(shares, _runs(own, "giant"), limit)))
        across = f"share removed: {title}"
        charts += [Chart("percolation", across, "giant_share", "", curves)] if curves else []
    return charts


def _giant_left(theory: Theory, attack: str, shares: Floats) -> Floats | float:
    if not isinstance(theory, RandomGraphTheory):
        return math.nan
    branching = theory.branching
    # Poisson classes are not degrees, so they have no hubs to take first.
    if attack == "degree" and branching.poisson:
        k = np.arange(math.ceil(theory.mean_degree + 10 * theory.degree_variance**0.5 + 10))
        branching = Branching.binned(k, theory.degree_pmf(k))
    return branching.giant_after(attack, shares)


def _curve(x: Array, runs: Floats, theory: Floats | float) -> pl.DataFrame:
    limit = np.broadcast_to(theory, len(x))
    return pl.DataFrame({"x": x.astype(float), **over_runs("y", runs), "theory": limit})


def _runs(rows: pl.DataFrame, column: str) -> Floats:
    """A column with a row for each replicate, padded with NaN where one has fewer points."""
    run = rows["replicate"].rle_id().to_numpy()
    point = np.arange(len(run)) - np.searchsorted(run, run)
    values = np.full((run[-1] + 1, point.max() + 1), math.nan)
    values[run, point] = rows[column].to_numpy()
    return values


def _mean(rows: pl.DataFrame, column: str) -> Floats:
    return over_runs("mean", _runs(rows, column))["mean"]


def _spaced(values: Floats) -> Floats:
    """Some of the rising positive `values`, evenly spaced on a log axis."""
    if len(values) <= _POINTS:
        return values
    places = np.searchsorted(values[:-1], np.geomspace(values[0], values[-1], _POINTS))
    return values[np.unique(places)]


def _kind(members: list[Member]) -> str:
    return " or ".join(sorted({member.rows["kind"][0] for member in members}))
