"""Call every function of a network on degenerate graphs, with random options.

A finding is any of these:

- a warning, or an error other than a ValueError that netogeny raised on purpose;
- any error at all from `analyze`, which must have something to say of every network;
- a result that cannot be written as JSON, text, Markdown or LaTeX, or as a page;
- a sentence that prints an undefined number, or a page in which a label has become markup.

A function that refuses every call is a finding too, since it was not tested. Each finding is
printed once, with the number of its graph, which ``--start`` repeats.
"""

import argparse
import faulthandler
import inspect
import json
import os
import re
import time
import traceback
import warnings
from collections import Counter

import numpy as np

import netogeny as ng

# Arguments that keep a call quick, for every function that takes them.
ALWAYS = {"rng": 1, "resamples": 20, "runs": 39, "permutations": 99}
# Arguments that half of the calls get, each with the values that it is drawn from.
SOMETIMES = {
    "weight": ["weight"],
    "length": ["weight"],
    "strength": ["weight"],
    "directed": [True, False],
    "ordered": [True],
    "strong": [True],
    "sources": [16],
    "return_error": [True],
    "outbreaks": [True],
    "degree": ["total", "in"],
    "keep": ["mixing", "triangles", "groups", "mutual", "strengths"],
    "color": ["degree", "age"],
}
MARKUP, REFUSED = "<blink>", "refused"
ODD_LABELS = [MARKUP, "$\\x^{", "=1+1", "", " ", "a|b\n", "%_&#", "é" * 200, 1.5, (0, 1)]
UNDEFINED = re.compile(r"\b(nan|inf|NaT)\b")


