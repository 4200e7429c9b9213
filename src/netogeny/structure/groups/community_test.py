"""Whether a network has groups, only local links, or no more than a random graph would show."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from netogeny.core.export import series
from netogeny.core.graph import Graph
from netogeny.core.phrases import number, p_value_text
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import LEVEL, standing
from netogeny.core.types import Array, Floats, GraphLike, Int32s, Seed
from netogeny.measures.communities import best_modularity, communities, modularity
from netogeny.measures.node_values import display_names
from netogeny.measures.projection import with_sides
from netogeny.measures.weighted_adjacency import edge_weights, weighted_simple
from netogeny.models.rewiring.constraints import Keep
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import ENOUGH_TO_RANK, measure_nulls, null_count, p_values
from netogeny.structure.groups.borders import Borders, core_of, examine_borders
from netogeny.structure.groups.bottlenecks import NARROW, Bottleneck, narrowest_bottleneck
from netogeny.structure.groups.sentences import Verdict, finding

if TYPE_CHECKING:
    import polars as pl

# On a large network any excess of modularity is significant. These conventions say when it matters.
_NOTABLE, _STRONG = 0.03, 0.1
# Rows of the table of the largest communities.
_GROUPS_LISTED = 10


@dataclass(frozen=True)
class CommunityStructure(Result):
    """The communities of a network, and whether they are groups.

    Attributes
    ----------
    finding, method : str
        The answer in a few sentences, and how it was reached.
    verdict : {"strong", "weak", "local", "inconclusive", "negligible", "none"}
        "none" unless `p_value` is at most 0.05. Then, if `sharpness` is clearly above 0.5 or
        `narrowness` is 4 or more, there are groups: "strong" for an `excess` of 0.1 or more, and
        otherwise "weak". If both are clearly lower, or the network is a forest, links are merely
        "local". Otherwise the verdict is "inconclusive". "negligible" replaces these where
        `excess` is under 0.03, unless groups within a component predict hidden edges with
        `by_group` of 0.03 or more.
    significant : bool
        Whether the verdict is "weak" or "strong".
    communities, isolated_nodes : int
        How many communities have edges, and how many nodes have none.
    modularity, null_mean, null_sd : float
        The modularity of the partition, and its mean and standard deviation in random graphs.
    excess, z : float
        `modularity` less `null_mean`, and that in units of `null_sd`.
    p_value : float
        One-sided. With fewer than 19 `samples` it assumes that the nulls' modularity is normal.
    sharpness, sharpness_error : float
        ``1 - by_place / by_group``, and its standard error: 1 if the members of a community are
        interchangeable, and about 0 in a lattice. NaN if the verdict is "none", or if
        communities do not predict hidden edges.
    by_group, by_place : float
        The assortativity of hidden edges by community, and by half of a community.
    narrowness : float
        How many times as many local edges it takes to cut into groups as between them: at most 1
        in a lattice. It is measured only if the borders are not sharp, and is otherwise NaN.
    samples : int
        The number of random graphs.
    resolution : float
        The resolution of the partition.
    largest : polars.DataFrame
        The ten largest communities: `nodes`, share of edge ends that stay `inside`, and `hub`,
        whose `hub_name` is its ``name`` if its label is a number.
    partition, labels : numpy.ndarray
        Each node's community, as `communities` gives it, and its label. `table` has both.
    null_modularities : numpy.ndarray
        The modularity found in each random graph.

    See Also
    --------
    community_structure : The function that makes this result.

    Examples
    --------
    >>> ring = [(v, (v + step) % 200) for v in range(200) for step in (1, 2, 3)]
    >>> community_structure(ring, samples=19, rng=1).verdict
    'local'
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
    sharpness: float
    sharpness_error: float
    by_group: float
    by_place: float
    narrowness: float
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
    weight: str | None = None,
    keep: Keep = (),
    samples: int | None = None,
    resolution: float = 1.0,
    rng: Seed = None,
    executor: Executor | None = None,
) -> CommunityStructure:
    """Find communities, and test whether they are groups.

    Their modularity must exceed that of random graphs with the same degrees [1]_. A lattice
    passes that test too, so their borders must also be sharp: a node's community must predict
    its hidden edges at least twice as well as its place within the community does. Groups
    that are themselves laid out in space fail that, and count if only a bottleneck joins them.
    Direction is ignored. Takes close to O(samples * (n + E)) time.

    Parameters
    ----------
    graph : graph-like
        The network.
    weight : str, optional
        The edge attribute that holds the strength of each tie. The random graphs have the same
        weights, shuffled. By default every linked pair counts once.
    keep : str or sequence of str, optional
        What the random graphs keep besides degrees; see `rewire`.
    samples : int, optional
        Random graphs to draw: by default 199, falling to 3 on a network of millions of edges.
    resolution : float, default 1
        As for `communities`. The test of borders chooses its own.
    rng : int or numpy.random.Generator, optional
        The seed of all random draws.
    executor : concurrent.futures.Executor, optional
        Where the random graphs are drawn and measured. By default, on threads.

    Returns
    -------
    CommunityStructure
        The verdict, its evidence, and the partition.

    See Also
    --------
    communities : The partition alone.
    infer_blocks : Groups of any pattern, such as cores and the sides of a two-mode network.

    References
    ----------
    .. [1] R. Guimerà, M. Sales-Pardo and L. A. N. Amaral, Phys. Rev. E 70, 025101 (2004).

    Examples
    --------
    >>> from netogeny import BlockModel
    >>> planted = BlockModel(n=200, blocks=4, c=10, mixing=0.1).sample(rng=1)
    >>> found = community_structure(planted, samples=19, rng=1)
    >>> found.communities, found.verdict
    (4, 'strong')
    """
    graph, rng = with_sides(graph), as_generator(rng)
    graph = graph.simple if weight is None else weighted_simple(graph, weight)
    null = Configuration(start=graph, keep=keep, weight=weight)
    samples = null_count(null, samples)
    partition = communities(graph, weight=weight, resolution=resolution, rng=rng)
    measure = partial(best_modularity, weight=weight, resolution=resolution)
    nulls = measure_nulls(null, measure, samples, rng, executor)
    return judge_communities(
        graph, partition, nulls, null=null, weight=weight, resolution=resolution, rng=rng
    )


