"""Whether a model would fit a network if a few of its edges were missing or spurious.

The model's parameters and the two shares of noise are fitted together by a response surface:
simulate at points around the current guess, regress the features on the point, and move to where
the regression meets the data.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from netogeny.core.checks import Number, Whole
from netogeny.core.types import Floats
from netogeny.mechanisms.fingerprint import FEATURES, in_common_units
from netogeny.models.base import Model, parameters

# The most noise of each kind, as a share of the model's edges, that still leaves a near fit.
MOST_NOISE = 0.12
# A feature is matched within this many standard deviations of the simulations, after the
# second number, a share of a large difference, is added to them in quadrature. That allowance
# covers the details in which two libraries' versions of one model differ.
_MOST_DEVIATIONS, _ALLOWANCE = 3.0, 0.06
# Each round simulates this many points, in a box of this width beside the first.
_POINTS, _ROUNDS = 10, (1.0, 0.6, 0.3)
# Simulations of the final guess.
CHECKS = 6
SIMULATIONS = _POINTS * len(_ROUNDS) + CHECKS
# A little noise changes these features greatly, so they cannot show that a model is far off.
_FRAGILE = np.isin([f.name for f in FEATURES], ["mean_distance", "outside_giant", "leaves"])


class NoisyModel(NamedTuple):
    """A model whose samples lose a share of their edges and gain a share of random ones."""

    model: Model
    missing: float = 0.0
    spurious: float = 0.0


class NearFit(NamedTuple):
    """The best noisy model, its simulated features, and the features that it still `misses`.

    `score` is minus twice the log-likelihood of the data, taking the features as independent
    and normal.
    """

    noisy: NoisyModel
    rows: Floats
    misses: list[str]
    score: float


def robust_distance(observed: Floats, simulated: Floats, n: int) -> float:
    """The root mean square gap in the features that a little noise changes little."""
    gaps = in_common_units(observed, n) - in_common_units(simulated, n).mean(axis=0)
    return float(np.sqrt(np.mean(gaps[~_FRAGILE] ** 2)))


def fit_with_noise(
    model: Model,
    observed: Floats,
    simulate: Callable[[list[NoisyModel]], Floats],
    rng: np.random.Generator,
) -> NearFit:
    """Adjust a fitted model and its noise to the `observed` features, in `SIMULATIONS` samples."""
    from scipy.optimize import lsq_linear

    n, space = model.n_nodes, _Space(model)
    target, centre = in_common_units(observed, n), space.start
    points, seen, variance = np.empty((0, len(centre))), np.empty((0, len(target))), 0 * target
    for shrink in _ROUNDS:
        width = shrink * space.width
        low, high = np.maximum(centre - width, space.low), np.minimum(centre + width, space.high)
        # A Latin hypercube: each coordinate takes evenly spaced values, in an order of its own.
        places = rng.permuted(np.tile(np.linspace(0, 1, _POINTS), (len(centre), 1)), axis=1).T
        tried = [(p, m) for p in low + places * (high - low) if (m := space.model_at(p))]
        if len(tried) < len(centre) + 3:
            continue
        points = np.vstack([points, [point for point, _ in tried]])
        seen = np.vstack([seen, in_common_units(simulate([noisy for _, noisy in tried]), n)])
        # Points of earlier rounds count for less the further they lie outside this round's box.
        offsets = (points - centre) / width
        weight = np.maximum(np.abs(offsets).max(axis=1, keepdims=True), 1) ** -2
        design = np.column_stack([np.ones(len(points)), offsets]) * weight
        surface = np.linalg.lstsq(design, seen * weight)[0]
        residuals = seen * weight - design @ surface
        variance = (residuals**2).sum(axis=0) / max((weight**2).sum() - len(surface), 1)
        scale = np.sqrt(variance + _ALLOWANCE**2)
        # The identity below keeps the step short in directions that the features do not decide.
        slopes = np.vstack([(surface[1:] / scale).T, np.eye(len(centre))])
        gaps = np.append((target - surface[0]) / scale, np.zeros(len(centre)))
        bounds = (space.low - centre) / width, (space.high - centre) / width
        step = lsq_linear(slopes, gaps, (np.maximum(bounds[0], -2), np.minimum(bounds[1], 2))).x
        moved = np.clip(centre + step * width, space.low, space.high)
        centre = moved if space.model_at(moved) else centre
    best = space.model_at(centre) or NoisyModel(model)
    rows = simulate([best] * CHECKS)
    features = in_common_units(rows, n)
    variance = (variance + features.var(axis=0, ddof=1)) / 2 + _ALLOWANCE**2
    z = (target - features.mean(axis=0)) / np.sqrt(variance)
    misses = [f.title for f, off in zip(FEATURES, z, strict=True) if abs(off) > _MOST_DEVIATIONS]
    return NearFit(best, rows, misses, float(z @ z + np.log(variance).sum()))


class _Space:
    """A model's real parameters, and then the square roots of the two shares of noise."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._free = {
            p.name: p.rule
            for p in parameters(type(model))
            if p.name in model.settings and isinstance(p.rule, Number)
            if not isinstance(p.rule, Whole)
        }
        most = math.sqrt(MOST_NOISE)
        rows = [_axis(getattr(model, name), rule) for name, rule in self._free.items()]
        rows += [(most / 2, most / 2, 0, most)] * 2
        self.start, self.width, self.low, self.high = np.array(rows, float).T

    def model_at(self, point: Floats) -> NoisyModel | None:
        """Give the model at a point, or None if it is impossible or far denser than the first."""
        values = {name: float(f"{x:.3g}") for name, x in zip(self._free, point, strict=False)}
        with suppress(ValueError):  # The parameters break a rule that binds several of them.
            model = replace(self._model, **values)
            if model.expected_edges <= 3 * self._model.expected_edges:
                return NoisyModel(model, *(point[-2:] ** 2).tolist())
        return None


def _axis(value: float, rule: Number) -> tuple[float, float, float, float]:
    """A parameter's value, the half-width of the first box round it, and its bounds."""
    width = 0.15 * abs(value) + 0.05 * (value == rule.low or value > 0.02 or value <= 0)
    return value, width, rule.low, rule.high
