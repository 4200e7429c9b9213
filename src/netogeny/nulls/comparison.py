"""A network's measures against those of graphs drawn from fitted models."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.lanes import LANES
from netogeny.core.limits import graph_bytes
from netogeny.core.phrases import counted, listed
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import LEVEL, Standing, affordable, standing, student_tail
from netogeny.core.types import GraphLike, Seed
from netogeny.measures.paths.distances import affordable_sources, exact_work
from netogeny.measures.paths.search import SEARCH_BYTES
from netogeny.measures.projection import with_sides
from netogeny.measures.registry import evaluate, measure_named
from netogeny.measures.summary import DISTANCE_WORK
from netogeny.models.base import Model
from netogeny.models.registry import as_candidate
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.runs import SAMPLES, run_on, sampling_cost
from netogeny.nulls.trials import prepared

if TYPE_CHECKING:
    import polars as pl

    from netogeny.nulls.small_world import SmallWorld

# A family to fit, by class or name, or a model to use as it is, by instance or spec.
Candidate: TypeAlias = type[Model] | Model | str

DEFAULT_MODELS = ("er", "configuration", "ba")
_CLUSTERING = ("transitivity", "average_clustering")
_DEFAULT_MEASURES = (
    *_CLUSTERING,
    *("assortativity", "mean_distance", "diameter", "giant_nodes"),
    *("max_core", "max_degree", "degree_sd"),
)

# In visits, about 10^9 a second: all default samples together, and one for each of its edges.
_WORK, _WORK_AN_EDGE = 4e10, 450
_EXACT_WORK_A_SAMPLE = 2e7
# Passes over a random graph: to search it from one batch of sources, and to spend on sampled ones.
_USUAL_PASSES, _SAMPLED_PASSES = 10, 40
_MOST_SAMPLES = 199

# Fewer samples cannot give a two-sided Monte Carlo p-value as low as 0.05.
_ENOUGH_TO_RANK = 39
# Measures of a graph this large are averages over enough nodes to be close to normal.
_NORMAL_EDGES = 10_000


@dataclass(frozen=True)
class Comparison(Result):
    """Each measure of a network against `samples` graphs from each of the fitted `models`.

    `table` has a row for each `measure` and `model`: the `observed` value; the formula's `theory`
    and any `caveat` on it; the `mean`, `sd` and central 95% range (`low`, `high`) of the samples;
    `z`; the Monte Carlo `p_value` (two-sided), `p_lower` and `p_upper`; and a `verdict`, one of
    "higher", "lower", "typical", "fixed" (by the model) and "undefined" (also for want of
    samples). Rows are tested one by one at 5%. `simulated` has every sample's values.
    """

    view = "comparison"

    table: "pl.DataFrame"
    models: dict[str, Model]
    samples: int
    sampled_distances: bool
    notes: tuple[str, ...]
    simulated: "pl.DataFrame" = field(repr=False)

    def row(self, measure: str, model: str) -> dict[str, Any] | None:
        """The row of a measure and a model, if both were compared."""
        rows = self.table.iter_rows(named=True)
        return next((r for r in rows if (r["measure"], r["model"]) == (measure, model)), None)

    @property
    def small_world(self) -> "SmallWorld | None":
        """The verdict, if clustering and distance were held against the network's own degrees."""
        from netogeny.nulls.small_world import MEASURES, small_world_of

        null = self.models.get(Configuration.name)
        if not isinstance(null, Configuration) or null.start is None:
            return None
        return small_world_of(self) if all(self.row(m, null.name) for m in MEASURES) else None

    def to_dict(self) -> dict[str, Any]:
        world = self.small_world
        return super().to_dict() | {"small_world": world and world.to_dict()}

    @property
    def method(self) -> str:
        titles = listed(list(dict.fromkeys(model.title for model in self.models.values())))
        sampled = (
            " Their mean distances are estimated from sampled sources." * self.sampled_distances
        )
        return (
            f"Each measure was compared with {counted(self.samples, 'graph')} drawn from each "
            f"fitted model ({titles}) by a two-sided Monte Carlo test.{sampled}"
        )


