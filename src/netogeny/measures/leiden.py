"""The Leiden algorithm (Traag, Waltman and van Eck, 2019), with a greedy refinement.

A level moves nodes between communities, splits each community into parts that are connected,
and makes each part one node of the next level. It ends when no part can grow, so every community
is connected. Gains are in edges: a node of degree k with w edges into a community of total degree
d gains ``w - scale * k * d`` by joining it, where ``scale = resolution / 2E``. With weights,
an edge counts as many times as its weight, which is scaled to an integer so that sums are exact.

Moves are made one after another. Communities are split, and parts merged, on all threads: each is
independent of the others, so the answer does not depend on who works on it.
"""

from typing import NamedTuple

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.parallel import parallel_map, threads_for
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Floats, Int32s, Int64s
from netogeny.measures.weighted_adjacency import listed_arcs

# A gain below this share of a node's degree may be rounding, and could cycle for ever.
_ROUNDING = 1e-9
# Nodes are shuffled in at most this many runs. Within a run, rows follow each other in memory.
_RUNS = 256
# Without structure, nodes trickle between communities for a long time and gain almost nothing. So
# a level's moves look at its arcs at most this many times, and this many arcs more.
_PASSES, _FREE_STEPS = 7, 100_000
# Up to about this many nodes, what is known of each stays in the processor's cache.
_CACHED_NODES = 2**17
# Splitting or merging this many arcs takes a third of a millisecond, which repays waking a thread.
_ARCS_WORTH_A_THREAD = 100_000
# All weights together stay below 2 to this power, and so within a signed 64-bit integer.
_WEIGHT_BITS = 62
# The mask of a level that has a weight for each arc; no graph has 2**32 arcs.
_EVERY_ARC = np.uint64(2**32 - 1)


class _Level(NamedTuple):
    """Neighbour lists with positive integer weights, and the `degree` that each node stands for.

    Arc ``j`` weighs ``weights[j & mask]``, so a mask of 0 reads a single 1 for every arc.
    """

    indptr: Int64s
    indices: Int32s
    weights: Array
    mask: np.uint64
    degree: Array


def leiden(
    graph: Graph,
    values: Floats | None,
    resolution: float,
    iterations: int,
    rng: np.random.Generator,
) -> Array:
    """Give each node a community, numbered from 0 without gaps. Each iteration refines the last.

    `values` has a weight for each edge of `graph`, or is None for the simple graph.
    """
    first, n = _first_level(graph, values), graph.n_nodes
    found = np.arange(n, dtype=np.uint32)
    for _ in range(iterations if len(first.indices) else 0):
        scale, draws = resolution / int(first.degree.sum()), rng.random(min(n, _RUNS))
        found, moves = _iterate(first, scale, draws, found)
        if not moves:
            break
    return found


def _first_level(graph: Graph, values: Floats | None) -> _Level:
    if values is None:
        degree = np.diff(graph.adjacency.indptr).astype(np.uint32)
        return _Level(*graph.adjacency, np.ones(1, np.uint32), np.uint64(0), degree)
    unit = 2.0 ** (_WEIGHT_BITS - (2 * len(values)).bit_length())
    whole = np.maximum((values / (values.max(initial=0) or 1) * unit).astype(np.int64), values > 0)
    indptr, indices, weights, strength = listed_arcs(graph.n_nodes, graph.edges, whole)
    return _Level(indptr, indices, weights, _EVERY_ARC, strength)


def _iterate(level: _Level, scale: float, draws: Floats, community: Array) -> tuple[Array, int]:
    """Improve a partition through all levels, and count the moves."""
    parts, moves = [], 0
    while True:
        n, threads = len(community), threads_for(len(level.indices), _ARCS_WORTH_A_THREAD)
        order, lists = np.empty(n, np.uint32), np.empty((4, n + 1), np.uint32)
        sums = np.zeros((3, n), level.degree.dtype)
        moves += _move(*level, scale, draws, order, community, lists, sums)
        part = _refined(level, scale, order, community, threads)
        count = _number(part, community, level.degree, lists, sums[0])
        if count == n:
            break
        parts.append(part)
        merged = _merged(level, part, lists[0, :n], lists[1, : count + 1], threads)
        level, community = _Level(*merged, _EVERY_ARC, sums[0, :count]), lists[2, :count]
    found = np.arange(n, dtype=np.uint32)
    for part in reversed(parts):
        found = found.take(part)
    return found, moves


