"""Scores of unlinked pairs: for given pairs, and the highest among all of them.

Nodes are renumbered by falling degree, ties at random. A search can then stop at the first node
too poorly connected to beat the pairs in hand, and the order of a file decides no tie.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from netogeny.core.adjacency import arc_position
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Array, Bools, Floats, Int32s, Int64s
from netogeny.measures.degrees import degrees
from netogeny.measures.weighted_adjacency import arc_places
from netogeny.models.blocks.base import edges_between, find_blocks
from netogeny.structure.detours import detours

METHODS = (
    *("preferential attachment", "common neighbours", "Adamic-Adar"),
    *("block model", "shortest path"),
)
DEGREES, PATHS, WEIGHTED_PATHS, BLOCKS, DISTANCE = range(len(METHODS))
# Nodes on different sides share no neighbours, so paths of three edges stand in for those of two.
BIPARTITE_METHODS = (
    METHODS[DEGREES],
    "paths of three",
    "weighted paths of three",
    *METHODS[BLOCKS:],
)

# The arcs that the search for one shortest path may follow. That reaches far where space matters.
_PATH_WORK = 500
# Steps that one search for the highest scores may take: for each edge, and at the least.
_SEARCH_STEPS_PER_EDGE, _SEARCH_STEPS = 50, 10**8
# Marking this many neighbours costs about as much as one binary search.
_MARKS_PER_SEARCH = 16


class Best(NamedTuple):
    """Pairs by falling score, and whether every pair that could be among them was tried."""

    pairs: Int32s
    scores: Floats
    exact: bool


class _Products(NamedTuple):
    """Scores ``factor * k_u * k_v``, with one factor for each pair of blocks ``r >= s``."""

    block: Int32s
    r: Int64s
    s: Int64s
    factor: Floats


class Scorer:
    """The methods on one graph. `node` gives the original number of each of its nodes."""

    def __init__(self, whole: Graph, edges: Int32s, rng: np.random.Generator) -> None:
        n, self._rng = whole.n_nodes, rng
        order = rng.permutation(n)
        self.node = order[np.argsort(-Graph(n, edges).degrees[order], kind="stable")]
        self.place = np.empty(n, np.int32)
        self.place[self.node] = np.arange(n)
        sides = None if whole.sides is None else whole.sides[self.node]
        self.graph = Graph(n, self.place.take(edges), sides=sides)
        self.k, self._far = degrees(self.graph), sides is not None
        self.methods = BIPARTITE_METHODS if self._far else METHODS
        self._weights = {PATHS: np.ones(n), WEIGHTED_PATHS: 1 / np.log(np.maximum(self.k, 2))}

    def scores(self, pairs: Int32s) -> Floats:
        """Score pairs by each method, a row a method."""
        product, paths, weighted = self.local_scores(pairs)
        block, r, s, factor = self._blocks
        a, b = block.take(pairs).astype(np.int64).T
        cells, wanted = r << 32 | s, np.maximum(a, b) << 32 | np.minimum(a, b)
        at = np.minimum(cells.searchsorted(wanted), len(cells) - 1)
        blocks = product * factor[at] * (cells[at] == wanted)
        # A pair with no short paths scores 1 over its distance, or 0 if that is out of reach.
        # A hub is not searched from, and is taken to be as near as it can be.
        length = np.full(len(pairs), 3 + 2 * self._far)
        sought = np.flatnonzero((paths == 0) & (self.k[pairs].sum(axis=1) <= _PATH_WORK))
        length[sought] = detours(self.graph, pairs[sought], _PATH_WORK, _PATH_WORK)[0]
        nearness = np.maximum(paths, (length > 0) / np.maximum(length, 2))
        return np.array([product, paths, weighted, blocks, nearness])

    def local_scores(self, pairs: Int32s) -> Floats:
        """Score pairs by the first three methods, which look no further than neighbours."""
        found, pairs = np.zeros((3, len(pairs))), np.array(pairs, np.int32, order="C")
        found[DEGREES] = self.k[pairs[:, 0]] * self.k[pairs[:, 1]]
        weight, marks = self._weights[WEIGHTED_PATHS], np.full(self.graph.n_nodes, -1, np.int32)
        _count_paths(*self.graph.adjacency, weight, self._far, pairs, marks, *found[PATHS:])
        # Sums that differ only by the order of their terms must tie.
        found[WEIGHTED_PATHS] = found[WEIGHTED_PATHS].round(9)
        return found

    def steps(self, pairs: Int32s) -> float:
        """Estimate the mean work of scoring one of these pairs."""
        less = np.minimum(self.k[pairs[:, 0]], self.k[pairs[:, 1]])
        more = np.maximum(self.k[pairs[:, 0]], self.k[pairs[:, 1]])
        typical = self.k @ self.k / self.k.sum()
        paths = less * np.log2(1 + more) * (np.minimum(more, typical) if self._far else 1)
        return float(paths.mean()) + _PATH_WORK

    def best(self, method: int, count: int) -> Best:
        """Find the `count` unlinked pairs that score highest, or all that score above 0.

        The pairs that are nearest by `DISTANCE` are those with most `PATHS`, so ask for those.
        """
        scores, keys = np.zeros(count), np.zeros(count, np.int64)
        n, adjacency, exact = self.graph.n_nodes, self.graph.adjacency, True
        if method in self._weights:
            steps = max(_SEARCH_STEPS, _SEARCH_STEPS_PER_EDGE * self.graph.n_edges)
            tallies, reached = np.zeros((2, n)), np.empty((2, n + 1), np.int64)
            weight = self._weights[method]
            exact = _best_by_paths(
                *adjacency, weight, self._far, steps, tallies, reached, scores, keys
            )
        else:
            block, r, s, factor = self._blocks if method == BLOCKS else self._one_block()
            members = np.argsort(block, kind="stable")
            start = np.append(0, np.cumsum(np.bincount(block)))
            highest = factor * self.k[members[start[r]]] * self.k[members[start[s]]]
            order = np.argsort(-highest, kind="stable")  # Other sorts break ties by processor.
            spans = np.column_stack([start[r], start[r + 1], start[s], start[s + 1]])[order]
            _best_by_products(*adjacency, members, spans, factor[order], scores, keys)
        order = np.lexsort((keys, -scores))[: np.count_nonzero(scores)]
        pairs = np.column_stack([keys[order] >> 32, keys[order] & (2**32 - 1)]).astype(np.int32)
        return Best(pairs, scores[order], exact)

    def _one_block(self) -> _Products:
        sides = self.graph.sides
        block = np.zeros(self.graph.n_nodes, np.int32) if sides is None else sides.astype(np.int32)
        return _Products(block, np.array([int(self._far)]), np.array([0]), np.ones(1))

    @cached_property
    def _blocks(self) -> _Products:
        """The mean edges between two nodes in the fitted degree-corrected block model."""
        block = find_blocks(self.graph, None, self._rng)
        r, s, counts = edges_between(self.graph, block)
        ends = np.bincount(block, self.k)
        return _Products(block, r, s, counts * (1 + (r == s)) / (ends[r] * ends[s]))


def linked(graph: Graph, pairs: Int32s) -> Bools:
    """Mark the pairs of nodes that are edges."""
    return arc_places(np.ascontiguousarray(pairs, np.int32), *graph.adjacency) >= 0


@no_refcounts
@kernel
def _count_paths(
    indptr: Int64s,
    indices: Int32s,
    weight: Floats,
    far: bool,
    pairs: Int32s,
    marks: Int32s,
    plain: Floats,
    weighted: Floats,
) -> None:
    """Count paths of two edges, or of three if `far`, walking only the shorter of two lists.

    The longer one is searched, unless it is the hub's and short enough to be worth marking.
    """
    marked = -1
    for i in range(len(pairs)):
        hub, u = min(pairs[i, 0], pairs[i, 1]), max(pairs[i, 0], pairs[i, 1])
        k = indptr[u + 1] - indptr[u]
        if indptr[hub + 1] - indptr[hub] < _MARKS_PER_SEARCH * k:
            marked = hub
            for j in range(np.uint64(indptr[hub]), np.uint64(indptr[hub + 1])):
                marks[np.uint32(indices[j])] = hub
        count, total = 0, 0.0
        for step in range(k if far else 1):
            a = indices[indptr[u] + step] if far else u
            long, short, by_way = min(a, hub), max(a, hub), weight[a] if far else 1.0
            for j in range(np.uint64(indptr[short]), np.uint64(indptr[short + 1])):
                w = np.uint32(indices[j])
                if long == marked:
                    shared = marks[w] == long
                else:
                    shared = arc_position(indptr, indices, long, indices[j]) >= 0
                count += shared
                total += shared * by_way * weight[w]
        plain[i], weighted[i] = count, total


@no_refcounts
@kernel
def _keep(scores: Floats, keys: Int64s, score: float, key: int) -> None:
    """Put a pair in place of the lowest of a heap."""
    at = 0
    while 2 * at + 1 < len(scores):
        child = 2 * at + 1
        child += child + 1 < len(scores) and scores[child + 1] < scores[child]
        if scores[child] >= score:
            break
        scores[at], keys[at], at = scores[child], keys[child], child
    scores[at], keys[at] = score, key


@no_refcounts
@kernel
def _best_by_products(
    indptr: Int64s,
    indices: Int32s,
    members: Int64s,
    spans: Int64s,
    factor: Floats,
    scores: Floats,
    keys: Int64s,
) -> None:
    for cell in range(len(spans)):
        within = spans[cell, 0] == spans[cell, 2]
        for i in range(spans[cell, 0], spans[cell, 1]):
            u, tried = members[i], False
            for j in range(spans[cell, 2], i if within else spans[cell, 3]):
                v = members[j]
                score = factor[cell] * ((indptr[u + 1] - indptr[u]) * (indptr[v + 1] - indptr[v]))
                if score <= scores[0]:
                    break
                tried = True
                if arc_position(indptr, indices, u, v) < 0:
                    _keep(scores, keys, score, v << 32 | u)
            if not tried and i > spans[cell, 0]:
                break


@no_refcounts
@kernel
def _best_by_paths(
    indptr: Int64s,
    indices: Int32s,
    weight: Floats,
    far: bool,
    steps: int,
    tallies: Floats,
    reached: Array,
    scores: Floats,
    keys: Int64s,
) -> bool:
    """Spread from each node to those before it. Say whether `steps` were enough for all."""
    n, last = len(weight), int(far)
    for u in range(n):
        bound = 0.0
        for j in range(indptr[u], indptr[u + 1]):
            a = indices[j]
            # No node weighs over 1 / ln 2.
            bound += weight[a] * (1.45 * (indptr[a + 1] - indptr[a] - 1) if far else 1.0)
        if bound <= scores[0] * (1 + 1e-12):
            continue
        if steps < 0:
            return False
        count = indptr[u + 1] - indptr[u]
        for level in range(last + 1):
            tally, front, filled = tallies[level], reached[level], 0
            limit = u if level == last else n
            for i in range(count):
                if level == 0:
                    a = np.int64(indices[indptr[u] + i])
                    amount = weight[a]
                else:
                    a = reached[0, i]
                    amount, tallies[0, a] = tallies[0, a] * weight[a], 0
                for j in range(np.uint64(indptr[a]), np.uint64(indptr[a + 1])):
                    v = np.uint32(indices[j])
                    if v >= limit:
                        break
                    front[np.uint64(filled)] = v
                    filled += tally[v] == 0
                    tally[v] += amount
                    steps -= 1
            count = filled
        for i in range(count):
            w = reached[last, i]
            score, tallies[last, w] = tallies[last, w], 0
            if score > scores[0] and arc_position(indptr, indices, u, w) < 0:
                _keep(scores, keys, score, w << 32 | u)
    return True
