"""How often `predict_links` names a rule on known truths: the table of docs/link-prediction.md."""

import argparse
import random
import zlib

import igraph
import networkx as nx
import numpy as np
from calibrate_communities import long_range_ring

import netogeny as ng


def ours(spec, rewired=False):
    def draw(rng):
        graph = ng.parse_model(spec).sample(rng=rng)
        return ng.rewire(graph, rng=rng) if rewired else graph

    return draw


def networkx(generate, *arguments):
    return lambda rng: generate(*arguments, seed=int(rng.integers(2**32)))


def igraph_hubs(rng):
    random.seed(int(rng.integers(2**32)))  # igraph draws from Python's generator.
    return igraph.Graph.Static_Power_Law(1000, 5000, 2.1, finite_size_correction=False)


def two_mode(rng):
    """Each pair across the sides is linked with odds that are a product of two weights."""
    odds = 0.01 * np.outer(rng.lognormal(size=400), rng.lognormal(size=200))
    pairs = np.argwhere(rng.random(odds.shape) < odds / (1 + odds)) + np.array([0, 400])
    return ng.Graph.from_edges(pairs, 600, sides=np.arange(600) >= 400)


# Each family has its sampler, and what is really there besides degrees.
TUNED_ON = {
    "Erdős-Rényi": (ours("er:n=300,c=6"), "nothing"),
    "configuration model with hubs": (ours("ba:n=1000,m=4,offset=-3", rewired=True), "nothing"),
    "Barabási-Albert": (ours("ba:n=1000,m=5"), "nothing"),
    "geometric": (ours("geometric:n=500,c=12"), "triangles"),
    "five blocks": (ours("sbm:n=1000,blocks=5,c=14,mixing=0.1"), "groups"),
    "NetworkX Watts-Strogatz": (networkx(nx.watts_strogatz_graph, 500, 8, 0.2), "triangles"),
    "NetworkX torus": (lambda rng: nx.grid_2d_graph(25, 25, periodic=True), "nearness"),
}
HELD_OUT = {
    "igraph static model, exponent 2.1": (igraph_hubs, "nothing"),
    "NetworkX random regular": (networkx(nx.random_regular_graph, 6, 500), "nothing"),
    "NumPy two-mode with unequal degrees": (two_mode, "nothing"),
    "NetworkX Holme-Kim": (networkx(nx.powerlaw_cluster_graph, 500, 4, 0.7), "triangles"),
    "NetworkX Newman-Watts": (networkx(nx.newman_watts_strogatz_graph, 500, 6, 0.2), "triangles"),
    "NetworkX cubic lattice": (lambda rng: nx.grid_graph([8, 8, 8]), "nearness"),
    "NumPy ring with long-range links": (long_range_ring, "nearness"),
    "NetworkX planted partition": (
        networkx(nx.planted_partition_graph, 3, 200, 0.05, 0.003),
        "groups",
    ),
}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs = parser.parse_args().runs
    print("| network | held out | truth | no rule | neighbours | path | blocks | AUC | matched |")
    print("|" + " --- |" * 9)
    for name, (draw, truth) in (TUNED_ON | HELD_OUT).items():
        streams = np.random.default_rng(zlib.crc32(name.encode())).spawn(runs)
        found = [ng.predict_links(draw(rng), missing=0, rng=rng) for rng in streams]
        none, *others = map(
            [one.best for one in found].count, (None, "shortest path", "block model")
        )
        means = (np.mean([one.table[auc][0] for one in found]) for auc in ("auc", "matched_auc"))
        cells = [name, "yes" * (name in HELD_OUT), truth, none, runs - none - sum(others), *others]
        print(
            f"| {' | '.join([*map(str, cells), *(f'{mean:.2f}' for mean in means)])} |", flush=True
        )
