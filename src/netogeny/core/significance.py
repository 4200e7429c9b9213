"""An observed value against simulated ones."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.types import Floats

# The conventional level of a test, used wherever a finding is called significant.
LEVEL = 0.05

# Values this close, relative to their size, differ only by rounding and count as ties.
_ROUNDING = 1e-10


@dataclass(frozen=True)
class Standing:
    """Where an observed value stands among the `samples` simulated values that are defined.

    One more would lie between `low` and `high` 95% of the time; below 39 samples they are the
    extremes, which cover less. `z` is NaN when the values do not vary. The Monte Carlo p-values
    are (1 + r)/(1 + samples), ties included in r; `p_value` is two-sided.
    """

    observed: float
    mean: float
    sd: float
    low: float
    high: float
    z: float
    p_value: float
    p_lower: float
    p_upper: float
    samples: int


def standing(observed: float, simulated: ArrayLike) -> Standing:
    """Hold `observed` against `simulated`, leaving out simulated values that are NaN."""
    nan = math.nan
    values = np.asarray(simulated, float)
    values = np.sort(values[~np.isnan(values)])
    count, observed = len(values), float(observed)
    if not count:
        return Standing(observed, nan, nan, nan, nan, nan, nan, nan, nan, 0)
    tie = _ROUNDING * max(abs(values[0]), abs(values[-1]))
    mean = float(values.mean())
    sd = nan if count < 2 else float(values.std(ddof=1)) if values[-1] - values[0] > tie else 0.0
    low, high = np.interp([0.025, 0.975], np.arange(1, count + 1) / (count + 1), values).tolist()
    if math.isnan(observed):
        return Standing(observed, mean, sd, low, high, nan, nan, nan, nan, count)
    lower = (1 + int((values <= observed + tie).sum())) / (1 + count)
    upper = (1 + int((values >= observed - tie).sum())) / (1 + count)
    z = (observed - mean) / sd if sd > 0 else nan
    both = min(1.0, 2 * min(lower, upper))
    return Standing(observed, mean, sd, low, high, z, both, lower, upper, count)


def student_tail(z: ArrayLike, samples: int) -> Floats:
    """The chance that one more normal value has a score above `z` among `samples` others."""
    from scipy.special import stdtr

    return stdtr(samples - 1, -np.asarray(z) / math.sqrt(1 + 1 / samples))


def affordable(work: float, each: float, fewest: int, most: int) -> int:
    """Say how many samples `work` pays for at the price of `each`, within bounds."""
    return min(max(int(work / max(each, 1)), fewest), most)


def ratio(numerator: float, denominator: float) -> float:
    """Divide, giving NaN where the denominator is 0."""
    return float(numerator / denominator) if denominator else math.nan
