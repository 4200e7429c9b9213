"""The steps that it takes to find a node, beside the shortest path and random networks."""

import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.checks import Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.limits import require_memory
from netogeny.core.phrases import listed, number
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import affordable
from netogeny.core.types import Floats, GraphLike, Seed
from netogeny.measures.node_values import Places, is_geographic, node_places
from netogeny.measures.paths.search_graph import giant_search_graph
from netogeny.measures.projection import with_sides
from netogeny.measures.registry import register_measure
from netogeny.models.rewiring.constraints import Keep
from netogeny.models.static.configuration import Configuration
from netogeny.navigation.walks import Walker
from netogeny.nulls.degree_nulls import ENOUGH_TO_RANK, measure_nulls
from netogeny.nulls.runs import sampling_cost
from netogeny.nulls.standings import described_test, null_columns

if TYPE_CHECKING:
    import polars as pl

SHORTEST, RANDOM, HUBS, GREEDY = "shortest path", "random walk", "towards hubs", "greedy routing"

# A walk is given up after this many steps for each node. On a random graph that is rarely reached.
_STEPS_A_NODE = 50
# Work is counted in visits, of which a core makes about 10^9 a second. The default pairs of one
# graph may take `_WORK`, and a pair takes about `_VISITS` for each node or edge.
_WORK, _VISITS = 2e8, 30
# The default random networks together may take this many times the work of one graph's pairs.
_NULL_WORK = ENOUGH_TO_RANK * 2 * _WORK


@dataclass(frozen=True)
class Navigation(Result):
    """The steps that searches need in a network, and in random ones with the same degrees.

    Attributes
    ----------
    finding, method : str
        The answer, and how it was reached.
    table : polars.DataFrame
        One row for each `strategy`. `steps` is the median over the pairs, with its 95% interval
        (`low`, `high`), and is infinite if most walks were given up. `found` is the share that
        were not. The random networks' medians have `null_mean` and central 95% (`null_low`,
        `null_high`), with `z`, a `p_value` that allows for the number of rows, and a `verdict`.
    steps, null_steps : dict of numpy.ndarray
        By strategy, the steps for each pair, and for all the pairs of the random networks.
    pairs, samples : int
        The searches in each network, and the number of random networks.
    limit : int
        The steps after which a walk was given up.

    See Also
    --------
    navigate : Make one.

    Examples
    --------
    >>> navigate([(0, 1), (1, 2), (2, 0)], rng=1).table["strategy"].to_list()
    ['shortest path', 'random walk', 'towards hubs']
    """

    view = "navigation"

    finding: str
    table: "pl.DataFrame"
    steps: dict[str, Floats] = field(repr=False)
    null_steps: dict[str, Floats] = field(repr=False)
    pairs: int
    samples: int
    limit: int
    method: str


