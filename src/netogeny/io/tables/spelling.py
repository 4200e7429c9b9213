"""Columns of text as the numbers and dates that people meant."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import polars as pl

from netogeny.core.types import Array
from netogeny.io.options import question, shown
from netogeny.io.strings.texts import Column, Texts, as_series, plain_integers

Where = Callable[[int], str]
"""Names a row for a message, as in "line 7"."""

NO_VALUE = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None", "\\N")
"""What programs write where they have no value."""
MISSING = ("", "-", "?", *NO_VALUE)
"""Those, and what people write."""

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*"
DATE = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"([0-9]{{1,4}}|{_MONTH})[-/. ]+([0-9]{{1,2}}|{_MONTH})(?:[-/., ]+([0-9]{{1,4}}))?"
    r"(?:[T ,]+([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}(?:[.,][0-9]+)?))?\s?([ap]m)?"
    r" ?(?:Z|UTC|GMT)?(?:([+-])([0-9]{2}):?([0-9]{2})?)?)?$"
)
_DATE = re.compile(DATE)
_SPACERS = " '’\u00a0\u202f"  # What may part thousands, besides a point or a comma.
# A number in any spelling. Two points that are not three digits apart make it an address.
_NUMBER = (
    r"(?![^\0]*\.(?:\d\d?\.|[^\0]*\.\d\d?(?![^\0])))"
    rf"[+-]?(?:\d(?:[\d.,]|[{_SPACERS}]\d{{3}})*+|\.\d+)(?:[eE][+-]?\d+)?"
)
_ONE_NUMBER = re.compile(_NUMBER)
_INFINITIES = ("inf", "-inf", "Inf", "-Inf")
# These find whole cells in a `Texts.text`, which is far quicker than judging them one by one.
_NUMBERS, _GAPS, _FRACTIONS = (
    re.compile(rf"(?<![^\0])(?:{cell})\0")
    for cell in (
        rf"(?=[-+.\d]){_NUMBER}|-?[iI]nf",
        "|".join(map(re.escape, MISSING)),
        r"[+-]?\d*[.,]\d*[1-9]\d*(?:e[+-]00|e-\d+)?",
    )
)
_PROSE = re.compile(r"[^\d+-]{9}")  # Longer than any mark for a gap or a truth value.
_GROUPED = re.compile(r"\d+([. ]\d+|([. ]\d{3})+)")
_ISO_FORMS = ("%Y-%m-%d", "%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.fZ")
_THOUSANDS = r"^-?(0|[1-9]\d{0,2}(\.\d{3})*)$"
_WORD = re.compile(r"[^\w{#]*[^\W\d]")


def first(mask: pl.Series) -> int | None:
    """The first row where `mask` holds."""
    return int(mask.arg_true()[0]) if mask.any() else None


def sample(cells: Column, rows: int) -> list[str]:
    """The first cells that are not null, as text. Judging them in Python is quickest."""
    head = (cells.drop_nulls() if cells.head(rows).has_nulls() else cells).head(rows).to_list()
    return head if cells.dtype == pl.String else [*map(str, head)]


def sample_text(cells: Column, rows: int) -> str:
    """The `sample` as one text, with a NUL after each cell."""
    if isinstance(cells, Texts) and not (head := cells.head(rows)).has_nulls():
        return head.text()
    return "\0".join([*sample(cells, rows), ""])


def is_number(cell: str) -> bool:
    """Whether a cell is a number in any spelling. An address such as 10.0.0.1 is none."""
    return cell.isdecimal() or _ONE_NUMBER.fullmatch(cell) is not None


def is_value(cell: str) -> bool:
    """Whether a cell is a number or a date."""
    return is_number(cell) or _DATE.match(cell) is not None


def is_word(cell: str) -> bool:
    return (
        _WORD.match(cell) is not None
        and not is_value(cell)
        and cell not in (*NO_VALUE, *_INFINITIES)
    )


def holds_numbers(cells: Column) -> bool:
    """Whether most of the first cells that are filled are numbers."""
    if cells.dtype != pl.String:
        return cells.dtype.is_numeric() or cells.dtype == pl.Boolean
    head = sample_text(cells, 50)
    count = len(_NUMBERS.findall(head))
    return count > 0 and 3 * count >= 2 * (head.count("\0") - len(_GAPS.findall(head)))


def is_fraction(cells: Column) -> bool:
    """Whether a column holds numbers, and some of the first are not whole."""
    head = "" if cells.dtype.is_integer() else sample_text(cells, 200)
    return ("." in head or "," in head) and bool(_FRACTIONS.search(head)) and holds_numbers(cells)


def present(cells: pl.Series) -> pl.Series:
    """Turn the usual marks for a missing value into nulls. Never used on node ids."""
    return cells.set(cells.is_in(MISSING).fill_null(False), None)


def numbers(
    cells: Column, where: Where, decimal: str | None = None, separator: str | None = None
) -> pl.Series:
    """Read numbers, with a decimal point or comma and any grouping of thousands."""
    if (cells := plain_integers(cells)).dtype != pl.String:
        if not holds_numbers(cells):
            raise ValueError(f"{shown(cells.name)} holds {cells.dtype}, not numbers")
        exact = cells.dtype.is_integer() or cells.dtype == pl.Boolean
        return cells.cast(pl.Int64 if exact else pl.Float64)
    grouped = decimal is None and _may_group_thousands(cells, separator)
    whole = [] if "." in sample_text(cells, 20) else [pl.Int64]
    for kind in whole if decimal == "," or grouped else [*whole, pl.Float64]:
        if (plain := cells.cast(kind, strict=False)).count() == cells.count():
            return plain
    cells = present(as_series(cells).str.strip_chars().str.replace("−", "-", literal=True))
    marks = decimal or ("." if not grouped and "," not in cells.str.join("")[0] else ".,")
    readings = {mark: _with_decimal(cells, mark) for mark in marks}
    return _one_reading(cells, readings, where, "a number", "decimal")


def _may_group_thousands(cells: Column, separator: str | None) -> bool:
    """Whether three digits follow every point, and there is a sign that points are no decimals.

    That sign is a number of two or three digits, or the semicolon that goes with decimal commas.
    """
    if not all(map(re.compile(_THOUSANDS).match, sample(cells, 100))):
        return False
    text = as_series(cells)
    return (
        text.str.contains(".", literal=True).any()
        and (separator == ";" or text.str.contains(r"^\d{2,3}$").any())
        and present(text).str.contains(_THOUSANDS).all()
    )


def _one_reading(
    cells: pl.Series, readings: dict[str, pl.Series], where: Where, kind: str, option: str
) -> pl.Series:
    """The reading that fits every cell. If several do and they differ, ask for the `option`."""
    best = min(readings.values(), key=pl.Series.null_count)
    if (row := first(best.is_null() & cells.is_not_null())) is not None:
        raise ValueError(f"{where(row)}: {shown(cells[row])} is not {kind}")
    fitting = {key: each for key, each in readings.items() if each.count() == best.count()}
    for other in fitting.values():
        if (row := first(best != other)) is not None:
            choices = {f"it is {each[row]}": {option: key} for key, each in fitting.items()}
            raise question(f"{where(row)}: {shown(cells[row])} can be read in two ways", choices)
    return best


def _with_decimal(cells: pl.Series, mark: str) -> pl.Series:
    group = f"[{',' if mark == '.' else '.'}{_SPACERS}]"
    whole = rf"(\d*|[1-9]\d{{0,2}}({group}\d{{3}})+)"
    fits = cells.str.contains(rf"(?i)^[+-]?({whole}([{mark}]\d*)?(e[+-]?\d+)?|inf|infinity)$")
    bare = cells.str.replace_all(group, "").str.replace(mark, ".", literal=True)
    return bare.cast(pl.Float64, strict=False).set(~fits.fill_null(False), None)


def dates(cells: pl.Series, where: Where, order: str | None = None) -> pl.Series:
    """Read dates, with or without a time of day. Those with an offset are moved to UTC."""
    if cells.head(1).str.contains(r"^\d{4}-").all():
        for form in _ISO_FORMS:
            if not cells.head(1).str.to_datetime(form, strict=False).has_nulls():
                iso = cells.str.to_datetime(form, time_unit="us", strict=False)
                if iso.null_count() == cells.null_count() and (iso.dt.year() > 99).all():
                    return iso.dt.replace_time_zone(None)
    parts = cells.str.to_lowercase().str.extract_groups(DATE).struct.unnest()
    orders = [order] if order else ["dmy", "mdy"]
    readings = {each: parts.select(_moment(each)).to_series() for each in orders}
    if not order and min(map(pl.Series.null_count, readings.values())) > cells.null_count():
        readings["ymd"] = parts.select(_moment("ymd")).to_series()
    return _one_reading(cells, readings, where, "a date like the others", "date_order")


def _moment(order: str) -> pl.Expr:
    """The moment that the groups of `DATE` spell, in `order` unless the date shows its own."""
    a, b, c, hour, minute, second, half, sign, *zone = (pl.nth(i) for i in range(10))

    def part(letter: str) -> pl.Expr:
        def place(arrangement: str) -> pl.Expr:
            return (a, b, c)[arrangement.index(letter)]

        return (
            pl.when(a.str.contains(r"^\d{4}")).then(place("ymd").fill_null("1"))
            .when(a.str.contains("^[a-z]")).then(place("mdy"))
            .when(b.str.contains("^[a-z]")).then(place("dmy"))
            .otherwise(place(order))
        )  # fmt: skip

    month = part("m").str.head(3).replace(_MONTHS, [str(k + 1) for k in range(12)])
    year = part("y").cast(pl.Int64, strict=False)
    # Years of two digits run from 1940 to 2039, unless that would split a short span in two.
    short = year.filter(year < 100)
    unbroken = short.max() - short.min() < 50
    recent = pl.when(unbroken).then(short.min() < 40).otherwise(year < 40)
    year = pl.when(year < 100).then(year + 1900 + 100 * recent.cast(pl.Int64)).otherwise(year)
    day = pl.format("{}-{}-{}", year, month, part("d")).str.to_date("%Y-%m-%d", strict=False)
    h, m, s, zone_h, zone_m = (
        field.str.replace(",", ".").cast(pl.Float64).fill_null(0)
        for field in (hour, minute, second, *zone)
    )
    h = pl.when(half.is_null()).then(h).otherwise(h % 12 + 12 * (half == "pm").cast(pl.Int64))
    offset = (60 * zone_h + zone_m) * pl.when(sign == "-").then(-1).otherwise(1)
    micros = ((60 * (60 * h + m - offset) + s) * 1e6).round().cast(pl.Int64)
    moment = day.cast(pl.Datetime("us")) + pl.duration(microseconds=micros)
    return pl.when((h <= 24) & (m < 60) & (s < 61)).then(moment)


def looks_like_dates(cells: Column) -> bool:
    """Whether most of the first cells are dates. ``1.5`` is a number."""
    if cells.dtype != pl.String:
        return cells.dtype in (pl.Date, pl.Datetime)
    head = sample(cells, 20)
    return 2 * sum(not _GROUPED.fullmatch(c) for c in filter(_DATE.match, head)) > len(head)


def typed(cells: Column, decimal: str | None = None, separator: str | None = None) -> Array:
    """An attribute as numbers or truth values if all of it is, else as it stands.

    Codes such as ``007``, and integers too long for a float, stay text.
    """
    if (cells := plain_integers(cells)).dtype != pl.String:
        return as_array(cells)
    text = as_series(cells)
    if any(map(_PROSE.match, sample(cells, 20))):
        return text.to_numpy()
    with suppress(ValueError):
        values = numbers(cells, str, decimal, separator)
        code = r"^0\d" if values.dtype.is_integer() else r"^0\d|^\d{16,}$"
        if values.count() and not text.str.contains(code).any():
            return values.to_numpy()
    if text.count() and text.is_in(("true", "false", "True", "False", "TRUE", "FALSE")).all():
        return (text.str.to_lowercase() == "true").to_numpy()
    return text.to_numpy()


def as_array(cells: Column) -> Array:
    """A column with one entry a row: NaN marks a missing number, and None anything else."""
    column = as_series(cells)
    if column.dtype.is_nested():
        return pl.Series(column.to_list(), dtype=pl.Object).to_numpy()
    if column.dtype.is_integer() and column.has_nulls() and (column.abs() > 2**53).any():
        return np.array(column.to_list(), object)  # A float would round these.
    return (column.cast(pl.Float64) if column.dtype.is_decimal() else column).to_numpy()
