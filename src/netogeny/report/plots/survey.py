"""A map of the networks of a survey."""

from pathlib import Path
from typing import TYPE_CHECKING

from netogeny.report.plots.canvas import as_label, axes, legend
from netogeny.surveys.result import Survey

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# With more networks than this, their names would cover one another.
_MOST_NAMED = 8


def survey_map(found: Survey, *, ax: "Axes | None" = None) -> "Axes":
    """Draw each network as a point, near those that it resembles, coloured by group or cluster.

    Parameters
    ----------
    found : Survey
        The result of `survey`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.survey : Gives the result to draw.

    Examples
    --------
    >>> import netogeny as ng
    >>> ax = survey_map(ng.survey([ng.example("karate"), ng.example("les-miserables")], rng=1))
    """
    if "cluster" not in found.table:
        raise ValueError("a basic survey has no map")
    ax = axes(ax, "first principal component", "second principal component")
    rows = found.table.drop_nulls("cluster")
    by = "group" if "group" in rows else "cluster"
    for (value,), own in rows.sort(by).group_by(by, maintain_order=True):
        label = f"cluster {value}" if by == "cluster" else value or "no group"
        ax.scatter(own["map_x"], own["map_y"], s=20, linewidths=0, alpha=0.8, label=as_label(label))
    for name, *place in rows.select("name", "map_x", "map_y").rows() * (rows.height <= _MOST_NAMED):
        ax.annotate(
            as_label(Path(name).name),
            tuple(place),
            (4, 3),
            textcoords="offset points",
            fontsize=7,
            parse_math=False,
        )
    return legend(ax)
