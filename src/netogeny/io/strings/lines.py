"""Bytes cut into lines of fields, in the one pass that every line-based format shares."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from netogeny.core.adjacency import places_in_rows
from netogeny.core.kernel import inlined, kernel, no_refcounts
from netogeny.core.limits import require_memory
from netogeny.core.primitives.intrinsics import popcount, trailing_zeros
from netogeny.core.types import Array, Bools, Int32s, Int64s
from netogeny.io.strings.intrinsics import BLOCK, MAX_SIZE, SIZE_BITS, SLACK, places_of
from netogeny.io.strings.texts import Texts, padded, require_size, rows_with

_TAB, _NEWLINE, _RETURN, _SPACE, _QUOTE, _APOSTROPHE, _BRACE = b"\t\n\r \"'{"
_NO_BREAK = _NO_BREAK_1, _NO_BREAK_2 = "\xa0".encode()
_EQUALS, _PLUS, _MINUS, _AT = b"=+-@"
_LINE = re.compile(rb".*")
_BYTES_PER_LINE = 64  # An estimate: its entries here, and in later columns.

Quoting = IntEnum("Quoting", ["NONE", "CSV", "PAJEK"], start=0)
"""What a quote at the start of a field does. As in CSV, it may hold line ends and doubled quotes;
as in Pajek, it holds all up to the next quote or the end of the line."""
_PAJEK = int(Quoting.PAJEK)


@dataclass(frozen=True)
class Lines:
    """Each line has `widths` fields from its place in `firsts`, and one of the file's `numbers`."""

    fields: Texts
    firsts: Int64s
    widths: Int32s
    numbers: Int32s

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, rows: slice | Array) -> "Lines":
        return Lines(self.fields, self.firsts[rows], self.widths[rows], self.numbers[rows])

    def where(self, row: int) -> str:
        return f"line {self.numbers[row]}"

    def kept(self, keep: Bools) -> "Lines":
        """The lines that a mask picks."""
        return self[as_index(keep)]

    def column(self, place: int) -> Texts:
        """The field at this place of each line, which is empty where the line is too short."""
        spans = np.empty(len(self), np.int64)
        _pick(self.fields.spans, self.firsts, self.widths, place, spans)
        return Texts(self.fields.data, spans)

    def flat(self) -> Texts:
        """All the fields of these lines."""
        if self.widths.sum() == len(self.fields):
            return self.fields
        return self.fields[self.firsts.repeat(self.widths) + places_in_rows(self.widths)]

    def whole(self) -> Texts:
        """Each line from its first field to its last. Neither of those may be empty."""
        starts, last = self.column(0).starts, self.fields[self.firsts + self.widths - 1]
        sizes = last.starts + last.sizes - starts
        require_size(sizes.max(initial=0))
        return Texts(self.fields.data, starts << SIZE_BITS | sizes)

    def begin_with(self, characters: bytes) -> Bools:
        """Mark the lines whose first field begins with one of these bytes."""
        first = self.column(0)
        leads = first.data.take(first.starts)
        return np.logical_or.reduce([leads == byte for byte in characters]) & (first.spans != 0)

    def without_remarks(self) -> "Lines":
        """Cut each line short at a lone ``#``, unless that is the first field or ends a pair."""
        places = rows_with(self.fields, "#")
        rows = self.firsts.searchsorted(places) - 1
        places, rows = places[rows >= 0], rows[rows >= 0]
        places -= self.firsts[rows]
        inside, widths = (places > 1) | (self.widths[rows] > 2), self.widths.copy()
        np.minimum.at(widths, rows[inside], places[inside])
        return replace(self, widths=widths)


