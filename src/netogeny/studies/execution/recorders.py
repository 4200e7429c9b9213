"""From one sample to its rows of each table."""

import math
from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.spacing import even_rows
from netogeny.core.types import Array, Int64s
from netogeny.growth.age import ageing, cohort_means, cohort_stops, cohort_table, degree_kind
from netogeny.growth.trajectories import trajectory
from netogeny.measures.degrees import degrees
from netogeny.measures.registry import evaluate, measure_named
from netogeny.models.base import Model
from netogeny.nulls.trials import at_shares
from netogeny.resilience.percolation import robustness
from netogeny.studies.study import Recording
from netogeny.tails.fit import fit_tail
from netogeny.tails.sample import NoFitError, tally
from netogeny.tails.verdict import judge

Rows: TypeAlias = Mapping[str, Array | tuple[float]]
Streams: TypeAlias = Callable[..., np.random.Generator]

# The columns of each table, in order. Measures follow them, in alphabetical order.
LEADING_COLUMNS = {
    "measures": (),
    "degrees": ("kind", "degree", "nodes"),
    "tail": (
        *("kind", "nodes", "max_degree", "verdict", "reason"),
        *("tail_exponent", "exponent_low", "exponent_high"),
        *("fit_alpha", "fit_error", "fit_xmin", "fit_n_tail", "fit_ks"),
    ),
    "trajectory": ("time", "nodes", "edges"),
    "age": ("kind", "age", "rank", "nodes", "degree", "mean_field"),
    "percolation": ("attack", "removed", "giant"),
}
# Making a stream takes as long as measuring a small graph, so measures that draw nothing get this.
_UNUSED = np.random.default_rng(0)


def record(model: Model, wanted: Recording, streams: Streams) -> dict[str, Rows]:
    """Draw a sample and take what is `wanted`.

    Everything random has its own stream, so that recording more changes nothing else.
    """
    graph, found = model.sample(rng=streams()), dict[str, Rows]()
    if wanted.measures:
        found["measures"] = _measures(graph, wanted, streams)
    if wanted.degrees or wanted.tail:
        k = graph.simplified(directed=True).in_degrees if graph.directed else degrees(graph)
        counts = np.bincount(k)
    if wanted.degrees:
        seen = np.flatnonzero(counts)
        found["degrees"] = _of_kind(graph, {"degree": seen, "nodes": counts[seen]})
    if wanted.tail:
        found["tail"] = _of_kind(graph, _tail(counts))
    if wanted.trajectory:
        found["trajectory"] = _trajectory(graph, wanted, streams("trajectory"))
    if wanted.age:
        found["age"] = _of_kind(graph, _age(graph, model, wanted.points))
    if wanted.percolation:
        found["percolation"] = _percolation(graph, wanted, streams)
    return found


def _measures(graph: Graph, wanted: Recording, streams: Streams) -> Rows:
    rows = {}
    for name in wanted.measures:
        rng = streams("measure", name) if "rng" in measure_named(name).options else _UNUSED
        rows[name] = (evaluate(graph, [name], sources=wanted.sources, rng=rng)[name],)
    return rows


def _tail(counts: Int64s) -> dict[str, Array]:
    sample = tally(np.arange(len(counts)), counts)
    verdict = judge(sample)
    try:
        fit = fit_tail(sample, resamples=0)
        fitted = [fit.alpha, fit.alpha_error, fit.xmin, fit.n_tail, fit.ks]
    except NoFitError:
        fitted = [math.nan] * 5
    numbers = map(float, (verdict.alpha, *verdict.alpha_interval, *fitted))
    row = [counts.sum(), len(counts) - 1, verdict.verdict, verdict.reason, *numbers]
    return {name: np.array([v]) for name, v in zip(LEADING_COLUMNS["tail"][1:], row, strict=True)}


def _trajectory(graph: Graph, wanted: Recording, rng: np.random.Generator) -> Rows:
    table = trajectory(
        graph, wanted.trajectory, points=wanted.points, sources=wanted.sources, rng=rng
    )
    columns = {name: table[name].to_numpy() for name in ("nodes", "edges")}
    for name in {"time", *wanted.trajectory} - set(columns):
        columns[name] = table[name].to_numpy().astype(float)
    if "mean_distance" in columns:
        error = table.get_column("mean_distance_error", default=None)
        columns["mean_distance_error"] = (
            0 * columns["mean_distance"] if error is None else error.to_numpy()
        )
    return columns


def _age(graph: Graph, model: Model, points: int) -> dict[str, Array]:
    steps = ageing(graph)
    stops = cohort_stops(steps, points)
    if len(stops) > 1:
        means = cohort_means(steps.graph.in_degrees, stops)
        table = cohort_table(steps, model.theory, stops, [means])
        return {name: table[name].to_numpy() for name in LEADING_COLUMNS["age"][1:]}
    # All nodes are of one age, so the one cohort is followed as it gets older.
    rows = even_rows(len(steps), points + 1)[-points:]
    n = steps.nodes[rows]
    return {
        "age": (steps.times[rows] - steps.times[0]).astype(float),
        "rank": (n + 1) / 2,
        "nodes": n,
        "degree": (1 if graph.directed else 2) * steps.edges[rows] / n,
        "mean_field": n * math.nan,
    }


def _percolation(graph: Graph, wanted: Recording, streams: Streams) -> Rows:
    attacks, shares = sorted(wanted.percolation), np.arange(wanted.points + 1) / wanted.points
    curves = [
        robustness(graph, attack=attack, rng=streams("percolation", attack))["giant_nodes"]
        for attack in attacks
    ]
    return {
        "attack": np.repeat(attacks, len(shares)),
        "removed": np.tile(shares, len(attacks)),
        "giant": np.concatenate([at_shares(c.to_numpy(), shares) for c in curves]) / graph.n_nodes,
    }


def _of_kind(graph: Graph, columns: dict[str, Array]) -> Rows:
    return {"kind": np.full(len(columns["nodes"]), degree_kind(graph)), **columns}
