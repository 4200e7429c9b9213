"""All that a picture of a network needs: positions, colourings and the order of its growth."""

from dataclasses import dataclass, field, replace

import numpy as np

from netogeny.core.checks import OneOf
from netogeny.core.graph import Graph
from netogeny.core.limits import require_memory
from netogeny.core.result import Result
from netogeny.core.spacing import even_rows
from netogeny.core.types import Array, Floats, GraphLike, Int64s, Seed
from netogeny.drawing.layout import layout, within_limit
from netogeny.growth.history import history, is_timed
from netogeny.measures.communities import communities
from netogeny.measures.node_values import (
    NodeValues,
    Places,
    is_geographic,
    node_places,
    node_values,
)

# Stops on the slider that replays a history: a few pixels each.
_FRAMES = 200
# The attribute that carries each node's number through a change of order.
_NUMBER = "node number"
# What an edge takes while Matplotlib draws it, as benchmarks/sweep.py measures.
_BYTES_AN_EDGE = 350
# A picture of more nodes or edges than these is a blot, and makes a page slow.
_MOST_SHOWN_NODES, _MOST_SHOWN_EDGES = 2000, 6000


@dataclass(frozen=True)
class Drawing(Result):
    """A network laid out and coloured, which a notebook shows and `to_html` saves.

    Attributes
    ----------
    graph : Graph
        The simple graph. If it has a history, its nodes are in order of arrival.
    positions : numpy.ndarray
        Where each of those nodes is drawn.
    colourings : dict of numpy.ndarray
        A value for each node under "community" and "degree", under "age" (0 for the youngest, 1
        for the oldest) if there is a history, and under the name of any other `color`.
    color : str
        The colouring to start with.
    times, frames : numpy.ndarray
        At ``times[i]`` there are the first ``frames[i]`` nodes and edges.
    given : Graph
        The network as it was given.
    order : numpy.ndarray
        The number that each node of `graph` has in `given`.
    laid_out : bool
        Whether the positions come from `layout`, and so are in units of one edge.

    See Also
    --------
    draw : Make one.

    Examples
    --------
    >>> list(draw([(0, 1), (1, 2)]).colourings)
    ['community', 'degree']
    """

    view = "drawing"

    graph: Graph = field(repr=False)
    positions: Floats
    colourings: dict[str, Array]
    color: str
    times: Array
    frames: Int64s
    given: Graph = field(repr=False)
    order: Int64s = field(repr=False)
    laid_out: bool = field(repr=False)

    def values(self, values: NodeValues, name: str) -> Array:
        """Give a colouring, or values for the nodes of `given`, in the order of `graph`."""
        if isinstance(values, str):
            if values in self.colourings:
                return self.colourings[values]
            OneOf((*self.colourings, *self.given.node_attributes))(name, values)
        return node_values(self.given, values, name)[self.order]

    def strokes(self) -> Floats:
        """Give the straight lines that draw each edge, as an array (edge, line, end, axis).

        An edge is one line. On the unit torus it is two, from each of its nodes to its middle, so
        that one which wraps round leaves the picture on one side and comes back on the other.
        Positions are taken to be on a torus if every edge is then under a third of its width.
        """
        ends = self.positions[self.graph.edges]
        way = ends[:, 1] - ends[:, 0]
        wrapped = way - way.round()
        in_square = not self.laid_out and ((ends >= 0) & (ends < 1)).all()
        if not (in_square and way.round().any() and np.hypot(*wrapped.T).max() < 1 / 3):
            return ends[:, None]
        return np.stack([ends, ends + np.stack([wrapped, -wrapped], axis=1) / 2], axis=2)


def draw(
    graph: GraphLike, *, color: NodeValues = "community", positions: Places = None, rng: Seed = 0
) -> Drawing:
    """Lay a network out and colour it, for a page or a notebook.

    There the colours can be switched, and a slider replays the growth of a network that has
    times. ``ng.plots.network`` draws it with Matplotlib.

    Parameters
    ----------
    graph : Graph or graph-like
        A network of at most 100,000 nodes.
    color : str, array_like or mapping, default "community"
        "community", "degree", "age", the name of a node attribute, or a value for each node.
    positions : array_like, mapping, pair of str or "layout", optional
        Each node's two coordinates, or the node attributes that hold them. The default is
        ``longitude`` and ``latitude``, or ``x`` and ``y``, or else `layout`.
    rng : int or numpy.random.Generator, default 0
        The seed from which communities are found.

    Returns
    -------
    Drawing
        The positions and colourings.

    See Also
    --------
    layout : Get the positions alone.

    Examples
    --------
    >>> from netogeny import example
    >>> draw(example("karate"), color="club").color
    'club'
    """
    given = within_limit(graph)
    require_memory(_BYTES_AN_EDGE * given.n_edges, f"drawing {given.n_edges:,} edges")
    graph, order, places = given.simple, np.arange(given.n_nodes), page_positions(given, positions)
    times, frames, ages = np.empty(0), np.empty((0, 2), np.int64), {}
    if graph.n_edges and is_timed(graph):
        steps = history(graph.with_attributes(nodes={_NUMBER: order}))
        rows, attributes = even_rows(len(steps), _FRAMES), dict(steps.graph.node_attributes)
        order, times = attributes.pop(_NUMBER), steps.times[rows]
        graph = replace(steps.graph, node_attributes=attributes)
        frames = np.column_stack([steps.nodes[rows], steps.edges[rows]])
        older = np.searchsorted(steps.node_times, steps.node_times)
        ages = {"age": 1 - older / max(1, older.max())}
    colourings = {"community": communities(graph, rng=rng), "degree": graph.degrees, **ages}
    name, laid_out = color if isinstance(color, str) else "value", places is None
    points = layout(graph) if places is None else places[order]
    drawing = Drawing(graph, points, colourings, name, times, frames, given, order, laid_out)
    return replace(drawing, colourings=colourings | {name: drawing.values(color, "color")})


def page_positions(graph: Graph, positions: Places) -> Floats | None:
    """Give the nodes' places on the page, or None if they are to be laid out."""
    if isinstance(positions, str) and positions == "layout":
        return None
    if (found := node_places(graph, positions)) is None:
        return None
    places, names = found
    if places.shape[1] != 2:
        raise ValueError(f"positions must have two coordinates a node; got {places.shape[1]}")
    if is_geographic(names) and len(places):
        # Cut the globe at the widest gap between longitudes, and keep shapes true at mid-latitude.
        around = np.sort(places[:, 0] % 360)
        west = around[np.diff(around, prepend=around[-1] - 360).argmax()]
        shrink = np.cos(np.radians(np.median(places[:, 1])))
        places[:, 0] = (places[:, 0] % 360 - west) % 360 * shrink
    return places


def is_drawable(graph: Graph) -> bool:
    """Whether a graph is small enough for a picture of it to show anything."""
    return 0 < graph.n_nodes <= _MOST_SHOWN_NODES and graph.n_edges <= _MOST_SHOWN_EDGES
