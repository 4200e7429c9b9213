"""Degrees of the simple undirected graph, and the numbers that follow from them."""

import math

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.graph import Graph, cached
from netogeny.core.kernel import kernel
from netogeny.core.significance import ratio
from netogeny.core.types import Array, GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.registry import register_measure

# The cubes of degrees below this add up within 64 bits in any graph.
_HUB = 2**15


def degrees(graph: GraphLike) -> Int64s:
    """Count the distinct neighbours of each node."""
    return _simple_degrees(as_graph(graph))


@cached
def _simple_degrees(graph: Graph) -> Int64s:
    indptr = graph.adjacency.indptr
    return frozen(indptr[1:] - indptr[:-1])


@register_measure("nodes")
def node_count(graph: Graph) -> int:
    return graph.n_nodes


@register_measure("edges")
def edge_count(graph: Graph) -> int:
    return len(graph.adjacency.indices) // 2


@register_measure("mean_degree")
def mean_degree(graph: Graph) -> float:
    return ratio(2 * edge_count(graph), graph.n_nodes)


@register_measure("density")
def density(graph: Graph) -> float:
    return ratio(2 * edge_count(graph), graph.n_nodes * (graph.n_nodes - 1))


@register_measure("max_degree", "largest degree")
def max_degree(graph: Graph) -> float:
    return int(degrees(graph).max()) if graph.n_nodes else math.nan


@register_measure("degree_sd", "degree s.d.")
def degree_sd(graph: Graph) -> float:
    return float(degrees(graph).std()) if graph.n_nodes else math.nan


@register_measure("assortativity")
def assortativity(graph: GraphLike) -> float:
    """Correlate the degrees at the two ends of an edge (Newman's r).

    NaN where those degrees do not vary. Takes O(n + E) time.

    Examples
    --------
    >>> assortativity([(0, 1), (0, 2), (0, 3)])
    -1.0
    """
    graph = as_graph(graph)
    k = np.empty(graph.n_nodes, np.uint32)
    squares, cubes, products = _degree_sums(graph.adjacency.indptr, graph.simple.edges, k, _HUB)
    if squares >= _HUB**2:
        cubes += sum(hub**3 for hub in k[k >= _HUB].tolist())
    # In whole numbers, since these differences cancel badly on nearly regular graphs.
    ends = 2 * edge_count(graph)
    return ratio(2 * products * ends - squares**2, cubes * ends - squares**2)


@kernel
def _degree_sums(indptr: Int64s, edges: Int32s, degree: Array, hub: int) -> tuple[int, int, int]:
    """Sum k^2 and, below `hub`, k^3 over nodes, and the product of the degrees over edges."""
    squares = cubes = products = 0
    for v in range(len(degree)):
        k = degree[v] = indptr[v + 1] - indptr[v]
        squares += k * k
        cubes += k * k * k * (k < hub)
    for e in range(len(edges)):
        products += np.int64(degree[np.uint32(edges[e, 0])]) * degree[np.uint32(edges[e, 1])]
    return squares, cubes, products
