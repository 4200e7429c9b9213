"""The search for the hierarchy of blocks with the shortest description.

Blocks are merged in rounds, from one a node down, and nodes move between rounds (Peixoto, 2014).
The most promising partitions on that path get upper levels, by the same search on their blocks.
The best hierarchy is then annealed and split, and each change that shortens it is kept.

The constants trade time against length. They were set on 57 real networks of up to 25,000 edges.
"""

import math
from functools import partial

import numpy as np

from netogeny.blockmodel.hierarchy import (
    Hierarchy,
    Level,
    level_of,
    prices_of,
    stacked,
    total_length,
    without_gaps,
)
from netogeny.blockmodel.length import flat_length, tables
from netogeny.blockmodel.moves import Prices, Proposals, pair_off, sweep
from netogeny.blockmodel.multigraph import DEGREE, SIZE, Multigraph, contract, next_level
from netogeny.core.primitives.draws import stream_key
from netogeny.core.progress import stage
from netogeny.core.types import Array, Floats, Int32s, Int64s

# The share of the blocks that one round merges away, drawn from the cheapest `_ELIGIBLE` merges.
_SHRINK, _ELIGIBLE = 0.33, 0.8
# Proposals of every kind. Most blocks either link inwards or share neighbours with their like.
_MOVES = Proposals(tries=4, anywhere=0.1, one_step=0.35)
# The first rounds propose only what is two steps away, which keeps two sides of a network apart.
_FIRST_MOVES = Proposals(tries=4, anywhere=0.0, one_step=0.0)
# The least and the most proposals for each merge. There are more as the multigraph shrinks.
_MERGE_TRIES = 8, 32
# The heat of each sweep after a round of merges, at the lowest level and above.
# At a heat of 1, partitions are visited about as often as they are probable.
_ROUND, _QUICK_ROUND = np.array([1.1, 0.8, 0.5, 0]), np.zeros(1)
# The edge counts of more blocks than this outgrow the processor's cache, so their rounds are quick,
# and the walk back up a path stops at the first of them that does not help.
_MANY = 2000
# The heats for annealing a hierarchy, and for letting newly split blocks take shape.
_ANNEALING = np.concatenate([np.linspace(1.6, 0.3, 20), np.zeros(4)])
_SHAPING = np.concatenate([np.linspace(1.0, 0.3, 5), np.zeros(3)])
# Sweeps without heat stop once one gains less than this many nats a node.
_SETTLED = 0.002
# Blocks are split along those of the partition on the path that has this many times as many.
_FINER = 4
# A level with fewer nodes gets upper levels for only one partition on its path.
_SMALL = 40
# Larger partitions on a path are tried only if their numbers of blocks differ by this factor.
_SPACING = 1.4
# Prices are a dense matrix, so a hierarchy with more blocks at its second level is not refined.
_MOST_PRICED = 3000

# The prices of a level with none above it: no edge costs anything more.
_FREE = Prices(np.zeros(0, np.int32), np.zeros((1, 1)))
# Empty outputs, for a sweep that moves nodes and does not record the best merges.
_NO_TARGETS, _NO_CHANGES = np.zeros(0, np.int32), np.zeros(0)


def fit(graph: Multigraph, rng: np.random.Generator, guess: Int32s | None = None) -> Hierarchy:
    """Search for the hierarchy over `graph` with the shortest description.

    `guess` is a partition to try beside those that merging finds. Communities make a good one for
    roads and grids, where merging leaves ragged borders.
    """
    whole = [level_of(graph, np.zeros(graph.n, np.int32), 1)]
    if graph.n <= 2:
        return whole
    path = _merge_down(graph, total_length(whole), rng)
    best = _best_on(path, graph, rng)
    if guess is not None and 0 < guess.max() < _MANY:
        best = min(best, _best_on([guess], graph, rng), key=total_length)
    if graph.classes and best[1].blocks.n <= _MOST_PRICED:
        best = _improved(graph, best, path, rng)
    return min(whole, best, key=total_length)


