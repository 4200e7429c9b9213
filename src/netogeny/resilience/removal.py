"""The largest component at every stage of a removal, in one pass (the Newman-Ziff algorithm).

Putting nodes or edges back in reverse order only ever merges components, which disjoint sets
follow in almost constant time an edge.
"""

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.draws import shuffled, shuffled_edges, stream_key, uniform
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.primitives.union_find import find, singletons, unite
from netogeny.core.types import Array, Int32s, Int64s
from netogeny.models.sampling.pairs import renumber


def largest_as_edges_arrive(n: int, edges: Int32s) -> Int32s:
    """Give the size of the largest component after each of 0 to E edges."""
    largest = np.empty(len(edges) + 1, np.int32)
    _merge(edges, singletons(n), largest, np.empty(0, np.int32), np.empty(0, np.int32))
    return largest


def two_largest_as_edges_arrive(n: int, edges: Int32s) -> tuple[Int32s, Int32s]:
    """Give the sizes of the largest component and of the next, 0 if there is no other."""
    largest, second = np.empty(len(edges) + 1, np.int32), np.empty(len(edges) + 1, np.int32)
    _merge(edges, singletons(n), largest, second, np.zeros(n + 2, np.int32))
    return largest, second


def largest_as_edges_fail(graph: Graph, rng: np.random.Generator) -> Int32s:
    """Give the size of the largest component after 0 to E edges are removed at random."""
    return largest_as_edges_arrive(graph.n_nodes, shuffled_edges(graph.edges, rng))[::-1]


def largest_as_nodes_go(graph: Graph, order: Int32s) -> Int32s:
    """Give the size of the largest component after 0 to n nodes, a permutation, are removed."""
    n = graph.n_nodes
    arrival = np.empty(n, np.int32)
    arrival[order] = np.arange(n - 1, -1, -1, dtype=np.int32)
    unsorted = graph.edges.copy()
    renumber(unsorted, arrival)
    edges, present = np.empty_like(unsorted), np.zeros(n + 2, np.int32)
    _sort_by_arrival(unsorted, present, edges)
    curve = largest_as_edges_arrive(n, edges).take(present[n::-1])
    curve[n] = 0
    return curve


def random_order(graph: Graph, rng: np.random.Generator) -> Int32s:
    return shuffled(np.arange(graph.n_nodes, dtype=np.int32), rng)


def score_order(scores: Array, rng: np.random.Generator) -> Int32s:
    """Order the nodes by falling score, breaking ties at random."""
    nodes = shuffled(np.arange(len(scores), dtype=np.int32), rng)
    scores = scores.take(nodes)
    if scores.itemsize <= 2:  # NumPy sorts these by radix.
        return nodes.take(scores.argsort(kind="stable")[::-1])
    # Its vectorised sort is far faster than its stable one, but orders ties as the processor will.
    order = scores.argsort()
    rising = scores.take(order)
    if not (distinct := rising[1:] != rising[:-1]).all():
        order[1:] += distinct.cumsum() << 32
        order.sort()
        order &= 2**32 - 1
    return nodes.take(order[::-1])


def degree_order(graph: Graph, rng: np.random.Generator) -> Int32s:
    """Order the nodes of a simple graph by falling degree."""
    return score_order(graph.degrees.astype(np.min_scalar_type(graph.degrees.max(initial=0))), rng)


def recalculated_order(graph: Graph, rng: np.random.Generator) -> Int32s:
    """Order the nodes of a simple graph, each drawn from those of largest remaining degree."""
    order, state = degree_order(graph, rng), np.empty((graph.n_nodes, 2), np.int32)
    at_least = np.cumsum(np.bincount(graph.degrees, minlength=1)[::-1])[::-1].copy()
    state[:, 0], state[order, 1] = graph.degrees, np.arange(graph.n_nodes)
    _take_hubs(*graph.adjacency, order, state, at_least, stream_key(rng))
    return order


@kernel
def _sort_by_arrival(edges: Int32s, present: Int32s, ordered: Int32s) -> None:
    """Sort edges by their later end. `present[i]` ends as the edges among the first i nodes."""
    last = len(edges) - 1
    for e in range(len(edges)):
        present[np.uint32(max(edges[e, 0], edges[e, 1])) + np.uint64(2)] += 1
    for i in range(1, len(present)):
        present[i] += present[i - 1]
    for e in range(len(edges)):
        far, near = min(e + 32, last), min(e + 16, last)
        prefetch(present, max(edges[far, 0], edges[far, 1]) + 1)
        prefetch(ordered, 2 * np.int64(present[max(edges[near, 0], edges[near, 1]) + 1]))
        early, late = min(edges[e, 0], edges[e, 1]), max(edges[e, 0], edges[e, 1])
        slot = np.uint32(late) + np.uint64(1)
        row = np.uint32(present[slot])
        ordered[row, 0], ordered[row, 1] = late, early
        present[slot] += 1


@no_refcounts
@kernel
def _merge(edges: Int32s, parent: Int32s, largest: Int32s, second: Int32s, of_size: Int32s) -> None:
    """Record the largest size after each edge, and the second too unless `second` is empty."""
    n, last = len(parent), len(edges) - 1
    top, runner_up = min(n, 1), int(n > 1)
    largest[0] = top
    if len(second):
        second[0], of_size[1] = runner_up, n
    for e in range(len(edges)):
        ahead = min(e + 16, last)
        prefetch(parent, edges[ahead, 0])
        prefetch(parent, edges[ahead, 1])
        a, b = find(parent, np.int64(edges[e, 0])), find(parent, np.int64(edges[e, 1]))
        if a != b:
            one, other = -parent[np.uint64(a)], -parent[np.uint64(b)]
            unite(parent, a, b)
            if len(second):
                of_size[one] -= 1
                of_size[other] -= 1
                of_size[one + other] += 1
                if max(one, other) < top:
                    runner_up = max(runner_up, min(one + other, top))
                while runner_up and not of_size[runner_up]:
                    runner_up -= 1
            top = max(top, one + other)
        largest[e + 1] = top
        if len(second):
            second[e + 1] = runner_up


@kernel
def _take_hubs(
    indptr: Int64s, indices: Int32s, order: Int32s, state: Int32s, at_least: Int64s, key: np.uint64
) -> None:
    """Keep `order` sorted by remaining degree while its front is removed.

    `state` holds each node's remaining degree and place; degree k ends at place `at_least[k]`.
    """
    for gone in range(len(order)):
        top = state[order[gone], 0]
        if top == 0:
            break
        place = gone + int(uniform(key, gone) * (at_least[top] - gone))
        hub = order[place]
        order[place], state[order[gone], 1] = order[gone], place
        order[gone], state[hub, 0] = hub, 0
        for arc in range(indptr[hub], indptr[hub + 1]):
            prefetch(state, 2 * np.int64(indices[min(arc + 8, indptr[hub + 1] - 1)]))
            v = np.uint32(indices[arc])
            k, slot = np.uint32(state[v, 0]), np.uint32(state[v, 1])
            if k:
                at_least[k] -= 1
                end = np.uint64(at_least[k])
                moved = order[end]
                order[slot], state[np.uint32(moved), 1] = moved, slot
                order[end], state[v, 0], state[v, 1] = v, k - 1, end
