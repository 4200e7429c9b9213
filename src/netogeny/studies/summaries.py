"""The replicates of each setting, reduced to a row."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from netogeny.models.base import Model
from netogeny.models.registry import parse_model
from netogeny.models.theory import Theory
from netogeny.studies.comparisons import spec_column
from netogeny.studies.storage.folder import WINDOW
from netogeny.studies.storage.merging import data_columns
from netogeny.studies.storage.tables import StoredTables

VERDICTS = ("scale-free", "heavy-tailed", "light-tailed", "inconclusive")
ANSWERS = ("yes", "up to a cutoff", "no", "undecided")
AGREEMENT = 0.7
"""The share of runs that must agree for an answer."""

_NO_MEASURES: Any = {"setting": pl.String, "replicate": pl.Int64, "none": pl.Float64}


def model_of(spec: str) -> Model | None:
    """Build a stored setting again. None for a model that this program does not know."""
    try:
        return parse_model(spec)
    except ValueError:
        return None


def theory_of(model: Model | None) -> Theory:
    return Theory() if model is None else model.theory


def measure_summary(results: StoredTables, settings: list[str] | None = None) -> pl.DataFrame:
    """Summarise the runs in which each measure is defined; `low` to `high` holds 95% of them."""
    if "measures" not in results.tables:
        return _summary(pl.LazyFrame(schema=_NO_MEASURES))
    rows = results.scan("measures")
    if settings is not None:
        rows = rows.filter(pl.col("setting").is_in(settings))
    # A setting's rows are together, so a window of whole settings is a slice.
    sizes = rows.group_by("setting", maintain_order=True).len().collect(engine="streaming")
    ends = np.append(0, sizes["len"].to_numpy().cumsum(dtype=np.int64))
    cuts = [*np.unique(ends[np.searchsorted(ends, range(0, ends[-1] or 1, WINDOW))]), ends[-1]]
    return pl.concat(_summary(rows.slice(int(a), int(b - a))) for a, b in pairwise(cuts))


def _summary(rows: pl.LazyFrame) -> pl.DataFrame:
    value = pl.col("value").fill_nan(None)
    statistics = {
        "mean": value.mean(),
        "standard_error": value.std() / value.count().sqrt(),
        "low": value.quantile(0.025, "linear"),
        "high": value.quantile(0.975, "linear"),
    }
    names = data_columns(rows)
    some = rows.select("setting", *names).collect(engine="streaming")
    summary = (
        pl.concat(some.select("setting", measure=pl.lit(name), value=name) for name in names)
        .drop_nulls("value")
        .group_by("setting", "measure", maintain_order=True)
        .agg(runs=value.count(), **statistics)
        .with_columns(pl.col(*statistics).fill_null(math.nan))
    )
    order = some.select("setting").unique(maintain_order=True)
    return order.join(summary, on="setting", maintain_order="left_right")


def verdict_counts(results: StoredTables) -> pl.DataFrame:
    """Count the verdicts, and the runs that are a power law until it is `cut_off`.

    `exponent` is the mean of those runs and the scale-free ones.
    """
    texts = dict.fromkeys(("group", "model", "setting", "verdict", "reason"), pl.String)
    numbers: Any = {"nodes": pl.Int64, "max_degree": pl.Int64, "tail_exponent": pl.Float64}
    rows = results.scan("tail") if "tail" in results.tables else pl.LazyFrame(None, texts | numbers)
    cut_off = (
        (pl.col("reason") == "abrupt end")
        & (pl.col("verdict") != "light-tailed")
        & pl.col("tail_exponent").is_not_nan()
    )
    exponent = pl.col("tail_exponent").filter((pl.col("verdict") == "scale-free") | cut_off)
    return (
        rows.group_by("group", "model", "setting", maintain_order=True)
        .agg(
            pl.max("nodes"),
            pl.len().alias("runs"),
            *((pl.col("verdict") == verdict).sum().alias(verdict) for verdict in VERDICTS),
            cut_off=cut_off.sum(),
            max_degree=pl.mean("max_degree"),
            exponent=exponent.mean().fill_null(math.nan),
            standard_error=(exponent.std() / exponent.count().sqrt()).fill_null(math.nan),
        )
        .collect()
    )


def answers(results: StoredTables) -> pl.DataFrame:
    """Take the settings that differ only in n together, and answer from the largest.

    Each of `ANSWERS` but the last takes 7 runs in 10. A power law that ends abruptly counts only
    if its end moves out with n: `hub_growth` is the power of n by which the largest degree grew
    from the `smallest` size, and must be at least half the 1/(exponent - 1) of a power law.
    `group` is that of the first of the settings.
    """
    verdicts = (
        verdict_counts(results)
        .with_columns(
            spec=spec_column(),
            process=spec_column().str.replace(r"([:,])n=\d+(,|$)", "$1").str.strip_suffix(","),
        )
        .with_columns(pl.first("group").over("process"), alone=_answer(pl.lit(False)))
    )
    ordered = pl.all().sort_by("nodes", "runs", maintain_order=True)
    by_process = verdicts.group_by("process", maintain_order=True)
    small, large = by_process.agg(ordered.first()), by_process.agg(ordered.last())
    growth = (large["max_degree"] / small["max_degree"]).log() / (
        large["nodes"] / small["nodes"]
    ).log()
    predicted = [theory_of(model_of(spec)).predict("exponent").value for spec in large["spec"]]
    pace = pl.col("hub_growth") * (pl.col("exponent") - 1)
    return large.with_columns(hub_growth=growth).select(
        "group",
        "process",
        _answer(pace.is_finite() & (pace >= 0.5)).alias("answer"),
        *("nodes", "runs", *VERDICTS, "cut_off", "exponent", "standard_error"),
        pl.Series("theory", predicted, pl.Float64),
        "hub_growth",
        smallest=small["nodes"],
        answer_at_smallest=small["alone"],
    )


def _answer(cutoff_moves: pl.Expr) -> pl.Expr:
    enough = pl.col("runs") * AGREEMENT - 1e-9
    return (
        pl.when(pl.col("scale-free") >= enough)
        .then(pl.lit("yes"))
        .when(cutoff_moves & (pl.col("scale-free") + pl.col("cut_off") >= enough))
        .then(pl.lit("up to a cutoff"))
        .when(pl.col("heavy-tailed") + pl.col("light-tailed") >= enough)
        .then(pl.lit("no"))
        .otherwise(pl.lit("undecided"))
    )
