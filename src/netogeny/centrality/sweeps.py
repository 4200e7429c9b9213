"""Passes over each node's in-neighbours, for PageRank and eigenvector centrality.

Empty `weights` stand for a weight of 1 on every link.
"""

import numpy as np

from netogeny.core.kernel import inlined, kernel, no_refcounts
from netogeny.core.types import Floats, Int32s, Int64s


@inlined
@kernel
def _received(
    indptr: Int64s, indices: Int32s, weights: Floats, values: Floats, v: int | np.uint64
) -> float:
    arcs, total = range(np.uint64(indptr[v]), np.uint64(indptr[v + np.uint64(1)])), 0.0
    if len(weights):
        for j in arcs:
            total += weights[j] * values[np.uint32(indices[j])]
    else:
        for j in arcs:
            total += values[np.uint32(indices[j])]
    return total


@kernel
def renumber(indptr: Int64s, indices: Int32s, weights: Floats, number: Int32s, copy: tuple) -> None:
    """Copy each node's list to its new `number`, in a `copy` whose `indptr` is already set."""
    starts, new_indices, new_weights = copy
    for v in range(len(number)):
        place = np.uint64(starts[np.uint32(number[v])])
        for j in range(np.uint64(indptr[v]), np.uint64(indptr[v + 1])):
            new_indices[place] = number[np.uint32(indices[j])]
            if len(weights):
                new_weights[place] = weights[j]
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
    indptr: Int64s, indices: Int32s, weights: Floats, vector: Floats, earlier: Floats, beta: float
) -> tuple[float, float]:
    """Overwrite the `earlier` Lanczos vector with the one after `vector`; give alpha and beta."""
    alpha = squares = 0.0
    for v in range(np.uint64(len(vector))):
        earlier[v] = new = _received(indptr, indices, weights, vector, v) - beta * earlier[v]
        alpha += new * vector[v]
    for v in range(np.uint64(len(vector))):
        earlier[v] = new = earlier[v] - alpha * vector[v]
        squares += new * new
    beta = squares**0.5
    for v in range(np.uint64(len(vector))):
        earlier[v] /= beta
    return alpha, beta


@no_refcounts
@kernel
def _relax(
    indptr: Int64s,
    indices: Int32s,
    weights: Floats,
    share: Floats,
    nodes: Int32s,
    factor: float,
    tolerance: float,
    inflow: Floats,
    leak: Floats,
    rank: Floats,
    passed: Floats,
) -> None:
    """Solve ``rank = inflow + received`` on `nodes`, by sweeps over-relaxed by `factor`.

    A node has `passed` its `rank` times its `share` along each unit of weight, and the share `leak`
    of its rank leaves `nodes`. At the solution, what leaks out equals what flows in. Plain sweeps
    approach that balance slowly, so they scale the inflow to match, and the answer back at the end.
    """
    entering, scale = 0.0, 1.0
    for node in nodes:
        entering += inflow[node]
    while True:
        change = whole = leaving = 0.0
        for node in nodes:
            v = np.uint64(np.uint32(node))
            step = scale * inflow[v] + _received(indptr, indices, weights, passed, v) - rank[v]
            rank[v] = new = rank[v] + factor * step
            passed[v] = new * share[v]
            change, whole, leaving = change + abs(step), whole + new, leaving + new * leak[v]
        if change <= tolerance * whole:
            break
        if factor == 1:
            scale = leaving / entering
    for node in nodes:
        rank[node] /= scale


@kernel
def relax_in_turn(
    indptr: Int64s,
    indices: Int32s,
    weights: Floats,
    share: Floats,
    member: Int32s,
    ends: Int64s,
    factor: float,
    tolerance: float,
    order: Int32s,
    rank: Floats,
    work: Floats,
) -> None:
    """Solve ``rank = 1 + received`` one block at a time, from the guess in `rank`.

    Each node is a `member` of a block, and receives only from that block and earlier ones. The
    blocks' running sizes are `ends`. `work` is four rows of zeros.
    """
    inflow, leak, passed, settled = work[0], work[1], work[2], work[3]
    for node in range(len(member) - 1, -1, -1):
        ends[member[node]] -= 1
        order[ends[member[node]]] = node
    for block in range(len(ends)):
        nodes = order[ends[block] : ends[block + 1] if block + 1 < len(ends) else len(order)]
        for node in nodes:
            inflow[node] = 1 + _received(indptr, indices, weights, settled, np.uint64(node))
        if len(nodes) == 1:
            rank[nodes[0]] = inflow[nodes[0]]
        else:
            for node in nodes:
                leak[node], passed[node] = 1, rank[node] * share[node]
            for node in nodes:
                for j in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                    u = np.uint32(indices[j])
                    leak[u] -= share[u] * (weights[j] if len(weights) else 1)
            _relax(
                indptr,
                indices,
                weights,
                share,
                nodes,
                factor,
                tolerance,
                inflow,
                leak,
                rank,
                passed,
            )
        for node in nodes:
            settled[node], passed[node] = rank[node] * share[node], 0
