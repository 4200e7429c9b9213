"""The nodes that lead in each centrality, beside what their degrees explain."""

from dataclasses import replace
from functools import partial

from netogeny.centrality.scoring import CENTRALITIES
from netogeny.centrality.standouts import KeyNodes
from netogeny.core.phrases import counted, with_error
from netogeny.report.blocks import Block, Figure, Later, Section, Table, Text, cell, layout
from netogeny.report.plots.nodes import centrality_by_degree

# The rows shown for each centrality after the first, which gets all its leaders.
_LATER_ROWS = 3
# The rows of the table that a page can sort without growing heavy.
_SORTABLE_ROWS = 200


@layout.register
def _key_nodes(found: KeyNodes) -> Section:
    blocks: list[Block] = [Text(found.finding, "finding")]
    names = found.leaders["centrality"].unique(maintain_order=True).to_list()
    if names:
        name = next((name for name in names if found.flagged.get(name)), names[0])
        caption = f"Each node's {CENTRALITIES[name]} against its degree."
        blocks.append(Figure(partial(centrality_by_degree, found, name), caption, (5.0, 4.0)))
        blocks.append(_leaders(found, name, None))
        blocks += [_leaders(found, other, _LATER_ROWS) for other in names if other != name]
        blocks.append(
            Section("Node table", [Later(partial(_sortable, found, name))], page_only=True)
        )
    return Section("Key nodes", [*blocks, *([Text(found.method, "note")] if found.method else [])])


def _sortable(found: KeyNodes, name: str) -> Table:
    """The nodes that lead in one centrality, the flagged first, without z-scores or errors."""
    keys = [column for column in ("flagged", name) if column in found.table.columns]
    top = found.table.sort(keys, descending=True, maintain_order=True).head(_SORTABLE_ROWS)
    hidden = [f"{each}_{part}" for each in CENTRALITIES for part in ("z", "error")]
    caption = ""
    if top.height < found.nodes:
        caption = f"The leading {top.height} of {found.nodes:,} nodes. `node_table` has them all."
    table = Table.of(top.drop(hidden, strict=False), caption, _SORTABLE_ROWS)
    return replace(table, sortable=True)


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
