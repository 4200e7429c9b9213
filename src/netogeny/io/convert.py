"""Other libraries' graphs as ours. No library is imported unless the object is its own."""

import os
from array import array
from collections.abc import Mapping
from itertools import chain
from operator import methodcaller
from typing import Any

import numpy as np

from netogeny.core.export import SIDE
from netogeny.core.graph import Graph
from netogeny.core.limits import require_graph_fits
from netogeny.core.types import Array, GraphLike
from netogeny.io.assembly import as_column, as_columns, assemble, graph_of_entries, is_two_sided


def as_graph(graph: GraphLike, **options: Any) -> Graph:
    """Take another library's graph as a `Graph`, with its direction, labels and attributes.

    Loops and repeats are kept. An edge attribute ``time`` becomes `Graph.times` and orders the
    edges. Takes O(n + E) time, and O(E log E) where there is something to sort.

    Parameters
    ----------
    graph : GraphLike
        A NetworkX or igraph graph; a SciPy sparse matrix, which is undirected if symmetric and
        bipartite if not square; pairs of ids, as a list or an (E, 2) array; a pandas or Polars
        table or another NumPy array, which holds edges or a matrix as a file would; or a path,
        which is `read`.
    **options
        For a table, an array or a path, the options of `read` that give columns their roles,
        such as `source`, `target`, `weight`, `bipartite`, `threshold` or ``format="matrix"``.

    Returns
    -------
    Graph
        The same network. A `Graph` is given back as it is.

    Raises
    ------
    AmbiguousError
        If a table can be read in several ways. The message lists the options for each.

    See Also
    --------
    read : Read a file.
    Graph.from_edges : Make a graph from node numbers, with isolated nodes or direction.

    Examples
    --------
    >>> as_graph([(7, 10**15), (7, 3)]).labels.tolist()
    [3, 7, 1000000000000000]
    """
    if isinstance(graph, Graph) and not options:
        return graph
    if isinstance(graph, str | os.PathLike):
        from netogeny.io.reading import read

        return read(graph, **options)
    libraries = {kind.__module__.partition(".")[0] for kind in type(graph).__mro__}
    wide = isinstance(graph, np.ndarray) and graph.ndim == 2 and (graph.shape[1] > 2 or options)
    if wide or ({"polars", "pandas"} & libraries and hasattr(type(graph), "columns")):
        from netogeny.io.tables.frames import from_table

        return from_table(graph, **options)
    if options:
        raise ValueError(f"{min(options)} is for tables and files; got a {type(graph).__name__}")
    if "networkx" in libraries and hasattr(graph, "is_multigraph"):
        return from_networkx(graph)
    if "igraph" in libraries and hasattr(graph, "get_edgelist"):
        return _from_igraph(graph)
    if "scipy" in libraries and hasattr(graph, "tocoo"):
        return _from_scipy(graph)
    return _from_pairs(graph)


def from_networkx(graph: Any, *, attributes: bool = True) -> Graph:
    """Convert a NetworkX graph, keeping the order of its nodes. `attributes` false is faster."""
    # Unlike `adj` and `edges`, this gives the dictionaries bare, which is ten times as fast.
    adjacency, nodes = dict(graph.adjacency()), list(graph)
    n, rows = len(nodes), list(map(adjacency.__getitem__, nodes))
    sizes = np.fromiter(map(len, rows), np.int64, n)
    count = int(sizes.sum())
    require_graph_fits(n, count / 2)
    heads: Any = chain.from_iterable(rows)
    numbered = nodes == list(range(n)) and set(map(type, nodes)) <= {int}
    if not numbered:
        heads = map(dict(zip(nodes, range(n), strict=True)).__getitem__, heads)
    arcs = np.empty((count, 2), np.int32)
    arcs[:, 0] = np.repeat(np.arange(n, dtype=np.int32), sizes)
    arcs[:, 1] = np.fromiter(heads, np.int32, count)
    once = np.arange(count) if graph.is_directed() else np.flatnonzero(arcs[:, 0] <= arcs[:, 1])
    edges, records = arcs.take(once, 0), []
    values = methodcaller("values")
    if graph.is_multigraph() or (attributes and any(chain.from_iterable(map(values, rows)))):
        records = list(chain.from_iterable(map(values, rows)))
        records = list(map(records.__getitem__, once.tolist()))
    if graph.is_multigraph():
        edges = np.repeat(edges, list(map(len, records)), axis=0)
        records = [record for keyed in records for record in keyed.values()]
    return assemble(
        n,
        edges,
        directed=graph.is_directed(),
        labels=None if numbered else np.fromiter(nodes, object, n),
        of_nodes=as_columns([record for _, record in graph.nodes.data()]) if attributes else {},
        of_edges=as_columns(records) if attributes else {},
    )


