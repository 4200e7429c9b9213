"""How a network was read."""

from netogeny.core.phrases import listed
from netogeny.io.inspection import Inspection
from netogeny.report.blocks import Block, Section, Table, Text, layout


@layout.register
def _inspection(found: Inspection) -> Section:
    blocks: list[Block] = [Text(found.finding, "finding")]
    blocks += map(Text, found.provenance.sentences())
    if found.node_attributes:
        blocks.append(Text(f"Nodes have {listed([*map(repr, found.node_attributes)])}."))
    if found.first_rows:
        numbers, *rows = found.first_rows
        blocks.append(Table([f"column {k}" for k in numbers], rows, "The first rows of the table"))
    blocks.append(Table(found.table.columns, found.table.rows(), "The first edges, as read"))
    return Section(found.provenance.source or "Reading", blocks)