def judge_communities(
    graph: Graph,
    partition: Int32s,
    nulls: Sequence[float],
    *,
    null: Configuration,
    weight: str | None = None,
    resolution: float = 1.0,
    rng: Seed = 0,
) -> CommunityStructure:
    """Judge a simple graph's `communities`, given the `best_modularity` of samples of `null`."""
    observed = modularity(graph, partition, weight=weight, resolution=resolution)
    simulated = np.array(nulls)
    among = standing(observed, simulated)
    excess = observed - among.mean
    p = float(p_values([observed], simulated[:, None], added_variance=1e-12, two_sided=False)[0])
    weights = None if weight is None else edge_weights(graph, weight)
    verdict: Verdict = "none"
    borders, bottleneck = Borders("inconclusive"), None
    if p <= LEVEL:
        verdict, borders, bottleneck = _examined(graph, weights, excess, as_generator(rng))
    links = graph if weights is None else graph.with_edges_at(weights > 0)
    isolated = int(np.count_nonzero(links.degrees == 0))
    count = int(partition.max(initial=-1)) + 1 - isolated
    against = null.description
    ranked = len(nulls) >= ENOUGH_TO_RANK
    chance = p_value_text(p, len(nulls)) if ranked else f"p = {number(p, 2)}"
    name = "modularity" if weight is None else "weighted modularity"
    scores = f"{name} {observed:z.2f}, against {among.mean:z.2f} in {against} ({chance})"
    return CommunityStructure(
        finding=finding(verdict, links, partition, resolution, scores, borders, bottleneck)
        + " That is to be expected, since those networks keep its groups."
        * ("groups" in null.keep and verdict in ("none", "negligible")),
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
        sharpness=borders.sharpness,
        sharpness_error=borders.error,
        by_group=borders.by_group,
        by_place=borders.by_place,
        narrowness=math.nan if bottleneck is None else bottleneck.narrowness,
        samples=len(nulls),
        resolution=float(resolution),
        largest=_largest(graph, weights, partition, count),
        method=(
            f"Communities were found by the Leiden algorithm (resolution {resolution:g}), and "
            f"their {name} was compared with that found in the same way in {len(nulls):,} "
            f"{against} (one-sided {'Monte Carlo test' if ranked else 't-test, as there were few'}"
            "). They were taken as groups only if, in tenfold cross-validation, edges were at "
            "least twice as assortative by community as by spectral half of a community, or if "
            f"cutting into them took {NARROW} times as many local edges as cutting between them."
        ),
        partition=partition,
        labels=graph.names,
        null_modularities=simulated,
    )


def _examined(
    graph: Graph, weights: Floats | None, excess: float, rng: np.random.Generator
) -> tuple[Verdict, Borders, Bottleneck | None]:
    """Judge a significant `excess` of modularity by the borders, and else by any bottleneck."""
    core = core_of(graph, weights)
    borders, bottleneck = examine_borders(core, rng), None
    reading = borders.reading
    # A few sparse groups can be plain on hidden edges, with hardly more modularity than noise.
    # Separate pieces always are, so for them only the excess counts.
    plain = reading == "groups" and borders.by_group >= _NOTABLE and not core.in_pieces
    if excess < _NOTABLE and not plain:
        return "negligible", borders, None
    if reading != "groups" and core.graph.n_edges:
        bottleneck = narrowest_bottleneck(core.graph, core.weights, rng)
        reading = reading if bottleneck.reading == "local" else bottleneck.reading
    if reading != "groups":
        return reading, borders, bottleneck
    return "strong" if excess >= _STRONG else "weak", borders, bottleneck


def _largest(graph: Graph, weights: Floats | None, partition: Int32s, count: int) -> "pl.DataFrame":
    import polars as pl

    shown, n = min(count, _GROUPS_LISTED), graph.n_nodes
    each = np.ones(graph.n_edges) if weights is None else weights
    strength = np.bincount(graph.edges.ravel(), each.repeat(2), n)
    a, b = partition.take(graph.edges).T
    inside = 2 * np.bincount(a, each * (a == b), shown)[:shown]
    hubs = [int(np.where(partition == group, strength, -1).argmax()) for group in range(shown)]
    return pl.DataFrame(
        {
            "community": np.arange(shown),
            "nodes": np.bincount(partition)[:shown],
            "inside": inside / np.bincount(partition, strength)[:shown],
            "hub": series(graph.names[hubs]),
            "hub_name": pl.Series(display_names(graph, np.array(hubs, int)), dtype=pl.String),
        }
    )
