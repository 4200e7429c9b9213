"""Passes over each node's in-neighbours, for PageRank and eigenvector centrality.

Empty `weights` stand for a weight of 1 on every link.
"""

import numpy as np

from netogeny.core.kernel import inlined, kernel, no_refcounts
from netogeny.core.types import Floats, Int32s, Int64s

# Nodes are sorted by their degree up to this. Past it, the end of a loop costs little beside it.
_LARGEST_SORTED_DEGREE = 255


@inlined
@kernel
def _received(
    indptr: Int64s, indices: Int32s, weights: Floats, values: Floats, v: int | np.uint64
) -> float:
    """Sum what a node's in-neighbours pass it, in two halves that do not wait for each other."""
    one = np.uint64(1)
    j, end, even, odd = np.uint64(indptr[v]), np.uint64(indptr[v + one]), 0.0, 0.0
    if len(weights):
        while j + one < end:
            even += weights[j] * values[np.uint32(indices[j])]
            odd += weights[j + one] * values[np.uint32(indices[j + one])]
            j += one + one
        if j < end:
            even += weights[j] * values[np.uint32(indices[j])]
    else:
        while j + one < end:
            even += values[np.uint32(indices[j])]
            odd += values[np.uint32(indices[j + one])]
            j += one + one
        if j < end:
            even += values[np.uint32(indices[j])]
    return even + odd


def sweep_order(indptr: Int64s, block: Int32s, sizes: Int32s) -> Int32s:
    """Number the nodes by their `block`, and within it by falling degree.

    The processor can then foresee where each node's loop ends, and hubs share its cache.
    """
    degrees = np.minimum(np.diff(indptr), _LARGEST_SORTED_DEGREE).astype(np.uint8)
    number = np.empty(len(block), np.int32)
    _count_down(degrees.argsort(kind="stable"), block, sizes.cumsum(dtype=np.int32), number)
    return number


@kernel
def _count_down(order: Int64s, block: Int32s, ends: Int32s, number: Int32s) -> None:
    for v in order:
        own = np.uint32(block[np.uint64(v)])
        ends[own] = number[np.uint64(v)] = ends[own] - 1


@kernel
def renumber(
    indptr: Int64s, indices: Int32s, number: Int32s, starts: Int64s, renumbered: Int32s
) -> None:
    """Copy each node's list to its new `number`."""
    starts[0] = 0
    for v in range(len(number)):
        starts[np.uint64(np.uint32(number[v])) + np.uint64(1)] = indptr[v + 1] - indptr[v]
    for v in range(len(number)):
        starts[v + 1] += starts[v]
    for v in range(len(number)):
        place = np.uint64(starts[np.uint32(number[v])])
        for j in range(np.uint64(indptr[v]), np.uint64(indptr[v + 1])):
            renumbered[place] = number[np.uint32(indices[j])]
            place += np.uint64(1)


@no_refcounts
@kernel
def power_step(
    indptr: Int64s, indices: Int32s, weights: Floats, vector: Floats, product: Floats
) -> float:
    """Multiply `vector` into `product`, scaled to a sum of 1, and give the distance between them.

    `vector` then moves three quarters of the way to `product`, which damps cycles of any length.
    """
    total = change = 0.0
    for v in range(np.uint64(len(vector))):
        product[v] = new = _received(indptr, indices, weights, vector, v)
        total += new
    for v in range(np.uint64(len(vector))):
        product[v] = new = product[v] * (1 / total)
        change += abs(new - vector[v])
        vector[v] = (vector[v] + 3 * new) / 4
    return change


@no_refcounts
@kernel
def lanczos_step(
    indptr: Int64s,
    indices: Int32s,
    weights: Floats,
    earlier: Floats,
    vector: Floats,
    later: Floats,
    beta: float,
) -> tuple[float, float]:
    """Make the Lanczos vector after `vector`, and give alpha and beta. `later` may be `earlier`."""
    alpha = squares = 0.0
    for v in range(np.uint64(len(vector))):
        later[v] = new = _received(indptr, indices, weights, vector, v) - beta * earlier[v]
        alpha += new * vector[v]
    for v in range(np.uint64(len(vector))):
        later[v] = new = later[v] - alpha * vector[v]
        squares += new * new
    beta = squares**0.5
    for v in range(np.uint64(len(vector))):
        later[v] *= 1 / beta
    return alpha, beta


@kernel
def relax_in_turn(
    indptr: Int64s,
    indices: Int32s,
    weights: Floats,
    share: Floats,
    sizes: Int32s,
    factor: float,
    tolerance: float,
    rank: Floats,
    work: Floats,
) -> None:
    """Solve ``rank = 1 + received`` one block at a time, from the guess in `rank`.

    The blocks are runs of nodes, of the given `sizes`, that receive only from themselves and from
    earlier blocks. A node has `passed` its `rank` times its `share` along each unit of weight.
    Sweeps are over-relaxed by `factor`, and `work` is four rows of zeros.

    The share `leak` of a node's rank leaves its block. At the solution, what leaks out equals what
    flows in. Plain sweeps approach that balance slowly, so they scale the inflow to match, and the
    answer back at the end.
    """
    inflow, leak, passed, settled, first = work[0], work[1], work[2], work[3], np.uint64(0)
    for size in sizes:
        stop, entering, scale = first + np.uint64(size), 0.0, 1.0
        for v in range(first, stop):
            inflow[v] = 1 + (_received(indptr, indices, weights, settled, v) if first else 0.0)
            entering, leak[v], passed[v] = entering + inflow[v], 1, rank[v] * share[v]
        if size == 1:
            rank[first] = entering
        elif factor == 1:
            for j in range(np.uint64(indptr[first]), np.uint64(indptr[stop])):
                u = np.uint32(indices[j])
                leak[u] -= share[u] * (weights[j] if len(weights) else 1)
        while size > 1:
            change = whole = leaving = 0.0
            for v in range(first, stop):
                step = scale * inflow[v] - rank[v] + _received(indptr, indices, weights, passed, v)
                rank[v] = new = rank[v] + factor * step
                passed[v] = new * share[v]
                change, whole, leaving = change + abs(step), whole + new, leaving + new * leak[v]
            if change <= tolerance * whole:
                break
            if factor == 1:
                scale = leaving / entering
        for v in range(first, stop):
            rank[v] *= 1 / scale
            settled[v], passed[v] = rank[v] * share[v], 0
        first = stop
