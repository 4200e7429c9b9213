"""The hierarchy of blocks that describes a network most briefly."""

from functools import partial

from netogeny.blockmodel.inference import NestedBlocks
from netogeny.report.blocks import Figure, Section, Table, Text, layout
from netogeny.report.plots.nested_blocks import block_matrix

# Rows of the table of blocks. The result's `blocks` has them all.
_LISTED = 20


@layout.register
def _nested_blocks(found: NestedBlocks) -> Section:
    finding, method = Text(found.finding, "finding"), Text(found.method, "note")
    if (count := found.blocks.height) == 1:
        return Section("Blocks", [finding, method])
    figure = Figure(
        partial(block_matrix, found),
        "The share of pairs of nodes that are linked, between and within blocks. Lines divide the "
        "top blocks.",
        (5.0, 4.0),
    )
    table = Table(
        ["block", "parent", "nodes", "mean degree", "links inside", "main partner", "top node"],
        [
            (block, parent, nodes, round(k, 1), f"{inside:.0%}" if k else None, partner, str(hub))
            for block, parent, nodes, k, inside, partner, hub in found.blocks.head(_LISTED).rows()
        ],
        "The blocks." if count <= _LISTED else f"The largest {_LISTED} of {count:,} blocks.",
    )
    return Section("Blocks", [finding, figure, table, method])
