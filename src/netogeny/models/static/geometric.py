"""Random geometric graphs: nearby points of a torus or a square are linked."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import FLAG, Number
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.types import Floats, Int32s, Int64s
from netogeny.measures.degrees import mean_degree
from netogeny.models.base import Model, Nodes
from netogeny.models.registry import register_model
from netogeny.models.static.erdos_renyi import ErdosRenyi
from netogeny.models.theory import Prediction, Theory

# The share of the torus within the largest radius, 1/2.
_LARGEST_DISC = math.pi / 4


@register_model("geometric", "random geometric")
@dataclass(frozen=True)
class Geometric(Model):
    """Uniform points on the unit torus, linked when they lie within `radius` of each other.

    The radius is the one that gives mean degree `c`, and is at most 1/2. Nodes are numbered by
    position, which samples keep as the node attributes ``x`` and ``y``. Sampling takes O(n + E)
    time. With `border` the points lie in the unit square instead, as in NetworkX and igraph, and
    the radius is at most about 0.72. `fit` matches the mean degree.

    References
    ----------
    .. [1] J. Dall and M. Christensen, Phys. Rev. E 66, 016121 (2002).

    Examples
    --------
    >>> round(Geometric(n=1001, c=10).radius, 4)
    0.0564
    """

    n: Nodes
    c: Annotated[float, Number(0), "mean degree, at most (n - 1) π/4"]
    border: Annotated[bool, FLAG, "use the unit square, whose edges do not wrap round"] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        Number(0, (self.n - 1) * _LARGEST_DISC)("c", self.c)

    @property
    def radius(self) -> float:
        chance = self.c / max(self.n - 1, 1)
        if not self.border:
            return math.sqrt(self.c / (math.pi * max(self.n - 1, 1)))
        from scipy.optimize import brentq

        # The chance that two points of the unit square lie within r of each other.
        return float(brentq(lambda r: math.pi * r**2 - 8 * r**3 / 3 + r**4 / 2 - chance, 0, 1))

    @property
    def expected_edges(self) -> float:
        return self.n * self.c / 2

    @property
    def theory(self) -> Theory:
        return Theory() if self.border else GeometricTheory(self.n, self.c, self.radius)

    def _sample(self, rng: np.random.Generator) -> Graph:
        # Cells at least a radius wide hold all of a point's neighbours in the nine around it.
        side = int(1 / max(radius := self.radius, self.n**-0.5))
        side = side if side >= 3 else 1
        x, y, starts = np.empty(self.n), np.empty(self.n), np.zeros(side**2 + 1, np.int64)
        _scatter(side, stream_key(rng), starts, x, y)
        found = int(self.expected_edges + 4 * math.sqrt(self.expected_edges))
        period = math.inf if self.border else 1.0
        while True:
            edges = np.empty((found + 1, 2), np.int32)
            found = _link_nearby(x, y, starts, side, radius, period, edges)
            if found < len(edges):
                return Graph(self.n, edges[:found], node_attributes={"x": x, "y": y})

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        n = graph.n_nodes
        return cls(n, min(mean_degree(graph), (n - 1) * _LARGEST_DISC))

    @classmethod
    def variants(cls, graph: Graph, rng: np.random.Generator) -> list[Self]:
        torus = cls.fit(graph)
        return [torus, replace(torus, border=True)]


@dataclass(frozen=True)
class GeometricTheory(Theory):
    """Degrees are binomial, and two neighbours of a node are linked 59% of the time."""

    nodes: int
    mean_degree: float
    radius: float

    def predict(self, measure: str) -> Prediction:
        if measure not in ("transitivity", "average_clustering"):
            return super().predict(measure)
        closed = 1 - 3 * math.sqrt(3) / (4 * math.pi) if self.mean_degree else math.nan
        if measure == "average_clustering":
            closed *= float(self.degree_ccdf(2))
        wraps = "The formula omits triangles that wrap round the torus at this radius."
        return Prediction(closed, wraps if self.radius > 1 / 3 else None)

    def degree_pmf(self, k: ArrayLike) -> Floats:
        return ErdosRenyi(self.nodes, c=self.mean_degree).theory.degree_pmf(k)


@kernel
def _scatter(side: int, key: np.uint64, starts: Int64s, x: Floats, y: Floats) -> None:
    """Count the points that fall in each cell, and then place them there, cell by cell."""
    for v in range(len(x)):
        starts[np.uint64(1 + int(uniform(key, -1 - v) * side**2))] += 1
    for cell in range(side**2):
        starts[cell + 1] += starts[cell]
        row, column = divmod(cell, side)
        for v in range(starts[cell], starts[cell + 1]):
            x[v] = (column + uniform(key, 2 * v)) / side
            y[v] = (row + uniform(key, 2 * v + 1)) / side


@kernel
def _link_nearby(
    x: Floats, y: Floats, starts: Int64s, side: int, radius: float, period: float, edges: Int32s
) -> int:
    """Count the close pairs, and write those that `edges` has room for but its last row."""
    found, last = 0, len(edges) - 1
    for cell in range(side * side):
        row, column = divmod(cell, side)
        # Read row by row, the cell is 4 of the nine; those before it meet it in their own turn.
        for place in range(4, 9 if side > 1 else 5):
            other = (row + place // 3 - 1) % side * side + (column + place % 3 - 1) % side
            for u in range(starts[cell], starts[cell + 1]):
                first = u + 1 if place == 4 else starts[other]
                for v in range(np.uint64(first), np.uint64(starts[other + 1])):
                    dx, dy = abs(x[u] - x[v]), abs(y[u] - y[v])
                    slot = np.uint64(min(found, last))
                    edges[slot, 0], edges[slot, 1] = v, u
                    found += min(dx, period - dx) ** 2 + min(dy, period - dy) ** 2 < radius * radius
    return found
