"""Observed measures against the range of each model."""

import math
from typing import TYPE_CHECKING

from netogeny.measures.registry import measure_named
from netogeny.nulls.comparison_result import Comparison
from netogeny.nulls.ladder import reproduces
from netogeny.report.plots.canvas import as_label, axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def comparison(found: Comparison, *, ax: "Axes | None" = None) -> "Axes":
    """Draw one small panel a measure: each model's mean and 95% range, and the observed line.

    Parameters
    ----------
    found : Comparison
        The result of `compare`.
    ax : matplotlib.axes.Axes, optional
        The axes to fill with the panels. By default they are new.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that hold the panels. A dot is filled where its model reproduces the measure.

    See Also
    --------
    netogeny.compare : Gives the result to draw.

    Examples
    --------
    >>> import netogeny as ng
    >>> ax = comparison(ng.compare(ng.example("karate"), measures="transitivity", rng=1))
    """
    from matplotlib.ticker import MaxNLocator

    ax = axes(ax, "", "")
    ax.set_axis_off()
    panels = found.table.partition_by("measure", maintain_order=True)
    columns = min(3, len(panels))
    rows = math.ceil(len(panels) / columns)
    for place, part in enumerate(panels):
        row, column = divmod(place, columns)
        left, bottom = (column + 0.04) / columns, (rows - row - 0.85) / rows
        panel = ax.inset_axes((left, bottom, 0.92 / columns, 0.6 / rows))
        heights = range(0, -part.height, -1)
        fills = ["C1" if reproduces(one) else "white" for one in part.to_dicts()]
        panel.axvline(part["observed"][0], color="C0")
        panel.hlines(heights, part["low"], part["high"], "C1", linewidth=1.5)
        panel.scatter(part["mean"], heights, s=20, c=fills, edgecolors="C1", zorder=3)
        names = ["" if column else as_label(found.titles[label]) for label in part["model"]]
        panel.set_yticks(heights, names, parse_math=False, fontsize="small")
        panel.set_ylim(0.3 - part.height, 0.7)
        panel.margins(x=0.1)
        panel.xaxis.set_major_locator(MaxNLocator(3))
        panel.tick_params(axis="x", labelsize="small")
        title = measure_named(part["measure"][0]).title
        panel.set_title(title, parse_math=False, fontsize="small", pad=3)
    return ax
