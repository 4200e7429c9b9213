"""Communities, and the modularity that scores them."""

import math

import numpy as np

from netogeny.core.checks import Number, Whole
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.seeds import as_generator
from netogeny.core.types import Array, Floats, GraphLike, Int32s, Int64s, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.leiden import leiden
from netogeny.measures.node_values import NodeValues, as_partition
from netogeny.measures.registry import register_measure
from netogeny.measures.weighted_adjacency import edge_weights

_RESOLUTION, _ITERATIONS = Number(0), Whole(1)


def communities(
    graph: GraphLike,
    *,
    weight: str | None = None,
    resolution: float = 1.0,
    iterations: int = 2,
    rng: Seed = None,
) -> Int32s:
    """Find a partition of high modularity by the Leiden algorithm [1]_.

    Every community is connected. Any network has a best partition, even a random one:
    `community_structure` says whether it means anything. Direction is ignored.

    Parameters
    ----------
    graph : graph-like
        The network.
    weight : str, optional
        The edge attribute that holds the strength of each tie, as for `modularity`. By default
        every linked pair counts once.
    resolution : float, default 1
        Above 1 gives smaller communities, and below 1 larger ones.
    iterations : int, default 2
        The most times to run the algorithm, each from the last partition. Modularity never falls.
    rng : int or numpy.random.Generator, optional
        The seed of the order in which nodes are visited.

    Returns
    -------
    numpy.ndarray
        Each node's community, numbered from 0 for the one with most nodes.

    See Also
    --------
    modularity : The score of a partition.
    community_structure : Whether the communities are groups, and more than chance.
    infer_blocks : Groups of any pattern, with their number chosen by the data.

    Notes
    -----
    An iteration takes close to O(n + E) time and memory, though an edge costs a few times more
    once the network outgrows the processor's cache.

    References
    ----------
    .. [1] V. A. Traag, L. Waltman and N. J. van Eck, Sci. Rep. 9, 5233 (2019).

    Examples
    --------
    >>> square, triangle = [(3, 4), (4, 5), (5, 6), (6, 3), (4, 6)], [(0, 1), (1, 2), (2, 0)]
    >>> communities([*triangle, (2, 3), *square], rng=1).tolist()
    [1, 1, 1, 0, 0, 0, 0]
    """
    graph = as_graph(graph)
    found = leiden(
        graph,
        None if weight is None else edge_weights(graph, weight),
        _RESOLUTION("resolution", resolution),
        _ITERATIONS("iterations", iterations),
        as_generator(rng),
    )
    return ranked_by_size(found)


def ranked_by_size(groups: Array) -> Int32s:
    """Renumber groups from 0 for the one with most members."""
    return (-np.bincount(groups)).argsort(kind="stable").argsort().astype(np.int32).take(groups)


def modularity(
    graph: GraphLike, partition: NodeValues, *, weight: str | None = None, resolution: float = 1.0
) -> float:
    """Give the share of edges inside groups, less the share that the degrees alone would give.

    This is ``Q = sum(e / E - resolution * (d / 2E) ** 2)`` over groups with ``e`` edges inside
    and total degree ``d`` [1]_. Loops and direction are ignored. Takes O(n + E) time.

    Parameters
    ----------
    graph : graph-like
        The network.
    partition : array_like, mapping, str or iterable of sets
        Each node's group: an array, a mapping from labels, the name of a node attribute,
        sets of labels as NetworkX gives them, or igraph's clustering.
    weight : str, optional
        The edge attribute that holds the strength of each tie, which cannot be negative. An edge
        then counts as many times as its weight [2]_, and repeated edges add up. By default every
        linked pair counts once.
    resolution : float, default 1
        The factor of the expected share.

    Returns
    -------
    float
        The modularity, or NaN if there are no edges or all their weights are 0.

    See Also
    --------
    communities : A partition of high modularity.

    References
    ----------
    .. [1] M. E. J. Newman and M. Girvan, Phys. Rev. E 69, 026113 (2004).
    .. [2] M. E. J. Newman, Phys. Rev. E 70, 056131 (2004).

    Examples
    --------
    >>> modularity([(0, 1), (2, 3)], ["a", "a", "b", "b"])
    0.5
    """
    graph = as_graph(graph)
    resolution = _RESOLUTION("resolution", resolution)
    group = as_partition(graph, partition)
    if weight is None:
        edges, ends = graph.simple.edges, np.zeros(graph.n_nodes, np.uint32)
        return _modularity(graph.adjacency.indptr, edges, group, ends, resolution)
    weights, strength = edge_weights(graph, weight), np.zeros(group.max(initial=0) + 1)
    inside = _tally_weights(graph.edges, weights, group, strength)
    total = strength.sum()
    if not total:
        return math.nan
    return float(2 * inside / total - resolution * np.square(strength / total).sum())


@register_measure("modularity")
def best_modularity(
    graph: Graph, *, weight: str | None = None, resolution: float = 1.0, rng: Seed = None
) -> float:
    """The modularity of the partition that `communities` finds."""
    found = communities(graph, weight=weight, resolution=resolution, rng=rng)
    return modularity(graph, found, weight=weight, resolution=resolution)


@kernel
def _modularity(
    indptr: Int64s, edges: Int32s, group: Int32s, ends: Array, resolution: float
) -> float:
    inside, squares = 0, np.uint64(0)
    for e in range(len(edges)):
        inside += group[np.uint32(edges[e, 0])] == group[np.uint32(edges[e, 1])]
    for v in range(len(group)):
        ends[np.uint32(group[v])] += indptr[v + 1] - indptr[v]
    for c in range(len(ends)):
        squares += np.uint64(ends[c]) * ends[c]
    return inside / len(edges) - resolution * (squares / (2.0 * len(edges)) ** 2)


@kernel
def _tally_weights(edges: Int32s, weights: Floats, group: Int32s, strength: Floats) -> float:
    """Add up the `strength` of each group, and give the weight of the edges inside groups."""
    inside = 0.0
    for e in range(len(edges)):
        u, v = np.uint32(edges[e, 0]), np.uint32(edges[e, 1])
        a, b, weight = np.uint32(group[u]), np.uint32(group[v]), weights[e] * (u != v)
        strength[a] += weight
        strength[b] += weight
        inside += weight * (a == b)
    return inside
