"""The Markov chain of edge swaps that keep more than degrees.

A link is two stubs, one at each of its nodes, and a mutual pair of arcs is one link. In a swap,
nodes b and d exchange their neighbours a and c. Stubs never leave their nodes and exchange only
with their own kind (outgoing, incoming or mutual, on the same side), which keeps every degree.

Each stub in turn proposes a swap in one of the `Rules.ways`:

- With a stub drawn from its pool: those of nodes with the same degree, or group, or both.
- With a stub at the end of a random walk of even length. Weights move with a and c, and the edges
  of the walk take up the difference with alternating signs, which keeps every strength. A walk
  that returns to b shifts weight round its cycle instead.
- So as to close a triangle, or to open one. Each of these two is the reverse of the other.

The first two are symmetric, and the last has its Hastings ratio. A refused swap counts as a step,
so the stationary law is uniform, or else proportional to ``exp(-penalty)`` with a quadratic
penalty on the numbers of triangles.
"""

import math
from typing import NamedTuple

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.draws import uniform
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Floats, Int32s, Int64s
from netogeny.models.sampling.edge_set import Layout, add, bucket_start, edge_code, holds, remove

# The columns of the table of stubs. PARTNER is the stub at the other end of the link.
OWNER, NEIGHBOUR, PARTNER, KIND = range(4)
# The bits of a stub's kind. A mutual or undirected link has both of the first two.
OUT, IN, SECOND_SIDE = 1, 2, 4
# The ways to propose a swap. The first two are also the rows of `Rules.pools`.
NARROW_POOL, WIDE_POOL, WALK, CLOSE, OPEN = range(5)
# The rows of `Rules.classes`.
DEGREE, GROUP, TRIANGLE_BIN = range(3)
# A walk has 2 steps, or 2 more with this chance each time, up to the longest.
_WALK_ON, LONGEST_WALK = 0.4, 12
# A step draws at most this many random numbers: 4 of its own, and 2 for each step of a walk.
_DRAWS = 4 + 2 * LONGEST_WALK
# Steps are planned this far ahead, so that their data can be loaded in time.
STEPS_AHEAD = 32


class Rules(NamedTuple):
    """What a chain keeps, in arrays that never change.

    Node v has the stubs from ``indptr[v]``. ``pools[row, stub]`` is the start and the size of the
    stub's pool in `members`. `classes` holds zeros for what is not kept. `stiffness` is
    1 / (2 variance) for each bin of triangles, and is empty if those are not kept. Weights stay at
    `least_weight` or above, and stay integers if `whole`.
    """

    indptr: Int64s
    ways: Int64s
    pools: Array
    members: Array
    classes: Int32s
    stiffness: Floats
    mean_weights: Floats
    least_weight: float
    whole: bool
    directed: bool


class State(NamedTuple):
    """Where a chain is.

    `weights` has the weight of the arc that leaves by each stub, and is empty if strengths are not
    kept. `excess` is each bin's count of triangles less the centre of its penalty. The last four
    are working space.
    """

    stubs: Array
    table: Array
    layout: Layout
    weights: Floats
    excess: Floats
    change: Floats
    path: Int64s
    saved: Floats
    upcoming: Array


