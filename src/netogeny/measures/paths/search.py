"""Breadth-first search from many sources: 512 at once as bit masks, or one by one.

Searches share work when they reach a node at the same level, so sources are batched with their
near neighbours. Where they would share little, as on a ring, they run singly.
"""

import math
from collections.abc import Iterable

import numpy as np

from netogeny.core.adjacency import Adjacency
from netogeny.core.kernel import inlined, kernel
from netogeny.core.limits import require_memory
from netogeny.core.parallel import parallel_map, thread_count
from netogeny.core.primitives.intrinsics import prefetch, trailing_zeros
from netogeny.core.primitives.lanes import FEW_LANES, LANES, count, lane_rows, load, store
from netogeny.core.types import Array, Bools, Floats, Int32s, Int64s
from netogeny.measures.paths.fronts import arc_list
from netogeny.measures.paths.search_graph import SearchGraph, search_once
from netogeny.measures.paths.sources import batch_tasks, summed

# One level of a shared search costs about this many single searches, and it runs at least this
# many full levels more than the spread of its sources suggests.
_COST_OF_A_LEVEL = 1.5
_EXTRA_LEVELS = 4
# Counted in visits to a node or an arc, of which a core makes about 10^9 a second.
_WORK_WORTH_A_THREAD = 2e6
_WORK_A_TASK = 3e8
# Gathering a batch looks at no more than this many arcs for each node that it finds.
_ARCS_TO_FIND_A_NODE = 16
# Up to this many nodes, full rows fit in the cache, and short ones would not repay compiling.
_NODES_IN_CACHE = 8192
# Rows of bits: the lanes in use, one for each bit of a weight, and one to spare.
_PLANES = 34
_NO_TABLE = np.empty((0, 0), np.int32)
_NO_LIST = np.empty(0, np.int32)
_NO_SUMS = np.empty((0, 0))

SUMS = 5
"""What `Search.sums` adds up for each node: 1, d, d^2, 1/d and 1/d^2 for a source at distance d."""
FEWEST_VISITS = (1 + _EXTRA_LEVELS) * _COST_OF_A_LEVEL
"""The least work of a full batch, for each node and arc of a connected graph."""
SEARCH_BYTES = 160
"""What one thread's searches take for each node."""


def grouped(renumbered: SearchGraph, width: int = LANES, sources: float = math.inf) -> Int32s:
    """Order all nodes so that each run of `width` is compact, and components stay in order.

    That is not worth the time if so few will be `sources` that most runs have none.
    """
    order = np.arange(renumbered.n, dtype=np.int32)
    if width < renumbered.n < width * sources / 2:
        taken = np.zeros(renumbered.n, np.bool_)
        met_from, queue = np.full((2, renumbered.n), -1, np.int32)
        _gather_balls(renumbered.indptr, renumbered.indices, width, taken, met_from, queue, order)
    return order


