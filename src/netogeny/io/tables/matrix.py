"""A table as an adjacency matrix, with or without names along its top and down its side."""

import re
from typing import Any

import numpy as np
import polars as pl

from netogeny.core.graph import Graph
from netogeny.core.types import Array
from netogeny.io.assembly import graph_of_dense, noted
from netogeny.io.options import Options, question, shown
from netogeny.io.tables.names import TIMES, WEIGHTS, named_ends, words
from netogeny.io.tables.spelling import MISSING, holds_numbers, is_fraction, numbers, sample
from netogeny.io.tables.table import Table

_ROWS_JUDGED = 2000
_MARKS = {"true": "1", "false": "0", "yes": "1", "no": "0", "x": "1", "na": "0"}


def is_matrix(table: Table, options: Options) -> bool:
    """Whether a table is a matrix. Asks where it could as well be a list of edges."""
    if options.format in ("matrix", "edgelist") or options.source or options.target:
        return options.format == "matrix"
    names, size, width = table.names or [], len(table), len(table.columns)
    if size < 2 or width < 3 or re.match("% *(a?sym|bip)", "".join(table.comments.values())):
        return False
    labelled, body = _has_row_names(table), _body(table.part(slice(_ROWS_JUDGED)))
    texts = sum(not holds_numbers(c) and not {*sample(c, 50)} <= {*MISSING} for c in body)
    if 3 * texts > len(body):
        return False
    across, down = (
        names[labelled:][: len(body)],
        table.columns[0].head(2 * width).cast(pl.String).to_list(),
    )
    if labelled and names and 3 * len(_keys(across) & _keys(down)) > 2 * max(len(across), size):
        return size > 2 or not across[0].isdecimal()  # pandas numbers both rows and columns.
    roles = sum(not TIMES.isdisjoint(words(n)) or n.lower() in WEIGHTS for n in across)
    if (
        texts
        or 0 < roles < 3
        or (named_ends(across) and (len(across) < 3 or across[2][-1:] not in "23cC"))
    ):
        return False
    if labelled and not table.columns[0].is_unique().all():
        return False
    values = np.column_stack([*map(_floats, body)])
    gaps = np.column_stack([cells.is_null() for cells in body])
    if size != len(body) and gaps.any() and (gaps[:, 1:] >= gaps[:, :-1]).all():
        return False  # Rows that only end early list neighbours.
    square, empty = size == len(body) > 2, values == 0
    binary = np.isin(values, (0, 1)).all() and empty.any()
    mirrored = square and np.array_equal(values[:, : len(values)], values[:, : len(values)].T)
    sparse = empty.mean() >= 0.2 and 3 * empty.any(axis=0).sum() > 2 * len(body)
    worded = labelled and not holds_numbers(table.columns[0])
    halved = square and size > 3 and not (np.triu(values).any() and np.tril(values).any())
    if mirrored or halved or (square and (binary or is_fraction(body[0]))):
        return True
    if worded and ((names and not names[0]) or (sparse and len(body) > 2)):
        return True
    hollow = square and (size > 5 or not values.diagonal().any())
    flags = size > 2 and np.isin(values[:, not labelled :], (0, 1)).all() and empty[:, -1].any()
    if hollow or flags or (sparse and len(body) > 3) or (worded and len(body) > 2):
        raise question(
            f"its {size:,} rows could be an adjacency matrix or a list of edges",
            {
                "it is a matrix": {"format": "matrix"},
                "each row is an edge": {"format": "edgelist"},
            },
        )
    return False


def _floats(cells: pl.Series) -> Array:
    text = cells.str.replace(",", ".") if cells.dtype == pl.String else cells
    return text.cast(pl.Float64, strict=False).fill_nan(0).fill_null(0).to_numpy()


