"""Random graphs with a network's degrees: how many to draw, and what stands out among them."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import Whole
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes
from netogeny.core.seeds import as_generator
from netogeny.core.significance import affordable, standing, student_tail
from netogeny.core.types import Floats, Seed
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.runs import run_on, sampling_cost

T = TypeVar("T")

# Fewer nulls cannot give a Monte Carlo p-value as low as 0.05.
ENOUGH_TO_RANK = 19
# Nor can fewer than these give a two-sided one.
ENOUGH_FOR_TWO_SIDES = 39
# Measures of a graph this large are averages over enough nodes to be close to normal. With too few
# nulls to rank, a departure there must have at most this chance under Student's t, which is well
# below 5% because they are only close to normal.
NORMAL_EDGES, STUDENT_LEVEL = 10_000, 0.001
# A count within this factor of the nulls' may be significant, but is not worth a sentence.
NOTABLE = 1.1

# In visits: all default nulls together, and measuring one, for each node or edge.
_WORK, _VISITS = 2e9, 250


def null_count(null: Configuration, samples: int | None, extra: float = 0) -> int:
    """Check `samples`, or choose it. Measuring a null takes `extra` visits more than is usual."""
    if samples is not None:
        return Whole(2, 10**6)("samples", samples)
    measuring = _VISITS * (null.start.n_nodes + null.start.n_edges) + extra
    return affordable(_WORK, sampling_cost(null) + measuring, 3, 199)


def measure_nulls(
    null: Configuration,
    measure: Callable[..., T],
    samples: int,
    rng: Seed,
    executor: Executor | None,
    drawn: Sequence[Graph] = (),
) -> list[T]:
    """Call ``measure(graph, rng=)`` on samples of a fitted model, first on any already `drawn`."""
    nulls: list[Graph | Configuration] = [*drawn[:samples]]
    nulls += [null] * (samples - len(nulls))
    streams = as_generator(rng).spawn(samples)
    memory = 3 * graph_bytes(null.start.n_nodes, null.start.n_edges)
    return run_on(nulls, measure, streams, executor, "Rewiring", memory)


def p_values(
    observed: ArrayLike, nulls: ArrayLike, *, added_variance: float, two_sided: bool
) -> Floats:
    """Test several numbers at once, so that any false alarm has a chance of at most the p-value.

    `nulls` has a row for each graph. Each row, the observed one too, is standardised by all the
    others, and each observed score is ranked among the nulls' largest scores. `added_variance`
    keeps a number that hardly varies from deciding those. With too few rows to rank, the scores
    are referred to Student's t instead, with Bonferroni's correction.
    """
    rows = np.vstack([np.asarray(observed, float), np.asarray(nulls, float)])
    count, scores = len(rows) - 1, scores_among(rows, added_variance)
    if two_sided:
        scores = abs(scores)
    if count >= ENOUGH_TO_RANK:
        largest = scores[1:].max(axis=1)
        return np.array([standing(score, largest).p_upper for score in scores[0]])
    tail = student_tail(scores[0], count)
    return np.minimum(tail * len(tail) * (2 if two_sided else 1), 1)


def scores_among(rows: Floats, added_variance: float | Floats) -> Floats:
    """Give each row's z-scores against all the other rows, of which the first is the observed."""
    count = len(rows) - 1
    # Centred on the nulls, and summed without the observed row, whose size could swamp theirs.
    rows = rows - rows[1:].mean(axis=0)
    others = np.vstack([0 * rows[0], rows[0] - rows[1:]])
    squares = (rows[1:] ** 2).sum(axis=0) + np.vstack([0 * rows[0], rows[0] ** 2 - rows[1:] ** 2])
    variance = np.maximum(squares - others**2 / count, 0) / (count - 1) + added_variance
    return (rows - others / count) / np.sqrt(variance)
