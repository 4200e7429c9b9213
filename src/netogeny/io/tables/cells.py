"""Step one: delimited text as a table of cells, with no thought of what they mean."""

import csv
import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl

from netogeny.core.errors import TooLargeError
from netogeny.core.kernel import kernel
from netogeny.core.limits import require_memory
from netogeny.core.types import Array, Int32s
from netogeny.io.options import Options
from netogeny.io.tables.spelling import NO_VALUE
from netogeny.io.tables.table import Table

MAX_LINE = 2**20
"""The limit on the bytes of one row."""
MAX_COLUMNS = 2**15
"""The limit on the cells of one row."""
FORMULA = r"'*[=+\-@\t\r]"
"""What a spreadsheet would run. Writers put an apostrophe before it, and readers take it off."""

_QUOTED = r'"(?<![^\s,;|]")(?:[^"]++|"")*+"'
# A row is a line with more than punctuation, and may go on inside quotes.
_ROW = re.compile(rf'(?m)^[\t !#-/:-@\[-`{{-~]*+(?:[^"\n]++|{_QUOTED}|")++')
# Punctuation that parts no fields: in quotes or brackets, or in rows that white space parts, such
# as "a b 1,5", "sp|P1 sp|P2" and "1 2<tab>0.5".
_OPAQUE = re.compile(
    rf"{_QUOTED}|\{{[^{{}}]*\}}|\([^()]*\)|^[^\s,]+ +[^\s,]+(?: +-?\d+(?:,\d+)?)+$"
    r"|^[^\s|]+\|\S+ [^\s|]+\|\S+$|^\d+ \d+\t.*"
)
_MARKS = {"\t": "\t", ";": ";", ",": ",", "|": "|", "::": ":"}
# A text never holds a NUL, so these can stand for the characters that quotes protect.
_HIDDEN = {"\n": "\0n", "\t": "\0t", " ": "\0s"}


