"""The longest distance, proved with as few searches as possible.

A search from one node bounds every node's eccentricity. A node is a *suspect* while it could
still end a path longer than the longest found; the diameter is proved when none is left.
"""

import math
from typing import NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.limits import require_memory
from netogeny.core.primitives.lanes import LANES, WIDTH, float_rows
from netogeny.core.types import Array, Bools, GraphLike, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.connectivity import giant_nodes
from netogeny.measures.paths.dijkstra import WORKSPACE_BYTES, Workspace, settle
from netogeny.measures.paths.fronts import arc_list
from netogeny.measures.paths.routes import Arcs, Routes
from netogeny.measures.paths.search import Search, grouped
from netogeny.measures.paths.search_graph import SearchGraph, giant_search_graph, search_once
from netogeny.measures.paths.tally import largest_part, tally
from netogeny.measures.registry import register_measure

# Single searches allowed beside a limited budget. They cost about one batch on a road map.
_MOST_SWEEPS = 40
# In the time of three single searches a batch clears about this many nodes, up to this diameter.
# Beyond it, a batch takes longer in proportion, up to this factor: then it is searched singly.
_CLEARED, _SMALL_WORLD, _DEAREST = 200, 12, 32
# With lengths, the rounds of bounding that are tried however few the suspects are.
_FREE_ROUNDS = 4


class Bounds(NamedTuple):
    """What a limited search proves about the diameter."""

    low: float
    high: float


@register_measure("diameter")
def diameter(
    graph: GraphLike,
    *,
    weight: str | None = None,
    strength: str | None = None,
    directed: bool = False,
) -> float:
    """Give the longest distance in the largest component, exactly.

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

    Returns
    -------
    float
        The diameter, or NaN if there is no node.

    See Also
    --------
    distances : The whole distribution of distances.

    Notes
    -----
    A few searches bound how far every node can be from the rest, and only the nodes that might
    still beat the longest distance found are searched [1]_. That is O(n * E) at worst. With
    direction, every node is searched from.

    References
    ----------
    .. [1] F. W. Takes and W. A. Kosters, Proceedings of CIKM, 1191 (2011).

    Examples
    --------
    >>> diameter([(0, 1), (1, 2), (2, 3)])
    3
    """
    routes = Routes.of(as_graph(graph), weight, strength, directed)
    if routes.plain:
        return diameter_bounds(routes.graph, math.inf).low
    arcs = largest_part(routes)
    return tally(arcs).longest if arcs.directed else _longest_by_length(arcs)


def _longest_by_length(arcs: Arcs) -> float:
    """Search from likely ends and centres, and then from all the suspects that are left."""
    n = arcs.nodes.n
    require_memory(WORKSPACE_BYTES * n, f"searching {n:,} nodes")
    space = Workspace.with_rows(float_rows(n))
    least, most, centre, longest = np.zeros(n), np.full(n, np.inf), np.full(n, np.inf), 0.0
    batch, suspect, rounds = np.array([np.diff(arcs.indptr).argmax()]), np.ones(n, np.bool_), 0
    # A round costs about as much as a batch, so this stops well before it costs more than it saves.
    while rounds < _FREE_ROUNDS + np.count_nonzero(suspect) / (2 * WIDTH):
        settle(arcs.indptr, arcs.indices, arcs.lengths, batch.astype(np.int32), *space)
        for distance in space.rows[:, : len(batch)].T.copy():
            longest = max(longest, furthest := float(distance.max()))
            least = np.maximum(least, np.maximum(distance, furthest - distance))
            most = np.minimum(most, furthest + distance)
            centre = distance if furthest < centre.max() else centre
        suspect = (most > longest) & (2 * centre > longest)
        if not len(left := np.flatnonzero(suspect)):
            return longest
        least[batch], rounds = np.inf, rounds + 1
        # The likeliest end, and the most central of all nodes or, in turn, of the suspects.
        inner = least.argmin() if rounds % 2 else left[least[left].argmin()]
        batch = np.unique([left[(least + most)[left].argmax()], inner])
    order = grouped(arcs.nodes, WIDTH)
    return max(longest, tally(arcs, order[suspect[order]]).longest)


def diameter_bounds(graph: Graph, work: float) -> Bounds:
    """Bound the diameter, making the bounds meet unless that takes more than `work` visits."""
    if (n := giant_nodes(graph)) < 2:
        return Bounds(0, 0) if n else Bounds(math.nan, math.nan)
    renumbered = giant_search_graph(graph)
    nodes = np.empty((6, n + 1), np.int32)
    least, most, centre = nodes[:3, :n]
    sweeps = _MOST_SWEEPS if work < math.inf else n
    longest, suspects = _sweep(
        renumbered.indptr, renumbered.indices, renumbered.level, sweeps, nodes, arc_list(n)
    )
    if not suspects:
        return Bounds(longest, longest)
    order, count, before = grouped(renumbered), 0, math.inf
    while True:
        # A longer path must have one end more than half of `longest` from the centre.
        suspect = (most > longest) & (2 * centre > longest)
        search = everyone = Search(renumbered, order[suspect[order]])
        if not (suspects := len(everyone.sources)):
            break
        hopeless = False
        # Guards go first, twice as many each round, while each clears more than itself.
        if suspects > LANES and before - suspects >= 1.5 * count:
            count = 2 * count or LANES
            guards, needed = _guards(renumbered, suspect, least < np.minimum(most, longest), count)
            guarded = Search(renumbered, guards)
            if 2 * guarded.work * needed <= everyone.work * len(guards):
                search = guarded
                hopeless = before < math.inf and guarded.work * needed > 4 * work * len(guards)
        if hopeless or search.work > work:
            return Bounds(longest, int(most[suspect].max()))
        work, before, count = work - search.work, suspects, len(search.sources)
        furthest = np.zeros(count, np.int32)
        longest = max(longest, len(search.pairs(furthest=furthest)) - 1)
        if search is everyone:
            break
        least[search.sources] = most[search.sources] = furthest
        _pass_on(renumbered.indptr, renumbered.indices, longest, most)
    return Bounds(longest, longest)


