"""A sample described: its moments, its inequality, and the straight lines people draw on it."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from netogeny.core.result import Result
from netogeny.core.types import Floats
from netogeny.tails import curves
from netogeny.tails.fit import TailFit
from netogeny.tails.sample import Sample
from netogeny.tails.verdict import ScaleFree

if TYPE_CHECKING:
    import polars as pl

_ORDERS = (1, 2, 3, 4)  # Of the moments that are reported.
_TOP_PERCENT = (1, 10, 20, 50)  # The customary top groups whose share of the total is reported.


@dataclass(frozen=True)
class Line:
    """A least-squares line through ln P(X >= x), one point a distinct value.

    It is biased, and its standard errors are too small: the points are dependent and unequally
    noisy. On log-log axes it estimates alpha as ``1 - slope``; against x, a rate as ``-slope``.
    """

    slope: float = math.nan
    slope_error: float = math.nan
    intercept: float = math.nan
    intercept_error: float = math.nan
    r_squared: float = math.nan

    @property
    def alpha(self) -> float:
        return 1 - self.slope


@dataclass(frozen=True)
class Moment:
    """The sample's mean of x^order, and whether the fitted power law leaves it finite.

    `finite` is None without a fit, or where the interval of alpha holds both answers.
    """

    order: int
    value: float
    finite: bool | None


@dataclass(frozen=True)
class TailDescription(Result):
    """`size` values, `zeros` among them, which count in every figure but the fit and the lines.

    Attributes
    ----------
    top_shares
        The share of the total held by the largest 1, 10, 20 and 50 per cent of the values.
    moments_by
        The law that says which moments are finite: the verdict's shifted power law where the
        sample is scale-free, else the pure one.
    ols, ols_tail, ols_exponential
        Biased lines: on log-log axes through all values and from the fit's xmin, and against x.
    fit
        The likelihood fit to set beside them, or None where there can be none.
    """

    view: ClassVar[str] = "tails"

    size: int
    zeros: int
    mean: float
    sd: float
    median: float
    maximum: float
    gini: float
    top_shares: dict[int, float]
    moments: tuple[Moment, ...]
    moments_by: str | None
    ols: Line
    ols_tail: Line
    ols_exponential: Line
    fit: TailFit | None = field(repr=False)
    sample: Sample = field(repr=False, compare=False)

    @property
    def table(self) -> "pl.DataFrame":
        """A row for each distinct positive value, with every curve that is drawn against it."""
        import polars as pl

        sample = self.sample
        rows, lorenz = len(sample.values), curves.lorenz(sample)
        hill, errors = curves.hill(sample)
        ending = {"mean_excess": curves.mean_excess(sample).y, "hill": hill.y, "hill_error": errors}
        whole = sample.discrete and sample.values.max(initial=0) < 2**63
        return pl.DataFrame(
            {
                "value": sample.values.astype(np.int64 if whole else float),
                "count": sample.counts,
                "share": sample.counts / sample.size,
                "cdf": curves.cdf(sample).y,
                "ccdf": curves.ccdf(sample).y,
                "top_share": lorenz.y[1:-1][::-1],
                **{name: np.r_[y, np.full(rows - len(y), np.nan)] for name, y in ending.items()},
            },
            nan_to_null=True,
        )

    @property
    def bins(self) -> "pl.DataFrame":
        """The log-binned density."""
        import polars as pl

        return pl.DataFrame(curves.log_bins(self.sample)._asdict()).cast({"values": pl.Int64})


def describe(sample: Sample, fit: TailFit | None, verdict: ScaleFree) -> TailDescription:
    """Describe a sample beside its power-law fit and its verdict."""
    x, shares = curves.ccdf(sample)
    log_x, log_shares = np.log(x), np.log(shares)
    tail = (fit.xmin <= x) & (x <= fit.xmax) if fit else x < 0
    values, counts = np.append(0, sample.values), np.append(sample.zeros, sample.counts)
    weights = counts / sample.size if sample.size else np.full(1, math.nan)
    with np.errstate(over="ignore"):
        moments = [float((weights * values**order).sum()) for order in _ORDERS]
    middle = np.searchsorted(np.cumsum(counts), [(sample.size + 1) // 2, sample.size // 2 + 1])
    top, held = curves.lorenz(sample) if sample.n else np.full((2, 2), math.nan)
    law, low, high = _exponent(fit, verdict)
    return TailDescription(
        size=sample.size,
        zeros=sample.zeros,
        mean=moments[0],
        sd=math.sqrt((weights * (values - moments[0]) ** 2).sum()),
        median=float(values[middle].mean()) if sample.size else math.nan,
        maximum=sample.natural(values[-1]) if sample.size else math.nan,
        gini=float(2 * np.trapezoid(held, top) - 1),
        top_shares={part: float(np.interp(part / 100, top, held)) for part in _TOP_PERCENT},
        moments=tuple(
            Moment(order, value, True if order + 1 < low else False if order + 1 > high else None)
            for order, value in zip(_ORDERS, moments, strict=True)
        ),
        moments_by=law,
        ols=_line(log_x, log_shares),
        ols_tail=_line(log_x[tail], log_shares[tail]),
        ols_exponential=_line(x, log_shares),
        fit=fit,
        sample=sample,
    )


def _exponent(fit: TailFit | None, verdict: ScaleFree) -> tuple[str | None, float, float]:
    """The better power law, and the 95% interval of its exponent."""
    if verdict.verdict == "scale-free":
        return "shifted power law", *verdict.alpha_interval
    if fit is None or fit.xmax_fixed:
        return None, math.nan, math.nan
    low, high = fit.alpha_interval
    if math.isnan(low):
        low, high = fit.alpha - 1.96 * fit.alpha_error, fit.alpha + 1.96 * fit.alpha_error
    return "pure power law", low, high


def _line(x: Floats, y: Floats) -> Line:
    if len(x) < 3 or x[0] == x[-1] or y[0] == y[-1]:
        return Line()
    dx, dy = x - x.mean(), y - y.mean()
    slope = float((dx * dy).sum() / (dx * dx).sum())
    residual = float(((dy - slope * dx) ** 2).sum())
    error = math.sqrt(residual / (len(x) - 2) / (dx * dx).sum())
    intercept = float(y.mean() - slope * x.mean())
    explained = 1 - residual / float((dy * dy).sum())
    return Line(slope, error, intercept, error * math.sqrt((x * x).mean()), explained)