def _has_row_names(table: Table) -> bool:
    first, names = table.columns[0], table.names
    if not holds_numbers(first) or (names and not names[0]):
        return True
    counting = names and (first.head(50).cast(pl.Int64, strict=False).diff()[1:] == 1).all()
    over = len(table.columns) == len(table) + 1 > 4 - bool(names)
    return bool(over or counting or "id" in words(table.name(0))) and first.is_unique().all()


def _body(table: Table) -> list[pl.Series]:
    """The columns of values, with marks such as TRUE or x as numbers, and without a total."""
    last = -1 if table.name(len(table.columns) - 1).lower() in ("total", "sum") else None
    return [
        cells.str.to_lowercase().replace(_MARKS)
        if cells.dtype == pl.String and _MARKS.keys() & map(str.lower, sample(cells, 20))
        else cells
        for cells in table.columns[_has_row_names(table) : last]
    ]


def _key(name: Any) -> str:
    """A name as R's ``make.names`` leaves it, in lower case and without the X that it adds."""
    return re.sub(r"^x(?=[\d._])", "", re.sub(r"\W", ".", str(name).lower()))


def _keys(names: list[Any]) -> set[str]:
    return {*map(_key, names)}


def graph_of_matrix(table: Table, options: Options, *, as_text: bool = True) -> Graph:
    """Read a table of numbers. An empty cell, NA or NaN is no edge."""
    if not len(table):
        raise ValueError("it holds no matrix")
    labelled, columns = _has_row_names(table), _body(table)
    cells = [numbers(c, table.where, options.decimal, table.separator) for c in columns]
    matrix = np.column_stack([column.fill_null(0).to_numpy() for column in cells] or [[]])
    square = len(table) == len(columns)
    down, across = ([str(k + 1) if as_text else k for k in range(n)] for n in matrix.shape)
    if labelled:
        down = (table.columns[0].cast(pl.String) if as_text else table.columns[0]).to_list()
    names = (table.names or [])[labelled:][: len(columns)]
    if square and labelled and names == [f"V{k + 1}" for k in range(len(names))]:
        names = []  # R's names for columns that had none.
    across = names or (down if square else across)
    down = across if square and not labelled else down
    for side in (down, across):
        if not columns or len({*side} - {None, ""}) < len(side):
            raise ValueError("each row and each column of a matrix needs a name of its own")
    two_sided = options.bipartite or not (square or (labelled and names))
    if labelled and names and not two_sided:
        key = _key if len(_keys(down)) + len(_keys(across)) == sum(matrix.shape) else str
        place = {key(name): k for k, name in enumerate(down)}
        shared = [name for name in across if key(name) in place]
        if not (square and len(shared) == len(down)) and options.bipartite is None:
            _require_two_sides(matrix, shared)
            two_sided = True
        elif shared or not square:
            down = [*down, *(name for name in across if key(name) not in place)]
            place = {key(name): k for k, name in enumerate(down)}
            matrix, given = np.zeros((len(down), len(down)), matrix.dtype), matrix
            matrix[: len(given), [place[key(name)] for name in across]] = given
    graph = graph_of_dense(
        matrix,
        options,
        bipartite=two_sided,
        directed=True if "# Directed graph" in table.comments.values() else None,
        labels=np.array([*down, *across] if two_sided else down, object),
    )
    kind = "rows and columns name different nodes" if two_sided else "edges run from row to column"
    return noted(graph, *table.notes, f"Read as an adjacency matrix: {kind}.")


def _require_two_sides(matrix: Array, shared: list[str]) -> None:
    """Ask if rows and columns with different names may be the same nodes all the same."""
    mirrored = len(matrix) > 3 and np.array_equal(matrix, matrix.T, equal_nan=True)
    named = [name for name in shared if not name.isdecimal()]
    if named or mirrored:
        raise question(
            f"{shown(named[0])} names a row and a column of the matrix, but other names do not"
            if named
            else "the matrix is symmetric, but its rows and columns have different names",
            {
                "rows and columns are the same kind of node": {"bipartite": False},
                "rows are one kind of node, and columns another": {"bipartite": True},
            },
        )
