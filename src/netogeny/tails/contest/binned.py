"""Laws of up to three parameters, fitted by maximum likelihood to the counts in bins of a tail.

Each law is given by its cumulative hazard H(x) = -ln P(X > x). Its parameters are of order 1
whatever the unit of the data, so that one set of first guesses serves all samples.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Floats
from netogeny.tails.likelihoods import cutoff_mass
from netogeny.tails.zeta import power_sums

BURR, CUTOFF, ABRUPT, TRUNCATED, PURE, PURE_CUTOFF, PARETO, WARING = range(8)
STRETCHED, LOGNORMAL, POISSON_LOGNORMAL, MIXTURE_OF_2, MIXTURE_OF_3 = range(8, 13)

# The power of x in the exponential that ends a power law abruptly. At 6 the fall from 90% to 10%
# spans a factor of 1.7, about as the degrees of a growing network's founders do.
_ABRUPTNESS = 6.0
_STEP = 1e-6  # Of the finite differences: small against 1, and large against rounding.
_TOLERANCE = 1e-3  # The gain in log-likelihood below which a fit ends.
_MOST_TURNS = 200  # A fit takes about 10. This stops one that creeps along a ridge.
_LARGE_COUNT = 1000  # From here on, a difference of two log-gammas is better taken from its limit.
_LEAST_LOG = -700.0  # Stands for the logarithm of a chance that is 0 in floating point.


class Bins(NamedTuple):
    """Bin i holds the `counts[i]` values above ``start + unit * z[i]``, up to the next such edge.

    The last bin has no end. A count k stands for the reals from k - 1 to k.
    """

    z: Floats
    counts: Floats
    start: float
    unit: float
    discrete: float


def fit(family: int, bins: Bins, *box: ArrayLike) -> tuple[float, Floats]:
    """Give the greatest log-likelihood and its parameters.

    `box` has a row for each parameter: its least value, first guess and greatest value.
    """
    limits = np.array(box, float)
    points = np.tile(np.clip(limits[:, 1], limits[:, 0], limits[:, 2]), (2, 1))
    work, system = np.zeros((5, len(bins.z))), np.zeros((3, 4))
    return _climb(family, bins, limits, points, work, system), points[0]


@no_refcounts
@kernel
def hazard(family: int, bins: Bins, point: Floats, z: float) -> float:
    """Give H, up to a constant, at ``x = start + unit * z``. `point` holds a, b and c."""
    a, b, c, start, unit = point[0], point[1], point[2], bins.start, bins.unit
    if family == BURR:  # A shifted power law of x^c, of scale exp(b), with P(X > x) ~ x^-exp(a).
        x, slope = start / unit, math.exp(a) / c
        rise = ((x + z) ** c - x**c) / ((x + 1) ** c - x**c) if c != 1 else z
        return slope * math.log1p(rise / (slope * math.exp(b)))
    if family <= ABRUPT:  # The same for c = 1, with an end near z = exp(c).
        end = (z * math.exp(-c)) ** (1.0 if family == CUTOFF else _ABRUPTNESS)
        return math.exp(a) * math.log1p(z * math.exp(-a - b)) + end
    if family == TRUNCATED:  # The same, given that z is at most c.
        here, last = math.log1p(z * math.exp(-a - b)), math.log1p(c * math.exp(-a - b))
        return math.exp(a) * here - math.log(-math.expm1(math.exp(a) * (here - last)))
    if family <= PURE_CUTOFF:  # p(x) ∝ x^-a, without a shift, and cut off near z = exp(c).
        first, rate = start + bins.discrete, math.exp(-c) / unit
        x = first + unit * z
        if family == PURE_CUTOFF:
            return -math.log(cutoff_mass(x, first, bins.discrete, a, rate))
        return a * math.log(x / first) - math.log(power_sums(a, x, math.inf, bins.discrete > 0)[0])
    if family == PARETO:  # Reals with p(x) ∝ x^-a, rounded up if c is 0 and down if it is 1.
        return (a - 1) * math.log(start + unit * z + c)
    if family == WARING:  # p(k) ∝ Gamma(k) / Gamma(k + a), shifted to start at k = exp(b).
        k = math.exp(b) + unit * z
        if k < _LARGE_COUNT:
            return math.lgamma(k + a - 1) - math.lgamma(k)
        return (a - 1) * math.log(k + a / 2 - 1)
    if family == STRETCHED:  # H = exp(a) at z = 1, and its slope goes as (z + exp(b))^(c - 1).
        y, at_one = math.log1p(z * math.exp(-b)), math.log1p(math.exp(-b))
        return math.exp(a) * (math.expm1(c * y) / math.expm1(c * at_one) if c else y / at_one)
    if family == LOGNORMAL:  # Sigma is exp(b), and the normal score is c at z = 0 and a at z = 1.
        sigma = math.exp(b)
        score = c + math.log1p(z * math.expm1(sigma * (a - c))) / sigma
        return -math.log(math.erfc(score / math.sqrt(2.0)))
    if family == POISSON_LOGNORMAL:  # Sigma is exp(a), and the tail starts at the count b.
        return -math.log(_poisson_share(b + unit * z, math.exp(a), c))
    # Exponentials, the slowest of rate exp(b). Each next one is exp(a) times as fast and exp(c)
    # times as common, which is how a mixture comes nearest to a power law.
    total = 1.0
    for j in range(1, 2 + family - MIXTURE_OF_2):
        total += math.exp(j * c - z * math.exp(b) * math.expm1(j * a))
    return z * math.exp(b) - math.log(total)


@kernel
def _poisson_share(k: float, sigma: float, score: float) -> float:
    """Give P(K >= k) for a Poisson count whose lognormal mean has this normal `score` at 1/2.

    That is the chance that the mean exceeds a Gamma(k) variable, whose logarithm is integrated out
    by the trapezoidal rule.
    """
    if k <= 0:
        return 1.0
    total = weights = 0.0
    for node in range(-8, 4):  # In standard deviations. The density is skewed to the left.
        t = node / math.sqrt(k)
        weight = math.exp(k * (t - math.expm1(t)))
        total += weight * math.erfc((score + (t + math.log(2 * k)) / sigma) / math.sqrt(2.0)) / 2
        weights += weight
    return total / weights


@no_refcounts
@kernel
def _log_chances(family: int, bins: Bins, point: Floats, logs: Floats) -> float:
    """Write the logarithm of each bin's chance to `logs`, and give the log-likelihood."""
    z, counts = bins.z, bins.counts
    total, below, origin = 0.0, 0.0, hazard(family, bins, point, 0.0)
    for i in range(len(z)):
        above = math.inf
        if i + 1 < len(z):
            above = hazard(family, bins, point, z[i + 1]) - origin
        log = math.log(-math.expm1(below - above)) - below
        logs[i] = log if log > _LEAST_LOG else _LEAST_LOG
        total += counts[i] * logs[i]
        below = above
    return total


