"""Distances and clustering of one network, alone or beside others."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.measures.paths.distances import Distances
from netogeny.report.plots.canvas import axes, legend, thin

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes


def distance_distribution(
    found: Distances, *, label: str | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Plot the share of pairs at each distance. Call it again with `ax` to add a network.

    Parameters
    ----------
    found : Distances
        The result of `distances`.
    label : str, optional
        The curve's name in the legend.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.distances : Finds the distances.

    Examples
    --------
    >>> import netogeny as ng
    >>> distance_distribution(ng.distances([(0, 1), (1, 2)])).get_xlabel()
    'distance'
    """
    from matplotlib.ticker import MaxNLocator

    ax = axes(ax, "distance", "share of pairs")
    distance, share = found.table.to_numpy().T
    shown = thin(len(share))
    marker = "o" if len(shown) <= 30 else ""
    ax.plot(distance[shown], share[shown], marker=marker, markersize=4, label=label)
    ax.xaxis.set_major_locator(MaxNLocator(8, integer=found.step >= 1))
    return legend(ax, "upper right")


def clustering_spectrum(
    table: "pl.DataFrame", *, label: str | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Plot a `clustering_by_degree` table, in bins of degree that grow geometrically.

    Parameters
    ----------
    table : polars.DataFrame
        The result of `clustering_by_degree`.
    label : str, optional
        The curve's name in the legend.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.clustering_by_degree : Makes the table.

    Examples
    --------
    >>> import netogeny as ng
    >>> clustering_spectrum(ng.clustering_by_degree([(0, 1), (1, 2), (2, 0)])).get_xlabel()
    'degree'
    """
    degree, nodes, clustering = (table[c].to_numpy() for c in ("degree", "nodes", "clustering"))
    bins = np.unique((5 * np.log2(degree)).astype(int), return_inverse=True)[1]
    x, y = (np.bincount(bins, nodes * v) / np.bincount(bins, nodes) for v in (degree, clustering))
    ax = axes(ax, "degree", "mean local clustering", log="x" if len(x) else "")
    ax.plot(x, y, marker="o", markersize=4, linewidth=1, label=label)
    return legend(ax)
