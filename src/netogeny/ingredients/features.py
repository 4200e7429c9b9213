"""The numbers by which a network is compared with a recipe's samples.

Nine are familiar and are what a fit is judged by. The others tell ingredients apart: the shape of
the degrees, who links to whom, where the triangles lie, how far it is round an edge, whether nodes
have twins, how communities border on one another, and whether the nodes split into two sides.
Cores, spectra, betweenness and percolation are left out, so that a fitted recipe predicts them.
"""

from typing import NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.types import Array, Floats
from netogeny.ingredients import probes
from netogeny.measures.communities import communities
from netogeny.measures.degrees import assortativity, degrees
from netogeny.measures.paths.distances import distances
from netogeny.measures.subgraphs.clustering import transitivity, triangles
from netogeny.structure.detours import detours
from netogeny.structure.sides import two_sides


class Feature(NamedTuple):
    """Two values of a feature agree if they are within the `factor` or within the `amount`."""

    title: str
    factor: float
    amount: float


MAIN = {
    "degree_sd": Feature("degree s.d.", 1.2, 0.1),
    "degree_gini": Feature("degree inequality", 1.0, 0.05),
    "max_degree": Feature("largest degree", 1.5, 2),
    "leaves": Feature("share of leaves", 1.0, 0.05),
    "transitivity": Feature("transitivity", 1.2, 0.02),
    "average_clustering": Feature("average clustering", 1.2, 0.02),
    "assortativity": Feature("assortativity", 1.0, 0.08),
    "modularity": Feature("modularity", 1.0, 0.05),
    "mean_distance": Feature("mean distance", 1.1, 0.01),
}
"""The features that are reported, with differences that a reader would call small."""

# The edges, nodes and sources that one look samples.
_EDGES, _NODES, _SOURCES = 256, 128, 128
# Longer detours count as this long, and the search for one may follow so many arcs.
_LONGEST_DETOUR, _DETOUR_WORK = 12, 4000
# The steps that one look may spend on twins, for each arc of the network and at least.
_TWIN_WORK, _LEAST_TWIN_WORK = 5, 50_000
# Links among communities are tabulated for at most this many, the largest.
_MOST_COMMUNITIES = 200


