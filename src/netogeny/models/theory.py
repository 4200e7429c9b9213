"""What a model predicts, in the form that comparisons and plots ask for."""

import math
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.limits import require_memory
from netogeny.core.result import Result, plain
from netogeny.core.types import Floats, Int64s

# The measures that every theory shows if it can, and those that may carry a caveat.
_LISTED = ("mean_degree", "degree_sd", "transitivity", "average_clustering")
_QUALIFIED = (*_LISTED, "triangles", "assortativity", "mean_distance", "diameter", "giant_nodes")
# Rows in the printed table of the likeliest degrees.
_DEGREES_LISTED = 8


class Prediction(NamedTuple):
    """A formula's value, and the reason not to trust it if it is outside its range."""

    value: float
    caveat: str | None = None


@dataclass(frozen=True)
class Theory(Result):
    """The predictions of a model. A family overrides what it knows; the rest is NaN."""

    view = "theory"

    def predict(self, measure: str) -> Prediction:
        """Predict a measure by its name, such as ``"transitivity"``."""
        return Prediction(float(getattr(self, measure, math.nan)))

    def degree_pmf(self, k: ArrayLike) -> Floats:
        """The chance that a node has degree `k`."""
        return np.full(np.shape(k), math.nan)

    def degree_ccdf(self, k: ArrayLike) -> Floats:
        """The chance that a node has degree `k` or more."""
        degrees = degrees_from(k)
        below = np.cumsum(self.degree_pmf(np.arange(degrees.max(initial=0) + 1)))
        return np.clip(1 - np.append(0 * below[0], below)[degrees], 0, 1)

    @property
    def values(self) -> dict[str, Any]:
        """The fields by name, and then the usual measures that have a formula."""
        own = {part.name: getattr(self, part.name) for part in fields(self) if part.repr}
        usual = {name: self.predict(name).value for name in _LISTED if name not in own}
        return own | {name: value for name, value in usual.items() if not math.isnan(value)}

    @property
    def caveats(self) -> dict[str, str]:
        """Why not to trust a formula, by measure."""
        return {name: caveat for name in _QUALIFIED if (caveat := self.predict(name).caveat)}

    def likely_degrees(self) -> list[tuple[int, float]]:
        """A few of the likeliest degrees near the mean, rising, with their chances."""
        mean = round(np.nan_to_num(self.predict("mean_degree").value))
        k = np.arange(max(0, mean - 4096), mean + 64)
        chances = self.degree_pmf(k)
        top = np.sort(np.argsort(-chances, kind="stable")[:_DEGREES_LISTED])
        return [(int(k[i]), float(chances[i])) for i in top if chances[i] > 1e-12]

    def to_dict(self) -> dict[str, Any]:
        return plain(self.values | {"caveats": self.caveats})


def degrees_from(k: ArrayLike) -> Int64s:
    """Give the least degree that is `k` or more, for a law that is tabled up to the largest."""
    least = np.maximum(np.ceil(k), 0)
    if not np.isfinite(largest := least.max(initial=0)):
        raise ValueError(f"k must be finite; got {largest}")
    require_memory(64.0 * largest, f"the degree law up to k={largest:,.0f}")
    return least.astype(np.int64)
