"""The nodes that are more central than their degrees explain."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.centrality.excess import FLAG_LEVEL, DegreeClasses, excesses
from netogeny.centrality.scoring import CENTRALITIES, Scoring
from netogeny.centrality.wording import finding, method
from netogeny.core.checks import Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.export import distinct_names, series
from netogeny.core.graph import Graph
from netogeny.core.primitives.lanes import WIDTH
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import affordable
from netogeny.core.types import Array, Floats, GraphLike, Seed
from netogeny.measures.degrees import degrees
from netogeny.measures.node_values import NodeValues, as_partition, display_names
from netogeny.measures.paths.sources import SOURCES
from netogeny.measures.projection import with_sides
from netogeny.models.rewiring.constraints import Keep, checked_keep
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import ENOUGH_FOR_TWO_SIDES, measure_nulls
from netogeny.nulls.runs import sampling_cost

if TYPE_CHECKING:
    import polars as pl

# Default budgets in visits, for the random graphs together and again for exact values: about ten
# seconds of one core, and one second as a section of `analyze`.
_WORK, _BRIEF_WORK = 1e10, 1e9
_FEWEST_SAMPLES, _MOST_SAMPLES = 3, 99
# As a network grows, the test gives up sources until it has the first number, then random graphs
# until it has the second, and then sources again until it has the third.
_AMPLE_SOURCES, _AMPLE_SAMPLES, _FEWEST_SOURCES = 1024, 7, 64
_LEADERS = 10  # The rows of `leaders` for each centrality.


@dataclass(frozen=True)
class KeyNodes(Result):
    """The centralities of a network's nodes, beside what their degrees explain.

    Attributes
    ----------
    nodes : int
        The number of nodes.
    samples : int
        The number of random graphs.
    sources : int or None
        How many sources the values were estimated from, or None if they are exact.
    flagged : dict
        For each centrality that was tested, how many nodes stand out in it.
    leaders : polars.DataFrame
        Up to ten rows for each ``centrality``: the flagged nodes that exceed their ``expected``
        value by most, and then the highest of the rest.
    finding, method : str
        What was found, and how.
    table : polars.DataFrame
        One row for each node: ``id``, ``degree`` and the centrality columns of `node_table`.

    See Also
    --------
    key_nodes : Makes this result.

    Examples
    --------
    >>> key_nodes([(0, 1), (1, 2), (1, 3)], rng=1).leaders["node"][0]
    '1'
    """

    view = "nodes"

    nodes: int
    samples: int
    sources: int | None
    flagged: dict[str, int]
    leaders: "pl.DataFrame"
    finding: str
    method: str
    table: "pl.DataFrame" = field(repr=False)


def key_nodes(
    graph: GraphLike,
    *,
    centralities: str | Sequence[str] = tuple(CENTRALITIES),
    length: str | None = None,
    strength: str | None = None,
    directed: bool = True,
    keep: Keep = (),
    groups: NodeValues | None = None,
    sources: int | None = None,
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> KeyNodes:
    """Name the nodes that are more central than their degrees explain.

    Each node's share of each centrality is held against that of nodes of its degree in random
    graphs with the same degrees. The p-values allow for all the nodes and centralities tested
    [1]_, so a random network has any node flagged about 2.5% of the time.

    Parameters
    ----------
    graph : graph-like
        The network.
    centralities : str or sequence of str
        Any of "betweenness", "closeness", "harmonic", "pagerank" and "eigenvector".
    length : str, optional
        The edge attribute that holds each edge's length, which paths then use.
    strength : str, optional
        In place of `length`, an edge attribute that grows with the tie. Paths use its reciprocal,
        and PageRank and eigenvector centrality use it as it is.
    directed : bool
        Whether to follow the direction of a directed network's edges.
    keep : str or sequence of str, optional
        What the random graphs keep besides degrees; see `rewire`. With "groups", for instance, a
        node is flagged only if the communities do not explain it either.
    groups : str, array_like or mapping, optional
        The groups that ``keep="groups"`` keeps. By default they are communities.
    sources : int, optional
        Estimate from this many random nodes (16 or more); the number of nodes makes all exact. By
        default the values are exact up to some tens of thousands of nodes.
    samples : int, optional
        The number of random graphs: 3 or more, or 0 for no test. The default falls from 99 to 3
        with the size of the network.
    rng : seed or numpy.random.Generator, optional
        The source of randomness.
    executor : concurrent.futures.Executor, optional
        Where to measure the random graphs, in place of the threads of this process.

    Returns
    -------
    KeyNodes
        A finding, the leading nodes, and a table of them all.

    See Also
    --------
    node_table : The same numbers beside each node's attributes, core and community.

    References
    ----------
    .. [1] P. H. Westfall and S. S. Young, Resampling-Based Multiple Testing, Wiley (1993).

    Examples
    --------
    >>> from itertools import combinations
    >>> cliques = [*combinations(range(8), 2), *combinations(range(8, 16), 2)]
    >>> found = key_nodes([*cliques, (0, 16), (16, 8)], centralities="betweenness", rng=1)
    >>> found.table.filter("flagged")["id"].to_list()
    [0, 8, 16]
    """
    scoring = Scoring.of(centralities, length, strength)
    simple = scoring.simple(with_sides(graph), directed)
    null = _null(simple, scoring, keep, groups) if keep or groups is not None else None
    return _key_nodes(simple, scoring, null, sources, samples, _WORK, rng, executor)


def brokers(graph: Graph, null: Configuration, samples: int | None, rng: Seed) -> KeyNodes:
    """Test betweenness alone on the budget of a section of `analyze`, with `null` if it suits.

    Where one graph would use up the budget, it only estimates who has the highest betweenness.
    """
    scoring = Scoring(("betweenness",))
    simple = scoring.simple(graph, directed=True)
    if not simple.n_edges:
        raise NotApplicableError("it has no edges")
    suited = None if simple.directed or graph.projected_from is not None else null
    samples, sources = samples and max(samples, _FEWEST_SAMPLES), None
    if samples is None and scoring.costs(simple)[0] * _FEWEST_SOURCES > _BRIEF_WORK:
        samples, sources = 0, _FEWEST_SOURCES
    return _key_nodes(simple, scoring, suited, sources, samples, _BRIEF_WORK, rng, None)


def _key_nodes(
    graph: Graph,
    scoring: Scoring,
    null: Configuration | None,
    sources: int | None,
    samples: int | None,
    work: float,
    rng: Seed,
    executor: Executor | None,
) -> KeyNodes:
    import polars as pl

    n, (own, again, theirs) = graph.n_nodes, as_generator(rng).spawn(3)
    if not n:
        raise NotApplicableError("the network has no nodes")
    if samples is not None and Whole(0)("samples", samples):
        samples = Whole(_FEWEST_SAMPLES, 10**6)("samples", samples)
    each, besides = scoring.costs(graph)
    tested = _affordable_sources(work, each) if sources is None else SOURCES("sources", sources)
    shown = max(n, tested) if sources is None and each * n <= work else tested
    scores = scoring.scores(graph, shown, own)
    found = {}
    if samples != 0 and graph.n_edges and scores:
        null = null or _null(graph, scoring)
        cost = sampling_cost(null) + besides + each * min(tested, n)
        samples = samples or affordable(work, cost, _FEWEST_SAMPLES, _MOST_SAMPLES)
        classes = DegreeClasses.in_graph(null.start)
        summaries = partial(_summaries, scoring, classes, tested)
        nulls = measure_nulls(null, summaries, samples, theirs, executor)
        # The test is fair only if the network is measured exactly as its random copies are.
        alike = scores if tested >= shown else scoring.scores(graph, tested, again)
        found = excesses(classes, alike, nulls)
    columns: dict[str, Array] = {"id": distinct_names(graph), "degree": degrees(graph)}
    flags = {name: excess.p <= FLAG_LEVEL for name, excess in found.items()}
    expected = {name: found[name].expected_share * scores[name].values.mean() for name in found}
    for name, (values, errors) in scores.items():
        columns |= {name: values} | ({f"{name}_error": errors} if errors.any() else {})
        if name in found:
            with np.errstate(divide="ignore", invalid="ignore"):
                columns[f"{name}_ratio"] = values / expected[name]
            columns |= {f"{name}_z": found[name].z, f"{name}_p": found[name].p}
    if found:
        columns["flagged"] = np.any([*flags.values()], axis=0)
    leaders = _leaders(partial(display_names, graph), columns, scoring.names, expected, flags)
    counts = {name: int(flag.sum()) for name, flag in flags.items()}
    samples, kept = samples if found and samples else 0, null.keep if null else ()
    estimated = any(errors.any() for _, errors in scores.values())
    undefined = [name for name, (values, _) in scores.items() if np.isnan(values).any()]
    return KeyNodes(
        nodes=n,
        samples=samples,
        sources=shown if estimated else None,
        flagged=counts,
        leaders=leaders,
        finding=finding(leaders, counts, n, kept, rough=samples < _AMPLE_SAMPLES),
        method=method(
            graph,
            scoring,
            kept,
            samples,
            shown if estimated else None,
            tested if each and tested < shown else None,
            undefined,
        ),
        table=pl.DataFrame({name: series(column) for name, column in columns.items()}),
    )


def _affordable_sources(work: float, each: float) -> int:
    """Say how many sources each graph can be searched from, at `each` visits for a source."""
    in_all = work / max(each, 1)
    few_graphs = min(in_all / (_AMPLE_SAMPLES + 1), _AMPLE_SOURCES)
    return (
        int(max(in_all / (ENOUGH_FOR_TWO_SIDES + 1), few_graphs, _FEWEST_SOURCES)) // WIDTH * WIDTH
    )


def _null(
    graph: Graph, scoring: Scoring, keep: Keep = (), groups: NodeValues | None = None
) -> Configuration:
    """Leave out what random graphs should not copy: other attributes, and a projection's origin."""
    keep, weight = checked_keep(keep, graph), scoring.length or scoring.strength
    if weight is None and (words := {"strengths", "edges"} & set(keep)):
        raise ValueError(f"keep={words.pop()!r} needs weights, named as length or strength")
    weights = {name: values for name, values in graph.edge_attributes.items() if name == weight}
    return Configuration(
        start=replace(graph, edge_attributes=weights, node_attributes={}, projected_from=None),
        keep=keep,
        weight=weight if "strengths" in keep else None,
        groups=None if groups is None else as_partition(graph, groups),
    )


