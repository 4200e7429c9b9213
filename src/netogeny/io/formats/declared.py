"""What GML, XML, JSON and DOT share: nodes declared by id, and edges that refer to them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from netogeny.core.edge_list import Labels
from netogeny.core.export import SIDE, TIME, series
from netogeny.core.graph import Graph
from netogeny.core.types import Array
from netogeny.io.assembly import assemble, is_two_sided
from netogeny.io.options import Options, is_declined, shown
from netogeny.io.strings.numbering import number_ids
from netogeny.io.strings.texts import Column, as_series, filled
from netogeny.io.tables.names import WEIGHTS
from netogeny.io.tables.table import Table, find_column
from netogeny.io.tables.timing import find_times


def declared_graph(
    ids: Column,
    ends: Sequence[Column],
    options: Options,
    *,
    directed: bool,
    of_nodes: Mapping[str, Array],
    of_edges: Mapping[str, Array],
    labels: Labels | None = None,
    times: Array | None = None,
    notes: Sequence[str] = (),
) -> Graph:
    """Number the nodes in the order of `ids`, which are also the labels if there are no others."""
    for what, name, cells in zip(
        ("node", "edge", "edge"), ("id", "source", "target"), (ids, *ends), strict=True
    ):
        if cells.has_nulls():
            raise ValueError(f"{what} {filled(cells).argmin() + 1} has no {name}")
    (*numbered, declared), names = number_ids([*ends, ids])
    node = np.full(len(names), -1, np.int32)
    node[declared] = np.arange(len(ids))
    if np.count_nonzero(node >= 0) < len(ids):
        twice = as_series(ids)[int((node[declared] != np.arange(len(ids))).argmax())]
        raise ValueError(f"two nodes have the id {shown(twice)}")
    edges = node.take(np.column_stack(numbered))
    if len(names) > len(ids):
        row, end = np.argwhere(edges < 0)[0].tolist()
        stray = as_series(ends[end])[row]
        raise ValueError(f"edge {row + 1} ends at {shown(stray)}, which is no node's id")
    of_edges, notes = dict(of_edges), [*notes]
    keys = [*of_edges]
    if is_declined(options.weight) and "weight" in of_edges:
        of_edges["weight_"] = of_edges.pop("weight")
    elif options.weight is not None and not is_declined(options.weight):
        of_edges["weight"] = of_edges.pop(keys[find_column(keys, options.weight, "weight")])
    elif options.weight is None and "weight" not in of_edges:
        numeric = {key.lower(): key for key in keys if of_edges[key].dtype.kind in "iuf"}
        for key in [numeric[name] for name in WEIGHTS if name in numeric][:1]:
            of_edges["weight"] = of_edges[key]
            notes.append(f"Weights are from the attribute {shown(key)}.")
    if times is None and (of_edges or options.time is not None):
        keys = [*of_edges]
        table = replace(Table.of([series(of_edges[k]).alias(k) for k in keys]), unit="edge")
        times, used, note = find_times(table, [*range(len(keys))], edges, options)
        notes += [sentence.replace("column", "the attribute") for sentence in note]
        columns = [of_edges.pop(keys[k]) for k in used]
        if used and times is None:
            of_edges[TIME] = columns[0]
        if is_declined(options.time) and TIME in of_edges:
            of_edges[f"{TIME}_"] = of_edges.pop(TIME)
    kinds = of_nodes.get("type")
    igraph_sides = len(edges) and SIDE not in of_nodes and is_two_sided(kinds, edges)
    return assemble(
        len(ids),
        edges,
        sides=kinds if igraph_sides else None,
        directed=directed,
        labels=names[declared] if labels is None else labels,
        of_nodes=of_nodes,
        of_edges=of_edges,
        times=times,
        notes=notes,
    )


def kind_of(column: Array) -> str:
    """The type that GraphML and GEXF would declare for a column."""
    values = series(column)
    if values.dtype.is_integer():
        return "string" if values.dtype == pl.UInt64 and (values >= 2**63).any() else "long"
    if values.dtype.is_float():
        return "double"
    return "boolean" if values.dtype == pl.Boolean else "string"
