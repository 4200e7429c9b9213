"""PageRank and eigenvector centrality: a node matters if those that link to it do."""

import math
from collections.abc import Iterator

import numpy as np

from netogeny.centrality.sweeps import lanczos_step, power_step, relax_in_turn, renumber
from netogeny.core.adjacency import Adjacency, frozen
from netogeny.core.checks import FLAG, Number
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.types import Floats, GraphLike, Int32s
from netogeny.io.convert import as_graph
from netogeny.measures.connectivity import finishing_order, out_neighbours
from netogeny.measures.weighted_adjacency import WeightedAdjacency, edge_weights, merge_weights

# Iteration stops when a step changes the scores by less than this share (igraph's, for PageRank).
_TOLERANCE, _RANK_TOLERANCE = 1e-11, 1e-10
_DAMPING = Number(0, 0.9999)  # The sweeps that PageRank needs grow as 1 / (1 - damping).
# Eigenvector centrality gives up after this many visits to a node or an arc (about a minute),
# or this many multiplications.
_MOST_WORK, _MOST_PRODUCTS = 3e10, 100_000
# Lanczos' method looks at its residual after this many steps, and then at this factor more.
_FIRST_CHECK, _CHECK_GROWTH = 16, 1.3


def pagerank(
    graph: GraphLike, weight: str | None = None, *, damping: float = 0.85, directed: bool = True
) -> Floats:
    """Give the share of its time that a random walker with restarts spends at each node.

    At each step the walker follows a link with the chance `damping`, and otherwise, or where no
    link leads on, jumps to any node [1]_. The values sum to 1. Loops are ignored, and repeated
    edges are one link with the sum of their weights.

    Parameters
    ----------
    graph : graph-like
        The network.
    weight : str, optional
        The edge attribute in proportion to which links are chosen: a strength, not a length.
    damping : float
        The chance of following a link, up to 0.9999.
    directed : bool
        Whether the walker follows the direction of a directed network's edges.

    Returns
    -------
    numpy.ndarray
        One float for each node.

    See Also
    --------
    eigenvector_centrality : Importance passed on whole, not shared out among a node's links.
    node_table : Every centrality, beside what each node's degree explains.

    Notes
    -----
    Solved to about ten digits by Gauss-Seidel sweeps of O(n + E) time each, usually 20 to 60.

    References
    ----------
    .. [1] S. Brin and L. Page, Computer Networks and ISDN Systems 30, 107-117 (1998).

    Examples
    --------
    >>> pagerank([(0, 1), (1, 2)], damping=0.5).round(3)
    array([0.278, 0.444, 0.278])
    """
    damping, directed = _DAMPING("damping", damping), FLAG("directed", directed)
    return walk_shares(as_graph(graph), weight, directed, damping)


def walk_shares(
    graph: Graph,
    weight: str | None,
    directed: bool,
    damping: float = 0.85,
    tolerance: float = _RANK_TOLERANCE,
) -> Floats:
    """Give `pagerank`, stopping when a sweep changes it by less than `tolerance`."""
    directed, n = directed and graph.directed, graph.n_nodes
    (indptr, indices, weights), number = _by_degree(_links_into(graph, weight, directed))
    if directed or len(weights):
        sent = np.bincount(indices, weights if len(weights) else None, n).astype(float)
    else:
        sent = np.diff(indptr).astype(float)
    share = np.divide(damping, sent, out=np.zeros(n), where=sent > 0)
    if directed:
        (member, sizes), factor = finishing_order(Adjacency(indptr, indices)), 1.0
    else:  # The walk has a real spectrum, and for that this is the best over-relaxation (Young).
        member, sizes = np.zeros(n, np.int32), np.array([n])
        factor = 2 / (1 + math.sqrt(1 - damping**2))
    rank = 1 + sent * (damping / (1 - damping) * n / (sent.sum() or 1))
    space = np.empty(n, np.int32), rank, np.zeros((4, n))
    relax_in_turn(
        indptr, indices, weights, share, member, sizes.cumsum(), factor, tolerance, *space
    )
    return rank.take(number) / rank.sum() if n else rank


def eigenvector_centrality(
    graph: GraphLike, weight: str | None = None, *, directed: bool = True
) -> Floats:
    """Score each node in proportion to the sum of the scores of the nodes that link to it.

    This is the leading eigenvector of the adjacency matrix [1]_, of length 1 as in NetworkX. In a
    network of several components only those with the largest eigenvalue score above 0. The values
    are NaN where there is no edge or, with direction, no cycle.

    Parameters
    ----------
    graph : graph-like
        The network.
    weight : str, optional
        The edge attribute that multiplies what a link passes on: a strength, not a length.
    directed : bool
        Whether scores pass only along the direction of a directed network's edges.

    Returns
    -------
    numpy.ndarray
        One float for each node.

    Raises
    ------
    NotApplicableError
        If the two largest eigenvalues are too close for the iteration to tell them apart.

    See Also
    --------
    pagerank : Defined on every network, and less apt to gather round one hub.

    References
    ----------
    .. [1] P. Bonacich, Journal of Mathematical Sociology 2, 113-120 (1972).

    Examples
    --------
    >>> eigenvector_centrality([(0, 1), (1, 2)]).round(3)
    array([0.5  , 0.707, 0.5  ])
    """
    return leading_eigenvector(as_graph(graph), weight, FLAG("directed", directed), _MOST_WORK)


