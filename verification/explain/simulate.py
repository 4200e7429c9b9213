"""Simulate the networks that `explain` learns from, and keep their features and their causes.

python verification/explain/simulate.py FOLDER recipes 0 100    # batches 0 to 99, of 1,000 each
python verification/explain/simulate.py FOLDER outsiders 0 40
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import netogeny as ng
from netogeny.ingredients.features import features
from netogeny.ingredients.space import AXES, INGREDIENTS, ORIGIN, coordinate_of, recipe_at
from netogeny.models.sampling.noise import with_noise

BATCH = 1000


def log_uniform(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def draw_size(rng):
    """Draw nodes and edges. Large networks are rare, since each costs as much as many small."""
    ranges = [(20, 100), (100, 2000), (2000, 12_000), (12_000, 150_000)]
    n = round(log_uniform(rng, *ranges[rng.choice(4, p=[0.15, 0.77, 0.077, 0.003])]))
    ranges = [(0.02, 0.3), (0.3, 3), (3, 16), (16, 50), (50, 200)]
    while True:
        degree = 2 + log_uniform(rng, *ranges[rng.choice(5, p=[0.05, 0.35, 0.46, 0.12, 0.02])])
        if degree < 0.8 * n and (degree < 18 or n * degree < 60_000 or rng.random() < 0.1):
            return n, round(n * degree / 2)


def draw_point(rng):
    """Draw a recipe. Most have few ingredients, and many sit on the corners that users choose."""
    point, rate = rng.random(len(AXES)), rng.choice([0.12, 0.25, 0.5])

    def settle(name, chance, value=0):
        if rng.random() < chance:
            point[AXES[name]] = coordinate_of(name, value)

    for name in ("fitness", "activity", "nearness", "groups", "teams"):
        settle(name, 1 - rate)
    for name in ("ageing", "copying", "sides"):
        settle(name, 1 - 0.7 * rate)
    settle("passive", 0.55 if point[AXES["fitness"]] or point[AXES["activity"]] else 1 - rate / 4)
    settle("closure", 1 - 1.4 * rate)
    settle("closure", 0.08, -rng.random())
    settle("preference", 0.65 - rate)
    settle("preference", 0.12, 1)
    for name, chance in ("nearness", 0.2), ("sides", 0.5), ("teams", 0.2):
        if point[AXES[name]] > ORIGIN[AXES[name]]:
            settle(name, chance, 1)
    for name, at_one, at_zero in ("old_links", 0.2, 0.25), ("delay", 0.3, 0.3):
        settle(name, at_one, 1)
        settle(name, at_zero)
    settle("mixing", 0.9 - rate)
    settle("reach", 0.2)
    settle("outward", 0.35)
    point[AXES["dimension"]] = rng.random() < 0.3
    return point


def causes(recipe):
    """Give 1 for an ingredient that is strong, 0 for one that is off, and NaN in between."""
    r = recipe
    further = 1 - 2 / r.mean_degree  # The share of links that are not a newcomer's first.
    closing = max(r.closure, 0)
    copying = (1 - closing) * r.copying
    unguided = 1 - further * (closing + copying)
    fitness = max(r.fitness / 0.6, r.activity * min(1, (1 - r.old_links) * further / 0.4) / 0.9)
    strength = {
        "preference": r.preference / 0.6,
        "saturation": -r.preference / 1.0,
        "fitness": max(fitness + 1e-9 * r.activity, r.passive / 0.35),
        "ageing": r.ageing / 1.5,
        "nearness": r.nearness * unguided * (1 - r.reach**4) / 0.35,
        "groups": r.groups * (1 - 0.999 * r.nearness) * unguided / 0.35,
        "closure": closing * max(further, 1e-9) * (1 - 0.999 * r.sides) / 0.1,
        "teams": r.teams * min(1, 3 * max(further, 1e-9)) * (1 - 0.999 * r.sides) / 0.15,
        "copying": copying * max(further, 1e-9) / 0.15,
        "sides": r.sides / 0.85,
    }
    return [
        1 if strength[name] >= 1 else np.nan if strength[name] > 0 else 0 for name in INGREDIENTS
    ]


def draw_recipe(rng):
    """Give a graph, its causes, and its point if the emulator may learn from it."""
    point = draw_point(rng)
    recipe = recipe_at(point, *draw_size(rng))
    if rng.random() < 0.1:
        recipe, point = replace(recipe, connected=False), None
    return recipe.sample(rng=rng), causes(recipe), point


def batch(draw, noisy, rng):
    rows = []
    while len(rows) < BATCH:
        graph, labels, point = draw(rng)
        if rng.random() < noisy:
            errors = rng.uniform(0.005, 0.08) * rng.choice([(1, 1), (1, 1), (1, 0), (0, 1)])
            graph, point = with_noise(graph, *errors, rng), None
        if point is None:
            graph = ng.largest_component(ng.Graph(graph.n_nodes, graph.edges).simple)
            point = np.full(len(AXES), np.nan)
        if graph.n_nodes >= 20:
            rows.append((features(graph, rng), labels, point, (graph.n_nodes, graph.n_edges)))
    return dict(
        zip(("features", "causes", "points", "sizes"), zip(*rows, strict=True), strict=True)
    )


if __name__ == "__main__":
    folder, kind, first, stop = Path(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:5])
    folder.mkdir(exist_ok=True)
    if kind == "recipes":
        draw, noisy = draw_recipe, 0.15
    else:
        from outsiders import draw_outsider

        draw, noisy = draw_outsider, 0.45
    for number in range(first, stop):
        rng = np.random.default_rng([number, *kind.encode()])
        np.savez(folder / f"{kind}-{number}.npz", **batch(draw, noisy, rng))
