"""What the sections of one analysis share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from netogeny.atlas.traits import copies_needed
from netogeny.core.graph import Graph
from netogeny.core.parallel import named_stream, replicate
from netogeny.measures.summary import Measures
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import ENOUGH_FOR_TWO_SIDES, measure_nulls, null_count

NullStatistic = Callable[[Graph], Callable[..., Any]]
"""Given the network, a function to call as ``function(null, rng=)`` on each null graph."""


@dataclass
class Workspace:
    """One network, the options of its analysis, and the `results` of the sections done so far.

    `given` keeps direction and repeated edges, and `graph` is its simple undirected form.
    `samples` is the number of null graphs that the user asked for, if any. `statistics` has, by
    section, what is to be measured on the null graphs that several sections share.
    """

    given: Graph
    measures: Measures
    seed: int
    samples: int | None
    statistics: Mapping[str, NullStatistic]
    results: dict[str, Any] = field(default_factory=dict)

    @property
    def graph(self) -> Graph:
        return self.given.simple

    @cached_property
    def null(self) -> Configuration:
        """The random graphs with the network's degrees, whose swap chain is tuned only once."""
        return Configuration.fit(self.graph)

    @property
    def null_samples(self) -> int:
        """How many null graphs a section draws if it has no budget of its own."""
        return self.samples or min(null_count(self.null, None), ENOUGH_FOR_TWO_SIDES)

    @cached_property
    def first_nulls(self) -> list[Graph]:
        """The few null graphs that are kept, with what has been measured on them."""
        rng = named_stream(self.seed, "first nulls")
        return replicate(
            lambda stream: self.null.sample(rng=stream), copies_needed(self.graph), rng
        )

    @cached_property
    def on_nulls(self) -> dict[str, list[Any]]:
        """The values of each of `statistics`, all taken on the same null graphs."""
        functions = {name: make(self.graph) for name, make in self.statistics.items()}

        def measure(null: Graph, rng: np.random.Generator) -> dict[str, Any]:
            seed = int(rng.integers(2**63))
            return {
                name: take(null, rng=named_stream(seed, name)) for name, take in functions.items()
            }

        rng = named_stream(self.seed, "nulls")
        rows = measure_nulls(self.null, measure, self.null_samples, rng, None, self.first_nulls)
        return {name: [row[name] for row in rows] for name in functions}
