"""The mixing of a swap chain."""

from typing import TYPE_CHECKING

from netogeny.models.rewiring.mixing import Mixing
from netogeny.report.plots.canvas import axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def mixing_curve(mixing: Mixing, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the share of the original edges left against the swaps attempted.

    Parameters
    ----------
    mixing : Mixing
        A result of `Configuration.mixing`.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    comparison : Plot a network's measures against those of the rewired graphs.

    Examples
    --------
    >>> import netogeny as ng
    >>> mixing_curve(ng.Configuration.fit(ng.example("karate")).mixing()).get_xlabel()
    'attempted swaps an edge'
    """
    ax = axes(ax, "attempted swaps an edge", "share of original edges left")
    ax.plot(mixing.steps, mixing.shares_left, marker="o", markersize=4, label="trial run")
    ax.axvline(mixing.swaps_per_edge, color="0.5", linestyle=":", label="length of a sample")
    ax.set_ylim(bottom=0)
    return legend(ax)
