"""Columns as rows of text, which every text format is written with."""

import io
import re
from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

from netogeny.core.export import distinct_names, series
from netogeny.core.graph import Graph
from netogeny.core.types import Array

_CELLS_A_CHUNK = 2**18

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
    # As CSV, the columns are parted by their one separator, or by a NUL that is then taken out.
    plain = not joints[0] and len({*joints[1:-1]}) == 1 == len(joints[1].encode())
    woven = [each for k, joint in enumerate(joints[:-1]) for each in (pl.lit(joint), pl.nth(k))]
    for chunk in pl.DataFrame(columns).iter_slices(_CELLS_A_CHUNK // len(columns) + 1):
        if not plain:
            chunk = chunk.select(
                each.alias(str(k)) for k, each in enumerate(woven) if k % 2 or joints[k // 2]
            )
        chunk.write_csv(
            buffer := io.BytesIO(),
            include_header=False,
            separator=joints[1] if plain else "\0",
            line_terminator=joints[-1],
            quote_style="never",
        )
        yield buffer.getvalue() if plain else buffer.getvalue().translate(None, b"\0")
