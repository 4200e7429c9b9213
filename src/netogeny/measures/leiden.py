"""The Leiden algorithm (Traag, Waltman and van Eck, 2019), with a greedy refinement.

A level moves nodes between communities, splits each community into parts that are connected,
and makes each part one node of the next level. It ends when no part can grow, so every community
is connected. Gains are in edges: a node of degree k with w edges into a community of total degree
d gains ``w - scale * k * d`` by joining it, where ``scale = resolution / 2E``. With weights,
an edge counts as many times as its weight, which is scaled to an integer so that sums are exact.
"""

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Floats, Int32s, Int64s

# A gain below this share of a node's degree may be rounding, and could cycle for ever.
_ROUNDING = 1e-9
# Nodes are shuffled in at most this many runs. Within a run, rows follow each other in memory.
_RUNS = 256
# Without structure, nodes trickle between communities for a long time and gain almost nothing.
_PASSES, _FREE_STEPS = 7, 100_000
# Up to about this many nodes, what is known of each stays in the processor's cache.
_CACHED_NODES = 2**17
# All weights together stay below 2 to this power, and so within a signed 64-bit integer.
_WEIGHT_BITS = 62
# The mask of a level that has a weight for each arc; no graph has 2**32 arcs.
_EVERY_ARC = np.uint64(2**32 - 1)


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
    indptr, indices, weights, mask, strength = _first_level(graph, values)
    n, arcs = len(indptr) - 1, len(indices)
    found = np.arange(n, dtype=np.uint32)
    if arcs:
        level, scale = (indptr, indices, weights, mask, strength), resolution / int(strength.sum())
        work, sums = np.zeros((8, n + 1), np.uint32), np.zeros((3, n + 1), weights.dtype)
        # A level is read from one of two buffers and merged into the other. Pages that are never
        # touched cost no memory.
        buffers = (
            np.empty((2, n + 1), np.int64),
            np.empty((2, arcs + 1), np.int32),
            np.empty((2, arcs + 1), weights.dtype),
        )
        for _ in range(iterations):
            if not _iterate(level, scale, rng.random(min(n, _RUNS)), found, work, sums, buffers):
                break
    return found


def _first_level(
    graph: Graph, values: Floats | None
) -> tuple[Int64s, Int32s, Array, np.uint64, Int64s]:
    """Give neighbour lists, their weights as positive integers, a mask, and each node's strength.

    Arc ``j`` weighs ``weights[j & mask]``, so a mask of 0 reads a single 1 for every arc.
    """
    if values is None:
        indptr, indices = graph.adjacency
        return indptr, indices, np.ones(1, np.uint32), np.uint64(0), np.diff(indptr)
    n, arcs = graph.n_nodes, 2 * len(values)
    indptr, strength = np.zeros(n + 2, np.int64), np.zeros(n, np.int64)
    indices, weights = np.empty(arcs, np.int32), np.empty(arcs, np.int64)
    largest, unit = float(values.max(initial=0)), 2.0 ** (_WEIGHT_BITS - arcs.bit_length())
    _list_arcs(graph.edges, values, largest, unit, indptr, indices, weights, strength)
    return frozen(indptr[:-1]), frozen(indices[: indptr[n]]), weights, _EVERY_ARC, strength


@kernel
def _list_arcs(
    edges: Int32s,
    values: Floats,
    largest: float,
    unit: float,
    indptr: Int64s,
    indices: Int32s,
    weights: Int64s,
    strength: Int64s,
) -> None:
    """List edges from both ends, without loops and zeros, scaled so that `largest` weighs `unit`.

    The algorithm needs lists neither sorted nor free of repeats, and to make them so would add
    up to half to its time.
    """
    for e in range(len(edges)):
        u, v = edges[e, 0], edges[e, 1]
        is_link = (u != v) & (values[e] > 0)
        indptr[np.uint64(u + 2)] += is_link
        indptr[np.uint64(v + 2)] += is_link
    for v in range(2, len(indptr)):
        indptr[v] += indptr[v - 1]
    for e in range(len(edges)):
        if edges[e, 0] != edges[e, 1] and values[e] > 0:
            weight = max(1, int(values[e] / largest * unit))
            for end in range(2):
                u = edges[e, end]
                j = np.uint64(indptr[np.uint64(u + 1)])
                indices[j], weights[j] = edges[e, 1 - end], weight
                indptr[np.uint64(u + 1)] += 1
                strength[np.uint32(u)] += weight


