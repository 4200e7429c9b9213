"""NetworkX's functions on our kernels, with NetworkX's conventions and errors."""

from functools import partial
from random import Random
from typing import Any

import networkx as nx
import numpy as np

from netogeny.core.kernel import kernel
from netogeny.core.types import Array, Floats, Int64s
from netogeny.measures.cores import core_numbers
from netogeny.measures.degrees import assortativity
from netogeny.measures.paths import diameter as longest
from netogeny.measures.paths import distances
from netogeny.measures.subgraphs import clustering as ours
from netogeny.models.base import Model
from netogeny.models.growing.barabasi_albert import BarabasiAlbert
from netogeny.models.static.erdos_renyi import ErdosRenyi
from netogeny.networkx_backend.conversion import Converted, declining_refusals


def triangles(G: Converted, nodes: Any = None) -> Any:
    return G.for_nodes(nx.triangles, lambda: ours.triangles(G.numbered().graph), nodes)


def transitivity(G: Converted) -> float:
    graph = G.numbered().graph
    if graph.directed:  # NetworkX looks at the pairs of a node's successors.
        closed, sent = _closed_walks(graph.to_scipy()).sum(), graph.out_degrees
        return float(closed / (sent @ (sent - 1))) if closed else 0
    share = ours.transitivity(graph)
    return share if share > 0 else 0


def clustering(G: Converted, nodes: Any = None, weight: Any = None) -> Any:
    theirs = partial(nx.clustering, weight=weight)
    return G.for_nodes(theirs, partial(_local_clustering, G, weight), nodes)


def _local_clustering(G: Converted, weight: Any) -> Floats:
    """With weights or direction, NetworkX's is that of Onnela and others, and of Fagiolo."""
    numbered = G.numbered()
    graph, k = numbered.graph, numbered.graph.degrees
    if weight is None and not graph.directed:
        return np.fmax(ours.local_clustering(graph), 0)
    weights = G.weights(weight)
    if not (largest := weights.max() if len(weights) else 1):
        raise NotImplementedError("the largest weight must not be 0")
    roots = np.cbrt(weights[numbered.kept] / largest)
    links, possible = graph.with_attributes(edges={"weight": roots}).to_scipy(), k * (k - 1)
    if graph.directed:
        mutual = k - np.diff(graph.adjacency.indptr)
        links, possible = links + links.T, 2 * (possible - 2 * mutual)
    return _closed_walks(links) / np.maximum(possible, 1)


def _closed_walks(links: Any) -> Floats:
    """For each node v, sum the products of the entries (v, u), (u, w) and (v, w) of a matrix."""
    links, (totals, row) = links.tocsr(), np.zeros((2, links.shape[0]))
    indptr, indices = links.indptr.astype(np.int64), links.indices.astype(np.int64)
    _add_closed_walks(indptr, indices, links.data.astype(float), row, totals)
    return totals


@kernel
def _add_closed_walks(
    indptr: Int64s, indices: Int64s, weights: Floats, row: Floats, totals: Floats
) -> None:
    for v in range(len(totals)):
        own = range(indptr[v], indptr[v + 1])
        for j in own:
            row[indices[j]] = weights[j]
        for j in own:
            onward = 0.0
            for i in range(np.uint64(indptr[indices[j]]), np.uint64(indptr[indices[j] + 1])):
                onward += weights[i] * row[np.uint64(indices[i])]
            totals[v] += weights[j] * onward
        for j in own:
            row[indices[j]] = 0


def average_clustering(
    G: Converted, nodes: Any = None, weight: Any = None, count_zeros: bool = True
) -> float:
    values = [value for value in clustering(G, nodes, weight).values() if count_zeros or value]
    return sum(values) / len(values)


def average_shortest_path_length(
    G: Converted, weight: Any = None, method: str | None = None
) -> float:
    if method is not None:
        nx.average_shortest_path_length(nx.trivial_graph(), method=method, backend="networkx")
    if (tiny := G.stand_in()) is not None:
        return nx.average_shortest_path_length(tiny, backend="networkx")
    graph, length = G.with_lengths(None if method == "unweighted" else weight)
    with declining_refusals():
        return distances.mean_distance(graph, weight=length, directed=True)


def diameter(G: Converted, e: None = None, usebounds: bool = False, weight: Any = None) -> float:
    graph, length = G.with_lengths(weight)
    if (tiny := G.stand_in()) is not None:
        return nx.diameter(tiny, usebounds=usebounds, backend="networkx")
    with declining_refusals():
        furthest = longest.diameter(graph, weight=length, directed=True)
    return furthest if length and graph.edge_attributes[length].dtype == float else int(furthest)


def core_number(G: Converted) -> Any:
    numbered = G.numbered()
    if numbered.loops:
        return nx.core_number(G.original, backend="networkx")
    if len(numbered.graph.adjacency.indices) < 2 * numbered.graph.n_edges:
        raise NotImplementedError("NetworkX counts a mutual pair twice in cores; netogeny does not")
    return numbered.by_node(core_numbers(numbered.graph))


def degree_assortativity_coefficient(
    G: Converted, x: str = "out", y: str = "in", weight: Any = None, nodes: None = None
) -> float:
    numbered = G.numbered()
    _, graph, tails, heads, _ = numbered
    if weight is None and not graph.directed and not numbered.loops:
        return assortativity(graph)
    weights, ends = G.weights(weight), {"out": tails, "in": heads}
    if graph.directed:
        first, second = (np.bincount(ends[kind], weights, graph.n_nodes) for kind in (x, y))
    else:  # A loop is one entry of the adjacency, and adds twice to the degree.
        first = second = np.bincount(tails, weights * (1 + (tails == heads)), graph.n_nodes)
    pairs = np.array([first[tails], second[heads]])
    if not len(tails) or np.isclose(pairs.min(axis=1), pairs.max(axis=1), atol=0).any():
        raise NotImplementedError("the degrees must vary at both ends of the edges")
    return float(np.corrcoef(pairs)[0, 1])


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