def _summaries(
    scoring: Scoring, classes: DegreeClasses, sources: int, graph: Graph, rng: np.random.Generator
) -> dict[str, Floats]:
    scores = scoring.scores(graph, sources, rng, rough=True)
    return {name: classes.summary(found.values) for name, found in scores.items()}


def _leaders(
    named: Callable[[Array], list[str]],
    columns: dict[str, Array],
    names: Sequence[str],
    expected: dict[str, Floats],
    flags: dict[str, Array],
) -> "pl.DataFrame":
    import polars as pl

    rows: list[tuple[Any, ...]] = []
    untested = np.full(len(columns["id"]), np.nan)
    for name in names:
        values, flag = columns[name], flags.get(name, untested > 0)
        usual, p = expected.get(name, untested), columns.get(f"{name}_p", untested)
        errors, ratio = columns.get(f"{name}_error", 0 * values), columns.get(f"{name}_ratio", p)
        # Less its error, an estimate does not lead by the luck of one source. Rounding keeps the
        # order of nodes that tie the same on every machine.
        size = (np.where(flag, values - usual, values) - errors).astype(np.float32)
        first = np.lexsort((-size, ~flag))[: 0 if np.isnan(values).any() else _LEADERS]
        parts = first, columns["degree"][first], *(c[first] for c in (values, errors, usual))
        more = ratio[first], p[first], flag[first]
        cells = (part.tolist() for part in (*parts, *more))
        rows += zip([name] * len(first), named(first), *cells, strict=True)
    schema = {"centrality": str, "node": str, "row": int, "degree": int}
    schema |= dict.fromkeys(("value", "error", "expected", "ratio", "p"), float) | {"flagged": bool}
    return pl.DataFrame(rows, schema, orient="row")
