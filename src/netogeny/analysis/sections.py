"""The sections of `analyze`. A new one is an entry in `SECTIONS` and a view of its result."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from numpy.random import Generator

from netogeny.analysis.excerpt import excerpt
from netogeny.analysis.profiles import profiles
from netogeny.analysis.workspace import NullStatistic, Workspace
from netogeny.atlas.classification import Classification, placed
from netogeny.atlas.collection import as_atlas
from netogeny.centrality.standouts import KeyNodes, brokers
from netogeny.core.graph import Graph
from netogeny.core.significance import LEVEL
from netogeny.drawing.picture import draw
from netogeny.growth.attachment import quick_kernel
from netogeny.growth.history_summary import history_summary
from netogeny.ingredients.explanation import BRIEF_BUDGET, explain
from netogeny.links.prediction import predict_links
from netogeny.measures.degrees import degree_sd
from netogeny.mechanisms.identification import identify_briefly
from netogeny.nulls.comparison import Comparison, compare_fitted, fit_models
from netogeny.resilience.percolation import percolate
from netogeny.structure.attributes import telling_attributes
from netogeny.structure.direction import direction_structure
from netogeny.structure.groups.community_test import CommunityStructure, judge_communities
from netogeny.structure.groups.partition import own_communities, own_modularity
from netogeny.structure.homophily import Attribute, Homophily, judge_homophily
from netogeny.structure.motif_profile import (
    MotifProfile,
    affordable_size,
    judge_motifs,
    motif_counts,
    motif_profile,
)
from netogeny.structure.nestedness import nestedness
from netogeny.structure.rich_club import RichClub, club_edges, club_sizes, judge_rich_club
from netogeny.tails.analysis import analyze_tail
from netogeny.weighted.signs import balance
from netogeny.weighted.strengths import has_signs, has_weights
from netogeny.weighted.structure import weight_structure

# Node attributes tested for homophily. More would crowd the report.
_MOST_ATTRIBUTES = 3
# Steps that counting the motifs of one graph may take: about a second.
_MOTIF_WORK = 1e9


@dataclass(frozen=True)
class Section:
    """One question that `analyze` asks.

    Attributes
    ----------
    compute
        Gives the result, or raises `NotApplicableError` with a reason that the report prints.
    applies
        Whether the question arises at all. A section that does not apply is left out silently.
    serial
        Whether it uses one thread only. Such sections run beside one another, before the rest.
    needs
        An earlier section without which this one is left out.
    on_nulls
        What it needs measured on the shared null graphs, to read from `Workspace.on_nulls`.
    headline
        For a section that answers the headline question, its label on the first screen.
    surprise
        For a section whose result has a finding, how surprising that is. 1 is a large difference
        from chance, and 0 keeps it off the first screen.
    sources
        The papers that its method comes from.
    """

    compute: Callable[[Workspace, Generator], Any]
    applies: Callable[[Graph], bool] = lambda graph: True
    serial: bool = False
    needs: str | None = None
    on_nulls: NullStatistic | None = None
    headline: str | None = None
    surprise: Callable[[Any], float] | None = None
    sources: tuple[str, ...] = ()


def _has_history(graph: Graph) -> bool:
    return graph.times is not None or graph.births is not None


def _kind(work: Workspace, rng: Generator) -> Classification:
    main = recipe.graph if (recipe := work.results.get("recipe")) else None
    return placed(work.graph, as_atlas(None), rng, main=main, nulls=work.first_nulls)


def _comparison(work: Workspace, rng: Generator) -> Comparison:
    known = vars(work.measures) | {"degree_sd": degree_sd(work.graph)}
    models = fit_models(work.graph, ["er", work.null, "ba"], rng)
    return compare_fitted(work.graph, lambda _: known, models, None, work.samples, rng, brief=True)


def _communities(work: Workspace, rng: Generator) -> CommunityStructure:
    partition, scores = own_communities(work.graph).copy(), work.on_nulls["communities"]
    return judge_communities(work.graph, partition, scores, null=work.null, rng=rng)


def _motif_counter(graph: Graph) -> Callable[..., dict[str, int]]:
    return partial(motif_counts, size=affordable_size(graph, _MOTIF_WORK))


def _motifs(work: Workspace, rng: Generator) -> MotifProfile:
    if work.given.directed:
        return motif_profile(work.given, samples=work.null_samples, rng=rng)
    counts = _motif_counter(work.graph)(work.graph)
    return judge_motifs(counts, work.on_nulls["motifs"], work.null)


def _rich_club(work: Workspace, rng: Generator) -> RichClub:
    return judge_rich_club(work.on_nulls["rich_club"], work.null)


def _brokers_surprise(found: KeyNodes) -> float:
    """A node that stands out comes first if it has a name, which tells the reader much more."""
    flagged = found.leaders.filter("flagged")["node"]
    return 0 if flagged.is_empty() else 1 if flagged[0].isdecimal() else math.inf


def _attributes(graph: Graph) -> list[Attribute]:
    return [Attribute(graph, name) for name in telling_attributes(graph, _MOST_ATTRIBUTES)]


def _attribute_mixing(graph: Graph) -> Callable[..., list[float]]:
    attributes = _attributes(graph)
    return lambda null, rng: [attribute.assortativity(null) for attribute in attributes]


def _homophily(work: Workspace, rng: Generator) -> tuple[Homophily, ...]:
    return tuple(
        judge_homophily(attribute, [row[place] for row in work.on_nulls["homophily"]], work.null)
        for place, attribute in enumerate(_attributes(work.graph))
    )


SECTIONS = {
    "recipe": Section(
        lambda work, rng: explain(work.given, budget=BRIEF_BUDGET, rng=work.seed),
        serial=True,
        headline="Recipe.",
    ),
    "kind": Section(_kind, headline="Kind."),
    "comparison": Section(
        _comparison,
        sources=(
            "E. N. Gilbert, Random graphs, Ann. Math. Stat. 30, 1141 (1959).",
            "B. K. Fosdick, D. B. Larremore, J. Nishimura and J. Ugander, Configuring random graph "
            "models with fixed degree sequences, SIAM Review 60, 315 (2018).",
            "A.-L. Barabási and R. Albert, Emergence of scaling in random networks, "
            "Science 286, 509 (1999).",
        ),
    ),
    "nodes": Section(
        lambda work, rng: brokers(work.given, work.null, work.samples, rng),
        serial=True,  # Each thread would take 550 bytes a node.
        surprise=_brokers_surprise,
        sources=(
            "L. C. Freeman, A set of measures of centrality based on betweenness, "
            "Sociometry 40, 35 (1977).",
        ),
    ),
    "small_world": Section(
        lambda work, rng: work.results["comparison"].small_world,
        needs="comparison",
        surprise=lambda found: 0.9 * (found.verdict == "small world"),
        sources=(
            "S. F. Muldoon, E. W. Bridgeford and D. S. Bassett, Small-world propensity and "
            "weighted brain networks, Sci. Rep. 6, 22057 (2016).",
        ),
    ),
    "profiles": Section(
        lambda work, rng: profiles(work.graph, work.first_nulls[0], rng), needs="comparison"
    ),
    "tail": Section(
        lambda work, rng: analyze_tail(work.graph, rng=rng),
        surprise=lambda found: 1.5 * (found.verdict in ("scale-free", "heavy-tailed")),
        serial=True,
        sources=(
            "A. Clauset, C. R. Shalizi and M. E. J. Newman, Power-law distributions in empirical "
            "data, SIAM Review 51, 661 (2009).",
        ),
    ),
    "communities": Section(
        _communities,
        on_nulls=lambda graph: own_modularity,
        surprise=lambda found: 2 * found.significant,
        sources=(
            "V. A. Traag, L. Waltman and N. J. van Eck, From Louvain to Leiden: guaranteeing "
            "well-connected communities, Sci. Rep. 9, 5233 (2019).",
        ),
    ),
    "motifs": Section(_motifs, on_nulls=_motif_counter),
    "rich_club": Section(
        _rich_club,
        lambda graph: graph.sides is None,
        on_nulls=lambda graph: partial(club_edges, sizes=club_sizes(graph)),
        sources=(
            "V. Colizza, A. Flammini, M. A. Serrano and A. Vespignani, Detecting rich-club "
            "ordering in complex networks, Nature Physics 2, 110 (2006).",
        ),
    ),
    "nestedness": Section(
        lambda work, rng: nestedness(work.graph, samples=work.null_samples, rng=rng),
        lambda graph: graph.sides is not None,
        surprise=lambda found: 1.0 * (found.table["verdict"][1] in ("higher", "lower")),
        sources=(
            "M. Almeida-Neto and others, A consistent metric for nestedness analysis in "
            "ecological systems, Oikos 117, 1227 (2008).",
        ),
    ),
    "weights": Section(
        lambda work, rng: weight_structure(work.given, samples=work.samples, rng=rng),
        has_weights,
        surprise=lambda found: 1.2 * found.table["verdict"].is_in(["higher", "lower"]).any(),
        sources=(
            "A. Barrat, M. Barthélemy, R. Pastor-Satorras and A. Vespignani, The architecture "
            "of complex weighted networks, PNAS 101, 3747 (2004).",
        ),
    ),
    "balance": Section(
        lambda work, rng: balance(work.given, samples=work.samples, rng=rng),
        has_signs,
        surprise=lambda found: 2 * (found.p_value <= LEVEL),
        sources=("D. Cartwright and F. Harary, Structural balance, Psychol. Rev. 63, 277 (1956).",),
    ),
    "direction": Section(
        lambda work, rng: direction_structure(work.given, samples=work.null_samples, rng=rng),
        lambda graph: graph.directed,
        surprise=lambda found: 1.5,
        sources=(
            "A. Broder and others, Graph structure in the Web, Computer Networks 33, 309 (2000).",
        ),
    ),
    "homophily": Section(
        _homophily,
        on_nulls=_attribute_mixing,
        surprise=lambda found: 4 * abs(found.assortativity) * (found.p_value <= LEVEL),
    ),
    "robustness": Section(
        lambda work, rng: percolate(
            work.graph, attacks=["random", "degree"], null=work.null, rng=rng
        ),
        surprise=lambda found: 0,
    ),
    "history": Section(
        lambda work, rng: history_summary(work.graph, rng=rng), _has_history, serial=True
    ),
    "attachment": Section(
        lambda work, rng: quick_kernel(work.given),
        _has_history,
        surprise=lambda found: 2 * found.order_matters,
    ),
    "links": Section(lambda work, rng: predict_links(work.graph, rng=rng), serial=True),
    "identification": Section(
        lambda work, rng: identify_briefly(work.given, work.null, work.seed),
        surprise=lambda found: 2 * (found.nearest is not None and not found.nearest.borrows),
    ),
    "drawing": Section(
        lambda work, rng: draw(excerpt(work.graph, rng), rng=rng),
        serial=True,
    ),
}
