"""Columns as rows of text, which every text format is written with."""

import io
import re
from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

from netogeny.core.export import distinct_names, series
from netogeny.core.graph import Graph
from netogeny.core.types import Array

_CELLS_A_CHUNK = 2**18  # A few megabytes of text: little memory, and few calls to Polars.

Part = str | Array | pl.Series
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


def naming(graph: Graph, escape: Escape) -> Callable[[Array], Part]:
    """A function from node numbers to their names in a file."""
    return np.asarray if graph.labels is None else escape(texts_of(distinct_names(graph))).gather


def rows_of(*parts: Part) -> Iterator[bytes]:
    """Join the parts row by row, in chunks of UTF-8."""
    joints = [""]
    columns: list[pl.Series] = []
    for part in parts:
        if isinstance(part, str):
            joints[-1] += part
        else:
            columns.append(pl.Series(f"c{len(columns)}", part))
            joints.append("")
    frame, (start, *between, end) = pl.DataFrame(columns), joints
    joint = "" if len({*between}) > 1 else between[0] if between else ","
    if len({*between}) > 1:  # Each text then becomes a column too.
        texts = [pl.lit(text).alias(f"t{k}") for k, text in enumerate(between)]
        woven = [pl.nth(0), *(each for k, t in enumerate(texts, 1) for each in (t, pl.nth(k)))]
        frame = frame.select(woven)
    # Polars writes CSV with one byte between columns, so a NUL stands in for any other text. What
    # begins a row is written as part of the end of the row before.
    for chunk in frame.iter_slices(_CELLS_A_CHUNK // frame.width + 1):
        chunk.write_csv(
            buffer := io.BytesIO(),
            include_header=False,
            separator=joint if len(joint.encode()) == 1 else "\0",
            line_terminator=end + start,
            quote_style="never",
        )
        buffer.truncate(buffer.tell() - len(start.encode()))
        yield start.encode()
        data = buffer.getvalue()
        yield data.replace(b"\0", joint.encode()) if joint else data.translate(None, b"\0")
