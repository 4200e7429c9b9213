import inspect
import os
import pkgutil
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from numba.extending import is_jitted

import netogeny as ng
from netogeny.cli.precompile import numba_type, signatures, start_compiling
from netogeny.core.discovery import import_modules
from netogeny.core.result import plain

ARGUMENTS = {"homophily": [[0, 1] * 40], "modularity": [[0, 1] * 40]}
OPTIONS = {"rng": 0, "samples": 24, "ordered": True, "resamples": 0, "degree": "total"}
# These need sides, a file or a second graph, or give back what they were given.
APART = {"project", "write", "as_graph", "with_sides", "largest_component", "snapshots", "rewire"}
# These need weights, direction or sides.
APART |= {"strengths", "backbone", "weight_structure", "balance", "nestedness"}
APART |= {"reciprocity", "direction_structure"}
SLOW = {"analyze", "explain", "forecast"}


def takes_a_network(name):
    function = getattr(ng, name)
    first = (
        next(iter(inspect.signature(function).parameters)) if inspect.isfunction(function) else ""
    )
    return first in ("graph", "data") and name not in APART


def is_random(name):
    return takes_a_network(name) and "rng" in inspect.signature(getattr(ng, name)).parameters


@pytest.mark.parametrize("name", list(filter(takes_a_network, ng.__all__)))
def test_other_libraries_graphs_give_the_same_answer_as_their_conversion(name):
    function, graph = (
        getattr(ng, name),
        ng.Graph.from_edges(ng.BarabasiAlbert(80, 2).sample(rng=1).edges),
    )
    options = {k: v for k, v in OPTIONS.items() if k in inspect.signature(function).parameters}
    forms = graph.to_networkx(), graph.to_igraph(), graph.to_scipy(), graph.to_pandas()
    for theirs in forms[: 1 if name in SLOW else None]:
        direct, converted = (
            plain(function(given, *ARGUMENTS.get(name, []), **options))
            for given in (theirs, ng.as_graph(theirs))
        )
        assert direct == converted


@pytest.mark.parametrize("name", [name for name in ng.__all__ if is_random(name)])
def test_rng_takes_a_legacy_state(name):
    function, graph = getattr(ng, name), ng.BarabasiAlbert(80, 2).sample(rng=1)
    takes = inspect.signature(function).parameters
    options = {k: v for k, v in OPTIONS.items() if k in takes and k not in ("rng", "resamples")}
    call = partial(function, graph, *ARGUMENTS.get(name, []), **options)
    first, second = (plain(call(rng=np.random.RandomState(1))) for _ in "12")
    assert first == second


@pytest.mark.parametrize("rng", ["one", -1, 1.5])
def test_a_bad_seed_is_named(rng):
    with pytest.raises(ValueError, match="rng must"):
        ng.BarabasiAlbert(9, 2).sample(rng=rng)


def test_only_the_first_run_says_that_it_compiles(tmp_path):
    command = [sys.executable, "-m", "netogeny", "generate", "er:n=9,p=0.5", "--seed", "1"]
    environment = os.environ | {"NETOGENY_CACHE": str(tmp_path)}
    runs = [subprocess.run(command, env=environment, capture_output=True, check=True) for _ in "12"]
    assert [b"Compiling" in run.stderr for run in runs] == [True, False]


def test_a_warm_start_imports_neither_the_compiler_nor_special_functions():
    script = (
        "import sys, netogeny as ng; ng.measure(ng.parse_model('ba:n=9,m=2').sample(rng=1)); "
        "print({'numba.np.linalg', 'scipy.special'} & {*sys.modules})"
    )
    runs = [subprocess.check_output([sys.executable, "-c", script]) for _ in "12"]
    assert runs[1].strip() == b"set()"


def test_compile_fills_a_cache_so_that_a_command_has_nothing_left_to_compile(tmp_path, monkeypatch):
    calls = [call[0] for group in signatures().values() for call in group]
    monkeypatch.setenv("NETOGENY_CACHE", str(tmp_path))
    for place in (i for i, name in enumerate(calls) if name.endswith("attachment:_draw_from_urn")):
        with start_compiling("all", place, len(calls)) as process:
            assert process.wait() == 0
    script = "import netogeny as ng; ng.BarabasiAlbert(9, 2).sample()"
    before = set(tmp_path.iterdir())
    subprocess.run([sys.executable, "-c", script], check=True)
    assert before == set(tmp_path.iterdir()) != set()


def test_the_list_of_kernels_to_compile_is_up_to_date():
    """If not, run verification/record_signatures.py."""
    listed = {}
    for name, *arguments in (call for group in signatures().values() for call in group):
        listed[name] = kernel = pkgutil.resolve_name(name)
        assert len([*map(numba_type, arguments)]) == kernel.py_func.__code__.co_argcount, name
    kernels = {
        value
        for name, module in import_modules("netogeny").items()
        for value in vars(module).values()
        if is_jitted(value)
    }
    called = {name for kernel in kernels for name in kernel.py_func.__code__.co_names}
    assert {k.__name__ for k in kernels - set(listed.values())} - called == set()


def test_every_public_name_loads_in_a_new_process_and_is_documented():
    script = """import netogeny as ng
for space in (ng.plots, ng):
    for name in space.__all__:
        assert getattr(space, name).__doc__, name"""
    subprocess.run([sys.executable, "-c", script], check=True)
