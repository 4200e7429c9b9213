"""Dealing each block's stubs to edges whose two blocks are already decided."""

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Int32s, Int64s
from netogeny.models.sampling.edge_set import (
    Layout,
    add,
    bucket_start,
    edge_code,
    empty_edge_set,
    holds,
    remove,
)

# Exchanges offered to the loops and repeats: in all, and the least and most to each.
_MENDING_TRIES = 20_000_000, 100, 5_000


def deal_stubs(
    n: int, blocks: Int32s, stubs: Int32s, rng: np.random.Generator, *, mend: bool
) -> Int32s:
    """Give each end in the (E, 2) array `blocks` a random stub of its block, and simplify.

    `stubs` lists nodes block by block, as many for each block as it has ends; it is overwritten.
    Loops and repeats are dropped, unless they can `mend` by exchanging ends within a block.
    """
    blocks = blocks.reshape(-1)
    bounds = np.append(0, np.cumsum(np.bincount(blocks)))
    ends, slots = np.empty(len(blocks), np.uint32), stubs.view(np.uint32)
    _deal(blocks, bounds[:-1].copy(), bounds, slots, stream_key(rng), ends)
    faulty = np.zeros(len(ends) // 2, np.bool_)
    edge_set = empty_edge_set(n, len(faulty), ordered=False)
    _find_faults(ends, *edge_set, faulty)
    if mend:
        total, least, most = _MENDING_TRIES
        tries = min(max(total // (1 + int(faulty.sum())), least), most)
        _mend(ends, *edge_set, faulty, blocks, bounds, slots, stream_key(rng), tries)
    return ends.view(np.int64)[~faulty].view(np.int32).reshape(-1, 2)


@no_refcounts
@kernel
def _deal(
    blocks: Int32s, dealt: Int64s, bounds: Int64s, stubs: Array, key: np.uint64, ends: Array
) -> None:
    """Shuffle each block's stubs as they are taken. Each leaves behind the end it went to."""
    for end in range(len(ends)):
        later = np.uint32(blocks[min(end + 16, len(ends) - 1)])
        left = bounds[np.uint64(later + 1)] - dealt[later]
        prefetch(stubs, dealt[later] + int(uniform(key, end + 16) * left))
        block = np.uint32(blocks[end])
        first = dealt[block]
        pick = np.uint64(first + int(uniform(key, end) * (bounds[np.uint64(block + 1)] - first)))
        ends[end], stubs[pick] = stubs[pick], stubs[np.uint64(first)]
        stubs[np.uint64(first)] = end
        dealt[block] = first + 1


@no_refcounts
@kernel
def _find_faults(ends: Array, table: Array, layout: Layout, faulty: Array) -> None:
    for e in range(len(faulty)):
        ahead = 2 * min(e + 16, len(faulty) - 1)
        prefetch(table, bucket_start(edge_code(layout, ends[ahead], ends[ahead + 1])))
        code = edge_code(layout, ends[2 * e], ends[2 * e + 1])
        if ends[2 * e] == ends[2 * e + 1] or holds(table, layout, code):
            faulty[e] = True
        else:
            add(table, layout, code)


@no_refcounts
@kernel
def _mend(
    ends: Array,
    table: Array,
    layout: Layout,
    faulty: Array,
    blocks: Int32s,
    bounds: Int64s,
    slots: Array,
    key: np.uint64,
    tries: int,
) -> None:
    """Exchange an end of each fault with one of a sound edge, which stays sound.

    The fault may outlive an exchange. It then has a new end, and so wanders until it finds room.
    """
    drawn = 0
    for e in range(len(faulty)):
        for attempt in range(tries if faulty[e] else 0):
            code = edge_code(layout, ends[2 * e], ends[2 * e + 1])
            if ends[2 * e] != ends[2 * e + 1] and not holds(table, layout, code):
                add(table, layout, code)
                faulty[e] = False
                break
            end, drawn = 2 * e + (e + attempt) % 2, drawn + 1
            first, stop = bounds[blocks[end]], bounds[blocks[end] + 1]
            other = np.int64(slots[first + int(uniform(key, drawn) * (stop - first))])
            code = edge_code(layout, ends[end], ends[other ^ 1])
            if faulty[other >> 1] or ends[end] == ends[other ^ 1] or holds(table, layout, code):
                continue
            remove(table, layout, edge_code(layout, ends[other], ends[other ^ 1]))
            add(table, layout, code)
            ends[end], ends[other] = ends[other], ends[end]
