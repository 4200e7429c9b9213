"""Preference without growth."""

import math
from dataclasses import dataclass, field
from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.types import Array, Floats, Int32s, Int64s
from netogeny.measures.degrees import degree_sd, edge_count
from netogeny.models.base import Model, Nodes
from netogeny.models.growing.base import Links, require_links_fit
from netogeny.models.registry import register_model
from netogeny.models.sampling.edge_set import Layout, add, edge_code, empty_edge_set, holds
from netogeny.models.theory import Prediction, Theory

# The formula for the variance carries a caveat above this density, by convention.
_SPARSE = 0.1


@dataclass(frozen=True)
class StaticAttachmentTheory(Theory):
    """Predictions after `tau` steps a node, while the graph is sparse.

    There is no limiting law, and so no exponent: the process ends in the complete graph.
    """

    m: float
    tau: float
    density: float
    mean_degree: float = field(init=False)
    degree_sd: float = field(init=False)
    exponent: float = field(default=math.nan, init=False)

    def __post_init__(self) -> None:
        x = 1 + 2 * self.m * self.tau
        variance = (self._batch_spread + 1) / 2 * x * math.log(x)
        vars(self).update(mean_degree=x - 1, degree_sd=math.sqrt(variance))

    def predict(self, measure: str) -> Prediction:
        dense = measure == "degree_sd" and self.density > _SPARSE
        caveat = "The graph is no longer sparse, so its degrees vary less than the formula says."
        return Prediction(super().predict(measure).value, caveat if dense else None)

    @property
    def _batch_spread(self) -> float:
        """The mean square of a step's edges, over their mean."""
        return self.m + self.m % 1 * (1 - self.m % 1) / self.m

    def degree_pmf(self, k: ArrayLike) -> Floats:
        """The chance of degree `k` at this moment.

        Each of a node's k + 1 tokens breeds more. One that arrived when the mean weight was y has
        a geometric family of mean sqrt(x / y) once it is x, and a node's own steps bring tokens in
        Poisson batches of m. The generating function of the sum is inverted by FFT.
        """
        x, k = self.mean_degree + 1, np.asarray(k)
        size = 2 ** math.ceil(math.log2(x + 60 * self.degree_sd + 60))
        z = np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size)
        places, weights = np.polynomial.legendre.leggauss(48)
        exponent = np.zeros_like(z)
        for y, weight in zip(x ** ((places + 1) / 2), weights * math.log(x) / 2, strict=True):
            family = z / (z + (1 - z) * math.sqrt(x / y))
            batch = family ** math.floor(self.m) * (1 + self.m % 1 * (family - 1))
            exponent += (batch - 1) * weight * y / (2 * self.m)
        law = np.fft.irfft(np.exp(exponent) / (z + (1 - z) * math.sqrt(x)))
        possible = (k >= 0) & (k < size) & (k % 1 == 0)
        return possible * np.maximum(law[np.where(possible, k, 0).astype(np.int64)], 0)


@register_model("model-b", "static attachment")
@dataclass(frozen=True)
class StaticAttachment(Model):
    """Preference without growth: a fixed set of nodes gains edges by degree.

    All nodes are there, isolated, from the start. Each step picks a node uniformly and links it
    to `m` distinct nodes that are not yet its neighbours, or to all that are left, drawn with
    weight degree + 1. A sample's `times` are the steps. Sampling takes O(n + E) time while the
    graph is sparse and about O(E log n) to fill it; steps after that cost nothing.

    References
    ----------
    .. [1] A.-L. Barabási, R. Albert and H. Jeong, Physica A 272, 173 (1999), where it is
       called model B.

    Examples
    --------
    >>> StaticAttachment(n=5, m=2, steps=10**12).sample(rng=1)
    <Graph: 5 nodes, 10 edges, timed>
    """

    n: Nodes
    m: Links
    steps: Annotated[int | None, Whole(0, 10**18), "number of steps; n by default"] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_links_fit(self.m, self.n)

    @property
    def n_steps(self) -> int:
        return self.n if self.steps is None else self.steps

    @property
    def expected_edges(self) -> float:
        return min(self.m * self.n_steps, math.comb(self.n, 2))

    @property
    def theory(self) -> Theory:
        density = self.m * self.n_steps / math.comb(self.n, 2)
        if density > 1:  # The formulas would give nodes more neighbours than there are.
            return Theory()
        return StaticAttachmentTheory(self.m, self.n_steps / self.n, density)

    def _sample(self, rng: np.random.Generator) -> Graph:
        n, most = self.n, min(math.ceil(self.m) * self.n_steps, math.comb(self.n, 2))
        edges, times = np.empty((most, 2), np.int32), np.empty(most, np.int64)
        table, layout = empty_edge_set(n, most, ordered=False)
        degree, key = np.zeros(n, np.int32), stream_key(rng)
        made = _link(edges.ravel(), times, float(self.m), self.n_steps, degree, table, layout, key)
        return Graph(n, edges[:made], times=times[:made], births=np.zeros(n, np.int64))

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        """Match m to the variance of the degrees, and the steps to the edges."""
        n, edges = graph.n_nodes, edge_count(graph)
        if not edges:
            raise NotApplicableError("static attachment needs a network with an edge")
        x = 1 + 2 * edges / n
        spread = 2 * degree_sd(graph) ** 2 / (x * math.log(x)) - 1
        spread = min(max(1.0, spread), n - 1, edges)
        whole = math.floor(spread)
        m = min(whole * (whole + 1) / (2 * whole + 1 - spread), n - 1)
        return cls(n, m, round(edges / m))


@no_refcounts
@kernel
def _link(
    ends: Int32s,
    times: Int64s,
    m: float,
    steps: int,
    degree: Int32s,
    table: Array,
    layout: Layout,
    key: np.uint64,
) -> int:
    n, made, step, drawn = len(degree), 0, 0, 0
    while step < steps and made < len(times):
        step += 1
        node = np.uint32(uniform(key, 2 * step) * n)
        held = 2 * made
        stop = made + min(int(m) + (uniform(key, 2 * step + 1) < m % 1), n - 1 - degree[node])
        while made < stop:
            drawn += 1
            token = int(uniform(key, -drawn) * (held + n))
            target = np.uint32(ends[token] if token < held else token - held)
            code = edge_code(layout, node, target)
            if target != node and not holds(table, layout, code):
                add(table, layout, code)
                ends[2 * made], ends[2 * made + 1], times[made] = node, target, step
                degree[node] += 1
                degree[target] += 1
                made += 1
    return made
