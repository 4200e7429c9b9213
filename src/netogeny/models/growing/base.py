"""What growth models share: a start, and newcomers that each bring about `m` edges."""

import math
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple, Self

import numpy as np

from netogeny.core.checks import Number
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.types import Floats, Int32s, Int64s
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import edge_count
from netogeny.models.base import Model, Nodes


class _Links(Number):
    """A number of edges a step, kept as an int if it is whole."""

    def rule(self, name: str) -> str:
        return f"1 <= {name} < n"

    def __call__(self, name: str, value: Any) -> float:
        number = super().__call__(name, value)
        return int(number) if number.is_integer() else number


def _any_graph(name: str, value: Any) -> Graph:
    if isinstance(value, int | float):
        raise ValueError(f"{name} must be a graph; got {value}")
    return as_graph(value)


LINKS = _Links(1)
Links = Annotated[float, LINKS, "edges a step; a fraction is their mean"]
Start = Annotated[Graph | None, _any_graph, "the graph to grow from, given in Python"]


class Opening(NamedTuple):
    """What is there before anything is left to chance: `edges`, and each node's (in-)`degrees`.

    Unless linked nodes are `plentiful` enough for any step, drawing from an urn may never end.
    """

    edges: Int32s
    degrees: Int64s
    plentiful: bool


@dataclass(frozen=True)
class GrowthModel(Model):
    """Nodes arrive one a step, numbered by birth, and link to `m` distinct older nodes.

    With a fractional `m`, a step brings ``floor(m) + 1`` edges with probability ``m - floor(m)``
    and otherwise ``floor(m)``. Unless `start` gives a graph, growth starts from ``ceil(m)``
    isolated nodes and the first newcomer links to them all.
    """

    n: Nodes
    m: Links
    start: Start = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        require_links_fit(self.m, self.n)
        if self.start is not None:
            vars(self)["start"] = start = simple_start(self.start, self.directed)
            if not self.m <= start.n_nodes <= self.n:
                raise ValueError(
                    f"start must have from m to n nodes; got {start.n_nodes}, "
                    f"with m={self.m}, n={self.n}"
                )

    @property
    def directed(self) -> bool:
        return False

    @property
    def starts_complete(self) -> bool:
        """Whether the default start is instead the complete graph on ``ceil(m) + 1`` nodes."""
        return False

    @property
    def expected_edges(self) -> float:
        nodes, edges = self._start_size()
        return edges + self.m * (self.n - nodes)

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        return cls(graph.n_nodes, fit_links(graph))

    @property
    def opening(self) -> Opening:
        first, given = self._start_size()
        if self.start is not None:
            edges = self.start.edges
        elif self.starts_complete:
            edges = complete_edges(first, self.directed)
        else:
            edges = np.column_stack([np.full(given, given), np.arange(given)]).astype(np.int32)
        degrees = np.bincount(edges[:, int(self.directed) :].ravel(), minlength=first)
        linked = int(np.count_nonzero(degrees))
        return Opening(edges, degrees, linked >= min(int(self.m) + 1, first))

    def scaffold(self, rng: np.random.Generator) -> tuple[Int32s, Int64s, int]:
        """Give the `edges` of a run with the opening filled in, their `bounds`, and `first`.

        Newcomer ``v``, from `first` to n - 1, writes rows ``bounds[v - first]`` up to
        ``bounds[v - first + 1]`` as (v, target).
        """
        given, first = self.opening.edges, len(self.opening.degrees)
        bounds = step_bounds(self.m, self.n - first, rng, len(given))
        edges = np.empty((bounds.item(-1), 2), np.int32)
        edges[: len(given)] = given
        return edges, bounds, first

    def grown(self, edges: Int32s, **attributes: Floats) -> Graph:
        """Make the sample from a scaffold's edges, once they are all written."""
        by_default = math.ceil(self.m) + self.starts_complete
        founders = by_default if self.start is None else self.start.n_nodes
        births = birth_steps(self.n, founders)
        return Graph(
            self.n, edges, directed=self.directed, births=births, node_attributes=attributes
        )

    def _start_size(self) -> tuple[int, int]:
        """The nodes and edges that are there before anything is left to chance."""
        if self.start is not None:
            return self.start.n_nodes, self.start.n_edges
        m0 = math.ceil(self.m)
        return m0 + 1, m0 * (m0 + 1) // (1 if self.directed else 2) if self.starts_complete else m0


def require_links_fit(m: float, n: int) -> None:
    """Refuse more edges a step than there are other nodes."""
    if m > n - 1:
        raise ValueError(f"m must be a number, 1 <= m < n even if rounded up; got m={m}, n={n}")


def step_bounds(m: float, steps: int, rng: np.random.Generator, before: int = 0) -> Int64s:
    """Count the edges there are after 0 to `steps` steps of `m` edges each, on average."""
    fewer = math.floor(m)
    bounds = np.arange(before, before + fewer * steps + 1, fewer)
    if m > fewer:
        bounds[1:] += np.cumsum(rng.random(steps) < m - fewer)
    return bounds


def birth_steps(n: int, founders: int) -> Int32s:
    """The step at which each node is born: 0 for the `founders`, then 1, 2, ..."""
    births = np.arange(1 - founders, n + 1 - founders, dtype=np.int32)
    births[:founders].fill(0)
    return births


def lengthened(array: Int32s, rows: int) -> Int32s:
    """Copy `array` to the start of a new one with more `rows`."""
    longer = np.empty((rows, *array.shape[1:]), np.int32)
    longer[: len(array)] = array
    return longer


def complete_edges(n: int, directed: bool) -> Int32s:
    """Every pair of `n` nodes, in both directions if `directed`."""
    pairs = ~np.eye(n, dtype=np.bool_) if directed else np.tri(n, k=-1, dtype=np.bool_)
    return np.argwhere(pairs).astype(np.int32)


def simple_start(start: Graph, directed: bool) -> Graph:
    """A start without loops or repeats. A directed model reads an undirected edge both ways."""
    if directed and not start.directed:
        start = Graph(start.n_nodes, np.vstack([start.edges, start.edges[:, ::-1]]), directed=True)
    return start.simplified(directed=directed)


def fit_links(graph: Graph, *, complete: bool = False) -> float:
    """Solve ``m * (n - m) = E`` for the smaller m, kept within 1 <= m <= n/2.

    From a `complete` start the edges are ``m * n - m * (m + 1) / 2``, and m can reach n - 1.
    """
    n, edges = graph.n_nodes, edge_count(graph)
    if n < 2:
        raise NotApplicableError(f"a growth model needs at least 2 nodes; got {n}")
    if complete:
        return max(1.0, (2 * n - 1 - math.sqrt((2 * n - 1) ** 2 - 8 * edges)) / 2)
    return max(1.0, (n - math.sqrt(max(0, n * n - 4 * edges))) / 2)
