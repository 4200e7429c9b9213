"""The power law as a distribution, on the integers or the reals."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import FLAG, Number, Whole
from netogeny.core.limits import require_memory
from netogeny.core.seeds import as_generator
from netogeny.core.types import Array, Floats, Seed
from netogeny.tails.zeta import LEAST_ALPHA, power_sums, replace_by_shares

_LOG_OF_LARGEST_FLOAT = 700.0  # Draws are held below this, so that none is infinite.


@dataclass(frozen=True)
class PowerLaw:
    """The law p(x) ∝ x^-alpha from `xmin` to `xmax`: a zeta law if `discrete`, else a Pareto law.

    Methods are named as in SciPy and take numbers or arrays.

    Parameters
    ----------
    alpha : float
        The exponent: above 1, or with a finite `xmax` at least -5.
    xmin : float, default 1
        The least value.
    discrete : bool, default True
        Whether the values are whole numbers.
    xmax : float, default inf
        The greatest value.

    See Also
    --------
    fit_tail : Fits this law to a sample.

    Examples
    --------
    >>> law = PowerLaw(2.5, xmin=2, discrete=False)
    >>> float(law.ccdf(8)), law.moment(1), law.moment(2)
    (0.125, 6.0, inf)
    """

    alpha: float
    xmin: float = 1
    discrete: bool = True
    xmax: float = math.inf

    def __post_init__(self) -> None:
        lowest = Whole(1) if FLAG("discrete", self.discrete) else Number(0, above=True)
        object.__setattr__(self, "xmin", lowest("xmin", self.xmin))
        exponent = Number(1, above=True)
        if self.xmax != math.inf:
            highest = Whole(int(self.xmin)) if self.discrete else Number(self.xmin, above=True)
            object.__setattr__(self, "xmax", highest("xmax", self.xmax))
            exponent = Number(LEAST_ALPHA)
        object.__setattr__(self, "alpha", exponent("alpha", self.alpha))

    def logpdf(self, x: ArrayLike) -> Floats:
        """The logarithm of `pdf`."""
        x = np.asarray(x, float)
        outside = (x < self.xmin) | (x > self.xmax) | (self.discrete & (np.floor(x) < x))
        log = -self.alpha * np.log(np.maximum(x / float(self.xmin), 1))
        return np.where(outside, -np.inf, log - math.log(self._sums(self.alpha)[0]))[()]

    def pdf(self, x: ArrayLike) -> Floats:
        """The density at `x`, or for the discrete law the probability of `x`."""
        return np.exp(self.logpdf(x))

    pmf = pdf

    def ccdf(self, x: ArrayLike) -> Floats:
        """P(X >= x)."""
        x = np.maximum(np.asarray(x, float), float(self.xmin))
        shares = np.array(np.ceil(x) if self.discrete else x, order="C")
        ends = float(self.xmin), float(self.xmax)
        replace_by_shares(self.alpha, *ends, self.discrete, shares.reshape(-1))
        return shares[()]

    def sf(self, x: ArrayLike) -> Floats:
        """P(X > x)."""
        return self.ccdf(np.floor(x) + 1 if self.discrete else x)

    def cdf(self, x: ArrayLike) -> Floats:
        """P(X <= x)."""
        return 1 - self.sf(x)

    def moment(self, order: float) -> float:
        """E[X^order], which without `xmax` is finite exactly when ``order < alpha - 1``."""
        if Number()("order", order) >= self.alpha - 1 and self.xmax == math.inf:
            return math.inf
        with np.errstate(over="ignore"):
            scale = float(np.float64(self.xmin) ** order)
        return scale * self._sums(self.alpha - order)[0] / self._sums(self.alpha)[0]

    def mean(self) -> float:
        """The mean, infinite unless ``alpha > 2`` or there is an `xmax`."""
        return self.moment(1)

    def var(self) -> float:
        """The variance, infinite unless ``alpha > 3`` or there is an `xmax`."""
        return square - self.moment(1) ** 2 if (square := self.moment(2)) < math.inf else square

    def information(self) -> float:
        """The Fisher information about alpha in one value, which is the variance of ln X."""
        total, first, second = self._sums(self.alpha)
        return second / total - (first / total) ** 2

    def sample(self, size: int, *, rng: Seed = None) -> Array:
        """Draw `size` values exactly, in O(size) time.

        The discrete law gives int64, or whole floats if a value is too large for that.
        """
        size = Whole(0)("size", size)
        require_memory(48 * size, f"a sample of {size:,} values")
        rng = as_generator(rng)
        if not self.discrete:
            return self._pareto(size, rng)
        # Rejection from a Pareto law rounded down, which is too light at one end above all.
        least = self._excess(float(self.xmin if self.alpha > 0 else self.xmax))
        kept, missing = [np.empty(0)], size
        while missing:
            k = np.floor(self._pareto(missing, rng))
            accepted = rng.random(missing) * self._excess(k) <= least
            kept.append(k[accepted & (k <= self.xmax)])
            missing -= len(kept[-1])
        draws = np.concatenate(kept)
        return draws.astype(np.int64) if draws.max(initial=0) < 2**63 else draws

    def _pareto(self, size: int, rng: np.random.Generator) -> Floats:
        if self.xmax < math.inf:
            width = math.log((self.xmax + self.discrete) / self.xmin)
            slope = 1 - self.alpha or 1e-300
            logs = np.log1p(rng.random(size) * math.expm1(slope * width)) / slope
        else:
            logs = rng.standard_exponential(size) / (self.alpha - 1)
        ceiling = _LOG_OF_LARGEST_FLOAT - max(0, math.log(self.xmin))
        return float(self.xmin) * np.exp(np.minimum(logs, ceiling))

    def _excess(self, k: Floats | float) -> Floats:
        """The rounded Pareto law's probability of `k` over this law's, up to a constant."""
        return k * abs(np.expm1((1 - self.alpha or 1e-100) * np.log1p(1 / k)))

    def _sums(self, alpha: float) -> tuple[float, float, float]:
        return power_sums(float(alpha), float(self.xmin), float(self.xmax), self.discrete)
