"""Triangles and the two kinds of clustering.

A sparse graph has each edge pointed at its end of higher degree, which leaves short lists to
intersect. A dense one has its rows intersected as bit sets.
"""

import math
from functools import reduce
from itertools import pairwise
from operator import iadd
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.graph import Graph, cached
from netogeny.core.intrinsics import prefetch, shared_items, trailing_zeros
from netogeny.core.kernel import kernel
from netogeny.core.lanes import LANES, common, count, lane_rows, load
from netogeny.core.parallel import parallel_map, shares
from netogeny.core.significance import ratio
from netogeny.core.types import Array, Floats, GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import degrees
from netogeny.measures.registry import register_measure

if TYPE_CHECKING:
    import polars as pl

_EDGES_WORTH_A_THREAD = 50_000
# The list of a node whose number is this close is likely to be in cache already.
_NEAR = 2**14


class _Counts(NamedTuple):
    through: Int64s
    triangles: int
    paths: int


def triangles(graph: GraphLike) -> Int64s:
    """Count the triangles through each node. A third of the sum is the graph's total.

    Takes O(n + E^1.5) time at worst, and close to O(n + E) on sparse networks.

    Examples
    --------
    >>> triangles([(0, 1), (1, 2), (2, 0), (2, 3)]).tolist()
    [1, 1, 1, 0]
    """
    return _counts(as_graph(graph)).through


@register_measure("triangles")
def triangle_count(graph: Graph) -> int:
    return _counts(graph).triangles


@register_measure("transitivity")
def transitivity(graph: GraphLike) -> float:
    """Give the share of paths of two edges that a third edge closes; NaN if there are none."""
    counts = _counts(as_graph(graph))
    return ratio(3 * counts.triangles, counts.paths)


def local_clustering(graph: GraphLike) -> Floats:
    """Give the share of each node's pairs of neighbours that are linked; NaN below degree 2."""
    return _local(as_graph(graph), math.nan)


@register_measure("average_clustering")
def average_clustering(graph: GraphLike) -> float:
    """Average local clustering over all nodes, those below degree 2 counting as 0.

    For the mean that leaves them out, take ``np.nanmean(local_clustering(graph))``.
    """
    local = _local(as_graph(graph), 0.0)
    return ratio(np.add.reduce(local), len(local))


def clustering_by_degree(graph: GraphLike) -> "pl.DataFrame":
    """Tabulate `degree`, its `nodes` and their mean local `clustering`, from degree 2 up."""
    import polars as pl

    graph = as_graph(graph)
    nodes = np.bincount(degrees(graph))
    closed = np.bincount(degrees(graph), triangles(graph))
    k = np.flatnonzero(nodes[2:]) + 2
    clustering = closed[k] / nodes[k] / (k * (k - 1) / 2)
    return pl.DataFrame({"degree": k, "nodes": nodes[k], "clustering": clustering})


def _local(graph: Graph, undefined: float) -> Floats:
    local = np.empty(graph.n_nodes)
    _share_closed(graph.adjacency.indptr, _counts(graph).through, undefined, local)
    return local


@cached
def _counts(graph: Graph) -> _Counts:
    indptr, indices = graph.adjacency
    n, edges = graph.n_nodes, len(indices) // 2
    starts, higher = np.empty(n + 1, np.uint32), np.empty(edges + 8, np.uint32)
    paths = _orient(indptr, indices, np.empty(n, np.uint8), starts, higher)
    blocks = -(-n // LANES)
    rows = None
    if blocks * n + 1000 < 2 * edges:  # Then bit rows take less time, and under 128 bytes an edge.
        rows = lane_rows(n * blocks)
        _fill_rows(starts, higher, blocks, rows.reshape(-1))

    def count_from(span: tuple[int, int]) -> tuple[Int64s, int]:
        through = np.zeros(n, np.int64)
        if rows is None:
            scratch = np.zeros(n, np.uint8), np.empty(n, np.uint32)
            return through, _count_lists(starts, higher, *span, *scratch, through)
        return through, _count_rows(starts, higher, *span, blocks, rows, through)

    if len(arcs := shares(edges, _EDGES_WORTH_A_THREAD)) == 1:
        through, total = count_from((0, n))
    else:
        cuts = np.array(arcs, np.uint32)[:, 0]
        parts = parallel_map(count_from, pairwise([*starts.searchsorted(cuts).tolist(), n]))
        through, total = reduce(iadd, (part for part, _ in parts)), sum(part for _, part in parts)
    if rows is not None:  # Each triangle was met at all three edges.
        through, total = through >> 1, total // 3
    return _Counts(frozen(through), total, paths)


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
    starts: Array,
    higher: Array,
    first: int,
    stop: int,
    marked: Array,
    third: Array,
    through: Int64s,
) -> int:
    """Count each triangle at its lowest node: by comparison if its list is short, else by marks."""
    last, total = len(higher) - 9, 0
    for u in range(first, stop):
        begin, end = starts[u], starts[u + 1]
        short, far = end - begin <= 8, abs(np.int64(higher[begin]) - u) > _NEAR
        if end - begin < 2 and not far:
            continue
        for j in range(begin, begin if short else end):
            marked[higher[j]] = 1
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
                while True:
                    found = shared_items(higher, low, high - low, begin, end - begin)
                    while found:
                        through[higher[np.uint64(low + trailing_zeros(found))]] += 1
                        found &= found - np.uint64(1)
                        closed += 1
                    low += 8
                    if low >= high:
                        break
            else:
                for i in range(np.uint64(low), np.uint64(high)):
                    third[np.uint64(closed)] = higher[i]
                    closed += np.int64(marked[higher[i]])
                for hit in range(closed):
                    through[third[hit]] += 1
            if closed:
                through[u] += closed
                through[v] += closed
                total += int(closed)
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
                closed += count(common(load(rows, u * blocks + b), load(rows, v * blocks + b)))
            twice[u] += closed
            twice[v] += closed
            total += closed
    return total


@kernel
def _share_closed(indptr: Int64s, through: Int64s, undefined: float, local: Floats) -> None:
    for v in range(len(local)):
        k = indptr[v + 1] - indptr[v]
        local[v] = through[v] / (k * (k - 1) >> 1) if k > 1 else undefined
