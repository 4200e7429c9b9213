"""The hyperbolic random graph that is drawn all at once, in the form of hidden weights on a circle.

Two nodes at an angle ``gap`` (as a share of π) are linked with chance
``1 / (1 + (gap / (w[u] * w[v])) ** (1 / T))`` (Krioukov and others, Phys. Rev. E 82, 036106).
"""

import math

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.primitives.draws import exponential, stream_key, uniform
from netogeny.core.types import Floats, Int32s, Int64s

# To count the expected edges, weights whose logarithms agree to within this are taken as equal.
_BIN_WIDTH = 0.1
# Logarithms of gap / (w[u] * w[v]) over which the chance of a link is integrated.
_LOG_GAPS = np.linspace(-30, 30, 1201)


def static_hyperbolic(
    n: int, edges: float, beta: float, temperature: float, rng: np.random.Generator
) -> Graph:
    """Draw about `edges` edges, with weights from a power law of exponent ``1 + 1 / beta``."""
    log_weight = beta * rng.exponential(size=n)
    turn = rng.random(n)
    # Nodes are sorted into layers whose weights are within a factor of 2, and by angle in each.
    layer = (log_weight / math.log(2)).astype(np.int64)
    order = np.lexsort((turn, layer))
    weight = np.exp(log_weight[order] + _log_scale(log_weight, edges, temperature) / 2)
    turn, starts = turn[order], np.append(0, np.bincount(layer).cumsum())
    starts = np.unique(starts)
    heaviest = np.maximum.reduceat(weight, starts[:-1])
    key, found = stream_key(rng), int(1.1 * edges)
    while True:  # The same key replays the same graph, so running out of room biases nothing.
        pairs = np.empty((found + 1, 2), np.int32)
        found = _link(weight, turn, starts, heaviest, temperature, key, pairs)
        if found < len(pairs):
            return Graph(n, pairs[:found], node_attributes={"angle": 2 * math.pi * turn})


def _log_scale(log_weight: Floats, edges: float, temperature: float) -> float:
    """Find the factor on the products of weights at which `edges` edges are expected."""
    from scipy.integrate import cumulative_trapezoid
    from scipy.special import expit

    gaps = np.exp(_LOG_GAPS)
    chance = expit(-_LOG_GAPS / max(temperature, 1e-3))
    over_all_angles = (gaps[0] + cumulative_trapezoid(chance, gaps, initial=0)) / gaps
    nodes = np.bincount(np.round(log_weight / _BIN_WIDTH).astype(np.int64))
    pairs = np.convolve(nodes, nodes) / 2
    pairs[::2] -= nodes / 2
    scales = _LOG_GAPS[::2]
    log_products = scales[:, None] + _BIN_WIDTH * np.arange(len(pairs))
    expected = np.exp(np.interp(-log_products, _LOG_GAPS, np.log(over_all_angles))) @ pairs
    return float(np.interp(math.log(edges), np.log(expected), scales))


@kernel
def _chance(gap: float, product: float, temperature: float) -> float:
    if temperature == 0:
        return 1.0 if gap < product else 0.0
    return 1 / (1 + (gap / product) ** (1 / temperature))


@kernel
def _link(
    weight: Floats,
    turn: Floats,
    starts: Int64s,
    heaviest: Floats,
    temperature: float,
    key: np.uint64,
    edges: Int32s,
) -> int:
    """Count the edges, and write those that `edges` has room for but its last row.

    Each node walks clockwise round each layer for half a turn. The chance only falls along the
    way, so its last value bounds those to come, and the nodes that miss the bound are skipped.
    """
    found = drawn = 0
    for layer in range(len(heaviest)):
        first, size, ahead = starts[layer], starts[layer + 1] - starts[layer], 0
        for u in range(len(weight)):
            if u and turn[u] < turn[u - 1]:
                ahead = 0
            while ahead < size and turn[first + ahead] <= turn[u]:
                ahead += 1
            step, bound = 0.0, 1.0
            while bound > 0:
                drawn += 2
                if bound < 1:
                    step += np.floor(exponential(key, drawn) / -math.log1p(-bound))
                if step >= size:
                    break
                v = first + (ahead + int(step)) % size
                gap = 2 * ((turn[v] - turn[u]) % 1)
                if gap > 1 or v == u:
                    break
                slot = min(found, len(edges) - 1)
                edges[slot, 0], edges[slot, 1] = u, v
                chance = _chance(gap, weight[u] * weight[v], temperature)
                found += uniform(key, drawn + 1) * bound < chance
                step, bound = step + 1, _chance(gap, weight[u] * heaviest[layer], temperature)
    return found
