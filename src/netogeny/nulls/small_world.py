"""Small world: far more clustered than a random graph, with distances far below a lattice's."""

import math
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.phrases import counted, number
from netogeny.core.primitives.lanes import LANES
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import LEVEL, ratio, standing, student_tail
from netogeny.core.types import GraphLike, Seed
from netogeny.measures.connectivity import components
from netogeny.measures.paths.distances import affordable_sources
from netogeny.measures.projection import with_sides
from netogeny.measures.registry import evaluate
from netogeny.measures.summary import DISTANCE_WORK
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import ENOUGH_TO_RANK, measure_nulls, null_count
from netogeny.nulls.lattice import lattice_distance, widening
from netogeny.nulls.trials import prepared

MEASURES = ("average_clustering", "mean_distance")

# The ratio to the random graphs' clustering from which a network is clustered: a convention.
_CLUSTERED = 2
# A lattice with open ends has 4/3 the distances of one that wraps around. Within that factor of a
# random graph's, distances are never called long: a small network leaves no room between the two.
_NEVER_LONG = 4 / 3
# A largest component with less than this share of the linked nodes does not speak for them.
_GIANT = 0.1
# From this size on, clustering is an average over enough nodes to be close to normal.
_NORMAL_EDGES = 10_000
# Passes over a random graph that its mean distance may take, and the visits that are always paid.
_PASSES, _LEAST_VISITS = 40, 2e7

Verdict = Literal["small world", "not a small world", "borderline", "undefined"]


@dataclass(frozen=True)
class SmallWorld(Result):
    """Where a network stands between random graphs with its degrees and a lattice.

    Attributes
    ----------
    verdict : str
        "small world" if it is `clustered` and `short`; "borderline" if it is clustered and the
        conventions for short distances disagree; "not a small world"; or "undefined".
    clustered : bool
        Whether its average clustering is significantly, and at least twice, the random graphs'.
    short : bool
        Whether `position` is below one half.
    clustering_ratio, distance_ratio : float
        Average clustering and mean distance over their means in the random graphs.
    clustering_range, distance_range : tuple of float
        The ratios to the central 95% of those graphs.
    clustering_p_value : float
        The one-sided Monte Carlo p-value of the clustering.
    mean_distance, random_distance, lattice_distance : float
        The mean distances of the network, the random graphs and the lattice.
    lattice : str
        What the lattice is like: "ring", "strip" or "plane".
    position, linear_position : float
        The mean distance on a scale from 0 (random) to 1 (lattice), by ratios and by differences.
    sigma : float
        The quotient of the two ratios. It is no test: it exceeds 1 even for a ring.
    samples : int
        The number of random graphs.
    null : str
        What they are, in words.
    undefined_because : str or None
        Why there is no verdict.

    See Also
    --------
    small_world : Gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> ring = ng.small_world(ng.WattsStrogatz(200, 8, 0).sample(rng=1), samples=19, rng=1)
    >>> ring.clustered, ring.short, ring.lattice, round(ring.position, 2)
    (True, False, 'ring', 1.0)
    """

    view = "small_world"

    verdict: Verdict
    clustered: bool
    short: bool
    clustering_ratio: float
    clustering_range: tuple[float, float]
    clustering_p_value: float
    distance_ratio: float
    distance_range: tuple[float, float]
    mean_distance: float
    random_distance: float
    lattice_distance: float
    lattice: str
    position: float
    linear_position: float
    sigma: float
    samples: int
    null: str
    undefined_because: str | None

    @property
    def finding(self) -> str:
        """The verdict and its evidence in a sentence."""
        if self.verdict == "undefined":
            return f"Whether it is a small world is undefined: {self.undefined_because}."
        times = self.clustering_ratio
        if not self.clustered and not (1 < times < _CLUSTERED and self.clustering_p_value <= LEVEL):
            return f"Not a small world: it is not significantly more clustered than {self.null}."
        amount = f"{times:,.{2 if times < 10 else 0}f} times" if times > 0 else "more than"
        clustering = f"it has {amount} the average clustering of {self.null}"
        if not self.clustered:
            return f"Not a small world: {clustering}, where one has {_CLUSTERED} times or more."
        own, theirs, lattice = (
            number(value, 3)
            for value in (self.mean_distance, self.random_distance, self.lattice_distance)
        )
        distance, theirs, lattice = (
            f"its mean distance of {own}",
            f"theirs ({theirs})",
            f"a lattice's ({lattice})",
        )
        if self.short:
            return f"A small world: {clustering}, and {distance} is nearer {theirs} than {lattice}."
        if self.verdict == "borderline":
            return (
                "A borderline small world, on which conventions disagree. Against random graphs "
                f"alone, as Watts and Strogatz judged, it is one: {clustering}, and "
                f"{self.distance_ratio:,.1f} times their distances. Placed between them and a "
                f"lattice it is not: by ratio, {distance} is no nearer {theirs} than {lattice}, "
                f"which is {self.lattice_distance / self.mean_distance:,.1f} times its own."
            )
        return f"Not a small world: {clustering}, but {distance} is nearer {lattice} than {theirs}."

    @property
    def method(self) -> str:
        """How the verdict was reached, for a paper."""
        return (
            f"Against {counted(self.samples, 'degree-preserving random graph')}, a small world was "
            f"required to have significantly and at least {_CLUSTERED} times their average "
            "clustering, and a mean distance nearer, by ratio, to theirs than to that of a lattice "
            "of the same size, mean degree and local growth."
        )


