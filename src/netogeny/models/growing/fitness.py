"""Preferential attachment in which some nodes are born more attractive than others."""

from dataclasses import dataclass

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.types import Floats, Int32s, Int64s
from netogeny.models.growing.barabasi_albert import BarabasiAlbert
from netogeny.models.growing.base import GrowthModel
from netogeny.models.registry import register_model


@register_model("fitness", "Bianconi-Barabási")
@dataclass(frozen=True)
class BianconiBarabasi(GrowthModel):
    """Growth with attachment in proportion to degree times fitness.

    Each node draws its fitness at birth, uniformly from (0, 1], so a fit latecomer can overtake
    older nodes. Samples keep it as the node attribute ``fitness``. Sampling takes O(E) time.
    `fit` matches `m` to the edges.

    References
    ----------
    .. [1] G. Bianconi and A.-L. Barabási, Europhys. Lett. 54, 436 (2001).

    Examples
    --------
    >>> BianconiBarabasi(n=100, m=3).sample(rng=1).node_attributes["fitness"].shape
    (100,)
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        BarabasiAlbert(self.n, self.m, start=self.start)  # Checks that the start has enough links.

    def _sample(self, rng: np.random.Generator) -> Graph:
        edges, bounds, first = self.scaffold(rng)
        fitness = 1 - rng.random(self.n)
        _attach_by_fitness(edges.reshape(-1), bounds, first, fitness, stream_key(rng))
        return self.grown(edges, fitness=fitness)


@kernel
def _attach_by_fitness(
    ends: Int32s, bounds: Int64s, first: int, fitness: Floats, key: np.uint64
) -> None:
    """Propose the end of a uniform edge, and accept it with a chance equal to its fitness."""
    drawn = 0
    for v in range(first, len(fitness)):
        begin, end = 2 * bounds[v - first], 2 * bounds[v - first + 1]
        filled = begin
        while filled < end:
            target = ends[np.uint64(uniform(key, drawn) * begin)]
            ends[np.uint64(filled)], ends[np.uint64(filled + 1)] = v, target
            accepted = uniform(key, drawn + 1) < fitness[np.uint32(target)]
            # A negative fitness is never accepted, which marks the targets of this step.
            fitness[np.uint32(target)] *= 1 - 2 * accepted
            filled += 2 * accepted
            drawn += 2
        for slot in range(begin + 1, end, 2):
            fitness[np.uint32(ends[np.uint64(slot)])] *= -1
