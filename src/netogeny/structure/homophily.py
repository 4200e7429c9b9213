"""Whether linked nodes are alike: the assortativity of an attribute, with a permutation test."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from netogeny.core.checks import OneOf, Whole
from netogeny.core.draws import stream_key, uniform
from netogeny.core.export import series
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.parallel import parallel_map
from netogeny.core.phrases import counted, listed, number
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import LEVEL, affordable, ratio, standing
from netogeny.core.types import Array, Floats, GraphLike, Int32s, Int64s, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.node_values import NodeValues, categories, is_known, node_values
from netogeny.structure.attributes import Kind, as_numbers, kind_of, telling_attributes, with_dates

if TYPE_CHECKING:
    import polars as pl

Verdict = Literal["strong", "moderate", "weak", "none", "heterophily", "undefined"]

# The nodes and edges visited by all default permutations, and the least and most of them.
_BUDGET, _FEWEST, _MOST = 200_000_000, 99, 999
_VISITS_PER_TASK = 2_000_000
_MODERATE, _STRONG = 0.1, 0.3
_MOST_ROWS, _BINS = 1000, 12


@dataclass(frozen=True)
class Homophily(Result):
    """How alike the two ends of an edge are, against the same values shuffled among the nodes.

    Attributes
    ----------
    assortativity
        Newman's r: 1 if edges join equal values only, about 0 by chance, below 0 if unlike values.
    verdict
        "none" unless the two-sided `p_value` is at most 0.05. Then "heterophily" if r is below
        `null_mean`; "weak" if above by under 0.1, "moderate" under 0.3, and "strong" from there.
    same, same_expected
        For categories, the share of edges inside one, and the share that the degrees would give.
    nodes, edges, missing_nodes, edges_left_out
        What was used, the nodes with no value, and the edges at those nodes.
    table
        For up to 1,000 categories, most nodes first: `value`, `nodes`, the share of neighbours
        that are the `same`, and the share `expected`. For numbers, in bins: the mean `value` of
        the edge ends, `nodes`, and the mean value of their `neighbours`. Dates are days from 1970.
    """

    view = "homophily"

    finding: str
    attribute: str
    kind: Kind
    verdict: Verdict
    assortativity: float
    null_mean: float
    null_sd: float
    z: float
    p_value: float
    permutations: int
    same: float
    same_expected: float
    nodes: int
    edges: int
    missing_nodes: int
    edges_left_out: int
    table: "pl.DataFrame"
    method: str
    null_assortativities: Floats = field(repr=False)


def homophily(
    graph: GraphLike,
    attribute: NodeValues = None,
    *,
    kind: Kind | None = None,
    permutations: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Homophily:
    """Measure whether edges join nodes with like values, and test it by shuffling the values.

    Nodes with no value (None, NaN or empty text) are left out with their edges. In a bipartite
    network, values are shuffled within each side. Takes O(permutations * (n + E)) time.

    Parameters
    ----------
    attribute
        The name of a node attribute, one value a node, or a mapping from labels to values. It may
        be left out if the network has only one attribute worth testing.
    kind
        "categorical" or "numeric". By default text is categorical, and so are whole numbers that
        look like codes: 12 or fewer distinct ones, or an unbroken run from 0 or 1.
    permutations
        By default 999, falling to 99 on a network of millions of edges.

    Examples
    --------
    >>> homophily([(0, 1), (1, 2), (3, 4), (4, 5)], list("aaabbb"), rng=1).assortativity
    1.0
    """
    graph = as_graph(graph).simple
    attribute = _only_attribute(graph) if attribute is None else attribute
    name = attribute if isinstance(attribute, str) else "the attribute"
    values = node_values(graph, attribute, "attribute")
    known = is_known(values)
    used, edges, sides = _among(graph, known)
    values = with_dates(values[used])
    kind = kind_of(values) if kind is None else OneOf(("categorical", "numeric"))("kind", kind)
    size = len(used) + len(edges) + 1
    if permutations is None:
        permutations = affordable(_BUDGET, size, _FEWEST, _MOST)
    permutations = Whole(1, 10**7)("permutations", permutations)

    k = np.bincount(edges.ravel(), minlength=len(used)).astype(float)
    if kind == "categorical":
        distinct, codes = categories(values)
        x, groups = codes.astype(float), max(len(distinct), 1)
        table, same, expected = _by_category(edges, k, distinct, codes)
    else:
        x, groups, same, expected = as_numbers(name, values), 0, math.nan, math.nan
        table = _by_value(edges, k, x)
        x = x - x[:1]  # Equal values are then exactly 0, and large ones cannot overflow.
        x /= abs(x).max(initial=0) or 1
    observed = _assortativity(edges, k, x, np.empty(groups)) if len(edges) else math.nan

    count = 0 if math.isnan(observed) else permutations
    step, key = max(_VISITS_PER_TASK // size, 8), stream_key(as_generator(rng))
    spans = [(first, min(first + step, count)) for first in range(0, count, step)]
    task = partial(_permuted, edges, k, x, groups, sides, key)
    nulls = np.concatenate([[], *parallel_map(task, spans, executor=executor, label="Shuffling")])
    among = standing(observed, nulls)
    verdict = _verdict(observed - among.mean, among.p_value)
    missing = int(np.count_nonzero(~known))
    return Homophily(
        finding=_finding(name, verdict, observed, among.p_value, same, expected, len(edges)),
        attribute=name,
        kind=kind,
        verdict=verdict,
        assortativity=observed,
        null_mean=among.mean,
        null_sd=among.sd,
        z=among.z,
        p_value=among.p_value,
        permutations=count,
        same=same,
        same_expected=expected,
        nodes=len(used),
        edges=len(edges),
        missing_nodes=missing,
        edges_left_out=graph.n_edges - len(edges),
        table=table,
        method=_method(graph, name, kind, count, missing),
        null_assortativities=nulls,
    )


def _only_attribute(graph: Graph) -> str:
    if len(found := telling_attributes(graph)) == 1:
        return found[0]
    if not graph.node_attributes:
        raise ValueError("the network has no node attributes: read it with a table of nodes")
    raise ValueError(f"name the attribute to test: {listed(list(graph.node_attributes), 'or')}")


def _among(graph: Graph, known: Array) -> tuple[Int64s, Int32s, Int64s]:
    """Give the nodes of the edges with two values, those edges, and where each side starts."""
    edges = graph.edges if known.all() else graph.edges[known[graph.edges].all(axis=1)]
    linked = np.zeros(graph.n_nodes, np.bool_)
    linked[edges] = True
    second = np.zeros_like(linked) if graph.sides is None else graph.sides
    first = np.flatnonzero(linked & ~second)
    used = np.append(first, np.flatnonzero(linked & second))
    place = np.zeros(graph.n_nodes, np.int32)
    place[used] = np.arange(len(used))
    return used, place.take(edges), np.array([0, len(first), len(used)])


def _by_category(
    edges: Int32s, k: Floats, distinct: Array, codes: Int32s
) -> tuple["pl.DataFrame", float, float]:
    import polars as pl

    a, b = codes.take(edges).T
    nodes, ends = np.bincount(codes), np.bincount(codes, k)
    inside, share = 2 * np.bincount(a[a == b], minlength=len(nodes)), ends / max(k.sum(), 1)
    rows = np.argsort(-nodes, kind="stable")[:_MOST_ROWS]
    columns = {"nodes": nodes[rows], "same": (inside / ends)[rows], "expected": share[rows]}
    table = pl.DataFrame({"value": series(distinct[rows]), **columns})
    return table, ratio(inside.sum(), k.sum()), ratio((share * ends).sum(), k.sum())


def _by_value(edges: Int32s, k: Floats, x: Floats) -> "pl.DataFrame":
    import polars as pl

    cuts = np.sort(x)[np.arange(1, _BINS) * len(x) // _BINS] if len(x) else x
    bins = categories(cuts.searchsorted(x, "right"))[1]
    ends, far = (
        np.bincount(bins, k),
        np.bincount(bins.take(edges).ravel(), x[edges[:, ::-1]].ravel()),
    )
    value = np.bincount(bins, k * x) / ends
    return pl.DataFrame({"value": value, "nodes": np.bincount(bins), "neighbours": far / ends})


def _verdict(excess: float, p: float) -> Verdict:
    if math.isnan(p):
        return "undefined"
    if p > LEVEL:
        return "none"
    if excess < 0:
        return "heterophily"
    return "strong" if excess >= _STRONG else "moderate" if excess >= _MODERATE else "weak"


def _finding(
    name: str, verdict: Verdict, r: float, p: float, same: float, expected: float, edges: int
) -> str:
    if verdict == "undefined":
        why = (
            "all linked nodes have the same value" if edges else "no edge has a value at both ends"
        )
        return f"Homophily in {name} is undefined: {why}."
    scores = f"assortativity {number(r, 2)} (p = {number(p, 2)})"
    if not math.isnan(same):
        scores = (
            f"{same:.0%} of edges join equal values, against {expected:.0%} by chance; {scores}"
        )
    opening = {
        "none": f"There is no evidence that linked nodes are alike in {name}",
        "heterophily": f"Linked nodes differ in {name} more than by chance",
    }.get(verdict, f"Linked nodes show {verdict} homophily in {name}")
    return f"{opening}: {scores}."


def _method(graph: Graph, name: str, kind: Kind, permutations: int, missing: int) -> str:
    among = "among linked nodes" if graph.sides is None else "within each side"
    left_out = f", leaving out {counted(missing, 'node')} with no value" if missing else ""
    return (
        f"Newman's assortativity coefficient of {name}, taken as {kind}, was compared with "
        f"{counted(permutations, 'permutation')} of the values {among} (two-sided){left_out}."
    )


def _permuted(
    edges: Int32s,
    k: Floats,
    x: Floats,
    groups: int,
    sides: Int64s,
    key: np.uint64,
    span: tuple[int, int],
) -> Floats:
    found = np.empty(span[1] - span[0])
    _permute(edges, k, x.copy(), np.empty(groups), sides, key, span[0] * len(x), found)
    return found


@no_refcounts
@kernel
def _permute(
    edges: Int32s,
    k: Floats,
    x: Floats,
    ends: Floats,
    sides: Int64s,
    key: np.uint64,
    drawn: int,
    found: Floats,
) -> None:
    for turn in range(len(found)):
        for side in range(2):
            first = sides[side]
            for v in range(first, sides[side + 1]):
                u = np.uint64(first + int(uniform(key, drawn + v) * (v - first + 1)))
                x[u], x[np.uint64(v)] = x[np.uint64(v)], x[u]
        drawn += len(x)
        found[turn] = _assortativity(edges, k, x, ends)


@no_refcounts
@kernel
def _assortativity(edges: Int32s, k: Floats, x: Floats, ends: Floats) -> float:
    """Take `x` as codes of ``len(ends)`` categories, or as numbers if there are none."""
    total, squares = 2.0 * len(edges), 0.0
    if len(ends):
        for group in range(len(ends)):
            ends[group] = 0
        for v in range(len(x)):
            ends[np.uint32(x[v])] += k[v]
        for group in range(len(ends)):
            squares += (ends[group] / total) ** 2
        same = 0
        for e in range(len(edges)):
            same += x[np.uint32(edges[e, 0])] == x[np.uint32(edges[e, 1])]
        return (same / len(edges) - squares) / (1 - squares)
    mean = together = 0.0
    for v in range(len(x)):
        mean += k[v] * x[v]
    mean /= total
    for v in range(len(x)):
        squares += k[v] * (x[v] - mean) ** 2
    for e in range(len(edges)):
        together += (x[np.uint32(edges[e, 0])] - mean) * (x[np.uint32(edges[e, 1])] - mean)
    return 2 * together / squares
