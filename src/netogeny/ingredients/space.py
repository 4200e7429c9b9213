"""The recipes that a fit searches, as points of the unit cube, and the ingredients among them."""

from typing import NamedTuple

import numpy as np

from netogeny.core.types import Floats
from netogeny.models.recipe.model import Recipe

# Each parameter as a broken line through (coordinate, value). The corners are set so that equal
# steps change a sample about equally: the last 1% of far links, say, matters as much as the rest.
# The two sizes are fractions of the way, on a log scale, between the limits in `recipe_at`.
_SCALES: dict[str, dict[float, float]] = {
    "preference": {0: -10, 0.1: -4, 0.25: -1.2, 0.4: 0, 1: 1.6},
    "fitness": {0: 0, 1: 2.5},
    "activity": {0: 0, 1: 2.5},
    "passive": {0: 0, 0.6: 0.7, 0.85: 0.92, 1: 0.985},
    "ageing": {0: 0, 0.4: 1, 0.7: 4, 1: 16},
    "nearness": {0: 0, 0.35: 0.55, 0.6: 0.88, 0.8: 0.98, 0.95: 0.998, 1: 1},
    "reach": {0: 0, 1: 0.9},
    "outward": {0: 0, 1: 1},
    "dimension": {0: 2, 1: 1},
    "groups": {0: 0, 0.5: 0.65, 0.8: 0.93, 1: 0.995},
    "group_size": {0: 0, 1: 1},
    "closure": {0: -1, 0.25: 0, 0.5: 0.25, 1: 0.98},
    "copying": {0: 0, 1: 0.98},
    "teams": {0: 0, 0.4: 0.2, 1: 1},
    "team_size": {0: 0, 1: 1},
    "sides": {0: 0, 0.5: 0.75, 1: 1},
    "side_share": {0: 0.5, 0.6: 0.18, 1: 0.04},
    "old_links": {0: 0, 1: 1},
    "delay": {0: 0, 1: 1},
    "mixing": {0: -1, 1: 1},
}
# Settings that no price holds at 0 are left out of a recipe if they are smaller than this.
_TRACE = 0.015
AXES = {name: axis for axis, name in enumerate(_SCALES)}
"""The coordinate that holds each parameter."""


class Ingredient(NamedTuple):
    """A cause that can be named: the parameters that turn it up, and those that only shape it."""

    meaning: str
    strengths: tuple[str, ...]
    shapes: tuple[str, ...] = ()
    sign: int = 1


INGREDIENTS = {
    "preference": Ingredient("hubs attract more links", ("preference",)),
    "saturation": Ingredient("nodes take only so many links", ("preference",), sign=-1),
    "fitness": Ingredient(
        "some nodes are by nature more active or attractive", ("fitness", "activity", "passive")
    ),
    "ageing": Ingredient("old nodes fade", ("ageing",)),
    "nearness": Ingredient(
        "links join nodes that are close or alike",
        ("nearness",),
        ("reach", "outward", "dimension"),
    ),
    "groups": Ingredient("most links stay inside them", ("groups",), ("group_size",)),
    "closure": Ingredient("friends of friends link", ("closure",)),
    "teams": Ingredient("whole sets of nodes link at once", ("teams",), ("team_size",)),
    "copying": Ingredient("nodes copy others' links", ("copying",)),
    "sides": Ingredient("most links join two kinds of node", ("sides",), ("side_share",)),
}

STAND_INS = (
    ("preference", "fitness"),
    ("nearness", "groups"),
    ("nearness", "ageing"),
    ("closure", "teams"),
    ("closure", "nearness"),
)
"""Pairs of ingredients that can leave the same marks on a network."""


def value_at(name: str, coordinate: Floats) -> Floats:
    """Give the value of a parameter at a coordinate."""
    return np.interp(coordinate, list(_SCALES[name]), list(_SCALES[name].values()))


def coordinate_of(name: str, value: float) -> float:
    """Give the coordinate at which a parameter has `value`, or comes closest to it."""
    values, coordinates = zip(*sorted((v, u) for u, v in _SCALES[name].items()), strict=True)
    return float(np.interp(value, values, coordinates))


ORIGIN = np.array([coordinate_of(name, 0.5 if name == "side_share" else 0) for name in AXES])
"""The point at which every ingredient is off."""
ORIGIN[AXES["dimension"]] = 0

# Row i is the ingredient's sign at the coordinates of its strengths, over the room that they have.
DIRECTIONS = np.array(
    [
        [
            (axis in part.strengths) * part.sign / (1 - zero if part.sign > 0 else zero or 1)
            for axis, zero in zip(AXES, ORIGIN, strict=True)
        ]
        for part in INGREDIENTS.values()
    ]
)


def strengths(points: Floats) -> Floats:
    """Say how far each ingredient is turned up at each point: 0 if off, and about 1 at most."""
    return np.maximum((points - ORIGIN) @ DIRECTIONS.T, 0)


def size_inputs(n: int, edges: int) -> Floats:
    """Describe a network's size to the trained networks, in numbers of order 1."""
    degree = 2 * edges / n
    spare = np.log(max(degree - 2, 0) + 0.2)
    return np.array([np.log(n) / 1.5 - 4, spare / 1.5 - 0.7, 3 * np.sqrt(degree / n) - 0.5])


def recipe_at(point: Floats, n: int, edges: int) -> Recipe:
    """Make the recipe at a point, with `n` nodes and so many `edges`, to three digits."""
    values = {name: float(value_at(name, point[axis])) for name, axis in AXES.items()}
    degree = 2 * edges / n
    smallest = min(4 + 0.7 * degree, n / 2)
    values["group_size"] = max(2, smallest * (n / 2 / smallest) ** values["group_size"])
    values["team_size"] = min(100, 3 * (1.5 + degree / 2.5) ** values["team_size"])
    values["passive"] *= max(0, 1 - (degree + 2) / n)  # Enough others remain to take the links.
    values["dimension"] = round(values["dimension"])
    values = {name: float(f"{value:.3g}") for name, value in values.items()}
    if values["sides"] == 1:  # The smaller side must be large enough to hold the edges.
        if edges > n // 2 * (n - n // 2):
            values["sides"] = 0.99
        else:
            least = np.ceil(n / 2 - np.sqrt(n * n / 4 - edges)) / n
            values["side_share"] = max(values["side_share"], float(least))
    for name in ("closure", "old_links", "mixing"):
        values[name] = values[name] if abs(values[name]) >= _TRACE else 0.0
    for part in INGREDIENTS.values():
        if not values[part.strengths[0]]:
            values = {name: value for name, value in values.items() if name not in part.shapes}
    if not values["old_links"]:
        del values["delay"]
    return Recipe(n, degree, **values)  # type: ignore[arg-type]
