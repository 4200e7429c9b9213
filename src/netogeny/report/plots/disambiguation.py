"""How far the candidates for disambiguation stand above chance."""

from typing import TYPE_CHECKING

import numpy as np

from netogeny.report.plots.canvas import axes, legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from netogeny.disambiguation.candidates import Disambiguation


def candidate_scores(found: "Disambiguation", *, ax: "Axes | None" = None) -> "Axes":
    """Plot the candidates' scores by rank, beside the highest scores of random networks.

    Parameters
    ----------
    found : Disambiguation
        The result of `disambiguate`.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes.

    See Also
    --------
    network : Draw the network with the candidates labelled.

    Examples
    --------
    >>> import netogeny as ng
    >>> candidate_scores(ng.disambiguate(ng.example("karate"), rng=1)).get_xlabel()
    'rank'
    """
    ax = axes(ax, "rank", "score")
    lists = {"pairs that may be one": found.duplicates, "nodes that may be two": found.conflations}
    for i, (label, table) in enumerate(lists.items()):
        ranks = 1 + np.arange(table.height)
        ax.plot(ranks, table["score"].to_numpy(), "o", markersize=3, color=f"C{i}", label=label)
        ax.axhline(np.quantile(found.null_scores[:, i], 0.95), color=f"C{i}", linestyle=":")
    ax.plot([], [], ":", color="0.3", label="highest in 95% of random networks")
    ax.set_ylim(bottom=0)
    ax.locator_params("x", integer=True)
    return legend(ax, "upper right")
