"""Hidden weights and blocks of nodes, estimated so that simulations resemble the data.

The obvious estimates overfit. Degrees taken as weights get their Poisson noise a second time, and
the best partition is better than the true one, so a model would be rejected on its own samples.
"""

import math

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.primitives.draws import stream_key, uniform
from netogeny.core.types import Floats, Int32s, Int64s
from netogeny.measures.communities import communities
from netogeny.measures.degrees import degrees

# Above this degree, Poisson noise is small beside the degree itself.
_NOISY_DEGREE = 100
# Poisson means that the mixture may use, and the steps of expectation-maximisation and of the
# correction for capped chances. These are conventions, checked by the calibration of `identify`.
_GRID, _EM_STEPS, _CAP_STEPS = 50, 200, 12
# Modularity splits large sparse blocks, which a lower resolution keeps whole.
_RESOLUTIONS = (1.0, 0.65)
# Passes over the nodes, for the blocks to move from the best partition to a typical one.
_SWEEPS = 20


def plausible_weights(graph: Graph) -> Floats:
    """Give Chung-Lu weights whose samples have the graph's distribution of degrees.

    They are the quantiles of the likeliest mixture of Poisson laws, raised to make up for the
    chances that are capped at 1, and handed out in order of degree.
    """
    from scipy.special import xlogy

    k = degrees(graph)
    order = k.argsort(kind="stable")
    wanted = k[order].astype(float)
    if not k.any():
        return wanted
    if (counts := np.bincount(k[k <= _NOISY_DEGREE])).any():
        grid = np.linspace(0, math.sqrt(len(counts) - 1), _GRID) ** 2
        logs = xlogy(np.arange(len(counts))[:, None], grid) - grid
        likelihood, shares = np.exp(logs - logs.max(axis=1, keepdims=True)), np.ones(_GRID)
        for _ in range(_EM_STEPS):
            shares *= (counts / (likelihood @ shares + 1e-300)) @ likelihood
        noisy = counts.sum()
        quantiles = np.searchsorted(shares.cumsum()[:-1], np.arange(noisy) + 0.5)
        wanted[:noisy] = grid[quantiles]
    wanted, which, nodes = np.unique(wanted, return_inverse=True, return_counts=True)
    w, positive = wanted.copy(), wanted > 0
    for _ in range(_CAP_STEPS):
        total, own = w @ nodes, w[positive]
        below, weight_below = (np.append(0, values.cumsum()) for values in (nodes, nodes * w))
        uncapped = w.searchsorted(total / own)
        expected = own * weight_below[uncapped] / total + len(k) - below[uncapped]
        expected -= np.minimum(own * own / total, 1)
        w[positive] *= np.clip(wanted[positive] / np.maximum(expected, 1e-300), 0.5, 2)
        w = np.maximum.accumulate(w)
    weights = np.empty(len(k))
    weights[order] = w[which]
    return weights


def plausible_blocks(graph: Graph, degree_corrected: bool, rng: np.random.Generator) -> Int32s:
    """Draw blocks from the posterior of a planted partition, starting from the communities."""
    n, edges = graph.n_nodes, graph.simple.edges
    if not len(edges):
        return np.zeros(n, np.int32)
    weight = degrees(graph) / (2 * len(edges)) if degree_corrected else np.full(n, 1 / n)

    def shares(block: Int32s) -> tuple[float, float]:
        """The shares of edges that are inside blocks, and that would be by chance."""
        ends, held = block.take(edges), np.bincount(block, weight)
        inside = np.array([np.count_nonzero(ends[:, 0] == ends[:, 1]), held @ held * len(edges)])
        return tuple((inside + 0.5) / (len(edges) + 1))

    def log_posterior(block: Int32s) -> float:
        (inside, chance), sizes = shares(block), np.bincount(block)
        gain = inside * math.log(inside / chance)
        gain += (1 - inside) * math.log((1 - inside) / (1 - chance))
        return float(len(edges) * gain + sizes @ np.log(sizes / n))

    starts = [communities(graph, resolution=r, rng=rng) for r in _RESOLUTIONS]
    # A start of one block comes last, whatever its posterior: sweeps can merge but never split.
    block = np.array(max(starts, key=lambda b: (b[edges].any(), log_posterior(b))), np.int32)
    for _ in range(_SWEEPS):
        inside, chance = shares(block)
        within, between = inside / chance, (1 - inside) / (1 - chance)
        pull, crowding = math.log(within / between), 2 * len(edges) * (within - between)
        sizes, held = np.bincount(block).astype(np.int64), np.bincount(block, weight).astype(float)
        _sweep(*graph.adjacency, weight, pull, crowding, block, sizes, held, stream_key(rng))
    return np.unique(block, return_inverse=True)[1].astype(np.int32)


@kernel
def _sweep(
    indptr: Int64s,
    indices: Int32s,
    weight: Floats,
    pull: float,
    crowding: float,
    block: Int32s,
    sizes: Int64s,
    held: Floats,
    key: np.uint64,
) -> None:
    """Offer each node the block of a neighbour or of any other node, by Metropolis-Hastings.

    A block's prior is its size, so blocks that the edges do not support dwindle.
    """
    others = len(block) - 1
    for v in range(len(block)):
        begin, k, old = indptr[v], indptr[v + 1] - indptr[v], block[v]
        x = uniform(key, 2 * v) * (k + 1)
        u = indices[begin + int(x)] if x < k else (v + 1 + int((x - k) * others)) % len(block)
        new = block[u]
        if new == old:
            continue
        in_old = in_new = 0
        for j in range(begin, begin + k):
            in_old += block[indices[j]] == old
            in_new += block[indices[j]] == new
        gain = pull * (in_new - in_old)
        gain -= crowding * weight[v] * (held[new] - held[old] + weight[v])
        back = in_old * others / max(sizes[old] - 1, 1) + 1
        if uniform(key, 2 * v + 1) * (in_new * others / sizes[new] + 1) < math.exp(gain) * back:
            block[v] = new
            sizes[old], held[old] = sizes[old] - 1, held[old] - weight[v]
            sizes[new], held[new] = sizes[new] + 1, held[new] + weight[v]
