"""The growth laws of a study's settings, from the trajectories and ages that it recorded."""

from collections.abc import Iterable

import polars as pl

from netogeny.growth.laws import growth_laws
from netogeny.studies.comparisons import spec_column
from netogeny.studies.storage.tables import StoredTables
from netogeny.studies.summaries import model_of


def law_table(results: StoredTables, settings: Iterable[str]) -> pl.DataFrame:
    """Give each `setting` its laws, in the columns of `Evolution.laws`."""
    wanted = pl.col("setting").is_in(list(settings))
    runs: dict[str, dict[tuple, pl.DataFrame]] = {"trajectory": {}, "age": {}}
    for name in filter(results.tables.__contains__, runs):
        runs[name] = (
            results.scan(name).filter(wanted).collect().partition_by("setting", as_dict=True)
        )
    tables = [growth_laws([], [], None).insert_column(0, pl.Series("setting", [], pl.String))]
    for setting, spec in (
        results["settings"].filter(wanted).select("setting", spec_column().alias("spec")).rows()
    ):
        trajectories, cohorts = (
            rows[setting,].partition_by("replicate") if (setting,) in rows else []
            for rows in runs.values()
        )
        laws = growth_laws(trajectories, cohorts, model_of(spec))
        tables.append(laws.select(pl.Series("setting", [setting] * laws.height, pl.String), "*"))
    return pl.concat(tables)
