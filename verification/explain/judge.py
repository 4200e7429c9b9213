"""Measure `explain` on real networks and on generators, and print the tables of docs/explain.md.

python verification/explain/judge.py FOLDER likeness tuning     # or held-out, or all
python verification/explain/judge.py FOLDER origins all
python verification/explain/judge.py FOLDER stability all
python verification/explain/judge.py FOLDER estimates all
python verification/explain/judge.py FOLDER libraries 12        # graphs of each family
python verification/explain/judge.py FOLDER recipes 300
python verification/explain/judge.py FOLDER speed

FOLDER keeps the real networks' profiles and fits. Delete its fit-* files after any change.
"""

import pickle
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from corpus import SHARED, corpus, load
from other_libraries import FAMILIES, sample
from simulate import causes

import netogeny as ng
from netogeny.ingredients.explanation import BRIEF_BUDGET
from netogeny.ingredients.space import INGREDIENTS
from netogeny.measures.registry import evaluate
from netogeny.models.sampling.noise import with_noise

sys.path.append(str(SHARED))
import likeness as yardstick

FOLDER, NOISE, SAMPLES = Path(sys.argv[1]), 0.05, 5
BY_KIND = {"road, rail or pipe": "nearness", "collaboration": "teams", "two-mode": "sides"}
BY_NAME = {"football": "groups", "polblogs": "groups"}
# Each ingredient at a strength that is plain to see.
STRONG = {
    "preference": {"preference": 1},
    "saturation": {"preference": -3},
    "fitness": {"fitness": 1.2},
    "ageing": {"ageing": 5},
    "nearness": {"nearness": 0.9, "reach": 0.3},
    "groups": {"groups": 0.8},
    "closure": {"closure": 0.6},
    "teams": {"teams": 0.5, "team_size": 5},
    "copying": {"copying": 0.7},
    "sides": {"sides": 1, "side_share": 0.3},
}


def kept(name, make):
    path = FOLDER / f"{name}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


def parts(which):
    for part in ("tuning", "held-out") if which == "all" else [which]:
        yield part, [row for row in corpus() if row["held_out"] == (part == "held-out")]


def explained(name):
    return kept(f"fit-{name}", lambda: ng.explain(load(name), rng=1))


def gaps(name):
    real = kept(f"profile-{name}", lambda: yardstick.profile(load(name).edges))
    samples = (explained(name).model.sample(rng=seed).edges for seed in range(SAMPLES))
    profiles = kept(f"fit-{name}-samples", lambda: [yardstick.profile(s) for s in samples])
    return yardstick.compare(real, profiles)


def row(*cells):
    print("|", " | ".join(f"{c:.0%}" if isinstance(c, float) else str(c) for c in cells), "|")


def likeness(which):
    for part, networks in parts(which):
        found = [gaps(network["name"]) for network in networks]
        shares = [
            np.mean([yardstick.share_within(gap, features) for gap in found])
            for features in (yardstick.SHAPE, yardstick.BEHAVIOUR)
        ]
        numbers = [len(explained(network["name"]).model.settings) - 2 for network in networks]
        row(part, len(found), *(f"{share:.1%}" for share in shares), max(numbers))
        print({name: f"{np.mean([gap[name] <= 1 for gap in found]):.0%}" for name in found[0]})


def origins(which):
    for part, networks in parts(which):
        tally, wrong = Counter(), []
        for network in networks:
            name, found = network["name"], explained(network["name"])
            print(name, found.needed, found.either, "" if found.within_family else "outside")
            if wanted := BY_NAME.get(name) or BY_KIND.get(network["kind"]):
                tally[wanted, wanted in found.needed] += 1
                wrong += [name] * (wanted not in found.needed)
        row(part, dict(tally), wrong)


def stability(which):
    """The verdicts do not use the seed, so the harder test also renumbers the nodes."""
    for part, networks in parts(which):
        same = []
        for network in networks:
            graph, answers = load(network["name"]), set()
            for seed in range(5):
                order = np.random.default_rng(seed).permutation(graph.n_nodes)
                found = ng.explain(order[graph.edges], budget=0, rng=seed)
                answers.add(frozenset(found.needed))
            seeded = {ng.explain(graph, budget=0, rng=seed).needed for seed in range(2, 6)}
            seeded.add(explained(network["name"]).needed)
            same.append((len(seeded) == 1, len(answers) == 1))
        row(part, len(same), *np.mean(same, axis=0))


