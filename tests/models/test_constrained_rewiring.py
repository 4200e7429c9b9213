"""Nulls that keep more than degrees, each against its law over all the graphs that it may give."""

import math
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from laws import assert_follows, edge_set

import netogeny as ng

DRAWS = 1500


def draws(graph, keep, outcome=edge_set, **options):
    null = ng.Configuration(start=graph, keep=keep, **options)
    rng = np.random.default_rng(1)
    return [outcome(null.sample(rng=rng)) for _ in range(DRAWS)]


def uniform(outcomes):
    return dict.fromkeys(outcomes, 1 / len(outcomes))


def ends(edges):
    return Counter(node for edge in edges for node in edge)


def with_degrees_of(edges):
    k = ends(edges)
    pairs = combinations(sorted(k), 2)
    return [frozenset(e) for e in combinations(pairs, len(edges)) if ends(e) == k]


def between(edges, label):
    return Counter(tuple(sorted((label[u], label[v]))) for u, v in edges)


def weighted(graph):
    pairs = [tuple(e if graph.directed else sorted(e)) for e in graph.edges.tolist()]
    return frozenset(zip(pairs, graph.edge_attributes["weight"].tolist(), strict=True))


def with_weights(edges, weights, **options):
    return ng.Graph.from_edges(edges, edge_attributes={"weight": weights}, **options)


SEVEN = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 4), (3, 5), (4, 6)]
GROUPS = [0, 1, 0, 1, 0, 1, 0]


@pytest.mark.parametrize("keep", [["mixing"], ["groups"], ["mixing", "groups"]])
def test_mixing_and_groups_are_uniform_over_the_graphs_that_keep_them(keep):
    labels = [{"mixing": ends(SEVEN), "groups": GROUPS}[word] for word in keep]
    everything = with_degrees_of(SEVEN)
    allowed = [e for e in everything if all(between(e, x) == between(SEVEN, x) for x in labels)]
    assert 2 < len(allowed) < len(everything)
    groups = GROUPS if "groups" in keep else None
    assert_follows(uniform(allowed), draws(ng.Graph.from_edges(SEVEN), keep, groups=groups))


def dyads(arcs):
    """Each node's numbers of one-way arcs out and in, and of mutual links."""
    mutual = {(u, v) for u, v in arcs if (v, u) in arcs}
    return [
        Counter(arc[end] for arc in part) for part in (set(arcs) - mutual, mutual) for end in (0, 1)
    ]


@pytest.mark.parametrize(
    "arcs",
    [
        [(0, 1), (1, 2), (2, 0)],
        [(0, 1), (1, 0), (2, 3), (3, 2), (0, 2), (1, 4), (4, 3)],
    ],
)
def test_mutual_links_are_kept_uniformly(arcs):
    nodes = sorted(ends(arcs))
    pairs = [(u, v) for u in nodes for v in nodes if u != v]
    wanted = dyads(arcs)
    allowed = [frozenset(e) for e in combinations(pairs, len(arcs)) if dyads(e) == wanted]
    assert_follows(uniform(allowed), draws(ng.Graph.from_edges(arcs, directed=True), "mutual"))


def strengths(pairs, directed=False):
    total = Counter()
    for (u, v), weight in pairs:
        total[u, 0] += weight
        total[v, int(directed)] += weight
    return total


@pytest.mark.parametrize(
    ("edges", "weights"),
    [
        ([(0, 1), (1, 2), (2, 3), (3, 4), (0, 4), (0, 2)], [1, 3, 2, 2, 3, 1]),
        (list(combinations(range(4), 2)), [1, 2, 3, 4, 2, 3]),
    ],
)
def test_strengths_are_kept_uniformly_over_graphs_and_whole_weights(edges, weights):
    wanted = strengths(zip(edges, weights, strict=True))
    choices = [w for w in product(range(1, 7), repeat=6) if sum(w) == sum(weights)]
    candidates = (list(zip(e, w, strict=True)) for e in with_degrees_of(edges) for w in choices)
    allowed = [frozenset(pairs) for pairs in candidates if strengths(pairs) == wanted]
    assert_follows(uniform(allowed), draws(with_weights(edges, weights), "strengths", weighted))


