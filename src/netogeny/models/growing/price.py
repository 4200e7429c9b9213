"""Price's model of citations."""

from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from netogeny.core.checks import Number
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.models.growing.attachment import attach
from netogeny.models.growing.attachment_theory import AttachmentTheory, likeliest_offset
from netogeny.models.growing.base import GrowthModel
from netogeny.models.registry import register_model


@register_model("price", "Price")
@dataclass(frozen=True)
class Price(GrowthModel):
    """Directed growth: newcomers cite nodes in proportion to in-degree plus an offset.

    Growth starts from the complete directed graph on ``ceil(m) + 1`` nodes, so a whole `m` gives
    every node `m` out-edges. In-degrees follow a power law with exponent ``2 + offset / m``.
    `fit` takes a directed graph, and finds the offset by maximum likelihood. Sampling takes O(E).

    References
    ----------
    .. [1] D. de Solla Price, J. Am. Soc. Inf. Sci. 27, 292 (1976).

    Examples
    --------
    >>> Price(n=100, m=2).sample(rng=1)
    <Graph: 100 nodes, 200 edges, directed>
    """

    offset: Annotated[float, Number(0, 10**9, above=True), "added to each in-degree"] = 1.0

    @property
    def directed(self) -> bool:
        return True

    @property
    def starts_complete(self) -> bool:
        return True

    @property
    def theory(self) -> AttachmentTheory:
        return AttachmentTheory(self.m, self.offset, 1.0, directed=True)

    def _sample(self, rng: np.random.Generator) -> Graph:
        return attach(self, self.offset, 1.0, rng)

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        if not graph.directed or graph.n_nodes < 2:
            raise NotApplicableError("Price's model needs a directed network of 2 or more nodes")
        cited = graph.simplified(directed=True).in_degrees
        m = max(1.0, float(cited.mean()))
        offset = likeliest_offset(cited, lambda a: AttachmentTheory(m, a, 1.0, True), 0)
        return cls(graph.n_nodes, m, offset)
