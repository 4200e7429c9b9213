"""A set of edges for kernels, in which a lookup is one cache line and one vector comparison.

A pair of nodes is scrambled one-to-one. The high bits choose a bucket and the low bits, the tag,
are stored in it; together they identify the pair, so the set is exact at 13 bytes an edge. A bucket
is 15 tags and a count of those that did not fit, which go to one short list after the buckets.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.limits import require_memory
from netogeny.core.primitives.intrinsics import trailing_zeros
from netogeny.core.types import Array

# At this load, a Poisson count overflows a bucket's 15 slots less than once in 10,000.
_EDGES_PER_BUCKET = 5


class Layout(NamedTuple):
    """The bits of a node's number, the count of buckets, and whether (u, v) differs from (v, u)."""

    bits: np.uint64
    buckets: np.uint64
    ordered: bool


def empty_edge_set(n: int, capacity: int, *, ordered: bool) -> tuple[Array, Layout]:
    """Make room for `capacity` edges at a time among `n` nodes."""
    bits = max(n - 1, 1).bit_length()
    # With fewer buckets than the second term, two pairs could share both bucket and tag.
    buckets = max(capacity // _EDGES_PER_BUCKET + 1, 4**bits >> 30)
    require_memory(64 * buckets, f"a set of {capacity:,} edges among {n:,} nodes")
    # The list could hold every edge, but its pages are hardly ever touched.
    table = np.empty(16 * buckets + 2 * capacity + 20, np.uint32)
    table = table[-table.ctypes.data % 64 // 4 :]
    table[: 16 * buckets + 1] = 0
    return table, Layout(np.uint64(bits), np.uint64(buckets), ordered)


@intrinsic
def _matches(typing: Any, table: Any, start: Any, tag: Any) -> Any:
    """Set one bit for each of the 15 slots from `start` that holds `tag`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        word = ir.IntType(32)
        line = ir.VectorType(word, 16)
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), line.as_pointer())
        first = builder.insert_element(line(None), arguments[2], word(0))
        wanted = builder.shuffle_vector(first, first, line(None))
        equal = builder.icmp_unsigned("==", builder.load(address, align=4), wanted)
        bits = builder.zext(builder.bitcast(equal, ir.IntType(16)), ir.IntType(64))
        return builder.and_(bits, ir.IntType(64)(0x7FFF))

    return types.uint64(table, types.uint64, types.uint32), generate


@kernel
def edge_code(layout: Layout, u: np.uint32, v: np.uint32) -> np.uint64:
    """Give an edge's bucket in the high half of a word, and its tag, never 0, in the low."""
    high, low = (u, v) if layout.ordered else (max(u, v), min(u, v))
    half, spare = np.uint64(32), np.uint64(64) - layout.bits - layout.bits
    mixed = (np.uint64(high) << layout.bits | np.uint64(low)) * np.uint64(0xFF51AFD7ED558CCD)
    mixed = mixed << spare >> spare
    mixed = (mixed ^ mixed >> layout.bits) * np.uint64(0xC4CEB9FE1A85EC53) << spare
    tag = np.uint32(mixed >> spare) | np.uint64(2**31)
    return (mixed >> half) * layout.buckets >> half << half | tag


@kernel
def bucket_start(code: np.uint64) -> np.uint64:
    """Where in the table an edge belongs, to prefetch it."""
    return code >> np.uint64(32) << np.uint64(4)


@no_refcounts
@kernel
def holds(table: Array, layout: Layout, code: np.uint64) -> bool:
    start = bucket_start(code)
    if table[start + np.uint64(15)] and _listed_at(table, layout, code):
        return True
    return _matches(table, start, np.uint32(code)) != 0


@no_refcounts
@kernel
def add(table: Array, layout: Layout, code: np.uint64) -> None:
    """Add an edge that is not in the set."""
    start = bucket_start(code)
    free = _matches(table, start, np.uint32(0))
    if free:
        table[start + np.uint64(trailing_zeros(free))] = code
    else:
        head = 16 * np.int64(layout.buckets)
        place = head + 1 + 2 * np.int64(table[head])
        table[place], table[place + 1] = code >> np.uint64(32), code
        table[head] += 1
        table[start + np.uint64(15)] += 1


@no_refcounts
@kernel
def remove(table: Array, layout: Layout, code: np.uint64) -> None:
    """Remove an edge that is in the set."""
    start = bucket_start(code)
    found = _matches(table, start, np.uint32(code))
    if found:
        table[start + np.uint64(trailing_zeros(found))] = 0
    else:
        head, place = 16 * np.int64(layout.buckets), _listed_at(table, layout, code)
        table[head] -= 1
        last = head + 1 + 2 * np.int64(table[head])
        table[place], table[place + 1] = table[last], table[last + 1]
        table[start + np.uint64(15)] -= 1


@no_refcounts
@kernel
def _listed_at(table: Array, layout: Layout, code: np.uint64) -> np.int64:
    """Find an edge in the list after the buckets, or give 0."""
    head, found = 16 * np.int64(layout.buckets), np.int64(0)
    for entry in range(np.int64(table[head])):
        place = head + 1 + 2 * entry
        if table[place] == code >> np.uint64(32) and table[place + 1] == np.uint32(code):
            found = place
    return found