def test_directed_strengths_are_kept_uniformly():
    arcs = [(0, 2), (0, 3), (1, 3), (1, 4), (0, 4), (5, 2), (5, 3)]
    weights = [1, 2, 1, 3, 1, 2, 2]
    wanted, kinds = strengths(zip(arcs, weights, strict=True), True), dyads(arcs)
    graphs = [e for e in combinations(product((0, 1, 5), (2, 3, 4)), 7) if dyads(e) == kinds]
    choices = [w for w in product(range(1, 4), repeat=7) if sum(w) == sum(weights)]
    candidates = (list(zip(e, w, strict=True)) for e in graphs for w in choices)
    allowed = [frozenset(pairs) for pairs in candidates if strengths(pairs, True) == wanted]
    graph = with_weights(arcs, weights, directed=True)
    assert_follows(uniform(allowed), draws(graph, "strengths", weighted))


def test_real_weights_are_uniform_on_their_segment():
    # On a square with strengths 1, opposite edges have weights x and 1 - x, for any x in (0, 1).
    square = with_weights(
        [(0, 2), (2, 1), (1, 3), (3, 0)], [0.1, 0.9, 0.1, 0.9], sides=[0, 0, 1, 1]
    )
    tenths = draws(square, "strengths", lambda g: int(10 * dict(weighted(g))[0, 2]))
    assert_follows(uniform(range(10)), tenths)


@pytest.mark.parametrize("keep", [["triangles"], ["mixing", "triangles"]])
def test_triangles_follow_the_law_of_their_penalty(keep):
    graph = ng.Graph.from_edges(SEVEN)
    sampler = ng.Configuration(start=graph, keep=keep)._rewiring
    bins, k = sampler.rules.classes[2], ends(SEVEN)

    def chance(edges):
        closed = [t for t in combinations(range(7), 3) if set(combinations(t, 2)) <= edges]
        counts = np.bincount([bins[v] for t in closed for v in t], minlength=bins.max() + 1)
        return math.exp(-sampler.rules.stiffness @ (counts - sampler.centre) ** 2)

    allowed = with_degrees_of(SEVEN)
    if "mixing" in keep:
        allowed = [e for e in allowed if between(e, k) == between(SEVEN, k)]
    total = sum(map(chance, allowed))
    assert_follows({e: chance(e) / total for e in allowed}, draws(graph, keep))


def test_the_triangles_of_a_union_of_cycles_follow_their_law():
    # The graph is large enough that closing and opening triangles need their Hastings ratio.
    n, cycles = 60, [range(first, first + 3) for first in range(0, 30, 3)] + [range(30, 60)]
    graph = ng.Graph.from_edges([(c[i - 1], c[i]) for c in cycles for i in range(len(c))])
    sampler = ng.Configuration(start=graph, keep="triangles")._rewiring
    # longer[m] * m! is the number of ways to cover m nodes with cycles of four nodes or more.
    longer = [1.0]
    for m in range(1, n + 1):
        longer.append(sum(longer[: max(m - 3, 0)]) / (2 * m))
    penalty = [sampler.rules.stiffness @ (3 * t - sampler.centre) ** 2 for t in range(21)]
    chance = [
        longer[n - 3 * t] / 6**t / math.factorial(t) / math.exp(penalty[t]) for t in range(21)
    ]
    counts = draws(graph, "triangles", lambda g: int(ng.triangles(g).sum()) // 3)
    assert_follows(dict(enumerate(np.array(chance) / sum(chance))), counts)


@pytest.mark.parametrize(("keep", "shapes"), [((), 3), ("edges", 1)])
def test_weights_are_shuffled_uniformly_and_apart_from_the_edges(keep, shapes):
    pairings = [[(0, 1), (2, 3)], [(0, 2), (1, 3)], [(0, 3), (1, 2)]][:shapes]
    allowed = [frozenset(zip(e, w, strict=True)) for e in pairings for w in ((5, 7), (7, 5))]
    assert_follows(uniform(allowed), draws(with_weights(pairings[0], [5, 7]), keep, weighted))
