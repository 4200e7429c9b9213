"""Growth laws as numbers: how clustering, distance, edges and degrees scale as a network grows."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.types import Floats
from netogeny.models.base import Model
from netogeny.models.growing.attachment_theory import AttachmentTheory

if TYPE_CHECKING:
    import polars as pl

# Each law with the column that it describes, and whether it is a slope of that column's logarithm.
_OF_SIZE = {
    "clustering": ("average_clustering", True),
    "distance": ("mean_distance", False),
    "densification": ("edges", True),
}
# A curve is followed over the last tenfold growth, and degrees from the oldest hundredth of the
# nodes to the oldest half, since the youngest have had no time to gain links.
_FROM_SIZE, _RANKS = 0.1, (0.01, 0.5)
# A slope is fitted to this many pieces of equal length in ln x. It needs so many distinct points,
# which must span at least a doubling.
_PIECES, _FEWEST_POINTS = 8, 4


def growth_laws(
    trajectories: Sequence["pl.DataFrame"], cohorts: Sequence["pl.DataFrame"], model: Model | None
) -> "pl.DataFrame":
    """Estimate each law from one trajectory and one table of cohorts a run, beside its theory."""
    import polars as pl

    rows = []
    for law, (column, is_power) in _OF_SIZE.items():
        curves = [
            _recent(run["nodes"].to_numpy(), run[column].to_numpy(), is_power)
            for run in trajectories
            if column in run
        ]
        if estimate := _estimate(curves):
            rows.append((law, *estimate, *_theory(law, model, curves[0][0])))
    if estimate := _estimate([_by_rank(run, "degree") for run in cohorts]):
        predicted = _slope(*_by_rank(cohorts[0], "mean_field"))[0]
        formula = "mean field" if math.isfinite(predicted) else ""
        rows.append(("degree by age", *estimate, predicted, formula))
    numbers = dict.fromkeys(("estimate", "low", "high", "theory"), float)
    return pl.DataFrame(rows, {"law": str, **numbers, "formula": str}, orient="row")


def _logarithm(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))


def _recent(nodes: Floats, values: Floats, is_power: bool) -> tuple[Floats, Floats]:
    """Give ln n and the curve, at the last row of each size in the last tenfold growth."""
    keep = (nodes >= _FROM_SIZE * nodes[-1]) & np.append(nodes[1:] > nodes[:-1], True)
    return _logarithm(nodes[keep]), _logarithm(values[keep]) if is_power else values[keep]


def _by_rank(cohorts: "pl.DataFrame", column: str) -> tuple[Floats, Floats]:
    """Give ln(n / rank), which is a node's age on the clock of growth, and ln of its degree."""
    share = cohorts["rank"].to_numpy()[:0:-1] / cohorts["nodes"].sum()  # Founders are left out.
    keep = (_RANKS[0] <= share) & (share <= _RANKS[1])
    return -np.log(share[keep]), _logarithm(cohorts[column].to_numpy()[:0:-1][keep])


def _slope(x: Floats, y: Floats) -> tuple[float, float]:
    """Give the least-squares slope, and its standard error were the pieces' slopes independent.

    Rows of one history depend on each other, so the usual error of a regression is far too small.
    """
    x, y = x[known := np.isfinite(x + y)], y[known]
    if len(x) < _FEWEST_POINTS or x[-1] - x[0] < math.log(2):
        return math.nan, math.nan
    pieces = min(_PIECES, len(x) - 1)
    grid, j = np.linspace(x[0], x[-1], pieces + 1), np.arange(1, pieces + 1)
    slopes, weights = np.diff(np.interp(grid, x, y)) / np.diff(grid), j * j[::-1] / (j @ j[::-1])
    return float(weights @ slopes), float(slopes.std(ddof=1) * np.linalg.norm(weights))


def _estimate(curves: Sequence[tuple[Floats, Floats]]) -> tuple[float, float, float] | None:
    """Give the mean slope with its 95% interval: between runs, or along the only one."""
    from scipy.special import stdtrit

    found = [(*pair, len(x)) for x, y in curves if math.isfinite((pair := _slope(x, y))[0])]
    if not found:
        return None
    slopes, (_, error, points) = np.array(found)[:, 0], found[0]
    freedom = min(_PIECES, points - 1) - 1
    if len(slopes) > 1:
        error, freedom = slopes.std(ddof=1) / math.sqrt(len(slopes)), len(slopes) - 1
    mean, margin = float(slopes.mean()), float(stdtrit(freedom, 0.975) * error)
    return mean, mean - margin, mean + margin


def _theory(law: str, model: Model | None, log_n: Floats) -> tuple[float, str]:
    """Give the slope that theory predicts over the same sizes, and the formula that it is from."""
    theory: Any = model and model.theory
    if model is None or not len(log_n):
        return math.nan, ""
    if law == "densification":
        sizes = np.exp(log_n[[0, -1]]).round()
        try:
            few, many = (replace(model, n=int(n)).expected_edges for n in sizes)  # type: ignore[call-arg]
        except (TypeError, ValueError):  # The model has no parameter n, or no member so small.
            return math.nan, ""
        return float(np.log(many / few) / np.log(sizes[1] / sizes[0])), "expected edges"
    # Other models share the degree law of attachment, but not its triangles or distances.
    if not (isinstance(theory, AttachmentTheory) and model.spec.startswith(("ba:", "model-a:"))):
        return math.nan, ""
    if theory.power not in (0, 1) or theory.offset < 0 or theory.m % 1:
        return math.nan, ""
    # The formulas use the inverse of the offset. Uniform attachment is the limit of a large one.
    m, inverse = theory.m, 1 / theory.offset if theory.offset else math.inf
    inverse = inverse if theory.power else 0.0
    if law == "clustering":
        if math.isinf(inverse):  # Klemm and Eguíluz (2002).
            return _slope(log_n, 2 * np.log(log_n) - log_n)[0], "(ln n)²/n"
        return -1.0, "1/n, up to logarithms"
    if m == 1:  # Twice the depth of a node in the tree.
        return 1 + 1 / (1 + 2 * inverse), "ln n, in a tree"
    if math.isinf(inverse):  # Bollobás and Riordan (2004).
        return _slope(log_n, log_n / np.log(np.maximum(log_n, 1.01)))[0], "ln n/ln ln n"
    # The branching ratio of a neighbourhood in the local limit of the model.
    near, far = 1 + m * inverse, 1 + (m + 1) * inverse
    return 1 / math.log(2 * (m * near + math.sqrt(m * (m - 1) * near * far))), "ln n/ln(branching)"
