"""Share out a budget of simulations: to fit the recipe, to check it, and to try it without."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from netogeny.core.types import Floats
from netogeny.ingredients.evidence import Evidence, Names
from netogeny.ingredients.search import Candidates, Search, without
from netogeny.ingredients.space import AXES, INGREDIENTS, ORIGIN

# The constants below were chosen on the two thirds of the corpus that are open to tuning.
# Each stage of the fit: its share of the simulations, and its most candidates and rounds.
_STAGES = (0.22, 10, 3), (0.2, 3, 5), (0.23, 1, 8)
# The shares that check the fitted recipe and that try the recipes without each ingredient.
_CHECK, _RIVALS = 0.07, 0.28
# Random starts of the fit on the emulator, and recipes that give the ranges of the parameters.
_STARTS, _ALTERNATIVES = 128, 40
# An ingredient costs a fixed price in misfit, and so much for each factor of e against it.
_PRICE, _PRICE_OF_DOUBT, _LEAST_CHANCE = 0.2, 0.4, 0.001
# A needed ingredient is turned at least this far up.
_LEAST_STRENGTH = 0.1


class Fit(NamedTuple):
    """The fitted point, the features of its samples, and other points that fit about as well.

    `rivals` has the typical features of the best recipe without each needed ingredient, and
    under no names those of the best with none. They are the emulator's unless `simulated`.
    """

    point: Floats
    samples: Floats
    alternatives: Floats
    rivals: dict[Names, Floats]
    simulated: bool


def fit(search: Search, box: Floats, evidence: Evidence, simulations: int) -> Fit:
    """Fit a recipe that has what is needed and little that is unlikely."""
    rivals = {names: evidence.rivals[names] for names in evidence.needed}
    if rivals:
        rivals[()] = search.propose(without(box, *INGREDIENTS), _ALTERNATIVES, 1)
    typical, simulated = _try(search, list(rivals.values()), int(_RIVALS * simulations))

    box = box.copy()
    chances = np.array([evidence.chances[name,] for name in INGREDIENTS])
    prices = _PRICE - _PRICE_OF_DOUBT * np.log(chances.clip(_LEAST_CHANCE))
    for column, (name, part) in enumerate(INGREDIENTS.items()):
        if (name,) in evidence.needed:
            axis, prices[column] = AXES[part.strengths[0]], 0
            least = ORIGIN[axis] + part.sign * _LEAST_STRENGTH
            box[:, axis] = (np.maximum if part.sign > 0 else np.minimum)(box[:, axis], least)
    search = replace(search, surrogate=replace(search.surrogate, prices=prices))
    found = search.propose(box, _STARTS, _STAGES[0][1])
    checks = max(1, int(_CHECK * simulations))
    left = simulations - checks - simulated * int(_RIVALS * simulations)
    for stage, (share, most, rounds) in enumerate(_STAGES):
        is_last = stage == len(_STAGES) - 1
        paid = left if is_last else int(share * simulations)
        count = min(most, len(found.points), paid // rounds)
        if paid > 0 and (count > 1 or is_last):
            count, rounds = max(count, 1), min(rounds, paid)
            samples = paid // (count * rounds)
            found = search.refine(found.at(slice(count)), rounds, samples)
            left -= count * rounds * samples
    best = found.at(slice(1))
    return Fit(
        best.points[0],
        search.simulate(best.points, checks)[0],
        search.alternatives(best, _ALTERNATIVES),
        dict(zip(rivals, typical, strict=True)),
        simulated,
    )


def _try(search: Search, rivals: list[Candidates], simulations: int) -> tuple[list[Floats], bool]:
    """Give each rival's typical features, and whether there were simulations enough for them."""
    each = simulations // max(len(rivals), 1)
    if each < 3 or not rivals:
        return [search.surrogate.predict(rival.points)[0][0] for rival in rivals], False
    rounds = min(each // 2, 5)
    samples = 2 * each // 3 // rounds
    refined = np.vstack([search.refine(rival, rounds, samples).points for rival in rivals])
    return list(np.median(search.simulate(refined, each - rounds * samples), axis=1)), True
