"""The small world of Watts and Strogatz: a ring lattice with some edges rewired."""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Annotated, Self

import numpy as np

from netogeny.core.checks import PROBABILITY, Number, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Int32s
from netogeny.measures.degrees import degrees, mean_degree
from netogeny.measures.subgraphs.clustering import triangle_count
from netogeny.models.base import Model, Nodes
from netogeny.models.registry import register_model
from netogeny.models.sampling.noise import with_noise
from netogeny.models.theory import Prediction, Theory

# Draws are looked at this far ahead, so that their cache misses overlap.
_AHEAD = 8


@register_model("ws", "Watts-Strogatz")
@dataclass(frozen=True)
class WattsStrogatz(Model):
    """A ring of nodes, each linked to its `k` nearest, with a share `p` of the edges rewired.

    Each node in turn takes its k/2 clockwise edges, and with chance `p` moves the far end of
    each to a uniform node that is not already its neighbour, if there is one. The graph is
    simple, with nk/2 edges. Sampling takes O(n + E) time. `fit` rounds the mean degree to an
    even `k`, and takes `p` from the share of the ring's triangles that are left.

    `gaps` and `shortcuts` give the ring any other mean degree. Shortcuts with ``p=0`` are the
    model of Newman and Watts.

    References
    ----------
    .. [1] D. J. Watts and S. H. Strogatz, Nature 393, 440 (1998).

    Examples
    --------
    >>> WattsStrogatz(n=20, k=4, p=0.1).sample(rng=1)
    <Graph: 20 nodes, 40 edges>
    """

    n: Nodes
    k: Annotated[int, Whole(0), "neighbours on the ring: even, below n"]
    p: Annotated[float, PROBABILITY, "chance that an edge is rewired"]
    _: KW_ONLY
    gaps: Annotated[float, PROBABILITY, "share of the edges that are then removed"] = 0.0
    shortcuts: Annotated[float, Number(0, 1), "random edges added, as a share of the ring's"] = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.k % 2 or self.k >= self.n:
            raise ValueError(f"k must be even, below n = {self.n}; got {self.k}")

    @property
    def expected_edges(self) -> float:
        return self.n * self.k // 2 * (1 - self.gaps + self.shortcuts)

    @property
    def theory(self) -> Theory:
        return Theory() if self.gaps or self.shortcuts else SmallWorldTheory(self.n, self.k, self.p)

    def _sample(self, rng: np.random.Generator) -> Graph:
        n, size = self.n, self.n * self.k // 2
        edges, arrivals = np.empty((size, 2), np.int32), np.empty((size, 2), np.int32)
        _rewire_ring(
            self.k // 2, self.p, stream_key(rng), edges, arrivals, np.empty((3, n), np.int32)
        )
        if self.gaps or self.shortcuts:
            return with_noise(Graph(n, edges), self.gaps, self.shortcuts, rng)
        return Graph(n, edges)

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        n = graph.n_nodes
        if n < 3:
            raise NotApplicableError(f"a ring needs at least 3 nodes; got {n}")
        return cls._with_ring(graph, min(max(round(mean_degree(graph) / 2), 1), (n - 1) // 2))

    @classmethod
    def variants(cls, graph: Graph, rng: np.random.Generator) -> list[Self]:
        """A mean degree that is not even is met from below by shortcuts, and from above by gaps."""
        plain, half = cls.fit(graph), mean_degree(graph) / 2
        if half % 1 == 0 or not 1 < half < (graph.n_nodes - 1) // 2:
            return [plain]
        below, above = (cls._with_ring(graph, end(half)) for end in (math.floor, math.ceil))
        gaps = 1 - half / math.ceil(half)
        # A missing edge breaks the ring's triangles as a rewired one does.
        rewired = max(1 - (1 - above.p) / (1 - gaps), 0)
        return [
            plain,
            replace(below, shortcuts=half / math.floor(half) - 1),
            replace(above, p=rewired, gaps=gaps),
        ]

    @classmethod
    def _with_ring(cls, graph: Graph, half: int) -> Self:
        """Fit `p` for a ring on which each node has `half` neighbours on either side."""
        n = graph.n_nodes
        on_ring, by_chance = n * half * (half - 1) / 2, 4 * half**3 / 3
        if on_ring > 4 * by_chance:
            kept = max((triangle_count(graph) - by_chance) / (on_ring - by_chance), 0) ** (1 / 3)
        else:  # Too few triangles to go by, so invert the degree variance, (k/2) p (2 - p).
            room = max(1 - 2 * half / (n - 1), 1 / n)
            kept = math.sqrt(max(1 - degrees(graph).var() / (half * room), 0))
        return cls(n, 2 * half, max(1 - kept, 0))


@dataclass(frozen=True)
class SmallWorldTheory(Theory):
    """A triangle of the ring survives if none of its three edges is rewired."""

    nodes: int
    mean_degree: int
    p: float

    def predict(self, measure: str) -> Prediction:
        n, k, p = self.nodes, self.mean_degree, self.p
        variance = k / 2 * p * (2 - p)
        if measure == "degree_sd":
            dense = "The formula is for a sparse ring." if 10 * k > n else None
            return Prediction(math.sqrt(variance), dense)
        if measure not in ("transitivity", "average_clustering") or not k:
            return super().predict(measure)
        pairs = k * (k - 1) + (variance if measure == "transitivity" else 0)
        closed = 3 * k * (k - 2) / 4 * (1 - p) ** 3 / pairs
        lattice = p == 0 and 2 * n > 3 * k
        if lattice or closed >= 10 * k / n:
            return Prediction(closed)
        return Prediction(closed, "The formula omits triangles that are closed by chance.")


@kernel
def _rewire_ring(
    half: int, p: float, key: np.uint64, edges: Int32s, arrivals: Int32s, by_node: Int32s
) -> None:
    """Edges rewired to a node v whose turn is still to come wait in a linked list.

    It starts at row ``latest[v]`` of `arrivals`, whose rows are (near end, next row).
    """
    latest, seen_by, strangers = by_node[0], by_node[1], by_node[2]
    n, drawn, waiting = len(latest), len(edges), 0
    for u in range(n):
        latest[u] = seen_by[u] = -1
        for j in range(half):
            e, v = np.uint64(u * half + j), u + j + 1
            edges[e, 0], edges[e, 1] = u, v if v < n else v - n
    for u in range(n):
        prefetch(arrivals, 2 * latest[min(u + _AHEAD, n - 1)])
        degree = -1  # Neighbours are marked only once one of the node's edges is rewired.
        for row in range(u * half, (u + 1) * half):
            if uniform(key, row) >= p:
                continue
            if degree < 0:
                degree, seen_by[u] = half, u
                for j in range(half):
                    seen_by[np.uint32(edges[np.uint64(u * half + j), 1])] = u
                    behind = np.uint64(u - j - 1 if u > j else u - j - 1 + n)
                    linked = edges[np.uint64(np.int64(behind) * half + j), 1] == u
                    seen_by[behind] = u if linked else seen_by[behind]
                    degree += linked
                arrival = latest[u]
                while arrival >= 0:
                    seen_by[arrivals[arrival, 0]], arrival = u, arrivals[arrival, 1]
                    degree += 1
                count = 0
                for v in range(n if 2 * degree >= n else 0):
                    strangers[count] = v
                    count += seen_by[v] != u
            if degree == n - 1:
                break
            old, new = edges[row, 1], u
            if 2 * degree < n:
                while seen_by[new] == u:
                    new, drawn = int(uniform(key, drawn) * n), drawn + 1
                seen_by[old], seen_by[new] = -1, u
                soon = int(uniform(key, drawn + _AHEAD) * n)
                prefetch(seen_by, soon)
                prefetch(latest, soon)
            else:  # Most draws would be neighbours, so draw from a list of the others.
                place, drawn = int(uniform(key, drawn) * (n - 1 - degree)), drawn + 1
                new, strangers[place] = strangers[place], old
            edges[row, 1] = new
            if new > u:
                arrivals[waiting, 0], arrivals[waiting, 1], latest[new] = u, latest[new], waiting
                waiting += 1
