"""A study's curves. Simulation is solid, within the band of its runs; theory is dashed."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.report.plots.bands import banded
from netogeny.report.plots.canvas import axes, legend
from netogeny.report.plots.growth import POWERS, title_of
from netogeny.studies.curves import Chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LEGEND = {"handlelength": 1.2, "handletextpad": 0.4, "columnspacing": 0.9, "borderaxespad": 0}
_LEGEND_WIDTH = 55  # Characters in a row.


def study_chart(chart: Chart, *, ax: "Axes | None" = None) -> "Axes":
    """Plot one figure of a study's report.

    Parameters
    ----------
    chart : Chart
        One of the `charts` of one of the `panels` of a study's results.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    evolution : Plot a measure through growth, without a study.

    Examples
    --------
    >>> import netogeny as ng
    >>> import tempfile
    >>> grid = {"record": {"degrees": True}, "models": {"er": {"n": 50, "c": 3}}}
    >>> with tempfile.TemporaryDirectory() as out:
    ...     chart = ng.run_study(grid, out, report=False).panels[0].charts[0]
    >>> study_chart(chart).get_xlabel()
    'degree'
    """
    from matplotlib.colors import to_rgb

    points = [table.filter(table["y"].is_finite()) for _, table in chart.curves]
    log = chart.log + "y" * (chart.log == "x" and chart.y in POWERS)
    log = "".join(axis for axis in log if any((table[axis] > 0).any() for table in points))
    ax = axes(ax, chart.x, quantity(chart), log=log)
    colours = [
        banded(ax, table, "x", "y", label if len(points) > 1 else None)
        for (label, _), table in zip(chart.curves, points, strict=True)
    ]
    if "y" in log:  # Theory may fall far below anything that was seen.
        ax.set_ylim(ax.get_ylim())
    for colour, table in zip(colours, points, strict=True):
        if np.isfinite(theory := table["theory"].to_numpy()).any():
            # Darker, so that it shows where it lies on the simulation.
            red, green, blue = (0.45 * part for part in to_rgb(colour))
            name = "theory" if len(points) == 1 else None
            ax.plot(table["x"].to_numpy(), theory, "--", c=(red, green, blue), lw=1.1, label=name)
    columns = _LEGEND_WIDTH // (max(map(len, ax.get_legend_handles_labels()[1]), default=0) + 4)
    # Above the axes: bands leave no room inside.
    return legend(ax, "lower left", bbox_to_anchor=(0, 1), ncols=max(1, columns), **_LEGEND)


def quantity(chart: Chart) -> str:
    """What a chart's vertical axis is called."""
    return "share in the largest component" if chart.y == "giant_share" else title_of(chart.y)
