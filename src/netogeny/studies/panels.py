"""Which settings are drawn together, and their curves: the mean, the band and the theory."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import polars as pl

from netogeny.core.spacing import even_rows
from netogeny.models.base import Model
from netogeny.studies import curves
from netogeny.studies.comparisons import spec_column
from netogeny.studies.curves import Chart, Member
from netogeny.studies.laws import law_table
from netogeny.studies.storage.tables import StoredTables
from netogeny.studies.study import written
from netogeny.studies.summaries import measure_summary, model_of, theory_of

# What a report can show and stay readable: its panels, and the curves of one panel.
MOST_PANELS = 32
MOST_CURVES = 6
MOST_RUNS = 200
"""Curves are of the first so many replicates."""

# The most and the fewest values of a parameter that a measure is drawn against.
_MOST_POINTS = 200
_FEWEST_FOR_SWEEP = 4
_CURVES = {
    "degrees": curves.degree_charts,
    "trajectory": curves.trajectory_charts,
    "age": curves.age_charts,
    "percolation": curves.percolation_charts,
}


@dataclass(frozen=True)
class Panel:
    """Settings that differ in one parameter, or a pair that is compared.

    `labels` gives each setting's name in the legends. `measures` has their rows of the summary,
    with the `theory`, which is NaN where there is none or it is not to be trusted. `laws` has the
    growth laws of the settings that are drawn, under their labels.
    """

    title: str
    labels: dict[str, str]
    charts: list[Chart]
    measures: pl.DataFrame
    laws: pl.DataFrame


@dataclass(frozen=True)
class _Choice:
    title: str
    settings: pl.DataFrame
    labels: list[str]
    across: str | None = None


def panels(results: StoredTables) -> list[Panel]:
    """The first `MOST_PANELS` panels, in the order of the study."""
    return [_panel(results, one) for one in islice(_choices(results), MOST_PANELS)]


def _choices(results: StoredTables) -> Iterator[_Choice]:
    groups = {group["name"]: group for group in results.manifest["groups"]}
    settings = results["settings"].with_columns(spec_column().alias(" spec"))
    pairs = []
    if "comparisons" in results.tables:
        pairs = results["comparisons"].select("first", "second").unique(maintain_order=True).rows()
    # Compared groups are drawn pair by pair, unless one of them asks to be drawn across values.
    pairs = [pair for pair in pairs if not any(groups[_group_of(s)]["across"] for s in pair)]
    paired = [name for pair in pairs for name in pair]
    recorded = results.scan("cells").select("group", "recorded").unique().drop_nulls()
    shown = set(recorded.filter(pl.col("recorded") != "tail").collect(engine="streaming")["group"])
    for name, group in groups.items():
        for pair in (pair for pair in pairs if _group_of(pair[0]) == name):
            both = pl.concat(settings.filter(setting=one) for one in pair)
            titles = [groups[_group_of(one)]["title"] for one in pair]
            same = [p for p in group["parameters"] if both[p].n_unique() == 1]
            yield _Choice(_title(" against ".join(titles), both, same), both, titles)
        own = settings.filter(~pl.col("setting").is_in(paired), group=name)
        if own.is_empty() or name not in shown:
            continue
        varying = {p: count for p in group["parameters"] if (count := own[p].n_unique()) > 1}
        across = group["across"] or max(varying, key=varying.__getitem__, default=None)
        fixed = [p for p in group["parameters"] if p != across]
        for _, members in own.group_by("group", *fixed, maintain_order=True):
            members = _spaced(members.sort(across or "setting"), _MOST_POINTS)
            labels = [f"{across}={written(v)}" for v in members[across]] if across else [""]
            yield _Choice(_title(group["title"], members, fixed), members, labels, across)


def _panel(results: StoredTables, choice: _Choice) -> Panel:
    settings = choice.settings
    labels = dict(zip(settings["setting"], choice.labels, strict=True))
    models = {name: model_of(spec) for name, spec in settings.select("setting", " spec").rows()}
    theories = {name: theory_of(model) for name, model in models.items()}
    drawn = _spaced(settings, MOST_CURVES)["setting"].to_list()
    charts = []
    for table in filter(results.tables.__contains__, _CURVES):
        wanted = pl.col("setting").is_in(drawn) & (pl.col("replicate") <= MOST_RUNS)
        rows = results.scan(table).filter(wanted).collect().partition_by("setting", as_dict=True)
        members = [Member(labels[s], rows[s,], theories[s]) for s in drawn if (s,) in rows]
        charts += _CURVES[table](members) if members else []
    measures = measure_summary(results, list(labels))
    predictions = [theories[s].predict(m) for s, m in measures.select("setting", "measure").rows()]
    formulas = [prediction.value for prediction in predictions]
    trusted = [math.nan if caveat else value for value, caveat in predictions]
    measures = measures.with_columns(theory=pl.Series(trusted, dtype=pl.Float64))
    if (
        choice.across
        and len(labels) >= _FEWEST_FOR_SWEEP
        and settings[choice.across].dtype.is_numeric()
    ):
        charts += _sweeps(
            choice, measures.with_columns(formula=pl.Series(formulas, dtype=pl.Float64)), models
        )
    laws = law_table(results, drawn).with_columns(pl.col("setting").replace(labels))
    return Panel(choice.title, labels, charts, measures, laws)


def _sweeps(
    choice: _Choice, measures: pl.DataFrame, models: dict[str, Model | None]
) -> list[Chart]:
    """Each measure against the parameter that varies."""
    places = choice.settings.select("setting", x=pl.col(str(choice.across)).cast(pl.Float64))
    x = places["x"].to_numpy()
    log = "x" if x[0] > 0 and x[-1] >= 50 * x[0] and np.median(x) < x[-1] / 4 else ""
    charts = []
    rows = places.join(measures, on="setting", maintain_order="left_right")
    for (measure,), own in rows.group_by("measure", maintain_order=True):
        values: Any = {"y": "mean", "y_low": "low", "y_high": "high", "theory": "theory"}
        table = own.select("x", **values)
        nodes = [model.n_nodes for name in own["setting"] if (model := models[name])]
        if measure == "giant_nodes" and len(nodes) == own.height:
            # The limit is drawn through the transition too, which is where it is of interest.
            measure, table = "giant_share", own.select("x", **values | {"theory": "formula"})
            table = table.with_columns(pl.exclude("x") / pl.Series(nodes))
        charts.append(Chart("sweep", str(choice.across), measure, log, [("", table)]))
    return charts


def _spaced(rows: pl.DataFrame, most: int) -> pl.DataFrame:
    return rows[even_rows(rows.height, most)]


def _group_of(setting: str) -> str:
    return setting.partition(":")[0]


def _title(name: str, settings: pl.DataFrame, fixed: list[str]) -> str:
    values = ", ".join(f"{p}={written(settings[p][0])}" for p in fixed)
    return f"{name}: {values}" if values else name
