"""When a run has to compile kernels, say so, and put a second core to work on them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any

from numba.core import event

from netogeny.cli.precompile import start_compiling
from netogeny.core.parallel import thread_count


class _FirstCompile(event.Listener):
    def __init__(self, action: Callable[[], object]) -> None:
        self.actions = [action]

    def on_start(self, compiling: Any) -> None:
        ours = compiling.data["dispatcher"].py_func.__module__.startswith("netogeny.")
        if ours and self.actions:
            self.actions.pop()()

    def on_end(self, compiling: Any) -> None:
        pass


def compile_notice() -> AbstractContextManager[object]:
    """Say, once, that kernels are being compiled."""
    words = (
        "Compiling kernels that no run has needed yet. `netogeny compile` does them all at once."
    )
    return event.install_listener(
        "numba:compile", _FirstCompile(lambda: print(words, file=sys.stderr))
    )


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """If anything needs compiling, have another process start on what `analyze` will need last."""

    def start() -> None:
        with suppress(OSError):  # Without it, the run is only slower.
            process = stack.enter_context(start_compiling("analyze", -1, -1))
            stack.callback(process.kill)

    with ExitStack() as stack:
        if thread_count() > 1:
            stack.enter_context(event.install_listener("numba:compile", _FirstCompile(start)))
        yield
