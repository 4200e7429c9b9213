"""Betweenness of nodes and of edges: exact, or from sampled sources with a standard error."""

from functools import cache
from threading import get_ident
from typing import Any

import numpy as np

from netogeny.centrality.brandes import add_dependencies, steps_by_length, steps_by_level
from netogeny.core.errors import TooLargeError
from netogeny.core.primitives.lanes import WIDTH, float_rows
from netogeny.core.types import Floats, GraphLike, Int32s, Int64s, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.connectivity import component_sizes, components
from netogeny.measures.paths.dijkstra import Workspace, settle
from netogeny.measures.paths.folding import Folding, folded
from netogeny.measures.paths.fronts import arc_list
from netogeny.measures.paths.routes import Arcs, Routes, tails_of
from netogeny.measures.paths.search import grouped
from netogeny.measures.paths.sources import (
    SOURCES,
    WithErrors,
    batch_tasks,
    drawn_places,
    scaled_up,
    summed,
)
from netogeny.measures.weighted_adjacency import arc_places, edge_weights

# Paths whose lengths differ by less than this share are equally short, so 0.1 + 0.2 ties with 0.3.
# It is what rounding can do to a sum of some thousands of lengths.
_TOLERANCE = 1e-12
# One thread takes two rows of floats and these bytes of lists for a node, and about this many steps
# for a link.
_BYTES_A_NODE, _STEPS_A_LINK = 48, 8
# A batch whose sources reach a node at more levels than this is slower than its searches one by
# one, as measured on roads and geometric graphs.
_MOST_LEVELS = 20


def betweenness(
    graph: GraphLike,
    weight: str | None = None,
    *,
    strength: str | None = None,
    directed: bool = True,
    sources: int | None = None,
    return_error: bool = False,
    rng: Seed = None,
) -> Any:
    """Count the shortest paths that pass through each node.

    Each pair of other nodes adds the share of its shortest paths that use the node [1]_. The
    count is not normalised, and a pair counts once unless the network is directed. Loops are
    ignored, and repeated edges are one link.

    Parameters
    ----------
    graph : graph-like
        The network.
    weight : str, optional
        The edge attribute that holds each edge's length, as in NetworkX. It must be above 0.
    strength : str, optional
        In place of `weight`, an edge attribute that grows with the tie, such as passengers. An
        edge's length is then its reciprocal, and an edge of strength 0 is not crossed.
    directed : bool
        Whether paths follow the direction of a directed network's edges.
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
    edge_betweenness : The same for edges.
    node_table : Every centrality, beside what each node's degree explains.

    Notes
    -----
    Takes O(sources * E) time, times log n with lengths, and about 600 bytes a node and thread.

    References
    ----------
    .. [1] L. C. Freeman, Sociometry 40, 35-41 (1977).

    Examples
    --------
    >>> betweenness([(0, 1), (1, 2), (2, 3)])
    array([0., 2., 2., 0.])
    """
    routes = Routes.of(as_graph(graph), weight, strength, directed)
    found = path_loads(routes, sources=sources, rng=rng)
    return found if return_error else found.values


