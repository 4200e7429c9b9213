"""An edge attribute as checked numbers, and neighbour lists that carry them.

A weight means one of three things, and the caller says which. A ``"strength"`` grows with the
tie, as passengers do, so the strengths of repeated edges add up. A ``"length"`` is the cost of
crossing the edge, so the shortest of repeated edges counts. Neither may be negative. A
``"signed"`` weight is a strength that may be.
"""

from typing import Literal, NamedTuple

import numpy as np

from netogeny.core.adjacency import arc_position, frozen
from netogeny.core.export import distinct_names
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.types import Array, Floats, Int32s, Int64s

Meaning = Literal["strength", "length", "signed"]


class WeightedAdjacency(NamedTuple):
    """Sorted neighbour lists, as in `Adjacency`, with one weight for each entry of `indices`."""

    indptr: Int64s
    indices: Int32s
    weights: Floats


def edge_weights(graph: Graph, name: str, meaning: Meaning = "strength") -> Floats:
    """Get an edge attribute as finite floats, one for each row of ``graph.edges``.

    Parameters
    ----------
    graph : Graph
        The network.
    name : str
        The name of an edge attribute.
    meaning : {"strength", "length", "signed"}
        What the numbers are. Only signed weights may be negative.

    Returns
    -------
    numpy.ndarray
        The weights, read-only.

    Raises
    ------
    ValueError
        If there is no such attribute, or an edge has an unusable value. The message names both.

    Examples
    --------
    >>> path = Graph.from_edges([(0, 1), (1, 2)], edge_attributes={"km": [3, -4]})
    >>> edge_weights(path, "km", "length")
    Traceback (most recent call last):
    ValueError: 'km' is -4 on the edge from 1 to 2, and a length cannot be negative
    """
    if not isinstance(name, str):
        raise TypeError(f"a weight is given by the name of an edge attribute; got {name!r}")
    if name not in graph.edge_attributes:
        if not graph.n_edges:
            return frozen(np.empty(0))
        known = ", ".join(map(repr, graph.edge_attributes)) or "none"
        raise ValueError(f"the network has no edge attribute {name!r}; it has {known}")
    column = graph.edge_attributes[name]
    if column.dtype.kind in "biuf":
        weights = np.ascontiguousarray(column, np.float64)
    else:
        weights = np.array([_as_float(value) for value in column.tolist()], np.float64)
    unusable, rule = ~np.isfinite(weights), "every edge needs a finite number"
    if meaning != "signed" and not unusable.any():
        unusable, rule = weights < 0, f"a {meaning} cannot be negative"
    if unusable.any():
        row, others = int(unusable.argmax()), int(unusable.sum()) - 1
        tail, head = distinct_names(graph)[graph.edges[row]].tolist()
        value = column[row : row + 1].tolist()[0]
        shown = "missing (NaN)" if value is None or value != value else repr(value)
        more = f" ({others:,} more like it)" if others else ""
        raise ValueError(
            f"{name!r} is {shown} on the edge from {tail!r} to {head!r}{more}, and {rule}"
        )
    return frozen(weights)


def require_one_meaning(length: str | None, strength: str | None) -> None:
    """Refuse weights that are named both as lengths and as strengths."""
    if length is not None and strength is not None:
        raise ValueError(f"give a length or a strength, not both; got {length!r}, {strength!r}")


def without_zeros(graph: Graph, strengths: Floats) -> tuple[Graph, Floats]:
    """Leave out the edges of strength 0, which are no links."""
    linked = strengths > 0
    return (graph, strengths) if linked.all() else (graph.with_edges_at(linked), strengths[linked])


def weighted_adjacency(
    graph: Graph, name: str, meaning: Meaning = "strength", *, directed: bool = False
) -> WeightedAdjacency:
    """List each node's distinct neighbours in rising order, with the weight of each link.

    Loops are left out. Repeated edges become one link, and so does a mutual pair when direction
    is ignored: their strengths add up, and the shortest of their lengths counts.

    Parameters
    ----------
    graph : Graph
        The network.
    name : str
        The name of an edge attribute, which `edge_weights` checks.
    meaning : {"strength", "length", "signed"}
        What the numbers are.
    directed : bool
        Whether to list only the out-neighbours of a directed graph. Otherwise `indptr` and
        `indices` are those of ``graph.adjacency``.

    Returns
    -------
    WeightedAdjacency
        Three read-only arrays: `indptr`, `indices` and `weights`.

    Examples
    --------
    >>> pair = Graph.from_edges([(0, 1), (1, 0)], directed=True, edge_attributes={"w": [3, 4]})
    >>> weighted_adjacency(pair, "w").weights, weighted_adjacency(pair, "w", "length").weights
    (array([7., 7.]), array([3., 3.]))
    """
    values = edge_weights(graph, name, meaning)
    return merge_weights(graph, values, meaning, directed=directed)


def merge_weights(
    graph: Graph, values: Floats, meaning: Meaning = "strength", *, directed: bool = False
) -> WeightedAdjacency:
    """Do what `weighted_adjacency` does, for checked `values`, one for each edge of `graph`."""
    one_way, shortest = directed and graph.directed, meaning == "length"
    indptr, indices = graph.successors if one_way else graph.adjacency
    weights = np.full(len(indices), np.inf if shortest else 0.0)
    ends = graph.edges.reshape(-1)
    starts, arcs = grouped_by_node(ends, graph.n_nodes, 2 if one_way else 1)
    place = np.empty(graph.n_nodes, np.uint32)
    _merge(ends, frozen(values), starts, arcs, indptr, indices, shortest, place, weights)
    return WeightedAdjacency(indptr, indices, frozen(weights))


