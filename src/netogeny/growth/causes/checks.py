"""Further fits that put the joint fit to the test: on later links, in parts, and shuffled."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netogeny.core.errors import NotApplicableError
from netogeny.core.types import Bools
from netogeny.growth.causes.choices import Choices, shuffled_history
from netogeny.growth.causes.design import (
    FEWEST_CHOICES,
    POWER,
    SHIFT,
    affordable_groups,
    build_design,
)
from netogeny.growth.causes.likelihood import SHAPE, VARIANCE, Fit, fit, log_chance, refit
from netogeny.growth.causes.likeness import PairCause
from netogeny.growth.causes.sizes import Size, contrast, sizes, standard_error

HELD_OUT = 0.2
"""The share of the choices, at the end, on which predictions are scored."""

CLASSIC_RULES = (
    ("uniform attachment", False, False),
    ("preferential attachment", True, False),
    ("triangle closing", False, True),
    ("preferential attachment with triangle closing", True, True),
)
"""Each rule's name, and whether it has preference and closure."""

FEWEST_IN_PART = 100
"""The number of choices that a part needs to be fitted apart."""

# A shuffled history suits the model badly and takes many more steps, so it gets this share of the
# work.
_CONTROL_WORK = 0.25
# Normal scores that chance passes about once in 100 histories: for any of five causes, and for any
# of five at the best of the dates that leave 15% of the choices on each side (Andrews, 1993).
Z_ANY_CAUSE, _Z_ANY_DATE, _TRIMMED = 3.1, 4.0, 0.15


class Prediction(NamedTuple):
    """The `gain` in log-likelihood a link over uniform choice, and each cause's share in it."""

    gain: float
    shares: dict[str, float]


class Split(NamedTuple):
    """Two parts of the choices with their `counts` and `sizes`, and the causes that `differ`."""

    counts: tuple[int, int]
    sizes: tuple[dict[str, Size], dict[str, Size]]
    differ: list[str]


def predict_later(whole: Fit) -> Prediction:
    """Fit the earlier choices and score the rest, with each cause in turn switched off."""
    design = whole.parts[0]
    moment = design.choices.moment[design.rows]
    late = moment >= moment[int((1 - HELD_OUT) * len(moment))]
    if min(late.sum(), (~late).sum()) < FEWEST_CHOICES:
        return Prediction(math.nan, {})
    early, later = refit(whole, [design.subset(~late)]), design.subset(late)
    known, equal = early.coefficients(), np.ones(len(design.nodes))
    full, losses = log_chance(later, known, early.fitness), {}
    for cause in dict.fromkeys(design.causes):
        without = np.where(np.array(design.causes) == cause, 0, known)
        without[SHIFT] = known[SHIFT]
        rest = log_chance(later, without, equal if cause == "fitness" else early.fitness)
        losses[cause] = max(full - rest, 0)
    gain, total = (full - log_chance(later, 0 * known, equal)) / late.sum(), sum(losses.values())
    return Prediction(gain, {c: loss / total for c, loss in losses.items() if gain > 0 < total})


def split_by_chooser(whole: Fit) -> Split | None:
    """Fit newcomers' choices and those of older nodes apart, if there are enough of both."""
    design = whole.parts[0]
    return _split(whole, design.choices.by_newcomer[design.rows], Z_ANY_CAUSE)


def split_in_time(whole: Fit) -> tuple[int, Split] | None:
    """Find the link from which the scores lean most the other way, and fit before and after it."""
    design = whole.parts[0]
    count, place = len(design.rows), whole.places[0]
    cuts = np.flatnonzero(np.diff(design.choices.moment[design.rows])) + 1
    cuts = cuts[(cuts >= _TRIMMED * count) & (cuts <= (1 - _TRIMMED) * count)]
    if not len(cuts):
        return None
    lean = np.zeros(len(cuts))
    for cause in sizes(whole).keys() - {"fitness"}:
        pull = whole.scores[0] @ (whole.covariance @ contrast(whole, cause))[place]
        running, spread = (pull - pull.mean()).cumsum()[cuts - 1], (pull**2).cumsum()
        bridge = spread[cuts - 1] * (1 - spread[cuts - 1] / max(spread[-1], 1e-300))
        lean = np.maximum(lean, running**2 / np.maximum(bridge, 1e-300))
    cut = cuts[lean.argmax()]
    split = _split(whole, np.arange(count) < cut, _Z_ANY_DATE)
    return None if split is None else (int(design.rows[cut]), split)