def leading_eigenvector(
    graph: Graph, weight: str | None, directed: bool, work: float, tolerance: float = _TOLERANCE
) -> Floats:
    """Give `eigenvector_centrality`, or give up after about `work` visits to a node or an arc."""
    directed, n = directed and graph.directed, graph.n_nodes
    links, number = _by_degree(_links_into(graph, weight, directed))
    if not len(links.indices) or (directed and not _has_cycle(links)):
        return np.full(n, math.nan)
    most = int(min(work / (n + len(links.indices)), _MOST_PRODUCTS))
    vector = (
        _power_method(links, most, tolerance) if directed else _lanczos(links, most // 2, tolerance)
    )
    if vector is None:
        raise NotApplicableError(
            f"eigenvector centrality did not settle in {most:,} steps, because the largest "
            "eigenvalues are equal or nearly so; PageRank is defined on every network"
        )
    vector[vector < tolerance * vector.max()] = 0
    return vector.take(number) / np.linalg.norm(vector)


def _links_into(graph: Graph, weight: str | None, directed: bool) -> WeightedAdjacency:
    """List each node's in-neighbours, with weights of at most 1, or none if `weight` is None."""
    values = None if weight is None else edge_weights(graph, weight)
    if values is not None and not values.all():
        graph, values = graph.with_edges_at(values > 0), values[values > 0]
    if directed:
        graph = Graph(
            graph.n_nodes, np.column_stack([graph.edges[:, 1], graph.edges[:, 0]]), directed=True
        )
    if values is None:
        lists = out_neighbours(graph) if directed else graph.adjacency
        return WeightedAdjacency(*lists, frozen(np.empty(0)))
    return merge_weights(graph, values / values.max(initial=0), directed=directed)


def _by_degree(links: WeightedAdjacency) -> tuple[WeightedAdjacency, Int32s]:
    """Renumber the nodes by falling degree, and give each one's new number.

    The processor can then foresee where each node's loop ends, and hubs share its cache.
    """
    degrees = np.diff(links.indptr)
    order = np.minimum(degrees, 255).astype(np.uint8).argsort(kind="stable")[::-1]
    number = np.empty(len(order), np.int32)
    number[order] = np.arange(len(order))
    copy = np.append(0, degrees[order].cumsum()), *map(np.empty_like, links[1:])
    renumber(*links, number, copy)
    return WeightedAdjacency(*map(frozen, copy)), number


def _has_cycle(links: WeightedAdjacency) -> bool:
    return bool(finishing_order(Adjacency(links.indptr, links.indices))[1].max() > 1)


def _power_method(links: WeightedAdjacency, most: int, tolerance: float) -> Floats | None:
    """Multiply a constant vector by the matrix until it settles."""
    n = len(links.indptr) - 1
    vector, product = np.full(n, 1 / n), np.empty(n)
    for _ in range(most):
        if power_step(*links, vector, product) < tolerance:
            return product
    return None


def _lanczos(links: WeightedAdjacency, most: int, tolerance: float) -> Floats | None:
    """Project a constant vector onto the leading eigenspace of a symmetric matrix.

    Keeping to the vectors that multiplication can make from a constant one treats components alike
    where they tie, which ARPACK's random restarts do not. The basis is made twice and never kept.
    """
    from scipy.linalg import eigh_tridiagonal

    diagonal: list[float] = []
    beside: list[float] = []
    check = _FIRST_CHECK
    for step, (_, alpha, beta) in zip(range(1, most), _basis(links), strict=False):
        diagonal.append(alpha)
        if step >= check or beta < tolerance * diagonal[0]:
            value, mix = eigh_tridiagonal(diagonal, beside, select="i", select_range=[step - 1] * 2)
            if beta * abs(mix[-1, 0]) < tolerance * value[0]:
                parts = zip(mix[:, 0], _basis(links), strict=False)
                found = np.asarray(sum(amount * vector for amount, (vector, _, _) in parts))
                # Once rounding has repeated the eigenvalue, `mix` does not tell the sign.
                return found if found.sum() > 0 else -found
            check = math.ceil(step * _CHECK_GROWTH)
        beside.append(beta)
    return None


def _basis(links: WeightedAdjacency) -> Iterator[tuple[Floats, float, float]]:
    """Yield each Lanczos vector, with the entries that it adds to the tridiagonal matrix."""
    n = len(links.indptr) - 1
    vector, earlier, beta = np.full(n, n**-0.5), np.zeros(n), 0.0
    while True:
        alpha, beta = lanczos_step(*links, vector, earlier, beta)
        yield vector, alpha, beta
        vector, earlier = earlier, vector
