"""Is it scale-free? The verdict, its evidence in a sentence, and the exponent of the tail."""

import math
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.phrases import number
from netogeny.core.result import Result
from netogeny.core.types import Floats
from netogeny.tails.contest.contenders import Role
from netogeny.tails.contest.estimates import Profile, exponent, exponent_before_end
from netogeny.tails.contest.scores import CHARGE, MATCHED_BINS, SURPRISE, Contest
from netogeny.tails.fit import MIN_TAIL, exponent_text
from netogeny.tails.sample import Sample

Verdict: TypeAlias = Literal["scale-free", "heavy-tailed", "light-tailed", "inconclusive"]

# Leads in score. A wrong law leads a true one of as many parameters by c with a chance of at most
# about Phi(-sqrt(c)), which is 4% for 3. Refuting takes more, since any of several laws may do it.
_TIE, _WIN, _REFUTATION = CHARGE / 2, CHARGE, 2 * CHARGE
# A smaller tail says little of a cutoff, so the lead that wins grows in inverse proportion to its
# size. This and the share of a tail that is its top were chosen by simulation.
_LARGE_TAIL, _TOP = 5000, 1 / 6
# Conventions on the standard deviation over the mean, which is 1 for an exponential law.
_NARROW, _THIN, _BROAD = 0.5, 0.8, 1.25
_LEAST_HUB = 20  # A convention: no count below this is a hub.

_POWER: tuple[Role, ...] = ("power law",)
_OTHER: tuple[Role, ...] = ("rival", "neighbour")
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
        How far each law trails the best in AIC3, which is Akaike's criterion with a charge of 3 for
        each parameter, on the widest tail that a law fits.
    alpha, shift : float
        The shifted power law p(x) ∝ (x + shift)^-alpha of the `n_tail` values from `threshold` up;
        NaN unless the tail is shown to be heavy. Quote this exponent for a scale-free sample.
    threshold, n_tail : float, int
        Where that law starts, and how many values reach it; NaN and 0 if there is no exponent.
    alpha_interval : tuple of float
        Its 95% profile-likelihood interval.
    least_cutoff : float
        For a scale-free sample, the nearest exponential cutoff that the data allow, at 95%. No
        sample can rule out all cutoffs.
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
    least_cutoff: float = math.nan
    step: float = math.nan

    @property
    def method(self) -> str:
        """How the verdict was reached, for a paper."""
        return (
            f"For the scale-free verdict, laws were fitted to the binned {self.sample.noun}s by "
            "maximum likelihood, on the widest tail where one passes a G-test, and scored by AIC3. "
            "A power law (pure, shifted, Burr, Yule or Waring) had to lead each rival (a cutoff, "
            "lognormal, Poisson-lognormal, stretched exponential, superlinear attachment, mixtures "
            f"of exponentials) by {_WIN}, or by more on under {_LARGE_TAIL:,} values. It was "
            f"refuted if another law led by {_REFUTATION}, and also led on the top sixth. The "
            "exponent and its 95% profile interval are from about 2n^(2/3) of the largest values."
        )

    def ccdf(self, x: ArrayLike) -> Floats:
        """Give P(X >= x) under the shifted power law, among values of `threshold` or more."""
        rises = np.maximum(np.asarray(x, float) - self.threshold, 0)
        return (1 + rises / (self.threshold + self.shift - self.step / 2)) ** (1 - self.alpha)


def judge(sample: Sample) -> ScaleFree:
    """Give the verdict on a sample."""
    if sample.n < MIN_TAIL:
        which = " that are not 0" if sample.zeros else ""
        few = f"a verdict takes {MIN_TAIL}{which}, and there are too few ({sample.n})"
        return _result(sample, "inconclusive", "too few", few)
    if len(sample.values) == 1:
        which = "all but the zeros" if sample.zeros else "all"
        equal = f"{which} are equal (to {number(sample.natural(sample.values[0]))})"
        return _result(sample, "light-tailed", "all equal", equal)
    # A law on all integers, or all reals, is misled by the gaps between rounded values.
    steps = sample.in_steps()
    spread, beyond = _beside_exponential(steps)
    hubs = beyond and not _is_small(steps)
    close_to_median = steps.values[-1] + steps.discrete < 3 * steps.largest(steps.n / 2)
    if spread < _NARROW and close_to_median and not hubs:
        narrow = "they vary little, and the largest is under three times the median"
        return _result(sample, "light-tailed", "narrow", narrow)
    tail = Contest.of(steps)
    if len(tail.edges) < 3:
        return _result(sample, "inconclusive", "few distinct", _ALIKE)
    # So thin a sample has no top that could be a power law, nor a power law that could have ended.
    thin = not hubs and (spread < _THIN or _is_small(steps))
    if thin and tail.lead(_OTHER, _POWER) > _REFUTATION:
        verdict, reason, evidence = _light(tail)
    else:
        tail = tail.widest_fit()
        verdict, reason, evidence = _rule(tail, hubs)
    aic: dict[str, float] = {}
    for entry in tail.entries:
        aic.setdefault(entry.name, entry.score - tail.entries[0].score)
    if verdict == "light-tailed" or reason == "few distinct":
        return _result(sample, verdict, reason, evidence, aic=aic)
    if reason == "abrupt end":
        return _result(sample, verdict, reason, evidence, aic=aic, **exponent_before_end(tail))
    top = Profile.of_top(tail)
    details = exponent(tail, top)
    if verdict != "heavy-tailed" and not top.reaches_largest():
        verdict, reason = "heavy-tailed", "hub"
        evidence = f"the largest is far beyond any power law that fits {top.tail}"
    if verdict == "scale-free":
        details["least_cutoff"] = least = top.least_cutoff()
        evidence += f", and any cutoff lies beyond about {number(float(f'{least:.2g}'))}"
    return _result(sample, verdict, reason, evidence, aic=aic, **details)


