"""A part of a network that is small enough to draw."""

import numpy as np

from netogeny.core.graph import Graph
from netogeny.drawing.picture import is_drawable
from netogeny.measures.connectivity import components

# A picture of more nodes or edges than these shows little but ink.
_MOST_NODES, _MOST_EDGES = 600, 2500
# A walk that keeps meeting old nodes, as along a path, stops after this many steps.
_MOST_STEPS = 20_000


def excerpt(graph: Graph, rng: np.random.Generator) -> Graph:
    """Give the whole simple graph if it can be drawn, or else the nodes that a random walk meets.

    A walk keeps the part connected, and meets hubs as often as they take part in links.
    """
    if is_drawable(graph):
        return graph
    indptr, indices = graph.adjacency
    node = rng.choice(np.flatnonzero(components(graph) == 0))
    met, nodes, edges = np.zeros(graph.n_nodes, np.bool_), 0, 0
    for draw in rng.random(_MOST_STEPS):
        neighbours = indices[indptr[node] : indptr[node + 1]]
        if not met[node]:
            met[node], nodes, edges = True, nodes + 1, edges + int(met[neighbours].sum())
        if nodes == _MOST_NODES or edges >= _MOST_EDGES:
            break
        node = neighbours[int(draw * len(neighbours))]
    return graph.subgraph(met)
