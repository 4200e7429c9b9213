"""The power law against other laws on the same tail, by likelihood ratios."""

import math
from dataclasses import dataclass

from netogeny.tails.laws import FittedLaw, Tail

SIGNIFICANT = 0.1  # The p-value below which Clauset, Shalizi and Newman trust a ratio's sign.
# A rival that has bent this close to the power law, in log-likelihood, has become it.
_SAME_LAW = 0.1


@dataclass(frozen=True)
class Alternative:
    """Another law, fitted to the tail of a power-law fit.

    Attributes
    ----------
    log_ratio
        The power law's log-likelihood less this law's: positive favours the power law.
    z
        Vuong's statistic. NaN for the cutoff, which holds the power law as a special case.
    p_value
        The chance of so large a ratio if neither law were better. It says whether to trust the
        sign, and nothing of whether either law fits.
    favours
        "power law", this law's name, or "neither" where the p-value is 0.1 or more.
    """

    name: str
    parameters: dict[str, float]
    log_ratio: float
    z: float
    p_value: float
    favours: str


def alternatives(tail: Tail) -> tuple[Alternative, ...]:
    """Hold the power law against each of the other laws."""
    power_law = tail.power_law()
    rivals = [tail.exponential, tail.lognormal, tail.stretched]
    found = [_vuong(tail, power_law, rival()) for rival in rivals]
    found.append(_nested(power_law, tail.cutoff()))
    if tail.sample.discrete:
        found.append(_vuong(tail, power_law, tail.poisson()))
    return tuple(found)


def _vuong(tail: Tail, power_law: FittedLaw, rival: FittedLaw) -> Alternative:
    ratio = power_law.total - rival.total
    centred = power_law.each - rival.each - ratio / tail.sample.n
    spread = math.sqrt((tail.sample.counts * centred**2).sum())
    if max(abs(ratio), spread) < _SAME_LAW:
        return _judged(rival, ratio, 0.0, 1.0)
    z = ratio / spread if len(centred) > 1 and spread else math.nan
    return _judged(rival, ratio, z, math.erfc(abs(z) / math.sqrt(2)))


def _nested(power_law: FittedLaw, wider: FittedLaw) -> Alternative:
    """The power law is on the edge of the wider family, which halves the chi-square p-value."""
    gain = wider.total - power_law.total
    if gain < 1e-5:
        return _judged(wider, 0.0, math.nan, 1.0)
    return _judged(wider, -gain, math.nan, math.erfc(math.sqrt(gain)) / 2)


def _judged(rival: FittedLaw, ratio: float, z: float, p_value: float) -> Alternative:
    ahead = "power law" if ratio > 0 else rival.name
    favours = ahead if p_value < SIGNIFICANT else "neither"
    return Alternative(rival.name, rival.parameters, ratio, z, p_value, favours)
