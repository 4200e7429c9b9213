"""Nested partitions with their description lengths, and what the upper levels charge the lowest."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from netogeny.blockmodel.length import level_length, tables
from netogeny.blockmodel.moves import Prices
from netogeny.blockmodel.multigraph import LOOPS, SIZE, Multigraph, contract, next_level
from netogeny.core.types import Array, Floats, Int32s


class Level(NamedTuple):
    """Each node's block, the multigraph of those blocks, and the level's length in nats."""

    block: Int32s
    blocks: Multigraph
    length: float


# Levels from the lowest up. The nodes of each are the blocks of the last. The top has one block.
Hierarchy: TypeAlias = list[Level]


def total_length(levels: Hierarchy) -> float:
    """Add up the levels' lengths. The full description also has `length.remainder`."""
    return sum(level.length for level in levels)


def level_of(graph: Multigraph, block: Int32s, count: int) -> Level:
    """Measure a partition into `count` blocks, none of them empty."""
    blocks = contract(graph, block, count)
    return Level(block, blocks, level_length(tables(), blocks))


def without_gaps(block: Array) -> tuple[Int32s, Array]:
    """Renumber blocks to leave none empty. Give the new numbers, and each new block's old one."""
    present = np.bincount(block) > 0
    return (present.cumsum(dtype=np.int32) - 1).take(block), present.nonzero()[0]


def stacked(lowest: Level, partitions: Sequence[Array]) -> Hierarchy:
    """Put `partitions` above a level, up to the first with one block, and drop any empty blocks."""
    levels, used = [lowest], np.arange(lowest.blocks.n)
    for partition in partitions:
        if len(used) == 1:
            break
        block, used = without_gaps(partition[used])
        levels.append(level_of(next_level(levels[-1].blocks), block, len(used)))
    return levels


def prices_of(upper: Hierarchy) -> tuple[Prices, Floats]:
    """Give what these levels charge for an edge, and what they save on losing each of their nodes.

    An upper level's length is concave in each edge count, so to charge its slope errs on the safe
    side. The saving leaves out the rarer gain of emptying a block above.
    """
    from scipy.special import betaln

    price, parent = np.zeros((1, 1)), np.zeros(1, np.int32)
    for level in reversed(upper):
        indptr, columns, counts, totals, _ = level.blocks
        size, edges = totals[:, SIZE], np.diag(totals[:, LOOPS] / 2)
        edges[np.arange(len(size)).repeat(np.diff(indptr[::2])), columns] = counts
        pairs = np.outer(size, size) - np.diag(size * (size - 1) / 2)
        price = np.log((pairs + edges - 0.5) / (edges + 0.5)) + price[parent][:, parent]
        parent = level.block
    fewer = np.maximum(pairs - size, 1)
    ways = betaln(fewer, edges + 1) - betaln(pairs, edges + 1)
    ways += np.log((fewer + edges) / (pairs + edges))
    nodes = len(parent)
    saving = ways.sum(axis=1) + np.log(nodes / size * nodes / (nodes - len(size) + 1))
    return Prices(parent, price), saving[parent]
