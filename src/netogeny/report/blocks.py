"""The parts that a result is laid out in, the same for the terminal and the page."""

import importlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import singledispatch
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from netogeny.core.phrases import number
from netogeny.core.result import Result, Shown
from netogeny.core.spacing import even_rows

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

# Rows shown of a long table: about one screen.
_MOST_ROWS = 40


@dataclass(frozen=True)
class Text:
    """A paragraph. A finding stands out; a note is set small. A `label` opens it in bold."""

    text: str
    kind: Literal["plain", "finding", "note"] = "plain"
    label: str = ""

    @property
    def words(self) -> str:
        return f"{self.label} {self.text}" if self.label else self.text


@dataclass(frozen=True)
class Facts:
    """Named values, as numbers or text. On a page, `remarks` stand under those that have one."""

    values: Mapping[str, Any]
    digits: int = 4
    remarks: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """Rows of numbers or text under `headings`. Cells at (row, column) in `marked` stand out.

    On a page, a `sortable` table can be ordered by any column.
    """

    headings: Sequence[str]
    rows: Sequence[Sequence[Any]]
    caption: str = ""
    marked: frozenset[tuple[int, int]] = frozenset()
    sortable: bool = False

    @classmethod
    def of(cls, frame: "pl.DataFrame", caption: str = "", most: int = _MOST_ROWS) -> "Table":
        """Show a data frame, or `most` evenly spaced rows of a long one."""
        if (height := frame.height) > most:
            frame = frame[even_rows(height, most)]
            caption = f"{caption} Showing {most} of {height:,} rows.".strip()
        return cls([name.replace("_", " ") for name in frame.columns], frame.rows(), caption)

    def is_numeric(self, column: int) -> bool:
        """Whether a column holds numbers, or text that starts like one."""
        cells = [cell(row[column]) for row in self.rows]
        return 2 * sum(text.lstrip("+-<≥≈ ")[:1].isdigit() for text in cells) > sum(
            text not in ("", UNDEFINED) for text in cells
        )


@dataclass(frozen=True)
class Figure:
    """A plot, drawn only on a page. `draw` is called with ``ax=``; `size` is in inches."""

    draw: Callable[..., "Axes"]
    caption: str
    size: tuple[float, float] = (5.0, 3.5)


@dataclass(frozen=True)
class Diagram:
    """Circles and the lines between them, shown only on a page, where they can be explored.

    Each of `lines` is one or more pairs of points to join. Each of `frames` says how many of the
    circles and lines to show, and at what time. `still` is the same picture as a plot, for saving.
    """

    size: tuple[int, int]
    points: Sequence[Sequence[float]]
    radii: Sequence[float]
    names: Sequence[str]
    titles: Sequence[str]
    lines: Sequence[Sequence[Any]]
    colours: Mapping[str, Sequence[str]]
    frames: Sequence[tuple[Any, ...]]
    still: Figure


@dataclass(frozen=True)
class Section:
    """Blocks under a heading. The terminal shows one that is `page_only` only on request.

    On a page, a "folded" section is closed until it is clicked. A "summary" holds sections that
    stand side by side, with no headings, and is followed by the list of contents.
    """

    title: str
    blocks: Sequence["Block"] = field(default_factory=list)
    page_only: bool = False
    kind: Literal["plain", "folded", "summary"] = "plain"


@dataclass(frozen=True)
class Later:
    """A block that takes time to make, and that the terminal leaves out."""

    make: Callable[[], "Block"]


Block: TypeAlias = Text | Facts | Table | Figure | Diagram | Section | Later

UNDEFINED = "–"


def cell(value: Any, digits: int = 4) -> str:
    """Write one value of a table."""
    if value is None or value != value:
        return UNDEFINED
    if isinstance(value, bool):
        return "yes" if value else "no"
    return number(value, digits) if isinstance(value, Real) else str(value)  # type: ignore[arg-type]


def in_full(block: Block) -> Block:
    """Make every part that was left for `Later`."""
    if isinstance(block, Section):
        return replace(block, blocks=[in_full(inner) for inner in block.blocks])
    return in_full(block.make()) if isinstance(block, Later) else block


def flatten(block: Block, level: int = 1) -> Iterator[tuple[int, Block]]:
    """Give a block and all that is within it, in order, each with its depth."""
    yield level, block
    for inner in block.blocks if isinstance(block, Section) else ():
        yield from flatten(inner, level + 1)


def present(result: Shown) -> Section:
    """Lay a result out, by the function that its view module has registered with `layout`."""
    if result.view is not None:
        importlib.import_module(f"netogeny.report.views.{result.view}")
    return layout(result)


@singledispatch
def layout(result: Any) -> Section:
    """List the fields of a result that has no view of its own."""
    facts: dict[str, Any] = {}
    blocks: list[Block] = []
    for part in fields(result):
        value = getattr(result, part.name)
        if not part.repr:
            continue
        if isinstance(value, Result):
            blocks.append(present(value))
        elif hasattr(value, "to_dicts"):
            blocks.append(Table.of(value))
        elif isinstance(value, Real | str):
            facts[part.name.replace("_", " ")] = value
    return Section(type(result).__name__, [Facts(facts, digits=6), *blocks])
