"""NetworkX's functions on our kernels, with NetworkX's conventions and errors."""

from collections.abc import Callable
from itertools import chain
from random import Random
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.types import Array
from netogeny.measures import clustering as ours
from netogeny.measures.cores import core_numbers
from netogeny.measures.degrees import assortativity
from netogeny.measures.paths import diameter as longest
from netogeny.measures.paths import distances
from netogeny.models.base import Model
from netogeny.models.growing.barabasi_albert import BarabasiAlbert
from netogeny.models.static.erdos_renyi import ErdosRenyi

_FEW = 0.1  # Below this share of the nodes, NetworkX has looked at them before we have converted.


class Numbered(NamedTuple):
    """Each NetworkX node's number, our graph on those numbers, and whether there were loops."""

    number: dict[Any, int]
    graph: Graph
    loops: bool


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

    def by_node(
        self, theirs: Callable[..., Any], ours: Callable[[Graph], Array], nodes: Any
    ) -> Any:
        """Answer for all nodes, for one, or for those of a collection that are in the graph."""
        G = self.original
        if nodes is not None and (
            nodes in G or len(nodes := list(G.nbunch_iter(nodes))) < _FEW * len(G)
        ):
            return theirs(G, nodes, backend="networkx")
        number, graph, _ = self.numbered()
        values = dict(zip(number, ours(graph).tolist(), strict=True))
        return values if nodes is None else {node: values[node] for node in nodes}

    def stand_in(self) -> nx.Graph | None:
        """Unless there are paths between all nodes, a tiny graph that NetworkX treats alike."""
        G = self.original
        if len(G) > 1 and nx.is_connected(G, backend="networkx"):
            return None
        return nx.empty_graph(min(2, len(G)), backend="networkx")


def _numbered(G: nx.Graph) -> Numbered:
    rows = dict(G.adjacency())
    number = dict(zip(rows, range(len(rows)), strict=True))
    lengths = np.fromiter(map(len, rows.values()), np.int64, len(rows))
    heads = np.fromiter(map(number.__getitem__, chain.from_iterable(rows.values())), np.int32)
    tails = np.arange(len(rows), dtype=np.int32).repeat(lengths)
    once = (tails < heads).nonzero()[0]
    edges = np.empty((len(once), 2), np.int32)
    edges[:, 0], edges[:, 1] = tails.take(once), heads.take(once)
    return Numbered(number, Graph(len(rows), edges), 2 * len(once) < len(heads))


def triangles(G: Converted, nodes: Any = None) -> Any:
    return G.by_node(nx.triangles, ours.triangles, nodes)


def transitivity(G: Converted) -> float:
    share = ours.transitivity(G.numbered().graph)
    return share if share > 0 else 0


def clustering(G: Converted, nodes: Any = None, weight: None = None) -> Any:
    return G.by_node(nx.clustering, lambda graph: np.fmax(ours.local_clustering(graph), 0), nodes)


def average_clustering(
    G: Converted, nodes: Any = None, weight: None = None, count_zeros: bool = True
) -> float:
    values = [value for value in clustering(G, nodes).values() if count_zeros or value]
    return sum(values) / len(values)


def average_shortest_path_length(
    G: Converted, weight: None = None, method: str | None = None
) -> float:
    if method is not None:
        nx.average_shortest_path_length(nx.trivial_graph(), method=method, backend="networkx")
    if (tiny := G.stand_in()) is not None:
        return nx.average_shortest_path_length(tiny, backend="networkx")
    return distances.mean_distance(G.numbered().graph)


def diameter(G: Converted, e: None = None, usebounds: bool = False, weight: None = None) -> float:
    if (tiny := G.stand_in()) is not None:
        return nx.diameter(tiny, usebounds=usebounds, backend="networkx")
    return longest.diameter(G.numbered().graph)


def core_number(G: Converted) -> Any:
    number, graph, loops = G.numbered()
    if loops:
        return nx.core_number(G.original, backend="networkx")
    return dict(zip(number, core_numbers(graph).tolist(), strict=True))


def degree_assortativity_coefficient(
    G: Converted, x: str = "out", y: str = "in", weight: None = None, nodes: None = None
) -> float:
    _, graph, loops = G.numbered()
    if loops:
        raise NotImplementedError("NetworkX counts loops in assortativity; netogeny does not")
    return assortativity(graph)


def barabasi_albert_graph(n: int, m: int, seed: Random, *unset: None, **more: None) -> nx.Graph:
    # NetworkX's first star has node 0 at its centre, and ours node m.
    number = np.arange(n)
    number[0], number[m] = m, 0
    return _drawn(BarabasiAlbert(n, m), seed, number)


def gnp_random_graph(n: int, p: float, seed: Random, *unset: None, **more: None) -> nx.Graph:
    return _drawn(ErdosRenyi(n, p=p), seed)


def gnm_random_graph(n: int, m: int, seed: Random, *unset: None, **more: None) -> nx.Graph:
    return _drawn(ErdosRenyi(n, edges=m), seed)


fast_gnp_random_graph = gnp_random_graph


def _drawn(model: Model, seed: Random, number: Array | None = None) -> nx.Graph:
    edges = model.sample(rng=int(seed.random() * 2**53)).edges
    G = nx.empty_graph(model.n_nodes, backend="networkx")
    # Filling the dict of dicts takes a third of the time of `add_edges_from`.
    rows = [row for _, row in G.adjacency()]
    for u, v in zip(*(edges if number is None else number[edges]).T.tolist(), strict=True):
        rows[u][v] = rows[v][u] = {}
    return G
