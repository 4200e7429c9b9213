"""Which measures differ between groups of networks, allowing for size and density.

Each measure is regressed on the groups, and on size and density where those vary. Its residuals
are permuted among whole networks (Freedman and Lane, 1983), and its F statistic is ranked among
the largest of all measures (Westfall and Young, 1993), which allows for testing them all.
"""

import math

import numpy as np
import polars as pl

from netogeny.core.significance import LEVEL, standing
from netogeny.core.types import Floats, Int64s
from netogeny.surveys.rows import AGAINST_NULL

# With this many, a p-value near 0.05 has an error of 0.005.
PERMUTATIONS = 1999
# In a smaller group, no permutation test can reach 5%.
FEWEST_NETWORKS = 3
COVARIATES = ("nodes", "mean_degree")
# Size or density is allowed for once it varies by this factor over the networks. A smaller change
# hardly moves a measure's excess over its null.
_MATERIAL = 1.1
_AS_RATIOS = ("giant_nodes", "max_core", "mean_distance")


def group_tests(table: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """Test the rows that have a group, in the groups of at least `FEWEST_NETWORKS`."""
    rows = table.filter(pl.col("group").is_not_null(), pl.col("error").is_null())
    rows = rows.filter(pl.len().over("group") >= FEWEST_NETWORKS)
    names, group = np.unique(rows["group"].to_numpy(), return_inverse=True)
    if len(names) < 2:
        return pl.DataFrame(schema={"measure": str, "p_value": float, "verdict": str})
    logs = {name: np.log(rows[name].to_numpy()) for name in COVARIATES}
    varying = [x for x in logs.values() if np.ptp(x) > math.log(_MATERIAL)]
    # Where the groups do not overlap in one of these, no regression can tell it from the group.
    confounded = not all(_overlaps(x, group) for x in varying)
    constant = np.ones((len(group), 1))
    curves = np.column_stack([constant, *((x - x.mean()) ** k for x in varying for k in (1, 2))])
    confounded |= len(group) < np.linalg.matrix_rank(curves) + len(names) + 1 and bool(varying)
    values = logs | _structure(rows)
    orders = np.array(
        [np.arange(len(group)), *(rng.permutation(len(group)) for _ in range(PERMUTATIONS))]
    )
    statistics = {
        name: _f_statistics(y, group, constant if name in logs else curves, orders)
        for name, y in values.items()
        if (name in logs or not confounded) and np.isfinite(y).all() and np.ptp(y) > 1e-12
    }
    largest = np.max([np.zeros(len(orders)), *statistics.values()], axis=0)[1:]
    found = []
    for name, y in values.items():
        p = standing(statistics[name][0], largest).p_upper if name in statistics else math.nan
        verdict = "differs" if p <= LEVEL else "no clear difference"
        if not np.isfinite(y).all():
            verdict = "undefined for some networks"
        elif confounded and name not in logs:
            verdict = "confounded with size or density"
        shown = np.exp(y) if name in logs else y
        means = {f"mean in {label}": shown[group == g].mean() for g, label in enumerate(names)}
        found.append({"measure": name, **means, "p_value": p, "verdict": verdict})
    return pl.DataFrame(found)


def _structure(rows: pl.DataFrame) -> dict[str, Floats]:
    """The measures in forms that are about 0 for a random graph of any size and density."""
    mean, sd, density = (rows[name].to_numpy() for name in ("mean_degree", "degree_sd", "density"))
    found = {"excess_degree_variance": (sd**2 - mean * (1 - density)) / mean**2}
    for name in filter(rows.columns.__contains__, AGAINST_NULL):
        own, null = rows[name].to_numpy(), rows[f"{name}_null"].to_numpy()
        found[f"excess_{name}"] = np.log(own / null) if name in _AS_RATIOS else own - null
    return found


def _overlaps(x: Floats, group: Int64s) -> bool:
    """Whether the groups' ranges leave no gap between them."""
    lows, highs = np.array(sorted((min(own := x[group == g]), max(own)) for g in set(group))).T
    return bool((lows[1:] <= np.maximum.accumulate(highs)[:-1]).all())


def _f_statistics(y: Floats, group: Int64s, covariates: Floats, orders: Int64s) -> Floats:
    """The F statistic of the groups, with the covariates' residuals taken in each order."""
    from scipy.linalg import orth

    reduced = orth(covariates)
    full = orth(np.column_stack([covariates, np.eye(group.max() + 1)[group]]))
    residuals = y - reduced @ (reduced.T @ y)
    permuted, total = residuals[orders], residuals @ residuals
    before, after = (((permuted @ basis) ** 2).sum(axis=1) for basis in (reduced, full))
    freedom = (len(y) - full.shape[1]) / max(full.shape[1] - reduced.shape[1], 1)
    return freedom * (after - before) / np.maximum(total - after, 1e-12 * total + 1e-300)
