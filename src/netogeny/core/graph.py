"""A network as an edge list in time order."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field, fields, replace
from functools import wraps
from inspect import unwrap
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.adjacency import Adjacency, build_adjacency, frozen
from netogeny.core.checks import OneOf, Whole
from netogeny.core.edge_list import checked_column, checked_edges, held_labels
from netogeny.core.export import Exports, distinct_names
from netogeny.core.kernel import kernel
from netogeny.core.limits import MAX_NODES
from netogeny.core.provenance import RULES, Provenance
from netogeny.core.repeats import (
    Repeats,
    count_mutual,
    find_repeats,
    is_mirrored,
    merged_weights,
)
from netogeny.core.result import Shown
from netogeny.core.types import Array, Int32s, Int64s

T = TypeVar("T")


def cached(function: Callable[["Graph"], T]) -> Callable[["Graph"], T]:
    """Compute a function of a graph once, and keep the answer with the graph.

    Unlike `functools.cached_property` on Python 3.11, it holds no lock across graphs.
    """

    @wraps(function)
    def cached_function(graph: "Graph") -> T:
        if function not in graph._cache:
            graph._cache[function] = function(graph)
        return graph._cache[function]

    return cached_function


@dataclass(frozen=True, eq=False, repr=False)
class Graph(Exports, Shown):
    """An immutable network: nodes ``0 .. n_nodes - 1`` and edges in order of arrival.

    Build one with `from_edges`, `read`, `as_graph` or a model's `sample`. Calling the class
    itself checks the same things, but shares the arrays that it is given.

    Attributes
    ----------
    edges
        An (E, 2) int32 array. It may hold loops and repeats; measures use `simple`.
    labels
        The user's name for each node, or None where the numbers are the names.
    times
        When each edge arrived, never decreasing: numbers or ``datetime64``.
    births
        When each node arrived. Growth models set it, with no `times`: an edge then arrives
        with its younger end. Without it, a node arrives with its first edge.
    sides
        For a bipartite network, whether each node is on the second side.
    node_attributes, edge_attributes
        Named arrays with one entry for each node or edge. An edge attribute counts as a weight
        only where a function's `weight` argument names it.
    projected_from
        For a projection, the bipartite graph whose first side holds these nodes, in order.
    provenance
        Where the data came from and what was done to them.
    """

    view = "drawing"

    _cache: dict[Any, Any] = field(default_factory=dict, init=False)

    @classmethod
    def from_edges(
        cls,
        edges: ArrayLike,
        n: int | None = None,
        directed: bool = False,
        *,
        times: ArrayLike | None = None,
        **details: Any,
    ) -> "Graph":
        """Make a graph from a copy of pairs of node numbers, put in order of `times` if given.

        `n` defaults to one more than the largest number. `details` are the other attributes of
        `Graph`. For pairs of names, or ids with gaps, use `as_graph`.

        Examples
        --------
        >>> Graph.from_edges([(0, 1), (1, 2)], n=4)
        <Graph: 4 nodes, 2 edges>
        """
        pairs = checked_edges(np.array(edges), MAX_NODES if n is None else Whole(0)("n", n))
        n = int(pairs.max(initial=-1)) + 1 if n is None else n
        graph = cls(n, pairs, directed=directed, **details)
        if times is None:
            return graph
        when = checked_column("times", times, len(pairs))
        order = np.argsort(when, kind="stable")
        return with_parts(graph.with_edges_at(order), times=when[order])

    @property
    @cached
    def degrees(self) -> Int64s:
        """Edge ends at each node, in and out together. A loop adds 2."""
        return _count_ends(self, 0, 2)

    @property
    def out_degrees(self) -> Int64s:
        return _count_ends(self, 0, 1) if self.directed else self.degrees

    @property
    def in_degrees(self) -> Int64s:
        return _count_ends(self, 1, 2) if self.directed else self.degrees

    @property
    @cached
    def adjacency(self) -> Adjacency:
        """Sorted neighbours in the simple undirected graph."""
        return build_adjacency(self.n_nodes, self.edges, both_ways=True)

    @property
    def successors(self) -> Adjacency:
        """The distinct nodes that each node links to, sorted: `adjacency` if undirected."""
        return _successors(self) if self.directed else self.adjacency

    @property
    def predecessors(self) -> Adjacency:
        """The distinct nodes that link to each node, sorted: `adjacency` if undirected."""
        return _predecessors(self) if self.directed else self.adjacency

    @property
    def simple(self) -> "Graph":
        """The simple undirected graph, on which every measure is taken."""
        if not self.directed and len(self.adjacency.indices) == 2 * self.n_edges:
            return self
        return _simple(self)

    def simplified(self, *, directed: bool = False, repeats: str | None = None) -> "Graph":
        """Drop loops and merge the edges that join the same nodes, counting both in `provenance`.

        A merged edge has the place, time and attributes of the first, except for ``weight``.
        Where every pair is listed in both directions with the same weight, the second direction
        only restates the first, and adds nothing to it.

        Parameters
        ----------
        directed : bool
            Whether a directed graph stays so.
        repeats : {"sum", "count", "mean", "min", "max", "first", "last"}, optional
            What a merged edge weighs. By default weights are summed. Given as ``"sum"``, the
            repeats of a graph without weights are also counted into a new ``weight``.

        Returns
        -------
        Graph
            The simple graph, which is this one if there is nothing to change.

        Examples
        --------
        >>> calls = Graph.from_edges([(0, 1), (1, 2), (0, 1)])
        >>> calls.simplified(repeats="sum").edge_attributes["weight"]
        array([2, 1])
        """
        if repeats is not None:
            OneOf(RULES)("repeats", repeats)
        directed = directed and self.directed
        edges, before = self.edges, self.provenance
        arcs = self.successors if directed else self.adjacency
        lost = self.n_edges - len(arcs.indices) // (1 if directed else 2)
        if not lost and directed == self.directed:
            return self
        ignored = before.direction_ignored or directed != self.directed
        after, kept = replace(before, direction_ignored=ignored), self
        if lost:
            ends = self.out_degrees if directed else self.degrees
            found = find_repeats(edges, arcs, ends, directed=directed)
            kept, after = _merged(self, found, repeats, after)
        result = with_parts(
            kept, directed=directed, provenance=after, projected_from=self.projected_from
        )
        result._cache[_SUCCESSORS if directed else _ADJACENCY] = arcs
        return result

    def with_edges_at(self, index: slice | Array) -> "Graph":
        """The same nodes with the edges that a slice, mask or index array picks."""
        # Each edge is picked as one 64-bit word, which is several times as fast as picking rows.
        words = self.edges.view(np.int64)[:, 0][index]
        edges = np.ascontiguousarray(words).view(np.int32).reshape(-1, 2)
        return part_of(self, slice(self.n_nodes), index, edges)

    def subgraph(self, keep: ArrayLike) -> "Graph":
        """The nodes that a mask or index array picks, renumbered in order, and their edges."""
        inside = np.zeros(self.n_nodes, np.bool_)
        try:
            inside[picked if (picked := np.asarray(keep)).size else []] = True
        except IndexError as error:
            raise ValueError(f"keep must be a mask or numbers of the nodes; {error}") from None
        nodes, number = inside.nonzero()[0], np.full(self.n_nodes, -1, np.int32)
        number[nodes] = np.arange(len(nodes))
        edges, kept = np.empty(self.edges.shape, np.int32), np.empty(self.n_edges, np.int32)
        count = _restrict(self.edges, number, edges, kept)
        edges.resize((count, 2), refcheck=False)
        return part_of(self, nodes, kept[:count], edges)

    def with_attributes(
        self,
        *,
        nodes: Mapping[str, ArrayLike] | None = None,
        edges: Mapping[str, ArrayLike] | None = None,
    ) -> "Graph":
        """Make a new graph that also has these attributes, in place of any of the same names.

        Examples
        --------
        >>> path = Graph.from_edges([(0, 1), (1, 2)])
        >>> path.with_attributes(edges={"length": [3, 4]}).edge_attributes["length"]
        array([3, 4])
        """
        return with_parts(
            self,
            node_attributes={**self.node_attributes, **_copied(nodes or {})},
            edge_attributes={**self.edge_attributes, **_copied(edges or {})},
        )

    def by_label(self, values: ArrayLike) -> dict[Any, Any]:
        """Turn one value a node into a dictionary from each node's label to its value.

        Where the two sides of a bipartite graph share a label, keys begin ``left:`` or ``right:``.
        """
        column = checked_column("values", values, self.n_nodes)
        return dict(zip(distinct_names(self).tolist(), column.tolist(), strict=True))

    def __repr__(self) -> str:
        kinds = {
            "directed": self.directed,
            "bipartite": self.sides is not None,
            "timed": self.times is not None,
        }
        extra = "".join(f", {kind}" for kind, holds in kinds.items() if holds)
        return f"<Graph: {self.n_nodes:,} nodes, {self.n_edges:,} edges{extra}>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _PARTS}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(Graph(**state)))


@cached
def _successors(graph: Graph) -> Adjacency:
    return build_adjacency(graph.n_nodes, graph.edges, both_ways=False)


@cached
def _predecessors(graph: Graph) -> Adjacency:
    return build_adjacency(graph.n_nodes, graph.edges, both_ways=False, reverse=True)


_PARTS = [part.name for part in fields(Graph) if part.init]
# The keys of the lists of neighbours in a graph's cache.
_LISTS = _ADJACENCY, _SUCCESSORS, _ = [
    *map(unwrap, (vars(Graph)["adjacency"].fget, _successors, _predecessors))
]


def with_parts(graph: Graph, **parts: Any) -> Graph:
    """As `dataclasses.replace`, which would spell out lazy labels."""
    return Graph(**{name: vars(graph)[name] for name in _PARTS} | parts)


def with_record(graph: Graph, provenance: Provenance) -> Graph:
    """The same graph with another provenance. Its arrays need no new check, nor a new adjacency."""
    twin = object.__new__(Graph)
    cache = {key: graph._cache[key] for key in _LISTS if key in graph._cache}
    vars(twin).update(vars(graph), provenance=provenance, _cache=cache)
    return twin


def part_of(graph: Graph, nodes: slice | Int64s, rows: slice | Array, edges: Int32s) -> Graph:
    """Keep the `nodes`, in that order, and the `edges` in those `rows`, given as renumbered."""
    labels, births, sides, times = held_labels(graph), graph.births, graph.sides, graph.times
    own_numbers = None if isinstance(nodes, slice) else nodes
    return Graph(
        nodes.stop if isinstance(nodes, slice) else len(nodes),
        edges,
        directed=graph.directed,
        labels=own_numbers if labels is None else labels[nodes],
        times=None if times is None else times[rows],
        births=None if births is None else births[nodes],
        sides=None if sides is None else sides[nodes],
        node_attributes={name: values[nodes] for name, values in graph.node_attributes.items()},
        edge_attributes={name: values[rows] for name, values in graph.edge_attributes.items()},
        provenance=graph.provenance,
    )


def _merged(
    graph: Graph, found: Repeats, rule: str | None, record: Provenance
) -> tuple[Graph, Provenance]:
    """Take the loops and the repeats that were `found` out of a graph, and add to its record."""
    kept = graph.edges[:, 0] != graph.edges[:, 1]
    loops = graph.n_edges - int(np.count_nonzero(kept))
    kept[found.rows] = False
    mutual = count_mutual(found) if graph.directed or record.direction_unstated else 0
    weights = graph.edge_attributes.get("weight")
    if rule == "count" or (rule == "sum" and weights is None and len(found.rows) > mutual):
        weights, rule = np.broadcast_to(1, graph.n_edges), "count"
    if len(found.rows) and weights is not None and weights.dtype.kind in "biuf":
        rows, firsts, rule = found.rows, found.firsts, rule or "sum"
        if mutual == np.count_nonzero(kept) and is_mirrored(found, weights, kept):
            rows, firsts = rows[~found.reversed], firsts[~found.reversed]
        if len(rows):
            merged = merged_weights(weights, rows, firsts, rule)
            # A column such as "count", which a reader also gave as the weight, stays equal to it.
            alike = (
                item for item in graph.edge_attributes.items() if item[1].dtype == weights.dtype
            )
            names = [name for name, values in alike if np.array_equal(values, weights)]
            changed = dict.fromkeys(["weight", *(names if rule != "count" else ())], merged)
            graph = with_parts(graph, edge_attributes={**graph.edge_attributes, **changed})
            record = replace(record, weight_rule="count" if record.weight_is_count else rule)
    return graph.with_edges_at(kept), replace(
        record,
        loops_dropped=record.loops_dropped + loops,
        repeats_merged=record.repeats_merged + len(found.rows),
        mutual_pairs=record.mutual_pairs + mutual,
    )


@cached
def _simple(graph: Graph) -> Graph:
    return graph.simplified()


def _copied(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {name: copy(values) for name, values in attributes.items()}


def _count_ends(graph: Graph, first_column: int, stop_column: int) -> Int64s:
    counts = np.zeros(graph.n_nodes, np.int32 if graph.n_edges < 2**30 else np.int64)
    _tally(graph.edges, first_column, stop_column, counts)
    return frozen(counts.astype(np.int64))


@kernel
def _tally(edges: Int32s, first_column: int, stop_column: int, counts: Array) -> None:
    for e in range(len(edges)):
        for column in range(first_column, stop_column):
            counts[np.uint32(edges[e, column])] += 1


@kernel
def _restrict(edges: Int32s, number: Int32s, renumbered: Int32s, kept: Int32s) -> int:
    count = np.uint64(0)
    for e in range(len(edges)):
        u, v = number[np.uint32(edges[e, 0])], number[np.uint32(edges[e, 1])]
        renumbered[count, 0], renumbered[count, 1], kept[count] = u, v, e
        count += np.uint64(u | v >= 0)
    return int(count)
