"""Which degree sequences belong to a simple graph, and one graph for each that does."""

import heapq
from typing import Any

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.kernel import kernel
from netogeny.core.limits import MAX_EDGES, require_graph_fits
from netogeny.core.types import Array, Int32s, Int64s


def amounts(name: str, given: Any, *, whole: bool, flat: bool = True) -> Array:
    """Check finite numbers, none negative, and give a copy of them that cannot change."""
    try:
        values = np.atleast_1d(given)
        if values.dtype.kind not in "iufbO" or (flat and values.ndim != 1):
            raise TypeError
        values = values if values.dtype.kind in "iu" else values.astype(float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a list of numbers; got {given!r:.60}") from None
    fractions = whole and values.dtype.kind == "f" and (values != np.floor(values)).any()
    if fractions or (values.size and not 0 <= values.min() <= values.max() <= MAX_EDGES):
        for rule, kept in {
            "finite": np.isfinite(values),
            "0 or more, not negative": values >= 0,
            f"at most {MAX_EDGES:,}": values <= MAX_EDGES,
            "integers": values == np.floor(values),
        }.items():
            if not kept.all():
                at = kept.argmin()
                raise ValueError(f"{name} must be {rule}; got {values.flat[at]} at position {at}")
    return frozen(values.astype(np.int64 if whole else float))


def degree_sequence(name: str, values: Any) -> Int64s:
    """Check the degrees of an undirected graph."""
    degrees = amounts(name, values, whole=True)
    if degrees.sum() % 2:
        raise ValueError(
            f"{name} must have an even sum; {shown(degrees)} has the odd sum {degrees.sum():,}"
        )
    return degrees


def shown(degrees: Array) -> str:
    """Write the start of a sequence for a message."""
    return " ".join(map(str, degrees[:8].tolist())) + (" ..." if len(degrees) > 8 else "")


def is_graphical(degrees: Int64s) -> bool:
    """Whether some simple graph has these degrees, whose sum is even."""
    largest = int(degrees.max(initial=0))
    # The k busiest nodes then have room, as k * largest <= k(k - 1) + (the other linked nodes).
    if largest == 0 or (largest + 2) ** 2 <= 4 * np.count_nonzero(degrees):
        return True
    return largest < len(degrees) and _slack(degrees, degrees).min() >= 0


def is_rigid(out_degrees: Int64s, in_degrees: Int64s) -> bool:
    """Whether exactly one simple graph has these degrees. If undirected, pass them twice."""
    # In such a graph the node of largest degree links to every other node that it could.
    if out_degrees.max(initial=0) < np.count_nonzero(in_degrees) - 1:
        return False
    return not _slack(out_degrees, in_degrees).any()


def _slack(out_degrees: Int64s, in_degrees: Int64s) -> Int64s:
    """For each k, the arcs that k nodes could send less those that the k busiest must.

    These are the Fulkerson-Chen inequalities, and those of Erdős and Gallai where the two
    sequences are equal. Every degree must be below the number of nodes.
    """
    n = len(out_degrees)
    sent, received = np.divmod(np.sort(out_degrees * n + in_degrees)[::-1], max(n, 1))
    at_least = n - np.cumsum(np.bincount(received, minlength=n))
    # Node i cannot send to itself, which costs one arc for each k from i to its in-degree.
    own = received > np.arange(n)
    own_ends = np.bincount(received[own], minlength=n)
    return np.cumsum(at_least - sent - own + own_ends)


def havel_hakimi(degrees: Int64s) -> Int32s:
    """Give one simple graph with graphical `degrees`, in O(n log n + E) time."""
    order = np.argsort(-degrees, kind="stable")
    at_least = np.cumsum(np.bincount(degrees, minlength=2)[::-1])[::-1].copy()
    edges = np.empty((int(degrees.sum()) // 2, 2), np.int32)
    _lay_off(order, degrees[order], at_least, edges)
    return edges


def kleitman_wang(out_degrees: Int64s, in_degrees: Int64s) -> Int32s | None:
    """Give a simple directed graph with these degrees of equal sum, or None, in O(E log n) time."""
    require_graph_fits(len(out_degrees), arcs := int(out_degrees.sum()))
    edges = np.empty((arcs, 2), np.int32)
    return edges if _send(out_degrees.copy(), in_degrees.copy(), edges) else None


@kernel
def _send(sending: Int64s, wanted: Int64s, edges: Int32s) -> bool:
    """Link each node to those that want most arcs, and among equals to those with most to send."""
    heap = [(-wanted[v], -sending[v], v) for v in range(len(wanted)) if wanted[v]]
    heapq.heapify(heap)
    count = 0
    for u in range(len(sending)):
        taken, stop, sending[u] = [], count + sending[u], 0
        while count < stop:
            if not heap:
                return False
            most, to_send, v = heapq.heappop(heap)
            if v == u:
                taken.append(u)
            elif to_send != -sending[v]:  # It has sent its arcs since it was ranked.
                heapq.heappush(heap, (most, -sending[v], v))
            else:
                edges[count, 0], edges[count, 1] = u, v
                wanted[v] -= 1
                count += 1
                taken.append(v)
        for v in taken:
            if wanted[v]:
                heapq.heappush(heap, (-wanted[v], -sending[v], v))
    return True


@kernel
def _lay_off(order: Int64s, wanted: Int64s, at_least: Int64s, edges: Int32s) -> None:
    """Link the node that wants least to those that want most, keeping `wanted` sorted."""
    count = 0
    while at_least[1]:
        last = at_least[1] - 1
        node, links = order[last], wanted[last]
        for k in range(1, links + 1):
            at_least[k] -= 1
        for place in range(links - 1, -1, -1):
            target, k = order[place], wanted[place]
            at_least[k] -= 1
            last_tied = at_least[k]
            order[place], order[last_tied] = order[last_tied], target
            wanted[last_tied] = k - 1
            edges[count, 0], edges[count, 1] = node, target
            count += 1
