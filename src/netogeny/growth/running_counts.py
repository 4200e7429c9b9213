"""Degrees, components and triangles at every row of a simple history, each in one pass."""

# In a kernel, a NumPy integer is an int.
# mypy: disable-error-code="arg-type,assignment"

from typing import NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.primitives.union_find import find, singletons, unite
from netogeny.core.progress import stage
from netogeny.core.types import Array, Bools, Floats, Int32s, Int64s
from netogeny.growth.history import History
from netogeny.growth.timelines import timelines
from netogeny.measures.degrees import degrees
from netogeny.measures.subgraphs.clustering import local_clustering, triangle_count
from netogeny.tails.exponent import tail_exponents

# The histograms of this many rows are held at once, which bounds the memory.
_ROWS_IN_A_BLOCK = 256
# The fixed cost of making one snapshot, roughly, as a number of edges to count.
_SNAPSHOT_OVERHEAD = 3000


class RunningDegrees(NamedTuple):
    """By row: the `largest` degree, and the `wedges`, or paths of two edges."""

    largest: Int64s
    wedges: Int64s


class RunningComponents(NamedTuple):
    """By row: the `count` of components, and the `giant`'s size and one `anchor` node of it.

    By node: the row at which it first `joined` the giant, or the number of rows if it never did.
    """

    count: Int64s
    giant: Int64s
    anchor: Int64s
    joined: Int64s


class RunningTriangles(NamedTuple):
    """By row: the number of `triangles`, and the sum of all nodes' local `clustering`."""

    triangles: Int64s
    clustering: Floats


def running_degrees(steps: History) -> RunningDegrees:
    found = RunningDegrees(*np.empty((2, len(steps)), np.int64))
    degree = np.zeros(steps.graph.n_nodes, np.int32)
    _count_degrees(steps.graph.edges, steps.edges, degree, *found)
    return found


def running_tail_exponent(steps: History) -> Floats:
    """Fit the degree histogram of every row, a block of rows at a time."""
    graph, stops = steps.graph, np.zeros(len(steps) + 1, np.int64)
    moves = np.empty((2, 2 * graph.n_edges), np.int32)
    _list_moves(graph.edges, steps.edges, np.zeros((graph.n_nodes, 2), np.int32), moves, stops)
    exponents, k, held = np.empty(len(steps)), np.zeros(1, np.int64), np.zeros(1, np.int64)
    with stage("Fitting tails", len(steps)) as advance:
        for first in range(0, len(steps), _ROWS_IN_A_BLOCK):
            block = stops[first : first + _ROWS_IN_A_BLOCK + 1]
            rows, (left, reached) = len(block) - 1, moves[:, block[0] : block[-1]]
            old, k = k, np.union1d(k, reached)
            starts, size = np.repeat(np.arange(rows) * len(k), np.diff(block)), rows * len(k)
            changes = np.bincount(starts + k.searchsorted(reached), minlength=size)
            changes -= np.bincount(starts + k.searchsorted(left), minlength=size)
            histograms = changes.reshape(rows, len(k))
            histograms[0, k.searchsorted(old)] += held
            histograms = histograms.cumsum(axis=0)
            exponents[first : first + rows] = tail_exponents(k[1:], histograms[:, 1:])
            kept = (histograms[-1] > 0) | (k == 0)
            k, held = k[kept], histograms[-1, kept]
            advance(rows)
    return exponents


def running_components(steps: History, *, break_ties: bool) -> RunningComponents:
    """Follow the components. Which of equally large ones is the giant needs `break_ties`."""
    graph, n = steps.graph, steps.graph.n_nodes
    count, giant, anchor = np.empty((3, len(steps)), np.int64)
    found = RunningComponents(count, giant, anchor, np.full(n, len(steps)))
    rank = _label_ranks(graph) if break_ties else np.arange(n, dtype=np.int32)
    sets = singletons(n), np.zeros(n, np.int32), rank, np.arange(n, dtype=np.int32)
    _count_components(graph.edges, steps.nodes, steps.edges, *sets, *found)
    return found


