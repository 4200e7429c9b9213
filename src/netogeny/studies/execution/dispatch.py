"""Feeding cells to an executor: in batches, a few at a time, within memory."""

import copy
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from dataclasses import replace

from netogeny.core.limits import how_many_fit
from netogeny.measures.registry import measure_named
from netogeny.studies.execution.batches import Batch, Cell, Outcome, described, run_batch
from netogeny.studies.study import Group

# A batch is long enough to hide the cost of sending it, and short enough that workers end together.
_BATCH_SECONDS = 0.25
# The cells in one batch, however fast they are, so that a message stays small.
_MOST_CELLS = 2000
# Seconds to wait for a batch before giving the caller a turn to save and show progress.
_HEARTBEAT = 0.5
_LOST = "the workers were lost; run the study again to go on"


class Batcher:
    """Cuts each group's cells into batches, by estimates corrected with the times seen so far."""

    def __init__(self, seed: int, groups: Iterable[tuple[Group, Iterable[Cell]]]) -> None:
        self._seed, self._groups = seed, groups
        self._pace: dict[tuple[str, str], float] = {}

    def __iter__(self) -> Iterator[Batch]:
        for group, cells in self._groups:
            recording, kind = group.recording, (group.model, group.recording.text)
            measures = {n: measure_named(n) for n in recording.measures + recording.trajectory}
            taken: list[Cell] = []
            seconds = 0.0
            for cell in cells:
                if taken and taken[-1].setting.name == cell.setting.name:
                    setting = taken[-1].setting
                else:  # A model may keep what it works out, which one batch must not share.
                    setting = cell.setting._replace(model=copy.copy(cell.setting.model))
                taken.append(Cell(setting, *cell[1:]))
                seconds += cell.seconds
                pace = self._pace.get(kind)
                if pace is None or pace * seconds >= _BATCH_SECONDS or len(taken) == _MOST_CELLS:
                    yield Batch(self._seed, recording, taken, measures)
                    taken, seconds = [], 0.0
            if taken:
                yield Batch(self._seed, recording, taken, measures)

    def learn(self, batch: Batch, outcome: Outcome) -> None:
        if not any(outcome.errors):
            kind = batch.cells[0].setting.model.name, batch.recording.text
            self._pace[kind] = outcome.seconds / sum(cell.seconds for cell in batch.cells)


def dispatch(
    batcher: Batcher, executor: Executor, workers: int, shares_memory: bool
) -> Generator[list[tuple[Batch, Outcome]], None, None]:
    """Yield the batches that have just finished, and at least twice a second.

    A batch that is lost with its worker is tried again cell by cell, to find the one to blame.
    """
    fresh = iter(batcher)
    waiting: deque[Batch] = deque()
    flying: dict[Future[Outcome], Batch] = {}
    retried: set[tuple[str, int]] = set()

    def has_room_for(batch: Batch) -> bool:
        if not flying or not shares_memory:
            return True
        largest = max(one.memory for one in (batch, *flying.values()))
        running = min(workers, len(flying) + 1)
        return how_many_fit(largest, running) == running

    try:
        while True:
            while len(flying) < 2 * workers and (
                batch := waiting.popleft() if waiting else next(fresh, None)
            ):
                if not has_room_for(batch):
                    waiting.appendleft(batch)
                    break
                try:
                    flying[executor.submit(run_batch, batch)] = batch
                except Exception as refusal:  # Each kind of executor has its own.
                    raise ConnectionError(f"{_LOST} ({described(refusal)})") from refusal
            if not flying:
                return
            finished, broken = [], None
            for future in wait(flying, _HEARTBEAT, FIRST_COMPLETED).done:
                batch = flying.pop(future)
                names = {(cell.setting.name, cell.replicate) for cell in batch.cells}
                if future.cancelled() or isinstance(error := future.exception(), BrokenExecutor):
                    broken = future
                elif error is None:
                    batcher.learn(batch, future.result())
                    finished.append((batch, future.result()))
                elif names <= retried:
                    finished.append((batch, Outcome([described(error)], {})))
                else:
                    retried |= names
                    waiting.extend(replace(batch, cells=[cell]) for cell in batch.cells)
            yield finished
            if broken is not None:
                raise ConnectionError(_LOST)
    finally:
        for future in flying:
            future.cancel()
