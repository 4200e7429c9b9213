"""Several numbers of a network beside those of random graphs, as columns of one table."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.significance import LEVEL, standing
from netogeny.nulls.degree_nulls import ENOUGH_TO_RANK, p_values

if TYPE_CHECKING:
    import polars as pl

# A difference below this, in a number of order 1, is rounding.
ROUNDING = 1e-9


def null_columns(
    observed: ArrayLike, nulls: ArrayLike, steps: ArrayLike, tested: ArrayLike = True
) -> dict[str, Any]:
    """Hold each observed number against a column of `nulls`, which has a row for each graph.

    The columns are `null_mean`, the central 95% (`null_low`, `null_high`), `z`, a two-sided
    `p_value` that allows for the number of tests, and a `verdict`: "higher", "lower", "typical",
    or "untested" for a number that is not `tested` or is undefined in any graph. `steps` is the
    least change that each number can make, so that one step from a constant is no discovery.
    """
    values, rows = np.asarray(observed, float), np.asarray(nulls, float)
    places = [standing(value, column) for value, column in zip(values, rows.T, strict=True)]
    mean, low, high, z = (
        np.array([getattr(place, name) for place in places], float)
        for name in ("mean", "low", "high", "z")
    )
    chosen = np.isfinite(values) & np.isfinite(rows).all(axis=0) & np.asarray(tested)
    p = np.full(len(values), np.nan)
    if chosen.any():
        gaps = ((rows - values) / np.asarray(steps))[:, chosen]
        p[chosen] = p_values(0 * gaps[0], gaps, added_variance=1, two_sided=True)
    verdict = np.select(
        [~chosen, p > LEVEL, values > mean], ["untested", "typical", "higher"], "lower"
    )
    return {
        "null_mean": mean,
        "null_low": low,
        "null_high": high,
        "z": z,
        "p_value": p,
        "verdict": verdict,
    }


def standings_table(
    observed: Mapping[str, float], nulls: Sequence[Mapping[str, float]], steps: ArrayLike
) -> "pl.DataFrame":
    """Make a row for each named `measure`, with its `observed` value and the `null_columns`."""
    import polars as pl

    values = np.array(list(observed.values()), float)
    columns = null_columns(values, [[null[name] for name in observed] for null in nulls], steps)
    return pl.DataFrame({"measure": list(observed), "observed": values, **columns})


def rows_by_measure(table: "pl.DataFrame") -> dict[str, dict[str, Any]]:
    """Index the rows of a `standings_table`."""
    return {row["measure"]: row for row in table.iter_rows(named=True)}


def described_test(samples: int) -> str:
    """Name the test of `null_columns`, for a methods paragraph."""
    if samples < ENOUGH_TO_RANK:
        return "two-sided t-tests, as the samples were few, with Bonferroni's correction"
    return "two-sided Monte Carlo tests, corrected for their number by the largest standard score"