def _refined(level: _Level, scale: float, order: Array, community: Array, threads: int) -> Array:
    """Give the node that leads each node's part. Each thread has whole communities."""

    def split(nodes: Array) -> Array:
        lists, sums = np.empty((3, n + 1), np.uint32), np.zeros((2, n), level.degree.dtype)
        _refine(*level, scale, nodes, community, lists, sums)
        return lists[0, :n]

    n = len(order)
    if threads == 1:
        return split(order)
    owner = community.take(order) % threads
    lots = [order.compress(owner == thread) for thread in range(threads)]
    part, *others = parallel_map(split, lots)
    for nodes, other in zip(lots[1:], others, strict=True):
        part[nodes] = other.take(nodes)
    return part


def _merged(
    level: _Level, part: Array, members: Array, starts: Array, threads: int
) -> tuple[Int64s, Int32s, Array]:
    """Make the next level's lists, for parts whose `members` begin at `starts`."""

    def merge(span: range) -> tuple[Int32s, Array]:
        # Pages that are never touched cost no memory.
        indices, weights = np.empty(room, np.int32), np.empty(room, level.degree.dtype)
        link, given = np.zeros(len(starts), weights.dtype), (part, members, starts)
        count = _merge(*level[:4], *given, span.start, span.stop, link, indptr, indices, weights)
        return indices[:count], weights[:count]

    indptr, room = np.zeros(len(starts), np.int64), len(level.indices) + 1
    if threads == 1:
        indices, weights = merge(range(len(starts) - 1))
    else:
        arcs = np.diff(level.indptr).take(members).cumsum().take(starts[1:] - 1)
        cuts = [0, *arcs.searchsorted(room * np.arange(1, threads) // threads), len(arcs)]
        pieces = parallel_map(merge, map(range, cuts, cuts[1:]))
        indices, weights = map(np.concatenate, zip(*pieces, strict=True))
    return frozen(indptr.cumsum()), frozen(indices), weights


@no_refcounts
@kernel
def _shuffle(order: Array, draws: Floats, runs: Array) -> None:
    n = len(order)
    length = 1 + (n - 1) // _RUNS
    count = 1 + (n - 1) // length
    for i in range(count):
        j = int(draws[i] * (i + 1))
        runs[i] = runs[j]
        runs[j] = i
    filled = 0
    for i in range(count):
        for v in range(runs[i] * length, min(n, (runs[i] + 1) * length)):
            order[np.uint64(filled)] = v
            filled += 1


@no_refcounts
@kernel
def _move(
    indptr: Int64s,
    indices: Int32s,
    weights: Array,
    mask: np.uint64,
    degree: Array,
    scale: float,
    draws: Floats,
    order: Array,
    community: Array,
    lists: Array,
    sums: Array,
) -> int:
    """Move nodes to their best communities in a random `order`, and count the moves.

    A node's `lead` is by how much its community beat the next best. It is visited again once
    neighbours of that much weight have moved elsewhere.
    """
    near, queue, waiting, size = lists[0], lists[1], lists[2], lists[3]
    total, link, lead, n = sums[0], sums[1], sums[2], len(order)
    _shuffle(order, draws, size)
    for v in range(n):
        size[v] = 0
    for v in range(n):
        total[community[v]] += degree[v]
        size[community[v]] += 1
    for v in range(n):  # No other community can offer more than all the node's other edges.
        own, inside = community[v], 0
        for j in range(np.uint64(indptr[v]), np.uint64(indptr[v + (size[own] > 1)])):
            inside += weights[j & mask] * (community[np.uint32(indices[j])] == own)
        ahead = inside - scale * degree[v] * (total[own] - degree[v]) - (degree[v] - inside)
        waiting[v], lead[v] = ahead < 0, int(max(ahead, 0))
    head, pending, moves, vacant = 0, 0, 0, 0
    for place in range(n):
        queue[np.uint64(pending)] = order[place]
        pending += waiting[order[place]]
    tail = pending
    steps = _PASSES * indptr[n] + _FREE_STEPS
    while pending and steps > 0:
        v = queue[np.uint64(head)]
        if head + 8 < n and pending > 8:
            prefetch(indptr, queue[np.uint64(head + 8)])
            prefetch(indices, indptr[queue[np.uint64(head + 4)]])
            if n > _CACHED_NODES:
                later, sooner = queue[np.uint64(head + 2)], queue[np.uint64(head + 1)]
                _look_ahead(indptr, indices, later, sooner, community, lead, link, total)
        head = 0 if head == n else head + 1
        pending -= 1
        waiting[v] = 0
        low, high = np.uint64(indptr[v]), np.uint64(indptr[np.uint64(v + 1)])
        count, steps = np.uint64(0), steps - np.int64(high - low)
        for j in range(low, high):
            near[count] = c = community[np.uint32(indices[j])]
            count += np.uint64(link[c] == 0)
            link[c] += weights[j & mask]
        own, cost = community[v], scale * degree[v]
        total[own] -= degree[v]
        best, most = own, link[own] - cost * total[own] + _ROUNDING * degree[v]
        second, link[own] = 0.0, 0
        for i in range(count):
            c = near[i]
            gain = link[c] - cost * total[c]
            link[c] = 0
            best = c if gain > most else best
            most, second = max(most, gain), max(second, min(most, gain))
        if most < 0:  # Alone is better. The node has company, so some community is empty.
            while size[vacant]:
                vacant = 0 if vacant == n - 1 else vacant + 1
            best = np.uint32(vacant)
        total[best] += degree[v]
        lead[v] = int(max(most - second, 0))
        if best != own:
            community[v] = best
            size[own] -= 1
            size[best] += 1
            moves, woken = moves + 1, np.uint64(0)
            for j in range(low, high):
                near[woken] = u = np.uint32(indices[j])
                left = np.int64(lead[u]) - np.int64(weights[j & mask]) * (community[u] != best)
                wake = (left < 0) & (waiting[u] == 0)
                lead[u], waiting[u], woken = (
                    max(left, 0),
                    waiting[u] | wake,
                    woken + np.uint64(wake),
                )
            for i in range(woken):
                queue[np.uint64(tail)] = near[i]
                tail, pending = 0 if tail == n else tail + 1, pending + 1
    return moves


@no_refcounts
@kernel
def _look_ahead(
    indptr: Int64s,
    indices: Int32s,
    later: int,
    sooner: int,
    community: Array,
    lead: Array,
    link: Array,
    total: Array,
) -> None:
    """Fetch what two coming visits will read, unless neighbours lie close by, as in a grid."""
    if abs(indices[indptr[later]] - np.int64(later)) < _CACHED_NODES // 8:
        return
    prefetch(community, later)
    for j in range(np.uint64(indptr[later]), np.uint64(indptr[later + 1])):
        prefetch(community, indices[j])
        prefetch(lead, indices[j])
    for j in range(np.uint64(indptr[sooner]), np.uint64(indptr[sooner + 1])):
        c = community[np.uint32(indices[j])]
        prefetch(link, c)
        prefetch(total, c)


@no_refcounts
@kernel
def _refine(
    indptr: Int64s,
    indices: Int32s,
    weights: Array,
    mask: np.uint64,
    degree: Array,
    scale: float,
    order: Array,
    community: Array,
    lists: Array,
    sums: Array,
) -> None:
    """Let each node of `order` that is still alone join the best part of its community."""
    part, size, near, total, link = lists[0], lists[1], lists[2], sums[0], sums[1]
    for v in range(len(community)):
        part[v], total[v], size[v] = v, degree[v], 1
    for v in order:
        if size[v] > 1:
            continue
        own, count = community[v], 0
        link[v] = 1  # Arcs that leave the community are tallied here, unlisted, without a branch.
        for j in range(np.uint64(indptr[v]), np.uint64(indptr[np.uint64(v + 1)])):
            u = np.uint32(indices[j])
            p = np.uint32(v ^ (v ^ part[u]) & -np.int64(community[u] == own))
            near[np.uint64(count)] = p
            count += link[p] == 0
            link[p] += weights[j & mask]
        link[v] = 0
        best, most, cost = v, -_ROUNDING * degree[v], scale * degree[v]
        for i in range(count):
            p = near[i]
            gain = link[p] - cost * total[p]
            link[p] = 0
            best = p if gain > most else best
            most = max(most, gain)
        if best != v:
            part[v] = best
            size[best] += 1
            total[best] += degree[v]


@no_refcounts
@kernel
def _number(part: Array, community: Array, degree: Array, lists: Array, total: Array) -> int:
    """Renumber each node's `part` from 0, count the parts, and add up each one's `total` degree.

    The rows of `lists` take the nodes in the order of their parts, where each part starts among
    them, and each part's community. Parts are numbered community by community, which keeps
    neighbours close in memory.
    """
    members, starts, upper, number, n = lists[0], lists[1], lists[2], lists[3], len(part)
    leaders, count = members, 0
    for v in range(n):
        leaders[np.uint64(count)], starts[v] = v, 0
        count += part[v] == v
    for i in range(count):
        starts[community[leaders[i]]] += 1
    end = 0
    for c in range(n):
        starts[c] = end = end + starts[c]
    for i in range(count - 1, -1, -1):
        c = community[leaders[i]]
        starts[c] = number[leaders[i]] = starts[c] - 1
    for i in range(count):  # A community takes the number of its first part.
        upper[number[leaders[i]]] = starts[community[leaders[i]]]
    for p in range(count + 1):
        starts[p] = total[min(p, n - 1)] = 0
    for v in range(n):
        part[v] = p = number[part[v]]
        starts[p] += 1
        total[p] += degree[v]
    for p in range(count):
        starts[p + 1] += starts[p]
    for v in range(n - 1, -1, -1):
        starts[part[v]] = place = starts[part[v]] - 1
        members[np.uint64(place)] = v
    return count


@no_refcounts
@kernel
def _merge(
    indptr: Int64s,
    indices: Int32s,
    weights: Array,
    mask: np.uint64,
    part: Array,
    members: Array,
    starts: Array,
    first: int,
    stop: int,
    link: Array,
    lengths: Int64s,
    new_indices: Int32s,
    new_weights: Array,
) -> int:
    """List one arc for all those from a part to another, for the parts from `first` up to `stop`.

    The list of part p has ``lengths[p + 1]`` arcs. Gives the number of them all.
    """
    filled = np.uint64(0)
    for p in range(first, stop):
        begin, link[p] = filled, 1  # So that edges inside the part are never listed.
        for place in range(np.int64(starts[p]), np.int64(starts[p + 1])):
            if place + 8 < len(members):
                prefetch(indptr, members[np.uint64(place + 8)])
                row = indptr[members[np.uint64(place + 4)]]
                prefetch(indices, row)
                prefetch(weights, row & np.int64(mask))
            v = members[np.uint64(place)]
            for j in range(np.uint64(indptr[v]), np.uint64(indptr[np.uint64(v + 1)])):
                new_indices[filled] = q = part[np.uint32(indices[j])]
                filled += np.uint64(link[q] == 0)
                link[q] += weights[j & mask]
        for j in range(begin, filled):
            q = np.uint32(new_indices[j])
            new_weights[j], link[q] = link[q], 0
        link[p], lengths[p + 1] = 0, filled - begin
    return int(filled)
