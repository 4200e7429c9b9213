"""A study before it runs, and its report."""

import math
import re
from functools import partial
from typing import Any

import polars as pl

from netogeny.core.phrases import counted, listed, number, with_error
from netogeny.report.blocks import Block, Facts, Figure, Later, Section, Table, Text, layout
from netogeny.report.plots.growth import title_of
from netogeny.report.plots.studies import quantity, study_chart
from netogeny.report.views.growth import laws_table
from netogeny.studies.cost import StudyPlan
from netogeny.studies.curves import Chart
from netogeny.studies.panels import MOST_CURVES, MOST_PANELS, MOST_RUNS, Panel
from netogeny.studies.results import StudyResults
from netogeny.studies.summaries import AGREEMENT, ANSWERS, VERDICTS, measure_summary

# How much the report shows. The tables in the study's folder hold everything.
_MOST_ROWS = 200
_MOST_SETTINGS = 21
_MOST_FAILURES = 10
_CAPTIONS = {
    "pdf": "Degree PDF.",
    "ccdf": "Degree CCDF.",
    "excess": "Mean excess of all runs together. Under a power law it rises.",
    "age": "Degree against age, by birth cohort.",
}


@layout.register
def _(plan: StudyPlan) -> Section:
    facts = {
        "settings": plan.table.height,
        "cells": plan.cells,
        "cells to do": plan.to_do,
        "time on one core": _duration(plan.seconds),
        "threads": plan.threads,
        "memory of the largest cell": _size(plan.memory),
    }
    table = Table.of(
        plan.table.select("setting", "replicates", "to_do", "^cell_.*$"), most=_MOST_ROWS
    )
    rows = [(*row[:3], _duration(row[3]), _size(row[4])) for row in table.rows]
    headings = ["setting", "cells", "to do", "time a cell", "memory a cell"]
    note = "Estimates are from the sizes of the graphs, and may be off by a factor of 3."
    return Section(
        plan.title, [Table(headings, rows, table.caption), Facts(facts), Text(note, "note")]
    )


@layout.register
def _(results: StudyResults) -> Section:
    study = results.manifest["study"]
    facts = {
        "folder": results.folder.name,
        "cells": results.cells,
        "failed": results.failures.height,
    }
    blocks: list[Block] = [Text(study["description"])] if study.get("description") else []
    blocks += [
        Facts(facts),
        Text(f"Tables: {', '.join(results.tables)}.", "note"),
        *_failures(results),
    ]
    findings = _findings(results)
    if findings:
        blocks.append(Section("In short", findings, page_only=True))
    blocks.append(Later(partial(_panels, results)))
    if "measures" in results.tables:
        blocks.append(Section("Measures", _measures(results)))
    if "comparisons" in results.tables:
        blocks.append(Section("Comparisons", [_comparisons(results)], page_only=bool(findings)))
    blocks.append(Section("Method", [Text(_method(results), "note")], page_only=True))
    if findings:
        details = Section("Setting by setting", [_answers(results)], page_only=True)
        question = study.get("question") or "Are the degrees scale-free?"
        blocks.append(Section(question, [details, Section("Model by model", [_by_model(results)])]))
    return Section(results.title, blocks)


def _failures(results: StudyResults) -> list[Block]:
    if not (count := results.failures.height):
        return []
    causes = results.failures.group_by("setting", "error", maintain_order=True).len("cells")
    more = f"Showing {_MOST_FAILURES} of {causes.height:,}." * (causes.height > _MOST_FAILURES)
    said = f"{counted(count, 'cell')} failed. Running the study again tries only those."
    return [Text(said, "finding"), Table.of(causes.head(_MOST_FAILURES), more)]


def _panels(results: StudyResults) -> Block:
    if not results.panels:
        return Text("")
    key = (
        "Solid lines are means over the runs, bands hold the central 95% of runs, and dashed "
        "lines are theory for a large network."
    )
    return Section("Panels", [Text(key, "note"), *map(_panel, results.panels)])


