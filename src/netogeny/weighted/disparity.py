"""How unevenly a node's weight is spread over its edges, and the edges that stand out."""

from dataclasses import replace

import numpy as np

from netogeny.core.checks import Number
from netogeny.core.graph import Graph
from netogeny.core.phrases import counted, percent
from netogeny.core.significance import LEVEL, ratio
from netogeny.core.types import Floats, GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import sums_at_nodes
from netogeny.measures.weighted_adjacency import weighted_simple
from netogeny.weighted.strengths import strengths


def backbone(graph: GraphLike, *, weight: str = "weight", alpha: float = LEVEL) -> Graph:
    """Keep the edges that carry more than their share of either end's strength.

    This is the disparity filter [1]_. Its null splits a node's strength s among its k edges
    uniformly at random, so that one gets a weight of w or more with chance (1 - w/s)^(k - 1).
    An edge is kept if that is below `alpha` at either end. Small nodes thus keep their main ties,
    which a threshold on weight would cut. It takes O(n + E) time on a simple graph.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. Loops are dropped and repeated edges add up. A directed link is judged among
        those that its tail sends, and among those that its head receives.
    weight : str, default "weight"
        The edge attribute that holds the strength of each tie.
    alpha : float, default 0.05
        The significance level of each test. It is not corrected for the number of edges.

    Returns
    -------
    Graph
        All the nodes, and the edges that are kept. Each has the lower chance of its two ends as
        the attribute ``p_value``, and the provenance says how much was kept.

    See Also
    --------
    weight_structure : Hold the size of the backbone against that of shuffled weights.

    References
    ----------
    .. [1] M. Á. Serrano, M. Boguñá and A. Vespignani, PNAS 106, 6483 (2009).

    Examples
    --------
    >>> star = Graph.from_edges([(0, 1), (0, 2), (0, 3)], edge_attributes={"weight": [1, 1, 18]})
    >>> backbone(star).edges.tolist()
    [[0, 3]]
    """
    graph, alpha = as_graph(graph), Number(0, 1, above=True)("alpha", alpha)
    graph = weighted_simple(graph, weight, directed=True)
    weights = graph.edge_attributes[weight]
    sent, received = (strengths(graph, weight=weight, mode=mode) for mode in ("out", "in"))
    p = np.minimum(
        _chances(graph.edges[:, 0], weights, graph.out_degrees, sent),
        _chances(graph.edges[:, 1], weights, graph.in_degrees, received),
    )
    kept = graph.with_attributes(edges={"p_value": p}).with_edges_at(p < alpha)
    note = (
        f"The disparity filter at {alpha:g} keeps {kept.n_edges:,} of "
        f"{counted(graph.n_edges, 'edge')}, which join {np.count_nonzero(kept.degrees):,} of "
        f"{counted(graph.n_nodes, 'node')}"
    )
    if total := weights.sum():
        note += f" and carry {percent(weights[p < alpha].sum() / total)} of the weight"
    notes = (*graph.provenance.notes, f"{note}.")
    return replace(kept, provenance=replace(graph.provenance, notes=notes))


def backbone_share(graph: Graph, weights: Floats, strength: Floats) -> float:
    """Give the share of a simple undirected graph's edges that `backbone` keeps by default."""
    k = graph.degrees
    least = np.where(k > 1, strength * (1 - LEVEL ** (1 / np.maximum(k - 1, 1))), np.inf)
    kept = weights > np.minimum(least[graph.edges[:, 0]], least[graph.edges[:, 1]])
    return ratio(int(np.count_nonzero(kept)), len(kept))


def mean_disparity(graph: Graph, weights: Floats, strength: Floats) -> float:
    """Average k Σ (w/s)² over nodes of two edges or more: 1 for equal weights, k if one has all."""
    chosen = (graph.degrees > 1) & (strength > 0)
    unit = weights.max(initial=0) or 1  # So that the squares neither overflow nor vanish.
    squares = sums_at_nodes(graph, (weights / unit) ** 2)[chosen]
    disparity = graph.degrees[chosen] * squares / (strength[chosen] / unit) ** 2
    return ratio(disparity.sum(), len(disparity))


def _chances(ends: Int32s, weights: Floats, degree: Int64s, strength: Floats) -> Floats:
    share = weights / np.where(strength > 0, strength, np.inf)[ends]
    return (1 - share) ** (degree[ends] - 1)
