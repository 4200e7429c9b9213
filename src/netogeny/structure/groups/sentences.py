"""The verdict on a network's communities, in words."""

import math
from typing import Literal

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.phrases import counted, number
from netogeny.core.types import Int32s
from netogeny.measures.connectivity import components
from netogeny.structure.groups.borders import SHARP, Borders, is_in_pieces
from netogeny.structure.groups.bottlenecks import Bottleneck

Verdict = Literal["strong", "weak", "local", "inconclusive", "negligible", "none"]

# Counts of groups within this factor of each other are not worth telling apart.
_SAME_COUNT = 1.5


def finding(
    verdict: Verdict,
    graph: Graph,
    partition: Int32s,
    resolution: float,
    scores: str,
    borders: Borders,
    bottleneck: Bottleneck | None,
) -> str:
    """Put the verdict in words. `scores` compares the modularity with that of the nulls."""
    piece, ends = components(graph), np.bincount(partition, graph.degrees)
    count, pieces = int(np.count_nonzero(ends)), np.count_nonzero(np.bincount(piece) > 1)
    if not count:
        return "The network has no edges, and so no communities."
    main = np.count_nonzero(np.bincount(partition[piece == 0]))
    sharpness = f"sharpness {borders.sharpness:z.2f} ± {borders.error:.2f}"
    if verdict in ("strong", "weak"):
        opening = f"The network has {verdict} community structure"
        given = (
            f"The partition given, at resolution {resolution:g}, has "
            f"{counted(count, 'community', 'communities')} and {scores}."
        )
        if bottleneck:
            return (
                f"{opening}: {bottleneck.n_groups:,} loosely joined groups, within which links are "
                f"local. They are found at resolution {number(bottleneck.resolution, 2)}, and "
                f"{_costs(bottleneck)}. {given}"
            )
        if (borders.resolution > resolution and borders.count > _SAME_COUNT * count) or (
            borders.resolution < resolution and _SAME_COUNT * borders.count < main
        ):
            return (
                f"{opening}: about {borders.count:,} groups with sharp borders ({sharpness}), at "
                f"resolution {number(borders.resolution, 2)}. {given}"
            )
        groups = counted(count, "group")
        if pieces == count > 1:
            groups += ", each a separate component,"
        elif pieces > 1:
            groups += f" ({main:,} of them in its largest component)"
        return f"{opening}: {groups} with sharp borders ({sharpness}) and {scores}."
    measured = not math.isnan(borders.sharpness)
    if verdict == "local" and measured:
        return (
            "Its communities are more than chance, but have no sharp borders: links are local. The "
            f"best split has {scores}, but its communities readily divide further ({sharpness}, "
            f"where groups exceed {SHARP}). Space or triadic closure can do this, and so can "
            "groups that overlap or nest at many scales."
        )
    if pieces > 1 and (pieces == count or is_in_pieces(graph)):
        falls = (
            f"its edges fall into {pieces:,} separate pieces, which raise its modularity whatever "
            "made them"
        )
        if main > 1 and verdict == "inconclusive":
            return (
                f"It is unclear whether the network has groups, as {falls}. It has {scores}. The "
                f"largest piece, of {np.count_nonzero(piece == 0):,} nodes, divides into {main:,} "
                "communities: test that piece alone."
            )
        return f"No groups are shown, as {falls}: {scores}."
    if count == 1:
        return "There are no communities: no split was found that beats the whole as one group."
    if verdict == "none":
        return f"There is no evidence of communities: the best split found has {scores}."
    if verdict == "negligible":
        return f"The best split found is too close to chance to show groups: {scores}."
    if verdict == "local":
        return f"The network is tree-like, so its communities are branches, not groups: {scores}."
    doubt = "its communities do not clearly predict edges that were hidden from the search"
    if bottleneck and bottleneck.reading == "inconclusive":
        doubt = (
            f"the bottleneck between its {bottleneck.n_groups:,} main parts may be a chance gap: "
            f"{_costs(bottleneck)}"
        )
    elif measured:
        needed = f"it takes {borders.needed:.2f} to show groups"
        doubt = f"its borders may be sharp or blurred ({sharpness}, where {needed})"
    return (
        "The network divides better than by chance, but it is unclear whether it has groups or "
        f"only local links. The best split has {scores}, but {doubt}."
    )


def _costs(bottleneck: Bottleneck) -> str:
    return (
        f"it takes about {counted(round(bottleneck.between), 'local edge')} to cut one off, "
        f"against {bottleneck.within:,.0f} to cut one in two"
    )
