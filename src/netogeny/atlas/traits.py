"""The traits by which networks of any size and density are compared.

All are taken on the largest component of the simple undirected graph. What size and density would
decide, such as the mean distance, enters only as its excess over rewired copies, which have the
same size and degrees. Shares are put on a square-root scale, which evens out their noise.
"""

import math
from collections.abc import Sequence

import numpy as np

from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes
from netogeny.core.significance import affordable
from netogeny.core.types import Array, Floats
from netogeny.measures.connectivity import largest_component
from netogeny.measures.cores import core_numbers
from netogeny.measures.paths.distances import distances
from netogeny.measures.subgraphs.clustering import transitivity, triangles
from netogeny.measures.twins import twin_classes
from netogeny.measures.weighted_adjacency import arc_places
from netogeny.models.rewiring.swaps import USUAL_SWAPS_PER_EDGE
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.runs import run_on
from netogeny.structure.groups.partition import own_modularity
from netogeny.structure.sides import two_sides

_OF_DEGREES = {
    "mean_degree": "mean degree",
    "degree_spread": "spread of degrees",
    "degree_skew": "skew of the log degrees",
    "hub_size": "size of the largest hub",
    "leaves": "share of leaves",
    "chain_nodes": "share of nodes with two links",
    "usual_degree": "share of nodes with the commonest degree",
}
_SIZE_FREE = {
    "transitivity": "transitivity",
    "clustering": "local clustering",
    "hub_clustering": "clustering of hubs",
    "clique_nodes": "share of nodes inside a clique",
    "squares": "square closing",
    "mixing": "degree mixing",
    "twins": "share of nodes with a twin",
}
_SIZE_BOUND = {
    "modularity": "modularity",
    "odd_cycles": "departure from two sides",
    "core": "depth of the core",
    "distance": "mean distance",
    "rich_club": "linking among hubs",
}
TRAITS = (
    _OF_DEGREES
    | _SIZE_FREE
    | {
        f"excess_{name}": f"{title} for its degrees"
        for name, title in (_SIZE_FREE | _SIZE_BOUND).items()
    }
)
"""The title of each trait, by name, in the order of `traits`."""

# In a smaller component, most traits are noise.
_FEWEST_NODES = 15
# Paths that the share of closed squares is estimated from, which leaves an error under 0.4%.
_PATHS = 20_000
# Sources of the mean distance, which leave an error of a few percent.
_SOURCES = 64
# Rewired copies have about this many edges in all, and there are at most this many copies.
_NULL_EDGES, _MOST_NULLS = 30_000, 8


def main_component(graph: Graph) -> Graph:
    """Give the largest component of the simple graph."""
    main = largest_component(graph.simple)
    if main.n_nodes < _FEWEST_NODES:
        raise NotApplicableError(
            f"its largest component has {main.n_nodes} nodes, and {_FEWEST_NODES} are needed to "
            "compare it with other networks"
        )
    return main


def copies_needed(graph: Graph) -> int:
    """Say against how many rewired copies the traits of a simple graph are taken."""
    return affordable(_NULL_EDGES, graph.n_edges, 1, _MOST_NULLS)


def traits(main: Graph, rng: np.random.Generator, copies: Sequence[Graph] = ()) -> Floats:
    """Take the `TRAITS` of a `main_component`, against rewired `copies` if some are at hand.

    Those must keep nothing but its degrees, not even its sides.
    """
    null = Configuration(start=Graph(main.n_nodes, main.edges), swaps_per_edge=USUAL_SWAPS_PER_EDGE)
    subjects: list[Graph | Configuration] = [main, *copies]
    if not copies:
        subjects += [null] * copies_needed(main)
    memory = 3 * graph_bytes(main.n_nodes, main.n_edges)
    rows = run_on(subjects, _structure, rng.spawn(len(subjects)), None, None, memory)
    own, *theirs = np.array(rows)
    return np.concatenate([_of_degrees(main), own[: len(_SIZE_FREE)], own - np.mean(theirs, 0)])


def _of_degrees(graph: Graph) -> list[float]:
    # The small numbers added keep a regular graph's traits finite.
    k, shares = graph.degrees, np.bincount(graph.degrees, minlength=3) / graph.n_nodes
    centred = np.log(k) - np.log(k).mean()
    return [
        math.log(k.mean()),
        math.log(k.std() / k.mean() + 0.02),
        math.asinh(np.mean(centred**3) / (centred.std() + 0.05) ** 3),
        math.log(k.max() / math.sqrt(k.sum())),
        math.sqrt(shares[1]),
        shares[2],
        shares.max(),
    ]


def _structure(graph: Graph, rng: np.random.Generator) -> list[float]:
    """Take `_SIZE_FREE` and then `_SIZE_BOUND`. A share of no nodes at all counts as 0."""
    k, (tails, heads) = graph.degrees, graph.edges.T
    local, hubs = triangles(graph) / np.maximum(k * (k - 1) / 2, 1), k >= np.quantile(k, 0.9)
    log_k, twins = np.log(k) - k @ np.log(k) / k.sum(), twin_classes(graph)
    return [
        math.sqrt(transitivity(graph)),
        _root_mean(local[k > 1]),
        _root_mean(local[hubs]),
        _root_mean(local[k > 2] == 1),
        _root_mean(_closed_squares(graph, rng)),
        np.mean(log_k[tails] * log_k[heads]) / (k @ log_k**2 / k.sum() + 0.01),
        _root_mean(np.bincount(twins)[twins[k > 1]] > 1),
        own_modularity(graph),
        math.log(two_sides(graph).uncut_a_cycle + 0.02),
        math.log(core_numbers(graph).max()),
        math.log(distances(graph, sources=_SOURCES, rng=rng).mean),
        math.log(np.count_nonzero(hubs[tails] & hubs[heads]) + 1),
    ]


def _root_mean(values: Array) -> float:
    return math.sqrt(values.sum() / max(len(values), 1))


def _closed_squares(graph: Graph, rng: np.random.Generator) -> Array:
    """Extend random edges by a step at each end, and say of each path whether it closes."""
    indptr, indices = graph.adjacency
    u, v = graph.edges[rng.integers(graph.n_edges, size=_PATHS)].T
    a, b = (indices[indptr[end] + rng.integers(graph.degrees[end])] for end in (u, v))
    ends = np.column_stack([a, b])[(a != v) & (b != u) & (a != b)]
    return arc_places(ends, indptr, indices) >= 0
