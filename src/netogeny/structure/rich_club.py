"""Whether the hubs link to one another more than their degrees explain."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.phrases import counted, number, p_value_text
from netogeny.core.result import Result
from netogeny.core.types import GraphLike, Int64s, Seed
from netogeny.measures.node_values import display_names
from netogeny.measures.projection import with_sides
from netogeny.measures.registry import register_measure
from netogeny.models.rewiring.constraints import Keep
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import ENOUGH_TO_RANK, NOTABLE, measure_nulls, null_count
from netogeny.nulls.standings import described_test, null_columns

if TYPE_CHECKING:
    import polars as pl

# A club of more than this share of the linked nodes is not one of hubs, and is not tested.
_LARGEST_CLUB = 0.2
# The registered measure is of the club that holds this share of the linked nodes.
_USUAL_CLUB = 0.05
# By convention, a node is called a hub from this many times the mean degree.
_HUB = 2


@dataclass(frozen=True)
class RichClub(Result):
    """The rich-club curve of a network, beside that of random networks with the same degrees.

    Attributes
    ----------
    finding, method : str
        The answer, and how it was reached.
    verdict : str
        "rich club" if some club of hubs has significantly more edges than by chance, and a tenth
        more at least; "hubs apart" if some has fewer; "mixed" if both; and otherwise "none".
    table : polars.DataFrame
        One row for `degree` 0 and each degree that occurs. The club is the `nodes` of a higher
        degree, with `edges` among them, and its `coefficient` is the share of its pairs that are
        linked. The nulls' coefficient has `null_mean` and central 95% (`null_low`, `null_high`),
        and `ratio` is the normalised coefficient. Clubs of up to a fifth of the linked nodes have
        a `p_value`, which allows for the number of clubs, and a `verdict`.
    members : tuple
        The labels of the rich club that stands out most, by falling degree. Empty if none does.
    member_names : tuple of str
        The same nodes as a report names them: by their ``name`` if their label is a number.
    samples : int
        The number of random networks.

    See Also
    --------
    rich_club : Make one.

    Examples
    --------
    >>> found = rich_club([(0, 2), (1, 2), (0, 3), (0, 4), (1, 5), (1, 6)], rng=1)
    >>> found.table["coefficient"].round(3).to_list()
    [0.286, 0.667, 0.0, nan]
    """

    view = "core_periphery"

    finding: str
    verdict: str
    table: "pl.DataFrame"
    members: tuple[Any, ...]
    member_names: tuple[str, ...] = field(repr=False)
    samples: int
    method: str


def rich_club(
    graph: GraphLike,
    *,
    keep: Keep = (),
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> RichClub:
    """Test whether the hubs of a network link to one another more than their degrees explain.

    The coefficient at degree k is the share of pairs that are linked among the nodes of degree
    above k [1]_. It rises with k in almost any network, so only its ratio to that of random
    networks with the same degrees says anything [2]_. Each of those takes O(n + E) time.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. Loops, repeated edges, direction and weights are ignored.
    keep : str or sequence of str, optional
        What the random networks keep besides degrees; see `rewire`.
    samples : int, optional
        Random networks to draw: by default 199, falling to 3 on millions of edges.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to draw them, in place of the local threads.

    Returns
    -------
    RichClub
        The finding, the curve with its null, and the members of the club.

    Raises
    ------
    NotApplicableError
        If the network has no edge.

    See Also
    --------
    assortativity : Sum up the mixing of all degrees in one number.
    core_numbers : Find the densest core, whatever the degrees.

    References
    ----------
    .. [1] S. Zhou and R. J. Mondragón, IEEE Commun. Lett. 8, 180 (2004).
    .. [2] V. Colizza, A. Flammini, M. A. Serrano and A. Vespignani, Nature Physics 2, 110 (2006).

    Examples
    --------
    >>> from netogeny import example
    >>> rich_club(example("karate"), rng=1).members
    ()
    """
    graph = with_sides(graph).simple
    sizes = club_sizes(graph)
    null = Configuration(start=graph, keep=keep)
    count = partial(club_edges, sizes=sizes)
    nulls = measure_nulls(null, count, null_count(null, samples), rng, executor)
    return judge_rich_club(nulls, null)


def club_sizes(graph: Graph) -> Int64s:
    """Count the nodes above degree 0, and above each degree that occurs, in a simple graph."""
    return graph.n_nodes - np.bincount(graph.degrees).cumsum()[_thresholds(graph)]


def club_edges(graph: Graph, sizes: Int64s, rng: Seed = None) -> Int64s:
    """Count the edges among the nodes of highest degree, for clubs of the given `sizes`.

    Clubs go by size because the degrees of a projection's null vary. Nothing is drawn from `rng`.
    """
    rank = np.empty(graph.n_nodes, np.int32)
    rank[_by_falling_degree(graph)] = np.arange(1, graph.n_nodes + 1)
    joins_at = np.maximum(rank[graph.edges[:, 0]], rank[graph.edges[:, 1]])
    return np.bincount(joins_at, minlength=graph.n_nodes + 1).cumsum()[sizes]


def judge_rich_club(nulls: Sequence[Int64s], model: Configuration) -> RichClub:
    """Hold the network of a `model` against the `club_edges` of two or more of its samples."""
    import polars as pl

    graph, against = model.start, model.description
    sizes = club_sizes(graph)
    edges, pairs = club_edges(graph, sizes), np.where(sizes > 1, sizes * (sizes - 1) / 2, np.nan)
    tested = sizes <= _LARGEST_CLUB * sizes[0]
    null = null_columns(edges / pairs, np.array(nulls) / pairs, 1 / pairs, tested)
    ratio = edges / pairs / np.where(null["null_mean"] > 0, null["null_mean"], np.nan)
    clubs = {"degree": _thresholds(graph), "nodes": sizes, "edges": edges}
    table = pl.DataFrame({**clubs, "coefficient": edges / pairs, "ratio": ratio, **null})
    rows = [
        row | {"expected": expected}
        for row, expected in zip(table.iter_rows(named=True), np.mean(nulls, axis=0), strict=True)
    ]
    more = [r for r in rows if r["verdict"] == "higher" and r["edges"] > NOTABLE * r["expected"]]
    fewer = [r for r in rows if r["verdict"] == "lower" and NOTABLE * r["edges"] < r["expected"]]
    rich, apart = (max(found, key=_deviance, default=None) for found in (more, fewer))
    members = _by_falling_degree(graph)[: rich["nodes"] if rich else 0]
    verdicts, mean = {row["verdict"] for row in rows}, 2 * graph.n_edges / sizes[0]
    return RichClub(
        finding=_finding(rich, apart, verdicts, len(nulls), against, mean)
        + " That is so by construction, since degree mixing fixes the edges of every club."
        * ("mixing" in model.keep and verdicts != {"untested"}),
        verdict=("mixed" if apart else "rich club") if rich else "hubs apart" if apart else "none",
        table=table,
        members=tuple(graph.names[members].tolist()),
        member_names=tuple(display_names(graph, members)),
        samples=len(nulls),
        method=(
            "The edges among the nodes above each degree, up to a fifth of the linked nodes, were "
            f"compared with {len(nulls):,} {against} ({described_test(len(nulls))})."
        ),
    )


@register_measure("rich_club", "density among the top 5% of nodes")
def hub_density(graph: Graph) -> float:
    """Give the coefficient of the smallest club that holds 5% of the linked nodes, and two."""
    graph = graph.simple
    if not graph.n_edges:
        return math.nan
    sizes = club_sizes(graph)
    size = sizes[sizes >= max(2, _USUAL_CLUB * sizes[0])][-1:]
    return float((club_edges(graph, size) / (size * (size - 1) / 2))[0])


def _thresholds(graph: Graph) -> Int64s:
    if not graph.n_edges:
        raise NotApplicableError("a rich club needs an edge, and the network has none")
    return np.append(0, 1 + np.flatnonzero(np.bincount(graph.degrees)[1:]))


def _by_falling_degree(graph: Graph) -> Int64s:
    return np.sort(-graph.degrees << 32 | np.arange(graph.n_nodes)) & 0xFFFFFFFF


def _deviance(row: dict[str, Any]) -> float:
    """Say how far a club's edges are from those expected, on the scale of a Poisson count."""
    return abs(math.sqrt(row["edges"]) - math.sqrt(row["expected"]))


