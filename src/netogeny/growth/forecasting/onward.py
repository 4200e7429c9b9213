"""Filling in the open ends of future links, by the rules for choosers and for targets.

Weights change with every tick of the clock. A sum tree therefore holds only an upper bound on each
node's weight from now until its next link. A node drawn from the tree is kept with the chance
weight / bound, and its bound is tightened, so the draw is exact and few are wasted.
"""

import math

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.types import Bools, Floats, Int32s
from netogeny.growth.causes.choices import Choices
from netogeny.growth.causes.replay import MEMORIES, first_at_least
from netogeny.growth.forecasting.arrivals import OPEN, SAME, Plan
from netogeny.growth.forecasting.rules import Rule
from netogeny.models.sampling.sum_tree import (
    draw_item,
    set_weight,
    sum_tree,
    total_weight,
    weight_of,
)

# After this many refusals, as when a chooser already has every node, the link is left out.
_MOST_TRIES = 2000


def grow_onward(
    choices: Choices, plan: Plan, rules: tuple[Rule, Rule], rng: np.random.Generator
) -> Int32s:
    """Give the links of `plan` with their ends drawn. One that cannot be made becomes a loop."""
    n, old, past = plan.n_nodes, len(choices.born), len(choices.links)
    links = np.concatenate([choices.links, plan.links])
    times = np.append(choices.clock[choices.moment], plan.times)
    births = np.append(choices.births, np.zeros(n - old))
    eligible = np.ones((2, n), np.bool_)
    for end, nodes in enumerate(plan.links.T):
        births[nodes[nodes >= old]] = plan.times[nodes >= old]
        if choices.graph.sides is not None:
            eligible[end, :old] = choices.eligible == bool(end)
            eligible[1 - end, nodes[nodes >= old]] = False
    classes = max(len(rule.ages) for rule in rules) + 1
    ages, by_age = np.full((2, classes), np.inf), np.zeros((2, 3, classes))
    for end, rule in enumerate(rules):
        ages[end, : len(rule.ages)], by_age[end, :, : len(rule.ages) + 1] = rule.ages, rule.by_age
    counts = np.arange(n + 1.0)
    first, further, by_degree, by_reach, returned = rules[1].by_pair
    closing = np.array(
        [math.exp(first) * np.maximum(counts, 1) ** further, (counts + 1) ** by_degree]
    )
    one_mode = choices.graph.sides is None
    _fill(
        *(links, times, past, births, eligible, choices.graph.directed, one_mode),
        np.array([rule.log_fitness for rule in rules]),
        np.array([rule.by_node for rule in rules]),
        *(ages, by_age, closing, by_reach, math.exp(returned), MEMORIES * past),
        np.zeros((n, 5 + len(MEMORIES))),
        np.array([sum_tree(n), sum_tree(n)]),
        np.full(n + 2 * len(links), -1, np.int32),
        np.zeros((5, n + 1), np.int32),
        np.zeros((3, n + 1)),
        np.array([OPEN, SAME, _MOST_TRIES], np.int32),
        stream_key(rng),
    )
    return links[past:]


@no_refcounts
@kernel
def _weigh(
    end: int,
    v: int | np.int64,
    age: float,
    settled: int | np.int64,
    directed: bool,
    log_fitness: Floats,
    by_node: Floats,
    ages: Floats,
    by_age: Floats,
    memories: Floats,
    state: Floats,
    tree: Floats,
) -> float:
    """Give a node's weight as chooser (`end` 0) or target (1), and put its bound in the tree.

    A node's `state` holds its links as either end, those of them made at birth, the number of links
    in all when it was last active, and its recent activity as of then.
    """
    own, other = state[v, end], state[v, 1 - end]
    degree = max(own if directed else own + other, by_node[end, 2])
    base = log_fitness[end, v] + by_node[end, 0] * math.log(degree + by_node[end, 1])
    base += by_node[end, 3] * math.log1p(state[v, 2 + end])
    base += by_node[end, 4] * math.log1p(other) if directed else 0.0
    age_class = first_at_least(ages[end], age)
    weight, bound = base + by_age[end, 0, age_class], base + by_age[end, 1, age_class]
    for j in range(len(memories)):
        recent = state[v, 5 + j] * math.exp((state[v, 4] - settled) / memories[j])
        term = by_node[end, 5 + j] * math.log1p(min(recent, by_node[end, 5 + len(memories) + j]))
        weight, bound = weight + term, bound + max(term, 0.0)
    set_weight(tree[end], v, math.exp(bound))
    return math.exp(weight)


