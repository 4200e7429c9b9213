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
    """Draw the networks of an atlas on the two axes that best part its kinds.

    A classified network is a star among them.
    """
    atlas = found if isinstance(found, Atlas) else found.atlas
    fitted, centre = atlas.discriminant, atlas.traits.mean(axis=0)
    directions = np.linalg.svd((fitted.centres - centre) @ fitted.whitening)[2][:2]
    projection = fitted.whitening @ directions.T
    ax = axes(ax, "first discriminant axis", "second discriminant axis")
    for place, kind in enumerate(atlas.kinds):
        points = (atlas.traits[atlas.labels == place] - centre) @ projection
        shape = _SHAPES[place // 3 % len(_SHAPES)]
        ax.scatter(*points.T, s=16, marker=shape, color=f"C{place}", linewidths=0, label=kind)
    if isinstance(found, Classification):
        own = (found.traits - centre) @ projection
        ax.scatter(*own, s=170, marker="*", color="black", edgecolors="white", label="this network")
    return legend(ax, "center left", bbox_to_anchor=(1, 0.5), handletextpad=0.1, borderaxespad=0)
