"""Dijkstra's algorithm from 32 sources at once.

Each node holds its distance from every source, and waits in one heap under the least of those
that have fallen since it was last scanned. That distance is final when the node comes up, so no
node is scanned more than 32 times. Sources that lie close together share most of their shortest
paths, and then a node is scanned two or three times for them all.

References
----------
H. Yanagisawa, A multi-source label-correcting algorithm for the all-pairs shortest paths
problem, IEEE IPDPS (2010).
"""

from typing import NamedTuple

import numpy as np

from netogeny.core.kernel import inlined, kernel, no_refcounts
from netogeny.core.primitives.lanes import WIDTH, least, load, store, total, where
from netogeny.core.types import Floats, Int32s, Int64s

WORKSPACE_BYTES = 8 * WIDTH + 20
"""What a `Workspace` takes for each node."""

# What `place` holds for a node that is not in the heap.
_UNREACHED, _SCANNED = -2, -1


class Workspace(NamedTuple):
    """What one thread's searches write to: the distances, the nodes reached, and a heap."""

    rows: Floats
    reached: Int32s
    heap: Int32s
    keys: Floats
    place: Int32s

    @classmethod
    def with_rows(cls, rows: Floats) -> "Workspace":
        """Allocate the rest for as many nodes as there are `rows`."""
        reached, heap = np.empty((2, (n := len(rows)) + 1), np.int32)
        return cls(rows, reached, heap, np.empty(n + 1), np.full(n, _UNREACHED, np.int32))


@no_refcounts
@kernel
def settle(
    indptr: Int64s,
    indices: Int32s,
    lengths: Floats,
    batch: Int32s,
    rows: Floats,
    reached: Int32s,
    heap: Int32s,
    keys: Floats,
    place: Int32s,
) -> int:
    """Count the nodes that `batch` reaches, list them in `reached`, and fill in their rows."""
    count = size = 0
    for lane in range(len(batch)):
        source = batch[lane]
        if place[source] == _UNREACHED:
            store(rows, source, np.inf)
            reached[count], heap[size], keys[size], place[source] = source, source, 0.0, size
            count, size = count + 1, size + 1
        rows[source, lane] = 0.0
    while size:
        v = np.uint32(heap[0])
        size -= 1
        # Move the gap at the top down to the bottom of the heap, and fill it with the last entry.
        last, key, gap = heap[np.uint64(size)], keys[np.uint64(size)], np.uint64(0)
        keys[np.uint64(size)] = np.inf
        while 2 * np.int64(gap) + 1 < size:
            child = np.uint64(2) * gap + np.uint64(1)
            child += np.uint64(keys[child + np.uint64(1)] < keys[child])
            heap[gap], keys[gap], place[np.uint32(heap[child])] = heap[child], keys[child], gap
            gap = child
        _lift(heap, keys, place, gap, np.uint32(last), key)
        place[v], here = _SCANNED, load(rows, v)
        for j in range(np.uint64(indptr[v]), np.uint64(indptr[v + np.uint64(1)])):
            u = np.uint32(indices[j])
            if place[u] == _UNREACHED:
                store(rows, u, np.inf)
                reached[np.uint64(count)], place[u] = u, _SCANNED
                count += 1
            offered, known = here + lengths[j], load(rows, u)
            shorter = offered < known
            if shorter:
                store(rows, u, where(shorter, offered, known))
                key = least(where(shorter, offered, np.inf))
                if place[u] == _SCANNED:
                    _lift(heap, keys, place, np.uint64(size), u, key)
                    size += 1
                elif key < keys[np.uint32(place[u])]:
                    _lift(heap, keys, place, np.uint64(place[u]), u, key)
    for i in range(count):
        place[reached[i]] = _UNREACHED
    return count


@inlined
@kernel
def _lift(
    heap: Int32s, keys: Floats, place: Int32s, gap: np.uint64, node: np.uint32, key: float
) -> None:
    """Put a node into the binary heap, at `gap` or as far above it as its key belongs."""
    while gap:
        parent = (gap - np.uint64(1)) >> np.uint64(1)
        if keys[parent] <= key:
            break
        heap[gap], keys[gap], place[np.uint32(heap[parent])] = heap[parent], keys[parent], gap
        gap = parent
    heap[gap], keys[gap], place[node] = node, key, gap


@kernel
def add_distance_sums(rows: Floats, reached: Int32s, sums: Floats) -> None:
    """Add to each node's row of `sums` what `DistanceSums` describes."""
    for v in reached:
        finite = load(rows, v) < np.inf
        distance = where(finite, load(rows, v), 0.0)
        inverse = where(distance > 0.0, 1.0 / distance, 0.0)
        sums[v, 0] += total(where(finite, 1.0, 0.0))
        sums[v, 1] += total(distance)
        sums[v, 2] += total(distance * distance)
        sums[v, 3] += total(inverse)
        sums[v, 4] += total(inverse * inverse)


@kernel
def tally_distances(rows: Floats, reached: Int32s, step: float, bins: Floats) -> tuple[float, ...]:
    """Count the finite distances, and give their sum and the largest.

    Unless it is empty, ``bins[i]`` gains the distances above ``(i - 1) * step`` up to ``i * step``.
    """
    count = length = negated = where(0, 0.0, 0.0)
    for v in reached:
        finite = load(rows, v) < np.inf
        distance = where(finite, load(rows, v), 0.0)
        count, length = count + where(finite, 1.0, 0.0), length + distance
        negated = where(distance * -1.0 < negated, distance * -1.0, negated)
        for lane in range(rows.shape[1] if len(bins) else 0):
            if rows[v, lane] < np.inf:
                bins[int(min(np.ceil(rows[v, lane] / step), len(bins) - 1))] += 1
    return total(count), total(length), abs(least(negated))