def separator_of(text: str, markers: str = "#%", declared: str = " ") -> str:
    """The mark that `csv.Sniffer` finds between fields, or else the `declared` one or a space."""
    if stated := re.match(r'"?sep=([^\w"])', text):
        return stated[1]
    lines = (line[0] for line in _ROW.finditer(text))
    rows = [*islice((line for line in lines if line.lstrip()[0] not in markers), 50)]
    rows = rows or re.findall(r"(?m)^.\w.*", text[:2000])
    # The first rows may be titles and the last a note. Of the others, only the marks matter.
    rows = [_OPAQUE.sub("", row) for row in rows[2 * len(rows) // 5 : -1] or rows[-1:]]
    marks = [re.findall(r"[\t;,|]" if " " in row else r"[\t;,|]|::", row) for row in rows]
    sample = "\n".join("x" + "".join(map(_MARKS.__getitem__, row)) for row in marks)
    sniffer = csv.Sniffer()
    sniffer.preferred = [*_MARKS.values()]
    try:
        return sniffer.sniff(sample * any(marks), "\t;,|:").delimiter.replace(":", "::")
    except csv.Error:
        return declared if declared in sample else " "


def cells_of(text: str, options: Options, declared: str = " ", *, integers: bool = False) -> Table:
    """Cut text into cells. A space as the separator stands for any run of white space.

    With `integers`, a table that holds nothing but plain integers gets columns of that type.
    """
    separator = mark = options.separator or separator_of(text, options.markers, declared)
    text, comments = without_comments(protected(text, mark), options.markers, mark)
    if mark == " ":
        text = text.replace("\t", " ")
    elif len(mark.encode()) > 1:
        text, mark = text.replace(mark, "\x1f"), "\x1f"
    data = text.encode()
    widths, padded, plain = _widths(data, mark)
    if padded and mark == " ":
        data = pl.Series([text]).str.replace_all("  +", " ").item().encode().strip(b" ")
        data = data.replace(b"\n ", b"\n").replace(b" \n", b"\n")
        widths, _, plain = _widths(data, mark)
    if (widest := int(widths.max())) > MAX_COLUMNS:
        line = widths.argmax() + 1
        raise TooLargeError(f"line {line} is past the limit of {MAX_COLUMNS:,} columns")
    require_memory(16 * len(widths) * widest, "the table")
    frame = _parsed(data, mark, widest, integers and plain)
    lines = np.arange(1, frame.height + 1, dtype=np.int32)
    table = Table(frame.get_columns(), lines, None, "line", True, (), separator, comments)
    table = replace(table, widths=widths[: len(lines)])
    return _cleaned(table, text, separator, mark) if frame.dtypes[0] == pl.String else table


def _parsed(data: bytes, mark: str, width: int, integers: bool) -> pl.DataFrame:
    """The fields as `integers` if each row has them all and they fit in 64 bits, else as text."""

    def parse(kind: type[pl.DataType]) -> pl.DataFrame:
        return pl.read_csv(
            data or b"\n",
            has_header=False,
            separator=mark,
            quote_char=None,
            schema={str(k): kind for k in range(width)},
            missing_columns="insert",
        )

    if integers:
        with suppress(pl.exceptions.ComputeError):
            frame = parse(pl.Int64)
            if len({cells.null_count() for cells in frame}) == 1:
                return frame
    return parse(pl.String)


def _cleaned(table: Table, text: str, separator: str, mark: str) -> Table:
    """Take padding, quotes and the apostrophe before a formula off the cells of a `text`."""
    frame, lines = pl.DataFrame(table.columns), table.lines.copy()
    if separator != " " and any(blank in text for blank in " \t\xa0" if blank != mark):
        frame = frame.select(pl.all().str.strip_chars().replace("", None))
    has_quotes, has_hidden = '"' in text, "\0" in text
    quoted = [k for k, c in enumerate(frame) if has_quotes and c.str.starts_with('"').any()]
    columns = [_bare_gaps(c) if k in quoted else c for k, c in enumerate(frame)]
    opened = [row for k in quoted for row in columns[k].str.contains('^"[^"]*$').arg_true()]
    if has_hidden:  # A row may span lines.
        breaks, marks = (
            frame.select(pl.sum_horizontal(pl.all().str.count_matches(hidden))).to_series()
            for hidden in ("\0n", _HIDDEN.get(separator, "\0m"))
        )
        lines[1:] += breaks.to_numpy().cumsum(dtype=np.int32)[:-1]
        # Two stray quotes would swallow the whole rows between them.
        swallowed = (breaks > 1) & (marks >= breaks * (frame.width - 1)) & (mark != " ")
        opened += swallowed.arg_true().to_list()
    if opened:
        raise ValueError(f"line {lines[min(opened)]}: a quote is opened and never closed")
    if quoted or has_hidden:
        columns = [unquoted(cells, separator) for cells in columns]
    if separator != " " and "'" in text:
        columns = [cells.str.replace(f"^'({FORMULA})", "$1") for cells in columns]
    return replace(table, columns=columns, lines=lines, quoted=frozenset(quoted))


def protected(text: str, mark: str) -> str:
    """Hide the separators and line ends inside quoted fields, and in NetworkX's dictionaries."""

    def hide(field: re.Match[str]) -> str:
        return field[0].translate(str.maketrans(_HIDDEN)).replace(mark, "\0m")

    if mark == " " and "{" in text:
        text = re.sub(r"(?m)\{'.*\}$", hide, text)
    if '"' not in text:
        return text
    stops = re.escape(mark + ("\t\n" if mark == " " else "\n"))
    field = rf'"(?<![^ {stops}]")(?:[^"{stops}]++|"")*+[{stops}](?:[^"]++|"")*+"(?= *([{stops}]|$))'
    return re.sub(field, hide, text)


def unquoted(cells: pl.Series, mark: str) -> pl.Series:
    """Take the quotes off, and bring back what they protected. An empty cell is null."""
    inside = cells.str.strip_prefix('"').str.strip_suffix('"')
    whole = cells.str.starts_with('"') & cells.str.ends_with('"')
    cells = inside.str.replace_all('""', '"', literal=True).zip_with(whole.fill_null(False), cells)
    return cells.str.replace_many([*_HIDDEN.values(), "\0m"], [*_HIDDEN, mark]).replace("", None)


def without_comments(text: str, markers: str, mark: str) -> tuple[str, dict[int, str]]:
    """Empty the comment lines and give them by number. ``#rio`` is an id if targets begin so."""
    last = max(map(text.rfind, markers), default=-1)
    if last < 0:
        return text, {}
    head = text[: text.find("\n", last) + 1 or len(text)]
    signs, gap = f"[{re.escape(markers)}]", re.escape(mark)
    tagged = re.search(rf"(?m)^{signs}?\w[^{gap}\n]*{gap} *{signs}\w", head)
    # A spreadsheet's errors, such as #DIV/0!, are cells too.
    comment = re.compile(rf"[ \t]*{signs}(?![A-Z/0]+[!?]|N/A)" + (r"(?!\w)" if tagged else ""))
    lines = head.split("\n")
    comments = {k: line.strip() for k, line in enumerate(lines, 1) if comment.match(line)}
    bare = "\n".join("" if k in comments else line for k, line in enumerate(lines, 1))
    if mark == " " and "#" in markers:
        bare = re.sub(r"[ \t]#[ \t].*", "", bare)
    return bare + text[len(head) :], comments


def _bare_gaps(cells: pl.Series) -> pl.Series:
    """Where all other cells are quoted, as R writes text, a bare ``NA`` is no value."""
    gaps = cells.is_in(NO_VALUE).fill_null(False)
    return cells.set(gaps, None) if (gaps | cells.str.starts_with('"')).all() else cells


def _widths(data: bytes, mark: str) -> tuple[Int32s, bool, bool]:
    """Count the fields of each line, and give the two findings of `_survey`."""
    for at in range(0, len(data), MAX_LINE // 2):  # Any line that is too long spans one of these.
        start, stop = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at) % (len(data) + 1)
        if stop - start > MAX_LINE:
            line = data.count(b"\n", 0, at) + 1
            raise TooLargeError(f"line {line} is past the limit of {MAX_LINE:,} bytes in a row")
    widths = np.empty(len(data) + 1, np.int32)  # Pages that no line reaches cost nothing.
    lines, padded, plain = _survey(np.frombuffer(data, np.uint8), np.uint8(ord(mark)), widths)
    return widths[:lines], padded, plain


@kernel
def _survey(data: Array, mark: np.uint8, widths: Int32s) -> tuple[int, bool, bool]:
    """Fill `widths`, and give the number of lines and two findings.

    They are whether a mark has an empty field beside it, and whether all fields are digits with no
    leading zero, unlike ``007``, ``7.0`` or ``+7``. No loop branches, as line ends come at random.
    """
    line, fields, end, zero, nine = np.uint64(0), 1, np.uint8(10), np.uint8(48), np.uint8(57)
    for at in range(len(data)):
        widths[line] = fields
        line += np.uint64(data[at] == end)
        fields = 1 if data[at] == end else fields + (data[at] == mark)
    widths[line] = fields
    empty = odd = False
    for at in range(len(data)):
        before, byte = data[at - 1] if at else end, data[at]
        after = data[at + 1] if at + 1 < len(data) else end
        opens, closes = (before == mark) | (before == end), (after == mark) | (after == end)
        empty |= (byte == mark) & (opens | closes)
        odd |= (byte != mark) & (byte != end) & ((byte < zero) | (byte > nine))
        odd |= opens & (byte == zero) & ~closes
    return int(line) + 1, empty, not odd