def _from_igraph(graph: Any) -> Graph:
    edges = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int32).reshape(-1, 2)
    of_nodes = {name: as_column(graph.vs[name]) for name in graph.vs.attributes()}
    labels = np.fromiter(graph.vs["name"], object) if "name" in of_nodes else None
    of_nodes.pop("name", None)
    if SIDE not in of_nodes and is_two_sided(of_nodes.get("type"), edges):
        of_nodes[SIDE] = of_nodes.pop("type")
    return assemble(
        graph.vcount(),
        edges,
        directed=graph.is_directed(),
        labels=labels,
        of_nodes=of_nodes,
        of_edges={name: as_column(graph.es[name]) for name in graph.es.attributes()},
    )


def _from_scipy(matrix: Any) -> Graph:
    if matrix.ndim != 2:
        raise ValueError(f"a sparse matrix must have two dimensions; got shape {matrix.shape}")
    require_graph_fits(max(matrix.shape), matrix.nnz)
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    entries = rows.tocoo(copy=False)
    return graph_of_entries(matrix.shape, entries.row, entries.col, entries.data)


def _from_pairs(pairs: Any) -> Graph:
    from netogeny.io.strings.numbering import number_integers, number_objects

    if hasattr(pairs, "__array__"):
        pairs = np.asarray(pairs)
        if pairs.size and (pairs.ndim != 2 or pairs.shape[1] != 2):
            raise ValueError(f"edges must have shape (E, 2); got {pairs.shape}")
        columns: list[Any] = list(pairs.reshape(-1, 2).T)
    elif isinstance(pairs, bytes | dict) or not hasattr(pairs, "__iter__"):
        raise TypeError(f"expected a graph, edges or a path; got {type(pairs).__name__}")
    else:
        rows = list(pairs)
        if not all(map(_may_be_pair, set(map(type, rows)))) or set(map(len, rows)) - {2}:
            row = next(row for row in rows if not _may_be_pair(type(row)) or len(row) != 2)
            raise ValueError(f"each edge must be a pair of ids; got {row!r}")
        flat = list(chain.from_iterable(rows))
        if flat and type(flat[0]) is str and set(map(type, flat)) == {str}:
            return _from_names(flat)
        ends = _ids(flat)
        columns = [ends[::2], ends[1::2]]
    columns = [_whole(column) for column in columns]
    if all(column.dtype.kind in "iu" or not column.size for column in columns):
        numbered, labels = number_integers(columns)
    else:
        numbered, labels = number_objects([column.tolist() for column in columns])
        if any(label is None or label != label for label in labels):
            raise ValueError("an end of an edge is missing: None and NaN are not ids")
    return assemble(len(labels), np.column_stack(numbered), directed=False, labels=labels)


def _from_names(ends: list[str]) -> Graph:
    import polars as pl

    from netogeny.io.strings.numbering import number_ids

    [nodes], labels = number_ids([pl.Series(ends, dtype=pl.String)], as_text=False)
    return assemble(len(labels), nodes.reshape(-1, 2), directed=False, labels=labels)


def _may_be_pair(kind: type) -> bool:
    return hasattr(kind, "__len__") and not issubclass(kind, str | bytes | Mapping)


def _ids(values: list[Any]) -> Array:
    try:
        return np.frombuffer(array("q", values), np.int64)
    except (TypeError, OverflowError):  # Some id is not a 64-bit integer.
        return np.fromiter(values, object, len(values))


def _whole(column: Array) -> Array:
    """Floats that are whole, as `numpy.loadtxt` gives them, are integer ids."""
    if column.dtype.kind == "f" and (np.abs(column) <= 2**53).all() and (column % 1 == 0).all():
        return column.astype(np.int64)
    return column
