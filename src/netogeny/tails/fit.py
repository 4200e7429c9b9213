"""The power-law fit of Clauset, Shalizi and Newman (2009)."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from netogeny.core.checks import Number, Whole
from netogeny.core.phrases import number, p_value_text
from netogeny.core.result import Result, plain
from netogeny.core.seeds import as_generator
from netogeny.core.types import Floats, Seed
from netogeny.tails.alternatives import SIGNIFICANT, Alternative, alternatives
from netogeny.tails.bootstrap import Bootstrap
from netogeny.tails.laws import Tail
from netogeny.tails.power_law import PowerLaw
from netogeny.tails.sample import LARGEST, SMALLEST, NoFitError, Sample
from netogeny.tails.search import best_fits

MIN_TAIL = 50  # Clauset, Shalizi and Newman's least size for a reliable fit.
_MOST_RESAMPLES = 10**7  # Their results alone take 320 MB.
_LEAST_FOR_INTERVALS = 39  # With fewer, even their whole range is not a 95% interval.


@dataclass(frozen=True)
class TailFit(Result):
    """A power law p(x) ∝ x^-alpha, fitted to the tail of a sample.

    Attributes
    ----------
    n, zeros, n_tail : int
        The positive values, the zeros that were set aside, and the values from `xmin` to `xmax`.
    discrete : bool
        Whether the values were taken as counts.
    xmin, xmax : float
        The ends of the tail. The law goes on past `xmax`, the largest value, unless it was fixed.
    xmin_fixed, xmax_fixed : bool
        Whether each end was given.
    alpha, alpha_error : float
        The exponent, and its standard error if xmin were known.
    alpha_interval, xmin_interval : tuple of float
        95% bootstrap intervals, with xmin chosen afresh in each of the `resamples`.
    ks : float
        The Kolmogorov-Smirnov distance between the tail and the law.
    p_value : float
        Goodness of fit. Below 0.1 it rejects the power law; above, it is no evidence for one.

    See Also
    --------
    fit_tail : Gives this result.

    Examples
    --------
    >>> from netogeny import fit_tail
    >>> fit_tail([1, 2, 3, 9], counts=[36, 9, 4, 1], xmin=1, xmax=3, resamples=0).n_tail
    49
    """

    view: ClassVar[str] = "tails"

    n: int
    zeros: int
    discrete: bool
    xmin: float
    xmax: float
    n_tail: int
    alpha: float
    alpha_error: float
    alpha_interval: tuple[float, float]
    xmin_interval: tuple[float, float]
    xmin_fixed: bool
    xmax_fixed: bool
    ks: float
    p_value: float
    resamples: int
    sample: Sample = field(repr=False, compare=False)

    @property
    def law(self) -> PowerLaw:
        """The fitted distribution of the tail."""
        return PowerLaw(
            self.alpha, self.xmin, self.discrete, self.xmax if self.xmax_fixed else math.inf
        )

    @cached_property
    def alternatives(self) -> tuple[Alternative, ...]:
        """Likelihood ratios against other laws on the same tail, worked out on first use."""
        return alternatives(
            Tail(self.sample.between(self.xmin, self.xmax), self.xmin, self.law.xmax)
        )

    @property
    def finding(self) -> str:
        """The fit and its test in a sentence."""
        fitted = (
            f"A pure power law fitted to the {self.n_tail:,} {self.sample.noun}s from "
            f"{number(self.xmin)} to {number(self.xmax)} has exponent "
            f"{exponent_text(self.alpha, self.alpha_interval)}"
        )
        if not self.resamples:
            return f"{fitted}; its goodness of fit was not tested."
        test = f"{fitted}; the goodness-of-fit test ({p_value_text(self.p_value, self.resamples)})"
        if self.p_value < SIGNIFICANT:
            return f"{test} rejects it."
        return f"{test} does not reject it, which alone is no evidence for a power law."

    @property
    def method(self) -> str:
        """How the fit was made, for a paper."""
        kind = "discrete" if self.discrete else "continuous"
        choice = (
            "fixed" if self.xmin_fixed else "chosen to minimise the Kolmogorov-Smirnov distance"
        )
        choice += f", truncated at {number(self.xmax)}" * self.xmax_fixed
        test = f", tested against {self.resamples:,} bootstrap samples" if self.resamples else ""
        return (
            f"A {kind} power law was fitted to the {self.sample.noun}s by maximum likelihood, with "
            f"xmin {choice}{test} and compared with other laws by likelihood ratios (Clauset, "
            "Shalizi and Newman, 2009)."
        )

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"alternatives": plain(self.alternatives)}


def exponent_text(alpha: float, interval: tuple[float, float]) -> str:
    """Write an exponent and its interval with enough decimals to tell the ends apart."""
    low, high = interval
    decimals = 2 if not 0 < high - low < 0.05 else 1 - math.floor(math.log10(high - low))
    ends = "" if math.isnan(low) else f" (95% interval {low:.{decimals}f} to {high:.{decimals}f})"
    return f"{alpha:.{decimals}f}{ends}"


def fit_tail(
    sample: Sample,
    *,
    xmin: float | None = None,
    xmax: float | None = None,
    min_tail: int = MIN_TAIL,
    resamples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> TailFit:
    """Fit a power law to the tail of a sample, as `netogeny.fit_tail` does."""
    min_tail = Whole(2, 10**15)("min_tail", min_tail)
    if resamples is not None:
        resamples = Whole(0, _MOST_RESAMPLES)("resamples", resamples)
    whole, end = sample, math.inf
    if xmax is not None and xmax != math.inf:
        end = (Whole(1) if sample.discrete else Number(SMALLEST, LARGEST))("xmax", xmax)
        sample = sample.between(0, end)
        if len(sample.values) < 2 <= len(whole.values):
            second = number(whole.natural(whole.values[1]))
            raise ValueError(
                f"xmax must leave two distinct values, which takes {second}; got {xmax}"
            )
    sample.require_spread()
    if xmin is not None:
        xmin, min_tail = _checked_xmin(sample, xmin), 1
    if sample.n < min_tail:
        raise NoFitError(
            f"too few {sample.noun}s to fit a tail: choosing xmin takes {min_tail:,} positive "
            f"ones, and there are {sample.n:,}"
        )
    lowest, alpha, n_tail, ks = best_fits(
        sample.values,
        sample.counts[None],
        discrete=sample.discrete,
        min_tail=min_tail,
        xmin=xmin,
        xmax=end,
    )[0].tolist()
    if math.isnan(alpha):
        cause = "are equal but for rounding" if end == math.inf else "crowd against xmax"
        raise NoFitError(f"no tail can be fitted: the {sample.noun}s {cause}")
    law = PowerLaw(alpha, lowest, sample.discrete, end)
    p_value, refits = math.nan, np.empty((0, 4))
    if resamples != 0:
        bootstrap = Bootstrap(sample, law, min_tail, xmin, executor)
        resamples = resamples or bootstrap.affordable()
        rng = as_generator(rng)
        p_value, refits = bootstrap.p_value(ks, resamples, rng), bootstrap.refits(resamples, rng)
    return TailFit(
        n=whole.n,
        zeros=whole.zeros,
        discrete=sample.discrete,
        xmin=sample.natural(lowest),
        xmax=sample.natural(sample.values[-1]) if end == math.inf else end,
        n_tail=int(n_tail),
        alpha=alpha,
        alpha_error=(n_tail * law.information()) ** -0.5,
        alpha_interval=_central(refits[:, 1]),
        xmin_interval=_central(refits[:, 0] if xmin is None else np.full(len(refits), lowest)),
        xmin_fixed=xmin is not None,
        xmax_fixed=end < math.inf,
        ks=ks,
        p_value=p_value,
        resamples=resamples or 0,
        sample=whole,
    )


def _checked_xmin(sample: Sample, xmin: float) -> float:
    largest = sample.natural(sample.values[-1])
    if sample.discrete:
        return Whole(1, largest, below=True)("xmin", xmin)
    return Number(SMALLEST, largest, below=True)("xmin", xmin)


def _central(estimates: Floats) -> tuple[float, float]:
    """The 95% percentile interval. A resample with no finite estimate counts as the largest."""
    if len(estimates) < _LEAST_FOR_INTERVALS:
        return math.nan, math.nan
    ordered, outside = np.sort(estimates), (len(estimates) + 1) // 40
    low, high = np.nan_to_num(ordered[[outside - 1, -outside]], nan=np.inf).tolist()
    return low, high
