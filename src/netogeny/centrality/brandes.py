"""Brandes' algorithm for 32 sources at once.

A *step* is a row of three numbers: the tail of an arc, its place in the neighbour lists, and the
mask of the searches whose shortest paths take it. One kernel lists the steps, so that each search
takes all its steps into a node before any out of it. Another counts paths forwards along that list
and dependencies backwards, in loops without branches. Sources that lie close together share most
of their steps.

References
----------
U. Brandes, Journal of Mathematical Sociology 25, 163-177 (2001).
A. E. Sariyüce, E. Saule, K. Kaya and Ü. V. Çatalyürek, Journal of Parallel and Distributed
Computing 76, 106-119 (2015).
"""

import numpy as np

from netogeny.core.kernel import kernel
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Floats, Int32s, Int64s
from netogeny.measures.paths.float_lanes import (
    below,
    fetch,
    filled,
    load,
    over,
    plus,
    store,
    times,
    total,
    where,
)

# Paths are counted in this unit, which cancels. It lets counts reach 10^600, as they do across a
# lattice of 1000 by 1000, while 2^31 nodes divided by it are still a finite number.
_ONE_PATH = 2.0**-990
# Beyond this many nodes, rows are fetched from memory this many steps before they are needed.
_NODES_IN_CACHE, _AHEAD = 20_000, 8


@kernel
def steps_by_level(
    indptr: Int64s,
    indices: Int32s,
    batch: Int32s,
    reached: Int32s,
    marks: Array,
    queues: Array,
    steps: Array,
) -> tuple[np.int64, np.int64]:
    """List the steps of breadth-first search and the nodes `reached`, and count both.

    Column 0 of `marks` has the searches that have been at a node, and column 1 those that have
    just arrived. It starts and ends as zeros.
    """
    arrived, front, searches = queues[0], queues[1], queues[2]
    n_arrived = n_steps = n_reached = np.uint64(0)
    for lane in range(len(batch)):
        arrived[n_arrived] = batch[lane]
        n_arrived += np.uint64(marks[batch[lane], 1] == 0)
        marks[batch[lane], 1] |= 1 << lane
    while n_arrived:
        width, n_arrived = n_arrived, np.uint64(0)
        for i in range(width):
            reached[n_reached] = front[i] = v = arrived[i]
            n_reached += np.uint64(marks[v, 0] == 0)
            searches[i] = marks[v, 1]
            marks[v, 0], marks[v, 1] = marks[v, 0] | marks[v, 1], 0
        first = n_steps
        for i in range(width):
            v, here = front[i], searches[i]
            if i + np.uint64(2 * _AHEAD) < width:
                prefetch(indptr, front[i + np.uint64(2 * _AHEAD)])
                prefetch(indices, indptr[front[i + np.uint64(_AHEAD)]])
            for j in range(np.uint64(indptr[v]), np.uint64(indptr[v + np.uint64(1)])):
                new = here & ~marks[np.uint32(indices[j]), 0]
                steps[n_steps, 0], steps[n_steps, 1], steps[n_steps, 2] = v, j, new
                n_steps += np.uint64(new != 0)
        for i in range(first, n_steps):
            arrived[n_arrived] = u = np.uint32(indices[steps[i, 1]])
            n_arrived += np.uint64(marks[u, 1] == 0)
            marks[u, 1] |= steps[i, 2]
    for i in range(n_reached):
        marks[reached[i], 0] = 0
    return np.int64(n_steps), np.int64(n_reached)


