"""What the placing of the weights adds to the edges and the weights' own distribution."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.checks import Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.parallel import replicate
from netogeny.core.phrases import number, percent, with_error
from netogeny.core.primitives.draws import shuffled
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import affordable, ratio
from netogeny.core.types import Floats, GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import sums_at_nodes
from netogeny.measures.registry import register_measure
from netogeny.measures.subgraphs.clustering import barrat_clustering
from netogeny.measures.weighted_adjacency import weighted_simple
from netogeny.nulls.standings import ROUNDING, described_test, rows_by_measure, standings_table
from netogeny.tails.sample import tally
from netogeny.tails.verdict import ScaleFree, judge
from netogeny.weighted.disparity import backbone_share, mean_disparity
from netogeny.weighted.strengths import (
    gini,
    required_weights,
    strength_by_degree,
    strength_exponent,
)

if TYPE_CHECKING:
    import polars as pl

# In visits, about 10^9 a second: all default shuffles together, and one for each node or edge.
_WORK, _VISITS = 6e8, 40
# A measure within this factor of the shuffles' may be significant, but is not worth a sentence.
_NOTABLE = 1.02
# The relative error of a weight that a file gives to five digits.
_ROUNDED = 1e-4


def _mean_clustering(graph: Graph, weights: Floats, strength: Floats) -> float:
    return ratio(np.fmax(barrat_clustering(graph, weights, strength), 0).sum(), graph.n_nodes)


# Each measure's title, and its function of a simple graph, the weights and the strengths.
_MEASURES: dict[str, tuple[str, Callable[[Graph, Floats, Floats], float]]] = {
    "strength_exponent": (
        "exponent of strength against degree",
        lambda graph, weights, strength: strength_exponent(graph.degrees, strength)[0],
    ),
    "strength_gini": ("Gini of strengths", lambda graph, weights, strength: gini(strength)),
    "weighted_clustering": ("weighted clustering", _mean_clustering),
    "disparity": ("disparity", mean_disparity),
    "backbone_share": ("share of edges in backbone", backbone_share),
}


@dataclass(frozen=True)
class WeightStructure(Result):
    """A weighted network beside copies of itself whose weights are shuffled over the edges.

    Attributes
    ----------
    finding, method : str
        The answer, and how it was reached.
    weight : str
        The edge attribute that was used.
    exponent, exponent_error : float
        β in mean strength ∝ degree^β, and its standard error.
    table : polars.DataFrame
        One row for each `measure` that `weight_structure` lists. Beside the `observed` value are
        the shuffles' `null_mean` and central 95% (`null_low`, `null_high`), `z`, a `p_value` that
        allows for the number of rows, and a `verdict`.
    by_degree : polars.DataFrame
        For each `degree`, its `nodes`, their mean `strength`, and that `expected` of shuffles.
    tail : ScaleFree
        The verdict on the tail of the strengths.
    strengths, shuffled_strengths : numpy.ndarray
        Each node's strength, and its strength in one shuffle.
    samples : int
        The number of shuffles.

    See Also
    --------
    weight_structure : Make one.

    Examples
    --------
    >>> from netogeny import example
    >>> weight_structure(example("karate"), rng=1).by_degree.columns
    ['degree', 'nodes', 'strength', 'expected']
    """

    view = "weights"

    finding: str
    weight: str
    exponent: float
    exponent_error: float
    table: "pl.DataFrame"
    by_degree: "pl.DataFrame"
    tail: ScaleFree
    strengths: Floats = field(repr=False)
    shuffled_strengths: Floats = field(repr=False)
    samples: int
    method: str


def weight_structure(
    graph: GraphLike,
    *,
    weight: str = "weight",
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> WeightStructure:
    """Test where a network's heavy edges lie, against shuffles of its weights over its edges.

    The measures are the `strength_exponent` β, which is above 1 where hubs have heavier edges
    [1]_; the `strength_gini`, or inequality of the strengths; the mean `weighted_clustering` of
    `local_clustering`; the mean `disparity` k Σ (w/s)² of the nodes with two edges or more; and
    the `backbone_share` of edges that `backbone` keeps. Triangles are counted once, and each
    shuffle then takes O(n log n + E) time.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. Loops are dropped, and repeated edges and mutual links add up.
    weight : str, default "weight"
        The edge attribute that holds the strength of each tie, which is never negative.
    samples : int, optional
        Shuffles to draw: by default 199, falling to 4 on millions of edges.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to draw them, in place of the local threads.

    Returns
    -------
    WeightStructure
        The finding, a table of the measures, strength by degree, and the strengths' tail.

    Raises
    ------
    NotApplicableError
        If the network has no weights, or they are all equal, or some are negative.

    See Also
    --------
    strengths, backbone : Get the nodes' strengths, or the backbone as a graph.
    balance : Test the signs of a network that has negative weights.
    compare : Hold the same measures against other nulls, such as one that keeps the strengths.

    References
    ----------
    .. [1] A. Barrat, M. Barthélemy, R. Pastor-Satorras and A. Vespignani, PNAS 101, 3747 (2004).

    Examples
    --------
    >>> from netogeny import example
    >>> round(weight_structure(example("les-miserables"), rng=1).exponent, 1)
    1.4
    """
    import polars as pl

    graph, rng = as_graph(graph), as_generator(rng)
    if (required_weights(graph, weight, "a test of weights") < 0).any():
        raise NotApplicableError(
            f"{weight!r} is negative on some edges, and a strength cannot be; `balance` tests signs"
        )
    counts = weight == "weight" and graph.provenance.weight_is_count
    source = "how often each edge is listed" if counts else f"the attribute {weight}"
    source += ", summed over the two directions" if graph.directed else ""
    graph = weighted_simple(graph, weight)
    weights = graph.edge_attributes[weight]
    if not graph.n_edges or weights.min() == weights.max():
        raise NotApplicableError(f"no two edges differ in {weight!r}, so the weights add nothing")
    if samples is None:
        samples = affordable(_WORK, _VISITS * (graph.n_nodes + graph.n_edges), 4, 199)
    samples = Whole(2, 10**6)("samples", samples)
    observed, strength = _numbers(graph, weights), sums_at_nodes(graph, weights)
    shuffle = partial(_shuffled_numbers, graph, weights)
    nulls = replicate(shuffle, samples, rng, executor=executor, memory=40 * graph.n_edges)
    steps = [1 / graph.n_edges if key == "backbone_share" else ROUNDING for key in observed]
    table = standings_table(observed, nulls, steps)
    exponent, error = strength_exponent(graph.degrees, strength)
    k, nodes, mean = strength_by_degree(graph.degrees, strength)
    return WeightStructure(
        finding=_finding(rows_by_measure(table), error),
        weight=weight,
        exponent=exponent,
        exponent_error=error,
        table=table,
        by_degree=pl.DataFrame(
            {"degree": k, "nodes": nodes, "strength": mean, "expected": k * weights.mean()}
        ),
        tail=judge(replace(tally(_unrounded(strength)), noun="strength")),
        strengths=strength,
        shuffled_strengths=sums_at_nodes(graph, shuffled(weights, rng)),
        samples=samples,
        method=(
            f"The weights ({source}) were taken as strengths of ties, and compared with "
            f"{samples:,} shuffles of them over the same edges ({described_test(samples)})."
        ),
    )


def _unrounded(strength: Floats) -> Floats:
    """Restore whole numbers that rounded shares such as 0.333333 only nearly add up to."""
    whole = strength.round()
    return whole if np.allclose(strength, whole, rtol=_ROUNDED, atol=0) else strength


def _numbers(graph: Graph, weights: Floats) -> dict[str, float]:
    strength = sums_at_nodes(graph, weights)
    return {name: take(graph, weights, strength) for name, (_, take) in _MEASURES.items()}


def _shuffled_numbers(graph: Graph, weights: Floats, rng: np.random.Generator) -> dict[str, float]:
    return _numbers(graph, shuffled(weights, rng))


def _one_number(name: str, graph: Graph, *, weight: str = "weight") -> float:
    graph = weighted_simple(graph, weight)
    weights = graph.edge_attributes[weight]
    return _MEASURES[name][1](graph, weights, sums_at_nodes(graph, weights))


for _name, (_title, _) in _MEASURES.items():
    register_measure(_name, _title)(partial(_one_number, _name))


def _finding(rows: Mapping[str, Mapping[str, Any]], error: float) -> str:
    def departs(name: str) -> str | None:
        row = rows[name]
        low, high = sorted((row["observed"], row["null_mean"]))
        marked = row["verdict"] in ("higher", "lower") and high > _NOTABLE * low
        return row["verdict"] if marked else None

    def values(name: str) -> str:
        return f"{number(rows[name]['observed'], 3)} against {number(rows[name]['null_mean'], 3)}"

    sentences = []
    if side := departs("strength_exponent"):
        beta = rows["strength_exponent"]
        sentences.append(
            f"Hubs have {'heavier' if side == 'higher' else 'lighter'} edges than other nodes: "
            f"strength grows as degree to the power {with_error(beta['observed'], error)}, against "
            f"{number(beta['null_mean'], 3)} with the weights shuffled."
        )
    elif side := departs("strength_gini"):
        sentences.append(
            f"Strengths are {'more' if side == 'higher' else 'less'} unequal than with the weights "
            f"shuffled (Gini coefficient {values('strength_gini')})."
        )
    if side := departs("weighted_clustering"):
        sentences.append(
            f"A node's heavy edges lie {'within' if side == 'higher' else 'outside'} its triangles "
            f"more than by chance (weighted clustering {values('weighted_clustering')})."
        )
    if side := departs("disparity"):
        sentences.append(
            f"The edges of one node are {'less' if side == 'higher' else 'more'} alike in weight "
            f"than by chance (disparity {values('disparity')})."
        )
    kept = rows["backbone_share"]
    return " ".join(
        [
            *(sentences or ["No marked pattern is found in where the heavy edges lie."]),
            f"The disparity backbone keeps {percent(kept['observed'])} of the edges, and "
            f"{percent(kept['null_mean'])} with the weights shuffled.",
        ]
    )
