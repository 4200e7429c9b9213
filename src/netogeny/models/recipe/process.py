"""The loop that grows a recipe's network, one step at a time.

A step belongs to a newcomer if the network has all the edges that are due before its arrival, and
otherwise to an old node. Edges that cannot be made when they are due, as among the first few
nodes, are made by old nodes later, so every sample has exactly the edges that were asked for.
"""

from typing import NamedTuple

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.draws import uniform
from netogeny.core.types import Array, Bools, Floats, Int32s, Int64s
from netogeny.models.recipe.places import as_int64, draw_between, draw_near, set_weight
from netogeny.models.sampling.edge_set import Layout, add, edge_code, holds
from netogeny.models.sampling.neighbour_lists import link_rows

# The constants below are part of the model's definition. They bound the work for one link.
# A node that follows a friend looks at this many of the friend's neighbours.
_LOOKED_AT = 8
# Draws by one rule, or at one distance, before a node looks further afield.
_TRIES = 4
# At full `mixing`, an old node compares its first choice with this many others.
_RIVALS = 3
# A team may run ahead of the edges that are due by this share of those still to come.
_CREDIT = 0.15

# The entries of `State.counts`.
_DRAWN, _BORN, _MADE, _STEP, _PROTOTYPE = range(5)
N_COUNTS = 5


class Rules(NamedTuple):
    """The parameters of `Recipe` that act while the network grows, and the random stream."""

    nearness: float
    reach: float
    groups: float
    closure: float
    copying: float
    teams: float
    team_size: float
    sides: float
    mixing: float
    connected: bool
    by_degree: bool
    x_bits: int
    window: int
    key: np.uint64
    layout: Layout


class State(NamedTuple):
    """The network so far. A node's weight is its `appeal` times the `pull` of its degree."""

    edges: Int32s
    times: Int64s
    births: Int64s
    counts: Int64s
    lists: Int64s
    pool: Int32s
    table: Array
    heap: Floats
    appeal: Floats
    pull: Floats
    side: Bools
    place: Int32s
    occupant: Int32s
    group: Int32s
    bounds: Int64s


@no_refcounts
@kernel
def grow(rules: Rules, state: State, own: Int64s, due: Int64s, team: Int32s) -> None:
    """Fill in the edges and their times. Newcomer v brings `own[v]`, once there are `due[v]`."""
    n, counts, failures = len(own), state.counts, 0
    _reweigh(state, _admit(state))
    while counts[_BORN] < n or counts[_MADE] < len(state.edges):
        counts[_STEP] += 1
        counts[_PROTOTYPE] = -1
        born, made = counts[_BORN], counts[_MADE]
        is_new = born < n and (made >= due[born] or failures > 1 or not _has_room(rules, state))
        if is_new:
            source = _admit(state)
        else:
            # The weightiest nodes may have no one left to link to, so a failure tries anyone.
            place = draw_between(state.heap, as_int64(0), n, _draw(rules, state))
            anyone = failures > 0 or place < 0
            source = _below(rules, state, born) if anyone else as_int64(state.occupant[place])
        size = _team_size(rules, state, due)
        links = own[source] if is_new else 1
        for link in range(min(links, 1) if size else links):
            owed = is_new and rules.connected and link == 0
            if not (owed or _has_room(rules, state)):
                break
            target = _choose(rules, state, source)
            if not is_new and rules.mixing:
                target = _compare_degrees(rules, state, source, target)
            if target < 0 and owed:  # The first two nodes are on opposite sides.
                target = as_int64(source > 1 and not state.side[source])
            if target < 0:
                break
            _link(rules, state, source, target)
            if size:
                team[0], team[1] = target, source
                _gather(rules, state, due, team, size)
        if is_new or rules.by_degree:
            _reweigh(state, source)
        failures = 0 if is_new or counts[_MADE] > made else failures + 1


@no_refcounts
@kernel
def _draw(rules: Rules, state: State) -> float:
    state.counts[_DRAWN] += 1
    return uniform(rules.key, state.counts[_DRAWN])


@no_refcounts
@kernel
def _below(rules: Rules, state: State, count: int) -> int:
    return int(_draw(rules, state) * count)


