"""Two models or two networks, side by side."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.nulls.two_sample import ModelDifference, NetworkDifference
from netogeny.report.plots.canvas import as_label, axes, legend, thin

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def two_samples(result: ModelDifference | NetworkDifference, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the two degree CCDFs or, for a measure, how its values are spread on each side.

    Parameters
    ----------
    result : ModelDifference or NetworkDifference
        The result of `compare_models`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.compare_models : Gives the result to draw.

    Examples
    --------
    >>> import netogeny as ng
    >>> ax = two_samples(ng.compare_models("er:n=50,c=4", "ba:n=50,m=2", rng=1))
    """
    what, table = result.measure.replace("_", " "), result.table
    if "degree" in table:
        ax = axes(ax, what, "share of nodes with as many or more", log="xy")
        table = table.filter(table["degree"] > 0)
        table = table[thin(table.height)]
        for side, name in zip("ab", result.names, strict=True):
            ax.plot(table["degree"], table[side], drawstyle="steps-pre", label=as_label(name))
        return legend(ax, "lower left")
    ax = axes(ax, what, "share of graphs with as much or less")
    for side, name in zip("ab", result.names, strict=True):
        values = table.filter(table["side"] == side)["value"].drop_nans().sort().to_numpy()
        shares = np.arange(1, len(values) + 1) / max(len(values), 1)
        ax.plot(values, shares, drawstyle="steps-post", label=as_label(name))
    return legend(ax)


def qq(result: NetworkDifference, *, ax: "Axes | None" = None) -> "Axes":
    """Plot one network's degree quantiles against the other's. Equal laws lie on the diagonal.

    Parameters
    ----------
    result : NetworkDifference
        The result of `compare_networks`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.compare_networks : Gives the result to draw.

    Examples
    --------
    >>> import netogeny as ng
    >>> ax = qq(ng.compare_networks(ng.example("karate"), ng.example("les-miserables")))
    """
    a, b = (result.quantiles[side].to_numpy() for side in "ab")
    low, high = max(1, min(a[0], b[0])), max(1, a[-1], b[-1])
    log = "xy" if high > 20 * low and min(a[-1], b[-1]) else ""
    what = result.measure.replace("_", " ")
    ax = axes(ax, *(f"{what} in {name}" for name in result.names), log=log)
    ax.plot([low, high], [low, high], color="0.6", linewidth=1)
    ax.plot(a, b, "o", color="C0", markersize=3.5)
    return ax
