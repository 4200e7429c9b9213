"""Triangles and the kinds of clustering."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.significance import ratio
from netogeny.core.types import Floats, GraphLike, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import degrees, sums_at_nodes
from netogeny.measures.registry import register_measure
from netogeny.measures.subgraphs.triangles import count_triangles, edge_triangles
from netogeny.measures.weighted_adjacency import weighted_simple

if TYPE_CHECKING:
    import polars as pl


def triangles(graph: GraphLike) -> Int64s:
    """Count the triangles through each node.

    A third of the sum is the network's total. It takes O(n + E^1.5) time at worst, and close to
    O(n + E) on sparse networks.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. Loops, repeated edges and direction are ignored.

    Returns
    -------
    numpy.ndarray
        One integer for each node, read-only.

    See Also
    --------
    local_clustering : Divide by the most that each node could have.
    motifs : Count all the connected patterns of three and four nodes.

    Examples
    --------
    >>> triangles([(0, 1), (1, 2), (2, 0), (2, 3)]).tolist()
    [1, 1, 1, 0]
    """
    return count_triangles(as_graph(graph)).through


@register_measure("triangles")
def triangle_count(graph: Graph) -> int:
    return count_triangles(graph).triangles


@register_measure("transitivity")
def transitivity(graph: GraphLike) -> float:
    """Give the share of paths of two edges that a third edge closes.

    It is also called the global clustering coefficient.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. Loops, repeated edges and direction are ignored.

    Returns
    -------
    float
        Three times the triangles over the paths of two edges, or NaN if there is no such path.

    See Also
    --------
    average_clustering : Weigh every node alike, where this weighs hubs most.

    References
    ----------
    .. [1] M. E. J. Newman, S. H. Strogatz and D. J. Watts, Phys. Rev. E 64, 026118 (2001).

    Examples
    --------
    >>> transitivity([(0, 1), (1, 2), (2, 0), (2, 3)])
    0.6
    """
    counts = count_triangles(as_graph(graph))
    return ratio(3 * counts.triangles, counts.paths)


def local_clustering(graph: GraphLike, *, weight: str | None = None) -> Floats:
    """Give the share of each node's pairs of neighbours that are linked.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. Loops and direction are ignored, and repeated edges are merged.
    weight : str, optional
        The edge attribute that holds the strength of each tie. Each pair of neighbours then
        counts in proportion to the weight of the node's two edges to them [2]_, as in igraph.

    Returns
    -------
    numpy.ndarray
        One share for each node. It is NaN below degree 2, and where all the node's weights are 0.

    See Also
    --------
    average_clustering : Take the mean over nodes.
    clustering_by_degree : Take the mean at each degree.

    References
    ----------
    .. [1] D. J. Watts and S. H. Strogatz, Nature 393, 440 (1998).
    .. [2] A. Barrat, M. Barthélemy, R. Pastor-Satorras and A. Vespignani, PNAS 101, 3747 (2004).

    Examples
    --------
    >>> local_clustering([(0, 1), (1, 2), (2, 0), (2, 3)]).round(2).tolist()
    [1.0, 1.0, 0.33, nan]
    """
    graph = as_graph(graph)
    if weight is not None:
        simple = weighted_simple(graph, weight)
        weights = simple.edge_attributes[weight]
        return barrat_clustering(simple, weights, sums_at_nodes(simple, weights))
    pairs = degrees(graph) * 0.5
    pairs *= degrees(graph) - 1
    with np.errstate(invalid="ignore"):
        return np.divide(count_triangles(graph).through, pairs, out=pairs)


@register_measure("average_clustering")
def average_clustering(graph: GraphLike, *, weight: str | None = None) -> float:
    """Average local clustering over all nodes, those where it is undefined counting as 0.

    For the mean that leaves them out, take ``np.nanmean(local_clustering(graph))``.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. Loops and direction are ignored, and repeated edges are merged.
    weight : str, optional
        The edge attribute that holds the strength of each tie; see `local_clustering`.

    Returns
    -------
    float
        A share from 0 to 1, or NaN if there is no node.

    See Also
    --------
    transitivity : Weigh every path of two edges alike, where this weighs every node alike.
    weight_structure : Hold the weighted mean against shuffled weights.

    References
    ----------
    .. [1] D. J. Watts and S. H. Strogatz, Nature 393, 440 (1998).

    Examples
    --------
    >>> round(average_clustering([(0, 1), (1, 2), (2, 0), (2, 3)]), 3)
    0.583
    """
    local = local_clustering(graph, weight=weight)
    return ratio(np.fmax(local, 0).sum(), len(local))


def clustering_by_degree(graph: GraphLike) -> "pl.DataFrame":
    """Average local clustering over the nodes of each degree.

    A curve that falls like 1/k is often read as a sign of hierarchy [1]_.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. Loops, repeated edges and direction are ignored.

    Returns
    -------
    polars.DataFrame
        One row for each `degree` from 2 up that occurs, with its `nodes` and their `clustering`.

    See Also
    --------
    local_clustering : Give each node's own value.

    References
    ----------
    .. [1] E. Ravasz and A.-L. Barabási, Phys. Rev. E 67, 026112 (2003).

    Examples
    --------
    >>> clustering_by_degree([(0, 1), (1, 2), (2, 0), (2, 3)]).row(0)
    (2, 2, 1.0)
    """
    import polars as pl

    graph = as_graph(graph)
    nodes = np.bincount(degrees(graph))
    closed = np.bincount(degrees(graph), triangles(graph))
    k = np.flatnonzero(nodes[2:]) + 2
    clustering = closed[k] / nodes[k] / (k * (k - 1) / 2)
    return pl.DataFrame({"degree": k, "nodes": nodes[k], "clustering": clustering})


def barrat_clustering(graph: Graph, weights: Floats, strength: Floats) -> Floats:
    """Give each node's weighted clustering in a simple graph, from its edges' and its weight."""
    in_triangles = sums_at_nodes(graph, weights * edge_triangles(graph))
    with np.errstate(invalid="ignore"):
        return in_triangles / (strength * (graph.degrees - 1))
