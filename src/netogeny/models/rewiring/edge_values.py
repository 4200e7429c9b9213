"""Putting a network's labels and attributes on the edges of a random graph."""

import math
from collections.abc import Mapping

import numpy as np

from netogeny.core.adjacency import build_adjacency
from netogeny.core.graph import Graph
from netogeny.core.provenance import Provenance
from netogeny.core.seeds import as_generator
from netogeny.core.types import Array, Int32s, Seed
from netogeny.measures.weighted_adjacency import arc_places
from netogeny.models.rewiring.mixing import Mixing


def shuffled_attributes(graph: Graph, count: int, rng: Seed) -> dict[str, Array]:
    """Deal the edge attributes of `graph` to `count` edges at random, each edge's values together.

    If `count` differs from the number of edges, the values are used as evenly as possible.
    """
    if not graph.edge_attributes or not graph.n_edges:
        return {}
    rng = as_generator(rng)
    rows = rng.permutation(graph.n_edges)
    if count > graph.n_edges:
        rows = rng.permutation(np.resize(rows, count))
    return {name: values[rows[:count]] for name, values in graph.edge_attributes.items()}


def with_edges(graph: Graph, edges: Int32s, attributes: Mapping[str, Array], *notes: str) -> Graph:
    """Give the nodes of `graph`, as they are, with other edges and edge attributes."""
    return Graph(
        graph.n_nodes,
        edges,
        directed=graph.directed,
        labels=graph.labels,
        sides=graph.sides,
        node_attributes=graph.node_attributes,
        edge_attributes=attributes,
        provenance=Provenance(notes=notes),
    )


def shared_edges(graph: Graph, edges: Int32s) -> int:
    """Count those of `edges` that the simple `graph` has too, in the same direction if directed."""
    arcs = (
        build_adjacency(graph.n_nodes, graph.edges, both_ways=False)
        if graph.directed
        else graph.adjacency
    )
    return int(np.count_nonzero(arc_places(edges, *arcs) >= 0))


class FixedEdges:
    """The null that keeps every edge in its place, and only shuffles their attributes."""

    work = 0
    mixing = Mixing(0, False, math.nan, 1.0, True, (0,), (1.0,), ("edges",))

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def sample(self, rng: np.random.Generator) -> Graph:
        """Draw one graph."""
        graph = self.graph
        return with_edges(graph, graph.edges, shuffled_attributes(graph, graph.n_edges, rng))
