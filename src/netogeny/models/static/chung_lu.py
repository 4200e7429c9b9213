"""Random graphs with given expected degrees."""

import math
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import Number, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.limits import MAX_NODES, require_graph_fits
from netogeny.core.types import Floats
from netogeny.measures.degrees import degrees
from netogeny.models.base import Model
from netogeny.models.blocks.latent import plausible_weights
from netogeny.models.registry import register_model
from netogeny.models.rewiring.degree_sequences import amounts
from netogeny.models.sampling.pairs import link_by_weight
from netogeny.models.static.branching import Branching
from netogeny.models.static.degree_laws import Poisson
from netogeny.models.static.theory import DegreeTheory


@register_model("chung-lu", "Chung-Lu")
@dataclass(frozen=True, eq=False)
class ChungLu(Model):
    """Pairs are linked independently, in proportion to their weights.

    The chance is ``min(1, w[u] * w[v] / sum(w))``, so a node's weight is about its expected
    degree; hubs whose chances are capped fall short. Give `weights`, or `n`, `c` and `alpha` for
    weights at the quantiles of a power law. `fit` takes the degrees of the simple undirected
    graph. A sample takes O(n + E) time.

    References
    ----------
    .. [1] F. Chung and L. Lu, Ann. Comb. 6, 125 (2002).

    Examples
    --------
    >>> ChungLu([4, 4, 4, 4]).sample(rng=1)
    <Graph: 4 nodes, 6 edges>
    """

    borrows = "degrees"

    weights: Annotated[Any, "expected degree of each node, as in 3/2/2/1.5"] = None
    _: KW_ONLY
    n: Annotated[int | None, Whole(1, MAX_NODES), "number of nodes, in place of weights"] = None
    c: Annotated[float | None, Number(0), "mean weight"] = None
    alpha: Annotated[float | None, Number(2, above=True), "exponent of the weights"] = None

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __post_init__(self) -> None:
        super().__post_init__()
        if [self.n, self.c, self.alpha].count(None) != (0 if self.weights is None else 3):
            raise ValueError("chung-lu needs either weights, or all of n, c and alpha")
        if self.weights is not None:
            vars(self)["weights"] = amounts("weights", self.weights, whole=False)
        else:
            Number(0, self.n_nodes - 1)("c", self.c)

    @cached_property
    def _weights(self) -> Floats:
        if self.n is None or self.c is None or self.alpha is None:
            return self.weights
        require_graph_fits(self.n, 0)
        quantiles = np.arange(1.0, self.n + 1) ** (-1 / (self.alpha - 1))
        return quantiles * (self.c / quantiles.mean())

    @property
    def n_nodes(self) -> int:
        return self.n or len(self.weights)

    @cached_property
    def expected_edges(self) -> float:
        """Exact, with the chances that are capped at 1."""
        w = self._weights
        if not (total := float(w.sum())):
            return 0.0
        # Only nodes that are capped against the largest hub are in any capped pair.
        hubs = w[w > total / w.max()]
        hubs.sort()
        return max(total - float(w @ w) / total - _excess(hubs, total), 0) / 2

    @property
    def theory(self) -> DegreeTheory:
        if not len(w := self._weights):
            raise NotApplicableError("a network with no nodes has no theory")
        branching = Branching.binned(w, np.full(len(w), 1 / len(w)), poisson=True)
        mean = float(w.mean())
        return DegreeTheory.of(len(w), _Mixture(branching), branching, mean, mean + float(w.var()))

    def _sample(self, rng: np.random.Generator) -> Graph:
        w = self._weights
        scaled = w / (math.sqrt(w.sum()) or 1)
        return Graph(len(w), link_by_weight(scaled, self.expected_edges, rng))

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        return cls(degrees(graph))

    @classmethod
    def variants(cls, graph: Graph, rng: np.random.Generator) -> list[Self]:
        """Observed degrees already hold Poisson noise, which a sample would add again."""
        return [cls(plausible_weights(graph))]


@kernel
def _excess(hubs: Floats, total: float) -> float:
    """Sum what the cap at 1 takes from each ordered pair of two `hubs`, whose weights rise."""
    excess, beyond, first = 0.0, 0.0, len(hubs)
    for weight in hubs:
        while first and weight * hubs[first - 1] > total:
            first -= 1
            beyond += hubs[first]
        excess += weight * beyond / total - (len(hubs) - first) - max(weight**2 / total - 1, 0)
    return excess


@dataclass(frozen=True)
class _Mixture:
    """Poisson degrees, each node with its weight as its mean."""

    weights: Branching

    def pmf(self, k: ArrayLike) -> Floats:
        parts = zip(self.weights.degrees, self.weights.shares[0], strict=True)
        return sum((share * Poisson(mean).pmf(k) for mean, share in parts), np.zeros(np.shape(k)))
