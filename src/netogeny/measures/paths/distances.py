"""Shortest-path lengths on the largest component: exact, or from sampled sources."""

import math
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from netogeny.core.checks import OneOf
from netogeny.core.graph import Graph, cached
from netogeny.core.kernel import kernel
from netogeny.core.parallel import parallel_map
from netogeny.core.primitives.lanes import LANES
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import ratio
from netogeny.core.types import Floats, GraphLike, Int32s, Int64s, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.connectivity import component_sizes, components, giant_nodes
from netogeny.measures.paths.folding import core_search, folded
from netogeny.measures.paths.routes import Routes
from netogeny.measures.paths.search import FEWEST_VISITS, SEARCH_BYTES, Search, added, grouped
from netogeny.measures.paths.search_graph import SearchGraph, giant_search_graph
from netogeny.measures.paths.sources import SOURCES
from netogeny.measures.paths.tally import binned_tallies, largest_part, tally
from netogeny.measures.registry import register_measure

if TYPE_CHECKING:
    import polars as pl

_FEWEST_SOURCES = int(SOURCES.low)
# A part of the network that draws this many sources on average may well draw under two.
_REMOTE = 3


@dataclass(frozen=True)
class Distances(Result):
    """The distances between the nodes of the largest component.

    Attributes
    ----------
    nodes : int
        The size of that component.
    sources : int
        How many of its nodes were searched from.
    exact : bool
        Whether all were.
    mean : float
        The mean distance, or its estimate.
    standard_error : float
        The standard error of `mean`, 0 if it is exact.
    diameter : float
        The longest distance found: a lower bound unless `exact`.
    shares : numpy.ndarray
        ``shares[d]`` is the share of pairs more than d - 1 and at most d steps apart.
    step : float
        The length of a step: 1, or a round number that suits the lengths of the edges.

    See Also
    --------
    distances : Makes this result.

    Examples
    --------
    >>> distances([(0, 1), (1, 2)]).diameter
    2
    """

    view = "measures"

    nodes: int
    sources: int
    exact: bool
    mean: float
    standard_error: float
    diameter: float
    shares: Floats
    step: float = 1

    @property
    def table(self) -> "pl.DataFrame":
        """Columns `distance` and `share`."""
        import polars as pl

        columns = {"distance": self.step * np.arange(len(self.shares)), "share": self.shares}
        return pl.DataFrame(columns)[0 if self.shares[:1].any() else 1 :]


def distances(
    graph: GraphLike,
    *,
    weight: str | None = None,
    strength: str | None = None,
    directed: bool = False,
    sources: int | None = None,
    rng: Seed = None,
) -> Distances:
    """Give the distribution of distances within the largest component.

    Parameters
    ----------
    graph : graph-like
        The network.
    weight : str, optional
        The edge attribute that holds each edge's length. It must not be negative. Of repeated
        edges, the shortest counts.
    strength : str, optional
        In place of `weight`, an edge attribute that grows with the tie, such as passengers. An
        edge's length is then its reciprocal, and an edge of strength 0 is not crossed.
    directed : bool
        Whether paths follow the direction of a directed network's edges. Components still ignore
        it, and only the ordered pairs that have a path count.
    sources : int, optional
        Search from only this many random nodes (16 or more). By default the result is exact.
    rng : seed or numpy.random.Generator, optional
        The source of randomness, for `sources`.

    Returns
    -------
    Distances
        The share of pairs at each distance, the mean and the longest.

    See Also
    --------
    mean_distance : The exact mean alone, which can be found faster.
    diameter : The longest distance alone.

    Notes
    -----
    Takes O(sources * (n + E)) time, times log n with lengths, and O(n + E) memory. Up to 512
    sources share one pass, or 32 with lengths.

    Examples
    --------
    >>> distances([(0, 1), (1, 2), (2, 3)]).table.rows()[0]
    (1, 0.5)
    """
    routes = Routes.of(as_graph(graph), weight, strength, directed)
    graph = routes.graph
    n = giant_nodes(graph)
    sources = n if sources is None else min(n, SOURCES("sources", sources))
    if n < 2:
        return Distances(n, n, True, math.nan, math.nan, 0 if n else math.nan, np.zeros(n))
    if not routes.plain:
        return _along_routes(routes, sources, rng)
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


