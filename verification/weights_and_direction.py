"""How often each test of weights, direction, hubs and search raises an alarm where its null holds.

The networks come from igraph's generators, and not from the samplers that the tests use.
"""

import random

import igraph
import numpy as np

import netogeny as ng

RUNS = 200


def with_hubs(directed=False):
    fitness = (np.arange(150) + 1.0) ** -0.6
    received = np.random.default_rng(random.getrandbits(32)).permutation(fitness).tolist()
    theirs = igraph.Graph.Static_Fitness(450, fitness.tolist(), received if directed else None)
    return ng.Graph.from_edges(theirs.get_edgelist(), 150, directed=directed)


def weighted(draw):
    edges = igraph.Graph.Watts_Strogatz(1, 150, 3, 0.1).get_edgelist()
    return ng.Graph.from_edges(edges, edge_attributes={"weight": draw(size=len(edges))})


def two_mode(rng):
    # Given the degrees, links drawn with these odds make every matrix equally likely.
    odds = np.outer(rng.lognormal(-1, 1, 25), rng.lognormal(-1, 1, 35))
    cells = np.argwhere(rng.random(odds.shape) < odds / (1 + odds))
    return ng.Graph.from_edges(cells + np.array([0, 25]), 60, sides=np.arange(60) >= 25)


if __name__ == "__main__":
    random.seed(1)
    rng = np.random.default_rng(1)
    tables = {
        "weights": lambda **given: ng.weight_structure(weighted(rng.lognormal), **given).table,
        "balance": lambda **given: ng.balance(weighted(rng.normal), **given).table,
        "direction": lambda **given: (
            ng.direction_structure(with_hubs(directed=True), **given).table
        ),
        "rich club": lambda **given: ng.rich_club(with_hubs(), **given).table,
        "nestedness": lambda **given: ng.nestedness(two_mode(rng), **given).table[1:],
        "search": lambda **given: ng.navigate(with_hubs(), pairs=30, **given).table,
    }
    for name, table in tables.items():
        for samples in (19, 3):
            verdicts = (table(samples=samples, rng=rng)["verdict"] for _ in range(RUNS))
            alarms = sum(column.is_in(["higher", "lower"]).any() for column in verdicts)
            print(f"{name}, {samples} samples: {alarms} of {RUNS}", flush=True)
