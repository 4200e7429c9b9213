"""A graph as other libraries' objects. Each library is imported when it is asked for."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np

from netogeny.core.edge_list import EdgeList
from netogeny.core.types import Array

if TYPE_CHECKING:
    import polars as pl

# The attributes that carry a graph's own parts through other libraries and files.
TIME, ARRIVAL, BIRTH, SIDE = "time", "arrival_rank", "birth_step", "bipartite"


def node_columns(graph: EdgeList) -> dict[str, Array]:
    """The node attributes, with births and sides among them."""
    own = {BIRTH: graph.births, SIDE: None if graph.sides is None else graph.sides.astype(np.int64)}
    return joined(own, dict(graph.node_attributes))


def edge_columns(graph: EdgeList) -> dict[str, Array]:
    """The edge attributes, with times among them."""
    return joined({TIME: graph.times}, dict(graph.edge_attributes))


def joined(own: dict[str, Any], theirs: dict[str, Array]) -> dict[str, Array]:
    """Put our columns first, and move aside any of the user's that has one of their names."""
    columns = {name: values for name, values in own.items() if values is not None}
    for name, values in theirs.items():
        while name in columns:
            name += "_"
        columns[name] = values
    return columns


def python_values(column: Array) -> list[Any]:
    """A column as Python objects, with None for what is missing."""
    if column.dtype.kind == "M":
        column = column.astype("datetime64[us]")
    if column.dtype.kind == "f" and np.isnan(column).any():
        column = np.where(np.isnan(column), cast(Any, None), column)
    return column.tolist()


def records(columns: dict[str, Array], count: int) -> list[dict[str, Any]]:
    """Columns as one dictionary a row, less the missing values."""
    rows: list[dict[str, Any]] = [{} for _ in range(count)]
    for name, column in columns.items():
        for row, value in zip(rows, python_values(column), strict=True):
            if value is not None:
                row[name] = value
    return rows


def series(column: Array) -> "pl.Series":
    """A column for Polars. Objects of mixed or unusual types become their text."""
    import polars as pl

    kind = column.dtype.kind
    if kind in "Mm" and column.dtype.str[1:] not in ("M8[D]", f"{kind}8[us]", f"{kind}8[ns]"):
        column = column.astype(f"{kind}8[us]")
    if kind not in "OTcSV":
        narrow = kind == "f" and column.itemsize not in (4, 8)
        return pl.Series(column.astype(np.float64) if narrow else column, nan_to_null=kind == "f")
    values = column.tolist()
    if (kinds := set(map(type, values)) - {type(None)}) != {str}:
        values = [v.item() if isinstance(v, np.number | np.bool_) else v for v in values]
        values = [None if isinstance(v, float) and v != v else v for v in values]
        kinds = set(map(type, values)) - {type(None)}
        if kinds == {bool} or (kinds == {int} and all(abs(v or 0) < 2**63 for v in values)):
            return pl.Series(values)
        if float in kinds and kinds <= {int, float}:
            return pl.Series(values, dtype=pl.Float64)
        values = [v.decode(errors="replace") if isinstance(v, bytes) else v for v in values]
        values = [None if value is None else str(value) for value in values]
    return pl.Series(values, dtype=pl.String)


def distinct_names(graph: EdgeList) -> Array:
    """The labels, told apart by ``left:`` and ``right:`` where two sides share one."""
    if graph.labels is None or len(set(graph.labels.tolist())) == graph.n_nodes:
        return graph.names
    if graph.sides is not None:
        pairs = zip(graph.sides.tolist(), graph.labels.tolist(), strict=True)
        names = [f"{'right' if side else 'left'}:{label}" for side, label in pairs]
        if len(set(names)) == graph.n_nodes:
            return np.fromiter(names, object)
    raise ValueError("the labels must all differ, or nodes that share one would merge")


def has_repeats(graph: EdgeList) -> bool:
    """Whether two edges join the same nodes, in the same direction if they have one."""
    tails, heads = _oriented(graph)
    keys = np.sort(tails.astype(np.int64) << 32 | heads)
    return bool((keys[1:] == keys[:-1]).any())


def _oriented(graph: EdgeList) -> tuple[Array, Array]:
    """The two ends of the edges, the lower first unless they are directed."""
    one, other = graph.edges.T
    return (one, other) if graph.directed else (np.minimum(one, other), np.maximum(one, other))