class Search:
    """Searches from `sources`, which come in the order of their components, in batches of 512.

    `work` estimates the visits that they will take. Each pair of a source and a node counts as
    the product of their weights. In a directed graph, `one_way` lists the out-neighbours and the
    in-neighbours, and `renumbered` ignores direction.
    """

    def __init__(
        self,
        renumbered: SearchGraph,
        sources: Int32s,
        weight: Int64s | None = None,
        one_way: tuple[Adjacency, Adjacency] | None = None,
    ) -> None:
        self.renumbered, self.sources, self.weight = renumbered, sources, weight
        self.plan = np.empty((-(-len(sources) // LANES), 3), np.int64)
        seen = np.zeros(renumbered.n, np.int32)
        self.work = _plan(
            renumbered.indptr, renumbered.level, renumbered.bounds, sources, seen, self.plan
        )
        both_ways = Adjacency(renumbered.indptr, renumbered.indices)
        self.out, self.into = one_way or (both_ways, both_ways)
        if one_way:  # A single search looks back along edges, so it cannot follow direction.
            self.plan[:, 2] = True

    def pairs(self, among: Int32s = _NO_TABLE, furthest: Int32s = _NO_LIST) -> Int64s:
        """Count the pairs at each distance, up to the largest.

        If given, `furthest` takes each source's eccentricity and, for one batch, `among` the
        distances between the sources.
        """
        n, batches = self.renumbered.n, len(self.plan)
        require_memory(SEARCH_BYTES * n, f"searching {n:,} nodes")
        tasks = 1 if self.work < _WORK_WORTH_A_THREAD else thread_count()
        tasks = min(batches, tasks * int(1 + self.work / tasks / _WORK_A_TASK))
        found = parallel_map(
            lambda part: self._run(range(part, batches, tasks), among, furthest, _NO_SUMS),
            range(tasks),
            label="Distances" if self.work > _WORK_A_TASK and tasks > 1 else None,
            memory=SEARCH_BYTES * n,
        )
        return added(found)

    def sums(self) -> Floats:
        """Give each node its `SUMS` over the sources that reach it. At d = 0, 1/d counts as 0."""
        n = self.renumbered.n

        def run(batches: list[slice]) -> Floats:
            sums = np.zeros((n, SUMS))
            self._run([span.start // LANES for span in batches], _NO_TABLE, _NO_LIST, sums)
            return sums

        tasks = batch_tasks(self.sources, LANES, self.work, 8 * SUMS * n)
        return summed(run, tasks, self.work, (SEARCH_BYTES + 8 * SUMS) * n, "Distances")

    def _run(self, batches: Iterable[int], among: Int32s, furthest: Int32s, sums: Floats) -> Int64s:
        n = self.renumbered.n
        weight = np.ones(n, np.int64) if self.weight is None else self.weight
        pairs, depth = np.zeros(n + 1, np.int64), 0
        rows, marks, listed = _NO_TABLE, np.empty((4, n + 1), np.int32), arc_list(n)
        lanes = FEW_LANES if len(self.sources) <= FEW_LANES and n > _NODES_IN_CACHE else LANES
        history = marks[2:].reshape(-1)
        if len(among):
            marks[0] = -1
            marks[0, self.sources] = np.arange(len(among))
        for number in batches:
            low, high, together = self.plan[number].tolist()
            span = slice(number * LANES, (number + 1) * LANES)
            given: tuple = *self.out, self.sources[span], low, high, weight, pairs, marks
            given += among, furthest[span], sums
            if together and not len(rows):
                rows, stamp = lane_rows(2 * n + _PLANES, lanes), np.full(n, -1, np.int32)
            if together:
                depth = max(
                    depth,
                    _search_together(
                        rows, rows.view(np.uint64), stamp, history, *self.into, *given
                    ),
                )
            else:
                depth = max(depth, _search_singly(listed, *given))
        return pairs[: depth + 1].copy()


def added(counts: Iterable[Array]) -> Array:
    """Add counts by distance that end at different distances, into the longest of them."""
    longest, *others = sorted(counts, key=len, reverse=True)
    for part in others:
        longest[: len(part)] += part
    return longest


@kernel
def _plan(
    indptr: Int64s, level: Int32s, bounds: Int32s, sources: Int32s, seen: Int32s, plan: Int64s
) -> float:
    """Give each batch the range of nodes that it can reach, and whether to search it together."""
    work, last = 0.0, 0
    for number in range(len(plan)):
        batch, first, arrivals = sources[LANES * number : LANES * (number + 1)], last, _EXTRA_LEVELS
        while bounds[first + 1] <= batch[0]:
            first += 1
        while bounds[last + 1] <= batch[-1]:
            last += 1
        for i in range(len(batch)):
            arrivals += seen[level[batch[i]]] <= number
            seen[level[batch[i]]] = number + 1
        low, high = bounds[first], bounds[last + 1]
        together, singly = arrivals * _COST_OF_A_LEVEL, len(batch) / (last - first + 1)
        plan[number, 0], plan[number, 1], plan[number, 2] = low, high, together <= singly
        work += (high - low + indptr[high] - indptr[low]) * min(together, singly)
    return work


@kernel
def _gather_balls(
    indptr: Int64s,
    indices: Int32s,
    width: int,
    taken: Bools,
    met_from: Int32s,
    queue: Int32s,
    order: Int32s,
) -> None:
    """Fill each run of `width` places in `order` with the nodes not yet taken nearest a seed."""
    placed = 0
    for seed in range(len(taken)):
        if taken[seed]:
            continue
        full, head, tail = placed - placed % width + width, 0, 1
        taken[seed], order[placed], met_from[seed], queue[0] = True, seed, seed, seed
        placed += 1
        allowance = _ARCS_TO_FIND_A_NODE
        while head < tail and placed < full and allowance > 0:
            v = queue[head]
            head += 1
            for j in range(indptr[v], indptr[v + 1]):
                u = indices[j]
                allowance -= 1
                if placed == full or allowance < 0:
                    break
                if met_from[u] != seed:
                    met_from[u], queue[tail] = seed, u
                    tail += 1
                    if not taken[u]:
                        taken[u], order[placed] = True, u
                        placed, allowance = placed + 1, allowance + _ARCS_TO_FIND_A_NODE


@inlined
@kernel
def _add_to_sums(sums: Floats, node: np.uint32, distance: int | np.int64, sources: int) -> None:
    d, count = float(distance), float(sources)
    inverse = 1 / d if distance else 0.0
    sums[node, 0] += count
    sums[node, 1] += count * d
    sums[node, 2] += count * d * d
    sums[node, 3] += count * inverse
    sums[node, 4] += count * inverse * inverse


@kernel
def _search_singly(
    listed: Array,
    indptr: Int64s,
    indices: Int32s,
    batch: Int32s,
    low: int,
    high: int,
    weight: Int64s,
    pairs: Int64s,
    marks: Int32s,
    among: Int32s,
    furthest: Int32s,
    sums: Floats,
) -> int:
    distance, queue, ends = marks[1], marks[2], marks[3]
    depth, weighted = 0, False
    for v in range(low, high):
        weighted |= weight[np.uint64(v)] != 1
    for i in range(len(batch)):
        source = np.int64(batch[i])
        last = search_once(indptr, indices, source, low, high, distance, queue, ends, listed)
        depth, own = max(depth, last), weight[batch[i]]
        if len(furthest):
            furthest[i] = last
        for other in range(len(among)):
            among[i, other] = distance[batch[other]]
        for place in range(ends[last] if len(sums) else 0):
            _add_to_sums(sums, np.uint32(queue[place]), np.int64(distance[queue[place]]), own)
        if weighted:
            for place in range(ends[last]):
                node = np.uint32(queue[place])
                pairs[np.uint32(distance[node])] += own * weight[node]
        else:
            pairs[0] += 1
            for level in range(last):
                pairs[level + 1] += ends[level + 1] - ends[level]
    return depth


@kernel
def _search_together(
    rows: Array,
    words: Array,
    stamp: Int32s,
    history: Int32s,
    into_indptr: Int64s,
    into_indices: Int32s,
    indptr: Int64s,
    indices: Int32s,
    batch: Int32s,
    low: int,
    high: int,
    weight: Int64s,
    pairs: Int64s,
    marks: Int32s,
    among: Int32s,
    furthest: Int32s,
    sums: Floats,
) -> int:
    """Row v of `reach` holds the sources within `level` of v; `grown` runs one level ahead.

    They are parts of `rows`, and `words` is the same memory as 64-bit words. Both start and end as
    zeros, and `stamp`, the last level at which a node was told any news, as -1. `history` lists the
    nodes that were active, while they are under n, so that short searches are quickly undone.
    """
    n, heaviest = len(weight), 0
    # Plane 0 has the lanes in use; plane b + 1 those whose source has bit b in its weight less 1.
    reach, grown, planes = rows[:n], rows[n : 2 * n], rows[2 * n :]
    lane, touched, logged = marks[0], marks[1], 0
    nobody = load(planes, 0) & 0
    for plane in range(_PLANES):
        store(planes, plane, nobody)
    for i in range(len(batch)):
        words[n + batch[i], i >> 6] = mask = np.uint64(1 << (i & 63))
        touched[i], bits, plane = batch[i], 2 * weight[batch[i]] - 1, 0
        while bits:
            words[2 * n + plane, i >> 6] |= mask * np.uint64(bits & 1)
            heaviest = max(heaviest, plane)
            bits, plane = bits >> 1, plane + 1
    everyone, last_arc = load(planes, 0), np.int64(len(indices) - 1)
    n_touched, level, depth, open_arcs = len(batch), 0, 0, indptr[high] - indptr[low]
    while n_touched:
        n_active = active_arcs = found = 0
        moving, active = nobody, history[logged:]
        for i in range(n_touched):
            v = np.uint32(touched[np.uint64(i)])
            before, now = load(reach, v), load(grown, v)
            new = before ^ now
            sources = count(new)
            for bit in range(heaviest):
                sources += count(new & load(planes, bit + 1)) << bit
            if len(among) and lane[v] >= 0:
                for word in range(words.shape[1]):
                    arrived = words[v, word] ^ words[n + v, word]
                    while arrived:
                        among[lane[v], 64 * word + trailing_zeros(arrived)] = level
                        arrived &= arrived - np.uint64(1)
            if len(sums):
                _add_to_sums(sums, v, level, sources)
            store(reach, v, now)
            moving = moving | new
            found += sources * weight[v]
            arcs = (indptr[np.uint64(v + 1)] - indptr[v]) * (sources > 0)
            active[np.uint64(n_active)] = v
            n_active += sources > 0
            active_arcs += arcs
            finished = (now == everyone) & (sources > 0)
            open_arcs -= (into_indptr[np.uint64(v + 1)] - into_indptr[v]) * finished
        pairs[level] += found
        logged = min(logged + n_active, n)
        depth = level if n_active else depth
        store(planes, _PLANES - 1, moving)
        for i in range(len(furthest)):
            furthest[i] = level if np.int64(words[-1, i >> 6]) >> (i & 63) & 1 else furthest[i]
        level += 1
        n_touched = 0
        if not (open_arcs and n_active):
            break
        if 2 * active_arcs < open_arcs + (high - low) // 2:  # Few nodes have news: they tell.
            for i in range(n_active):
                v = np.uint32(active[i])
                news = load(reach, v)
                for j in range(np.uint64(indptr[v]), np.uint64(indptr[np.uint64(v + 1)])):
                    u = np.uint32(indices[j])
                    store(grown, u, load(grown, u) | news)
                    touched[np.uint64(n_touched)] = u
                    n_touched += stamp[u] != level
                    stamp[u] = level
        else:  # Many have: the nodes that still wait for some source ask.
            for w in range(np.uint64(low), np.uint64(high)):
                heard = load(reach, w)
                if heard == everyone:
                    continue
                for j in range(np.uint64(into_indptr[w]), np.uint64(into_indptr[w + np.uint64(1)])):
                    coming = into_indices[np.uint64(min(np.int64(j) + 24, last_arc))]
                    prefetch(words, words.shape[1] * coming)
                    heard = heard | load(reach, into_indices[j])
                    if np.int64(j) & 15 == 0 and heard == everyone:
                        break
                store(grown, w, heard)
                touched[np.uint64(n_touched)] = w
                n_touched += 1
    for i in range(logged if logged < n else high - low):
        v = np.uint32(history[i] if logged < n else low + i)
        store(reach, v, nobody)
        store(grown, v, nobody)
        stamp[v] = -1
    return depth
