"""False alarms of tests against the ladder's nulls, and the rung that `compare` names.

    python verification/calibrate_ladder.py

Every network comes from NetworkX or plain NumPy, and none of these families was used in tuning.
"""

from collections import Counter

import networkx as nx
import numpy as np

import netogeny as ng
from netogeny.core.significance import LEVEL

NETWORKS, SLOW_NETWORKS, SAMPLES, N = 100, 20, 39, 150
LADDERS, TOP = 10, ["mixing", "triangles", "groups"]


def with_hubs(seed):
    """Draw from the beta model, which is uniform given its degrees. Chung-Lu with hubs is not."""
    pull = 1.3 / np.arange(1, N + 1) ** 0.5
    odds = np.outer(pull, pull)
    linked = np.random.default_rng([seed, 1]).random((N, N)) < odds / (1 + odds)
    return nx.from_numpy_array(np.triu(linked, 1), edge_attr=None)


def alarm(graph, seed, measure, keep, **options):
    null = ng.Configuration(start=graph, keep=keep, **options)
    weight = "weight" if graph.edge_attributes else None
    found = ng.compare(graph, null, measures=measure, weight=weight, samples=SAMPLES, rng=seed)
    return found.table["p_value"].item() <= LEVEL


def weighted(seed, draw):
    graph = ng.as_graph(nx.gnm_random_graph(N, 4 * N, seed))
    return graph.with_attributes(edges={"weight": draw(np.random.default_rng(seed), 4 * N)})


def planted(seed):
    return ng.as_graph(nx.planted_partition_graph(5, N // 5, 0.2, 0.01, seed))


def random(seed):
    return ng.as_graph(nx.gnm_random_graph(N, 4 * N, seed))


def assortative(seed):
    """Pair the edge ends of a graph with hubs in a noisy order of their degrees."""
    rng, graph = np.random.default_rng(seed), ng.as_graph(with_hubs(seed))
    ends = graph.edges.ravel()
    return ends[np.argsort(graph.degrees[ends] * rng.lognormal(0, 0.7, len(ends)))].reshape(-1, 2)


ALARMS = {
    "beta model | mixing | transitivity": lambda s: alarm(
        ng.as_graph(with_hubs(s)), s, "transitivity", "mixing"
    ),
    "G(n, m) | triangles | mean distance": lambda s: alarm(
        random(s), s, "mean_distance", "triangles"
    ),
    "planted groups | the true groups | transitivity": lambda s: alarm(
        planted(s), s, "transitivity", "groups", groups="block"
    ),
    "planted groups | groups | transitivity": lambda s: alarm(
        planted(s), s, "transitivity", "groups"
    ),
    "G(n, m), lognormal weights | degrees | weighted clustering": lambda s: alarm(
        weighted(s, lambda rng, m: rng.lognormal(0, 1.5, m)), s, "average_clustering", ()
    ),
    "G(n, m), geometric weights | strengths | weighted modularity": lambda s: alarm(
        weighted(s, lambda rng, m: rng.geometric(0.2, m)), s, "modularity", "strengths"
    ),
    "G(n, m), exponential weights | strengths | weighted modularity": lambda s: alarm(
        weighted(s, lambda rng, m: rng.exponential(1, m)), s, "modularity", "strengths"
    ),
}
# A family, a measure, and the rung that ought to explain it.
RUNGS = {
    "beta model": (with_hubs, "transitivity", "degrees"),
    "Holme-Kim": (lambda s: nx.powerlaw_cluster_graph(N, 3, 0.6, s), "transitivity", "triangles"),
    "planted groups": (planted, "modularity", "groups"),
    "line graph": (
        lambda s: nx.line_graph(nx.gnm_random_graph(80, N, s)),
        "transitivity",
        "triangles",
    ),
    "hubs linked first": (assortative, "assortativity", "mixing"),
    "G(n, m)": (random, "mean_distance", "degrees"),
    "torus": (lambda s: nx.grid_2d_graph(12, 13, periodic=True), "mean_distance", None),
    "ring lattice": (lambda s: nx.watts_strogatz_graph(N, 4, 0, s), "mean_distance", None),
}


def main():
    print("network | null keeps | test | alarms")
    for name, test in ALARMS.items():
        count = SLOW_NETWORKS if "strengths" in name else NETWORKS
        print(name, f"{sum(map(test, range(count)))} of {count}", sep=" | ", flush=True)
    print(f"network | measure | true rung | rungs named in {LADDERS} networks")
    for name, (family, measure, truth) in RUNGS.items():
        options = {"measures": measure, "keep": TOP, "samples": SAMPLES}
        found = (ng.compare(family(seed), rng=seed, **options) for seed in range(LADDERS))
        named = Counter(one.explained_by[measure] for one in found)
        print(name, measure, truth, dict(named), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
