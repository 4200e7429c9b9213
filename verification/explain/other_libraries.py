"""Other libraries' generators, with the ingredients that each has. None was used in training."""

import random

import igraph as ig
import networkit as nk
import networkx as nx
import numpy as np

import netogeny as ng


def networkit(generator):
    return list(generator.generate().iterEdges())


def lfr(n, k, seed):
    generator = nk.generators.LFRGenerator(n)
    generator.generatePowerlawDegreeSequence(k + 2, n // 20, -2.2)
    generator.generatePowerlawCommunitySizeSequence(n // 25, n // 6, -1.2)
    generator.setMu(0.1 + seed % 3 / 10)
    return networkit(generator)


def geometric(n, k, seed):
    return nx.random_geometric_graph(n, np.sqrt((k + 3) / np.pi / n), seed=seed)


def planted(n, k, seed):
    count = 2 + seed % 9
    size = n // count
    return nx.planted_partition_graph(count, size, k / size, k / 5 / n, seed=seed)


def projection(n, k, seed):
    two_mode = nx.bipartite.random_graph(n, n // 2, (1.5 + k / 3) / n, seed=seed)
    return nx.bipartite.projected_graph(two_mode, range(n))


HUBS = ("preference", "fitness")

# Each family: how to make it from n, a mean degree k and a seed; the ingredients that it has; and
# those that are arguable and so are not scored. Every other ingredient is absent.
FAMILIES = {
    "NetworkX G(n, m)": (lambda n, k, s: nx.gnm_random_graph(n, n * k // 2, s), (), ()),
    "igraph G(n, p)": (lambda n, k, s: ig.Graph.Erdos_Renyi(n, k / n), (), ()),
    "NetworkX Barabási-Albert": (
        lambda n, k, s: nx.barabasi_albert_graph(n, k // 2, s),
        ("preference",),
        (),
    ),
    "igraph Barabási-Albert": (lambda n, k, s: ig.Graph.Barabasi(n, k // 2), ("preference",), ()),
    "NetworkX Holme-Kim": (
        lambda n, k, s: nx.powerlaw_cluster_graph(n, k // 2, 0.4 + s % 5 / 10, s),
        ("preference", "closure"),
        (),
    ),
    "igraph static power law": (
        lambda n, k, s: ig.Graph.Static_Power_Law(n, n * k // 2, 2.3 + s % 3 / 4),
        ("fitness",),
        (),
    ),
    "NetworkX Watts-Strogatz": (
        lambda n, k, s: nx.watts_strogatz_graph(n, k, 0.02 + s % 4 / 20, s),
        ("nearness",),
        ("saturation",),
    ),
    "NetworkX geometric": (geometric, ("nearness",), ()),
    "NetworkX square grid": (
        lambda n, k, s: nx.grid_2d_graph(round(n**0.5), round(n**0.5) + k),
        ("nearness",),
        ("saturation",),
    ),
    "NetworKit hyperbolic": (
        lambda n, k, s: networkit(nk.generators.HyperbolicGenerator(n, k + 2, 2.5)),
        ("nearness",),
        HUBS,
    ),
    "NetworkX planted partition": (planted, ("groups",), ()),
    "NetworKit LFR": (lfr, ("groups",), HUBS),
    "NetworkX duplication": (
        lambda n, k, s: nx.duplication_divergence_graph(n, 0.3 + k / 60, s),
        ("copying",),
        ("sides",),
    ),
    "NetworkX random two-mode": (
        lambda n, k, s: nx.bipartite.gnmk_random_graph(n // 3, 2 * n // 3, n * k // 2, s),
        ("sides",),
        (),
    ),
    "NetworkX projection": (projection, ("teams",), ()),
    "NetworkX random regular": (
        lambda n, k, s: nx.random_regular_graph(k, n, s),
        ("saturation",),
        (),
    ),
    # Nothing built like the families below is among the training simulations.
    "* NetworkX hexagonal lattice": (
        lambda n, k, s: nx.hexagonal_lattice_graph(
            round((n / 2) ** 0.5), round((n / 2) ** 0.5) + k
        ),
        ("nearness",),
        ("saturation",),
    ),
    "* NetworkX Kleinberg": (
        lambda n, k, s: nx.navigable_small_world_graph(round(min(n, 600) ** 0.5), seed=s),
        ("nearness",),
        ("saturation",),
    ),
    "* NetworkX relaxed caveman": (
        lambda n, k, s: nx.relaxed_caveman_graph(n // (k + 4), k + 4, 0.15, s),
        ("groups",),
        ("teams", "saturation"),
    ),
    "* igraph forest fire": (
        lambda n, k, s: ig.Graph.Forest_Fire(n, 0.25 + k / 100, 0.8),
        ("closure",),
        ("copying", "teams", *HUBS),
    ),
    "* igraph growing random": (lambda n, k, s: ig.Graph.Growing_Random(n, k // 2), (), ()),
    "* NetworkX dual Barabási-Albert": (
        lambda n, k, s: nx.dual_barabasi_albert_graph(n, 1, k, 0.5, s),
        ("preference",),
        ("fitness",),
    ),
}


def sample(family, seed):
    """Draw one graph of 500 to 2,000 nodes and a mean degree near 4 to 10, without its history."""
    random.seed(seed)  # igraph draws from here.
    nk.setSeed(seed, False)
    made = FAMILIES[family][0]((500, 1000, 2000)[seed % 3], 4 + 2 * (seed % 4), seed)
    if isinstance(made, nx.Graph):
        made = list(nx.convert_node_labels_to_integers(made).edges())
    return ng.Graph.from_edges(made.get_edgelist() if isinstance(made, ig.Graph) else made)
