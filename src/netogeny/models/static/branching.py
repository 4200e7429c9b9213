"""Generating functions: the giant component of a large, tree-like graph with given degrees.

With v the chance that an edge leads to the giant component, a node of degree k is in it with
chance 1 - (1 - v)^k, and v is the mean of the same for the other k - 1 edges of an edge's end.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.types import Array, Floats

# At a threshold Newton's method only halves its error, so this many steps reach full precision.
_NEWTON_STEPS = 100
# Degrees within 1% of one another are merged, which bounds the work however large the hubs are.
_BIN_RATIO = 1.01
# Stands for certainty, whose complement has no logarithm.
_NEARLY_ONE = 1 - 2**-53


@dataclass(frozen=True, eq=False)
class Branching:
    """Nodes by degree: `shares[side, i]` of them have degree `degrees[i]`, which rises with i.

    There is one side, or two that link only to each other. If `poisson`, `degrees` are the means
    of Poisson degrees.
    """

    degrees: Floats
    shares: Floats
    poisson: bool = False

    @classmethod
    def of(cls, degrees: Array, sides: Array | None = None) -> "Branching":
        """Tally a degree sequence."""
        groups = [degrees] if sides is None else [degrees[~sides], degrees[sides]]
        distinct = np.flatnonzero(np.bincount(degrees))
        counts = [np.bincount(group, minlength=distinct[-1] + 1)[distinct] for group in groups]
        return cls(distinct.astype(float), np.array(counts) / len(degrees))

    @classmethod
    def binned(cls, degrees: Array, shares: Floats, *, poisson: bool = False) -> "Branching":
        """Merge degrees within 1% of each other, keeping their share and their mean."""
        bins = np.log1p(100.0 * degrees) * (1 / math.log(_BIN_RATIO))
        places = bins.astype(np.intp)
        mass = np.bincount(places, shares).astype(float)
        ends = np.bincount(places, shares * degrees)
        return cls(ends[mass > 0] / mass[mass > 0], mass[None, mass > 0], poisson)

    @property
    def _onward(self) -> Floats:
        """The other edges of a node that is reached along one."""
        return self.degrees if self.poisson else np.maximum(self.degrees - 1, 0)

    @property
    def _end_shares(self) -> Floats:
        ends = self.shares * self.degrees
        return ends / np.maximum(ends.sum(1, keepdims=True), np.finfo(float).tiny)

    def factor(self, kept: ArrayLike = 1.0) -> Floats:
        """The mean number of onward edges, when the share `kept` of each degree remains."""
        by_side = (np.asarray(kept) * self._onward) @ self._end_shares.T
        return by_side.prod(-1) ** (1 / len(self.shares))

    def without_hubs(self, removed: ArrayLike) -> Floats:
        """The share of each degree that remains, for each share of nodes `removed` from the top."""
        shares = self.shares.sum(0)
        at_or_above = np.cumsum(shares[::-1])[::-1]
        return np.clip(at_or_above - np.asarray(removed)[..., None], 0, shares) / shares

    def attack_threshold(self, transmissibility: float = 1.0) -> float:
        """The share of nodes, largest degree first, whose removal ends the giant component."""
        low, high = 0.0, 1.0
        for _ in range(6):
            removed = np.linspace(low, high, 65)
            standing = int((transmissibility * self.factor(self.without_hubs(removed)) > 1).sum())
            low, high = removed[max(standing - 1, 0)], removed[min(standing, 64)]
        return float(low)

    def giant(self, transmissibility: ArrayLike = 1.0, kept: ArrayLike = 1.0) -> Floats:
        """The share of all nodes in the giant component, for each row of the arguments.

        Edges remain with chance `transmissibility`, shape (m,), and nodes with chance `kept`,
        shape (m, 1) or (m, degrees).
        """
        bond, site = np.reshape(transmissibility, (-1, 1)), np.atleast_2d(kept)
        alive = bond[:, 0] * self.factor(site) > 1 + 1e-12
        ends = [site * side for side in self._end_shares]
        v = alive.astype(float)
        for _ in range(_NEWTON_STEPS):  # The map is concave, so Newton falls to the largest root.
            across, slope = [v], np.ones(len(v))
            for weights in ends:
                reach, rise = self._reach(bond * across[-1][:, None], self._onward)
                across.append((weights * reach).sum(1))
                slope *= (weights * rise * bond).sum(1)
            fall = (v - across[-1]) / np.maximum(1 - slope, 1e-12)
            if not (fall > 1e-13).any():
                break
            v = np.clip(v - fall, 0, v)
        inside = np.zeros(len(v))
        for side, chance in zip(self.shares, across, strict=False):
            inside += (site * self._reach(bond * chance[:, None], self.degrees)[0]) @ side
        return inside

    def giant_after(self, attack: str, removed: Floats, transmissibility: float = 1.0) -> Floats:
        """The giant component once each share of "edges", "random" nodes or hubs is `removed`.

        Hubs are the attack "degree". Any other attack has no formula, and gives NaN.
        """
        match attack:
            case "edges":
                return self.giant(transmissibility * (1 - removed))
            case "random":
                return self.giant(transmissibility, 1 - removed[:, None])
            case "degree":
                return self.giant(transmissibility, self.without_hubs(removed))
        return removed * math.nan

    def _reach(self, chance: Floats, edges: Floats) -> tuple[Floats, Floats]:
        """The chance that any of so many edges succeeds, and its derivative in one's `chance`."""
        log_miss = -chance if self.poisson else np.log1p(-np.minimum(chance, _NEARLY_ONE))
        rise = edges * np.exp(log_miss * (edges if self.poisson else edges - 1))
        return -np.expm1(log_miss * edges), rise
