"""How a network falls apart when its nodes or edges fail, or are attacked."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.checks import OneOf
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes
from netogeny.core.parallel import parallel_map, thread_count
from netogeny.core.phrases import percent
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.types import Floats, GraphLike, Int32s, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.node_values import NodeValues, node_values
from netogeny.measures.projection import with_sides
from netogeny.models.static.configuration import Configuration
from netogeny.models.static.theory import DegreeTheory
from netogeny.nulls.runs import SAMPLES
from netogeny.nulls.trials import (
    Null,
    Outcome,
    at_shares,
    critical_size,
    effort,
    predicted_until,
    prepared,
    run_trials,
    share_grid,
    share_until,
    stacked,
)
from netogeny.resilience.epidemics import Outbreak, outbreak
from netogeny.resilience.removal import (
    degree_order,
    largest_as_edges_fail,
    largest_as_nodes_go,
    random_order,
    recalculated_order,
    score_order,
)

if TYPE_CHECKING:
    import polars as pl

Removal = Callable[[Graph, np.random.Generator], Int32s]

ATTACKS = {
    "random": "random nodes",
    "edges": "random edges",
    "degree": "hubs first",
    "recalculated": "hubs first, recalculated",
}
_ORDERS = {"random": random_order, "degree": degree_order, "recalculated": recalculated_order}


def robustness(
    graph: GraphLike,
    *,
    attack: NodeValues = None,
    order: Iterable[Any] | None = None,
    samples: int = 1,
    rng: Seed = None,
    executor: Executor | None = None,
) -> "pl.DataFrame":
    """Give the size of the largest component after each removal from the simple graph.

    The columns are ``removed``, from 0 to n (or to E for edges), and ``giant_nodes``. With
    several `samples` it is their mean, and ``error`` is its standard error. Ties are broken at
    random. A sample takes O(n + E) time.

    Parameters
    ----------
    attack
        "degree" (the default): largest degree first. "recalculated": largest remaining degree.
        "random": nodes in random order. "edges": edges in random order. Or a score for each
        node, highest first: a sequence, a mapping from labels, or a node attribute's name.
    order
        In place of `attack`, the labels of the nodes to remove, in turn.

    Examples
    --------
    >>> robustness([(0, 1), (0, 2), (0, 3)], attack="degree")["giant_nodes"].to_list()
    [4, 1, 1, 1, 0]
    """
    import polars as pl

    simple, samples = as_graph(graph).simple, SAMPLES("samples", samples)
    if order is None:
        removal = _removal(simple, "degree" if attack is None else attack)
    elif attack is None:
        removal = partial(_in_order, _numbered(simple, order))
    else:
        raise ValueError("give attack or order, not both")
    generator = as_generator(rng)
    first = removal(simple, generator).astype(np.int64)
    columns: dict[str, Any] = {"removed": np.arange(len(first)), "giant_nodes": first}
    if samples > 1:
        total, squares = np.zeros(len(first)), np.zeros(len(first))
        size = graph_bytes(simple.n_nodes, simple.n_edges)
        at_once = max(thread_count(), int(2**28 // max(size, 1)))
        for start in range(1, samples, at_once):
            streams = generator.spawn(min(at_once, samples - start))
            for curve in parallel_map(
                partial(removal, simple), streams, executor=executor, memory=size
            ):
                total += curve - first
                squares += (curve - first) ** 2
        variance = np.maximum(squares - total**2 / samples, 0) / (samples - 1)
        columns |= {"giant_nodes": first + total / samples, "error": np.sqrt(variance / samples)}
    return pl.DataFrame(columns)


def _removal(graph: Graph, attack: NodeValues) -> Removal:
    if isinstance(attack, str):
        if OneOf([*ATTACKS, *graph.node_attributes])("attack", attack) == "edges":
            return largest_as_edges_fail
        if attack in ATTACKS:
            return partial(_by_rule, _ORDERS[attack])
    values = node_values(graph, attack, "attack")
    if values.dtype.kind == "O":
        values = np.array([math.nan if value is None else value for value in values.tolist()])
    if values.dtype.kind not in "biuf":
        raise ValueError(
            f"attack must score each node with a number; got {values[:1].tolist()} "
            "(for labels in order of removal, use order)"
        )
    if values.dtype.kind == "f" and (unknown := np.isnan(values)).any():
        raise ValueError(f"attack has no score for node {graph.names[unknown].tolist()[0]!r}")
    return partial(_by_score, values)


def _by_rule(rule: Removal, graph: Graph, rng: np.random.Generator) -> Int32s:
    return largest_as_nodes_go(graph, rule(graph, rng))


def _by_score(scores: Floats, graph: Graph, rng: np.random.Generator) -> Int32s:
    return largest_as_nodes_go(graph, score_order(scores, rng))


def _in_order(nodes: Int32s, graph: Graph, rng: np.random.Generator) -> Int32s:
    rest = np.delete(np.arange(graph.n_nodes, dtype=np.int32), nodes)
    return largest_as_nodes_go(graph, np.append(nodes, rest))[: len(nodes) + 1]


def _numbered(graph: Graph, order: Iterable[Any]) -> Int32s:
    waiting = graph.by_label(np.arange(graph.n_nodes))
    if len(waiting) < graph.n_nodes:
        raise ValueError("order needs distinct labels, but some nodes share one; give scores")
    try:
        return np.fromiter(map(waiting.pop, order), np.int32)
    except KeyError as stray:
        raise ValueError(
            f"order must name nodes of the network, each once; got {stray.args[0]!r}"
        ) from None


@dataclass(frozen=True)
class Percolation(Result):
    """Removal curves of a network beside those of its null and of theory.

    In both tables, ``error`` is a standard error, ``rewired`` the null and ``theory`` the
    prediction from the degrees, where there is one.

    Attributes
    ----------
    table
        For each ``attack`` and share ``removed``, the share ``giant`` of the original nodes that
        is in the largest component.
    summary
        For each ``attack``, the ``value`` of three quantities. ``halved``: the share removed when
        the largest component has halved. ``threshold``: the same when it is down to n^(2/3) nodes.
        ``area``: its mean share over all removals.
    theory
        The predictions from the degrees, with the thresholds of an infinite graph.
    """

    view = "robustness"

    nodes: int
    samples: int
    nulls: int
    summary: "pl.DataFrame"
    table: "pl.DataFrame"
    finding: str
    method: str
    theory: DegreeTheory
    outbreak: Outbreak | None


def percolate(
    graph: GraphLike,
    *,
    attacks: str | Sequence[str] | Mapping[str, NodeValues] = tuple(ATTACKS),
    outbreaks: bool = False,
    transmissibility: float | None = None,
    samples: int | None = None,
    nulls: int | None = None,
    null: Null | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Percolation:
    """Set a network's tolerance of failure and attack beside theory and a rewired null.

    Parameters
    ----------
    attacks
        Those of `robustness`, by name or as a mapping from a title to any attack. On a null
        graph, each node keeps the score that it has in the network.
    outbreaks, transmissibility
        Whether to add the result of `outbreak`, and its option.
    samples, nulls
        Runs on the network, and null graphs. By default up to 40 and 10, falling to 2 and 1
        for millions of edges. Each takes O(n + E) time.
    null
        A model to use in place of ``Configuration.fit(graph)``, or a list of graphs from one.

    Examples
    --------
    >>> percolate([(0, v) for v in range(1, 10)], attacks=["degree"], nulls=0).finding
    'Removing 10% of the nodes, best connected first, halves the largest component.'
    """
    simple, generator = prepared(with_sides(graph)), as_generator(rng)
    if not isinstance(attacks, Mapping):
        attacks = {name: name for name in ([attacks] if isinstance(attacks, str) else attacks)}
    if not attacks:
        raise ValueError(f"attacks must name at least one of {', '.join(ATTACKS)}")
    if transmissibility is not None and not outbreaks:
        raise ValueError("transmissibility goes only with outbreaks")
    removals = {title: _removal(simple, attack) for title, attack in attacks.items()}
    kinds = {title: attack if isinstance(attack, str) else "" for title, attack in attacks.items()}
    model, shares = Configuration.fit(simple), share_grid()
    shared: dict[str, Any] = {"samples": samples, "nulls": nulls, "executor": executor}
    shared["null"] = model if null is None else null
    own, spare = generator.spawn(2)
    epidemic = (
        outbreak(simple, transmissibility=transmissibility, rng=spare, **shared)
        if outbreaks
        else None
    )
    experiment = partial(_remove_all, removals, shares)
    trials = run_trials(experiment, simple, rng=own, label="Removing nodes", **shared)
    theory = model.theory
    curves: list[dict[str, Any]] = []
    rows: list[dict[str, Any]] = []
    for title, kind in kinds.items():
        curve, predicted = predicted_curve(theory, kind, shares)
        columns = trials.columns(f"curve {title}", "giant")
        curves.append({"attack": title, "removed": shares, **columns, "theory": curve})
        for quantity, value in predicted.items():
            columns = trials.columns(f"{quantity} {title}", "value")
            rows.append({"attack": title, "quantity": quantity, **columns, "theory": value})
    halved = {row["attack"]: row for row in rows if row["quantity"] == "halved"}
    return Percolation(
        nodes=simple.n_nodes,
        samples=trials.runs,
        nulls=trials.nulls,
        summary=stacked(rows),
        table=stacked(curves),
        finding=_finding(halved, kinds) if simple.n_edges else "The network has no edges to lose.",
        method=(
            "The largest component was followed through each removal by the Newman-Ziff "
            f"algorithm, with ties broken at random ({effort(trials.runs, trials.nulls)}), and "
            "predicted from the degrees by generating functions."
        ),
        theory=theory,
        outbreak=epidemic,
    )


def _remove_all(
    removals: dict[str, Removal], shares: Floats, graph: Graph, rng: np.random.Generator
) -> Outcome:
    n, outcome = graph.n_nodes, Outcome()
    for title, removal in removals.items():
        curve = removal(graph, rng)
        outcome |= {
            f"curve {title}": at_shares(curve, shares) / n,
            f"halved {title}": share_until(curve, curve[0] / 2),
            f"threshold {title}": share_until(curve, critical_size(n)),
            f"area {title}": curve[1:].mean() / n if len(curve) > 1 else math.nan,
        }
    return outcome


def predicted_curve(
    theory: DegreeTheory, kind: str, shares: Floats
) -> tuple[Floats, dict[str, float]]:
    """Predict the giant component at `shares` removed, and its summary; NaN with no formula."""
    branching, vanishes = theory.branching, 1 - theory.percolation_threshold
    if kind == "random":
        curve = branching.giant(kept=1 - shares[:, None])
    elif kind == "edges":
        curve = branching.giant(1 - shares)
    elif kind == "degree":
        curve = branching.giant(kept=branching.without_hubs(shares))
        vanishes = theory.attack_threshold
    else:
        curve, vanishes = shares * math.nan, math.nan
    critical = critical_size(theory.nodes) / theory.nodes
    return curve, {
        "halved": predicted_until(shares, curve, vanishes, curve[0] / 2),
        "threshold": predicted_until(shares, curve, vanishes, critical),
        "area": float(np.diff(shares) @ (curve[1:] + curve[:-1])) / 2,
    }


def _finding(halved: dict[str, dict[str, Any]], kinds: dict[str, str]) -> str:
    ways = {
        "degree": "of the nodes, best connected first,",
        "recalculated": "of the nodes, always the best connected of those left,",
        "random": "of the nodes at random",
        "edges": "of the edges at random",
    }
    rank = ["degree", "random", "recalculated", "edges"]
    titles = sorted(kinds, key=lambda t: rank.index(kinds[t]) if kinds[t] in rank else -1)[:2]
    first, *other = (
        f"{percent(halved[t]['value'])} {ways.get(kinds[t], f'of the nodes, by {t},')}"
        for t in titles
    )
    sentence = f"Removing {first} halves the largest component"
    sentence += f", against {other[0].removesuffix(',')}" if other else ""
    null = [halved[title]["rewired"] for title in titles]
    if np.isfinite(null).all():
        sentence += f"; rewired copies take {' and '.join(map(percent, null))}"
    return f"{sentence}."
