"""Adjacency matrices: Matrix Market, a square table, and SciPy's sparse arrays."""

import io
import re
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from netogeny.core.errors import TooLargeError
from netogeny.core.export import distinct_names
from netogeny.core.graph import Graph
from netogeny.core.limits import require_memory
from netogeny.core.types import Array
from netogeny.io.assembly import assemble, noted, require_declared
from netogeny.io.cells import numbers, present, sample
from netogeny.io.formats.tables_out import header_row, quoting
from netogeny.io.names import named_ends
from netogeny.io.numbering import spelled
from netogeny.io.options import Options, option, shown
from netogeny.io.rows import field, rows_of, texts_of
from netogeny.io.table import MAX_COLUMNS, Table, parse_table
from netogeny.io.text import decode


def graph_of_entries(
    shape: tuple[int, int],
    rows: Array,
    columns: Array,
    values: Array,
    *,
    directed: bool | None = None,
    bipartite: bool = False,
    labels: Array | None = None,
) -> Graph:
    """Make an edge of each entry that is not zero.

    A symmetric matrix is undirected unless `directed` says otherwise. One that is not square is
    bipartite: its rows are one side and its columns the other.
    """
    if values.dtype.kind not in "biuf" or np.isnan(values).any():
        raise ValueError("an adjacency matrix must hold real numbers, none of them NaN")
    edges = np.column_stack([rows, columns])
    if not values.all():
        edges, values = edges[values != 0], values[values != 0]
    n, sides = shape[0], None
    if bipartite or shape[0] != shape[1]:
        n, directed = sum(shape), False
        edges, sides = edges + np.array([0, shape[0]]), np.arange(n) >= shape[0]
    elif directed is None:
        there, back = (edges[:, k].astype(np.int64) * n + edges[:, 1 - k] for k in (0, 1))
        one, other = np.argsort(there, kind="stable"), np.argsort(back, kind="stable")
        directed = bool((there[one] != back[other]).any() or (values[one] != values[other]).any())
        if not directed:
            edges, values = edges[there <= back], values[there <= back]
    weights = {} if (values == 1).all() else {"weight": values}
    return assemble(n, edges, directed=directed, labels=labels, sides=sides, of_edges=weights)


def read_mtx(data: bytes, options: Options) -> Graph:
    from scipy.io import mmread

    text = decode(data).lstrip()
    head = re.match(
        r"(?i)%%?MatrixMarket\s+matrix\s+(coordinate|array)\s+(\w+)\s+([\w-]+).*\n"
        r"(?:[ \t]*+(?:%.*)?\n)*+[ \t]*([0-9]{1,30})[ \t]+([0-9]{1,30})[ \t]*([0-9]{0,30})[ \t]*$",
        text,
        re.M,
    )
    if head is None:
        raise ValueError("Matrix Market begins with a %%MatrixMarket line, then the matrix's size")
    storage, kind, symmetry = (word.lower() for word in head.groups()[:3])
    shape = int(head[4]), int(head[5])
    listed = storage == "coordinate"
    two_sided = options.bipartite or shape[0] != shape[1]
    require_declared(
        sum(shape) if two_sided else shape[0],
        int(head[6] or 0) if listed else shape[0] * shape[1] // 2,
        len(data),
    )
    if symmetry != "general" and shape[0] != shape[1]:
        raise ValueError(f"a {symmetry} matrix must be square; got {shape[0]} by {shape[1]}")
    if strays := text[head.end() :].encode().translate(None, b"-+0123456789.eE \t\n").decode():
        line = text.count("\n", 0, text.index(strays[0], head.end())) + 1
        raise ValueError(f"line {line}: {shown(strays[0])} is no part of a Matrix Market number")
    if not listed:  # SciPy's reader can crash on an array that is not of its stated size.
        triangle = shape[0] * (shape[0] + (-1 if symmetry == "skew-symmetric" else 1)) // 2
        wanted = shape[0] * shape[1] if symmetry == "general" else triangle
        if (count := len(text[head.end() :].split())) != wanted or not count:
            raise ValueError(f"a {shape[0]} by {shape[1]} array cannot have {count:,} numbers")
    if kind == "integer" and any(text.find(mark, head.end()) >= 0 for mark in ".eE"):
        kind = "real"  # SciPy would cut the fractions off.
    # Read as general, a symmetric list gives each edge once and in the order of the file.
    half = listed and symmetry != "general" and not options.bipartite
    banner = f"%%MatrixMarket matrix {storage} {kind} {'general' if half else symmetry}"
    padding = "%\n" * text.count("\n", 0, head.start(4))
    try:
        whole = f"{banner}{padding[1:]}{text[head.start(4) :].rstrip()}\n"
        matrix = mmread(io.BytesIO(whole.encode()), spmatrix=False)
    except (OverflowError, RuntimeError) as error:
        raise ValueError(str(error)) from None
    entries = (*matrix.coords, matrix.data) if listed else entries_of(matrix)
    stated = False if half else True if "% kind: directed" in head[0] else None
    labels = np.concatenate([np.arange(1, size + 1) for size in shape[: 1 + two_sided]])
    return graph_of_entries(
        shape, *entries, directed=stated, bipartite=two_sided, labels=spelled(labels)
    )


