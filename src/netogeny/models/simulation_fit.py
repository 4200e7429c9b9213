"""Fitting one parameter by simulation, for the families that have no formula for it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from netogeny.core.graph import Graph
from netogeny.models.base import Model

# Each step of the search draws graphs with this many nodes plus edges in all, a few milliseconds'
# work, but at least one graph and at most `_MOST_REPLICATES`.
_SIZE_OF_A_STEP = 100_000
_MOST_REPLICATES = 4
# Ten halvings reach the resolution below, and Brent's method is seldom slower than halving.
_MOST_STEPS = 10
# The search stops within the first share of the range. If correcting for the small samples moves
# the answer by less than the second share, it is not corrected again.
_RESOLUTION, _SMALL_STEP = 1e-3, 0.02
# Closer than this many standard deviations, the data cannot tell two values apart.
_CLOSE_ENOUGH = 0.3


def fit_by_simulation(
    build: Callable[[float], Model],
    statistic: Callable[[Graph], float],
    graph: Graph,
    low: float,
    high: float,
    *,
    rng: np.random.Generator,
    intensive: bool = False,
) -> float:
    """Find the value from `low` to `high` at which ``build(value)`` matches `graph`.

    The mean `statistic` of the model's samples must rise or fall with the value, and both ends
    must be cheap to sample. Where no value matches, the nearer end is given; where the statistic
    is undefined or does not depend on the value, `low`. Every value is tried on the same random
    numbers, in at most 12 steps of 1 to 4 samples.

    An `intensive` statistic, such as average clustering, depends little on the model's `n`. A
    large graph is then fitted on smaller samples, and one or two of full size correct the answer.
    """
    target = statistic(graph)
    if not (math.isfinite(target) and low < high):
        return low
    size = graph.n_nodes + graph.simple.n_edges
    seeds = rng.integers(2**63, size=np.clip(_SIZE_OF_A_STEP // (size + 1), 1, _MOST_REPLICATES))
    # A sample stays sparse, or shrinking it would change the statistic.
    nodes = max(graph.n_nodes * _SIZE_OF_A_STEP // (size + 1), 200 * size // (graph.n_nodes + 1))
    shrink = intensive and 2 * nodes < graph.n_nodes

    @cache
    def simulate(value: float) -> tuple[float, float]:
        model = replace(build(value), n=nodes) if shrink else build(value)  # type: ignore[call-arg]
        found = np.array([statistic(model.sample(rng=seed)) for seed in seeds])
        found = found[np.isfinite(found)]
        return (found.mean(), found.std()) if len(found) else (math.nan, math.nan)

    value = _solve(simulate, target, low, high)
    if not shrink:
        return value
    gap = statistic(build(value).sample(rng=seeds[0])) - target
    better = _solve(simulate, simulate(value)[0] - gap, low, high)
    if (step := abs(better - value)) <= _SMALL_STEP * (high - low):
        return better
    # So far from the first answer, the small samples' slope cannot be trusted: take the secant's.
    left = statistic(build(better).sample(rng=seeds[0])) - target
    further = np.clip(left * (better - value) / (gap - left), -step, step) if gap != left else 0
    return float(np.clip(better + further, low, high))


def _solve(
    simulate: Callable[[float], tuple[float, float]], target: float, low: float, high: float
) -> float:
    from scipy.optimize import brentq

    def gap(value: float) -> float:
        mean, sd = simulate(value)
        return mean - target if abs(mean - target) > _CLOSE_ENOUGH * sd else 0.0

    if not gap(low) or not abs(simulate(high)[0] - simulate(low)[0]) > 0:
        return low
    if gap(low) * gap(high) >= 0:
        return low if abs(gap(low)) <= abs(gap(high)) else high
    tolerance = _RESOLUTION * (high - low)
    return float(brentq(gap, low, high, xtol=tolerance, maxiter=_MOST_STEPS, disp=False))
