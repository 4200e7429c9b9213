"""Measures of weights, signs and direction, straight from their definitions."""

from collections import Counter
from itertools import combinations


def summed(edges, weights):
    """The weight of each linked pair of distinct nodes."""
    total = {}
    for (u, v), w in zip(edges, weights, strict=True):
        if u != v:
            total[frozenset((u, v))] = total.get(frozenset((u, v)), 0) + w
    return total


def signed_triangles(n, edges, weights):
    """The triangles with 0, 1, 2 and 3 negative edges."""
    total, kinds = summed(edges, weights), Counter()
    for trio in combinations(range(n), 3):
        sides = [total.get(frozenset(pair), 0) for pair in combinations(trio, 2)]
        if all(sides):
            kinds[sum(w < 0 for w in sides)] += 1
    return [kinds[negative] for negative in range(4)]


def disparity_chances(edges, weights):
    total = summed(edges, weights)

    def chance(pair, node):
        own = [w for other, w in total.items() if node in other]
        return (1 - total[pair] / sum(own)) ** (len(own) - 1) if sum(own) else 1

    return {pair: min(chance(pair, node) for node in pair) for pair in total}


def reachable(links, sources):
    found = set(sources)
    while more := {v for u, v in links if u in found} - found:
        found |= more
    return found


def bow_tie(n, links, core):
    backward = [(v, u) for u, v in links]
    into, out = reachable(backward, core) - core, reachable(links, core) - core
    tubes = reachable(links, into) & reachable(backward, out)
    attached = reachable([*links, *backward], core)
    parts = {"core": core, "in": into, "out": out, "tubes": tubes, "tendrils": attached}
    return [next((name for name in parts if v in parts[name]), "disconnected") for v in range(n)]


def nodf(matrix):
    scores = []
    for rows in matrix, list(zip(*matrix, strict=True)):
        for pair in combinations(rows, 2):
            fewer, more = sorted(pair, key=sum)
            shared = sum(a and b for a, b in zip(fewer, more, strict=True))
            scores.append(shared / sum(fewer) if 0 < sum(fewer) < sum(more) else 0)
    return 100 * sum(scores) / len(scores)


def downhill_steps(neighbours, source, target, height):
    path, visited, steps = [source], {source}, 1
    while target not in neighbours[path[-1]]:
        options = [u for u in neighbours[path[-1]] if u not in visited]
        if options:
            path.append(min(options, key=height))
            visited.add(path[-1])
        else:
            path.pop()
        steps += 1
    return steps
