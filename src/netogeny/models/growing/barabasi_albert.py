"""Growth with preferential attachment, linear or not."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal, Self

import numpy as np

from netogeny.core.checks import Number, OneOf
from netogeny.core.graph import Graph
from netogeny.core.seeds import as_generator
from netogeny.core.types import GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import degrees
from netogeny.models.growing.attachment import attach
from netogeny.models.growing.attachment_theory import AttachmentTheory, likeliest_offset
from netogeny.models.growing.base import GrowthModel, fit_links
from netogeny.models.registry import register_model
from netogeny.models.simulation_fit import fit_by_simulation


@register_model("ba", "Barabási-Albert")
@dataclass(frozen=True)
class BarabasiAlbert(GrowthModel):
    """Growth with preferential attachment: newcomers link to nodes in proportion to degree.

    Each newcomer draws `m` distinct targets, one after another, with weight
    ``(k + offset) ** power`` for a node of degree k. The textbook model (Barabási and Albert,
    1999) has offset 0 and power 1; offset 1 is the Bayesian, Laplace-smoothed rule.

    The first newcomer links to all of ``ceil(m)`` isolated nodes, so a whole `m` gives
    ``m * (n - m)`` edges. An offset of -1 or less starts from the complete graph on
    ``ceil(m) + 1`` nodes instead. Sampling takes O(E) time, or O(E log n) if the power is above 1
    or some weights are close to 0.

    References
    ----------
    .. [1] A.-L. Barabási and R. Albert, Science 286, 509 (1999).

    Examples
    --------
    >>> BarabasiAlbert(n=100, m=3).sample(rng=1)
    <Graph: 100 nodes, 291 edges>
    >>> BarabasiAlbert(n=100, m=2, offset=1).theory.exponent
    3.5
    """

    offset: Annotated[float, Number(high=10**9), "added to each degree; above -floor(m)"] = 0.0
    power: Annotated[float, Number(0, 10), "exponent of the weight; 1 is linear"] = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.offset <= -math.floor(self.m):
            raise ValueError(
                f"offset must be above -floor(m), so that every newcomer can be chosen; "
                f"got offset={self.offset}, m={self.m}"
            )
        if self.start is not None and self.power:
            shifted = self.start.degrees + self.offset
            if shifted.min() < 0 or np.count_nonzero(shifted**self.power) < self.m:
                raise ValueError(
                    f"start must have degree + offset >= 0 at every node, and > 0 at m or more; "
                    f"got degrees from {self.start.degrees.min()} to {self.start.degrees.max()}, "
                    f"with offset={self.offset}, m={self.m}"
                )

    @property
    def starts_complete(self) -> bool:
        return self.offset <= -1

    @property
    def theory(self) -> AttachmentTheory:
        return AttachmentTheory(self.m, self.offset, self.power)

    @classmethod
    def fit(
        cls, graph: GraphLike, *, free: Literal["offset", "power"] | None = None, rng: Seed = None
    ) -> Self:
        """Match `m` to the number of edges, and the parameter that is `free` to the degrees.

        The offset maximises the likelihood of the degrees of ``floor(m)`` or more. The power, from
        0 to 3, matches the mean of ln(1 + k) by simulation, which is all that `rng` is for. For a
        network with times, `attachment_kernel` estimates both, with intervals.
        """
        graph = as_graph(graph)
        model = super().fit(graph, rng=rng)
        if free is None:
            return model
        if OneOf(("offset", "power"))("free", free) == "offset":
            fitted = model._with_likeliest_offset(graph)
            if fitted.starts_complete:
                model = replace(model, m=fit_links(graph, complete=True))
                fitted = model._with_likeliest_offset(graph)
            return fitted

        power = fit_by_simulation(
            lambda power: replace(model, power=power),
            _mean_log_degree,
            graph,
            0,
            3,
            rng=as_generator(rng),
            intensive=True,
        )
        return replace(model, power=power)

    @classmethod
    def variants(cls, graph: Graph, rng: np.random.Generator) -> list[Self]:
        return [
            cls.fit(graph),
            cls.fit(graph, free="offset"),
            cls.fit(graph, free="power", rng=rng),
        ]

    def _with_likeliest_offset(self, graph: Graph) -> Self:
        k, least = degrees(graph), math.floor(self.m)
        law = partial(AttachmentTheory, self.m, power=1.0)
        return replace(self, offset=likeliest_offset(k[k >= least], law, -least))

    def _sample(self, rng: np.random.Generator) -> Graph:
        return attach(self, self.offset, self.power, rng)


def _mean_log_degree(graph: Graph) -> float:
    """A statistic that falls as edges gather on hubs, and is steadier than the variance."""
    k = degrees(graph)
    return float(np.log1p(k).mean() - np.log1p(k.mean()))
