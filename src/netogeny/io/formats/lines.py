"""What the formats of numbered vertices and lists of neighbours share."""

import re
from collections.abc import Callable

import numpy as np
import polars as pl

from netogeny.core.types import Array
from netogeny.io.options import shown
from netogeny.io.strings.lines import Lines, Quoting, cut, without_comments
from netogeny.io.strings.texts import Column


def uncommented(data: bytes, line: int = 1, quoting: Quoting = Quoting.NONE) -> Lines:
    """Cut text at white space, leaving out the lines that begin with ``%``."""
    lines = cut(data, " ", quoting, line)
    return without_comments(lines, "%", re.compile("%"))[0] if b"%" in data else lines


def listed_edges(nodes: Array, sizes: Array) -> Array:
    """The edges from the first node of each row to the others."""
    sizes = sizes[sizes > 0]
    firsts = sizes.cumsum() - sizes
    return np.column_stack([nodes.take(firsts).repeat(sizes - 1), np.delete(nodes, firsts)])


def place_of_field(lines: Lines, sizes: Array) -> Callable[[int], str]:
    """Name the line of each of the fields that were taken from `lines`, `sizes` from each."""
    return lambda k: lines.where(int(sizes.cumsum().searchsorted(k, "right")))


def vertices(cells: Column, where: Callable[[int], str], n: int) -> Array:
    """Vertex numbers, which count from 1, as node numbers."""
    values = cells.cast(pl.Int64, strict=False)
    numbers = (values.fill_null(0) if values.has_nulls() else values).to_numpy() - 1
    if len(numbers) and numbers.view(np.uint64).max() >= n:
        row = int((numbers.view(np.uint64) >= n).argmax())
        if (cell := cells[row : row + 1].to_list()[0]) is None:
            raise ValueError(f"{where(row)}: an end of the edge is missing")
        vertex = shown(cell) if values[row] is None else values[row]
        raise ValueError(f"{where(row)}: vertex {vertex} is not among the {n:,} declared")
    return numbers
