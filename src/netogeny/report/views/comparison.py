"""A network against its null models."""

import math
from collections.abc import Iterable
from functools import partial

from netogeny.core.phrases import counted, listed, number, span
from netogeny.measures.registry import measure_named
from netogeny.nulls.comparison_result import Comparison
from netogeny.report.blocks import Block, Figure, Section, Table, Text, cell, layout, present
from netogeny.report.plots.comparison import comparison as comparison_plot

_HEADINGS = ["measure", "observed", "model", "theory", "simulated", "95% range", "z", "p"]


@layout.register
def _comparison(comparison: Comparison) -> Section:
    rows = len(set(comparison.table["measure"]))
    figure = Figure(
        partial(comparison_plot, comparison),
        "The observed value (line) against each model's mean and 95% range. A dot is filled where "
        "the model reproduces the measure.",
        size=(
            min(2 + 3 * rows, 10),
            0.6 + 0.22 * (len(comparison.models) + 3) * math.ceil(rows / 3),
        ),
    )
    world = comparison.small_world
    return Section(
        "Against models",
        [
            Text(comparison.finding, "finding"),
            figure,
            *comparison_blocks(comparison),
            Text(comparison.method, "note"),
            *([] if world is None else [present(world)]),
        ],
    )


def comparison_blocks(comparison: Comparison) -> list[Block]:
    """Lay out the table, with the fitted models, every caveat and every reason below it."""
    rows: list[list[object]] = []
    marked, caveats, previous = set(), dict[str, None](), None
    undefined: dict[str, dict[str, None]] = {}
    least, titles = 2 / (comparison.samples + 1), comparison.titles
    for row in comparison.table.iter_rows(named=True):
        title, fixed = measure_named(row["measure"]).title, row["verdict"] == "fixed"
        first, previous = title != previous, title
        central = span((row["low"], row["high"]))
        if row["caveat"]:
            caveats[row["caveat"]] = None
        if row["reason"]:
            where = "" if math.isnan(row["observed"]) else f" against {titles[row['model']]}"
            undefined.setdefault(row["reason"], {})[title + where] = None
        if row["verdict"] in ("higher", "lower"):
            marked |= {(len(rows), 6), (len(rows), 7)}
        rows.append(
            [
                *([title, row["observed"]] if first else ["", ""]),
                titles[row["model"]],
                cell(row["theory"]) + "*" * bool(row["caveat"]),
                row["mean"],
                "fixed by the null" if fixed else "no spread" if row["sd"] == 0 else central,
                None if math.isnan(row["z"]) else f"{row['z']:+z,.1f}",
                None if fixed else p_value_cell(row["p_value"], least),
            ]
        )
    fitted = "; ".join(
        model.spec for label, model in comparison.models.items() if not label.startswith("+")
    )
    caption = (
        f"{counted(comparison.samples, 'graph')} from each model ({fitted}). Marked: the network "
        "departs from the model, each row tested on its own at 5%."
        + floor_note(comparison.table["p_value"], least, comparison.samples)
    )
    notes = [f"No verdict on {listed([*what])}: {why}." for why, what in undefined.items()]
    notes += comparison.notes
    if caveats:
        notes.append("* " + " ".join(caveats))
    table = Table(_HEADINGS, rows, caption, frozenset(marked))
    return [table, *(Text(note, "note") for note in notes)]


def p_value_cell(p: float, least: float) -> str:
    """Write a p-value for a table, as a bound if it is the `least` that its simulation can give."""
    return f"≤ {number(p, 2)}" if _at_floor(p, least) else cell(p, 2)


def floor_note(p_values: Iterable[float], least: float, samples: int) -> str:
    """Give the end of a caption that explains the bounds of `p_value_cell`, if there are any."""
    if not any(_at_floor(p, least) for p in p_values):
        return ""
    return f" p ≤ {number(least, 2)} is the least that {counted(samples, 'sample')} can show."


def _at_floor(p: float, least: float) -> bool:
    return p < 1 and math.isclose(p, least)
