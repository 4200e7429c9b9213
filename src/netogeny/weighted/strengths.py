"""The total weight at each node, and how it grows with degree."""

import math

import numpy as np

from netogeny.core.checks import OneOf
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.significance import ratio
from netogeny.core.types import Floats, GraphLike, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import sums_at_nodes
from netogeny.measures.weighted_adjacency import edge_weights

# Counts of repeats are weights if there are this many repeats for each edge. Fewer are slips.
_REPEATED_SHARE = 0.1


def strengths(graph: GraphLike, *, weight: str = "weight", mode: str = "total") -> Floats:
    """Sum the weights of the edges at each node.

    Strength is the weighted counterpart of degree [1]_: an airport's passengers, where its degree
    is its routes. Repeated edges add up, and loops are left out. It takes O(n + E) time.

    Parameters
    ----------
    graph : Graph or graph-like
        The network.
    weight : str, default "weight"
        The edge attribute to sum.
    mode : {"total", "in", "out"}, default "total"
        Which links of a directed network to sum. All three are equal in an undirected one.

    Returns
    -------
    numpy.ndarray
        One float for each node.

    See Also
    --------
    weight_structure : Hold the strengths against shuffled weights.
    scale_free : Judge their tail.
    degrees : Count the neighbours instead.

    References
    ----------
    .. [1] A. Barrat, M. Barthélemy, R. Pastor-Satorras and A. Vespignani, PNAS 101, 3747 (2004).

    Examples
    --------
    >>> path = Graph.from_edges([(0, 1), (1, 2)], edge_attributes={"weight": [3, 4]})
    >>> strengths(path).tolist()
    [3.0, 7.0, 4.0]
    """
    graph, mode = as_graph(graph), OneOf(("total", "in", "out"))("mode", mode)
    weights = edge_weights(graph, weight, "signed")
    tails, heads = graph.edges.T
    if (loops := tails == heads).any():
        weights = np.where(loops, 0.0, weights)
    if mode == "total" or not graph.directed:
        return sums_at_nodes(graph, weights)
    return np.bincount(tails if mode == "out" else heads, weights, graph.n_nodes).astype(float)


def has_weights(graph: Graph) -> bool:
    """Say whether the attribute "weight" holds numbers that differ, of which none is negative."""
    weights = _usable_weights(graph)
    if weights is not None and graph.provenance.weight_is_count:
        repeats = graph.provenance.repeats_merged - graph.provenance.mutual_pairs
        if repeats < _REPEATED_SHARE * graph.n_edges:
            return False
    return weights is not None and bool(0 <= weights.min() < weights.max())


def has_signs(graph: Graph) -> bool:
    """Say whether the attribute "weight" holds numbers, some positive and some negative."""
    weights = _usable_weights(graph)
    return weights is not None and bool(weights.min() < 0 < weights.max())


def required_weights(graph: Graph, name: str, question: str) -> Floats:
    """Give an attribute's signed weights, or say that `question` needs a network that has some."""
    if name == "weight" and name not in graph.edge_attributes:
        known = ", ".join(map(repr, graph.edge_attributes)) or "none"
        raise NotApplicableError(
            f"{question} needs the edge attribute 'weight', or the name of another; it has {known}"
        )
    return edge_weights(graph, name, "signed")


def _usable_weights(graph: Graph) -> Floats | None:
    try:
        return edge_weights(graph, "weight", "signed") if graph.n_edges else None
    except ValueError:
        return None


def strength_by_degree(degree: Int64s, strength: Floats) -> tuple[Int64s, Int64s, Floats]:
    """Give the positive degrees that occur, the nodes with each, and their mean strength."""
    nodes = np.bincount(degree)
    k = 1 + np.flatnonzero(nodes[1:])
    return k, nodes[k], np.bincount(degree, strength)[k] / nodes[k]


def strength_exponent(degree: Int64s, strength: Floats) -> tuple[float, float]:
    """Fit mean strength ∝ degree^β, and give β with its standard error: NaN below three degrees.

    The line is fitted to the logarithms by least squares, each degree counting as often as it has
    nodes. The error is the sandwich estimate, which holds however the scatter varies with degree.
    """
    k, nodes, mean = strength_by_degree(degree, strength)
    k, nodes, mean = k[mean > 0], nodes[mean > 0], mean[mean > 0]
    if len(k) < 3:
        return math.nan, math.nan
    x, y = (logs - np.average(logs, weights=nodes) for logs in (np.log(k), np.log(mean)))
    influence = nodes * x / (nodes @ x**2)
    beta = float(influence @ y)
    leverage = nodes / nodes.sum() + influence * x
    return beta, float(np.linalg.norm(influence * (y - beta * x) / (1 - leverage)))


def gini(values: Floats) -> float:
    """Give the Gini coefficient: 0 if all values are equal, and near 1 if one holds the total."""
    n = len(values)
    return ratio(float((2 * np.arange(n) + 1 - n) @ np.sort(values)), n * values.sum())
