"""An explanation in words."""

from collections.abc import Mapping, Sequence
from itertools import chain

from netogeny.core.phrases import counted, listed, percent
from netogeny.ingredients.evidence import CLEARLY_WORSE, LIKELY
from netogeny.ingredients.features import MAIN
from netogeny.ingredients.space import INGREDIENTS

MEANINGS = {name: part.meaning for name, part in INGREDIENTS.items()} | {
    "reciprocity": "links are returned"
}


def finding(
    subject: str,
    needed: Sequence[str],
    either: Sequence[Sequence[str]],
    possible: Mapping[str, float],
    shown: Sequence[str],
    absent: Sequence[str],
    missed: Sequence[str],
) -> str:
    """Say what the `subject`, a network within the family, needs, and how well its recipe does.

    `possible` has the chance of each ingredient that is neither needed nor absent, and `shown`
    are those of them that the history shows.
    """
    wants = [f"{name} ({MEANINGS[name]})" for name in needed]
    wants += [f"either {listed(pair, 'or')}" for pair in either]
    others = [name for name in possible if name not in chain(shown, *either)]
    likely = [name for name in others if possible[name] >= LIKELY]
    probably = listed([f"{name} ({MEANINGS[name]})" for name in likely])
    within = subject.lower()
    if wants:
        several = len(either) > 0 and len(wants) > 1  # Semicolons keep "or" and "and" apart.
        needs = f"{'; '.join(wants[:-1])}; and {wants[-1]}" if several else listed(wants)
        sentences = [f"{subject} needs {needs}."]
        sentences += [f"It probably also has {probably}."] * bool(likely)
    elif likely:
        sentences = [f"No ingredient is clearly needed, but {within} probably has {probably}."]
    elif possible:
        sentences = [f"No ingredient is clearly needed to make {within}."]
    else:
        sentences = [f"{subject} needs no ingredient: links made at random are enough."]
    if shown:
        sentences.append(f"The order of its links also points to {listed(shown)}.")
    if rest := [name for name in others if name not in likely]:
        sentences.append(f"It may have {listed(rest, 'or')}.")
    if absent and (wants or possible):
        sentences.append(f"It shows no sign of {listed(absent, 'or')}.")
    return " ".join([*sentences, f"The fitted recipe {_score(missed)}."])


def outside(subject: str, missed: Sequence[str]) -> str:
    """Say that no recipe comes close."""
    return (
        f"{subject} is unlike anything that the recipe can make, so no ingredient is named. "
        f"The closest recipe {_score(missed)}."
    )


def method(simulations: int, sure: float, share: float, has_history: bool) -> str:
    """Say how the answer was reached. `share` is that of the nodes in the largest component."""
    part = f"This is the largest component, with {percent(share)} of the nodes. " * (share < 1)
    return (
        f"{part}Neural networks trained on simulations give each ingredient's chance from the "
        f"network's features{' and its history' * has_history}. One is needed if its chance is "
        f"{sure:.2f} or more, or if it is {LIKELY} or more and the best recipe without it has a "
        f"misfit worse by {CLEARLY_WORSE:g}. The recipe was fitted on an emulator, then corrected "
        f"and checked with up to {counted(simulations, 'simulation')}. A needed ingredient is the "
        "best account among those that the recipe has, not a proof of cause."
    )


def _score(missed: Sequence[str]) -> str:
    score = f"reproduces {len(MAIN) - len(missed)} of {len(MAIN)} features"
    return f"{score}, and misses the {listed(missed)}" if missed else score
