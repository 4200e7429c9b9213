"""Sums over all the candidates of all the choices, in time linear in the spells and pairs.

A candidate's weight is that of its spell, times a `factor` if it has a row among the pairs. So a
sum over candidates is a running sum over spells, corrected by (factor - 1) for each row.
"""

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Array, Floats, Int32s, Int64s


@no_refcounts
@kernel
def sum_weights(
    start: Int32s,
    stop: Int32s,
    weight: Floats,
    indptr: Int64s,
    spell: Int32s,
    factor: Floats,
    scale: Floats,
    rate: Floats,
    running: Floats,
    offered: Floats,
) -> None:
    """Set each choice's `rate` to its `scale` over its candidates' total weight, and add to each
    spell's `offered` the rates, times the factors, of the choices in which it took part."""
    for s in range(len(start)):
        running[np.uint32(start[s])] += weight[s]
        running[np.uint32(stop[s])] -= weight[s]
    pool = rates = 0.0
    for i in range(len(rate)):
        first, last = np.uint64(indptr[i]), np.uint64(indptr[i + 1])
        pool += running[i]
        total = pool
        for row in range(first, last):
            total += weight[np.uint32(spell[row])] * (factor[row] - 1)
        # Rounding among huge weights must not leave less than the target's own weight.
        rate[i] = own = scale[i] / max(total, weight[spell[first]] * factor[first])
        for row in range(first, last):
            offered[np.uint32(spell[row])] += own * (factor[row] - 1)
        running[i], rates = rates, rates + own
    running[len(rate)] = rates
    for s in range(len(start)):
        offered[s] += running[np.uint32(stop[s])] - running[np.uint32(start[s])]


@no_refcounts
@kernel
def sum_squares(
    indptr: Int64s, spell: Int32s, factor: Floats, rate: Floats, squares: Floats
) -> None:
    """Add to each spell's `squares` what its rows' factors change in the sum of squared rates."""
    for i in range(len(rate)):
        for row in range(np.uint64(indptr[i]), np.uint64(indptr[i + 1])):
            squares[np.uint32(spell[row])] += rate[i] ** 2 * (factor[row] ** 2 - 1)


@no_refcounts
@kernel
def sum_terms(
    node: Int32s,
    start: Int32s,
    stop: Int32s,
    weight: Floats,
    terms: Floats,
    indptr: Int64s,
    spell: Int32s,
    factor: Floats,
    pair_terms: Array,
    rate: Floats,
    offered: Floats,
    running: Floats,
    means: Floats,
    chance: Array,
    crossed: Floats,
    slopes: Floats,
) -> None:
    """Take the sums that the derivatives of the likelihood need.

    The first columns of `means` become each choice's expected terms, and the rest are given.
    `chance` is that of each row, and `crossed` sums chance times pair terms by spell. `slopes`
    sums, by node, chance times the difference between the node's terms and `means`.
    """
    p, q, width = np.uint64(terms.shape[1]), np.uint64(len(pair_terms)), np.uint64(means.shape[1])
    for s in range(len(start)):
        begin, end, own = np.uint32(start[s]), np.uint32(stop[s]), weight[s]
        for j in range(p):
            running[begin, j] += own * terms[s, j]
            running[end, j] -= own * terms[s, j]
    for i in range(len(rate)):
        first, last, mean = np.uint64(indptr[i]), np.uint64(indptr[i + 1]), means[i]
        for j in range(p):
            running[i + 1, j] += running[i, j]
            mean[j] = rate[i] * running[i, j]
        for row in range(first, last):
            at = np.uint32(spell[row])
            plain = rate[i] * weight[at]
            likely = plain * factor[row]
            chance[row] = likely
            for j in range(p):
                mean[j] += (likely - plain) * terms[at, j]
            for j in range(q):
                mean[p + j] += likely * pair_terms[j, row]
                crossed[at, j] += likely * pair_terms[j, row]
        for row in range(first, last):
            at = np.uint32(spell[row])
            extra, slope = rate[i] * weight[at] * (factor[row] - 1), slopes[np.uint32(node[at])]
            for j in range(width):
                slope[j] -= extra * mean[j]
    for j in range(width):
        running[0, j] = 0.0
    for i in range(len(rate)):
        for j in range(width):
            running[i + 1, j] = running[i, j] + rate[i] * means[i, j]
    for s in range(len(start)):
        begin, end, own = np.uint32(start[s]), np.uint32(stop[s]), weight[s]
        slope, expected = slopes[np.uint32(node[s])], weight[s] * offered[s]
        for j in range(width):
            slope[j] -= own * (running[end, j] - running[begin, j])
        for j in range(p):
            slope[j] += expected * terms[s, j]
        for j in range(q):
            slope[p + j] += crossed[s, j]