@no_refcounts
@kernel
def _iterate(
    first: tuple,
    scale: float,
    draws: Floats,
    found: Array,
    work: Array,
    sums: Array,
    buffers: tuple,
) -> bool:
    """Improve `found` through all levels, and say whether any node moved."""
    indptr, indices, weights, mask, strength = first
    degree, total, link = sums[0], sums[1], sums[2]
    community, part, near, order = work[0], work[1], work[2], work[3]
    queue, flag, size, upper = work[4], work[5], work[6], work[7]
    n = len(found)
    for v in range(n):
        degree[v], community[v], found[v], upper[v] = strength[v], found[v], v, v
    # Each of the graph's nodes is in `upper[found[v]]`, so small levels need not visit them all.
    side, moves, tracked = 0, 0, n
    while True:
        _shuffle(order, n, draws, size)
        level = (indptr, indices, weights, mask, n, degree)
        moves += _move(level, scale, order, community, total, link, near, queue, flag, size)
        parts = _refine(level, scale, order, community, part, total, link, near, size)
        if parts == n:
            break
        _number(n, part, size, total, community, degree, queue, flag, near, order)
        merged = (buffers[0][side], buffers[1][side], buffers[2][side])
        _merge(level, parts, part, queue, flag, link, merged)
        if 8 * n > len(found):
            for v in range(len(found)):
                found[v] = part[found[v]]
            tracked = parts
        else:
            for v in range(tracked):
                upper[v] = part[upper[v]]
        indptr, indices, weights = merged
        n, side, mask = parts, 1 - side, _EVERY_ARC
    for v in range(len(found)):
        found[v] = upper[found[v]]
    return moves > 0


@no_refcounts
@kernel
def _shuffle(order: Array, n: int, draws: Floats, runs: Array) -> None:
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
    level: tuple,
    scale: float,
    order: Array,
    community: Array,
    total: Array,
    link: Array,
    near: Array,
    queue: Array,
    waiting: Array,
    size: Array,
) -> int:
    """Move nodes to their best communities, revisiting only those whose neighbours left."""
    indptr, indices, weights, mask, n, degree = level
    for v in range(n):
        total[v], size[v] = 0, 0
    for v in range(n):
        total[community[v]] += degree[v]
        size[community[v]] += 1
    # A node with no neighbour outside its community waits only if it would be better alone.
    for v in range(n):
        own, inside = community[v], 0
        for j in range(np.uint64(indptr[v]), np.uint64(indptr[v + 1])):
            if community[np.uint32(indices[j])] != own:
                inside = -1
                break
            inside += weights[j & mask]
        waiting[v] = inside < scale * degree[v] * (total[own] - degree[v])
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
                _look_ahead(indptr, indices, later, sooner, community, waiting, link, total)
        head = 0 if head == n else head + 1
        pending -= 1
        waiting[v] = 0
        low, high = np.uint64(indptr[v]), np.uint64(indptr[np.uint64(v + 1)])
        count, steps = 0, steps - np.int64(high - low)
        for j in range(low, high):
            c = community[np.uint32(indices[j])]
            near[np.uint64(count)] = c
            count += link[c] == 0
            link[c] += weights[j & mask]
        own, cost = community[v], scale * degree[v]
        total[own] -= degree[v]
        best, most = own, link[own] - cost * total[own] + _ROUNDING * degree[v]
        for i in range(count):
            c = near[i]
            gain = link[c] - cost * total[c]
            link[c] = 0
            best = c if gain > most else best
            most = max(most, gain)
        if most < 0:  # Alone is better. The node has company, so some community is empty.
            while size[vacant]:
                vacant = 0 if vacant == n - 1 else vacant + 1
            best = np.uint32(vacant)
        total[best] += degree[v]
        if best != own:
            community[v] = best
            size[own] -= 1
            size[best] += 1
            moves += 1
            for j in range(low, high):
                u = np.uint32(indices[j])
                wake = (community[u] != best) & (waiting[u] == 0)
                queue[np.uint64(tail)] = u
                waiting[u] |= wake
                pending += wake
                tail = 0 if tail + wake > n else tail + wake
    return moves


