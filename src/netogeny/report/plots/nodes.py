"""Centrality against degree, with the nodes that stand out named."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.centrality.excess import FLAG_LEVEL
from netogeny.centrality.scoring import CENTRALITIES
from netogeny.centrality.standouts import KeyNodes
from netogeny.core.checks import OneOf
from netogeny.core.phrases import printable
from netogeny.core.types import Floats, Int64s
from netogeny.report.plots.canvas import axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The nodes that are labelled, and the characters of a label, that a small figure has room for.
_NAMED, _LONGEST_NAME = 4, 32
# Points that fall in one cell of a grid this fine are drawn once.
_CELLS = 120


def centrality_by_degree(
    found: KeyNodes, centrality: str | None = None, *, ax: "Axes | None" = None
) -> "Axes":
    """Plot each node's centrality against its degree, beside what the degree explains.

    The axes are logarithmic, so nodes with a value of 0 are left out.

    Parameters
    ----------
    found : KeyNodes
        The result of `key_nodes`.
    centrality : str, optional
        Which of its centralities to show. The default is the first.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.key_nodes : Finds the nodes that stand out.

    Examples
    --------
    >>> from netogeny.centrality.standouts import key_nodes
    >>> centrality_by_degree(key_nodes([(0, 1), (1, 2), (2, 3)], rng=1)).get_ylabel()
    'betweenness'
    """
    names = found.leaders["centrality"].unique(maintain_order=True).to_list()
    name = OneOf(names)("centrality", centrality or next(iter(names), None))
    degree, value = (found.table[column].to_numpy() for column in ("degree", name))
    shown = (degree > 0) & (value > 0)
    ax = axes(ax, "degree", CENTRALITIES[name], log="xy" if shown.any() else "")
    flagged = np.zeros(len(value), np.bool_)
    if name in found.flagged:
        flagged = found.table[f"{name}_p"].to_numpy() <= FLAG_LEVEL
    for chosen, colour, label in (~flagged, "0.7", "other nodes"), (flagged, "C3", "flagged"):
        if len(rows := np.flatnonzero(chosen & shown)):
            rows = rows[_distinct(degree[rows], value[rows])]
            label = label if flagged.any() else "nodes"
            ax.plot(degree[rows], value[rows], "o", color=colour, markersize=3, label=label)
    if name in found.flagged and shown.any():
        expected = value[shown] / found.table[f"{name}_ratio"].to_numpy()[shown]
        bins = np.unique((4 * np.log2(degree[shown])).astype(int), return_inverse=True)[1]
        x, y = (np.bincount(bins, v) / np.bincount(bins) for v in (degree[shown], expected))
        ax.plot(x, y, color="C0", label="expected from degree")
    leaders = found.leaders.filter(centrality=name)
    leaders = leaders.filter("flagged") if flagged.any() else leaders.head(1)
    _name_leaders(ax, leaders["node", "degree", "value"].rows())
    return legend(ax, "lower right", fontsize="small")


def _distinct(x: Floats, y: Floats) -> Int64s:
    """Pick one point from each occupied cell of a grid on logarithmic axes."""
    across, up = (np.log(v / v.min()) / (np.log(v.max() / v.min()) or 1) * _CELLS for v in (x, y))
    return np.unique(across.astype(int) * (_CELLS + 1) + up.astype(int), return_index=True)[1]


def _name_leaders(ax: "Axes", leaders: list[tuple[str, int, float]]) -> None:
    """Write the first names above their points, in steps so that no two overlap."""
    named = sorted((row for row in leaders[:_NAMED] if row[1] and row[2] > 0), key=lambda r: r[1])
    if not named:
        return
    (left, right), (low, high) = ax.get_xlim(), ax.get_ylim()
    ax.set_ylim(low, high * (high / low) ** (0.07 * len(named)))
    # Names run towards the middle, the outermost on top, so that no line crosses a nearer name.
    rightwards = [row for row in named if row[1] ** 2 < left * right]
    for place, (name, degree, value) in enumerate(rightwards + named[len(rightwards) :][::-1]):
        on_left, text = place < len(rightwards), " ".join(printable(name).split())
        ax.annotate(
            text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…",
            (degree, value),
            (degree, 0.96 - 0.055 * place),
            textcoords=("data", "axes fraction"),
            ha="left" if on_left else "right",
            va="center",
            fontsize="small",
            parse_math=False,
            arrowprops={"arrowstyle": "-", "color": "0.5", "lw": 0.6, "relpos": (not on_left, 0)},
        )
