"""Searches from all sources or from a sample: choosing them, running them, and scaling up."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from netogeny.core.checks import Whole
from netogeny.core.limits import require_memory
from netogeny.core.parallel import parallel_map
from netogeny.core.seeds import as_generator
from netogeny.core.types import Array, Floats, Int32s, Int64s, Seed

SOURCES = Whole(16)
"""The sizes that a sample of sources may have. Fewer give no usable standard error."""

# In visits to a node or an arc, of which a core makes about 10^9 a second.
_WORK_WORTH_A_TASK, _WORK_WORTH_A_PROGRESS_BAR = 5e6, 3e8
# Enough tasks to keep many threads busy, unless their answers together would pass these bytes.
_MOST_TASKS, _BYTES_OF_ANSWERS = 64, 2**28


class WithErrors(NamedTuple):
    """One value for each node or edge, and its standard error, which is 0 where it is exact."""

    values: Floats
    errors: Floats


def drawn_places(sizes: Int64s, sources: int, rng: Seed) -> Int64s:
    """Choose `sources` places at random in each of consecutive components, or all of a smaller one.

    Searching a small component in full costs little, and leaves no node without an estimate.
    """
    generator, chosen = as_generator(rng), np.repeat(sizes <= sources, sizes)
    starts = sizes.cumsum() - sizes
    for component in np.flatnonzero(sizes > sources):
        chosen[starts[component] + generator.choice(sizes[component], sources, replace=False)] = 1
    return np.flatnonzero(chosen)


def scaled_up(sums: Floats, squares: Floats, drawn: Array, population: Array) -> WithErrors:
    """Estimate totals over a `population` from sums over `drawn` members, none drawn twice."""
    drawn = np.maximum(drawn, 1)
    variance = np.maximum(squares - sums**2 / drawn, 0) / np.maximum(drawn - 1, 1)
    unseen = np.maximum(population - drawn, 0)
    return WithErrors(
        sums * (population / drawn), np.sqrt(variance * unseen * (population / drawn))
    )


def batch_tasks(sources: Int32s, width: int, work: float, answer_bytes: int) -> list[list[slice]]:
    """Cut `sources` into batches, and deal these out to tasks.

    The tasks do not depend on the number of threads, so neither does the rounding of their sum.
    """
    batches = [slice(start, start + width) for start in range(0, len(sources), width)]
    most = min(_MOST_TASKS, max(2, _BYTES_OF_ANSWERS // max(answer_bytes, 1)))
    count = max(1, min(len(batches), most, int(work / _WORK_WORTH_A_TASK)))
    return [batches[task::count] for task in range(count)]


def summed(
    run: Callable[[list[slice]], Floats],
    tasks: list[list[slice]],
    work: float,
    memory: float,
    label: str,
) -> Floats:
    """Add up the answers of tasks that take `memory` bytes each, and `work` visits in all."""
    require_memory(memory, label.lower())
    shown = label if work > _WORK_WORTH_A_PROGRESS_BAR else None
    answers = parallel_map(run, tasks, label=shown, memory=memory)
    return reduce(lambda kept, more: np.add(kept, more, out=kept), answers)
