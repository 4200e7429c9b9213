"""Places on a line or in a plane, and draws in proportion to weight from a part of them.

Places are numbered along a Z-order curve: the bits of a place's number that `x_bits` marks spell
its x coordinate, and the others its y. Weights are the leaves of a binary heap of sums, so an
entry of the heap holds the weight of a rectangle, and a run of places is a compact region.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Floats, Int32s

X_BITS = {1: 2**62 - 1, 2: 2**62 // 3}
"""For each dimension, the bits of a place's number that belong to x: all, or every other one."""

as_int64 = cast(Callable[[Any], int], np.int64)
"""Widen a node's number or a literal, so that each kernel is compiled for one signature only."""


def empty_heap(n: int) -> Floats:
    """Make room for the weights of `n` places, all 0."""
    return np.zeros(2 << (n - 1).bit_length())


def arrival_order(n: int, dimension: int, outward: float, rng: np.random.Generator) -> Int32s:
    """Give the places in the order in which they are settled: at random, or from the centre."""
    if not outward:
        return rng.permutation(n).astype(np.int32)
    place, position = np.arange(n), np.zeros((dimension, n))
    for bit in range((n - 1).bit_length()):
        position[bit % dimension] += (place >> bit & 1) << bit // dimension
    radius = np.linalg.norm(position - position.mean(axis=1, keepdims=True), axis=0)
    blur = 1 + radius.max() * (1 - outward) ** 2 / outward
    return np.argsort(radius + blur * rng.random(n)).astype(np.int32)


@no_refcounts
@kernel
def set_weight(heap: Floats, place: int, weight: float) -> None:
    """Give `place` a weight. Sums are made afresh, so rounding errors never build up."""
    at = np.uint64(len(heap) // 2 + place)
    heap[at] = weight
    while at > 1:
        weight += heap[at ^ np.uint64(1)]
        at >>= np.uint64(1)
        heap[at] = weight


@no_refcounts
@kernel
def _descend(heap: Floats, at: int, x: float) -> int:
    """Find the place at which the weight under entry `at` passes `x`."""
    while 2 * at < len(heap):
        left = heap[np.uint64(2 * at)]
        at = 2 * at + (x >= left)
        x -= left * (x >= left)
    return at - len(heap) // 2 if heap[np.uint64(at)] > 0 else -1


@no_refcounts
@kernel
def _weight_before(heap: Floats, place: int) -> float:
    at, total = len(heap) // 2 + place, 0.0
    if at == len(heap):
        return heap[1]
    while place:
        total += heap[np.uint64(at - 1)] * (at & 1)
        at, place = at >> 1, place >> 1
    return total


@no_refcounts
@kernel
def draw_between(heap: Floats, start: int, stop: int, u: float) -> int:
    """Turn a uniform number into a place from `start` up to `stop`, or -1 if none has weight."""
    low, high = _weight_before(heap, start), _weight_before(heap, stop)
    place = _descend(heap, as_int64(1), low + u * (high - low))
    return place if start <= place < stop else -1


@no_refcounts
@kernel
def draw_near(heap: Floats, x_bits: int, place: int, level: int, u: float) -> int:
    """Draw from the cell of ``2**level`` places around `place` and the cells that touch it.

    Gives -1 if none of them has weight.
    """
    cells = max(1, len(heap) // 2 >> level)
    xs = x_bits >> level & cells - 1
    ys = cells - 1 ^ xs
    x, y = place >> level & xs, place >> level & ys
    # A coordinate is stepped in place: filling the other one's bits lets the carry pass them.
    columns = x, x - 1 & xs if x else -1, (x | ys) + 1 & xs if x != xs else -1
    rows = y, y - 1 & ys if y else -1, (y | xs) + 1 & ys if y != ys else -1
    total = 0.0
    for row in rows:
        for column in columns:
            if row | column >= 0:
                total += heap[np.uint64(cells + (row | column))]
    left = u * total
    for row in rows:
        for column in columns:
            if row | column >= 0:
                at = cells + (row | column)
                if left < heap[np.uint64(at)]:
                    return _descend(heap, at, left)
                left -= heap[np.uint64(at)]
    return -1
