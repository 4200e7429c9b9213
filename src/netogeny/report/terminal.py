"""A result as text. Figures are left to the page."""

import io
from collections.abc import Iterator
from typing import TextIO

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as Grid
from rich.text import Text as Styled

from netogeny.core.phrases import printable
from netogeny.core.result import Result
from netogeny.report.blocks import Block, Facts, Section, Table, Text, cell, present

# Columns of text: the widest tables fit, and lines stay readable.
_WIDTH = 110
_STYLES = {"plain": "", "finding": "bold", "note": "dim"}


def text_for(result: Result, stream: TextIO, full: bool = False) -> str:
    """Write a result in the width, colours and characters that `stream` can show."""
    console = Console(file=stream, force_jupyter=False)
    console.width = min(console.width, _WIDTH) if console.is_terminal else _WIDTH
    with console.capture() as captured:
        for part in _render(present(result), full):
            console.print(part)
            console.print()
    words = "\n".join(line.rstrip() for line in captured.get().splitlines()).rstrip() + "\n"
    return writable(words, stream)


def writable(words: str, stream: TextIO) -> str:
    """Replace the characters that `stream` cannot encode."""
    encoding = stream.encoding or "utf-8"
    return words.encode(encoding, "replace").decode(encoding)


def text(result: Result, full: bool = False) -> str:
    """Write a result as plain text."""
    return text_for(result, io.StringIO(), full).rstrip()


def _literal(words: str, style: str = "") -> Styled:
    return Styled(printable(words), style=style)


def _render(block: Block, full: bool) -> Iterator[RenderableType]:
    match block:
        case Section() if full or not block.page_only:
            parts = [part for inner in block.blocks for part in _render(inner, full)]
            if parts and block.title and block.kind == "plain":
                yield _literal(block.title, "bold cyan")
            yield from parts
        case Text():
            yield _literal(block.words, _STYLES[block.kind])
        case Facts() if block.values:
            grid = Grid.grid(padding=(0, 3))
            for name, value in block.values.items():
                grid.add_row(_literal(name), _literal(cell(value, block.digits)))
            yield grid
        case Table():
            yield _grid(block)
            if block.caption:
                yield _literal(block.caption, "dim")


def _grid(table: Table) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(table.headings):
        numeric = table.is_numeric(column)
        grid.add_column(_literal(heading), justify="right" if numeric else "left", overflow="fold")
    for r, row in enumerate(table.rows):
        styles = ["bold yellow" if (r, c) in table.marked else "" for c in range(len(row))]
        grid.add_row(*(_literal(cell(v), style) for v, style in zip(row, styles, strict=True)))
    return grid
