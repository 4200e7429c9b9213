"""The task that a worker runs: some cells of one group, with all that they need."""

import time
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from netogeny import __version__
from netogeny.core.types import Array
from netogeny.measures.registry import Measure, register_measure
from netogeny.studies.execution.recorders import Rows, record
from netogeny.studies.study import Recording, Setting, stream

CELL = " cell"
"""A column that no measure or parameter can be named after."""


class Cell(NamedTuple):
    """One sample of one setting, and the estimate of what it takes."""

    setting: Setting
    replicate: int
    seconds: float
    memory: float


@dataclass(frozen=True)
class Batch:
    """Cells that are sent together. A worker may know none of the `measures` by name."""

    seed: int
    recording: Recording
    cells: list[Cell]
    measures: dict[str, Measure]

    @cached_property
    def memory(self) -> float:
        return max(cell.memory for cell in self.cells)


@dataclass(frozen=True)
class Outcome:
    """What came of a batch. A table's column `CELL` holds positions in the batch."""

    errors: list[str | None]
    tables: dict[str, dict[str, Array]]
    seconds: float = 0.0
    version: str = __version__


def run_batch(batch: Batch) -> Outcome:
    """Sample and record each cell. One that fails leaves its error, and no rows."""
    began = time.perf_counter()
    for name, measure in batch.measures.items():
        register_measure(name, measure.title, directed=measure.directed)(measure.function)
    errors: list[str | None] = []
    kept: dict[str, dict[int, Rows]] = defaultdict(dict)
    for position, cell in enumerate(batch.cells):
        streams = partial(stream, batch.seed, cell.setting.spec, cell.replicate)
        try:
            found = record(cell.setting.model, batch.recording, streams)
        except Exception as error:
            errors.append(described(error))
        else:
            errors.append(None)
            for table, rows in found.items():
                kept[table][position] = rows
    tables = {table: _stacked(cells) for table, cells in kept.items()}
    return Outcome(errors, tables, time.perf_counter() - began)


def described(error: BaseException) -> str:
    """A failure, in one line."""
    return " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")


def _stacked(cells: dict[int, Rows]) -> dict[str, Array]:
    names = list(next(iter(cells.values())))
    heights = [len(rows[names[0]]) for rows in cells.values()]
    columns = {name: np.concatenate([rows[name] for rows in cells.values()]) for name in names}
    return {CELL: np.repeat(list(cells), heights), **columns}
