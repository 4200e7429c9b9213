"""The sections of `analyze`. A new one is an entry in `SECTIONS` and a view of its result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from netogeny.analysis.excerpt import excerpt
from netogeny.analysis.profiles import profiles
from netogeny.analysis.workspace import Workspace
from netogeny.core.graph import Graph
from netogeny.core.parallel import named_stream
from netogeny.drawing.picture import draw
from netogeny.growth.attachment import attachment_kernel
from netogeny.growth.history_summary import history_summary
from netogeny.links.prediction import predict_links
from netogeny.measures.communities import best_modularity, communities
from netogeny.measures.degrees import degree_sd
from netogeny.mechanisms.identification import identify_briefly
from netogeny.nulls.comparison import Comparison, compare_fitted, fit_models
from netogeny.nulls.degree_nulls import measure_nulls, null_count
from netogeny.resilience.percolation import percolate
from netogeny.structure.attributes import telling_attributes
from netogeny.structure.community_test import CommunityStructure, judge_communities
from netogeny.structure.homophily import Homophily, homophily
from netogeny.structure.motif_profile import (
    MotifProfile,
    affordable_size,
    judge_motifs,
    motif_counts,
)
from netogeny.tails.analysis import analyze_tail

# The fewest null graphs that give a two-sided test at 5%.
_STRUCTURE_SAMPLES = 39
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
    headline: str | None = None
    surprise: Callable[[Any], float] | None = None
    sources: tuple[str, ...] = ()


def _has_history(graph: Graph) -> bool:
    return graph.times is not None or graph.births is not None


def _comparison(work: Workspace, rng: Generator) -> Comparison:
    known = vars(work.measures) | {"degree_sd": degree_sd(work.graph)}
    models = fit_models(work.graph, ["er", work.null, "ba"], rng)
    return compare_fitted(work.graph, lambda _: known, models, None, work.samples, rng, brief=True)


def _structure_nulls(work: Workspace) -> list[tuple[Any, Any]]:
    """Take modularity and motif counts on the same null graphs."""
    size = affordable_size(work.graph, _MOTIF_WORK)

    def structure(null: Graph, rng: Generator) -> tuple[Any, Any]:
        return (
            best_modularity(null, rng=rng) if "communities" in work.wanted else None,
            motif_counts(null, size=size) if "motifs" in work.wanted else None,
        )

    if "structure" not in work.results:
        samples = work.samples or min(null_count(work.null, None), _STRUCTURE_SAMPLES)
        rng = named_stream(work.seed, "structure")
        work.results["structure"] = measure_nulls(work.null, structure, samples, rng, None)
    return work.results["structure"]


def _communities(work: Workspace, rng: Generator) -> CommunityStructure:
    scores = [score for score, _ in _structure_nulls(work)]
    return judge_communities(
        work.graph, communities(work.graph, rng=rng), scores, null=work.null, rng=rng
    )


def _motifs(work: Workspace, rng: Generator) -> MotifProfile:
    counts = motif_counts(work.graph, size=affordable_size(work.graph, _MOTIF_WORK))
    return judge_motifs(work.graph, counts, [null for _, null in _structure_nulls(work)])


def _homophily(work: Workspace, rng: Generator) -> tuple[Homophily, ...]:
    names = telling_attributes(work.graph, _MOST_ATTRIBUTES)
    return tuple(homophily(work.graph, name, rng=rng) for name in names)


SECTIONS = {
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
    "small_world": Section(
        lambda work, rng: work.results["comparison"].small_world,
        needs="comparison",
        surprise=lambda found: 0,
    ),
    "profiles": Section(lambda work, rng: profiles(work.graph, work.null, rng), needs="comparison"),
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
        surprise=lambda found: 2 * found.significant,
        sources=(
            "V. A. Traag, L. Waltman and N. J. van Eck, From Louvain to Leiden: guaranteeing "
            "well-connected communities, Sci. Rep. 9, 5233 (2019).",
        ),
    ),
    "motifs": Section(_motifs),
    "homophily": Section(_homophily, surprise=lambda found: 1, serial=True),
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
        lambda work, rng: attachment_kernel(work.graph, rng=rng),
        _has_history,
        surprise=lambda found: 2,
        serial=True,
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
