"""The curves of a tail.

Each plot takes numbers, a network, a result of the tail functions, or a mapping of labels to
several of these. A result is drawn with its fits. Shares are of all values, zeros included.
"""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.types import Floats
from netogeny.report.plots.canvas import as_label, axes, legend, thin
from netogeny.tails import curves
from netogeny.tails.analysis import as_sample, describe_tail
from netogeny.tails.description import TailDescription
from netogeny.tails.fit import TailFit
from netogeny.tails.sample import Sample
from netogeny.tails.verdict import ScaleFree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Further lines by their labels: points (x, y), or a function such as a theory's `degree_ccdf`.
Lines: TypeAlias = Mapping[str, tuple[ArrayLike, ArrayLike] | Callable[[Any], ArrayLike]]

_DOTS: dict[str, Any] = {"marker": "o", "markersize": 3.5, "markeredgewidth": 0, "linestyle": ""}
_GREY = "0.55"


class _Series(NamedTuple):
    label: str | None
    sample: Sample
    fit: TailFit | None
    verdict: ScaleFree | None


def ccdf(
    data: Any,
    *,
    lines: Lines | None = None,
    fits: bool = True,
    log: str = "xy",
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot P(X >= x), with the fits of a result and any further `lines`."""
    found = _series(data)
    ax = axes(ax, _noun(found), "share at or above", log=log)
    for series in found:
        _draw(ax, curves.ccdf(series.sample), label=series.label, **_DOTS)
    _hold_limits(ax)
    for label, sample, fit, verdict in found if fits else ():
        if fit:
            x, beyond = _grid(sample, fit.xmin, fit.xmax), sample.counts[sample.values > fit.xmax]
            y = (fit.law.ccdf(x) * fit.n_tail + beyond.sum()) / sample.size
            ax.plot(x, y, label=_fit_label(label, fit))
        if verdict and not math.isnan(verdict.alpha):
            x = _grid(sample, verdict.threshold)
            name = _joined(label, f"shifted power law, exponent {verdict.alpha:.2f}")
            ax.plot(x, verdict.ccdf(x) * verdict.n_tail / sample.size, "--", label=name)
    return legend(_with_lines(ax, lines, found), "lower left")


def pdf(
    data: Any,
    *,
    lines: Lines | None = None,
    fits: bool = True,
    log: str = "xy",
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the log-binned density, over the raw one if there is one sample."""
    found = _series(data)
    discrete = all(series.sample.discrete for series in found)
    ax = axes(ax, _noun(found), "share" if discrete else "density", log=log)
    if len(found) == 1:
        _draw(ax, curves.pdf(found[0].sample), label="raw", color="0.75", **_DOTS)
    for series in found:
        bins = curves.log_bins(series.sample)
        style: dict[str, Any] = {**_DOTS, "markersize": 5.5}
        ax.plot(bins.centre, bins.density, label=series.label or "log-binned", **style)
    _hold_limits(ax)
    for label, sample, fit, _ in found if fits else ():
        if fit:
            x = _grid(sample, fit.xmin, fit.xmax)
            ax.plot(x, fit.law.pdf(x) * fit.n_tail / sample.size, label=_fit_label(label, fit))
    return legend(_with_lines(ax, lines, found))


def cdf(data: Any, *, ax: "Axes | None" = None) -> "Axes":
    """Plot P(X <= x)."""
    found = _series(data)
    ax = axes(ax, _noun(found), "share at or below", log="x")
    for series in found:
        _draw(ax, curves.cdf(series.sample), label=series.label, drawstyle="steps-post")
    return legend(ax, "lower right")


def mean_excess(data: Any, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the mean excess over each threshold that leaves at least 10 values."""
    found = _series(data)
    ax = axes(ax, f"threshold {_noun(found)}", "mean excess")
    for series in found:
        _draw(ax, curves.mean_excess(series.sample), label=series.label, **_DOTS)
    ax.set_ylim(bottom=0)
    return legend(ax, "upper left")


def lorenz(data: Any, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the share of the total that each top share of the values holds."""
    found = _series(data)
    ax = axes(ax, f"top share of {_noun(found)}s", "share of the total")
    for series in found:
        _draw(ax, curves.lorenz(series.sample), label=series.label)
    ax.plot([0, 1], [0, 1], ":", color=_GREY, label="all equal")
    return legend(ax, "lower right")


def hill(data: Any, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the estimate of alpha against the size of the tail, with two standard errors."""
    found = _series(data)
    ax = axes(ax, f"{_noun(found)}s in the tail", "exponent of the pure power law", log="x")
    for label, sample, fit, _ in found:
        (sizes, alpha), errors = curves.hill(sample)
        shown = thin(len(sizes))
        sizes, alpha, errors = sizes[shown], alpha[shown], errors[shown]
        colour = ax.plot(sizes, alpha, marker=".", markersize=3, label=label)[0].get_color()
        band = alpha - 2 * errors, alpha + 2 * errors
        ax.fill_between(sizes, *band, color=colour, alpha=0.15, linewidth=0)
        if fit:
            ax.plot(fit.n_tail, fit.alpha, "o", label=_joined(label, f"xmin = {fit.xmin:g}"))
    return legend(ax, "upper right")


def least_squares(description: Any, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the biased least-squares line of one sample, or its description, beside the fit."""
    description = getattr(description, "description", description)
    if not isinstance(description, TailDescription):
        description = describe_tail(_one(None, description).sample)
    line, values = description.ols, description.sample.values
    ax = ccdf(description, ax=ax)
    if not math.isnan(line.slope):
        ends = values[[0, -1]]
        label = f"least squares (biased), exponent {line.alpha:.2f}"
        ax.plot(
            ends, np.exp(line.intercept + line.slope * np.log(ends)), ":", color="0.3", label=label
        )
    return legend(ax, "lower left")


def _series(data: Any) -> list[_Series]:
    if isinstance(data, Mapping):
        return [_one(as_label(str(label)), item) for label, item in data.items()]
    return [_one(None, data)]


def _one(label: str | None, item: Any) -> _Series:
    if not isinstance(sample := getattr(item, "sample", None), Sample):
        return _Series(label, as_sample(item), None, None)
    fit = item if isinstance(item, TailFit) else getattr(item, "fit", None)
    verdict = item if isinstance(item, ScaleFree) else getattr(item, "scale_free", None)
    return _Series(label, sample, fit, verdict)


def _noun(found: list[_Series]) -> str:
    nouns = {series.sample.noun for series in found}
    return nouns.pop() if len(nouns) == 1 else "value"


def _draw(ax: "Axes", curve: curves.Curve, **style: Any) -> None:
    shown = thin(len(curve.x))
    ax.plot(curve.x[shown], curve.y[shown], **style)


def _hold_limits(ax: "Axes") -> None:
    """Keep the view on the data, however far below them a law falls."""
    if any(len(np.asarray(line.get_xdata())) for line in ax.lines):
        ax.autoscale(axis="y")
        ax.set_ylim(ax.get_ylim())


def _grid(sample: Sample, start: float, end: float = math.inf) -> Floats:
    x = np.geomspace(start, min(end, sample.values[-1]), 80)
    return np.unique(x.round()) if sample.discrete else x


def _with_lines(ax: "Axes", lines: Lines | None, found: list[_Series]) -> "Axes":
    samples = [series.sample for series in found if series.sample.n]
    for name, line in (lines or {}).items():
        label = as_label(str(name))
        if not callable(line):
            _draw(ax, curves.Curve(*(np.asarray(part, float) for part in line)), label=label)
        elif samples:
            widest = max(samples, key=lambda sample: sample.values[-1])
            x = _grid(widest, min(sample.values[0] for sample in samples))
            ax.plot(x, line(x.astype(np.int64) if widest.discrete else x), label=label)
    return ax


def _fit_label(label: str | None, fit: TailFit) -> str:
    return _joined(label, f"pure power law, exponent {fit.alpha:.2f}")


def _joined(label: str | None, name: str) -> str:
    return name if label is None else f"{label}: {name}"
