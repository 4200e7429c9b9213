"""Two-mode networks: finding their sides, and projecting them onto one."""

import math
from dataclasses import replace

import numpy as np

from netogeny.core.adjacency import Adjacency
from netogeny.core.checks import OneOf, Whole
from netogeny.core.errors import NotApplicableError, TooLargeError
from netogeny.core.graph import Graph, cached
from netogeny.core.kernel import kernel
from netogeny.core.limits import MAX_EDGES, require_graph_fits
from netogeny.core.provenance import Provenance
from netogeny.core.types import Array, Bools, GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import degrees, edge_count

# The default limit on a projection, which then takes under 2 GB with its adjacency.
MAX_PROJECTED_EDGES = 50_000_000
# Paths of two edges allowed for each edge of that limit: in all, some ten seconds of work.
_VISITS_PER_EDGE = 100
# Each independent cycle is odd with chance about 1/2, so this many even ones are no accident.
_CONVINCING_CYCLES = 10
# The degree of the body-centred cubic lattice, the highest among the common bipartite lattices.
_LARGEST_LATTICE_DEGREE = 8
# A node's side while the sides are sought. It is 0 until the node is met.
_FIRST, _SECOND = 1, 2


def with_sides(graph: GraphLike) -> Graph:
    """Mark the two sides of a network, if it is plainly a two-mode one.

    It is one if it has no odd cycle among at least 10 independent ones; a tree does not count.
    If no node is in both columns of the edge list, the columns are the sides. Otherwise it must
    not look like a lattice either, with all degrees equal or none above 8. It takes O(n + E) time.

    Parameters
    ----------
    graph : Graph or graph-like
        The network.

    Returns
    -------
    Graph
        The network with `sides` set and a note in its provenance, or else unchanged.

    See Also
    --------
    project : Link the nodes of one side that share a neighbour.
    nestedness : Test whether specialists' partners are among those of generalists.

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
    side, how = _columns(graph), "no node is in both columns"
    if side is None and _may_be_a_lattice(graph):
        return None
    colours, pieces = _colours(graph)
    if colours is None or edge_count(graph) - graph.n_nodes + pieces < _CONVINCING_CYCLES:
        return None
    if side is None:
        side, how = colours, "it has no cycle of odd length"
    sides = side == _SECOND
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
    graph : Graph or graph-like
        A bipartite network. Where it has no `sides`, they are the two columns of its edge list,
        or else the two colours of a connected graph.
    side : {"first", "second", "larger", "smaller"}, default "first"
        The side to keep.
    max_edges : int, default 50,000,000
        Refuse at once a projection that could have more edges than this.

    Returns
    -------
    Graph
        The nodes of that side, with their labels and attributes.

    Raises
    ------
    NotApplicableError
        If the network is not bipartite, or its sides are ambiguous.

    See Also
    --------
    with_sides : Recognise a two-mode network.
    backbone : Keep only the edges whose weight stands out.

    Notes
    -----
    Takes time in proportion to the sum of the squared degrees of the other side.

    Examples
    --------
    >>> project([(0, 3), (1, 3), (1, 4), (2, 4)]).edges.tolist()
    [[1, 0], [2, 1]]
    """
    graph = as_graph(graph)
    side = OneOf(("first", "second", "larger", "smaller"))("side", side)
    max_edges = Whole(0, MAX_EDGES)("max_edges", max_edges)
    sides = find_sides(graph, "a projection")
    if side in ("second", "larger" if 2 * np.count_nonzero(sides) > len(sides) else "smaller"):
        sides = ~sides
    origin = graph.simple if sides is graph.sides else replace(graph.simple, sides=sides)
    return _projected(origin, graph.adjacency, max_edges)


def find_sides(graph: Graph, what: str) -> Bools:
    """Mark the nodes of the second side, or say why `what` does not apply to the graph."""
    if graph.sides is not None:
        return graph.sides
    if (side := _columns(graph)) is None:
        side, pieces = _colours(graph)
        if side is None:
            raise NotApplicableError(
                f"{what} needs a bipartite network, but this one has a loop or an odd cycle; "
                "if the same ids mean different things in its two columns, read it as bipartite"
            )
        if pieces - np.count_nonzero(degrees(graph) == 0) > 1:
            raise NotApplicableError(
                "the sides are ambiguous: the network has several components, and nodes in both "
                "columns; list each edge with the same side first, or set sides"
            )
    return side == _SECOND


def _columns(graph: Graph) -> Array | None:
    """Give each node's column in the edge list, or None if some node is in both."""
    side = np.zeros(graph.n_nodes, np.int8)
    return side if _by_column(graph.edges, side) else None


def _colours(graph: Graph) -> tuple[Array | None, int]:
    """Give two colours that no edge shares, or None, and the number of components."""
    side, queue = np.zeros(graph.n_nodes, np.int8), np.empty(graph.n_nodes, np.int32)
    pieces = _by_colour(*graph.adjacency, side, queue)
    possible = pieces >= 0 and not (graph.edges[:, 0] == graph.edges[:, 1]).any()
    return (side if possible else None), pieces


def _may_be_a_lattice(graph: Graph) -> bool:
    k = degrees(graph)
    return bool(k.max() <= max(k.min(), _LARGEST_LATTICE_DEGREE))


def projection_size(origin: Graph) -> tuple[int, int]:
    """Count the paths of two edges between nodes of the first side, and bound the edges made."""
    return _size(origin, origin.adjacency)


def onto_first_side(origin: Graph) -> Graph:
    """Project a graph that has `sides`, with no limit but memory."""
    return _projected(origin, origin.adjacency, math.inf)


def _size(origin: Graph, adjacency: Adjacency) -> tuple[int, int]:
    k = np.diff(adjacency.indptr)[origin.sides]
    paths, n = int(k @ (k - 1)) // 2, origin.n_nodes - len(k)
    return paths, min(paths, n * (n - 1) // 2)


def _projected(origin: Graph, adjacency: Adjacency, max_edges: float) -> Graph:
    paths, room = _size(origin, adjacency)
    if room > max_edges or paths > _VISITS_PER_EDGE * max_edges:
        raise TooLargeError(
            f"the projection joins {paths:,} pairs of neighbours into up to {room:,} edges, too "
            f"many for max_edges={max_edges:,}; raise it, take the other side or drop the hubs"
        )
    first = ~np.asarray(origin.sides)
    kept, number = np.flatnonzero(first), first.cumsum(dtype=np.int32) - 1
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
def _by_column(edges: Int32s, side: Array) -> bool:
    for e in range(len(edges)):
        u, v = np.uint32(edges[e, 0]), np.uint32(edges[e, 1])
        if side[u] == _SECOND or side[v] == _FIRST or u == v:
            return False
        side[u], side[v] = _FIRST, _SECOND
    return True


@kernel
def _by_colour(indptr: Int64s, indices: Int32s, side: Array, queue: Int32s) -> int:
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
    return pieces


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
