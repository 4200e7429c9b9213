"""The Hurwitz zeta function, scaled by its first term so that no exponent underflows it."""

import math

from netogeny.core.kernel import kernel
from netogeny.core.types import Floats

# B(2j)/(2j)!, the coefficients of the Euler-Maclaurin formula.
_BERNOULLI = (1 / 12, -1 / 720, 1 / 30240, -1 / 1209600, 1 / 47900160, -691 / 1307674368000)

# A bounded law's sums are differences of sums with a pole at alpha = 1, which is stepped round.
_OFF_POLE = 1e-5
LEAST_ALPHA = -5.0  # Below this those differences lose their digits.


@kernel
def scaled_zeta(alpha: float, q: float) -> tuple[float, float, float]:
    """Sum (k/q)^-alpha over k = q, q + 1, ...; also with weights ln(k/q) and its square."""
    total = first = second = 0.0
    steps, log, term = 0.0, 0.0, 1.0
    while q + steps < abs(alpha) + 7:  # From there on the series below is good to 11 digits.
        total += term
        first += term * log
        second += term * log * log
        if term * log < 1e-17 * first or term == 0:
            return total, first, second
        steps += 1
        log = math.log1p(steps / q)
        term = math.exp(-alpha * log)
    # The rest of the sum, and its first two derivatives in alpha.
    step, pole = 1 / (q + steps), 1 / (alpha - 1)
    integral = (q + steps) * pole
    rest, slope, bend = integral + 0.5, -integral * pole, 2 * integral * pole * pole
    rising, rising1, rising2, factor = alpha * step, step, 0.0, alpha * step
    for coefficient in _BERNOULLI:
        rest += coefficient * rising
        slope += coefficient * rising1
        bend += coefficient * rising2
        for _ in range(2):
            factor += step
            rising2 = rising2 * factor + 2 * rising1 * step
            rising1 = rising1 * factor + rising * step
            rising *= factor
    return (
        total + term * rest,
        first + term * (log * rest - slope),
        second + term * (log * log * rest - 2 * log * slope + bend),
    )


@kernel
def power_sums(alpha: float, q: float, end: float, discrete: bool) -> tuple[float, float, float]:
    """Give the sums of `scaled_zeta` up to `end`, or for reals the like integrals."""
    if abs(alpha - 1) < _OFF_POLE and end < math.inf:
        alpha = 1 + _OFF_POLE
    pole, past = 1 / (alpha - 1), end + discrete
    total, first, second = (
        scaled_zeta(alpha, q) if discrete else (q * pole, q * pole**2, 2 * q * pole**3)
    )
    if end == math.inf:
        return total, first, second
    rest, slope, bend = (
        scaled_zeta(alpha, past) if discrete else (past * pole, past * pole**2, 2 * past * pole**3)
    )
    log = math.log(past / q)
    term = math.exp(-alpha * log)
    return (
        total - term * rest,
        first - term * (slope + log * rest),
        second - term * (bend + log * (2 * slope + log * rest)),
    )


@kernel
def replace_by_shares(alpha: float, q: float, end: float, discrete: bool, x: Floats) -> None:
    """Replace each of `x` by P(X >= x), where p(x) ∝ x^-alpha from `q` to `end`."""
    mass = power_sums(alpha, q, end, discrete)[0]
    for i in range(len(x)):
        if x[i] > end or x[i] == math.inf:
            x[i] = 0.0
        else:
            x[i] = power_sums(alpha, x[i], end, discrete)[0] / mass * (x[i] / q) ** -alpha


@kernel
def exponent(mean_log: float, q: float, end: float, discrete: bool) -> float:
    """Find the alpha at which the law from `q` to `end` has this mean of ln(x/q): the MLE.

    It is NaN if a bounded law would have to rise faster than x^5.
    """
    alpha = 1 + 1 / (mean_log - math.log1p(-0.5 * discrete / q))
    if end == math.inf and not discrete:
        return alpha
    floor = 1.0 if end == math.inf else LEAST_ALPHA
    for _ in range(100):
        total, first, second = power_sums(alpha, q, end, discrete)
        mean = first / total
        # Newton's method on the logarithm of the mean, which is nearly linear for steep laws.
        step = math.log(mean / mean_log) * mean / (second / total - mean * mean)
        alpha = max(alpha + step, (floor + alpha) / 2)
        if abs(step) < 1e-5 * (alpha - floor):
            return alpha
    return alpha if end == math.inf else math.nan
