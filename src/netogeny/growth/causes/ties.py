"""What tied times, such as years, hide from the fit.

Degrees rise unseen within a moment, which biases the sizes. The bias about doubles when moments are
twice as long, so the change that this makes is about as large as the bias itself.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from netogeny.core.errors import NotApplicableError
from netogeny.growth.causes.choices import Choices, read_choices
from netogeny.growth.causes.design import build_design
from netogeny.growth.causes.likelihood import Fit, fit
from netogeny.growth.causes.likeness import PairCause

# Times are coarse if the largest moment holds this share of the links.
_COARSE = 0.02


def coarse_share(choices: Choices) -> float:
    """Give the share of the links that the largest moment holds, or 0 if that is negligible."""
    share = float(np.diff(choices.links_before).max() / len(choices.links))
    return share if share > _COARSE else 0.0


def allowing_for_ties(
    whole: Fit, pair_causes: Sequence[PairCause], newcomers_only: bool, rng: np.random.Generator
) -> Fit:
    """Give the fit with its `bias`, if times are coarse and moments have several choosers."""
    design = whole.parts[0]
    choices = design.choices
    if not coarse_share(choices) or choices.starts_run.sum() < 2 * len(choices.clock):
        return whole
    times = choices.time_of(choices.links_before[choices.moment // 2 * 2])
    try:
        merged = read_choices(replace(choices.graph, times=times), rng)
        merged = merged.of_newcomers() if newcomers_only else merged
        coarser = fit([build_design(merged, design.nodes, pair_causes)])
    except NotApplicableError:  # Too few moments are left.
        return whole
    return replace(whole, bias=coarser.parameters - whole.parameters)
