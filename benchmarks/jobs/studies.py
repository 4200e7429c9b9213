"""A whole study, tables on disk included, against the loop that one would write with a peer."""

import random
import tempfile
from functools import partial

import igraph
import networkit
import numpy as np
from race import Race, job

import netogeny as ng


def means(model, values, replicates, measures):
    study = {"seed": 1, "replicates": replicates, "record": {"measures": measures}}
    with tempfile.TemporaryDirectory() as out:
        results = ng.run_study(study | {"models": {model: values}}, out, report=False)
        return results["measures"].select(measures).mean().row(0)


def with_igraph(n, degrees, replicates):
    random.seed(1)
    graphs = (igraph.Graph.Erdos_Renyi(n, c / (n - 1)) for c in degrees for _ in range(replicates))
    return np.mean([(g.transitivity_undirected(), g.average_path_length()) for g in graphs], axis=0)


@job("study of 60 random graphs of 1,000 nodes: transitivity and mean distance")
def sweep():
    degrees = [8, 16, 32]
    ours = partial(means, "er", {"n": 1000, "c": degrees}, 20, ["transitivity", "mean_distance"])
    peers = {"igraph": partial(with_igraph, 1000, degrees, 20)}
    return Race(ours, peers, partial(np.allclose, rtol=0.03))


def transition(n, points, replicates):
    degrees = np.linspace(0.5, 4.5, points).tolist()
    chances = [c / (n - 1) for c in degrees] * replicates

    def by_igraph():
        graphs = (igraph.Graph.Erdos_Renyi(n, p) for p in chances)
        return np.mean([max(g.connected_components().sizes()) for g in graphs])

    def by_networkit():
        graphs = (networkit.generators.ErdosRenyiGenerator(n, p).generate() for p in chances)
        parts = (networkit.components.ConnectedComponents(g).run() for g in graphs)
        return np.mean([max(part.getComponentSizes().values()) for part in parts])

    ours = partial(means, "er", {"n": n, "c": degrees}, replicates, ["giant_nodes"])
    peers = {"igraph": by_igraph, "NetworKit": by_networkit}
    return Race(ours, peers, partial(np.allclose, rtol=0.01))


for n, points, replicates in [(10**2, 21, 200), (10**4, 21, 10), (10**5, 21, 3)]:
    name = f"study of the giant component: {points * replicates:,} graphs, n={n:,}"
    job(name)(partial(transition, n, points, replicates))
