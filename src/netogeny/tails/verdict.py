"""Is it scale-free? The verdict, its evidence in a sentence, and the exponent of the tail."""

import math
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.phrases import number
from netogeny.core.result import Result
from netogeny.core.types import Floats
from netogeny.tails import binned, contest
from netogeny.tails.contest import ABRUPT_END, POWER_LAWS, PURE_CUTOFF, SPARSE, Contest
from netogeny.tails.fit import MIN_TAIL, exponent_text
from netogeny.tails.laws import crossing
from netogeny.tails.sample import Sample

Verdict: TypeAlias = Literal["scale-free", "heavy-tailed", "light-tailed", "inconclusive"]

# Leads in AIC. A wrong law leads the true one by c with a chance of at most about Phi(-sqrt(c)),
# which is 4% for 3. Refuting takes more, since any of several laws may do it.
_WIN, _REFUTATION = 3, 6
_TIE = 1  # The lead that a near neighbour may have. A needless cutoff exceeds it in 4% of samples.
_BROAD = 1.25  # Standard deviation over mean, past which a sample is broader than exponential (1).
# A smaller tail can hide a cutoff or a mixture of three laws, so the lead that wins grows in
# inverse proportion to its size. Chosen by simulation.
_LARGE_TAIL = 4000
_LEAST_HUB = 20  # A convention: no count below this is a hub.
_PROFILE_DROP = 1.92  # Half the 95% point of chi-square with one degree of freedom.
_STEEPEST_SHOWN = 11  # An interval that reaches this exponent does not show a heavy tail.
_FITTED_BINS = 4  # Three parameters can match the shares of so many bins exactly.

_ALIKE = "too few of them differ to show the shape of a tail"
_OPENINGS = {
    "scale-free": "The {}s are scale-free",
    "heavy-tailed": "The {}s are heavy-tailed but not scale-free",
    "light-tailed": "The {}s are light-tailed, not scale-free",
    "inconclusive": "Whether the {}s are scale-free is inconclusive",
}


@dataclass(frozen=True)
class ScaleFree(Result):
    """Whether the tail of a sample is a power law.

    Attributes
    ----------
    verdict : str
        "scale-free", "heavy-tailed" (but not a power law), "light-tailed" or "inconclusive".
    reason, finding : str
        A short name for what decided, and the evidence in a sentence.
    n, zeros : int
        The positive values, and the zeros that were set aside.
    aic : dict
        How far each law trails the best in Akaike's criterion, on the tail that `finding` names.
    alpha, shift : float
        The shifted power law p(x) ∝ (x + shift)^-alpha of the `n_tail` values from `threshold` up;
        NaN unless the tail is shown to be heavy. Quote this exponent for a scale-free sample.
    alpha_interval : tuple of float
        Its 95% profile-likelihood interval.
    step : float
        The spacing of the values: 1 for counts, 1,000 if all are in thousands, 0 for reals.

    See Also
    --------
    scale_free : Gives this result.

    Examples
    --------
    >>> from netogeny import scale_free
    >>> scale_free([4] * 100).reason
    'all equal'
    """

    view: ClassVar[str] = "tails"

    verdict: Verdict
    reason: str
    finding: str
    n: int
    zeros: int
    sample: Sample = field(repr=False, compare=False)
    aic: dict[str, float] = field(default_factory=dict)
    threshold: float = math.nan
    n_tail: int = 0
    alpha: float = math.nan
    alpha_interval: tuple[float, float] = (math.nan, math.nan)
    shift: float = math.nan
    step: float = math.nan

    @property
    def method(self) -> str:
        """How the verdict was reached, for a paper."""
        return (
            f"For the scale-free verdict, laws were fitted to the binned {self.sample.noun}s by "
            "maximum likelihood, on the widest tail where one passes a G-test. A shifted power law "
            "or a Burr law had to lead each rival (lognormal, Poisson-lognormal, stretched "
            "exponential, superlinear attachment, mixture of two exponentials; all shifted) by "
            f"{_WIN} in AIC, or more on under {_LARGE_TAIL:,} values, with no cutoff. The "
            "exponent and its 95% profile interval are from about 2n^(2/3) of the largest values."
        )

    def ccdf(self, x: ArrayLike) -> Floats:
        """Give P(X >= x) under the shifted power law, among values of `threshold` or more."""
        rises = np.maximum(np.asarray(x, float) - self.threshold, 0)
        return (1 + rises / (self.threshold + self.shift - self.step / 2)) ** (1 - self.alpha)