def compare(
    graph: GraphLike,
    models: Sequence[Candidate] = DEFAULT_MODELS,
    *,
    measures: Sequence[str] | None = None,
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Comparison:
    """Hold the measures of a network against random graphs from each model.

    Parameters
    ----------
    models
        Families to fit (``ng.ErdosRenyi`` or ``"er"``) and models to use as they are
        (``ng.ErdosRenyi(100, c=4)`` or ``"er:n=100,c=4"``).
    measures
        Names of registered measures. The default covers clustering, mixing, distance and degrees.
    samples
        Graphs to draw from each model. The default is 199, or as few as 4 on millions of edges,
        so that the whole takes about a minute at most.
    executor
        Where to draw them, in place of the local threads.

    Examples
    --------
    >>> import netogeny as ng
    >>> found = compare(ng.example("les-miserables"), [ng.Configuration], samples=99, rng=1)
    >>> found.row("transitivity", "configuration")["p_upper"]
    0.01
    """
    graph, rng = prepared(with_sides(graph)), as_generator(rng)
    models = [models] if isinstance(models, str | type | Model) else list(models)
    if not models:
        raise ValueError("models must name at least one model")
    names = None if measures is None else _names(measures)
    samples = None if samples is None else SAMPLES("samples", samples)
    observing, fitting = rng.spawn(2)
    fitted = fit_models(graph, models, fitting)
    observe = partial(_take, work=DISTANCE_WORK, graph=graph, rng=observing)
    return compare_fitted(graph, observe, fitted, names, samples, rng, executor)


def compare_fitted(
    graph: Graph,
    observe: Callable[[list[str]], Mapping[str, float]],
    models: Mapping[str, Model],
    names: list[str] | None,
    samples: int | None,
    rng: np.random.Generator,
    executor: Executor | None = None,
    *,
    brief: bool = False,
) -> Comparison:
    """Hold the measures that `observe` gives by name against models that are already fitted.

    If `brief`, the default is half the work, and a tenth once there are samples enough to rank.
    """
    import polars as pl

    searched = names is None or {"diameter", "mean_distance"} & set(names)
    searches = [
        _search_work(model, graph, "diameter" in (names or ())) if searched else 0
        for model in models.values()
    ]
    dear = bool(max(searches) > _EXACT_WORK_A_SAMPLE)
    if names is None:
        # Some standard measures say nothing of this graph, or cost too much.
        skipped = ("diameter",) * dear + _CLUSTERING * (graph.sides is not None)
        names = [name for name in _DEFAULT_MEASURES if name not in skipped]
    observed, sampled = observe(names), dear and "mean_distance" in names
    rows, notes = [], []
    columns: dict[str, list[Any]] = {name: [] for name in ("model", *names)}
    normal = graph.n_edges >= _NORMAL_EDGES
    if samples is None:
        exact = ("diameter" in names) + ("mean_distance" in names and not sampled)
        each = sum(_sample_work(model, names) for model in models.values())
        each += exact * sum(searches) + sampled * _EXACT_WORK_A_SAMPLE * len(models)
        work, most = _WORK, _MOST_SAMPLES
        if brief:
            work, most = (
                _WORK / 2,
                affordable(_WORK / 10, each, _ENOUGH_TO_RANK, _MOST_SAMPLES // 2),
            )
        samples = affordable(work, each, 4 if normal else _ENOUGH_TO_RANK, most)
    for label, model in models.items():
        memory = 2 * graph_bytes(model.n_nodes, model.expected_edges) + SEARCH_BYTES * model.n_nodes
        task = partial(_take, names, _SAMPLED_PASSES * _size(model) if sampled else math.inf)
        drawn = run_on([model] * samples, task, rng.spawn(samples), executor, model.title, memory)
        columns["model"] += [label] * samples
        theory = model.theory
        for name in names:
            columns[name] += (values := [one[name] for one in drawn])
            place = standing(observed[name], values)
            value, caveat = theory.predict(name)
            verdict = _verdict(place, normal)
            row = {"measure": name, "model": label, **vars(place), "verdict": verdict}
            rows.append(row | {"theory": float(value), "caveat": caveat})
        notes += _notes(model, graph)
    if graph.sides is not None:
        notes.append("The network is bipartite. The configuration model keeps its sides.")
    if samples < _ENOUGH_TO_RANK:
        notes.append(
            f"With {counted(samples, 'sample')} the range is that of all of them, and no p-value "
            f"can be below {min(1, 2 / (samples + 1)):.2g}"
            + ("; verdicts rest on the z-scores." if normal else ".")
        )
    rows.sort(key=lambda row: names.index(str(row["measure"])))
    table = pl.DataFrame(rows, schema_overrides={"caveat": pl.String})
    return Comparison(table, dict(models), samples, sampled, tuple(notes), pl.DataFrame(columns))


def fit_models(
    graph: Graph, candidates: Sequence[Candidate], rng: np.random.Generator
) -> dict[str, Model]:
    """Fit the families among `candidates`, and label each model by its name, or else its spec."""
    models = [
        c if isinstance(c, Model) else c.fit(graph, rng=rng) for c in map(as_candidate, candidates)
    ]
    names = Counter(model.name for model in models)
    labelled: dict[str, Model] = {}
    for position, model in enumerate(models, 1):
        label = model.name if names[model.name] == 1 else model.spec
        labelled[f"{label} ({position})" if label in labelled else label] = model
    return labelled


def _names(measures: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys([measures] if isinstance(measures, str) else measures))
    if not [measure_named(name) for name in names]:
        raise ValueError("measures must name at least one measure")
    return names


def _size(model: Model) -> float:
    return model.n_nodes + 2 * model.expected_edges


def _search_work(model: Model, graph: Graph, exactly: bool) -> float:
    """The visits that exact distances take in one sample, or a low estimate if that is too many."""
    if model.n_nodes <= 2 * LANES:
        return 0
    # A projection's null has only a loose bound on its edges, and the network's own size.
    size = graph.n_nodes + 2 * graph.n_edges if model.n_nodes == graph.n_nodes else _size(model)
    least = _USUAL_PASSES * model.n_nodes / LANES * size
    # Long chains are searched a hundred times more slowly than a small world: only a try tells.
    if least > _EXACT_WORK_A_SAMPLE and not exactly:
        return least
    return max(least, exact_work(model.sample(rng=0)))


def _sample_work(model: Model, names: list[str]) -> float:
    """The visits that it takes to draw and measure one graph, distances aside."""
    return sampling_cost(model) + _WORK_AN_EDGE * (1 + ("modularity" in names)) * _size(model) / 2


def _take(names: list[str], work: float, graph: Graph, rng: Seed) -> dict[str, float]:
    searches = work < math.inf and "mean_distance" in names
    most = 2 * LANES if work == DISTANCE_WORK else LANES
    sources = affordable_sources(graph, work, most) if searches else None
    return evaluate(graph, names, sources=sources, rng=rng)


def _verdict(place: Standing, normal: bool) -> str:
    if math.isnan(place.p_value):
        return "undefined"
    if place.sd == 0 and place.p_value == 1:
        return "fixed"
    departs = place.p_value <= LEVEL
    if not departs and min(place.p_lower, place.p_upper) == 1 / (place.samples + 1):
        if not normal or place.samples < 3:
            return "undefined"
        # Too few samples for the Monte Carlo test: use the 99.9% prediction interval instead.
        departs = place.sd == 0 or bool(2 * student_tail(abs(place.z), place.samples) <= 0.001)
    return "typical" if not departs else "higher" if place.p_upper < place.p_lower else "lower"


def _notes(model: Model, graph: Graph) -> list[str]:
    mixing = model.mixing().sentence if isinstance(model, Configuration) else None
    return [note for note in (model.misfit(graph), mixing) if note]
