"""Hidden fitness: a factor on each node's weight, drawn once from a law that is fitted too.

The law is the generalised gamma of Prentice (1974). Its logarithm has mean 0, a `variance` and a
`shape`: 0 is the lognormal law, positive shapes pass through the gamma and exponential laws
towards the uniform one, and negative shapes have a power-law tail.
"""

import math
from typing import NamedTuple

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Floats

# The trapezoid rule in t, at sinh(t) widths from each node's mode. Gauss-Hermite points would miss
# the long tail of a skewed law. The tests compare the integrals with SciPy's.
_GRID = 0.25 * np.arange(1, 21)
_POINTS, _WEIGHTS = np.sinh(_GRID), np.cosh(_GRID)
# The law's formulas divide by the shape, so this stands in for 0.
_NEARLY_LOGNORMAL = 1e-4


class Posterior(NamedTuple):
    """For each node, the log of the mean over fitness f of ``f**gains * exp(-f * exposure)``, and
    the mean and variance of f given its gains."""

    log_likelihood: Floats
    mean: Floats
    variance: Floats


def posterior(gains: Floats, exposure: Floats, variance: float, shape: float) -> Posterior:
    """Integrate out the fitness of nodes that had `gains` where fitness 1 expects `exposure`."""
    if variance == 0:
        return Posterior(-exposure, np.ones(len(gains)), np.zeros(len(gains)))
    found = np.empty((3, len(gains) + 1))
    law = _standardised(variance, shape)
    _integrate(np.append(gains, 0), np.append(exposure, 0), *law, _POINTS, _WEIGHTS, found)
    # The last node has no data, so its integral is the law's normalising constant.
    return Posterior(found[0, :-1] - found[0, -1], found[1, :-1], found[2, :-1])


def draw_fitness(count: int, variance: float, shape: float, rng: np.random.Generator) -> Floats:
    """Draw the logarithm of the fitness of `count` new nodes."""
    location, scale, shape = _standardised(variance, shape)
    return location + scale * np.log(shape**2 * rng.gamma(shape**-2, size=count)) / shape


def _standardised(variance: float, shape: float) -> tuple[float, float, float]:
    """Give the location and scale that turn Prentice's variable w into the log of fitness."""
    from scipy.special import digamma, zeta

    shape = shape if abs(shape) > _NEARLY_LOGNORMAL else _NEARLY_LOGNORMAL
    scale = math.sqrt(variance / zeta(2, shape**-2)) * abs(shape)
    return -scale * float(digamma(shape**-2) + math.log(shape**2)) / shape, scale, float(shape)


@no_refcounts
@kernel
def _integrate(
    gains: Floats,
    exposure: Floats,
    location: float,
    scale: float,
    shape: float,
    points: Floats,
    weights: Floats,
    found: Floats,
) -> None:
    """The density of w is in proportion to exp((shape w - exp(shape w)) / shape^2)."""
    for v in range(len(gains)):
        n, offered = gains[v], exposure[v]
        w = scale * n / (1 + scale * scale * n) * math.log((n + 1) / (offered + 1))
        curvature = 1.0
        for _ in range(100):  # Newton's method finds the mode of a concave function.
            expected, bend = offered * math.exp(location + scale * w), math.expm1(shape * w)
            curvature = scale * scale * expected + bend + 1
            step = (scale * (n - expected) - bend / shape) / curvature
            # A narrow law and a huge exposure put the mode thousands of units below the start.
            w += min(max(step, -max(1.0, 1 / scale)), 1.0)
            if abs(step) < 1e-7:
                break
        width, first = 1 / math.sqrt(curvature), math.exp(location + scale * w)
        top = n * (location + scale * w) - offered * first
        top -= (math.expm1(shape * w) - shape * w) / (shape * shape)
        total, second = 1.0, first * first
        for side in range(-1, 2, 2):
            for j in range(len(points)):
                at = w + side * width * points[j]
                fitness = math.exp(location + scale * at)
                value = n * (location + scale * at) - offered * fitness - top
                value -= (math.expm1(shape * at) - shape * at) / (shape * shape)
                if not value > -30:  # The rest of this side is lost to rounding.
                    break
                mass = weights[j] * math.exp(value)
                total, first = total + mass, first + mass * fitness
                second += mass * fitness * fitness
        found[0, v], found[1, v] = top + math.log(total * width), first / total
        found[2, v] = max(second / total - (first / total) ** 2, 0.0)
