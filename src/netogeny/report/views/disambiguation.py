"""The nodes that may be one, or two."""

from functools import partial

from netogeny.disambiguation.candidates import Disambiguation
from netogeny.report.blocks import Block, Figure, Section, Table, Text, layout
from netogeny.report.plots.disambiguation import candidate_scores

# Candidates of each kind that fit on a screen. The result's table has them all.
_SHOWN = 10


@layout.register
def _disambiguation(found: Disambiguation) -> Section:
    blocks: list[Block] = [
        Text(found.finding, "finding"),
        Figure(partial(candidate_scores, found), "The scores of the first candidates."),
    ]
    for table, caption in (
        (found.duplicates, "The first pairs that may be one node."),
        (found.conflations, "The first nodes that may be two, with their neighbours in each camp."),
    ):
        if table.height:
            blocks.append(Table.of(table.head(_SHOWN), caption))
    return Section("Disambiguation", [*blocks, Text(found.method, "note")])
