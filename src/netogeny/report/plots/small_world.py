"""A network's mean distance between a random graph's and a lattice's."""

import math
from typing import TYPE_CHECKING

from netogeny.core.phrases import number
from netogeny.report.plots.canvas import axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from netogeny.nulls.small_world import SmallWorld


def distance_scale(world: "SmallWorld", *, ax: "Axes | None" = None) -> "Axes":
    """Plot the mean distance of a network, of its random graphs and of its lattice."""
    ax = axes(ax, "mean distance", "", log="x")
    distances = {
        "random graphs": world.random_distance,
        "this network": world.mean_distance,
        f"lattice ({world.lattice})": world.lattice_distance,
    }
    for row, (value, colour) in enumerate(
        zip(distances.values(), ("0.5", "C0", "0.5"), strict=True)
    ):
        ax.plot(value, row, "o", color=colour, markersize=8)
        ax.annotate(number(value, 3), (value, row), (0, 8), textcoords="offset points", ha="center")
    halfway = math.sqrt(world.random_distance * world.lattice_distance)
    ax.axvline(halfway, color="0.6", linestyle="--", linewidth=1, label="halfway, by ratio")
    ax.set_yticks(range(3), list(distances))
    ax.set_ylim(2.5, -0.6)
    ax.margins(x=0.12)
    return legend(ax, "upper right")
