"""Connected components, direction ignored."""

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.graph import Graph, cached
from netogeny.core.kernel import kernel
from netogeny.core.types import GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import degrees
from netogeny.measures.registry import register_measure


def components(graph: GraphLike) -> Int32s:
    """Number each node's component, from 0 for the largest.

    Among components with the most nodes, the largest is the one with the most edges, and then
    the one with the smallest label (text in alphabetical order), so the order of a file's rows
    never matters. Takes O(n + E) time.

    Examples
    --------
    >>> components([(0, 1), (2, 3), (3, 4)]).tolist()
    [1, 1, 0, 0, 0]
    """
    return _ranked(as_graph(graph))[0]


def component_sizes(graph: GraphLike) -> Int64s:
    """Count the nodes of each component, largest first."""
    return _ranked(as_graph(graph))[1]


def largest_component(graph: GraphLike) -> Graph:
    """Give the largest component as a graph, with its labels, times and attributes."""
    graph = as_graph(graph)
    return graph if component_count(graph) <= 1 else graph.subgraph(components(graph) == 0)


@register_measure("components")
def component_count(graph: Graph) -> int:
    return len(component_sizes(graph))


@register_measure("giant_nodes", "nodes in largest component")
def giant_nodes(graph: Graph) -> int:
    return int(component_sizes(graph)[0]) if graph.n_nodes else 0


@cached
def _ranked(graph: Graph) -> tuple[Int32s, Int64s]:
    member, sizes = np.empty(graph.n_nodes, np.int32), np.zeros(graph.n_nodes, np.int32)
    found, winner, tied = _join(graph.edges, member, sizes)
    sizes = sizes[:found]
    ranked = sizes.astype(np.int64)
    if found > 1:
        winner = _break_tie(graph, member, sizes) if tied else winner
        _rank(sizes, winner, np.zeros(sizes[winner] + 1, np.int32), member, ranked)
    return frozen(member), frozen(ranked)


def _break_tie(graph: Graph, member: Int32s, sizes: Int32s) -> int:
    ends = np.where(sizes == sizes.max(), np.bincount(member, degrees(graph)), -1)
    if graph.labels is None:  # Components are met in the order of their nodes.
        return int(ends.argmax())
    nodes = np.flatnonzero((ends == ends.max())[member])
    labels = graph.labels[nodes].tolist()
    if not all(isinstance(label, int | float) for label in labels):
        labels = list(map(str, labels))
    return int(member[nodes[labels.index(min(labels))]])


@kernel
def _join(edges: Int32s, parent: Int32s, sizes: Int32s) -> tuple[int, int, bool]:
    """Rem's union-find, in which a parent is never a later node. `parent` ends as the component.

    Gives the number of components, the first of the largest, and whether another is as large.
    """
    for v in range(len(parent)):
        parent[v] = v
    apart = len(parent)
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
        if apart == 1:
            for v in range(len(parent)):
                parent[v] = 0
            sizes[0] = len(parent)
            return 1, 0, False
    found = 0
    for v in range(len(parent)):
        above = np.uint32(parent[v])
        parent[v] = found
        parent[v] = own = parent[above]
        sizes[np.uint32(own)] += 1
        found += above == v
    winner, tied = 0, False
    for other in range(1, found):
        if sizes[other] >= sizes[winner]:
            tied = sizes[other] == sizes[winner]
            winner = winner if tied else other
    return found, winner, tied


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
