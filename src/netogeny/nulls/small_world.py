"""Small world: far more clustered than its degrees explain, and yet with short distances."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from netogeny.core.phrases import counted
from netogeny.core.result import Result
from netogeny.core.significance import LEVEL, ratio
from netogeny.core.types import GraphLike, Seed
from netogeny.measures.connectivity import giant_nodes
from netogeny.measures.degrees import degrees
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.comparison import Comparison, compare
from netogeny.nulls.degree_nulls import described_nulls

MEASURES = ("average_clustering", "mean_distance")

_CLUSTERED = 2
_SHORT = 2
# The limit is a convention, so a ratio within this factor of it decides nothing.
_NEAR = 1.1
# A largest component with less than this share of the linked nodes does not speak for them.
_GIANT = 0.1

Verdict = Literal["small world", "not a small world", "borderline", "undefined"]


@dataclass(frozen=True)
class SmallWorld(Result):
    """Average clustering and mean distance as ratios to their means over `samples` of `null`.

    Each range holds the ratios to the central 95% of those graphs. A network is `clustered` at a
    significant ratio of 2 or more, and `short` at a ratio of 2 or less. A small world is both.
    It is "borderline" where the range of distances comes within a tenth of that limit.
    `sigma`, the quotient of the ratios, is no test: it exceeds 1 even for a ring.
    """

    view = "comparison"

    verdict: Verdict
    clustered: bool
    short: bool
    clustering_ratio: float
    clustering_range: tuple[float, float]
    clustering_p_value: float
    distance_ratio: float
    distance_range: tuple[float, float]
    sigma: float
    samples: int
    null: str
    undefined_because: str | None

    @property
    def finding(self) -> str:
        if self.verdict == "undefined":
            return f"Whether it is a small world is undefined: {self.undefined_because}."
        times = self.clustering_ratio
        if not self.clustered and not 0 < times < _CLUSTERED:
            return f"Not a small world: it is not significantly more clustered than {self.null}."
        amount = f"{times:,.{2 if times < 10 else 0}f} times" if times > 0 else "more than"
        clustering = f"it has {amount} the average clustering of {self.null}"
        distances = f"{self.distance_ratio:,.1f} times the distances"
        if not self.clustered:
            return f"Not a small world: {clustering} (it takes 2), and {distances}."
        if self.verdict == "borderline":
            return f"A borderline small world: {clustering}, and {distances} (the limit is 2)."
        if self.short:
            return f"A small world: {clustering}, and {distances}."
        return f"Not a small world: {clustering}, but {distances}."

    @property
    def method(self) -> str:
        return (
            f"Against {counted(self.samples, 'degree-preserving random graph')}, a small world was "
            f"required to have significantly and at least {_CLUSTERED} times their average "
            f"clustering, and at most {_SHORT} times their mean distance."
        )


def small_world(
    graph: GraphLike,
    *,
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> SmallWorld:
    """Judge whether a network has both high clustering and short distances for its degrees.

    Distances are within the largest component, of the network and of each random graph.
    The options are those of `compare`.

    Examples
    --------
    >>> import netogeny as ng
    >>> small_world(ng.WattsStrogatz(1000, 10, 0.1).sample(rng=1), samples=39, rng=1).verdict
    'small world'
    """
    found = compare(
        graph, [Configuration], measures=MEASURES, samples=samples, rng=rng, executor=executor
    )
    return small_world_of(found)


def small_world_of(comparison: Comparison) -> SmallWorld:
    """Read the verdict off a comparison of both measures with the configuration model."""
    clustering, distance = (comparison.row(name, Configuration.name) for name in MEASURES)
    graph = vars(comparison.models[Configuration.name])["start"]
    assert clustering is not None and distance is not None
    significant = clustering["verdict"] == "higher" or clustering["p_upper"] <= LEVEL
    large = clustering["observed"] >= _CLUSTERED * clustering["mean"]
    clustered = significant and large
    closer, further = (ratio(row["observed"], row["mean"]) for row in (clustering, distance))
    short, (least, most) = further <= _SHORT, _range(distance)
    verdict: Verdict = "small world" if clustered and short else "not a small world"
    because = None
    if math.isnan(further):
        because = "it has no distances to compare"
    elif graph.sides is not None:
        because = "a bipartite network has no triangles, so ask it of a projection"
    elif giant_nodes(graph) < _GIANT * np.count_nonzero(degrees(graph)):
        because = "it is in small pieces, and most of its nodes have no distance between them"
    elif large and not significant and clustering["verdict"] == "undefined":
        because = "it takes 19 samples or more to test its clustering"
    if because:
        verdict = "undefined"
    elif clustered and least / _NEAR <= _SHORT < most * _NEAR:
        verdict = "borderline"
    return SmallWorld(
        verdict=verdict,
        clustered=clustered,
        short=short,
        clustering_ratio=closer,
        clustering_range=_range(clustering),
        clustering_p_value=clustering["p_upper"],
        distance_ratio=further,
        distance_range=(least, most),
        sigma=ratio(closer, further),
        samples=comparison.samples,
        null=described_nulls(graph),
        undefined_because=because,
    )


def _range(row: dict[str, Any]) -> tuple[float, float]:
    least, most = (
        math.inf if row["observed"] > 0 == row[end] else ratio(row["observed"], row[end])
        for end in ("high", "low")
    )
    return least, most
