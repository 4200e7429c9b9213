"""Disjoint sets in one int32 array: a root holds minus its set's size, any other node a parent."""

import numpy as np

from netogeny.core.kernel import kernel
from netogeny.core.types import Int32s


def singletons(n: int) -> Int32s:
    """Start with each of `n` nodes alone."""
    return np.full(n, -1, np.int32)


@kernel
def find(parent: Int32s, v: np.int64) -> np.int64:
    """Give the root of `v`, halving the path to it."""
    while parent[np.uint64(v)] >= 0:
        up = parent[np.uint64(v)]
        higher = parent[np.uint32(up)]
        if higher < 0:
            return up
        parent[np.uint64(v)] = higher
        v = higher
    return v


@kernel
def unite(parent: Int32s, a: np.int64, b: np.int64) -> np.int64:
    """Join the sets of two different roots, and give the root of the union."""
    if parent[np.uint64(a)] > parent[np.uint64(b)]:
        a, b = b, a
    parent[np.uint64(a)] += parent[np.uint64(b)]
    parent[np.uint64(b)] = a
    return a
