"""Long runs of nodes or edges that differ only in their values, lifted out as columns.

Programs write every node, and every edge, from one template. A format's parser sees a run as a
single element with stand-ins for values, and all that does not fit the template as it is.
"""

import re

import numpy as np
import polars as pl

from netogeny.core.kernel import kernel
from netogeny.core.types import Array, Int64s

_STAND_IN = "\ue000"
_LONGEST_TEMPLATE = 2**13  # In bytes. A longer first element is left to the format's parser.
_TAB, _NEWLINE, _SPACE, _QUOTE, _AMPERSAND, _LESS, _GREATER = b'\t\n "&<>'

Run = dict[str, pl.Series]
"""The column that each stand-in stands for."""


def lift(data: bytes, opening: bytes, element: bytes, value: bytes) -> tuple[bytes, dict[str, Run]]:
    """Give `data` less the runs that its first edge and first node begin, and those runs.

    The patterns match how an element begins, with ``%b`` for its kind; a whole one; and what leads
    to a value, as a group, then the value.
    """
    runs = {}
    for kind in ("edge", "node"):
        data, runs[kind] = _lift(data, opening % kind.encode(), element, value)
    return data, {kind: run for kind, run in runs.items() if run}


def _lift(data: bytes, name: bytes, element: bytes, value: bytes) -> tuple[bytes, Run]:
    opening = re.search(name, data)
    start = opening.start() if opening else 0
    found = opening and re.match(element, data[start : start + _LONGEST_TEMPLATE])
    stem = f"{_STAND_IN}{name.hex()}."
    if not found or b"\0" in found[0] or (not data.isascii() and stem.encode() in data):
        return data, {}
    pieces = re.sub(value, b"\\1\0", found[0]).split(b"\0")
    bounds = np.cumsum([0, *map(len, pieces)])
    cells = np.empty(len(data) - start, np.uint8)
    template = np.frombuffer(b"".join(pieces), np.uint8)
    stop, size = _match(np.frombuffer(data, np.uint8), start, template, bounds, cells)
    marks = [f"{stem}{k}" for k in range(len(pieces) - 1)]
    if not (size and marks):
        return data, {}
    table = "\t".join(["element", *marks]).encode() + b"\n" + cells[:size].tobytes()
    try:
        frame = pl.read_csv(
            table,
            separator="\t",
            quote_char=None,
            infer_schema=False,
            columns=marks,
            empty_string_is_null=False,
        )
    except pl.exceptions.PolarsError:  # It is not UTF-8.
        return data, {}
    single = b"".join(p + mark.encode() for p, mark in zip(pieces, [*marks, ""], strict=True))
    return data[:start] + single + data[stop:], frame.to_dict()


def put_back(column: pl.Series, run: Run) -> pl.Series:
    """One cell an element, with the run in place of the first element, which stood for it."""
    if not run:
        return column
    length = max(map(len, run.values()))
    lifted = run.get(column[0] or "", column.new_from_index(0, length))
    return pl.concat([lifted.alias(column.name), column[1:]])


@kernel
def _match(data: Array, at: int, template: Array, bounds: Int64s, cells: Array) -> tuple[int, int]:
    """Copy out the values of whole elements, a tab before each and a line an element.

    Give where the last such element ends, and the size of the copy. A value that the parser would
    change or refuse ends the run. No piece of the template is empty, so the copy fits.
    """
    size, stop, kept = 0, at, 0
    while True:
        for piece in range(len(bounds) - 1):
            if piece:
                cells[size] = _TAB
                size += 1
                while at < len(data):
                    byte = data[np.uint64(at)]
                    if byte < _SPACE or byte in (_QUOTE, _AMPERSAND, _LESS, _GREATER):
                        break
                    cells[np.uint64(size)] = byte
                    at, size = at + 1, size + 1
            if at + bounds[piece + 1] - bounds[piece] > len(data):
                return stop, kept
            for k in range(bounds[piece], bounds[piece + 1]):
                if data[np.uint64(at)] != template[np.uint64(k)]:
                    return stop, kept
                at += 1
        cells[size] = _NEWLINE
        size += 1
        stop, kept = at, size