def running_triangles(steps: History) -> RunningTriangles:
    """List the final graph's triangles once, and credit each to the edge that closed it."""
    graph = steps.graph
    n, count = graph.n_nodes, graph.n_edges
    # A static count takes about as long for an edge as this does for a triangle.
    afresh = float(steps.edges.sum()) + _SNAPSHOT_OVERHEAD * len(steps)
    if afresh < count**1.5 / 2 and afresh < triangle_count(graph):
        rows = [
            (triangle_count(past), np.nansum(local_clustering(past)))
            for past in map(steps.snapshot, range(len(steps)))
        ]
        return RunningTriangles(*map(np.array, zip(*rows, strict=True)))
    indptr, arcs = timelines(graph)
    higher, by_edge = np.empty((2, count + 1), np.uint32)
    upward = np.empty(n + 1, np.uint32), higher, by_edge
    _orient(indptr, arcs, degrees(graph).astype(np.int32), *upward)
    marks = np.zeros(n, np.bool_), np.empty(n, np.uint32)
    closed, faced = np.zeros(count, np.int32), np.zeros(2 * count, np.int32)
    credits = closed, faced, np.zeros(count), np.zeros(n, np.bool_)
    _close(indptr, arcs, *upward, *marks, *credits)
    found = RunningTriangles(np.empty(len(steps), np.int64), np.empty(len(steps)))
    _replay(indptr, arcs, *credits, steps.edges, *found)
    return found


def _label_ranks(graph: Graph) -> Int32s:
    """Each node's place when labels are put in the order that `components` breaks ties by."""
    rank, labels = np.arange(graph.n_nodes, dtype=np.int32), graph.labels
    if labels is None:
        return rank
    if labels.dtype == object and not all(isinstance(label, int | float) for label in labels):
        labels = np.array([str(label) for label in labels], np.dtypes.StringDType())
    rank[np.argsort(labels, kind="stable")] = rank.copy()
    return rank


@no_refcounts
@kernel
def _count_degrees(
    edges: Int32s, stops: Int64s, degree: Int32s, largest: Int64s, wedges: Int64s
) -> None:
    done = most = paths = 0
    for row in range(len(stops)):
        for e in range(done, stops[row]):
            for side in range(2):
                v = np.uint32(edges[e, side])
                paths += degree[v]
                degree[v] += 1
                most = max(most, degree[v])
        done, largest[row], wedges[row] = stops[row], most, paths


@no_refcounts
@kernel
def _list_moves(edges: Int32s, stops: Int64s, degree: Int32s, moves: Int32s, made: Int64s) -> None:
    """List the degree before and after a row, as in `degree[v]`, of each node that it changes."""
    done = count = 0
    for row in range(len(stops)):
        for end in range(2 * done, 2 * stops[row]):
            degree[np.uint32(edges[end >> 1, end & 1]), 1] += 1
        for end in range(2 * done, 2 * stops[row]):
            v = np.uint32(edges[end >> 1, end & 1])
            moves[0, count], moves[1, count] = degree[v, 0], degree[v, 1]
            count += degree[v, 0] < degree[v, 1]
            degree[v, 0] = degree[v, 1]
        done, made[row + 1] = stops[row], count


@no_refcounts
@kernel
def _count_components(
    edges: Int32s,
    nodes: Int64s,
    stops: Int64s,
    parent: Int32s,
    held: Int32s,
    least: Int32s,
    waiting: Int32s,
    count: Int64s,
    giant: Int64s,
    anchor: Int64s,
    joined: Int64s,
) -> None:
    """A root keeps its edges in `held`, its `least` label, and a ring of members `waiting` to join.

    A component only ever improves on size, edges and label, so the best stays the best unless the
    one that has just changed overtakes it.
    """
    done = merges = best = 0
    for row in range(len(stops)):
        for e in range(done, stops[row]):
            a, b = find(parent, np.int64(edges[e, 0])), find(parent, np.int64(edges[e, 1]))
            root = a
            if a != b:
                root = unite(parent, a, b)
                held[root], least[root] = held[a] + held[b], min(least[a], least[b])
                waiting[a], waiting[b] = waiting[b], waiting[a]
                merges += 1
                best = root if best in (a, b) else best
            held[root] += 1
            if (parent[root], -held[root], least[root]) < (parent[best], -held[best], least[best]):
                best = root
        done, count[row], giant[row], anchor[row] = stops[row], nodes[row] - merges, 0, best
        if nodes[row]:
            giant[row] = -parent[best]
            joined[best] = min(joined[best], row)
            while waiting[best] != best:
                member = waiting[best]
                joined[member], waiting[best] = min(joined[member], row), waiting[member]


