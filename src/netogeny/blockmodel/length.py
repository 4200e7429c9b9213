"""The description length of the nested degree-corrected block model (Peixoto, 2017), in nats.

The lowest level describes a simple graph, given the edge counts ``e_rs`` between its blocks:

    sum_r [ln e_r! + ln q(e_r, n_r) + ln n_r! - sum_k ln eta_rk!] - sum_v ln k_v!
        - sum_{r<s} ln e_rs! - sum_r ln e_rr!!

Block ``r`` has ``n_r`` nodes, ``eta_rk`` of them of degree ``k``, and ``e_r`` edge ends. There
are ``q(m, n)`` ways to write ``m`` as a sum of at most ``n`` positive integers. Each upper level
describes the edge counts of the level below as one of all the multigraphs with its own counts.
Every level also describes its partition of ``N`` nodes into ``B`` blocks:

    ln N + ln C(N - 1, B - 1) + ln N! - sum_r ln n_r!
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from netogeny.blockmodel.multigraph import DEGREE, LOOPS, SIZE, Integer, Multigraph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Floats, Int64s

# Logarithms of factorials are looked up below this, and are Stirling's series from there.
_TABULATED = 2**17
# The grid of ln(n / sqrt(m)) for Szekeres's formula. It covers 1 <= n <= m < 2**34.
_LOWEST, _STEP, _POINTS = -12.0, 1 / 256, 24 * 256 + 2
# A reported length counts q(m, n) exactly up to this m, where Szekeres is within 0.2 nats.
_EXACT_SUMS = 10_000


class Tables(NamedTuple):
    """Values that the kernels look up: ln x!, ln x, and Szekeres's ln f and g."""

    log_factorials: Floats
    logs: Floats
    szekeres: Floats


@cache
def tables() -> Tables:
    """Make the tables, once."""
    from scipy.special import gammaln, spence

    u = np.exp(_LOWEST + _STEP * np.arange(_POINTS))
    v = u * np.minimum(u, math.pi / math.sqrt(6))
    for _ in range(40):  # The error of this fixed point at least halves each time.
        v = u * np.sqrt(np.where(v < 1e-4, v - v * v / 4, spence(np.exp(-v))))
    rest = -np.expm1(-v)
    f = v / (2**1.5 * math.pi * u) / np.sqrt(rest - u * u / 2 * np.exp(-v))
    g = 2 * v / u - u * np.log(rest)
    whole = np.arange(_TABULATED)
    return Tables(gammaln(whole + 1), np.log(whole.clip(1)), np.column_stack([np.log(f), g]))


@no_refcounts
@kernel
def log_factorial(known: Tables, x: Integer) -> float:
    """Give ln x!."""
    if x < _TABULATED:
        return known.log_factorials[np.uint64(x)]
    y = float(x)
    return (y + 0.5) * math.log(y) - y + 0.5 * math.log(2 * math.pi) + 1 / (12 * y)


@no_refcounts
@kernel
def log_multisets(known: Tables, places: int, edges: Integer) -> float:
    """Give the logarithm of the number of ways to put alike `edges` into `places`."""
    if edges == 0:
        return 0.0
    ways = log_factorial(known, places + edges - 1) - log_factorial(known, places - 1)
    return ways - log_factorial(known, edges)


@no_refcounts
@kernel
def log_partitions(known: Tables, m: int, n: int) -> float:
    """Give ln q(m, n) by the asymptotic formula of Szekeres (1953)."""
    if m == 0:
        return 0.0
    n = min(n, m)
    if m < _TABULATED:
        log_m, log_n = known.logs[np.uint64(m)], known.logs[np.uint64(n)]
    else:
        log_m, log_n = math.log(m), math.log(n)
    place = (log_n - log_m / 2 - _LOWEST) / _STEP
    low, root, table = int(place), math.sqrt(m), known.szekeres
    below = table[low, 0] + root * table[low, 1]
    above = table[low + 1, 0] + root * table[low + 1, 1]
    return below + (place - low) * (above - below) - log_m


@no_refcounts
@kernel
def block_length(known: Tables, classes: int, size: int, degree: int, loops: int) -> float:
    """Give the terms of a level that depend on the totals of one block alone."""
    inside = loops >> 1
    if not classes:
        return log_multisets(known, size * (size + 1) >> 1, inside) - log_factorial(known, size)
    ends = log_factorial(known, degree) + log_partitions(known, degree, size)
    return ends - log_factorial(known, inside) - inside * math.log(2)


@no_refcounts
@kernel
def level_length(known: Tables, blocks: Multigraph) -> float:
    """Give the length of one level, short of the term in the nodes' own degrees."""
    indptr, columns, counts, totals, classes = blocks
    length, nodes = 0.0, 0
    for r in range(len(totals)):
        size = totals[r, SIZE]
        nodes += size
        length += block_length(known, classes, size, totals[r, DEGREE], totals[r, LOOPS])
        for j in range(indptr[2 * r], indptr[2 * r + 2]):
            count = np.int64(counts[j])
            if not classes:
                length += log_multisets(known, size * totals[columns[j], SIZE], count) / 2
            else:  # Each pair of blocks is met twice, and each degree class once.
                length -= log_factorial(known, count) / (2 if j < indptr[2 * r + 1] else 1)
    sizes = log_multisets(known, len(totals), nodes - len(totals))
    return length + math.log(nodes) + sizes + log_factorial(known, nodes)


def flat_length(blocks: int, edges: int) -> float:
    """Give the length of a top level that holds all `blocks` in one."""
    return log_multisets(tables(), blocks * (blocks + 1) // 2, edges) + math.log(blocks)


def remainder(graph: Multigraph, blocks: Multigraph) -> float:
    """Give what `level_length` leaves out at the lowest level: degrees, and Szekeres's error."""
    from scipy.special import gammaln

    size, ends = blocks.totals[:, [SIZE, DEGREE]][blocks.totals[:, DEGREE] <= _EXACT_SUMS].T
    parts = np.minimum(size, ends)
    order = parts.argsort()
    error = _szekeres_error(tables(), ends[order], parts[order], np.zeros(ends.max(initial=0) + 1))
    return -error - float(gammaln(graph.totals[:, DEGREE] + 1).sum())


@kernel
def _szekeres_error(known: Tables, sums: Int64s, parts: Int64s, ways: Floats) -> float:
    """Add up the error in ln q(sums, parts), for `parts` in rising order."""
    ways[0], largest, error = 1, 0, 0.0
    for i in range(len(sums)):
        while largest < parts[i]:  # Sums of at most n parts are as many as those of parts up to n.
            largest += 1
            for m in range(np.uint64(largest), np.uint64(len(ways))):
                ways[m] += ways[m - np.uint64(largest)]
        error += log_partitions(known, sums[i], parts[i]) - math.log(ways[sums[i]])
    return error
