"""How many searches have found their target after each number of steps."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.report.plots.canvas import axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from netogeny.navigation.search import Navigation


def search_steps(found: "Navigation", *, ax: "Axes | None" = None) -> "Axes":
    """Plot the share of searches that are over after each number of steps, by strategy.

    Parameters
    ----------
    found : Navigation
        The result of `navigate`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes.

    See Also
    --------
    distance_distribution : Plot the shortest paths of all pairs.

    Examples
    --------
    >>> import netogeny as ng
    >>> search_steps(ng.navigate(ng.example("karate"), pairs=20, rng=1)).get_xlabel()
    'steps'
    """
    ax = axes(ax, "steps", "share of targets found", log="x")
    every = np.concatenate([*found.steps.values(), *found.null_steps.values()])
    grid = np.unique(np.geomspace(1, max(2, every[np.isfinite(every)].max()), 300).round())
    for i, name in enumerate(found.steps):
        for steps, style, label in (found.steps, "-", name), (found.null_steps, ":", None):
            share = np.sort(steps[name]).searchsorted(grid, "right") / len(steps[name])
            ax.plot(grid, share, style, color=f"C{i}", linewidth=1.3, label=label)
    ax.plot([], [], ":", color="0.3", linewidth=1.3, label="in random networks")
    ax.set_ylim(0, 1.02)
    return legend(ax, "lower right", fontsize="small")
