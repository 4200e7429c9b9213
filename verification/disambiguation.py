"""The precision of `disambiguate` on errors planted in real networks, and its false alarms.

The scores were chosen on every second network of 200 to 3,000 nodes and up to 17,000 edges in
../shared/data/corpus. This measures them on the others that have 40 nodes of degree 6 or more.
"""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np

import netogeny as ng
from netogeny.disambiguation.candidates import disambiguate
from netogeny.disambiguation.planting import hits, merge_nodes, split_nodes
from netogeny.disambiguation.scores import Suspects, conflations, duplicates

CORPUS = Path(__file__).parents[2] / "shared" / "data" / "corpus"
TRIALS = 5


def held_out():
    with (CORPUS / "index.csv").open() as index:
        rows = list(csv.DictReader(index))
    tuned = [r for r in rows if 200 <= int(r["nodes"]) <= 3000 and int(r["edges"]) <= 17_000][::2]
    for row in rows:
        graph = ng.Graph.from_edges(np.loadtxt(CORPUS / f"{row['name']}.txt.gz", int)).simple
        if row not in tuned and np.count_nonzero(graph.degrees >= 6) >= 40:
            yield row, graph


def by_degree(graph):
    """The simplest rival for mergers, which add two degrees."""
    return Suspects.ranked(np.arange(graph.n_nodes)[:, None], graph.degrees, 1.0 * graph.degrees)


def precisions(graph, rng):
    found = {}
    for both in (1, 0.5, 0.25, 0):
        split, pairs = split_nodes(graph, rng, both)
        found[f"split, {both:.0%} shared"] = np.divide(*hits(duplicates(split), pairs))
    merged, nodes = merge_nodes(graph, rng)
    found["merged"] = np.divide(*hits(conflations(merged, rng), nodes))
    found["merged, by degree alone"] = np.divide(*hits(by_degree(merged), nodes))
    return found


if __name__ == "__main__":
    rng, kinds = np.random.default_rng(1), defaultdict(list)
    for row, graph in held_out():
        runs = [precisions(graph, rng) for _ in range(TRIALS)]
        means = [np.mean([run[name] for run in runs]) for name in runs[0]]
        kinds[row["kind"]].append(means)
    kinds["all"] = [means for group in kinds.values() for means in group]
    print("kind", "networks", *runs[0], sep=" | ")
    for kind, group in kinds.items():
        print(kind, len(group), *(f"{mean:.0%}" for mean in np.mean(group, axis=0)), sep=" | ")
    start = ng.BarabasiAlbert(150, 3).sample(rng=rng)
    runs = [disambiguate(ng.rewire(start, rng=rng), top=1, rng=rng) for _ in range(100)]
    for name in ("duplicates", "conflations"):
        alarms = sum((getattr(run, name)["p_value"] <= 0.05).any() for run in runs)
        print(f"{name} flagged in {alarms} of {len(runs)} random graphs with given degrees")
