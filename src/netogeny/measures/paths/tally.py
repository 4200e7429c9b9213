"""The distances between pairs of nodes where edges have lengths or direction."""

import math
from typing import NamedTuple

import numpy as np

from netogeny.core.primitives.lanes import WIDTH, float_rows
from netogeny.core.types import Floats, Int32s
from netogeny.measures.connectivity import components
from netogeny.measures.paths.dijkstra import WORKSPACE_BYTES, Workspace, settle, tally_distances
from netogeny.measures.paths.routes import Arcs, Routes
from netogeny.measures.paths.search import Search, grouped
from netogeny.measures.paths.sources import batch_tasks, summed

# Distances with lengths are counted in bins. The longest that a trial search finds fills about
# the first number of them, and there is room for the second.
_BINS_WANTED, _MOST_BINS = 40, 400


class Tally(NamedTuple):
    """The `pairs` of a source and another node that it reaches, and their total `length`.

    ``counts[i]`` of them are more than i - 1 and at most i steps apart, where a step is 1 unless
    there are lengths.
    """

    pairs: float
    length: float
    longest: float
    counts: Floats


def largest_part(routes: Routes, whole: bool = False) -> Arcs:
    """Renumber the largest component, direction ignored, or the `whole` network."""
    return routes.among((components(routes.graph) == 0) | whole)


def tally(arcs: Arcs, sources: Int32s | None = None, step: float | None = None) -> Tally:
    """Search from `sources`, or from all nodes. With lengths, `counts` needs a `step`."""
    if not len(arcs.lengths):
        chosen = grouped(arcs.nodes) if sources is None else sources
        counts = Search(arcs.nodes, chosen, one_way=arcs.one_way()).pairs().astype(float)
        counts[0] = 0
        return Tally(counts.sum(), counts @ np.arange(len(counts)), len(counts) - 1, counts)
    chosen, n = grouped(arcs.nodes, WIDTH) if sources is None else sources, arcs.nodes.n
    found = np.zeros((math.ceil(len(chosen) / WIDTH), 3))

    def run(batches: list[slice]) -> Floats:
        space, bins = Workspace.with_rows(float_rows(n)), np.zeros(_MOST_BINS if step else 0)
        for span in batches:
            count = settle(arcs.indptr, arcs.indices, arcs.lengths, chosen[span], *space)
            reached = space.reached[:count]
            found[span.start // WIDTH] = tally_distances(space.rows, reached, step or 1.0, bins)
        return bins

    work = len(chosen) * (n + len(arcs.indices))
    counts = summed(
        run, batch_tasks(chosen, WIDTH, work, 0), work, WORKSPACE_BYTES * n, "Distances"
    )
    counts[:1] -= len(chosen)
    pairs, length, _ = found.sum(axis=0)
    return Tally(pairs - len(chosen), length, float(found[:, 2].max()), counts)


def binned_tallies(arcs: Arcs, groups: list[Int32s | None]) -> tuple[list[Tally], float]:
    """Tally each group of sources with one `step`, a round number that suits the distances."""
    if not len(arcs.lengths):
        return [tally(arcs, group) for group in groups], 1
    longest = tally(arcs, np.zeros(1, np.int32)).longest
    while True:
        least = (longest or 1) / _BINS_WANTED
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        tallies, trial = [tally(arcs, group, step) for group in groups], longest
        longest = max(each.longest for each in tallies)
        if (trial or not longest) and longest <= step * (_MOST_BINS - 1):
            return tallies, step
