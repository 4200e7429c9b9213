"""Moves of one node between blocks, and merges of two blocks, at one level of a hierarchy.

Targets are proposed by short random walks, which find blocks that link alike whether or not they
link to each other (Peixoto, 2014). A merge is the move of a node that is a whole block.
"""

from typing import NamedTuple

import numpy as np

from netogeny.blockmodel.edge_counts import COUNT, KEY, EdgeCounts, add, edge_counts, find
from netogeny.blockmodel.length import Tables, block_length, log_factorial, log_multisets
from netogeny.blockmodel.multigraph import DEGREE, LOOPS, SIZE, Integer, Multigraph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.draws import uniform
from netogeny.core.types import Floats, Int32s, Int64s

# A smaller gain, in nats, may be rounding.
_ROUNDING = 1e-7


class Prices(NamedTuple):
    """An edge between blocks r and s costs the levels above ``edge[parent[r], parent[s]]``."""

    parent: Int32s
    edge: Floats


class Proposals(NamedTuple):
    """How many blocks a node tries, and the shares drawn at random and from its neighbours.

    The rest are the blocks of nodes two steps away. If there are few blocks, all are tried.
    """

    tries: int
    anywhere: float
    one_step: float


class _State(NamedTuple):
    """A partition under change, and the node in hand: its `keys`, with their counts in `tally`."""

    block: Int32s
    totals: Int64s
    table: EdgeCounts
    reach: Int64s
    keys: Int64s
    tally: Int64s
    tried: Int64s


@kernel
def sweep(
    known: Tables,
    graph: Multigraph,
    block: Int32s,
    blocks: Multigraph,
    prices: Prices,
    proposals: Proposals,
    heats: Floats,
    enough: float,
    key: np.uint64,
    targets: Int32s,
    changes: Floats,
) -> None:
    """Offer every node the best of `tries` proposals, once for each of `heats`.

    `block` is changed in place, and no block is emptied. A move that lengthens the description by
    ``d`` is taken with chance ``exp(-d / heat)``. Sweeps without heat end once one gains less than
    `enough`. If `targets` is not empty nothing moves: each node's best target is written there,
    and the change of length that it would make in `changes`.
    """
    count, n = len(blocks.totals), len(block)
    width, reach = count + graph.classes, np.zeros(len(graph.counts) + 1, np.int64)
    for j in range(len(graph.counts)):
        reach[j + 1] = reach[j] + graph.counts[j]
    totals, table = blocks.totals, edge_counts(blocks)
    keys, tally = np.zeros(width + 1, np.int64), np.zeros(width, np.int64)
    state = _State(block, totals, table, reach, keys, tally, np.zeros(count, np.int64))
    visit = np.int64(0)
    for heat in heats:
        gained = 0.0
        for v in range(n):
            visit += 1
            if not len(targets) and totals[block[v], SIZE] == graph.totals[v, SIZE]:
                continue
            target, change, linked, listed = _best_move(
                known, graph, state, prices, v, proposals, key, visit
            )
            if len(targets):
                targets[v], changes[v] = target, change
            elif change < -_ROUNDING or (
                change < 20 * heat and uniform(key, -int(visit)) < np.exp(-change / heat)
            ):
                gained -= change * _move(graph, state, v, target, linked, listed)
            for i in range(listed):
                tally[keys[i]] = 0
        if heat == 0 and gained < enough:
            break


@no_refcounts
@kernel
def _best_move(
    known: Tables,
    graph: Multigraph,
    state: _State,
    prices: Prices,
    v: Integer,
    proposals: Proposals,
    key: np.uint64,
    visit: Integer,
) -> tuple[Integer, float, Integer, Integer]:
    """Give the best other block proposed and the change of length, with what `_gather` gave."""
    own, count = np.int64(state.block[v]), len(state.totals)
    best, least, staying, linked, listed = own, np.inf, 0.0, np.int64(0), np.int64(0)
    state.tried[own], tries = visit, proposals.tries
    for attempt in range(min(tries, count)):
        s, counter = np.int64(attempt), visit * tries + attempt
        if count > tries:
            s = _propose(graph, state, proposals, v, key, counter)
        if state.tried[s] == visit:
            continue
        state.tried[s] = visit
        if best == own:
            linked, listed = _gather(graph, state, v)
            staying = _joining(known, graph, state, prices, v, own, linked, listed)
        change = _joining(known, graph, state, prices, v, s, linked, listed) - staying
        if change < least:
            best, least = s, change
    return best, least, linked, listed


@no_refcounts
@kernel
def _propose(
    graph: Multigraph,
    state: _State,
    proposals: Proposals,
    v: Integer,
    key: np.uint64,
    counter: Integer,
) -> np.int64:
    first = int(3 * counter)
    kind = uniform(key, first)
    if kind < proposals.anywhere or graph.indptr[2 * v] == graph.indptr[2 * v + 1]:
        return np.int64(uniform(key, first + 1) * len(state.totals))
    for step in range(1, 2 if kind < proposals.anywhere + proposals.one_step else 3):
        low, high = graph.indptr[np.uint64(2 * v)], graph.indptr[np.uint64(2 * v + 1)]
        ends = graph.totals[np.uint64(v), DEGREE] - graph.totals[np.uint64(v), LOOPS]
        end = int(uniform(key, first + step) * ends)
        if ends == high - low:  # No edge is repeated.
            low += end
        else:
            end += state.reach[low]
            while high - low > 1:
                middle = (low + high) >> 1
                before = state.reach[np.uint64(middle)] <= end
                low, high = middle if before else low, high if before else middle
        v = np.int64(graph.columns[np.uint64(low)])
    return np.int64(state.block[np.uint64(v)])


