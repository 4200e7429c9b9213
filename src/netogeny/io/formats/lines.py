"""Lines of any length as tokens, for the formats that are no tables."""

from collections.abc import Callable

import numpy as np
import polars as pl

from netogeny.core.kernel import kernel
from netogeny.core.limits import require_memory
from netogeny.core.types import Array, Int64s
from netogeny.io.options import shown

_NEWLINE, _TAB, _SPACE, _ZERO = b"\n\t 0"
_BYTES_PER_LINE = 100  # An estimate of the memory that a line and its tokens take as cells.


def require_lines_fit(text: str) -> None:
    require_memory(_BYTES_PER_LINE * text.count("\n"), "reading its lines")


def numbered_lines(text: str, first_line: int) -> pl.DataFrame:
    """The ``text`` of each ``line`` that is no comment."""
    require_lines_fit(text)
    lines = pl.Series("text", [text]).str.split("\n").explode().fill_null("").str.strip_chars()
    frame = lines.to_frame().with_row_index("line", first_line)
    return frame.filter(~lines.str.starts_with("%")) if "%" in text else frame


def single_spaced(lines: pl.Series) -> pl.Series:
    """Lines with one space between fields. An empty line is null."""
    if lines.str.contains("\t|  ").any():
        lines = lines.str.replace_all(r"\s+", " ")
    return lines.set(lines == "", None)


def tokens_of(lines: pl.DataFrame) -> tuple[pl.Series, Int64s]:
    """Every token, and how many each line has."""
    lists = single_spaced(lines["text"]).str.split(" ")
    return lists.explode().drop_nulls(), lists.list.len().fill_null(0).to_numpy().astype(np.int64)


def places_in_rows(sizes: Int64s) -> Int64s:
    """The place of each token in its row."""
    return np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)


def listed_edges(nodes: Array, sizes: Int64s) -> Array:
    """The edges from the first node of each row to the others."""
    sizes = sizes[sizes > 0]
    firsts = sizes.cumsum() - sizes
    return np.column_stack([nodes.take(firsts).repeat(sizes - 1), np.delete(nodes, firsts)])


def vertices(tokens: pl.Series, line_of: Callable[[int], int], n: int) -> Array:
    """Vertex numbers, which count from 1, as node numbers."""
    values = tokens.cast(pl.Int64, strict=False)
    numbers = values.fill_null(0).to_numpy() - 1
    if len(numbers) and numbers.view(np.uint64).max() >= n:
        row = int((numbers.view(np.uint64) >= n).argmax())
        if tokens[row] is None:
            raise ValueError(f"line {line_of(row)}: an end of the edge is missing")
        vertex = shown(tokens[row]) if values[row] is None else values[row]
        raise ValueError(f"line {line_of(row)}: vertex {vertex} is not among the {n:,} declared")
    return numbers


def integer_rows(body: str) -> tuple[Int64s, Int64s] | None:
    """The numbers of a text of plain digits and white space, and how many each line has."""
    data = np.frombuffer(f"{body}\n".encode(), np.uint8)
    values, sizes = np.empty(len(data) // 2, np.int64), np.empty(len(data), np.int64)
    count, rows = _parse_rows(data, values, sizes)
    return (values[:count], sizes[:rows]) if rows else None


@kernel
def _parse_rows(data: Array, values: Int64s, sizes: Int64s) -> tuple[int, int]:
    """Give the numbers of values and of rows, or zeros. `data` ends with a newline."""
    at, count, before, rows = np.uint64(0), 0, 0, 0
    while at < len(data):
        start, value = at, 0
        while _ZERO <= data[at] <= _ZERO + 9:
            value = 10 * value + (data[at] - _ZERO)
            at += np.uint64(1)
        if at > start:
            values[count] = value
            count += 1
        if data[at] == _NEWLINE:
            sizes[rows] = count - before
            before, rows = count, rows + 1
        elif data[at] != _SPACE and data[at] != _TAB:
            return 0, 0
        if at - start > 18 or (at - start > 1 and data[start] == _ZERO):
            return 0, 0
        at += np.uint64(1)
    return count, rows
