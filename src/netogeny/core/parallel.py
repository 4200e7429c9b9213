"""One thread pool, and replicates whose answers do not depend on where they run."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np

from netogeny.core.checks import Whole
from netogeny.core.limits import how_many_fit
from netogeny.core.progress import stage
from netogeny.core.seeds import as_generator
from netogeny.core.types import Seed

T = TypeVar("T")
R = TypeVar("R")

_this_thread = threading.local()
_requested: int | None = None


def set_threads(threads: int | None) -> None:
    """Limit the threads that every later call may use.

    The environment variable ``NETOGENY_THREADS`` sets the default. Results never depend on it.

    Parameters
    ----------
    threads : int or None
        The most threads to use, or None for the default: every core.

    See Also
    --------
    run_study : Uses worker processes or a cluster instead.

    Examples
    --------
    >>> set_threads(1)
    >>> set_threads(None)
    """
    global _requested
    _requested = None if threads is None else Whole(1, 4096)("threads", threads)


def thread_count() -> int:
    """Threads open to the caller: one inside a task, so that pools never nest."""
    if getattr(_this_thread, "in_pool", False):
        return 1
    if _requested is not None:
        return _requested
    if text := os.environ.get("NETOGENY_THREADS"):
        return Whole(1, 4096)("NETOGENY_THREADS", int(text) if text.isdecimal() else text)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(
    task: Callable[[T], R],
    items: Iterable[T],
    *,
    executor: Executor | None = None,
    label: str | None = None,
    memory: float = 0,
) -> list[R]:
    """Apply `task` to each item on all threads, or on `executor`, keeping the order.

    `label` names the work in a progress bar. Fewer threads run if each task takes so many bytes
    of `memory` that they would not all fit. An executor may need to pickle `task`.
    """
    if executor is not None and not hasattr(executor, "map"):
        raise TypeError(f"executor must be a concurrent.futures.Executor; got {executor!r}")
    items = list(items)
    if (
        executor is None
        and len(items) > 1
        and (threads := how_many_fit(memory, thread_count())) > 1
    ):
        executor = thread_pool(threads)
    results = []
    with stage(label, len(items)) as advance:
        for result in (map if executor is None else executor.map)(task, items):
            results.append(result)
            advance(1)
    return results


def replicate(
    task: Callable[[np.random.Generator], R],
    count: int,
    rng: Seed,
    *,
    executor: Executor | None = None,
    label: str | None = None,
    memory: float = 0,
) -> list[R]:
    """Run `task` `count` times, each on its own random stream spawned from `rng`."""
    streams = as_generator(rng).spawn(count)
    return parallel_map(task, streams, executor=executor, label=label, memory=memory)


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep NumPy's matrix products on one thread, as a context or a decorator.

    Ours are small and run beside other work, and the library's own threads would then spin while
    they wait for a core, which can make a job ten times as slow.
    """
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        yield


def named_stream(seed: int, name: str) -> np.random.Generator:
    """A random stream that depends on `seed` and `name` alone, whatever else is drawn."""
    return np.random.default_rng([seed, *name.encode()])


def threads_for(size: int, at_least: int) -> int:
    """Say how many threads to give a job of this `size`, so that each has `at_least` so much."""
    return min(thread_count(), size // at_least) if size >= 2 * at_least else 1


def shares(size: int, at_least: int) -> list[tuple[int, int]]:
    """Cut ``range(size)`` into one (start, stop) a thread, none shorter than `at_least`."""
    parts = threads_for(size, at_least)
    return list(pairwise(size * part // parts for part in range(parts + 1)))


@cache
def thread_pool(threads: int) -> ThreadPoolExecutor:
    """The shared pool of this many threads."""
    return ThreadPoolExecutor(
        threads, "netogeny", initializer=setattr, initargs=(_this_thread, "in_pool", True)
    )


if hasattr(os, "register_at_fork"):  # A forked child inherits the pool but not its threads.
    os.register_at_fork(after_in_child=thread_pool.cache_clear)
