"""Brandes' algorithm for 32 sources at once, or for one where they would share little.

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
from netogeny.core.primitives.intrinsics import popcount
from netogeny.core.primitives.lanes import fetch, load, store, total, where
from netogeny.core.types import Array, Floats, Int32s, Int64s
from netogeny.measures.paths.fronts import list_arcs

# Paths are counted in this unit, which cancels. It lets counts reach 10^600, as they do across a
# lattice of 1000 by 1000, while 2^31 nodes divided by it are still a finite number.
_ONE_PATH = 2.0**-990
# Beyond this many floats, rows are fetched from memory this many steps before they are needed.
_FLOATS_IN_CACHE, _AHEAD = 640_000, 8


@kernel
def steps_by_level(
    indptr: Int64s,
    indices: Int32s,
    batch: Int32s,
    reached: Int32s,
    listed: Array,
    marks: Array,
    queues: Array,
    steps: Array,
) -> tuple[np.int64, np.int64]:
    """List the steps of breadth-first search and the nodes `reached`, and count both.

    Column 0 of `marks` has the searches that have been at a node, and column 1 those that have
    just arrived. It starts and ends as zeros. `listed` is an `arc_list`.
    """
    arrived, front, searches = queues[0], queues[1], queues[2]
    n_arrived = n_steps = n_reached = np.uint64(0)
    for lane in range(len(batch)):
        arrived[n_arrived] = batch[lane]
        n_arrived += np.uint64(marks[batch[lane], 1] == 0)
        marks[batch[lane], 1] |= 1 << lane
    unmet = len(batch) * len(marks)  # The pairs of a search and a node that it has yet to reach.
    while n_arrived:
        width, n_arrived = n_arrived, np.uint64(0)
        for i in range(width):
            reached[n_reached] = front[i] = v = arrived[i]
            n_reached += np.uint64(marks[v, 0] == 0)
            searches[i] = marks[v, 1]
            unmet -= popcount(np.uint64(marks[v, 1]))
            marks[v, 0], marks[v, 1] = marks[v, 0] | marks[v, 1], 0
        first, left = n_steps, np.int64(0)
        while unmet and left < np.int64(width):
            left, n_arcs = list_arcs(indptr, front, left, np.int64(width), listed)
            for k in range(n_arcs):
                j, tail = listed[0, k], listed[1, k]
                new = searches[tail] & ~marks[np.uint32(indices[j]), 0]
                steps[n_steps, 0], steps[n_steps, 1], steps[n_steps, 2] = front[tail], j, new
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
    lost = False
    for node in reached:
        here = load(distances, node)
        for j in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            offered, there = here + lengths[j], load(distances, indices[j])
            tight[j] = (here < there) & ~(there * (1 + tolerance) < offered)
            lost |= (here < np.inf) != (here < offered)
            store(awaited, indices[j], load(awaited, indices[j]) + where(tight[j], 1.0, 0.0))
    for node in reached:
        store(distances, node, 0.0)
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
                left = load(awaited, u) + where(steps[step, 2], -1.0, 0.0)
                store(awaited, u, left)
                ready = steps[step, 2] & (left < 1.0)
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
    start and end as zeros, and they and `batch_weights` are rows of lanes.
    """
    sources, last = load(batch_weights, 0), len(steps) - 1
    large = paths.size > _FLOATS_IN_CACHE
    for lane in range(len(batch)):
        store(paths, batch[lane], where(1 << lane, _ONE_PATH, load(paths, batch[lane])))
    for i in range(len(steps)):
        if large:
            coming = np.uint64(min(i + _AHEAD, last))
            fetch(paths, steps[coming, 0])
            fetch(paths, indices[steps[coming, 1]])
        v, u, along = steps[i, 0], indices[steps[i, 1]], steps[i, 2]
        store(paths, u, where(along, load(paths, u) + load(paths, v), load(paths, u)))
    # From here on, `paths` holds what each path to a node carries for that node as its target, and
    # `beyond` what it carries for all further targets.
    for node in reached:
        store(paths, node, node_weights[node] / load(paths, node))
    for back in range(len(steps)):
        step = np.uint64(last - back)
        if large:
            coming = np.uint64(max(last - back - _AHEAD, 0))
            fetch(beyond, steps[coming, 0])
            fetch(beyond, indices[steps[coming, 1]])
            fetch(paths, indices[steps[coming, 1]])
        v, u, along = steps[step, 0], indices[steps[step, 1]], steps[step, 2]
        carried = load(paths, u) + load(beyond, u)
        store(beyond, v, where(along, load(beyond, v) + carried, load(beyond, v)))
        if of_arcs:
            dependency = where(along, carried / load(paths, v) * (sources * node_weights[v]), 0.0)
            sums[steps[step, 1], 0] += total(dependency)
            sums[steps[step, 1], 1] += total(dependency * dependency)
    for lane in range(len(batch)):  # A path does not pass through its own source.
        store(beyond, batch[lane], where(1 << lane, 0.0, load(beyond, batch[lane])))
    for node in reached:
        if not of_arcs:
            dependency = load(beyond, node) / load(paths, node) * (sources * node_weights[node])
            sums[node, 0] += total(dependency)
            sums[node, 1] += total(dependency * dependency)
        store(paths, node, 0.0)
        store(beyond, node, 0.0)
