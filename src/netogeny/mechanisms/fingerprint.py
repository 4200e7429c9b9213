"""The features by which a network is held against a model, and the scales they are read on."""

import math
from typing import NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.types import Floats
from netogeny.measures.degrees import degrees
from netogeny.measures.registry import evaluate
from netogeny.nulls.degree_nulls import scores_among
from netogeny.structure.groups.partition import own_modularity

# The data and every simulation alike have their mean distance sampled from this many nodes.
SOURCES = 128
# One simulation of the true model is usually within `NEAR` of the data, and seldom beyond `FAR`.
NEAR, FAR = 0.3, 0.6


class Feature(NamedTuple):
    """One number of a network.

    It is raised to `power` (0 for the logarithm) so that its noise is roughly symmetric. On that
    scale a difference of `large` is a large one, whatever the model. One edge more or less
    changes the number by about ``n ** -finer``, and no smaller difference counts.
    """

    name: str
    title: str
    power: float
    large: float
    finer: float


# The scales are conventions. The calibration in the manual measures how well they serve.
FEATURES = (
    Feature("edges", "number of edges", 0, 0.2, 0),
    Feature("degree_sd", "degree s.d.", 0, 0.5, 0.5),
    Feature("degree_gini", "degree inequality", 1, 0.1, 1),
    Feature("max_degree", "largest degree", 0, 1.0, 0),
    Feature("leaves", "share of leaves", 0.5, 0.3, 1),
    Feature("transitivity", "transitivity", 0.5, 0.2, 1.25),
    Feature("average_clustering", "average clustering", 0.5, 0.2, 1.25),
    Feature("assortativity", "assortativity", 1, 0.2, 1),
    Feature("modularity", "modularity", 1, 0.15, 1),
    Feature("mean_distance", "mean distance", 0, 0.3, 1),
    Feature("outside_giant", "share disconnected", 0.5, 0.3, 1),
)

_POWER, _LARGE, _FINER = np.array([feature[2:] for feature in FEATURES]).T
_NAMES = [feature.name for feature in FEATURES]
# Means over the nodes, whose noise on their scales is about 1/sqrt(n) in most models.
_STEADY = np.isin(_NAMES, ["degree_gini", "leaves", "average_clustering", "outside_giant"])
# Modularity takes longer than all the others together.
_QUICK = np.array(_NAMES) != "modularity"


class Screening(NamedTuple):
    """What one simulation shows: its `distance`, the feature `furthest` off, and a rough `z`."""

    distance: float
    furthest: str
    z: float


def observed_fingerprint(graph: Graph, rng: np.random.Generator) -> Floats:
    """Take the features of the data, with the communities that other questions share."""
    return np.where(_QUICK, fingerprint(graph, rng, quick=True), own_modularity(graph.simple))


def fingerprint(graph: Graph, rng: np.random.Generator, quick: bool = False) -> Floats:
    """Take the features of a graph with at least one node, in the order of `FEATURES`.

    If `quick`, those that `screen` does not read are NaN.
    """
    n, k = graph.n_nodes, degrees(graph)
    below = np.bincount(k).cumsum() / n
    found = {
        "degree_gini": below @ (1 - below) / k.mean() if k.any() else math.nan,
        "leaves": np.count_nonzero(k == 1) / n,
        "outside_giant": 1 - evaluate(graph, ["giant_nodes"], rng=rng)["giant_nodes"] / n,
    }
    wanted = [name for name, read in zip(_NAMES, _QUICK, strict=True) if read or not quick]
    found |= evaluate(graph, [w for w in wanted if w not in found], sources=SOURCES, rng=rng)
    return np.array([found.get(name, math.nan) for name in _NAMES])


def deviations(rows: Floats, n: int) -> Floats:
    """Give each row's z-scores against all the other rows, for graphs of `n` nodes.

    Every row is treated alike, so the data's rank among simulations is an exact test. The spread
    includes each feature's resolution: one that seldom varies would otherwise score infinitely.
    """
    typical = np.median(np.nan_to_num(rows), axis=0)
    resolution = _scaled(typical + float(n) ** -_FINER, n) - _scaled(typical, n)
    return scores_among(_scaled(rows, n), resolution**2)


def in_common_units(values: Floats, n: int) -> Floats:
    """Put features on scales that all models share, on which 1 is a large difference."""
    return _scaled(values, n) / _LARGE


def distance(observed: Floats, simulated: Floats, n: int) -> float:
    """The root mean square gap from the mean simulation, in units that all models share."""
    gaps = in_common_units(observed, n) - in_common_units(simulated, n).mean(axis=0)
    return float(np.sqrt(np.mean(gaps**2)))


def screen(observed: Floats, simulated: Floats, n: int) -> Screening:
    """Hold the data against one quick fingerprint. That can order models, but not test them."""
    gaps = np.abs(_scaled(observed, n) - _scaled(simulated, n)) * _QUICK
    return Screening(
        float(np.sqrt(np.mean((gaps / _LARGE)[_QUICK] ** 2))),
        FEATURES[np.argmax(gaps / _LARGE)].title,
        float(gaps[_STEADY].max() * math.sqrt(n / 2)),
    )


def _scaled(values: Floats, n: int) -> Floats:
    # An undefined value, such as the assortativity of a regular graph, is scored as no effect.
    shifted = np.nan_to_num(values) + float(n) ** -_FINER
    return np.where(_POWER == 0, np.log(np.where(_POWER == 0, shifted, 1)), shifted**_POWER)
