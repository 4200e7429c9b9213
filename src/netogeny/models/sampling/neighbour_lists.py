"""Neighbour lists that grow, for samplers that look at the network while they build it.

Node v's neighbours are ``pool[start : start + size]``, with ``start, size = lists[v]``. A full
list moves to a place twice as long at the end of the pool, which the last row of `lists` marks.
"""

import numpy as np

from netogeny.core.kernel import kernel
from netogeny.core.types import Int32s, Int64s

# The room that a list starts with. It must be a power of two.
_SHORTEST = 8


def empty_lists(n: int) -> Int64s:
    """The lists of `n` isolated nodes."""
    return np.zeros((n + 1, 2), np.int64)


def pool_size(n: int, edges: int) -> int:
    """Room for any graph: all the places of one list add up to under four times its size."""
    return _SHORTEST * n + 8 * edges


@kernel
def link_rows(edges: Int32s, begin: int, end: int, lists: Int64s, pool: Int32s) -> None:
    """Enter the edges in rows `begin` up to `end` in the lists of both their ends."""
    for e in range(np.uint64(begin), np.uint64(end)):
        for side in range(2):
            v = np.uint32(edges[e, side])
            start, size = lists[v, 0], lists[v, 1]
            if size == 0 or (size >= _SHORTEST and size & (size - 1) == 0):
                moved = lists[-1, 0]
                lists[-1, 0] += max(2 * size, _SHORTEST)
                for i in range(size):
                    pool[np.uint64(moved + i)] = pool[np.uint64(start + i)]
                lists[v, 0] = start = moved
            pool[np.uint64(start + size)] = edges[e, 1 - side]
            lists[v, 1] = size + 1
