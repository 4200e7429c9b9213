"""Excel workbooks: a sheet of edges and, if there is one, a sheet named Nodes."""

import io
import re
import zipfile
import zlib
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from netogeny.core.errors import TooLargeError
from netogeny.core.graph import Graph
from netogeny.core.limits import require_memory
from netogeny.io.formats.tables_out import edge_frame, end_names
from netogeny.io.options import Options, shown
from netogeny.io.strings.rows import texts_of
from netogeny.io.tables.edges import graph_of
from netogeny.io.tables.header import with_header
from netogeny.io.tables.nodes import with_nodes
from netogeny.io.tables.table import Table, find_column
from netogeny.io.text import require_expansion, whole

MAX_CELLS = 10**8
"""Rows times columns of a sheet, up to its last cell."""
_BYTES_PER_CELL = 100  # An estimate of the memory that a cell takes while its sheet is read.
_ROWS, _COLUMNS, _CHARACTERS = 2**20, 2**14, 32_767  # Excel's limits on a sheet and on a cell.


def read_excel(data: bytes, options: Options) -> Graph:
    book = _open(data)
    listed = "nodes" in map(str.lower, book.sheet_names) and len(book.sheet_names) > 1
    nodes = _table(book, Options(header=True), "nodes", True, False) if listed else Table.of([])
    # A space around an id is a slip of typing, unless the list of nodes has such ids too.
    padded = len(nodes) and nodes.columns[0].cast(pl.String).str.contains(r"^\s|\s$").any()
    table = _table(book, options, "edges", False, not padded)
    if not len(table) and not (listed and table.names):
        raise ValueError("it holds no edges")
    graph = graph_of(table, options)
    return with_nodes(graph, nodes, options) if len(nodes) else graph


def sheet_table(data: bytes, options: Options, usual: str) -> Table:
    """The sheet that the options name, or else the one called `usual`, or else the first."""
    return _table(_open(data), options, usual, True, True)


def _open(data: bytes) -> Any:
    import fastexcel

    damage = zipfile.BadZipFile, zlib.error, RuntimeError, EOFError
    with whole("Excel workbook", fastexcel.FastExcelError, *damage):
        if data.startswith(b"PK"):
            _require_modest(zipfile.ZipFile(io.BytesIO(data)), len(data))
        return fastexcel.read_excel(data)


def _require_modest(archive: zipfile.ZipFile, size: int) -> None:
    """Refuse what would not fit, since the sheet reader ends the process when memory runs out."""
    require_expansion(size, sum(member.file_size for member in archive.infolist()))
    # Reading a member checks its CRC, which the sheet reader does not.
    members = {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}
    strings = "".join(xml for name, xml in members.items() if "sharedstrings" in name.lower())
    lengths = np.array([*map(len, re.split(r"<(?:\w+:)?si\b", strings)[1:]), 0])
    for xml in (xml for name, xml in members.items() if "worksheets/" in name):
        if (cells := _span(xml)) > MAX_CELLS:
            raise TooLargeError(f"a sheet spans more than the limit of {MAX_CELLS:,} cells")
        used = _found(pl.Series([xml]), r"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>[0-9]{1,9}""")
        text = lengths.take(used.str.extract("([0-9]+)$").cast(pl.Int64), mode="clip").sum()
        require_memory(_BYTES_PER_CELL * cells + 8 * int(text), "a sheet")


def _span(xml: str) -> float:
    """A sheet is loaded as a full rectangle, up to its furthest value."""
    rows = pl.Series(re.split(r"<(?:\w+:)?row\b", xml))
    count, rows = len(rows), rows.filter(rows.str.contains(r"<(\w+:)?(v|is)\b"))
    placed = _found(rows, r"""\br=["'][A-Z]+[0-9]+[^>/]*>""").str.slice(3)
    letters = placed.str.extract("^([A-Z]{1,9})").unique()
    last = max(letters, key=lambda column: (len(column), column), default="")
    width: Any = rows.str.count_matches(r"<(\w+:)?(v|is)\b").max() or 0
    numbers = pl.concat([placed, rows.str.extract(r"""^[^>]*\br=["']([0-9]+)""")])
    height: Any = numbers.str.extract("([0-9]+)").cast(pl.Float64).max() or count
    return height * max(width, sum((ord(c) - 64) * 26**k for k, c in enumerate(reversed(last))))


def _found(texts: pl.Series, pattern: str) -> pl.Series:
    return texts.str.extract_all(pattern).explode().drop_nulls()


def _table(book: Any, options: Options, usual: str, of_values: bool, trimmed: bool) -> Table:
    import fastexcel

    names = book.sheet_names
    if options.sheet is not None:
        order = [names[find_column(names, options.sheet, "sheet")]]
    else:
        order = sorted(names, key=lambda name: (name.lower() != usual, name.lower() == "nodes"))
    frame, name = pl.DataFrame(), ""
    for name in order:
        with whole("Excel workbook", fastexcel.FastExcelError):
            frame = _cells(book, name)
        if frame.width > (not of_values) or name.lower() == usual:
            break
    cells = [(c.str.strip_chars() if trimmed else c).replace("", None) for c in frame if c.count()]
    notes = (f"Read the sheet {shown(name)}.",) * (len(names) > 1)
    table = replace(Table.of(cells, named=False), untyped=True, notes=notes)
    return with_header(table, options, of_values=of_values)


def _cells(book: Any, name: str) -> pl.DataFrame:
    """A sheet as text. Loaded as that, numbers have nine decimals, so they are loaded again."""
    texts, floats = (
        book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()
        for kind in ("string", "float")
    )
    columns = []
    for text, exact in zip(texts, floats, strict=True):
        rounded = text.cast(pl.String).cast(pl.Float64, strict=False) != exact
        columns.append(
            exact.cast(pl.String).zip_with(rounded.fill_null(False), text.cast(pl.String))
        )
    return pl.DataFrame(columns)


def write_excel(graph: Graph, stream: BinaryIO) -> None:
    edges = edge_frame(graph).rename(end_names(graph))
    write_sheets({"Edges": edges, "Nodes": graph.to_polars(nodes=True)}, stream)


def write_sheets(frames: dict[str, pl.DataFrame], stream: BinaryIO) -> None:
    """Write each value by its type, so that no text becomes a formula, link or number."""
    import xlsxwriter

    buffer = io.BytesIO()
    book = xlsxwriter.Workbook(buffer, {"in_memory": True})
    for title, frame in frames.items():
        if frame.height >= _ROWS or frame.width > _COLUMNS:
            raise TooLargeError(f"an Excel sheet holds {_ROWS - 1:,} rows; got {frame.height:,}")
        sheet = book.add_worksheet(title)
        for k, column in enumerate(frame):
            sheet.write_string(0, k, column.name)
            # A spreadsheet keeps 15 digits of a number.
            exact = column.dtype.is_numeric() and (column.cast(pl.Float64).abs() < 1e15).all()
            cells = (column if exact else texts_of(column)).to_list()
            if not exact and max(map(len, filter(None, cells)), default=0) > _CHARACTERS:
                raise TooLargeError(f"an Excel cell holds {_CHARACTERS:,} characters")
            write = sheet.write_number if exact else sheet.write_string
            for row, value in enumerate(cells, 1):
                if value is not None:
                    write(row, k, value)
    book.close()
    stream.write(buffer.getbuffer())
