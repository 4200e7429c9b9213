"""The steps that searches need."""

from functools import partial

from netogeny.core.phrases import percent, span
from netogeny.navigation.search import Navigation
from netogeny.report.blocks import Figure, Section, Text, layout
from netogeny.report.plots.navigation import search_steps
from netogeny.report.views.standings import beside_nulls


@layout.register
def _navigation(found: Navigation) -> Section:
    rows = found.table.to_dicts()
    leading = [
        (row["strategy"], row["steps"], span((row["low"], row["high"])), percent(row["found"]))
        for row in rows
    ]
    return Section(
        "Search",
        [
            Text(found.finding, "finding"),
            Figure(partial(search_steps, found), "Targets found after each number of steps."),
            beside_nulls(["strategy", "median steps", "95%", "found"], leading, rows),
            Text(found.method, "note"),
        ],
    )
