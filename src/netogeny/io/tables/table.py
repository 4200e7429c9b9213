"""A table of cells, each row with the line that it came from."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from netogeny.core.errors import AmbiguousError
from netogeny.core.phrases import listed
from netogeny.core.types import Array
from netogeny.io.options import Column, Options, shown
from netogeny.io.strings.texts import Column as Cells
from netogeny.io.tables.spelling import as_array, typed


@dataclass(frozen=True)
class Table:
    """Columns of text and nulls or, from a data frame or Parquet, of any type.

    Text that was cut by a `separator` also has its `comments`, by line number; the number of
    fields in each row, as `widths`; and the places of the columns that have `quoted` cells.
    `footer` counts the last rows that were left out.
    """

    columns: list[Cells]
    lines: Array
    names: list[str] | None = None
    unit: str = "row"
    untyped: bool = False
    notes: tuple[str, ...] = ()
    separator: str | None = None
    comments: dict[int, str] = field(default_factory=dict)
    widths: Array | None = None
    quoted: frozenset[int] = frozenset()
    footer: int = 0

    @classmethod
    def of(cls, columns: Sequence[Cells], *, named: bool = True) -> "Table":
        lines = np.arange(1, len(columns[0]) + 1 if columns else 1)
        return cls([*columns], lines, [cells.name for cells in columns] if named else None)

    def __len__(self) -> int:
        return len(self.lines)

    def part(self, rows: slice | Array, *notes: str) -> "Table":
        """The rows that a slice or an array of places picks, with `notes` on those left out."""
        columns = [cells[rows] for cells in self.columns]
        widths = None if self.widths is None else self.widths[rows]
        notes = (*self.notes, *notes)
        return replace(self, columns=columns, lines=self.lines[rows], widths=widths, notes=notes)

    def rows(self, count: int) -> list[list[str]]:
        """The first rows as text, in which an empty cell is ``""``."""
        heads = (cells.head(count).to_list() for cells in self.columns)
        return [["" if c is None else str(c) for c in row] for row in zip(*heads, strict=True)]

    def values(self, cells: Cells, options: Options) -> Array:
        """Cells of this table as an attribute: numbers or truth values, if all of them are."""
        return typed(cells, options.decimal, self.separator) if self.untyped else as_array(cells)

    def where(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def name(self, place: int) -> str:
        return self.names[place].strip() if self.names else ""

    def title(self, place: int) -> str:
        """A column as a sentence names it."""
        return f"column {shown(self.name(place)) if self.name(place) else place + 1}"

    def key(self, place: int) -> Column:
        """A column as an option names it."""
        name = self.name(place)
        return name if name.isidentifier() and self.find(name, "") == place else place + 1

    def find(self, column: Column, parameter: str) -> int:
        """The place of the column that the user named."""
        return find_column([*map(self.name, range(len(self.columns)))], column, parameter)

    def preview(self) -> list[list[str]]:
        """The columns' numbers, their names if they have any, and the first five rows."""
        numbers = [str(k + 1) for k in range(len(self.columns))]
        rows = [numbers, *([self.names] if self.names else []), *self.rows(5)]
        return [[" ".join(cell[:24].split()) for cell in row[:16]] for row in rows]

    @contextmanager
    def shown_in_questions(self) -> Iterator[None]:
        """Put the first rows under the first line of any question that is raised."""
        try:
            yield
        except AmbiguousError as error:
            rows = self.preview()
            sizes = [max(map(len, column)) for column in zip(*rows, strict=True)]
            drawn = ["    " + "  ".join(map(str.ljust, row, sizes)).rstrip() for row in rows]
            cause, _, readings = str(error).partition("\n")
            error.args = ("\n".join([cause, "Its columns begin:", *drawn, readings]),)
            raise


def find_column(names: list[str], column: Column, parameter: str) -> int:
    """Look a name up, exactly or else in any case, or take a number counted from 1."""
    if isinstance(column, str) and column:
        for spelled, wanted in ((names, column), ([n.lower() for n in names], column.lower())):
            if wanted.strip() in spelled:
                return spelled.index(wanted.strip())
    if str(column).isdecimal() and 1 <= int(column) <= len(names):
        return int(column) - 1
    choices = [*(shown(name) for name in names[:12] if name), f"a number from 1 to {len(names)}"]
    raise ValueError(f"{parameter} must be {listed(choices, 'or')}; got {column!r}")
