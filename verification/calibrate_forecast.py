"""How often the forecast's 95% bands hold what a history went on to do.

Simulated histories come from tests/naive/histories.py, which is plain NumPy, and are cut at four
fifths of their time. Each file of a real network is cut at several times, and forecast for a
quarter as long again. NetworkX and SciPy measure what happened.
"""

import argparse
import sys
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path

import netogeny as ng
from netogeny.growth.forecasting.futures import MEASURES

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from naive.histories import grow

# A `clock` gives the time at which a share of the nodes has arrived.
SETTINGS = {
    "power 1": {"power": 1},
    "all four": {"power": 0.7, "ageing": 0.5, "fitness": 0.7, "closure": 1.5},
    "closure along paths": {"power": 1, "follow": 0.5},
    "bursts by old nodes": {"power": 1, "ageing": 0.5, "old": 0.2, "burst": 5},
    "directed": {"power": 1, "offset": 1, "reciprocity": 3, "old": 0.5, "directed": True},
    "accelerating": {"power": 1, "lifetime": 150, "clock": np.sqrt},
    "exponential growth": {"power": 1, "fitness": 0.5, "clock": lambda x: np.log1p(20 * x)},
    "slowing down": {"power": 1, "ageing": 0.5, "clock": lambda x: -np.log1p(-0.9 * x)},
    "hidden places": {"power": 0.5, "nearness": 4, "old": 0.5},
}
CUTS = (0.4, 0.5, 0.6, 0.7, 0.8)
# The mean distance is exact up to this many nodes, and beyond is from as many random sources.
SOURCES = 2000


def measured(edges, rng):
    graph = nx.Graph(edges.tolist())
    degrees = np.array([degree for _, degree in graph.degree])
    giant = max(nx.connected_components(graph), key=len)
    sources = rng.permutation(len(giant))[:SOURCES]
    links = nx.to_scipy_sparse_array(graph, giant)
    distance = shortest_path(links, unweighted=True, indices=sources).sum()
    sizes = len(graph), graph.number_of_edges(), degrees.mean(), degrees.max()
    clustering = nx.transitivity(graph), nx.average_clustering(graph)
    return np.array([*sizes, *clustering, distance / len(sources) / (len(giant) - 1)])


def held(edges, times, cut, directed, rng):
    """Say whether each measure, and what share of the top nodes' gains, lay within its band.

    Last comes the share of the measures on which the forecast beat a straight line.
    """
    times = (times - times[0]) / (times[-1] - times[0])
    early, upto = times <= cut, times <= 1.25 * cut
    past = ng.Graph.from_edges(edges[early], directed=directed, times=times[early])
    found = ng.forecast(past, until=1.25 * cut, runs=39, rng=rng)
    actual = measured(edges[upto], rng)
    now, median, low, high = found.table.select("now", "forecast", "low", "high").to_numpy().T
    naive = 2 * now - found.path.select(MEASURES).to_numpy()[8]  # At 9 twelfths of the past.
    gained = np.bincount(edges[upto & ~early, int(directed) :].ravel(), minlength=past.n_nodes)
    nodes, least, most = found.gainers.select("node", "low", "high").to_numpy().T
    gained = gained[nodes.astype(int)]
    within = (low - 1e-9 <= actual) & (actual <= high + 1e-9)
    closer = (abs(median - actual) + 1e-9 < abs(naive - actual))[actual > 0]
    return [*within, np.mean((least <= gained) & (gained <= most)), closer.mean()]


def simulated(n, rng, clock=lambda share: share, **rule):
    edges, times, _ = grow(rng, n, **rule)
    return held(edges, clock(times / n), CUTS[-1], rule.get("directed", False), rng)


def row(name, runs):
    return f"| {name} | {' | '.join(f'{share:.0%}' for share in np.mean(runs, axis=0))} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="*", default=list(SETTINGS), help="settings, or files")
    parser.add_argument("--runs", type=int, default=16)
    parser.add_argument("--nodes", type=int, default=600)
    options, everything = parser.parse_args(), []
    print(f"| history | {' | '.join(MEASURES).replace('_', ' ')} | gains | closer |")
    print(f"| --- |{' ---: |' * (len(MEASURES) + 2)}")
    for name in options.histories:
        rng = np.random.default_rng([1, *Path(name).name.encode()])
        if name in SETTINGS:
            runs = [
                simulated(options.nodes, one, **SETTINGS[name]) for one in rng.spawn(options.runs)
            ]
        else:
            graph = ng.read(name).simple
            runs = [held(graph.edges, graph.times, cut, False, rng) for cut in CUTS]
        everything += runs
        print(row(Path(name).name, runs), flush=True)
    print(row("all", everything))
