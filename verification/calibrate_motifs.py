"""How often motifs and rich clubs are claimed: the tables of docs/motifs.md and docs/rich-club.md.

None of these families had a part in the choice of either method.
"""

import networkx as nx
import numpy as np
from calibrate_ladder import with_hubs

import netogeny as ng

NETWORKS, SAMPLES = 100, 39


def directed(undirected):
    """Make half of the links mutual, and point the others at random."""

    def draw(seed):
        rng = np.random.default_rng(seed)
        edges = rng.permuted(np.array(undirected(seed).edges), axis=1)
        back = edges[rng.random(len(edges)) < 0.5, ::-1]
        return ng.Graph.from_edges(np.vstack([edges, back]), directed=True)

    return draw


def with_feed_forward_loops(seed):
    """Add 25 of them to 600 random arcs."""
    rng = np.random.default_rng(seed)
    loops = rng.integers(150, size=(25, 3))[:, [0, 1, 1, 2, 0, 2]].reshape(-1, 2)
    return ng.Graph.from_edges(np.vstack([rng.integers(150, size=(600, 2)), loops]), directed=True)


def two_mode(seed):
    return nx.bipartite.gnmk_random_graph(60, 90, 500, seed)


def with_club(seed, linked):
    """Link every pair of the 15 nodes of highest degree, or none."""
    graph = nx.barabasi_albert_graph(300, 3, seed)
    club = nx.complete_graph(sorted(graph, key=graph.degree)[-15:]).edges
    (graph.add_edges_from if linked else graph.remove_edges_from)(club)
    return graph


def regular(seed):
    return nx.random_regular_graph(4, 200, seed)


def gnm(seed):
    return nx.gnm_random_graph(150, 600, seed)


# Each family has its sampler, and the motif that it is rich in.
MOTIFS = {
    "β-model with hubs (NumPy)": (with_hubs, None),
    "random regular (NetworkX)": (regular, None),
    "random two-mode (NetworkX)": (two_mode, None),
    "G(n, m), half of the links mutual": (directed(gnm), None),
    "β-model, half of the links mutual": (directed(with_hubs), None),
    "Holme-Kim, p = 0.3 (NetworkX)": (
        lambda s: nx.powerlaw_cluster_graph(150, 3, 0.3, s),
        "triangle",
    ),
    "duplication (NetworkX)": (lambda s: nx.duplication_divergence_graph(200, 0.4, s), "square"),
    "random arcs and feed-forward loops (NumPy)": (with_feed_forward_loops, "030T"),
}
# Each family has its sampler, and the right verdict.
CLUBS = {
    "β-model with hubs (NumPy)": (with_hubs, "none"),
    "G(n, m) (NetworkX)": (gnm, "none"),
    "Barabási-Albert, hubs all linked (NetworkX)": (lambda s: with_club(s, True), "rich club"),
    "Barabási-Albert, hubs unlinked (NetworkX)": (lambda s: with_club(s, False), "hubs apart"),
}


def results(test, family):
    return [test(family(seed), samples=SAMPLES, rng=seed) for seed in range(NETWORKS)]


def main():
    print("| network | held out | rich in | any motif claimed | that motif enriched |")
    print("| --- | --- | --- | ---: | ---: |")
    for name, (family, motif) in MOTIFS.items():
        found = results(ng.motif_profile, family)
        claims = sum(bool(one.enriched or one.depleted) for one in found)
        right = sum(motif in one.enriched for one in found) if motif else ""
        print(f"| {name} | yes | {motif or 'nothing'} | {claims} | {right} |", flush=True)
    print("| network | held out | truth | right verdicts |\n| --- | --- | --- | ---: |")
    for name, (family, truth) in CLUBS.items():
        right = sum(one.verdict == truth for one in results(ng.rich_club, family))
        print(f"| {name} | yes | {truth} | {right} |", flush=True)


if __name__ == "__main__":
    main()
