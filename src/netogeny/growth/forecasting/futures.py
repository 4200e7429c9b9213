"""Many futures of a network, grown by its fitted rules and measured on the way."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes
from netogeny.core.parallel import replicate
from netogeny.core.significance import standing
from netogeny.core.types import Array, Floats, Int32s
from netogeny.growth.causes.choices import Choices
from netogeny.growth.causes.design import WORK, fit_bytes
from netogeny.growth.forecasting.arrivals import MOST_GROWTH, Arrivals
from netogeny.growth.forecasting.onward import grow_onward
from netogeny.growth.forecasting.rules import FittedRule, chooser_rule, uniform_rule
from netogeny.measures.paths.distances import affordable_sources, distances
from netogeny.measures.registry import evaluate

MEASURES = (
    *("nodes", "edges", "mean_degree", "max_degree"),
    *("transitivity", "average_clustering", "mean_distance"),
)
STOPS = np.array([1 / 3, 2 / 3, 1])
"""The shares of the horizon at which each future is measured."""

# The work of a snapshot's distances, which are exact up to some thousands of nodes.
_DISTANCE_WORK = 2e7
# The bands come mostly from chance and pace, so a rougher fit of the rule costs them little.
_FIT_WORK = WORK / 4
# The nodes that are named as likely to gain most: about one screen.
_GAINERS = 20


class Futures(NamedTuple):
    """The `measures` by stop, run and measure, and the `gains` of old nodes by run and node."""

    measures: Floats
    gains: Int32s

    def bands(self) -> Floats:
        """Give the `band` of each measure at each stop."""
        return np.array([[band(values) for values in stop.T] for stop in self.measures])


def grow_futures(choices: Choices, ahead: float, runs: int, rng: np.random.Generator) -> Futures:
    """Fit the rules, and grow the network for the time `ahead`, `runs` times."""
    arrivals = Arrivals.of(choices)
    rules = chooser_rule(choices, _FIT_WORK, rng), FittedRule.of(choices, _FIT_WORK, rng)
    task, memory = partial(_one_run, arrivals, *rules, ahead), _run_bytes(choices)
    found = replicate(task, runs, rng, label="Growing the network onward", memory=memory)
    measures, gains = map(np.array, zip(*found, strict=True))
    return Futures(measures.swapaxes(0, 1), gains)


def futures_bytes(choices: Choices, runs: int) -> float:
    """Estimate the peak memory: of the fit, of one run, and of each node's gains in every run."""
    return fit_bytes(choices, _FIT_WORK, ()) + _run_bytes(choices) + 16 * runs * len(choices.born)


def band(values: Array) -> tuple[float, float, float]:
    """Give the median of the runs, and the ends of their central 95%."""
    found = standing(math.nan, values)
    return float(np.nanmedian(values)) if found.samples else math.nan, found.low, found.high


def gains_from(choices: Choices, links: Int32s) -> Int32s:
    """Count, for each node of `choices`, what `links` add to its degree or in-degree."""
    n, links = len(choices.born), links[links[:, 0] != links[:, 1]]
    ends = links[:, int(not choices.turned)] if choices.graph.directed else links.ravel()
    return np.bincount(ends, minlength=n)[:n].astype(np.int32)


def top_gainers(gains: Array) -> Array:
    """Give the nodes with the largest `gains`, largest first."""
    return np.argsort(-gains, kind="stable")[:_GAINERS]


def measure_past(choices: Choices, time: float, rng: np.random.Generator) -> Floats:
    """Give the `MEASURES` of the network as it was at `time`."""
    return _measure(choices.links[: choices.links_until(time)], rng)


def _run_bytes(choices: Choices) -> float:
    return MOST_GROWTH * graph_bytes(len(choices.born), len(choices.links))


def _one_run(
    arrivals: Arrivals,
    choosers: FittedRule | None,
    targets: FittedRule,
    ahead: float,
    rng: np.random.Generator,
) -> tuple[list[Floats], Int32s]:
    choices, plan = arrivals.choices, arrivals.draw(ahead, rng)
    second = targets.draw(plan.n_nodes, rng)
    first = uniform_rule(second) if choosers is None else choosers.draw(plan.n_nodes, rng)
    new = grow_onward(choices, plan, (first, second), rng)
    links = np.concatenate([choices.links, new])
    added = plan.times.searchsorted(choices.clock[-1] + ahead * STOPS, "right")
    measures = [_measure(links[: len(choices.links) + count], rng) for count in added]
    return measures, gains_from(choices, new)


def _measure(links: Int32s, rng: np.random.Generator) -> Floats:
    graph = Graph(int(links.max()) + 1, links).simple
    graph = graph if graph.degrees.all() else graph.subgraph(graph.degrees > 0)
    distance = distances(graph, sources=affordable_sources(graph, _DISTANCE_WORK), rng=rng).mean
    return np.array([*evaluate(graph, MEASURES[:-1]).values(), distance])
