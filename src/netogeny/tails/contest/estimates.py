"""The exponent of a tail, and how near a cutoff could be, from profile likelihoods."""

import math
from typing import Any

from netogeny.core.types import Floats
from netogeny.tails.contest import binned
from netogeny.tails.contest.contenders import BURR_LAW, BURR_POWER, SCALE, Range, ends, fixed
from netogeny.tails.contest.scores import MATCHED_BINS, SURPRISE, Contest
from netogeny.tails.fit import MIN_TAIL
from netogeny.tails.laws import crossing

_PROFILE_DROP = 1.92  # Half the 95% point of chi-square with one degree of freedom.
# The range of ln(alpha - 1). An interval that reaches alpha = 11 does not show a heavy tail.
_SLOPES: Range = (-6, 0.5, math.log(10))
_WIDER = 1 / 3  # The share of a tail that is fitted where the top alone says too little.
_HALVINGS = 13  # These place the end of an interval to within 0.1%.


class Profile:
    """The likelihood of a tail along ln(alpha - 1), under a family of `binned` and its `third`."""

    def __init__(self, tail: Contest, family: int = binned.BURR, third: Range = (1, 1, 1)) -> None:
        self.tail, self.family, self.third = tail, family, third
        self.peak, self.point = self._fit(_SLOPES)
        self.low = crossing(self._margin, self.point[0], self.point[0] - 3, steps=_HALVINGS)

    @classmethod
    def of_top(cls, tail: Contest) -> "Profile":
        """Fit the shifted power law to the top of a tail."""
        return cls(_top(tail))

    @property
    def high(self) -> float:
        """The upper end of the 95% interval, as `low` is the lower."""
        return crossing(self._margin, self.point[0], _SLOPES[2], steps=_HALVINGS)

    def fields(self, *others: "Profile") -> dict[str, Any]:
        """Give the fields of a `ScaleFree`, with an interval that also holds those of `others`."""
        if self._margin(_SLOPES[2]) >= 0:
            return {}
        sample, bins, (slope, scale, _) = self.tail.sample, self.tail.bins, self.point
        low, high = min(p.low for p in (self, *others)), max(p.high for p in (self, *others))
        start = math.exp(slope + scale) * bins.unit
        return {
            "threshold": sample.natural(self.tail.lowest),
            "n_tail": int(sample.at_least[sample.values.searchsorted(self.tail.lowest)]),
            "step": sample.step * sample.discrete,
            "alpha": 1 + math.exp(slope),
            "alpha_interval": (1 + math.exp(low), 1 + math.exp(high)),
            "shift": (start - bins.start - sample.discrete / 2) * sample.step,
        }

    def reaches_largest(self) -> bool:
        """Whether the law, at the heavy end of its interval, could make the largest value."""
        sample, bins, heaviest = self.tail.sample, self.tail.bins, self._fit(fixed(self.low))[1]
        z = (sample.values[-1] - sample.discrete - bins.start) / bins.unit
        return binned.hazard(self.family, bins, heaviest, z) < math.log(self.tail.size / SURPRISE)

    def least_cutoff(self) -> float:
        """Give the least c that the data allow, if P(X > x) were cut off by exp(-x/c)."""
        sample, bins = self.tail.sample, self.tail.bins

        def margin(cutoff: float) -> float:
            cut = binned.fit(binned.CUTOFF, bins, _SLOPES, SCALE, fixed(cutoff))[0]
            return cut - self.peak + _PROFILE_DROP

        least = crossing(margin, ends(sample, bins)[2] + 3, -3, steps=_HALVINGS)
        return math.exp(least) * bins.unit * sample.step

    def _fit(self, slope: Range) -> tuple[float, Floats]:
        return binned.fit(self.family, self.tail.bins, slope, SCALE, self.third)

    def _margin(self, slope: float) -> float:
        return self._fit(fixed(slope))[0] - self.peak + _PROFILE_DROP


def exponent(tail: Contest, top: Profile) -> dict[str, Any]:
    """Give the shifted power law of the `top` of a tail, as the fields of a `ScaleFree`."""
    if tail.best("power law").name != BURR_LAW:
        return top.fields()
    # The curve nears its asymptote at another pace than a shift gives, which biases the exponent.
    return top.fields(Profile(_top(tail, _WIDER), binned.BURR, BURR_POWER))


def exponent_before_end(tail: Contest) -> dict[str, Any]:
    """Give the shifted power law of the values up to half of an abrupt end, if it fits them."""
    bins = tail.bins
    end = binned.fit(binned.ABRUPT, bins, _SLOPES, SCALE, ends(tail.sample, bins))[1][2]
    last = int(bins.z.searchsorted(math.exp(end) / 2, "right")) - 1
    if last <= MATCHED_BINS:
        return {}
    below = Contest(tail.sample, tail.edges[:last], tail.above[:last] - tail.above[last])
    below = _top(below, _WIDER)
    limit = (tail.edges[last] - below.bins.start) / below.bins.unit
    profile = Profile(below, binned.TRUNCATED, fixed(limit))
    return profile.fields() if below.passes(below.deviance(profile.peak)) else {}


def _top(tail: Contest, share: float = 0) -> Contest:
    """Keep about 2n^(2/3) values, a compromise of bias and noise, or a `share` if it is more."""
    return tail.narrowed(max(MIN_TAIL, 2 * tail.sample.n ** (2 / 3), share * tail.size))
