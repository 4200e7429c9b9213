"""Which columns say when edges arrived, and what they say."""

import numpy as np
import polars as pl

from netogeny.core.phrases import listed
from netogeny.core.types import Array
from netogeny.io.options import Options, is_declined
from netogeny.io.strings.texts import Column, as_series
from netogeny.io.tables.names import words
from netogeny.io.tables.spelling import (
    dates,
    first,
    holds_numbers,
    is_fraction,
    looks_like_dates,
    numbers,
    present,
)
from netogeny.io.tables.table import Table

UNIX_RANGES = {1000**k: (3.1e8 * 1000**k, 4.1e9 * 1000**k) for k in range(4)}
"""Unix times from 1980 to 2100, by their ticks a second: from seconds down to nanoseconds."""

# The names of a time, best first, and the words that may go with them: travel_time is no moment.
_NAMES = words("time timestamp datetime date ts t when created year day start")
_QUALIFIERS = {"unix", "epoch", "utc", "at", "on", "first", "creation", "sent", "stamp", "ref"}
_PARTS = ("year", "month", "day", "hour", "minute", "second")


def find_times(
    table: Table, places: list[int], edges: Array, options: Options
) -> tuple[Array | None, list[int], list[str]]:
    """The times as numbers or ``datetime64``, the columns that they are from, and a note.

    A column with gaps gives no times, which is an error only if the user asked for it.
    """
    if is_declined(options.time):
        return None, [], []
    if options.time is not None:
        place: int | None = table.find(options.time, "time")
    else:
        place = _by_name(table, places) if table.names else _by_values(table, places, edges)
    if place is None:
        return None, [], []
    cells, used = _joined(table, place, places)
    title = listed([*map(table.title, used)])
    if "date" in words(table.name(place)) and not looks_like_dates(cells):
        cells = _punctuated(cells, options.date_order)
    if cells.dtype == pl.String and (looks_like_dates(cells) or len(used) > 1):
        cells = dates(present(cells), table.where, options.date_order)
    elif not looks_like_dates(cells):
        cells = numbers(cells, table.where, options.decimal or "." * (not table.untyped) or None)
    gaps = cells.fill_nan(None).is_null() if cells.dtype.is_float() else cells.is_null()
    if (row := first(gaps)) is None:
        return cells.to_numpy(), used, [f"Edges are in the order of the times in {title}."]
    if options.time is not None:
        raise ValueError(f"{table.where(row)} has no time; fill it in or delete that edge")
    return None, used, [f"No times were taken from {title}: {table.where(row)} has none."]


def _by_name(table: Table, places: list[int]) -> int | None:
    """Of the columns that are called a time, one of dates sooner than one of plain numbers."""
    dated = [k for k in places if looks_like_dates(table.columns[k])]
    ranked = []
    for place in places:
        name, cells = {*words(table.name(place))}, table.columns[place]
        ranks = [rank for rank, word in enumerate(_NAMES) if word in name]
        named = ranks and name <= _QUALIFIERS.union(_NAMES)
        if (named and (place in dated or holds_numbers(cells))) or dated == [place]:
            calendar = place in dated or name & {"date", "year"} or _is_calendar(cells.head(100))
            ranked.append((not calendar, ranks[0] if named else len(_NAMES), place))
    return min(ranked)[2] if ranked else None


def _by_values(table: Table, places: list[int], edges: Array) -> int | None:
    """The nameless column of dates, years or Unix times, or else one that counts steps.

    Sorted weights rise too, but they do not start from 0, and a weighted list has each pair once.
    """
    whole = [
        k for k in places if holds_numbers(table.columns[k]) and not table.columns[k].has_nulls()
    ]
    for place in places:
        cells = table.columns[place]
        if looks_like_dates(cells) or (place in whole and _is_calendar(cells)):
            return place
    for place in (k for k in whole if not is_fraction(table.columns[k])):
        values = table.columns[place].cast(pl.Float64, strict=False).to_numpy()
        if values[0] + 1 < values[-1] < np.inf and (values[1:] >= values[:-1]).all():
            pairs = pl.Series(np.ascontiguousarray(edges).view(np.int64).ravel())
            if values[0] == 0 or pairs.n_unique() < len(edges):
                return place
    return None


def _is_calendar(cells: Column) -> bool:
    """Whether numbers are years, dates such as 20240131 or Unix times, and not all the same."""
    if not abs(cells.head(1).cast(pl.Float64, strict=False)[0] or 0) >= 1800:
        return False
    values = cells.cast(pl.Float64, strict=False).to_numpy()
    low, high = values.min(), values.max()
    if any(start <= low < high <= stop for start, stop in UNIX_RANGES.values()):
        return True
    days = 19000101 <= low < high <= 21001231 and (values // 100 % 100 <= 12).all()
    return bool((days or 1800 <= low < high <= 2100) and (values % 1 == 0).all())


def _joined(table: Table, place: int, places: list[int]) -> tuple[pl.Series, list[int]]:
    """A date with the time of day beside it, or a year with its month, day and so on, as one."""
    cells, named = as_series(table.columns[place]), {table.name(k).lower(): k for k in places}
    if named.get("year") == place and "month" in named:
        count = next((k for k, part in enumerate(_PARTS) if part not in named), len(_PARTS))
        used = [named[part] for part in _PARTS[:count]]
        parts = [table.columns[k].cast(pl.String).str.strip_suffix(".0").str.zfill(2) for k in used]
        padded = [*map(pl.lit, [*parts, *["", "", "01", "00", "00", "00"][count:]])]
        return pl.select(pl.format("{}-{}-{} {}:{}:{}", *padded)).to_series(), used
    for beside in (k for k in (place + 1, named.get("time")) if k in places and k != place):
        clock = table.columns[beside]
        if looks_like_dates(cells) and clock.dtype in (pl.String, pl.Time):
            clock = clock.cast(pl.String).str.strip_prefix("1899-12-31 ")  # Excel's day zero.
            if clock.head(20).fill_null("").str.contains(r"^\d\d?:\d\d").all():
                day = cells.cast(pl.String).str.replace(r" 00:00:00[.0]*$", "")
                return day + " " + clock.fill_null("0:00"), [place, beside]
    return cells, [place]


def _punctuated(cells: pl.Series, order: str | None) -> pl.Series:
    """Spell 31122020 and 12.2020 as dates. Numbers that begin with the year sort as they are."""
    text = present(cells.cast(pl.String))
    if text.str.contains(r"^\d\d?\.(19|20)\d{0,2}$").all():
        return (
            text.str.replace(r"^(\d+)\.(\d+)$", "${2}00-$1").str.replace(r"^(\d{4})0*", "$1") + "-1"
        )
    year_first = r"^(19|20)\d\d(0[1-9]|1[0-2])([0-3]\d)?$"
    if order in (None, "ymd") and text.str.contains(year_first).all():
        return cells
    if text.str.contains(r"^\d{3,4}(19|20)\d\d$").all() or text.str.contains(r"^\d{6}$").all():
        form = r"^(\d\d?)(\d\d)(\d{4})$" if text.str.len_chars().max() != 6 else r"(..)(..)(..)"
        days = text.str.replace(form, "$1/$2/$3")
        return days if days.str.contains(r"^[0-3]?\d/[0-3]\d/|^../[01]./[0-3].$").all() else cells
    return cells
