"""Walks in search of a target. A walker sees its neighbours, and steps to the target if it can."""

import math

import numpy as np

from netogeny.core.kernel import kernel
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.types import Array, Bools, Floats, Int32s, Int64s
from netogeny.measures.paths.search_graph import SearchGraph


class Walker:
    """The walks of one connected graph. Each gives its steps, or infinity past `limit` of them."""

    def __init__(self, graph: SearchGraph, limit: int, rng: np.random.Generator) -> None:
        self._graph, self._limit, self._rng = graph, limit, rng
        self._degree = np.diff(graph.indptr)
        self._heaps = np.empty(len(graph.indices), np.int32)
        self._path = np.empty(graph.n, np.int32)

    def at_random(self, source: int, target: int) -> float:
        """Step to a neighbour chosen uniformly, visited or not."""
        graph, key = self._graph, stream_key(self._rng)
        return _wander(graph.indptr, graph.indices, source, self._sees(target), self._limit, key)

    def to_hubs(self, source: int, target: int) -> float:
        """Step to the unvisited neighbour of highest degree, with ties broken at random."""
        return self._downhill(source, target, self._rng.random(self._graph.n) - self._degree)

    def greedily(self, source: int, target: int, places: Floats) -> float:
        """Step to the unvisited neighbour whose place, a column, is nearest to the target's."""
        return self._downhill(source, target, np.square(places - places[:, [target]]).sum(axis=0))

    def _downhill(self, source: int, target: int, height: Array) -> float:
        graph = self._graph
        scratch = self._heaps, np.full(graph.n, -1, np.int32), self._path
        sees = self._sees(target)
        return _explore(graph.indptr, graph.indices, source, sees, self._limit, height, *scratch)

    def _sees(self, target: int) -> Bools:
        indptr, beside = self._graph.indptr, np.zeros(self._graph.n, np.bool_)
        beside[self._graph.indices[indptr[target] : indptr[target + 1]]] = True
        return beside


@kernel
def _wander(
    indptr: Int64s, indices: Int32s, v: int, sees: Bools, limit: int, key: np.uint64
) -> float:
    for step in range(1, limit + 1):
        if sees[v]:
            return float(step)
        v = indices[indptr[v] + int(uniform(key, step) * (indptr[v + 1] - indptr[v]))]
    return math.inf


@kernel
def _explore(
    indptr: Int64s,
    indices: Int32s,
    source: int,
    sees: Bools,
    limit: int,
    height: Floats,
    heaps: Int32s,
    left: Int32s,
    path: Int32s,
) -> float:
    """Search depth first, lowest neighbour first, with a step back from each dead end.

    A node's untried neighbours, `left` of them (-1 until it is visited), are a heap in its span
    of `heaps`, so that coming back to a hub many times does not scan its neighbours each time.
    """
    path[0], depth = source, 0
    for step in range(1, limit + 1):
        v = path[depth]
        if sees[v]:
            return float(step)
        start = indptr[v]
        if left[v] < 0:
            left[v] = count = indptr[v + 1] - start
            for i in range(count - 1, -1, -1):
                _sink(heaps, start, count, i, indices[start + i], height)
        depth -= 1
        while left[v]:
            u = heaps[start]
            left[v] = count = np.int64(left[v] - 1)
            _sink(heaps, start, count, np.int64(0), heaps[start + count], height)
            if left[u] < 0:
                depth += 2
                path[depth] = u
                break
    return math.inf


@kernel
def _sink(
    heaps: Int32s, start: int, size: int | np.int64, hole: int | np.int64, node: int, height: Floats
) -> None:
    """Put `node` at `hole` or below it, in the heap of `size` nodes that begins at `start`."""
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        if child + 1 < size and height[heaps[start + child + 1]] < height[heaps[start + child]]:
            child += 1
        if height[node] <= height[heaps[start + child]]:
            break
        heaps[start + hole], hole = heaps[start + child], child
    heaps[start + hole] = node
