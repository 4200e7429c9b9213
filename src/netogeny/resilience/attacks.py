"""What an attack removes, and in which order."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from netogeny.centrality.brokerage import edge_betweenness
from netogeny.centrality.scoring import CENTRALITIES, Scoring
from netogeny.core.checks import OneOf
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.types import Array, Floats, Int32s
from netogeny.measures.node_values import NodeValues, node_values
from netogeny.resilience.removal import (
    degree_order,
    largest_as_edges_arrive,
    largest_as_edges_fail,
    largest_as_nodes_go,
    random_order,
    recalculated_order,
    score_order,
)

Removal = Callable[[Graph, np.random.Generator], Int32s]
"""Gives the size of the largest component of a simple graph after each removal."""

ATTACKS = {
    "random": "random nodes",
    "edges": "random edges",
    "degree": "hubs first",
    "recalculated": "hubs first, recalculated",
}
"""The titles of the attacks that take linear time, which `percolate` makes by default."""
ATTACK_TITLES = (
    ATTACKS
    | {name: f"nodes by {title}" for name, title in CENTRALITIES.items()}
    | {"edge_betweenness": "edges by betweenness"}
)
"""The titles of all the attacks that have a name."""

_ORDERS = {"random": random_order, "degree": degree_order, "recalculated": recalculated_order}
# The visits that one graph's scores may take, about two seconds, and the fewest sources to sample.
_SCORING_WORK, _FEWEST_SOURCES = 2e9, 256


def removal_by(
    graph: Graph, attack: NodeValues, weights: Scoring, rng: np.random.Generator
) -> Removal:
    """Prepare an attack on a simple graph and on its nulls. Only centralities use `weights`."""
    if isinstance(attack, str):
        OneOf([*ATTACK_TITLES, *graph.node_attributes])("attack", attack)
        if attack in ATTACKS:
            return partial(_by_rule, attack)
        if attack not in graph.node_attributes:
            return CentralityAttack.on(graph, attack, weights, int(rng.integers(2**63)))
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


def removal_in_order(graph: Graph, order: Iterable[Any]) -> Removal:
    """Prepare to remove the nodes with these labels, in turn."""
    return partial(_in_order, _numbered(graph, order))


@dataclass(frozen=True)
class CentralityAttack:
    """Removal by falling centrality, which each null has afresh and the network has as `known`.

    Paths are searched from `sources` nodes of each component, which `seed` draws.
    """

    name: str
    scoring: Scoring
    sources: int
    seed: int
    known: tuple[Graph, Array] | None = None

    @classmethod
    def on(cls, graph: Graph, name: str, weights: Scoring, seed: int) -> "CentralityAttack":
        """Score the network once, for all the runs on it."""
        scoring = replace(weights, names=(name.removeprefix("edge_"),))
        each = scoring.costs(graph)[0]
        sources = max(int(_SCORING_WORK / each), _FEWEST_SOURCES) if each else 2**31
        attack = cls(name, scoring, sources, seed)
        return replace(attack, known=(graph, attack.scores(graph)))

    def scores(self, graph: Graph) -> Array:
        """Give single floats, so that scores which differ only by rounding tie."""
        if self.name == "edge_betweenness":
            length, strength = self.scoring.length, self.scoring.strength
            values = edge_betweenness(
                graph, length, strength=strength, sources=self.sources, rng=self.seed
            )
        else:
            values = self.scoring.scores(graph, self.sources, self.seed)[self.name].values
        if np.isnan(values).any():
            raise NotApplicableError(
                f"{CENTRALITIES[self.name]} is undefined on the network or on a rewired copy, or "
                "did not settle; attack by pagerank instead"
            )
        return (values / (values.max(initial=0) or 1)).astype(np.float32)

    def __call__(self, graph: Graph, rng: np.random.Generator) -> Int32s:
        scores = self.known[1] if self.known and self.known[0] is graph else self.scores(graph)
        if self.name != "edge_betweenness":
            return _by_score(scores, graph, rng)
        survivors_first = graph.edges[score_order(scores, rng)[::-1]]
        return largest_as_edges_arrive(graph.n_nodes, survivors_first)[::-1]


def _by_rule(name: str, graph: Graph, rng: np.random.Generator) -> Int32s:
    graph = graph.simple if graph.directed else graph
    if name == "edges":
        return largest_as_edges_fail(graph, rng)
    return largest_as_nodes_go(graph, _ORDERS[name](graph, rng))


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
