"""Columns as rows of text, which every text format is written with."""

import re
from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

from netogeny.core.export import distinct_names, series
from netogeny.core.graph import Graph
from netogeny.core.types import Array
from netogeny.io.strings.texts import Column, Texts, padded, sharing_bytes

_CELLS_A_CHUNK = 2**16  # Under a megabyte of text, which stays in the processor's cache.

Part = str | Array | Column
"""What every row has at one place: the same text, or its own entry of a column."""
Escape = Callable[[pl.Series], pl.Series]


def escaping(suspect: str, spell: Callable[[str], str]) -> Escape:
    """Apply `spell` to the texts that hold a character of the class `suspect`."""
    search = re.compile(suspect).search

    def escape(texts: pl.Series) -> pl.Series:
        if not search(texts.str.join("").item()):
            return texts
        return texts.replace({t: spell(t) for t in texts.drop_nulls().unique() if search(t)})

    return escape


def texts_of(values: Array | pl.Series) -> pl.Series:
    """A column as it is spelled in a file, with null for what is missing."""
    cells = series(values) if isinstance(values, np.ndarray) else values
    if cells.dtype == pl.Datetime:
        return cells.dt.to_string("%Y-%m-%dT%H:%M:%S%.f")
    return cells.dt.to_string() if cells.dtype == pl.Duration else cells.cast(pl.String)


def field(
    values: Array | pl.Series, escape: Escape | None = None, form: str = "\0", missing: str = ""
) -> list[Part]:
    """The parts that put each value at the NUL in `form`, or `missing` where there is none."""
    before, _, after = form.rpartition("\0")
    if isinstance(values, np.ndarray) and values.dtype.kind == "i":
        return [before, values, after]
    texts = escape(texts_of(values)) if escape else texts_of(values)
    if texts.has_nulls():
        return [(before + texts + after).fill_null(missing)]
    return [before, texts, after]


def names_of(graph: Graph, escape: Escape) -> Texts:
    """What a file calls each node."""
    if graph.labels is None:
        return numerals(0, graph.n_nodes)
    return Texts.of(escape(texts_of(distinct_names(graph))))


def numerals(first: int, count: int) -> Texts:
    """The texts of `count` numbers that rise from `first`."""
    return Texts.of(pl.Series(np.arange(first, first + count)))


def rows_of(*parts: Part) -> Iterator[memoryview]:
    """Join the parts row by row, in chunks of UTF-8."""
    merged: list[Part] = []
    for part in parts:
        if merged and isinstance(merged[-1], str) and isinstance(part, str):
            merged[-1] += part
        else:
            merged.append(part)
    columns = sharing_bytes([_as_texts(part) for part in merged])
    count = next(len(part) for part in merged if not isinstance(part, str))
    step = _CELLS_A_CHUNK // len(columns) + 1
    for start in range(0, count, step):
        spans = np.empty((min(step, count - start), len(columns)), np.int64)
        for place, (part, column) in enumerate(zip(merged, columns, strict=True)):
            spans[:, place] = column.spans if isinstance(part, str) else column.spans[start:][:step]
        yield Texts(columns[0].data, spans.ravel()).joined().data


def _as_texts(part: Part) -> Texts:
    if isinstance(part, str):
        return Texts.end_to_end(padded(part.encode()), np.array([len(part.encode())]))
    return Texts.of(pl.Series(part) if isinstance(part, np.ndarray) else part)
