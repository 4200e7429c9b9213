"""The blocks of a network, as the density of links between them."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.blockmodel.inference import NestedBlocks
from netogeny.core.types import Array
from netogeny.report.plots.canvas import axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# More blocks than a panel has dots across cannot be told apart, so a higher level is drawn.
_MOST_DRAWN = 400


def block_matrix(found: NestedBlocks, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the density of links between blocks, each as wide as its number of nodes.

    Parameters
    ----------
    found : NestedBlocks
        The result of `infer_blocks`. The lowest level with at most 400 blocks is drawn.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    infer_blocks : The function that finds the blocks.

    Examples
    --------
    >>> import netogeny as ng
    >>> block_matrix(ng.infer_blocks(ng.example("les-miserables"), rng=1)).get_xlim()[1].item()
    77.0
    """
    from matplotlib.colors import LogNorm
    from scipy.sparse import eye_array

    counts, size, upper = found.edge_counts, np.bincount(found.partition), list(found.levels[1:])
    while len(size) > _MOST_DRAWN:
        member = eye_array(upper[0].max() + 1, format="csr")[upper.pop(0)]
        counts, size = member.T @ counts @ member, member.T @ size
    ancestors: list[Array] = [np.arange(len(size))]
    for level in upper[:-1]:
        ancestors.append(level[ancestors[-1]])
    order = np.lexsort(ancestors)
    size, top = size[order], ancestors[-1][order]
    pairs = np.outer(size, size) - np.diag(size)
    density = counts.toarray()[np.ix_(order, order)] / pairs.clip(1)
    bounds = np.concatenate([[0], size.cumsum()])
    ax = axes(ax, "nodes, by block", "nodes, by block")
    scale = LogNorm(min(density[density > 0].min(), density.max() / 10) / 2, density.max())
    mesh = ax.pcolormesh(bounds, bounds, density, cmap="Blues", norm=scale, rasterized=True)
    for bound in bounds[1:-1][top[1:] != top[:-1]]:
        ax.axhline(bound, color="0.3", linewidth=0.5)
        ax.axvline(bound, color="0.3", linewidth=0.5)
    ax.set(aspect="equal", ylim=(bounds[-1], 0))
    ax.grid(False)
    ax.figure.colorbar(
        mesh, ax.inset_axes((1.03, 0, 0.04, 1)), label="share of pairs linked", format="%g"
    )
    return ax
