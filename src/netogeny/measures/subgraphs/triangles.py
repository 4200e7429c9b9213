"""Counting the triangles at each node and at each edge.

A sparse graph has each edge pointed at its end of higher degree, which leaves short lists to
intersect. A dense one has its rows intersected as bit sets.
"""

import math
from functools import reduce
from itertools import pairwise
from operator import iadd
from typing import NamedTuple

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.graph import Graph, cached
from netogeny.core.kernel import kernel
from netogeny.core.parallel import parallel_map, shares
from netogeny.core.primitives.intrinsics import popcount, prefetch, shared_items
from netogeny.core.primitives.lanes import LANES, count, lane_rows, load
from netogeny.core.types import Array, Floats, Int32s, Int64s
from netogeny.measures.weighted_adjacency import grouped_by_node

# Counting this many edges takes about a millisecond, ten times as long as waking a thread.
_EDGES_WORTH_A_THREAD = 50_000
# The lists of nodes whose numbers are this close fit in a second-level cache together.
_NEAR = 2**14
# Multiplying by the first moves bit i of a byte to the top of byte 7 - i. The second has a 1 in
# each byte.
_BITS_TO_BYTES, _LOW_BITS = np.uint64(0x8040201008040201), np.uint64(0x0101010101010101)


class TriangleCounts(NamedTuple):
    """The triangles `through` each node, their total, and the number of paths of two edges."""

    through: Int64s
    triangles: int
    paths: int


