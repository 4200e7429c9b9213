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
from netogeny.links.scores import BLOCKS, DEGREES, DISTANCE, PATHS, Best, Scorer, linked
from netogeny.links.trial import (
    FEWEST_HIDDEN,
    Candidates,
    Ranking,
    Split,
    Trial,
    hide_edges,
    swapped_ends,
)
from netogeny.measures.projection import with_sides

if TYPE_CHECKING:
    import polars as pl

# The steps of scoring pairs for the AUC, and the least and most pairs of each class.
_STEPS, _FEWEST_PAIRS, _MOST_PAIRS = 2e8, 200, 50_000
# Unlinked pairs for each hidden edge, and the least that are drawn where they are affordable.
_OTHERS_PER_HIDDEN, _USUAL_OTHERS = 5, 10_000
# Standard errors for 95% of a normal law, and for one-sided 5% shared among four rules.
_Z, _Z_OF_FOUR = 1.96, 2.24
# Of rules that tie, the one that assumes least is credited: shared neighbours, then distance, which
# also reads longer paths, and then blocks, which are fitted to the network.
_ASSUMPTIONS = {DISTANCE: 1, BLOCKS: 2}
_COLUMNS = "auc", "auc_error", "precision", "precision_low", "precision_high"
_MATCHED_COLUMNS = "matched_auc", "matched_auc_error"


