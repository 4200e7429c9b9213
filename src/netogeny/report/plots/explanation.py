"""What each ingredient of a recipe adds."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.ingredients.explanation import Explanation
from netogeny.report.plots.canvas import axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Tolerances at which a miss is drawn at full strength.
_FAR = 8


def ingredient_map(result: Explanation, *, ax: "Axes | None" = None) -> "Axes":
    """Draw which features the recipe reproduces, and which are lost without each ingredient.

    A dot marks a feature that is reproduced. A miss is coloured, and says by how many tolerances
    that column's recipe is too high (+) or too low (−).

    Parameters
    ----------
    result : Explanation
        What `explain` gave.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    See Also
    --------
    netogeny.explain : Make the result.

    Examples
    --------
    >>> import netogeny as ng
    >>> ax = ingredient_map(ng.explain(ng.example("karate"), budget=0, rng=1))
    """
    from matplotlib.colors import to_rgba

    ax, gaps = axes(ax, "", ""), np.column_stack(list(result.gaps.values()))
    colours = np.full((*gaps.shape, 4), to_rgba("0.5", 0.12))
    for (row, column), gap in np.ndenumerate(gaps):
        text = "•"
        if abs(gap) > 1:
            strength = np.interp(np.log(abs(gap)), [0, np.log(_FAR)], [0.25, 0.75])
            colours[row, column] = to_rgba("C1" if gap > 0 else "C0", strength)
            text = f"{gap:+.{int(abs(gap) < 10)}f}".replace("-", "−")
        ax.text(column, row, text, ha="center", va="center", fontsize=8, parse_math=False)
    rows, columns = gaps.shape
    cells = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
    ax.pcolormesh(*cells, colours, edgecolors=ax.get_facecolor(), linewidth=1.5)
    ax.set_ylim(rows - 0.5, -0.5)
    ax.set_yticks(range(rows), result.features["feature"].to_list())
    labels = [name.replace(" ", "\n") for name in result.gaps]
    ax.set_xticks(range(columns), labels, fontsize=min(9, 40 / columns))
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.grid(False)
    return ax
