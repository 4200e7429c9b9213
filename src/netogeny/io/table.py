"""Delimited text as columns of exact strings, each row with the line that it came from."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from netogeny.core.errors import TooLargeError
from netogeny.core.limits import require_memory
from netogeny.core.phrases import counted, listed
from netogeny.io.cells import NO_VALUE, first, is_value, typed
from netogeny.io.layout import QUOTED, find_layout, quoted_field, split
from netogeny.io.options import Column, Options, option, shown
from netogeny.io.tidy import has_plain_quotes, tidy_columns

MAX_LINE = 2**20
"""Characters in one row of a table."""
MAX_COLUMNS = 2**15
MAX_PREAMBLE = 10**6
"""Comments and blank lines above a table."""

FORMULA = r"'*[=+\-@\t\r]"
"""What a spreadsheet would run. Writers put an apostrophe before it, and readers take it off."""

ISOLATED = "# isolated:"
"""Begins a comment that lists nodes without edges, awkward ids as JSON strings."""

_SAMPLE_ROWS = 40
_TIDY_COLUMNS = 32
_BYTES_PER_LINE = 100
TOTAL = re.compile(r"(?i)(grand )?(total|sum|summe|gesamt|count):?")
_ERROR_CELL = r"^#([A-Z/0]+[!?]|N/A)$"  # A spreadsheet's, alone in its row.
_FOOTER = re.compile(r"\n\(\d+ rows?\)\s*\Z")
_LINE = re.compile(rf'[#%].*|(?:[^"\n]++|{QUOTED.pattern}|")*+')


@dataclass
class Table:
    """Cells are text or null; a column of plainly spelled integers may hold them as numbers.

    `lines` has each row's line number, or just the first row's where the others follow it.
    `preamble` is the text above the data, and `gap_marks` those, like NA, that are never quoted.
    Ids that may be `padded` are still to lose the spaces around them.
    """

    columns: list[pl.Series]
    names: list[str] | None = None
    lines: pl.Series | int = 1
    preamble: str = ""
    notes: list[str] = field(default_factory=list)
    unit: str = "line"
    separator: str | None = None
    gap_marks: Sequence[str] = ()
    padded: bool = False

    @classmethod
    def of(cls, columns: list[pl.Series]) -> "Table":
        return cls(columns, [column.name for column in columns], unit="row")

    @property
    def untyped(self) -> bool:
        """Whether the cells came from text, so that numbers are yet to be recognised."""
        return self.separator is not None

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def where(self, row: int) -> str:
        line = self.lines + row if isinstance(self.lines, int) else self.lines[row]
        return f"{self.unit} {line}"

    def name(self, place: int) -> str:
        return (self.names and self.names[place]) or f"column {place + 1}"

    def title(self, place: int) -> str:
        """A column as a sentence names it."""
        named = self.names and self.names[place]
        return f"column {shown(named) if named else place + 1}"

    def drop_total(self, *, of_edges: bool = False) -> None:
        """Leave out a last row that has the word Total, and otherwise only numbers and gaps.

        Total is a name too, so an edge must also lack an end, or sum or count the others.
        """
        last = [cells[-1] for cells in self.columns] if len(self) > 1 else []
        said = [cell for cell in last if isinstance(cell, str) and not is_value(cell)]
        if len(said) != 1 or not TOTAL.fullmatch(said[0]):
            return
        if not of_edges or None in last[:2] or _is_sum(self.columns):
            self.notes.append(f"Left out the total in {self.where(len(self) - 1)}.")
            self.columns = [cells.head(-1) for cells in self.columns]

    def find(self, column: Column, parameter: str) -> int:
        """The place of the column that the user named."""
        return find_column(self.names or [""] * len(self.columns), column, parameter)


def _is_sum(columns: list[pl.Series]) -> bool:
    """Whether the last row begins with a word that no other has, and sums or counts them."""
    word, values = str(columns[0][-1]), typed(columns[-1])
    uses = sum((cells.cast(pl.String) == word).sum() for cells in columns[:2])
    if uses != 1 or len(values) < 3:
        return False
    counts = len(columns) == 2 and str(values[-1]) == str(len(values) - 1)
    return counts or (values.dtype.kind in "if" and bool(np.isclose(values[:-1].sum(), values[-1])))


def find_column(names: list[str], column: Column, parameter: str) -> int:
    """Look a name up, exactly or else in any case, or take a number counted from 1."""
    for spelled in (names, [name.lower() for name in names]):
        for wanted in (column, str(column).lower()):
            if isinstance(column, str) and column and wanted in spelled:
                return spelled.index(str(wanted))
    if str(column).isdecimal() and 1 <= int(column) <= len(names):
        return int(column) - 1
    choices = [*(shown(name) for name in names[:12] if name), f"a number from 1 to {len(names)}"]
    raise ValueError(f"{parameter} must be {listed(choices, 'or')}; got {column!r}")


def parse_table(
    text: str, options: Options, *, of_values: bool = False, ragged: bool = False
) -> Table:
    """Cut text into columns. Rows must be equally long, unless they may be `ragged`."""
    markers = options.markers
    if footer := _FOOTER.search(text, max(0, len(text) - 100)):  # As a database prints a table.
        text = text[: footer.start()]
    head = _first_lines(text, markers)
    layout = find_layout([_bare(line) for line in head], markers, options, of_values=of_values)
    offset = sum(len(line) + 1 for line in head[: layout.start])
    names = layout.names and [re.sub(f"^'({FORMULA})", r"\1", name) for name in layout.names]
    table = Table(
        [], names, text.count("\n", 0, offset) + 1, text[:offset], separator=layout.separator
    )
    table.gap_marks = NO_VALUE
    if '"' in text:
        quoted = pl.Series([text]).str.extract_many([f'"{mark}"' for mark in NO_VALUE])[0].unique()
        table.gap_marks = [mark for mark in NO_VALUE if f'"{mark}"' not in quoted]
    if layout.titles:
        lines = counted(len(layout.titles), "line")
        table.notes.append(f"Skipped {lines} above the table: {shown(layout.titles[0])}.")
    body = text[offset:]
    header = head[layout.start - 1] if layout.names else ""
    if header and f"{header}\n" in body:  # Files joined end to end.
        body, again = re.subn(f"(?m)^{re.escape(header)}$", "", body)
        table.notes += [f"Skipped {counted(again, 'repeat')} of the header."] * bool(again)
    if layout.start < len(head) and not any(marker in body for marker in markers):
        width = len(layout.names or split(head[layout.start], layout.separator))
        if 0 < width <= _TIDY_COLUMNS and _is_short(body):
            table.columns = tidy_columns(body, layout.separator, width)
    if not table.columns:
        _cut(table, body, layout.separator, options, ragged)
    return table


def _is_short(body: str) -> bool:
    """Whether no line can be past the limit, as every stretch of half that length ends one."""
    half = MAX_LINE // 2
    return all(body.find("\n", at, at + half) >= 0 for at in range(0, len(body) - half, half))


def _first_lines(text: str, markers: str) -> list[str]:
    """The comments at the top and the first rows, in which quotes may hold a line break."""
    lines: list[str] = []
    start = rows = 0
    while rows < _SAMPLE_ROWS and start < len(text):
        if len(lines) == MAX_PREAMBLE:
            raise TooLargeError(f"its first {MAX_PREAMBLE:,} lines, the limit, hold no table")
        line = _LINE.match(text, start, start + MAX_LINE + 1)[0]  # type: ignore[index]
        _require_short(len(line), len(lines) + 1)
        lines.append(line)
        rows += bool(line.strip(" \t,;")) and line.lstrip()[:1] not in markers
        start += len(line) + 1
    return lines


def _require_short(length: int, line: int) -> None:
    if length > MAX_LINE:
        raise TooLargeError(f"line {line} is past the limit of {MAX_LINE:,} characters in a row")


# NetworkX ends each row with a dictionary, and people with a remark.
_DICTIONARY = r"(?m)^(\S++ \S++) (\{(?:'.*)?\})$"
REMARK = r"[ \t]#[ \t].*$"


def _bare(line: str) -> str:
    if line.endswith("}"):
        line = re.sub(_DICTIONARY, r"\1 0", line)
    return re.sub(REMARK, "", line) if "#" in line and not re.search('[,;"]', line) else line


def require_lines_fit(text: str) -> None:
    require_memory(_BYTES_PER_LINE * text.count("\n"), "reading its lines")


def lines_of(text: str) -> pl.Series:
    require_lines_fit(text)
    return pl.Series("text", [text]).str.split("\n").explode().fill_null("")


def _cut(table: Table, body: str, mark: str, options: Options, ragged: bool) -> None:
    """Fill the table with the rows of `body`."""
    spaced, markers = mark == " ", options.markers
    disarmed = "'" in body and not spaced
    if '""' in body and mark not in body:  # In a single column, this is how a gap is written.
        body = re.sub('(?m)^""$', NO_VALUE[0], body)
    body, quoted = set_quotes_aside(body, mark)
    lines = lines_of(body)
    numbers = pl.Series(np.arange(len(lines)) + table.lines)
    if any("\n" in each for each in quoted):
        breaks = pl.Series(quoted).str.count_matches("\n")
        inside = lines.str.extract_all("\0[0-9]+").list.eval(
            pl.element().str.slice(1).cast(pl.Int64).replace_strict(range(len(breaks)), breaks)
        )
        numbers += inside.list.sum().cum_sum().shift(1, fill_value=0)
    longest = int(lines.str.len_bytes().arg_max() or 0)
    _require_short(len(lines[longest]), numbers[longest])
    if spaced:
        if "#" in markers and "#" in body:
            lines = lines.str.replace(REMARK, "")
        if "\t" in body or "  " in body:
            lines = lines.str.replace_all("[ \t]+", " ")
        lines = lines.str.strip_chars(" ")
    keep = lines.str.strip_chars_start(f" \t\x1a{mark}") != ""
    if "---" in body:  # The rule under a header.
        keep &= ~lines.str.contains(r"^[-+|:\s]*---[-+|:\s]*$")
    for marker in markers:
        if marker in body:
            keep &= ~_comments(lines, numbers, marker, mark, options.comments is not None)
    lines, table.lines = lines.filter(keep), numbers.filter(keep)
    if not len(lines):
        return
    width = _common_width(table, lines, mark, ragged)
    require_memory(32 * width * len(lines), "the table")
    cells = lines.str.split_exact(mark, width - 1).struct.unnest()
    each = pl.all() if spaced else pl.all().str.strip_chars()
    cells = cells.select(pl.when(each != "").then(each).name.keep())
    if '"' in body:
        unclosed = cells.select(pl.any_horizontal(pl.all().str.contains('^"[^"]*$'))).to_series()
        if (row := first(unclosed)) is not None:
            raise ValueError(f"{table.where(row)}: a quote is opened and never closed")
    table.columns = [restore_quoted(column, quoted) if quoted else column for column in cells]
    if disarmed:
        table.columns = [column.str.replace(f"^'({FORMULA})", "$1") for column in table.columns]
    table.names = table.names and (table.names + [""] * width)[:width]
    while table.columns and not table.columns[-1].count() and len(table.columns) > 2:
        table.columns.pop()
        table.names = table.names and table.names[:-1]


def set_quotes_aside(body: str, mark: str) -> tuple[str, list[str]]:
    """Replace each quoted field by a NUL and its number, so that the rest splits simply."""
    quoted: list[str] = []

    def set_aside(text: str) -> str:
        quoted.append(text)
        return f"\0{len(quoted) - 1}" if text or mark == " " else ""

    if mark == " " and "{" in body:
        body = re.sub(_DICTIONARY, lambda found: f"{found[1]} {set_aside(found[2])}", body)
    if '"' in body:
        if has_plain_quotes(body, mark, bare=True):
            return body.replace('"', ""), quoted  # As R writes: no quote protects anything.
        body = quoted_field(mark).sub(lambda found: set_aside(found[1].replace('""', '"')), body)
    return body, quoted


def restore_quoted(column: pl.Series, quoted: list[str]) -> pl.Series:
    """Put back the fields that were set aside. An empty one is null."""
    places = column.str.extract("^\0([0-9]+)$").cast(pl.UInt32)
    texts = pl.Series(quoted).gather(places)
    return texts.replace("", None).zip_with(places.is_not_null(), column)


def _comments(
    lines: pl.Series, numbers: pl.Series, marker: str, mark: str, stated: bool
) -> pl.Series:
    """Mark the comment lines. ``#rio,#sun`` is a row, where ids begin with the marker."""
    marked = lines.str.strip_chars_start().str.starts_with(marker)
    if not stated:
        marked &= ~lines.str.contains(_ERROR_CELL)
    if stated or not marked.any():
        return marked
    rows = lines.filter(~marked & (lines != ""))
    widths = lines.str.count_matches(mark, literal=True)
    usual = rows.head(1).str.count_matches(mark, literal=True).max() or 1
    doubtful = marked & lines.str.contains(r"^\s*[#%]\w") & (widths == usual)
    if (row := first(doubtful)) is None:
        return marked
    others = lines.filter(~marked | doubtful)
    if others.str.contains(rf"{pl.escape_regex(mark)} *[{marker}]\w").any():
        return marked & ~doubtful
    disabled = mark == " " or lines.filter(doubtful).str.contains(r"^\s*.\d").all()
    if not len(rows) or (disabled and rows.str.contains(r"^\s*-?\d").all()):
        return marked
    raise ValueError(
        f"line {numbers[row]} could be a comment or a row whose id begins with {marker}; "
        f"give '{marker}' or '' with {option('comments')}"
    )


