"""Shortest-path lengths on the largest component: exact, or from sampled sources."""

import math
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from netogeny.core.checks import OneOf, Whole
from netogeny.core.graph import Graph, cached
from netogeny.core.kernel import kernel
from netogeny.core.lanes import LANES
from netogeny.core.parallel import parallel_map
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import ratio
from netogeny.core.types import Bools, Floats, GraphLike, Int32s, Int64s, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.connectivity import component_sizes, components, giant_nodes
from netogeny.measures.paths.search import FEWEST_VISITS, SEARCH_BYTES, Search, added, grouped
from netogeny.measures.paths.search_graph import SearchGraph, giant_search_graph
from netogeny.measures.registry import register_measure

if TYPE_CHECKING:
    import polars as pl

_FEWEST_SOURCES = 16
# A part of the network that draws this many sources on average may well draw under two.
_REMOTE = 3


@dataclass(frozen=True)
class Distances(Result):
    """Distances between the `nodes` of the largest component, searched from `sources` of them.

    `shares[d]` is the share of pairs at distance d. Unless `exact`, `mean` is an unbiased
    estimate with a `standard_error`, and `diameter` is a lower bound.
    """

    view = "measures"

    nodes: int
    sources: int
    exact: bool
    mean: float
    standard_error: float
    diameter: float
    shares: Floats

    @property
    def table(self) -> "pl.DataFrame":
        """Columns `distance` and `share`."""
        import polars as pl

        return pl.DataFrame({"distance": np.arange(len(self.shares)), "share": self.shares})[1:]