def _finding(
    rich: dict[str, Any] | None,
    apart: dict[str, Any] | None,
    verdicts: set[str],
    samples: int,
    against: str,
    mean_degree: float,
) -> str:
    def club(row: dict[str, Any], others: str) -> str:
        p = p_value_text(row["p_value"], samples)
        return (
            f"the {row['nodes']:,} nodes of degree above {row['degree']:,} share "
            f"{counted(row['edges'], 'edge')}, against {number(row['expected'], 2)} {others} ({p})"
        )

    hubs, aside = "hubs", ""
    if (named := rich or apart) and named["degree"] + 1 < _HUB * mean_degree:
        hubs = "better-connected nodes"
        aside = f" Not all are hubs: linked nodes have a mean degree of {number(mean_degree, 2)}."
    theirs = f"in {against}"
    if rich and apart:
        return (
            f"The {hubs} form a rich club at one level only: {club(rich, theirs)}, "
            f"but {club(apart, 'by chance')}.{aside}"
        )
    if rich:
        return f"The {hubs} form a rich club: {club(rich, theirs)}.{aside}"
    if apart:
        return f"There is no rich club, and the {hubs} keep apart: {club(apart, theirs)}.{aside}"
    if verdicts == {"untested"}:
        return "There is no rich club to test: no small group of hubs stands apart by degree."
    if verdicts & {"higher", "lower"}:
        return (
            "There is no marked rich club: no group of hubs is shown to differ by more than a "
            f"tenth in its edges from {against}."
        )
    few = "" if samples >= ENOUGH_TO_RANK else f", though only {samples} of them were drawn"
    return f"No rich club is found: the hubs link to one another as they do in {against}{few}."
