"""How often `community_structure` claims groups, in families that have them and that have none.

Families marked as held out were first run after the method and its constants were fixed.
"""

import argparse
import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import igraph
import networkit as nk
import networkx as nx
import numpy as np
from scipy.spatial import Delaunay, KDTree

import netogeny as ng

CORPUS = Path(__file__).parents[2] / "shared" / "data" / "corpus"


def ours(spec):
    return lambda seed: ng.parse_model(spec).sample(rng=seed)


def real(name):
    return lambda seed: np.loadtxt(CORPUS / f"{name}.txt.gz", dtype=int)


def numpy(make, *arguments):
    return lambda seed: make(np.random.default_rng(seed), *arguments)


def geometric(rng, n, degree, dimensions):
    tree = KDTree(rng.random((n, dimensions)))
    radius = tree.query(tree.data, degree + 1)[0][:, -1].mean()
    return tree.query_pairs(radius, output_type="ndarray")


def nearest(points, k):
    found = KDTree(points).query(points, k + 1)[1]
    return np.column_stack([found[:, 0].repeat(k), found[:, 1:].ravel()])


def delaunay(rng):
    return Delaunay(rng.random((1000, 2))).simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)


def diluted_grid(rng):
    edges = np.array(igraph.Graph.Lattice([35, 35], circular=False).get_edgelist())
    return edges[rng.random(len(edges)) < 0.75]


def with_chances(rng, chances):
    return np.argwhere(np.triu(rng.random(chances.shape) < chances, 1))


def alike(labels):
    return labels[:, None] == labels


