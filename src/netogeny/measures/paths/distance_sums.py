"""Sums of the distances to each node, from which closeness and harmonic centrality come."""

from typing import NamedTuple

import numpy as np

from netogeny.core.primitives.lanes import LANES, WIDTH, float_rows
from netogeny.core.types import Floats, Int32s, Int64s, Seed
from netogeny.measures.paths.dijkstra import WORKSPACE_BYTES, Workspace, add_distance_sums, settle
from netogeny.measures.paths.routes import Arcs, Routes
from netogeny.measures.paths.search import SUMS, Search, grouped
from netogeny.measures.paths.sources import SOURCES, batch_tasks, drawn_places, summed


class DistanceSums(NamedTuple):
    """For each node, sums over the sources other than itself.

    They are `drawn` of the `others` in its component, and `reached` of them have a path to it.
    The last four are the sums over those of the distance d, d^2, 1/d and 1/d^2. A distance of 0
    adds nothing to them.
    """

    others: Int64s
    drawn: Int64s
    reached: Floats
    distances: Floats
    squares: Floats
    inverses: Floats
    inverse_squares: Floats


def distance_sums(routes: Routes, sources: int | None = None, rng: Seed = None) -> DistanceSums:
    """Search from every node, or from `sources` random nodes of each component."""
    n = routes.graph.n_nodes
    arcs = routes.among(np.ones(n, np.bool_))
    sizes = np.diff(arcs.nodes.bounds).astype(np.int64)
    sources = n if sources is None else SOURCES("sources", sources)
    order = grouped(arcs.nodes, WIDTH if routes.weighted else LANES, sources)
    chosen = order[drawn_places(sizes, sources, rng)]
    if routes.weighted:
        sums = _weighted_sums(arcs, chosen)
    else:
        sums = Search(arcs.nodes, chosen, one_way=arcs.one_way()).sums()
    size = sizes.repeat(sizes)
    drawn = np.minimum(size, sources)
    drawn[chosen] -= 1
    sums[chosen, 0] -= 1
    number = np.empty(n, np.int64)
    number[arcs.nodes.original] = np.arange(n)
    return DistanceSums(size[number] - 1, drawn[number], *sums[number].T)


def _weighted_sums(arcs: Arcs, sources: Int32s) -> Floats:
    n = arcs.nodes.n

    def run(batches: list[slice]) -> Floats:
        space, sums = Workspace.with_rows(float_rows(n)), np.zeros((n, SUMS))
        for span in batches:
            count = settle(arcs.indptr, arcs.indices, arcs.lengths, sources[span], *space)
            add_distance_sums(space.rows, space.reached[:count], sums)
        return sums

    work, answer = len(sources) * (n + len(arcs.indices)), 8 * SUMS * n
    tasks = batch_tasks(sources, WIDTH, work, answer)
    return summed(run, tasks, work, WORKSPACE_BYTES * n + answer, "Distances")