def estimates(which):
    """Estimate from samples of at most a quarter of the size, on networks of 4,000 nodes up."""
    names = [r["name"] for _, rows in parts(which) for r in rows if int(r["nodes"]) >= 4000]
    for measure in ("mean_distance", "diameter", "max_core", "average_clustering"):
        found = []
        for name in (name for name in names if explained(name).within_family):
            graph = load(name)
            true = evaluate(graph, [measure])[measure]
            guess = explained(name).estimate(measure, nodes=graph.n_nodes // 4, rng=1)
            found.append((abs(guess.value / true - 1), guess.low <= true <= guess.high))
        errors, covered = np.transpose(found)
        row(measure, len(found), np.median(errors), covered.mean())


def score(title, cases):
    """Count absent ingredients called needed, strong ones not, and those not even possible."""
    false, missed = Counter(), Counter()
    absences = presences = denied = 0
    for graph, strong, absent in cases:
        found = ng.explain(graph, budget=0, rng=1)
        needed = found.needed
        denied += sum(name not in needed + found.possible for name in strong)
        false.update(name for name in absent if name in needed)
        missed.update(name for name in strong if name not in needed)
        absences, presences = absences + len(absent), presences + len(strong)
    counts = f"{false.total()} of {absences}", f"{missed.total()} of {presences}"
    row(title, *counts, denied, dict(false), dict(missed))
    sys.stdout.flush()


def noisy(graph, share, rng):
    return with_noise(graph, share, share, rng)


def libraries(count):
    rng = np.random.default_rng(1)
    for share in 0, NOISE:
        for family, (_, strong, arguable) in FAMILIES.items():
            absent = [name for name in INGREDIENTS if name not in strong + arguable]
            graphs = (noisy(sample(family, seed), share, rng) for seed in range(int(count)))
            score(f"{family}, noise {share}", ((graph, strong, absent) for graph in graphs))


def strong_recipe(ingredients, rng):
    """Draw a recipe with so many strong ingredients, and say which are strong and which absent."""
    while True:
        names = rng.choice(list(STRONG), ingredients, replace=False)
        recipe = ng.Recipe(
            int(rng.choice([500, 1000, 2000])),
            rng.uniform(4, 12),
            old_links=rng.choice([0, rng.random()]),
            delay=rng.random(),
            **{key: value for name in names for key, value in STRONG[name].items()},
        )
        labels = dict(zip(INGREDIENTS, causes(recipe), strict=True))
        if all(labels[name] == 1 for name in names):  # Or one ingredient undoes another.
            return recipe, names.tolist(), [name for name in labels if labels[name] == 0]


def recipes(count):
    for ingredients in 1, 2, 3:
        rng = np.random.default_rng(ingredients)
        drawn = [strong_recipe(ingredients, rng) for _ in range(int(count) // 3)]
        graphs = [recipe.sample(rng=rng) for recipe, *_ in drawn]
        for title, change in {
            "clean": lambda graph, rng: noisy(graph, 0, rng),
            "noisy": lambda graph, rng: noisy(graph, NOISE, rng),
            "with times": lambda graph, rng: replace(graph, node_attributes={}),
        }.items():
            cases = [(change(g, rng), *case[1:]) for g, case in zip(graphs, drawn, strict=True)]
            score(f"{ingredients} ingredients, {title}", cases)


def speed():
    ng.explain(ng.Recipe(300).sample(rng=1), budget=0, rng=1)
    for n, budget in (3333, None), (3333, BRIEF_BUDGET), (333_333, None), (933_333, BRIEF_BUDGET):
        graph = ng.Graph(n, ng.HolmeKim(n, 3, 0.5).sample(rng=1).edges)
        start, used = time.perf_counter(), time.process_time()
        found = ng.explain(graph, budget=budget, rng=1)
        took = f"{time.perf_counter() - start:.1f} s", f"{time.process_time() - used:.1f} core-s"
        row(graph.n_edges, budget, *took, found.needed, found.features["reproduced"].sum())
    start = time.perf_counter()
    ng.Recipe(10**6, 6, preference=1, closure=0.3).sample(rng=1)
    row("a sample of 10^6 nodes", f"{time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    jobs = likeness, origins, stability, estimates, libraries, recipes, speed
    {job.__name__: job for job in jobs}[sys.argv[2]](*sys.argv[3:])
