"""Modularity, motifs, block models and link scores, straight from their definitions."""

import math
from collections import Counter
from itertools import combinations, product

SHAPE_OF_DEGREES = {
    (1, 1, 2): "wedge",
    (2, 2, 2): "triangle",
    (1, 1, 1, 3): "star",
    (1, 1, 2, 2): "path",
    (1, 2, 2, 3): "paw",
    (2, 2, 2, 2): "square",
    (2, 2, 3, 3): "diamond",
    (3, 3, 3, 3): "clique",
}


def neighbours(n, edges):
    near = [set() for _ in range(n)]
    for u, v in edges:
        if u != v:
            near[u].add(v)
            near[v].add(u)
    return near


def modularity(n, edges, group, resolution=1):
    near = neighbours(n, edges)
    ends = sum(map(len, near))
    if not ends:
        return math.nan
    together = [(u, v) for u, v in product(range(n), repeat=2) if group[u] == group[v]]
    terms = ((v in near[u]) - resolution * len(near[u]) * len(near[v]) / ends for u, v in together)
    return sum(terms) / ends


def motifs(n, edges):
    near = neighbours(n, edges)
    sets = [*combinations(range(n), 3), *combinations(range(n), 4)]
    seen = Counter(tuple(sorted(len(near[v] & set(nodes)) for v in nodes)) for nodes in sets)
    return {shape: seen[degrees] for degrees, shape in SHAPE_OF_DEGREES.items()}


def independent_pairs(n, chance):
    """The law of the edge set when each pair is linked with ``chance(u, v)``."""
    pairs = list(combinations(range(n), 2))
    return {
        frozenset(pair for pair, on in zip(pairs, state, strict=True) if on): math.prod(
            chance(*pair) if on else 1 - chance(*pair)
            for pair, on in zip(pairs, state, strict=True)
        )
        for state in product((False, True), repeat=len(pairs))
    }


def link_scores(near, block, u, v, bipartite):
    if bipartite:
        paths = [(a, b) for a in near[u] for b in near[v] if b in near[a]]
    else:
        paths = [(a,) for a in near[u] & near[v]]
    weighted = sum(math.prod(1 / math.log(len(near[a])) for a in path) for path in paths)
    ends = [(block[a], block[b]) for a in range(len(near)) for b in near[a]]
    total = Counter(r for r, _ in ends)
    both = len(near[u]) * len(near[v])
    mean = both and both * ends.count((block[u], block[v])) / (total[block[u]] * total[block[v]])
    steps, reached = 0, {u}
    while v not in reached and steps < len(near):
        steps, reached = steps + 1, reached.union(*(near[a] for a in reached))
    return both, len(paths), weighted, mean, len(paths) or (v in reached) / steps


def auc(hidden, others):
    return sum((a > b) + (a == b) / 2 for a in hidden for b in others) / len(hidden) / len(others)
