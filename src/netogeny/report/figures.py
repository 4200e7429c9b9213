"""A result's figures in the report's style, as SVG, PDF or PNG."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from netogeny.core.checks import OneOf, Whole
from netogeny.core.files import PathLike, whole_file
from netogeny.core.phrases import printable
from netogeny.core.result import Shown
from netogeny.report.blocks import Diagram, Figure, flatten, in_full, present

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "netogeny",
    "pdf.fonttype": 42,  # TrueType, since journals refuse Matplotlib's default, Type 3.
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
_COLOURS = (
    *("#0b63b6", "#e0690b", "#13875b", "#b0408f", "#6f5bd0"),
    *("#a88a00", "#4aa8d8", "#c23b3b", "#5c6770", "#7fb13a"),
)
# Dots an inch: for the rasterised parts of a page's figures, and the least that journals ask for.
_SCREEN_DPI, _PRINT_DPI = 150, 300
# Points left free round the outermost labels.
_PAD = 3
# Without a date, a seed gives the same file each time.
_METADATA = {
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": {"CreationDate": None},
    "png": {},
}
_styling = threading.Lock()  # A Matplotlib style holds for the whole process.


def figures_of(result: Shown) -> list[Figure]:
    """Every figure of a result, in the order of its page."""
    blocks = (block for _, block in flatten(in_full(present(result))))
    stills = (block.still if isinstance(block, Diagram) else block for block in blocks)
    return [block for block in stills if isinstance(block, Figure)]


def save_figure(result: Shown, path: PathLike, number: int) -> int:
    """Write one figure in the format of the path's extension, and say how many there are."""
    kind = OneOf(_METADATA)("the extension", Path(path).suffix.lower().removeprefix("."))
    if not (figures := figures_of(result)):
        raise ValueError(f"this result has no figure to save as .{kind}; use .html or .json")
    image = _rendered(figures[Whole(1, len(figures))("figure", number) - 1], kind, _PRINT_DPI)
    with whole_file(path) as stream:
        stream.write(image)
    return len(figures)


def svg(figure: Figure) -> bytes:
    """Draw a figure for a page."""
    return _rendered(figure, "svg", _SCREEN_DPI)


@contextmanager
def drawn(figure: Figure) -> Iterator[Any]:
    """Give a Matplotlib figure whose labels fit, while the report's style holds."""
    import matplotlib.figure
    import matplotlib.style
    from cycler import cycler
    from matplotlib.backends.backend_svg import RendererSVG

    style = {**_STYLE, "axes.prop_cycle": cycler(color=_COLOURS)}
    with _styling, matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The reader's browser has the fonts.
        canvas = matplotlib.figure.Figure(figure.size, dpi=72)
        renderer = RendererSVG(*canvas.bbox.size, io.StringIO())
        ax = figure.draw(ax=canvas.add_axes((0.13, 0.14, 0.85, 0.83)))
        _fit(ax, renderer)
        if legend_covers_data(ax, renderer):
            _move_legend_above(ax, renderer)
            _fit(ax, renderer)
        yield canvas


def legend_covers_data(ax: Any, renderer: Any) -> bool:
    """Whether a line, a point or a bar lies under the legend."""
    from matplotlib.transforms import Bbox

    if (legend := ax.get_legend()) is None:
        return False
    if (box := Bbox.intersection(legend.get_window_extent(renderer), ax.bbox)) is None:
        return False
    for line in ax.lines:
        path = line.get_transform().transform_path(line.get_path())
        joined = line.get_linestyle() != "None"
        if path.intersects_bbox(box, False) if joined else box.count_contains(path.vertices):
            return True
    points = (c.get_offset_transform().transform(c.get_offsets()) for c in ax.collections)
    bars = (patch.get_window_extent(renderer) for patch in ax.patches)
    return any(map(box.count_contains, points)) or any(map(box.overlaps, bars))


def _rendered(figure: Figure, kind: str, dpi: int) -> bytes:
    stream = io.BytesIO()
    with drawn(figure) as canvas:
        canvas.savefig(stream, format=kind, dpi=dpi, metadata=_METADATA[kind])
    return printable(stream.getvalue().decode()).encode() if kind == "svg" else stream.getvalue()


def _move_legend_above(ax: Any, renderer: Any) -> None:
    """Set the legend over the axes, in as many columns as their width has room for."""
    old = ax.get_legend()
    texts = old.get_texts()
    column_width = max(text.get_window_extent(renderer).width for text in texts) + 45
    ax.legend(
        old.legend_handles,
        [text.get_text() for text in texts],
        loc="lower left",
        bbox_to_anchor=(0, 1.08 if ax.get_title() else 1.01),
        ncols=max(int(ax.bbox.width / column_width), 1),
        borderaxespad=0,
        columnspacing=1.2,
    )


def _fit(ax: Any, renderer: Any) -> None:
    """Make room for the labels, mostly in one pass: a layout engine takes two and a dry drawing."""
    size = [*ax.figure.bbox.size] * 2
    for _ in range(3):
        overhang = ax.get_tightbbox(renderer, for_layout_only=True).extents - ax.bbox.extents
        left, bottom, right, top = ((abs(overhang) + _PAD) / size).clip(0, 0.45)
        right = max(right, 0.03)  # The new size may bring a tick label to the very end.
        before = ax.get_position(original=True).size
        ax.set_position((left, bottom, 1 - left - right, 1 - bottom - top))
        if abs(ax.get_position(original=True).size - before).max() < 0.1:
            break
