"""How often the joint fit's 95% intervals cover the truth, and how often it claims an absent cause.

The histories come from tests/naive/histories.py, which is plain NumPy.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

import netogeny as ng
from netogeny.core.parallel import replicate
from netogeny.growth.causes.choices import read_choices
from netogeny.growth.causes.design import build_design
from netogeny.growth.causes.likelihood import fit
from netogeny.growth.causes.sizes import sizes
from netogeny.growth.causes.ties import allowing_for_ties

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from naive.histories import grow

# A cause in `unknown` is present in a form that has no true size.
SETTINGS = {
    "none": {},
    "power 0.5": {"power": 0.5},
    "power 1": {"power": 1},
    "power 1.3": {"power": 1.3, "m": 2},
    "ageing 1": {"ageing": 1},
    "fitness 1": {"fitness": 1},
    "closure 2": {"closure": 2},
    "power 1, ageing 1": {"power": 1, "ageing": 1},
    "power 1, fitness 0.5": {"power": 1, "fitness": 0.5},
    "ageing 0.5, fitness 1": {"ageing": 0.5, "fitness": 1},
    "power 1, closure 1": {"power": 1, "closure": 1},
    "all four": {"power": 0.7, "ageing": 0.5, "fitness": 0.7, "closure": 1.5},
    "offset 1": {"power": 1, "offset": 1, "ageing": 0.5},
    "uniform fitness": {"power": 1, "fitness": 1, "law": "uniform", "unknown": ["fitness"]},
    "exponential fitness": {"fitness": 1, "law": "exponential"},
    "Pareto fitness": {"power": 0.5, "fitness": 0.5, "law": "pareto", "unknown": ["fitness"]},
    "two-point fitness": {"power": 0.5, "fitness": 0.7, "law": "two-point", "unknown": ["fitness"]},
    "exponential ageing": {"power": 1, "lifetime": 100, "unknown": ["ageing"]},
    "closure along paths": {"power": 1, "follow": 0.5, "unknown": ["closure"]},
    "recent activity": {"power": 0.5, "recency": 1.5, "unknown": ["recency"]},
    "bursts by old nodes": {"power": 1, "ageing": 0.5, "old": 0.1, "burst": 10},
    "directed": {"power": 1, "offset": 1, "fitness": 0.5, "ageing": 1, "directed": True},
    "reciprocity": {"power": 0.5, "offset": 1, "reciprocity": 3, "old": 1, "directed": True},
    "20 moments": {"power": 1, "moments": 20},
    "20 moments, fitness": {"power": 0.5, "fitness": 0.7, "moments": 20},
}


def one_run(n, rng, unknown=(), moments=None, **rule):
    """Give the power, and for each cause whether it was covered, claimed and truly absent."""
    edges, times, _ = grow(rng, n, **rule)
    times = times if moments is None else times * moments // n
    choices = read_choices(ng.Graph.from_edges(edges, n, rule.get("directed"), times=times), rng)
    whole = allowing_for_ties(fit([build_design(choices, np.arange(n))]), (), False, rng)
    found, rows = sizes(whole), {}
    for cause, size in found.items():
        truth = np.nan if cause in unknown else rule.get(cause.replace("preference", "power"), 0)
        value, low, high = size.reported
        claimed = size.verdict in ("present", "reversed")
        rows[cause] = truth, value, high - low, low <= truth <= high, claimed
    return rows


def summary(name, runs):
    """Write one row of the table, over the causes of all the runs."""
    truth, _, _, covered, claimed = np.array([row for run in runs for row in run.values()]).T
    _, power, width, power_covered, _ = np.array([run["preference"] for run in runs]).T
    shares = power_covered, covered[truth == truth], claimed[truth == 0], claimed[truth != 0]
    cells = [f"{share.mean():.0%}" if len(share) else "" for share in shares]
    return (
        f"| {name} | {np.median(power):z.2f} ± {np.median(width) / 2:.2f} | {' | '.join(cells)} |"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="*", default=list(SETTINGS))
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options, everything = parser.parse_args(), []
    print("| history | median power | power covered | all covered | falsely claimed | found |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name in options.settings:
        seed = np.random.SeedSequence([options.seed, *name.encode()])
        runs = replicate(
            lambda rng, name=name: one_run(options.nodes, rng, **SETTINGS[name]), options.runs, seed
        )
        everything += runs
        print(summary(name, runs), flush=True)
    print(summary("all", everything))
