"""Any network as a sequence of steps, each a prefix of its nodes and of its edges."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.adjacency import build_adjacency, first_occurrences
from netogeny.core.checks import OneOf, Whole
from netogeny.core.graph import Graph, part_of
from netogeny.core.types import Array, GraphLike, Int64s
from netogeny.growth.clock import as_dates, parse_times, ticks_per_second
from netogeny.io.convert import as_graph
from netogeny.models.sampling.pairs import renumber

Every: TypeAlias = Literal["step", "edge"]

NO_TIMES = "There are no times, so the edges are taken one by one, in their order."
"""What a result says of a network that fails `is_timed`."""


@dataclass(frozen=True)
class History:
    """At `times[i]` there are the first `nodes[i]` nodes and `edges[i]` edges of `graph`.

    `graph` has its nodes renumbered in order of arrival, and keeps their names as labels. Node v
    arrives at `node_times[v]`, and edge e at `edge_times[e]`.
    """

    graph: Graph
    node_times: Array
    edge_times: Array
    times: Array
    nodes: Int64s
    edges: Int64s

    def __len__(self) -> int:
        return len(self.times)

    def snapshot(self, row: int) -> Graph:
        """The network at `times[row]`."""
        whole, n, e = self.graph, int(self.nodes[row]), int(self.edges[row])
        if (n, e) == (whole.n_nodes, whole.n_edges):
            return whole
        return part_of(whole, slice(n), slice(e), whole.edges[:e])

    def spaced(self, points: int) -> "History":
        """Keep `points` rows, the last included, at gaps that widen geometrically."""
        if (points := Whole(1)("points", points)) >= len(self):
            return self
        skipped = np.geomspace(len(self) - points + 1, 1, points)[::-1].round().astype(np.int64)
        rows = skipped - 1 + np.arange(points) if points > 1 else np.array([-1])
        return replace(self, times=self.times[rows], nodes=self.nodes[rows], edges=self.edges[rows])

    def dated(self) -> "History":
        """The same history, with times that look like Unix times read as dates."""
        if (ticks := ticks_per_second(self.times)) is None:
            return self
        nodes, edges, rows = (
            as_dates(times, ticks) for times in (self.node_times, self.edge_times, self.times)
        )
        return replace(self, node_times=nodes, edge_times=edges, times=rows)

    def simple(self, *, directed: bool = False) -> "History":
        """The same rows without loops and repeats, and without direction unless `directed`."""
        whole, directed = self.graph, directed and self.graph.directed
        graph = whole.simplified(directed=True) if directed else whole.simple
        if graph.n_edges == whole.n_edges:
            return replace(self, graph=graph)
        arcs = (
            build_adjacency(whole.n_nodes, whole.edges, both_ways=False)
            if directed
            else whole.adjacency
        )
        kept = np.flatnonzero(first_occurrences(whole.edges, arcs, both_ways=not directed))
        edges = np.searchsorted(kept, self.edges)
        return replace(self, graph=graph, edge_times=self.edge_times[kept], edges=edges)


def history(
    graph: GraphLike,
    *,
    every: Every = "step",
    at: ArrayLike | None = None,
    points: int | None = None,
) -> History:
    """Cut a network into steps, as `snapshots` describes."""
    by_edge = OneOf(("step", "edge"))("every", every) == "edge"
    if at is not None and (by_edge or points is not None):
        raise ValueError("at chooses the rows itself: leave out every and points")
    graph, edge_times = in_edge_order(as_graph(graph))
    node_times, node_edges = _arrivals(graph, edge_times, by_edge)
    if not (_rises(node_times) and _rises(node_edges)):
        order = np.lexsort((node_edges, node_times))
        place = np.empty(graph.n_nodes, np.int32)
        place[order] = np.arange(graph.n_nodes)
        renumber(renumbered := graph.edges.copy(), place)
        graph = part_of(graph, order, slice(None), renumbered)
        node_times, node_edges = node_times[order], node_edges[order]
    if by_edge and graph.n_edges:
        times, edges = edge_times, np.arange(1, graph.n_edges + 1)
        nodes = node_edges.searchsorted(edges)
    else:
        times = (
            _merged(node_times, edge_times) if at is None else _chosen(at, node_times, edge_times)
        )
        nodes, edges = (t.searchsorted(times, "right") for t in (node_times, edge_times))
    steps = History(graph, node_times, edge_times, times, nodes, edges)
    return steps if points is None else steps.spaced(points)


def snapshots(
    graph: GraphLike,
    *,
    every: Every = "step",
    at: ArrayLike | None = None,
    points: int | None = None,
) -> Iterator[Graph]:
    """Iterate over the network as it was after each step.

    A step is a newcomer of a growth model, a distinct time of a timed network, or else one edge.
    A node arrives at its birth or with its first edge; one with neither arrives in the last step.
    A snapshot has its nodes in order of arrival, under their own labels, and takes time in
    proportion to its size.

    Parameters
    ----------
    graph : GraphLike
        A sample of a growth model, a network with times, or any network, taken edge by edge.
    every : {"step", "edge"}, default "step"
        ``"edge"`` stops after every edge, also within a step.
    at : array_like, optional
        Stop at these times only: steps, or the network's own times. Dates serve for Unix times.
    points : int, optional
        Stop this many times only, at gaps that widen geometrically up to the last step.

    Returns
    -------
    iterator of Graph
        The snapshots, earliest first.

    See Also
    --------
    trajectory : Measure the snapshots, much faster than one by one.

    Examples
    --------
    >>> [g.n_nodes for g in snapshots([(0, 1), (2, 3), (1, 2)])]
    [2, 4, 4]
    """
    steps = history(graph, every=every, at=at, points=points)
    return map(steps.snapshot, range(len(steps)))


def is_timed(graph: Graph) -> bool:
    """Whether a network has a history of its own, and not only an order of its edges."""
    return graph.times is not None or graph.births is not None


def in_edge_order(graph: Graph) -> tuple[Graph, Array]:
    """The graph with its edges in order of time, and their times."""
    births, times = graph.births, graph.times
    for name, given in (("births", births), ("times", times)):
        if given is not None and (given.dtype.kind not in "iufmM" or not np.isfinite(given).all()):
            raise ValueError(
                f"{name} must be numbers or dates, none missing or infinite; got {given}"
            )
    if times is not None:
        if births is not None and (births.dtype.kind == "M") != (times.dtype.kind == "M"):
            raise ValueError("births and times must both be dates, or both be numbers")
        return graph, times
    if births is None:
        if "time" in graph.edge_attributes:
            raise ValueError(
                "some edges have no time; fill them in, or give none with time= (--time) to use "
                "the order of the file"
            )
        return graph, np.arange(1, graph.n_edges + 1)
    times = np.maximum(births.take(graph.edges[:, 0]), births.take(graph.edges[:, 1]))
    if _rises(times):
        return graph, times
    order = np.argsort(times, kind="stable")
    return graph.with_edges_at(order), times[order]


def _arrivals(graph: Graph, edge_times: Array, by_edge: bool) -> tuple[Array, Int64s]:
    """When each node arrives, and with which edge if that is needed."""
    births, first = graph.births, np.full(graph.n_nodes, graph.n_edges - 1)
    if not graph.n_edges:
        return np.zeros(graph.n_nodes, edge_times.dtype) if births is None else births, first
    if births is None or graph.times is not None:
        np.minimum.at(first, graph.edges.reshape(-1), np.arange(2 * graph.n_edges) >> 1)
        if births is None:
            return edge_times[first], first
        births = np.where(graph.degrees > 0, np.minimum(births, edge_times[first]), births)
    return births, np.minimum(first, np.searchsorted(edge_times, births)) if by_edge else 0 * first


def _rises(values: Array) -> bool:
    return bool((values[1:] >= values[:-1]).all())


def _distinct(rising: Array) -> Array:
    return np.concatenate([rising[:1], rising[1:][rising[1:] != rising[:-1]]])


def _merged(one: Array, other: Array) -> Array:
    """The distinct times of two rising lists. A stable sort merges them in linear time."""
    return _distinct(np.sort(np.concatenate([_distinct(one), _distinct(other)]), stable=True))


def _chosen(at: ArrayLike, one: Array, other: Array) -> Array:
    span = np.sort(np.concatenate([one[:1], one[-1:], other[:1], other[-1:]]))
    return _distinct(np.sort(parse_times(at, span)))
