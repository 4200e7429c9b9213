"""A multigraph whose nodes stand for sets of nodes, as the blocks of a partition do."""

from typing import NamedTuple, TypeAlias

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.types import Int32s, Int64s

# Kernels widen integers to 64 bits before a call, so that each callee is compiled only once.
Integer: TypeAlias = int | np.int64

# The columns of `Multigraph.totals`.
SIZE, DEGREE, LOOPS = 0, 1, 2


class Multigraph(NamedTuple):
    """Two sparse rows for each node, and its totals.

    Row ``2 * v`` counts the edges from ``v`` to each other node. Row ``2 * v + 1`` counts its
    members in each of `classes`, one for each distinct degree. `totals` has the number of members,
    of edge ends, and of the ends of edges between members. The upper levels of a hierarchy do not
    model degrees, which `classes` of 0 marks.
    """

    indptr: Int64s
    columns: Int32s
    counts: Int32s
    totals: Int64s
    classes: int

    @property
    def n(self) -> int:
        """The number of nodes."""
        return len(self.totals)


def of_graph(graph: Graph) -> Multigraph:
    """Give the simple undirected graph, each node standing for itself."""
    indptr, indices = graph.adjacency
    degrees = np.diff(indptr)
    distinct, degree_class = np.unique(degrees, return_inverse=True)
    lengths = np.column_stack([degrees, np.ones_like(degrees)])
    columns = np.insert(indices, indptr[1:], degree_class)
    totals = np.column_stack([np.ones_like(degrees), degrees, np.zeros_like(degrees)])
    rows = np.concatenate([[0], lengths.cumsum()])
    return Multigraph(rows, columns, np.ones_like(columns), totals, len(distinct))


def next_level(blocks: Multigraph) -> Multigraph:
    """Make each block a node of the level above, where it counts as one and has no degree class."""
    totals = blocks.totals.copy()
    totals[:, SIZE] = 1
    return Multigraph(blocks.indptr, blocks.columns, blocks.counts, totals, 0)


def contract(graph: Multigraph, block: Int32s, count: int) -> Multigraph:
    """Merge the nodes of each block, numbered from 0 to ``count - 1``, into one."""
    room = min(len(graph.columns), count * (count + graph.classes)) + 1
    indptr, totals = np.zeros(2 * count + 1, np.int64), np.zeros((count, 3), np.int64)
    columns, counts = np.empty(room, np.int32), np.empty(room, np.int32)
    merged = Multigraph(indptr, columns, counts, totals, graph.classes)
    members = np.full(count + graph.n, -1, np.int32)
    _contract(graph, block, merged, members, np.zeros(max(count, graph.classes), np.int32))
    return Multigraph(indptr, columns[: indptr[-1]], counts[: indptr[-1]], totals, graph.classes)


@kernel
def _contract(
    graph: Multigraph, block: Int32s, merged: Multigraph, members: Int32s, tally: Int32s
) -> None:
    """Fill `merged`. `members` holds linked lists: each block's head, then each node's next."""
    indptr, columns, counts, totals, classes = graph
    new_indptr, new_columns, new_counts, new_totals, _ = merged
    count, filled = len(new_totals), 0
    for v in range(len(block) - 1, -1, -1):
        members[count + v], members[block[v]] = members[block[v]], v
        for column in range(3):
            new_totals[block[v], column] += totals[v, column]
    for row in range(2 * count):
        r, of_degrees = row >> 1, row & 1
        v = -1 if of_degrees and not classes else members[r]
        while v >= 0:
            first = 2 * v + of_degrees
            for j in range(np.uint64(indptr[first]), np.uint64(indptr[first + 1])):
                t = np.uint32(columns[j] if of_degrees else block[np.uint32(columns[j])])
                new_columns[np.uint64(filled)] = t
                filled += (tally[t] == 0) & ((t != r) | of_degrees)
                tally[t] += counts[j]
            v = members[count + v]
        if not of_degrees:
            new_totals[r, LOOPS] += tally[r]
            tally[r] = 0
        for j in range(np.uint64(new_indptr[row]), np.uint64(filled)):
            t = np.uint32(new_columns[j])
            new_counts[j], tally[t] = tally[t], 0
        new_indptr[row + 1] = filled
