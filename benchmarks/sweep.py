"""Time every function of a network on every shape and size, to catch what grows too fast.

It has no peers. A function goes on to the next size while that should take under `--patience`.
"""

import argparse
import time
from dataclasses import replace
from functools import cache, partial

import igraph
import numpy as np
from shapes import from_igraph, shuffled

import netogeny as ng

SIZES = (10**2, 10**4, 10**5, 10**6)
PLAIN = """degrees components largest_component triangles transitivity local_clustering
average_clustering clustering_by_degree assortativity core_numbers mean_distance diameter distances
motifs with_sides layout describe_tail"""
SEEDED = """measure communities rewire scale_free analyze_tail robustness percolate outbreak
history_summary degree_by_age attachment_kernel predict_links community_structure motif_profile
small_world compare identify analyze"""
SHAPES = {
    "BA": lambda n: ng.BarabasiAlbert(n, 5).sample(rng=1),
    "shuffled BA": lambda n: shuffled(SHAPES["BA"](n)),
    "text ids": lambda n: text_ids(shuffled(ng.HolmeKim(n, 2, 0.5).sample(rng=1))),
    "hub-heavy": lambda n: ng.Graph.from_edges(
        (n * np.random.default_rng(1).random((5 * n, 2)) ** 4).astype(int), n
    ),
    # It has the edges, not the nodes, of a BA graph of size n.
    "dense": lambda n: ng.ErdosRenyi(max(100, round((50 * n) ** 0.5)), p=0.2).sample(rng=1),
    "grid": lambda n: from_igraph(igraph.Graph.Lattice([round(n**0.5)] * 2, circular=False)),
    "ring": lambda n: from_igraph(igraph.Graph.Ring(n)),
    "path": lambda n: from_igraph(igraph.Graph.Ring(n, circular=False)),
    "star": lambda n: from_igraph(igraph.Graph.Star(n)),
    "fragments": lambda n: ng.ErdosRenyi(n, c=0.8).sample(rng=1),
}
FUNCTIONS = {
    **{name: getattr(ng, name) for name in PLAIN.split()},
    **{name: partial(getattr(ng, name), rng=1) for name in SEEDED.split()},
    "trajectory": partial(ng.trajectory, points=100, rng=1),
    "homophily": lambda g: ng.homophily(g, np.arange(g.n_nodes) % 3, rng=1),
    "to_networkx": ng.Graph.to_networkx,
}


def text_ids(graph):
    return replace(graph, labels=np.char.add("node ", graph.names.astype(str)).astype(object))


@cache
def network(shape, n):
    """Edges arrive one by one."""
    graph = SHAPES[shape](n).simple
    return replace(graph, births=None, times=np.arange(graph.n_edges))


def seconds(function, graph):
    fresh, start = replace(graph), time.perf_counter()
    function(fresh)
    return time.perf_counter() - start


def row(function, shape, patience):
    cells = []
    for n, larger in zip(SIZES, (*SIZES[1:], 0), strict=True):
        try:
            taken = min(seconds(function, network(shape, n)) for _ in range(1 + (n == 100)))
        except ValueError:
            cells.append("refused")
            continue
        cells.append(f"{taken:.2g}")
        if n > 100 and taken * larger / n > patience:
            break
    return cells + [""] * (len(SIZES) - len(cells))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", default=list(SHAPES))
    parser.add_argument("--functions", nargs="+", default=list(FUNCTIONS))
    parser.add_argument("--patience", type=float, default=4)
    options = parser.parse_args()
    print("| function | shape |", " | ".join(f"n={n:,}" for n in SIZES), "|")
    print("| --- | --- |" + " ---: |" * len(SIZES))
    for shape in options.shapes:
        for name in options.functions:
            cells = row(FUNCTIONS[name], shape, options.patience)
            print(f"| {name} | {shape} | {' | '.join(cells)} |", flush=True)
        network.cache_clear()