def _rule(tail: Contest, hubs: bool) -> tuple[Verdict, str, str]:
    """Give the verdict on the widest tail that a law fits, with its reason and its evidence."""
    top, other = tail.narrowed(max(MIN_TAIL, _TOP * tail.size)), tail.best(*_OTHER).name
    beaten = tail.lead(_OTHER, (*_POWER, "ended")) > _REFUTATION
    # A power law says nothing of the body, so a law that only fits the body better is no proof.
    refuted = beaten and top.lead(_OTHER, _POWER) > _TIE
    if refuted and not hubs:
        return _light(tail)
    if len(tail.edges) <= MATCHED_BINS:
        return "inconclusive", "few distinct", _ALIKE
    if not tail.fits:
        return "inconclusive", "misfit", f"no law that was tried describes even {tail}"
    better = (
        f"a {other} describes {tail} better (by {number(tail.lead(_OTHER, _POWER), 3)} in AIC3)"
    )
    if refuted:
        return "heavy-tailed", "rival", better
    if beaten:
        return "inconclusive", "body", f"{better}, but {top} fit a power law as well"
    if tail.lead(("ended",), _POWER) > _REFUTATION:
        ends = f"{tail} fit a power law that ends abruptly, as a limit or a finite size can make it"
        return "inconclusive", "abrupt end", ends
    lead, close = tail.lead(_POWER, ("rival",)), tail.best("rival")
    if lead >= _WIN * max(1, _LARGE_TAIL / tail.size):
        close = tail.best("neighbour", "ended")
        if tail.lead(_POWER, ("neighbour", "ended")) >= -_TIE:
            wins = f"a power law describes {tail} better than any rival law"
            return "scale-free", "power law wins", f"{wins} (by {number(lead, 3)} in AIC3)"
    alike = f"{tail} could come from a power law without end, or from a {close.name}"
    return "inconclusive", "form", alike


def _light(tail: Contest) -> tuple[Verdict, str, str]:
    return "light-tailed", "fast decay", f"{tail} fall off faster than a power law"


def _is_small(sample: Sample) -> bool:
    return bool(sample.discrete and sample.values[-1] < _LEAST_HUB)


def _beside_exponential(sample: Sample) -> tuple[float, bool]:
    """Give the spread over that of an exponential law of the same mean, and if it is outgrown.

    It is if the spread or the largest value is well beyond such a law.
    """
    excess = sample.values - sample.values[0] + sample.discrete
    mean, square = (float(sample.counts @ excess**order) / sample.n for order in (1, 2))
    spread = math.sqrt(max(0, square / mean**2 - 1))
    beyond = spread > _BROAD or excess[-1] > mean * math.log(sample.n / SURPRISE)
    return spread, bool(beyond)


def _result(
    sample: Sample, verdict: Verdict, reason: str, evidence: str, **details: Any
) -> ScaleFree:
    opening, plain = _OPENINGS[verdict].format(sample.noun), ""
    if "alpha" in details:
        fitted = exponent_text(details["alpha"], details["alpha_interval"])
        opening += f", with tail exponent {fitted}" * (verdict == "scale-free")
        plain += f" Short of that end, its exponent is {fitted}." * (reason == "abrupt end")
    if verdict != "scale-free" and len(sample.values) > 1:
        largest = sample.natural(sample.values[-1])
        times = number(largest / (sample.moment(1) * sample.n / sample.size), 2)
        plain += f" The largest {sample.noun}, {number(largest)}, is {times} times the mean"
        asked = verdict == "inconclusive" and reason != "too few"
        allowed = asked and not _beside_exponential(sample.in_steps())[1]
        plain += ", as an exponential tail allows." if allowed else "."
    finding = f"{opening}: {evidence}.{plain}"
    return ScaleFree(verdict, reason, finding, sample.n, sample.zeros, sample, **details)
