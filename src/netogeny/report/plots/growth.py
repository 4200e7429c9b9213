"""Growing networks: measures along the way, final degrees, and degree against age.

Simulation and data are solid lines or dots; theory is dashed, in the same colour.
"""

from typing import TYPE_CHECKING, Literal

from netogeny.core.checks import OneOf
from netogeny.growth.age import DegreeByAge
from netogeny.growth.evolution import Course, Evolution
from netogeny.growth.history_summary import HistorySummary
from netogeny.measures.registry import registered_measures
from netogeny.report.plots.bands import banded
from netogeny.report.plots.canvas import as_label, axes, legend, thin

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# These rise or fall as a power of the size, so they are straight on log-log axes.
POWERS = {
    *("max_degree", "giant_nodes", "density"),
    *("triangles", "transitivity", "average_clustering"),
}


def evolution(
    result: Evolution,
    measure: str | None = None,
    *,
    x: Literal["nodes", "edges", "time"] | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot one measure for every network, with a band for the runs or for sampling.

    Parameters
    ----------
    result : Evolution
        A result of `evolve`.
    measure : str, optional
        "nodes", "edges" or a measure that was followed; by default the first of those measures.
    x : {"nodes", "edges", "time"}, optional
        The horizontal axis. By default it is the time for timed networks, and otherwise the nodes
        on a log axis, or the edges if a network has all its nodes from the start.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    degree_law : Plot the final degrees.

    Examples
    --------
    >>> import netogeny as ng
    >>> evolution(ng.evolve("ba:n=50,m=2", "mean_degree", rng=1)).get_ylabel()
    'mean degree'
    """
    courses = result.courses
    names = (*result.measures, "edges", "nodes")
    measure = OneOf(names)("measure", measure or names[0])
    across = OneOf(("nodes", "edges", "time"))("x", x or _natural_axis(courses))

    def has_logarithm(column: str) -> bool:
        return any((course.table[column].to_numpy() > 0).any() for course in courses)

    log = "x" * (across != "time" and has_logarithm(across))
    log += "y" * bool(log and measure in POWERS and has_logarithm(measure))
    ax = axes(ax, across, title_of(measure), log=log)
    for course in courses:
        label = course.network if len(courses) > 1 else None
        colour = banded(ax, course.table[thin(course.table.height)], across, measure, label)
        if measure == "tail_exponent" and course.exponent > 0 and course.kind == "degree":
            ax.axhline(course.exponent, color=colour, linestyle="--", linewidth=1)
    return legend(ax)


def degree_law(result: Evolution, *, ax: "Axes | None" = None) -> "Axes":
    """Plot each network's final degree CCDF, under the limiting law of its model.

    Parameters
    ----------
    result : Evolution
        A result of `evolve`.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    evolution : Plot a measure through the growth.

    Examples
    --------
    >>> import netogeny as ng
    >>> degree_law(ng.evolve("ba:n=50,m=2", "mean_degree", rng=1)).get_xlabel()
    'degree'
    """
    ax = axes(ax, _kinds(result), "share of nodes with as many or more", log="xy")
    for course in result.courses:
        table = course.degrees.filter(course.degrees["degree"] > 0)
        k, share, theory = table[thin(table.height, 160)].to_numpy().T
        (dots,) = ax.plot(k, share, "o", markersize=2.5, alpha=0.6, label=as_label(course.network))
        seen = theory > share.min(initial=1) / 3
        ax.plot(k[seen], theory[seen], "--", color=dots.get_color(), linewidth=1.2)
    return legend(ax, "lower left")


def degree_by_age(
    result: DegreeByAge | Evolution | HistorySummary,
    *,
    x: Literal["age", "rank"] = "age",
    ax: "Axes | None" = None,
) -> "Axes":
    """Plot the final degree of birth cohorts against their age, or their rank of arrival.

    Parameters
    ----------
    result : DegreeByAge, Evolution or HistorySummary
        A result of `degree_by_age`, `evolve` or `history_summary`.
    x : {"age", "rank"}, default "age"
        The horizontal axis.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    running_degree : Plot the degree that nodes had at each age.

    Examples
    --------
    >>> import netogeny as ng
    >>> degree_by_age(ng.degree_by_age("ba:n=50,m=2", rng=1)).get_xlabel()
    'age in steps'
    """
    by_rank = OneOf(("age", "rank"))("x", x) == "rank"
    if isinstance(result, Evolution):
        kind, unit = _kinds(result), ""
        tables = [(as_label(course.network), course.cohorts) for course in result.courses]
    else:
        kind, unit = getattr(result, "kind", "degree"), f" in {result.unit}"
        tables = [("mean of a cohort", result.cohorts)]
    across = "order of arrival" if by_rank else f"age{unit}"
    linked = any((table["degree"] > 0).any() for _, table in tables)
    ax = axes(ax, across, f"final {kind}", log="x" * by_rank + "y" * linked)
    if isinstance(result, DegreeByAge):
        nodes = result.table[thin(result.table.height, 800)]
        ax.plot(nodes[x], nodes["degree"], ".", color="0.7", markersize=2.5, label="single nodes")
    for label, table in tables:
        (line,) = ax.plot(table[x], table["degree"], "o-", markersize=3, linewidth=1, label=label)
        if table["mean_field"].is_not_nan().any():
            name = "mean field" if len(tables) == 1 else None
            ax.plot(table[x], table["mean_field"], "--", color=line.get_color(), label=name)
    return legend(ax)


def running_degree(result: DegreeByAge, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the mean degree that nodes had at each age.

    Parameters
    ----------
    result : DegreeByAge
        A result of `degree_by_age`.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    node_degrees : Follow single nodes.

    Examples
    --------
    >>> import netogeny as ng
    >>> running_degree(ng.degree_by_age("ba:n=50,m=2", rng=1)).get_xlabel()
    'age in steps'
    """
    ax = axes(ax, f"age in {result.unit}", f"mean {result.kind} at that age")
    banded(ax, result.running, "age", "degree", None)
    return ax


def node_degrees(result: DegreeByAge, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the chosen nodes' degrees as the network grows, under their mean-field curves.

    Parameters
    ----------
    result : DegreeByAge
        A result of `degree_by_age`.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    running_degree : Plot the mean over all nodes.

    Examples
    --------
    >>> import netogeny as ng
    >>> node_degrees(ng.degree_by_age("ba:n=50,m=2", rng=1)).get_xlabel()
    'nodes'
    """
    across = "nodes" if result.unit == "steps" else "time"
    log = "xy" if across == "nodes" and (result.tracks["degree"] > 0).any() else ""
    ax = axes(ax, across, result.kind, log=log)
    for (node,), track in result.tracks.group_by("node", maintain_order=True):
        colour = banded(ax, track, across, "degree", f"node {node}")
        ax.plot(track[across], track["mean_field"], "--", color=colour, linewidth=1)
    return legend(ax, "upper left")


def size_through_time(result: HistorySummary, *, ax: "Axes | None" = None) -> "Axes":
    """Plot the share of the final nodes and edges that had arrived by each time.

    Parameters
    ----------
    result : HistorySummary
        A result of `history_summary`.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    history_measure : Plot another measure of the history.

    Examples
    --------
    >>> import netogeny as ng
    >>> size_through_time(ng.history_summary(ng.BarabasiAlbert(50, 2).sample(rng=1))).get_xlabel()
    'time'
    """
    ax = axes(ax, "time", "share arrived")
    for name in ("nodes", "edges"):
        shares = result.sizes.with_columns(result.sizes[name] / result.sizes[name][-1])
        banded(ax, shares, "time", name, name)
    return legend(ax, "lower right")


def history_measure(
    result: HistorySummary, measure: str = "mean_distance", *, ax: "Axes | None" = None
) -> "Axes":
    """Plot one measure of the snapshots against their nodes.

    Parameters
    ----------
    result : HistorySummary
        A result of `history_summary`.
    measure : str, default "mean_distance"
        A column of the result's table.
    ax : matplotlib.axes.Axes, optional
        Where to draw; new axes by default.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    size_through_time : Plot the nodes and edges.

    Examples
    --------
    >>> import netogeny as ng
    >>> history_measure(ng.history_summary(ng.BarabasiAlbert(50, 2).sample(rng=1))).get_ylabel()
    'mean distance'
    """
    OneOf(result.table.columns[1:])("measure", measure)
    ax = axes(ax, "nodes", title_of(measure), log="x")
    banded(ax, result.table, "nodes", measure, None)
    return ax


def title_of(column: str) -> str:
    """What a column of a trajectory is called in words."""
    known = registered_measures().get(column)
    return known.title if known else column.replace("_", " ")


def _natural_axis(courses: tuple[Course, ...]) -> str:
    dated = {"date" in c.table or c.table["time"].dtype.is_temporal() for c in courses}
    if all(course.clock == "time" for course in courses) and len(dated) == 1:
        return "time"
    return "edges" if any(course.table["nodes"].n_unique() == 1 for course in courses) else "nodes"


def _kinds(result: Evolution) -> str:
    return " or ".join(sorted({course.kind for course in result.courses}))
