"""Small real networks, from the copies that NetworkX ships."""

from dataclasses import replace

import numpy as np

from netogeny.core.checks import OneOf
from netogeny.core.graph import Graph
from netogeny.io.assembly import noted
from netogeny.io.convert import as_graph

EXAMPLES = {
    "les-miserables": (
        "les_miserables_graph",
        "Characters who meet in Les Misérables: D. E. Knuth, The Stanford GraphBase (1993).",
    ),
    "karate": (
        "karate_club_graph",
        "Members of a karate club: W. W. Zachary, J. Anthropol. Res. 33, 452 (1977).",
    ),
    "florentine-families": (
        "florentine_families_graph",
        "Marriages among Florentine families: R. L. Breiger and P. E. Pattison, "
        "Social Networks 8, 215 (1986).",
    ),
    "davis-southern-women": (
        "davis_southern_women_graph",
        "Women and the events they attended: A. Davis, B. B. Gardner and M. R. Gardner, "
        "Deep South (1941).",
    ),
}


def example(name: str = "les-miserables") -> Graph:
    """Give a small real network, credited in its `provenance`.

    Parameters
    ----------
    name : str
        ``les-miserables``, ``karate`` (with the node attribute ``club``),
        ``florentine-families`` or ``davis-southern-women`` (bipartite).

    Returns
    -------
    Graph
        The network, with text labels. The first two have the edge attribute ``weight``.

    See Also
    --------
    read : Read a network of your own.

    Examples
    --------
    >>> example("karate")
    <Graph: 34 nodes, 78 edges>
    """
    import networkx as nx

    builder, credit = EXAMPLES[OneOf(EXAMPLES)("example", name)]
    graph = as_graph(getattr(nx, builder)())
    graph = replace(graph, labels=np.fromiter(map(str, graph.names), object))
    return noted(graph, credit, source=f"example:{name}")
