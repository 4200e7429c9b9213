"""Whether linked nodes are alike: an attribute's assortativity, against rewired networks."""

import math
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np

from netogeny.core.checks import OneOf, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.export import series
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.phrases import counted, listed, number, p_value_text
from netogeny.core.result import Result
from netogeny.core.significance import LEVEL, Standing, ratio, standing, student_tail
from netogeny.core.types import Array, Floats, GraphLike, Int32s, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.node_values import NodeValues, categories, is_known, node_values
from netogeny.models.rewiring.constraints import Keep
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import ENOUGH_FOR_TWO_SIDES, measure_nulls, null_count
from netogeny.structure.attributes import Kind, as_numbers, kind_of, telling_attributes, with_dates

if TYPE_CHECKING:
    import polars as pl

Verdict = Literal["strong", "moderate", "weak", "none", "heterophily", "undefined"]

_MODERATE, _STRONG = 0.1, 0.3  # Conventions for the excess of assortativity over chance.
_MOST_ROWS, _BINS = 1000, 12  # Of the table, for categories and for numbers.
# What sentences call values that were given without a name.
_UNNAMED = "the attribute"


@dataclass(frozen=True)
class Homophily(Result):
    """How alike the two ends of an edge are, against random networks with the same degrees.

    Attributes
    ----------
    attribute, kind : str
        The attribute's name, and whether it was taken as "categorical" or "numeric".
    assortativity : float
        Newman's r: 1 if edges join equal values only, and below 0 if they join unlike values.
    verdict : str
        "none" unless the two-sided `p_value` is at most 0.05. Then "heterophily" if r is below
        `null_mean`; "weak" if above by under 0.1, "moderate" under 0.3, and "strong" from there.
        It is "undefined" where there is nothing to test, and `finding` says why.
    null_mean, null_sd, z : float
        The mean and standard deviation of r in the random networks, and the z-score among them.
    permutations : int
        The number of random networks.
    same, same_expected : float
        For categories, the share of edges inside one, in this network and in the random ones.
    nodes, edges, missing_nodes, edges_left_out : int
        What was used, the nodes with no value, and the edges at those nodes.
    table : polars.DataFrame
        For up to 1,000 categories, most nodes first: `value`, `nodes`, the share of neighbours
        that are the `same`, and the `expected` share, which is that of all edge ends. For numbers,
        in bins: the mean `value` of the edge ends, `nodes`, and the mean value of their
        `neighbours`. Dates are days from 1970.

    See Also
    --------
    homophily : Gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> ng.homophily(ng.example("karate"), "club", rng=1).verdict
    'strong'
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
    keep: Keep = (),
    permutations: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Homophily:
    """Measure whether edges join nodes with like values, and test it against rewired networks.

    The measure is Newman's assortativity [1]_. In the random networks each node keeps its value
    and its degree, so an attribute that only follows degree shows nothing. Nodes with no value
    (None, NaN or empty text) are left out with their edges.

    Parameters
    ----------
    graph : GraphLike
        The network. Direction and weights are ignored.
    attribute : str, array_like or mapping, optional
        The name of a node attribute, one value a node, or a mapping from labels to values. It may
        be left out if the network has only one attribute worth testing.
    kind : {"categorical", "numeric"}, optional
        By default text is categorical, and so are whole numbers that look like codes: 12 or fewer
        distinct ones, or an unbroken run from 0 or 1.
    keep : str or sequence of str, optional
        What the random networks keep besides degrees; see `rewire`.
    permutations : int, optional
        Random networks to draw. The default is 199, falling to 3 on millions of edges.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to draw them, in place of this process's threads.

    Returns
    -------
    Homophily
        The assortativity, the verdict, and a table by value.

    See Also
    --------
    assortativity : The same measure, of degrees.

    References
    ----------
    .. [1] M. E. J. Newman, Mixing patterns in networks, Phys. Rev. E 67, 026126 (2003).

    Examples
    --------
    >>> homophily([(0, 1), (1, 2), (3, 4), (4, 5)], list("aaabbb"), rng=1).assortativity
    1.0
    """
    graph = as_graph(graph).simple
    values = Attribute(graph, _only_attribute(graph) if attribute is None else attribute, kind)
    null = Configuration(start=graph, keep=keep)
    samples = null_count(null, None)
    if permutations is not None:
        samples = Whole(1, 10**7)("permutations", permutations)
    if math.isnan(values.assortativity(graph)):
        return judge_homophily(values, [], null)
    drawn = measure_nulls(null, values.assortativity, samples, rng, executor)
    return judge_homophily(values, drawn, null)


class Attribute:
    """The values of a network's nodes, as numbers `x`: codes of categories, or NaN if unknown."""

    def __init__(self, graph: Graph, attribute: NodeValues, kind: Kind | None = None) -> None:
        self.name = attribute if isinstance(attribute, str) else _UNNAMED
        values = node_values(graph, attribute, "attribute")
        known = is_known(values)
        self.missing = int(np.count_nonzero(~known))
        known = known & (graph.degrees > 0)
        values = with_dates(values[known])
        self.kind = (
            kind_of(values) if kind is None else OneOf(("categorical", "numeric"))("kind", kind)
        )
        self.x, self.distinct = np.full(graph.n_nodes, np.nan), values[:0]
        if self.kind == "categorical":
            self.distinct, self.x[known] = categories(values)
            self._scaled = self.x
        else:
            self.x[known] = as_numbers(self.name, values)
            # Equal values are then exactly 0, and large ones cannot overflow.
            self._scaled = self.x - self.x[known][:1].sum()
            self._scaled /= abs(self._scaled[known]).max(initial=0) or 1

    def assortativity(self, graph: Graph, rng: Seed = None) -> float:
        """Give Newman's r on any graph with these nodes."""
        return _assortativity(graph.edges, self._scaled, np.zeros(len(self.distinct)))