@no_refcounts
@kernel
def _climb(
    family: int, bins: Bins, box: Floats, points: Floats, work: Floats, system: Floats
) -> float:
    """Climb from ``points[0]`` by Fisher scoring, damped as by Levenberg and Marquardt.

    The rows of `work` hold the derivatives of the bins' log-chances by each parameter, those
    log-chances at the best point, and the same at the point that is tried.
    """
    point, tried, counts, n = points[0], points[1], bins.counts, 0.0
    for count in counts:
        n += count
    best, damping, moved = _log_chances(family, bins, point, work[3]), 1e-3, True
    for _ in range(_MOST_TURNS):
        for j in range(3 * moved):
            if box[j, 0] == box[j, 2]:
                continue
            point[j] += _STEP
            _log_chances(family, bins, point, work[j])
            point[j] -= _STEP
            for i in range(len(counts)):
                work[j, i] = (work[j, i] - work[3, i]) / _STEP
        for j in range(3):
            for k in range(4):
                system[j, k] = 0.0
        for i in range(len(counts)):
            # The mean of the expected and observed counts also serves far from the maximum.
            expected = n * math.exp(work[3, i])
            for j in range(3):
                system[j, 3] += (counts[i] - expected) * work[j, i]
                for k in range(3):
                    system[j, k] += (counts[i] + expected) / 2 * work[j, i] * work[k, i]
        for j in range(3):
            room = box[j, 2] - point[j] if system[j, 3] > 0 else point[j] - box[j, 0]
            system[j, j] = system[j, j] * (1 + damping) + damping if room > _STEP else 1e300
        for j in range(3):  # Gauss-Jordan elimination.
            for other in range(3):
                factor = system[other, j] / system[j, j] if other != j else 0.0
                for k in range(4):
                    system[other, k] -= factor * system[j, k]
        for j in range(3):
            tried[j] = min(max(point[j] + system[j, 3] / system[j, j], box[j, 0]), box[j, 2])
        gain = _log_chances(family, bins, tried, work[4]) - best
        moved = gain > 0
        if moved:
            best += gain
            for j in range(3):
                point[j] = tried[j]
            for i in range(len(counts)):
                work[3, i] = work[4, i]
        if abs(gain) < _TOLERANCE and (damping < 1e-3 or not moved):
            break
        damping *= 0.2 if moved else 8.0
    return best
