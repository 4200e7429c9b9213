"""The state of every candidate at every choice, found by replaying the history.

What concerns one node changes seldom, so it is kept as spells: runs of choices over which the
node's degree, class of age and recent activity stay the same. What concerns a pair is kept as one
row for each choice and candidate, but only for candidates that are special to the chooser.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.types import Array, Bools, Floats, Int32s, Int64s
from netogeny.growth.causes.choices import Choices

# A link counts as recent for about these shares of all the links of the history. They span the
# bursts of messages, which last for a few links, and fashions that last for weeks.
MEMORIES = np.array([1 / 1600, 1 / 200, 1 / 25])
# The time since a node's last link is cut into classes at these shares. After the last, which is
# four times the longest memory, nothing is recent.
_LAGS = np.append(0, 2.5 ** -np.arange(8.0, 1, -1))

# Bits for a candidate's tie to the chooser: it cannot be chosen again, or it chose the chooser.
BARRED, RECIPROCAL = 1, 2


class Spells(NamedTuple):
    """Candidate number `node` was in one state for the choices from `start` up to `stop`.

    `degree` is the in-degree in a directed network. `head_start` counts the links that the node
    received at the moment of its birth, and `recent` its links within each of the `MEMORIES`.
    """

    node: Int32s
    start: Int32s
    stop: Int32s
    degree: Int32s
    out_degree: Int32s
    head_start: Int32s
    age_class: Int32s
    recent: Floats


class Pairs(NamedTuple):
    """Rows ``indptr[i]:indptr[i + 1]`` belong to choice i, and the first of them to its target.

    A row holds the candidate's `node`, its number of neighbours `shared` with the chooser, and
    its `tie` to the chooser: `BARRED` from being chosen, `RECIPROCAL` or 0.
    """

    indptr: Int64s
    node: Int32s
    shared: Int32s
    tie: Int32s


def spells(choices: Choices, nodes: Int64s, rows: Int64s, ages: Floats) -> Spells:
    """List the spells of `nodes` over the choices in `rows`, with classes of age cut at `ages`."""
    total, (indptr, arcs) = len(choices.links), choices.timelines
    most = len(nodes) * (len(ages) + 1) + int(choices.graph.degrees[nodes].sum()) * len(_LAGS)
    states, recent = np.empty((most, 7), np.int32), np.empty((most, len(MEMORIES)))
    middles = np.append((_LAGS[:-1] + _LAGS[1:]) / 2, np.inf)
    count = _list_spells(
        nodes,
        choices.born,
        choices.births,
        indptr,
        arcs,
        choices.links,
        choices.graph.directed,
        choices.moment,
        choices.clock,
        choices.links_before.astype(float),
        rows.searchsorted(choices.links_before),
        np.append(ages, np.inf),
        np.append(_LAGS[1:] * total, np.inf),
        MEMORIES * total,
        np.exp(-middles[:, None] / MEMORIES),
        np.empty(len(MEMORIES)),
        states,
        recent,
    )
    return Spells._make([*np.ascontiguousarray(states[:count].T), recent[:count].copy()])


def pairs(choices: Choices, nodes: Int64s, rows: Int64s, *, everyone: bool) -> Pairs:
    """List, among `nodes`, those within two steps of each chooser in `rows`, or `everyone`."""
    walk = _walk(choices, nodes, rows, everyone)
    indptr = np.zeros(len(rows) + 1, np.int64)
    walk(indptr, np.empty((3, 0), np.int32))
    found = np.empty((3, indptr[-1]), np.int32)
    walk(indptr, found)
    return Pairs(indptr, *found)


def pair_counts(choices: Choices, rows: Int64s, *, everyone: bool) -> tuple[int, int]:
    """Count the rows that `pairs` would list among all nodes, and the steps that it would take."""
    walk = _walk(choices, np.flatnonzero(choices.eligible), rows, everyone)
    indptr = np.zeros(len(rows) + 1, np.int64)
    steps = walk(indptr, np.empty((3, 0), np.int32))
    return int(indptr[-1]), steps


def _walk(
    choices: Choices, nodes: Int64s, rows: Int64s, everyone: bool
) -> Callable[[Int64s, Int32s], int]:
    """Give `_list_pairs` all its arguments but the two that it fills."""
    n, (indptr, arcs) = choices.graph.n_nodes, choices.timelines
    listed = np.zeros(n, np.bool_)
    listed[nodes] = True
    # The second step leads only to listed nodes. In a two-mode network it leads to no candidate.
    onward = listed[arcs[:, 0]] & ~choices.is_return[arcs[:, 1]] & (choices.graph.sides is None)
    return partial(
        _list_pairs,
        rows,
        choices.links,
        choices.moment,
        choices.is_return,
        choices.graph.directed,
        np.where(listed, choices.born, len(choices.clock)),
        nodes if everyone else nodes[:0],
        indptr,
        arcs,
        np.append(0, onward.cumsum())[indptr],
        arcs[onward],
        np.zeros((4, n + 1), np.int32),
    )


@no_refcounts
@kernel
def first_at_least(rising: Floats, value: float) -> int:
    """Give the place of the first item that is `value` or more, or else the number of items."""
    low, high = 0, len(rising)
    while low < high:
        middle = (low + high) >> 1
        if rising[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@no_refcounts
@kernel
def _list_spells(
    nodes: Int64s,
    born: Int64s,
    births: Floats,
    indptr: Int64s,
    arcs: Array,
    links: Int32s,
    directed: bool,
    moment: Int64s,
    clock: Floats,
    links_before: Floats,
    choices_before: Int64s,
    ages: Floats,
    lags: Floats,
    memories: Floats,
    fading: Floats,
    activity: Floats,
    states: Int32s,
    recent: Floats,
) -> int:
    """A spell's state never depends on when the spell ends, which would let in the future."""
    count = 0
    for number in range(len(nodes)):
        v = nodes[number]
        arc, now, active_at = indptr[v], born[v] + 1, -np.inf
        degree = out_degree = head_start = age_class = lag_class = ages_at = fades_at = 0
        age_class -= 1
        for j in range(len(activity)):
            activity[j] = 0.0
        while now < len(clock):
            while arc < indptr[v + 1] and moment[arcs[arc, 1]] < now:
                received = links[arcs[arc, 1], 1] == v
                degree += received or not directed
                out_degree += directed and not received
                if clock[now - 1] == births[v]:
                    head_start += received
                else:
                    for j in range(len(activity)):
                        kept = math.exp((active_at - links_before[now]) / memories[j])
                        activity[j] = activity[j] * kept + 1
                    active_at, lag_class, fades_at = links_before[now], -1, now
                arc += 1
            while ages_at <= now:
                age_class += 1
                ages_at = first_at_least(clock, births[v] + ages[age_class])
            if active_at == -np.inf:
                fades_at = len(clock)
            while fades_at <= now:
                lag_class += 1
                fades_at = first_at_least(links_before, active_at + lags[lag_class])
            end = min(ages_at, fades_at)
            if arc < indptr[v + 1]:
                end = min(end, moment[arcs[arc, 1]] + 1)
            if choices_before[now] < choices_before[end]:
                states[count, 0], states[count, 1] = number, choices_before[now]
                states[count, 2], states[count, 3] = choices_before[end], degree
                states[count, 4], states[count, 5] = out_degree, head_start
                states[count, 6] = age_class
                for j in range(len(activity)):
                    recent[count, j] = activity[j] * fading[lag_class, j]
                count += 1
            now = end
    return count