def odd_edges(n, rng):
    m = int(rng.choice([0, 1, 2, n // 2, n, 3 * n, n * n])) if n else 0
    nodes = np.arange(n)
    shapes = [
        np.column_stack([nodes[1:], nodes[:-1]]),  # a path
        np.column_stack([nodes, np.roll(nodes, 1)]),  # a ring
        np.column_stack([nodes[1:], 0 * nodes[1:]]),  # a star
        nodes[: n - n % 2].reshape(-1, 2),  # separate pairs
        np.argwhere(nodes[:, None] > nodes),  # a clique
        np.column_stack([new := nodes.repeat(3), rng.random(3 * n) * new]).astype(int),  # growth
        np.argwhere(nodes[:, None] // 3 == nodes // 3),  # triangles, with loops and mutual links
    ]
    if rng.random() < 0.4:
        return shapes[rng.integers(len(shapes))]
    return (n * rng.random((m, 2)) ** rng.choice([1, 3])).astype(int)


def odd_numbers(count, rng):
    plain = rng.integers(1, 4, count)
    return [
        plain,
        plain - 1,
        plain - 2,
        -plain,
        np.zeros(count),
        np.ones(count),
        rng.random(count),
        10.0 ** rng.integers(-30, 30, count),
        np.where(plain == 1, np.nan, plain),
        np.where(plain == 1, np.inf, plain),
        plain == 1,
        [[MARKUP, "$x_", None][k - 1] for k in plain],
    ][rng.integers(12)]


def odd_times(count, rng):
    steps = rng.integers(0, rng.choice([1, 4, 1000]), count)
    return [
        steps,
        steps / 7 - 50,
        1_600_000_000 + steps,
        np.datetime64("2020-02-28") + steps,
        np.datetime64("2020-02-28", "ns") + steps,
    ][rng.integers(5)]


def odd_graph(rng):
    n = int(rng.choice([0, 1, 2, 3, 4, 6, 9, 15, 40, 70]))
    edges, nodes, details = odd_edges(n, rng), np.arange(n), {}
    if rng.random() < 0.2:
        edges, details["sides"] = edges[edges.sum(axis=1) % 2 == 1], nodes % 2
    if (draw := rng.random()) < 0.4:
        details["times"] = odd_times(len(edges), rng)
    elif draw < 0.5:
        edges, details["births"] = edges[edges.max(axis=1, initial=0).argsort()], nodes
    if rng.random() < 0.7:
        details["edge_attributes"] = {"weight": odd_numbers(len(edges), rng)}
    if rng.random() < 0.3:
        details["labels"] = [*ODD_LABELS, *map(str, nodes)][:n]
    if rng.random() < 0.4:
        names = rng.choice(["x", "y", "degree", "node", "community", MARKUP, "$a_"], 3)
        details["node_attributes"] = {str(name): odd_numbers(n, rng) for name in names}
    return ng.Graph.from_edges(edges, n, bool(rng.integers(2)), **details)


def calls():
    """Each public function whose first argument is a network, with one that supplies the rest."""
    found = {}
    for name in ng.__all__:
        function = getattr(ng, name)
        takes = list(inspect.signature(function).parameters) if inspect.isfunction(function) else []
        if takes[:1] in (["graph"], ["data"], ["network"], ["source"]) and name != "write":
            found[name] = lambda graph: [graph]
    other = ng.example("karate")
    found["homophily"] = found["modularity"] = lambda graph: [graph, np.arange(graph.n_nodes) % 2]
    found["compare_networks"] = lambda graph: [graph, other]
    found["evolve"] = lambda graph: [[graph]]
    found["compare_samples"] = lambda graph: [[np.bincount(graph.degrees)] * 3, [[0, 2, 1]] * 3]
    found["fit_and_sample"] = lambda graph: [graph]
    found["survey"] = lambda graph: [[graph, other] * 3, list("aaabbb")]
    return found


def fit_and_sample(graph, *, family, rng):
    model = family.fit(graph, rng=rng)
    for variant in family.variants(graph, np.random.default_rng(rng)):
        variant.sample(rng=rng)
    model.sample(rng=rng)
    return model.theory


def random_options(function, rng):
    takes = inspect.signature(function).parameters
    options = {name: value for name, value in ALWAYS.items() if name in takes}
    if "family" in takes:
        known = [getattr(ng, name) for name in ng.__all__]
        families = [f for f in known if inspect.isclass(f) and ng.Model in f.__mro__[1:]]
        options["family"] = families[rng.integers(len(families))]
    if "samples" in takes:
        options["samples"] = 24 if function is ng.identify else int(rng.choice([2, 19, 39]))
    for name, values in SOMETIMES.items():
        if name in takes and rng.random() < 0.5:
            options[name] = values[rng.integers(len(values))]
    return options


def flaw_in(result, page):
    """Write a result in every form, and say what is wrong with it, if anything is."""
    if inspect.isgenerator(result):
        list(result)
    if not isinstance(result, ng.Result):
        return None
    json.dumps(result.to_dict(), allow_nan=False), result.to_markdown(), result.to_latex()
    if page and MARKUP in result.to_html():
        return "a label is markup in the page"
    text = " ".join(
        [*getattr(result, "findings", ()), getattr(result, "finding", ""), repr(result)]
    )
    if found := UNDEFINED.search(text):
        return "it prints: " + re.sub(r"[\d.,\s]+", " ", text[: found.end()])[-40:]
    return None


def fault(function, arguments, options, page, odd=False):
    """Make one call, and give a finding, `REFUSED` or None. `odd` options may be refused."""
    refusable = odd or function is not ng.analyze
    try:
        result = function(*arguments, **options)
        refusable = False
        return flaw_in(result, page)
    except Exception as error:
        places = traceback.extract_tb(error.__traceback__)
        ours = [place for place in places if "netogeny" in place.filename] or places
        meant = ours[-1] is places[-1] and places[-1].line.startswith("raise")
        if odd and isinstance(error, TypeError | FileNotFoundError | IsADirectoryError):
            return REFUSED
        if refusable and meant and isinstance(error, ValueError):
            return REFUSED
        return f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("functions", nargs="*", help="the names to call; by default all")
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--graphs", type=int, default=3000, help="the most graphs to make")
    parser.add_argument("--start", type=int, default=0, help="the number of the first graph")
    parser.add_argument("--pages", type=float, default=0.1, help="the share of results to draw")
    parser.add_argument("--unchecked", action="store_true", help="do not compile bounds checks")
    given = parser.parse_args()
    if not given.unchecked:
        os.environ["NUMBA_BOUNDSCHECK"] = "1"  # Numba is not imported until a function is named.
    faulthandler.enable()
    chosen = {name: make for name, make in calls().items() if name in (given.functions or [name])}
    warnings.simplefilter("error")
    findings, seconds, answered = set(), Counter(), Counter(dict.fromkeys(chosen, 0))
    share = given.seconds / len(chosen)
    for number in range(given.start, given.start + given.graphs):
        graph = odd_graph(np.random.default_rng(number))
        for name, arguments in chosen.items():
            if seconds[name] > share:  # Each has an equal share of the time.
                continue
            function = getattr(ng, name, fit_and_sample)
            rng = np.random.default_rng([number, *name.encode()])
            options, start = random_options(function, rng), time.process_time()
            found = fault(function, arguments(graph), options, rng.random() < given.pages)
            # The first calls compile, so no call is charged more than a tenth of the share.
            seconds[name] += min(time.process_time() - start, share / 10)
            answered[name] += found != REFUSED
            if found not in (None, REFUSED, *findings):
                findings.add(found)
                print(f"graph {number}, {graph}, {name}({options}): {found}", flush=True)
    print(f"{answered.total():,} answers from {len(chosen)} functions, {len(findings)} findings")
    print("Fewest answers:", dict(answered.most_common()[-20:]))
    return bool(findings) or not all(answered.values())


if __name__ == "__main__":
    raise SystemExit(main())
