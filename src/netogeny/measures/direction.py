"""Measures of direction: reciprocity, strong components and the bow-tie."""

from functools import partial

import numpy as np

from netogeny.core.adjacency import Adjacency
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.significance import ratio
from netogeny.core.types import Array, Bools, GraphLike, Int32s, Int64s
from netogeny.measures.connectivity import component_sizes, components
from netogeny.measures.degrees import (
    DEGREE_PAIRS,
    assortativity,
    directed_assortativity,
    simple_directed,
)
from netogeny.measures.registry import register_measure

BOW_TIE_PARTS = ("core", "in", "out", "tubes", "tendrils", "disconnected")

# The title of each of `direction_numbers`.
DIRECTION_TITLES = {
    "reciprocity": "reciprocity",
    "strong_components": "strong components",
    **{f"bow_tie_{part}": f"bow-tie: {part}" for part in BOW_TIE_PARTS},
    **{f"assortativity_{kind.replace('-', '_')}": f"{kind} assortativity" for kind in DEGREE_PAIRS},
}


@register_measure("reciprocity", directed=True)
def reciprocity(graph: GraphLike) -> float:
    """Give the share of a directed network's links that are returned.

    A link from u to v is returned if there is also one from v to u. Loops and repeated links are
    ignored. It takes O(E log E) time.

    Parameters
    ----------
    graph : Graph or graph-like
        A directed network.

    Returns
    -------
    float
        A share from 0 to 1, or NaN if there is no link.

    Raises
    ------
    NotApplicableError
        If the network is undirected.

    See Also
    --------
    direction_structure : Hold it against random graphs with the same in- and out-degrees.
    triad_census : Count the directed patterns of three nodes.

    References
    ----------
    .. [1] M. E. J. Newman, S. Forrest and J. Balthrop, Phys. Rev. E 66, 035101 (2002).

    Examples
    --------
    >>> from netogeny import Graph
    >>> reciprocity(Graph.from_edges([(0, 1), (1, 0), (1, 2), (2, 3)], directed=True))
    0.5
    """
    return _reciprocity(simple_directed(graph, "reciprocity"))


def _reciprocity(graph: Graph) -> float:
    linked_pairs = len(graph.adjacency.indices) // 2
    return ratio(2 * (graph.n_edges - linked_pairs), graph.n_edges)


@register_measure("strong_components", directed=True)
def strong_component_count(graph: Graph) -> int:
    return len(component_sizes(graph, strong=True))


@register_measure("strong_giant_nodes", "nodes in largest strong component", directed=True)
def strong_giant_nodes(graph: Graph) -> int:
    return int(component_sizes(graph, strong=True).max(initial=0))


for _kind in DEGREE_PAIRS:
    _name = f"assortativity_{_kind.replace('-', '_')}"
    register_measure(_name, DIRECTION_TITLES[_name], directed=True)(
        partial(assortativity, kind=_kind)
    )


def bow_tie(graph: Graph) -> Array:
    """Give each node's place in `BOW_TIE_PARTS` (Broder and others, 2000).

    The core is the largest strong component. "in" reaches the core and "out" is reached from it.
    Tubes lie on a path from "in" to "out" that avoids the core, and tendrils are the rest of the
    core's weak component. A graph with no cycle has no core, so every node is disconnected.
    """
    if strong_giant_nodes(graph) < 2:
        return np.full(graph.n_nodes, BOW_TIE_PARTS.index("disconnected"), np.int8)
    forward, backward = graph.successors, graph.predecessors
    core, weak = components(graph, strong=True) == 0, components(graph)
    upstream, downstream = _reached(backward, core), _reached(forward, core)
    placed = upstream | downstream
    tubes = _reached(forward, upstream & ~core, placed)
    tubes &= _reached(backward, downstream & ~core, placed)
    attached = weak == weak[core.argmax()]
    return np.select([core, upstream, downstream, tubes, attached], range(5), 5).astype(np.int8)


def direction_numbers(graph: Graph) -> dict[str, float]:
    """Take the measures of `DIRECTION_TITLES` of a simple directed graph. Parts count nodes."""
    parts = np.bincount(bow_tie(graph), minlength=len(BOW_TIE_PARTS)).tolist()
    mixing = [directed_assortativity(graph, kind) for kind in DEGREE_PAIRS]
    values = _reciprocity(graph), strong_component_count(graph), *parts, *mixing
    return dict(zip(DIRECTION_TITLES, values, strict=True))


def _reached(neighbours: Adjacency, sources: Bools, avoided: Bools | None = None) -> Bools:
    """Mark the `sources` and what they reach without passing through an `avoided` node."""
    seen = sources.copy() if avoided is None else sources | avoided
    queue, count = np.empty(len(seen), np.int32), int(np.count_nonzero(sources))
    queue[:count] = np.flatnonzero(sources)
    _search(*neighbours, queue, count, seen)
    return seen if avoided is None else sources | (seen & ~avoided)


@kernel
def _search(indptr: Int64s, indices: Int32s, queue: Int32s, count: int, seen: Bools) -> None:
    done = 0
    while done < count:
        v = queue[done]
        done += 1
        for j in range(indptr[v], indptr[v + 1]):
            if not seen[indices[j]]:
                seen[indices[j]], queue[count] = True, indices[j]
                count += 1
