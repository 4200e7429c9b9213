"""Measures of a network at every step of its history."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import Whole
from netogeny.core.graph import Graph
from netogeny.core.progress import stage
from netogeny.core.seeds import as_generator
from netogeny.core.types import Array, GraphLike, Seed
from netogeny.growth import running_counts as counts
from netogeny.growth.clock import time_column
from netogeny.growth.history import Every, History, history
from netogeny.growth.running_distances import running_distances
from netogeny.measures.registry import evaluate, measure_named

if TYPE_CHECKING:
    import polars as pl

OwnMeasure: TypeAlias = Callable[[Graph], float]
Columns: TypeAlias = Mapping[str, str | OwnMeasure]
Wanted: TypeAlias = str | OwnMeasure | Iterable[str | OwnMeasure] | Columns

STANDARD = (
    *("mean_degree", "max_degree", "components", "giant_nodes", "triangles", "transitivity"),
    *("average_clustering", "mean_distance", "diameter", "tail_exponent"),
)
# The same least as for `distances`, whose standard error is unreliable with fewer.
_FEWEST_SOURCES = 16
_DISTANCES = {"mean_distance", "diameter"}

# Sources times the size of the history, beyond which sources are sampled: several seconds.
_DISTANCE_WORK = 1.5e10


class Budget(NamedTuple):
    """Distances are from this many `sources` or, if that is None, as many as `work` pays for."""

    sources: int | None
    work: float

    @classmethod
    def of(cls, exact: bool, sources: int | None) -> "Budget":
        if exact and sources is not None:
            raise ValueError("exact and sources cannot both be set")
        sources = None if sources is None else Whole(_FEWEST_SOURCES)("sources", sources)
        return cls(sources, np.inf if exact else _DISTANCE_WORK)


def trajectory(
    source: GraphLike,
    measures: Wanted = STANDARD,
    *,
    every: Every = "step",
    at: ArrayLike | None = None,
    points: int | None = None,
    exact: bool = False,
    sources: int | None = None,
    rng: Seed = None,
) -> "pl.DataFrame":
    """Measure a network after each step of its history.

    Gives the columns `time` (a timestamp, or the number of the step), `nodes`, `edges` and one for
    each measure. Each row equals the static measure of that snapshot, NaN where it is undefined.

    Parameters
    ----------
    source : GraphLike
        A sample of a growth model, a network with times, or any network, taken edge by edge.
    measures : str, callable, list or mapping, optional
        Names of measures, functions of a snapshot, or a mapping from column names to either. The
        default measures and `density` are updated from step to step. Any other is taken afresh at
        each row, which on a large network calls for `points`.
    every : {"step", "edge"}, default "step"
        ``"edge"`` measures after every edge, also within a step.
    at : array_like, optional
        Measure at these times only: steps, or the network's own times.
    points : int, optional
        Measure this many times only, at gaps that widen geometrically.
    exact : bool, default False
        Search distances from every node, however long that takes. Otherwise they are exact while
        that takes seconds, up to some tens of thousands of nodes, and then from random sources.
    sources : int, optional
        Estimate distances from about this many random sources, whatever the size.
    rng : int or numpy.random.Generator, optional
        Draws the sources, and whatever a measure leaves to chance.

    Returns
    -------
    polars.DataFrame
        One row a step. With sampled sources it also has `distance_sources` and
        `mean_distance_error`, a standard error, and `diameter` is then a lower bound.

    See Also
    --------
    evolve : Several networks or runs side by side, with plots and growth laws.
    snapshots : The networks themselves.

    Notes
    -----
    Counts take O(n + E) time and clustering one listing of the final triangles. Distances take
    O(E + rows) a source, plus the degree of a node each time its distance falls, with up to 64
    sources sharing the work. Memory is O(n + E + rows).

    Examples
    --------
    >>> trajectory([(0, 1), (1, 2), (2, 0)], ["diameter", "triangles"]).rows()
    [(1, 2, 1, 1.0, 0), (2, 3, 2, 2.0, 0), (3, 3, 3, 1.0, 1)]
    """
    wanted, budget = named_measures(measures), Budget.of(exact, sources)
    return follow(history(source, every=every, at=at, points=points), wanted, budget, rng)


def named_measures(measures: Wanted) -> Columns:
    """Check the measures that are asked for, and give each its column."""
    if isinstance(measures, Mapping):
        pairs = list(measures.items())
    else:
        listed = [measures] if isinstance(measures, str) or callable(measures) else list(measures)
        pairs = [(getattr(one, "__name__", str(one)), one) for one in listed]
    wanted: dict[str, str | OwnMeasure] = {"time": "time", "nodes": "nodes", "edges": "edges"}
    for column, measure in pairs:
        if not callable(measure):
            measure_named(measure)
        if wanted.setdefault(column, measure) != measure:
            raise ValueError(
                f"two columns would be called {column!r}; give measures as a mapping from names"
            )
    return {column: wanted[column] for column in list(wanted)[3:]}


def follow(steps: History, wanted: Columns, budget: Budget, rng: Seed) -> "pl.DataFrame":
    """Tabulate the `wanted` measures along `steps`."""
    import polars as pl

    for_distances, for_others = as_generator(rng).spawn(2)
    names = {measure for measure in wanted.values() if isinstance(measure, str)}
    simple = steps.simple()
    running = _counted(simple, names)
    sampling: dict[str, Array] = {}
    if names & {"components", "giant_nodes", *_DISTANCES}:
        parts = counts.running_components(simple, break_ties=bool(names & _DISTANCES))
        running |= {"components": parts.count, "giant_nodes": parts.giant}
    if names & _DISTANCES:
        found = running_distances(simple, parts, *budget, for_distances)
        running |= {"mean_distance": found.mean, "diameter": found.diameter}
        if (found.sources < parts.giant).any():
            sampling = {"mean_distance_error": found.error} if "mean_distance" in names else {}
            sampling["distance_sources"] = found.sources
    others = {column: one for column, one in wanted.items() if callable(one) or one not in running}
    afresh = _measure_afresh(steps, others, for_others) if others else {}
    columns = {"time": time_column(steps.times), "nodes": simple.nodes, "edges": simple.edges}
    for column, one in wanted.items():
        columns[column] = afresh[column] if column in others else running[str(one)]
    return pl.DataFrame(columns | sampling)


def _counted(steps: History, names: set[str]) -> dict[str, Array]:
    """The measures of degrees and triangles that `names` needs, and any that come with them."""
    n, edges = steps.nodes, steps.edges
    found: dict[str, Array] = {"nodes": n, "edges": edges}
    with np.errstate(invalid="ignore", divide="ignore"):
        found |= {"mean_degree": 2 * edges / n, "density": 2 * edges / (n * (n - 1))}
        if names & {"max_degree", "transitivity"}:
            largest, wedges = counts.running_degrees(steps)
            found["max_degree"] = np.where(n > 0, largest, np.nan)
        if names & {"triangles", "transitivity", "average_clustering"}:
            triangles, clustering = counts.running_triangles(steps)
            found |= {"triangles": triangles, "average_clustering": clustering / n}
        if "transitivity" in names:
            found["transitivity"] = 3 * triangles / wedges
    if "tail_exponent" in names:
        found["tail_exponent"] = counts.running_tail_exponent(steps)
    return found


def _measure_afresh(steps: History, wanted: Columns, rng: np.random.Generator) -> dict[str, Array]:
    """Call each measure on each snapshot, in order, since a user's function may keep state."""
    columns = {column: np.empty(len(steps)) for column in wanted}
    with stage("Measuring snapshots", len(steps)) as advance:
        for row in range(len(steps)):
            graph = steps.snapshot(row)
            for column, one in wanted.items():
                value = evaluate(graph, [one], rng=rng)[one] if isinstance(one, str) else one(graph)
                if not isinstance(value, Real | np.bool_):
                    raise TypeError(f"measure {column!r} must give one number; got {value!r}")
                columns[column][row] = value
            advance(1)
    return columns
