"""What random graphs predict, and when the formulas stop being true."""

import math
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.phrases import number
from netogeny.core.significance import ratio
from netogeny.core.types import Floats
from netogeny.models.static.branching import Branching
from netogeny.models.static.degree_laws import Poisson
from netogeny.models.theory import Prediction, Theory

_LOCAL = ("transitivity", "average_clustering", "triangles", "assortativity")
_GLOBAL = ("mean_distance", "diameter", "giant_nodes")


@dataclass(frozen=True)
class RandomGraphTheory(Theory):
    """Predictions for a large random graph.

    Attributes
    ----------
    branching_factor
        The mean excess degree b: the other edges of a node that is reached along an edge.
    mean_distance
        ln n / ln b. A rough guide, which leaves out a constant; NaN unless b > 1.
    giant_fraction
        The share of nodes in the giant component.
    percolation_threshold
        The share 1/b of nodes or edges that must remain for a giant component; NaN if none is.
    """

    nodes: int
    mean_degree: float
    degree_variance: float
    branching_factor: float
    transitivity: float
    mean_distance: float
    giant_fraction: float
    percolation_threshold: float
    branching: Branching = field(repr=False, compare=False)

    @property
    def has_giant(self) -> bool:
        """The Molloy-Reed test, b > 1."""
        return self.branching_factor > 1

    def predict(self, measure: str) -> Prediction:
        value = self._derived(measure)
        if value is None:
            value = super().predict(measure).value
        return Prediction(value if math.isfinite(value) else math.nan, self._caveat(measure))

    def _derived(self, measure: str) -> float | None:
        n, c = self.nodes, self.mean_degree
        match measure:
            case "edges":
                return n * c / 2
            case "density":
                return ratio(c, n - 1)
            case "degree_sd":
                return math.sqrt(self.degree_variance)
            case "giant_nodes":
                return n * self.giant_fraction
            case "triangles":
                return self.transitivity * n * (self.degree_variance + c * c - c) / 6 if c else 0.0
            case "average_clustering":
                wedged = max(0.0, 1 - float(self.degree_pmf([0, 1]).sum()))
                return self.transitivity * wedged if wedged else 0.0
            case "diameter":
                return self.mean_distance
            case "assortativity":
                return 0.0 if self.degree_variance > 0 else math.nan
        return None

    def _caveat(self, measure: str) -> str | None:
        if measure not in _GLOBAL:
            return None
        if self.branching_factor <= 1 + _critical_window(self.nodes):
            return (
                f"The branching factor, {number(self.branching_factor, 3)}, is not clearly above "
                "1, so the formulas for a giant component do not apply."
            )
        if measure == "mean_distance" and not self.mean_distance >= 2:
            return (
                "The graph is too dense, or its hubs too large, for ln n / ln b to be a distance."
            )
        if measure == "diameter":
            return (
                "ln n / ln b (b is the mean degree c in an Erdős-Rényi graph) gives the diameter "
                "only when the mean degree is well above ln n. A sparser graph has long branches, "
                "which can make it twice as large or more."
            )
        return None

    @property
    def values(self) -> dict[str, Any]:
        return super().values | {"diameter": self.predict("diameter").value}

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"has_giant": self.has_giant}


def _critical_window(n: int) -> float:
    return n ** (-1 / 3)


def _from_branching(n: int, branching: Branching, b: float) -> dict[str, Any]:
    return {
        "nodes": n,
        "branching": branching,
        "branching_factor": b,
        "mean_distance": math.log(n) / math.log(b) if 1 < b < math.inf else math.nan,
        "giant_fraction": min(1.0, float(branching.giant()[0])),
        "percolation_threshold": 1 / b if b > 1 else math.nan,
    }


