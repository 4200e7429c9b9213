"""What the joint fit found, in words."""

import math
from collections.abc import Mapping

from netogeny.core.phrases import listed, number
from netogeny.growth.causes.checks import Split
from netogeny.growth.causes.sizes import Size, ingredient_of

# What each ingredient means, with the usual sign and reversed. The size takes the place of {size},
# and its exponential that of {factor}.
_MEANINGS = {
    "ageing": ("weight falls as age^-{size}", "older nodes are favoured, as age^{size}"),
    "recency": ("nodes with recent links gain more", "nodes with recent links gain fewer"),
    "fitness": ("nodes differ in a hidden appeal, typically by a factor of {factor}",) * 2,
    "closure": ("a shared neighbour multiplies the weight by {factor}",) * 2,
    "reciprocity": ("a link the other way multiplies the weight by {factor}",) * 2,
    "groups": ("being in the same one of the {cause} multiplies the weight by {factor}",) * 2,
    "nearness": ("{cause} makes weight fall as distance^-{size}", "distant nodes are favoured"),
    None: ("one unit of {cause} multiplies the weight by {factor}",) * 2,
}


def causes_found(
    sizes: Mapping[str, Size], verdicts: Mapping[str, str], beyond: Mapping[str, bool]
) -> list[str]:
    """Say what degree does, which other causes act, and which of those shuffled times show too.

    `beyond` lacks the causes of which the shuffled times say nothing.
    """
    acting = [cause for cause in sizes if verdicts[cause] in ("present", "reversed")]
    opening = _preference(sizes["preference"], verdicts["preference"])
    said = [f"{opening}."]
    if others := [sizes[cause] for cause in acting if cause != "preference"]:
        names, meanings = zip(*map(_meaning, others), strict=True)
        details = "; ".join(meanings)
        said = [f"{opening}, and the history shows {listed(names)}.", f"In detail, {details}."]
    if absent := [
        cause for cause in sizes if verdicts[cause] == "absent" and cause != "preference"
    ]:
        said.append(f"There is no sizeable effect of {listed(absent, 'or')}.")
    if implied := [cause for cause in acting if cause in beyond and not beyond[cause]]:
        said.append(
            f"Shuffling the times does not clearly change the {listed(implied, 'or')}, so the "
            f"final network may already imply {'them' if len(implied) > 1 else 'it'}."
        )
    return said


def parts_differ(opening: str, split: Split, names: tuple[str, str]) -> str:
    """Give the sizes that differ between two parts of the choices."""
    pairs = [
        f"{cause} is {_rounded(split.sizes[0][cause].value)} {names[0]} and "
        f"{_rounded(split.sizes[1][cause].value)} {names[1]}"
        for cause in split.differ
    ]
    return f"{opening}: {'; '.join(pairs)}."


def _preference(size: Size, verdict: str) -> str:
    power, low, high = size.reported
    pace = "less than in" if high < 1 else "more than in" if low > 1 else "consistent with"
    shape = {
        "present": f"new links favour well-connected nodes, {pace} proportion to degree",
        "reversed": "new links avoid well-connected nodes",
        "absent": "new links have no preference by degree",
        "undecided": "new links show no clear preference by degree",
    }[verdict]
    return (
        f"Other causes being equal, {shape} (power {_rounded(power)}, 95% interval "
        f"{_rounded(low)} to {_rounded(high)})"
    )


def _meaning(size: Size) -> tuple[str, str]:
    value = size.reported[0]
    words = _MEANINGS[ingredient_of(size.cause)][value < 0]
    factor = number(math.exp(min(value, 700)), 2)
    name = f"reversed {size.cause}" if value < 0 and ingredient_of(size.cause) else size.cause
    return name, words.format(size=_rounded(abs(value)), factor=factor, cause=size.cause)


def _rounded(value: float) -> str:
    return f"{value:z.2f}"
