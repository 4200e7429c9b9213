"""Linking pairs of nodes independently, in time proportional to the links made.

The gap between two linked pairs is geometric, so it is drawn and the pairs in it are skipped.
Unequal chances are met by thinning a block's largest chance.
"""

import math

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.draws import BATCH, next_exponential, stream_key, uniform
from netogeny.core.types import Floats, Int32s, Int64s

# Weights share a class if they agree in all but these bits, and so to within a quarter.
_IGNORED_BITS = 50
# Four classes span a factor of 2. Weights below 2 ** -40 of the largest share the last class.
_CLASSES = 160
_UNWEIGHTED = np.empty(0)


def link_blocks(
    blocks: Int64s,
    chances: Floats,
    mean: float,
    rng: np.random.Generator,
    weights: Floats = _UNWEIGHTED,
) -> Int32s:
    """Link each pair in each block with that block's chance, which makes about `mean` edges.

    A block ``(u_start, u_stop, v_start, v_stop)`` holds the pairs of a node from each range: two
    disjoint ranges, or the same one twice. With `weights`, a pair's chance is the product of its
    weights where that is less than the block's. Takes O(n + blocks + edges) time.
    """
    room, key = int(mean + 4 * math.sqrt(mean)) + 4, stream_key(rng)
    while True:  # The same key replays the same graph, so running out of room biases nothing.
        edges = np.empty((room, 2), np.int32)
        count = _skip(blocks, chances, weights, key, np.empty(BATCH), edges)
        if count >= 0:
            return edges[:count]
        room *= 2


def link_by_weight(weights: Floats, mean: float, rng: np.random.Generator) -> Int32s:
    """Link each pair with the product of its weights as its chance, or surely if that is over 1."""
    # The bits of a positive float rise with its logarithm, so their high part names a class.
    bits = np.abs(weights).view(np.int64)
    classes = np.minimum((bits.max(initial=0) - bits) >> _IGNORED_BITS, _CLASSES - 1)
    nodes = np.argsort(classes.astype(np.uint8), kind="stable").astype(np.int32)
    ordered, sizes = weights[nodes], np.bincount(classes)
    stops = sizes.cumsum()[sizes > 0]
    starts = stops - sizes[sizes > 0]
    largest = np.maximum.reduceat(ordered, starts)
    r, s = np.tril_indices(int(np.count_nonzero(largest)))
    blocks = np.column_stack([starts[r], stops[r], starts[s], stops[s]])
    edges = link_blocks(blocks, np.minimum(largest[r] * largest[s], 1), mean, rng, ordered)
    renumber(edges, nodes)
    return edges


@kernel
def renumber(edges: Int32s, number: Int32s) -> None:
    """Give each end its new number, in place: NumPy would first widen them all to 64 bits."""
    for e in range(len(edges)):
        for column in range(2):
            edges[e, column] = number[np.uint32(edges[e, column])]


@no_refcounts
@kernel
def _skip(
    blocks: Int64s, chances: Floats, weights: Floats, key: np.uint64, waits: Floats, edges: Int32s
) -> int:
    """Give the number of edges written, or -1 if there is no room for them."""
    count, drawn = 0, 0
    for block in range(len(blocks)):
        u, u_stop, v_start = blocks[block, 0], blocks[block, 1], blocks[block, 2]
        within, p = u == v_start, chances[block]
        width = 0 if within else blocks[block, 3] - v_start
        if not p > 0 or not (within or width > 0):
            continue
        column, stretch = -1, -1 / math.log1p(-p) if p < 1 else 0.0
        while True:
            gap = next_exponential(key, drawn, waits) * stretch
            drawn += 1
            if not gap < 2.0**62:
                break
            column += 1 + int(gap)
            if within:  # Each row of a triangle is one longer than the last.
                while column >= width and u < u_stop:
                    column, width, u = column - width, width + 1, u + 1
            elif column >= width:
                u, column = u + column // width, column % width
            if u >= u_stop:
                break
            if count == len(edges):
                return -1
            v = v_start + column
            edges[np.uint64(count), 0], edges[np.uint64(count), 1] = u, v
            if len(weights):
                product = weights[np.uint64(u)] * weights[np.uint64(v)]
                count += uniform(key, -drawn) * p < product
            else:
                count += 1
    return count