@cached
def count_triangles(graph: Graph) -> TriangleCounts:
    """Count the triangles of the simple undirected graph."""
    indptr, indices = graph.adjacency
    n, edges = graph.n_nodes, len(indices) // 2
    starts, higher = np.empty(n + 1, np.uint32), np.empty(edges + 8, np.uint32)
    paths = _orient(indptr, indices, np.empty(n, np.uint8), starts, higher)
    blocks = -(-n // LANES)
    rows = None
    # Bit rows must take under 128 bytes an edge. Then a block costs as much as an item of a list.
    if blocks * n < 2 * edges and blocks * edges < _items_visited(indptr, starts):
        rows = lane_rows(n * blocks)
        _fill_rows(starts, higher, blocks, rows.reshape(-1))

    def count_from(span: tuple[int, int]) -> tuple[Int64s, int]:
        through = np.zeros(n, np.int64)
        if rows is None:
            return through, _count_lists(starts, higher, *span, np.zeros(n, np.uint8), through)
        return through, _count_rows(starts, higher, *span, blocks, rows, through)

    cuts = np.array(shares(edges, _EDGES_WORTH_A_THREAD), np.uint32)[:, 0]
    parts = parallel_map(count_from, pairwise([*starts.searchsorted(cuts).tolist(), n]))
    through, total = reduce(iadd, (part for part, _ in parts)), sum(part for _, part in parts)
    if rows is not None:  # Each triangle was met at all three edges.
        through, total = through >> 1, total // 3
    return TriangleCounts(frozen(through), total, paths)


def _items_visited(indptr: Int64s, starts: Array) -> int:
    """Count the work of intersecting lists: each is read once for every edge that points at it."""
    leaving = np.diff(starts)
    return int((np.diff(indptr) - leaving) @ leaving)


@cached
def edge_triangles(graph: Graph) -> Floats:
    """Count the triangles that hold each edge of a simple graph."""
    return frozen(sums_over_triangles(graph, np.ones(graph.n_edges, np.int32)))


def sums_over_triangles(graph: Graph, signs: Array) -> Floats:
    """For each edge of a simple graph, sum over its triangles the other two signs' product."""
    starts, heads, rows = _oriented_edges(graph)
    sums, in_order = np.zeros(len(rows), np.int32), np.empty(len(rows))
    beside = np.zeros((graph.n_nodes, 2), np.int32)
    _sum_at_edges(starts, heads, signs.astype(np.int32).take(rows), beside, sums)
    in_order[rows] = sums
    return in_order


@cached
def _oriented_edges(graph: Graph) -> tuple[Int64s, Int32s, Int64s]:
    """List each edge at its end of lower degree: where lists start, the far ends, and the rows."""
    tails, heads = np.empty((2, graph.n_edges), np.int32)
    _point_upwards(graph.edges, graph.degrees, tails, heads)
    starts, rows = grouped_by_node(tails, graph.n_nodes)
    return starts, heads.take(rows), rows.astype(np.int64)


@kernel
def _point_upwards(edges: Int32s, degrees: Int64s, tails: Int32s, heads: Int32s) -> None:
    for e in range(len(edges)):
        u, v = np.uint32(edges[e, 0]), np.uint32(edges[e, 1])
        forward = degrees[u] << 32 | u < degrees[v] << 32 | v
        tails[e], heads[e] = (u, v) if forward else (v, u)


@kernel
def _sum_at_edges(
    starts: Int64s, heads: Int32s, signs: Int32s, beside: Int32s, sums: Int32s
) -> None:
    """Follow each path u, v, w. ``beside[w]`` has the sign and the sum of the edge from u to w.

    That sign is 0 where there is no such edge, so that no path needs a branch.
    """
    last = len(heads) - 1
    for u in range(len(beside)):
        own = range(np.uint64(starts[u]), np.uint64(starts[u + 1]))
        if starts[u + 1] - starts[u] < 2:
            continue
        for a in own:
            beside[np.uint32(heads[a]), 0], beside[np.uint32(heads[a]), 1] = signs[a], 0
        for a in own:
            prefetch(starts, heads[np.uint64(min(int(np.int64(a)) + 16, last))])
            prefetch(heads, starts[np.uint32(heads[np.uint64(min(int(np.int64(a)) + 8, last))])])
            v, first, total = np.uint64(np.uint32(heads[a])), signs[a], 0
            for b in range(np.uint64(starts[v]), np.uint64(starts[v + np.uint64(1)])):
                w, second = np.uint32(heads[b]), signs[b]
                third = beside[w, 0]
                total += second * third
                sums[b] += first * third
                beside[w, 1] += first * second
            sums[a] += total
        for a in own:
            sums[a] += beside[np.uint32(heads[a]), 1]
            beside[np.uint32(heads[a]), 0] = 0


@kernel
def _orient(indptr: Int64s, indices: Int32s, rank: Array, starts: Array, higher: Array) -> int:
    """List each node's neighbours of higher rank, and count the paths of two edges."""
    paths, largest, kept = 0, 0, np.int64(0)
    for v in range(len(rank)):
        k = indptr[v + 1] - indptr[v]
        paths += k * (k - 1) >> 1
        rank[v], largest = min(k, 128), max(largest, k)
    # A byte for each degree keeps the ranks in cache; hubs share theirs on a log scale.
    for v in range(len(rank) if largest > 128 else 0):
        if rank[v] == 128:
            rank[v] = 100 + int(4 * math.log2(indptr[v + 1] - indptr[v]))
    for v in range(len(rank)):
        starts[v] = kept
        own = np.int64(rank[v]) << 32 | v
        for j in range(np.uint64(indptr[v]), np.uint64(indptr[v + 1])):
            u = np.uint32(indices[j])
            higher[np.uint64(kept)] = u
            kept += np.int64(rank[u]) << 32 | np.int64(u) > own
    starts[len(rank)] = kept
    return paths


@kernel
def _count_lists(
    starts: Array, higher: Array, first: int, stop: int, marked: Array, through: Int64s
) -> int:
    """Find each triangle from its node of lowest rank, and add it to all three in `through`.

    A list of up to 8 nodes is compared with another in vector instructions, and its nodes'
    triangles are counted in the bytes of `tally`, from the highest down. A longer one is marked,
    and the other list is looked up in the marks.
    """
    last, total = len(higher) - 9, 0
    for u in range(first, stop):
        begin, end = starts[u], starts[u + 1]
        short, far = end - begin <= 8, abs(np.int64(higher[begin]) - u) > _NEAR
        if end - begin < 2 and not far:
            continue
        if end - begin == 2 and not far:  # Most lists of a lattice or a road map end here.
            found = np.uint64(0)
            for own in range(2):
                v = higher[np.uint64(begin + own)]
                low, high = np.int64(starts[v]), np.int64(starts[np.uint64(v + 1)])
                found |= shared_items(higher, low, high - low, begin + 1 - own, 1)
                found |= np.uint64(high - low > 8)
            if not found:
                continue
        for j in range(begin, begin if short else end):
            marked[higher[j]] = 1
        # Where triangles are common, adding 0 costs less than a branch that cannot be foreseen.
        clustered, tally = 4 * total > begin - starts[first], np.uint64(0)
        for j in range(begin, end):
            if far:
                prefetch(starts, higher[np.uint64(min(j + 32, last))])
                soon = starts[higher[np.uint64(min(j + 16, last))]]
                prefetch(higher, soon)
                prefetch(higher, soon + 7)
            if end - begin == 1:
                break
            v = higher[j]
            low, high = np.int64(starts[v]), np.int64(starts[np.uint64(v + 1)])
            closed = np.int64(0)
            if short:
                found = np.uint64(0)
                while low < high:
                    found |= shared_items(higher, begin, end - begin, low, high - low)
                    low += 8
                if found:
                    closed = np.int64(popcount(found))
                    tally += found * _BITS_TO_BYTES >> np.uint64(7) & _LOW_BITS
            else:
                for i in range(np.uint64(low), np.uint64(high)):
                    hit = np.int64(marked[higher[i]])
                    closed += hit
                    if clustered or hit:
                        through[higher[i]] += hit
            if closed:
                through[u] += closed
                through[v] += closed
                total += int(closed)
        for j in range(begin, end if tally else begin):
            through[higher[j]] += np.int64(tally >> np.uint64(56))
            tally <<= np.uint64(8)
        for j in range(begin, begin if short else end):
            marked[higher[j]] = 0
    return total


@kernel
def _fill_rows(starts: Array, higher: Array, blocks: int, words: Array) -> None:
    for u in range(len(starts) - 1):
        for j in range(starts[u], starts[u + 1]):
            v = np.int64(higher[j])
            words[8 * blocks * u + (v >> 6)] |= np.uint64(1 << (v & 63))
            words[8 * blocks * v + (u >> 6)] |= np.uint64(1 << (u & 63))


@kernel
def _count_rows(
    starts: Array, higher: Array, first: int, stop: int, blocks: int, rows: Array, twice: Int64s
) -> int:
    total = 0
    for u in range(first, stop):
        for j in range(starts[u], starts[u + 1]):
            v, closed = higher[j], 0
            for b in range(blocks):
                closed += count(load(rows, u * blocks + b) & load(rows, v * blocks + b))
            twice[u] += closed
            twice[v] += closed
            total += closed
    return total
