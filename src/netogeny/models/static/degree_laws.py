"""Degree sequences drawn from a probability law."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.limits import require_graph_fits
from netogeny.core.primitives.draws import shuffled
from netogeny.core.types import Floats, Int64s
from netogeny.models.rewiring.degree_sequences import is_graphical
from netogeny.models.static.branching import Branching

# Theory lists this many degrees one by one, and lumps the rest at their mean.
_LISTED = 2**16
# Sequences drawn before a law is refused as having no simple graph.
_TRIES = 100


@dataclass(frozen=True)
class Poisson:
    """The Poisson law of mean `c`."""

    c: float

    def pmf(self, k: ArrayLike) -> Floats:
        from scipy.special import gammaln, xlogy

        whole = np.maximum(np.floor(k), 0)
        return np.exp(xlogy(whole, self.c) - self.c - gammaln(whole + 1)) * (whole == k)

    def mean(self) -> float:
        return self.c

    def var(self) -> float:
        return self.c


def discrete_law(name: str, law: Any) -> Any:
    """Check a law of degrees, such as a frozen SciPy distribution."""
    if not all(hasattr(law, method) for method in ("pmf", "mean", "var")) or (
        (hasattr(law, "numargs") and law.numargs) or not getattr(law, "discrete", True)
    ):
        raise ValueError(
            f"{name} must be a discrete distribution with its parameters set, such as "
            f"scipy.stats.geom(0.2); got {law!r:.60}"
        )
    if hasattr(law, "support") and not (lowest := law.support()[0]) >= 0:
        raise ValueError(f"{name} must give degrees of 0 or more; its support starts at {lowest}")
    return law


@dataclass(frozen=True)
class DegreeLaw:
    """`n` independent degrees from `law`, given that none is above `kmax`, or n - 1 without it."""

    law: Any
    n: int
    kmax: int | None = None

    @cached_property
    def chances(self) -> Floats:
        """The chance of each degree from 0 up."""
        largest = self.n - 1 if self.kmax is None else self.kmax
        chances = np.asarray(self.law.pmf(np.arange(min(largest, _LISTED) + 1)), float)
        if largest > _LISTED and chances.sum() < 1 - 1e-14:
            require_graph_fits(largest, 0)
            chances = np.append(chances, self.law.pmf(np.arange(_LISTED + 1, largest + 1)))
        if not chances.sum() > 0:
            raise ValueError(f"the degree law gives no degree from 0 to {largest:,}")
        return np.trim_zeros(chances, "b") / chances.sum()

    @property
    def mean(self) -> float:
        return float(self.chances @ np.arange(len(self.chances)))

    def draw(self, rng: np.random.Generator, *, graphical: bool) -> Int64s:
        """Draw degrees with an even sum, and again until a simple graph has them if asked."""
        chances = self.chances
        for _ in range(_TRIES):
            counts = rng.multinomial(self.n, chances)
            degrees = shuffled(np.repeat(np.arange(len(chances)), counts), rng)
            if degrees.sum() % 2:
                self._make_even(degrees, rng)
            if not graphical or is_graphical(degrees):
                return degrees
        raise ValueError(
            f"no simple graph had the degrees of any of {_TRIES} draws from the law; "
            "cap its hubs with kmax, or use method=erased"
        )

    def _make_even(self, degrees: Int64s, rng: np.random.Generator) -> None:
        """Jump to the outcome of redrawing random nodes until one changes its parity."""
        by_parity = self.chances[::2], self.chances[1::2]
        changes = np.array([by_parity[1].sum(), by_parity[0].sum()])[degrees % 2]
        if not changes.any():
            raise ValueError(f"n must be even if every degree is odd; got {self.n}")
        node = rng.choice(self.n, p=changes / changes.sum())
        parity = 1 - degrees[node] % 2
        others = by_parity[parity]
        degrees[node] = 2 * rng.choice(len(others), p=others / others.sum()) + parity

    def limit(self) -> tuple[Any, Branching, float, float]:
        """Give the pmf, branching process, mean and variance that large samples approach.

        Only `kmax` cuts the law off, unless its mean is infinite: then nothing is approached, and
        these describe samples of size `n`.
        """
        if self.kmax is not None or not math.isfinite(mean := float(self.law.mean())):
            k = np.arange(len(self.chances), dtype=float)
            variance = float(self.chances @ (k - self.mean) ** 2)
            return Tabled(self.chances), Branching.binned(k, self.chances), self.mean, variance
        k = np.arange(_LISTED + 1.0)
        chances = np.append(self.law.pmf(k[:-1]), 0)
        if (rest := 1 - chances.sum()) > 1e-13:
            k[-1], chances[-1] = max(_LISTED, (mean - chances @ k) / rest), rest
        variance = float(self.law.var())
        variance = math.inf if math.isnan(variance) else variance
        return self.law, Branching.binned(k, chances), mean, variance


@dataclass(frozen=True, eq=False)
class Tabled:
    """A law given by the chance of each degree from 0 up."""

    chances: Floats

    def pmf(self, k: ArrayLike) -> Floats:
        whole = np.clip(k, 0, len(self.chances) - 1).astype(np.intp)
        return self.chances[whole] * (whole == k)
