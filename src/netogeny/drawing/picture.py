"""All that a picture of a network needs: positions, colourings and the order of its growth."""

from dataclasses import dataclass, field

import numpy as np

from netogeny.core.checks import OneOf
from netogeny.core.graph import Graph
from netogeny.core.result import Result
from netogeny.core.spacing import even_rows
from netogeny.core.types import Array, Floats, GraphLike, Int64s, Seed
from netogeny.drawing.layout import layout, within_limit
from netogeny.growth.history import history
from netogeny.measures.communities import communities

_FRAMES = 200


@dataclass(frozen=True)
class Drawing(Result):
    """The simple `graph`, its nodes in order of arrival, at `positions`.

    `colourings` holds a value a node for "community" and "degree", and for a network with a
    history "age" (0 for the youngest, 1 for the oldest); `color` is the one to start with. At
    `times[i]` there are the first `frames[i]` nodes and edges.
    """

    view = "drawing"

    graph: Graph = field(repr=False)
    positions: Floats
    colourings: dict[str, Array]
    color: str
    times: Array
    frames: Int64s


def draw(graph: GraphLike, *, color: str = "community", rng: Seed = 0) -> Drawing:
    """Lay a network out, coloured by "community", "degree" or "age".

    In a notebook or through `to_html` the colours can be switched, and a slider replays the
    growth of a network that has times. ``ng.plots.network`` draws it with Matplotlib.
    """
    graph = within_limit(graph).simple
    times, frames, ages = np.empty(0), np.empty((0, 2), np.int64), {}
    if graph.n_edges and (graph.times is not None or graph.births is not None):
        steps = history(graph)
        rows = even_rows(len(steps), _FRAMES)
        graph, times = steps.graph, steps.times[rows]
        frames = np.column_stack([steps.nodes[rows], steps.edges[rows]])
        older = np.searchsorted(steps.node_times, steps.node_times)
        ages = {"age": 1 - older / max(1, older.max())}
    OneOf(("community", "degree", *ages))("color", color)
    colourings = {"community": communities(graph, rng=rng), "degree": graph.degrees, **ages}
    return Drawing(graph, layout(graph), colourings, color, times, frames)


def is_drawable(graph: Graph) -> bool:
    """Whether a graph is small enough for a picture of it to show anything."""
    return 0 < graph.n_nodes <= 2000 and graph.n_edges <= 6000
