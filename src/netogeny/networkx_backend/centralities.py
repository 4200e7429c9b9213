"""NetworkX's centralities on our kernels, with NetworkX's conventions and errors."""

import math
from collections.abc import Callable
from random import Random
from typing import Any

import networkx as nx
import numpy as np

from netogeny.centrality.brokerage import links_of, path_loads
from netogeny.centrality.nearness import closeness_from
from netogeny.core.types import Floats, Int32s
from netogeny.measures.connectivity import component_sizes, components
from netogeny.measures.paths.distance_sums import DistanceSums, distance_sums
from netogeny.measures.paths.routes import Routes
from netogeny.networkx_backend.conversion import Converted, Numbered, declining_refusals

# Whole lengths with a total below this add up exactly, and differ by more than our tolerance.
_EXACT_TOTAL = 1e11


def betweenness_centrality(
    G: Converted,
    k: int | None = None,
    normalized: bool = True,
    weight: Any = None,
    endpoints: bool = False,
    seed: Any = None,
) -> dict[Any, float]:
    numbered = G.numbered()
    graph, n = numbered.graph, len(numbered.number)
    chosen = None if k in (None, n) else _drawn(numbered, k, seed)
    values = _loads(G, weight, chosen, of_links=False)[1]
    if endpoints:
        values += component_sizes(graph)[components(graph)] - 1
    targets = n if endpoints else n - 1
    searches = np.full(n, float(targets if chosen is None else len(chosen)))
    if chosen is not None:  # A node's own search cannot pass through it.
        searches[chosen] = len(chosen) - 1 or math.nan
    return numbered.by_node(_rescaled(values, searches, targets, normalized, graph.directed))


def edge_betweenness_centrality(
    G: Converted,
    k: int | None = None,
    normalized: bool = True,
    weight: Any = None,
    seed: Any = None,
) -> dict[Any, float]:
    numbered = G.numbered()
    number, graph, tails, heads, _ = numbered
    chosen = None if k is None else _drawn(numbered, k, seed)
    routes, loads = _loads(G, weight, chosen, of_links=True)
    listed = graph.directed | (tails <= heads)  # As in `edges`, which has the loops.
    values = np.append(loads, 0)[links_of(routes, np.column_stack([tails, heads])[listed])]
    values = _rescaled(values, k or len(number), len(number), normalized, graph.directed)
    return dict(zip(G.original.edges(), values.tolist(), strict=True))


def closeness_centrality(
    G: Converted, u: None = None, distance: Any = None, wf_improved: bool = True
) -> dict[Any, float]:
    sums = _sums(G, distance)
    if wf_improved:
        return G.numbered().by_node(closeness_from(sums).values)
    return G.numbered().by_node(sums.reached / np.where(sums.distances, sums.distances, np.inf))


def harmonic_centrality(
    G: Converted, nbunch: None = None, distance: Any = None, sources: None = None
) -> dict[Any, float]:
    values = G.numbered().by_node(_sums(G, distance).inverses)
    return {node: values[node] for node in set(G.original.nodes)}


def pagerank(
    G: Converted,
    alpha: float = 0.85,
    personalization: Any = None,
    max_iter: int = 100,
    tol: float = 1e-6,
    nstart: Any = None,
    weight: Any = "weight",
    dangling: Any = None,
) -> dict[Any, float]:
    """NetworkX stops far short of the limit, so only its own iteration gives its answer."""
    number, links = G.numbered().number, G.matrix(weight)
    if not number:
        return {}

    def shares(given: Any) -> Floats:
        values = np.array([1 if given is None else given.get(v, 0) for v in number], float)
        if not values.sum():
            raise NotImplementedError("the values for the nodes must not add up to 0")
        return values / values.sum()

    sent, restart, into = links.sum(axis=1), shares(personalization), links.T
    stuck, escape = sent == 0, restart if dangling is None else shares(dangling)
    sent[stuck] = np.inf

    def step(rank: Floats) -> Floats:
        return alpha * (into @ (rank / sent) + rank[stuck].sum() * escape) + (1 - alpha) * restart

    return G.numbered().by_node(_iterated(step, shares(nstart), max_iter, tol))


def eigenvector_centrality(
    G: Converted, max_iter: int = 100, tol: float = 1e-6, nstart: None = None, weight: Any = None
) -> dict[Any, float]:
    """As with `pagerank`, this is NetworkX's own iteration."""
    if not (n := len(G.original)):
        return nx.eigenvector_centrality(G.original, backend="networkx")
    into = G.matrix(weight or None).T

    def step(vector: Floats) -> Floats:
        vector = vector + into @ vector
        return vector / (np.linalg.norm(vector) or 1)

    return G.numbered().by_node(_iterated(step, np.full(n, 1 / n), max_iter, tol))


def _iterated(step: Callable[[Floats], Floats], vector: Floats, most: int, tol: float) -> Floats:
    for _ in range(most):
        vector, before = step(vector), vector
        if abs(vector - before).sum() < len(vector) * tol:
            return vector
    raise nx.PowerIterationFailedConvergence(most)


def _drawn(numbered: Numbered, k: Any, seed: Random) -> Int32s:
    """Draw the sources that NetworkX would draw with this seed."""
    return np.array(seed.sample(list(numbered.number.values()), k), np.int32)


def _loads(
    G: Converted, weight: Any, chosen: Int32s | None, of_links: bool
) -> tuple[Routes, Floats]:
    with declining_refusals():
        routes = Routes.of(*G.with_lengths(weight), directed=True)
        if G.numbered().loops and not G.weights(weight).all():
            raise NotImplementedError("NetworkX counts paths round a loop of length 0")
        rounded = (routes.lengths % 1).any() or routes.lengths.sum() > _EXACT_TOTAL
        if chosen is None and rounded:  # To NetworkX, 0.1 + 0.2 is longer than 0.3.
            chosen = np.arange(routes.graph.n_nodes, dtype=np.int32)
        return routes, path_loads(routes, of_links=of_links, chosen=chosen).values


def _rescaled(
    values: Floats, searches: Floats | int, targets: int, normalized: bool, directed: bool
) -> Floats:
    """Scale up to all sources, and to a share of the pairs if `normalized`."""
    if targets < 2:
        return values
    pairs = math.perm(targets, 2) if directed else math.comb(targets, 2)
    return values * (targets / searches / (pairs if normalized else 1))


def _sums(G: Converted, distance: Any) -> DistanceSums:
    with declining_refusals():
        return distance_sums(Routes.of(*G.with_lengths(distance), directed=True))
