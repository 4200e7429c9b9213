"""Whether one fitted model could have made a network: a Monte Carlo test on all features."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from netogeny.core.result import plain
from netogeny.core.significance import standing
from netogeny.core.types import Bools, Floats
from netogeny.mechanisms.fingerprint import FEATURES, deviations, distance
from netogeny.models.base import Model

# A true model is rejected at most 5% of the time: 4% by the test, and 1% is set aside for screens.
LEVEL = 0.04
# The fewest simulations among which the data can have a p-value as low as `LEVEL`.
FEWEST_SAMPLES = 24
# After this many simulations, a model that is this many standard deviations off is dropped.
SCREENS = {6: 12.0, 12: 8.0, 24: 7.0}
# A dropped model has too few simulations to rank its features by, so this far off is a miss.
PLAIN_MISS = 5.0

Verdict = Literal["fits", "nearly fits", "undecided", "rejected", "not tested", "not applicable"]


@dataclass(frozen=True)
class Check:
    """One feature of the data beside the `mean` and central 95% of a model's simulations.

    `z` is in standard deviations, on the feature's own scale, and positive if the data's value is
    the higher. A feature is `missed` if it is enough, alone, to reject the model.
    """

    feature: str
    title: str
    observed: float
    mean: float
    low: float
    high: float
    z: float
    missed: bool


@dataclass(frozen=True)
class Candidate:
    """What became of one model of the family `name`.

    `borrows` says what a description was handed from the data, and is None for a mechanism.
    `p_value` is NaN unless the full test was run. `distance` is from the data to the mean of the
    `samples` simulations, on a scale that all candidates share. `reason` explains any verdict
    that the full test did not give. A model that was simulated once is "not tested", and has no
    `checks`. For a model that nearly fits, `missing` and `spurious` are the shares of its edges
    that would have to be lost, and added at random, to account for the gap. Near fits are
    ordered by `score`, the lowest first.
    """

    name: str
    title: str
    borrows: str | None
    model: Model | None = None
    verdict: Verdict = "not tested"
    reason: str | None = None
    p_value: float = math.nan
    distance: float = math.nan
    samples: int = 0
    missing: float = math.nan
    spurious: float = math.nan
    score: float = field(default=math.nan, repr=False)
    checks: tuple[Check, ...] = field(default=(), repr=False)

    @property
    def misses(self) -> list[Check]:
        """The features that the model misses, worst first."""
        return sorted((check for check in self.checks if check.missed), key=lambda c: -abs(c.z))

    def to_dict(self) -> dict[str, Any]:
        settings = {} if self.model is None else self.model.to_dict()
        fitted = {key: settings.get(key) for key in ("spec", "parameters")}
        own = {key: value for key, value in vars(self).items() if key not in ("model", "score")}
        return plain(own | fitted | {"misses": [check.feature for check in self.misses]})


def worst_deviation(observed: Floats, simulated: Floats, n: int) -> float:
    """The data's largest |z| against these simulations of `n` nodes, one a row."""
    return float(np.abs(deviations(np.vstack([observed, simulated]), n)[0]).max())


def is_hopeless(observed: Floats, simulated: Floats, n: int) -> bool:
    """Whether a screen drops the model after these simulations."""
    return worst_deviation(observed, simulated, n) > SCREENS.get(len(simulated), math.inf)


def judge(observed: Floats, simulated: Floats, n: int) -> dict[str, Any]:
    """Give the fields of a `Candidate` that its simulations, one a row, settle."""
    z = deviations(np.vstack([observed, simulated]), n)
    count, off, scores = len(simulated), np.abs(z[0]), np.abs(z[1:]).max(axis=1)
    # Each feature is ranked among the simulations' worst, which allows for testing many at once.
    p_values = np.array([standing(value, scores).p_upper for value in off])
    verdict, reason, p_value, missed = "fits", None, float(p_values.min()), p_values <= LEVEL
    if count >= FEWEST_SAMPLES and missed.any():
        verdict = "rejected"
    elif is_hopeless(observed, simulated, n):
        verdict, p_value, missed = "rejected", math.nan, off > PLAIN_MISS
        reason = f"{off.max():,.0f} standard deviations off after {count} simulations"
    elif count < FEWEST_SAMPLES:
        verdict, p_value = "undecided", math.nan
        reason = f"the budget paid for {count} simulations, and a test needs {FEWEST_SAMPLES}"
    return {
        "verdict": verdict,
        "reason": reason,
        "p_value": p_value,
        **compared(observed, simulated, n, missed),
    }


def compared(observed: Floats, simulated: Floats, n: int, missed: Bools) -> dict[str, Any]:
    """Give the fields of a `Candidate` that set the data beside its simulations."""
    z, checks = deviations(np.vstack([observed, simulated]), n)[0], []
    for i, feature in enumerate(FEATURES):
        among = standing(observed[i], simulated[:, i])
        numbers = among.observed, among.mean, among.low, among.high, round(float(z[i]), 6) + 0.0
        checks.append(Check(feature.name, feature.title, *numbers, bool(missed[i])))
    gap = distance(observed, simulated, n)
    return {"distance": gap, "samples": len(simulated), "checks": tuple(checks)}
