"""SIR outbreaks as bond percolation."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from netogeny.core.checks import PROBABILITY
from netogeny.core.graph import Graph
from netogeny.core.phrases import number, percent
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.significance import ratio
from netogeny.core.types import Floats, GraphLike, Seed
from netogeny.measures.projection import with_sides
from netogeny.models.static.configuration import Configuration
from netogeny.models.static.theory import DegreeTheory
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
from netogeny.resilience.removal import (
    degree_order,
    largest_as_edges_fail,
    largest_as_nodes_go,
    random_order,
)

if TYPE_CHECKING:
    import polars as pl

_STRATEGIES = {"random": random_order, "targeted": degree_order}


@dataclass(frozen=True)
class Outbreak(Result):
    """The reach of an outbreak on a network, beside that on its null and in theory.

    Sizes are shares of all nodes. In each table, ``error`` is a standard error, ``rewired`` the
    null and ``theory`` the prediction from the degrees.

    Attributes
    ----------
    nodes, samples, nulls : int
        The numbers of nodes, of runs on the network, and of null graphs.
    threshold : float
        The transmissibility above which an outbreak is major: it passes n^(2/3) nodes. NaN if it
        never does.
    theory_threshold : float
        The threshold 1/b of an infinite random graph with these degrees.
    transmissibility, reproduction_number : float
        The chance T at which immunisation is tried, and R0 = T b at it.
    summary : polars.DataFrame
        The ``value`` of ``threshold``, and of the share to immunise to prevent a major outbreak
        under each strategy, ``random`` and ``targeted``.
    table : polars.DataFrame
        The ``size`` of the largest possible outbreak at each ``transmissibility``.
    immunisation : polars.DataFrame
        Its ``size`` for each ``strategy`` and share ``immunised``.
    finding, method : str
        What was found, and how.

    See Also
    --------
    outbreak : Makes this result.

    Examples
    --------
    >>> outbreak([(0, 1), (1, 2)], transmissibility=0.5, rng=1).summary["quantity"].to_list()
    ['threshold', 'random', 'targeted']
    """

    view = "robustness"

    nodes: int
    samples: int
    nulls: int
    threshold: float
    theory_threshold: float
    transmissibility: float
    reproduction_number: float
    summary: "pl.DataFrame"
    table: "pl.DataFrame"
    immunisation: "pl.DataFrame"
    finding: str
    method: str


def outbreak(
    graph: GraphLike,
    *,
    transmissibility: float | None = None,
    samples: int | None = None,
    nulls: int | None = None,
    null: Null | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Outbreak:
    """Find how far an SIR infection spreads on the simple graph, and whom to immunise.

    Each edge transmits independently with chance T, so a major outbreak is the largest component
    of the edges that do [1]_. Targeted immunisation takes the largest degrees first. A run takes
    O(n + E) time.

    Parameters
    ----------
    graph : graph-like
        The network.
    transmissibility : float, optional
        The T at which immunisation is tried. The default is the smallest multiple of 0.05 at
        which an outbreak reaches half of the largest component.
    samples, nulls : int, optional
        Runs on the network, and null graphs, as in `percolate`.
    null : Model or list of Graph, optional
        A model to use in place of ``Configuration.fit(graph)``, or a list of graphs from one.
    rng : seed or numpy.random.Generator, optional
        The source of randomness.
    executor : concurrent.futures.Executor, optional
        Where to do the runs, in place of the threads of this process.

    Returns
    -------
    Outbreak
        The threshold, the size of outbreaks, and the effect of immunisation.

    See Also
    --------
    percolate : Failure and attack.

    References
    ----------
    .. [1] M. E. J. Newman, Physical Review E 66, 016128 (2002).

    Examples
    --------
    >>> from netogeny import Configuration
    >>> regular = Configuration([3] * 10_000).sample(rng=1)
    >>> round(outbreak(regular, samples=10, nulls=0, rng=1).threshold, 1)
    0.5
    """
    if transmissibility is not None:
        transmissibility = PROBABILITY("transmissibility", transmissibility)
    simple, generator = prepared(with_sides(graph)), as_generator(rng)
    chance = _halfway(simple, generator) if transmissibility is None else transmissibility
    model, shares = Configuration.fit(simple), share_grid()
    trials = run_trials(
        partial(_spread, chance, shares),
        simple,
        samples=samples,
        nulls=nulls,
        null=model if null is None else null,
        rng=generator,
        executor=executor,
        label="Spreading outbreaks",
    )
    theory = cast(DegreeTheory, model.theory)
    branching, r0 = theory.branching, chance * theory.branching_factor
    vanishes = {"random": 1 - ratio(1, r0), "targeted": branching.attack_threshold(chance)}
    spreads = branching.giant(shares)
    curves = {
        "random": branching.giant_after("random", shares, chance),
        "targeted": branching.giant_after("degree", shares, chance),
    }
    major, limit = critical_size(simple.n_nodes), theory.percolation_threshold
    level = major / simple.n_nodes
    predicted = {
        "threshold": 1 - predicted_until(1 - shares[::-1], spreads[::-1], 1 - limit, level),
        **{
            name: predicted_until(shares, curve, vanishes[name], level) if curve[0] > level else 0.0
            for name, curve in curves.items()
        },
    }
    rows: list[dict[str, Any]] = [
        {"quantity": name, **trials.columns(name, "value"), "theory": value}
        for name, value in predicted.items()
    ]
    sizes = trials.columns("size", "size")
    immunised: list[dict[str, Any]] = [
        {"strategy": name, "immunised": shares}
        | trials.columns(f"size {name}", "size")
        | {"theory": curve}
        for name, curve in curves.items()
    ]
    return Outbreak(
        nodes=simple.n_nodes,
        samples=trials.runs,
        nulls=trials.nulls,
        threshold=float(rows[0]["value"]),
        theory_threshold=limit,
        transmissibility=chance,
        reproduction_number=r0,
        summary=stacked(rows),
        table=stacked([{"transmissibility": shares, **sizes, "theory": spreads}]),
        immunisation=stacked(immunised),
        finding=_finding(major, chance, immunised[0]["size"][0], *(row["value"] for row in rows)),
        method=(
            "SIR outbreaks were simulated as bond percolation "
            f"({effort(trials.runs, trials.nulls)}), with random and degree-targeted immunisation "
            f"at a transmissibility of {number(chance, 3)}, and predicted from the degrees by "
            "generating functions."
        ),
    )


def _halfway(graph: Graph, rng: np.random.Generator) -> float:
    curve = largest_as_edges_fail(graph, rng)
    needed = 1 - share_until(curve, curve[0] / 2)
    return 1.0 if math.isnan(needed) else math.floor(20 * needed + 1) / 20


def _spread(chance: float, shares: Floats, graph: Graph, rng: np.random.Generator) -> Outcome:
    n, major = graph.n_nodes, critical_size(graph.n_nodes)
    curve = largest_as_edges_fail(graph, rng)
    # At each T a binomial number of edges transmit, and they include those of every smaller T.
    transmitting = np.append(0, np.cumsum(rng.multinomial(graph.n_edges, np.diff(shares))))
    outcome: Outcome = {
        "size": curve[::-1][transmitting] / n,
        "threshold": 1 - share_until(curve, major),
    }
    contacts = Graph(n, graph.edges.compress(rng.random(graph.n_edges) < chance, 0))
    for name, order in _STRATEGIES.items():
        curve = largest_as_nodes_go(contacts, order(graph, rng))
        outcome[f"size {name}"] = at_shares(curve, shares) / n
        outcome[name] = share_until(curve, major) if curve[0] > major else 0.0
    return outcome


def _finding(
    major: float, chance: float, size: float, threshold: float, random: float, targeted: float
) -> str:
    if math.isnan(threshold):
        return "No component is large enough for a major outbreak, however infectious."
    sentence = (
        f"A major outbreak, of over {major:,.0f} nodes, is possible once a contact transmits with "
        f"a chance above {percent(threshold)}; at {percent(chance)} the largest reaches "
        f"{percent(size)} of the nodes"
    )
    if chance <= threshold or not random:
        return f"{sentence}."
    return (
        f"{sentence}, and preventing it takes immunising {percent(random)} of them at random or "
        f"the best-connected {percent(targeted)}."
    )
