"""Time each function of a network on each shape and size, to catch what grows too fast.

It has no peers. A cell holds the processor seconds and the peak megabytes beyond the network's own,
which needs Linux. A function goes on to the next size while that should take under `--patience`.
"""

import argparse
import ctypes
import re
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import igraph
import numpy as np
from shapes import from_igraph, shuffled

import netogeny as ng

PLAIN = """degrees components largest_component triangles transitivity local_clustering
average_clustering clustering_by_degree assortativity core_numbers mean_distance diameter distances
motifs with_sides layout describe_tail betweenness edge_betweenness closeness harmonic_centrality
pagerank eigenvector_centrality strengths backbone classify"""
SEEDED = """measure communities rewire scale_free analyze_tail robustness percolate outbreak
history_summary degree_by_age attachment_kernel forecast predict_links community_structure
motif_profile small_world compare identify explain analyze node_table key_nodes weight_structure
rich_club navigate disambiguate infer_blocks"""
SHAPES = {
    "BA": lambda n: ng.BarabasiAlbert(n, 5).sample(rng=1),
    "shuffled BA": lambda n: shuffled(SHAPES["BA"](n)),
    "clustered": lambda n: ng.HolmeKim(n, 3, 0.5).sample(rng=1),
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
    "rewire with keep": partial(ng.rewire, keep=["mixing", "triangles"], rng=1),
    "weighted communities": partial(ng.communities, weight="weight", rng=1),
    "weighted mean_distance": partial(ng.mean_distance, weight="weight"),
    "balance": lambda g: ng.balance(with_weights(g, [-1, 1, 1]), rng=1),
    "direction_structure": lambda g: ng.direction_structure(with_direction(g), rng=1),
    "nestedness": lambda g: ng.nestedness(with_two_modes(g), rng=1),
    "survey": lambda g: ng.survey([g, replace(g)], rng=1),
    "Recipe": lambda g: ng.Recipe(n=g.n_nodes, preference=1, nearness=0.5, closure=0.3).sample(
        rng=1
    ),
    "drawing": lambda g: ng.draw(g).to_html(),
    "to_networkx": ng.Graph.to_networkx,
}


def text_ids(graph):
    return replace(graph, labels=np.char.add("node ", graph.names.astype(str)).astype(object))


def with_weights(graph, values):
    weights = np.random.default_rng(1).choice(values, graph.n_edges)
    return graph.with_attributes(edges={"weight": weights})


def with_direction(graph):
    edges = np.random.default_rng(1).permuted(graph.edges, axis=1)
    return replace(graph, edges=edges, directed=True)


def with_two_modes(graph):
    n = graph.n_nodes
    return ng.Graph.from_edges(graph.edges + np.array([0, n]), 2 * n, sides=np.arange(2 * n) >= n)


@cache
def network(shape, n):
    """Edges have weights, and arrive one by one."""
    graph = with_weights(SHAPES[shape](n).simple, range(1, 100))
    return replace(graph, births=None, times=np.arange(graph.n_edges))


def peak_megabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def cost(function, graph):
    fresh = replace(graph)
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # The peak starts again from the present use.
    before, start = peak_megabytes(), time.process_time()
    function(fresh)
    return time.process_time() - start, peak_megabytes() - before


def row(function, shape, sizes, patience):
    with suppress(ValueError):
        function(network(shape, 200))  # This loads the kernels.
    cells = []
    for n, larger in zip(sizes, (*sizes[1:], 0), strict=True):
        try:
            seconds, megabytes = cost(function, network(shape, n))
        except ValueError:
            cells.append("refused")
            continue
        cells.append(f"{seconds:.2g} s, {megabytes:,.0f} MB")
        if seconds * larger / n > patience:
            break
    return cells + [""] * (len(sizes) - len(cells))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", nargs="+", default=list(SHAPES))
    parser.add_argument("--functions", nargs="+", default=list(FUNCTIONS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[10**3, 10**4, 10**5, 10**6])
    parser.add_argument("--patience", type=float, default=4)
    options = parser.parse_args()
    ng.set_threads(1)
    print("| function | shape |", " | ".join(f"n={n:,}" for n in options.sizes), "|")
    print("| --- | --- |" + " ---: |" * len(options.sizes))
    for shape in options.shapes:
        for name in options.functions:
            cells = row(FUNCTIONS[name], shape, options.sizes, options.patience)
            print(f"| {name} | {shape} | {' | '.join(cells)} |", flush=True)
        network.cache_clear()
