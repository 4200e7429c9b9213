"""A race: the same job done by netogeny and by its peers, with the answers checked."""

import gc
import math
import multiprocessing
import os
import resource
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np

JOBS = []
EVERYWHERE = []
# Each contestant is run again until it has had this much time or this many runs.
ENOUGH_SECONDS, MOST_RUNS = 0.06, 7


class FoulError(Exception):
    """A race has no result: a peer failed, or gave another answer."""


@dataclass
class Entry:
    """A contestant. `setup` runs untimed before each run, and its result is passed to `run`.

    `scale` multiplies the time of a peer that is given a stated part of the job.
    """

    run: Callable
    setup: Callable | None = None
    scale: float = 1.0


def close(ours, theirs):
    return np.allclose(ours, theirs, rtol=1e-9, equal_nan=True)


@dataclass
class Race:
    """`ours` and each peer is an `Entry` or a plain function; `agree` compares their answers."""

    ours: Any
    peers: dict[str, Any] = field(default_factory=dict)
    agree: Callable[[Any, Any], bool] = close


def job(name, target=2.0):
    """Register a function that builds a `Race`. `target` is the least speed-up wanted."""

    def register(build):
        JOBS.append((name, target, build))
        return build

    return register


def everywhere(name, few=False):
    """Register a function that builds a `Race` on a `Network`, or None where it has no meaning.

    A job that is slow, or whose cost hardly depends on the shape, runs on the `few` of `shapes`.
    """

    def register(build):
        EVERYWHERE.append((name, few, build))
        return build

    return register


def processor_time():
    """While a timer of processor time runs, `time.process_time` moves only in ticks of 4 ms."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


def as_entry(contestant):
    return contestant if isinstance(contestant, Entry) else Entry(contestant)


def best_time(contestant, clock, least=1, limit=0):
    """The best of a few runs, and the last answer.

    A first run that takes more than `limit` seconds ends the process.
    """
    entry, times = as_entry(contestant), []
    timer = signal.ITIMER_PROF if clock is processor_time else signal.ITIMER_REAL
    while len(times) < least or (sum(times) < ENOUGH_SECONDS and len(times) < MOST_RUNS):
        arguments = [entry.setup()] if entry.setup else []
        answer = None  # Freeing the last one is not part of the job.
        signal.setitimer(timer, 0 if times else limit / entry.scale)
        start = clock()
        answer = entry.run(*arguments)
        times.append(clock() - start)
        signal.setitimer(timer, 0)
    return min(times) * entry.scale, answer


def limited_time(entry, agrees, clock, limit):
    """A peer's best time, which is infinite past `limit`, and whether its answer is ours.

    It runs in a copy of this process, since compiled code cannot be stopped in any other way.
    """

    def checked_time():
        seconds, answer = best_time(entry, clock, limit=limit)
        return seconds, bool(agrees(answer))

    def in_child():
        gc.freeze()  # Or a collection would copy the parent's whole heap in the peer's time.
        with ThreadPoolExecutor(1) as fresh:  # The OpenMP team of the main thread did not fork.
            sending.send(fresh.submit(checked_time).result())

    receiving, sending = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=in_child)
    before = sum(os.times()[2:4])
    child.start()
    child.join()
    if child.exitcode in (-signal.SIGALRM, -signal.SIGPROF):
        waited = limit / entry.scale
        if waited >= 0.3 and sum(os.times()[2:4]) - before < waited / 10:
            raise FoulError("a peer waited for threads that the fork left behind")
        return math.inf, True
    if child.exitcode:
        raise FoulError(f"a peer ended with code {child.exitcode}")
    return receiving.recv()