@dataclass(frozen=True)
class LinkPrediction(Result):
    """How well five rules find hidden edges, and the links that the network most likely lacks.

    Attributes
    ----------
    best : str or None
        The rule of highest `matched_auc`, or a simpler one that is not clearly behind it. None if
        no rule beats chance.
    tied : tuple of str
        The other rules that are not clearly behind the highest.
    table : polars.DataFrame
        One row a `method`. `auc` is the chance that a hidden edge outscores any unlinked pair, and
        `matched_auc` an unlinked pair of like degrees. Both are 0.5 by chance, and have a standard
        `_error`. `precision` is the share of hidden edges among the `top` pairs, with a 95%
        interval; by chance it is `chance_precision`. `exact_top` is false where the search for
        those pairs was cut short at the best-connected nodes.
    missing : polars.DataFrame
        The unlinked pairs of the whole network (`source`, `target`, `score`) that score highest by
        `missing_by`, the method of highest precision.
    hidden, unseen : int
        Hidden edges that were tested, and those left out because an end had no other edge.
    hidden_scored, others_scored : int
        The pairs of each class behind `auc`. If `exact_auc`, they are all that there are.

    See Also
    --------
    predict_links : Gives this result.

    Examples
    --------
    >>> predict_links([(0, 1), (1, 2)], rng=1).finding
    'Links cannot be predicted: too few edges between known nodes can be hidden.'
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

    The rules [1]_ are preferential attachment, common neighbours, Adamic-Adar, a block model and
    the shortest path; each sees only the edges that are left. A random edge tends to join hubs in
    any network, so the best rule is chosen among unlinked pairs with the degrees of the hidden
    edges. With fewer than five edges to find, every score is NaN. Takes close to O(n + E) time and
    memory.

    Parameters
    ----------
    graph : GraphLike
        The network. Direction and weights are ignored.
    holdout : float, default 0.1
        The share of edges to hide.
    split : {"latest", "random"}, optional
        Which edges to hide. By default the latest, if edges have times and enough of those join
        nodes that were there before.
    top : int, default 100
        How many of the highest-scoring pairs precision counts; never more than the edges hidden.
    missing : int, default 20
        How many likely links to list.
    rng : int or numpy.random.Generator, optional
        The seed.

    Returns
    -------
    LinkPrediction
        Each rule's scores, the best rule, and the likeliest missing links.

    See Also
    --------
    attachment_kernel : Measures preferential attachment from a network's history.

    References
    ----------
    .. [1] D. Liben-Nowell and J. Kleinberg, J. Am. Soc. Inf. Sci. Technol. 58, 1019 (2007).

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

    rankings, matched = _rank(scorer, hidden, candidates, rng)
    rows: list[dict[str, Any]] = [
        {"method": name, **dict.fromkeys(_COLUMNS, math.nan), "exact_top": True}
        | dict.fromkeys(_MATCHED_COLUMNS, math.nan)
        for name in methods
    ]
    tops = [scorer.best(method, top) for method in range(len(rankings[:DISTANCE]))]
    for method, ranking in enumerate(rankings):
        guesses = tops[PATHS if method == DISTANCE else method]
        precision = _precision(guesses, hidden, top, candidates.count)
        values = ranking.auc, ranking.error(), precision, *_wilson(precision, top)
        rows[method].update(zip(_COLUMNS, values, strict=True), exact_top=guesses.exact)
    for row, ranking in zip(rows, matched, strict=False):
        row.update(matched_auc=ranking.auc, matched_auc_error=ranking.error())
    leaders = _leaders(matched)
    degrees_predict = bool(rankings) and _beats_chance(rankings[DEGREES])
    by = max(range(len(tops)), key=lambda i: (rows[i]["precision"], rows[i]["auc"]), default=None)
    scored, others = map(len, rankings[0][:2]) if rankings else (0, 0)
    exact = scored + others == candidates.count
    likeliest, complete = _likeliest(graph, by, missing, rng)
    complete &= all(row["exact_top"] for row in rows)
    return LinkPrediction(
        finding=_finding(trial, rows, leaders, degrees_predict, top, chance),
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
) -> tuple[list[Ranking], list[Ranking]]:
    """Rank hidden edges by each method: among any unlinked pairs, and those of like degrees."""
    if not FEWEST_HIDDEN <= hidden.n_edges < candidates.count:
        return [], []
    most = affordable(_STEPS, scorer.steps(hidden.edges), _FEWEST_PAIRS, _MOST_PAIRS)
    edges = hidden.edges[rng.choice(hidden.n_edges, min(most, hidden.n_edges), replace=False)]
    wanted = min(max(_OTHERS_PER_HIDDEN * len(edges), _USUAL_OTHERS), most)
    others = candidates.other_than(hidden, wanted, rng)
    scores = scorer.scores(edges)
    rankings = list(map(Ranking.of, scores, scorer.scores(others)))
    used, pairs = swapped_ends(edges, scorer.graph, hidden, wanted, rng)
    keys = np.sort(pairs).astype(np.int64) @ [scorer.graph.n_nodes, 1]
    distinct = len(np.unique(used)), len(np.unique(keys))
    if distinct[0] < FEWEST_HIDDEN:
        return rankings, []
    both = zip(scores[:, used], scorer.scores(pairs), strict=True)
    return rankings, [Ranking.of(true, false, distinct) for true, false in both]


def _precision(guesses: Best, hidden: Graph, top: int, candidates: int) -> float:
    """Where too few pairs score above 0, the other guesses are right as often as chance."""
    made, right = len(guesses.pairs), int(linked(hidden, guesses.pairs).sum())
    return (right + (top - made) * (hidden.n_edges - right) / (candidates - made)) / top


def _wilson(share: float, count: int) -> tuple[float, float]:
    extra = _Z**2 / count
    half = math.sqrt(extra * share * (1 - share) + extra**2 / 4)
    low, high = ((share + extra / 2 + sign * half) / (1 + extra) for sign in (-1, 1))
    return low if share > 0 else 0.0, high if share < 1 else 1.0


def _beats_chance(ranking: Ranking) -> bool:
    return ranking.auc - 0.5 > _Z_OF_FOUR * ranking.error()


def _leaders(rankings: list[Ranking]) -> list[int]:
    """The methods that beat chance and are not clearly behind the highest, simplest first.

    Preferential attachment reads only degrees, which are matched, so it does not compete.
    """
    order = sorted(range(1, len(rankings)), key=lambda i: -rankings[i].auc)
    good = [i for i in order if _beats_chance(rankings[i])]
    first = [rankings[i] for i in good[:1]]
    tied = [i for i in good if first[0].auc - rankings[i].auc <= _Z * first[0].error(rankings[i])]
    return sorted(tied, key=lambda i: _ASSUMPTIONS.get(i, 0))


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
    trial: Trial,
    rows: list[dict[str, Any]],
    leaders: list[int],
    degrees_predict: bool,
    top: int,
    chance: float,
) -> str:
    count = len(trial.hidden)
    if count < FEWEST_HIDDEN:
        return "Links cannot be predicted: too few edges between known nodes can be hidden."
    if math.isnan(rows[DEGREES]["auc"]):
        return "Links cannot be predicted: too few pairs are unlinked."
    edges = f"the {count:,} latest edges" if trial.split == "latest" else f"{count:,} hidden edges"
    if leaders:
        first, *tied = (rows[i] for i in leaders)
        alike = f", tied with {listed([row['method'] for row in tied])}" if tied else ""
        return (
            f"The best predictor of {edges} is {first['method']}{alike}: it ranks a true link "
            f"above an unlinked pair of like degrees {first['matched_auc']:.0%} of the time (50% "
            f"by chance), and {first['precision']:.0%} of its top {top:,} guesses are right "
            f"({percent(chance)} by chance)."
        )
    nothing = f"No rule predicts {edges} better than chance among pairs of like degrees."
    if math.isnan(rows[DEGREES]["matched_auc"]):
        nothing = f"No rule can be tested on {edges}: too few unlinked pairs have their degrees."
    if not degrees_predict:
        return nothing
    return (
        f"{nothing} Degrees alone give an AUC of {rows[DEGREES]['auc']:.2f}, but unequal degrees "
        "do that in a random network too, so it is no evidence of preferential attachment."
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
        "has Wilson's 95% interval. The best rule is the one that best tells hidden edges from "
        "unlinked pairs with the same degrees, made by swapping their ends, or the simplest of "
        "those that tie."
    ]
    if not scored:
        sentences = [f"Hiding {hidden} left nothing to test."]
    if trial.split == "random" and graph.times is not None:
        sentences.append("The times of the edges were not used.")
    if not complete:
        sentences.append("Pairs with the most shared paths were sought among hubs only.")
    return " ".join(sentences)
