"""Log-likelihoods of the two-parameter laws of a tail, and the climb to their maxima.

Each law has a `shape` and a `scale`, chosen to be nearly independent and of order 1 whatever the
data. The lognormal and the stretched exponential become a power law as their shape grows.
"""

import math
from typing import NamedTuple

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Floats

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_LOG_ROOT_2PI = 0.5 * math.log(2 * math.pi)
_TERMS_SUMMED = 32  # Past these, an integral stands for the rest of a sum to 8 digits.
# Where a law takes this many counts to fall by a factor e, the density in the middle of a count
# is its probability, and a difference of survival functions would lose digits.
_FLAT = 2000.0
_NEGLIGIBLE = 40.0  # A fall of this much in a logarithm leaves nothing to add.

LOGNORMAL, STRETCHED, CUTOFF = range(3)


class Frame(NamedTuple):
    """How a law meets a tail. Scales are multiples of `unit`.

    `discrete` is 1 for counts, each of which stands for the reals that round to it.
    """

    family: int
    xmin: float
    xmax: float
    discrete: float
    unit: float


@kernel
def natural(frame: Frame, shape: float, scale: float) -> tuple[float, float]:
    """Give (z of the tail's start, sigma), ((start/b)^beta, beta) or (alpha, rate)."""
    size = frame.unit * math.exp(scale)
    if frame.family == LOGNORMAL:
        return 2 * math.sinh(shape), size * math.exp(shape)
    if frame.family == STRETCHED:
        return math.exp(shape), math.log1p(math.exp(-shape)) / size
    return -shape, scale * scale / frame.unit


@kernel
def survival(frame: Frame, a: float, b: float, x: float) -> tuple[float, float]:
    """The logarithms of the survival function, up to a constant, and of the hazard at `x`."""
    y = math.log(x / (frame.xmin - frame.discrete / 2))
    if frame.family == STRETCHED:
        return -a * math.expm1(b * y), math.log(a * b / x) + b * y
    z = a + y / b
    density = -z * z / 2 - _LOG_ROOT_2PI
    if z < 30:
        log = math.log(math.erfc(z / math.sqrt(2.0)) / 2)
    else:  # Mills's ratio, where erfc would underflow.
        w = 1 / (z * z)
        log = density + math.log((1 - w * (1 - 3 * w * (1 - 5 * w))) / z)
    return log, density - log - math.log(b * x)


@kernel
def cutoff_mass(x: float, xmin: float, discrete: float, alpha: float, rate: float) -> float:
    """Sum or integrate (t/xmin)^-alpha exp(-rate (t - xmin)) over t from `x` on."""
    total, start = 0.0, x
    if discrete:
        for j in range(_TERMS_SUMMED):
            total += math.exp(-alpha * math.log1p((x - xmin + j) / xmin) - rate * (x - xmin + j))
        start += _TERMS_SUMMED - 0.5
    # The rest is an integral over y = ln(x/start), by Gauss-Legendre panels.
    end = math.log1p(_NEGLIGIBLE / (rate * start + 1e-200))
    if alpha > 1:
        end = min(end, _NEGLIGIBLE / (alpha - 1))
    panels = 8 + int(end) if end > 0 else 0
    rest = 0.0
    for panel in range(panels):
        for i in range(len(_NODES)):
            y = end * (panel + (1 + _NODES[i]) / 2) / panels
            rest += _WEIGHTS[i] * math.exp((1 - alpha) * y - rate * start * math.expm1(y))
    rest *= start * end / (2 * panels)
    if discrete:  # Euler-Maclaurin, for the midpoint rule.
        rest -= (alpha / start + rate) / 24
    first = math.exp(-alpha * math.log(start / xmin) - rate * (start - xmin))
    return total + first * rest


@no_refcounts
@kernel
def log_likelihood(
    frame: Frame, shape: float, scale: float, values: Floats, weights: Floats, each: Floats
) -> float:
    """Write each value's log-probability or log-density to `each`; give their weighted sum."""
    a, b = natural(frame, shape, scale)
    cutoff, half, bounded = frame.family == CUTOFF, frame.discrete / 2, frame.xmax < math.inf
    if cutoff:
        b = max(b, 1e-6 / frame.xmax)  # Keeps both sums finite, and changes no value's share.
        mass = cutoff_mass(frame.xmin, frame.xmin, frame.discrete, a, b)
        if bounded:
            mass -= cutoff_mass(frame.xmax + frame.discrete, frame.xmin, frame.discrete, a, b)
        norm = math.log(mass)
    else:
        norm = survival(frame, a, b, frame.xmin - half)[0]
        if bounded:
            norm += math.log(-math.expm1(survival(frame, a, b, frame.xmax + half)[0] - norm))
    total, edge, past, log = 0.0, -1.0, 0.0, 0.0
    for i in range(len(values)):
        x = values[i]
        low = x - half
        if cutoff:
            log = -a * math.log(x / frame.xmin) - b * (x - frame.xmin)
        else:
            by_difference = frame.discrete and x < _FLAT
            if not by_difference:
                log, hazard = survival(frame, a, b, x)
                log += hazard
                by_difference = frame.discrete and hazard > -math.log(_FLAT)
            if by_difference:
                log = past if low == edge else survival(frame, a, b, low)[0]
                edge = low + 1
                past = survival(frame, a, b, edge)[0]
                log += math.log(-math.expm1(past - log))
        each[i] = log - norm
        total += weights[i] * each[i]
    return total if abs(total) < math.inf else -math.inf


@no_refcounts
@kernel
def climb(
    frame: Frame,
    ceiling: float,
    values: Floats,
    weights: Floats,
    each: Floats,
    simplex: Floats,
    tolerance: float,
) -> None:
    """Maximise by Nelder and Mead's method, leaving the best point in the first row of `simplex`.

    Its rows are (w, scale, log-likelihood), for the shape ``ceiling - w**2``: a maximum on the
    ceiling is then as smooth as any other.
    """
    # Each turn scores one point. `move` says where it is along the line from the worst corner
    # through the middle of the others, or is 0 while the corners themselves are scored.
    corner, move, settled = 0, 0.0, 0
    for _ in range(2000):
        if not move:
            w, scale = simplex[corner, 0], simplex[corner, 1]
        else:
            w = (1 + move) * (simplex[0, 0] + simplex[1, 0]) / 2 - move * simplex[2, 0]
            scale = (1 + move) * (simplex[0, 1] + simplex[1, 1]) / 2 - move * simplex[2, 1]
        score = log_likelihood(frame, ceiling - w * w, scale, values, weights, each)
        if not move:
            simplex[corner, 2] = score
            corner += 1
            if corner < 3:
                continue
        else:
            improved = score > simplex[2, 2]
            if improved:
                simplex[2, 0], simplex[2, 1], simplex[2, 2] = w, scale, score
            if move == -0.5 and not improved:
                for row in range(1, 3):
                    for column in range(2):
                        simplex[row, column] = (simplex[row, column] + simplex[0, column]) / 2
                corner, move = 1, 0.0
                continue
            if move == 1 and not simplex[1, 2] < score <= simplex[0, 2]:
                move = -2.0 if score > simplex[0, 2] else -0.5
                continue
        for row in (1, 2, 1):
            if simplex[row, 2] > simplex[row - 1, 2]:
                for column in range(3):
                    held = simplex[row, column]
                    simplex[row, column] = simplex[row - 1, column]
                    simplex[row - 1, column] = held
        # Corners can tie by straddling the maximum, so one agreement is not enough.
        settled = settled + 1 if simplex[0, 2] - simplex[2, 2] < tolerance else 0
        if settled == 4:
            return
        move = 1.0