def judge_homophily(values: Attribute, drawn: Sequence[float], null: Configuration) -> Homophily:
    """Hold an attribute's assortativity against its values in the samples `drawn` from `null`."""
    graph = null.start
    edges = graph.edges[~np.isnan(values.x)[graph.edges].any(axis=1)]
    k = np.bincount(edges.ravel(), minlength=graph.n_nodes)
    used, edges = k > 0, (np.cumsum(k > 0) - 1)[edges]
    among = standing(values.assortativity(graph), drawn)
    if values.kind == "categorical":
        present, codes = np.unique(values.x[used].astype(int), return_inverse=True)
        table, same, squares = _by_category(edges, k[used], values.distinct[present], codes)
        expected = squares + among.mean * (1 - squares)
    else:
        table, same, expected = _by_value(edges, k[used], values.x[used]), math.nan, math.nan
    ranked = among.samples >= ENOUGH_FOR_TWO_SIDES or not among.sd > 0
    p = among.p_value if ranked else float(2 * student_tail(abs(among.z), among.samples))
    because = _undefined_because(among, len(edges), null)
    verdict = "undefined" if because else _verdict(among.observed - among.mean, p)
    test = p_value_text(p, among.samples, two_sided=True)
    scores = f"assortativity {among.observed:z.2f}, against {among.mean:z.2f} by chance ({test})"
    if not math.isnan(same):
        shares = f"{same:.0%} of edges join equal values, against {expected:.0%} by chance"
        scores = f"{shares} (assortativity {among.observed:z.2f}; {test})"
    name = values.name if values.name == _UNNAMED else repr(values.name)
    opening = {
        "none": f"There is no evidence that linked nodes are alike in {name}",
        "heterophily": f"Linked nodes differ in {name} more than their degrees explain",
        "undefined": f"Homophily in {name} is undefined",
    }.get(verdict, f"Linked nodes show {verdict} homophily in {name}")
    left_out = f", leaving out {counted(values.missing, 'node')} with no value"
    return Homophily(
        finding=f"{opening}: {because or scores}.",
        attribute=values.name,
        kind=values.kind,
        verdict=verdict,
        assortativity=among.observed,
        null_mean=among.mean,
        null_sd=among.sd,
        z=among.z,
        p_value=p,
        permutations=len(drawn),
        same=same,
        same_expected=expected,
        nodes=int(used.sum()),
        edges=len(edges),
        missing_nodes=values.missing,
        edges_left_out=graph.n_edges - len(edges),
        table=table,
        method=(
            f"Newman's assortativity coefficient of {name}, taken as {values.kind}, was "
            f"compared with that of {len(drawn):,} {null.description} by a two-sided "
            f"{'Monte Carlo test' if ranked else 't-test'}{left_out * bool(values.missing)}."
        ),
        null_assortativities=np.array(drawn, float),
    )


def _only_attribute(graph: Graph) -> str:
    if len(found := telling_attributes(graph)) == 1:
        return found[0]
    if not graph.node_attributes:
        raise NotApplicableError(
            "the network has no node attributes: read it with a table of nodes"
        )
    raise ValueError(f"name the attribute to test: {listed(list(graph.node_attributes), 'or')}")


def _by_category(
    edges: Array, k: Array, distinct: Array, codes: Array
) -> tuple["pl.DataFrame", float, float]:
    """Give the table, the share of edges inside a category, and the same for random ends."""
    import polars as pl

    a, b = codes.take(edges).T
    nodes, ends = np.bincount(codes), np.bincount(codes, k)
    inside, share = 2 * np.bincount(a[a == b], minlength=len(nodes)), ends / max(k.sum(), 1)
    rows = np.argsort(-nodes, kind="stable")[:_MOST_ROWS]
    columns = {"nodes": nodes[rows], "same": (inside / ends)[rows], "expected": share[rows]}
    table = pl.DataFrame({"value": series(distinct[rows]), **columns})
    return table, ratio(inside.sum(), k.sum()), ratio((share * ends).sum(), k.sum())


def _by_value(edges: Array, k: Array, x: Floats) -> "pl.DataFrame":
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
    if p > LEVEL:
        return "none"
    if excess < 0:
        return "heterophily"
    return "strong" if excess >= _STRONG else "moderate" if excess >= _MODERATE else "weak"


def _undefined_because(among: Standing, edges: int, null: Configuration) -> str | None:
    if math.isnan(among.observed):
        return (
            "all linked nodes have the same value" if edges else "no edge has a value at both ends"
        )
    if among.samples < 2:
        return "it takes two random networks or more to test it"
    if among.sd == 0 and among.p_value == 1:
        same = f"its assortativity of {number(among.observed, 2)} is the same"
        return f"{same} in all {among.samples:,} {null.description}"
    return None


@no_refcounts
@kernel
def _assortativity(edges: Int32s, x: Floats, ends: Floats) -> float:
    """Take `x` as codes of ``len(ends)`` categories, or as numbers if there are none."""
    count = total = same = squares = together = 0.0
    for e in range(len(edges)):
        a, b = x[edges[e, 0]], x[edges[e, 1]]
        if not math.isnan(a + b):
            count += 2
            total += a + b
            same += 2 * (a == b)
            if len(ends):
                ends[int(a)] += 1
                ends[int(b)] += 1
    if len(ends):
        for group in ends:
            squares += (group / count) ** 2
        return (same / count - squares) / (1 - squares)
    for e in range(len(edges)):
        a, b = x[edges[e, 0]] - total / count, x[edges[e, 1]] - total / count
        if not math.isnan(a + b):
            squares += a * a + b * b
            together += 2 * a * b
    return together / squares
