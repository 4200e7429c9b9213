"""PageRank and eigenvector centrality: a node matters if those that link to it do."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np

from netogeny.centrality.sweeps import (
    lanczos_step,
    power_step,
    relax_in_turn,
    renumber,
    sweep_order,
)
from netogeny.core.adjacency import frozen
from netogeny.core.checks import FLAG, Number
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.types import Floats, GraphLike, Int32s
from netogeny.io.convert import as_graph
from netogeny.measures.connectivity import finishing_order
from netogeny.measures.weighted_adjacency import (
    WeightedAdjacency,
    edge_weights,
    listed_arcs,
    without_zeros,
)

# Iteration stops when a step changes the scores by less than this share (igraph's, for PageRank).
_TOLERANCE, _RANK_TOLERANCE = 1e-11, 1e-10
_DAMPING = Number(0, 0.9999)  # The sweeps that PageRank needs grow as 1 / (1 - damping).
# Eigenvector centrality gives up after this many visits to a node or an arc (about a minute),
# or this many multiplications.
_MOST_WORK, _MOST_PRODUCTS = 3e10, 100_000
# Lanczos' method looks at its residual after this many steps, and then at this factor more.
_FIRST_CHECK, _CHECK_GROWTH = 16, 1.2
# It keeps its first vectors, up to this many bytes and vectors, and makes any others a second time.
_KEPT_BYTES, _MOST_KEPT = 2**28, 256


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
    graph, values = _carrying(graph, weight)
    # In the order of the strong components, no link leads back to a block that is already solved.
    block, sizes = finishing_order(graph.predecessors) if directed else _one_block(n)
    (indptr, indices, weights), number, sent = _links_into(graph, values, directed, block, sizes)
    share = damping / np.where(sent > 0, sent, np.inf)
    # Without direction the spectrum is real, and for that this is the best over-relaxation (Young).
    factor = 1.0 if directed else 2 / (1 + math.sqrt(1 - damping**2))
    rank = 1 + sent * (damping / (1 - damping) * n / (sent.sum() or 1))
    relax_in_turn(indptr, indices, weights, share, sizes, factor, tolerance, rank, np.zeros((4, n)))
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
    graph, values = _carrying(graph, weight)
    links, number, _ = _links_into(graph, values, directed, *_one_block(n))
    if not len(links.indices) or (directed and len(finishing_order(graph.predecessors)[1]) == n):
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


def _carrying(graph: Graph, weight: str | None) -> tuple[Graph, Floats | None]:
    """Drop the edges of weight 0, and give the other weights scaled to at most 1."""
    if weight is None:
        return graph, None
    graph, values = without_zeros(graph, edge_weights(graph, weight))
    return graph, values / values.max(initial=0)


def _one_block(n: int) -> tuple[Int32s, Int32s]:
    return np.zeros(n, np.int32), np.full(1, n, np.int32)


def _links_into(
    graph: Graph, values: Floats | None, directed: bool, block: Int32s, sizes: Int32s
) -> tuple[WeightedAdjacency, Int32s, Floats]:
    """List in-neighbours in `sweep_order`; give also each node's number and what it sends."""
    n, into = graph.n_nodes, graph.predecessors if directed else graph.adjacency
    number, weights = sweep_order(into.indptr, block, sizes), np.empty(0)
    if values is None:
        indptr, indices = np.empty_like(into.indptr), np.empty_like(into.indices)
        renumber(*into, number, indptr, indices)
        sent = np.bincount(indices, minlength=n) if directed else np.diff(indptr)
    else:
        edges = number.take(graph.edges)
        indptr, indices, weights, sent = listed_arcs(n, edges, values, both_ways=not directed)
    links = WeightedAdjacency(frozen(indptr), frozen(indices), frozen(weights))
    return links, number, sent.astype(float)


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
    where they tie, which ARPACK's random restarts do not.
    """
    from scipy.linalg import eigh_tridiagonal

    n = len(links.indptr) - 1
    kept = np.empty((min(_MOST_KEPT, 2 + _KEPT_BYTES // (8 * n)), n))
    kept[0], kept[1], check = 0, n**-0.5, _FIRST_CHECK
    diagonal: list[float] = []
    beside = [0.0]
    for step, (_, alpha, beta) in zip(range(1, most), _basis(links, kept, 1, 0.0), strict=False):
        diagonal.append(alpha)
        if step >= check or beta < tolerance * diagonal[0]:
            top = [step - 1] * 2
            value, mix = eigh_tridiagonal(diagonal, beside[1:], select="i", select_range=top)
            if beta * abs(mix[-1, 0]) < tolerance * value[0]:
                break
            check = math.ceil(step * _CHECK_GROWTH)
        beside.append(beta)
    else:
        return None
    last = min(step, len(kept) - 1)
    found = np.einsum("i,ij", mix[:last, 0], kept[1 : last + 1])
    again = _basis(links, kept, last, beside[last - 1])
    for amount, (vector, _, _) in zip(mix[last:, 0], again, strict=False):
        found += amount * vector
    # Once rounding has repeated the eigenvalue, `mix` does not tell the sign.
    return found if found.sum() > 0 else -found


def _basis(
    links: WeightedAdjacency, kept: Floats, first: int, beta: float
) -> Iterator[tuple[Floats, float, float]]:
    """Yield each Lanczos vector after ``kept[first]``, with the alpha and beta that made it.

    They fill the rows of `kept`, and then take turns in two more.
    """
    earlier, vector, spare = kept[first - 1], kept[first], np.empty((2, kept.shape[1]))
    for step in count(first + 1):
        later = kept[step] if step < len(kept) else spare[step % 2]
        alpha, beta = lanczos_step(*links, earlier, vector, later, beta)
        yield later, alpha, beta
        earlier, vector = vector, later
