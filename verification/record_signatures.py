"""Write the list of kernels and argument types that `netogeny compile` works through.

It runs `analyze` and then the tests on an empty cache, and notes each kernel that Python has to
compile. Run it after adding a kernel or changing a kernel's arguments.
"""

import json
import sys
import tempfile
from pathlib import Path

import pytest
from numba import types
from numba.core import event

import netogeny as ng
from netogeny.core import kernel_cache

ROOT = Path(__file__).parents[1]


def described(kind):
    if isinstance(kind, types.Array):
        return [described(kind.dtype), kind.ndim, kind.layout, kind.mutable]
    if isinstance(kind, types.BaseTuple):
        named = getattr(kind, "instance_class", None)
        return {f"{named.__module__}:{named.__name__}" if named else "": [*map(described, kind)]}
    return "boolean" if kind == types.boolean else str(kind)


class Recorder(event.Listener):
    """Kernels that other kernels call are compiled with their callers, and are left out."""

    def __init__(self):
        self.depth, self.calls = 0, []

    def on_start(self, compiling):
        function = compiling.data["dispatcher"].py_func
        if not self.depth and function.__module__.startswith("netogeny."):
            name = f"{function.__module__}:{function.__name__}"
            self.calls.append(json.dumps([name, *map(described, compiling.data["args"])]))
        self.depth += 1

    def on_end(self, compiling):
        self.depth -= 1


def main():
    with tempfile.TemporaryDirectory() as folder:
        kernel_cache.cache_folder = lambda: Path(folder)
        ng.set_threads(1)
        with event.install_listener("numba:compile", first := Recorder()):
            ng.analyze(ng.example("les-miserables"), rng=1).to_html()
        ng.set_threads(None)
        with event.install_listener("numba:compile", rest := Recorder()):
            status = pytest.main(["-q", *sys.argv[1:]])
    groups = {"analyze": first.calls, "other": sorted(set(rest.calls))}
    text = ",\n".join(
        f'"{name}": [\n' + ",\n".join(calls) + "\n]" for name, calls in groups.items()
    )
    (ROOT / "src/netogeny/cli/signatures.json").write_text(f"{{\n{text}\n}}\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
