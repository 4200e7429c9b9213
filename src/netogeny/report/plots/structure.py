"""Communities, motifs, homophily and link prediction, each beside what chance would give."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.report.plots.canvas import axes, legend, thin

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from netogeny.links.prediction import LinkPrediction
    from netogeny.structure.groups.community_test import CommunityStructure
    from netogeny.structure.homophily import Homophily
    from netogeny.structure.motif_profile import MotifProfile

# The rows, and the characters of a row's name, that fit in a 5 by 4 inch panel.
_MOST_CATEGORIES, _LONGEST_NAME = 15, 24


def modularity_against_nulls(found: "CommunityStructure", *, ax: "Axes | None" = None) -> "Axes":
    """Plot the network's modularity beside that of the random graphs.

    Parameters
    ----------
    found : CommunityStructure
        The result of `community_structure`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    community_structure : The test whose result is drawn.

    Examples
    --------
    >>> import netogeny as ng
    >>> found = ng.community_structure(ng.example("karate"), samples=19, rng=1)
    >>> modularity_against_nulls(found).get_xlabel()
    'modularity'
    """
    from matplotlib.ticker import MaxNLocator

    ax = axes(ax, "modularity", "random graphs")
    if found.communities:
        nulls = found.null_modularities
        low, high = min(0, nulls.min(), found.modularity), max(nulls.max(), found.modularity)
        bins = np.linspace(low, high + 0.05, 81).tolist()
        ax.hist(nulls, bins, color="0.6", label="random graphs")
        ax.axvline(found.modularity, color="C0", linewidth=2, label="this network")
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    return legend(ax, "upper left")


def border_sharpness(found: "CommunityStructure", *, ax: "Axes | None" = None) -> "Axes":
    """Plot how well communities, and places within them, predict hidden edges."""
    ax = axes(ax, "", "assortativity of hidden edges")
    names = ["by community", "by place within\nthe community"]
    ax.bar(names, [found.by_group, found.by_place], 0.5, color=["C0", "0.6"])
    ax.errorbar(1, found.by_place, found.sharpness_error * found.by_group, color="0.2", capsize=4)
    line = found.by_group / 2
    ax.hlines(line, 0.6, 1.4, color="C1", linestyle="--", label="groups stay below this")
    ax.set_ylim(top=1.2 * max(found.by_group, found.by_place))
    return legend(ax, "upper right")


def motif_ratios(profile: "MotifProfile", *, ax: "Axes | None" = None) -> "Axes":
    """Plot each motif's count over the nulls' mean, with 1 added to both so that 0 can be shown.

    Parameters
    ----------
    profile : MotifProfile
        The result of `motif_profile`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.motif_profile : Gives the result to draw.

    Examples
    --------
    >>> import netogeny as ng
    >>> ax = motif_ratios(ng.motif_profile(ng.example("karate"), rng=1))
    """
    table = profile.table
    ax = axes(ax, "(count + 1) / (mean of random graphs + 1)", "", log="x")
    count, low, high = (
        (table[name].to_numpy() + 1.0) / (table["null_mean"].to_numpy() + 1)
        for name in ("count", "null_low", "null_high")
    )
    rows = np.arange(table.height)
    ax.axvline(1, color="0.6", linewidth=0.8)
    ax.hlines(rows, low, high, color="0.75", linewidth=7, label="95% of random graphs")
    differs = np.isin(table["motif"].to_list(), profile.enriched + profile.depleted)
    for chosen, fill, label in (differs, "C0", "differs"), (~differs, "none", "hardly or not"):
        if chosen.any():
            ax.plot(count[chosen], rows[chosen], "o", color="C0", markerfacecolor=fill, label=label)
    ax.set_xlim(min(count.min(), low.min()) / 1.5, max(count.max(), high.max()) * 1.5)
    _name_rows(ax, table["shape" if profile.directed else "motif"].to_list())
    return legend(ax)


def attribute_mixing(found: "Homophily", *, ax: "Axes | None" = None) -> "Axes":
    """Plot how like themselves the neighbours of each category, or range of values, are.

    Parameters
    ----------
    found : Homophily
        The result of `homophily`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.homophily : Gives the result to draw.

    Examples
    --------
    >>> import netogeny as ng
    >>> ax = attribute_mixing(ng.homophily(ng.example("karate"), "club", rng=1))
    """
    table = found.table
    if found.kind == "numeric":
        ax = axes(ax, found.attribute, "mean among neighbours")
        value = table["value"].to_numpy()
        ax.plot(value, value, color="0.6", linestyle="--", label="equal to own")
        ax.plot(value, table["neighbours"].to_numpy(), "o-", color="C0", label="this network")
        return legend(ax)
    table = table.head(_MOST_CATEGORIES)
    ax = axes(ax, "share of neighbours with the same value", found.attribute)
    rows, same, chance = np.arange(table.height), table["same"], table["expected"]
    ax.hlines(rows, chance.to_numpy(), same.to_numpy(), color="0.85")
    ax.plot(chance.to_numpy(), rows, "o", color="0.6", label="by chance")
    ax.plot(same.to_numpy(), rows, "o", color="C0", label="this network")
    ax.set_xlim(-0.03, 1.03)
    _name_rows(ax, [str(value) for value in table["value"]])
    return legend(ax)


def link_roc(found: "LinkPrediction", *, ax: "Axes | None" = None) -> "Axes":
    """Plot each method's ROC curve, the area under which is its AUC.

    Parameters
    ----------
    found : LinkPrediction
        The result of `predict_links`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    See Also
    --------
    netogeny.predict_links : Gives the result to draw.

    Examples
    --------
    >>> import netogeny as ng
    >>> ax = link_roc(ng.predict_links(ng.example("karate"), rng=1))
    """
    ax = axes(ax, "share of unlinked pairs guessed", "share of hidden edges found")
    for (method, (x, y)), auc in zip(found.curves.items(), found.table["auc"], strict=False):
        shown = thin(len(x))
        ax.plot(x[shown], y[shown], label=f"{method} ({auc:.2f})")
    ax.plot([0, 1], [0, 1], color="0.6", linestyle="--", linewidth=1, label="chance (0.50)")
    return legend(ax, "lower right")


def _name_rows(ax: "Axes", names: list[str]) -> None:
    short = [n if len(n) <= _LONGEST_NAME else n[: _LONGEST_NAME - 1] + "…" for n in names]
    ax.set_yticks(range(len(names)), short, parse_math=False)
    ax.set_ylim(max(len(names), 1) - 0.5, -0.5)