def edge_betweenness(
    graph: GraphLike,
    weight: str | None = None,
    *,
    strength: str | None = None,
    directed: bool = True,
    sources: int | None = None,
    return_error: bool = False,
    rng: Seed = None,
) -> Any:
    """Count the shortest paths that run along each edge.

    Each pair of nodes adds the share of its shortest paths that use the edge [1]_. The count is
    not normalised. A loop gets 0. Repeated edges share their link's count equally, or the shortest
    of them do where there are lengths.

    Parameters
    ----------
    graph : graph-like
        The network.
    weight : str, optional
        The edge attribute that holds each edge's length, as in NetworkX. It must be above 0.
    strength : str, optional
        In place of `weight`, an edge attribute whose reciprocal is the length.
    directed : bool
        Whether paths follow the direction of a directed network's edges.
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
        One float for each row of ``graph.edges``.
    errors : numpy.ndarray
        Only with `return_error`. They are 0 where the values are exact.

    See Also
    --------
    betweenness : The same for nodes.

    References
    ----------
    .. [1] M. Girvan and M. E. J. Newman, PNAS 99, 7821-7826 (2002).

    Examples
    --------
    >>> edge_betweenness([(0, 1), (1, 2), (2, 3)])
    array([3., 4., 3.])
    """
    graph = as_graph(graph)
    routes = Routes.of(graph, weight, strength, directed)
    loads = path_loads(routes, of_links=True, sources=sources, rng=rng)
    link = links_of(routes, graph.edges)
    used = link >= 0
    if weight is not None:
        used[used] = edge_weights(graph, weight, "length")[used] == routes.lengths[link[used]]
    elif strength is not None:
        used &= edge_weights(graph, strength) > 0
    link, found = link[used], np.zeros((2, graph.n_edges))
    found[:, used] = np.array(loads)[:, link] / np.bincount(link)[link]
    return WithErrors(*found) if return_error else found[0]


def path_loads(
    routes: Routes,
    *,
    of_links: bool = False,
    sources: int | None = None,
    chosen: Int32s | None = None,
    rng: Seed = None,
) -> WithErrors:
    """Give the betweenness of each node or, with `of_links`, of each entry of `routes.indices`.

    An undirected link's value is at its entry from the lower node. Given `chosen` nodes, it
    counts only the paths from those, and two are equally short only if their lengths are the same
    float. That is NetworkX's rule.
    """
    graph, n = routes.graph, routes.graph.n_nodes
    sources = n if sources is None else SOURCES("sources", sources)
    _require_positive_lengths(routes)
    size = component_sizes(graph)[components(graph)]
    unfolded = routes.directed or chosen is not None
    trees = Folding.none(n) if unfolded else folded(graph)
    core = routes.among((trees.stem < 0) & (trees.weight < size), with_places=of_links)
    nodes, weights = core.nodes.original, trees.weight[core.nodes.original]
    batch = grouped(core.nodes, WIDTH, sources)
    if chosen is not None:
        batch = batch[np.isin(nodes[batch], chosen)]
    counts = weights[batch]
    if sources < size.max(initial=0):  # A node drawn from a tree is searched from the tree's root.
        places = drawn_places(size[nodes[core.nodes.bounds[:-1]]], sources, rng)
        batch, counts = batch.repeat(counts)[places], np.ones(len(places), np.int64)
    tolerance = _TOLERANCE if chosen is None else 0.0
    sums = _dependencies(core, batch, counts, weights, of_links, tolerance)
    if of_links:
        owner = tails_of(routes.indptr)
        place = links_of(routes, np.column_stack([owner, routes.indices]))[core.places]
        size_of = size[owner]
    else:
        place, size_of = nodes.astype(np.int64), size
    total, squares = (np.bincount(place, column, len(size_of)).astype(float) for column in sums.T)
    values, errors = scaled_up(total, squares, np.minimum(size_of, sources), size_of)
    if routes.directed:
        return WithErrors(values, errors)
    return WithErrors(values / 2 + _paths_in_trees(routes, trees, size, of_links), errors / 2)


def links_of(routes: Routes, pairs: Int32s) -> Int64s:
    """Find the entry of `routes.indices` that holds each pair's value, or -1 if there is none."""
    if not routes.directed:
        pairs = np.column_stack([np.minimum(*pairs.T), np.maximum(*pairs.T)])
    return arc_places(pairs, routes.indptr, routes.indices)


def _paths_in_trees(routes: Routes, trees: Folding, size: Int64s, of_links: bool) -> Floats:
    """Count the paths that start or end in a folded tree, on the tree's own nodes or links."""
    leaves = np.flatnonzero(trees.stem >= 0).astype(np.int32)
    stems, weight = trees.stem[leaves], trees.weight.astype(float)
    if of_links:
        link = links_of(routes, np.column_stack([leaves, stems]))
        crossings = (weight * (size - weight))[leaves]
        return np.bincount(link, crossings, len(routes.indices)).astype(float)
    # Without a node, its component falls into the branches folded into it, and all the rest.
    branches = weight - 1
    within = np.bincount(stems, weight[leaves] ** 2, len(weight))
    return (branches**2 - within) / 2 + branches * (size - weight)


