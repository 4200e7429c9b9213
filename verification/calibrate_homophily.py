"""How often `homophily` is right on known truths: the table of docs/homophily.md."""

import argparse
import random
import zlib

import igraph
import networkx as nx
import numpy as np

import netogeny as ng

ALIKE = ("weak", "moderate", "strong")


def seed(rng):
    return int(rng.integers(2**32))


def hubs(rng):
    return ng.rewire(ng.BarabasiAlbert(500, 3, offset=-2).sample(rng=rng), rng=rng)


def igraph_hubs(rng):
    random.seed(seed(rng))  # igraph draws from Python's generator.
    graph = igraph.Graph.Static_Power_Law(500, 1500, 2.1, finite_size_correction=False)
    graph.rewire(60_000)
    return graph


def by_degree(draw, values):
    return lambda rng: (graph := draw(rng), values(ng.degrees(graph), rng))


def blocks(mixing):
    return lambda rng: (ng.BlockModel(n=300, blocks=2, c=6, mixing=mixing).sample(rng=rng), "block")


def geometric(rng):
    graph = nx.random_geometric_graph(300, 0.09, seed=seed(rng))
    return graph, [x + rng.normal(0, 0.5) for _, (x, _) in graph.nodes(data="pos")]


def planted(sizes, chances):
    def draw(rng):
        graph = nx.stochastic_block_model(sizes, chances, seed=seed(rng))
        return graph, dict(graph.nodes(data="block"))

    return draw


def teams(k, rng):
    return rng.integers(4, size=len(k))


# Each family has its sampler of a network and an attribute, and the verdicts that are right.
TUNED_ON = {
    "hubs; degree above the median": (by_degree(hubs, lambda k, _: k > np.median(k)), ["none"]),
    "hubs; log degree": (by_degree(hubs, lambda k, _: np.log(k)), ["none"]),
    "hubs; random teams": (by_degree(hubs, teams), ["none"]),
    "two blocks, 40% of edges between": (blocks(0.4), ALIKE),
    "two blocks, 60% of edges between": (blocks(0.6), ["heterophily"]),
}
HELD_OUT = {
    "igraph static model, rewired; degree times noise": (
        by_degree(igraph_hubs, lambda k, rng: k * rng.lognormal(0, 0.5, len(k))),
        ["none"],
    ),
    "NetworkX Holme-Kim; random teams": (
        by_degree(lambda rng: nx.powerlaw_cluster_graph(400, 3, 0.8, seed=seed(rng)), teams),
        ["none"],
    ),
    "NetworkX caveman; lognormal noise": (
        by_degree(
            lambda rng: nx.connected_caveman_graph(40, 6), lambda k, rng: rng.lognormal(size=len(k))
        ),
        ["none"],
    ),
    "NetworkX geometric; noisy position": (geometric, ALIKE),
    "NetworkX blocks of unequal degree": (planted([50, 250], [[0.3, 0.01], [0.01, 0.01]]), ALIKE),
}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    print("| network; attribute | held out | truth | homophily | none | heterophily |")
    print("|" + " --- |" * 6)
    for name, (draw, right) in (TUNED_ON | HELD_OUT).items():
        streams = np.random.default_rng(zlib.crc32(name.encode())).spawn(runs)
        seen = [ng.homophily(*draw(rng), permutations=39, rng=rng).verdict for rng in streams]
        counts = [sum(map(seen.count, group)) for group in (ALIKE, ["none"], ["heterophily"])]
        cells = [name, "yes" * (name in HELD_OUT), "homophily" if right is ALIKE else right[0]]
        print(f"| {' | '.join([*cells, *map(str, counts)])} |", flush=True)
