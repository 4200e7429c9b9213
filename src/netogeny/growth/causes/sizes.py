"""From a fit to each cause's size, interval and verdict."""

import math
from typing import NamedTuple

import numpy as np

from netogeny.core.types import Floats
from netogeny.growth.causes.design import Design
from netogeny.growth.causes.likelihood import LEAST_VARIANCE, VARIANCE, Fit

Z_INTERVAL, Z_CLAIM = 1.96, 2.58
"""The normal scores of a 95% interval, and of the 99% at which a cause is claimed."""

# A cause is absent if its interval lies within this size, and is not claimed below half of it. By
# convention: a power of 0.25 makes a tenfold difference count less than twofold, and 0.4 is the
# logarithm of a factor of 1.5.
_NEGLIGIBLE = {"preference": 0.25, "ageing": 0.25, "nearness": 0.25}
_NEGLIGIBLE_OTHERWISE = 0.4
# Scores are summed within this many stretches of the history, to allow for bursts.
_STRETCHES = 60
# With a larger standard error than this, the size comes from the prior and not from the data.
_UNINFORMED = 5.0
# The error of the variance of fitness grows with it, so its interval is made on the scale of
# sqrt(variance + this), which follows the profile likelihood of simulated histories.
_SOFTENING = 0.05


class Size(NamedTuple):
    """An estimate with its standard error. That of fitness is the variance of its logarithm."""

    cause: str
    value: float
    error: float

    @property
    def reported(self) -> tuple[float, float, float]:
        """The size and the ends of its 95% interval, with fitness as a standard deviation."""
        size, (low, high) = self.value, self._interval(Z_INTERVAL)
        if self.cause == "fitness":
            size, low, high = np.sqrt(np.maximum([size, low, high], 0))
        return float(size), float(low), float(high)

    @property
    def negligible(self) -> float:
        """The size below which the cause hardly matters. A user's own has no known scale."""
        kind = ingredient_of(self.cause)
        return _NEGLIGIBLE.get(kind, _NEGLIGIBLE_OTHERWISE) if kind else 0.0

    @property
    def verdict(self) -> str:
        """Whether the cause is "present", "reversed" in sign, "absent" or "undecided"."""
        size, low, high = self.reported
        if self._interval(Z_CLAIM).prod() > 0 and abs(size) > self.negligible / 2:
            return "present" if size > 0 else "reversed"
        return "absent" if -self.negligible < low and high < self.negligible else "undecided"

    def _interval(self, z: float) -> Floats:
        margins = z * self.error * np.array([-1, 1])
        if self.cause != "fitness":
            return self.value + margins
        root = math.sqrt(self.value + _SOFTENING)
        return np.maximum(root + margins / (2 * root), 0) ** 2 - _SOFTENING

    def differs(self, other: "Size", error: float, z: float) -> bool:
        """Whether two sizes are `z` times `error` apart, and far enough to matter."""
        gap = abs(self.reported[0] - other.reported[0])
        return abs(self.value - other.value) > z * error and gap > self.negligible / 2


INGREDIENTS = (
    *("preference", "ageing", "recency", "fitness"),
    *("closure", "reciprocity", "nearness", "groups"),
)


def ingredient_of(cause: str) -> str | None:
    """Give the ingredient of a cause such as "groups (party)", or None for a user's own."""
    return kind if (kind := cause.partition(" (")[0]) in INGREDIENTS else None


def sizes(fit: Fit, part: int = 0) -> dict[str, Size]:
    """Give the size of each cause on which the choices of one part say anything."""
    found = {}
    for cause in dict.fromkeys(fit.parts[part].causes):
        weights = contrast(fit, cause, part)
        value, error = float(weights @ fit.parameters), standard_error(fit, weights)
        if cause == "fitness" and value < 1.001 * LEAST_VARIANCE:
            value = 0.0
        if 0 < error < _UNINFORMED or abs(value) > error > 0:
            unit = fit.parts[part].units.get(cause, 1.0)
            found[cause] = Size(cause, value / unit, error / unit)
    return found


def contrast(fit: Fit, cause: str, part: int = 0) -> Floats:
    """Give the vector that picks a cause's size out of the parameters."""
    weights, first = np.zeros(len(fit.parameters)), fit.parts[part].causes.index(cause)
    weights[VARIANCE if cause == "fitness" else fit.places[part].start + first] = 1
    return weights


def standard_error(fit: Fit, weights: Floats) -> float:
    """Give the standard error of a weighted sum of the parameters, allowing for dependence.

    The variance is the model's or the sandwich estimate over targets, whichever is larger. It is
    multiplied by the design effect of grouping the choices by chooser or by stretch of time. The
    square of any bias is added.
    """
    direction = fit.covariance @ weights
    variance = max(float(weights @ direction), float(np.sum((fit.node_scores @ direction) ** 2)))
    pulls = [score @ direction[place] for score, place in zip(fit.scores, fit.places, strict=True)]
    pull, groupings = np.concatenate(pulls), np.hstack([_groupings(one) for one in fit.parts])
    alone = max(float(pull @ pull), 1e-300)
    effect = max(
        1.0, *(float(np.sum(np.bincount(groups, pull) ** 2)) / alone for groups in groupings)
    )
    return math.sqrt(variance * effect + (0 if fit.bias is None else weights @ fit.bias) ** 2)


def _groupings(design: Design) -> Floats:
    choices = design.choices
    stretch = choices.links_before[choices.moment[design.rows]] * _STRETCHES // len(choices.links)
    return np.array([choices.links[design.rows, 0], stretch])
