"""A picture of the network itself."""

from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from netogeny.core.checks import Whole
from netogeny.core.phrases import printable
from netogeny.core.types import Array, Floats
from netogeny.drawing.layout import layout
from netogeny.drawing.picture import Drawing, draw, page_positions
from netogeny.measures.node_values import NodeValues, Places, categories, is_known, is_number
from netogeny.report.plots.canvas import as_label, axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable

# Past this many nodes and edges, an SVG or PDF holds pixels.
_MOST_SHAPES = 10_000
# Matplotlib's cost is by the path, so each holds this many edges, kept apart by a NaN.
_EDGES_A_PATH = 200
# Labels past this many would be a blot, and take Matplotlib over ten seconds.
_MOST_LABELS = 2000
# The colours of Matplotlib's "tab20", which is about as many as a reader can tell apart.
_HUES = 20
_GREY = (0.8, 0.8, 0.8, 1.0)
# Areas in square points where sizes are given: of a node, and of all, a twentieth of a panel.
_LEAST_AREA, _LARGEST_AREA, _TOTAL_AREA = 1.5, 200, 3000


class _Colours(NamedTuple):
    """Each node's colour, and what explains it: the colour of each category, or a scale."""

    shades: Floats
    key: dict[str, Any]
    scale: "ScalarMappable | None" = None


