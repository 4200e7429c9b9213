"""A graph renumbered for searching, and breadth-first search from one source."""

from typing import NamedTuple

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.graph import Graph, cached
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Bools, Int32s, Int64s
from netogeny.measures.connectivity import components
from netogeny.measures.paths.fronts import arc_list, list_arcs

# A front of fewer nodes is like a chain, along which branches let the processor run ahead.
_NARROW = 4


class SearchGraph(NamedTuple):
    """Some nodes of a graph, renumbered component by component in breadth-first order.

    `original` is each node's number in the graph, `level` its distance from the first node of
    its component, and `bounds` the numbers at which components start, then the node count.
    """

    indptr: Int64s
    indices: Int32s
    original: Int32s
    level: Int32s
    bounds: Int32s

    @classmethod
    def of(cls, graph: Graph, inside: Bools) -> "SearchGraph":
        indptr, indices = graph.adjacency
        starts, neighbours = np.empty_like(indptr), np.empty(len(indices) + 1, np.int32)
        nodes = np.empty((4, len(indptr)), np.int32)
        n, arcs, count = _renumber(indptr, indices, inside, starts, neighbours, nodes)
        lists = frozen(starts[: n + 1]), frozen(neighbours[:arcs])
        return cls(*lists, nodes[1, :n], nodes[2, :n], nodes[3, : count + 1])

    @property
    def n(self) -> int:
        return len(self.level)

    def part(self, low: int, high: int) -> "SearchGraph":
        """The component that holds the numbers from `low` up to `high`, numbered from 0."""
        starts = self.indptr[low : high + 1]
        indptr, indices = starts - starts[0], self.indices[starts[0] : starts[-1]] - low
        bounds = np.array([0, high - low], np.int32)
        nodes = self.original[low:high], self.level[low:high]
        return SearchGraph(frozen(indptr), frozen(indices), *nodes, bounds)

    def distances_from(self, source: int) -> Int32s:
        """Search once. Other components are at distance -1."""
        distance, (queue, ends) = np.empty(self.n, np.int32), np.empty((2, self.n + 1), np.int32)
        space = distance, queue, ends, arc_list(self.n)
        search_once(self.indptr, self.indices, int(source), 0, self.n, *space)
        return distance


@cached
def giant_search_graph(graph: Graph) -> SearchGraph:
    """The largest component."""
    return SearchGraph.of(graph, components(graph) == 0)


@kernel
def _renumber(
    indptr: Int64s,
    indices: Int32s,
    inside: Bools,
    starts: Int64s,
    neighbours: Int32s,
    nodes: Int32s,
) -> tuple[int, int, int]:
    """Give the numbers of nodes, arcs and components taken."""
    number, original, level, bounds = nodes[0], nodes[1], nodes[2], nodes[3]
    for w in range(len(inside)):
        number[w] = -1 if inside[w] else -2
    head = tail = arcs = count = 0
    for root in range(len(inside)):
        if number[root] != -1:
            continue
        number[root], original[tail], level[tail], bounds[count] = tail, root, 0, tail
        tail += 1
        count += 1
        while head < tail:
            if head + 16 < tail:
                prefetch(indptr, original[np.uint64(head + 16)])
                prefetch(indices, indptr[np.uint32(original[np.uint64(head + 8)])])
            v, deeper = np.uint32(original[np.uint64(head)]), level[np.uint64(head)] + 1
            starts[np.uint64(head)] = arcs
            head += 1
            for j in range(np.uint64(indptr[v]), np.uint64(indptr[np.uint64(v + 1)])):
                u = np.uint32(indices[j])
                known = number[u]
                if head + 4 < tail:
                    new = known == -1
                    number[u] = known = tail if new else known
                    original[np.uint64(tail)], level[np.uint64(tail)] = u, deeper
                    tail += new
                elif known == -1:  # Along a chain, a branch lets the processor run ahead.
                    number[u] = known = tail
                    original[np.uint64(tail)], level[np.uint64(tail)] = u, deeper
                    tail += 1
                neighbours[np.uint64(arcs)] = known
                arcs += known != -2
    starts[head], bounds[count] = arcs, head
    return head, arcs, count


@no_refcounts
@kernel
def search_once(
    indptr: Int64s,
    indices: Int32s,
    source: int | np.int64,
    low: int | np.int64,
    high: int,
    distance: Int32s,
    queue: Int32s,
    ends: Int32s,
    listed: Array,
) -> int:
    """Search whole components from `low` up to `high`, and give the largest distance.

    `distance` is -1 where there is no path. The nodes within d steps are ``queue[:ends[d]]``, and
    `queue` has a place to spare. `listed` is an `arc_list`.
    """
    for w in range(np.uint64(low), np.uint64(high)):
        distance[w] = -1
    distance[source], queue[0], ends[0] = 0, source, 1
    n, head, tail, level, open_arcs = high - low, 0, 1, 0, indptr[high] - indptr[low]
    while tail < n:
        front, stop, arcs = range(np.uint64(head), np.uint64(tail)), tail, 0
        if 32 * (tail - head) > n:
            for i in front:
                arcs += indptr[np.uint32(queue[i] + 1)] - indptr[np.uint32(queue[i])]
            open_arcs -= arcs
        if arcs and 2 * arcs > open_arcs + n // 2:  # The front is wide: the rest look for it.
            for w in range(np.uint64(low), np.uint64(high)):
                if distance[w] < 0:
                    for j in range(np.uint64(indptr[w]), np.uint64(indptr[w + np.uint64(1)])):
                        if distance[np.uint32(indices[j])] == level:
                            distance[w], queue[np.uint64(tail)] = level + 1, w
                            tail += 1
                            break
        elif tail - head >= _NARROW:
            while head < stop:
                head, count = list_arcs(indptr, queue, head, stop, listed)
                for k in range(count):
                    queue[np.uint64(tail)] = u = np.uint32(indices[listed[0, k]])
                    known = np.uint32(distance[u])
                    distance[u] = min(known, np.uint32(level + 1))
                    tail += int(np.int64(known >> np.uint32(31)))
        else:
            for i in front:
                v = np.uint32(queue[i])
                for j in range(np.uint64(indptr[v]), np.uint64(indptr[np.uint64(v + 1)])):
                    u = np.uint32(indices[j])
                    if distance[u] < 0:
                        distance[u], queue[np.uint64(tail)] = level + 1, u
                        tail += 1
        if tail == stop:
            break
        head, level = stop, level + 1
        ends[np.uint64(level)] = tail
    return level
