"""What the direction of links adds to what the in- and out-degrees explain."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.phrases import number, percent
from netogeny.core.result import Result
from netogeny.core.types import Array, GraphLike, Seed
from netogeny.measures.degrees import DEGREE_PAIRS, simple_directed
from netogeny.measures.direction import BOW_TIE_PARTS, bow_tie, direction_numbers
from netogeny.models.rewiring.constraints import Keep
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import measure_nulls, null_count
from netogeny.nulls.standings import ROUNDING, described_test, rows_by_measure, standings_table

if TYPE_CHECKING:
    import polars as pl

# A correlation this near the nulls' is not worth a sentence.
_NOTABLE = 0.05
_VERBS = {"out": "send", "in": "receive"}


@dataclass(frozen=True)
class DirectionStructure(Result):
    """A directed network beside random ones with the same in- and out-degrees.

    Attributes
    ----------
    finding, method : str
        The answer, and how it was reached.
    reciprocity : float
        The share of links that are returned.
    table : polars.DataFrame
        One row for each `measure`: reciprocity, the number of strong components, the nodes in
        each part of the bow-tie, and the four assortativities. Beside the `observed` value are
        the nulls' `null_mean` and central 95% (`null_low`, `null_high`), `z`, a `p_value` that
        allows for the number of rows, and a `verdict`.
    parts : numpy.ndarray
        Each node's part of the bow-tie, by name.
    samples : int
        The number of random networks.

    See Also
    --------
    direction_structure : Make one.

    Examples
    --------
    >>> graph = Graph.from_edges([(0, 1), (1, 2), (2, 1), (2, 3)], directed=True)
    >>> direction_structure(graph, rng=1).parts.tolist()
    ['in', 'core', 'core', 'out']
    """

    view = "direction"

    finding: str
    reciprocity: float
    table: "pl.DataFrame"
    parts: Array = field(repr=False)
    samples: int
    method: str


def direction_structure(
    graph: GraphLike,
    *,
    keep: Keep = (),
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> DirectionStructure:
    """Test the reciprocity, bow-tie and degree mixing of a directed network.

    The bow-tie [1]_ has the largest strong component as its core. "in" holds the other nodes
    that reach the core, and "out" those that it reaches. Tubes lead from "in" to "out" around
    the core, tendrils are the rest of the core's weak component, and all other nodes are
    disconnected. A network with no cycle has no core. Each random network takes O(E log E) time.

    Parameters
    ----------
    graph : Graph or graph-like
        A directed network. Loops and repeated links are ignored.
    keep : str or sequence of str, optional
        What the random networks keep besides degrees; see `rewire`. With "mutual", the other
        rows show what reciprocity does not explain.
    samples : int, optional
        Random networks to draw: by default 199, falling to 3 on millions of links.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to draw them, in place of the local threads.

    Returns
    -------
    DirectionStructure
        The finding, a table of the measures, and each node's part of the bow-tie.

    Raises
    ------
    NotApplicableError
        If the network is undirected or has no link.

    See Also
    --------
    reciprocity, assortativity, components : Take one measure, without its null.
    motif_profile : Test the directed patterns of three nodes.

    References
    ----------
    .. [1] A. Broder and others, Computer Networks 33, 309 (2000).

    Examples
    --------
    >>> both_ways = [(v, (v + step) % 20) for v in range(20) for step in (1, -1, 2)]
    >>> found = direction_structure(Graph.from_edges(both_ways, directed=True), rng=1)
    >>> round(found.reciprocity, 2), found.table["verdict"][0]
    (0.67, 'higher')
    """
    graph = simple_directed(graph, "a test of direction")
    if not graph.n_edges:
        raise NotApplicableError("a test of direction needs a link, and the network has none")
    null = Configuration(start=graph, keep=keep)
    samples = null_count(null, samples)
    nulls = measure_nulls(null, _numbers, samples, rng, executor)
    observed = direction_numbers(graph)
    steps = {"reciprocity": 2 / graph.n_edges} | {n: ROUNDING for n in observed if "assort" in n}
    table = standings_table(observed, nulls, [steps.get(name, 1) for name in observed])
    method = (
        "Reciprocity, strong components, the bow-tie and the four directed assortativities were "
        f"compared with {samples:,} {null.description}, in which each node sends and receives as "
        f"many links as before ({described_test(samples)})."
    )
    parts = np.array(BOW_TIE_PARTS, object)[bow_tie(graph)]
    finding = _finding(rows_by_measure(table), graph.n_nodes, null.description)
    return DirectionStructure(finding, observed["reciprocity"], table, parts, samples, method)


def _numbers(graph: Graph, rng: Seed) -> dict[str, float]:
    return direction_numbers(graph)


def _finding(rows: Mapping[str, Mapping[str, Any]], n: int, against: str) -> str:
    returned = rows["reciprocity"]
    if returned["observed"] == 1:
        return "Every link is returned, so direction adds nothing: read the network as undirected."
    share = (
        f"{percent(returned['observed'])} of links are" if returned["observed"] else "No link is"
    )
    relations = {"higher": "more than", "lower": "less than", "typical": "not clearly unlike"}
    sentences = [
        f"{share} returned, which is {relations[returned['verdict']]} the "
        f"{percent(returned['null_mean'])} of {against}.",
        _bow_tie_sentence(rows, n),
        _mixing_sentence(rows),
    ]
    return " ".join(filter(None, sentences))


def _bow_tie_sentence(rows: Mapping[str, Mapping[str, Any]], n: int) -> str:
    core, into, out = (rows[f"bow_tie_{part}"] for part in ("core", "in", "out"))
    chance = percent(core["null_mean"] / n)
    if not core["observed"]:
        theirs = f", where theirs have a core of {chance} of the nodes"
        return f"It has no cycle{theirs if core['verdict'] == 'lower' else ''}."
    if core["observed"] == n:
        return "Every node can reach every other."
    return (
        f"Its strongly connected core holds {percent(core['observed'] / n)} of the nodes "
        f"({chance} in theirs); {percent(into['observed'] / n)} only lead into it, and "
        f"{percent(out['observed'] / n)} are only reached from it."
    )


def _mixing_sentence(rows: Mapping[str, Mapping[str, Any]]) -> str | None:
    """Describe the assortativity that is furthest from the nulls', if any is notable."""
    mixing = {kind: rows[f"assortativity_{kind.replace('-', '_')}"] for kind in DEGREE_PAIRS}
    gaps = {
        kind: row["observed"] - row["null_mean"]
        for kind, row in mixing.items()
        if row["verdict"] in ("higher", "lower")
    }
    kind = max(gaps, key=lambda kind: abs(gaps[kind]), default=None)
    if kind is None or abs(gaps[kind]) < _NOTABLE:
        return None
    tail, head = (_VERBS[word] for word in kind.split("-"))
    return (
        f"Nodes that {tail} many links point to nodes that {head} many "
        f"{'more' if gaps[kind] > 0 else 'less'} often than by chance ({kind} assortativity "
        f"{number(mixing[kind]['observed'], 2)} against {number(mixing[kind]['null_mean'], 2)})."
    )