def _panel(panel: Panel) -> Section:
    blocks: list[Block] = [
        Figure(partial(study_chart, chart), _caption(chart), (4.8, 3.1)) for chart in panel.charts
    ]
    if panel.measures.height and len(panel.labels) <= MOST_CURVES:
        columns = []
        for setting, label in panel.labels.items():
            own = panel.measures.filter(setting=setting).iter_rows(named=True)
            columns.append((label or "mean", {row["measure"]: _beside_theory(row) for row in own}))
        rows = [
            [title_of(measure), *(cells.get(measure) for _, cells in columns)]
            for measure in panel.measures["measure"].unique(maintain_order=True)
        ]
        caption = "Mean ± standard error, with any theory in brackets."
        blocks.append(Table(["measure", *(label for label, _ in columns)], rows, caption))
    if panel.laws.height:
        blocks.append(laws_table(panel.laws))
    return Section(panel.title, blocks)


def _beside_theory(row: dict[str, Any]) -> str | None:
    mean = with_error(row["mean"], row["standard_error"])
    return f"{mean} ({number(row['theory'], 3)})" if mean and math.isfinite(row["theory"]) else mean


def _caption(chart: Chart) -> str:
    if chart.kind in _CAPTIONS:
        return _CAPTIONS[chart.kind]
    if chart.y == "tail_exponent":
        return f"The best power law's exponent against {chart.x}, whether or not one fits."
    name = quantity(chart)
    return f"{name[:1].upper()}{name[1:]} against {chart.x.replace(':', ',')}."


def _measures(results: StudyResults) -> list[Block]:
    """A table for each group, since groups may record different measures."""
    sections: list[Block] = []
    for group in results.manifest["groups"]:
        settings = results.scan("settings").filter(group=group["name"]).select("setting")
        table = Table.of(settings.collect(), most=_MOST_SETTINGS)
        names = [name for (name,) in table.rows]
        found = measure_summary(results, names)
        measures = found["measure"].unique().sort()
        cells = {
            (setting, measure): with_error(mean, error)
            for setting, measure, _, mean, error, *_ in found.rows()
        }
        rows = [[n.partition(":")[2], *(cells.get((n, m)) for m in measures)] for n in names]
        caption = f"Mean ± standard error. {table.caption}".strip()
        table = Table(["setting", *map(title_of, measures)], rows, caption)
        sections += [Section(group["title"], [table])] if found.height else []
    return sections


def _comparisons(results: StudyResults) -> Table:
    table = Table.of(results["comparisons"], most=_MOST_ROWS)
    rows = [
        [*_contrast(results, first, second), title_of(on), with_error(statistic, error), p]
        for first, second, on, _, _, statistic, error, p in table.rows
    ]
    caption = (
        "The statistic is the KS distance between mean degree CDFs, or else the first mean less "
        "the second. The p-value, marked at 0.05 or less, permutes whole graphs and is not "
        f"corrected for the number of tests. {table.caption}"
    )
    marked = frozenset((r, 5) for r, row in enumerate(table.rows) if row[-1] <= 0.05)
    return Table(["first", "second", "both", "on", "statistic", "p"], rows, caption.strip(), marked)


def _contrast(results: StudyResults, *settings: str) -> list[str]:
    """Each of two settings by its title and its own values, then the values that they share."""
    groups, _, values = zip(*(name.partition(":") for name in settings), strict=True)
    first, second = (text.split(",") for text in values)
    shared = [value for value in first if value in second]
    return [
        ", ".join([_titles(results)[group], *(value for value in own if value not in shared)])
        for group, own in zip(groups, (first, second), strict=True)
    ] + [", ".join(shared)]


def _titles(results: StudyResults) -> dict[str, str]:
    return {group["name"]: group["title"] for group in results.manifest["groups"]}


def _findings(results: StudyResults) -> list[Block]:
    phrases = "scale-free", "scale-free up to a cutoff", "not scale-free", "undecided"
    words = dict(zip(ANSWERS, phrases, strict=True))
    found: list[Block] = []
    for title, rows in _models(results):
        counts = {words[a]: count for a in words if (count := (rows["answer"] == a).sum())}
        parts = [f"{word} in {count:,}" for word, count in counts.items()]
        found.append(
            Text(f"{title}, {counted(rows.height, 'setting')}: {listed(parts)}.", "finding")
        )
    return found


