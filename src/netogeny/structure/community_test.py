"""Whether a network's communities are more than a random graph would show."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from netogeny.core.export import series
from netogeny.core.graph import Graph
from netogeny.core.phrases import counted, number
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import LEVEL, standing
from netogeny.core.types import Array, Floats, GraphLike, Int32s, Seed
from netogeny.measures.communities import best_modularity, communities, modularity
from netogeny.measures.connectivity import components
from netogeny.measures.degrees import degrees
from netogeny.measures.projection import with_sides
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import (
    ENOUGH_TO_RANK,
    described_nulls,
    measure_nulls,
    null_count,
    p_values,
)

if TYPE_CHECKING:
    import polars as pl

Verdict = Literal["strong", "weak", "negligible", "none"]

# On a large network any excess of modularity is significant. These say when it matters.
_NOTABLE, _STRONG = 0.03, 0.1
_GROUPS_LISTED = 10


@dataclass(frozen=True)
class CommunityStructure(Result):
    """The communities of a network, held against those of random graphs with its degrees.

    Attributes
    ----------
    verdict
        "none" unless `p_value` is at most 0.05. Then "negligible" for an `excess` under 0.03,
        "weak" under 0.1, and "strong" from there.
    significant
        Whether the verdict is "weak" or "strong".
    communities, isolated_nodes
        How many communities have edges, and how many nodes have none.
    excess
        `modularity` less `null_mean`; `z` is that in units of `null_sd`.
    p_value
        One-sided. With fewer than 19 `samples` it assumes that the nulls' modularity is normal.
    largest
        The ten largest communities: `nodes`, share of edge ends that stay `inside`, and `hub`.
    partition
        Each node's community, as `communities` gives it. `table` has it by label.
    """

    view = "communities"

    finding: str
    verdict: Verdict
    significant: bool
    communities: int
    isolated_nodes: int
    modularity: float
    null_mean: float
    null_sd: float
    excess: float
    z: float
    p_value: float
    samples: int
    resolution: float
    largest: "pl.DataFrame"
    method: str
    partition: Int32s = field(repr=False)
    labels: Array = field(repr=False)
    null_modularities: Floats = field(repr=False)

    @property
    def table(self) -> "pl.DataFrame":
        """One row a `node`, with its `community`."""
        import polars as pl

        return pl.DataFrame({"node": series(self.labels), "community": self.partition})


def community_structure(
    graph: GraphLike,
    *,
    samples: int | None = None,
    resolution: float = 1.0,
    rng: Seed = None,
    executor: Executor | None = None,
) -> CommunityStructure:
    """Find communities, and test their modularity against graphs with the same degrees.

    Takes close to O(samples * (n + E)) time.

    Parameters
    ----------
    samples
        Random graphs to draw: by default 199, falling to 3 on a network of millions of edges.
    resolution
        As for `communities`.

    Examples
    --------
    >>> from netogeny import BlockModel
    >>> planted = BlockModel(n=200, blocks=4, c=10, mixing=0.1).sample(rng=1)
    >>> found = community_structure(planted, samples=19, rng=1)
    >>> found.communities, found.verdict
    (4, 'strong')
    """
    graph, rng = with_sides(graph).simple, as_generator(rng)
    null = Configuration.fit(graph)
    samples = null_count(null, samples)
    partition = communities(graph, resolution=resolution, rng=rng)
    measure = partial(best_modularity, resolution=resolution)
    nulls = measure_nulls(null, measure, samples, rng, executor)
    return judge_communities(graph, partition, nulls, resolution=resolution)


def judge_communities(
    graph: Graph, partition: Int32s, nulls: Sequence[float], *, resolution: float = 1.0
) -> CommunityStructure:
    """Hold the partition from `communities` against the `best_modularity` of two or more nulls."""
    observed, simulated = modularity(graph, partition, resolution=resolution), np.array(nulls)
    among = standing(observed, simulated)
    excess = observed - among.mean
    p = float(p_values([observed], simulated[:, None], added_variance=1e-12, two_sided=False)[0])
    verdict: Verdict = "none"
    if p <= LEVEL:
        verdict = "strong" if excess >= _STRONG else "weak" if excess >= _NOTABLE else "negligible"
    isolated = int(np.count_nonzero(degrees(graph) == 0))
    count = int(partition.max(initial=-1)) + 1 - isolated
    against = described_nulls(graph)
    test = "Monte Carlo test" if len(nulls) >= ENOUGH_TO_RANK else "t-test, as there were few"
    return CommunityStructure(
        finding=_finding(
            verdict, _groups(graph, partition, count), observed, among.mean, p, against
        ),
        verdict=verdict,
        significant=verdict in ("strong", "weak"),
        communities=count,
        isolated_nodes=isolated,
        modularity=observed,
        null_mean=among.mean,
        null_sd=among.sd,
        excess=excess,
        z=among.z,
        p_value=p,
        samples=len(nulls),
        resolution=float(resolution),
        largest=_largest(graph, partition, count),
        method=(
            f"Communities were found by the Leiden algorithm (resolution {resolution:g}), and "
            f"their modularity was compared with that found in the same way in {len(nulls):,} "
            f"{against} (one-sided {test}); an excess under {_NOTABLE} was taken as negligible."
        ),
        partition=partition,
        labels=graph.names,
        null_modularities=simulated,
    )


def _groups(graph: Graph, partition: Int32s, count: int) -> str:
    """Each small piece of a network is a community, so those of the largest are counted apart."""
    if not count:
        return ""
    main = np.count_nonzero(np.bincount(partition[components(graph) == 0]))
    apart = f" ({main:,} of them in its largest component)" if main < count else ""
    return counted(count, "group") + apart


def _finding(
    verdict: Verdict, groups: str, observed: float, expected: float, p: float, against: str
) -> str:
    if not groups:
        return "The network has no edges, and so no communities."
    scores = f"modularity {observed:.2f}, against {expected:.2f} in {against} (p = {number(p, 2)})"
    if verdict == "none":
        return f"There is no evidence of communities: the best split found has {scores}."
    if verdict == "negligible":
        return f"Communities are detectable but too faint to matter: {scores}."
    return f"The network has {verdict} community structure: {groups} with {scores}."


def _largest(graph: Graph, partition: Int32s, count: int) -> "pl.DataFrame":
    import polars as pl

    shown, k = min(count, _GROUPS_LISTED), degrees(graph)
    a, b = partition.take(graph.simple.edges).T
    inside = 2 * np.bincount(a[a == b], minlength=shown)[:shown]
    hubs = [int(np.where(partition == group, k, -1).argmax()) for group in range(shown)]
    return pl.DataFrame(
        {
            "community": np.arange(shown),
            "nodes": np.bincount(partition)[:shown],
            "inside": inside / np.bincount(partition, k)[:shown],
            "hub": series(graph.names[hubs]),
        }
    )