def _common_width(table: Table, lines: pl.Series, mark: str, ragged: bool) -> int:
    widths = lines.str.count_matches(mark, literal=True).to_numpy() + 1
    if (widest := int(widths.max())) > MAX_COLUMNS:
        where = table.where(int(widths.argmax()))
        raise TooLargeError(f"{where} is past the limit of {MAX_COLUMNS:,} columns")
    named = len(table.names or ())
    if mark == " " and table.preamble.endswith('"\n') and widths.min() == widest == named + 1:
        table.names, named = ["", *(table.names or ())], widest  # R leaves its row names untitled.
    if ragged or (widths.min() == widest and named in (0, widest)):
        return widest
    usual = named or Counter(widths[:1000].tolist()).most_common(1)[0][0]
    if mark == " ":
        odd = widths != usual
    else:  # Empty cells at the end of a row may be left out, or added.
        filled = lines.str.strip_chars_end(f" {mark}").str.count_matches(mark, literal=True)
        odd = (filled.to_numpy() >= usual) | ((widths < usual) & (not named))
    if not odd.any():
        return usual
    row = int(odd.argmax())
    low, high = sorted((usual, int(widths[row])))
    cause = "ids with spaces?" if mark == " " else f"an unquoted {mark!r} in an id?"
    raise ValueError(
        f"{table.where(row)}: rows have {low} or {high} fields "
        f"({'a missing end?' if low == 1 else cause}). Quote such ids, or give "
        f"{option('separator')}; for a list of neighbours, give adjlist with {option('format')}"
    )
