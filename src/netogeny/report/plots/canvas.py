"""What all plots share: axes, legends, and curves thinned to what the eye can see."""

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.checks import OneOf
from netogeny.core.phrases import printable
from netogeny.core.spacing import even_rows
from netogeny.core.types import Int64s

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# Characters of a label that fit across a figure 5 inches wide.
_LONGEST_LINE = 50
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def axes(ax: "Axes | None", xlabel: str, ylabel: str, *, log: str = "") -> "Axes":
    """Label `ax`, or new axes if it is None. `log` is "x", "y" or "xy"."""
    OneOf(("", "x", "y", "xy"))("log", log)
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(layout="constrained")[1]
    ax.set_xlabel(as_label(xlabel), parse_math=False)
    ax.set_ylabel(as_label(ylabel), parse_math=False)
    if "x" in log:
        ax.set_xscale("log", nonpositive="mask")
        _plain_log_ticks(ax.xaxis)
    if "y" in log:
        ax.set_yscale("log", nonpositive="mask")
        _plain_log_ticks(ax.yaxis)
    return ax


def as_label(words: str) -> str:
    """A user's text, on a few lines. Matplotlib keeps a label that starts with _ off a legend."""
    lines = textwrap.fill(printable(words), _LONGEST_LINE, max_lines=3, placeholder="…")
    return " " * lines.startswith("_") + lines


def legend(ax: "Axes", loc: str = "best", **options: Any) -> "Axes":
    """Add a legend whose entries stay text, whatever characters they hold."""
    handles, labels = ax.get_legend_handles_labels()
    if handles:
        key = ax.legend(handles, [as_label(text) for text in labels], loc=loc, **options)  # type: ignore[call-overload]
        for entry in key.get_texts():
            entry.set_parse_math(False)
    return ax


def thin(count: int, most: int = 400) -> Int64s:
    """Pick up to `most` of `count` points, enough for a curve on linear or log axes."""
    if count <= most:
        return np.arange(count)
    even = even_rows(count, most // 2)
    near_start = np.geomspace(1, count, most // 4) - 1
    return np.unique(np.concatenate([even, near_start, count - 1 - near_start]).round().astype(int))


def _plain_log_ticks(axis: "Axis") -> None:
    """Matplotlib's own log labels need its maths parser, and its minor ticks are slow to draw."""
    from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

    class Ticks(LogLocator):
        def tick_values(self, vmin: float, vmax: float) -> list[float]:
            if 0 < vmin < vmax < 5 * vmin:
                return list(MaxNLocator(5).tick_values(vmin, vmax))
            self.set_params(subs=(1, 2, 5) if vmax < 300 * vmin else (1,))
            return [tick for tick in super().tick_values(vmin, vmax) if vmin <= tick <= vmax]

    axis.set_major_locator(Ticks(numticks=8))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(_log_label))


def _log_label(value: float, position: int) -> str:
    if 1e-3 <= value < 1e4:
        return f"{value:g}"
    mantissa, exponent = f"{value:.2e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
    return power if float(mantissa) == 1 else f"{float(mantissa):g}×{power}"
