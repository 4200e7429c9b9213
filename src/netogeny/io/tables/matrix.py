"""A table as an adjacency matrix, with or without names along its top and down its side."""

import re
from typing import Any

import numpy as np
import polars as pl

from netogeny.core.graph import Graph
from netogeny.core.phrases import listed
from netogeny.core.types import Array
from netogeny.io.assembly import graph_of_dense, noted
from netogeny.io.options import Options, question, shown
from netogeny.io.strings.texts import Column, as_series, filled
from netogeny.io.tables.names import TIMES, WEIGHTS, named_ends, words
from netogeny.io.tables.spelling import (
    MISSING,
    holds_numbers,
    is_fraction,
    is_number,
    is_word,
    numbers,
    sample,
)
from netogeny.io.tables.table import Table

_ROWS_JUDGED = 2000  # Enough to show a matrix's symmetry or its share of zeros.
_MARKS = {"true": "1", "false": "0", "yes": "1", "no": "0", "x": "1", "na": "0"}
_GAPS = {*map(str.lower, MISSING)}


def is_matrix(table: Table, options: Options) -> bool:
    """Whether a table is a matrix. Asks where it could as well be a list of edges."""
    if options.format in ("matrix", "edgelist") or options.source or options.target:
        return options.format == "matrix"
    size, width = len(table), len(table.columns)
    if size < 2 or width < 3 or re.match("% *(a?sym|bip)", "".join(table.comments.values())):
        return False
    label, body = _layout(table)
    texts = width - len(body) - (label is not None)
    if len(body) < max(2, 2 * texts) or (texts and label is None):
        return False
    names = [*map(table.name, body)] if table.names else []
    down = [] if label is None else table.columns[label].head(2 * width).to_list()
    if 3 * len(_keys(names) & _keys(down)) > 2 * max(len(names), size):
        return size > 2 or not names[0].isdecimal()  # pandas numbers both rows and columns.
    # One or two names of times, weights or ends give roles. A series of them heads a matrix.
    roles = sum(not TIMES.isdisjoint(words(n)) or n.lower() in WEIGHTS for n in names)
    series = sum(name.lower().endswith((*"123abc",)) for name in names) > 2
    has_roles = 0 < roles < 3 or (named_ends(table.names or []) and not series)
    if has_roles and not size == len(body) > 5:
        return False
    if (verdict := _by_values(table, label, [*body.values()], texts)) is None:
        raise question(
            f"its {size:,} rows could be an adjacency matrix or a list of edges",
            {"it is a matrix": {"format": "matrix"}, "each row is an edge": {"format": "edgelist"}},
        )
    return verdict


def _by_values(table: Table, label: int | None, body: list[Column], texts: int) -> bool | None:
    """Whether the numbers are those of a matrix, or None if they could be either."""
    size, heads = len(table), [cells.head(_ROWS_JUDGED) for cells in body]
    values = np.array([*map(_floats, heads)]).T
    empty, flags = values == 0, (values == 0) | (values == 1)
    if size == len(body) > 2 and not texts:
        block = values[:, : len(values)]
        symmetric = np.array_equal(block, block.T) and (empty.any() or size > 4)
        triangular = size > 3 and not (np.triu(block).any() and np.tril(block).any())
        if symmetric or triangular or (flags.all() and empty.any()) or is_fraction(heads[0]):
            return True
        if label is None and (size > 5 or not block.diagonal().any()):
            return None
    # A list of edges has few zeros, since an id of 0 is one node among many.
    sparse = empty.mean() >= 0.2 and 3 * empty.any(axis=0).sum() > 2 * len(body)
    worded = label is not None and not holds_numbers(table.columns[label])
    if worded and table.names and not table.name(label or 0) and (sparse or not texts):
        return True  # Names down the side, under an empty corner.
    gaps = ~np.array([*map(filled, heads)]).T
    if gaps.any() and (gaps[:, 1:] >= gaps[:, :-1]).all():
        return False  # Rows that only end early list neighbours.
    if worded and len(body) > 2 and not texts and (sparse or label == 0):
        return True if sparse else None
    binary = size > 2 and not texts and flags[:, label is None :].all() and empty[:, -1].any()
    return None if binary or (sparse and len(body) > 3) or size == len(body) > 5 else False


