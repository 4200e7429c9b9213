"""Whether a network of local links falls into groups that are only loosely joined.

Inside a group that is laid out in space, a node's place says as much as its group, so borders look
blurred. What marks such groups is that few local edges cross between them. In one even space, each
further part costs as many cut edges as the last (on a line) or fewer (in a plane). Where groups
are loosely joined, cutting into them costs many more than parting them did.
"""

import math
from typing import NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.significance import affordable
from netogeny.core.types import Array, Floats
from netogeny.measures.leiden import leiden
from netogeny.structure.detours import detours
from netogeny.structure.groups.borders import Reading

# A lattice has a narrowness of 1 at most, and the gaps of a sparse geometric graph often give 2.
# Groups are unclear from the first of these, and clear from the second.
_UNCLEAR, NARROW = 2, 4
# Added to the edges between groups, so that a gap which a few edges bridge shows nothing.
_STRAY_EDGES = 3
# Partitions are unions of the communities at this resolution. Each next one has a resolution that
# is lower by this factor, so that about every number of parts comes up.
_FINEST, _STEP = 2.0, 2**0.5
# A partition is held against the coarsest one that has this many times its parts.
_FINER = 1.5
# A part is not counted as a group if it has under this share of a typical part's edges.
_CRUMB = 0.1
# The arcs that the search round one edge may follow, and that all may follow: under a second.
_DETOUR_WORK, _WORK = 300, 10**8
# Edges from which the median detour is estimated.
_SAMPLED_EDGES = 500


class Bottleneck(NamedTuple):
    """A partition into `n_groups` groups, which is found at `resolution`.

    Each part costs `between` local edges to cut off, and each further part `within`.
    """

    between: float = 0.0
    within: float = 0.0
    n_groups: int = 0
    resolution: float = math.nan

    @property
    def narrowness(self) -> float:
        """How many times as costly it is to cut into the groups as between them."""
        return self.within / (self.between + _STRAY_EDGES)

    @property
    def reading(self) -> Reading:
        """What the narrowness says of the network."""
        if self.narrowness >= NARROW:
            return "groups"
        return "inconclusive" if self.narrowness >= _UNCLEAR else "local"


class _Partition(NamedTuple):
    """`parts` is the effective number, 1 over the sum of their squared shares of the edge ends."""

    parts: float
    cut: float
    n_groups: int
    resolution: float


def narrowest_bottleneck(
    graph: Graph, weights: Floats | None, rng: np.random.Generator
) -> Bottleneck:
    """Find the narrowest bottleneck of a simple graph that has an edge, and no weight of 0."""
    found, partitions = [Bottleneck()], _ever_coarser(graph, weights, rng)
    for parts, cut, n_groups, _ in partitions:
        finer = min((other for other in partitions if other.parts >= _FINER * parts), default=None)
        if finer and parts >= _FINER:
            within = (finer.cut - cut) / (finer.parts - parts)
            giving = [other.resolution for other in partitions if other.n_groups == n_groups]
            found.append(Bottleneck(cut / (parts - 1), within, n_groups, giving[len(giving) // 2]))
    return max(found, key=lambda bottleneck: bottleneck.narrowness)


def _ever_coarser(
    graph: Graph, weights: Floats | None, rng: np.random.Generator
) -> list[_Partition]:
    """Lower the resolution until only the components are left, and count the local edges cut."""
    each = np.ones(graph.n_edges) if weights is None else weights / weights.mean()
    ends = leiden(graph, weights, _FINEST, 2, rng).astype(np.int64)[graph.edges]
    volume = np.bincount(ends.ravel(), each.repeat(2))
    local = _local_edges(graph, np.flatnonzero(ends[:, 0] != ends[:, 1]), rng)
    merged, summed = _merged(ends, each, len(volume))
    partitions, resolution = [], _FINEST
    while True:
        group = leiden(merged, summed, resolution, 2, rng)
        shares = np.bincount(group[: len(volume)], volume) / volume.sum()
        parts, cut = 1 / (shares @ shares), each[local] @ np.not_equal(*group[ends[local].T])
        n_groups = int(np.count_nonzero(shares > _CRUMB / parts))
        partitions.append(_Partition(float(parts), float(cut), n_groups, resolution))
        if parts < _FINER or np.equal(*group[merged.edges.T]).all():
            return partitions
        resolution /= _STEP


def _local_edges(graph: Graph, rows: Array, rng: np.random.Generator) -> Array:
    """Leave out the shortcuts: edges with a longer detour than the median edge has.

    Only a sample of `rows` is kept where they are too many, which can hide a bottleneck.
    """
    some = graph.edges[rng.integers(graph.n_edges, size=_SAMPLED_EDGES)]
    cost = graph.degrees[some].sum(axis=1).mean() + _DETOUR_WORK
    rows = rng.permutation(rows)[: affordable(_WORK, cost, 0, len(rows))]
    usual = np.median(abs(detours(graph, some, _DETOUR_WORK, _DETOUR_WORK)[0]))
    return rows[detours(graph, graph.edges[rows], int(usual) + 1, _DETOUR_WORK)[0] > 0]


def _merged(ends: Array, weights: Floats, n: int) -> tuple[Graph, Floats]:
    """Make each of `n` parts one node, and sum the weights of the edges between each two.

    Leiden drops loops, so the edges inside a part go to a leaf of its own, which stays with it.
    """
    low, high = ends.min(axis=1), ends.max(axis=1)
    keys, place = np.unique(low * 2 * n + high + n * (low == high), return_inverse=True)
    edges = np.column_stack(np.divmod(keys, 2 * n)).astype(np.int32)
    return Graph(2 * n, edges), np.bincount(place, weights).astype(float)
