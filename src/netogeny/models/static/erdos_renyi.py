"""The random graphs G(n, p) and G(n, E)."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Self

import numpy as np

from netogeny.core.checks import PROBABILITY, Number, Whole
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.limits import MAX_NODES
from netogeny.core.phrases import listed
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.types import Int32s
from netogeny.measures.degrees import edge_count
from netogeny.models.base import Model, Nodes
from netogeny.models.registry import register_model
from netogeny.models.sampling.pairs import link_blocks
from netogeny.models.static.theory import ErdosRenyiTheory


@register_model("er", "Erdős-Rényi")
@dataclass(frozen=True)
class ErdosRenyi(Model):
    """Every pair of nodes is equally likely to be linked.

    Give one of `p`, `c` and `edges`. With `p` or `c` pairs are independent, G(n, p); with `edges`
    every graph with that many is equally likely. `fit` gives G(n, p) at the density of the simple
    undirected graph. A sample takes O(n + E) time.

    References
    ----------
    .. [1] E. N. Gilbert, Ann. Math. Stat. 30, 1141 (1959).

    Examples
    --------
    >>> ErdosRenyi(100, edges=250).sample(rng=1)
    <Graph: 100 nodes, 250 edges>
    """

    n: Nodes
    p: Annotated[float | None, PROBABILITY, "chance that a pair is linked"] = None
    _: KW_ONLY
    c: Annotated[float | None, Number(0), "mean degree, in place of p"] = None
    edges: Annotated[int | None, Whole(0), "exact number of edges, in place of p"] = None

    def __post_init__(self) -> None:
        vars(self)["n"] = Whole(1, MAX_NODES)("n", self.n)
        given = [name for name in ("p", "c", "edges") if getattr(self, name) is not None]
        if len(given) != 1:
            raise ValueError(f"er needs one of p, c and edges; got {listed(given) or 'none'}")
        if self.c is not None:
            Number(0, self.n - 1)("c", self.c)
        if self.edges is not None:
            Whole(0, self._pairs)("edges", self.edges)
        super().__post_init__()

    @property
    def _pairs(self) -> int:
        return self.n * (self.n - 1) // 2

    @property
    def expected_edges(self) -> float:
        if self.p is not None:
            return self.p * self._pairs
        return self.n * self.c / 2 if self.c is not None else self.edges or 0

    @property
    def link_chance(self) -> float:
        """The chance that a pair is linked, whichever parameter was given."""
        return min(1.0, self.expected_edges / max(self._pairs, 1)) if self.p is None else self.p

    @property
    def theory(self) -> ErdosRenyiTheory:
        return ErdosRenyiTheory.of(self.n, self.link_chance)

    def _sample(self, rng: np.random.Generator) -> Graph:
        if self.edges is None:
            return Graph(self.n, self._independent(self.link_chance, rng))
        # Given its size G(n, p) is uniform, and stays so when its surplus is dropped at random.
        p = min(1.0, (self.edges + 2 * math.sqrt(self.edges)) / max(self._pairs, 1))
        while len(edges := self._independent(p, rng)) < self.edges:
            pass
        _thin(edges, self.edges, stream_key(rng))
        return Graph(self.n, edges[: self.edges])

    def _independent(self, p: float, rng: np.random.Generator) -> Int32s:
        all_pairs = np.array([(0, self.n, 0, self.n)])
        return link_blocks(all_pairs, np.array([p]), p * self._pairs, rng)

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        n = graph.n_nodes
        return cls(n, 2 * edge_count(graph) / max(n * (n - 1), 1))


@kernel
def _thin(edges: Int32s, kept: int, key: np.uint64) -> None:
    for last in range(len(edges) - 1, kept - 1, -1):
        dropped = int(uniform(key, last) * (last + 1))
        edges[dropped, 0], edges[dropped, 1] = edges[last, 0], edges[last, 1]
