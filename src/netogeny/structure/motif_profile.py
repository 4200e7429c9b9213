"""Which small subgraphs a network has more or fewer of than its degrees explain."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.checks import OneOf
from netogeny.core.graph import Graph
from netogeny.core.phrases import listed, number
from netogeny.core.result import Result
from netogeny.core.significance import LEVEL, ratio, standing
from netogeny.core.types import GraphLike, Seed
from netogeny.measures.degrees import degrees
from netogeny.measures.projection import with_sides
from netogeny.measures.subgraphs.clustering import triangle_count
from netogeny.measures.subgraphs.motifs import SHAPES, motif_work, motifs
from netogeny.measures.subgraphs.triads import CONNECTED_TRIADS, TRIADS, triad_census
from netogeny.models.rewiring.constraints import Keep
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import ENOUGH_TO_RANK, NOTABLE, measure_nulls, null_count, p_values
from netogeny.nulls.standings import described_test

if TYPE_CHECKING:
    import polars as pl

# The most steps of `motif_work` that one graph gets by default: about three seconds.
_MOST_STEPS = 3e9
# The names in a sentence that are not the motif's own with an "s".
_PLURALS = {
    "030T": "feed-forward loops",
    "030C": "cycles of three",
    "clique": "cliques of four",
    "star": "stars of four",
    "path": "paths of four",
}


@dataclass(frozen=True)
class MotifProfile(Result):
    """Counts of connected subgraphs, held against those of random graphs with the same degrees.

    Attributes
    ----------
    finding : str
        The answer in a sentence.
    enriched, depleted : tuple of str
        The motifs with a p-value of at most 0.05 and a ratio beyond 1.1, the furthest first.
    table : polars.DataFrame
        One row a `motif`: its `shape`, its `count`, the nulls' `null_mean`, `null_sd` and central
        95% (`null_low`, `null_high`), `ratio`, `z`, and a two-sided `p_value` that is corrected
        for testing all the motifs. Counts too large for 64 bits are floats. The ratio is NaN where
        no random graph has the motif, and `z` where their counts do not vary.
    directed : bool
        Whether the motifs are directed triads.
    size : int
        Nodes in the largest motifs counted.
    samples : int
        The number of random graphs.
    method : str
        How the counts were tested.

    See Also
    --------
    motif_profile : Gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> ng.motif_profile(ng.example("les-miserables"), size=3, samples=39, rng=1).enriched
    ('triangle',)
    """

    view = "motifs"

    finding: str
    enriched: tuple[str, ...]
    depleted: tuple[str, ...]
    table: "pl.DataFrame"
    directed: bool
    size: int
    samples: int
    method: str


def motif_profile(
    graph: GraphLike,
    *,
    size: int | None = None,
    keep: Keep = None,
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> MotifProfile:
    """Count motifs, and test them against graphs with the same degrees.

    A directed graph has its 13 connected triads tested against graphs in which each node has the
    same numbers of outgoing, incoming and mutual links [1]_; pass ``graph.simple`` to ignore
    direction. Takes `samples` times as long as `rewire` and `motifs`.

    Parameters
    ----------
    graph : GraphLike
        The network.
    size : {3, 4}, optional
        Count motifs of up to so many nodes: by default 4, but 3 on a network that is directed, or
        both large and dense.
    keep : str or sequence of str, optional
        What the random graphs keep besides degrees; see `rewire`. The default is "mutual", and
        "degrees" lets mutual links break. With "triangles", motifs of four nodes are tested
        beyond what triangles explain.
    samples : int, optional
        Random graphs to draw: by default 199, falling to 3 on a network of millions of edges.
    rng : int or numpy.random.Generator, optional
        The source of randomness.
    executor : concurrent.futures.Executor, optional
        Where to draw the random graphs, in place of the local threads.

    Returns
    -------
    MotifProfile
        Each motif's count beside those of the random graphs.

    See Also
    --------
    motifs, triad_census : The counts alone.

    References
    ----------
    .. [1] R. Milo and others, Network motifs: simple building blocks of complex networks,
       Science 298, 824 (2002).

    Examples
    --------
    >>> from netogeny import WattsStrogatz
    >>> profile = motif_profile(WattsStrogatz(200, 6, 0.1).sample(rng=1), samples=39, rng=1)
    >>> "triangle" in profile.enriched
    True
    """
    graph = with_sides(graph).simplified(directed=True)
    if size is None:
        size = affordable_size(graph)
    size = OneOf((3,) if graph.directed else (3, 4))("size", size)
    null = Configuration(start=graph, keep="mutual" if keep is None else keep)
    samples = null_count(null, samples, motif_work(graph, cliques=size == 4))
    nulls = measure_nulls(null, partial(motif_counts, size=size), samples, rng, executor)
    return judge_motifs(motif_counts(graph, size=size), nulls, null)


def affordable_size(graph: Graph, steps: float = _MOST_STEPS) -> int:
    """Give 4 if motifs of four nodes can be counted in so many `steps`, about 1e9 a second."""
    return 3 if graph.directed or motif_work(graph) > steps else 4


def motif_counts(graph: Graph, *, size: int, rng: Seed = None) -> dict[str, int]:
    """Count the motifs of up to `size` nodes that a profile tests. Nothing is drawn from `rng`."""
    if graph.directed:
        census = triad_census(graph)
        return {name: census[name] for name in CONNECTED_TRIADS}
    if size == 4:
        return motifs(graph)
    k, triangles = degrees(graph), triangle_count(graph)
    return {"wedge": int(k @ (k - 1)) // 2 - 3 * triangles, "triangle": triangles}


def judge_motifs(
    observed: Mapping[str, int],
    nulls: Sequence[Mapping[str, int]],
    null: Configuration,
) -> MotifProfile:
    """Hold the `motif_counts` of a network against those of two or more samples of `null`."""
    import polars as pl

    # Subtracted as integers, since a float cannot tell apart the star counts of a large hub.
    gaps = np.array([[one[name] - observed[name] for name in observed] for one in nulls], float)
    corrected = p_values(np.zeros(len(observed)), gaps, added_variance=1, two_sided=True)
    whole = int if max(observed.values()) < 2**63 else float
    rows: list[dict[str, Any]] = []
    for (name, count), column, p in zip(observed.items(), gaps.T, corrected, strict=True):
        among = standing(0, column)
        rows.append(
            {
                "motif": name,
                "shape": (SHAPES | TRIADS)[name],
                "count": whole(count),
                "null_mean": count + among.mean,
                "null_sd": among.sd,
                "null_low": count + among.low,
                "null_high": count + among.high,
                "ratio": ratio(count, count + among.mean),
                "z": among.z,
                "p_value": float(p),
            }
        )
    significant = [row for row in rows if row["p_value"] <= LEVEL]
    significant.sort(key=lambda row: -abs(math.log((row["count"] + 1) / (row["null_mean"] + 1))))
    more = [row for row in significant if row["count"] > NOTABLE * row["null_mean"]]
    fewer = [row for row in significant if NOTABLE * row["count"] < row["null_mean"]]
    directed, size = "021D" in observed, 4 if "clique" in observed else 3
    finding = _finding(more, fewer, len(significant), size, len(nulls), null.description)
    method = _method(null.description, directed, size, len(nulls))
    if not any(observed.values()) and not gaps.any():
        finding = "The network has no three connected nodes, and so no motifs."
    elif not gaps.any() and not null.mixing().possible:
        finding = f"No motif can be tested. {null.mixing().sentence}"
    elif null.keep:
        method = f"{method} {null.mixing().sentence}"
    return MotifProfile(
        finding=finding,
        enriched=tuple(row["motif"] for row in more),
        depleted=tuple(row["motif"] for row in fewer),
        table=pl.DataFrame(rows),
        directed=directed,
        size=size,
        samples=len(nulls),
        method=method,
    )


def _finding(
    more: list[dict[str, Any]],
    fewer: list[dict[str, Any]],
    significant: int,
    size: int,
    nulls: int,
    against: str,
) -> str:
    subject = f"pattern of three {'or four ' if size == 4 else ''}nodes"
    if not significant:
        few = "" if nulls >= ENOUGH_TO_RANK else f", though only {nulls} of them were drawn"
        return f"No {subject} is clearly more or less common than in {against}{few}."
    if not more and not fewer:
        return f"No {subject} is shown to differ by more than a tenth from its count in {against}."
    clauses = [
        f"{word} {listed([_counts(row) for row in rows[:most]])}"
        for word, rows, most in (("more", more, 2), ("fewer", fewer, 1))
        if rows
    ]
    return f"The network has {', and '.join(clauses)} than {against}."


def _counts(row: dict[str, Any]) -> str:
    name = row["motif"]
    plural = _PLURALS.get(name, f"triads {row['shape']}" if name in TRIADS else f"{name}s")
    return f"{plural} ({number(row['count'])} against {number(row['null_mean'], 2)})"


def _method(nulls: str, directed: bool, size: int, samples: int) -> str:
    counted = "The 13 connected directed triads"
    if not directed:
        counted = f"Connected induced subgraphs of three {'and four ' if size == 4 else ''}nodes"
    against = f"{samples:,} {'directed ' if directed else ''}{nulls}"
    left_out = "" if directed or size == 4 else " Subgraphs of four nodes were not counted."
    test = described_test(samples)
    return f"{counted} were counted exactly and compared with {against} ({test}).{left_out}"
