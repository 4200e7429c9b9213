"""The nodes to check by hand, with what chance gives and how far the ranking can be trusted."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from netogeny.core.checks import Whole
from netogeny.core.errors import NotApplicableError, TooLargeError
from netogeny.core.export import distinct_names
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes, require_memory
from netogeny.core.parallel import replicate
from netogeny.core.phrases import counted, percent
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import LEVEL, affordable, ratio
from netogeny.core.types import Array, Floats, GraphLike, Seed
from netogeny.disambiguation.planting import trial
from netogeny.disambiguation.scores import Suspects, conflations, duplicates
from netogeny.measures.node_values import display_names
from netogeny.measures.projection import with_sides
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import ENOUGH_TO_RANK, measure_nulls
from netogeny.nulls.standings import ROUNDING

if TYPE_CHECKING:
    import polars as pl

# The most paths of two edges that a network may have: some ten seconds for each of 21 graphs.
MAX_PATHS = 10**9
# Errors are planted once for each time that a network's edges go into this, up to `_MOST_TRIALS`.
_TRIAL_EDGES, _MOST_TRIALS = 100_000, 20


@dataclass(frozen=True)
class Disambiguation(Result):
    """Pairs of nodes that may be one, and nodes that may be two.

    Attributes
    ----------
    finding, method : str
        The answer, and how it was reached.
    duplicates : polars.DataFrame
        The likeliest pairs: `node` and `other`, their `degree` and `other_degree`, the neighbours
        `shared`, the `score`, and the `p_value` of a random network's having any score so high.
    conflations : polars.DataFrame
        The likeliest single nodes: `node`, its `degree`, its neighbours in its two largest camps
        (`camp`, `other_camp`), the `score` and its `p_value`.
    duplicate_precision, conflation_precision : float
        With k errors of that kind planted in this network, the share of the first k candidates
        that were planted. NaN if no node has enough neighbours to plant one.
    planted : tuple of int
        The errors of each kind that those shares rest on.
    null_scores : numpy.ndarray
        For each random network, its highest score of each kind.

    See Also
    --------
    disambiguate : Make one.

    Examples
    --------
    >>> from netogeny import example
    >>> disambiguate(example("karate"), top=2, rng=1).duplicates.height
    2
    """

    view = "disambiguation"

    finding: str
    duplicates: "pl.DataFrame"
    conflations: "pl.DataFrame"
    duplicate_precision: float
    conflation_precision: float
    planted: tuple[int, int]
    null_scores: Floats
    method: str

    @property
    def table(self) -> "pl.DataFrame":
        """Both lists in one table, told apart by its first column, `kind`."""
        import polars as pl

        lists = {"may be one": self.duplicates, "may be two": self.conflations}
        parts = [part.select(pl.lit(kind).alias("kind"), pl.all()) for kind, part in lists.items()]
        return pl.concat(parts, how="diagonal")


def disambiguate(
    graph: GraphLike,
    *,
    top: int = 50,
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Disambiguation:
    """List the pairs of nodes that may be one, and the nodes that may be two.

    A pair may be one node under two names if the two are not linked, and yet share many more
    neighbours than their degrees explain. A node may be two under one name if its neighbours lie
    in two communities that hardly link otherwise. Rivals with the same customers, and true
    brokers, look the same, so these are candidates to check and never corrections. To say how far
    the lists can be trusted, errors are planted in the network and sought in the same way.

    Parameters
    ----------
    graph : Graph or graph-like
        The network, with at most 10^9 paths of two edges, which the time grows with. Loops,
        repeated edges, direction, weights and the spelling of labels are ignored.
    top : int, default 50
        The most candidates to list of each kind.
    samples : int, optional
        Random networks with the same degrees to draw. The default is 19, the fewest that can give
        a p-value of 0.05.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to draw them, in place of the local threads.

    Returns
    -------
    Disambiguation
        The finding, the two lists, and their precision on planted errors.

    Raises
    ------
    NotApplicableError
        If the network has no edge, or is past the limit.

    See Also
    --------
    predict_links : Take an overlap as a sign of a missing link instead.

    Examples
    --------
    >>> from netogeny import ErdosRenyi
    >>> edges = ErdosRenyi(200, c=8).sample(rng=1).edges
    >>> with_a_copy_of_7 = np.vstack([edges, np.where(edges == 7, 200, edges)])
    >>> disambiguate(Graph.from_edges(with_a_copy_of_7), rng=1).duplicates.row(0)[:2]
    ('7', '200')
    """
    graph, top = with_sides(graph).simple, Whole(1)("top", top)
    samples = ENOUGH_TO_RANK if samples is None else Whole(1, 10**6)("samples", samples)
    _require_affordable(graph)
    own, others, planting = as_generator(rng).spawn(3)
    pairs, nodes = duplicates(graph), conflations(graph, own)
    null = Configuration(start=graph)
    highest = np.array(measure_nulls(null, _highest_scores, samples, others, executor))
    trials = replicate(
        partial(trial, graph),
        affordable(_TRIAL_EDGES, graph.n_edges, 1, _MOST_TRIALS),
        planting,
        executor=executor,
        label="Planting errors",
        memory=_trial_bytes(graph),
    )
    pairs_found, split, nodes_found, merged = np.sum(trials, axis=0).tolist()
    precisions = ratio(pairs_found, split), ratio(nodes_found, merged)
    k, names = graph.degrees, distinct_names(graph)
    (u, v), w = pairs.nodes[:top].T, nodes.nodes[:top, 0]
    of_pairs = {"degree": k[u], "other_degree": k[v], "shared": pairs.counts[:top]}
    of_nodes = {"degree": k[w], "camp": nodes.counts[:top, 0], "other_camp": nodes.counts[:top, 1]}
    return Disambiguation(
        _finding(pairs, nodes, highest, precisions, graph, null.description),
        _table({"node": names[u], "other": names[v]}, of_pairs, pairs.score[:top], highest[:, 0]),
        _table({"node": names[w]}, of_nodes, nodes.score[:top], highest[:, 1]),
        *precisions,
        (split, merged),
        highest,
        "Unlinked pairs were scored by the likelihood ratio of their shared neighbours, and nodes "
        "by how little the two Leiden communities of most of their neighbours link otherwise. A "
        f"p-value compares a score with the highest in each of {samples:,} {null.description}. "
        f"Precision was measured on {counted(split, 'node')} split in two, with half their edges "
        f"kept by both, and on {counted(merged, 'random pair')} merged, 5% of nodes at a time.",
    )


def _require_affordable(graph: Graph) -> None:
    if not graph.n_edges:
        raise NotApplicableError("disambiguation needs an edge, and the network has none")
    if (paths := int(graph.degrees @ (graph.degrees - 1)) // 2) > MAX_PATHS:
        raise TooLargeError(
            f"disambiguation takes at most {MAX_PATHS:,} paths of two edges, and the network has "
            f"{paths:,}; drop its largest hubs"
        )
    require_memory(_trial_bytes(graph), f"disambiguating {graph.n_edges:,} edges")


def _trial_bytes(graph: Graph) -> float:
    """A trial holds two altered copies of the graph, and the scores and communities of each."""
    return 6 * graph_bytes(graph.n_nodes, graph.n_edges)


def _highest_scores(graph: Graph, rng: np.random.Generator) -> tuple[float, float]:
    return duplicates(graph).score.max(initial=0), conflations(graph, rng).score.max(initial=0)


def _table(
    labels: dict[str, Array], counts: dict[str, Array], score: Floats, highest: Floats
) -> "pl.DataFrame":
    import polars as pl

    texts = {
        name: pl.Series(list(map(str, values.tolist())), dtype=pl.String)
        for name, values in labels.items()
    }
    return pl.DataFrame({**texts, **counts, "score": score, "p_value": _p_values(score, highest)})


def _p_values(score: Floats, highest: Floats) -> Floats:
    """Give the Monte Carlo chance that a random network's highest score reaches each of these."""
    reached = len(highest) - np.sort(highest).searchsorted(score * (1 - ROUNDING))
    return (1 + reached) / (1 + len(highest))


