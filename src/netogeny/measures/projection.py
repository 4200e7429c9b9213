"""Two-mode networks: finding their sides, and projecting them onto one."""

import math
from dataclasses import replace

import numpy as np

from netogeny.core.adjacency import Adjacency
from netogeny.core.checks import OneOf, Whole
from netogeny.core.errors import TooLargeError
from netogeny.core.graph import Graph, cached
from netogeny.core.kernel import kernel
from netogeny.core.limits import MAX_EDGES, require_graph_fits
from netogeny.core.provenance import Provenance
from netogeny.core.types import Array, Bools, GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import degrees

MAX_PROJECTED_EDGES = 50_000_000
_VISITS_PER_EDGE = 100
# Each independent cycle is odd with chance about 1/2, so this many even ones are no accident.
_CONVINCING_CYCLES = 10
_LARGEST_LATTICE_DEGREE = 8
_FIRST, _SECOND = 1, 2
_COLUMNS, _COLOURS = 1, 2
_SIDE, _MAX_EDGES = OneOf(("first", "second", "larger", "smaller")), Whole(0, MAX_EDGES)


def with_sides(graph: GraphLike) -> Graph:
    """Give the graph with `sides` set if it is plainly a two-mode network, or else unchanged.

    It is one if it has no odd cycle among at least 10 independent ones; a tree does not count.
    Unless no node is in both columns of the edge list, which are then the sides, it must not look
    like a lattice either: all degrees equal, or none above 8. Takes O(n + E) time.

    Examples
    --------
    >>> with_sides([(a, b) for a in range(5) for b in range(5, 10)])
    <Graph: 10 nodes, 25 edges, bipartite>
    """
    graph = as_graph(graph)
    if graph.sides is not None or graph.projected_from is not None:
        return graph
    return _recognised(graph) or graph


@cached
def _recognised(graph: Graph) -> Graph | None:
    n, edges = graph.n_nodes, graph.edges
    column, colour = np.zeros(n, np.int8), np.zeros(n, np.int8)
    way = _find_sides(edges, *graph.adjacency, column, colour, np.empty(n, np.int32))
    if not way:
        return None
    sides = (column if way == _COLUMNS else colour) == _SECOND
    how = "no node is in both columns" if way == _COLUMNS else "it has no cycle of odd length"
    note = (
        f"The network is taken as bipartite, with sides of {(~sides).sum():,} and "
        f"{sides.sum():,} nodes: {how}."
    )
    provenance = replace(graph.provenance, notes=(*graph.provenance.notes, note))
    return replace(graph, sides=sides, provenance=provenance)


def project(
    graph: GraphLike, *, side: str = "first", max_edges: int = MAX_PROJECTED_EDGES
) -> Graph:
    """Link the nodes of one side of a bipartite network that share a neighbour.

    The edge attribute ``weight`` counts the neighbours shared. The result remembers its origin,
    so its `Configuration` null is the projection of the rewired bipartite network.

    Parameters
    ----------
    side
        "first", "second", "larger" or "smaller". Where the graph has no `sides`, they are the two
        columns of its edge list, or else the two colours of a connected graph.
    max_edges
        Refuse at once a projection that could have more edges than this.

    Notes
    -----
    Takes time in proportion to the sum of the squared degrees of the other side.

    Examples
    --------
    >>> project([(0, 3), (1, 3), (1, 4), (2, 4)]).edges.tolist()
    [[1, 0], [2, 1]]
    """
    graph = as_graph(graph)
    side, max_edges = _SIDE("side", side), _MAX_EDGES("max_edges", max_edges)
    sides = _sides(graph) if graph.sides is None else graph.sides
    if side in ("second", "larger" if 2 * np.count_nonzero(sides) > len(sides) else "smaller"):
        sides = ~sides
    origin = graph.simple if sides is graph.sides else replace(graph.simple, sides=sides)
    return _projected(origin, graph.adjacency, max_edges)


def _sides(graph: Graph) -> Bools:
    n, side = graph.n_nodes, np.zeros(graph.n_nodes, np.int8)
    if not _by_column(graph.edges, side):
        side[:] = 0
        pieces = _by_colour(graph.edges, *graph.adjacency, side, np.empty(n, np.int32))
        if pieces < 0:
            raise ValueError(
                "a projection needs a bipartite network, but this one has a loop or an odd cycle; "
                "if the same ids mean different things in its two columns, read it as bipartite"
            )
        if pieces - np.count_nonzero(degrees(graph) == 0) > 1:
            raise ValueError(
                "the sides are ambiguous: the network has several components, and nodes in both "
                "columns; list each edge with the same side first, or set sides"
            )
    return side == _SECOND


def projection_size(origin: Graph) -> tuple[int, int]:
    """Count the paths of two edges between nodes of the first side, and bound the edges made."""
    return _survey(origin, origin.adjacency)[2:]


def onto_first_side(origin: Graph) -> Graph:
    """Project a graph that has `sides`, with no limit but memory."""
    return _projected(origin, origin.adjacency, math.inf)


