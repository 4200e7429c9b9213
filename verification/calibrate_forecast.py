"""How often the forecast's 95% bands hold what a simulated history went on to do.

The histories come from tests/naive/histories.py, which is plain NumPy. Each is cut at four fifths
of its time, and NetworkX measures the whole.
"""

import argparse
import sys
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path

import netogeny as ng
from netogeny.growth.forecasting.forecast import MEASURES, forecast

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from naive.histories import grow

# `pace` bends the clock: with 2, the number of nodes grows as the square of the time.
SETTINGS = {
    "power 1": {"power": 1},
    "power 1, ageing 1": {"power": 1, "ageing": 1},
    "fitness 1": {"fitness": 1},
    "all four": {"power": 0.7, "ageing": 0.5, "fitness": 0.7, "closure": 1.5},
    "closure along paths": {"power": 1, "follow": 0.5},
    "bursts by old nodes": {"power": 1, "ageing": 0.5, "old": 0.2, "burst": 5},
    "directed": {"power": 1, "offset": 1, "reciprocity": 3, "old": 0.5, "directed": True},
    "accelerating": {"power": 1, "lifetime": 150, "pace": 2},
}


def one_run(n, rng, pace=1, **rule):
    """Say whether each measure, and what share of the top nodes' gains, lay within its band."""
    edges, times, _ = grow(rng, n, **rule)
    times = times if pace == 1 else times ** (1 / pace)
    early, directed = times <= 0.8 * times[-1], rule.get("directed", False)
    past = ng.Graph.from_edges(edges[early], directed=directed, times=times[early])
    found = forecast(past, until=times[-1], runs=39, backtest=False, rng=rng)
    whole = nx.Graph(edges.tolist())
    degrees = np.array([degree for _, degree in whole.degree])
    distance = shortest_path(nx.to_scipy_sparse_array(whole), unweighted=True).sum() / n / (n - 1)
    sizes = [n, whole.number_of_edges(), degrees.mean(), degrees.max()]
    actual = np.array([*sizes, nx.transitivity(whole), nx.average_clustering(whole), distance])
    low, high = found.table.select("low", "high").to_numpy().T
    gained = np.bincount(edges[~early, int(directed) :].ravel(), minlength=n)
    nodes, least, most = found.gainers.select("node", "low", "high").to_numpy().T
    gained = gained[nodes.astype(int)]
    held = (low - 1e-9 <= actual) & (actual <= high + 1e-9)
    return [*held, np.mean((least <= gained) & (gained <= most))]


def row(name, runs):
    return f"| {name} | {' | '.join(f'{share:.0%}' for share in np.mean(runs, axis=0))} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="*", default=list(SETTINGS))
    parser.add_argument("--runs", type=int, default=8)
    parser.add_argument("--nodes", type=int, default=600)
    options, everything = parser.parse_args(), []
    print(f"| history | {' | '.join(MEASURES).replace('_', ' ')} | gains |")
    print(f"| --- |{' ---: |' * (len(MEASURES) + 1)}")
    for name in options.settings:
        streams = np.random.default_rng([1, *name.encode()]).spawn(options.runs)
        runs = [one_run(options.nodes, rng, **SETTINGS[name]) for rng in streams]
        everything += runs
        print(row(name, runs), flush=True)
    print(row("all", everything))