def navigate(
    graph: GraphLike,
    *,
    positions: Places = None,
    pairs: int | None = None,
    keep: Keep = (),
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Navigation:
    """Count the steps that a searcher with only local knowledge needs to find a node.

    Sources and targets are drawn from the largest component. The searcher sees the neighbours of
    the node that it is at, and steps to the target if that is one. Otherwise a random walk takes
    any neighbour, a walk towards hubs takes the unvisited one of highest degree [1]_, and greedy
    routing takes the unvisited one nearest to the target [2]_. The last two step back from a dead
    end, and that counts as a step. A pair takes O(n + E log E) time at most.

    Parameters
    ----------
    graph : Graph or graph-like
        The network. Loops, repeated edges, direction and weights are ignored.
    positions : array_like, mapping or sequence of str, optional
        Each node's coordinates, or the node attributes that hold them. The default is
        ``longitude`` and ``latitude`` (taken on a sphere) or ``x`` and ``y``. Without any,
        greedy routing is left out.
    pairs : int, optional
        Searches in each network: by default 500, falling to 30 on large ones.
    keep : str or sequence of str, optional
        What the random networks keep besides degrees and places; see `rewire`.
    samples : int, optional
        Random networks to draw: by default 19, falling to 3 on large ones.
    rng : int or numpy.random.Generator, optional
        The seed.
    executor : concurrent.futures.Executor, optional
        Where to search them, in place of the local threads.

    Returns
    -------
    Navigation
        The finding, and the median steps of each strategy beside the null's.

    Raises
    ------
    NotApplicableError
        If the network has no edge.

    See Also
    --------
    distances : Count the steps of a searcher who knows the whole network.

    References
    ----------
    .. [1] L. A. Adamic, R. M. Lukose, A. R. Puniyani and B. A. Huberman, Phys. Rev. E 64, 046135
       (2001).
    .. [2] J. Kleinberg, Nature 406, 845 (2000).

    Examples
    --------
    >>> from netogeny import BarabasiAlbert
    >>> found = navigate(BarabasiAlbert(300, 2).sample(rng=1), pairs=100, samples=3, rng=1)
    >>> shortest, random, hubs = found.table["steps"]
    >>> shortest < hubs < random
    True
    """
    graph = with_sides(graph).simple
    if not graph.n_edges:
        raise NotApplicableError("a search needs an edge, and the network has none")
    places, source = _places(graph, positions)
    pairs = _default_pairs(graph) if pairs is None else Whole(1, 10**6)("pairs", pairs)
    null = Configuration(start=graph, keep=keep)
    if samples is None:
        each = sampling_cost(null) + pairs * _VISITS * (graph.n_nodes + graph.n_edges)
        samples = affordable(_NULL_WORK, each, 3, ENOUGH_TO_RANK)
    samples, limit = Whole(2, 10**6)("samples", samples), _STEPS_A_NODE * graph.n_nodes
    strategies = (SHORTEST, RANDOM, HUBS, *([] if places is None else [GREEDY]))
    # Each count of steps is a float, which is held twice while the table is made.
    require_memory(16 * len(strategies) * pairs * samples, f"keeping {pairs * samples:,} searches")
    search = partial(search_steps, strategies=strategies, pairs=pairs, places=places)
    own, others = as_generator(rng).spawn(2)
    steps, nulls = search(graph, rng=own), measure_nulls(null, search, samples, others, executor)
    table = _table(steps, nulls, limit)
    return Navigation(
        finding=_finding({row["strategy"]: row for row in table.to_dicts()}, limit, null),
        table=table,
        steps=steps,
        null_steps={name: np.concatenate([one[name] for one in nulls]) for name in steps},
        pairs=pairs,
        samples=samples,
        limit=limit,
        method=(
            f"Each strategy searched between {pairs:,} random pairs of nodes of the largest "
            f"component, for at most {limit:,} steps. The median steps were compared with those in "
            f"{samples:,} {null.description} ({described_test(samples)}).{source}"
        ),
    )


def search_steps(
    graph: Graph,
    *,
    strategies: Sequence[str],
    pairs: int,
    places: Floats | None,
    rng: np.random.Generator,
) -> dict[str, Floats]:
    """Give each strategy's steps between the same random pairs of the largest component."""
    giant = giant_search_graph(graph)
    walker = Walker(giant, _STEPS_A_NODE * graph.n_nodes, rng)
    sources = rng.integers(giant.n, size=pairs)
    targets = (sources + rng.integers(1, giant.n, size=pairs)) % giant.n
    axes = np.empty((0, 0)) if places is None else np.ascontiguousarray(places[giant.original].T)
    searches: dict[str, Callable[[int, int], float]] = {
        SHORTEST: lambda source, target: giant.distances_from(source)[target],
        RANDOM: walker.at_random,
        HUBS: walker.to_hubs,
        GREEDY: partial(walker.greedily, places=axes),
    }
    ends = list(zip(sources.tolist(), targets.tolist(), strict=True))
    return {name: np.array([searches[name](*pair) for pair in ends], float) for name in strategies}


def _median_steps(strategy: str, graph: Graph, *, rng: np.random.Generator) -> float:
    """Give one strategy's median steps, or NaN if it does not apply or mostly gives up."""
    places = _places(graph, None)[0] if strategy == GREEDY else None
    if not graph.simple.n_edges or (strategy == GREEDY and places is None):
        return math.nan
    pairs = _default_pairs(graph)
    steps = search_steps(graph, strategies=[strategy], pairs=pairs, places=places, rng=rng)
    return median if (median := float(np.median(steps[strategy]))) < math.inf else math.nan


for _name, _strategy in ("random_walk", RANDOM), ("hub_walk", HUBS), ("greedy", GREEDY):
    register_measure(f"{_name}_steps", f"steps ({_strategy})")(partial(_median_steps, _strategy))


def _default_pairs(graph: Graph) -> int:
    return affordable(_WORK, _VISITS * (graph.n_nodes + graph.n_edges), 30, 500)


def _places(graph: Graph, positions: Places) -> tuple[Floats | None, str]:
    """Give coordinates in which straight lines rank distances, and a sentence on their source."""
    if (found := node_places(graph, positions)) is None:
        return None, " The nodes have no positions, so greedy routing was left out."
    places, names = found
    source = f" Greedy routing used {listed(names) or 'the given positions'}"
    if not is_geographic(names):
        return places, f"{source}, which the random networks keep."
    east, north = np.radians(places.T)
    on_sphere = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)
    return np.column_stack(on_sphere), f"{source} on a sphere, which the random networks keep."


def _table(
    steps: Mapping[str, Floats], nulls: Sequence[Mapping[str, Floats]], limit: int
) -> "pl.DataFrame":
    import polars as pl

    rows = np.sort(list(steps.values()), axis=1)
    medians, pairs = np.median(rows, axis=1), rows.shape[1]
    # The ranks that bracket a median 95% of the time, from the binomial's normal approximation.
    rank = max(0, math.floor(pairs / 2 - 0.98 * math.sqrt(pairs)) - 1)
    theirs = np.minimum([[np.median(null[name]) for name in steps] for null in nulls], limit)
    own = {"steps": medians, "low": rows[:, rank], "high": rows[:, -1 - rank]}
    found = np.isfinite(rows).mean(axis=1)
    beside = null_columns(np.minimum(medians, limit), theirs, 0.5)
    return pl.DataFrame({"strategy": list(steps), **own, "found": found, **beside})


def _finding(rows: Mapping[str, Mapping[str, Any]], limit: int, null: Configuration) -> str:
    def steps(strategy: str) -> str:
        median = rows[strategy]["steps"]
        return number(median) if median < math.inf else f"over {limit:,}"

    ways = {RANDOM: "by a random walk", HUBS: "by heading for hubs", GREEDY: "by greedy routing"}
    ways = {strategy: words for strategy, words in ways.items() if strategy in rows}
    unit = {RANDOM: " step" if rows[RANDOM]["steps"] == 1 else " steps"}
    needs = [f"{steps(name)}{unit.get(name, '')} {words}" for name, words in ways.items()]
    clauses = []
    for verdict, word in ("lower", "faster"), ("higher", "slower"):
        differing = [
            f"{words} ({number(rows[strategy]['null_mean'], 2)} steps there)"
            for strategy, words in ways.items()
            if rows[strategy]["verdict"] == verdict
        ]
        if differing:
            clauses.append(f"{word} {listed(differing)}")
    return (
        f"A searcher who sees only its neighbours finds a node in a median of {listed(needs)}, "
        f"where the shortest path has {steps(SHORTEST)}. Compared with {null.description}, search "
        f"here is {', and '.join(clauses) or 'not clearly faster or slower'}."
    )
