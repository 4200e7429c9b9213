"""The network itself, as a picture that can be recoloured and replayed."""

from functools import partial
from typing import Any

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.phrases import counted
from netogeny.core.result import plain
from netogeny.core.types import Floats
from netogeny.drawing.picture import Drawing, draw, is_drawable
from netogeny.report.blocks import Block, Diagram, Facts, Figure, Later, Section, Text, layout
from netogeny.report.plots.drawing import network, node_colours, node_radii

# The drawing's own units. The page scales it to the room that it has.
_WIDTH, _HEIGHT, _MARGIN, _LONGEST_EDGE = 900, 720, 24, 110


@layout.register
def _drawing(drawing: Drawing) -> Section:
    graph = drawing.graph
    size = Text(f"{counted(graph.n_nodes, 'node')} and {counted(graph.n_edges, 'edge')}.", "note")
    return Section(graph.provenance.source or "Network", [size, picture(drawing)])


@layout.register
def _graph(graph: Graph) -> Section:
    facts = {
        "nodes": graph.n_nodes,
        "edges": graph.n_edges,
        "directed": graph.directed,
        "bipartite": graph.sides is not None,
        "times": graph.times is not None,
    }
    blocks: list[Block] = [Facts(facts), Text(" ".join(graph.provenance.sentences()), "note")]
    if is_drawable(graph):
        blocks.append(picture(draw(graph)))
    return Section(graph.provenance.source or "Graph", blocks)


def picture(drawing: Drawing, remark: str = "") -> Block:
    """A live picture of a small network, and a still one of any other."""
    caption = f"{remark}Larger nodes have more links."
    if not is_drawable(drawing.graph):
        return Figure(partial(network, drawing), f"{caption} Coloured by {drawing.color}.", (10, 7))
    return Later(partial(_diagram, drawing, Figure(partial(network, drawing), caption, (5, 4))))


def _diagram(drawing: Drawing, still: Figure) -> Diagram:
    extent = np.maximum(np.ptp(drawing.positions, axis=0), 1e-9)
    fitting = min((np.array([_WIDTH, _HEIGHT]) - 2 * _MARGIN) / extent)
    scale = min(_LONGEST_EDGE, fitting) if drawing.laid_out else fitting
    # A page's y runs downward, so its origin is the picture's top left corner.
    corner = drawing.positions[:, 0].min(), drawing.positions[:, 1].max()
    margins = (_WIDTH - extent[0] * scale) / 2, _MARGIN

    def on_page(points: Floats) -> list[Any]:
        return ((points - corner) * (scale, -scale) + margins).round(1).tolist()

    degrees = drawing.graph.degrees.tolist()
    return Diagram(
        size=(_WIDTH, round(extent[1] * scale) + 2 * _MARGIN),
        points=on_page(drawing.positions),
        radii=(1.4 * node_radii(drawing)).round(1).tolist(),
        names=[str(name) for name in drawing.graph.names],
        still=still,
        titles=[
            f"{name} (degree {k})" for name, k in zip(drawing.graph.names, degrees, strict=True)
        ],
        lines=on_page(drawing.strokes()),
        colours={
            name: node_colours(drawing, name)
            for name in dict.fromkeys([drawing.color, *drawing.colourings])
        },
        frames=[
            (*counts, str(time))
            for counts, time in zip(drawing.frames.tolist(), plain(drawing.times), strict=True)
        ],
    )
