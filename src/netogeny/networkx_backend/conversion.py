"""A NetworkX graph as our arrays."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.types import Array, Floats, Int32s, Int64s

_FEW = 0.1  # Below this share of the nodes, NetworkX has looked at them before we have converted.
# Other numbers, such as fractions, would be added up differently by NetworkX.
_PLAIN_NUMBERS = {int, float, np.int32, np.int64, np.float64}
_LARGEST_EXACT = 2**53


class Numbered(NamedTuple):
    """Each NetworkX node's number, and our graph on those numbers, without loops.

    `tails` and `heads` list every entry of NetworkX's adjacency, and `kept` says which of them are
    the edges of `graph`.
    """

    number: dict[Any, int]
    graph: Graph
    tails: Int32s
    heads: Int32s
    kept: Int64s

    @property
    def loops(self) -> bool:
        return bool((self.tails == self.heads).any())

    def by_node(self, values: Array) -> dict[Any, Any]:
        return dict(zip(self.number, values.tolist(), strict=True))


class Converted:
    """What NetworkX caches for a graph. The conversion waits until a function has use for it."""

    def __init__(self, original: nx.Graph) -> None:
        self.original = original
        self._numbered: Numbered | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled graph must load without netogeny. To NetworkX, None is nothing cached."""
        return type(None), ()

    def numbered(self) -> Numbered:
        # A view changes with the graph behind it, and NetworkX does not clear its cache then.
        if self._numbered is None or nx.is_frozen(self.original):
            self._numbered = _numbered(self.original)
        return self._numbered

    def weights(self, name: Any) -> Array:
        """Read a weight for each entry of the adjacency, 1 where it has none.

        They are read for every call, since NetworkX keeps its cache when a weight is changed.
        """
        if name is None:
            return np.ones(len(self.numbered().heads), np.int64)
        rows = (row.values() for _, row in self.original.adjacency())
        values = [record.get(name, 1) for record in chain.from_iterable(rows)]
        weights = np.array(values if set(map(type, values)) <= _PLAIN_NUMBERS else None)
        if weights.dtype.kind not in "if" or not (abs(weights) < _LARGEST_EXACT).all():
            raise NotImplementedError("weights must be finite floats or integers")
        return weights

    def with_lengths(self, name: Any) -> tuple[Graph, str | None]:
        """Give our graph, and the name of its attribute that holds the weights called `name`."""
        _, graph, _, _, kept = self.numbered()
        if name is None:
            return graph, None
        if ((weights := self.weights(name)) < 0).any():
            raise NotImplementedError("lengths must not be negative")
        return graph.with_attributes(edges={"length": weights[kept]}), "length"

    def matrix(self, name: Any) -> Any:
        """Give the adjacency matrix, loops included, with the weights called `name`."""
        from scipy.sparse import csr_array

        number, _, tails, heads, _ = self.numbered()
        weights: Floats = self.weights(name).astype(float)
        starts = tails.searchsorted(np.arange(len(number) + 1, dtype=np.int32))
        return csr_array((weights, heads.copy(), starts), shape=(len(number),) * 2)

    def for_nodes(self, theirs: Callable[..., Any], ours: Callable[[], Array], nodes: Any) -> Any:
        """Answer for all nodes, for one, or for those of a collection that are in the graph."""
        G = self.original
        if nodes is not None and (
            nodes in G or len(nodes := list(G.nbunch_iter(nodes))) < _FEW * len(G)
        ):
            return theirs(G, nodes, backend="networkx")
        values = self.numbered().by_node(ours())
        return values if nodes is None else {node: values[node] for node in nodes}

    def stand_in(self) -> nx.Graph | None:
        """Unless there are paths between all nodes, a tiny graph that NetworkX treats alike."""
        G = self.original
        connected = nx.is_strongly_connected if G.is_directed() else nx.is_connected
        if len(G) > 1 and connected(G, backend="networkx"):
            return None
        kind = nx.DiGraph if G.is_directed() else nx.Graph
        return nx.empty_graph(min(2, len(G)), kind, backend="networkx")


@contextmanager
def declining_refusals() -> Iterator[None]:
    """Leave to NetworkX what netogeny refuses, such as betweenness with a length of 0."""
    try:
        yield
    except ValueError as refusal:
        raise NotImplementedError(str(refusal)) from None


def _numbered(G: nx.Graph) -> Numbered:
    rows = dict(G.adjacency())
    number = dict(zip(rows, range(len(rows)), strict=True))
    lengths = np.fromiter(map(len, rows.values()), np.int64, len(rows))
    heads = np.fromiter(map(number.__getitem__, chain.from_iterable(rows.values())), np.int32)
    tails = np.arange(len(rows), dtype=np.int32).repeat(lengths)
    kept = np.flatnonzero(tails != heads if G.is_directed() else tails < heads)
    edges = np.column_stack([tails[kept], heads[kept]])
    return Numbered(number, Graph(len(rows), edges, directed=G.is_directed()), tails, heads, kept)