def distances(graph: GraphLike, *, sources: int | None = None, rng: Seed = None) -> Distances:
    """Give the distribution of distances within the largest component.

    It is exact unless `sources` asks for searches from only that many random nodes (16 or more).
    Takes O(sources * (n + E)) time, with up to 512 sources sharing one pass, and O(n + E) memory.

    Examples
    --------
    >>> distances([(0, 1), (1, 2), (2, 3)]).table.rows()[0]
    (1, 0.5)
    """
    graph = as_graph(graph)
    n = giant_nodes(graph)
    sources = n if sources is None else min(n, Whole(_FEWEST_SOURCES)("sources", sources))
    if n < 2:
        return Distances(n, n, True, math.nan, math.nan, 0 if n else math.nan, np.zeros(n))
    if sources == n:
        pairs = _from_all(graph).pairs()
        mean, error = _total_length(pairs) / (n * (n - 1)), 0.0
    else:
        drawn = as_generator(rng).choice(n, sources, replace=False).astype(np.int32)
        count = -(-sources // LANES)
        batches = np.array_split(drawn, count) if count > 1 else [drawn]
        found = parallel_map(
            partial(_estimate, giant_search_graph(graph)), batches, memory=SEARCH_BYTES * n
        )
        counts, means, variances = zip(*found, strict=True)
        pairs, mean, error = added(counts), sum(means) / count, math.sqrt(sum(variances)) / count
    pairs[0] = 0
    return Distances(n, sources, sources == n, mean, error, len(pairs) - 1, pairs / pairs.sum())


def mean_distance(graph: GraphLike, *, over: Literal["largest", "connected"] = "largest") -> float:
    """Average the distance exactly over the pairs of distinct nodes of the largest component.

    With ``over="connected"`` it is over the connected pairs of all components, as in igraph.
    NaN where there is no such pair. Trees that hang from the network are folded away in linear
    time; the rest takes O(n * E) at worst. On millions of nodes, sample with `distances`.

    Examples
    --------
    >>> mean_distance([(0, 1), (0, 2), (0, 3), (0, 4)])
    1.6
    """
    graph = as_graph(graph)
    whole = OneOf(("largest", "connected"))("over", over) == "connected"
    sizes = component_sizes(graph)[: None if whole else 1]
    length, core = _folded(graph, whole) if whole else _folded_giant(graph)
    if core.work:
        length += _total_length(core.pairs())
    return ratio(length, int(sizes.dot(sizes - 1)))


def exact_work(graph: Graph, *, mean_only: bool = False) -> float:
    """Estimate the visits to nodes and arcs that exact `distances` or `mean_distance` makes."""
    return (_folded_giant(graph)[1] if mean_only else _from_all(graph)).work


def affordable_sources(graph: Graph, work: float, most: int = 2 * LANES) -> int | None:
    """Say how many sources `work` visits pay for, up to `most`, or None if they pay for all."""
    renumbered = giant_search_graph(graph)
    at_least = renumbered.n / LANES * (renumbered.n + len(renumbered.indices)) * FEWEST_VISITS
    if renumbered.n <= LANES or (at_least <= work and exact_work(graph) <= work):
        return None
    for count in (most >> halvings for halvings in range(most.bit_length())):
        scattered = np.linspace(0, renumbered.n - 1, min(count, LANES)).astype(np.int32)
        needed = Search(renumbered, scattered).work * max(1, count / LANES)
        if count <= 2 * _FEWEST_SOURCES or needed <= work:
            break
    return count


@register_measure("mean_distance")
def _mean_distance(graph: Graph, sources: int | None, rng: Seed) -> float:
    if sources is None:
        return mean_distance(graph)
    return distances(graph, sources=sources, rng=rng).mean


@cached
def _from_all(graph: Graph) -> Search:
    return Search(giant_search_graph(graph), grouped(giant_search_graph(graph)))


@cached
def _folded_giant(graph: Graph) -> tuple[float, Search]:
    return _folded(graph, False)


def _folded(graph: Graph, whole: bool) -> tuple[float, Search]:
    """The length of all paths along edges of trees, and the search of the 2-core that is left."""
    n, sizes = graph.n_nodes, component_sizes(graph)
    weight, inside = np.empty(n, np.int64), np.empty(n, np.bool_)
    taken, left = len(sizes) if whole else 1, np.empty(n, np.int32)
    length = _fold(*graph.adjacency, components(graph), sizes, taken, left, weight, inside)
    core = SearchGraph.of(graph, inside)
    return length, Search(core, grouped(core), weight.take(core.original))


def _total_length(pairs: Int64s) -> float:
    return float(np.einsum("i,i", pairs, np.arange(len(pairs), dtype=float)))


def _estimate(renumbered: SearchGraph, batch: Int32s) -> tuple[Int64s, float, float]:
    """Give the pairs that a batch of random sources finds, the mean distance, and its variance.

    Write d(u, v) = mean + a(u) + a(v) + e(u, v). Sources that happen to be remote raise the mean
    to all nodes by their average a, and the mean among themselves by twice that, so a contrast of
    the two leaves only the average e: an error that falls as 1/sources, not as its root.
    """
    n, k = renumbered.n, len(batch)
    among = np.zeros((k, k), np.int32)
    pairs = Search(renumbered, batch).pairs(among)
    total, squares, row_squares = _table_sums(among)
    to_all, between = _total_length(pairs) / (k * (n - 1)), total / (k * (k - 1))
    gain = 2 * (n - 1) / (n - 2)
    residual = (squares - 2 * row_squares / (k - 2) + total**2 / ((k - 1) * (k - 2))) / (
        k * (k - 3)
    )
    unsampled = (n - k) * (n - k - 1) / ((n - 2) * (n - 3))
    variance = 2 * max(residual, 0) / (k * (k - 1)) + _remote_doubt(pairs, _REMOTE / k) ** 2
    variance *= unsampled / (gain - 1) ** 2
    return pairs, (gain * to_all - between) / (gain - 1), variance


@kernel
def _remote_doubt(pairs: Int64s, share: float) -> float:
    """Say how far the mean may be off over the pairs among the remotest `share` of the nodes.

    Too few sources lie there to show whether those nodes are near each other, as on one long tail.
    """
    total = beyond = excess = 0.0
    for count in pairs:
        total += count
    for distance in range(len(pairs) - 1, 0, -1):
        beyond += pairs[distance] / total
        if beyond > share:
            break
        excess += beyond
    return share * excess


@kernel
def _table_sums(table: Int32s) -> tuple[float, float, float]:
    """Sum the entries, their squares, and the squares of the rows' sums."""
    total = squares = row_squares = 0.0
    for i in range(len(table)):
        row = 0
        for j in range(len(table)):
            row += table[i, j]
            squares += float(table[i, j]) ** 2
        total += row
        row_squares += float(row) ** 2
    return total, squares, row_squares


@kernel
def _fold(
    indptr: Int64s,
    indices: Int32s,
    member: Int32s,
    sizes: Int64s,
    taken: int,
    left: Int32s,
    weight: Int64s,
    inside: Bools,
) -> float:
    """Merge leaves into their neighbours. Every path between the two sides uses a leaf's edge."""
    for v in range(len(left)):
        left[v], weight[v] = (indptr[v + 1] - indptr[v]) * (member[v] < taken), 1
    length = 0.0
    for start in range(len(left)):
        leaf = np.uint32(start)
        while left[leaf] == 1:
            j = indptr[leaf]
            while left[np.uint32(indices[np.uint64(j)])] == 0:
                j += 1
            stem = np.uint32(indices[np.uint64(j)])
            length += 2.0 * weight[leaf] * (sizes[np.uint32(member[leaf])] - weight[leaf])
            weight[stem] += weight[leaf]
            left[leaf] = 0
            left[stem] -= 1
            leaf = stem
    for v in range(len(left)):
        inside[v] = left[v] > 0
    return length
