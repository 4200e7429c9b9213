"""A survey's basic table, beside a loop over igraph with the same nulls."""

import numpy as np
import peers
from race import Race, job

import netogeny as ng

MEASURES = ("transitivity", "average_clustering", "assortativity", "max_core", "mean_distance")


def measured(graph):
    giant = graph.connected_components().giant()
    return [
        graph.transitivity_undirected(),
        graph.transitivity_avglocal_undirected("zero"),
        graph.assortativity_degree(),
        max(graph.coreness()),
        giant.average_path_length(),
    ]


def igraph_loop(graphs):
    rows = []
    for graph in graphs:
        for _ in range(19):
            copy = graph.copy()
            copy.rewire(10 * graph.ecount())
            measured(copy)
        rows.append(measured(graph))
    return rows


def race(count, nodes):
    graphs = [ng.HolmeKim(nodes, 4, 0.5).sample(rng=seed) for seed in range(count)]
    theirs = [peers.to_igraph(graph) for graph in graphs]
    return Race(
        lambda: ng.survey(graphs, basic=True, rng=1).table.select(MEASURES).to_numpy(),
        {"igraph": lambda: igraph_loop(theirs)},
        lambda ours, others: np.allclose(ours, others, rtol=0.01),
    )


job("survey, basic, 20 networks of 100 nodes", target=10)(lambda: race(20, 100))
job("survey, basic, 2 networks of 1,000 nodes", target=10)(lambda: race(2, 1000))
