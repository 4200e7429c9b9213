"""Connected components, with direction ignored or followed."""

import numpy as np

from netogeny.core.adjacency import Adjacency, frozen
from netogeny.core.graph import Graph, cached
from netogeny.core.kernel import kernel
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import degrees
from netogeny.measures.registry import register_measure


def components(graph: GraphLike, *, strong: bool = False) -> Int32s:
    """Number each node's component, from 0 for the largest.

    Among components with the most nodes, the largest is the one whose nodes have the most
    neighbours, and then the one with the smallest label (text in alphabetical order), so the
    order of a file's rows never matters. It takes O(n + E) time.

    Parameters
    ----------
    graph : Graph or graph-like
        The network.
    strong : bool, default False
        Follow the direction of links, so that two nodes share a component only if each can reach
        the other. It changes nothing for an undirected network.

    Returns
    -------
    numpy.ndarray
        One integer for each node, read-only.

    See Also
    --------
    largest_component : Keep component 0 as a graph.
    direction_structure : Find the bow-tie around the largest strong component.

    References
    ----------
    .. [1] R. Tarjan, SIAM J. Comput. 1, 146 (1972), for strong components.

    Examples
    --------
    >>> components([(0, 1), (2, 3), (3, 4)]).tolist()
    [1, 1, 0, 0, 0]
    >>> from netogeny import Graph
    >>> components(Graph.from_edges([(0, 1), (1, 2), (2, 1)], directed=True), strong=True).tolist()
    [1, 0, 0]
    """
    return _components(as_graph(graph), strong)[0]


def component_sizes(graph: GraphLike, *, strong: bool = False) -> Int64s:
    """Count the nodes of each component, largest first."""
    return _components(as_graph(graph), strong)[1]


def largest_component(graph: GraphLike, *, strong: bool = False) -> Graph:
    """Keep the largest component of a network.

    Parameters
    ----------
    graph : Graph or graph-like
        The network.
    strong : bool, default False
        Keep the largest set of nodes that can all reach one another along the links' direction.

    Returns
    -------
    Graph
        The component's nodes, renumbered in order, with their labels, times and attributes.

    See Also
    --------
    components : Number all the components, and see how ties are broken.

    Examples
    --------
    >>> largest_component([(0, 1), (2, 3), (3, 4)])
    <Graph: 3 nodes, 2 edges>
    """
    graph = as_graph(graph)
    member, sizes = _components(graph, strong)
    return graph if len(sizes) <= 1 else graph.subgraph(member == 0)


@register_measure("components")
def component_count(graph: Graph) -> int:
    return len(component_sizes(graph))


@register_measure("giant_nodes", "nodes in largest component")
def giant_nodes(graph: Graph) -> int:
    return int(component_sizes(graph)[0]) if graph.n_nodes else 0


def _components(graph: Graph, strong: bool) -> tuple[Int32s, Int64s]:
    return _strong(graph) if strong and graph.directed else _weak(graph)


@cached
def _weak(graph: Graph) -> tuple[Int32s, Int64s]:
    member, sizes = np.empty(graph.n_nodes, np.int32), np.zeros(graph.n_nodes, np.int32)
    return _ranked(graph, member, sizes[: _join(graph.edges, member, sizes)])


@cached
def _strong(graph: Graph) -> tuple[Int32s, Int64s]:
    return _ranked(graph, *finishing_order(graph.successors))


def finishing_order(lists: Adjacency) -> tuple[Int32s, Int32s]:
    """Number the strong components so that arcs lead to no higher number, and give their sizes."""
    n = len(lists.indptr) - 1
    member, sizes = np.zeros(n, np.int32), np.empty(n, np.int32)
    path, waiting = np.empty((n, 3), np.uint32), np.empty(n, np.uint32)
    return member, sizes[: _tarjan(*lists, path, waiting, member, sizes)]


def _ranked(graph: Graph, member: Int32s, sizes: Int32s) -> tuple[Int32s, Int64s]:
    """Renumber components by falling size, and give each node's number and their sizes."""
    ranked = sizes.astype(np.int64)
    if len(sizes) > 1:
        winner = int(sizes.argmax())
        if np.count_nonzero(sizes == sizes[winner]) > 1:
            winner = _break_tie(graph, member, sizes)
        _rank(sizes, winner, np.zeros(sizes[winner] + 1, np.int32), member, ranked)
    return frozen(member), frozen(ranked)


def _break_tie(graph: Graph, member: Int32s, sizes: Int32s) -> int:
    ends = np.where(sizes == sizes.max(), np.bincount(member, degrees(graph)), -1)
    nodes = np.flatnonzero((ends == ends.max())[member])
    if graph.labels is None:
        return int(member[nodes[0]])
    labels = graph.labels[nodes].tolist()
    if not all(isinstance(label, int | float) for label in labels):
        labels = list(map(str, labels))
    return int(member[nodes[labels.index(min(labels))]])