def _merge_down(graph: Multigraph, one_block: float, rng: np.random.Generator) -> list[Int32s]:
    """Give ever coarser partitions, ending with the best for a hierarchy of only two levels.

    The length may rise in the first rounds, so a minimum counts only if it beats `one_block`.
    """
    edges, lowest = int(graph.totals[:, DEGREE].sum()) // 2, bool(graph.classes)
    level = level_of(graph, np.arange(graph.n, dtype=np.int32), graph.n)
    moves = _FIRST_MOVES if lowest else _MOVES
    path: list[Int32s] = []
    lengths: list[float] = []
    with stage("Merging blocks" if lowest else None, math.log(graph.n / 2)) as advance:
        while (count := level.blocks.n) > 2:
            targets, changes = _best_merges(graph, level.blocks, _FREE, moves, rng)
            if 2 * np.isfinite(changes).sum() < count and moves is _FIRST_MOVES:
                moves = _MOVES  # Most walks now end in the block where they began.
                continue
            order = changes.argsort()[: math.ceil(_ELIGIBLE * count)]
            block, blocks, _ = _merged(level, order, targets)
            heats = _ROUND if lowest and count <= _MANY else _QUICK_ROUND
            level = _settled(graph, block, blocks, _FREE, moves, heats, rng)
            path.append(level.block)
            lengths.append(level.length + flat_length(blocks.n, edges))
            advance(math.log(count / blocks.n))
            if min(lengths) < min(one_block, *lengths[-2:]):
                break
    return path[: lengths.index(min(lengths)) + 1]


def _best_on(path: list[Int32s], graph: Multigraph, rng: np.random.Generator) -> Hierarchy:
    """Walk back up the path while that helps, since upper levels make more blocks affordable.

    At an upper level the candidates get quick hierarchies and only the winner a full search, or
    the work would multiply from level to level.
    """
    patience = 2 if graph.classes else 1 if graph.n >= _SMALL else 0
    above = fit if graph.classes else _quick_fit
    found: list[Hierarchy] = []
    for block in reversed(path):
        count = int(block.max()) + 1
        if found and _SMALL < count < _SPACING * found[-1][0].blocks.n:
            continue
        level = level_of(graph, block, count)
        found.append([level, *above(next_level(level.blocks), rng)])
        lengths = [total_length(levels) for levels in found]
        if len(found) - 1 - lengths.index(min(lengths)) >= min(patience, 1 + (count <= _MANY)):
            break
    best = min(found, key=total_length)
    if graph.classes or best[0].blocks.n < _SMALL:
        return best
    return min(best, [best[0], *fit(next_level(best[0].blocks), rng)], key=total_length)


def _quick_fit(graph: Multigraph, rng: np.random.Generator) -> Hierarchy:
    """Take the last partition of each level's path, without walking back."""
    whole = [level_of(graph, np.zeros(graph.n, np.int32), 1)]
    if graph.n <= 2:
        return whole
    block = _merge_down(graph, total_length(whole), rng)[-1]
    level = level_of(graph, block, int(block.max()) + 1)
    return min(whole, [level, *_quick_fit(next_level(level.blocks), rng)], key=total_length)


def _improved(
    graph: Multigraph, best: Hierarchy, path: list[Int32s], rng: np.random.Generator
) -> Hierarchy:
    """Anneal, split the blocks in two ways, and anneal again, keeping what helps."""
    splits = None, partial(_along_path, path, rng), partial(_by_degree, graph), None
    with stage("Refining blocks", len(splits)) as advance:
        for halve in splits:
            if halve is None:
                trial = _refined(graph, best, _ANNEALING, rng)
            else:
                trial = _refined(graph, _split(graph, best, halve(best[0])), _SHAPING, rng)
            best = min(best, trial, key=total_length)
            advance(1)
    return best