@dataclass(frozen=True)
class ErdosRenyiTheory(RandomGraphTheory):
    """Predictions for G(n, p), whose branching factor is its mean degree c.

    Attributes
    ----------
    small_component_size
        The mean size of the component of a node outside the giant one.
    regime
        "subcritical", "critical" (c within n^(-1/3) of 1), "supercritical" or "connected"
        (c > ln n). It describes the model: `connected_chance` is only 1/e at c = ln n.
    """

    p: float
    small_component_size: float
    connected_chance: float
    regime: str

    @classmethod
    def of(cls, n: int, p: float) -> Self:
        c = (n - 1) * p
        shared = _from_branching(n, poisson_branching(c), c)
        regimes = {
            "connected": p == 1 or c > max(math.log(n), 1 + _critical_window(n)),
            "critical": abs(c - 1) <= _critical_window(n) and c > 0,
            "supercritical": c > 1,
            "subcritical": True,
        }
        return cls(
            **shared,
            p=p,
            mean_degree=c,
            degree_variance=c * (1 - p),
            transitivity=p if c else math.nan,
            small_component_size=ratio(1, 1 - c + c * shared["giant_fraction"]),
            connected_chance=math.exp(-n * (1 - p) ** (n - 1)) if n > 1 else 1.0,
            regime=next(regime for regime, holds in regimes.items() if holds),
        )

    def _derived(self, measure: str) -> float | None:
        if measure == "triangles":
            return math.comb(self.nodes, 3) * self.p**3
        return super()._derived(measure)

    def degree_pmf(self, k: ArrayLike) -> Floats:
        """The Binomial(n - 1, p) chance that a node has degree `k`."""
        from scipy.special import betaln, xlog1py, xlogy

        n, whole = self.nodes, np.clip(np.floor(k), 0, self.nodes - 1)
        ways = -math.log(n) - betaln(whole + 1, n - whole)
        return np.exp(ways + xlogy(whole, self.p) + xlog1py(n - 1 - whole, -self.p)) * (whole == k)

    def poisson_pmf(self, k: ArrayLike) -> Floats:
        """The Poisson law that the degrees approach as n grows."""
        return Poisson(self.mean_degree).pmf(k)


def poisson_branching(c: float) -> Branching:
    """The branching process of G(n, p) with mean degree `c`."""
    return Branching(np.array([float(c)]), np.ones((1, 1)), poisson=True)


@dataclass(frozen=True)
class DegreeTheory(RandomGraphTheory):
    """Predictions from the degrees alone, for a graph that is otherwise random.

    Attributes
    ----------
    max_degree
        The largest degree: for a law, the one that a sample reaches about once.
    structural_cutoff
        The square root of 2E. Nodes above it cannot link at random without repeating edges.
    attack_threshold
        The share of nodes, largest degree first, whose removal ends the giant component.
    """

    second_moment: float
    max_degree: float
    structural_cutoff: float
    attack_threshold: float
    law: Any = field(repr=False, compare=False)
    warning: str | None = field(repr=False)

    @classmethod
    def of(
        cls,
        n: int,
        law: Any,
        branching: Branching,
        mean: float,
        variance: float,
        warning: str | None = None,
    ) -> Self:
        """`law` has the degrees' ``pmf``; `warning` says why the sampler is not the formulas'."""
        second = variance + mean * mean
        two_sided = len(branching.shares) == 2
        b = float(branching.factor()) if two_sided or not mean else second / mean - 1
        at_or_above = np.cumsum(branching.shares.sum(0)[::-1])[::-1]
        return cls(
            **_from_branching(n, branching, b),
            mean_degree=mean,
            degree_variance=variance,
            second_moment=second,
            transitivity=0.0 if two_sided else b * b / (n * mean) if 0 < b < math.inf else math.nan,
            max_degree=round(branching.degrees[n * at_or_above > 1 - 1e-9].max(initial=0)),
            structural_cutoff=math.sqrt(n * mean),
            attack_threshold=branching.attack_threshold() if b > 1 else math.nan,
            law=law,
            warning=warning,
        )

    def degree_pmf(self, k: ArrayLike) -> Floats:
        return np.asarray(self.law.pmf(k), float)

    def excess_degree_pmf(self, k: ArrayLike) -> Floats:
        """The chance that a node reached along an edge has `k` other edges."""
        degree = np.add(k, 1)
        return degree * self.degree_pmf(degree) * ratio(1, self.mean_degree)

    def _derived(self, measure: str) -> float | None:
        if measure == "assortativity" and len(self.branching.shares) == 2:
            return math.nan  # Ends differ by side, even with no correlation across an edge.
        return super()._derived(measure)

    def _caveat(self, measure: str) -> str | None:
        if measure not in (*_LOCAL, *_GLOBAL):
            return None
        if self.warning is not None:
            return self.warning
        if measure != "giant_nodes" and math.isinf(self.degree_variance):
            return "The degree law has no finite variance, so the formulas have no limit."
        if len(self.branching.shares) == 2 and measure in _LOCAL:
            return None
        if measure in _LOCAL and self.transitivity > 1:
            return "The formula for transitivity gives more than 1; rely on the simulation."
        if self.max_degree > self.structural_cutoff:
            return (
                f"The largest degree, {number(self.max_degree)}, is past the structural cutoff of "
                f"{self.structural_cutoff:,.1f}, where the formulas fail; rely on the simulation."
            )
        return super()._caveat(measure)
