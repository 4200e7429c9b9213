"""A result as HTML that needs no other file and no network."""

import base64
import io
import threading
import warnings
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import cache
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from netogeny import __version__
from netogeny.core.parallel import parallel_map
from netogeny.core.phrases import printable
from netogeny.core.result import Result, Shown
from netogeny.report.blocks import Block, Figure, cell, flatten, in_full, present

_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "netogeny",
    "font.size": 10,
    "font.family": "sans-serif",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#7b8794",
    "axes.titley": 1.0,  # Or every pass measures the ticks again, to keep a title clear of them.
    "xtick.color": "#52606d",
    "ytick.color": "#52606d",
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "text.parse_math": False,
}
_COLOURS = ["#0b63b6", "#e0690b", "#13875b", "#b0408f", "#6f5bd0", "#a88a00", "#4aa8d8", "#c23b3b"]
_METADATA = ("Creator", "Date", "Format", "Type")
_RASTER_DPI = 150
_PAD = 3  # Points.
_styling = threading.Lock()  # A Matplotlib style holds for the whole process.


def page(result: Result, executor: Executor | None = None) -> str:
    """A whole page. Matplotlib holds the GIL, so only processes speed up its figures."""
    return _render("page.html", result, executor)


def fragment(result: Shown) -> str:
    """The same content for a notebook cell, with styles that reach nothing outside it."""
    return _render("fragment.html", result)


def svg(figure: Figure) -> bytes:
    """Draw a figure in the report's style."""
    import matplotlib.figure
    import matplotlib.style
    from cycler import cycler

    stream = io.StringIO()
    style = {**_STYLE, "axes.prop_cycle": cycler(color=_COLOURS)}
    with _styling, matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The reader's browser has the fonts.
        canvas = matplotlib.figure.Figure(figure.size, dpi=72)
        _fit(figure.draw(ax=canvas.add_axes((0.13, 0.14, 0.85, 0.83))), *figure.size)
        canvas.savefig(stream, format="svg", dpi=_RASTER_DPI, metadata=dict.fromkeys(_METADATA))
    return printable(stream.getvalue()).encode()


def _fit(ax: Any, width: float, height: float) -> None:
    """Make room for the labels, mostly in one pass: a layout engine takes two and a dry drawing."""
    from matplotlib.backends.backend_svg import RendererSVG

    width, height = 72 * width, 72 * height
    renderer = RendererSVG(width, height, io.StringIO())
    for _ in range(3):
        overhang = ax.get_tightbbox(renderer, for_layout_only=True).extents - ax.bbox.extents
        left, bottom, right, top = ((abs(overhang) + _PAD) / ([width, height] * 2)).clip(0, 0.45)
        right = max(right, 0.03)  # The new size may bring a tick label to the very end.
        before = ax.get_position(original=True).size
        ax.set_position((left, bottom, 1 - left - right, 1 - bottom - top))
        if abs(ax.get_position(original=True).size - before).max() < 0.1:
            break


def _render(template: str, result: Shown, executor: Executor | None = None) -> str:
    root = in_full(present(result))
    figures = [block for _, block in flatten(root) if isinstance(block, Figure)]
    drawn = (
        parallel_map(svg, figures, executor=executor, label="Drawing")
        if executor
        else map(svg, figures)
    )
    # As an image, a plot can be saved from the page, and nothing in it can run.
    images = (f"data:image/svg+xml;base64,{base64.b64encode(image).decode()}" for image in drawn)
    page = _environment().get_template(template)
    return printable(page.render(root=root, version=__version__, next_image=images.__next__))


def _runs(blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    """Group neighbouring blocks of one kind, so that figures can share a row."""
    return [(kind.__name__, list(run)) for kind, run in groupby(blocks, type)]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("netogeny.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(cell=cell, runs=_runs)
    return environment
