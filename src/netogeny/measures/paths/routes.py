"""The arcs that paths may follow, with their lengths and direction."""

from typing import NamedTuple

import numpy as np

from netogeny.core.adjacency import Adjacency, build_adjacency, frozen
from netogeny.core.checks import FLAG
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.types import Bools, Floats, Int32s, Int64s
from netogeny.measures.paths.search_graph import SearchGraph
from netogeny.measures.weighted_adjacency import (
    edge_weights,
    merge_weights,
    require_one_meaning,
    weighted_adjacency,
    without_zeros,
)

_NO_LENGTHS = frozen(np.empty(0))


class Routes(NamedTuple):
    """The lists of the neighbours that each node of `graph` can step to.

    `lengths` has one entry for each of `indices`, or is empty where every step counts 1.
    """

    graph: Graph
    indptr: Int64s
    indices: Int32s
    lengths: Floats
    directed: bool

    @classmethod
    def of(
        cls,
        graph: Graph,
        weight: str | None = None,
        strength: str | None = None,
        directed: bool = False,
    ) -> "Routes":
        """Take the attribute `weight` as the lengths, or the reciprocal of `strength`.

        An edge of strength 0 cannot be crossed, and is left out of `graph`.
        """
        directed = FLAG("directed", directed) and graph.directed
        require_one_meaning(weight, strength)
        if weight is not None:
            indptr, indices, lengths = weighted_adjacency(
                graph, weight, "length", directed=directed
            )
        elif strength is not None:
            graph, values = without_zeros(graph, edge_weights(graph, strength))
            indptr, indices, strengths = merge_weights(graph, values, directed=directed)
            with np.errstate(over="ignore"):
                lengths = frozen(1 / strengths)
        else:
            indptr, indices = graph.successors if directed else graph.adjacency
            lengths = _NO_LENGTHS
        low, high = lengths.min(initial=1, where=lengths > 0), lengths.max(initial=1)
        if not 1e-100 <= low <= high <= 1e100:  # Their squares are summed for standard errors.
            raise ValueError(
                f"{weight or strength!r} gives a length of {high if high > 1e100 else low:g}; "
                "other than 0, lengths must lie between 1e-100 and 1e+100"
            )
        return cls(graph, indptr, indices, lengths, directed)

    @property
    def weighted(self) -> bool:
        return len(self.lengths) > 0

    @property
    def plain(self) -> bool:
        """Whether paths are those of the simple undirected graph, or there is no edge to follow."""
        return not (self.weighted or self.directed) or not len(self.indices)

    def among(self, inside: Bools, *, with_places: bool = False) -> "Arcs":
        """Renumber the nodes that `inside` marks for searching, and keep the arcs between them."""
        nodes = SearchGraph.of(self.graph, inside)
        if self.plain and not with_places:
            return Arcs(nodes, nodes.indptr, nodes.indices, _NO_LENGTHS, np.empty(0, int), False)
        number = np.full(self.graph.n_nodes, -1, np.int32)
        number[nodes.original] = np.arange(nodes.n)
        indptr, indices = np.empty(nodes.n + 1, np.int64), np.empty_like(self.indices)
        places = np.empty(len(indices), np.int64)
        _relist(self.indptr, self.indices, nodes.original, number, indptr, indices, places)
        indices, places = indices[: indptr[-1]], places[: indptr[-1]]
        lengths = frozen(self.lengths[places]) if self.weighted else _NO_LENGTHS
        return Arcs(nodes, frozen(indptr), frozen(indices), lengths, places, self.directed)


class Arcs(NamedTuple):
    """`Routes` in the numbering of `nodes`. `places`, if asked for, has each arc's old place."""

    nodes: SearchGraph
    indptr: Int64s
    indices: Int32s
    lengths: Floats
    places: Int64s
    directed: bool

    def one_way(self) -> tuple[Adjacency, Adjacency] | None:
        """Give the lists of out-neighbours and of in-neighbours, or None if they are the same."""
        if not self.directed:
            return None
        backwards = np.column_stack([self.indices, tails_of(self.indptr)])
        into = build_adjacency(self.nodes.n, backwards, both_ways=False)
        return Adjacency(self.indptr, self.indices), into


def tails_of(indptr: Int64s) -> Int32s:
    """Give the node that each entry of some neighbour lists belongs to."""
    return np.arange(len(indptr) - 1, dtype=np.int32).repeat(np.diff(indptr))


@kernel
def _relist(
    indptr: Int64s,
    indices: Int32s,
    original: Int32s,
    number: Int32s,
    new_indptr: Int64s,
    new_indices: Int32s,
    places: Int64s,
) -> None:
    kept = 0
    for v in range(len(original)):
        new_indptr[v] = kept
        for j in range(indptr[original[v]], indptr[original[v] + 1]):
            if number[indices[j]] >= 0:
                new_indices[kept], places[kept] = number[indices[j]], j
                kept += 1
    new_indptr[len(original)] = kept
