"""Sorted neighbour lists from an edge array.

Each arc becomes one integer, tail in the high bits and head in the low. NumPy's vectorised sort
puts them in order without the cache misses of a scatter, and one pass drops loops and repeats.
"""

from typing import NamedTuple

import numpy as np

from netogeny.core.kernel import kernel
from netogeny.core.parallel import parallel_map, shares
from netogeny.core.types import Array, Bools, Int32s, Int64s

# Sorting this many arcs takes a few milliseconds, which repays handing them to another thread.
_ARCS_WORTH_A_THREAD = 500_000


class Adjacency(NamedTuple):
    """The distinct neighbours of ``v``, rising, are ``indices[indptr[v]:indptr[v + 1]]``."""

    indptr: Int64s
    indices: Int32s


def build_adjacency(n: int, edges: Int32s, *, both_ways: bool, reverse: bool = False) -> Adjacency:
    """List out-neighbours, or in-neighbours if `reverse`, or both, without loops or repeats."""
    # Ids of 16 bits make keys of 32, which sort twice as fast.
    shift, dtype = (16, np.uint32) if n <= 2**16 else (32, np.uint64)
    keys = np.empty(len(edges) * (2 if both_ways else 1), dtype)
    _pack_arcs(edges, both_ways, reverse, shift, keys)
    parts = shares(len(keys), _ARCS_WORTH_A_THREAD)
    for start, stop in parts[:-1]:
        keys[start:].partition(stop - start)
    parallel_map(np.ndarray.sort, [keys[start:stop] for start, stop in parts])
    indptr, indices = np.empty(n + 1, np.int64), np.empty(len(keys), np.int32)
    _unpack_arcs(keys, shift, indptr, indices)
    return Adjacency(frozen(indptr), frozen(indices[: indptr[n]]))


def first_occurrences(edges: Int32s, adjacency: Adjacency, *, both_ways: bool) -> Bools:
    """Mark the edges that are neither loops nor repeats of an earlier edge."""
    first = np.zeros(len(edges), np.bool_)
    seen = np.zeros(len(adjacency.indices), np.bool_)
    _mark_first(edges, *adjacency, both_ways, seen, first)
    return first


def frozen(array: Array) -> Array:
    """A read-only view of `array`."""
    view = array.view()
    view.setflags(write=False)
    return view


def places_in_rows(sizes: Array) -> Int64s:
    """Give the place of each entry in its row, for rows of these `sizes` laid end to end."""
    return np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)


@kernel
def arc_position(indptr: Int64s, indices: Int32s, u: int | np.int64, v: int | np.int64) -> int:
    """Find `v` among the neighbours of `u`: its place in `indices`, or -1."""
    low, high = indptr[u], indptr[u + 1]
    while low < high:
        middle = (low + high) >> 1
        if indices[middle] < v:
            low = middle + 1
        else:
            high = middle
    return low if low < indptr[u + 1] and indices[low] == v else -1


@kernel
def _pack_arcs(edges: Int32s, both_ways: bool, reverse: bool, shift: int, keys: Array) -> None:
    count = len(edges)
    for e in range(count):
        u, v = np.int64(edges[e, 0]), np.int64(edges[e, 1])
        if reverse:
            u, v = v, u
        keys[e] = u << shift | v
        if both_ways:
            keys[count + e] = v << shift | u


@kernel
def _unpack_arcs(keys: Array, shift: int, indptr: Int64s, indices: Int32s) -> None:
    for v in range(len(indptr)):
        indptr[v] = 0
    kept, previous = 0, np.int64(-1)
    for i in range(len(keys)):
        key = np.int64(keys[i])
        tail, head = key >> shift, key & ((1 << shift) - 1)
        if key != previous and tail != head:
            indices[np.uint64(kept)] = head
            kept += 1
            indptr[np.uint64(tail + 1)] = kept
        previous = key
    for v in range(1, len(indptr)):  # Rows with no arc end where the row before them does.
        if indptr[v] == 0:
            indptr[v] = indptr[v - 1]


@kernel
def _mark_first(
    edges: Int32s, indptr: Int64s, indices: Int32s, both_ways: bool, seen: Bools, first: Bools
) -> None:
    for e in range(len(edges)):
        u, v = edges[e, 0], edges[e, 1]
        if both_ways and u < v:
            u, v = v, u
        place = arc_position(indptr, indices, u, v)
        if place >= 0 and not seen[place]:
            seen[place] = first[e] = True
