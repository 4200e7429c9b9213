"""A picture of the network itself."""

from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.checks import OneOf
from netogeny.core.types import Floats
from netogeny.drawing.picture import Drawing, draw
from netogeny.report.plots.canvas import axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_SHAPES = 10_000  # Past this, an SVG or PDF holds pixels.
_EDGES_A_PATH = 200


def network(graph: Any, *, color: str | None = None, ax: "Axes | None" = None) -> "Axes":
    """Draw a network, or a `Drawing` of it, coloured by "community", "degree" or "age"."""
    from matplotlib.collections import LineCollection

    drawing = graph if isinstance(graph, Drawing) else draw(graph, color=color or "community")
    ax = axes(ax, "", "")
    crowded = drawing.graph.n_nodes + drawing.graph.n_edges > _MOST_SHAPES
    # Matplotlib's cost is by the path, so each holds many edges, kept apart by a NaN.
    ends = drawing.positions[drawing.graph.edges]
    strokes = np.pad(ends, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
    paths = np.split(strokes, range(3 * _EDGES_A_PATH, len(strokes), 3 * _EDGES_A_PATH))
    lines = LineCollection(paths, colors="0.6", linewidths=0.4, zorder=1, rasterized=crowded)
    ax.add_collection(lines, autolim=False)
    shades, areas = _shades(drawing, color or drawing.color), node_radii(drawing) ** 2
    x, y = drawing.positions.T
    ax.scatter(x, y, s=areas, c=shades, linewidths=0, zorder=2, rasterized=crowded)
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def node_colours(drawing: Drawing, color: str) -> list[str]:
    """Each node's colour, as a page writes it."""
    shades = (255 * _shades(drawing, color)).astype(int).tolist()
    return [f"#{r:02x}{g:02x}{b:02x}" for r, g, b, _ in shades]


def _shades(drawing: Drawing, color: str) -> Floats:
    """Ten hues for the largest communities; otherwise darker for higher degree or age."""
    from matplotlib import colormaps

    values = drawing.colourings[OneOf(drawing.colourings)("color", color)]
    if color == "community":
        return colormaps["tab20"](np.where(values < 10, 2 * values, 2 * (values % 10) + 1))
    scale = np.log1p(values) if color == "degree" else values
    return colormaps["viridis"](0.92 * (1 - scale / (scale.max(initial=0) or 1)))


def node_radii(drawing: Drawing) -> Floats:
    """Radii in thousandths of the picture's width: larger for hubs, smaller in a crowd."""
    degree = drawing.graph.degrees
    crowd = np.clip(70 / np.sqrt(len(degree) or 1), 1.5, 9)
    return crowd * np.minimum(((degree + 1) / (degree.sum() / (len(degree) or 1) + 1)) ** 0.35, 3)
