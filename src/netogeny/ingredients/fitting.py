"""Share out a budget of simulations: to fit the recipe, to check it, and to try it without."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from netogeny.core.types import Floats
from netogeny.ingredients.evidence import Evidence, Names
from netogeny.ingredients.search import Candidates, Search, without
from netogeny.ingredients.space import AXES, INGREDIENTS, ORIGIN

# The constants below were chosen on the two thirds of the corpus that are open to tuning.
# The early stages of the fit: a share of its simulations, the most candidates, and the rounds.
_STAGES = (0.3, 10, 3), (0.3, 3, 5)
# The rounds in which the last candidate spends what is left.
_LAST_ROUNDS = 8
# The shares of all simulations that check the recipe, and that try it without each ingredient.
_CHECK, _REMOVALS = 0.06, 0.16
# A removal that would have fewer simulations than this is left to the emulator.
_FEWEST_A_REMOVAL = 4
# Random starts of the fit on the emulator, and recipes that give the ranges of the parameters.
_STARTS, _ALTERNATIVES = 128, 40
# An ingredient costs a fixed price in misfit, and so much for each factor of e against it.
_PRICE, _PRICE_OF_DOUBT, _LEAST_CHANCE = 0.2, 0.4, 0.001
# A needed ingredient is turned at least this far up.
_LEAST_STRENGTH = 0.1


class Fit(NamedTuple):
    """The fitted point, the features of its samples, and other points that fit about as well.

    `without` has the typical features when each needed ingredient is taken out and the rest are
    refitted, and under no names those with none. They are the emulator's unless `simulated`.
    """

    point: Floats
    samples: Floats
    alternatives: Floats
    without: dict[Names, Floats]
    simulated: bool


def fit(search: Search, box: Floats, evidence: Evidence, simulations: int) -> Fit:
    """Fit a recipe that has what is needed and little that is unlikely."""
    search, box = _guided(search, box, evidence)
    removals = [*evidence.needed, ()] if evidence.needed else []
    each = int(_REMOVALS * simulations) // max(len(removals), 1)
    each, checks = each * (each >= _FEWEST_A_REMOVAL), max(1, int(_CHECK * simulations))
    best = _best(search, box, simulations - checks - each * len(removals))
    narrowed = [without(best.boxes[0], *(names or INGREDIENTS)) for names in removals]
    return Fit(
        best.points[0],
        search.simulate(best.points, checks)[0],
        search.alternatives(best, _ALTERNATIVES),
        {names: _typical(search, box, each) for names, box in zip(removals, narrowed, strict=True)},
        each > 0,
    )


def _guided(search: Search, box: Floats, evidence: Evidence) -> tuple[Search, Floats]:
    """Price each ingredient by how unlikely it is, and keep the needed ones switched on."""
    box = box.copy()
    chances = np.array([evidence.chances[name,] for name in INGREDIENTS])
    prices = _PRICE - _PRICE_OF_DOUBT * np.log(chances.clip(_LEAST_CHANCE))
    for column, (name, part) in enumerate(INGREDIENTS.items()):
        if (name,) in evidence.needed:
            axis, prices[column] = AXES[part.strengths[0]], 0
            least = ORIGIN[axis] + part.sign * _LEAST_STRENGTH
            box[:, axis] = (np.maximum if part.sign > 0 else np.minimum)(box[:, axis], least)
    return replace(search, surrogate=replace(search.surrogate, prices=prices)), box


def _best(search: Search, box: Floats, simulations: int) -> Candidates:
    """Narrow the candidates down to one, skipping any stage that cannot be paid for."""
    found, left = search.propose(box, _STARTS, _STAGES[0][1]), simulations
    for share, most, rounds in _STAGES:
        count = min(most, len(found.points), int(share * simulations) // rounds)
        if count > 1:
            samples = int(share * simulations) // (count * rounds)
            found = search.refine(found.at(slice(count)), rounds, samples)
            left -= count * rounds * samples
    rounds = min(_LAST_ROUNDS, (left + 1) // 2)
    return search.refine(found.at(slice(1)), rounds, left // max(rounds, 1))


def _typical(search: Search, box: Floats, simulations: int) -> Floats:
    """Give the typical features of the best recipe in a box."""
    found = search.propose(box, _STARTS // 8, 1)
    if not simulations:
        return search.surrogate.predict(found.points)[0][0]
    samples = 2 if simulations >= 2 * _FEWEST_A_REMOVAL else 1
    rounds = simulations // 2 // samples
    found = search.refine(found, rounds, samples)
    return np.median(search.simulate(found.points, simulations - rounds * samples)[0], axis=0)