def _models(results: StudyResults) -> list[tuple[str, pl.DataFrame]]:
    titles, groups = _titles(results), results.answers.group_by("group", maintain_order=True)
    return [(titles[name], rows) for (name,), rows in groups]


def _by_model(results: StudyResults) -> Table:
    rows = []
    for title, own in _models(results):
        counts = [int((own["answer"] == answer).sum()) for answer in ANSWERS]
        free = own.filter(pl.col("answer").is_in(ANSWERS[:2]))
        answer = "undecided"
        if free.height or counts[2]:
            answer = "in part" if free.height and counts[2] else "yes" if free.height else "no"
        if counts[3] and answer in ("yes", "no"):
            answer += ", where decided"
        ranges = _range(own["nodes"]), _range(free["exponent"]), _range(free["theory"])
        rows.append([title, answer, *counts, *ranges])
    headings = ["model", "answer", *ANSWERS, "at n", "exponent", "theory"]
    caption = (
        "Counts are of settings, and exponents are of those with a power law. Up to a cutoff: the "
        "power law ends abruptly, at a degree that grows as a power of n."
    )
    return Table(headings, rows, caption, frozenset((r, 1) for r in range(len(rows))))


def _answers(results: StudyResults) -> Table:
    answers, rows = results.answers, []
    for row in answers.head(_MOST_ROWS).iter_rows(named=True):
        earlier = f"{row['answer_at_smallest']} at {row['smallest']:,}"
        rows.append(
            [
                re.sub("[:,]", r"\g<0> ", row["process"]),
                row["answer"],
                row["nodes"],
                "/".join(str(row[verdict]) for verdict in VERDICTS),
                with_error(row["exponent"], row["standard_error"], 3),
                row["theory"],
                round(row["hub_growth"], 2),
                earlier if row["smallest"] < row["nodes"] else None,
            ]
        )
    caption = (
        "Runs are counted as scale-free / heavy-tailed / light-tailed / inconclusive, at the "
        f"largest n, and an answer takes {AGREEMENT:.0%} of them. The exponent is a mean ± its "
        "standard error. Hub growth is the power of n by which the largest degree grew from the "
        "smallest n; a power law makes it 1/(exponent - 1). An exponent above about 5 cannot be "
        "told from a light tail."
    ) + f" Showing {_MOST_ROWS} of {answers.height:,} rows." * (answers.height > _MOST_ROWS)
    headings = ["setting", "answer", "n", "runs", "exponent", "theory", "hub growth", "smallest n"]
    return Table(headings, rows, caption)


def _method(results: StudyResults) -> str:
    return (
        f"Each of the {results.cells:,} cells is an independent sample, drawn by netogeny "
        f"{results.manifest['netogeny']} from seed {results.seed}. Degrees, tails and ages of a "
        "directed model are of in-degrees; all other measures are of the simple undirected graph. "
        f"The report shows up to {MOST_PANELS} panels of up to {MOST_CURVES} curves, each from up "
        f"to {MOST_RUNS} runs; the tables beside it hold everything."
    )


def _range(values: pl.Series) -> str | None:
    known = values.cast(pl.Float64).drop_nans().sort()
    ends = dict.fromkeys(number(end, 3) for end in (*known.head(1), *known.tail(1)))
    return " to ".join(ends) or None


def _duration(seconds: float) -> str:
    units = {"h": 3600, "min": 60, "s": 1, "ms": 1e-3}
    unit = next((unit for unit, size in units.items() if seconds >= 2 * size), "ms")
    return f"{number(float(f'{seconds / units[unit]:.2g}'))} {unit}"


def _size(size: float) -> str:
    if size < 1e6:
        return "< 1 MB"
    return f"{size / 1e6:,.0f} MB" if size < 1e9 else f"{size / 1e9:,.1f} GB"
