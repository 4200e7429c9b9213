"""The limit of growth by attachment with weight A(k) = (k + offset) ** power.

In the logarithm of time, a node of degree k gains an edge at rate A(k)/mu while newcomers dilute
it at rate 1, where mu is the mean weight of a node divided by m. So a node that has reached degree
k goes past it with chance A(k)/(A(k) + mu), which gives the whole degree law.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.types import Floats, Int64s
from netogeny.models.theory import Theory, degrees_from

# Past this many degrees, the sum that fixes mu is finished with a power-law tail.
_TERMS = 2**15


@dataclass(frozen=True)
class AttachmentTheory(Theory):
    """Predictions for many nodes. They are for in-degrees if `directed`.

    `exponent` is that of the pmf, and NaN unless the law is a power law. With `power` above 1 a
    few nodes take almost all edges and nothing is predicted.
    """

    m: float
    offset: float
    power: float
    directed: bool = False
    exponent: float = field(init=False)
    mu: float = field(init=False, repr=False)

    def __post_init__(self) -> None:
        mu = self._solve_mu()
        vars(self).update(mu=mu, exponent=1 + mu if self.power == 1 else math.nan)

    @property
    def mean_degree(self) -> float:
        return 2.0 * self.m

    def degree_pmf(self, k: ArrayLike) -> Floats:
        return self.degree_ccdf(k) - self.degree_ccdf(np.floor(k) + 1)

    def degree_ccdf(self, k: ArrayLike) -> Floats:
        k = degrees_from(k)
        if self.power > 1:
            return np.full(k.shape, math.nan)
        return self._reach(int(k.max(initial=0)), self.mu)[k]

    def mean_field_degree(self, born: ArrayLike, now: ArrayLike) -> Floats:
        """The mean degree, when there are `now` nodes, of the one that was number `born`.

        It describes means over many runs, for `born` well above m.
        """
        time = np.log(np.divide(now, born)) / self.mu
        at_birth, rest = (0 if self.directed else self.m) + self.offset, 1 - self.power
        if rest == 0:
            return at_birth * np.exp(time) - self.offset
        return (at_birth**rest + rest * time) ** (1 / rest) - self.offset

    def _reach(self, most: int, mu: float) -> Floats:
        """The chance of reaching each degree from 0 to `most`."""
        born, extra = (0, 0.0) if self.directed else (math.floor(self.m), self.m % 1)
        weight = (np.arange(born, max(most, born + 1)) + self.offset) ** self.power
        passing = weight / (weight + mu)
        passing[0] += extra * (1 - passing[0])
        return np.append(np.ones(born + 1), np.cumprod(passing))

    def _solve_mu(self) -> float:
        mean = self.m if self.directed else 2 * self.m
        if self.power == 1:
            return (mean + self.offset) / self.m
        if self.power == 0:
            return 1 / self.m
        if self.power > 1:
            return math.nan
        from scipy.optimize import brentq

        most = _TERMS + 100 * math.ceil(self.m)

        def excess_degree(mu: float) -> float:
            reach = self._reach(most, mu)
            decay = mu * (most + self.offset) ** (1 - self.power)
            return reach[1:].sum() + reach[-1] * (most + self.offset) / max(decay - 1, 0.01) - mean

        # The weight is concave, so its mean is at most the weight of the mean degree.
        highest = (mean + self.offset) ** self.power / self.m
        return float(brentq(excess_degree, highest / 4, highest * 1.001))


def likeliest_offset(
    degrees: Int64s, theory: Callable[[float], AttachmentTheory], above: float
) -> float:
    """Find the offset, between `above` and 10^6 more, that makes `degrees` most likely."""
    from scipy.optimize import minimize_scalar

    k, counts = np.unique(degrees, return_counts=True)

    def surprise(log_excess: float) -> float:
        chance = theory(above + math.exp(log_excess)).degree_pmf(k)
        return -float(counts @ np.log(np.maximum(chance, 1e-300)))

    best = minimize_scalar(surprise, bounds=(math.log(1e-3), math.log(1e6)), method="bounded")
    return above + math.exp(best.x)