@no_refcounts
@kernel
def _fill(
    links: Int32s,
    times: Floats,
    past: int,
    births: Floats,
    eligible: Bools,
    directed: bool,
    one_mode: bool,
    log_fitness: Floats,
    by_node: Floats,
    ages: Floats,
    by_age: Floats,
    closing: Floats,
    by_reach: float,
    returned: float,
    memories: Floats,
    state: Floats,
    tree: Floats,
    chain: Int32s,
    marks: Int32s,
    near: Floats,
    codes: Int32s,
    key: np.uint64,
) -> None:
    """End 2e + side of the links is chained from `chain[node]` through `chain[n + 2e + side]`."""
    n, draws, settled = len(births), 0, np.int64(0)
    met, seen, shared, tie, via = marks[0], marks[1], marks[2], marks[3], marks[4]
    factor, bound, running = near[0], near[1], near[2]
    rule = directed, log_fitness, by_node, ages, by_age, memories, state, tree
    for e in range(len(links)):
        if e == past or (e and times[e] > times[e - 1]):
            # As in the fit, a moment's links take effect when it is over.
            for f in range(2 * settled, 2 * e):
                side, v = f & 1, np.int64(links[f >> 1, f & 1])
                if v != links[f >> 1, 1 - side]:
                    state[v, side] += 1
                    if births[v] == times[settled]:
                        state[v, 2 + side] += 1
                    else:
                        for j in range(len(memories)):
                            kept = math.exp((state[v, 4] - e) / memories[j])
                            state[v, 5 + j] = state[v, 5 + j] * kept + 1
                        state[v, 4] = e
            for f in range(n if e == past else 2 * (e - settled) * (e > past)):
                v = np.int64(f if e == past else links[settled + (f >> 1), f & 1])
                for end in range(2):
                    if eligible[end, v] and births[v] < times[e]:
                        _weigh(end, v, times[e] - births[v], e, *rule)
            settled = np.int64(e)
        if links[e, 0] == codes[1]:
            links[e, 0] = links[e - 1, 0]
        for end in range(2):
            if links[e, end] != codes[0]:
                continue
            u, size, extra = np.int64(links[e, 0]), 0, 0.0
            if end:
                met[0], seen[u], tie[u], size = u, 1, 1, 1
                arc = chain[u]
                while arc >= 0:
                    w = links[arc >> 1, 1 - (arc & 1)]
                    met[size], size, seen[w] = w, size + 1 - seen[w], 1
                    step = chain[w] if one_mode and not tie[w] else -1
                    tie[w] |= 2 if directed and arc & 1 else 1
                    while step >= 0:
                        x = links[step >> 1, 1 - (step & 1)]
                        # Remember the way here, so that a mutual link counts once.
                        if shared[x] == 0 or via[x] != w:
                            shared[x], via[x] = shared[x] + 1, w
                        met[size], size, seen[x] = x, size + 1 - seen[x], 1
                        step = chain[n + step]
                    arc = chain[n + arc]
                paths = 0
                for j in range(size):
                    paths += 0 if tie[met[j]] & 1 else shared[met[j]]
                reach = (max(paths, 1) / (e + 1)) ** by_reach
                for j in range(size):
                    x = met[j]
                    lift = 0.0 if tie[x] & 1 else returned if tie[x] else 1.0
                    if shared[x]:
                        degree = int(state[x, 1] if directed else state[x, 0] + state[x, 1])
                        lift *= reach * closing[0, shared[x]] * closing[1, min(degree, n)]
                        lift *= by_age[1, 2, first_at_least(ages[1], times[e] - births[x])]
                    factor[x], bound[j] = lift, weight_of(tree[1], np.int64(x))
                    extra += bound[j] * max(lift - 1, 0.0)
                    running[j] = extra
            links[e, end] = u if end else 0
            for _ in range(codes[2]):
                plain = total_weight(tree[end])
                point, draws = uniform(key, draws) * (plain + extra), draws + 2
                if point < extra:  # What a special candidate has beyond its plain weight.
                    j = first_at_least(running[:size], point)
                    v, ceiling, share = np.int64(met[j]), bound[j], 1.0
                else:
                    v = np.int64(draw_item(tree[end], (point - extra) / plain) if plain else -1)
                    if v < 0:
                        continue
                    ceiling = weight_of(tree[end], v)
                    share = min(factor[v], 1.0) if seen[v] else 1.0
                if ceiling > 0 and share > 0:
                    weight = _weigh(end, v, times[e] - births[v], settled, *rule)
                    if uniform(key, draws - 1) * ceiling < weight * share:
                        links[e, end] = v
                        break
            for j in range(size):
                seen[met[j]] = shared[met[j]] = tie[met[j]] = 0
        if links[e, 0] != links[e, 1]:
            for side in range(2):
                chain[n + 2 * e + side], chain[links[e, side]] = chain[links[e, side]], 2 * e + side
