"""One row for each node: what is known of it, where it sits, and how central it is."""

from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from netogeny.centrality.brokerage import edge_betweenness
from netogeny.centrality.scoring import CENTRALITIES
from netogeny.centrality.standouts import KeyNodes, key_nodes
from netogeny.core.export import joined
from netogeny.core.graph import Graph
from netogeny.core.seeds import as_generator
from netogeny.core.types import Array, GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.communities import communities
from netogeny.measures.connectivity import components
from netogeny.measures.cores import core_numbers
from netogeny.measures.degrees import degrees
from netogeny.measures.node_values import NodeValues
from netogeny.measures.subgraphs.clustering import local_clustering
from netogeny.models.rewiring.constraints import Keep
from netogeny.weighted.strengths import strengths

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class DescribedNodes(KeyNodes):
    """`KeyNodes` with all of `node_table` as its `table`, and as the attributes of `graph`."""

    table: "pl.DataFrame" = field()
    graph: Graph = field(repr=False)


def node_table(
    graph: GraphLike,
    *,
    centralities: str | Sequence[str] = tuple(CENTRALITIES),
    length: str | None = None,
    strength: str | None = None,
    directed: bool = True,
    keep: Keep = (),
    groups: NodeValues | None = None,
    sources: int | None = None,
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> "pl.DataFrame":
    """Give a row for each node, with its centralities beside what its degree explains.

    The columns are ``id``, the node attributes, ``degree`` (and ``in_degree``, ``out_degree``),
    ``strength`` where there are weights, ``core``, ``clustering``, ``component``, ``community``
    and, for each centrality such as betweenness:

    - ``betweenness``, and ``betweenness_error`` if it was estimated;
    - ``betweenness_ratio``: the node's share of it, over that of a node of the same degree in
      random graphs with the same degrees;
    - ``betweenness_z``: the same excess in standard deviations;
    - ``betweenness_p``: the chance that any node of a random graph stands out as far.

    Last comes ``flagged``: whether any of the node's p-values is at most 0.025. An attribute that
    has one of these names gains an underscore.

    Parameters
    ----------
    graph : graph-like
        The network.
    centralities : str or sequence of str
        Any of "betweenness", "closeness", "harmonic", "pagerank" and "eigenvector".
    length : str, optional
        The edge attribute that holds each edge's length, which paths then use.
    strength : str, optional
        In place of `length`, an edge attribute that grows with the tie. Paths use its reciprocal;
        PageRank, eigenvector centrality and communities use it as it is.
    directed : bool
        Whether centralities follow the direction of a directed network's edges.
    keep : str or sequence of str, optional
        What the random graphs keep besides degrees; see `rewire`. With "groups", for instance, a
        node is flagged only if the communities do not explain it either.
    groups : str, array_like or mapping, optional
        The groups that ``keep="groups"`` keeps. By default they are communities.
    sources : int, optional
        Estimate from this many random nodes (16 or more); the number of nodes makes all exact. By
        default the values are exact up to some tens of thousands of nodes.
    samples : int, optional
        The number of random graphs: 3 or more, or 0 for no test. The default falls from 99 to 3
        with the size of the network.
    rng : seed or numpy.random.Generator, optional
        The source of randomness.
    executor : concurrent.futures.Executor, optional
        Where to measure the random graphs, in place of the threads of this process.

    Returns
    -------
    polars.DataFrame
        The rows are in the order of the nodes. An undefined value is null.

    See Also
    --------
    key_nodes : The finding in a sentence, with a figure.

    Examples
    --------
    >>> node_table([("a", "b"), ("b", "c")], rng=1)["id", "degree", "betweenness"].rows()
    [('a', 1, 0.0), ('b', 2, 1.0), ('c', 1, 0.0)]
    """
    scoring = {"centralities": centralities, "length": length, "strength": strength}
    test = {"keep": keep, "groups": groups, "samples": samples, "executor": executor}
    options = scoring | test | {"directed": directed, "sources": sources}
    return described(as_graph(graph), rng=rng, **options).table


def described(graph: Graph, *, rng: Seed, **options: Any) -> DescribedNodes:
    """Do the work of `node_table`, whose `options` these are."""
    testing, grouping = as_generator(rng).spawn(2)
    found, strength = key_nodes(graph, rng=testing, **options), options.get("strength")
    columns: dict[str, Array] = {"degree": degrees(graph)}
    if graph.directed:
        arcs = graph.simplified(directed=True)
        columns |= {"in_degree": arcs.in_degrees, "out_degree": arcs.out_degrees}
    if strength is not None:
        columns["strength"] = strengths(graph, weight=strength)
    elif "weight" in graph.edge_attributes and options.get("length") != "weight":
        with suppress(ValueError):  # Nobody asked for these weights, so they need not be usable.
            columns["strength"] = strengths(graph, weight="weight")
    columns |= {
        "core": core_numbers(graph),
        "clustering": local_clustering(graph),
        "component": components(graph),
        "community": communities(graph, weight=strength, rng=grouping),
    }
    columns |= {column.name: column.to_numpy() for column in found.table.drop("id", "degree")}
    everything = joined(columns, dict(graph.node_attributes))
    theirs = {name: values for name, values in everything.items() if name not in columns}
    annotated = replace(graph, node_attributes=theirs | columns)
    parts: dict[str, Any] = vars(found) | {"table": annotated.to_polars(nodes=True)}
    return DescribedNodes(**parts, graph=annotated)


def edge_rows(
    graph: Graph, length: str | None, strength: str | None, sources: int | None, rng: Seed
) -> "pl.DataFrame":
    """Give the edges with their attributes and their betweenness, and its error if it has one."""
    values, errors = edge_betweenness(
        graph, length, strength=strength, sources=sources, return_error=True, rng=rng
    )
    ours = {"betweenness": values} | ({"betweenness_error": errors} if errors.any() else {})
    return replace(graph, edge_attributes=joined(ours, dict(graph.edge_attributes))).to_polars()
