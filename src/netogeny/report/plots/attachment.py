"""The causes for which nodes gained links, and the attachment kernel."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.growth.attachment import AttachmentKernel
from netogeny.report.plots.canvas import as_label, axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def attachment_kernel(kernel: AttachmentKernel, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the weight of each degree, with other causes held equal and without.

    Degrees are shifted by 1 if nodes without links gained any.

    Parameters
    ----------
    kernel : AttachmentKernel
        A result of `attachment_kernel`.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    causes : The sizes of all the causes.

    Examples
    --------
    >>> import netogeny as ng
    >>> kernel = ng.attachment_kernel(ng.BarabasiAlbert(500, 2).sample(rng=1))
    >>> attachment_kernel(kernel).get_ylabel()
    'relative weight'
    """
    names = "degree", "weight", "low", "high", "fitted", "raw"
    degree, weight, low, high, fitted, raw = kernel.table.select(names).to_numpy().T
    shift = int(degree.min() < 1)
    ax = axes(ax, "degree + 1" if shift else "degree", "relative weight", log="xy")
    errors = [weight - low, high - weight]
    ax.errorbar(degree + shift, weight, errors, fmt="o", markersize=4, label="other causes equal")
    ax.plot(degree + shift, fitted, label=f"power {kernel.power:z.2f}")
    ax.plot(degree + shift, raw, "x", color="0.55", markersize=4, label="degree alone")
    return legend(ax)


def causes(kernel: AttachmentKernel, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the size of each cause with its 95% interval, beside its size with shuffled times.

    Parameters
    ----------
    kernel : AttachmentKernel
        A result of `attachment_kernel`.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    attachment_kernel : The weight of each degree.

    Examples
    --------
    >>> import netogeny as ng
    >>> kernel = ng.attachment_kernel(ng.BarabasiAlbert(500, 2).sample(rng=1))
    >>> causes(kernel).get_yticklabels()[0].get_text()
    'preference'
    """
    size, low, high, shuffled = kernel.causes.select("size", "low", "high", "shuffled").to_numpy().T
    ax, rows = axes(ax, "size (an exponent, or the log of a factor)", ""), np.arange(len(size))
    ax.axvline(0, color="0.7", linewidth=0.8)
    ax.errorbar(size, rows, xerr=[size - low, high - size], fmt="o", label="real history")
    ax.plot(shuffled, rows + 0.2, "x", color="0.45", label="shuffled times")
    ax.set_yticks(rows, [as_label(name) for name in kernel.causes["cause"]], parse_math=False)
    ax.set_ylim(len(rows) - 0.4, -0.5 - len(rows) / 7)  # The legend has a row of its own.
    return legend(ax, "upper center", ncols=2)
