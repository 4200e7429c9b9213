"""Null graphs with their measures: the inner loop of `compare` and `small_world`."""

import random

import numpy as np
from peers import on_fresh, to_igraph
from race import Entry, Race, everywhere, job

import netogeny as ng

IN_IGRAPH = {
    "transitivity": lambda g: g.transitivity_undirected(),
    "average_clustering": lambda g: g.transitivity_avglocal_undirected(mode="zero"),
    "assortativity": lambda g: g.assortativity_degree(directed=False),
    "mean_distance": lambda g: g.connected_components().giant().average_path_length(),
}
MEASURES = list(IN_IGRAPH)


def rewired_means(start, measures, samples):
    random.seed(1)
    rows = []
    for _ in range(samples):
        null = start.copy()
        null.rewire(10 * null.ecount())
        rows.append([IN_IGRAPH[name](null) for name in measures])
    return np.mean(rows, axis=0)


def nulls(graph, start, measures, samples, peer_samples):
    def ours(fresh):
        found = ng.compare(fresh, ["configuration"], measures=measures, samples=samples, rng=1)
        return found.table["mean"].to_numpy(), found.table["sd"].to_numpy()

    def agree(found, means):
        # A count that is seldom above 0 has no spread to go by, so one triangle is allowed.
        allowed = 4 * np.nan_to_num(found[1]) + 3 / graph.n_nodes
        return np.allclose(found[0], means, rtol=0, atol=allowed, equal_nan=True)

    peer = Entry(lambda: rewired_means(start, measures, peer_samples), scale=samples / peer_samples)
    return Race(on_fresh(graph, ours), {"igraph": peer}, agree)


@job("100 null graphs with their measures, n=10,000 (peer: 2, scaled)", 20)
def hundred_nulls():
    graph = ng.BarabasiAlbert(10_000, 3).sample(rng=1)
    return nulls(graph, to_igraph(graph), MEASURES, 100, 2)


@everywhere("compare: 39 null graphs, 8 at the largest size (peer: a few, scaled)")
def compare(net):
    edges = net.graph.n_edges
    if edges > 2_000_000 or net.graph.sides is not None:  # igraph does not keep the sides.
        return None
    samples = (39, 39) if edges < 2_000 else (39, 3) if edges < 100_000 else (8, 1)
    return nulls(net.graph, net.igraph, MEASURES[:3], *samples)


@everywhere("small_world: 39 null graphs (peer: a few, scaled)")
def small_world(net):
    if net.graph.n_edges > 100_000 or net.graph.sides is not None:
        return None
    start, samples = net.igraph, 39 if net.graph.n_edges < 2_000 else 1
    measures, observed = ["average_clustering", "mean_distance"], ng.mean_distance(net.graph)

    def with_igraph():
        return rewired_means(start, measures, samples)[1]

    def agree(world, theirs):
        low, high = world.distance_range
        return low / 1.05 <= observed / theirs <= high * 1.05

    ours = on_fresh(net.graph, lambda g: ng.small_world(g, samples=39, rng=1))
    return Race(ours, {"igraph": Entry(with_igraph, scale=39 / samples)}, agree)


@job("identify, all models, BA n=10^4, m=5")
def identify():
    graph = ng.BarabasiAlbert(10_000, 5).sample(rng=1)
    return Race(on_fresh(graph, lambda g: ng.identify(g, rng=1)))