def nested(rng):
    nodes = np.arange(800)
    return with_chances(rng, 0.002 + 0.02 * alike(nodes // 200) + 0.15 * alike(nodes // 50))


def unequal(rng):
    sizes = np.array([400, 200, 100, 50, 25])
    group = np.arange(5).repeat(sizes)
    return with_chances(rng, 0.003 + alike(group) * 8 / sizes[group])


def overlapping(rng):
    member = np.eye(8)[np.arange(800) % 8]
    member[np.arange(120), rng.integers(8, size=120)] = 1
    return with_chances(rng, 0.002 + 0.08 * member @ member.T)


def two_mode(rng):
    nodes = np.arange(600)
    return with_chances(rng, ~alike(nodes % 2) * (0.005 + 0.15 * alike(nodes // 100)))


def blobs(rng):
    return nearest(rng.normal(size=(600, 20)) + 4 * np.eye(20)[np.arange(600) % 6], 8)


def closed_groups(rng):
    """Planted groups, with as many edges again that each close a triangle."""
    graph = ng.BlockModel(n=1000, blocks=10, c=6, mixing=0.15).sample(rng=rng)
    indptr, indices = graph.adjacency
    start, middle = rng.permuted(graph.edges, axis=1).T
    end = indices[indptr[middle] + rng.integers(np.diff(indptr)[middle])]
    return np.vstack([graph.edges, np.column_stack([start, end])])


def joined(rng, share, *makers):
    """One network from each maker, with this share of their edges again at random."""
    parts = [np.array(ng.as_graph(make(int(rng.integers(2**31)))).edges) for make in makers]
    starts = np.cumsum([0, *(part.max() + 1 for part in parts)])
    edges = np.vstack([part + start for part, start in zip(parts, starts, strict=False)])
    return np.vstack([edges, rng.integers(starts[-1], size=(int(share * len(edges)), 2))])


def on_a_swiss_roll(rng):
    turn, height = rng.uniform(5, 14, 1000), rng.uniform(0, 20, 1000)
    return nearest(np.column_stack([turn * np.cos(turn), turn * np.sin(turn), height]), 8)


def two_moons(rng):
    angle, moon = rng.uniform(0, np.pi, 600), np.arange(600) % 2
    points = np.column_stack([np.cos(angle) + moon, (np.sin(angle) - 0.25) * (1 - 2 * moon)])
    return nearest(points + rng.normal(0, 0.09, (600, 2)), 10)


def long_range_ring(rng):
    apart = abs(np.arange(800)[:, None] - np.arange(800))
    return with_chances(rng, 3 / np.minimum(apart, 800 - apart).clip(1) ** 1.5)


def cliques(rng):
    """Each node is in about three teams of four, drawn at random."""
    teams = rng.integers(1000, size=(750, 4))
    return np.vstack([teams[:, pair] for pair in combinations(range(4), 2)])


def lfr(n, degree, mixing, smallest, largest):
    def make(seed):
        generator = nk.generators.LFRGenerator(n)
        generator.generatePowerlawDegreeSequence(degree, 50, -2)
        generator.generatePowerlawCommunitySizeSequence(smallest, largest, -1)
        generator.setMu(mixing)
        return list(generator.generate().iterEdges())

    return make


def plain(graph):
    return nx.convert_node_labels_to_integers(nx.Graph(graph))


# Each is keyed by whether it has groups and whether it was held out.
FAMILIES = {
    (False, False): {
        "torus, 30 by 30 (NetworkX)": lambda s: plain(nx.grid_2d_graph(30, 30, periodic=True)),
        "geometric, degree 10 (NumPy)": numpy(geometric, 1000, 10, 2),
        "geometric, degree 5 (NumPy)": numpy(geometric, 1000, 5, 2),
        "geometric, 100 nodes (NumPy)": numpy(geometric, 100, 10, 2),
        "geometric, 60 nodes (NumPy)": numpy(geometric, 60, 8, 2),
        "geometric, 40 nodes (NumPy)": numpy(geometric, 40, 8, 2),
        "geometric on a line (NumPy)": numpy(geometric, 1000, 20, 1),
        "Watts-Strogatz, p = 0.1": ours("ws:n=1000,k=10,p=0.1"),
        "Holme-Kim, m = 3 (NetworkX)": lambda s: nx.powerlaw_cluster_graph(1000, 3, 0.8, s),
        "Barabási-Albert tree": ours("ba:n=1000,m=1"),
        "Erdős-Rényi (igraph)": lambda s: igraph.Graph.Erdos_Renyi(500, m=1500),
        "grid less a quarter of its edges (NumPy)": numpy(diluted_grid),
        "Delaunay triangulation (SciPy)": numpy(delaunay),
        "Waxman (NetworkX)": lambda s: nx.waxman_graph(400, 0.8, 0.05, seed=s),
        "hyperbolic (NetworKit)": lambda s: list(
            nk.generators.HyperbolicGenerator(1000, 8, 2.7).generate().iterEdges()
        ),
        "forest fire (igraph)": lambda s: igraph.Graph.Forest_Fire(1000, 0.3, 0.8),
        "duplication (NetworkX)": lambda s: nx.duplication_divergence_graph(1000, 0.4, s),
        "random teams of four (NumPy)": numpy(cliques),
    },
    (False, True): {
        "triangular lattice (NetworkX)": lambda s: plain(nx.triangular_lattice_graph(25, 50)),
        "five nearest neighbours, 50 nodes (SciPy)": numpy(lambda r: nearest(r.random((50, 2)), 5)),
        "geometric in a cube, 80 nodes (NetworkX)": lambda s: nx.random_geometric_graph(
            80, 0.33, 3, seed=s
        ),
        "Watts-Strogatz, 50 nodes (NetworkX)": lambda s: nx.watts_strogatz_graph(50, 6, 0.1, s),
        "geometric on a torus (igraph)": lambda s: igraph.Graph.GRG(800, 0.06, torus=True),
        "geographical threshold (NetworkX)": lambda s: plain(
            nx.geographical_threshold_graph(400, 250, seed=s)
        ),
        "neighbours on a Swiss roll (SciPy)": numpy(on_a_swiss_roll),
        "neighbours in one Gaussian (SciPy)": numpy(
            lambda rng: nearest(rng.normal(size=(800, 3)), 8)
        ),
        "ring with long-range links (NumPy)": numpy(long_range_ring),
        "Watts-Strogatz in a cube (igraph)": lambda s: igraph.Graph.Watts_Strogatz(3, 9, 2, 0.05),
        "Dorogovtsev-Mendes (NetworKit)": lambda s: list(
            nk.generators.DorogovtsevMendesGenerator(1000).generate().iterEdges()
        ),
        "extended Barabási-Albert (NetworkX)": lambda s: nx.extended_barabasi_albert_graph(
            500, 2, 0.2, 0.2, s
        ),
    },
    (True, False): {
        "4 planted groups, mixing 0.3": ours("sbm:n=1000,blocks=4,c=10,mixing=0.3"),
        "2 planted groups, mixing 0.1": ours("sbm:n=1000,blocks=2,c=10,mixing=0.1"),
        "100 planted groups of 20": ours("sbm:n=2000,blocks=100,c=10,mixing=0.2"),
        "planted groups with closure (NumPy)": numpy(closed_groups),
        "5 Watts-Strogatz rings, loosely joined": numpy(
            joined, 0.05, *[ours("ws:n=100,k=8,p=0.2")] * 5
        ),
        "2 Watts-Strogatz rings, loosely joined": numpy(
            joined, 0.02, *[ours("ws:n=300,k=8,p=0.1")] * 2
        ),
        "2 geometric graphs, loosely joined": numpy(
            joined, 0.01, *[numpy(geometric, 400, 12, 2)] * 2
        ),
        "LFR, mixing 0.3 (NetworKit)": lfr(1000, 15, 0.3, 10, 50),
        "LFR, mixing 0.5 (NetworKit)": lfr(1000, 20, 0.5, 20, 100),
        "football": real("football"),
        "political blogs": real("polblogs"),
        "relaxed caveman (NetworkX)": lambda s: nx.relaxed_caveman_graph(30, 10, 0.2, s),
        "ring of cliques (NetworkX)": lambda s: nx.ring_of_cliques(60, 5),
        "Gaussian partition (NetworkX)": lambda s: plain(
            nx.gaussian_random_partition_graph(500, 40, 4, 0.25, 0.01, seed=s)
        ),
        "groups within groups (NumPy)": numpy(nested),
        "groups of 25 to 400 (NumPy)": numpy(unequal),
        "overlapping groups (NumPy)": numpy(overlapping),
        "two-mode groups (NumPy)": numpy(two_mode),
        "neighbours in Gaussian clusters (SciPy)": numpy(blobs),
    },
    (True, True): {
        "3 triangulations, loosely joined (SciPy)": numpy(joined, 0.02, *[numpy(delaunay)] * 3),
        "ring, cube and Holme-Kim, joined (NetworkX)": numpy(
            joined,
            0.03,
            lambda s: nx.newman_watts_strogatz_graph(300, 10, 0.05, s),
            lambda s: plain(nx.grid_graph([8, 8, 8])),
            lambda s: nx.powerlaw_cluster_graph(400, 4, 0.6, s),
        ),
        "4 forest fires, joined (igraph)": numpy(
            joined, 0.03, *[lambda s: igraph.Graph.Forest_Fire(250, 0.3, 0.8)] * 4
        ),
        "3 planted groups of 15 (NetworkX)": lambda s: plain(
            nx.planted_partition_graph(3, 15, 0.5, 0.05, s)
        ),
        "5 blocks of 12 (igraph)": lambda s: igraph.Graph.SBM(
            (0.03 + 0.6 * np.eye(5)).tolist(), [12] * 5
        ),
        "neighbours in two moons (SciPy)": numpy(two_moons),
        "clustered random graph (NetworKit)": lambda s: list(
            nk.generators.ClusteredRandomGraphGenerator(600, 12, 0.15, 0.005).generate().iterEdges()
        ),
        "random partition (NetworkX)": lambda s: plain(
            nx.random_partition_graph([20, 40, 60, 80, 100], 0.2, 0.01, s)
        ),
    },
}


def verdict(make, seed):
    random.seed(seed)  # igraph draws from this.
    nk.setSeed(seed, False)
    return ng.community_structure(make(seed), samples=19, rng=seed).verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", type=int, default=20)
    count = parser.parse_args().networks
    nk.setNumberOfThreads(1)
    print("| family | has groups | held out | strong or weak | local | inconclusive | neither |")
    print("| --- | --- | --- | ---: | ---: | ---: | ---: |")
    for marks, families in FAMILIES.items():
        for name, make in families.items():
            seen = Counter(verdict(make, 1000 + seed) for seed in range(count))
            cells = [name, *("yes" if mark else "no" for mark in marks)]
            cells += [seen["strong"] + seen["weak"], seen["local"], seen["inconclusive"]]
            cells += [seen["none"] + seen["negligible"]]
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
