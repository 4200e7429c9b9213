"""Laws fitted to a tail by maximum likelihood, each normalised on that tail alone."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from netogeny.core.types import Floats
from netogeny.tails.likelihoods import (
    CUTOFF,
    LOGNORMAL,
    STRETCHED,
    Frame,
    climb,
    log_likelihood,
    natural,
)
from netogeny.tails.power_law import PowerLaw
from netogeny.tails.sample import Sample
from netogeny.tails.zeta import exponent

_POOLS = 128  # By value, and as many by rank: enough that pooling moves no ratio by 0.01.
# Curves this slight are a power law to the precision of any sample.
_STRAIGHTEST_Z, _STRAIGHTEST_T = 300.0, 1e5


class FittedLaw(NamedTuple):
    """A law with its `parameters`, and the log-likelihood of `each` distinct value and in all."""

    name: str
    parameters: dict[str, float]
    each: Floats
    total: float


@dataclass(frozen=True, eq=False)
class Tail:
    """The part of a sample from `xmin` to `xmax`, with at least one value above `xmin`."""

    sample: Sample
    xmin: float
    xmax: float = math.inf

    def power_law(self) -> FittedLaw:
        """p(x) ∝ x^-alpha."""
        discrete = self.sample.discrete
        alpha = exponent(self._mean_log, float(self.xmin), float(self.xmax), discrete)
        each = PowerLaw(alpha, self.xmin, discrete, self.xmax).logpdf(self.sample.values)
        return self._law("power law", {"alpha": alpha}, each)

    def exponential(self) -> FittedLaw:
        """p(x) ∝ exp(-rate x)."""
        excess, discrete = self.sample.values - self.xmin, self.sample.discrete
        mean, width = self._mean(excess), min(self.xmax + discrete - self.xmin, 1e200)

        def surplus(log_rate: float) -> float:
            rate = math.exp(log_rate)
            unbounded = 1 / math.expm1(rate) if discrete else 1 / rate
            return unbounded - width * math.exp(-rate * width) / -math.expm1(-rate * width) - mean

        highest = math.log(math.log1p(1 / mean) if discrete else 1 / mean)
        rate = math.exp(crossing(surplus, highest - 15, highest))
        first = (-math.expm1(-rate) if discrete else rate) / -math.expm1(-rate * width)
        return self._law("exponential", {"rate": rate}, math.log(first) - rate * excess)

    def poisson(self) -> FittedLaw:
        """p(k) ∝ mean^k / k!."""
        from scipy.special import gammaln, pdtrc

        xmin, values, end = self.xmin, self.sample.values, self.xmax + 1

        def log_ratio(log_mean: float, k: Floats | float) -> Floats:
            """ln of P(K = k) / P(K = xmin)."""
            return (k - xmin) * log_mean - gammaln(k + 1) + math.lgamma(xmin + 1)

        def log_mass(log_mean: float) -> float:
            """ln of P(xmin <= K <= xmax) / P(K = xmin)."""
            mean = math.exp(log_mean)
            beyond = pdtrc(end - 1, mean) if end < math.inf else 0
            if (reached := pdtrc(xmin - 1, mean) - beyond) > 1e-250:
                return math.log(reached) + mean - xmin * log_mean + math.lgamma(xmin + 1)
            ratio = mean / (xmin + 1)  # So far out, terms fall almost geometrically.
            return -math.log1p(-ratio) - (ratio / (1 - ratio)) ** 2 / (xmin + 2)

        def shortfall(log_mean: float) -> float:
            """The data's mean less the law's."""
            mass = log_mass(log_mean)
            lost = end * math.exp(log_ratio(log_mean, end) - mass) if end < math.inf else 0
            return xmin + excess - math.exp(log_mean) - xmin * math.exp(-mass) + lost

        excess = self._mean(values - xmin)
        highest = end + 5 * math.sqrt(end) if end < 3 * (xmin + excess) else 3 * (xmin + excess)
        log_mean = crossing(shortfall, math.log(excess / (1 + excess)), math.log(highest))
        each = log_ratio(log_mean, values) - log_mass(log_mean)
        return self._law("Poisson", {"mean": math.exp(log_mean)}, each)

    def lognormal(self) -> FittedLaw:
        """ln x is Normal(mu, sigma)."""
        frame = self._frame(LOGNORMAL)
        (z, sigma), each = self._fit(frame, math.asinh(_STRAIGHTEST_Z / 2), 0.7, 0)
        mu = math.log(frame.xmin - frame.discrete / 2) - z * sigma
        return self._law("lognormal", {"mu": mu, "sigma": sigma}, each)

    def stretched(self) -> FittedLaw:
        """P(X >= x) = exp(-(x/scale)^beta)."""
        frame = self._frame(STRETCHED)
        (t, beta), each = self._fit(frame, math.log(_STRAIGHTEST_T), 1.5, 0)
        with np.errstate(over="ignore"):
            scale = float((frame.xmin - frame.discrete / 2) * np.exp(-math.log(t) / beta))
        return self._law("stretched exponential", {"beta": beta, "scale": scale}, each)

    def cutoff(self) -> FittedLaw:
        """p(x) ∝ x^-alpha exp(-rate x), with neither parameter negative."""
        excess = self.sample.values - self.xmin
        frame = self._frame(CUTOFF)._replace(unit=math.sqrt(self._mean(excess) * excess[-1]))
        guess = 0.8 * max(self.power_law().parameters["alpha"], 0)
        (alpha, rate), each = self._fit(frame, 0, -guess, 0.5)
        return self._law("power law with cutoff", {"alpha": alpha, "rate": rate}, each)

    def _frame(self, family: int) -> Frame:
        discrete = float(self.sample.discrete)
        unit = self._mean_log + math.log(self.xmin / (self.xmin - discrete / 2))
        return Frame(family, float(self.xmin), float(self.xmax), discrete, unit)

    def _fit(
        self, frame: Frame, ceiling: float, shape: float, scale: float
    ) -> tuple[tuple[float, float], Floats]:
        """Climb from a first guess on the pooled values, then score every value at the top."""
        values, weights = self._pooled
        each = np.empty(len(self.sample.values))
        for _ in range(10):  # A guess that makes an outlier impossible gives no slope to climb.
            if log_likelihood(frame, float(shape), float(scale), values, weights, each) > -1e18:
                break
            scale += 2
        w, lower = math.sqrt(ceiling - shape), math.sqrt(ceiling - shape + 0.2)
        simplex = np.array([[w, scale, 0], [lower, scale, 0], [w, scale + 0.2, 0]], float)
        climb(
            frame, float(ceiling), values, weights, each, simplex, max(1e-6, 1e-13 * self.sample.n)
        )
        shape, scale = ceiling - simplex[0, 0] ** 2, simplex[0, 1]
        log_likelihood(frame, shape, scale, self.sample.values, self._weights, each)
        return natural(frame, shape, scale), each

    @cached_property
    def _pooled(self) -> tuple[Floats, Floats]:
        """Close values merged at their mean, which moves an estimate only in second order."""
        values, weights = self.sample.values, self._weights
        if len(values) <= 2 * _POOLS:
            return values, weights
        logs, ranks = np.log(values / values[0]), np.log(self.sample.at_least / self.sample.n)
        pool = (_POOLS * logs / logs[-1]).astype(int) + (_POOLS * ranks / ranks[-1]).astype(int)
        starts = np.flatnonzero(np.diff(pool, prepend=-1))
        sizes = np.add.reduceat(weights, starts)
        return values[0] * np.exp(np.add.reduceat(weights * logs, starts) / sizes), sizes

    @cached_property
    def _weights(self) -> Floats:
        return self.sample.counts.astype(float)

    @cached_property
    def _mean_log(self) -> float:
        return self._mean(np.log1p((self.sample.values - self.xmin) / self.xmin))

    def _mean(self, each: Floats) -> float:
        return float((self._weights * each).sum()) / self.sample.n

    def _law(self, name: str, parameters: dict[str, float], each: Floats) -> FittedLaw:
        return FittedLaw(name, parameters, each, self.sample.n * self._mean(each))


def crossing(
    function: Callable[[float], float], inside: float, outside: float, steps: int = 50
) -> float:
    """Bisect for where `function`, positive at `inside`, stops being so on the way to `outside`."""
    for _ in range(steps):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if function(middle) > 0 else (inside, middle)
    return (inside + outside) / 2
