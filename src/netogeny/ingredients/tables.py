"""The verdicts and the tables of an explanation, from its evidence and its fit."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from netogeny.core.types import Floats
from netogeny.ingredients.evidence import POSSIBLE, Evidence
from netogeny.ingredients.features import MAIN, in_own_units
from netogeny.ingredients.fitting import Fit
from netogeny.ingredients.space import AXES, INGREDIENTS, strengths
from netogeny.ingredients.surrogate import N_MAIN
from netogeny.models.recipe.model import Recipe

if TYPE_CHECKING:
    import polars as pl


def verdicts_of(evidence: Evidence, fitted: Fit) -> dict[str, str]:
    """Give each ingredient's verdict: the needed, then the possible, then the absent."""
    verdicts = {names[0]: "needed" for names in evidence.needed if len(names) == 1}
    used = dict(zip(INGREDIENTS, strengths(fitted.point) > 0, strict=True))
    for name in sorted(INGREDIENTS, key=lambda name: -evidence.chances[name,]):
        if used[name] or name in evidence.signs or evidence.chances[name,] >= POSSIBLE:
            verdicts.setdefault(name, "possible")
    return verdicts | {name: "absent" for name in INGREDIENTS if name not in verdicts}


def gaps_of(observed: Floats, fitted: Fit) -> dict[str, Floats]:
    """Give the main features' gaps, in tolerances, for the recipe and without each ingredient."""
    typical = {"the recipe": np.median(fitted.samples, axis=0)}
    for names, features in fitted.without.items():
        typical[f"without {' or '.join(names) or 'any'}"] = features
    return {title: (features - observed)[:N_MAIN] for title, features in typical.items()}


def ingredient_table(
    verdicts: Mapping[str, str], evidence: Evidence, fitted: Fit, recipes: Sequence[Recipe]
) -> "pl.DataFrame":
    """Tabulate the ingredients. The first of `recipes` is the fitted one."""
    import polars as pl

    rows = []
    for name, verdict in verdicts.items():
        parameter, values, low, high = name, [recipes[0].reciprocity], math.nan, math.nan
        if part := INGREDIENTS.get(name):
            parameter = max(part.strengths, key=lambda each: fitted.point[AXES[each]])
            # A parameter that two ingredients share counts for each on its own side of 0.
            values = [(max if part.sign > 0 else min)(0.0, getattr(r, parameter)) for r in recipes]
            ends = np.array([*np.quantile(np.array(values), [0.05, 0.95]), values[0]])
            low, high = np.min(ends), np.max(ends)
        chance = evidence.chances.get((name,), math.nan)
        worsening = evidence.worsening.get((name,), math.nan)
        rows.append((name, verdict, parameter, values[0], low, high, chance, worsening))
    words = dict.fromkeys(["ingredient", "verdict", "parameter"], pl.String)
    numbers = dict.fromkeys(["strength", "low", "high", "chance", "worsening"], pl.Float64)
    return pl.DataFrame(rows, [*words.items(), *numbers.items()], orient="row")


def feature_table(observed: Floats, samples: Floats) -> "pl.DataFrame":
    """Tabulate the main features of the network beside those of the recipe's samples."""
    import polars as pl

    low, median, high = np.quantile(samples[:, :N_MAIN], [0, 0.5, 1], axis=0)
    values = {"observed": observed[:N_MAIN], "recipe": median, "low": low, "high": high}
    return pl.DataFrame(
        {
            "feature": [feature.title for feature in MAIN.values()],
            **{name: in_own_units(scaled).round(6) for name, scaled in values.items()},
            "reproduced": np.abs(median - observed[:N_MAIN]) <= 1,
        }
    )
