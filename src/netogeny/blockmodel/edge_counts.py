"""The edge counts between blocks, as one small hash table a block, for moves to read and change.

A block's table also counts its nodes of each degree class, under the keys that follow the blocks'.
A table with a cell for every key has no collisions, so few blocks cost what a dense matrix would.
"""

from typing import NamedTuple

import numpy as np

from netogeny.blockmodel.multigraph import Integer, Multigraph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Int32s, Int64s

# The columns of `EdgeCounts.cells`. A key is stored plus 1, so that 0 marks a cell never used.
KEY, COUNT = 0, 1
# Odd, so that it permutes the keys modulo any power of two (Knuth's multiplicative hash).
_SCATTER = 2654435761
# A table has at least twice the cells that it starts by using, and this many more.
_SPARE = 8


class EdgeCounts(NamedTuple):
    """Block ``r`` has ``cells[starts[r]:starts[r + 1]]``, and can take ``room[r]`` new keys."""

    starts: Int64s
    cells: Int32s
    room: Int64s


@kernel
def edge_counts(blocks: Multigraph) -> EdgeCounts:
    """Put the rows of a multigraph of blocks into tables."""
    indptr, columns, counts, totals, classes = blocks
    n = len(totals)
    starts, room = np.zeros(n + 1, np.int64), np.zeros(n, np.int64)
    for r in range(n):
        cells = 1
        while cells < min(n + classes, 2 * (indptr[2 * r + 2] - indptr[2 * r]) + _SPARE):
            cells *= 2
        starts[r + 1] = starts[r] + cells
        room[r] = cells - 1 if cells < n + classes else 2 * cells
    table = EdgeCounts(starts, np.zeros((starts[n], 2), np.int32), room)
    for r in range(n):
        for j in range(indptr[2 * r], indptr[2 * r + (2 if classes else 1)]):
            add(table, r, columns[j] + (0 if j < indptr[2 * r + 1] else n), np.int64(counts[j]))
    return table


@no_refcounts
@kernel
def find(table: EdgeCounts, r: Integer, key: Integer) -> np.uint64:
    """Give the cell of block `r` that has `key`, or else an unused one, whose count is 0."""
    start = table.starts[np.uint64(r)]
    mask, place = table.starts[np.uint64(r + 1)] - start - 1, key * _SCATTER
    while True:
        cell = np.uint64(start + (place & mask))
        if (table.cells[cell, KEY] == key + 1) | (table.cells[cell, KEY] == 0):
            return cell
        place += 1


@no_refcounts
@kernel
def add(table: EdgeCounts, r: Integer, key: Integer, amount: Integer) -> None:
    """Change a count of block `r`, which must have room if `key` is new to it."""
    cell = find(table, r, key)
    table.room[np.uint64(r)] -= table.cells[cell, KEY] == 0
    table.cells[cell, KEY] = key + 1
    table.cells[cell, COUNT] += amount
