"""A sample of numbers from a file: one a line, a column of a table, or a histogram."""

from typing import NamedTuple

import numpy as np
import polars as pl

from netogeny.core.phrases import counted, listed
from netogeny.core.types import Floats, Int64s
from netogeny.io.options import Column, Options, blaming, option, shown
from netogeny.io.reading import read_table
from netogeny.io.strings.texts import as_series
from netogeny.io.tables.names import words
from netogeny.io.tables.spelling import first, holds_numbers, numbers
from netogeny.io.tables.table import Table
from netogeny.io.text import Readable, name_of

_COUNTS = {"count", "counts", "frequency", "freq", "n", "nodes", "number", "occurrences"}
_SERIALS = {"", "id", "index", "rank", "row", "no", "node", "year", "day", "time", "t"}


class Values(NamedTuple):
    """`counts` says how often each value occurs, where the file is a histogram."""

    values: Floats
    counts: Int64s | None
    notes: tuple[str, ...]


def read_values(
    path: Readable,
    column: Column | None = None,
    *,
    histogram: bool | None = None,
    separator: str | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    footer: int | None = None,
    decimal: str | None = None,
    comments: str | None = None,
    sheet: Column | None = None,
) -> Values:
    """Read numbers. Missing ones are left out and counted in the notes.

    Parameters
    ----------
    path : path or stream
        Delimited text, Parquet or a workbook; ``-`` for standard input.
    column : str or int, optional
        The column of values, by name or number from 1. Needed where several could be meant.
    histogram : bool, optional
        Whether the column after the values counts them. By default it does where there are just
        those two, the values rise, and the counts are whole numbers.
    separator, header, skip_lines, footer, decimal, comments, sheet : optional
        As in `read`.

    Returns
    -------
    Values
        The numbers, their counts if the file is a histogram, and notes on the reading.

    See Also
    --------
    read : Read a network.

    Examples
    --------
    >>> from io import StringIO
    >>> read_values(StringIO("degree;count\\n1;60\\n2;15\\n5;1\\n"))[:2]
    (array([1., 2., 5.]), array([60, 15,  1]))
    """
    options = Options(
        separator=separator,
        header=header,
        skip_lines=skip_lines,
        footer=footer,
        source=column,
        decimal=decimal,
        comments=comments,
        sheet=sheet,
    )
    with blaming(name_of(path)):
        table = read_table(path, options)
        if not len(table):
            raise ValueError("it holds no numbers")
        place, counts_place = _choose(table, column, histogram, options)
        values = _numbers(table, place, options)
        notes, counts = [*table.notes], None
        if counts_place is not None:
            counts = _numbers(table, counts_place, options)
            whole = (counts % 1 == 0) & counts.is_between(0, 2**53)
            if (row := first(~whole.fill_null(False))) is not None:
                cell = shown(as_series(table.columns[counts_place])[row])
                raise ValueError(f"{table.where(row)}: a count must be a whole number; got {cell}")
            notes.append(
                f"Values are from {table.title(place)}, counts from {table.title(counts_place)}."
            )
        elif len(table.columns) > 1:
            notes.append(f"Values are from {table.title(place)}.")
        if values.has_nulls():
            notes.append(f"Left out {counted(values.null_count(), 'row')} with no value.")
        kept = None if counts is None else counts.filter(values.is_not_null()).cast(pl.Int64)
        return Values(
            values.drop_nulls().to_numpy(), None if kept is None else kept.to_numpy(), tuple(notes)
        )


def _numbers(table: Table, place: int, options: Options) -> pl.Series:
    cells = as_series(table.columns[place])
    if not (cells.dtype.is_numeric() or cells.dtype == pl.String):
        raise ValueError(f"{table.title(place)} holds {cells.dtype}, not numbers")
    if (row := first(~cells.cast(pl.Float64, strict=False).is_finite())) is not None:
        raise ValueError(f"{table.where(row)}: {shown(cells[row])} is not a finite number")
    return numbers(cells, table.where, options.decimal, table.separator).cast(pl.Float64)


def _choose(
    table: Table, column: Column | None, histogram: bool | None, options: Options
) -> tuple[int, int | None]:
    """The places of the values and, if there are any, of their counts."""
    numeric = [k for k, cells in enumerate(table.columns) if holds_numbers(cells)]
    if column is not None:
        place = table.find(column, "column")
        numeric = [place, *(k for k in numeric if k > place)][: 2 if histogram else 1]
    elif table.names:
        numeric = [k for k in numeric if table.names[k].lower() not in _SERIALS] or numeric
    if histogram and len(numeric) != 2:
        raise ValueError(
            f"a histogram needs values, then counts; name the values with {option('column')}"
        )
    if len(numeric) < 2:
        return (numeric or [len(table.columns) - 1])[0], None
    if histogram or (
        histogram is None and len(numeric) == 2 and _is_histogram(table, numeric, options)
    ):
        return numeric[0], numeric[1]
    joined = table.separator == "," and len(table.columns) == 2 and not table.names
    raise ValueError(
        f"{listed([table.title(k) for k in numeric[:6]])} hold numbers; choose one with "
        f"{option('column')}, or give {option('histogram')} if they are values and their counts"
        + (f", or {option('decimal')} if the comma is a decimal mark" if joined else "")
    )


def _is_histogram(table: Table, places: list[int], options: Options) -> bool:
    """Values that run 1, 2, 3 with no gap could as well be row numbers or ranks."""
    values, counts = (_numbers(table, place, options).to_numpy() for place in places)
    steps = np.diff(values)
    if not (counts % 1 == 0).all() or len(np.unique(values)) < len(values):
        return False
    if table.separator == "," and not table.names:  # 1,5 may be one number.
        return False
    if table.names:
        return not _COUNTS.isdisjoint(words(table.names[places[1]]))
    return bool((steps > 0).all() and (steps != 1).any() and counts.argmax() < len(counts) / 2)
