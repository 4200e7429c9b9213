"""Errors of measurement: edges that go missing, and spurious ones between random nodes."""

import numpy as np

from netogeny.core.graph import Graph


def with_noise(graph: Graph, missing: float, spurious: float, rng: np.random.Generator) -> Graph:
    """Drop a share of the edges at random, and add `spurious` times as many as there were.

    The result is simple and undirected. An added edge that is a loop or a repeat is lost.
    """
    edges, n = graph.simple.edges, graph.n_nodes
    kept = edges[rng.permutation(len(edges)) >= round(missing * len(edges))]
    added = rng.integers(n, size=(round(spurious * len(edges)), 2), dtype=np.int32)
    return Graph(n, Graph(n, np.concatenate([kept, added])).simple.edges)
