"""Weights, signs and direction, each beside what chance would give."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.core.types import Floats
from netogeny.measures.direction import BOW_TIE_PARTS
from netogeny.report.plots.canvas import axes, legend, thin

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from netogeny.structure.direction import DirectionStructure
    from netogeny.weighted.signs import Balance
    from netogeny.weighted.structure import WeightStructure


def strength_by_degree(found: "WeightStructure", *, ax: "Axes | None" = None) -> "Axes":
    """Plot mean strength against degree, beside the straight line of shuffled weights.

    Parameters
    ----------
    found : WeightStructure
        The result of `weight_structure`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes.

    See Also
    --------
    strength_distribution : Plot the strengths' tail.

    Examples
    --------
    >>> import netogeny as ng
    >>> strength_by_degree(ng.weight_structure(ng.example("karate"), rng=1)).get_xlabel()
    'degree'
    """
    ax = axes(ax, "degree", "mean strength", log="xy")
    k, strength, expected = (
        found.by_degree[name].to_numpy() for name in ("degree", "strength", "expected")
    )
    ax.plot(k, strength, "o", markersize=4, color="C0", label="this network")
    ax.plot(k, expected, color="0.5", linestyle="--", label="weights shuffled")
    return legend(ax, "upper left")


def strength_distribution(found: "WeightStructure", *, ax: "Axes | None" = None) -> "Axes":
    """Plot the share of nodes at or above each strength, beside that of one shuffle.

    Parameters
    ----------
    found : WeightStructure
        The result of `weight_structure`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes.

    See Also
    --------
    ccdf : Plot any sample with its fitted laws.

    Examples
    --------
    >>> import netogeny as ng
    >>> strength_distribution(ng.weight_structure(ng.example("karate"), rng=1)).get_xlabel()
    'strength'
    """
    ax = axes(ax, "strength", "share of nodes at or above", log="xy")
    for values, color, label in (
        (found.strengths, "C0", "this network"),
        (found.shuffled_strengths, "0.6", "weights shuffled"),
    ):
        distinct, counts = np.unique(values, return_counts=True)
        shown, above = thin(len(counts)), counts[::-1].cumsum()[::-1] / len(values)
        ax.plot(distinct[shown], above[shown], ".", markersize=4, color=color, label=label)
    return legend(ax, "lower left")


def signed_triangles(found: "Balance", *, ax: "Axes | None" = None) -> "Axes":
    """Plot the count of each kind of signed triangle over its mean in the shuffles.

    Parameters
    ----------
    found : Balance
        The result of `balance`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes.

    See Also
    --------
    motif_ratios : Do the same for unsigned patterns.

    Examples
    --------
    >>> import netogeny as ng
    >>> feud = ng.Graph.from_edges([(0, 1), (1, 2), (2, 0)], edge_attributes={"weight": [1, -1, 1]})
    >>> signed_triangles(ng.balance(feud, rng=1)).get_xscale()
    'log'
    """
    table = found.table.head(4)
    ax = axes(ax, "(count + 1) / (mean of shuffles + 1)", "", log="x")
    ax.axvline(1, color="0.6", linewidth=0.8)
    scale = table["null_mean"].to_numpy() + 1
    count, low, high = (
        (table[name].to_numpy() + 1) / scale for name in ("count", "null_low", "null_high")
    )
    kinds = [
        f"{signs.replace('-', '−')}\n{'un' * (signs.count('-') % 2)}balanced"
        for signs in table["triangle"]
    ]
    return _beside_ranges(ax, kinds, count, low, high, "95% of shuffles")


def bow_tie(found: "DirectionStructure", *, ax: "Axes | None" = None) -> "Axes":
    """Plot the shares of returned links and of the bow-tie's parts, beside the nulls' ranges.

    Parameters
    ----------
    found : DirectionStructure
        The result of `direction_structure`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes.

    See Also
    --------
    motif_ratios : Plot the directed triads.

    Examples
    --------
    >>> import netogeny as ng
    >>> bow_tie(ng.direction_structure(ng.Price(30, 2).sample(rng=1), rng=1)).get_xlabel()
    'share of links or nodes'
    """
    ax = axes(ax, "share of links or nodes", "")
    measures = found.table["measure"].to_list()
    rows = [measures.index(f"bow_tie_{part}") for part in BOW_TIE_PARTS]
    table = found.table[[measures.index("reciprocity"), *rows]]
    totals = np.array([1] + [len(found.parts)] * len(rows))
    share, low, high = (table[c].to_numpy() / totals for c in ("observed", "null_low", "null_high"))
    ax.set_xlim(-0.03, 1.03)
    names = ["links returned", *(f"nodes: {part}" for part in BOW_TIE_PARTS)]
    return _beside_ranges(ax, names, share, low, high, "95% of random networks")


def _beside_ranges(
    ax: "Axes", names: list[str], values: Floats, low: Floats, high: Floats, label: str
) -> "Axes":
    rows = np.arange(len(names))
    ax.plot(values, rows, "o", color="C0", zorder=3, label="this network")
    # An edge keeps a range of no width visible.
    ax.barh(rows, high - low, 0.5, low, color="0.75", edgecolor="0.75", linewidth=2, label=label)
    ax.use_sticky_edges = False
    ax.set_yticks(rows, names)
    ax.set_ylim(len(names) - 0.5, -0.5)
    return legend(ax)
