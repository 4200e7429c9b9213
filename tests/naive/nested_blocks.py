"""The nested block model's description length, as a ratio of exact integers (Peixoto, 2017)."""

from collections import Counter
from fractions import Fraction
from math import comb, factorial, log, prod


def partitions(m, n):
    """The ways to write m as a sum of at most n positive integers."""
    ways = [1] + [0] * m
    for part in range(1, n + 1):
        for total in range(part, m + 1):
            ways[total] += ways[total - part]
    return ways[m]


def arrangements(labels):
    return factorial(len(labels)) // prod(map(factorial, Counter(labels).values()))


def description_length(edges, levels):
    ways, degree = Fraction(1), Counter(v for edge in edges for v in edge)
    for height, block in enumerate(levels):
        size = Counter(block)
        edges = [tuple(sorted((block[u], block[v]))) for u, v in edges]
        ways *= len(block) * comb(len(block) - 1, len(size) - 1) * arrangements(block)
        for (r, s), count in Counter(edges).items():
            if height:
                pairs = size[r] * size[s] if r != s else comb(size[r] + 1, 2)
                ways *= comb(pairs + count - 1, count)
            else:
                ways /= factorial(count) * (2**count if r == s else 1)
        for r in size if not height else ():
            k = [degree[v] for v in range(len(block)) if block[v] == r]
            ways *= arrangements(k) * partitions(sum(k), len(k)) * arrangements_of_ends(k)
    return log(ways.numerator) - log(ways.denominator)


def arrangements_of_ends(degrees):
    return factorial(sum(degrees)) // prod(map(factorial, degrees))
