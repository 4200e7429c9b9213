"""Whether the triangles of a signed network are balanced more often than by chance."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.checks import Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.parallel import replicate
from netogeny.core.phrases import counted, p_value_text
from netogeny.core.result import Result
from netogeny.core.significance import affordable, ratio
from netogeny.core.types import Floats, GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.registry import register_measure
from netogeny.measures.subgraphs.triangles import edge_triangles, sums_over_triangles
from netogeny.measures.weighted_adjacency import weighted_simple
from netogeny.nulls.standings import described_test, null_columns
from netogeny.weighted.strengths import required_weights

if TYPE_CHECKING:
    import polars as pl

_KINDS = ("+ + +", "+ + -", "+ - -", "- - -")
# In visits, about 10^9 a second: all default shuffles together, and one for each edge or triangle.
_WORK, _VISITS_AN_EDGE, _VISITS_A_TRIANGLE = 6e8, 100, 20


@dataclass(frozen=True)
class Balance(Result):
    """The triangles of a signed network, beside those of copies whose signs are shuffled.

    Attributes
    ----------
    finding, method : str
        The answer, and how it was reached.
    balanced, null_balanced : float
        The share of triangles with no negative edge or two, and its mean over the shuffles.
    p_value : float
        Two-sided, for that share, allowing for all five rows of `table`.
    triangles : int
        The number of triangles.
    negative : float
        The share of edges that are negative.
    table : polars.DataFrame
        One row for each kind of `triangle`, by its signs, and one for the "balanced" kinds
        together. Beside the `count` are the shuffles' `null_mean` and central 95% (`null_low`,
        `null_high`), `z`, a `p_value` and a `verdict`.
    samples : int
        The number of shuffles.

    See Also
    --------
    balance : Make one.

    Examples
    --------
    >>> feud = Graph.from_edges([(0, 1), (1, 2), (2, 0)], edge_attributes={"weight": [1, -1, -1]})
    >>> balance(feud, rng=1).table["count"].to_list()
    [0, 0, 1, 0, 1]
    """

    view = "weights"

    finding: str
    balanced: float
    null_balanced: float
    p_value: float
    triangles: int
    negative: float
    table: "pl.DataFrame"
    samples: int
    method: str


def balance(
    graph: GraphLike,
    *,
    weight: str = "weight",
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Balance:
    """Test whether the triangles of a signed network are balanced more often than by chance.

    A triangle is balanced if its signs multiply to a positive one [1]_: three friends, or two
    with a common enemy. The null shuffles signs among edges that lie in equally many triangles.
    A plain shuffle [2]_ would find balance wherever negative edges merely avoid triangles. Each
    shuffle takes as long as counting the triangles.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. The weights of repeated edges and of mutual links add up, and an edge whose
        weight is then 0 is left out.
    weight : str, default "weight"
        The edge attribute whose sign is taken.
    samples : int, optional
        Shuffles to draw: by default 199, falling to 4 on millions of edges.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to draw them, in place of the local threads.

    Returns
    -------
    Balance
        The finding, the share of balanced triangles, and a table of the four kinds.

    Raises
    ------
    NotApplicableError
        If the network lacks edges of either sign, or has no triangle.

    See Also
    --------
    weight_structure : Test weights that are never negative.

    References
    ----------
    .. [1] D. Cartwright and F. Harary, Psychol. Rev. 63, 277 (1956).
    .. [2] J. Leskovec, D. Huttenlocher and J. Kleinberg, Proc. CHI, 1361 (2010).

    Examples
    --------
    >>> pairs = [(u, v) for u in range(10) for v in range(u)]
    >>> signs = [1 if u % 2 == v % 2 else -1 for u, v in pairs]
    >>> camps = balance(Graph.from_edges(pairs, edge_attributes={"weight": signs}), rng=1)
    >>> camps.balanced, camps.p_value
    (1.0, 0.005)
    """
    import polars as pl

    required_weights(graph := as_graph(graph), weight, "balance")
    graph, signs = _signed(graph, weight)
    if len(np.unique(signs)) < 2:
        raise NotApplicableError(f"balance needs both signs, and {weight!r} does not have both")
    observed, negative = _census(graph, signs), float(np.mean(signs < 0))
    if not (triangles := int(observed[:4].sum())):
        raise NotApplicableError("balance needs a triangle, and the network has none")
    closed = edge_triangles(graph) > 0
    graph, signs = graph.with_edges_at(closed), signs[closed]
    if samples is None:
        each = _VISITS_AN_EDGE * graph.n_edges + _VISITS_A_TRIANGLE * triangles
        samples = affordable(_WORK, each, 4, 199)
    samples = Whole(2, 10**6)("samples", samples)
    shuffle = partial(_shuffled_census, graph, signs)
    nulls = replicate(shuffle, samples, rng, executor=executor, memory=64 * graph.n_edges)
    counts = {"triangle": [*_KINDS, "balanced"], "count": observed.astype(np.int64)}
    table = pl.DataFrame(counts | null_columns(observed, nulls, 1))
    rows = list(table.iter_rows(named=True))
    return Balance(
        finding=_finding(rows, triangles, samples),
        balanced=rows[-1]["count"] / triangles,
        null_balanced=rows[-1]["null_mean"] / triangles,
        p_value=rows[-1]["p_value"],
        triangles=triangles,
        negative=negative,
        table=table,
        samples=samples,
        method=(
            f"Triangles were counted by the signs of their edges ({weight}, summed over each pair "
            f"of nodes) and compared with {samples:,} shuffles of the signs among edges that lie "
            f"in equally many triangles ({described_test(samples)})."
        ),
    )


@register_measure("balance", "share of triangles balanced")
def balanced_share(graph: Graph, *, weight: str = "weight") -> float:
    """Give the share of triangles with no negative edge or two, or NaN if there is no triangle."""
    counts = _census(*_signed(graph, weight))
    return ratio(counts[-1], counts[:4].sum())


def shuffled_within(values: Floats, strata: Floats, rng: np.random.Generator) -> Floats:
    """Shuffle `values` uniformly among the places that have the same whole number in `strata`."""
    shuffled = np.empty_like(values)
    shuffled[np.argsort(strata + rng.random(len(strata)) / 2)] = values[np.argsort(strata)]
    return shuffled


def _signed(graph: Graph, name: str) -> tuple[Graph, Floats]:
    graph = weighted_simple(graph, name, "signed")
    signs = np.sign(graph.edge_attributes[name])
    return graph.with_edges_at(signs != 0), signs[signs != 0]


def _census(graph: Graph, signs: Floats) -> Floats:
    """Count the triangles with 0 to 3 negative edges, and then the balanced ones."""
    # Of an edge's triangles, these have two other edges of one sign, and of opposite signs.
    total, difference = edge_triangles(graph), sums_over_triangles(graph, signs)
    alike, unlike = (total + difference) / 2, (total - difference) / 2
    # A triangle with mixed signs has two edges whose others are unlike, and one whose are alike.
    one, two = unlike[signs > 0].sum() / 2, unlike[signs < 0].sum() / 2
    none, three = (alike[signs > 0].sum() - two) / 3, (alike[signs < 0].sum() - one) / 3
    return np.array([none, one, two, three, none + two])


def _shuffled_census(graph: Graph, signs: Floats, rng: np.random.Generator) -> Floats:
    return _census(graph, shuffled_within(signs, edge_triangles(graph), rng))


def _finding(rows: list[dict[str, Any]], triangles: int, samples: int) -> str:
    *_, hostile, balanced = rows
    relation = {"higher": "more", "lower": "less"}.get(balanced["verdict"], "not clearly more")
    finding = (
        f"The network is {relation} balanced than with its signs shuffled: "
        f"{balanced['count'] / triangles:.1%} of {counted(triangles, 'triangle')} have no negative "
        f"edge or two, against {balanced['null_mean'] / triangles:.1%} "
        f"({p_value_text(balanced['p_value'], samples)})."
    )
    if balanced["verdict"] == hostile["verdict"] == "higher":
        finding += " Triangles of three negative edges are also in excess (weak balance)."
    return finding