def small_world(
    graph: GraphLike,
    *,
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> SmallWorld:
    """Judge whether a network is clustered, and yet has distances like a random graph's.

    A small world [1]_ has at least twice the average clustering of random graphs with its degrees,
    and a mean distance nearer to theirs than to a lattice's [2]_. The lattice has the size and
    mean degree of the largest component, and is a ring or a plane as the network locally is.

    Parameters
    ----------
    graph : GraphLike
        The network. Direction and weights are ignored.
    samples : int, optional
        Random graphs to draw. The default is 199, falling to 3 on millions of edges.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to draw the graphs, in place of this process's threads.

    Returns
    -------
    SmallWorld
        The verdict, with the network's place between the random graphs and the lattice.

    See Also
    --------
    compare : Any measure against any model. Its result holds this verdict too.

    References
    ----------
    .. [1] D. J. Watts and S. H. Strogatz, Nature 393, 440 (1998).
    .. [2] S. F. Muldoon, E. W. Bridgeford and D. S. Bassett, Sci. Rep. 6, 22057 (2016).

    Examples
    --------
    >>> import netogeny as ng
    >>> small_world(ng.WattsStrogatz(1000, 10, 0.01).sample(rng=1), samples=39, rng=1).verdict
    'small world'
    """
    graph, rng = prepared(with_sides(graph)), as_generator(rng)
    null = Configuration.fit(graph)
    work = max(_LEAST_VISITS, _PASSES * (graph.n_nodes + 2 * graph.n_edges))
    samples = null_count(null, samples, _PASSES * graph.n_edges)
    observed = _measure(DISTANCE_WORK, graph, rng)
    drawn = measure_nulls(null, partial(_measure, work), samples, rng, executor)
    rows = (vars(standing(observed[name], [one[name] for one in drawn])) for name in MEASURES)
    return small_world_of(null, *rows)


def small_world_of(
    null: Configuration, clustering: Mapping[str, Any], distance: Mapping[str, Any]
) -> SmallWorld:
    """Give the verdict from the fields of each measure's `Standing` among samples of `null`."""
    graph, samples = null.start, clustering["samples"]
    giant = graph.degrees[components(graph) == 0]
    own, random, width = distance["observed"], distance["mean"], widening(graph)
    lattice = lattice_distance(len(giant), giant.mean(), width) if graph.n_edges else math.nan
    if math.isclose(own, random):  # The mean of equal values can differ from them by rounding.
        random = own
    # Where the lattice is no longer than the random graphs, there is no scale between them.
    apart = lattice > random
    position = math.log(own / random) / math.log(lattice / random) if apart else math.nan
    short = own <= math.sqrt(random * max(random, lattice))
    long = own > max((random + lattice) / 2, _NEVER_LONG * random)
    large = clustering["observed"] >= _CLUSTERED * clustering["mean"] and clustering["observed"] > 0
    clustered = large and _significant(clustering, graph.n_edges >= _NORMAL_EDGES)

    because = None
    if math.isnan(own / random):
        because = "it has no distances to compare"
    elif graph.sides is not None:
        because = "a bipartite network has no triangles, so ask it of a projection"
    elif len(giant) < _GIANT * np.count_nonzero(graph.degrees):
        because = "it is in small pieces, and most of its nodes have no distance between them"
    elif large and not clustered and samples < ENOUGH_TO_RANK:
        because = f"it takes {ENOUGH_TO_RANK} samples or more to test its clustering"
    verdict: Verdict = "small world" if short else "borderline"
    if because or long or not clustered:
        verdict = "undefined" if because else "not a small world"
    closer, further = (ratio(row["observed"], row["mean"]) for row in (clustering, distance))
    return SmallWorld(
        verdict=verdict,
        clustered=clustered,
        short=short,
        clustering_ratio=closer,
        clustering_range=_range(clustering),
        clustering_p_value=clustering["p_upper"],
        distance_ratio=further,
        distance_range=_range(distance),
        mean_distance=own,
        random_distance=random,
        lattice_distance=lattice,
        lattice=("ring", "strip", "plane")[round(2 * width)],
        position=position,
        linear_position=(own - random) / (lattice - random) if apart else math.nan,
        sigma=ratio(closer, further),
        samples=samples,
        null=null.description,
        undefined_because=because,
    )


def _measure(work: float, graph: Graph, rng: Seed) -> dict[str, float]:
    return evaluate(graph, MEASURES, sources=affordable_sources(graph, work, LANES), rng=rng)


def _significant(row: Mapping[str, Any], normal: bool) -> bool:
    """With too few samples to rank, a `normal` value must pass Student's 99.9% limit."""
    if row["samples"] >= ENOUGH_TO_RANK:
        return bool(row["p_upper"] <= LEVEL)
    return bool(normal and student_tail(row["z"], row["samples"]) <= 0.001)


def _range(row: Mapping[str, Any]) -> tuple[float, float]:
    least, most = (
        math.inf if row["observed"] > 0 == row[end] else ratio(row["observed"], row[end])
        for end in ("high", "low")
    )
    return least, most
