"""How often `key_nodes` flags any node of a random network. It should be at most 5%.

Run ``python verification/calibrate_nodes.py [NETWORKS]``. The networks come from igraph's and
NetworkX's samplers, never from the swap chain that draws the nulls.
"""

import random
import sys

import igraph
import networkx as nx
import numpy as np
from scipy.stats import binomtest

import netogeny as ng


def shuffled(theirs):
    """Keep the degrees of an igraph graph, and nothing else."""
    theirs.rewire(30 * theirs.ecount())
    return ng.Graph.from_edges(theirs.get_edgelist(), theirs.vcount(), theirs.is_directed())


def weighted(graph):
    weights = np.random.default_rng(random.getrandbits(32)).lognormal(size=graph.n_edges)
    return graph.with_attributes(edges={"w": weights})


def of_novel():
    return shuffled(igraph.Graph.from_networkx(nx.les_miserables_graph()))


def with_hubs(n=300):
    return shuffled(igraph.Graph.Static_Power_Law(n, 2 * n, 2.3))


FAMILIES = {
    "degrees of Les Misérables": (of_novel, {}),
    "power law, 300 nodes": (with_hubs, {}),
    "mean degree 1.5, 300 nodes": (lambda: shuffled(igraph.Graph.Erdos_Renyi(300, m=225)), {}),
    "3-regular, 100 nodes": (lambda: shuffled(igraph.Graph.K_Regular(100, 3)), {}),
    "directed, 150 nodes": (lambda: shuffled(igraph.Graph.Static_Power_Law(150, 450, 2.5, 3)), {}),
    "weighted, 100 nodes": (lambda: weighted(with_hubs(100)), {"strength": "w"}),
}
EFFORTS = [{"samples": 39}, {"samples": 19}, {"samples": 7}, {"samples": 3, "sources": 64}]


def main(networks=200):
    random.seed(1)
    worst = 1.0
    for family, (draw, options) in FAMILIES.items():
        graphs, cells = [draw() for _ in range(networks)], []
        for effort in EFFORTS:
            found = (ng.key_nodes(g, rng=i, **options, **effort) for i, g in enumerate(graphs))
            alarms = sum(any(each.flagged.values()) for each in found)
            worst = min(worst, binomtest(alarms, networks, 0.05, alternative="greater").pvalue)
            cells.append(f"{effort['samples']} samples: {alarms / networks:.1%}")
        print(f"{family:28}", ", ".join(cells), flush=True)
    return int(worst < 0.01)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