@kernel
def steps_by_length(
    indptr: Int64s,
    indices: Int32s,
    lengths: Floats,
    batch: Int32s,
    tolerance: float,
    distances: Floats,
    awaited: Floats,
    tight: Array,
    reached: Int32s,
    marks: Array,
    queues: Array,
    steps: Array,
) -> int | np.int64:
    """List and count the steps, given the `distances`, which are left as zeros.

    An arc is `tight` for a search if it lies on a shortest path. The search leaves a node when no
    tight arc into it is `awaited` any more (Kahn's order). The count is -1 if some length is too
    small to change the distance that it is added to.
    """
    zero, one, slack, lost = filled(0.0), filled(1.0), filled(1 + tolerance), False
    for node in reached:
        here = load(distances, node)
        for j in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            offered, there = plus(here, filled(lengths[j])), load(distances, indices[j])
            tight[j] = below(here, there) & ~below(times(there, slack), offered)
            lost |= below(here, filled(np.inf)) != below(here, offered)
            store(awaited, indices[j], plus(load(awaited, indices[j]), where(tight[j], one, zero)))
    for node in reached:
        store(distances, node, zero)
    arrived, front = queues[0], queues[1]
    n_arrived = n_steps = np.uint64(0)
    for lane in range(len(batch)):
        arrived[n_arrived] = batch[lane]
        n_arrived += np.uint64(marks[batch[lane], 1] == 0)
        marks[batch[lane], 1] |= 1 << lane
    while n_arrived:
        arrived, front, width, n_arrived = front, arrived, n_arrived, np.uint64(0)
        for i in range(width):
            v, first = front[i], n_steps
            searches, marks[v, 1] = marks[v, 1], 0
            for j in range(np.uint64(indptr[v]), np.uint64(indptr[v + np.uint64(1)])):
                along = tight[j] & searches
                steps[n_steps, 0], steps[n_steps, 1], steps[n_steps, 2] = v, j, along
                n_steps += np.uint64(along != 0)
            for step in range(first, n_steps):
                arrived[n_arrived] = u = np.uint32(indices[steps[step, 1]])
                left = plus(load(awaited, u), where(steps[step, 2], filled(-1.0), zero))
                store(awaited, u, left)
                ready = steps[step, 2] & below(left, one)
                n_arrived += np.uint64((ready != 0) & (marks[u, 1] == 0))
                marks[u, 1] |= ready
    return -1 if lost else np.int64(n_steps)


@kernel
def add_dependencies(
    indices: Int32s,
    batch: Int32s,
    batch_weights: Floats,
    node_weights: Floats,
    reached: Int32s,
    steps: Array,
    of_arcs: bool,
    paths: Floats,
    beyond: Floats,
    sums: Floats,
) -> None:
    """Add each source's dependency on each node, or each arc, to column 0 of `sums`.

    Column 1 takes the squares. A pair counts as the product of its weights. `paths` and `beyond`
    start and end as zeros.
    """
    zero, sources, last = filled(0.0), load(batch_weights, 0), len(steps) - 1
    large = len(reached) > _NODES_IN_CACHE
    for lane in range(len(batch)):
        paths[batch[lane], lane] = _ONE_PATH
    for i in range(len(steps)):
        if large:
            coming = np.uint64(min(i + _AHEAD, last))
            fetch(paths, steps[coming, 0])
            fetch(paths, indices[steps[coming, 1]])
        v, u, along = steps[i, 0], indices[steps[i, 1]], steps[i, 2]
        store(paths, u, where(along, plus(load(paths, u), load(paths, v)), load(paths, u)))
    # From here on, `paths` holds what each path to a node carries for that node as its target, and
    # `beyond` what it carries for all further targets.
    for node in reached:
        store(paths, node, over(filled(node_weights[node]), load(paths, node)))
    for back in range(len(steps)):
        step = np.uint64(last - back)
        if large:
            coming = np.uint64(max(last - back - _AHEAD, 0))
            fetch(beyond, steps[coming, 0])
            fetch(beyond, indices[steps[coming, 1]])
            fetch(paths, indices[steps[coming, 1]])
        v, u, along = steps[step, 0], indices[steps[step, 1]], steps[step, 2]
        carried = plus(load(paths, u), load(beyond, u))
        store(beyond, v, where(along, plus(load(beyond, v), carried), load(beyond, v)))
        if of_arcs:
            load_of = times(over(carried, load(paths, v)), times(sources, filled(node_weights[v])))
            dependency = where(along, load_of, zero)
            sums[steps[step, 1], 0] += total(dependency)
            sums[steps[step, 1], 1] += total(times(dependency, dependency))
    for lane in range(len(batch)):  # A path does not pass through its own source.
        beyond[batch[lane], lane] = 0
    for node in reached:
        if not of_arcs:
            pairs = times(sources, filled(node_weights[node]))
            dependency = times(over(load(beyond, node), load(paths, node)), pairs)
            sums[node, 0] += total(dependency)
            sums[node, 1] += total(times(dependency, dependency))
        store(paths, node, zero)
        store(beyond, node, zero)