def judge(sample: Sample) -> ScaleFree:
    """Give the verdict on a sample."""
    if sample.n < MIN_TAIL:
        few = f"too few are positive ({sample.n}, where a verdict takes {MIN_TAIL})"
        return _result(sample, "inconclusive", "too few", few)
    if len(sample.values) == 1:
        which = "all but the zeros" if sample.zeros else "all"
        equal = f"{which} are equal (to {number(sample.natural(sample.values[0]))})"
        return _result(sample, "light-tailed", "all equal", equal)
    # A law on all integers, or all reals, is misled by the gaps between rounded values.
    steps = sample.in_steps()
    if steps.values[-1] < 2 * steps.largest(steps.n / 2) and not _is_broad(steps):
        return _result(sample, "light-tailed", "narrow", "the largest is under twice the median")
    widest = Contest.of(steps)
    if len(widest.edges) < 3:
        return _result(sample, "inconclusive", "few distinct", _ALIKE)
    verdict, reason, evidence, tail = _rule(widest.tails())
    best = min(tail.aic.values())
    details: dict[str, Any] = {"aic": {law: aic - best for law, aic in tail.aic.items()}}
    if verdict != "light-tailed" and reason != "few distinct":
        top = tail.narrowed(max(MIN_TAIL, 2 * steps.n ** (2 / 3)))
        exponent, reached = _exponent(top, abrupt=reason == "abrupt end")
        details |= exponent
        if not reached and verdict != "heavy-tailed":
            verdict, reason = "heavy-tailed", "hub"
            evidence = f"the largest is far beyond any power law that fits {top}"
    return _result(sample, verdict, reason, evidence, **details)


def _rule(tried: list[Contest]) -> tuple[Verdict, str, str, Contest]:
    """Give the verdict, its reason and its evidence, and the tail that they come from."""
    last, sample = tried[-1], tried[0].sample
    small = sample.discrete and sample.values[-1] < _LEAST_HUB
    aic, broad = last.aic, not small and _is_broad(sample)
    rival = next(law for law in aic if law not in POWER_LAWS + contest.BENT)
    # The pure law would win on its one parameter wherever data are few, so it only defends.
    pure, shifted, burr = (aic[law] for law in POWER_LAWS)
    lead = aic[rival] - min(shifted, burr)
    # A shift can imitate a cutoff, and Burr's third parameter any slight bend, so they must win.
    cut_off = aic[PURE_CUTOFF] < min(pure - _TIE, shifted + _WIN, burr + _WIN)
    sparse = aic.get(SPARSE, math.inf) < min(pure, shifted, burr + _WIN) - _TIE
    won = lead >= _WIN * max(1, _LARGE_TAIL / last.size)
    testable, trails = len(last.edges) > _FITTED_BINS, _deficit(last) > _REFUTATION
    if testable and last.fits and won and not (cut_off or sparse or trails):
        better = f"a power law describes {last} better than any rival law"
        return "scale-free", "power law wins", f"{better} (by {number(lead, 3)} in AIC)", last

    # A power law says nothing of the body, so a rival that only fits the body better is no proof.
    top = last.past_peak()
    if next(iter(top.aic)) == contest.SUPERLINEAR:  # A lighter body also bends that way, low down.
        top = top.narrowed(top.size / 4)
    best, deficit = next(iter(top.aic)), _deficit(top)
    abrupt = not small and top.aic[ABRUPT_END] < top.aic[best] + _REFUTATION
    for tail in () if broad else [top, *map(Contest.past_peak, reversed(tried[:-1]))]:
        if _deficit(tail, contest.LIGHT if abrupt else None) > _REFUTATION:
            faster = f"there are no hubs, and {tail} fall off faster than a power law"
            return "light-tailed", "fast decay", faster, tail
    if not testable:
        return "inconclusive", "few distinct", _ALIKE, last
    if not last.fits:
        return "inconclusive", "misfit", f"no law that was tried describes even {last}", last
    if deficit <= _REFUTATION:
        close = rival if trails or not won else PURE_CUTOFF if cut_off else SPARSE
        tail = top if trails else last
        return "inconclusive", "form", f"{tail} cannot tell a power law from a {close}", tail
    if abrupt and (_deficit(top, ABRUPT_END) > _REFUTATION or not broad):
        ends = f"{top} fit a power law that ends abruptly, as a limit or a finite size can make it"
        return "inconclusive", "abrupt end", ends, top
    better = f"a {best} describes {top} better (by {number(deficit, 3)} in AIC)"
    return "heavy-tailed", "rival", better, top


