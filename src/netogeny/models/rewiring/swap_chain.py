"""The Markov chain of edge swaps, whose stationary law is uniform over simple graphs.

Each edge in turn offers its head for a uniformly drawn end of any edge. An exchange that would
make a loop or a repeat is not made, but counts as a step. Every step undoes itself when taken
twice, so it keeps the uniform law; taking edges in turn leaves none untried and spares a cache
miss. Arcs exchange heads only, and where two lie on a directed triangle it is reversed instead.
"""

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Int32s
from netogeny.models.sampling.edge_set import (
    Layout,
    add,
    bucket_start,
    edge_code,
    empty_edge_set,
    holds,
    remove,
)

# Control returns to Python this often, so that an interrupt is heard.
STEPS_PER_CALL = 2**24
# Steps planned at once, whose plan fits the first cache, and how far ahead buckets are prefetched.
_BATCH, _AHEAD = 256, 24
# The rows of a batch's plan: the end drawn, the four nodes, and the codes of the four edges.
_OTHER, _A, _B, _C, _D, _AB, _CD, _AD, _CB, _PLAN_SIZE = range(0, 10 * _BATCH, _BATCH)


class SwapChain:
    """A walk from a copy of simple `edges`. Arcs (`ordered`) must be sorted by tail."""

    def __init__(self, n: int, edges: Int32s, ordered: bool, rng: np.random.Generator) -> None:
        self.edges = edges.copy()
        self.attempted = self.accepted = 0
        self.key = stream_key(rng)
        self._set = empty_edge_set(n, len(edges) + 2, ordered=ordered)
        add_edges(self.edges, *self._set)

    def run_to(self, attempts: int) -> None:
        """Walk on until this many swaps have been attempted in all."""
        ends, plan = _ends(self.edges), np.empty(_PLAN_SIZE, np.uint64)
        while len(self.edges) and self.attempted < attempts:
            stop = min(attempts, self.attempted + STEPS_PER_CALL)
            self.accepted += _walk(ends, *self._set, self.key, self.attempted, stop, plan)
            self.attempted = stop

    def count_present(self, edges: Int32s) -> int:
        """Count those of `edges` that the graph now has."""
        return _visit(_ends(edges.copy()), *self._set, False)


def add_edges(edges: Int32s, table: Array, layout: Layout) -> None:
    """Put distinct `edges`, in a writable array, into an empty edge set."""
    _visit(_ends(edges), table, layout, True)


def _ends(edges: Int32s) -> Array:
    return edges.reshape(-1).view(np.uint32)


@no_refcounts
@kernel
def _visit(ends: Array, table: Array, layout: Layout, adding: bool) -> int:
    present = 0
    for e in range(0, len(ends), 2):
        ahead = min(e + 32, len(ends) - 2)
        prefetch(table, bucket_start(edge_code(layout, ends[ahead], ends[ahead + 1])))
        code = edge_code(layout, ends[e], ends[e + 1])
        if adding:
            add(table, layout, code)
        else:
            present += holds(table, layout, code)
    return present


@no_refcounts
@kernel
def _walk(
    ends: Array, table: Array, layout: Layout, key: np.uint64, start: int, stop: int, plan: Array
) -> int:
    """Try to turn a-b and c-d into a-d and c-b, once a step, and count the successes.

    Each batch of steps is planned first, so that its hashing vectorises and its loads overlap.
    """
    one, size, accepted = np.uint64(1), len(ends), 0
    heads_only, step = np.uint64(layout.ordered), start
    while step < stop:
        turn = 2 * step % size
        count = min(_BATCH, stop - step, (size - turn) // 2, 8 + size // 64)
        for t in range(count):
            plan[_OTHER + t] = np.uint64(int(uniform(key, step + t) * size)) | heads_only
        for t in range(count):
            head, other = np.uint64(turn + 2 * t + 1), plan[_OTHER + t]
            plan[_A + t], plan[_B + t] = ends[head ^ one], ends[head]
            plan[_C + t], plan[_D + t] = ends[other ^ one], ends[other]
        for t in range(count):
            a, b = np.uint32(plan[_A + t]), np.uint32(plan[_B + t])
            c, d = np.uint32(plan[_C + t]), np.uint32(plan[_D + t])
            plan[_AB + t], plan[_CD + t] = edge_code(layout, a, b), edge_code(layout, c, d)
            plan[_AD + t], plan[_CB + t] = edge_code(layout, a, d), edge_code(layout, c, b)
        lead = min(_AHEAD, count)
        for t in range(-lead, count):
            if t + lead < count:
                for row in (_AB, _CD, _AD, _CB):
                    prefetch(table, bucket_start(plan[np.uint64(row + t + lead)]))
            if t < 0:
                continue
            prefetch(ends, int(uniform(key, step + count + t) * size))
            head, other = np.uint64(turn + 2 * t + 1), plan[_OTHER + t]
            a, b, c, d = ends[head ^ one], ends[head], ends[other ^ one], ends[other]
            if a == d or b == c:
                if layout.ordered and a != d:
                    accepted += _reverse_triangle(ends, table, layout, head, other)
                continue
            ab, cd, ad, cb = plan[_AB + t], plan[_CD + t], plan[_AD + t], plan[_CB + t]
            if (a ^ plan[_A + t]) | (b ^ plan[_B + t]) | (c ^ plan[_C + t]) | (d ^ plan[_D + t]):
                # An earlier step of this batch has changed one of the edges.
                ab, cd = edge_code(layout, a, b), edge_code(layout, c, d)
                ad, cb = edge_code(layout, a, d), edge_code(layout, c, b)
            if holds(table, layout, ad) | holds(table, layout, cb):
                continue
            add(table, layout, ad)
            add(table, layout, cb)
            remove(table, layout, ab)
            remove(table, layout, cd)
            ends[head], ends[other] = d, b
            accepted += 1
        step += count
    return accepted


@no_refcounts
@kernel
def _reverse_triangle(
    ends: Array, table: Array, layout: Layout, first: np.uint64, second: np.uint64
) -> bool:
    """Turn a → b → c → a round, given the heads of its first two arcs. Tails stay in place."""
    a, b, c = ends[first - np.uint64(1)], ends[first], ends[second]
    old = edge_code(layout, c, a), edge_code(layout, a, b), edge_code(layout, b, c)
    new = edge_code(layout, a, c), edge_code(layout, b, a), edge_code(layout, c, b)
    blocked = not holds(table, layout, old[0])
    for code in new:
        blocked |= holds(table, layout, code)
    if blocked:
        return False
    for side in range(3):
        remove(table, layout, old[side])
        add(table, layout, new[side])
    third, beyond = 0, len(ends) // 2
    while third < beyond:
        middle = (third + beyond) // 2
        third, beyond = (middle + 1, beyond) if ends[2 * middle] < c else (third, middle)
    while ends[2 * third + 1] != a:
        third += 1
    ends[first], ends[second], ends[2 * third + 1] = c, a, b
    return True
