"""Small world: far more clustered than a random graph, with distances far below a lattice's."""

import math
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.phrases import number
from netogeny.core.primitives.lanes import LANES
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import LEVEL, ratio, standing, student_tail
from netogeny.core.types import GraphLike, Seed
from netogeny.measures.connectivity import components
from netogeny.measures.degrees import density
from netogeny.measures.paths.distances import affordable_sources
from netogeny.measures.projection import with_sides
from netogeny.measures.registry import evaluate
from netogeny.measures.summary import DISTANCE_WORK
from netogeny.models.rewiring.constraints import Keep
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import (
    ENOUGH_TO_RANK,
    NORMAL_EDGES,
    NOTABLE,
    STUDENT_LEVEL,
    measure_nulls,
    null_count,
)
from netogeny.nulls.lattice import lattice_distance, widening
from netogeny.nulls.trials import prepared

MEASURES = ("average_clustering", "mean_distance")

# The ratio to the random graphs' clustering from which a network is clustered: a convention.
_CLUSTERED = 2
# A lower ratio is disputed only from this average clustering up, which is also a convention.
_HIGH_CLUSTERING = 0.1
# Distances are long beyond this share of the way from the random graphs' to the lattice's. There a
# fully clustered network falls below the small-world propensity of 0.6 that its authors ask for.
_LONG = 0.4 * math.sqrt(2)
# A lattice with open ends has 4/3 the distances of one that wraps around. Within that factor of a
# random graph's, distances are never called long: a small network leaves no room between the two.
_NEVER_LONG = 4 / 3
# Passes over a random graph that its mean distance may take, and the visits that are always paid.
_PASSES, _LEAST_VISITS = 40, 2e7

Verdict = Literal["small world", "not a small world", "borderline", "undefined"]


@dataclass(frozen=True)
class SmallWorld(Result):
    """Where a network stands between random graphs with its degrees and a lattice.

    Attributes
    ----------
    verdict : str
        "small world" if it is `clustered` and `short`; "borderline" if conventions disagree on
        one of those; "not a small world"; or "undefined".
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
    clustering_over_density : float
        Average clustering over the density, which is the ratio that Watts and Strogatz judged by.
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
    clustering_over_density: float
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
        amount = (
            f"{number(times, 3 if times < _CLUSTERED else 2)} times" if times > 0 else "more than"
        )
        clustering = f"it has {amount} the average clustering of {self.null}"
        distance = f"its mean distance of {number(self.mean_distance, 3)}"
        theirs = f"theirs ({number(self.random_distance, 3)})"
        lattice = f"a lattice's ({number(self.lattice_distance, 3)})"
        if self.verdict == "small world":
            return f"A small world: {clustering}, and {distance} is nearer {theirs} than {lattice}."
        classic = f"{number(self.clustering_over_density, 2)} times the average clustering"
        if self.verdict == "borderline":
            against = []
            if not self.clustered:
                against.append(f"{clustering}, where one has {_CLUSTERED} times or more")
            if not self.short:
                against.append(f"by ratio, {distance} is no nearer {theirs} than {lattice}")
            return (
                "A borderline small world, on which conventions disagree. As Watts and Strogatz "
                f"judged, it is one: it has {classic} of a random graph of its density, and "
                f"{self.distance_ratio:,.1f} times the distances of one with its degrees. By "
                f"stricter tests it is not: {'; and '.join(against)}."
            )
        if self.clustered:
            return (
                f"Not a small world: {clustering}, but {distance} is nearer {lattice} than "
                f"{theirs}."
            )
        if times > 1 and self.clustering_p_value <= LEVEL:
            return f"Not a small world: {clustering}, where one has {_CLUSTERED} times or more."
        denied = f"Not a small world: it is not significantly more clustered than {self.null}."
        if not self.clustering_over_density >= _CLUSTERED:
            return denied
        return f"{denied} It does have {classic} of a random graph of its density."

    @property
    def method(self) -> str:
        """How the verdict was reached, for a paper."""
        return (
            f"Against {self.samples:,} {self.null}, a small world was "
            f"required to have significantly and at least {_CLUSTERED} times their average "
            "clustering, and a mean distance nearer, by ratio, to theirs than to that of a lattice "
            "of the same size, mean degree and local growth."
        )


def small_world(
    graph: GraphLike,
    *,
    keep: Keep = (),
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
    keep : str or sequence of str, optional
        What the random graphs keep besides degrees; see `rewire`. With "groups", clustering counts
        only beyond what the groups explain. With "triangles" there is no verdict.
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
    null = Configuration(start=graph, keep=keep)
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
    long = own > max(random + _LONG * (lattice - random), _NEVER_LONG * random)
    local, by_degrees = clustering["observed"], clustering["mean"]
    significant = local > 0 and _significant(clustering, graph.n_edges >= NORMAL_EDGES)
    large = local > 0 and local >= _CLUSTERED * by_degrees
    over_density = ratio(local, density(graph))
    clustered = significant and large
    # Hubs leave little room to double the clustering of their random graphs.
    high = local >= _HIGH_CLUSTERING and over_density >= _CLUSTERED
    disputed = significant and high and local > NOTABLE * by_degrees

    because = None
    if math.isnan(own / random):
        because = "it has no distances to compare"
    elif graph.sides is not None:
        because = "a bipartite network has no triangles, so ask it of a projection"
    elif 2 * len(giant) <= np.count_nonzero(graph.degrees):
        because = (
            "it is in pieces, and most of its nodes have no distance between them, so ask it of "
            "the largest component"
        )
    elif "triangles" in null.keep or "edges" in null.keep:
        because = f"{null.description} have its clustering by construction"
    elif large and not clustered and samples < ENOUGH_TO_RANK:
        because = f"it takes {ENOUGH_TO_RANK} samples or more to test its clustering"
    verdict: Verdict = "small world" if clustered and short else "borderline"
    if because or long or not (clustered or disputed):
        verdict = "undefined" if because else "not a small world"
    closer, further = (ratio(row["observed"], row["mean"]) for row in (clustering, distance))
    return SmallWorld(
        verdict=verdict,
        clustered=clustered,
        short=short,
        clustering_ratio=closer,
        clustering_range=_range(clustering),
        clustering_p_value=clustering["p_upper"],
        clustering_over_density=over_density,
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
    return bool(normal and student_tail(row["z"], row["samples"]) <= STUDENT_LEVEL)


def _range(row: Mapping[str, Any]) -> tuple[float, float]:
    least, most = (
        math.inf if row["observed"] > 0 == row[end] else ratio(row["observed"], row[end])
        for end in ("high", "low")
    )
    return least, most
