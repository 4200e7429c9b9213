"""A measure's past, and the band of its future."""

from typing import TYPE_CHECKING

from netogeny.core.checks import OneOf
from netogeny.growth.forecasting.forecast import Forecast
from netogeny.growth.forecasting.futures import MEASURES
from netogeny.report.plots.bands import banded
from netogeny.report.plots.canvas import axes, legend
from netogeny.report.plots.growth import title_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def forecast(result: Forecast, measure: str = "edges", *, ax: "Axes | None" = None) -> "Axes":
    """Plot one measure through the history, and then its forecast within the 95% band.

    Parameters
    ----------
    result : Forecast
        A result of `forecast`.
    measure : str, default "edges"
        One of the measures in the result's table.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    evolution : Plot a measure through the history alone.

    Examples
    --------
    >>> import netogeny as ng
    >>> found = ng.forecast(ng.BarabasiAlbert(200, 2).sample(rng=1), backtest=False, rng=1)
    >>> forecast(found, "mean_distance").get_ylabel()
    'mean distance'
    """
    ax = axes(ax, "time", title_of(OneOf(MEASURES)("measure", measure)))
    past = (~result.path["is_forecast"]).sum()
    banded(ax, result.path[:past], "time", measure, "history")
    banded(ax, result.path[past - 1 :], "time", measure, "forecast, with 95% band")
    return legend(ax)