def _finding(
    pairs: Suspects,
    nodes: Suspects,
    highest: Floats,
    precisions: tuple[float, float],
    graph: Graph,
    against: str,
) -> str:
    def clause(suspects: Suspects, nulls: Floats, noun: str, doubt: str) -> str:
        count = int(np.count_nonzero(_p_values(suspects.score, nulls) <= LEVEL))
        if not count:
            return f"no {noun} stands out as possibly {doubt}"
        first = " and ".join(display_names(graph, suspects.nodes[0]))
        return f"{counted(count, noun)} could be {doubt} ({'above all, ' * (count > 1)}{first})"

    if len(highest) < ENOUGH_TO_RANK:
        return f"Too few {against} were drawn for any candidate to stand out; it takes 19."
    shares = [
        f"{percent(share)} of the {errors}"
        for share, errors in zip(precisions, ("duplicates", "mergers"), strict=True)
        if not np.isnan(share)
    ]
    tested = f" Of errors planted as a test, {' and '.join(shares)} topped their list."
    return (
        f"Against {against}, {clause(pairs, highest[:, 0], 'pair', 'one node')}, and "
        f"{clause(nodes, highest[:, 1], 'node', 'two')}. True nodes can look the same, so check "
        f"any candidate by hand.{tested if shares else ''}"
    )