def _deficit(tail: Contest, law: str | None = None) -> float:
    """Give how far the best power law trails this law, or else the best of all, in AIC."""
    aic = tail.aic
    return min(aic[power] for power in POWER_LAWS) - aic[law or next(iter(aic))]


def _is_broad(sample: Sample) -> bool:
    """Whether the spread or the largest value is beyond an exponential law of the same mean."""
    excess = sample.values - sample.values[0] + sample.discrete
    mean, square = (float(sample.counts @ excess**order) / sample.n for order in (1, 2))
    wide = square > (1 + _BROAD**2) * mean**2
    return bool(wide or excess[-1] > mean * math.log(sample.n / contest.SURPRISE))


def _exponent(top: Contest, abrupt: bool) -> tuple[dict[str, Any], bool]:
    """Fit the shifted power law, and say if at its heaviest it could make the largest value."""
    sample, bins, steepest = top.sample, top.bins, math.log(_STEEPEST_SHOWN - 1)
    family, third = (binned.ABRUPT, top.end_box()) if abrupt else (binned.BURR, (1, 1, 1))

    def fit(low: float, high: float) -> tuple[float, Floats]:
        """Fit with ln(alpha - 1) within these bounds."""
        return binned.fit(family, bins, (low, 0.5, high), (-200, -1.5, 5), third)

    def margin(a: float) -> float:
        return fit(a, a)[0] - peak + _PROFILE_DROP

    peak, (a, b, _) = fit(-6, steepest)
    low, start = crossing(margin, a, a - 3, steps=13), math.exp(a + b) * bins.unit
    found: dict[str, Any] = {
        "threshold": sample.natural(top.lowest),
        "n_tail": top.size,
        "step": sample.step * sample.discrete,
    }
    if margin(steepest) < 0:
        high = crossing(margin, a, steepest, steps=13)
        found["alpha"] = 1 + math.exp(a)
        found["alpha_interval"] = 1 + math.exp(low), 1 + math.exp(high)
        found["shift"] = (start - bins.start - sample.discrete / 2) * sample.step
    return found, abrupt or top.reaches_largest(family, fit(low, low)[1])


def _result(
    sample: Sample, verdict: Verdict, reason: str, evidence: str, **details: Any
) -> ScaleFree:
    opening, plain = _OPENINGS[verdict].format(sample.noun), ""
    if verdict == "scale-free" and "alpha" in details:
        exponent = exponent_text(details["alpha"], details["alpha_interval"])
        opening += f", with tail exponent {exponent}"
    if verdict != "scale-free" and reason != "narrow" and len(sample.values) > 1:
        largest = sample.natural(sample.values[-1])
        times = number(largest / (sample.moment(1) * sample.n / sample.size), 2)
        plain = f" The largest {sample.noun}, {number(largest)}, is {times} times the mean."
    finding = f"{opening}: {evidence}.{plain}"
    return ScaleFree(verdict, reason, finding, sample.n, sample.zeros, sample, **details)
