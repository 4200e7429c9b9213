"""GML's keys, values and bracketed lists, read in one pass and with no recursion."""

import re
from typing import NamedTuple

import numpy as np

from netogeny.core.kernel import kernel
from netogeny.core.limits import require_memory
from netogeny.core.types import Array, Int64s
from netogeny.io.options import shown
from netogeny.io.strings.intrinsics import load_word
from netogeny.io.strings.texts import SIZE_BITS, Texts, first_bytes, padded, require_size

_NEWLINE, _SPACE, _QUOTE, _HASH, _OPEN, _CLOSE = b'\n "#[]'
_IN_WORD = np.array([byte > _SPACE and byte not in b'"[]' for byte in range(256)])
_BEGINS_KEY = np.array([byte > 127 or chr(byte).isidentifier() for byte in range(256)])
_GRAPH, _NODE, _EDGE, _GRAPHICS, _X, _Y = (
    np.uint64(int.from_bytes(key, "little"))
    for key in (b"graph", b"node", b"edge", b"graphics", b"x", b"y")
)
# The lists whose pairs are kept, and the other things that `_parse` counts.
_IN_GRAPH, _IN_NODE, _IN_EDGE, _ELSEWHERE = range(4)
_PAIRS, _RECORDS = range(2)
_SHORTEST_PAIR = 3  # In bytes, as in a"".


class Records(NamedTuple):
    """`size` lists of one kind: every key in them, its value, and the number of its list."""

    size: int
    keys: Texts
    values: Texts
    rows: Int64s


def parse(data: bytes) -> tuple[Records, Records, Records, bool]:
    """Give the graphs, nodes and edges of UTF-8 text, and whether any holds a further list.

    Of those further lists, a node's ``graphics`` gives it x and y. Values keep their quotes.
    """
    text, counts = padded(data, b"\n"), np.zeros((_ELSEWHERE + 1, 2), np.int64)
    room = len(data) // 12 + 8  # Enough for files with the usual layout of a key a line.
    for size in (room, len(data) // _SHORTEST_PAIR + 1):
        require_memory(24 * size, "reading it")
        pairs, counts[:] = np.empty((_ELSEWHERE, 3, size), np.int64), 0
        fault, depth, longest = _parse(text, pairs, counts)
        if counts[:_ELSEWHERE, _PAIRS].max() < size:
            break
    require_size(longest)
    if fault >= 0:
        line, token = data.count(b"\n", 0, fault) + 1, data[fault:][:99].decode(errors="ignore")
        token = re.split(r"(?<=.)[\s\[\]]", token)[0]
        raise ValueError(f"line {line}: GML needs a key and its value; got {shown(token)}")
    if depth:
        raise ValueError("it is cut short: a [ or a quote is never closed")
    graphs, nodes, edges = (
        Records(int(size), Texts(text, keys[:count]), Texts(text, values[:count]), rows[:count])
        for (keys, values, rows), (count, size) in zip(pairs, counts, strict=False)
    )
    return graphs, nodes, edges, bool(counts[_ELSEWHERE, _RECORDS])


@kernel
def _parse(data: Array, pairs: Int64s, counts: Int64s) -> tuple[int, int, int]:
    """Fill `pairs`, for each kind of list, until one is full. A NUL ends the data.

    Give where the syntax first fails or else -1, how many lists are left open, and a size with the
    top bit of the longest token's.
    """
    u64 = np.uint64
    at = depth = longest = key = key_start = 0
    name, kind, in_graph, in_graphics = u64(0), _ELSEWHERE, False, False
    while True:
        while 0 < data[u64(at)] <= _SPACE:
            at += 1
        start, byte = at, data[u64(at)]
        at += 1
        if byte == 0:
            return key_start if key else -1, depth, longest
        if byte == _HASH:
            while data[u64(at)] != _NEWLINE:
                at += 1
        elif byte == _CLOSE:
            if key or not depth:
                return key_start if key else start, depth, longest
            depth -= 1
        elif byte == _OPEN:
            if not key:
                return start, depth, longest
            if depth == 0:
                in_graph, kind = name == _GRAPH, _ELSEWHERE
                counts[_IN_GRAPH, _RECORDS] += in_graph
            elif depth == 1 and in_graph:
                kind = _IN_NODE if name == _NODE else _IN_EDGE if name == _EDGE else _ELSEWHERE
                counts[kind, _RECORDS] += kind != _ELSEWHERE
            elif depth == 2 and kind != _ELSEWHERE:
                in_graphics = (kind == _IN_NODE) & (name == _GRAPHICS)
                counts[_ELSEWHERE, _RECORDS] += 1
            depth, key = depth + 1, 0
        else:
            if byte == _QUOTE:
                while data[u64(at)] != _QUOTE and data[u64(at)]:
                    at += 1
                at += data[u64(at)] == _QUOTE
            else:
                while _IN_WORD[data[u64(at)]]:
                    at += 1
            longest |= at - start
            span = start << SIZE_BITS | at - start
            if not key:
                byte = data[u64(start)]
                if not _BEGINS_KEY[byte]:
                    return start, depth, longest
                key, key_start = span, start
                name = (
                    first_bytes(load_word(data, start), at - start) if at - start <= 8 else u64(0)
                )
                continue
            placed = depth == 3 and in_graphics and (name == _X) | (name == _Y)
            owner = (
                kind
                if depth == 2 or placed
                else _IN_GRAPH
                if depth == 1 and in_graph
                else _ELSEWHERE
            )
            if owner != _ELSEWHERE:
                count = u64(counts[u64(owner), _PAIRS])
                if count == pairs.shape[2]:
                    return -1, 0, longest
                pairs[u64(owner), 0, count], pairs[u64(owner), 1, count] = key, span
                pairs[u64(owner), 2, count] = counts[u64(owner), _RECORDS] - 1
                counts[u64(owner), _PAIRS] += 1
            key = 0
