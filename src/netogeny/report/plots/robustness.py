"""Removal curves, outbreaks and the phase transition, each beside theory."""

from typing import TYPE_CHECKING, Any

from netogeny.report.plots.bands import banded
from netogeny.report.plots.canvas import axes, legend, thin
from netogeny.resilience.attacks import ATTACK_TITLES
from netogeny.resilience.epidemics import Outbreak
from netogeny.resilience.percolation import Percolation
from netogeny.resilience.transition import PhaseTransition

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.axes import Axes

# Theory often lies on the null, so it is drawn as points that a line cannot hide.
_BESIDE: dict[str, dict[str, Any]] = {
    "rewired": {"linestyle": "--", "linewidth": 1},
    "theory": {"linestyle": "", "marker": "o", "markersize": 3, "fillstyle": "none"},
}


def robustness_curves(
    result: "Percolation | pl.DataFrame", *, label: str | None = None, ax: "Axes | None" = None
) -> "Axes":
    """Plot the curves of `percolate`, or under `label` the one curve of `robustness`.

    Parameters
    ----------
    result : Percolation or polars.DataFrame
        The result of either function.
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
    netogeny.percolate : Makes the curves, beside a null and theory.

    Examples
    --------
    >>> import netogeny as ng
    >>> robustness_curves(ng.robustness([(0, 1), (1, 2)])).get_xlabel()
    'removed'
    """
    if not isinstance(result, Percolation):
        ax, shown = axes(ax, "removed", "nodes in largest component"), result[thin(len(result))]
        ax.plot(shown["removed"], shown["giant_nodes"], label=label)
        return legend(ax, "upper right")
    ax = axes(ax, "share removed", "share of nodes in largest component")
    curves = result.table.partition_by("attack")
    titled = {ATTACK_TITLES.get(rows["attack"][0], rows["attack"][0]): rows for rows in curves}
    return _families(ax, titled, "removed", "giant")


def outbreak_size(result: Outbreak, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the size of the largest outbreak against transmissibility.

    Parameters
    ----------
    result : Outbreak
        The result of `outbreak`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    immunisation : Plot what immunising nodes does to it.

    Examples
    --------
    >>> import netogeny as ng
    >>> outbreak_size(ng.outbreak([(0, 1), (1, 2)], rng=1)).get_xlabel()
    'transmissibility'
    """
    ax = axes(ax, "transmissibility", "share of nodes infected")
    return _families(ax, {"network": result.table}, "transmissibility", "size")


def immunisation(result: Outbreak, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the size of the largest outbreak against the share of nodes immunised.

    Parameters
    ----------
    result : Outbreak
        The result of `outbreak`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    outbreak_size : Plot it against transmissibility.

    Examples
    --------
    >>> import netogeny as ng
    >>> immunisation(ng.outbreak([(0, 1), (1, 2)], rng=1)).get_xlabel()
    'share immunised'
    """
    ax = axes(ax, "share immunised", "share of nodes infected")
    curves = {rows["strategy"][0]: rows for rows in result.immunisation.partition_by("strategy")}
    return _families(ax, curves, "immunised", "size")


def giant_component(result: PhaseTransition, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the two largest components of a random graph against its mean degree.

    Parameters
    ----------
    result : PhaseTransition
        The result of `phase_transition`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.phase_transition : Grows the random graphs.

    Examples
    --------
    >>> import netogeny as ng
    >>> giant_component(ng.phase_transition(100, rng=1)).get_xlabel()
    'mean degree'
    """
    ax, rows = axes(ax, "mean degree", "share of nodes"), result.table[thin(len(result.table))]
    banded(ax, rows, "mean_degree", "giant", "largest")
    banded(ax, rows, "mean_degree", "second", "second largest")
    ax.plot(rows["mean_degree"], rows["theory"], ":", color="0.3", label="theory")
    return legend(ax, "upper left")


def _families(ax: "Axes", curves: dict[str, "pl.DataFrame"], x: str, y: str) -> "Axes":
    """Give each curve a colour, which its null and its theory share."""
    drawn = set()
    for title, rows in curves.items():
        colour = banded(ax, rows.rename({"error": f"{y}_error"}), x, y, title)
        for column, style in _BESIDE.items():
            if rows[column].is_finite().any():
                ax.plot(rows[x], rows[column], color=colour, markevery=0.04, **style)
                drawn.add(column)
    for column in sorted(drawn):
        ax.plot([], [], color="0.3", label=column, **_BESIDE[column])
    ax.set_xlim(0, 1)
    ax.set_ylim(bottom=0)
    return legend(ax, "lower right" if x == "transmissibility" else "upper right")
