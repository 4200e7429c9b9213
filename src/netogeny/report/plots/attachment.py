"""The attachment kernel, fitted freely and as a power."""

from typing import TYPE_CHECKING

from netogeny.growth.attachment import AttachmentKernel
from netogeny.report.plots.canvas import axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def attachment_kernel(kernel: AttachmentKernel, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the weight of each degree. Degrees are shifted by 1 if unlinked nodes gained any."""
    degree, weight, low, high, fitted = (
        kernel.table[name].to_numpy() for name in ("degree", "weight", "low", "high", "fitted")
    )
    shift = int(degree.min() < 1)
    ax = axes(ax, "degree + 1" if shift else "degree", "relative weight", log="xy")
    errors = [weight - low, high - weight]
    ax.errorbar(degree + shift, weight, errors, fmt="o", markersize=4, label="free fit")
    ax.plot(degree + shift, fitted, label=f"power {kernel.power:.2f}")
    return legend(ax)