def mean_distance(
    graph: GraphLike,
    *,
    over: Literal["largest", "connected"] = "largest",
    weight: str | None = None,
    strength: str | None = None,
    directed: bool = False,
) -> float:
    """Average the distance exactly over the pairs of distinct nodes of the largest component.

    Parameters
    ----------
    graph : graph-like
        The network.
    over : {"largest", "connected"}
        With "connected", the mean is over the connected pairs of all components, as in igraph.
    weight : str, optional
        The edge attribute that holds each edge's length. It must not be negative. Of repeated
        edges, the shortest counts.
    strength : str, optional
        In place of `weight`, an edge attribute that grows with the tie, such as passengers. An
        edge's length is then its reciprocal, and an edge of strength 0 is not crossed.
    directed : bool
        Whether paths follow the direction of a directed network's edges. Components still ignore
        it, and only the ordered pairs that have a path count.

    Returns
    -------
    float
        The mean, or NaN where there is no such pair.

    See Also
    --------
    distances : The whole distribution, and an estimate for networks of millions of nodes.

    Notes
    -----
    Takes O(n * E) time at worst, times log n with lengths. Without lengths or direction, trees
    that hang from the network are folded away in linear time.

    Examples
    --------
    >>> mean_distance([(0, 1), (0, 2), (0, 3), (0, 4)])
    1.6
    >>> road = Graph.from_edges([(0, 1), (1, 2)], edge_attributes={"km": [10, 20]})
    >>> mean_distance(road, weight="km")
    20.0
    """
    whole = OneOf(("largest", "connected"))("over", over) == "connected"
    routes = Routes.of(as_graph(graph), weight, strength, directed)
    graph = routes.graph
    if not routes.plain:
        found = tally(largest_part(routes, whole))
        return ratio(found.length, found.pairs)
    sizes = component_sizes(graph)[: None if whole else 1]
    length, core = _folded(graph, whole) if whole else _folded_giant(graph)
    if core.work:
        length += _total_length(core.pairs())
    return ratio(length, int(sizes.dot(sizes - 1)))


def exact_work(graph: Graph) -> float:
    """Estimate the visits to nodes and arcs that exact `distances` makes."""
    return _from_all(graph).work


def is_mean_affordable(graph: Graph, work: float) -> bool:
    """Say whether `mean_distance` makes at most `work` visits."""
    # Planning the searches is itself slow on millions of nodes, so a bound comes first: each node
    # of the 2-core has two arcs or more.
    core = int(np.count_nonzero((folded(graph).stem < 0) & (components(graph) == 0)))
    return core / LANES * 3 * core * FEWEST_VISITS <= work and _folded_giant(graph)[1].work <= work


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
def _mean_distance(
    graph: Graph, sources: int | None, rng: Seed, weight: str | None = None
) -> float:
    if sources is None:
        return mean_distance(graph, weight=weight)
    return distances(graph, weight=weight, sources=sources, rng=rng).mean


@register_measure("directed_mean_distance", directed=True)
def _directed_mean_distance(
    graph: Graph, sources: int | None, rng: Seed, weight: str | None = None
) -> float:
    return distances(graph, weight=weight, directed=True, sources=sources, rng=rng).mean


def _along_routes(routes: Routes, sources: int, rng: Seed) -> Distances:
    """Do the work of `distances` where edges have lengths or direction."""
    arcs = largest_part(routes)
    n, groups = arcs.nodes.n, list[Int32s | None]([None])
    if sources < n:
        drawn = as_generator(rng).choice(n, sources, replace=False).astype(np.int32)
        groups = [*np.array_split(drawn, _FEWEST_SOURCES)]
    tallies, step = binned_tallies(arcs, groups)
    pairs, lengths, longest = np.array([each[:3] for each in tallies]).T
    mean = ratio(lengths.sum(), pairs.sum())
    # The standard error of a ratio, from the scatter of the groups of sources about it.
    scatter = ((lengths - mean * pairs) ** 2).sum() * len(groups) / max(len(groups) - 1, 1)
    error = ratio(math.sqrt(scatter * (1 - sources / n)), pairs.sum())
    counts = np.trim_zeros(added(each.counts for each in tallies), "b")
    furthest = float(longest.max()) if routes.weighted else int(longest.max())
    return Distances(n, sources, sources == n, mean, error, furthest, counts / pairs.sum(), step)


@cached
def _from_all(graph: Graph) -> Search:
    return Search(giant_search_graph(graph), grouped(giant_search_graph(graph)))


@cached
def _folded_giant(graph: Graph) -> tuple[float, Search]:
    return _folded(graph, False)


def _folded(graph: Graph, whole: bool) -> tuple[float, Search]:
    """The length of all paths along edges of trees, and the search of the 2-core that is left."""
    stem, weight = trees = folded(graph)
    size = component_sizes(graph)[components(graph)]
    counted = (components(graph) == 0) | whole
    # Every path between the two sides of a folded node's edge runs along it.
    length = 2 * (weight * (size - weight)).sum(where=counted & (stem >= 0), dtype=float)
    return float(length), core_search(graph, trees, counted)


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