@no_refcounts
@kernel
def _list_pairs(
    rows: Int64s,
    links: Int32s,
    moment: Int64s,
    is_return: Bools,
    directed: bool,
    born: Int64s,
    always: Int64s,
    indptr: Int64s,
    arcs: Array,
    onward_indptr: Int64s,
    onward: Array,
    scratch: Int32s,
    found_indptr: Int64s,
    found: Int32s,
) -> int:
    """Only count the rows if `found` is empty. Gives the number of second steps taken."""
    met, seen, shared, tie = scratch[0], scratch[1], scratch[2], scratch[3]
    count = steps = 0
    for i in range(len(rows)):
        e = rows[i]
        u, v = links[e, 0], links[e, 1]
        met[0], met[1], seen[u], seen[v], tie[u], size = v, u, 1, 1, BARRED, 2
        for arc in range(indptr[u], indptr[u + 1]):
            w, earlier = arcs[arc, 0], arcs[arc, 1]
            if earlier >= e:
                break
            met[size], size, seen[w] = w, size + 1 - seen[w], 1
            tie[w] |= RECIPROCAL if directed and links[earlier, 1] == u else BARRED
            if not is_return[earlier]:
                for step in range(np.uint64(onward_indptr[w]), np.uint64(onward_indptr[w + 1])):
                    if onward[step, 1] >= e:
                        break
                    x = onward[step, 0]
                    met[size], size, seen[x] = x, size + 1 - seen[x], 1
                    shared[x] += 1
                    steps += 1
        for other in always:
            met[size], size, seen[other] = other, size + 1 - seen[other], 1
        for j in range(size):
            node = np.uint32(met[j])
            if born[node] < moment[e]:
                if found.shape[1]:
                    found[0, count], found[1, count] = node, shared[node]
                    found[2, count] = BARRED if tie[node] & BARRED else tie[node]
                count += 1
            seen[node] = shared[node] = tie[node] = 0
        found_indptr[i + 1] = count
    return steps


@no_refcounts
@kernel
def find_spells(indptr: Int64s, node: Int32s, current: Int64s, stop: Int32s, spell: Int32s) -> None:
    """Find the spell of each row of `Pairs`, given each node's first spell as `current`."""
    for i in range(len(indptr) - 1):
        for row in range(indptr[i], indptr[i + 1]):
            v = np.uint32(node[row])
            while stop[current[v]] <= i:
                current[v] += 1
            spell[row] = current[v]