@no_refcounts
@kernel
def _admit(state: State) -> int:
    node = state.counts[_BORN]
    state.births[node] = state.counts[_STEP]
    state.counts[_BORN] += 1
    return node


@no_refcounts
@kernel
def _has_room(rules: Rules, state: State) -> bool:
    """Whether one more edge still leaves one for each node that is yet to be connected."""
    waiting = (len(state.place) - state.counts[_BORN]) * rules.connected
    return state.counts[_MADE] + waiting < len(state.edges)


@no_refcounts
@kernel
def _reweigh(state: State, node: int) -> None:
    weight = state.appeal[node] * state.pull[state.lists[node, 1]]
    set_weight(state.heap, as_int64(state.place[node]), weight)


@no_refcounts
@kernel
def _link(rules: Rules, state: State, source: int, target: int) -> None:
    made = state.counts[_MADE]
    state.edges[made, 0], state.edges[made, 1] = source, target
    state.times[made] = state.counts[_STEP]
    state.counts[_MADE] += 1
    add(state.table, rules.layout, edge_code(rules.layout, np.uint32(source), np.uint32(target)))
    link_rows(state.edges, made, made + 1, state.lists, state.pool)
    if rules.by_degree:
        _reweigh(state, target)


@no_refcounts
@kernel
def _linked(rules: Rules, state: State, u: int, v: int) -> bool:
    return holds(state.table, rules.layout, edge_code(rules.layout, np.uint32(u), np.uint32(v)))


@no_refcounts
@kernel
def _is_free(rules: Rules, state: State, source: int, target: int, across: bool) -> bool:
    if source == target or (across and state.side[source] == state.side[target]):
        return False
    return not _linked(rules, state, source, target)


@no_refcounts
@kernel
def _neighbour(rules: Rules, state: State, node: int) -> int:
    start, degree = state.lists[node, 0], state.lists[node, 1]
    return as_int64(state.pool[start + _below(rules, state, degree)])


@no_refcounts
@kernel
def _share_neighbour(rules: Rules, state: State, u: int, v: int) -> bool:
    """Look for a common neighbour among the first few of the node that has fewer."""
    u, v = (u, v) if state.lists[u, 1] <= state.lists[v, 1] else (v, u)
    for i in range(min(state.lists[u, 1], 2 * _LOOKED_AT)):
        if _linked(rules, state, as_int64(state.pool[state.lists[u, 0] + i]), v):
            return True
    return False


@no_refcounts
@kernel
def _follow(rules: Rules, state: State, source: int, guide: int, across: bool) -> int:
    """Choose by weight among a few evenly spaced neighbours of `guide`, or give -1."""
    start, degree = state.lists[guide, 0], state.lists[guide, 1]
    looks, offset = min(degree, _LOOKED_AT), _draw(rules, state)
    chosen, total = -1, 0.0
    for look in range(looks):
        node = as_int64(state.pool[start + int((look + offset) * degree / looks) % degree])
        if _is_free(rules, state, source, node, across):
            weight = state.appeal[node] * state.pull[state.lists[node, 1]]
            total += weight
            chosen = node if _draw(rules, state) * total <= weight else chosen
    return chosen


