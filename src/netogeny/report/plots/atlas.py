"""A map of the networks of an atlas."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.atlas.classification import Classification
from netogeny.atlas.collection import Atlas
from netogeny.report.plots.canvas import axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# There are more kinds than colours that the eye can tell apart, so shapes differ too.
_SHAPES = "osD^v"


def atlas_map(found: Classification | Atlas, *, ax: "Axes | None" = None) -> "Axes":
    """Draw the networks of an atlas on the two axes along which their traits vary most.

    A classified network is a star among them.

    Parameters
    ----------
    found : Classification or Atlas
        The result of `classify`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.classify : Gives the result to draw.

    Examples
    --------
    >>> import netogeny as ng
    >>> ax = atlas_map(ng.classify(ng.example("karate")))
    """
    atlas = found if isinstance(found, Atlas) else found.atlas
    centre, spread = atlas.traits.mean(axis=0), atlas.traits.std(axis=0) + 1e-9
    projection = (np.linalg.svd((atlas.traits - centre) / spread, False)[2][:2] / spread).T
    ax = axes(ax, "first principal component", "second principal component")
    for place, kind in enumerate(atlas.kinds):
        x, y = ((atlas.traits[atlas.labels == place] - centre) @ projection).T
        shape = _SHAPES[place // 3 % len(_SHAPES)]
        ax.scatter(x, y, s=16, marker=shape, color=f"C{place}", linewidths=0, label=kind)
    if isinstance(found, Classification):
        x, y = (found.traits - centre) @ projection
        ax.scatter(x, y, s=170, marker="*", color="black", edgecolors="white", label="this network")
    return legend(ax, "center left", bbox_to_anchor=(1, 0.5), handletextpad=0.1, borderaxespad=0)