@no_refcounts
@kernel
def run_chain(rules: Rules, state: State, key: np.uint64, start: int, stop: int) -> int:
    """Take the steps numbered from `start` to `stop`, and count the moves made."""
    stubs, table, layout, weights = state.stubs, state.table, state.layout, state.weights
    indptr, classes, accepted = rules.indptr, rules.classes, 0
    upcoming = state.upcoming
    for step in range(start, start + STEPS_AHEAD):
        _plan(rules.ways, rules.pools, rules.members, upcoming, key, step, step % len(stubs))
    far = (start + STEPS_AHEAD) % len(stubs)
    for step in range(start, stop):
        now = np.uint64(step % STEPS_AHEAD)
        s, way, place = np.int64(upcoming[now, 0]), upcoming[now, 1], upcoming[now, 2]
        _plan(rules.ways, rules.pools, rules.members, upcoming, key, step + STEPS_AHEAD, far)
        _fetch(rules.members, stubs, table, layout, upcoming, step)
        far = far + 1 if far + 1 < len(stubs) else 0
        draw, length, odds = _DRAWS * step, 0, 1.0
        a, b, pick = stubs[s, NEIGHBOUR], stubs[s, OWNER], uniform(key, draw + 1)
        first, size = rules.pools[NARROW_POOL, s, 0], rules.pools[NARROW_POOL, s, 1]
        if way == WALK:
            length = _random_walk(indptr, stubs, s, key, draw + 4, state.path)
            arrival = np.int64(stubs[state.path[length - 1], PARTNER])
            if stubs[arrival, OWNER] == b:
                accepted += _shift_round(rules, state, length, pick)
                continue
            t = _next_stub(indptr, stubs, arrival, pick)
        elif way == CLOSE:
            x = stubs[_stub_of(indptr, b, uniform(key, draw + 2)), NEIGHBOUR]
            c = stubs[_stub_of(indptr, x, uniform(key, draw + 4)), NEIGHBOUR]
            t = np.int64(stubs[_stub_of(indptr, c, pick), PARTNER])
            if x == a or x == stubs[t, OWNER] or rules.pools[NARROW_POOL, t, 0] != first:
                continue
            odds = _degree(indptr, x) * _degree(indptr, c) / size
        else:
            t = np.int64(rules.members[place])
            if way == OPEN:
                x = stubs[_stub_of(indptr, b, uniform(key, draw + 2)), NEIGHBOUR]
                if not holds(table, layout, edge_code(layout, x, a)):
                    continue
                odds = size / (_degree(indptr, x) * _degree(indptr, a))
        c, d = stubs[t, NEIGHBOUR], stubs[t, OWNER]
        if a in (c, d) or b in (c, d) or stubs[s, KIND] != stubs[t, KIND]:
            continue
        # Exchanging b and d is the same swap as exchanging a and c, so either pair may match.
        if classes[DEGREE, b] != classes[DEGREE, d] and classes[DEGREE, a] != classes[DEGREE, c]:
            continue
        if classes[GROUP, b] != classes[GROUP, d] and classes[GROUP, a] != classes[GROUP, c]:
            continue
        ad, cb = edge_code(layout, a, d), edge_code(layout, c, b)
        if holds(table, layout, ad) | holds(table, layout, cb):
            continue
        if len(rules.stiffness):
            rise = _rise_in_penalty(rules, state, a, b, c, d)
            if uniform(key, draw + 3) >= odds * math.exp(-rise):
                continue
        at_a, at_c = np.int64(stubs[s, PARTNER]), np.int64(stubs[t, PARTNER])
        if len(weights):
            sent, received = weights[t] - weights[s], weights[at_c] - weights[at_a]
            crosses = False
            for i in range(length):
                crosses |= state.path[i] in (s, t, at_a, at_c)
            if crosses or not _take_up(rules, state, length, sent, received):
                continue
            weights[s], weights[t] = weights[t], weights[s]
        for k in range(len(state.excess)):
            state.excess[k] += state.change[k]
        add(table, layout, ad)
        add(table, layout, cb)
        remove(table, layout, edge_code(layout, a, b))
        remove(table, layout, edge_code(layout, c, d))
        stubs[s, NEIGHBOUR], stubs[s, PARTNER] = c, at_c
        stubs[t, NEIGHBOUR], stubs[t, PARTNER] = a, at_a
        stubs[at_a, NEIGHBOUR], stubs[at_a, PARTNER] = d, t
        stubs[at_c, NEIGHBOUR], stubs[at_c, PARTNER] = b, s
        accepted += 1
    return accepted


@no_refcounts
@kernel
def _plan(
    ways: Int64s,
    pools: Array,
    members: Array,
    upcoming: Array,
    key: np.uint64,
    step: int,
    stub: int,
) -> None:
    """Draw the way of a coming step, and the place in the pools of the stub that it would meet."""
    chance = uniform(key, _DRAWS * step) * len(ways)
    way = ways[np.uint64(int(chance))]
    row, own, at = np.uint64(way == WIDE_POOL), np.uint64(stub), np.uint64(step % STEPS_AHEAD)
    place = pools[row, own, 0] + int((chance - int(chance)) * pools[row, own, 1])
    upcoming[at, 0], upcoming[at, 1], upcoming[at, 2] = stub, way, place
    prefetch(members, place)


@no_refcounts
@kernel
def _fetch(
    members: Array, stubs: Array, table: Array, layout: Layout, upcoming: Array, step: int
) -> None:
    """Start to load what coming steps will read, which on a large graph takes most of the time."""
    later, soon = np.uint64((step + 16) % STEPS_AHEAD), np.uint64((step + 8) % STEPS_AHEAD)
    prefetch(stubs, 4 * np.int64(members[upcoming[later, 2]]))
    s, t = upcoming[soon, 0], members[upcoming[soon, 2]]
    a, b, c, d = stubs[s, NEIGHBOUR], stubs[s, OWNER], stubs[t, NEIGHBOUR], stubs[t, OWNER]
    for u, v in ((a, b), (c, d), (a, d), (c, b)):
        prefetch(table, bucket_start(edge_code(layout, u, v)))
    prefetch(stubs, 4 * np.int64(stubs[s, PARTNER]))
    prefetch(stubs, 4 * np.int64(stubs[t, PARTNER]))


