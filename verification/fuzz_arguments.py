"""Give each argument of each function of a network, and of each model, odd values in turn.

Within `--patience` seconds a call must answer, raise a ValueError on purpose, or refuse a type or a
path. Findings are those of fuzz_functions.py. The process is held to 4 GB, so this needs Linux.
"""

import argparse
import inspect
import math
import os
import resource
import signal
import tempfile
import warnings
from functools import partial

import numpy as np
from fuzz_functions import ALWAYS, REFUSED, calls, fault

import netogeny as ng

ODD = [None, True, -1, 0, 1, 2.5, 10**18, 1e-300, math.nan, math.inf, "", "x", [], [[1]], {}]
MODELS = """ba:n=30,m=2 model-a:n=30,m=2 model-b:n=30,m=2 price:n=30,m=2 copying:n=30,q=0.5
er:n=30,c=3 configuration:n=30,alpha=2.5 chung-lu:n=30,c=3,alpha=2.5 ws:n=30,k=4,p=0.1
geometric:n=30,c=3 holme-kim:n=30,m=2,p=0.5 fitness:n=30,m=2 duplication:n=30,p=0.4
hyperbolic:n=30,m=2,beta=0.5 sbm:n=30,blocks=2,c=3,mixing=0.1 recipe:n=30
dcsbm:n=30,blocks=2,c=3,mixing=0.1,exponent=2.5"""


def network(name):
    """A small network to which the function of this name applies."""
    rng = np.random.default_rng(1)
    edges = ng.HolmeKim(40, 3, 0.5).sample(rng=1).edges
    two_mode = name in ("project", "nestedness")
    edges = edges[edges.sum(axis=1) % 2 == 1] if two_mode else edges
    weight = rng.integers(1, 5, len(edges)) * (
        rng.choice([-1, 1], len(edges)) if name == "balance" else 1
    )
    return ng.Graph.from_edges(
        edges,
        directed=name in ("direction_structure", "reciprocity", "triad_census"),
        times=np.arange(len(edges)),
        sides=np.arange(edges.max() + 1) % 2 if two_mode else None,
        edge_attributes={"weight": weight},
    )


def subjects():
    """Each name with a function, its leading arguments, its usual options and all its options."""
    for name, leading in calls().items():
        if inspect.isfunction(function := getattr(ng, name, None)):
            arguments, takes = leading(network(name)), list(inspect.signature(function).parameters)
            usual = {
                key: value for key, value in (ALWAYS | {"samples": 19}).items() if key in takes
            }
            yield name, function, arguments, usual, takes[len(arguments) :]
    for model in map(ng.parse_model, MODELS.split()):
        family = type(model)
        options = list(inspect.signature(family).parameters)
        yield model.name, partial(sample_and_predict, family), [], model.settings, options


def sample_and_predict(family, **settings):
    (model := family(**settings)).sample(rng=1)
    return model.theory


def too_slow(*_):
    raise TimeoutError


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="the functions and models to call; by default all")
    parser.add_argument("--patience", type=int, default=30)
    given, count, findings = parser.parse_args(), 0, 0
    os.environ["NUMBA_BOUNDSCHECK"] = "1"
    resource.setrlimit(resource.RLIMIT_DATA, (4 * 10**9,) * 2)
    signal.signal(signal.SIGPROF, too_slow)
    warnings.simplefilter("error")
    os.chdir((scratch := tempfile.TemporaryDirectory()).name)  # Some options name a file to write.
    for name, function, arguments, usual, options in subjects():
        for option in options if name in (given.names or [name]) else ():
            faults = {}
            for value in ODD:
                signal.setitimer(signal.ITIMER_PROF, given.patience)
                found = fault(function, arguments, usual | {option: value}, page=False, odd=True)
                faults.setdefault(found, []).append(value)
                count += 1
            for found in faults.keys() - {None, REFUSED}:
                findings += 1
                print(f"{name}({option}=) with {faults[found]}: {found}", flush=True)
    scratch.cleanup()
    print(f"{count:,} calls, {findings} findings")
    raise SystemExit(bool(findings))
