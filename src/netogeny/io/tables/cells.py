"""Step one: delimited text as a table of cells, with no thought of what they mean."""

import re
from collections import Counter
from itertools import islice

import numpy as np
import polars as pl

from netogeny.core.errors import TooLargeError
from netogeny.core.limits import require_memory
from netogeny.io.options import Options
from netogeny.io.strings.lines import Lines, Quoting, cleaned, cut, needs_cleaning, without_comments
from netogeny.io.strings.texts import Column, Texts, filled
from netogeny.io.tables.spelling import NO_VALUE
from netogeny.io.tables.table import Table

MAX_LINE = 2**20
"""The limit on the bytes of one row."""
MAX_COLUMNS = 2**15
"""The limit on the cells of one row."""

_ROWS_JUDGED = 50  # The separator is sought in this many: more than titles ever take.
_REGULAR = 0.9  # The share of those rows that must have as many separators.
_MARKS = ("\t", ";", ",", "|", "::")  # Best first: numbers and names hold the later ones.
_QUOTED = r'"(?<![^\s,;|]")(?:[^"]++|"")*+"'
# A row is a line with more than punctuation, and may go on inside quotes.
_ROW = re.compile(rf'(?m)^[\t !#-/:-@\[-`{{-~]*+(?:[^"\n]++|{_QUOTED}|")++'.encode())
# Punctuation that parts no fields: in quotes or brackets, or in rows that white space parts, such
# as "a b 1,5", "sp|P1 sp|P2" and "1 2<tab>0.5".
_OPAQUE = re.compile(
    rf"{_QUOTED}|\{{[^{{}}]*\}}|\([^()]*\)|^[^\s,]+ +[^\s,]+(?: +-?\d+(?:,\d+)?)+$"
    r"|^[^\s|]+\|\S+ [^\s|]+\|\S+$|^\d+ \d+\t.*"
)
_STAND_IN = "\x1f"  # ASCII's unit separator takes the place of a separator of several bytes.


def cells_of(data: bytes, options: Options, declared: str = " ") -> Table:
    """Cut UTF-8 text into cells. A space as the separator stands for any run of white space."""
    separator = options.separator or _separator_of(data, options.markers, declared)
    _require_short_lines(data)
    lines = quoted_lines(data, separator)
    comments: dict[int, str] = {}
    if any(marker.encode() in data for marker in options.markers):
        comment = _comment_pattern(data, options.markers, separator)
        lines, comments = without_comments(lines, options.markers, comment)
        comments = {k: text.replace(_STAND_IN, separator) for k, text in comments.items()}
        lines = lines.without_remarks() if separator == " " and "#" in options.markers else lines
    if (width := int(lines.widths.max(initial=1))) > MAX_COLUMNS:
        where = lines.where(int(lines.widths.argmax()))
        raise TooLargeError(f"{where} is past the limit of {MAX_COLUMNS:,} columns")
    require_memory(16 * len(lines) * width, "the table")
    columns: list[Column] = [lines.column(place) for place in range(width)]
    quoted = set()
    for place, cells in enumerate(columns if needs_cleaning(data, separator) else ()):
        columns[place], has_quotes = _cleaned_column(cells, lines, separator)  # type: ignore[arg-type]
        quoted |= {place} if has_quotes else set()
    if quoted and separator != " ":
        _require_unswallowed(columns, lines, separator)
    return Table(
        columns,
        lines.numbers,
        unit="line",
        untyped=True,
        separator=separator,
        comments=comments,
        widths=lines.widths,
        quoted=frozenset(quoted),
    )


def quoted_lines(data: bytes, separator: str) -> Lines:
    """Cut text with CSV's quotes at any separator."""
    if len(separator.encode()) > 1:
        data, separator = data.replace(separator.encode(), _STAND_IN.encode()), _STAND_IN
    return cut(data, separator, Quoting.CSV)


def restored(cells: Texts, separator: str) -> Column:
    """Give quoted cells back any separator of several bytes that `quoted_lines` replaced."""
    if len(separator.encode()) == 1:
        return cells
    return cells.cast(pl.String).str.replace_all(_STAND_IN, separator, literal=True)


def _separator_of(data: bytes, markers: str, declared: str) -> str:
    """The mark that most rows have equally often, or else the `declared` one or a space."""
    if stated := re.match(r'"?sep=([^\w"])', data[:9].decode(errors="ignore")):
        return stated[1]
    lines = (found[0].decode() for found in _ROW.finditer(data))
    rows = [*islice((line for line in lines if line.lstrip()[:1] not in markers), _ROWS_JUDGED)]
    rows = rows or re.findall(r"(?m)^.\w.*", data[:2000].decode(errors="ignore"))
    rows = rows[2 * len(rows) // 5 : -1] or rows[-1:]  # The first may be titles, the last a note.
    marks = [mark for mark in _MARKS if mark in "".join(rows)]
    rows = [_OPAQUE.sub("", row) for row in rows] if marks else []

    def regularity(mark: str) -> float:
        counts = Counter(0 if mark == "::" and " " in row else row.count(mark) for row in rows)
        return max((times for count, times in counts.items() if count), default=0) / len(rows)

    if marks and regularity(best := max(marks, key=regularity)) >= _REGULAR:
        return best
    return declared if declared in "".join(rows) else " "


def _require_short_lines(data: bytes) -> None:
    for at in range(0, len(data), MAX_LINE // 2):  # Any line that is too long spans one of these.
        start, stop = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at) % (len(data) + 1)
        if stop - start > MAX_LINE:
            line = data.count(b"\n", 0, at) + 1
            raise TooLargeError(f"line {line} is past the limit of {MAX_LINE:,} bytes in a row")


def _comment_pattern(data: bytes, markers: str, separator: str) -> re.Pattern[str]:
    """``#rio`` is an id if some target begins so, and so are a spreadsheet's errors."""
    last = max(data.rfind(marker.encode()) for marker in markers)
    head = data[: data.find(b"\n", last) + 1 or len(data)].decode()
    signs, gap = f"[{re.escape(markers)}]", re.escape(separator)
    tagged = re.search(rf"(?m)^{signs}?\w[^{gap}\n]*{gap} *{signs}\w", head)
    return re.compile(rf"{signs}(?![A-Z/0]+[!?]|N/A)" + (r"(?!\w)" if tagged else ""))


def _cleaned_column(cells: Texts, lines: Lines, separator: str) -> tuple[Column, bool]:
    """A column without padding and quotes, and whether it had quotes."""
    cells, quoted, unclosed = cleaned(cells, separator)
    if unclosed is not None:
        raise ValueError(f"{lines.where(unclosed)}: a quote is opened and never closed")
    if not quoted.any():
        return cells, False
    bare = filled(cells) & ~quoted
    if all({*part.strings()} <= {*NO_VALUE} for part in (cells[bare][:20], cells[bare])):
        # Where all other cells are quoted, as R writes text, a bare NA is no value.
        cells = Texts(cells.data, cells.spans * quoted)
    return restored(cells, separator), True


def _require_unswallowed(columns: list[Column], lines: Lines, separator: str) -> None:
    """Refuse a row that holds whole rows, as two stray quotes make one."""
    rows = np.append(np.flatnonzero(np.diff(lines.numbers) > 2), len(lines) - 1)
    for row, *cells in zip(rows, *(cells[rows].to_list() for cells in columns), strict=True):
        text = "".join(filter(None, cells))
        if (breaks := text.count("\n")) > 1 and text.count(separator) >= breaks * (len(cells) - 1):
            raise ValueError(f"{lines.where(row)}: a quote is opened and never closed")
