"""How often `identify` gives the true family as `nearest`, on other libraries' generators.

Each graph is tried clean and with 5% of noise: edges moved, edges removed, or edges added.
The families marked * were kept out of tuning.
"""

import argparse
import random
from collections import Counter

import igraph as ig
import networkit as nk
import networkx as nx
import numpy as np

import netogeny as ng


def networkit(generator):
    graph = generator.generate()
    return ng.Graph.from_edges(list(graph.iterEdges()), graph.numberOfNodes())


FAMILIES = {
    "NetworkX Watts-Strogatz": (
        "ws",
        lambda n, r: nx.watts_strogatz_graph(n, 2 * r.randint(2, 6), r.uniform(0.01, 0.3), r),
    ),
    "NetworkX geometric": (
        "geometric",
        lambda n, r: nx.random_geometric_graph(n, (r.uniform(2, 4.5) / n) ** 0.5, seed=r),
    ),
    "NetworkX duplication": (
        "duplication",
        lambda n, r: nx.duplication_divergence_graph(n, r.uniform(0.3, 0.55), r),
    ),
    "NetworkX Holme-Kim": (
        "holme-kim",
        lambda n, r: nx.powerlaw_cluster_graph(n, r.randint(2, 5), r.uniform(0.3, 0.9), r),
    ),
    "NetworkX Barabási-Albert": (
        "ba",
        lambda n, r: nx.barabasi_albert_graph(n, r.randint(2, 5), r),
    ),
    "NetworKit hyperbolic": (
        "hyperbolic",
        lambda n, r: networkit(
            nk.generators.HyperbolicGenerator(
                n, r.uniform(6, 12), r.uniform(2.3, 3.2), r.choice([0, 0.3])
            )
        ),
    ),
    "igraph Erdős-Rényi *": ("er", lambda n, r: ig.Graph.Erdos_Renyi(n, m=r.randint(2 * n, 5 * n))),
    "igraph geometric *": (
        "geometric",
        lambda n, r: ig.Graph.GRG(n, (r.uniform(2, 4.5) / n) ** 0.5, torus=r.random() < 0.5),
    ),
    "igraph Barabási *": ("ba", lambda n, r: ig.Graph.Barabasi(n, r.randint(2, 5))),
    "NetworkX Newman-Watts *": (
        "ws",
        lambda n, r: nx.newman_watts_strogatz_graph(
            n, 2 * r.randint(2, 5), r.uniform(0.05, 0.4), r
        ),
    ),
}
NOISES = {"clean": (0, 0), "moved": (0.05, 0.05), "removed": (0.05, 0), "added": (0, 0.05)}


def noisy(graph, missing, spurious, rng):
    n, edges = graph.n_nodes, graph.simple.edges
    kept = edges[rng.random(len(edges)) >= missing]
    added = rng.integers(n, size=(round(spurious * len(edges)), 2))
    return ng.Graph.from_edges(rng.permutation(n)[np.vstack([kept, added])], n).simple


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="text that a family's name must hold")
    parser.add_argument("--tuning", action="store_true", help="leave out the families marked *")
    options = parser.parse_args()
    print(f"| made by | {' | '.join(NOISES)} | named instead |\n| --- |{' ---: |' * 4} --- |")
    for title, (name, make) in FAMILIES.items():
        if options.only not in title or (options.tuning and "*" in title):
            continue
        right, instead = Counter(), Counter()
        for run in range(options.runs):
            seed = 1000 * options.seed + run
            nk.setSeed(seed, False)
            ig.set_random_number_generator(draws := random.Random(seed))
            graph, rng = ng.as_graph(make(options.nodes, draws)), np.random.default_rng(seed)
            for noise, shares in NOISES.items():
                nearest = ng.identify(noisy(graph, *shares, rng), samples=24, rng=rng).nearest
                found = nearest.name if nearest else "none"
                right[noise] += found == name
                instead[found] += found != name
        others = ", ".join(f"{found} {count}" for found, count in (+instead).most_common())
        print(f"| {title} | {' | '.join(str(right[n]) for n in NOISES)} | {others} |", flush=True)


if __name__ == "__main__":
    main()