def cut(data: bytes, mark: str = " ", quoting: Quoting = Quoting.NONE, line: int = 1) -> Lines:
    """Cut UTF-8 text, whose first line has the number `line`, at a `mark` of one byte.

    A space stands for any run of spaces and tabs. With CSV's quoting it does not cut the
    dictionary that NetworkX writes at the end of a line.
    """
    text = padded(data, b"" if data.endswith(b"\n") else b"\n")
    fields, rows = _count(text, ord(mark))
    require_memory(_BYTES_PER_LINE * rows + 8 * fields, "reading its lines")
    spans = np.empty(fields, np.int64)
    firsts, numbers = np.empty(rows + 1, np.int64), np.empty(rows + 1, np.int32)
    firsts[0], numbers[0] = 0, line
    quoted = int(quoting) * (b'"' in data or b"{" in data)
    rows, longest = _cut(text, ord(mark), quoted, spans, firsts, numbers)
    require_size(longest)
    widths = np.subtract(firsts[1 : rows + 1], firsts[:rows], dtype=np.int32, casting="unsafe")
    return Lines(Texts(text, spans[: firsts[rows]]), firsts[:rows], widths, numbers[:rows])


def without_comments(
    lines: Lines, markers: str, comment: re.Pattern[str]
) -> tuple[Lines, dict[int, str]]:
    """Take out the lines that begin with one of the `markers` and match; give them by number."""
    keep, comments = ~lines.begin_with(f" \t{markers}".encode()), {}
    rows, data = np.flatnonzero(~keep), lines.fields.data.data
    for row, start in zip(rows.tolist(), lines[rows].column(0).starts.tolist(), strict=True):
        text = _LINE.match(data, start)[0].decode().strip()  # type: ignore[index]
        if comment.match(text):
            comments[int(lines.numbers[row])] = text
        else:
            keep[row] = True
    return lines.kept(keep), comments


def needs_cleaning(data: bytes, mark: str) -> bool:
    """Whether `cleaned` could change any field of this text."""
    signs = b'"{' if mark == " " else b"\"' \t" + _NO_BREAK[1:]
    return any(sign in data for sign in signs if chr(sign) != mark)


def cleaned(cells: Texts, mark: str) -> tuple[Texts, Bools, int | None]:
    """Take off padding, quotes and the apostrophe before a formula. The bytes may be changed.

    Also mark the cells that begin with a quote, and give the first that has no other.
    """
    spans, quoted = cells.spans.copy(), np.empty(len(cells), np.bool_)
    unclosed = _clean(cells.data, spans, mark == " ", quoted)
    return Texts(cells.data, spans), quoted, None if unclosed < 0 else unclosed


def as_index(keep: Bools) -> slice | Int64s:
    """The rows of a mask. Usually only the first few go, and a slice then copies nothing."""
    top = len(keep) - np.count_nonzero(keep)
    return slice(top, None) if keep[top:].all() else np.flatnonzero(keep)


@kernel
def _count(data: Array, mark: int) -> tuple[int, int]:
    """Give upper bounds on the numbers of fields and lines."""
    fields, rows, other = 0, 0, _TAB if mark == _SPACE else mark
    for block in range(0, len(data) - SLACK, BLOCK):
        ends = places_of(data, block, _NEWLINE)
        fields += popcount(ends | places_of(data, block, mark) | places_of(data, block, other))
        rows += popcount(ends)
    return fields, rows


