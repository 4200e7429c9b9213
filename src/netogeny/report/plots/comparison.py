"""Observed measures against the range of each model."""

import math
from typing import TYPE_CHECKING

from netogeny.measures.registry import measure_named
from netogeny.nulls.comparison_result import Comparison
from netogeny.report.plots.canvas import axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def comparison(found: Comparison, *, ax: "Axes | None" = None) -> "Axes":
    """Draw one small panel a measure: each model's mean and 95% range, and the observed line."""
    from matplotlib.ticker import MaxNLocator

    ax = axes(ax, "", "")
    ax.set_axis_off()
    panels = found.table.partition_by("measure", maintain_order=True)
    columns = min(3, len(panels))
    rows = math.ceil(len(panels) / columns)
    for place, part in enumerate(panels):
        row, column = divmod(place, columns)
        left, bottom = (column + 0.25) / columns, (rows - row - 0.8) / rows
        panel = ax.inset_axes((left, bottom, 0.7 / columns, 0.55 / rows))
        heights = range(0, -part.height, -1)
        colours = [f"C{1 + index}" for index in range(part.height)]
        panel.hlines(heights, part["low"], part["high"], colours, linewidth=2)
        panel.scatter(part["mean"], heights, s=16, c=colours)
        panel.axvline(part["observed"][0], color="C0")
        panel.set_yticks(heights, part["model"], parse_math=False, fontsize="small")
        panel.set_ylim(0.3 - part.height, 0.7)
        panel.xaxis.set_major_locator(MaxNLocator(4))
        title = measure_named(part["measure"][0]).title
        panel.set_title(title, parse_math=False, fontsize="medium", pad=3)
    return ax
