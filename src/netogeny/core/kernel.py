"""The one decorator that compiles a loop."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from netogeny.core.kernel_cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` on its first call, to run without the GIL or bounds checks."""
    with _jit_enabled:
        compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    compiled._cache = KernelCache(function)
    return cast(F, compiled)


def no_refcounts(compiled: F) -> F:
    """Switch off reference counting in a kernel that allocates nothing.

    Otherwise each array that it passes to another kernel costs two atomic operations a call.
    """
    cast(Any, compiled).targetoptions["_nrt"] = False
    return compiled


def inlined(compiled: F) -> F:
    """Copy a small kernel that allocates nothing into its callers.

    LLVM does so by itself only for the smallest, and a call passes seven values for each array.
    """
    cast(Any, compiled).targetoptions["forceinline"] = True
    return no_refcounts(compiled)


class _JitEnabled(event.Listener):
    """Overrule ``NUMBA_DISABLE_JIT`` while a kernel is defined or compiled, and at no other time.

    Kernels use processor instructions and integers that wrap around, so they cannot run as plain
    Python. The setting still holds for the user's own functions.
    """

    def __init__(self) -> None:
        self._settings: list[int] = []
        self._lock = threading.Lock()

    def __enter__(self) -> None:
        with self._lock:
            self._settings.append(numba.config.DISABLE_JIT)
            numba.config.DISABLE_JIT = 0

    def __exit__(self, *error: object) -> None:
        with self._lock:
            numba.config.DISABLE_JIT = self._settings.pop()

    def on_start(self, compiling: object) -> None:
        self.__enter__()

    def on_end(self, compiling: object) -> None:
        self.__exit__()


_jit_enabled = _JitEnabled()
if numba.config.DISABLE_JIT:
    event.register("numba:compiler_lock", _jit_enabled)