@no_refcounts
@kernel
def _choose(rules: Rules, state: State, source: int) -> int:
    """Find a target for `source`, or give -1. A rule that finds no one yields to a wider one."""
    counts, degree, n = state.counts, state.lists[source, 1], len(state.place)
    across = _draw(rules, state) < rules.sides
    closing = _draw(rules, state) < rules.closure
    if degree and (closing or _draw(rules, state) < rules.copying):
        for attempt in range(_TRIES):
            guide = _neighbour(rules, state, source)
            if not closing:
                if attempt or counts[_PROTOTYPE] < 0:
                    counts[_PROTOTYPE] = _neighbour(rules, state, guide)
                guide = counts[_PROTOTYPE]
            target = _follow(rules, state, source, guide, across)
            if target >= 0:
                return target

    home, level, near_tries = as_int64(state.place[source]), as_int64(0), 0
    if _draw(rules, state) < rules.nearness:
        while rules.window << level <= degree + 1:
            level += 1
        while 1 << level < n and _draw(rules, state) < rules.reach:
            level += 1
        while 1 << level + near_tries // _TRIES < n:
            near_tries += _TRIES
    group_tries = near_tries + 3 * _TRIES * (_draw(rules, state) < rules.groups)
    weighted_tries = group_tries + 3 * _TRIES
    avoiding = _draw(rules, state) < -rules.closure
    for attempt in range(weighted_tries + 3 * _TRIES):
        u = _draw(rules, state)
        if attempt < near_tries:
            place = draw_near(state.heap, rules.x_bits, home, level + attempt // _TRIES, u)
        elif attempt < weighted_tries:
            group, inside = state.group[home], attempt < group_tries
            start, stop = (state.bounds[group], state.bounds[group + 1]) if inside else (0, n)
            place = draw_between(state.heap, start, stop, u)
        else:
            place, avoiding = as_int64(state.place[int(u * counts[_BORN])]), False
        if place >= 0:
            target = as_int64(state.occupant[place])
            if _is_free(rules, state, source, target, across) and not (
                avoiding and _share_neighbour(rules, state, source, target)
            ):
                return target
    return -1


@no_refcounts
@kernel
def _compare_degrees(rules: Rules, state: State, source: int, target: int) -> int:
    """Keep, of `target` and a few rivals, the one most like or unlike `source` in degree."""
    own, best, most = state.lists[source, 1] + 1, -1, -np.inf
    for rival in range(1 + int(_RIVALS * abs(rules.mixing) + _draw(rules, state))):
        node = _choose(rules, state, source) if rival else target
        if node >= 0:
            other = state.lists[node, 1] + 1
            score = rules.mixing * min(own, other) / max(own, other)
            best, most = (node, score) if score > most else (best, most)
    return best


@no_refcounts
@kernel
def _team_size(rules: Rules, state: State, due: Int64s) -> int:
    """Draw the size of the team that this step forms, or give 0 if it forms none."""
    if _draw(rules, state) >= rules.teams:
        return 0
    n, born = len(state.place), state.counts[_BORN]
    size = 3
    while size < n and _draw(rules, state) * (rules.team_size - 2) > 1:
        size += 1
    spare = len(state.edges) - due[born] - (n - born) * rules.connected
    credit = due[born] + _CREDIT * spare - state.counts[_MADE]
    while size > 2 and (size - 1) * (size - 2) // 2 > credit:
        size -= 1
    return size if size > 2 else 0


@no_refcounts
@kernel
def _gather(rules: Rules, state: State, due: Int64s, team: Int32s, size: int) -> None:
    """Bring a team of two up to `size`, with newcomers where they are due, and link every pair."""
    counts, members = state.counts, 2
    for _ in range(2, size):
        host = as_int64(team[_below(rules, state, members)])
        across = _draw(rules, state) < rules.sides
        born = counts[_BORN]
        is_new = born < len(state.place) and counts[_MADE] >= due[born]
        if is_new:
            _settle_beside(rules, state, host)
        node = _admit(state) if is_new else _choose(rules, state, host)
        for i in range(members):
            node = -1 if node == team[i] else node
        if node < 0:
            continue
        for i in range(members):
            owed = is_new and rules.connected and not state.lists[node, 1]
            mate = as_int64(team[i])
            if (owed or _has_room(rules, state)) and _is_free(rules, state, node, mate, across):
                _link(rules, state, node, mate)
        if is_new and rules.connected and not state.lists[node, 1]:
            _link(rules, state, node, as_int64(not state.side[node]))
        _reweigh(state, node)
        team[members] = node
        members += 1


@no_refcounts
@kernel
def _settle_beside(rules: Rules, state: State, host: int) -> None:
    """Move the next newcomer to a free place close to `host`, and so most often in its group."""
    node, n = state.counts[_BORN], len(state.place)
    for attempt in range(8 * _TRIES):
        place = state.place[host] ^ _below(rules, state, 4 << attempt // _TRIES)
        if place < n and state.occupant[place] >= node:
            other = state.occupant[place]
            state.place[other], state.place[node] = state.place[node], place
            state.occupant[state.place[other]], state.occupant[place] = other, node
            return
