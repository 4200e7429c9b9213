"""Fill a scaffold by attachment: targets drawn by weight, one after another, without repeats.

A linear weight needs no bookkeeping, since a node of degree k is the end of k edges and the edge
array is its own urn. A weight that stays just under a line is drawn the same way and then accepted
by chance. Any other goes through a sum tree.
"""

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Bools, Floats, Int32s, Int64s
from netogeny.models.growing.base import GrowthModel
from netogeny.models.sampling.sum_tree import draw_item, set_weight, sum_tree, total_weight

# Draws are made this many edges ahead, so that their cache misses overlap.
_AHEAD = 512
# Rejection sampling is used only if it keeps at least this share of draws. Below it a tree is
# faster.
_LEAST_ACCEPTED = 0.01
# Empty tables tell the urn to keep every draw.
_ACCEPT_ALL = np.empty(0), np.empty(0, np.int32)
# What `seat` holds for a node that is not among the hubs.
_IN_TREE, _TAKEN = -1, -2


def attach(model: GrowthModel, offset: float, power: float, rng: np.random.Generator) -> Graph:
    """Draw every target with weight ``(k + offset) ** power``, k the in-degree if directed.

    The caller sees to it that no weight is negative and that each step has enough candidates.
    """
    (edges, bounds, first), (_, start, plentiful) = model.scaffold(rng), model.opening
    n, most, directed, key = model.n, int(model.m) + 1, model.directed, stream_key(rng)
    ends, slots, taken = edges.ravel(), np.empty(_AHEAD + most, np.int64), np.zeros(n, np.bool_)
    if power == 0 or (power == 1 and offset >= 0 and plentiful):
        tokens, bonus = (0, 1.0) if power == 0 else (2 - directed, float(offset))
        _draw_from_urn(ends, bounds, first, tokens, bonus, *_ACCEPT_ALL, slots, taken, key)
        return model.grown(edges)
    k, degree = np.arange(n + 1), np.zeros(n, np.int32)
    degree[:first] = start
    weights = np.maximum(k + float(offset), 0) ** power
    if power <= 1 and plentiful and not directed:
        # The line k + bonus is the tangent to the weight at the mean degree.
        bonus = min(max(offset + (2 * most + offset) * (1 - power) / power, 0.5), 1e9)
        accept = weights / (k + bonus)
        accept /= accept.max()
        fewest = (bounds[1:] - bounds[:-1]).min(initial=n)
        if min(accept[start].min(), accept[fewest]) > _LEAST_ACCEPTED:
            _draw_from_urn(ends, bounds, first, 2, bonus, accept, degree, slots, taken, key)
            return model.grown(edges)
    hubs = np.full(max(8, most + most // 4), -1)
    trees = sum_tree(n), sum_tree(len(hubs)), hubs, np.full(n, _IN_TREE, np.int32)
    _draw_from_trees(edges, bounds, first, not directed, weights, degree, *trees, key)
    return model.grown(edges)


@no_refcounts
@kernel
def _slot(u: float, edges: int, nodes: int, tokens: int, bonus: float) -> int:
    """Turn a uniform number into a place among the edges' ends, or into -1 - node.

    Each edge holds `tokens` tokens, the last for its target, and each node holds `bonus` more.
    """
    held = tokens * edges
    x = u * (held + bonus * nodes)
    if x < held:
        return int(x) if tokens == 2 else 2 * int(x) + 1
    return -1 - min(int((x - held) / bonus), nodes - 1)


@no_refcounts
@kernel
def _draw_from_urn(
    ends: Int32s,
    bounds: Int64s,
    first: int,
    tokens: int,
    bonus: float,
    accept: Floats,
    degree: Int32s,
    slots: Int64s,
    taken: Bools,
    key: np.uint64,
) -> None:
    """`accept`, unless it is empty, is the chance of keeping a node drawn, by its `degree`."""
    drawn = base = extra = 0
    for step in range(len(bounds) - 1):
        if step == drawn:
            base = bounds[step]
            while drawn < len(bounds) - 1 and bounds[drawn] < base + _AHEAD:
                for e in range(bounds[drawn], bounds[drawn + 1]):
                    slot = _slot(uniform(key, e), bounds[drawn], first + drawn, tokens, bonus)
                    slots[np.uint64(e - base)] = slot
                    prefetch(ends, max(slot, 0))
                drawn += 1
        begin, end = bounds[step], bounds[step + 1]
        for e in range(begin, end):
            slot = slots[np.uint64(e - base)]
            while True:
                target = np.uint64(ends[np.uint64(slot)] if slot >= 0 else -1 - slot)
                if len(accept):
                    extra += 1
                    if not taken[target] and uniform(key, -extra) < accept[degree[target]]:
                        break
                elif not taken[target]:
                    break
                extra += 1
                slot = _slot(uniform(key, -extra), begin, first + step, tokens, bonus)
            taken[target] = True
            ends[np.uint64(2 * e)] = first + step
            ends[np.uint64(2 * e + 1)] = target
        for e in range(begin, end):
            taken[np.uint32(ends[np.uint64(2 * e + 1)])] = False
        if len(accept):
            for place in range(2 * begin, 2 * end):
                degree[np.uint32(ends[np.uint64(place)])] += 1


@no_refcounts
@kernel
def _draw_from_trees(
    edges: Int32s,
    bounds: Int64s,
    first: int,
    own_edges_count: bool,
    weights: Floats,
    degree: Int32s,
    tree: Floats,
    hub_tree: Floats,
    hubs: Int64s,
    seat: Int32s,
    key: np.uint64,
) -> None:
    """Above power 1, about m `hubs` win almost every draw, so they sit in a shallow tree apart.

    `seat` is a node's place among them, or else whether this step has taken it.
    """
    challenged = draws = 0
    for v in range(len(degree)):
        if v >= first:
            begin, end = bounds[v - first], bounds[v - first + 1]
            e = begin
            while e < end:
                draws += 1
                seated, others = total_weight(hub_tree), total_weight(tree)
                among_hubs = others == 0 or uniform(key, draws) * (seated + others) < seated
                place = draw_item(hub_tree if among_hubs else tree, uniform(key, -draws))
                if place < 0:
                    continue
                if among_hubs:
                    set_weight(hub_tree, place, 0.0)
                    target = hubs[place]
                else:
                    target = place
                    if seat[target] == _TAKEN:  # It leaves the tree only once it is drawn twice.
                        set_weight(tree, target, 0.0)
                        continue
                    seat[target] = _TAKEN
                edges[e, 0], edges[e, 1] = v, target
                e += 1
            for e in range(begin, end):
                target = np.int64(edges[e, 1])
                degree[target] += 1
                weight = weights[degree[target]]
                if seat[target] < 0:
                    challenged = challenged + 1 if challenged + 1 < len(hubs) else 0
                    rival = hubs[challenged]
                    if rival >= 0 and degree[rival] >= degree[target]:
                        seat[target] = _IN_TREE
                        set_weight(tree, target, weight)
                        continue
                    if rival >= 0:
                        seat[rival] = _IN_TREE
                        set_weight(tree, rival, weights[degree[rival]])
                    set_weight(tree, target, 0.0)
                    hubs[challenged], seat[target] = target, challenged
                set_weight(hub_tree, np.int64(seat[target]), weight)
            degree[v] = (end - begin) * own_edges_count
        set_weight(tree, v, weights[degree[v]])
