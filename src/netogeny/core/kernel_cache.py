"""Compiled kernels on disk, so that only the first run has to compile them.

Numba's own cache does not serve us. It trusts a damaged file, ignores a folder that it cannot
write to, misses a change in a kernel's callees, and does not lock the index of its files. This
module holds all of our use of its private cache code. If that changes, loading and saving fail
quietly and kernels are compiled in every process.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from platformdirs import user_cache_path

from netogeny.core.files import whole_file

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_folder() -> Path:
    """Where compiled kernels are kept. It is safe to delete."""
    return Path(os.environ.get("NETOGENY_CACHE") or user_cache_path("netogeny"))


class KernelCache:
    """The machine code of one kernel: a file for each signature, which begins with its checksum.

    A file is named after everything that its code depends on, so it is never out of date. The
    public names are those that a Numba dispatcher expects of its cache.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    @property
    def cache_path(self) -> str:
        return str(cache_folder())

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Give the compiled code, or None if it is missing or damaged."""
        with suppress(Exception):
            from numba.core.compiler import CompileResult
            from numba.core.runtime import rtsys

            stored = self._path(signature, context).read_bytes()
            checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if hashlib.sha256(code).digest() == checksum:
                # Numba would import its whole compiler here, a third of a short command's time.
                rtsys.initialize(context)
                return CompileResult._rebuild(context, *pickle.loads(code))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Keep the compiled code if the folder can be written to."""
        with suppress(Exception):
            from numba.core.serialize import dumps

            if compiled.library.has_dynamic_globals:  # It holds addresses of this process.
                return
            code, path = dumps(compiled._reduce()), self._path(signature, compiled.target_context)
            path.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(path) as file:
                file.write(hashlib.sha256(code).digest() + code)

    def _path(self, signature: Any, context: Any) -> Path:
        module, name = self._function.__module__, self._function.__qualname__
        processor = context.codegen().magic_tuple()
        versions = sys.version, numba.__version__, numba.config.BOUNDSCHECK
        key = repr((module, name, signature, processor, versions, _source_hash(module)))
        digest = hashlib.sha256(key.encode()).hexdigest()[:32]
        return cache_folder() / f"{self._function.__name__}-{digest}"


def dependencies(module_name: str) -> set[str]:
    """Name the other modules whose kernels, or named tuples for kernels, a module imports."""
    return {
        value.__module__
        for value in vars(sys.modules[module_name]).values()
        if numba.extending.is_jitted(value)
        or type(value).__name__ == "_Intrinsic"
        or (isinstance(value, type) and issubclass(value, tuple))
    } - {module_name}


@cache
def _source_hash(module_name: str) -> str:
    """Hash a module's source with that of its `dependencies`, and theirs."""
    digest = hashlib.sha256(Path(__file__).with_name("kernel.py").read_bytes())
    digest.update(Path(str(sys.modules[module_name].__file__)).read_bytes())
    for dependency in sorted(dependencies(module_name)):
        digest.update(_source_hash(dependency).encode())
    return digest.hexdigest()
