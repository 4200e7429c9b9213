"""Which ingredients a network needs, and how sure that is.

Small neural networks, the judges, were trained to tell which ingredients made a simulated network.
Their output estimates a posterior probability, under the mix of simulations that they saw. An
ingredient that they find likely is then taken away, to see how much worse the best recipe fits.
Direct signs count too: sharp borders between communities, and a file's times, sides and direction.
"""

from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.types import Floats
from netogeny.growth.attachment import quick_kernel
from netogeny.ingredients.perceptron import standardised, trained_network
from netogeny.ingredients.search import Search, without
from netogeny.ingredients.space import AXES, INGREDIENTS, STAND_INS, coordinate_of
from netogeny.structure.groups.borders import SHARP, core_of, examine_borders

JUDGES = ("judge0", "judge1", "judge2")
"""Trained apart. Where they disagree, as on unfamiliar networks, their mean is less sure."""

# The thresholds were chosen on simulations and on the corpus's two thirds that are open to tuning.
LIKELY, POSSIBLE = 0.7, 0.1
"""Chances at which an ingredient is needed if the fit is `CLEARLY_WORSE` without, and possible."""
# The chance at which it is needed in any case, by the best recipe's misfit. Up to the first
# misfit a network is as close as the recipe's own samples, on which the judges are calibrated.
_SURE = {2.0: 0.8, 5.0: 0.95}
CLEARLY_WORSE = 1.0
"""The rise in misfit when one main feature moves from a perfect match to its tolerance."""
# A pair of stand-ins is named only if each of the two has at least this chance.
_IN_THE_RUNNING = 0.2
# A cause that the history shows has its odds multiplied by this. It is not taken as certain,
# since hidden places, groups and teams can pose as closure or ageing in a history.
_HISTORY_ODDS = 50
# Borders as sharp as a block model's multiply the odds of groups by this, and those on the line
# between groups and local links by 1. The judges alone take many real groups for nearness.
_BORDER_ODDS = 2000
# Borders count only if communities predict hidden edges with at least this assortativity.
_CLEAR_COMMUNITIES = 0.2
# Beyond this many edges the borders are not examined, which would take longer than all the rest.
_MOST_BORDER_EDGES = 500_000
# No chance is taken as closer to 1 than this, so that a fact can still overrule it.
_LEAST_DOUBT = 1e-3
# Random starts of each fit on the emulator.
_STARTS = 32

Names = tuple[str, ...]


class Evidence(NamedTuple):
    """What is known of each ingredient, or pair of stand-ins, under a tuple of its names.

    Those that are `LIKELY` have the `worsening` of the best recipe's misfit without them. `misfit`
    is that of the best recipe of all, and sets the chance that counts as `sure`. `signs` are the
    ingredients of which there is a direct sign.
    """

    chances: dict[Names, float]
    worsening: dict[Names, float]
    needed: list[Names]
    signs: set[str]
    misfit: float
    sure: float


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


def known_facts(graph: Graph, giant: Graph, history: Mapping[str, bool]) -> dict[str, bool]:
    """Give the ingredients that are certainly there, or certainly not, whatever the features."""
    facts = {name: False for name in INGREDIENTS if history.get(name) is False}
    if history.get("preference"):
        facts["saturation"] = False
    if giant.sides is not None:
        facts |= {"sides": True, "closure": False, "teams": False}
    elif graph.projected_from is not None:
        facts["teams"] = True
    return facts


def border_odds(giant: Graph, rng: np.random.Generator) -> float:
    """Give the factor by which the sharpness of communities raises the odds of groups."""
    if giant.n_edges > _MOST_BORDER_EDGES:
        return 1.0
    borders = examine_borders(core_of(giant), rng)
    if borders.reading != "groups" or borders.by_group < _CLEAR_COMMUNITIES:
        return 1.0
    return _BORDER_ODDS ** ((min(borders.sharpness - borders.error, 1) - SHARP) / (1 - SHARP))


