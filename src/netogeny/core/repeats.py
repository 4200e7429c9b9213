"""Edges that join the same two nodes, and the one weight that they get when they are merged."""

from typing import NamedTuple

import numpy as np

from netogeny.core.adjacency import Adjacency, arc_position, frozen
from netogeny.core.kernel import kernel
from netogeny.core.types import Array, Bools, Int32s, Int64s


class Repeats(NamedTuple):
    """The `rows` of an edge array that repeat an earlier row, and for each the first such row.

    A repeat is `reversed` if it lists the two ends in the other order than its first does.
    """

    rows: Int64s
    firsts: Int64s
    reversed: Bools


def find_repeats(edges: Int32s, arcs: Adjacency, ends: Int64s, *, directed: bool) -> Repeats:
    """Find the repeats among `edges`, loops aside.

    `arcs` lists each node's distinct neighbours, and `ends` counts the edges that it was made
    from. Only edges at nodes with more ends than neighbours are looked up, which is the slow part.
    """
    crowded = ends > np.diff(arcs.indptr)
    first_row = np.zeros(len(arcs.indices), np.int32)
    found = np.empty((2, len(edges)), np.int64)
    count = _find(frozen(edges), *arcs, crowded, directed, first_row, found)
    rows, firsts = found[:, :count]
    return Repeats(rows, firsts, edges[rows, 0] != edges[firsts, 0])


def count_mutual(repeats: Repeats) -> int:
    """Count the pairs that are listed in both directions."""
    return int(np.count_nonzero(np.bincount(repeats.firsts[repeats.reversed])))


def is_mirrored(repeats: Repeats, weights: Array, kept: Bools) -> bool:
    """Whether the weights are those of a symmetric matrix, or of a skew-symmetric one."""
    values = weights.astype(np.float64)
    there, back = (
        np.bincount(repeats.firsts, np.where(side, values[repeats.rows], 0), len(values))[kept]
        for side in (~repeats.reversed, repeats.reversed)
    )
    total = there + values[kept]
    return any(np.allclose(total, sign * back, 1e-9, 0, equal_nan=True) for sign in (1, -1))


def merged_weights(weights: Array, rows: Int64s, firsts: Int64s, rule: str) -> Array:
    """Combine the weights of `rows` into those of their `firsts`. A NaN is passed over."""
    real = rule == "mean" or weights.dtype.kind == "f"
    merged: Array = weights.astype(np.float64 if real else np.int64)
    given = merged[rows] == merged[rows]
    values, firsts = merged[rows[given]], firsts[given]
    if rule in ("sum", "count", "mean"):
        merged[firsts] = np.nan_to_num(merged[firsts], posinf=np.inf, neginf=-np.inf)
        np.add.at(merged, firsts, values)
    if rule == "mean":
        merged /= np.maximum((weights == weights) + np.bincount(firsts, minlength=len(merged)), 1)
    elif rule == "last":
        merged[firsts] = values
    elif rule in ("min", "max"):
        (np.fmin if rule == "min" else np.fmax).at(merged, firsts, values)
    return merged


@kernel
def _find(
    edges: Int32s,
    indptr: Int64s,
    indices: Int32s,
    crowded: Bools,
    directed: bool,
    first_row: Int32s,
    found: Int64s,
) -> int:
    """Fill `found` and count its columns. `first_row` holds one more than each arc's first row."""
    count = 0
    for e in range(len(edges)):
        u, v = edges[e, 0], edges[e, 1]
        if u == v or not crowded[np.uint32(u)] or not (directed or crowded[np.uint32(v)]):
            continue
        if not directed and u < v:
            u, v = v, u
        place = arc_position(indptr, indices, u, v)
        if first_row[place]:
            found[0, count], found[1, count] = e, first_row[place] - 1
            count += 1
        else:
            first_row[place] = e + 1
    return count