@no_refcounts
@kernel
def _orient(
    indptr: Int64s, arcs: Array, degree: Int32s, starts: Array, higher: Array, by_edge: Array
) -> None:
    kept = 0
    for v in range(len(degree)):
        starts[v] = kept
        own = np.int64(degree[v]) << 32 | v
        for j in range(np.uint64(indptr[v]), np.uint64(indptr[v + 1])):
            u = arcs[j, 0]
            higher[np.uint64(kept)], by_edge[np.uint64(kept)] = u, arcs[j, 1]
            kept += np.int64(degree[u]) << 32 | np.int64(u) > own
    starts[len(degree)] = kept


@no_refcounts
@kernel
def _close(
    indptr: Int64s,
    arcs: Array,
    starts: Array,
    higher: Array,
    by_edge: Array,
    marked: Bools,
    edge_to: Array,
    closed: Int32s,
    faced: Int32s,
    change: Floats,
    cornered: Bools,
) -> None:
    """Count each triangle in `closed`, at its last edge, and at the corner that faces that edge.

    That corner's degree does not change then: its clustering rises by one pair's share, and the
    triangle is noted in `faced`, at the latest arc that the corner had.
    """
    last = np.int64(starts[-1]) - 1
    for a in range(len(marked)):
        begin, end, noted = starts[a], starts[a + 1], False
        for j in range(begin, end):
            marked[higher[j]] = True
        for j in range(begin, end):
            prefetch(starts, higher[np.uint64(min(j + 24, last))])
            prefetch(higher, starts[higher[np.uint64(min(j + 12, last))]])
            b = higher[j]
            for i in range(starts[b], starts[np.uint64(b + 1)]):
                c = higher[i]
                if marked[c]:
                    if not noted:  # Most nodes of a sparse graph never get here.
                        for own in range(begin, end):
                            edge_to[higher[own]] = by_edge[own]
                        noted = True
                    ab, bc, ac = by_edge[j], by_edge[i], edge_to[c]
                    e = max(ab, bc, ac)
                    corner = np.int64(c if e == ab else b if e == ac else a)
                    at = indptr[corner]
                    span = indptr[corner + 1] - at
                    while span > 1:
                        half = span >> 1
                        at += half * (arcs[np.uint64(at + half), 1] < e)
                        span -= half
                    k = at - indptr[corner] + 1
                    closed[e] += 1
                    faced[np.uint64(at)] += 1
                    change[e] += 2 / (k * (k - 1))
                    cornered[a] = cornered[b] = cornered[c] = True
        for j in range(begin, end):
            marked[higher[j]] = False


@no_refcounts
@kernel
def _replay(
    indptr: Int64s,
    arcs: Array,
    closed: Int32s,
    faced: Int32s,
    change: Floats,
    cornered: Bools,
    stops: Int64s,
    triangles: Int64s,
    clustering: Floats,
) -> None:
    """Add to `change` what each edge does to the clustering of its own two ends, and sum by row."""
    for v in range(len(cornered)):
        if cornered[v]:
            through, local = 0, 0.0
            for j in range(indptr[v] + 1, indptr[v + 1]):
                e, k = np.int64(arcs[j, 1]), j - indptr[v] + 1
                share = 2 / (k * (k - 1))
                through += closed[e]
                change[e] += through * share - local
                through += faced[j]
                local = through * share
    done, count, total = 0, 0, 0.0
    for row in range(len(stops)):
        for e in range(done, stops[row]):
            count += closed[e]
            total += change[e]
        done, triangles[row], clustering[row] = stops[row], count, total
