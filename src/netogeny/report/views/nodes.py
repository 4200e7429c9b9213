"""The nodes that lead in each centrality, beside what their degrees explain."""

from functools import partial

from netogeny.centrality.scoring import CENTRALITIES
from netogeny.centrality.standouts import KeyNodes
from netogeny.core.phrases import counted, with_error
from netogeny.report.blocks import Block, Figure, Section, Table, Text, cell, layout
from netogeny.report.plots.nodes import centrality_by_degree

# The rows shown for each centrality after the first, which gets all its leaders.
_LATER_ROWS = 3


@layout.register
def _key_nodes(found: KeyNodes) -> Section:
    blocks: list[Block] = [Text(found.finding, "finding")]
    names = found.leaders["centrality"].unique(maintain_order=True).to_list()
    if names:
        name = next((name for name in names if found.flagged.get(name)), names[0])
        caption = f"Each node's {CENTRALITIES[name]} against its degree."
        blocks.append(Figure(partial(centrality_by_degree, found, name), caption, (5.0, 4.0)))
        blocks += [_leaders(found, each, None if each == name else _LATER_ROWS) for each in names]
    return Section("Key nodes", [*blocks, *([Text(found.method, "note")] if found.method else [])])


def _leaders(found: KeyNodes, name: str, most: int | None) -> Table:
    rows = found.leaders.filter(centrality=name).to_dicts()[:most]
    headings = ["node", "degree", CENTRALITIES[name], "expected", "ratio", "p"]
    cells = [
        (
            row["node"],
            row["degree"],
            with_error(row["value"], row["error"]),
            cell(row["expected"]),
            cell(row["ratio"], 3),
            cell(row["p"], 2),
        )
        for row in rows
    ]
    if name not in found.flagged:
        return Table(headings[:3], [row[:3] for row in cells], "The highest values.")
    caption = "The highest values. No node is flagged."
    if count := found.flagged[name]:
        caption = f"{counted(count, 'node')} flagged (marked), by excess over the expected value."
    marked = frozenset((i, 4) for i, row in enumerate(rows) if row["flagged"])
    return Table(headings, cells, caption, marked)