def _dependencies(
    arcs: Arcs, sources: Int32s, counts: Int64s, weights: Int64s, of_arcs: bool, tolerance: float
) -> Floats:
    """Sum the dependencies of `sources` on each node or arc, and their squares.

    A source stands for `counts` sources, and a node for `weights` targets.
    """
    indptr, indices, n = arcs.indptr, arcs.indices, arcs.nodes.n
    alone = not len(arcs.lengths) and _are_scattered(arcs.nodes.level[sources])
    width, rows = (1, np.zeros) if alone else (WIDTH, float_rows)
    source_weights, node_weights = rows(-(-len(sources) // width)), weights.astype(float)
    source_weights.reshape(-1)[: len(sources)] = counts
    links = len(indices) if arcs.directed else len(indices) // 2
    shape = len(indices) if of_arcs else n, 2

    @cache
    def workspace(thread: int) -> tuple[Any, ...]:
        marks, queues = np.zeros((n, 2), np.uint32), np.empty((3, n + 1), np.uint32)
        # Only the part of `steps` that is written to takes up memory.
        steps = np.empty((width * links + 1, 3), np.uint32)
        tight, space = np.empty_like(indices, np.uint32), Workspace.with_rows(rows(n))
        return space, rows(n), tight, arc_list(n), marks, queues, steps

    def run(batches: list[slice]) -> Floats:
        space, beyond, tight, listed, *lists = workspace(get_ident())
        steps, sums = lists[-1], np.zeros(shape)
        for span in batches:
            batch = sources[span]
            if len(arcs.lengths):
                searched = indptr, indices, arcs.lengths, batch
                reached = space.reached[: settle(*searched, *space)]
                count = steps_by_length(
                    *searched, tolerance, space.rows, beyond, tight, reached, *lists
                )
            else:
                count, met = steps_by_level(indptr, indices, batch, space.reached, listed, *lists)
                reached = space.reached[:met]
            if count < 0:
                raise ValueError(
                    f"the lengths run from {arcs.lengths.min():g} to {arcs.lengths.max():g}, so "
                    "rounding loses the least of them from a path and betweenness is undefined"
                )
            weighed: tuple[Any, Any, Any] = (
                batch,
                source_weights[span.start // width :],
                node_weights,
            )
            add_dependencies(
                indices, *weighed, reached, steps[:count], of_arcs, space.rows, beyond, sums
            )
        return sums

    work, answer = len(sources) * (n + len(indices)), 16 * shape[0]
    memory = (16 * width + _BYTES_A_NODE) * n + 12 * min(width, _STEPS_A_LINK) * links + answer
    sums = summed(run, batch_tasks(sources, width, work, answer), work, memory, "Betweenness")
    if not np.isfinite(sums).all():
        raise TooLargeError(
            "some nodes are joined by over 10^600 shortest paths, too many to count"
        )
    return sums


def _are_scattered(levels: Int32s) -> bool:
    """Say whether batches of sources at these distances from one node would share few steps."""
    batch = np.arange(len(levels)) // WIDTH
    return len(np.unique(batch << 32 | levels)) > _MOST_LEVELS / WIDTH * max(len(levels), WIDTH)


def _require_positive_lengths(routes: Routes) -> None:
    if not routes.lengths.all():
        arc = int(routes.lengths.argmin())
        ends = routes.graph.names[[tails_of(routes.indptr)[arc], routes.indices[arc]]].tolist()
        raise ValueError(
            f"the edge from {ends[0]!r} to {ends[1]!r} has length 0, and betweenness needs lengths "
            "above 0, since a path could cross that edge any number of times"
        )
