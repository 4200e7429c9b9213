"""Long runs of XML nodes or edges that differ only in their values, lifted out as columns.

Programs write every node, and every edge, from one template. The XML parser sees a run as a single
element with stand-ins for values, and all that does not fit the template as it is.
"""

import re

import numpy as np
import polars as pl

from netogeny.core.kernel import kernel
from netogeny.core.types import Array, Int64s
from netogeny.io.strings.intrinsics import load_word
from netogeny.io.strings.texts import (
    MAX_SIZE,
    SIZE_BITS,
    Column,
    Texts,
    chained,
    first_bytes,
    padded,
)

_STAND_IN = "\ue000"  # Unicode leaves this character for private use.
_LONGEST_TEMPLATE = 2**13  # In bytes. A longer first element is left to the parser.
_IN_VALUE = np.array([byte >= ord(" ") and byte not in b'"&<>' for byte in range(256)])

_ATTRIBUTES = rb'(?:\s+\w+="[^"<>]*")*+\s*'
_CHILD = (
    rb'<data key="[^"<>]*">[^"<>]*</data>|</?attvalues>'
    rb'|<attvalue for="[^"<>]*" value="[^"<>]*"\s*(?:/>|></attvalue>)'
)
_ELEMENT = re.compile(rb"<(node|edge)%b(?:/>|>(?:\s*+(?:%b))*+\s*</\1>)\s*" % (_ATTRIBUTES, _CHILD))
# What leads to a value, as the group, and then the value.
_VALUE = re.compile(rb'(\s(?:id|source|target|label|weight|start|value)="|<data[^>]*>)[^"<]*')

Run = dict[str, Texts]
"""The column that each stand-in stands for."""


def lift(data: bytes) -> tuple[bytes, dict[str, Run]]:
    """Give UTF-8 `data` less the runs that its first node and next edge begin, and those runs."""
    text, runs, rest, done = padded(data), {}, [], 0
    for kind in ("node", "edge"):
        opening = re.compile(rb"<%b\s" % kind.encode()).search(data, done)
        found = opening and _ELEMENT.match(
            data, opening.start(), opening.start() + _LONGEST_TEMPLATE
        )
        if not found or b"\0" in found[0]:
            continue
        pieces = _VALUE.sub(b"\\1\0", found[0]).split(b"\0")
        bounds = np.cumsum([0, *map(len, pieces)])
        spans = np.empty((len(pieces) - 1, (len(data) - found.start()) // bounds[-1] + 1), np.int64)
        stop, count = _match(text, found.start(), padded(*pieces), bounds, spans)
        if count and len(spans):
            runs[kind] = {
                f"{_STAND_IN}{kind}{k}": Texts(text, s[:count]) for k, s in enumerate(spans)
            }
            marks = [*map(str.encode, runs[kind]), b""]
            rest += [data[done : found.start()], *map(bytes.__add__, pieces, marks)]
            done = stop
    if not data.isascii() and _STAND_IN in data.decode():
        return data, {}
    return b"".join([*rest, data[done:]]), runs


def put_back(cells: list[str | None], run: Run) -> Column:
    """One cell an element, with the run in place of the first element, which stood for it."""
    if not run:
        return pl.Series(cells, dtype=pl.String)
    if (lifted := run.get(cells[0] or "")) is None:
        length = max(map(len, run.values()))
        return pl.Series(cells, dtype=pl.String).gather(np.arange(1 - length, len(cells)).clip(0))
    rest = pl.Series(cells[1:], dtype=pl.String)
    if lifted.has_nulls() or "" in cells:  # `Texts` cannot tell an empty value from none.
        return pl.concat([lifted.cast(pl.String).fill_null(""), rest])
    return chained([lifted, rest]) if len(rest) else lifted


@kernel
def _match(data: Array, at: int, template: Array, bounds: Int64s, spans: Int64s) -> tuple[int, int]:
    """Note the spans of the values of whole elements. Give where the last ends, and how many match.

    A value that the parser would change or refuse ends the run, and so do the NULs after the data.
    """
    stop, count = at, 0
    while True:
        for piece in range(len(bounds) - 1):
            if piece:
                start = at
                while _IN_VALUE[data[np.uint64(at)]]:
                    at += 1
                if at - start > MAX_SIZE:
                    return stop, count
                spans[piece - 1, count] = start << SIZE_BITS | at - start if at > start else 0
            size = bounds[piece + 1] - bounds[piece]
            for k in range(0, size, 8):
                if first_bytes(
                    load_word(data, at + k) ^ load_word(template, bounds[piece] + k), size - k
                ):
                    return stop, count
            at += size
        stop, count = at, count + 1
