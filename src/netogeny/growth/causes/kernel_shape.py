"""The part of the joint fit that concerns degree: its power, its offset and its shape."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from netogeny.core.types import Floats
from netogeny.growth.causes.design import POWER, SHIFT
from netogeny.growth.causes.likelihood import (
    Fit,
    offer,
    offset_of,
    refit,
    shifted_degrees,
    usual_shift,
    weigh,
)
from netogeny.growth.causes.sizes import Z_INTERVAL, standard_error

if TYPE_CHECKING:
    import polars as pl

Interval: TypeAlias = tuple[float, float]

# The free kernel has this many bins each time that the degree doubles.
_BINS_A_DOUBLING = 2


@dataclass(frozen=True)
class KernelFit:
    """A fit of the weight (k + offset)^power, together with the other causes.

    Attributes
    ----------
    power, offset : float
        The estimates, or the values at which they were held.
    power_interval, offset_interval : tuple of float
        Their 95% intervals, which are NaN for a parameter that was held.
    log_likelihood : float
        The log of the chance of the choices.
    """

    power: float
    power_interval: Interval
    offset: float
    offset_interval: Interval
    log_likelihood: float


def kernel_fit(found: Fit) -> KernelFit:
    """Read the power and the offset off a fit."""

    def with_interval(column: int) -> list[float]:
        error = standard_error(found, np.eye(len(found.free))[column])
        margin = Z_INTERVAL * error if found.free[column] else math.nan
        return (found.parameters[column] + np.array([0, -margin, margin])).tolist()

    power, lowest, highest = with_interval(POWER)
    offset, low, high = (offset_of(found.parts[0], min(s, 700)) for s in with_interval(SHIFT))
    return KernelFit(power, (lowest, highest), round(offset, 12), (low, high), found.log_likelihood)


def held(whole: Fit, column: int) -> KernelFit:
    """Fit again with the power held at 1, or with the offset held at its usual value."""
    start = whole.coefficients().copy()
    start[column] = 1 if column == POWER else usual_shift(whole.parts[0])
    return kernel_fit(refit(whole, whole.parts, start, [column]))


def by_degree(whole: Fit) -> "pl.DataFrame":
    """Scale the fitted weight, in each bin of degrees, by the links gained over those expected."""
    import polars as pl

    design, coefficients = whole.parts[0], whole.coefficients()
    degrees = np.maximum(design.spells.degree, design.basis.least)
    bins = (_BINS_A_DOUBLING * np.log2(degrees + 1)).astype(int)
    chosen = np.bincount(bins[design.chosen], minlength=bins.max() + 1)
    seen = np.flatnonzero(chosen)

    def gained_over_expected(coefficients: Floats, fitness: Floats) -> Floats:
        weights = weigh(design, coefficients)
        exposure = offer(design, weights, fitness).offered * weights.weight
        expected = np.bincount(bins, exposure * fitness[design.spells.node])
        return chosen[seen] / np.maximum(expected[seen], 1e-300)

    degree = np.bincount(bins[design.chosen], degrees[design.chosen])[seen] / chosen[seen]
    fitted = shifted_degrees(design, degree, coefficients[SHIFT]) ** coefficients[POWER]
    fitted /= fitted[0]
    weight = fitted * gained_over_expected(coefficients, whole.fitness)
    raw = gained_over_expected(0 * coefficients, np.ones(len(design.nodes)))
    margin = np.exp(Z_INTERVAL / np.sqrt(chosen[seen]))
    columns = {"degree": degree, "chosen": chosen[seen], "weight": weight}
    columns |= {"low": weight / margin, "high": weight * margin, "fitted": fitted}
    return pl.DataFrame(columns | {"raw": raw / raw[0]})
