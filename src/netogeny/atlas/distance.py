"""How far apart two networks are, by their degrees and by their structure."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from netogeny.atlas.collection import as_atlas, as_points
from netogeny.atlas.traits import TRAITS, main_component, traits
from netogeny.core.errors import NotApplicableError
from netogeny.core.seeds import as_seed
from netogeny.core.types import GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.nulls.two_sample import Degree, NetworkDifference, degree_difference

# The traits that are named as setting two networks apart.
_NAMED = 3


def compare_networks(
    g: GraphLike, h: GraphLike, *, measure: Degree = "degree", rng: Seed = 0
) -> NetworkDifference:
    """Say how far apart two networks are, in their degrees and in all their traits.

    The distance between traits is the one by which `classify` and `survey` place networks. It
    allows for size and density, and 1 is the usual variation within a kind of real network.

    Parameters
    ----------
    g, h : GraphLike
        The networks.
    measure : {"degree", "in_degree", "out_degree"}, default "degree"
        Which degrees to compare.
    rng : int or numpy.random.Generator, optional
        Seed of the rewired copies that traits are taken against.

    Returns
    -------
    NetworkDifference
        How far apart they are. It has no p-value, as degrees within a graph are not independent.

    See Also
    --------
    compare_models : Test two models, from many graphs of each.
    survey : Test two groups of networks.

    Examples
    --------
    >>> compare_networks([(0, 1), (1, 2), (2, 3)], [(0, 1), (0, 2), (0, 3)]).ks
    0.25
    """
    graphs, seed = (as_graph(g), as_graph(h)), as_seed(rng)
    found = degree_difference(graphs, measure)
    with suppress(NotApplicableError):  # One is too small to have traits.
        both = np.array([traits(main_component(x), np.random.default_rng(seed)) for x in graphs])
        gaps, titles = (
            abs(both[0] - both[1]) / as_atlas(None).traits.std(axis=0),
            [*TRAITS.values()],
        )
        return replace(
            found,
            distance=float(np.linalg.norm(np.subtract(*as_points(both)))),
            differing=tuple(titles[i] for i in np.argsort(-gaps)[:_NAMED] if gaps[i]),
        )
    return found
