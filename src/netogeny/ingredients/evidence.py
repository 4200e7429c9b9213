"""Which ingredients a network needs, from three kinds of evidence.

Small neural networks, the judges, were trained to tell which ingredients made a simulated network.
Their output estimates a posterior probability, under the mix of simulations that they saw. An
ingredient that they find likely is then taken away, to see how much worse the best recipe fits.
Times, sides and direction, where a file has them, speak for themselves.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.types import Floats
from netogeny.growth.attachment import quick_kernel
from netogeny.ingredients.perceptron import standardised, trained_network
from netogeny.ingredients.search import Candidates, Search, without
from netogeny.ingredients.space import AXES, INGREDIENTS, STAND_INS, coordinate_of

JUDGES = ("judge0", "judge1", "judge2")
"""Trained apart. Where they disagree, as on unfamiliar networks, their mean is less sure."""

# The thresholds were chosen on simulations and on the corpus's two thirds that are open to tuning.
SURE, LIKELY, POSSIBLE = 0.95, 0.7, 0.25
"""An ingredient is needed if its chance is `SURE`, or `LIKELY` with a fit `CLEARLY_WORSE`."""
CLEARLY_WORSE = 1.0
"""The rise in misfit when one main feature moves from a perfect match to its tolerance."""
# A cause that the history shows has its odds multiplied by this. It is not taken as certain,
# since hidden places, groups and teams can pose as closure or ageing in a history.
_HISTORY_ODDS = 20
# Random starts of each fit on the emulator.
_STARTS = 32

Names = tuple[str, ...]


class Evidence(NamedTuple):
    """What is known of each ingredient, or pair of stand-ins, under a tuple of its names.

    Those that are `LIKELY` have `rivals`, the best recipes without them, and the `worsening` of
    the misfit that this brings. `misfit` is that of the best recipe of all.
    """

    chances: dict[Names, float]
    rivals: dict[Names, Candidates]
    worsening: dict[Names, float]
    needed: list[Names]
    misfit: float


def judge_inputs(features: Floats, sizes: Floats) -> Floats:
    """Make the judges' inputs from rows of features and of `size_inputs`."""
    return np.hstack([2 * np.arcsinh(standardised(features) / 2), sizes])


def judged_chances(looks: Floats, size: Floats) -> dict[Names, float]:
    """Give the chance of each ingredient, and of at least one of each pair of stand-ins.

    `looks` has a row of features for each time that the one network was measured.
    """
    inputs = judge_inputs(looks, np.tile(size, (len(looks), 1)))
    mean = np.mean([expit(trained_network(name)(inputs)) for name in JUDGES], axis=(0, 1))
    return dict(zip([*zip(INGREDIENTS), *STAND_INS], mean.tolist(), strict=True))


def shown_by_history(graph: Graph) -> dict[str, bool]:
    """Say which ingredients the order of the edges shows, and which it rules out."""
    with suppress(NotApplicableError):
        verdicts = quick_kernel(graph).ingredients
        return {name: v == "present" for name, v in verdicts.items() if v != "undecided"}
    return {}


def known_facts(giant: Graph, history: Mapping[str, bool]) -> dict[str, bool]:
    """Give the ingredients that are certainly there, or certainly not, whatever the features."""
    facts = {name: False for name in INGREDIENTS if history.get(name) is False}
    if history.get("preference"):
        facts["saturation"] = False
    if giant.sides is not None:
        facts |= {"sides": True, "closure": False, "teams": False}
    return facts


def allowed_box(giant: Graph, facts: Mapping[str, bool]) -> Floats:
    """Give the lowest and highest coordinates of the recipes that agree with the facts."""
    box = without(np.outer([0.0, 1.0], np.ones(len(AXES))), *(n for n in facts if not facts[n]))
    if giant.sides is not None:
        smaller = min(giant.sides.mean(), 1 - giant.sides.mean())
        box[:, AXES["sides"]], box[:, AXES["side_share"]] = 1, coordinate_of("side_share", smaller)
    return box


def weigh(
    search: Search,
    looks: Floats,
    box: Floats,
    facts: Mapping[str, bool],
    history: Mapping[str, bool],
) -> Evidence:
    """Decide what is needed. `search` is on the emulator alone, with no prices."""
    chances = judged_chances(looks, search.surrogate.size)
    for name in INGREDIENTS:
        if name in facts:
            chances[name,] = float(facts[name])
        elif history.get(name):
            chances[name,] *= _HISTORY_ODDS / (1 + (_HISTORY_ODDS - 1) * chances[name,])
    best = search.scores(search.propose(box, 2 * _STARTS, 1))[0]
    evidence = Evidence(chances, {}, {}, [], best)
    for names, chance in chances.items():
        settled = len(names) > 1 and any(n in facts or (n,) in evidence.needed for n in names)
        if chance >= LIKELY and not settled:
            evidence.rivals[names] = rival = search.propose(without(box, *names), _STARTS, 1)
            evidence.worsening[names] = worsening = max(float(search.scores(rival)[0] - best), 0)
            if chance >= SURE or worsening >= CLEARLY_WORSE:
                evidence.needed.append(names)
    evidence.needed.sort(key=lambda names: -evidence.worsening[names])
    return evidence


def returned_links(graph: Graph) -> tuple[float, bool]:
    """Give the share of linked pairs that are mutual, and whether that is far above chance."""
    arcs, pairs = graph.simplified(directed=True), graph.simple.n_edges
    mutual = arcs.n_edges - pairs
    # The mean count in a random graph with these in- and out-degrees, which is about Poisson.
    chance = (arcs.in_degrees.astype(float) @ arcs.out_degrees / arcs.n_edges) ** 2 / 2
    return mutual / pairs, bool(mutual > min(2 * chance + 3 * np.sqrt(chance) + 3, 0.95 * pairs))