def network(
    graph: Any,
    *,
    positions: Places = None,
    color: NodeValues = None,
    size: NodeValues = None,
    labels: NodeValues = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a network.

    Values for the nodes are given by the name of a node attribute, as an array in the order of
    the nodes, or as a mapping from their labels.

    Parameters
    ----------
    graph : Graph, graph-like or Drawing
        A network of at most 100,000 nodes, or the result of `draw`.
    positions : array_like, mapping, pair of str or "layout", optional
        Each node's two coordinates, or the node attributes that hold them. The default is
        ``longitude`` and ``latitude``, or ``x`` and ``y``, or else `layout`.
    color : str, array_like or mapping, optional
        "community" (the default), "degree", "age", or values for the nodes. Text, and up to 20
        distinct integers, are categories with a legend. Other numbers get a colour bar.
    size : str, array_like or mapping, optional
        "degree", or numbers to which the nodes' areas are proportional.
    labels : bool, int, str, array_like or mapping, optional
        True to name every node, a number to name that many of the largest, or each node's text.
        At most 2,000 are written.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes.

    See Also
    --------
    draw : Make a picture for a page, whose colours can be switched.

    Examples
    --------
    >>> import netogeny as ng
    >>> g = ng.example("karate")
    >>> ax = network(g, color="club", size=ng.triangles(g), labels=2)
    >>> [text.get_text() for text in ax.texts]
    ['0', '33']
    """
    from matplotlib.collections import LineCollection

    drawing = _drawing(graph, positions)
    color = drawing.color if color is None else color
    colours = _colours(drawing, color)
    areas = node_radii(drawing) ** 2 if size is None else _areas(drawing.values(size, "size"))
    texts = _texts(drawing, labels, areas)
    ax = axes(ax, "", "")
    crowded = drawing.graph.n_nodes + drawing.graph.n_edges > _MOST_SHAPES
    ends = drawing.strokes().reshape(-1, 2, 2)
    strokes = np.pad(ends, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).reshape(-1, 2)
    paths = np.split(strokes, range(3 * _EDGES_A_PATH, len(strokes), 3 * _EDGES_A_PATH))
    lines = LineCollection(paths, colors="0.6", linewidths=0.4, zorder=1, rasterized=crowded)
    ax.add_collection(lines, autolim=False)
    x, y = drawing.positions.T
    ax.scatter(x, y, s=areas, c=colours.shades, linewidths=0, zorder=2, rasterized=crowded)
    _write(ax, drawing.positions, areas, texts)
    _explain(ax, colours, as_label(color) if isinstance(color, str) else "")
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def _drawing(graph: Any, positions: Places) -> Drawing:
    if not isinstance(graph, Drawing):
        return draw(graph, positions=positions)
    if positions is None:
        return graph
    places = page_positions(graph.given, positions)
    points = layout(graph.graph) if places is None else places[graph.order]
    return replace(graph, positions=points, laid_out=places is None)


def node_colours(drawing: Drawing, color: str) -> list[str]:
    """Give each node's colour, as a page writes it."""
    shades = (255 * _colours(drawing, color).shades).astype(int).tolist()
    return [f"#{r:02x}{g:02x}{b:02x}" for r, g, b, _ in shades]


def _colours(drawing: Drawing, color: NodeValues) -> _Colours:
    """Give hues to communities and categories, and darker shades to higher numbers."""
    from matplotlib import colormaps
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import Normalize

    values, name = drawing.values(color, "color"), color if isinstance(color, str) else None
    if name == "community":
        return _Colours(_hues(values), {})
    if name == "degree" or (name == "age" and len(drawing.frames)):
        level = np.log1p(values) if name == "degree" else values
        return _Colours(colormaps["viridis"](0.92 * (1 - level / (level.max(initial=0) or 1))), {})
    known, shades = is_known(values), np.tile(_GREY, (len(values), 1))
    kinds, codes = categories(values[known])
    items = kinds.tolist()
    few_integers = len(items) <= _HUES and all(isinstance(item, Integral) for item in items)
    if not few_integers and all(map(is_number, items)):
        numbers = np.ma.masked_invalid(values[known].astype(float))
        scale = ScalarMappable(Normalize(numbers.min(), numbers.max()), "viridis_r")
        shades[known] = scale.to_rgba(numbers)
        return _Colours(shades, {}, scale)
    shown = np.sort(np.argsort(-np.bincount(codes), kind="stable")[:_HUES])
    palette = np.tile(_GREY, (len(items), 1))
    palette[shown] = _hues(np.arange(len(shown)))
    shades[known] = palette[codes]
    rest = {"other or none": _GREY} if len(items) > _HUES or not known.all() else {}
    return _Colours(shades, {str(items[i]): palette[i] for i in shown} | rest)


def _hues(ranks: Array) -> Floats:
    """Give ranks 0 to 9 a strong colour each, and the others the pale ones in turn."""
    from matplotlib import colormaps

    return colormaps["tab20"](2 * (ranks % 10) + (ranks >= 10))


def _explain(ax: "Axes", colours: _Colours, title: str) -> None:
    if colours.scale is not None:
        ax.figure.colorbar(colours.scale, ax=ax, shrink=0.6).set_label(title, parse_math=False)
    for name, shade in colours.key.items():
        ax.plot([], [], "o", color=shade, label=as_label(name))
    if colours.key:
        legend(ax, "center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize="small")


def _areas(values: Array) -> Floats:
    """Scale sizes to areas. A node with no size is drawn as small as can be seen."""
    known, sizes = is_known(values), np.zeros(len(values))
    given = values[known].tolist()
    if strays := [value for value in given if not (is_number(value) and 0 <= value < np.inf)]:
        raise ValueError(f"size must be a finite number, 0 or more, a node; got {strays[0]!r}")
    sizes[known] = given
    if sizes.any():
        sizes *= min(_LARGEST_AREA / sizes.max(), _TOTAL_AREA / sizes.sum())
    return np.maximum(sizes, _LEAST_AREA)


def _texts(drawing: Drawing, labels: NodeValues, areas: Floats) -> dict[int, Any]:
    """Give the text to write at each labelled node."""
    if labels is None or isinstance(labels, Integral):
        count = len(areas) if labels is True else Whole(0)("labels", int(labels or 0))
        values, nodes = drawing.graph.names, np.lexsort([-drawing.graph.degrees, -areas])[:count]
    else:
        values = drawing.values(labels, "labels")
        nodes = np.flatnonzero(is_known(values))
    if len(nodes) > _MOST_LABELS:
        raise ValueError(
            f"labels must name at most {_MOST_LABELS:,} nodes; got {len(nodes):,} "
            "(labels=20 names the 20 largest)"
        )
    return dict(zip(nodes.tolist(), values[nodes].tolist(), strict=True))


def _write(ax: "Axes", positions: Floats, areas: Floats, texts: dict[int, Any]) -> None:
    from matplotlib.patheffects import withStroke

    halo = [withStroke(linewidth=1.5, foreground="white")]
    style: dict[str, Any] = {"ha": "center", "fontsize": "x-small", "path_effects": halo}
    for node, text in texts.items():
        at, above = tuple(positions[node]), (0, np.sqrt(areas[node]) / 2 + 1)
        words = printable(str(text))
        ax.annotate(words, at, above, textcoords="offset points", parse_math=False, **style)


def node_radii(drawing: Drawing) -> Floats:
    """Radii in thousandths of the picture's width: larger for hubs, smaller in a crowd."""
    degree = drawing.graph.degrees
    crowd = np.clip(70 / np.sqrt(len(degree) or 1), 1.5, 9)
    return crowd * np.minimum(((degree + 1) / (degree.sum() / (len(degree) or 1) + 1)) ** 0.35, 3)
