"""Distances within the largest component at every row of a simple history.

Edges only arrive, so distances only fall. A node keeps its distances from a batch of sources in
one cache line; a new edge is checked against all of them in one vector comparison, and only what
it shortens is passed on. Memory is O(n + E) for each batch under way.

To sample, each node draws a key in (0, 1) and is a source while key * (size of the giant) is below
the number wanted. The giant never shrinks, so sources only retire, and at every row those within
it are a uniform sample of about that number.
"""

# In a kernel, a NumPy integer is an int.
# mypy: disable-error-code="arg-type,assignment"

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.parallel import parallel_map, thread_count
from netogeny.core.primitives.intrinsics import prefetch, trailing_zeros
from netogeny.core.primitives.lanes import LANES, lane_rows
from netogeny.core.progress import stage
from netogeny.core.types import Array, Bools, Floats, Int32s, Int64s
from netogeny.growth.history import History
from netogeny.growth.running_counts import RunningComponents
from netogeny.growth.timelines import timelines
from netogeny.measures.paths.distances import affordable_sources, distances

# The bytes in a cache line, which holds one node's distances from as many sources.
_LINE = 64
# How much faster a static search is, for each source, and the work that setting one up is worth.
_AFRESH_GAIN = 16
_SEARCH_OVERHEAD = 5e6


class RunningDistances(NamedTuple):
    """By row. Where `sources` is not the whole giant, `diameter` is a lower bound."""

    mean: Floats
    error: Floats
    diameter: Floats
    sources: Int64s


