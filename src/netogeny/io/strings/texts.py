"""A column of texts, each of which is a span of one array of UTF-8 bytes."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from netogeny.core.errors import TooLargeError
from netogeny.core.kernel import inlined, kernel
from netogeny.core.types import Array, Bools, Floats, Int64s
from netogeny.io.strings.intrinsics import (
    MAX_SIZE,
    SIZE_BITS,
    SLACK,
    load_word,
    multiply_add,
    store_word,
)

_ROWS_A_CHUNK = 2**20  # Polars takes and gives a chunk as one string, which must be under 4 GiB.
_MOST_DIGITS = 19  # Any number of this many digits fits in a word.
_POWERS = np.array([float(10**k) for k in range(_MOST_DIGITS + 1)])
_INTEGER = re.compile(r"-?\d*\0?")
_CELLS_A_BLOCK = 1024  # The words of this many cells stay in the processor's nearest cache.
_ONES = np.uint64(0x0101010101010101)  # Multiplying by this repeats a byte through a word.


def padded(*pieces: Any) -> Array:
    """Copy pieces of bytes into one array, with the slack that kernels may read."""
    return np.concatenate([np.frombuffer(piece, np.uint8) for piece in (*pieces, bytes(SLACK))])


def require_size(longest: int) -> None:
    if longest > MAX_SIZE:
        raise TooLargeError(f"an id or a value is past the limit of {MAX_SIZE:,} bytes")


class Texts:
    """Texts that are neither copied nor decoded until that is needed.

    It has the few methods of a Polars series that judge a column, in which an empty text is null,
    and `cast` gives a real series for all else.
    """

    dtype, name = pl.String(), ""

    def __init__(self, data: Array, spans: Int64s) -> None:
        self.data, self.spans = data, spans
        self._full = False  # Whether it is known that no text is empty.

    @classmethod
    def of(cls, cells: "Column") -> "Texts":
        """Any column as its text."""
        if isinstance(cells, Texts):
            return cells
        cells = cells.cast(pl.String)
        chunks = (cells[k : k + _ROWS_A_CHUNK] for k in range(0, len(cells), _ROWS_A_CHUNK))
        sizes = cells.str.len_bytes()
        return cls.end_to_end(
            padded(*(chunk.str.join("").cast(pl.Binary).item() for chunk in chunks)),
            (sizes.fill_null(0) if sizes.has_nulls() else sizes).to_numpy().astype(np.int64),
        )

    @classmethod
    def end_to_end(cls, data: Array, sizes: Int64s) -> "Texts":
        """The texts of these `sizes` that follow one another in `padded` data."""
        require_size(sizes.max(initial=0))
        return cls(data, ((sizes.cumsum() - sizes) << SIZE_BITS | sizes) * (sizes > 0))

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, rows: slice | Array) -> "Texts":
        places = isinstance(rows, np.ndarray) and rows.dtype != np.bool_
        part = Texts(self.data, self.spans.take(rows) if places else self.spans[rows])  # type: ignore[arg-type]
        part._full = self._full
        return part

    def __iter__(self) -> Iterator[str | None]:
        return iter(self.to_list())

    @property
    def starts(self) -> Int64s:
        return self.spans >> SIZE_BITS

    @property
    def sizes(self) -> Int64s:
        return self.spans & MAX_SIZE

    def head(self, count: int) -> "Texts":
        return self[:count]

    def count(self) -> int:
        count = len(self.spans) if self._full else int(np.count_nonzero(self.spans))
        self._full = count == len(self.spans)
        return count

    def has_nulls(self) -> bool:
        return self.count() < len(self.spans)

    def drop_nulls(self) -> "Texts":
        return self[self.spans != 0]

    def joined(self, gap: int = 0) -> Array:
        """The bytes of all the texts, with `gap` NULs (0 or 1) after each."""
        out = np.empty(_total_size(self.spans) + gap * len(self.spans) + SLACK, np.uint8)
        _join(self.data, self.spans, gap, out)
        return out[:-SLACK]

    def compact(self) -> "Texts":
        """A copy that does not keep the rest of the file in memory."""
        return Texts.end_to_end(padded(self.joined()), self.sizes)

    def text(self) -> str:
        """All the texts in one, with a NUL after each."""
        return str(self.joined(1).data, "utf-8")

    def strings(self) -> list[str]:
        """The texts in Python, empty ones too."""
        found = self.text().split("\0")[:-1]
        if len(found) > len(self):  # No file has a NUL in an id, but a data frame may.
            return [str(self[k : k + 1].joined().data, "utf-8") for k in range(len(self))]
        return found

    def to_list(self) -> list[Any]:
        return [text or None for text in self.strings()] if self.has_nulls() else self.strings()

    def cast(self, kind: Any, *, strict: bool = True) -> pl.Series:
        """A series of this kind. Kernels parse the plainest numbers, and Polars all others."""
        if kind == pl.Float64 and not strict:
            return self._reals
        plain = self.integers if kind == pl.Int64 else None
        return self._series.cast(kind, strict=strict) if plain is None else plain

    @cached_property
    def integers(self) -> pl.Series | None:
        """The numbers, if spelling them gives the same texts back: not ``007`` or ``+7``."""
        if not _INTEGER.fullmatch(self.head(1).text()):  # The first text mostly settles it.
            return None
        values, words = np.zeros(len(self), np.int64), np.empty(_CELLS_A_BLOCK, np.uint64)
        if not _parse_digits(self.data, self.spans, words, values):
            negative = (self.data.take(self.starts) == ord("-")) & (self.sizes > 1)
            unsigned, values[:] = self.spans + negative * ((1 << SIZE_BITS) - 1), 0
            if not _parse_digits(self.data, unsigned, words, values) or 0 in values[negative]:
                return None
            values[negative] *= -1
        return self._with_nulls(pl.Series(values))

    @cached_property
    def _reals(self) -> pl.Series:
        values = np.empty(len(self))
        _parse_decimals(self.data, self.spans, values)
        others, reals = np.flatnonzero(np.isnan(values)), pl.Series(values)
        if len(others):
            reals.scatter(others, self[others]._series.cast(pl.Float64, strict=False))
        return reals

    @cached_property
    def _series(self) -> pl.Series:
        chunks = [self[k : k + _ROWS_A_CHUNK] for k in range(0, len(self) or 1, _ROWS_A_CHUNK)]
        wholes = (pl.Series([chunk.text()]) for chunk in chunks)
        return self._with_nulls(pl.concat([whole.str.split("\0")[0][:-1] for whole in wholes]))

    def _with_nulls(self, cells: pl.Series) -> pl.Series:
        return cells.set(pl.Series(self.spans == 0), None) if self.has_nulls() else cells


Column = Texts | pl.Series
"""The cells of a file's column, or those of a data frame's, which may have any type."""


def sharing_bytes(columns: Sequence[Texts]) -> list[Texts]:
    """The same columns as spans of one array."""
    # The longest column's array comes first, so that its spans stay as they are.
    arrays = {id(column.data): column.data for column in sorted(columns, key=len, reverse=True)}
    if len(arrays) == 1:
        return [*columns]
    data = np.concatenate([*arrays.values()])
    shifts = np.cumsum([0, *map(len, arrays.values())]) << SIZE_BITS
    shift = dict(zip(arrays, shifts, strict=False))
    moves = ((column.spans, shift[id(column.data)]) for column in columns)
    return [Texts(data, (spans + move) * (spans != 0) if move else spans) for spans, move in moves]


def chained(columns: Sequence[Column]) -> Texts:
    """One column after another."""
    texts = sharing_bytes([Texts.of(cells) for cells in columns])
    return Texts(texts[0].data, np.concatenate([each.spans for each in texts]))


def as_series(cells: Column) -> pl.Series:
    return cells.cast(pl.String) if isinstance(cells, Texts) else cells


def filled(cells: Column) -> Bools:
    """Mark the cells that are not null."""
    if isinstance(cells, Texts):
        return cells.spans != 0
    return cells.is_not_null().to_numpy() if cells.has_nulls() else np.ones(len(cells), np.bool_)


def rows_with(cells: Column, text: str) -> Int64s:
    """The rows whose cell is this text, or is null if the text is empty."""
    cells, sought = Texts.of(cells), text.encode()
    rows = np.flatnonzero(cells.sizes == len(sought))
    for k, byte in enumerate(sought if len(rows) else b""):
        rows = rows[cells.data.take(cells[rows].starts + k) == byte]
    return rows


def plain_integers(cells: Column) -> Column:
    """Text as `Texts.integers` where it has them. Any other column is given back."""
    if cells.dtype != pl.String or not cells.count():
        return cells
    if isinstance(cells, pl.Series) and not _INTEGER.fullmatch(cells[0] or ""):  # Spare the copy.
        return cells
    integers = Texts.of(cells).integers
    whole = integers is not None and integers.count() == cells.count()  # Polars tells "" from null.
    return integers if whole else cells  # type: ignore[return-value]


@inlined
@kernel
def first_bytes(word: np.uint64, count: int) -> np.uint64:
    """Keep the first `count` bytes of a word. `count` may be under 0 or over 8."""
    bits = np.uint64(4 * max(min(count, 8), 0))  # Twice, since a shift by 64 is undefined.
    return word & ~(~np.uint64(0) << bits << bits)


@kernel
def _total_size(spans: Int64s) -> int:
    total = 0
    for k in range(len(spans)):
        total += spans[k] & MAX_SIZE
    return total


@kernel
def _join(data: Array, spans: Int64s, gap: int, out: Array) -> None:
    """Copy 16 bytes at a time. What is copied past the end of a text is written over next."""
    at = 0
    for k in range(len(spans)):
        start, size, done = spans[k] >> SIZE_BITS, spans[k] & MAX_SIZE, 0
        while True:
            store_word(out, at + done, load_word(data, start + done))
            store_word(out, at + done + 8, load_word(data, start + done + 8))
            done += 16
            if done >= size:
                break
        out[np.uint64(at + size)] = 0
        at += size + gap


@kernel
def _parse_digits(data: Array, spans: Int64s, words: Array, values: Int64s) -> bool:
    """Add each text's number to `values`, unless one is not digits with no leading zero.

    Each round takes eight digits of each text, from the right, and adds them up by pairs, fours
    and eights. They are first gathered in `words`, so that the arithmetic runs on whole vectors.
    """
    u64 = np.uint64
    for top in range(0, len(spans), len(words)):
        count, done, longest, scale, odd = min(len(words), len(spans) - top), 0, 1, u64(1), u64(0)
        while done < longest:
            for k in range(count):
                span = spans[u64(top + k)]
                words[k] = load_word(
                    data, (span >> SIZE_BITS) + max((span & MAX_SIZE) - done - 8, 0)
                )
            for k in range(count):
                size = spans[u64(top + k)] & MAX_SIZE
                longest, left = max(longest, size), size - done
                digits = words[k] ^ u64(ord("0")) * _ONES
                odd |= u64((digits & u64(0xFF) == 0) & (size > 1) & (left > 0) & (left <= 8))
                shift = u64(32 - 4 * max(min(left, 8), 0))
                digits = digits << shift << shift
                odd |= (digits | digits + u64(6) * _ONES) & u64(0xF0) * _ONES
                digits = (digits * u64(10 << 8 | 1) >> u64(8)) & u64(0x00FF00FF00FF00FF)
                digits = (digits * u64(100 << 16 | 1) >> u64(16)) & u64(0x0000FFFF0000FFFF)
                digits = digits * u64(10**4 << 32 | 1) >> u64(32)
                value = u64(values[u64(top + k)]) + digits * scale
                values[u64(top + k)] = value
                odd |= value >> u64(63)
            if odd or longest > _MOST_DIGITS:
                return False
            done, scale = done + 8, scale * u64(10**8)
    return True


@kernel
def _parse_decimals(data: Array, spans: Int64s, values: Floats) -> None:
    """Fill `values`, with NaN where a text is not digits with at most a sign and a point.

    The digits are divided by a power of ten, and the exact remainder corrects the quotient. That
    is right to 2**-50 of the last place, and no quotient of such numbers is so near to a tie
    without being one, so the result is the nearest float.
    """
    u64 = np.uint64
    for k in range(len(spans)):
        start, size = spans[k] >> SIZE_BITS, spans[k] & MAX_SIZE
        negative = data[u64(start)] == ord("-")
        whole, digits, point = u64(0), 0, -1
        for at in range(start + negative, start + size):
            digit = u64(data[u64(at)]) - u64(ord("0"))
            if digit < 10:
                whole, digits = u64(10) * whole + digit, digits + 1
            elif data[u64(at)] == ord(".") and point < 0:
                point = digits
            else:
                digits = 0
                break
        values[k] = np.nan
        if 0 < digits <= _MOST_DIGITS:
            power, rounded = _POWERS[u64(digits - point if point >= 0 else 0)], np.float64(whole)
            value = rounded / power
            remainder = multiply_add(-value, power, rounded) + np.int64(whole - u64(rounded))
            values[k] = (value + remainder / power) * (-1 if negative else 1)
