"""The rich club, and the nested matrix of a two-mode network."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.report.plots.canvas import axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from netogeny.structure.nestedness import Nestedness
    from netogeny.structure.rich_club import RichClub

# The most rows or columns drawn, which is about the pixels of a panel. More share a cell.
_MOST_CELLS = 200
# The range of a club of fewer nodes is so wide that it would dwarf the rest of the curve.
_SMALLEST_CLUB = 5


def rich_club_curve(found: "RichClub", *, ax: "Axes | None" = None) -> "Axes":
    """Plot the rich-club coefficient over its mean in random networks, with their range.

    Parameters
    ----------
    found : RichClub
        The result of `rich_club`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes.

    See Also
    --------
    nested_matrix : Plot the core and periphery of a two-mode network.

    Examples
    --------
    >>> import netogeny as ng
    >>> rich_club_curve(ng.rich_club(ng.example("karate"), rng=1)).get_xscale()
    'log'
    """
    ax = axes(ax, "least degree in the club", "edges in the club / random mean", log="x")
    table = found.table.filter(found.table["null_mean"].fill_nan(0) > 0)
    table = table.filter(table["nodes"] >= min(_SMALLEST_CLUB, found.table["nodes"][0] // 10))
    least, mean = table["degree"].to_numpy() + 1, table["null_mean"].to_numpy()
    low, high = (table[name].to_numpy() / mean for name in ("null_low", "null_high"))
    marker = "o" if len(least) <= 40 else ""
    ax.axhline(1, color="0.6", linewidth=0.8)
    ax.plot(least, table["ratio"].to_numpy(), marker=marker, markersize=3, label="this network")
    ax.fill_between(least, low, high, color="0.85", linewidth=0, label="95% of random networks")
    return legend(ax)


def nested_matrix(found: "Nestedness", *, ax: "Axes | None" = None) -> "Axes":
    """Plot a two-mode network's matrix, with its rows and columns in order of falling degree.

    Parameters
    ----------
    found : Nestedness
        The result of `nestedness`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes.

    See Also
    --------
    rich_club_curve : Plot how the hubs of any network keep together.

    Examples
    --------
    >>> import netogeny as ng
    >>> found = ng.nestedness(ng.example("davis-southern-women"), rng=1)
    >>> nested_matrix(found).get_ylabel()
    'first side, by rank of degree'
    """
    ax = axes(ax, "second side, by rank of degree", "first side, by rank of degree")
    rows, columns = found.shape
    bins = [min(count, _MOST_CELLS) for count in found.shape]
    filled = np.histogramdd(found.cells + 0.5, bins, [(0, rows), (0, columns)])[0]
    extent = (0.5, columns + 0.5, rows + 0.5, 0.5)
    shades = np.log1p(filled)
    ax.imshow(shades, "Blues", vmin=0, extent=extent, aspect="auto", interpolation="nearest")
    ax.locator_params(integer=True)
    return ax