def running_distances(
    steps: History,
    parts: RunningComponents,
    sources: int | None,
    work: float,
    rng: np.random.Generator,
) -> RunningDistances:
    """Take distances from about `sources` nodes a row, or else as many as `work` pays for."""
    sizes = 5 * steps.nodes + steps.edges
    # Work for one source. An edge between two older nodes shortens far more than a newcomer's.
    younger = np.maximum(*steps.graph.edges[: steps.edges.max(initial=0)].T)
    older = np.repeat(np.append(0, steps.nodes)[:-1], np.diff(steps.edges, prepend=0))
    each = float(sizes.max(initial=0)) + len(steps) + 20 * np.count_nonzero(younger < older)
    ever_in_giant = int(np.count_nonzero(parts.joined < len(steps)))
    following = each * ever_in_giant
    afresh = float(parts.giant @ sizes.astype(float)) + _SEARCH_OVERHEAD * len(steps)
    if sources is not None:
        following = 2 * each * min(sources, ever_in_giant)
        afresh = LANES * float(sizes.sum()) * -(-sources // LANES) + _SEARCH_OVERHEAD * len(steps)
    if afresh < _AFRESH_GAIN * following:
        shares = np.maximum(sizes / sizes.sum(), 1 / len(steps))
        return _search_afresh(steps, sources, work * shares, rng)
    if sources is None and following > work:
        sources = int(np.clip(work / each / 8, _LINE, 16 * _LINE))
    return _search_once(steps, parts, sources, rng)


def _search_afresh(
    steps: History, sources: int | None, work: Floats, rng: np.random.Generator
) -> RunningDistances:
    """Measure each snapshot on its own, which is faster where there are few."""
    rows = []
    with stage("Searching snapshots", len(steps)) as advance:
        for row in range(len(steps)):
            graph = steps.snapshot(row)
            paid = sources or affordable_sources(graph, work[row])
            found = distances(graph, sources=paid, rng=rng)
            rows.append((found.mean, found.standard_error, found.diameter, found.sources))
            advance(1)
    mean, error, diameter, searched = np.array(rows, float).T
    return RunningDistances(mean, error, diameter, searched.astype(np.int64))


def _search_once(
    steps: History, parts: RunningComponents, sources: int | None, rng: np.random.Generator
) -> RunningDistances:
    n, size = steps.graph.n_nodes, parts.giant
    retires = np.full(n, len(steps))
    if sources is not None:
        retires = np.searchsorted(size, sources / (1 - rng.random(n)), "right")
    chosen = np.flatnonzero(parts.joined < retires)
    chosen = chosen[np.lexsort((parts.joined[chosen], retires[chosen]))[::-1]]
    batches = [chosen[start : start + _LINE] for start in range(0, len(chosen), _LINE)]
    timelines(steps.graph)  # Built once here, or every thread would build its own.
    search, sums = _Search(steps, parts, retires), np.zeros((len(steps), 4))
    with stage("Following distances", len(batches)) as advance:
        wave = 1 if thread_count() == 1 else 8 * thread_count()
        for start in range(0, len(batches), wave):
            for found in parallel_map(search, batches[start : start + wave], memory=_LINE * n):
                for first, part in found:
                    rows = sums[first : first + len(part)]
                    rows[:, :3] += part[:, :3]
                    np.maximum(rows[:, 3], part[:, 3], out=rows[:, 3])
                advance(1)
    count, total, squares, longest = sums.T
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = total / (count * (size - 1))
        variance = np.maximum(squares - total**2 / count, 0) / (count - 1)
        error = np.sqrt(variance / count * (1 - count / size)) / (size - 1)
    return RunningDistances(mean, error, np.where(count, longest, np.nan), count.astype(np.int64))


@dataclass(frozen=True)
class _Search:
    steps: History
    parts: RunningComponents
    retires: Int64s

    def __call__(self, sources: Int64s, width: int = 1) -> list[tuple[int, Floats]]:
        """Follow one batch with `width` bytes to a distance, or each half with twice that."""
        steps, lanes = self.steps, _LINE // width
        joins, retires = self.parts.joined[sources], self.retires[sources]
        first, stop = int(joins.min()), int(retires.max())
        n = int(steps.nodes[stop - 1])
        distance = lane_rows(n).view(f"u{width}")
        distance[:] = unreached = 256**width - 1
        tally = np.zeros((min(n, unreached) + 1, lanes), np.int32)
        state = distance, unreached, tally, np.zeros(lanes, np.int64), np.zeros(lanes, np.int64)
        queue = np.empty(n + 1, np.int32), np.zeros(n, np.bool_)
        network = steps.graph.edges, *timelines(steps.graph), steps.edges[:stop], self.parts.anchor
        sums = np.empty((stop - first, 4))
        if _follow(*network, first, sources.copy(), joins, retires, *state, *queue, sums):
            return [(first, sums)]
        halves = [half for half in np.split(sources, [lanes // 2]) if len(half)]
        return [part for half in halves for part in self(half, 2 * width)]


@intrinsic
def _shortened(typing: Any, distance: Any, v: Any, u: Any) -> Any:
    """Set one bit for each source from which going through `u` is a shorter way to `v`."""
    bits = distance.dtype.bitwidth
    lanes = 8 * _LINE // bits

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        line = ir.VectorType(ir.IntType(bits), lanes)
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        rows = builder.bitcast(data, line.as_pointer())
        own, via = (builder.load(builder.gep(rows, [i]), align=1) for i in arguments[1:])
        nearer = builder.icmp_unsigned("<", via, own)
        next_to = builder.icmp_unsigned("==", builder.add(via, line([1] * lanes)), own)
        mask = builder.bitcast(builder.and_(nearer, builder.not_(next_to)), ir.IntType(lanes))
        return builder.zext(mask, ir.IntType(64))

    return types.uint64(distance, types.intp, types.intp), generate


@no_refcounts
@kernel
def _follow(
    edges: Int32s,
    indptr: Int64s,
    arcs: Array,
    stops: Int64s,
    anchor: Int64s,
    first: int,
    sources: Int64s,
    joins: Int64s,
    retires: Int64s,
    distance: Array,
    unreached: int,
    tally: Int32s,
    total: Int64s,
    furthest: Int64s,
    queue: Int32s,
    queued: Bools,
    sums: Floats,
) -> bool:
    """Fill `sums` by row: sources in the giant, their `total`s, its squares, and the `furthest`.

    `tally[d, lane]` counts the nodes at distance d > 0. Gives False if a distance may overflow.
    """
    head = tail = 0

    def lower(v: int, lane: int, new: int) -> None:
        old = np.int64(distance[np.uint64(v), np.uint64(lane)])
        old = 0 if old == unreached else old
        distance[np.uint64(v), np.uint64(lane)] = new
        tally[np.uint64(old), np.uint64(lane)] -= 1
        tally[np.uint64(new), np.uint64(lane)] += 1
        total[np.uint64(lane)] += new - old
        furthest[np.uint64(lane)] = max(furthest[np.uint64(lane)], new)

    def push(v: int, tail: int) -> int:
        if not queued[np.uint64(v)]:
            queued[np.uint64(v)], queue[np.uint64(tail)] = True, v
            tail = tail + 1 if tail < len(queued) else 0
        return tail

    def relax(v: int, u: int, tail: int) -> int:
        lanes = _shortened(distance, v, u)
        if lanes:
            tail = push(v, tail)
            while lanes:
                lane = trailing_zeros(lanes)
                lower(v, lane, np.int64(distance[np.uint64(u), np.uint64(lane)]) + 1)
                lanes &= lanes - np.uint64(1)
        return tail

    # A source is not counted before it joins, so it may use the edges that it will have by then.
    # That lets the whole batch share one search, in place of one search as each source arrives.
    for lane in range(len(sources)):
        source = sources[lane]
        distance[source, lane] = 0
        for j in range(indptr[source], indptr[source + 1]):
            if arcs[j, 1] < stops[joins[lane]]:
                lower(np.int64(arcs[j, 0]), lane, 1)
                tail = push(np.int64(arcs[j, 0]), tail)
    done, last = stops[first], len(edges) - 1
    for row in range(first, len(stops)):
        now = stops[row]
        for e in range(done, now):
            ahead = min(e + 16, last)
            prefetch(distance, edges[ahead, 0] * distance.shape[1])
            prefetch(distance, edges[ahead, 1] * distance.shape[1])
            a, b = np.int64(edges[e, 0]), np.int64(edges[e, 1])
            tail = relax(b, a, relax(a, b, tail))
        done = now
        while head != tail:
            u = np.int64(queue[np.uint64(head)])
            head = head + 1 if head < len(queued) else 0
            queued[np.uint64(u)] = False
            for j in range(np.uint64(indptr[u]), np.uint64(indptr[u + 1])):
                if arcs[j, 1] >= now:
                    break
                tail = relax(np.int64(arcs[j, 0]), u, tail)
        count, length, squares, longest = 0, 0.0, 0.0, 0
        for lane in range(len(sources)):
            while furthest[lane] and not tally[np.uint64(furthest[lane]), lane]:
                furthest[lane] -= 1
            if furthest[lane] == unreached - 1:
                return False
            if joins[lane] <= row < retires[lane] and distance[anchor[row], lane] != unreached:
                count += 1
                length += total[lane]
                squares += float(total[lane]) ** 2
                longest = max(longest, furthest[lane])
        at = row - first
        sums[at, 0], sums[at, 1], sums[at, 2], sums[at, 3] = count, length, squares, longest
    return True