def _floats(cells: Column) -> Array:
    """The numbers of a column, with 0 for all else."""
    values = cells.cast(pl.Float64, strict=False)
    if values.count() < cells.count() and cells.dtype == pl.String:
        values = as_series(cells).str.replace(",", ".").cast(pl.Float64, strict=False)
    return np.where(np.isnan(array := values.to_numpy()), 0, array)


def _layout(table: Table) -> tuple[int | None, dict[int, Column]]:
    """The column that names the rows, and those of values: not of other text, nor of totals."""
    body, texts = {}, []
    for place, cells in enumerate(table.columns):
        head = {*map(str.lower, sample(cells, 50))} if cells.dtype == pl.String else set()
        if head & _MARKS.keys() and not any(map(is_word, head - _MARKS.keys())):
            cells = as_series(cells).str.to_lowercase().replace(_MARKS)
        numeric = any(map(is_number, head)) or (cells.dtype == pl.String and head <= _GAPS)
        if not (numeric or holds_numbers(cells)):
            texts.append(place)
        elif table.name(place).lower() not in ("total", "sum"):
            body[place] = cells
    first, label = table.columns[0], next(iter(texts), None)
    if table.names and words(table.name(0)) in ([], ["id"]):
        label = 0
    elif 0 in body:  # Numbers name the rows if they count them, or stand before a square.
        extra = len(body) == len(table) + 1 > 4 - bool(table.names)
        serial = table.names and not texts and _counts_up(body[0])
        if extra or serial or any(map(is_word, sample(body[0], 50))):
            label = 0 if _all_differ(first) else None
    if label in texts and table.columns[label].dtype == pl.String:
        label = label if _all_differ(table.columns[label]) else None
    return label, {place: cells for place, cells in body.items() if place != label}


def _counts_up(cells: Column) -> bool:
    return (cells.head(50).cast(pl.Int64, strict=False).diff()[1:] == 1).all()


def _all_differ(cells: Column) -> bool:
    head = cells.head(50).to_list()  # In a list of edges, these mostly settle it.
    return len({*head}) == len(head) and as_series(cells).is_unique().all()


def _key(name: Any) -> str:
    """A name as R's ``make.names`` leaves it, in lower case and without the X that it adds."""
    return re.sub(r"^x(?=[\d._])", "", re.sub(r"\W", ".", str(name).lower()))


def _keys(names: list[Any]) -> set[str]:
    return {*map(_key, names)}


def graph_of_matrix(table: Table, options: Options, *, as_text: bool = True) -> Graph:
    """Read a table of numbers. An empty cell, NA or NaN is no edge."""
    if not len(table):
        raise ValueError("it holds no matrix")
    label, body = _layout(table)
    labelled, columns = label is not None, [*body.values()]
    unused = [table.title(k) for k in range(len(table.columns)) if k not in body and k != label]
    cells = [numbers(c, table.where, options.decimal, table.separator) for c in columns]
    if not cells:
        raise ValueError("it holds no numbers")
    matrix = np.column_stack([column.fill_null(0).to_numpy() for column in cells])
    square = len(table) == len(columns)
    down: list[Any]
    across: list[Any]
    down, across = ([str(k + 1) if as_text else k for k in range(n)] for n in matrix.shape)
    if label is not None:
        down = (table.columns[label].cast(pl.String) if as_text else table.columns[label]).to_list()
    names = [table.names[k] for k in body] if table.names else []
    if square and labelled and names == [f"V{k + 1}" for k in range(len(names))]:
        names = []  # R's names for columns that had none.
    across = names or (down if square else across)
    down = across if square and not labelled else down
    for side in (down, across):
        if len({*side} - {None, ""}) < len(side):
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
    notes = [*table.notes, *[f"Left out {listed(unused)}."] * bool(unused)]
    return noted(graph, *notes, f"Read as an adjacency matrix: {kind}.")


def _require_two_sides(matrix: Array, shared: list[Any]) -> None:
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
