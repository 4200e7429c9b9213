"""A table with one row a node, joined to a graph by label."""

from dataclasses import replace

import numpy as np
import polars as pl

from netogeny.core.export import distinct_names, node_columns, series
from netogeny.core.graph import Graph
from netogeny.core.phrases import counted
from netogeny.io.assembly import assemble, noted
from netogeny.io.options import Options, shown
from netogeny.io.strings.texts import as_series
from netogeny.io.tables.spelling import as_array, first
from netogeny.io.tables.table import Table

_ID_NAMES = ("id", "node", "name", "label", "index")


def with_nodes(graph: Graph, table: Table, options: Options) -> Graph:
    """Add the table's columns as attributes, and the nodes that only it has as isolated ones.

    Its key is the column that holds most of the graph's labels.
    """
    if not len(table) and graph.n_nodes:
        raise ValueError("it holds no nodes")
    if not len(table):
        return graph
    labels = series(distinct_names(graph)).cast(pl.String)
    texts = [column.cast(pl.String) for column in table.columns]

    def merit(place: int) -> tuple[bool, int, bool]:
        name, matches = table.name(place).lower(), labels.is_in(texts[place].implode()).sum()
        return name in _ID_NAMES and matches > 0, int(matches), name == "id"

    key = max(range(len(texts)), key=merit)
    ids = texts[key]
    if len(labels) and not merit(key)[1]:
        raise ValueError(f"no column holds the network's node ids, such as {shown(labels[0])}")
    if (row := first(ids.is_null() | ~ids.is_first_distinct())) is not None:
        fault = "is missing" if ids[row] is None else f"{shown(ids[row])} is there twice"
        raise ValueError(f"{table.where(row)}: the id {fault}")
    added = ids.filter(~ids.is_in(labels.implode()))
    everyone = pl.concat([labels, added])
    rows = everyone.cast(pl.Enum(ids), strict=False).to_physical()

    def padded(values: np.ndarray) -> np.ndarray:
        return as_array(series(values).extend_constant(None, len(added))) if len(added) else values

    columns = {name: padded(values) for name, values in node_columns(graph).items()}
    for place, cells in enumerate(table.columns):
        if place != key and (table.names is None or table.names[place]):
            name = table.name(place) or f"column {place + 1}"
            columns[name] = table.values(as_series(cells).gather(rows), options)
    note = f"Node attributes were joined on {table.title(key)}"
    if len(added):
        note += f", which adds {counted(len(added), 'node')} without edges"
    if rows.has_nulls():
        note += f"; no row was found for {counted(rows.null_count(), 'node')}"
    joined = assemble(
        len(everyone),
        graph.edges,
        directed=graph.directed,
        labels=np.concatenate([graph.names, added.to_numpy()], dtype=object),
        of_nodes=columns,
    )
    own = {part: getattr(graph, part) for part in ("times", "edge_attributes", "provenance")}
    return noted(replace(joined, **own), *table.notes, f"{note}.")
