"""Draw items in proportion to weights that change, in O(log n) a draw or a change.

The tree is a heap with eight children to a node, so that each level is one cache line. The root
is entry 7, the children of entry i start at 8 * (i - 6), and the items are the last entries.
"""

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Floats

# With the root here, each group of eight children starts at a multiple of eight.
_ROOT = 7


def sum_tree(capacity: int) -> Floats:
    """Make room for items ``0 .. capacity - 1``, all of weight 0."""
    return np.zeros(8 * (max(capacity - 2, 0) // 7 + 2))


@no_refcounts
@kernel
def total_weight(tree: Floats) -> float:
    return tree[_ROOT]


@no_refcounts
@kernel
def weight_of(tree: Floats, item: int | np.int64) -> float:
    return tree[np.uint64(len(tree) // 8 + 6 + item)]


@no_refcounts
@kernel
def set_weight(tree: Floats, item: int | np.int64, weight: float) -> None:
    """Give `item` a weight of 0 or more."""
    at = len(tree) // 8 + 6 + item
    tree[np.uint64(at)] = weight
    while at > _ROOT:
        # Summed afresh: subtracting a hub's weight would leave only rounding error behind.
        total = 0.0
        for child in range(8):
            total += tree[np.uint64((at & -8) + child)]
        at = at // 8 + 6
        tree[np.uint64(at)] = total


@no_refcounts
@kernel
def draw_item(tree: Floats, u: float) -> int:
    """Turn a uniform number into an item, in proportion to its weight, or into -1: draw again."""
    first_item, at, x = len(tree) // 8 + 6, _ROOT, u * tree[_ROOT]
    while at < first_item:
        at = 8 * (at - 6)
        running, passed, skipped = 0.0, 0.0, 0
        for child in range(7):
            running += tree[np.uint64(at + child)]
            passed = running if running <= x else passed
            skipped += running <= x
        at += skipped
        x -= passed
    # Rounding can carry x past the last item that has weight.
    return at - first_item if tree[np.uint64(at)] > 0 else -1