def listed_arcs(
    n: int, edges: Int32s, values: Array, *, both_ways: bool = True
) -> tuple[Int64s, Int32s, Array, Array]:
    """List the edges at their second ends, or at both, without loops and weights of 0.

    Gives `indptr`, `indices`, the weights, and the sum of the weights with which each node is
    listed. The lists are not sorted and keep repeats, so they are quicker to make than those of
    `merge_weights`.
    """
    arcs = len(edges) * (1 + both_ways)
    indptr, sums = np.zeros(n + 2, np.int64), np.zeros(n, values.dtype)
    indices, weights = np.empty(arcs, np.int32), np.empty(arcs, values.dtype)
    _list_arcs(frozen(edges), frozen(values), both_ways, indptr, indices, weights, sums)
    return frozen(indptr[:-1]), frozen(indices[: indptr[n]]), weights[: indptr[n]], sums


def weighted_simple(
    graph: Graph, name: str, meaning: Meaning = "strength", *, directed: bool = False
) -> Graph:
    """Make ``graph.simplified(directed=directed)``, with the attribute `name` merged properly.

    `Graph.simplified` keeps the attributes of the first of several repeated edges. Here `name`
    holds the floats that `weighted_adjacency` gives.
    """
    weights, simple = edge_weights(graph, name, meaning), graph.simplified(directed=directed)
    if simple.n_edges < graph.n_edges:
        indptr, indices, merged = merge_weights(graph, weights, meaning, directed=directed)
        weights = merged[arc_places(simple.edges, indptr, indices)]
    elif name in simple.edge_attributes and simple.edge_attributes[name].dtype == np.float64:
        return simple
    return simple.with_attributes(edges={name: weights})


def arc_places(edges: Int32s, indptr: Int64s, indices: Int32s) -> Int64s:
    """Find where each edge stands in `indices`, from its first end to its second; -1 for a loop."""
    places = np.empty(len(edges), np.int64)
    _locate(frozen(edges), frozen(indptr), frozen(indices), places)
    return places


def grouped_by_node(nodes: Int32s, n: int, step: int = 1) -> tuple[Int64s, Array]:
    """Sort every `step`-th place in `nodes` by its node; give where each starts, and the places."""
    starts, places = np.zeros(n + 2, np.int64), np.empty(len(nodes) // step, np.uint32)
    _counting_sort(frozen(nodes), step, starts, places)
    return starts[:-1], places


def _as_float(value: object) -> float:
    try:
        return float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return np.nan


@kernel
def _locate(edges: Int32s, indptr: Int64s, indices: Int32s, places: Int64s) -> None:
    for e in range(len(edges)):
        places[e] = arc_position(indptr, indices, edges[e, 0], edges[e, 1])


@kernel
def _list_arcs(
    edges: Int32s,
    values: Array,
    both_ways: bool,
    indptr: Int64s,
    indices: Int32s,
    weights: Array,
    sums: Array,
) -> None:
    for e in range(len(edges)):
        u, v = edges[e, 0], edges[e, 1]
        is_link = (u != v) & (values[e] > 0)
        indptr[np.uint64(u + 2)] += is_link & both_ways
        indptr[np.uint64(v + 2)] += is_link
    for v in range(2, len(indptr)):
        indptr[v] += indptr[v - 1]
    for e in range(len(edges)):
        if edges[e, 0] != edges[e, 1] and values[e] > 0:
            for end in range(1 + both_ways):
                after, u = np.uint64(edges[e, 1 - end] + 1), np.uint32(edges[e, end])
                j = np.uint64(indptr[after])
                indices[j], weights[j] = u, values[e]
                indptr[after] += 1
                sums[u] += values[e]


@kernel
def _counting_sort(nodes: Int32s, step: int, starts: Int64s, places: Array) -> None:
    for i in range(len(places)):
        starts[np.uint64(nodes[np.uint64(i * step)] + 2)] += 1
    for v in range(2, len(starts)):
        starts[v] += starts[v - 1]
    for i in range(len(places)):
        after = np.uint64(nodes[np.uint64(i * step)] + 1)
        places[np.uint64(starts[after])] = i * step
        starts[after] += 1


@kernel
def _merge(
    ends: Int32s,
    values: Floats,
    starts: Int64s,
    arcs: Array,
    indptr: Int64s,
    indices: Int32s,
    shortest: bool,
    place: Array,
    weights: Floats,
) -> None:
    """Arc a leads from ``ends[a]`` to ``ends[a ^ 1]``, and belongs to edge ``a // 2``."""
    for u in range(len(place)):
        for j in range(np.uint64(indptr[u]), np.uint64(indptr[u + 1])):
            place[np.uint32(indices[j])] = j
        for i in range(np.uint64(starts[u]), np.uint64(starts[u + 1])):
            v, value = ends[np.uint32(arcs[i] ^ 1)], values[np.uint32(arcs[i] >> 1)]
            if v != u:
                j = place[np.uint32(v)]
                weights[j] = min(weights[j], value) if shortest else weights[j] + value