def features(graph: Graph, rng: np.random.Generator, community: Array | None = None) -> Floats:
    """Measure a simple connected graph: the `MAIN` features in tolerances, and then the others.

    `community` is a partition by `communities`, if one is at hand.
    """
    k = degrees(graph).astype(float)
    community = communities(graph, rng=rng) if community is None else community
    log_k, sums = np.log(k), np.zeros((3, len(k)))
    seen = np.zeros(community.max() + 1, np.int32)
    probes.neighbour_sums(*graph.adjacency, log_k, community, seen, sums)
    by_degree = np.argsort(k + rng.random(len(k)))
    local = triangles(graph) / np.maximum(k * (k - 1) / 2, 1)
    # Large networks are sampled more closely, at a cost that is small beside their communities'.
    looks = 1 + min(graph.n_edges // 5000, 15)
    gini, degree_shape = _degree_shape(k[by_degree])
    modularity, borders = _borders(graph, k, community, sums[1], sums[2])
    main = [
        *(k.std(), gini, k.max(), np.mean(k == 1), transitivity(graph), local.mean()),
        *(np.nan_to_num(assortativity(graph)), modularity),
        distances(graph, sources=_SOURCES, rng=rng).mean,
    ]
    return np.concatenate(
        [
            in_tolerances(np.array(main)),
            degree_shape,
            _mixing(k[by_degree], (sums[0] / k)[by_degree]),
            _clubs(graph, k, by_degree),
            _triangles(k[by_degree], local[by_degree]),
            _detours(graph, k, community, looks, rng),
            _twins(graph, k, looks, rng),
            borders,
            _two_sides(graph),
        ]
    )


_FACTORS, _AMOUNTS = np.array([feature[1:] for feature in MAIN.values()]).T
# Above its knee a feature is compared by its factor. One with no factor is never that large.
_KNEES = _AMOUNTS / np.maximum(_FACTORS - 1, 1e-3)
_LOG_FACTORS = np.log(np.maximum(_FACTORS, 1 + 1e-3))


def in_tolerances(main: Floats) -> Floats:
    """Put the `MAIN` features on scales on which values that agree are at most 1 apart."""
    above = np.log(np.maximum(main, _KNEES) / _KNEES) / _LOG_FACTORS
    return np.minimum(main, _KNEES) / _AMOUNTS + above


def in_own_units(scaled: Floats) -> Floats:
    """Undo `in_tolerances`."""
    above = np.maximum(scaled - _KNEES / _AMOUNTS, 0)
    return (scaled - above) * _AMOUNTS * np.exp(above * _LOG_FACTORS)


def _mean(values: Array) -> float:
    """The mean, or 0 of nothing: a missing kind of node or edge is itself a feature."""
    return values.sum() / max(len(values), 1)


def _degree_shape(k: Floats) -> tuple[float, list[float]]:
    """Give the Gini index of rising degrees, and the shape of their distribution."""
    n, running = len(k), np.cumsum(k)
    total, mean = running[-1], running[-1] / n
    lowest = [np.log(running[int(share * n)] / (int(share * n) + 1) / mean) for share in (0.1, 0.5)]
    highest = [np.log(_mean(k[int(share * n) :]) / mean) for share in (0.9, 0.99)]
    centred = np.log(k) - _mean(np.log(k))
    spread = np.sqrt(_mean(centred**2))
    counts = np.bincount(k.astype(int), minlength=3) / n
    skew = np.arcsinh(_mean(centred * centred * centred) / (spread + 0.05) ** 3)
    shape = [*lowest, *highest, spread, skew, counts[2], counts.max(), counts[int(k[n // 20])]]
    return (n + 1 - 2 * running.sum() / total) / n, shape


def _mixing(k: Floats, around: Floats) -> list[float]:
    """Describe `around`, the mean log degree of each node's neighbours, by rising degree."""
    n, share = len(k), k / k.sum()
    own = np.log(k) - (mean := share @ np.log(k))
    around, variance = around - mean, share @ own**2 + 0.01
    return [
        float(share @ (own * around) / variance),
        _mean(around[: n // 2]) / np.sqrt(variance),
        _mean(around[int(0.9 * n) :]) / np.sqrt(variance),
        _mean(around[int(0.99 * n) :]) / np.sqrt(variance),
        np.log(0.1 + _mean(k * around**2) / variance),
    ]


def _clubs(graph: Graph, k: Floats, by_degree: Array) -> list[float]:
    """Compare with chance the links among the tenth of highest degree, and among the lowest."""
    rank = np.empty(len(k))
    rank[by_degree] = np.arange(len(k)) / len(k)
    excess = []
    for inside in rank >= 0.9, rank < 0.85, rank < 0.6:
        links = np.count_nonzero(inside[graph.edges[:, 0]] & inside[graph.edges[:, 1]])
        excess.append(np.log((links + 3) / ((k @ inside) ** 2 / (2 * k.sum()) + 3)))
    return excess


def _triangles(k: Floats, local: Floats) -> list[float]:
    """Say how clustering is spread over nodes of rising degree, and how it compares with chance."""
    n, pairs = len(k), k * (k - 1)
    chance = (pairs.sum() / k.sum()) ** 2 / k.sum()
    # Three triangles' worth is added to both, so that a few chance triangles mean little.
    few = 18 / max(pairs.sum(), 1)
    excess = np.log((local @ pairs / max(pairs.sum(), 1) + few) / (min(chance, 1) + few))
    two, three = local[k >= 2], local[k >= 3]
    return [
        float(np.arcsinh(excess)),
        np.sqrt(_mean(two[: len(two) // 2])),
        np.sqrt(_mean(local[int(0.9 * n) :])),
        np.sqrt(_mean(local[int(0.99 * n) :])),
        np.sqrt(_mean(two == 1)),
        np.sqrt(_mean(three == 1)),
        np.sqrt(_mean(local[k >= 5] > 0.9)),
        _mean(two == 0),
        np.sqrt(_mean((three - _mean(three)) ** 2)),
    ]


def _detours(
    graph: Graph, k: Floats, community: Array, looks: int, rng: np.random.Generator
) -> list[float]:
    """Say how far it is round an edge, and how many neighbours its ends share."""
    edges = graph.edges[rng.choice(graph.n_edges, min(graph.n_edges, looks * _EDGES), False)]
    length, shared = detours(graph, edges, _LONGEST_DETOUR, _DETOUR_WORK)
    length = abs(length)
    fewer = np.minimum(k[edges[:, 0]], k[edges[:, 1]])
    on_cycle, closed = length > 0, length == 2
    crossing = community[edges[:, 0]] != community[edges[:, 1]]
    shares = np.bincount(length[on_cycle], minlength=6) / max(on_cycle.sum(), 1)
    log_length = np.log(np.maximum(length, 2) / 2)
    overlap = shared[closed] / (fewer[closed] - 1)
    return [
        *shares[2:5],
        shares[3::2].sum(),
        np.sqrt(_mean(~on_cycle & (fewer > 1))),
        _mean(log_length[on_cycle & ~crossing]),
        _mean(log_length[on_cycle & crossing]),
        _mean(closed[crossing]),
        _mean(overlap),
        _mean(overlap == 1),
        _mean(shared[closed] == 1),
        np.sqrt(_mean((overlap - _mean(overlap)) ** 2)),
        _mean(shared[crossing] / fewer[crossing]),
    ]


def _twins(graph: Graph, k: Floats, looks: int, rng: np.random.Generator) -> list[float]:
    """Say how closely the neighbours of a node are matched by those of an unlinked one."""
    nodes = rng.permutation(np.flatnonzero(k > 1))[: looks * _NODES]
    found, budget = np.empty((len(nodes), 3)), _LEAST_TWIN_WORK + _TWIN_WORK * int(k.sum())
    done = probes.twins(*graph.adjacency, nodes, budget, np.zeros(len(k), np.int64), found)
    jaccard, covered, new = found[:done].T
    larger = k[nodes[:done]] > 2
    return [
        np.sqrt(_mean(jaccard)),
        np.sqrt(_mean(jaccard[larger] ** 2)),
        _mean(covered),
        _mean(covered[larger] == 1),
        _mean(new),
    ]


def _borders(
    graph: Graph, k: Floats, community: Array, outside: Floats, pairs: Floats
) -> tuple[float, list[float]]:
    """Give the modularity, and say whether communities meet along borders or all mix alike."""
    volume, leaving = np.bincount(community, k), np.bincount(community, outside)
    share, rate = volume / k.sum(), leaving / volume
    crossing = leaving.sum() / k.sum()
    count = min(len(volume), _MOST_COMMUNITIES)
    first, second = community[graph.edges.T].clip(max=count - 1)
    table = np.bincount(first * count + second, minlength=count**2).reshape(count, count)
    table = (table + table.T) * (1 - np.eye(count))
    out = table.sum(axis=1)
    ends = max(out.sum(), 1)
    expected = np.outer(out, out) * (1 - np.eye(count))
    expected *= ends / max(expected.sum(), 1)
    # Each of the next three is near 0 if links leave a community at random, and else positive.
    uneven = ((table * (table - 1) / np.maximum(expected, 1e-9)).sum() + 1) / (ends + 1)
    p = rate[community]
    scatter = (((outside - k * p) ** 2).sum() + 1) / ((k * p * (1 - p)).sum() + 1)
    alike = (pairs.sum() + 1) / (outside @ (outside - 1) / 2 * (out @ out) / ends**2 + 1)
    return 1 - crossing - share @ share, [
        *np.log([uneven + 0.1, scatter + 0.1, alike + 0.1]),
        -np.log(share @ share),
        share.max(),
        np.log(crossing + 0.003),
        np.sqrt(share @ (rate - crossing) ** 2) / (crossing + 0.01),
        np.log((rate.min() + 0.003) / (crossing + 0.003)),
    ]


def _two_sides(graph: Graph) -> list[float]:
    """Say how many edges a split into two sides fails to cut, and how unequal the sides are."""
    side, uncut, uncut_a_cycle = two_sides(graph)
    return [np.sqrt(uncut / graph.n_edges), uncut_a_cycle, abs(2 * _mean(side) - 1)]
