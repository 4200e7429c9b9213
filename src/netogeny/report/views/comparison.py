"""A network against its null models."""

import math
from functools import partial

from netogeny.core.phrases import counted, number, span
from netogeny.measures.registry import measure_named
from netogeny.nulls.comparison import Comparison
from netogeny.nulls.small_world import SmallWorld
from netogeny.report.blocks import Block, Figure, Section, Table, Text, cell, layout
from netogeny.report.plots.comparison import comparison as comparison_plot

_HEADINGS = ["measure", "observed", "model", "theory", "simulated", "95% range", "z", "p"]


@layout.register
def _comparison(comparison: Comparison) -> Section:
    rows = len(set(comparison.table["measure"]))
    figure = Figure(
        partial(comparison_plot, comparison),
        "The observed value (line) against each model's mean and 95% range.",
        size=(10, 1.0 + 0.32 * (len(comparison.models) + 1) * math.ceil(rows / 3)),
    )
    world = comparison.small_world
    verdict = [] if world is None else [_small_world(world)]
    return Section("Against models", [*comparison_blocks(comparison), figure, *verdict])


def comparison_blocks(comparison: Comparison) -> list[Block]:
    """The table, with the fitted models and every caveat below it."""
    rows: list[list[object]] = []
    marked, caveats, previous = set(), dict[str, None](), None
    for row in comparison.table.iter_rows(named=True):
        title, fixed = measure_named(row["measure"]).title, row["verdict"] == "fixed"
        first, previous = title != previous, title
        central = span((row["low"], row["high"]))
        if row["caveat"]:
            caveats[row["caveat"]] = None
        if row["verdict"] in ("higher", "lower"):
            marked |= {(len(rows), 6), (len(rows), 7)}
        rows.append(
            [
                *([title, row["observed"]] if first else ["", ""]),
                row["model"],
                cell(row["theory"]) + "*" * bool(row["caveat"]),
                row["mean"],
                "fixed by the null" if fixed else "no spread" if row["sd"] == 0 else central,
                None if math.isnan(row["z"]) else f"{row['z']:+,.1f}",
                None if math.isnan(row["p_value"]) else number(row["p_value"], 2),
            ]
        )
    fitted = "; ".join(model.spec for model in comparison.models.values())
    caption = (
        f"{counted(comparison.samples, 'graph')} from each model ({fitted}). Marked: the network "
        "departs from the model, each row tested on its own at 5%."
    )
    notes = list(comparison.notes)
    if caveats:
        notes.append("* " + " ".join(caveats))
    table = Table(_HEADINGS, rows, caption, frozenset(marked))
    return [table, *(Text(note, "note") for note in notes)]


@layout.register
def _small_world(world: SmallWorld) -> Section:
    rows = [
        ("average clustering", world.clustering_ratio, span(world.clustering_range), "2 or more"),
        ("mean distance", world.distance_ratio, span(world.distance_range), "2 or less"),
    ]
    headings = ["measure", "ratio to null", "95% range", "a small world has"]
    caption = f"The null is {world.samples:,} {world.null}."
    table = [] if world.verdict == "undefined" else [Table(headings, rows, caption)]
    return Section("Small world", [Text(world.finding, "finding"), *table])
