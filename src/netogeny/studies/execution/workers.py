"""Where cells run: this machine's cores, or a Dask cluster.

Cells spend much of their time in Python, so threads alone do not scale. The standard library's
process pool would re-run a script that has no ``__main__`` guard, outlive a parent that is killed,
lose every task when one worker dies, and make a study of a second wait for its workers to start.
loky mends only the first of these.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, Any, TypeVar

import cloudpickle

from netogeny.core.parallel import thread_pool

R = TypeVar("R")

# Work that ends within this many seconds starts no process.
_PATIENCE = 0.1
# Each worker has one core, so none of these may start threads of its own.
_THREADED = ("NETOGENY", "POLARS_MAX", "OPENBLAS_NUM", "MKL_NUM", "OMP_NUM")
# Ctrl-C is for the parent to hear, also on Windows, which has no sessions.
_SERVE = """
import signal, sys
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.path[:] = sys.argv[1:]
from netogeny.studies.execution.workers import serve
serve()
"""


class WorkerDied(RuntimeError):
    """A worker process ended in the middle of a task."""


class LocalWorkers(Executor):
    """Runs `count` tasks at once: one in this process, the others in processes of their own.

    A process takes tasks once it has started. A task that cannot reach it runs here instead.
    """

    def __init__(self, count: int) -> None:
        self._tasks: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()
        self._closed = threading.Event()
        self._processes: list[_Process] = []
        self._here = thread_pool(count)  # Whose threads start no pools of their own.
        self._lanes = [
            threading.Thread(target=self._lane, args=(lane > 0,), daemon=True)
            for lane in range(count)
        ]
        for lane in self._lanes:
            lane.start()

    def submit(self, fn: Callable[..., R], /, *args: Any, **kwargs: Any) -> "Future[R]":
        future: Future[R] = Future()
        self._tasks.put((future, partial(fn, *args, **kwargs)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """End the processes at once: whoever wants a result has waited for it."""
        self._closed.set()
        for _ in self._lanes:
            self._tasks.put(None)
        for process in self._processes:
            process.end()

    def _lane(self, apart: bool) -> None:
        process = None
        while True:
            if apart and process is None and not self._closed.wait(_PATIENCE):
                process = self._start()
                apart = process is not None
            if (taken := self._tasks.get()) is None:
                break
            future, task = taken
            if self._closed.is_set():
                future.cancel()
            if future.set_running_or_notify_cancel():
                try:
                    sent, result = process.run(task) if process else (False, None)
                    future.set_result(result if sent else self._here.submit(task).result())
                except BaseException as error:
                    process = None if isinstance(error, WorkerDied) else process
                    future.set_exception(error)
        if process is not None:
            process.end()

    def _start(self) -> "_Process | None":
        with suppress(OSError, WorkerDied):
            self._processes.append(process := _Process())
            process.run(_load)
            return process
        return None


class _Process:
    """A Python that answers pickled tasks on its standard streams."""

    def __init__(self) -> None:
        self._child: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {f"{library}_THREADS": "1" for library in _THREADED},
            start_new_session=True,
        )

    def run(self, task: Callable[[], Any]) -> tuple[bool, Any]:
        """Say whether the task could be sent, and give its result."""
        try:
            message = cloudpickle.dumps(task)
        except Exception:
            return False, None
        try:
            _send(self._child.stdin, message)
            sent, result, error = pickle.loads(pickle.load(self._child.stdout))
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise WorkerDied(
                f"the worker process ended with status {self.end()}, perhaps out of memory"
            ) from None
        if error is not None:
            raise error
        return sent, result

    def end(self) -> int:
        self._child.kill()
        status = int(self._child.wait())
        for pipe in (self._child.stdin, self._child.stdout):
            with suppress(OSError):
                pipe.close()
        return status


def serve() -> None:
    """Answer the parent's tasks, and end the moment it does, even in the middle of one."""
    # The pipes leave the standard streams, which tasks may use. On Windows, loading SciPy looks at
    # standard input, and would wait for ever behind a thread that is reading it.
    tasks, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    messages: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                messages.put(pickle.load(tasks))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        answer = cloudpickle.dumps(_answer(messages.get()))
        with suppress(BrokenPipeError):
            _send(answers, answer)


def _answer(message: bytes) -> tuple[bool, Any, Exception | None]:
    try:
        task = pickle.loads(message)
    except Exception:
        return False, None, None
    try:
        return True, task(), None
    except Exception as error:
        return True, None, error


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _load() -> None:
    """Do the slow imports before taking a task that the parent would finish sooner."""
    from netogeny.models.registry import build_model

    build_model("er", {"n": 2, "p": 1}).sample(rng=0)


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """Connect to a Dask scheduler; give its executor, and the threads that it has now."""
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("a cluster needs Dask: pip install 'netogeny[cluster]'") from None
    with ExitStack() as stack:
        # Its errors reach us as ours, and it would also log each with a traceback.
        logging.disable()
        stack.callback(logging.disable, logging.NOTSET)
        try:
            client = stack.enter_context(Client(address, timeout=10, set_as_default=False))
        except (OSError, ValueError) as error:
            raise ValueError(f"no Dask scheduler answers at {address}: {error}") from None
        yield client.get_executor(pure=False), sum(client.nthreads().values())
