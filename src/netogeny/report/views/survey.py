"""Many networks, side by side."""

from dataclasses import replace
from functools import partial

from netogeny.report.blocks import Block, Figure, Section, Table, Text, layout
from netogeny.report.plots.survey import survey_map
from netogeny.surveys.result import Survey

# The columns and rows that fit a terminal, and the rows that a page can sort without delay.
_BRIEF = ("name", "group", "nodes", "mean_degree", "transitivity", "kind", "needed", "cluster")
_TERMINAL_ROWS, _PAGE_ROWS = 12, 1000


@layout.register
def _survey(found: Survey) -> Section:
    table = found.table
    blocks: list[Block] = [Text(found.finding, "finding")]
    if "cluster" in table and table["cluster"].count() > 1:
        caption = "The networks, by their traits. 1 is the usual variation within a real kind."
        blocks.append(Figure(partial(survey_map, found), caption, (5, 4)))
    if found.differences is not None and found.differences.height:
        caption = (
            "Size and mean degree have geometric means. An excess is over rewired copies: a "
            "difference, or a log ratio for the component, the core and the distance."
        )
        blocks.append(Table.of(found.differences, caption))
    if found.failures.height:
        blocks.append(Table.of(found.failures, "Not surveyed.", _TERMINAL_ROWS))
    whole = replace(Table.of(table, most=_PAGE_ROWS), sortable=True)
    blocks += [
        Table.of(table.select(name for name in _BRIEF if name in table), most=_TERMINAL_ROWS),
        Section("Every network and column", [whole], page_only=True),
        Text(found.method, "note"),
    ]
    return Section("Survey", blocks)
