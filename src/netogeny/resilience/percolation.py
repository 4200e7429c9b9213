"""How a network falls apart when its nodes or edges fail, or are attacked."""

import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from netogeny.centrality.scoring import CENTRALITIES, Scoring
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes
from netogeny.core.parallel import parallel_map, thread_count
from netogeny.core.phrases import percent
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.types import Floats, GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.node_values import NodeValues
from netogeny.measures.projection import with_sides
from netogeny.models.static.configuration import Configuration
from netogeny.models.static.theory import DegreeTheory
from netogeny.nulls.runs import SAMPLES
from netogeny.nulls.standings import ROUNDING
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
from netogeny.resilience.attacks import (
    ATTACK_TITLES,
    ATTACKS,
    CentralityAttack,
    Removal,
    removal_by,
    removal_in_order,
)
from netogeny.resilience.epidemics import Outbreak, outbreak

if TYPE_CHECKING:
    import polars as pl

# A gap of fewer standard errors is called unclear: Student's t at 5% for 10 copies, rounded up.
_CLEAR_ERRORS = 2.3
# The runs of `robustness` are added up in lots that together hold about this many bytes.
_BYTES_AT_ONCE = 2**28


def robustness(
    graph: GraphLike,
    *,
    attack: NodeValues = None,
    order: Iterable[Any] | None = None,
    length: str | None = None,
    strength: str | None = None,
    directed: bool = False,
    samples: int = 1,
    rng: Seed = None,
    executor: Executor | None = None,
) -> "pl.DataFrame":
    """Give the size of the largest component after each removal from the simple graph.

    Ties are broken at random. A sample of this experiment [1]_ takes O(n + E) time, once
    any centrality is known.

    Parameters
    ----------
    graph : graph-like
        The network.
    attack : str, sequence or mapping, optional
        "degree" (the default): largest degree first. "recalculated": largest remaining degree.
        "random": nodes in random order. "edges": edges in random order. "betweenness",
        "closeness", "harmonic", "pagerank", "eigenvector" or "edge_betweenness": highest first,
        as in the whole network, and estimated beyond some tens of thousands of nodes. Or a score
        for each node, highest first: a sequence, a mapping from labels, or a node attribute's name.
    order : iterable, optional
        In place of `attack`, the labels of the nodes to remove, in turn.
    length : str, optional
        For an attack by a centrality, the edge attribute that holds each edge's length.
    strength : str, optional
        In place of `length`, an edge attribute that grows with the tie; see `node_table`.
    directed : bool
        Whether a centrality follows the direction of a directed network. Components never do.
    samples : int
        The number of runs to average.
    rng : seed or numpy.random.Generator, optional
        The source of randomness.
    executor : concurrent.futures.Executor, optional
        Where to do the runs, in place of the threads of this process.

    Returns
    -------
    polars.DataFrame
        The columns are ``removed``, from 0 to n (or to E for edges), and ``giant_nodes``. With
        several `samples` that is their mean, and ``error`` is its standard error.

    See Also
    --------
    percolate : Several attacks, beside a null and theory.

    References
    ----------
    .. [1] R. Albert, H. Jeong and A.-L. Barabási, Nature 406, 378-382 (2000).

    Examples
    --------
    >>> robustness([(0, 1), (0, 2), (0, 3)], attack="degree")["giant_nodes"].to_list()
    [4, 1, 1, 1, 0]
    """
    import polars as pl

    weights, generator = Scoring.of((), length, strength), as_generator(rng)
    simple, samples = weights.simple(as_graph(graph), directed), SAMPLES("samples", samples)
    if order is None:
        removal = removal_by(simple, "degree" if attack is None else attack, weights, generator)
    elif attack is None:
        removal = removal_in_order(simple, order)
    else:
        raise ValueError("give attack or order, not both")
    _by_centrality([removal], weights, directed)
    first = removal(simple, generator).astype(np.int64)
    columns: dict[str, Any] = {"removed": np.arange(len(first)), "giant_nodes": first}
    if samples > 1:
        total, squares = np.zeros(len(first)), np.zeros(len(first))
        size = graph_bytes(simple.n_nodes, simple.n_edges)
        at_once = max(thread_count(), int(_BYTES_AT_ONCE // max(size, 1)))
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


def _by_centrality(
    removals: Iterable[Removal], weights: Scoring, directed: bool
) -> list[CentralityAttack]:
    """Pick the attacks by a centrality, without which weights and direction would do nothing."""
    chosen = [removal for removal in removals if isinstance(removal, CentralityAttack)]
    if not chosen and (directed or weights.weighted):
        raise ValueError("length, strength and directed go only with an attack by a centrality")
    return chosen


@dataclass(frozen=True)
class Percolation(Result):
    """Removal curves of a network beside those of its null and of theory.

    In both tables, ``error`` is a standard error, ``rewired`` the null and ``theory`` the
    prediction from the degrees, where there is one.

    Attributes
    ----------
    nodes, samples, nulls : int
        The numbers of nodes, of runs on the network, and of null graphs.
    summary : polars.DataFrame
        For each ``attack``, the ``value`` of three quantities. ``halved``: the share removed when
        the largest component has halved. ``threshold``: the same when it is down to n^(2/3) nodes.
        ``area``: its mean share over all removals.
    table : polars.DataFrame
        For each ``attack`` and share ``removed``, the share ``giant`` of the original nodes that
        is in the largest component.
    finding, method : str
        What was found, and how.
    theory : DegreeTheory
        The predictions from the degrees, with the thresholds of an infinite graph.
    outbreak : Outbreak or None
        The result of `outbreak`, if it was asked for.

    See Also
    --------
    percolate : Makes this result.

    Examples
    --------
    >>> percolate([(0, 1), (1, 2)], attacks="degree", rng=1).summary["quantity"].to_list()
    ['halved', 'threshold', 'area']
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
    length: str | None = None,
    strength: str | None = None,
    directed: bool = False,
    outbreaks: bool = False,
    transmissibility: float | None = None,
    samples: int | None = None,
    nulls: int | None = None,
    null: Null | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Percolation:
    """Set a network's tolerance of failure and attack beside theory and a rewired null.

    Each run follows the largest component through every removal in one pass [1]_.

    Parameters
    ----------
    graph : graph-like
        The network.
    attacks : str, sequence or mapping
        Those of `robustness`, by name or as a mapping from a title to any attack. A centrality is
        taken afresh on each null graph; with your own scores, each node keeps its score there.
    length : str, optional
        For an attack by a centrality, the edge attribute that holds each edge's length.
    strength : str, optional
        In place of `length`, an edge attribute that grows with the tie; see `node_table`.
    directed : bool
        Whether a centrality follows the direction of a directed network. Components never do.
    outbreaks : bool
        Whether to add the result of `outbreak`.
    transmissibility : float, optional
        The option of `outbreak`.
    samples, nulls : int, optional
        Runs on the network, and null graphs. By default up to 40 and 10, falling to 2 and 1
        for millions of edges. Each takes O(n + E) time, besides any centrality.
    null : Model or list of Graph, optional
        A model to use in place of ``Configuration.fit(graph)``, or a list of graphs from one.
    rng : seed or numpy.random.Generator, optional
        The source of randomness.
    executor : concurrent.futures.Executor, optional
        Where to do the runs, in place of the threads of this process.

    Returns
    -------
    Percolation
        The curves, their summary, and a finding.

    See Also
    --------
    robustness : One whole curve.
    outbreak : The spread of an infection.

    References
    ----------
    .. [1] M. E. J. Newman and R. M. Ziff, Physical Review E 64, 016706 (2001).

    Examples
    --------
    >>> percolate([(0, v) for v in range(1, 10)], attacks=["degree"], nulls=0).finding
    'Removing 10% of the nodes, best connected first, halves the largest component.'
    """
    weights, generator = Scoring.of((), length, strength), as_generator(rng)
    simple = weights.simple(with_sides(graph), directed)
    if simple.directed and null is not None:
        raise ValueError("directed goes only with the default null, which keeps direction")
    if weights.weighted:  # A projection of a rewired bipartite network would not have the weights.
        simple = replace(simple, projected_from=None)
    model, shares = Configuration.fit(simple if simple.directed else prepared(simple)), share_grid()
    simple = model.start
    if not isinstance(attacks, Mapping):
        attacks = {name: name for name in ([attacks] if isinstance(attacks, str) else attacks)}
    if not attacks:
        raise ValueError(f"attacks must name at least one of {', '.join(ATTACKS)}")
    if transmissibility is not None and not outbreaks:
        raise ValueError("transmissibility goes only with outbreaks")
    removals = {
        title: removal_by(simple, how, weights, generator) for title, how in attacks.items()
    }
    central = _by_centrality(removals.values(), weights, directed)
    named = ATTACK_TITLES.keys() - (simple.node_attributes.keys() - ATTACKS.keys())
    kinds = {t: how if isinstance(how, str) and how in named else "" for t, how in attacks.items()}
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
    theory = cast(DegreeTheory, model.theory)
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
    finding = _finding(halved, kinds, trials.runs / max(trials.nulls, 1))
    return Percolation(
        nodes=simple.n_nodes,
        samples=trials.runs,
        nulls=trials.nulls,
        summary=stacked(rows),
        table=stacked(curves),
        finding=finding if simple.n_edges else "The network has no edges to lose.",
        method=(
            "The largest component was followed through each removal by the Newman-Ziff "
            f"algorithm, with ties broken at random ({effort(trials.runs, trials.nulls)}), and "
            "predicted from the degrees by generating functions." + _scoring_note(central, simple)
        ),
        theory=theory,
        outbreak=epidemic,
    )


def _scoring_note(attacks: list[CentralityAttack], graph: Graph) -> str:
    if not attacks:
        return ""
    sources = min(attack.sources for attack in attacks)
    sampled = f", from {sources:,} sampled sources" if sources < graph.n_nodes else ""
    notes = [f" Centralities were taken once on each whole graph{sampled}."]
    return " ".join(notes + attacks[0].scoring.sentences(graph))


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
    curve, failure = theory.branching.giant_after(kind, shares), 1 - theory.percolation_threshold
    ends = {"random": failure, "edges": failure, "degree": theory.attack_threshold}
    vanishes = ends.get(kind, math.nan)
    critical = critical_size(theory.nodes) / theory.nodes
    return curve, {
        "halved": predicted_until(shares, curve, vanishes, curve[0] / 2),
        "threshold": predicted_until(shares, curve, vanishes, critical),
        "area": float(np.diff(shares) @ (curve[1:] + curve[:-1])) / 2,
    }


def _is_noise(row: dict[str, Any], runs_a_null: float) -> bool:
    """Whether the network's value and its copies' are within `_CLEAR_ERRORS` standard errors.

    A few copies can agree by luck, so they are taken to vary at least as much as the runs do.
    """
    if percent(row["value"]) == percent(row["rewired"]):  # The sentence would show no gap.
        return True
    theirs = np.fmax(row["rewired_error"], row["error"] * math.sqrt(runs_a_null))
    gap = abs(row["value"] - row["rewired"])
    return bool(gap <= _CLEAR_ERRORS * math.hypot(row["error"], theirs) + ROUNDING)


def _finding(halved: dict[str, dict[str, Any]], kinds: dict[str, str], runs_a_null: float) -> str:
    ways = {
        "degree": "of the nodes, best connected first,",
        "recalculated": "of the nodes, always the best connected of those left,",
        "random": "of the nodes at random",
        "edges": "of the edges at random",
        "edge_betweenness": "of the edges, by betweenness,",
    } | {name: f"of the nodes, by {title}," for name, title in CENTRALITIES.items()}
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
        noise = [_is_noise(halved[title], runs_a_null) for title in titles]
        if all(noise):
            sentence += ", which is not clearly different"
        elif any(noise):
            sentence += f" (the {'first' if noise[0] else 'second'} is not clearly different)"
    return f"{sentence}."