@kernel
def _join(edges: Int32s, parent: Int32s, sizes: Int32s) -> int:
    """Count the components by Rem's union-find, in which a parent is never a later node.

    At the end `parent` holds each node's component, numbered in the order of their first nodes.
    """
    for v in range(len(parent)):
        parent[v] = v
    # Two rounds with no branch make most of the unions. Any that they undo is made again below.
    for start in range(0, 2 * len(parent), max(len(parent), 1)):
        for e in range(np.uint64(start), np.uint64(min(start + len(parent), len(edges)))):
            a, b = (
                np.uint32(parent[np.uint32(edges[e, 0])]),
                np.uint32(parent[np.uint32(edges[e, 1])]),
            )
            parent[max(a, b)] = min(np.uint32(parent[max(a, b)]), min(a, b))
        for v in range(len(parent)):
            parent[v] = parent[np.uint32(parent[v])]
    apart = 0
    for v in range(len(parent)):
        apart += parent[v] == v
    for e in range(len(edges)):
        a, b = np.uint32(edges[e, 0]), np.uint32(edges[e, 1])
        above_a, above_b = np.uint32(parent[a]), np.uint32(parent[b])
        while above_a != above_b:
            # Hang the node with the later parent from the other's, and go on from where it hung.
            a, b = (a, b) if above_a > above_b else (b, a)
            above_a, above_b = max(above_a, above_b), min(above_a, above_b)
            parent[a] = above_b
            if a == above_a:
                apart -= 1
                break
            a, above_a = above_a, np.uint32(parent[above_a])
        if apart == 1:  # A dense graph is connected long before its last edge.
            for v in range(len(parent)):
                parent[v] = 0
            sizes[0] = len(parent)
            return 1
    found = 0
    for v in range(len(parent)):
        above = np.uint32(parent[v])
        parent[v] = found
        parent[v] = own = parent[above]
        sizes[np.uint32(own)] += 1
        found += above == v
    return found


@kernel
def _tarjan(
    indptr: Int64s, indices: Int32s, path: Array, waiting: Array, state: Int32s, sizes: Int32s
) -> int:
    """Count the strong components by depth-first search, and leave each node's in `state`.

    During the search a node's `state` is 0 until it is met, then its place in `waiting` counted
    from 1, and at last -1 - component. Read as unsigned that is above every place, so a finished
    node never lowers a low link. Each row of `path` is a node, its next arc and its low link.
    """
    count, one = np.uint64(0), np.uint64(1)
    for root in range(len(state)):
        if state[root]:
            continue
        depth, v, low = np.uint64(0), np.uint64(root), np.uint32(1)
        arc, end = np.uint64(indptr[v]), np.uint64(indptr[v + one])
        waiting[0], state[v], top = v, 1, one
        while True:
            while arc < end:
                u = np.uint64(np.uint32(indices[arc]))
                arc += one
                if state[u]:
                    low = min(low, np.uint32(state[u]))
                    continue
                path[depth, 0], path[depth, 1], path[depth, 2], waiting[top] = v, arc, low, u
                depth, top = depth + one, top + one
                v, low, state[u] = u, np.uint32(top), top
                arc, end = np.uint64(indptr[v]), np.uint64(indptr[v + one])
                for j in range(arc, end):
                    prefetch(state, indices[j])
                    prefetch(indices, indptr[np.uint32(indices[j])])
            # If nothing below v leads above it, they are one component. A branch on that would
            # often be guessed wrongly, so `closes` is a factor instead.
            place = np.uint64(state[v])
            closes, sizes[count] = np.uint64(low == place), top - place + one
            while (top - place) * closes:
                top -= one
                state[waiting[top]] = ~count
            state[v] = place + closes * (~count - place)
            top, count = top - closes, count + closes
            if not depth:
                break
            depth -= one
            v, arc = np.uint64(path[depth, 0]), np.uint64(path[depth, 1])
            end, low = np.uint64(indptr[v + one]), min(low, path[depth, 2])
    for w in range(len(state)):
        state[w] = -1 - state[w]
    return int(count)


@kernel
def _rank(sizes: Int32s, winner: int, place: Int32s, member: Int32s, ranked: Int64s) -> None:
    """Renumber the components by a counting sort: `winner` first, then by falling size."""
    for other in range(len(sizes)):
        place[np.uint32(sizes[other])] += other != winner
    taken = 1
    for size in range(len(place) - 1, 0, -1):
        place[size], taken = taken, taken + place[size]
    for other in range(len(sizes)):
        own = np.uint32(sizes[other])
        sizes[other] = rank = 0 if other == winner else place[own]
        ranked[np.uint32(rank)] = own
        place[own] += other != winner
    for v in range(len(member)):
        member[v] = sizes[np.uint32(member[v])]