def _survey(origin: Graph, adjacency: Adjacency) -> tuple[Int64s, Int32s, int, int]:
    """Give the nodes of the first side, each one's place among them, and `projection_size`."""
    kept, number = np.empty(origin.n_nodes, np.int64), np.empty(origin.n_nodes, np.int32)
    n, paths = _number_first(adjacency.indptr, np.asarray(origin.sides), kept, number)
    return kept[:n], number, paths, min(paths, n * (n - 1) // 2)


def _projected(origin: Graph, adjacency: Adjacency, max_edges: float) -> Graph:
    kept, number, paths, room = _survey(origin, adjacency)
    if room > max_edges or paths > _VISITS_PER_EDGE * max_edges:
        raise TooLargeError(
            f"the projection joins {paths:,} pairs of neighbours into up to {room:,} edges, too "
            f"many for max_edges={max_edges:,}; raise it, take the other side or drop the hubs"
        )
    n, before = len(kept), origin.provenance
    require_graph_fits(n, room, "the projection")
    edges, weights = np.empty((room, 2), np.int32), np.empty(room, np.int32)
    count = _share(*adjacency, kept, number, np.zeros(n, np.uint32), edges, weights)
    note = f"Projected from a bipartite network onto {n:,} of its {origin.n_nodes:,} nodes."
    return Graph(
        n,
        _trimmed(edges, count),
        labels=kept if origin.labels is None else origin.labels.take(kept),
        node_attributes={name: values[kept] for name, values in origin.node_attributes.items()},
        edge_attributes={"weight": _trimmed(weights, count)},
        provenance=Provenance(before.source, notes=(*before.sentences(), note)),
        projected_from=origin,
    )


def _trimmed(values: Array, count: int) -> Array:
    return values[:count].copy() if 2 * count < len(values) else values[:count]


@kernel
def _find_sides(
    edges: Int32s, indptr: Int64s, indices: Int32s, column: Array, colour: Array, queue: Int32s
) -> int:
    """Say which of `column` and `colour` holds convincing sides, or give 0."""
    n, way = len(colour), 0
    if _by_column(edges, column):
        way = _COLUMNS
    else:
        most = least = indptr[1]
        for v in range(n):
            most, least = (
                max(most, indptr[v + 1] - indptr[v]),
                min(least, indptr[v + 1] - indptr[v]),
            )
            if most > max(least, _LARGEST_LATTICE_DEGREE):
                way = _COLOURS
                break
    pieces = _by_colour(edges, indptr, indices, colour, queue) if way else -1
    return way if pieces >= 0 and len(indices) // 2 - n + pieces >= _CONVINCING_CYCLES else 0


@kernel
def _by_column(edges: Int32s, side: Array) -> bool:
    for e in range(len(edges)):
        u, v = np.uint32(edges[e, 0]), np.uint32(edges[e, 1])
        if side[u] == _SECOND or side[v] == _FIRST or u == v:
            return False
        side[u], side[v] = _FIRST, _SECOND
    return True


@kernel
def _by_colour(edges: Int32s, indptr: Int64s, indices: Int32s, side: Array, queue: Int32s) -> int:
    """Put neighbours on opposite sides, and count the components; give -1 if that cannot be."""
    pieces = 0
    for root in range(len(side)):
        if side[root]:
            continue
        side[root], queue[0], done, found, pieces = _FIRST, root, 0, 1, pieces + 1
        while done < found:
            u = np.uint32(queue[np.uint64(done)])
            own, done = side[u], done + 1
            for arc in range(np.uint64(indptr[u]), np.uint64(indptr[np.uint64(u + 1)])):
                v = np.uint32(indices[arc])
                if side[v] == own:
                    return -1
                if not side[v]:
                    side[v], queue[np.uint64(found)] = _FIRST + _SECOND - own, v
                    found += 1
    for e in range(len(edges) if 2 * len(edges) > len(indices) else 0):
        if edges[e, 0] == edges[e, 1]:
            return -1
    return pieces


@kernel
def _number_first(indptr: Int64s, second: Bools, kept: Int64s, number: Int32s) -> tuple[int, int]:
    n = paths = 0
    for v in range(len(second)):
        k = (indptr[v + 1] - indptr[v]) * second[v]
        kept[np.uint64(n)], number[v] = v, n
        n += not second[v]
        paths += k * (k - 1) >> 1
    return n, paths


@kernel
def _share(
    indptr: Int64s,
    indices: Int32s,
    kept: Int64s,
    number: Int32s,
    listed: Array,
    edges: Int32s,
    weights: Int32s,
) -> int:
    """List each node's edges to earlier nodes. `listed` is one past a node's latest edge."""
    count = 0
    for new in range(len(kept)):
        u, own = np.uint64(kept[new]), count
        for arc in range(np.uint64(indptr[u]), np.uint64(indptr[u + np.uint64(1)])):
            onward = np.uint64(indptr[np.uint32(indices[arc])])
            while np.uint64(indices[onward]) < u:  # The list rises, and holds u.
                v = np.uint32(number[np.uint32(indices[onward])])
                if listed[v] > own:
                    weights[np.uint64(listed[v] - 1)] += 1
                else:
                    row = np.uint64(count)
                    count += 1
                    edges[row, 0], edges[row, 1], weights[row], listed[v] = new, v, 1, count
                onward += np.uint64(1)
    return count