@no_refcounts
@kernel
def _degree(indptr: Int64s, node: np.uint32) -> int:
    return indptr[np.uint64(node + 1)] - indptr[node]


@no_refcounts
@kernel
def _stub_of(indptr: Int64s, node: np.uint32, chance: float) -> np.int64:
    return indptr[node] + int(chance * _degree(indptr, node))


@no_refcounts
@kernel
def _next_stub(indptr: Int64s, stubs: Array, arrival: np.int64, chance: float) -> np.int64:
    """Draw another stub of the node that has the stub `arrival`, or that one if it is a leaf."""
    node = stubs[arrival, OWNER]
    k = _degree(indptr, node)
    return indptr[node] + (arrival - indptr[node] + 1 + int(chance * (k - 1))) % k


@no_refcounts
@kernel
def _random_walk(
    indptr: Int64s, stubs: Array, arrival: np.int64, key: np.uint64, draw: int, path: Int64s
) -> int:
    """Walk on from a stub without turning back, write the stubs left by, and count them."""
    for i in range(len(path)):
        path[i] = _next_stub(indptr, stubs, arrival, uniform(key, draw + 2 * i))
        arrival = np.int64(stubs[path[i], PARTNER])
        if i % 2 and uniform(key, draw + 2 * i + 1) >= _WALK_ON:
            return i + 1
    return len(path)


@no_refcounts
@kernel
def _shift_round(rules: Rules, state: State, length: int, chance: float) -> bool:
    """Shift weight round a closed walk, by up to twice the mean weight at its first node."""
    first = state.path[0]
    amount = (4 * chance - 2) * rules.mean_weights[state.stubs[first, OWNER]]
    amount = np.rint(amount) if rules.whole else amount
    # A walk of two steps goes there and back, which changes nothing.
    if length == 2 or amount == 0:
        return False
    return _take_up(rules, state, length, amount, 0.0 if rules.directed else amount)


@no_refcounts
@kernel
def _take_up(rules: Rules, state: State, length: int, sent: float, received: float) -> bool:
    """Pass strength from the first node of the path to the last, unless a weight cannot bear it."""
    if length == 0:
        return sent == 0 and received == 0
    stubs, weights, path, saved = state.stubs, state.weights, state.path, state.saved
    for i in range(length):
        saved[2 * i], saved[2 * i + 1] = weights[path[i]], weights[stubs[path[i], PARTNER]]
    for i in range(length):
        weights[path[i]] += received if i % 2 else -sent
        weights[stubs[path[i], PARTNER]] += sent if i % 2 else -received
    valid = True
    for i in range(length):
        for stub in (path[i], np.int64(stubs[path[i], PARTNER])):
            has_arc = stubs[stub, KIND] & OUT
            valid &= weights[stub] >= rules.least_weight if has_arc else weights[stub] == 0
    if not valid:
        for i in range(length):
            weights[path[i]], weights[stubs[path[i], PARTNER]] = saved[2 * i], saved[2 * i + 1]
    return valid


@no_refcounts
@kernel
def _rise_in_penalty(
    rules: Rules, state: State, a: np.uint32, b: np.uint32, c: np.uint32, d: np.uint32
) -> float:
    """Find what turning a-b and c-d into a-d and c-b adds to each bin, and to the penalty."""
    indptr, bins, change = rules.indptr, rules.classes[TRIANGLE_BIN], state.change
    stubs, table, layout = state.stubs, state.table, state.layout
    for k in range(len(change)):
        change[k] = 0
    for u, v, sign in ((a, b, -1), (c, d, -1), (a, d, 1), (c, b, 1)):
        few, many = (u, v) if _degree(indptr, u) < _degree(indptr, v) else (v, u)
        shared = 0
        for stub in range(indptr[few], indptr[few + 1]):
            x = stubs[np.uint64(stub), NEIGHBOUR]
            # Among the four nodes, a new edge shares only neighbours that the swap takes away.
            if holds(table, layout, edge_code(layout, x, many)) and x not in (a, b, c, d):
                change[np.uint32(bins[x])] += sign
                shared += sign
        change[bins[u]] += shared
        change[bins[v]] += shared
    rise = 0.0
    for k in range(len(change)):
        rise += rules.stiffness[k] * change[k] * (2 * state.excess[k] + change[k])
    return rise
