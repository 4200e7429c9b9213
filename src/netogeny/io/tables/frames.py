"""Data frames and arrays, read by the same steps as the tables of files."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from netogeny.core.export import series
from netogeny.core.graph import Graph
from netogeny.io.assembly import as_column, graph_of_dense
from netogeny.io.options import Options
from netogeny.io.selection import strongest
from netogeny.io.tables.edges import graph_of
from netogeny.io.tables.table import Table


def from_table(data: Any, **given: Any) -> Graph:
    """Read a NumPy array or a pandas or Polars table, with options of `read`."""
    options = Options(**given)
    if isinstance(data, np.ndarray):
        data = np.asarray(data)
        if len(data) == data.shape[1] > 3 and options.source is None:
            return strongest(graph_of_dense(data, options, bipartite=options.bipartite), options)
        table = Table.of([series(column) for column in data.T], named=False)
    elif hasattr(data, "lazy"):
        table = Table.of(data.lazy().collect().get_columns())
    else:
        table = _pandas_table(data)
        crossed = data.columns.name is not None and data.index.name is not None
        if crossed and options.source is None:  # As crosstab and pivot make them.
            options = replace(options, format="matrix")
    if len(table.columns) < 2:
        raise ValueError(f"a table of edges needs two columns; got {len(table.columns)}")
    return strongest(graph_of(table, options, as_text=False), options)


def _pandas_table(frame: Any) -> Table:
    """Copy a pandas table without PyArrow. Its index comes first, unless it only counts rows."""
    if frame.index.nlevels > 1:
        frame = frame.reset_index()
    columns = [
        _column(values).alias(str(name).replace("Unnamed: 0", "")) for name, values in frame.items()
    ]
    counting = frame.index.name is None and frame.index.dtype.kind in "iu"
    named = list(frame.columns) != list(range(len(columns))) or frame.columns.name is not None
    labelled = len(columns) > 2 and {*map(str, frame.index[:1000])} & {*map(str, frame.columns)}
    if counting and not (labelled and len(frame) == len(columns) > 3 - named):
        return Table.of(columns, named=named)
    corner = frame.index.name if frame.columns.name is None and not labelled else None
    return Table.of([_column(frame.index).alias(str(corner or "")), *columns])


def _column(values: Any) -> pl.Series:
    """A pandas column, with ids of any type left as they are."""
    if isinstance(values.dtype, np.dtype) and values.dtype != object:
        return series(values.to_numpy())
    items = values.to_numpy(object, na_value=None).tolist()
    if set(map(type, items)) <= {str, type(None)}:
        return pl.Series(items, dtype=pl.String)
    typed = as_column(items)
    return pl.Series(items, dtype=pl.Object) if typed.dtype == object else series(typed)