def _refined(
    graph: Multigraph, levels: Hierarchy, heats: Floats, rng: np.random.Generator
) -> Hierarchy:
    """Move nodes and merge blocks at the upper levels' prices, and then refit those levels."""
    prices = prices_of(levels[1:])[0]
    lowest = _settled(graph, levels[0].block, levels[0].blocks, prices, _MOVES, heats, rng)
    levels = stacked(lowest, [level.block for level in levels[1:]])
    while (count := lowest.blocks.n) > 2:
        prices, saving = prices_of(levels[1:])
        targets, changes = _best_merges(graph, lowest.blocks, prices, _MOVES, rng)
        changes -= saving + math.log((graph.totals[:, SIZE].sum() - count + 1) / (count - 1))
        if not (paying := np.count_nonzero(changes < 0)):
            break
        order = changes.argsort()[:paying]
        block, blocks, kept = _merged(lowest, order, targets)
        prices = Prices(prices.parent[kept], prices.edge)
        lowest = _settled(graph, block, blocks, prices, _MOVES, heats[-2:], rng)
        merged = stacked(lowest, [prices.parent, *(level.block for level in levels[2:])])
        if total_length(merged) >= total_length(levels):
            break
        levels = merged
    return min(levels, [levels[0], *fit(next_level(levels[0].blocks), rng)], key=total_length)


def _split(graph: Multigraph, levels: Hierarchy, halves: Array) -> Hierarchy:
    """Split every block by the 0 or 1 of each node, and leave both halves under its parent."""
    block, used = without_gaps(2 * levels[0].block + halves)
    upper = [levels[1].block[used // 2], *(level.block for level in levels[2:])]
    return stacked(level_of(graph, block, len(used)), upper)


def _along_path(path: list[Int32s], rng: np.random.Generator, level: Level) -> Array:
    """Give each node 0 or 1 at random, but the same within each block of a finer partition."""
    finer = next((b for b in reversed(path) if b.max() >= _FINER * level.blocks.n), path[0])
    return rng.integers(2, size=finer.max() + 1)[finer]


def _by_degree(graph: Multigraph, level: Level) -> Array:
    """Mark the nodes whose degree is above the geometric mean of their block."""
    k = np.log1p(graph.totals[:, DEGREE] / graph.totals[:, SIZE])
    return k > (np.bincount(level.block, k) / np.bincount(level.block))[level.block] + 1e-9


def _settled(
    graph: Multigraph,
    block: Int32s,
    blocks: Multigraph,
    prices: Prices,
    moves: Proposals,
    heats: Floats,
    rng: np.random.Generator,
) -> Level:
    """Give the level after sweeps of node moves, leaving the one given as it was."""
    block, blocks = block.copy(), blocks._replace(totals=blocks.totals.copy())
    schedule = moves, heats, _SETTLED * graph.n, stream_key(rng)
    sweep(tables(), graph, block, blocks, prices, *schedule, _NO_TARGETS, _NO_CHANGES)
    return level_of(graph, block, blocks.n)


def _best_merges(
    graph: Multigraph,
    blocks: Multigraph,
    prices: Prices,
    moves: Proposals,
    rng: np.random.Generator,
) -> tuple[Int32s, Floats]:
    """Give each block's best partner, and the change in length, infinite if none was found."""
    least, most = _MERGE_TRIES
    tries = min(least * (len(graph.columns) + 1) // (len(blocks.columns) + 1), most)
    targets, changes = np.empty(blocks.n, np.int32), np.empty(blocks.n)
    schedule = moves._replace(tries=tries), np.zeros(1), 0.0, stream_key(rng)
    alone = np.arange(blocks.n, dtype=np.int32)
    sweep(tables(), blocks, alone, blocks, prices, *schedule, targets, changes)
    return targets, changes


def _merged(level: Level, order: Int64s, targets: Int32s) -> tuple[Int32s, Multigraph, Int32s]:
    """Give each node's block after `pair_off`, the blocks, and an old block for each of them."""
    merged, kept = np.full(level.blocks.n, -1, np.int32), np.empty(level.blocks.n, np.int32)
    most = round(_SHRINK * len(merged))
    least = most if len(merged) > _MANY else most // 3
    count = pair_off(order, targets, least, most, merged, kept)
    return merged.take(level.block), contract(level.blocks, merged, count), kept[:count]
