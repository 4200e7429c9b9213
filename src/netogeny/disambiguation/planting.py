"""Errors planted in a network, to measure how well the scores find them there."""

import math

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.types import Int64s
from netogeny.disambiguation.scores import Suspects, conflations, duplicates

# The share of eligible nodes that take part in an error: few enough to leave the network as it is.
_AFFECTED = 0.05
# The least degree of a node that is split, and of each of two that are merged. With fewer
# neighbours, the two parts cannot share two of them, or form two camps.
_SPLIT_DEGREE, _MERGED_DEGREE = 6, 4


def split_nodes(
    graph: Graph, rng: np.random.Generator, kept_by_both: float = 0.5
) -> tuple[Graph, Int64s]:
    """Give some nodes a duplicate, and list the pairs. Each edge goes to both, or else to one."""
    eligible = np.flatnonzero(graph.degrees >= _SPLIT_DEGREE)
    chosen = rng.choice(eligible, math.ceil(_AFFECTED * len(eligible)), replace=False)
    copy_of, edges = np.arange(graph.n_nodes + len(chosen)), graph.edges
    copy_of[chosen] = graph.n_nodes + np.arange(len(chosen))
    for end in range(2):
        copies, luck = edges.copy(), rng.random(len(edges))
        copies[:, end] = copy_of[edges[:, end]]
        split, alone = copies[:, end] != edges[:, end], (1 - kept_by_both) / 2
        edges = np.vstack([edges[~split | (luck >= alone)], copies[split & (luck < 1 - alone)]])
    return Graph(len(copy_of), edges), np.column_stack([chosen, copy_of[chosen]])


def merge_nodes(graph: Graph, rng: np.random.Generator) -> tuple[Graph, Int64s]:
    """Merge some random pairs of nodes of one side, and list the nodes that they become."""
    eligible = rng.permutation(np.flatnonzero(graph.degrees >= _MERGED_DEGREE))
    if graph.sides is not None and len(eligible):
        eligible = eligible[graph.sides[eligible] == graph.sides[eligible[0]]]
    count = min(math.ceil(_AFFECTED * len(eligible) / 2), len(eligible) // 2)
    becomes = np.arange(graph.n_nodes, dtype=np.int32)
    becomes[eligible[count : 2 * count]] = eligible[:count]
    return Graph(graph.n_nodes, becomes[graph.edges]).simple, eligible[:count, None]


def trial(graph: Graph, rng: np.random.Generator) -> tuple[int, int, int, int]:
    """Plant each kind of error once, and give `hits` for the splits and then for the mergers."""
    split, pairs = split_nodes(graph, rng)
    merged, nodes = merge_nodes(graph, rng)
    found = hits(conflations(merged, rng), nodes) if merged.n_edges else (0, len(nodes))
    return *hits(duplicates(split), pairs), *found


def hits(suspects: Suspects, planted: Int64s) -> tuple[int, int]:
    """Count the planted errors among as many first suspects as were planted, and that number."""
    first = set(map(tuple, suspects.nodes[: len(planted)].tolist()))
    return len(first.intersection(map(tuple, planted.tolist()))), len(planted)
