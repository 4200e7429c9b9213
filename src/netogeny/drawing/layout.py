"""Where to draw each node, so that distances on the page follow distances in the network."""

import math
from itertools import pairwise

import numpy as np

from netogeny.core.errors import TooLargeError
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.types import Floats, GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.paths.search_graph import SearchGraph

# More nodes than a figure has pixels to tell apart. Their layout takes a few seconds.
MAX_DRAWN_NODES = 100_000

# Distances kept for one component: all of those among 500 nodes.
_PAIRS = 250_000
# The least and the most landmarks that distances are kept to.
_LANDMARKS = (30, 500)
# Passes over the nodes, after which the picture hardly moves.
_SWEEPS = 40


def layout(graph: GraphLike) -> Floats:
    """Place the nodes in the plane, so that distances on the page follow those in the network.

    It lowers the stress (the squared relative error of each distance) between every node and a
    set of landmarks [1]_, which are all the nodes in a component of up to 500. The answer is the
    same every time. It takes O(landmarks * (n + E)) time.

    Parameters
    ----------
    graph : Graph or graph-like
        A network of at most 100,000 nodes. Direction, weights and any positions are ignored.

    Returns
    -------
    numpy.ndarray
        An (n, 2) array, in units of one edge, with the components side by side.

    See Also
    --------
    draw : Make a picture.

    References
    ----------
    .. [1] M. Ortmann, M. Klimenta and U. Brandes, J. Graph Algorithms Appl. 21, 791 (2017).

    Examples
    --------
    >>> layout([(0, 1), (1, 2)]).shape
    (3, 2)
    """
    graph = within_limit(graph)
    renumbered = SearchGraph.of(graph, np.ones(graph.n_nodes, np.bool_))
    spans = sorted(pairwise(renumbered.bounds.tolist()), key=lambda span: span[0] - span[1])
    pieces = [_arrange(renumbered.part(*span)) for span in spans]
    positions = np.empty((graph.n_nodes, 2))
    for (low, high), piece, corner in zip(spans, pieces, _shelve(pieces), strict=True):
        positions[renumbered.original[low:high]] = piece + corner
    return positions


def within_limit(graph: GraphLike) -> Graph:
    """Give the graph, or refuse it if it has too many nodes to draw."""
    graph = as_graph(graph)
    if graph.n_nodes > MAX_DRAWN_NODES:
        raise TooLargeError(
            f"a drawing takes at most {MAX_DRAWN_NODES:,} nodes; got {graph.n_nodes:,}"
        )
    return graph


def _arrange(component: SearchGraph) -> Floats:
    n = component.n
    if n <= 2:
        return np.eye(n, 2, -1)
    count = min(n, int(np.clip(_PAIRS // n, *_LANDMARKS)))
    distance, landmarks = np.empty((n, count), np.int32), np.empty(count, np.int64)
    nearest, rng = component.level + n, np.random.default_rng(0)
    for i in range(count):
        # In turn, a node as far as can be from the earlier landmarks, and one at random. The far
        # ones alone all lie on the fringe of a small world, and would squeeze its core to a dot.
        landmarks[i] = rng.choice(np.flatnonzero(nearest)) if i % 2 else nearest.argmax()
        distance[:, i] = component.distances_from(int(landmarks[i]))
        nearest = np.minimum(nearest, distance[:, i])
    # Start from classical scaling, shaken so that nodes with the same neighbours can part.
    squares = distance[:, : _LANDMARKS[0]].astype(float) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    start = squares @ np.linalg.eigh(squares.T @ squares)[1][:, :-3:-1]
    start *= distance.max() / np.ptp(start)
    start += rng.normal(0, 0.1, start.shape)
    stands_for = np.bincount(distance.argmin(axis=1), minlength=count).astype(float)
    _relax(component.indptr, component.indices, distance, landmarks, stands_for, start, _SWEEPS)
    return start - start.min(axis=0)


def _shelve(pieces: list[Floats]) -> list[tuple[float, float]]:
    """Stack the pieces in columns, left to right, into a landscape shape."""
    sizes = [piece.max(axis=0) + 1 for piece in pieces]
    area = sum(width * height for width, height in sizes)
    tallest = max([math.sqrt(area / 1.5), *(height for _, height in sizes)])
    corners, left, bottom, widest = [], 0.0, 0.0, 0.0
    for width, height in sizes:
        if bottom + height > tallest:
            left, bottom, widest = left + widest, 0.0, 0.0
        corners.append((left, bottom))
        bottom, widest = bottom + height, max(widest, width)
    return corners


@kernel
def _relax(
    indptr: Int64s,
    indices: Int32s,
    distance: Int32s,
    landmarks: Int64s,
    stands_for: Floats,
    position: Floats,
    sweeps: int,
) -> None:
    """Move each node to the weighted mean of where its neighbours and the landmarks want it."""
    for _ in range(sweeps):
        for v in range(len(position)):
            x = y = total = 0.0
            for i in range(-len(landmarks), indptr[v + 1] - indptr[v]):
                if i >= 0:
                    other, wanted, weight = np.int64(indices[indptr[v] + i]), 1.0, 1.0
                elif distance[v, i] > 1:
                    other, wanted = landmarks[i], float(distance[v, i])
                    weight = min(stands_for[i], wanted**2) / wanted**2
                else:
                    continue
                dx, dy = position[v, 0] - position[other, 0], position[v, 1] - position[other, 1]
                stretch = wanted / (math.sqrt(dx * dx + dy * dy) + 1e-9)
                x += weight * (position[other, 0] + dx * stretch)
                y += weight * (position[other, 1] + dy * stretch)
                total += weight
            position[v, 0], position[v, 1] = x / total, y / total
