"""Link prediction as the test of a mechanism: hide edges, and see which rule finds them."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.checks import Number, OneOf, Whole
from netogeny.core.export import series
from netogeny.core.graph import Graph
from netogeny.core.phrases import counted, listed, percent
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import affordable, ratio
from netogeny.core.types import Array, Floats, GraphLike, Seed
from netogeny.links.scores import Best, Scorer, linked
from netogeny.links.trial import (
    FEWEST_HIDDEN,
    Candidates,
    Ranking,
    Split,
    Trial,
    hide_edges,
)
from netogeny.measures.projection import with_sides

if TYPE_CHECKING:
    import polars as pl

# The steps of scoring pairs for the AUC, and the least and most pairs of each class.
_STEPS, _FEWEST_PAIRS, _MOST_PAIRS = 2e8, 200, 50_000
_OTHERS_PER_HIDDEN, _USUAL_OTHERS = 5, 10_000
# Standard errors for 95% of a normal law, and for one-sided 5% shared among the four methods.
_Z, _Z_OF_FOUR = 1.96, 2.24
_COLUMNS = "auc", "auc_error", "precision", "precision_low", "precision_high"


@dataclass(frozen=True)
class LinkPrediction(Result):
    """How well four rules find hidden edges, and the links that the network most likely lacks.

    Attributes
    ----------
    best, tied
        The method of highest AUC, or None if none beats chance; and those it is not clearly above.
    table
        One row a `method`. `auc` is the chance that a hidden edge outscores an unlinked pair, 0.5
        by chance, with its standard `auc_error`. `precision` is the share of hidden edges among
        the `top` pairs, with a 95% interval; by chance it is `chance_precision`. `exact_top` is
        false where the search for those pairs was cut short at the best-connected nodes.
    missing
        The unlinked pairs of the whole network (`source`, `target`, `score`) that score highest by
        `missing_by`, the method of highest precision.
    hidden, unseen
        Hidden edges that were tested, and those left out because an end had no other edge.
    hidden_scored, others_scored, exact_auc
        The pairs of each class behind the AUC, and whether those are all that there are.
    """

    view = "links"

    finding: str
    best: str | None
    tied: tuple[str, ...]
    table: "pl.DataFrame"
    missing: "pl.DataFrame"
    missing_by: str | None
    split: Split
    hidden: int
    unseen: int
    top: int
    chance_precision: float
    hidden_scored: int
    others_scored: int
    exact_auc: bool
    method: str
    curves: dict[str, tuple[Floats, Floats]] = field(repr=False)


def predict_links(
    graph: GraphLike,
    *,
    holdout: float = 0.1,
    split: Split | None = None,
    top: int = 100,
    missing: int = 20,
    rng: Seed = None,
) -> LinkPrediction:
    """Hide some edges, and test which rule ranks them above the pairs that are not linked.

    The rules are preferential attachment, common neighbours, Adamic-Adar and a degree-corrected
    block model; each sees only the edges that are left. Direction is ignored. With fewer than five
    edges to find, every score is NaN. Takes close to O(n + E) time and memory; on a large network
    most of that is `communities`.

    Parameters
    ----------
    holdout
        The share of edges to hide.
    split
        Hide the "latest" edges, or "random" ones. By default the latest, if edges have times and
        enough of those join nodes that were there before.
    top
        How many of the highest-scoring pairs precision counts; never more than the edges hidden.
    missing
        How many likely links to list.

    Examples
    --------
    >>> from netogeny import BlockModel
    >>> planted = BlockModel(n=400, blocks=8, c=10, mixing=0.1).sample(rng=1)
    >>> predict_links(planted, rng=1).best
    'block model'
    """
    import polars as pl

    graph, rng = with_sides(graph).simple, as_generator(rng)
    holdout = Number(0, 1, above=True, below=True)("holdout", holdout)
    split = split if split is None else OneOf(("latest", "random"))("split", split)
    top, missing = Whole(1, 10**6)("top", top), Whole(0, 10**6)("missing", missing)
    trial = hide_edges(graph, holdout, split, rng)
    scorer = Scorer(graph, trial.kept, rng)
    hidden = Graph(graph.n_nodes, scorer.place.take(trial.hidden))
    candidates, methods = Candidates(scorer.graph), scorer.methods
    top, chance = min(top, hidden.n_edges), ratio(hidden.n_edges, candidates.count)

    rankings = _rank(scorer, hidden, candidates, rng)
    rows: list[dict[str, Any]] = [
        {"method": name, **dict.fromkeys(_COLUMNS, math.nan), "exact_top": True} for name in methods
    ]
    for method, ranking in enumerate(rankings):
        guesses = scorer.best(method, top)
        precision = _precision(guesses, hidden, top, candidates.count)
        values = ranking.auc, ranking.error(), precision, *_wilson(precision, top)
        rows[method].update(zip(_COLUMNS, values, strict=True), exact_top=guesses.exact)
    leaders = _leaders(rankings)
    by = max(
        range(len(rankings)), key=lambda i: (rows[i]["precision"], rows[i]["auc"]), default=None
    )
    scored, others = map(len, rankings[0]) if rankings else (0, 0)
    exact = scored + others == candidates.count
    likeliest, complete = _likeliest(graph, by, missing, rng)
    complete &= all(row["exact_top"] for row in rows)
    return LinkPrediction(
        finding=_finding(trial, [rows[i] for i in leaders], bool(rankings), top, chance),
        best=methods[leaders[0]] if leaders else None,
        tied=tuple(methods[i] for i in leaders[1:]),
        table=pl.DataFrame(rows),
        missing=likeliest,
        missing_by=None if by is None else methods[by],
        split=trial.split,
        hidden=hidden.n_edges,
        unseen=trial.unseen,
        top=top,
        chance_precision=chance,
        hidden_scored=scored,
        others_scored=others,
        exact_auc=exact,
        method=_method(graph, trial, methods, scored, others, exact, complete),
        curves={methods[i]: _curve(ranking) for i, ranking in enumerate(rankings)},
    )


def _rank(
    scorer: Scorer, hidden: Graph, candidates: Candidates, rng: np.random.Generator
) -> list[Ranking]:
    """Rank hidden edges among other pairs by each method, sampling both where they are many."""
    if not FEWEST_HIDDEN <= hidden.n_edges < candidates.count:
        return []
    most = affordable(_STEPS, scorer.steps(hidden.edges), _FEWEST_PAIRS, _MOST_PAIRS)
    edges = hidden.edges[rng.choice(hidden.n_edges, min(most, hidden.n_edges), replace=False)]
    wanted = min(max(_OTHERS_PER_HIDDEN * len(edges), _USUAL_OTHERS), most)
    others = candidates.other_than(hidden, wanted, rng)
    return list(map(Ranking.of, scorer.scores(edges), scorer.scores(others)))


def _precision(guesses: Best, hidden: Graph, top: int, candidates: int) -> float:
    """Where too few pairs score above 0, the other guesses are right as often as chance."""
    made, right = len(guesses.pairs), int(linked(hidden, guesses.pairs).sum())
    return (right + (top - made) * (hidden.n_edges - right) / (candidates - made)) / top


def _wilson(share: float, count: int) -> tuple[float, float]:
    extra = _Z**2 / count
    half = math.sqrt(extra * share * (1 - share) + extra**2 / 4)
    low, high = ((share + extra / 2 + sign * half) / (1 + extra) for sign in (-1, 1))
    return low if share > 0 else 0.0, high if share < 1 else 1.0


def _leaders(rankings: list[Ranking]) -> list[int]:
    """The methods that beat chance and are not clearly behind the best of them, best first."""
    order = sorted(range(len(rankings)), key=lambda i: -rankings[i].auc)
    good = [i for i in order if rankings[i].auc - 0.5 > _Z_OF_FOUR * rankings[i].error()]
    first = [rankings[i] for i in good[:1]]
    return [i for i in good if first[0].auc - rankings[i].auc <= _Z * first[0].error(rankings[i])]


def _likeliest(
    graph: Graph, method: int | None, count: int, rng: np.random.Generator
) -> tuple["pl.DataFrame", bool]:
    import polars as pl

    pairs: Array = np.empty((0, 2), np.int64)
    scores, exact = np.empty(0), True
    if method is not None and count:
        scorer = Scorer(graph, graph.edges, rng)
        found, scores, exact = scorer.best(method, count)
        pairs = scorer.node.take(found)
    if graph.sides is not None:
        pairs = np.where(graph.sides[pairs[:, :1]], pairs[:, ::-1], pairs)
    source, target = (series(graph.names[ends]) for ends in pairs.T)
    return pl.DataFrame({"source": source, "target": target, "score": scores}), exact


def _curve(ranking: Ranking) -> tuple[Floats, Floats]:
    """The share of hidden edges found against the share of other pairs passed, ties as lines."""
    above = np.sort(1 - ranking.hidden)
    middles, counts = np.unique(above, return_counts=True)
    # A group of tied edges is found evenly along the other pairs that share its score.
    level = np.sort(ranking.others)
    found = np.append(0, np.cumsum(counts)) / len(above)
    start = level.searchsorted(found[:-1] + 1e-9) / len(level)
    x = np.column_stack([start, 2 * middles - start]).ravel()
    return np.concatenate([[0], x, [1]]), found.repeat(2)


def _finding(
    trial: Trial, leaders: list[dict[str, Any]], tested: bool, top: int, chance: float
) -> str:
    count = len(trial.hidden)
    if not tested:
        few = (
            "edges between known nodes can be hidden"
            if count < FEWEST_HIDDEN
            else "pairs are unlinked"
        )
        return f"Links cannot be predicted: too few {few}."
    edges = f"the {count:,} latest edges" if trial.split == "latest" else f"{count:,} hidden edges"
    if not leaders:
        return f"No rule predicts {edges} better than chance."
    first, *tied = leaders
    alike = f", not clearly ahead of {listed([row['method'] for row in tied])}" if tied else ""
    return (
        f"The best predictor of {edges} is {first['method']}{alike}: it ranks a true link above an "
        f"unlinked pair {first['auc']:.0%} of the time (50% by chance), and "
        f"{first['precision']:.0%} of its top {top:,} guesses are right "
        f"({percent(chance)} by chance)."
    )


def _method(
    graph: Graph,
    trial: Trial,
    methods: tuple[str, ...],
    scored: int,
    others: int,
    exact: bool,
    complete: bool,
) -> str:
    held = counted(len(trial.hidden) + trial.unseen, "edge")
    hidden = f"the latest {held}" if trial.split == "latest" else f"{held} chosen at random"
    unseen = (
        f" ({trial.unseen:,} at nodes with no other edge were not tested)" if trial.unseen else ""
    )
    pairs = "all pairs" if exact else f"{scored:,} hidden edges and {others:,} sampled pairs"
    sentences = [
        f"After hiding {hidden}{unseen}, unlinked pairs were scored from the remaining edges by "
        f"{listed(methods)}; the AUC is over {pairs}, with DeLong's standard error, and precision "
        "has Wilson's 95% interval."
    ]
    if not scored:
        sentences = [f"Hiding {hidden} left nothing to test."]
    if trial.split == "random" and graph.times is not None:
        sentences.append("The times of the edges were not used.")
    if not complete:
        sentences.append("Pairs with the most shared paths were sought among hubs only.")
    return " ".join(sentences)
