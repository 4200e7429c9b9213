"""Closeness and harmonic centrality: exact, or from sampled sources with a standard error."""

from typing import Any

import numpy as np

from netogeny.core.types import GraphLike, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.connectivity import component_sizes, components
from netogeny.measures.paths.distance_sums import DistanceSums, distance_sums
from netogeny.measures.paths.folding import total_distances
from netogeny.measures.paths.routes import Routes
from netogeny.measures.paths.sources import WithErrors, scaled_up


def closeness(
    graph: GraphLike,
    weight: str | None = None,
    *,
    strength: str | None = None,
    directed: bool = True,
    sources: int | None = None,
    return_error: bool = False,
    rng: Seed = None,
) -> Any:
    """Give the reciprocal of each node's mean distance from the nodes that can reach it.

    As in NetworkX, it is multiplied by the share of the other nodes that can [1]_, so a node in a
    small component scores low, and one that nothing reaches scores 0.

    Parameters
    ----------
    graph : graph-like
        The network.
    weight : str, optional
        The edge attribute that holds each edge's length. It must not be negative.
    strength : str, optional
        In place of `weight`, an edge attribute whose reciprocal is the length.
    directed : bool
        Whether paths, which run towards the node, follow the direction of a directed network.
    sources : int, optional
        Estimate the values from this many random nodes (16 or more) of each component. By default
        they are exact.
    return_error : bool
        Whether to give the standard errors too.
    rng : seed or numpy.random.Generator, optional
        The source of randomness, for `sources`.

    Returns
    -------
    values : numpy.ndarray
        One float for each node.
    errors : numpy.ndarray
        Only with `return_error`. They are 0 where the values are exact.

    See Also
    --------
    harmonic_centrality : The sum of the reciprocals of the distances.
    node_table : Every centrality, beside what each node's degree explains.

    Notes
    -----
    Takes O(sources * E) time, times log n with lengths, and O(n + E) memory.

    References
    ----------
    .. [1] S. Wasserman and K. Faust, Social Network Analysis, Cambridge University Press (1994).

    Examples
    --------
    >>> closeness([(0, 1), (1, 2), (2, 3)])
    array([0.5 , 0.75, 0.75, 0.5 ])
    """
    routes = Routes.of(as_graph(graph), weight, strength, directed)
    if routes.plain and sources is None and (n := routes.graph.n_nodes) > 1:
        others = component_sizes(routes.graph)[components(routes.graph)] - 1.0
        values = others**2 / (n - 1) / np.maximum(total_distances(routes.graph), 1)
        found = WithErrors(values, np.zeros(n))
    else:
        found = closeness_from(distance_sums(routes, sources, rng))
    return found if return_error else found.values


def harmonic_centrality(
    graph: GraphLike,
    weight: str | None = None,
    *,
    strength: str | None = None,
    directed: bool = True,
    sources: int | None = None,
    return_error: bool = False,
    rng: Seed = None,
) -> Any:
    """Sum the reciprocals of the distances to each node from all the others.

    A node with no path adds nothing [1]_, and nor, as in NetworkX, does one at distance 0. The sum
    is not normalised.

    Parameters
    ----------
    graph : graph-like
        The network.
    weight : str, optional
        The edge attribute that holds each edge's length. It must not be negative.
    strength : str, optional
        In place of `weight`, an edge attribute whose reciprocal is the length.
    directed : bool
        Whether paths, which run towards the node, follow the direction of a directed network.
    sources : int, optional
        Estimate the values, without bias, from this many random nodes (16 or more) of each
        component. By default they are exact.
    return_error : bool
        Whether to give the standard errors too.
    rng : seed or numpy.random.Generator, optional
        The source of randomness, for `sources`.

    Returns
    -------
    values : numpy.ndarray
        One float for each node.
    errors : numpy.ndarray
        Only with `return_error`. They are 0 where the values are exact.

    See Also
    --------
    closeness : The reciprocal of the mean distance.

    References
    ----------
    .. [1] P. Boldi and S. Vigna, Internet Mathematics 10, 222-262 (2014).

    Examples
    --------
    >>> harmonic_centrality([(0, 1), (1, 2)])
    array([1.5, 2. , 1.5])
    """
    routes = Routes.of(as_graph(graph), weight, strength, directed)
    found = harmonic_from(distance_sums(routes, sources, rng))
    return found if return_error else found.values


def closeness_from(sums: DistanceSums) -> WithErrors:
    """Give closeness, with its standard error by the delta method."""
    reached, length = sums.reached, np.where(sums.distances > 0, sums.distances, np.inf)
    share = reached / np.maximum(sums.drawn, 1) * sums.others / max(len(reached) - 1, 1)
    values = share * reached / length
    # Closeness goes as reached^2 / length, so a source at distance d moves its logarithm by
    # 2 / reached - d / length. These moves add up to 1, and their squares to the sum below.
    squares = sums.squares / length**2
    one, spread = scaled_up(np.ones(len(values)), squares, sums.drawn, sums.others)
    return WithErrors(values, values * spread / np.maximum(one, 1))


def harmonic_from(sums: DistanceSums) -> WithErrors:
    """Give harmonic centrality, with its standard error."""
    return scaled_up(sums.inverses, sums.inverse_squares, sums.drawn, sums.others)