@no_refcounts
@kernel
def _gather(graph: Multigraph, state: _State, v: Integer) -> tuple[np.int64, np.int64]:
    """Tally the blocks that `v` links to, then its degree classes. Say where each list ends."""
    indptr, columns, counts, _, classes = graph
    keys, tally, linked = state.keys, state.tally, np.int64(0)
    for j in range(np.uint64(indptr[2 * v]), np.uint64(indptr[2 * v + 1])):
        t = np.uint32(state.block[np.uint32(columns[j])])
        keys[np.uint64(linked)] = t
        linked += tally[t] == 0
        tally[t] += counts[j]
    listed = linked
    for j in range(indptr[2 * v + 1], indptr[2 * v + (2 if classes else 1)]):
        keys[listed] = len(state.totals) + columns[j]
        tally[keys[listed]] = counts[j]
        listed += 1
    return linked, listed


@no_refcounts
@kernel
def _joining(
    known: Tables,
    graph: Multigraph,
    state: _State,
    prices: Prices,
    v: Integer,
    s: Integer,
    linked: Integer,
    listed: Integer,
) -> float:
    """Give the length added by putting `v` into block `s`, counted from a state without `v`."""
    block, totals, table, _, keys, tally, _ = state
    own, classes, cells = block[v], graph.classes, table.cells
    size, degree, loops = graph.totals[v, SIZE], graph.totals[v, DEGREE], graph.totals[v, LOOPS]
    home, inside = np.int64(s == own), loops + 2 * tally[s]
    had = totals[s, SIZE] - home * size
    ends, within = totals[s, DEGREE] - home * degree, totals[s, LOOPS] - home * inside
    cost = block_length(known, classes, had + size, ends + degree, within + inside)
    cost -= block_length(known, classes, had, ends, within)
    for i in range(listed):
        t = keys[i]
        if t != s:
            added = tally[np.uint64(t)]
            edges = cells[find(table, s, t), COUNT] - home * added - (t == own) * tally[s]
            if classes:
                cost += log_factorial(known, edges) - log_factorial(known, edges + added)
            else:
                pairs = (had + size) * (totals[t, SIZE] - (t == own) * size)
                cost += log_multisets(known, pairs, edges + added)
                cost -= log_multisets(known, pairs, edges)
    if not classes:  # A larger block has more places for all of its edges.
        for cell in range(table.starts[s], table.starts[s + 1]):
            if cells[cell, COUNT]:
                t = cells[cell, KEY] - 1
                edges = cells[cell, COUNT] - home * tally[t] - (t == own) * tally[s]
                other = totals[t, SIZE] - (t == own) * size
                cost += log_multisets(known, (had + size) * other, edges)
                cost -= log_multisets(known, had * other, edges)
    if len(prices.edge) > 1:
        parent, price = prices.parent, prices.edge[prices.parent[s]]
        cost += loops / 2 * price[parent[s]]
        for i in range(linked):
            cost += tally[keys[i]] * price[parent[keys[i]]]
    return cost


@no_refcounts
@kernel
def _move(
    graph: Multigraph, state: _State, v: Integer, s: Integer, linked: Integer, listed: Integer
) -> bool:
    """Move the node in hand to block `s`, unless a table is too full. Say whether it moved."""
    block, totals, table, _, keys, tally, _ = state
    own, room = np.int64(block[v]), table.room
    for i in range(linked):
        if not room[keys[i]]:
            return False
    if room[s] < listed:
        return False
    for sign in range(-1, 2, 2):
        r = own if sign < 0 else s
        for i in range(listed):
            if keys[i] != r:
                add(table, r, keys[i], sign * tally[keys[i]])
                if i < linked:
                    add(table, keys[i], r, sign * tally[keys[i]])
        for column in range(3):
            totals[r, column] += sign * graph.totals[v, column]
        totals[r, LOOPS] += sign * 2 * tally[r]
    block[v] = s
    return True


@kernel
def pair_off(
    order: Int64s, targets: Int32s, least: int, most: int, merged: Int32s, kept: Int32s
) -> int:
    """Merge at `most` so many blocks in `order` into their `targets`.

    A block merges once, since the gain of a second merge was not measured. Only if too many want
    the same partner, as round a hub, do they join it all the same, to make up `least`.
    Writes each block's new number to `merged`, and to `kept` one old block for each new one.
    Gives the number of new blocks.
    """
    count = 0
    for r in order:
        s = targets[r]
        if count < most and r != s and merged[r] < 0 and merged[s] < 0:
            merged[r] = merged[s] = count
            kept[count] = s
            count += 1
    wanted = least - count
    for r in order:
        if wanted > 0 and merged[r] < 0 <= merged[targets[r]]:
            merged[r] = merged[targets[r]]
            wanted -= 1
    for r in range(len(merged)):
        if merged[r] < 0:
            merged[r], kept[count] = count, r
            count += 1
    return count
