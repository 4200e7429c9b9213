"""Estimate a measure of a huge network from small samples of its recipe."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from netogeny.core.errors import NotApplicableError
from netogeny.core.parallel import parallel_map
from netogeny.core.phrases import number, span
from netogeny.core.result import Result
from netogeny.measures.registry import evaluate, measure_named
from netogeny.models.recipe.model import Recipe

# Samples are taken at these shares of the largest size, so many at each.
_LADDER, _SAMPLES = (1, 0.5, 0.25, 0.125), 8
# The smallest sample has at least this many nodes for each neighbour of a node, so that even a
# recipe with very unequal sides has room for its edges.
_ROOM = 15
# Shrinking a recipe merges its groups, but leaves at least this many if it had them.
_FEWEST_GROUPS = 8
# The standard deviation, on a log scale, allowed for the recipe's not being the true process.
# The deepest core rests on one dense corner of a network, which a recipe does not copy. Both
# numbers follow the errors on real networks.
_MODEL_ERROR, _CORE_ERROR = 0.12, 0.35


@dataclass(frozen=True)
class Estimate(Result):
    """A measure of a network, as the recipe that was fitted to it predicts.

    Attributes
    ----------
    finding, method : str
        The answer in a sentence, and how it was reached.
    measure : str
        The name of the measure.
    value, low, high : float
        The estimate, and the ends of its error bar.

    See Also
    --------
    Explanation.estimate : Gives this result, and has an example.
    """

    view = "explanation"

    finding: str
    method: str
    measure: str
    value: float
    low: float
    high: float


def extrapolate(
    recipes: Sequence[Recipe], measure: str, nodes: int, rng: np.random.Generator
) -> Estimate:
    """Measure samples of `recipes` with up to `nodes` nodes, and carry the trend to their size."""
    title, n = measure_named(measure).title, recipes[0].n
    largest = min(n, max(nodes, round(_ROOM * recipes[0].mean_degree / _LADDER[-1])))
    sizes = np.repeat([round(largest * (1 if largest == n else s)) for s in _LADDER], _SAMPLES)

    def take(task: tuple[int, np.random.Generator]) -> float:
        row, stream = task
        recipe, size = recipes[row % len(recipes)], int(sizes[row])
        fewest = min(n / recipe.group_size, _FEWEST_GROUPS)
        small = replace(recipe, n=size, group_size=max(2, min(recipe.group_size, size / fewest)))
        return evaluate(small.sample(rng=stream), [measure], rng=stream)[measure]

    values = np.array(parallel_map(take, enumerate(rng.spawn(len(sizes))), label="Sampling"))
    if not np.isfinite(values).all():
        raise NotApplicableError(f"the {title} is undefined for samples of this recipe")
    on_log_scale = bool((values > 0).all())
    x, y = np.log(sizes / n), np.log(values) if on_log_scale else values
    if largest == n:
        centre, variance = y.mean(), y.var(ddof=1)
    else:
        (slope, centre), covariance = np.polyfit(x, y, 1, cov=True)
        # A measure that grows as log n is not a power of n: the two readings bound the trend.
        line = np.polyfit(x, values, 1)[1]
        doubt = (math.log(line) - centre) / 2 if on_log_scale and line > 0 and slope > 0 else 0
        variance = covariance[1, 1] + np.var(y - slope * x, ddof=2) + (doubt / 2) ** 2
        centre += doubt
    wrong = _CORE_ERROR if measure == "max_core" else _MODEL_ERROR
    error = 2 * math.sqrt(variance + (wrong * (1 if on_log_scale else centre)) ** 2)
    ends = centre + np.array([0, -error, error])
    value, low, high = (np.exp(ends) if on_log_scale else ends).tolist()
    trend = "" if largest == n else f" of {sizes[-1]:,} to {largest:,} nodes, carried on to {n:,},"
    return Estimate(
        f"The recipe puts the {title} at {number(value, 3)} ({span((low, high))}).",
        f"From {len(sizes)} samples{trend} of recipes that fit about equally well. The error bar "
        f"is two standard deviations, and allows {wrong:.0%} for the recipe being wrong.",
        measure,
        value,
        low,
        high,
    )
