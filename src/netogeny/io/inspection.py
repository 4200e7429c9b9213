"""How a network was read, shown without analysing it."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from netogeny.core.phrases import counted
from netogeny.core.provenance import Provenance
from netogeny.core.result import Result
from netogeny.core.types import GraphLike
from netogeny.io.convert import as_graph

_EDGES_SHOWN = 5


@dataclass(frozen=True)
class Inspection(Result):
    """What `inspect` found.

    Attributes
    ----------
    finding : str
        The size and kind of the network, in one sentence.
    method : str
        The reading: which columns were taken, and what was dropped or merged.
    nodes, edges : int
        The size of the network.
    node_attributes : tuple of str
        The names of the nodes' attributes.
    first_rows : tuple of tuple of str
        Of a table, the columns' numbers, any names, and the first rows of data.
    table : polars.DataFrame
        The first edges as they were read, with their times and attributes.
    provenance : Provenance
        The record that `method` puts in words.
    """

    view = "inspection"

    finding: str
    method: str
    nodes: int
    edges: int
    node_attributes: tuple[str, ...]
    first_rows: tuple[tuple[str, ...], ...]
    table: pl.DataFrame
    provenance: Provenance


def inspect(graph: GraphLike, **options: Any) -> Inspection:
    """Show how a file or table is read, without analysing it.

    Parameters
    ----------
    graph : GraphLike
        A path, a table, or a graph that was already read.
    **options
        The options of `read`.

    Returns
    -------
    Inspection
        The first rows, the edges that they became, and what was dropped or merged.

    See Also
    --------
    read : Read a file in the same way.

    Examples
    --------
    >>> inspect([("ann", "bo"), ("bo", "cy")]).finding
    'It is read as an undirected network of 3 nodes and 2 edges.'
    """
    graph = as_graph(graph, **options)
    kind = "a directed" if graph.directed else "an undirected"
    kind += " two-mode" * (graph.sides is not None)
    size = f"{counted(graph.n_nodes, 'node')} and {counted(graph.n_edges, 'edge')}"
    timed = ", in time order" * (graph.times is not None)
    return Inspection(
        finding=f"It is read as {kind} network of {size}{timed}.",
        method=" ".join(graph.provenance.sentences()),
        nodes=graph.n_nodes,
        edges=graph.n_edges,
        node_attributes=tuple(map(str, graph.node_attributes)),
        first_rows=graph.provenance.first_rows,
        table=graph.with_edges_at(slice(_EDGES_SHOWN)).to_polars(),
        provenance=graph.provenance,
    )