@kernel
def _cut(
    data: Array, mark: int, quoting: int, spans: Int64s, firsts: Int64s, numbers: Int32s
) -> tuple[int, int]:
    """Give the number of lines, and a size with the top bit of the longest field's.

    Marks and line ends are found a block at a time. They come at random, so the loop over them
    writes every entry each time, and moves on or not, without a branch.
    """
    other, line = _TAB if mark == _SPACE else mark, int(numbers[0])
    count = rows = start = longest = 0 * mark  # A literal 0 would be a type of its own.
    closing = _closing(data, start, mark, quoting, count) if quoting else 0
    for block in range(0, len(data) - SLACK, BLOCK):
        ends = places_of(data, block, _NEWLINE)
        stops = ends | places_of(data, block, mark) | places_of(data, block, other)
        while stops:
            bit = trailing_zeros(stops)
            stops &= stops - np.uint64(1)
            stop, ends_line = block + bit, int(ends >> np.uint64(bit) & np.uint64(1) != 0)
            line += ends_line
            if stop < closing:
                continue
            size = stop - start
            longest |= size
            spans[np.uint64(count)] = start << SIZE_BITS | size if size else 0
            count += (size > 0) | (mark != _SPACE)
            firsts[np.uint64(rows + 1)], numbers[np.uint64(rows + 1)] = count, line
            rows += ends_line
            start = stop + 1
            if quoting:
                closing = _closing(data, start, mark, quoting, count - firsts[np.uint64(rows)])
    return rows, longest


@inlined
@kernel
def _closing(data: Array, at: int, mark: int, quoting: int, place: int) -> int:
    """Where the quote closes that begins the field at `at`, or 0. `place` is that in its line."""
    while data[at] == _SPACE and mark != _SPACE:
        at += 1
    dictionary = data[at] == _BRACE and data[at + 1] == _APOSTROPHE and mark == _SPACE and place > 1
    if data[at] != _QUOTE and not dictionary:
        return 0
    at += 1
    if dictionary or quoting == _PAJEK:
        while data[at] != _NEWLINE and (dictionary or data[at] != _QUOTE):
            at += 1
        return at
    while data[at] and (data[at] != _QUOTE or data[at + 1] == _QUOTE):
        at += 2 if data[at] == _QUOTE else 1
    after = at + 1
    while data[after] == _SPACE and mark != _SPACE:
        after += 1
    byte = data[after]
    return at if (byte == mark) | (byte == _NEWLINE) | ((byte == _TAB) & (mark == _SPACE)) else 0


@no_refcounts
@kernel
def _pick(spans: Int64s, firsts: Int64s, widths: Int32s, place: int, picked: Int64s) -> None:
    for row in range(len(firsts)):
        picked[row] = spans[np.uint64(firsts[row] + place)] if place < widths[row] else 0


@kernel
def _clean(data: Array, spans: Int64s, spaced: bool, quoted: Bools) -> int:
    unclosed = -1
    for k in range(len(spans)):
        start = spans[k] >> SIZE_BITS
        stop = start + (spans[k] & MAX_SIZE)
        while start < stop:
            if (data[start] == _SPACE) | (data[start] == _TAB):
                start += 1
            elif (data[stop - 1] == _SPACE) | (data[stop - 1] == _TAB):
                stop -= 1
            elif data[start] == _NO_BREAK_1 and data[start + 1] == _NO_BREAK_2 and not spaced:
                start += 2
            elif data[stop - 1] == _NO_BREAK_2 and data[stop - 2] == _NO_BREAK_1 and not spaced:
                stop -= 2
            else:
                break
        quoted[k] = start < stop and data[start] == _QUOTE
        if quoted[k] and stop - start > 1 and data[stop - 1] == _QUOTE:
            start = at = start + 1
            last, stop = stop - 1, start
            while at < last:  # Doubled quotes become single, in place.
                data[stop] = data[at]
                at += 2 if data[at] == _QUOTE and data[at + 1] == _QUOTE else 1
                stop += 1
        elif quoted[k] and unclosed < 0:
            at = start + 1
            while at < stop and data[at] != _QUOTE:
                at += 1
            unclosed = k if at == stop else -1
        at = start
        while at < stop and data[at] == _APOSTROPHE and not spaced:
            at += 1
        if start < at < stop:
            sign = data[at]
            start += (sign == _EQUALS) | (sign == _PLUS) | (sign == _MINUS) | (sign == _AT)
            start += (sign == _TAB) | (sign == _RETURN)
        spans[k] = start << SIZE_BITS | stop - start if start < stop else 0
    return unclosed