class Exports(EdgeList):
    """The conversions of `Graph`. `as_graph` takes each of them back."""

    def to_networkx(self, *, attributes: bool = True) -> Any:
        """Give a NetworkX graph, directed or with parallel edges as this one is.

        NetworkX does not keep edges in order, so each has its place as ``arrival_rank``. Times,
        births and sides are ``time``, ``birth_step`` and ``bipartite``. With `attributes` false
        there are none at all.
        """
        import networkx as nx

        kinds = (nx.MultiGraph, nx.MultiDiGraph) if has_repeats(self) else (nx.Graph, nx.DiGraph)
        theirs, names = kinds[self.directed](), distinct_names(self).tolist()
        of_nodes = node_columns(self) if attributes else {}
        of_edges = joined({ARRIVAL: np.arange(self.n_edges)}, edge_columns(self))
        theirs.add_nodes_from(names)
        if of_nodes:
            theirs.add_nodes_from(zip(names, records(of_nodes, self.n_nodes), strict=True))
        ends = (end.tolist() for end in self.edges.T)
        edges = zip(*ends, records(of_edges if attributes else {}, self.n_edges), strict=True)
        if theirs.is_multigraph():
            theirs.add_edges_from((names[u], names[v], record) for u, v, record in edges)
            return theirs
        # `adjacency` gives the graph's own dictionaries. Filling them spares the checks and copies
        # of `add_edges_from`, which take most of its time.
        back = theirs.reverse(copy=False) if self.directed else theirs
        outgoing, incoming = ([row for _, row in each.adjacency()] for each in (theirs, back))
        for u, v, record in edges:
            outgoing[u][names[v]] = incoming[v][names[u]] = record
        return theirs

    def to_igraph(self) -> Any:
        """Give an igraph graph, with the labels as ``name`` and the sides as ``type``."""
        import igraph

        # igraph would turn an array into a list of lists, which takes longer than all the rest.
        ends = iter(self.edges.ravel().data)
        theirs = igraph.Graph(self.n_nodes, zip(ends, ends, strict=True), directed=self.directed)
        own = {"name": self.labels, "type": self.sides, BIRTH: self.births}
        for name, column in joined(own, dict(self.node_attributes)).items():
            theirs.vs[str(name)] = python_values(column)
        for name, column in edge_columns(self).items():
            theirs.es[str(name)] = python_values(column)
        return theirs

    def to_scipy(self, *, weight: str | None = "weight") -> Any:
        """Give the adjacency matrix as a CSR array, symmetric unless the graph is directed.

        An entry sums the attribute `weight` over the edges of a pair. An edge without one counts 1.
        """
        from scipy.sparse import coo_array, triu

        if weight not in (None, "weight", *self.edge_attributes):
            raise ValueError(f"weight must be an edge attribute or None; got {weight!r}")
        values = self.edge_attributes.get(weight or "", np.ones(self.n_edges, np.int64))
        if values.dtype.kind not in "biuf":
            raise ValueError(f"the edge attribute {weight!r} must be numbers")
        values = np.where(values == values, values, 1)
        # Summing each pair once and then mirroring keeps the rounding symmetric too.
        matrix = coo_array((values, _oriented(self)), shape=(self.n_nodes,) * 2).tocsr()
        return matrix if self.directed else matrix + triu(matrix, 1).T

    def to_polars(self, *, nodes: bool = False) -> "pl.DataFrame":
        """Give the edges in order, as ``source``, ``target``, ``time`` and their attributes.

        With `nodes`, give the nodes, as ``id`` and their attributes. Only that table has the nodes
        without edges.
        """
        import polars as pl

        plain = self.labels is None
        ids = np.arange(self.n_nodes, dtype=np.int32) if plain else distinct_names(self)
        if nodes:
            columns = joined({"id": ids}, node_columns(self))
            return pl.DataFrame({str(name): series(values) for name, values in columns.items()})
        names = series(ids)
        ends = {
            name: pl.Series(end) if plain else names.gather(end)
            for name, end in zip(("source", "target"), self.edges.T, strict=True)
        }
        rest: dict[str, Any] = {str(k): series(v) for k, v in edge_columns(self).items()}
        return pl.DataFrame(joined(ends, rest))

    def to_pandas(self, *, nodes: bool = False) -> Any:
        """Give the table of `to_polars` as a pandas data frame."""
        import pandas as pd

        return pd.DataFrame({c.name: c.to_numpy() for c in self.to_polars(nodes=nodes)})
