"""What the sections of one analysis share."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from netogeny.core.graph import Graph
from netogeny.measures.summary import Measures
from netogeny.models.static.configuration import Configuration


@dataclass
class Workspace:
    """One network, the options of its analysis, and the `results` of the sections done so far.

    `given` keeps direction and repeated edges, and `graph` is its simple undirected form.
    `samples` is the number of null graphs that the user asked for, if any.
    """

    given: Graph
    measures: Measures
    seed: int
    samples: int | None
    wanted: frozenset[str]
    results: dict[str, Any] = field(default_factory=dict)

    @property
    def graph(self) -> Graph:
        return self.given.simple

    @cached_property
    def null(self) -> Configuration:
        """The random graphs with the network's degrees, whose swap chain is tuned only once."""
        return Configuration.fit(self.graph)