def _guards(
    renumbered: SearchGraph, suspect: Bools, hopeful: Bools, count: int
) -> tuple[Int32s, int]:
    """Choose the `count` best of some nodes that touch all suspects, and say how many do.

    A node whose eccentricity turns out to be below the longest distance clears its neighbours.
    """
    gain = np.zeros((2, renumbered.n), np.int32)
    _cover(renumbered.indptr, renumbered.indices, suspect, hopeful, np.zeros_like(suspect), gain)
    chosen = np.flatnonzero(gain[1])
    best = chosen[np.argsort(-gain[0, chosen], kind="stable")[:count]]
    return np.sort(best).astype(np.int32), len(chosen)


@kernel
def _sweep(
    indptr: Int64s,
    indices: Int32s,
    level: Int32s,
    sweeps: int,
    nodes: Int32s,
    listed: Array,
) -> tuple[int, int]:
    """Search from likely ends and centres while that pays. Give the longest, and the suspects."""
    least, most, centre, distance = nodes[0], nodes[1], nodes[2], nodes[3]
    n, furthest = len(level), level[-1]
    for v in range(n):
        least[v], most[v], distance[v] = 0, n, level[v]
    longest, radius, suspects, earlier, credit = 0, n, n, n, 0.0
    for sweep in range(sweeps):
        longest = max(longest, furthest)
        if furthest <= radius:
            radius = furthest
            for v in range(n):
                centre[v] = distance[v]
        # The likeliest end, centre and most central suspect, whose search clears those near it.
        # Each has its node in the low bits, so that this vectorises.
        suspects, outer, inner, guard = 0, -1, 1 << 62, 1 << 62
        for v in range(n):
            low = least[v] = max(least[v], distance[v], furthest - distance[v])
            high = most[v] = min(most[v], furthest + distance[v])
            suspect = (high > longest) & (2 * centre[v] > longest)
            suspects += suspect
            outer = max(outer, (low + high) << 31 | n - 1 - v if suspect else -1)
            inner = min(inner, low << 31 | v if low < high else 1 << 62)
            guard = min(guard, low << 31 | v if suspect else 1 << 62)
        if not suspects:
            break
        if sweep % 3 == 0:
            dearer = min(max(longest / _SMALL_WORLD, 1), _DEAREST)
            worth = min(_CLEARED, suspects) / dearer
            # A new centre may raise the count. Where batches are dear, gains excuse a few misses.
            credit = min(credit + abs(earlier - suspects) - worth, dearer // 2 * worth)
            if sweep >= 6 and credit < 0:
                break  # Three more searches would clear fewer nodes than a batch does in that time.
            earlier = suspects
        # After two rounds of ends and centres, each end is followed by two central nodes.
        source = n - 1 - (outer & 0x7FFFFFFF)
        if sweep % 3 == 2 or (sweep % 3 == 1 and sweep > 3):
            source = (inner if sweep in (2, 5) or sweep % 12 == 11 else guard) & 0x7FFFFFFF
        furthest = search_once(
            indptr, indices, source, np.int64(0), n, distance, nodes[4], nodes[5], listed
        )
    return longest, suspects


@kernel
def _cover(
    indptr: Int64s, indices: Int32s, suspect: Bools, hopeful: Bools, covered: Bools, gain: Int32s
) -> None:
    """Count in row 0 the suspects that each node would clear, and mark a greedy cover in row 1."""
    for v in range(len(suspect)):
        touched = np.int64(suspect[v])
        for j in range(np.uint64(indptr[v]), np.uint64(indptr[v + hopeful[v]])):
            touched += suspect[np.uint32(indices[j])]
        gain[0, v] = touched
    for v in range(len(suspect)):
        if suspect[v] and not covered[v]:
            best = v
            for j in range(indptr[v], indptr[v + 1]):
                if hopeful[indices[j]] and gain[0, indices[j]] > gain[0, best]:
                    best = indices[j]
            gain[1, best] = 1
            for j in range(indptr[best], indptr[best + hopeful[best]]):
                covered[indices[j]] = True


@kernel
def _pass_on(indptr: Int64s, indices: Int32s, longest: int, most: Int32s) -> None:
    """No node's eccentricity is more than one above its neighbour's."""
    for bound in range(longest - 3, longest):
        for v in range(len(most)):
            if most[v] <= bound:
                for j in range(indptr[v], indptr[v + 1]):
                    most[indices[j]] = min(most[indices[j]], most[v] + 1)