def entries_of(matrix: Array) -> tuple[Array, Array, Array]:
    rows, columns = np.nonzero(matrix)
    return rows, columns, matrix[rows, columns]


def weights_of(graph: Graph) -> Array | None:
    """The weights, where every edge has a finite one other than 0, as a matrix needs."""
    values = graph.edge_attributes.get("weight")
    usable = values is not None and values.dtype.kind in "iuf" and np.isfinite(values).all()
    return values if usable and np.all(values) else None


def write_mtx(graph: Graph, stream: BinaryIO) -> None:
    weights = weights_of(graph)
    kind = "pattern" if weights is None else "real" if weights.dtype.kind == "f" else "integer"
    symmetry = "general\n% kind: directed graph" if graph.directed else "symmetric"
    size = f"{graph.n_nodes} {graph.n_nodes} {graph.n_edges}"
    stream.write(f"%%MatrixMarket matrix coordinate {kind} {symmetry}\n{size}\n".encode())
    one, other = graph.edges.T + 1
    if not graph.directed:  # A symmetric matrix lists its lower triangle.
        one, other = np.maximum(one, other), np.minimum(one, other)
    values = [] if weights is None else [" ", *field(weights)]
    stream.writelines(rows_of(one, " ", other, *values, "\n"))


def is_matrix(table: Table) -> bool:
    """Whether a table is an adjacency matrix. Raises where it could as well list edges."""
    size, names = len(table), table.names
    if size < 2 or len(table.columns) < 3 or (names and names[0] and named_ends(names, sure=True)):
        return False
    if names and size < 2 * len(names) and _mostly_alike(names[1:], _texts(table.columns[0])):
        cornered = not names[0] and not names[1].isdecimal()  # pandas numbers rows and columns.
        return cornered or 2 * sum(map(_is_worded, table.columns[1:])) < len(names) - 1
    if size != len(table.columns) and not (names and not names[0] and len(names) > 4):
        _require_no_flags(table)
        return False
    cells = [c.cast(pl.Float64, strict=False) for c in table.columns[size != len(table.columns) :]]
    if size < 3 or any(column.has_nulls() for column in cells):
        _require_no_flags(table)
        return False
    matrix = np.column_stack(cells)
    if np.isin(matrix, (0, 1)).all() or np.array_equal(matrix, matrix.T):
        return True
    if size == len(cells) and size > 3 and not matrix.diagonal().any():
        raise _in_doubt(table)
    return False


def _require_no_flags(table: Table) -> None:
    """Refuse a table with just 0 and 1 after its first column. Only a matrix has weights of 0."""
    rest = table.columns[1:]
    if len(table) < 3 or (table.names and named_ends(table.names) == (0, 1)):
        return
    flags = ({*_texts(c.head(1000))} <= {"0", "1"} for c in rest)
    if {*sample(rest[0], 5)} <= {"0", "1"} and all(flags) and "0" in _texts(rest[-1]):
        raise _in_doubt(table)


