"""Which features each candidate model reproduces, and which it misses."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.mechanisms.fingerprint import FEATURES
from netogeny.mechanisms.ranking import Identification
from netogeny.report.plots.canvas import axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Standard deviations at which a miss is drawn at full strength.
_FAR = 100


def feature_map(result: Identification, *, ax: "Axes | None" = None) -> "Axes":
    """Draw one row a simulated model and one column a feature.

    A miss is coloured, more strongly the worse it is, and says by how many standard deviations
    the model is too high (+) or too low (−). A feature that is consistent is left grey.

    Parameters
    ----------
    result : Identification
        The result of `identify`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.identify : Gives the result to draw.

    Examples
    --------
    >>> import netogeny as ng
    >>> ax = feature_map(ng.identify(ng.example("karate"), "er", rng=1))
    """
    from matplotlib.colors import to_rgba

    shown = [candidate for candidate in result.candidates if candidate.checks]
    ax = axes(ax, "", "")
    colours = np.full((len(shown), len(FEATURES), 4), to_rgba("0.5", 0.12))
    for row, candidate in enumerate(shown):
        for column, check in enumerate(candidate.checks):
            if check.missed:
                size, low = abs(check.z), check.z > 0
                strength = np.interp(np.log(size), np.log([3, _FAR]), [0.25, 0.75])
                colours[row, column] = to_rgba("C0" if low else "C1", strength)
                text = ("−" if low else "+") + (f"{size:.0f}" if size < 999 else "999")
                ax.text(column, row, text, ha="center", va="center", fontsize=7, parse_math=False)
    if shown:
        cells = np.arange(len(FEATURES) + 1) - 0.5, np.arange(len(shown) + 1) - 0.5
        ax.pcolormesh(*cells, colours, edgecolors=ax.get_facecolor(), linewidth=1)
        ax.set_ylim(len(shown) - 0.5, -0.5)
    labels = [
        c.title + " *" * bool(c.borrows) + ("" if c.verdict == "rejected" else f" ({c.verdict})")
        for c in shown
    ]
    ax.set_yticks(range(len(shown)), labels, parse_math=False)
    for label, candidate in zip(ax.get_yticklabels(), shown, strict=True):
        label.set_fontweight("bold" if candidate.verdict == "fits" else "normal")
    titles = [feature.title for feature in FEATURES]
    ax.set_xticks(range(len(titles)), titles, rotation=40, ha="left", rotation_mode="anchor")
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.grid(False)
    return ax
