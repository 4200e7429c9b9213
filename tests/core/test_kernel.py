import ast
import inspect
import os
import subprocess
import sys
from importlib import import_module
from pkgutil import walk_packages

import pytest
from numba.extending import is_jitted

import netogeny
from netogeny.core.kernel_cache import dependencies

MODULE = """
import sys
from netogeny.core.kernel import kernel

@kernel
def twice(x):
    return 2 * x

if __name__ == "__main__":
    print([twice(eval(text)) for text in sys.argv[1:]], sum(twice.stats.cache_hits.values()))
"""


@pytest.fixture
def run(tmp_path):
    """Run MODULE on a cache folder, and give its answers and how many came from the cache."""

    def run(cache, *values, before="", **settings):
        (script := tmp_path / "script.py").write_text(before + MODULE)
        environment = os.environ | {"NETOGENY_CACHE": str(tmp_path / cache)} | settings
        command = [sys.executable, script, *values]
        return subprocess.check_output(command, env=environment, text=True).strip()

    return run


def test_each_signature_keeps_its_own_code_whoever_saved_it(tmp_path, run):
    # Two first runs at once each see an empty cache, and then write into the same folder.
    assert (run("a", "3"), run("b", "0.25")) == ("[6] 0", "[0.5] 0")
    (floats,) = (tmp_path / "b").iterdir()
    floats = floats.replace(tmp_path / "a" / floats.name)
    assert run("a", "3", "0.25") == "[6, 0.5] 2"
    floats.write_bytes(floats.read_bytes()[:100])  # As after a power cut.
    assert run("a", "3", "0.25") == "[6, 0.5] 1"


def test_a_zeroed_block_is_noticed_and_mended(tmp_path, run):
    run("a", "3")
    (file,) = (tmp_path / "a").iterdir()
    stored = file.read_bytes()
    file.write_bytes(stored[:1024] + bytes(4096) + stored[5120:])
    assert [run("a", "3"), run("a", "3")] == ["[6] 0", "[6] 1"]


def test_a_warm_cache_is_used_where_nothing_can_be_written(tmp_path, run):
    read_only = """
import os, sys
def refuse(event, arguments):
    writes = event == "os.mkdir" or event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if writes and "READ_ONLY" in os.environ:
        raise PermissionError(30, "Read-only file system")
sys.addaudithook(refuse)
"""
    run("a", "3", before=read_only)
    assert run("a", "3", "0.25", before=read_only, READ_ONLY="1") == "[6, 0.5] 1"
    assert len(list((tmp_path / "a").iterdir())) == 1


def test_a_rename_inside_numba_only_switches_the_cache_off(run):
    renamed = "from numba.core.compiler import CompileResult\ndel CompileResult._rebuild\n"
    assert [run("a", "3", before=renamed) for _ in "12"] == ["[6] 0", "[6] 0"]


def test_kernels_are_compiled_though_the_user_has_switched_numba_off(tmp_path):
    script = """import numba, netogeny as ng
print(ng.BarabasiAlbert(50, 2).sample().degrees.sum(), type(numba.njit(lambda: 0)).__name__)"""
    environment = os.environ | {"NETOGENY_CACHE": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    answer = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert answer.split() == ["192", "function"]


def test_no_kernel_freezes_a_constant_of_a_module_that_its_cache_does_not_follow():
    """Its cached code would outlive a change of that constant."""
    for found in walk_packages(netogeny.__path__, "netogeny."):
        if found.ispkg or found.name.endswith("__main__"):
            continue
        module = import_module(found.name)
        imported = {
            name.name
            for node in ast.parse(inspect.getsource(module)).body
            if isinstance(node, ast.ImportFrom) and node.module.startswith("netogeny")
            if node.module not in dependencies(found.name)
            for name in node.names
            if not callable(getattr(module, name.asname or name.name))
        }
        for value in vars(module).values():
            if is_jitted(value) and value.__module__ == found.name:
                assert imported.isdisjoint(value.py_func.__code__.co_names), value
