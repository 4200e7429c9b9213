"""Growth without preference."""

from dataclasses import dataclass

import numpy as np

from netogeny.core.graph import Graph
from netogeny.models.growing.attachment import attach
from netogeny.models.growing.attachment_theory import AttachmentTheory
from netogeny.models.growing.base import GrowthModel
from netogeny.models.registry import register_model


@register_model("model-a", "uniform attachment")
@dataclass(frozen=True)
class UniformAttachment(GrowthModel):
    """Growth without preference: newcomers link to nodes chosen uniformly.

    It starts as `BarabasiAlbert` does and has as many edges, but its degrees are geometric, with
    variance ``m * (m + 1)``. Sampling takes O(E) time.

    References
    ----------
    .. [1] A.-L. Barabási, R. Albert and H. Jeong, Physica A 272, 173 (1999), where it is
       called model A.

    Examples
    --------
    >>> UniformAttachment(n=100, m=1).theory.degree_pmf([1, 2, 3]).tolist()
    [0.5, 0.25, 0.125]
    """

    @property
    def theory(self) -> AttachmentTheory:
        return AttachmentTheory(self.m, offset=0.0, power=0.0)

    def _sample(self, rng: np.random.Generator) -> Graph:
        return attach(self, 0.0, 0.0, rng)