def shuffled_sizes(
    choices: Choices,
    pair_causes: Sequence[PairCause],
    newcomers_only: bool,
    work: float,
    rng: np.random.Generator,
) -> dict[str, Size]:
    """Fit a history whose edges have been dealt their times at random, if it can be fitted."""
    dealt = shuffled_history(choices, rng)
    dealt = dealt.of_newcomers() if newcomers_only else dealt
    try:
        nodes = affordable_groups(dealt, _CONTROL_WORK * work, rng, pair_causes)[0]
    except NotApplicableError:
        return {}
    return sizes(fit([build_design(dealt, nodes, pair_causes)]))


def arrivals_score(choices: Choices, rng: np.random.Generator) -> float:
    """Say, as a normal score, how much later the nodes' first links come than in a random order."""
    total, degrees = len(choices.links), choices.graph.degrees
    place = np.empty(total)
    place[np.lexsort((rng.random(total), choices.moment))] = (np.arange(total) + 0.5) / total
    first = np.ones(len(degrees))
    np.minimum.at(first, choices.links.ravel(), place.repeat(2))
    # In a random order these are uniform. Two nodes can share a first link, so the variance of
    # their mean is up to twice the usual 1 / 12n.
    uniform = 1 - ((1 - first) ** degrees)[degrees > 0]
    return float((uniform.mean() - 0.5) * math.sqrt(6 * len(uniform)))


class Rule(NamedTuple):
    """A rule with so many fitted `parameters`, and the share of links that it puts down to
    closing triangles."""

    rule: str
    parameters: int
    power: float
    closing_share: float
    log_likelihood: float


def classic_rule(whole: Fit, name: str, preference: bool, closure: bool) -> Rule:
    """Fit degree, shared neighbours, both or neither, with no other cause."""
    design = whole.parts[0].only(*["closure"] * closure)
    start = np.zeros(len(design.causes))
    start[: SHIFT + 1] = whole.coefficients()[: SHIFT + 1] * [preference, 1]
    # Closure keeps its first two columns: the others let in degree and age.
    fixed = [*[POWER, SHIFT] * (not preference), *range(SHIFT + 3, len(start))]
    found = fit([design], start, (0, 0), fixed=fixed)
    return as_rule(name, found)._replace(parameters=2 * preference + 2 * closure)


def as_rule(name: str, found: Fit) -> Rule:
    """Describe a fit as a row of the table of rules."""
    design, coefficients, share = found.parts[0], found.coefficients(), math.nan
    if "closure" in design.causes:
        p, columns = design.terms.shape[1], np.array(design.causes) == "closure"
        lift = coefficients[columns] @ design.pair_terms[:, design.indptr[:-1]][columns[p:]]
        share = max(float(np.mean(1 - np.exp(-lift))), 0.0)
    count = int(found.free[found.places[0]].sum() + found.free[VARIANCE:].sum())
    return Rule(name, count, float(coefficients[POWER]), share, found.log_likelihood)


def _split(whole: Fit, first: Bools, z: float) -> Split | None:
    counts = int(first.sum()), int((~first).sum())
    if min(counts) < FEWEST_IN_PART:
        return None
    design = whole.parts[0]
    both = refit(whole, [design.subset(first), design.subset(~first)], fixed=[SHIFT, SHAPE])
    one, other = ({c: s for c, s in sizes(both, j).items() if c != "fitness"} for j in range(2))
    differ = []
    for cause in (cause for cause in one if cause in other):
        error = standard_error(both, contrast(both, cause, 0) - contrast(both, cause, 1))
        error /= design.units.get(cause, 1.0)
        differ += [cause] * one[cause].differs(other[cause], error, z)
    return Split(counts, (one, other), differ)