@no_refcounts
@kernel
def _look_ahead(
    indptr: Int64s,
    indices: Int32s,
    later: int,
    sooner: int,
    community: Array,
    waiting: Array,
    link: Array,
    total: Array,
) -> None:
    """Fetch what two coming visits will read, unless neighbours lie close by, as in a grid."""
    if abs(indices[indptr[later]] - np.int64(later)) < _CACHED_NODES // 8:
        return
    prefetch(community, later)
    for j in range(np.uint64(indptr[later]), np.uint64(indptr[later + 1])):
        prefetch(community, indices[j])
        prefetch(waiting, indices[j])
    for j in range(np.uint64(indptr[sooner]), np.uint64(indptr[sooner + 1])):
        c = community[np.uint32(indices[j])]
        prefetch(link, c)
        prefetch(total, c)


@no_refcounts
@kernel
def _refine(
    level: tuple,
    scale: float,
    order: Array,
    community: Array,
    part: Array,
    total: Array,
    link: Array,
    near: Array,
    size: Array,
) -> int:
    """Let each node that is still alone join the best part of its community; count the parts."""
    indptr, indices, weights, mask, n, degree = level
    for v in range(n):
        part[v], total[v], size[v] = v, degree[v], 1
    parts = n
    for place in range(n):
        v = order[place]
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
            parts -= 1
    return parts


@no_refcounts
@kernel
def _number(
    n: int,
    part: Array,
    size: Array,
    total: Array,
    community: Array,
    degree: Array,
    members: Array,
    ends: Array,
    roots: Array,
    kept: Array,
) -> None:
    """Make `part`, `community` and `degree` those of the next level, and sort nodes by part.

    Parts are numbered community by community, which keeps neighbours close in memory.
    """
    parts = 0
    for v in range(n):
        roots[np.uint64(parts)], ends[v] = v, 0
        parts += part[v] == v
    for i in range(parts):
        ends[community[roots[i]]] += 1
    first = 0
    for c in range(n):
        members[c] = first
        first += ends[c]
        ends[c] = members[c]
    for i in range(parts):
        v = roots[i]
        c = community[v]
        p = ends[c]
        ends[c] += 1
        kept[p], degree[p], total[v] = members[c], total[v], p
    for i in range(parts):
        ends[total[roots[i]]] = size[roots[i]]
    first = 0
    for p in range(parts):
        community[p], ends[p], first = kept[p], first, first + ends[p]
    for v in range(n):
        p = part[v] = total[part[v]]
        members[ends[p]] = v
        ends[p] += 1


@no_refcounts
@kernel
def _merge(
    level: tuple, parts: int, part: Array, members: Array, ends: Array, link: Array, merged: tuple
) -> None:
    """Give `merged` one arc for all those between two parts."""
    indptr, indices, weights, mask, n, _ = level
    new_indptr, new_indices, new_weights = merged
    filled, first = 0, 0
    for p in range(parts):
        new_indptr[p] = begin = filled
        link[p] = 1  # So that edges inside the part are never listed.
        for place in range(first, ends[p]):
            if place + 8 < n:
                prefetch(indptr, members[place + 8])
                prefetch(indices, indptr[members[place + 4]])
                prefetch(weights, indptr[members[place + 4]] & np.int64(mask))
            v = members[place]
            for j in range(np.uint64(indptr[v]), np.uint64(indptr[np.uint64(v + 1)])):
                q = part[np.uint32(indices[j])]
                new_indices[np.uint64(filled)] = q
                filled += link[q] == 0
                link[q] += weights[j & mask]
        for j in range(np.uint64(begin), np.uint64(filled)):
            q = np.uint32(new_indices[j])
            new_weights[j], link[q] = link[q], 0
        link[p], first = 0, int(ends[p])
    new_indptr[parts] = filled
