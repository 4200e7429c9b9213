"""Degrees of the simple graph, and the numbers that follow from them."""

import math

import numpy as np

from netogeny.core.adjacency import Adjacency, frozen
from netogeny.core.checks import OneOf
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph, cached
from netogeny.core.kernel import kernel
from netogeny.core.significance import ratio
from netogeny.core.types import Array, Floats, GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.registry import register_measure

# Which degree is taken at the tail of a link, and which at its head.
DEGREE_PAIRS = ("out-in", "in-out", "out-out", "in-in")


def degrees(graph: GraphLike) -> Int64s:
    """Count the distinct neighbours of each node.

    Loops, repeated edges and direction are ignored. ``Graph.degrees`` counts edge ends instead,
    and the two agree on a simple undirected graph.

    Parameters
    ----------
    graph : Graph or graph-like
        The network.

    Returns
    -------
    numpy.ndarray
        One integer for each node, read-only.

    See Also
    --------
    strengths : Sum the weights at each node.

    Examples
    --------
    >>> degrees([(0, 1), (1, 0), (1, 2)]).tolist()
    [1, 2, 1]
    """
    return _simple_degrees(as_graph(graph))


@cached
def _simple_degrees(graph: Graph) -> Int64s:
    return frozen(np.diff(graph.adjacency.indptr))


def sums_at_nodes(graph: Graph, values: Floats) -> Floats:
    """Add each edge's value to both its ends."""
    sums = np.zeros(graph.n_nodes)
    _add_at_ends(graph.edges, frozen(values), sums)
    return sums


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
def assortativity(graph: GraphLike, *, kind: str | None = None) -> float:
    """Correlate the degrees at the two ends of an edge.

    This is Newman's r [1]_: positive where hubs link to hubs, and negative where they link to
    nodes of low degree. It takes O(n + E) time.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. Loops and repeated edges are ignored.
    kind : {"out-in", "in-out", "out-out", "in-in"}, optional
        For a directed network, the degree to take at the tail of each link and the one to take
        at its head [2]_. "out-in" is the usual choice. By default direction is ignored.

    Returns
    -------
    float
        Pearson's correlation, or NaN where the degrees at either end do not vary.

    See Also
    --------
    homophily : Correlate any attribute of linked nodes.
    direction_structure : Hold the four directed kinds against random graphs.

    References
    ----------
    .. [1] M. E. J. Newman, Phys. Rev. Lett. 89, 208701 (2002).
    .. [2] J. G. Foster, D. V. Foster, P. Grassberger and M. Paczuski, PNAS 107, 10815 (2010).

    Examples
    --------
    >>> assortativity([(0, 1), (0, 2), (0, 3)])
    -1.0
    """
    graph = as_graph(graph)
    if kind is not None:
        return directed_assortativity(simple_directed(graph, "directed assortativity"), kind)
    k = _lengths(graph.adjacency)
    return _correlation(graph.simple.edges, 2, (k, k), (k, k))


def directed_assortativity(graph: Graph, kind: str) -> float:
    """Give one of `DEGREE_PAIRS` for a directed graph that is known to be simple."""
    counts = {"out": _lengths(graph.successors), "in": _lengths(graph.predecessors)}
    at_tail, at_head = (counts[word] for word in OneOf(DEGREE_PAIRS)("kind", kind).split("-"))
    return _correlation(graph.edges, 1, (at_tail, counts["out"]), (at_head, counts["in"]))


def simple_directed(graph: GraphLike, what: str) -> Graph:
    """Give the simple directed graph, or say that `what` does not apply to an undirected one."""
    graph = as_graph(graph)
    if not graph.directed:
        raise NotApplicableError(
            f"{what} needs a directed network, and this one is undirected; an edge list keeps its "
            "direction with directed=True (--directed)"
        )
    return graph.simplified(directed=True)


def _lengths(lists: Adjacency) -> Array:
    return np.subtract(lists.indptr[1:], lists.indptr[:-1], dtype=np.uint32, casting="unsafe")


def _correlation(
    edges: Int32s, ways: int, tails: tuple[Array, Array], heads: tuple[Array, Array]
) -> float:
    """Correlate two values over links, where each edge is a link in 1 or 2 `ways`.

    For each end, every node has a value and a count of such ends. The sums are whole numbers, since
    the differences below cancel on nearly regular graphs.
    """
    (x, high, low), (y, higher, lower) = _moments(*tails), _moments(*heads)
    links, xx, yy = ways * len(edges), (high << 31) + low, (higher << 31) + lower
    covariance = ways * _sum_of_products(edges, tails[0], heads[0]) * links - x * y
    x_spread, y_spread = xx * links - x * x, yy * links - y * y
    return ratio(covariance, x_spread if ways == 2 else math.sqrt(x_spread * y_spread))


@kernel
def _add_at_ends(edges: Int32s, values: Floats, sums: Floats) -> None:
    for e in range(len(edges)):
        sums[np.uint32(edges[e, 0])] += values[e]
        sums[np.uint32(edges[e, 1])] += values[e]


@kernel
def _moments(values: Array, repeats: Array) -> tuple[int, int, int]:
    """Sum the `values` and their squares, each taken `repeats` times.

    The squares can exceed 64 bits, so they come as a multiple of 2^31 and the rest.
    """
    total = high = low = np.int64(0)
    for v in range(len(values)):
        value, times = np.int64(values[v]), np.int64(repeats[v])
        total += times * value
        high += times * (value * value >> 31)
        low += times * (value * value & 2**31 - 1)
    return int(total), int(high), int(low)


@kernel
def _sum_of_products(edges: Int32s, at_tail: Array, at_head: Array) -> int:
    total = 0
    for e in range(len(edges)):
        total += np.int64(at_tail[np.uint32(edges[e, 0])]) * at_head[np.uint32(edges[e, 1])]
    return total
