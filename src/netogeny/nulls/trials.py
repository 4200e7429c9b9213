"""One random experiment, repeated on a network and on its rewired copies."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from netogeny.core.checks import Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes, require_memory
from netogeny.core.phrases import counted
from netogeny.core.significance import affordable
from netogeny.core.types import Array, Floats, GraphLike
from netogeny.io.convert import as_graph
from netogeny.models.base import Model
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.runs import SAMPLES, run_on, sampling_cost

if TYPE_CHECKING:
    import polars as pl

Outcome: TypeAlias = dict[str, Floats | float]
Experiment: TypeAlias = Callable[[Graph, np.random.Generator], Outcome]
# A model to sample, or graphs that are already drawn from one.
Null: TypeAlias = Model | Sequence[Graph]

# Default budgets in visits, and what one run takes for a node or an edge.
_RUN_WORK, _NULL_WORK, _VISITS = 3e8, 3e8, 100
# What the outcome of one run holds, at most: a few curves of about a hundred floats.
_BYTES_KEPT_PER_RUN = 10_000


class Average(NamedTuple):
    """A mean over runs and its standard error, which is NaN for a single run."""

    mean: Floats
    error: Floats


def estimate(runs: Sequence[Floats | float]) -> Average:
    """Average over the first axis."""
    values = np.asarray(runs, float)
    mean = values.mean(0)
    if len(values) < 2:
        return Average(mean, mean * math.nan)
    return Average(mean, (values - values[0]).std(0, ddof=1) / math.sqrt(len(values)))


@dataclass(frozen=True)
class Trials:
    """The outcomes of `runs` runs on the network, and of one run on each of `nulls` null graphs."""

    runs: int
    nulls: int
    observed: dict[str, Average]
    rewired: dict[str, Average]

    def columns(self, key: str, name: str) -> dict[str, Floats]:
        """One outcome as columns of a table: `name` and ``rewired``, each with its error."""
        mean, error = self.observed[key]
        null = self.rewired.get(key, Average(mean * math.nan, mean * math.nan))
        return {name: mean, "error": error, "rewired": null.mean, "rewired_error": null.error}


def prepared(graph: GraphLike) -> Graph:
    """The simple graph, which must have a node."""
    simple = as_graph(graph).simple
    if not simple.n_nodes:
        raise NotApplicableError("the network has no nodes")
    return simple


def run_trials(
    experiment: Experiment,
    graph: Graph,
    *,
    samples: int | None,
    nulls: int | None,
    null: Null,
    rng: np.random.Generator,
    executor: Executor | None,
    label: str,
) -> Trials:
    """Run `experiment` on a simple graph and its nulls, as often as its size allows by default."""
    each = _VISITS * (graph.n_nodes + graph.n_edges)
    samples = affordable(_RUN_WORK, each, 2, 40) if samples is None else SAMPLES("samples", samples)
    if isinstance(null, str | Graph):
        raise ValueError(f"null must be a model or a list of graphs; got {null!r}")
    if nulls is None:
        drawing = sampling_cost(null) if isinstance(null, Model) else 0
        nulls = affordable(_NULL_WORK, each + drawing, 1, 10)
    nulls = Whole(0, SAMPLES.high)("nulls", nulls)
    require_memory((samples + nulls) * _BYTES_KEPT_PER_RUN, f"{samples + nulls:,} runs")
    copies = [null] * nulls if isinstance(null, Model) else [prepared(g) for g in null[:nulls]]
    if any(copy.n_nodes != graph.n_nodes for copy in copies):
        raise ValueError(f"null must have the network's {graph.n_nodes:,} nodes")
    # Finding out that a graph is simple costs as much as a run.
    if not (isinstance(null, Configuration) and null.start is graph and null.method != "stubs"):
        experiment = partial(_on_simple, experiment)
    drawn, memory = len(copies), 2 * graph_bytes(graph.n_nodes, graph.n_edges)
    subjects: list[Graph | Model] = [*copies, *[graph] * samples]
    outcomes = run_on(subjects, experiment, rng.spawn(len(subjects)), executor, label, memory)
    return Trials(samples, drawn, _averaged(outcomes[drawn:]), _averaged(outcomes[:drawn]))


def _on_simple(experiment: Experiment, graph: Graph, rng: np.random.Generator) -> Outcome:
    return experiment(graph.simple, rng)


def _averaged(outcomes: list[Outcome]) -> dict[str, Average]:
    return {key: estimate([run[key] for run in outcomes]) for key in (outcomes or [{}])[0]}


def share_grid() -> Floats:
    """Shares from 0 to 1, closer near the ends, where networks with hubs change fastest."""
    fine = np.array([0.0005, 0.001, 0.002, 0.003, 0.005, 0.007, 0.015, 0.025])
    return np.sort(np.concatenate([np.arange(101) / 100, fine, 1 - fine]))


def at_shares(curve: Array, shares: Floats) -> Floats:
    """Read a curve of 0 to M removals at shares of M, between its points where need be."""
    place = shares * (len(curve) - 1)
    below = place.astype(np.intp)
    above = np.minimum(below + 1, len(curve) - 1)
    return curve[below] + (place - below) * (curve[above] - curve[below])


def share_until(curve: Array, size: float) -> float:
    """The share of removals that first brings a falling curve down to `size`, if one does."""
    if not curve[0] > size >= curve[-1]:
        return math.nan
    return int(np.count_nonzero(curve > size)) / (len(curve) - 1)


def predicted_until(shares: Floats, curve: Floats, vanishes: float, level: float) -> float:
    """The share at which a falling curve from theory, which is 0 from `vanishes`, is at `level`."""
    if not curve[0] > level or math.isnan(vanishes):
        return math.nan
    before = shares < vanishes
    return float(np.interp(-level, np.append(-curve[before], 0), [*shares[before], vanishes]))


def critical_size(n: int) -> float:
    """The largest component of a random graph at its threshold: anything larger is giant."""
    return n ** (2 / 3)


def stacked(parts: list[dict[str, Any]]) -> "pl.DataFrame":
    """Make one table of blocks of rows. A single value fills its block's column."""
    import polars as pl

    blocks = [np.broadcast_arrays(*map(np.atleast_1d, part.values())) for part in parts]
    columns = map(np.concatenate, zip(*blocks, strict=True))
    return pl.DataFrame(dict(zip(parts[0], columns, strict=True)))


def effort(runs: int, nulls: int) -> str:
    """Say how many runs an estimate rests on."""
    rewired = f", and one run on each of {counted(nulls, 'null graph')}" if nulls else ""
    return f"{counted(runs, 'run')} on the network{rewired}"
