"""How often `identify` names the model that made a network, and how often it says none fits.

`confusion` draws networks from each family, at parameters drawn from wide ranges, and hides the
order of their nodes and edges. `short` does so for the mechanisms, on the least budget that
`analyze` gives. `screens` measures what dropping a model early adds to the chance of rejecting a
true one. `outsiders` are networks that no model of the library makes.
"""

import argparse
from collections import Counter
from itertools import product

import networkx as nx
import numpy as np

import netogeny as ng
from netogeny.mechanisms.adequacy import LEVEL, SCREENS, is_hopeless
from netogeny.mechanisms.fingerprint import deviations, fingerprint
from netogeny.models.registry import families


def power_law_degrees(n, r):
    law = ng.PowerLaw(r.uniform(2.3, 3.5), xmin=int(r.integers(1, 4)))
    degrees = np.minimum(law.sample(n, rng=r), n // 10)
    degrees[0] += degrees.sum() % 2
    return degrees


def blocks(r):
    return {"blocks": r.integers(2, 13), "c": r.uniform(6, 12), "mixing": r.uniform(0.05, 0.25)}


MODELS = {
    "er": lambda n, r: ng.ErdosRenyi(n, c=r.uniform(2, 12)),
    "ws": lambda n, r: ng.WattsStrogatz(n, 2 * r.integers(2, 7), 10 ** r.uniform(-2.3, -0.3)),
    "geometric": lambda n, r: ng.Geometric(n, r.uniform(4, 14)),
    "ba": lambda n, r: ng.BarabasiAlbert(n, r.integers(1, 7)),
    "ba, offset": lambda n, r: ng.BarabasiAlbert(
        n, m := r.integers(1, 7), offset=m * r.choice([r.uniform(-0.6, -0.2), r.uniform(0.5, 2)])
    ),
    "ba, power": lambda n, r: ng.BarabasiAlbert(
        n, r.integers(1, 7), power=r.choice([r.uniform(0.4, 0.8), r.uniform(1.15, 1.5)])
    ),
    "model-a": lambda n, r: ng.UniformAttachment(n, r.integers(1, 7)),
    "model-b": lambda n, r: ng.StaticAttachment(n, r.integers(1, 7), r.integers(n // 2, 2 * n)),
    "holme-kim": lambda n, r: ng.HolmeKim(n, r.integers(2, 7), r.uniform(0.1, 0.95)),
    "fitness": lambda n, r: ng.BianconiBarabasi(n, r.integers(1, 7)),
    "hyperbolic": lambda n, r: ng.Hyperbolic(
        n, r.integers(2, 7), r.uniform(0.3, 0.9), r.uniform(0, 0.8)
    ),
    "duplication": lambda n, r: ng.DuplicationDivergence(n, r.uniform(0.2, 0.55)),
    "copying": lambda n, r: ng.VertexCopying(
        n, r.uniform(0.2, 0.8), n0=r.integers(150, 400) * n // 2000, p0=r.uniform(8, 16) / n
    ),
    "copying, directed": lambda n, r: ng.VertexCopying(
        n, r.uniform(0.2, 0.8), m=r.integers(2, 7), directed=True
    ),
    "price": lambda n, r: ng.Price(n, r.integers(2, 7), offset=r.uniform(0.5, 5)),
    "configuration": lambda n, r: ng.Configuration(power_law_degrees(n, r)),
    "chung-lu": lambda n, r: ng.ChungLu(power_law_degrees(n, r)),
    "sbm": lambda n, r: ng.BlockModel(n, **blocks(r)),
    "dcsbm": lambda n, r: ng.DegreeCorrectedBlockModel(
        n, **blocks(r), exponent=r.uniform(2.5, 3.5)
    ),
}

OUTSIDERS = {
    "square grid": lambda: nx.grid_2d_graph(45, 45),
    "square grid on a torus": lambda: nx.grid_2d_graph(45, 45, periodic=True),
    "triangular grid": lambda: nx.triangular_lattice_graph(44, 88),
    "ring of 400 cliques of 5": lambda: nx.ring_of_cliques(400, 5),
    "ring of 200 cliques of 10": lambda: nx.ring_of_cliques(200, 10),
    "ring of 50 cliques of 40": lambda: nx.ring_of_cliques(50, 40),
    "hypercube": lambda: nx.hypercube_graph(11),
    "binary tree": lambda: nx.balanced_tree(2, 10),
}


def drawn(name, options, run):
    rng = np.random.default_rng([options.seed, run, *name.encode()])
    return MODELS[name](options.nodes, rng), rng


def shuffled(graph, rng):
    edges = rng.permutation(rng.permutation(graph.n_nodes)[graph.edges])
    return ng.Graph.from_edges(edges, graph.n_nodes, graph.directed)


def is_true(candidate, model):
    """A variant counts only if it has the parameter that made the network."""
    needed = {"offset", "power"} & set(model.settings) if model.name == "ba" else set()
    return candidate.name == model.name and needed <= set(candidate.model.settings)


def confusion(names, options):
    print("| made by | first | tied | missed | none fits | families that fit | first instead |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | --- |")
    total = Counter()
    for name in names:
        tally, instead = Counter(), Counter()
        for run in range(options.runs):
            model, rng = drawn(name, options, run)
            found = ng.identify(shuffled(model.sample(rng=rng), rng), rng=rng)
            true = [is_true(c, model) for c in found.fitting]
            outcome = (
                "none" if not true else "first" if true[0] else "tied" if any(true) else "missed"
            )
            tally.update({outcome: 1, "families": len({c.name for c in found.fitting})})
            if outcome in ("tied", "missed"):
                first = found.fitting[0]
                instead[first.name + "".join(first.title.partition(" with ")[1:])] += 1
            if options.verbose and outcome in ("none", "missed"):
                for c in found.candidates:
                    if c.name == model.name:
                        misses = [(check.feature, round(check.z, 1)) for check in c.misses]
                        print("   ", model.spec, "->", c.model and c.model.spec, c.reason, misses)
        print(row(name, tally, ", ".join(f"{k} {v}" for k, v in instead.most_common())), flush=True)
        total += tally
    print(row("**all**", total, ""))


def row(name, tally, instead):
    counts = [tally[outcome] for outcome in ("first", "tied", "missed", "none")]
    families = tally["families"] / sum(counts)
    return f"| {name} | {' | '.join(map(str, counts))} | {families:.1f} | {instead} |"


def short(names, options):
    tally = Counter()
    for name, run in product(names, range(options.runs)):
        model, rng = drawn(name, options, run)
        if model.borrows:
            continue
        graph = shuffled(model.sample(rng=rng), rng)
        found = ng.identify(graph, budget=78 * (graph.n_nodes + graph.n_edges + 2000), rng=rng)
        true = next(c for c in found.candidates if c.model and is_true(c, model))
        outcome = "first" if true is found.candidates[0] and not true.misses else true.verdict
        tally[outcome] += 1
        if options.verbose and outcome != "first":
            print(
                model.spec, outcome, f"at distance {true.distance:.2f}:", found.finding, flush=True
            )
    print(dict(tally))


def screens(names, options):
    """Any of 100 samples of a model can play the data, and any others the first simulations."""
    print("| model | rejected by the test | added by screens |\n| --- | ---: | ---: |")
    n = options.nodes
    for name in names:
        tested, added = [], []
        for run in range(options.runs):
            model, rng = drawn(name, options, run)
            rows = np.array([fingerprint(model.sample(rng=rng), rng) for _ in range(100)])
            scores = np.abs(deviations(rows, n)).max(axis=1)
            for data in np.tile(np.arange(100), 5):
                others = rng.permutation(np.delete(rows, data, axis=0))
                tested.append(np.mean(scores >= scores[data]) <= LEVEL)
                dropped = any(is_hopeless(rows[data], others[:count], n) for count in SCREENS)
                added.append(dropped and not tested[-1])
        print(f"| {name} | {np.mean(tested):.2%} | {np.mean(added):.2%} |", flush=True)


def outsiders(names, options):
    for name, build in OUTSIDERS.items():
        print(f"{name}: {ng.identify(build(), rng=options.seed).finding}", flush=True)


def main():
    checks = {check.__name__: check for check in (confusion, short, screens, outsiders)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--only", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--runs", type=int, default=20, help="networks from each model")
    parser.add_argument("--nodes", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=2027, help="seeds below 100 were for tuning")
    parser.add_argument("--verbose", action="store_true", help="say why a true model was rejected")
    options = parser.parse_args()
    if absent := families().keys() - {"recipe", *MODELS}:
        raise SystemExit(f"no parameters are given for {', '.join(sorted(absent))}")
    checks[options.check](options.only, options)


if __name__ == "__main__":
    main()