def _in_doubt(table: Table) -> ValueError:
    return ValueError(
        f"its {len(table):,} rows could be an adjacency matrix or a list of edges; "
        f"give matrix with {option('format')}, or the first end with {option('source')}"
    )


def _texts(cells: pl.Series) -> list[str]:
    return cells.cast(pl.String).fill_null("").to_list()


def _mostly_alike(across: list[str], down: list[str]) -> bool:
    shared = {*map(str.lower, across)} & {*map(str.lower, down)}
    return 3 * len(shared) > 2 * max(len(across), len(down))


def _is_worded(column: pl.Series) -> bool:
    return not present(column.cast(pl.String)).str.contains(r"^[-+.]?\d[-+\d\s.,'eE]*$").all()


def read_matrix(data: bytes, options: Options) -> Graph:
    if data.startswith(b"PK\3\4"):
        from netogeny.io.formats.excel import sheet_table

        return graph_of_matrix(sheet_table(data, options), options)
    text = decode(data)
    if options.header is None and (corner := re.match(r'(?:#.*\n)*+(?:"")?([,;\t])', text)):
        options = replace(options, header=True, separator=options.separator or corner[1])
    return graph_of_matrix(parse_table(text, options), options)


def graph_of_matrix(table: Table, options: Options) -> Graph:
    """Read a table of numbers, with or without names along its top and down its side."""
    if not len(table):
        raise ValueError("it holds no matrix")
    names, columns = table.names, table.columns
    down: list[Any] = spelled(np.arange(1, len(table) + 1)).tolist()
    across = names or spelled(np.arange(1, len(columns) + 1)).tolist()
    if _is_worded(columns[0]) or (names and (not names[0] or len(columns) == len(table) + 1)):
        down, columns = columns[0].cast(pl.String).to_list(), columns[1:]
        across = names[1:] if names else down if len(down) == len(columns) else across[:-1]
    elif len(columns) == len(table):
        down = across
    if (
        not columns
        or not all([*down, *across])
        or len({*down}) + len({*across}) < len([*down, *across])
    ):
        raise ValueError("each row and each column of a matrix needs a name of its own")
    two_sided = options.bipartite or {*down} != {*across}
    worded = not all(map(str.isdecimal, across))
    if two_sided and not options.bipartite and worded and _mostly_alike(across, down):
        raise ValueError(
            f"{shown(min({*down} ^ {*across}))} names a row or a column of the matrix, but not "
            f"both; if rows and columns are different nodes, say so with {option('bipartite')}"
        )
    if not two_sided:
        named = dict(zip(across, columns, strict=True))
        columns = [named[name] for name in down]
    cells = [numbers(column, table.where, options.decimal).fill_null(0) for column in columns]
    matrix = np.column_stack(cells)
    labels = np.array([*down, *across] if two_sided else down, object)
    stated = True if table.preamble.startswith("# Directed") else None
    graph = graph_of_entries(
        matrix.shape, *entries_of(matrix), directed=stated, bipartite=two_sided, labels=labels
    )
    kind = "rows and columns name different nodes" if two_sided else "edges run from row to column"
    return noted(graph, *table.notes, f"Read as an adjacency matrix: {kind}.")


def write_matrix(graph: Graph, stream: BinaryIO) -> None:
    if graph.n_nodes >= MAX_COLUMNS:
        raise TooLargeError(f"a matrix may have {MAX_COLUMNS - 1:,} nodes; got {graph.n_nodes:,}")
    require_memory(24 * graph.n_nodes**2, "the matrix")
    names = texts_of(distinct_names(graph))
    matrix = graph.to_scipy(weight=None if weights_of(graph) is None else "weight").toarray()
    if graph.directed and np.array_equal(matrix, matrix.T):
        stream.write(b"# Directed graph\n")
    stream.write(header_row(["", *names], ",").encode())
    for name, row in zip(quoting(",")(names), matrix, strict=True):
        stream.writelines([name.encode(), *rows_of(",", *field(row)), b"\n"])