def allowed_box(giant: Graph, facts: Mapping[str, bool]) -> Floats:
    """Give the lowest and highest coordinates of the recipes that agree with the facts."""
    box = without(np.outer([0.0, 1.0], np.ones(len(AXES))), *(n for n in facts if not facts[n]))
    if giant.sides is not None:
        smaller = min(giant.sides.mean(), 1 - giant.sides.mean())
        box[:, AXES["sides"]], box[:, AXES["side_share"]] = 1, coordinate_of("side_share", smaller)
    return box


def updated(chances: dict[Names, float], name: str, factor: float) -> dict[Names, float]:
    """Multiply one ingredient's odds by `factor`, and adjust its stand-ins by Bayes' rule."""
    own = min(chances[name,], 1 - _LEAST_DOUBT)
    total = 1 - own + factor * own
    changed: dict[Names, float] = {(name,): factor * own / total}
    for pair in (pair for pair in STAND_INS if name in pair):
        other = tuple(member for member in pair if member != name)
        # The judges' three chances need not agree exactly, so the share of both is kept in range.
        both = chances[other] + own - chances[pair]
        both = float(np.clip(both, max(0, chances[other] + own - 1), min(chances[other], own)))
        changed[other] = (chances[other] - both + factor * both) / total
        changed[pair] = (chances[other] - both + factor * own) / total
    return chances | changed


def weigh(
    search: Search,
    giant: Graph,
    looks: Floats,
    facts: Mapping[str, bool],
    history: Mapping[str, bool],
) -> Evidence:
    """Decide what is needed. `search` is on the emulator alone, with no prices."""
    chances = judged_chances(looks, search.surrogate.size)
    odds: dict[str, float] = {name: _HISTORY_ODDS for name in INGREDIENTS if history.get(name)}
    if chances["groups",] > POSSIBLE / _BORDER_ODDS:  # Or the borders would change nothing.
        odds["groups"] = odds.get("groups", 1) * border_odds(giant, search.rng)
    for name, factor in (odds | {name: 0 for name in facts if not facts[name]}).items():
        chances = updated(chances, name, factor)
    chances |= {(name,): float(fact) for name, fact in facts.items()}

    box = allowed_box(giant, facts)
    best = float(search.scores(search.propose(box, 2 * _STARTS, 1))[0])
    signs = {name for name, factor in odds.items() if factor > 1 and name not in facts}
    sure = float(np.interp(best, list(_SURE), list(_SURE.values())))
    evidence = Evidence(chances, {}, [], signs, best, sure)
    for names in chances:  # Single ingredients come first, and none is named twice.
        is_open = all(chances[name,] >= _IN_THE_RUNNING for name in names)
        if chances[names] < LIKELY or not is_open or set(names) & set(chain(*evidence.needed)):
            continue
        rival = search.propose(without(box, *names), _STARTS, 1)
        evidence.worsening[names] = max(float(search.scores(rival)[0]) - best, 0.0)
        if chances[names] >= sure or evidence.worsening[names] >= CLEARLY_WORSE:
            evidence.needed.append(names)
    evidence.needed.sort(key=lambda names: -evidence.worsening[names])
    return evidence


def returned_links(graph: Graph, history: Mapping[str, bool]) -> tuple[float, str]:
    """Give the share of linked pairs that are mutual, and the verdict on reciprocity."""
    arcs, pairs = graph.simplified(directed=True), graph.simple.n_edges
    mutual = arcs.n_edges - pairs
    # The mean count in a random graph with these in- and out-degrees, which is about Poisson.
    chance = (arcs.in_degrees.astype(float) @ arcs.out_degrees / arcs.n_edges) ** 2 / 2
    far_above = bool(mutual > min(2 * chance + 3 * np.sqrt(chance) + 3, 0.95 * pairs))
    signs = far_above + history.get("reciprocity", far_above)
    return float(f"{mutual / pairs:.3g}"), ("absent", "possible", "needed")[signs]
