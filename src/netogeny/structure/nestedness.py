"""Whether, in a two-mode network, the specialists' partners are among the generalists'."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.limits import graph_bytes
from netogeny.core.parallel import replicate
from netogeny.core.phrases import number, percent
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import ratio
from netogeny.core.types import GraphLike, Int32s, Int64s, Seed
from netogeny.measures.projection import find_sides, with_sides
from netogeny.measures.registry import register_measure
from netogeny.models.rewiring.constraints import Keep, kept_text
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import measure_nulls, null_count
from netogeny.nulls.standings import ROUNDING, described_test, null_columns

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Nestedness(Result):
    """The nestedness of a two-mode network, beside two kinds of random network.

    Attributes
    ----------
    finding, method : str
        The answer, and how it was reached.
    nodf : float
        NODF, from 0 to 100 for perfect nesting.
    table : polars.DataFrame
        A row for each `null`, "same density" and "same degrees": the `observed` NODF, the
        `null_mean` and central 95% (`null_low`, `null_high`), `z`, a `p_value` that allows for
        the two tests, and a `verdict`.
    shape : tuple of int
        The nodes on the first side and on the second.
    cells : numpy.ndarray
        The row and column of each edge in the matrix, with both sorted by falling degree.
    samples : int
        The number of random networks of each kind.

    See Also
    --------
    nestedness : Make one.

    Examples
    --------
    >>> nestedness([("a", "x"), ("a", "y"), ("b", "x")], rng=1).shape
    (2, 2)
    """

    view = "core_periphery"

    finding: str
    nodf: float
    table: "pl.DataFrame"
    shape: tuple[int, int]
    cells: Int64s = field(repr=False)
    samples: int
    method: str


def nestedness(
    graph: GraphLike,
    *,
    keep: Keep = (),
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Nestedness:
    """Measure how nested a two-mode network is, and test what explains it.

    NODF [1]_ takes each pair of nodes on one side, and asks what percentage of the partners of
    the one with fewer are also partners of the other. A pair of equal degrees, or with an
    isolated node, scores 0. NODF is the mean over the pairs of both sides. Uneven degrees alone
    make a network nested [2]_, so it is held against two nulls: one with the same density, and
    one with the same degrees. Each network takes O(E log E) time.

    Parameters
    ----------
    graph : Graph or graph-like
        A bipartite network; see `project` for how its sides are found. Repeated edges, direction
        and weights are ignored.
    keep : str or sequence of str, optional
        What the second null keeps besides degrees; see `rewire`.
    samples : int, optional
        Random networks of each kind: by default 199, falling to 3 on millions of edges.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to draw them, in place of the local threads.

    Returns
    -------
    Nestedness
        The finding, NODF, and a table of the two nulls.

    Raises
    ------
    NotApplicableError
        If the network is not bipartite, or has fewer than two nodes on a side.

    See Also
    --------
    rich_club : Ask whether the hubs of any network keep together.
    project : Link the nodes of one side that share a partner.

    References
    ----------
    .. [1] M. Almeida-Neto, P. Guimarães, P. R. Guimarães Jr, R. D. Loyola and W. Ulrich,
       Oikos 117, 1227 (2008).
    .. [2] C. Payrató-Borràs, L. Hernández and Y. Moreno, Phys. Rev. X 9, 031024 (2019).

    Examples
    --------
    >>> nestedness([("a", "x"), ("a", "y"), ("b", "x")], rng=1).nodf
    100.0
    """
    import polars as pl

    graph, shape = _two_mode(graph)
    null = Configuration(start=graph, keep=keep)
    samples = null_count(null, samples)
    first, second = as_generator(rng).spawn(2)
    scattered = partial(_nodf_at_random, shape, graph.n_edges)
    memory = 2 * graph_bytes(graph.n_nodes, graph.n_edges)
    nulls = [
        replicate(scattered, samples, first, executor=executor, memory=memory),
        measure_nulls(null, partial(_nodf_of, shape), samples, second, executor),
    ]
    observed = _nodf(graph.edges, shape)
    columns = null_columns([observed] * 2, np.transpose(nulls), ROUNDING)
    kept = kept_text(null.keep)
    table = pl.DataFrame(
        {"null": ["same density", f"same {kept}"], "observed": observed, **columns}
    )
    method = (
        f"Nestedness (NODF) was compared with {samples:,} random bipartite networks with the same "
        f"number of edges, and as many with the same {kept} ({described_test(samples)})."
    )
    finding = _finding(observed, kept, *table.iter_rows(named=True))
    return Nestedness(finding, observed, table, shape, _sorted_cells(graph), samples, method)


@register_measure("nestedness", "nestedness (NODF)")
def nodf(graph: Graph) -> float:
    """Give NODF, or NaN for a graph that is not bipartite."""
    try:
        graph, shape = _two_mode(graph)
    except NotApplicableError:
        return math.nan
    return _nodf(graph.edges, shape)


def _two_mode(given: GraphLike) -> tuple[Graph, tuple[int, int]]:
    """Give the simple graph with its sides set, and their sizes."""
    graph = with_sides(given)
    sides = find_sides(graph, "nestedness")
    second = int(np.count_nonzero(sides))
    if min(shape := (graph.n_nodes - second, second)) < 2:
        raise NotApplicableError("nestedness needs at least two nodes on each side")
    return graph.simple if graph.sides is not None else replace(graph.simple, sides=sides), shape


def _nodf(edges: Int32s, shape: tuple[int, int]) -> float:
    """Sum the overlaps partner by partner, which spares a pass over all pairs.

    A partner of a node of degree k adds 1/k for each of its other neighbours of higher degree.
    Sorted by partner and then by falling degree, those are the entries before the run of k.
    """
    keys = np.empty(2 * len(edges), np.int64)
    _pack(frozen(edges), np.zeros(sum(shape), np.int32), keys)
    keys.sort()
    overlap = _sum_overlaps(keys)
    # Rounded, so that perfect nesting is 100 and no more.
    return round(float(100 * overlap / sum(n * (n - 1) // 2 for n in shape)), 9)


def _nodf_of(shape: tuple[int, int], graph: Graph, rng: Seed) -> float:
    return _nodf(graph.edges, shape)


def _nodf_at_random(shape: tuple[int, int], edges: int, rng: np.random.Generator) -> float:
    """Give the NODF of a matrix whose filled cells are chosen uniformly."""
    cells = rng.choice(shape[0] * shape[1], edges, replace=False, shuffle=False)
    ends = np.empty((edges, 2), np.int32)
    np.divmod(cells, shape[1], out=(ends[:, 0], ends[:, 1]), casting="unsafe")
    ends[:, 1] += shape[0]
    return _nodf(ends, shape)


def _sorted_cells(graph: Graph) -> Int64s:
    sides, place = np.asarray(graph.sides), np.empty(graph.n_nodes, np.int64)
    for nodes in np.flatnonzero(~sides), np.flatnonzero(sides):
        place[nodes[np.argsort(-graph.degrees[nodes], kind="stable")]] = np.arange(len(nodes))
    return place[np.where(sides[graph.edges[:, :1]], graph.edges[:, ::-1], graph.edges)]


def _finding(observed: float, kept: str, density: dict[str, Any], degrees: dict[str, Any]) -> str:
    relations = {"higher": "more nested than", "lower": "less nested than"}
    opening = (
        f"The network is {relations.get(density['verdict'], 'not clearly more nested than')} "
        f"random ones of the same density (NODF {number(observed, 3)} against "
        f"{number(density['null_mean'], 3)})"
    )
    theirs = f"random networks with the same {kept} ({number(degrees['null_mean'], 3)})"
    if degrees["verdict"] == density["verdict"] == "higher":
        explained = ratio(
            *(value - density["null_mean"] for value in (degrees["null_mean"], observed))
        )
        share = (
            f"Its {kept} explain {percent(explained)} of that, but it" if explained > 0 else "It"
        )
        return f"{opening}. {share} is also more nested than {theirs}."
    if degrees["verdict"] in relations:
        link = "and" if degrees["verdict"] == density["verdict"] else "but"
        return f"{opening}, {link} {relations[degrees['verdict']]} {theirs}."
    if density["verdict"] in relations:
        return f"{opening}, but its {kept} explain that: it does not clearly differ from {theirs}."
    return f"{opening}, or than {theirs}."


@kernel
def _pack(edges: Int32s, degree: Int32s, keys: Int64s) -> None:
    """Write each end of each edge as a key: its partner times 2^32, less its own degree."""
    for e in range(len(edges)):
        degree[edges[e, 0]] += 1
        degree[edges[e, 1]] += 1
    for e in range(len(edges)):
        for end in range(2):
            keys[2 * e + end] = (np.int64(edges[e, 1 - end]) << 32) - degree[edges[e, end]]


@kernel
def _sum_overlaps(keys: Int64s) -> float:
    total, first, run = 0.0, 0, 0
    for i in range(1, len(keys)):
        first = first if keys[i] >> 32 == keys[i - 1] >> 32 else i
        run = run if keys[i] == keys[i - 1] else i
        total += (run - first) / (-keys[i] & 0xFFFFFFFF)
    return total
