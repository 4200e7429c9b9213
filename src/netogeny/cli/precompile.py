"""Compiling kernels before they are needed, in several processes since Numba holds one lock.

signatures.json lists the argument types that each kernel is called with: those of `analyze`
first, in the order of their use. verification/record_signatures.py writes it.
"""

import json
import pkgutil
import subprocess
import sys
from importlib.resources import files
from typing import Any


def signatures() -> dict[str, list[list[Any]]]:
    """The calls of "analyze", and the "other" ones, each a kernel's name and then its types."""
    return json.loads(files(__package__).joinpath("signatures.json").read_text())


def start_compiling(group: str, first: int, step: int) -> "subprocess.Popen[bytes]":
    """Start a process that compiles every `step`-th call of a group, from the `first`."""
    command = [sys.executable, "-P", "-m", __name__, group, str(first), str(step)]
    silent = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=silent, stdout=silent, stderr=subprocess.PIPE)


def numba_type(described: Any) -> Any:
    """Build a type from a scalar's name, an array's properties, or a tuple's class and items."""
    from numba import types

    if isinstance(described, str):
        return getattr(types, described)
    if isinstance(described, list):
        item, dimensions, order, writable = described
        return types.Array(numba_type(item), dimensions, order, readonly=not writable)
    ((name, items),) = described.items()
    kind = pkgutil.resolve_name(name) if name else None
    return types.BaseTuple.from_types([numba_type(item) for item in items], kind)


if __name__ == "__main__":
    groups = signatures()
    calls = groups.get(sys.argv[1]) or [call for group in groups.values() for call in group]
    for kernel, *arguments in calls[int(sys.argv[2]) :: int(sys.argv[3])]:
        pkgutil.resolve_name(kernel).compile(tuple(map(numba_type, arguments)))
