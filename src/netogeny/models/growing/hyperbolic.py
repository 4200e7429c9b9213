"""Growth in the hyperbolic plane, where links trade popularity against similarity."""

import math
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Annotated, Self

import numpy as np

from netogeny.core.checks import FLAG, Number
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.parallel import parallel_map
from netogeny.core.primitives.draws import BATCH, next_exponential, shuffled, stream_key
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Floats, Int32s, Int64s
from netogeny.measures.degrees import degrees
from netogeny.measures.subgraphs.clustering import average_clustering
from netogeny.models.growing.base import GrowthModel, fit_links
from netogeny.models.registry import register_model
from netogeny.models.simulation_fit import fit_by_simulation
from netogeny.models.static.hyperbolic import static_hyperbolic
from netogeny.models.theory import Theory

# Each ring holds this many times the nodes of the one inside it.
_RING_RATIO = 4
# A sample is cut into parts for threads: at least about a millisecond of work each, and at most 8.
_NODES_IN_A_PART, _MOST_PARTS = 2000, 8
# A fit stays just inside the open ends of the ranges of beta and temperature.
_LEAST_BETA, _HOTTEST = 0.01, 0.99
# Below this temperature the degrees hardly depend on it, so beta need not be fitted again.
_COLD = 0.2


@register_model("hyperbolic", "hyperbolic")
@dataclass(frozen=True)
class Hyperbolic(GrowthModel):
    """Growth by popularity and similarity (PSO): newcomers link to old nodes that resemble them.

    Each node has a uniform angle, which samples keep as the node attribute ``angle``. The s-th
    node born is at hyperbolic distance ``x = 2 ln(s**beta * θ)``, up to a constant, from a
    newcomer at an angle θ from it. At `temperature` T = 0 the newcomer links to the `m` nearest.
    Above 0 it links to each by the Fermi rule, ``1 / (1 + exp((x - R) / 2T))``, with R raised
    until it has `m` links. The degree exponent is ``1 + 1/beta``, and clustering falls as T rises.

    With `static` the graph does not grow: it is the hyperbolic random graph of Krioukov and
    others (2010), as in NetworKit, in which a node may have any degree, or none.

    Sampling takes O(E √m + n log n) time. `fit` matches `m` to the edges, and by simulation
    `beta` to the spread of degrees and `temperature` to the average clustering.

    References
    ----------
    .. [1] F. Papadopoulos, M. Kitsak, M. Á. Serrano, M. Boguñá and D. Krioukov, Nature 489, 537
       (2012).

    Examples
    --------
    >>> Hyperbolic(n=100, m=3, beta=0.5, temperature=0.3).sample(rng=1)
    <Graph: 100 nodes, 291 edges>
    """

    slow_to_fit = True

    beta: Annotated[float, Number(0, 1, above=True), "advantage of age; exponent 1 + 1/beta"]
    temperature: Annotated[float, Number(0, 1, below=True), "disorder; lowers clustering"] = 0.0
    static: Annotated[bool, FLAG, "draw all at once, with mean degree 2m"] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.static and self.start is not None:
            raise ValueError("a static hyperbolic graph does not grow, so it takes no start")

    @property
    def theory(self) -> "HyperbolicTheory":
        return HyperbolicTheory(2 * self.m, 1 + 1 / self.beta)

    def _sample(self, rng: np.random.Generator) -> Graph:
        if self.static:
            return static_hyperbolic(self.n, self.expected_edges, self.beta, self.temperature, rng)
        edges, bounds, first = self.scaffold(rng)
        n, rings = self.n, [0]
        while rings[-1] < n:
            rings.append(min(_RING_RATIO * (rings[-1] + 1) - 1, n))
        node, turn, angle = np.arange(n, dtype=np.int32), rng.random(n), np.empty(n)
        for start, stop in pairwise(rings):  # Dealing out sorted angles spares an argsort.
            turn[start:stop].sort()
            node[start:stop] = shuffled(node[start:stop], rng)
        angle[node] = 2 * math.pi * turn
        limits = np.array(rings)
        nodes = node, turn, (node + 1.0) ** self.beta, limits, (limits + 1.0) ** self.beta

        def link(part: tuple[int, int, np.uint64]) -> None:
            scratch = limits.copy(), np.empty(n), np.empty(n, np.int32), np.zeros(n, np.int32)
            batch = np.empty(BATCH)
            _link_nearest(edges, bounds, first, *nodes, self.temperature, *scratch, batch, *part)

        # The parts do not depend on the number of threads, so neither does the sample.
        parts = min(1 + n // _NODES_IN_A_PART, _MOST_PARTS)
        cuts = pairwise(n * part // parts for part in range(parts + 1))
        parallel_map(link, [(start, stop, stream_key(rng)) for start, stop in cuts])
        return self.grown(edges, angle=angle)

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        return cls._fit_shape(graph, rng, static=False)

    @classmethod
    def variants(cls, graph: Graph, rng: np.random.Generator) -> list[Self]:
        return [cls._fit_shape(graph, rng, static) for static in (False, True)]

    @classmethod
    def _fit_shape(cls, graph: Graph, rng: np.random.Generator, static: bool) -> Self:
        n, m = graph.n_nodes, fit_links(graph)
        build = partial(cls, n, m, static=static)
        search = partial(fit_by_simulation, graph=graph, rng=rng, intensive=True)
        t, betas, temperatures = 0.0, (_LEAST_BETA, 1.0), (0.0, _HOTTEST)
        # Heat evens out the degrees a little, so both are fitted again, near the first answer.
        for _ in range(2):
            beta = search(partial(build, temperature=t), _inequality, low=betas[0], high=betas[1])
            t = search(
                partial(build, beta),
                average_clustering,
                low=temperatures[0],
                high=temperatures[1],
            )
            if t < _COLD:
                break
            betas = beta, min(beta + 0.25 * t, 1)
            temperatures = max(t - 0.05, 0), min(t + 0.15, _HOTTEST)
        return build(beta, t)


@dataclass(frozen=True)
class HyperbolicTheory(Theory):
    """The mean degree, and the exponent of the degrees' power-law tail."""

    mean_degree: float
    exponent: float


def _inequality(graph: Graph) -> float:
    """The mean of k ln k: it weighs the tail, but no single hub sways it."""
    k = degrees(graph)
    return float(k @ np.log(np.maximum(k, 1))) / max(k.sum(), 1)


@kernel
def _at_least_power(x: float, power: float) -> float:
    """Bound ``x ** power`` from above, cheaply: a float's bits are its logarithm, nearly."""
    log2 = np.float64(x).view(np.int64) * 2.0**-52 - 1023 + 0.087
    return np.int64((min(max(log2 * power, -1000), 1000) + 1023) * 2.0**52).view(np.float64)


@no_refcounts
@kernel
def _link_nearest(
    edges: Int32s,
    bounds: Int64s,
    first: int,
    node: Int32s,
    turn: Floats,
    lateness: Floats,
    rings: Int64s,
    least_lateness: Floats,
    temperature: float,
    cursors: Int64s,
    keys: Floats,
    targets: Int32s,
    found_by: Int32s,
    batch: Floats,
    start: int,
    stop: int,
    stream: np.uint64,
) -> None:
    """Link each of ``node[start:stop]`` to the older nodes with the smallest keys.

    Nodes come in rings by birth, and by angle within a ring. The Fermi rule amounts to the key
    ``lateness * gap * expm1(clock) ** T``, for an exponential clock. A search walks each ring
    both ways from the newcomer's angle for keys below `reach`, skipping the nodes whose clocks
    are too late, and starts again with a longer reach if it finds too few.
    """
    scale, drawn = 1.0, 0
    for own in range(len(rings) - 1):
        for ring in range(own + 1):
            cursors[ring] = rings[ring]
        for i in range(np.uint64(max(rings[own], start)), np.uint64(min(rings[own + 1], stop))):
            prefetch(bounds, node[min(int(np.int64(i)) + 8, len(node) - 1)] - first)
            v, angle = node[i], turn[i]
            if v < first:
                continue
            begin = bounds[v - first]
            m = bounds[v - first + 1] - begin
            prefetch(edges, 2 * begin)
            # The first reach is a guess, tuned as the network grows. It bears only on speed.
            found, searched, reach = 0, 0.0, scale * lateness[i] / (v + 1)
            while found < m:
                for ring in range(np.uint64(own + 1)):
                    low, size = rings[ring], rings[ring + np.uint64(1)] - rings[ring]
                    cursor, widest = cursors[ring], reach / least_lateness[ring]
                    while cursor < low + size and turn[np.uint64(cursor)] < angle:
                        cursor += 1
                    cursors[ring] = cursor
                    for way in (1, -1):
                        step, clock, latest = 0, 0.0, np.inf
                        while step < size:
                            if temperature:
                                clock, drawn = next_exponential(stream, drawn, batch), drawn + 1
                                if clock >= latest * (size - step):
                                    break
                                if clock >= latest:  # What is left of the clock is exponential.
                                    skipped = int(clock / latest)
                                    step, clock = step + skipped, abs(clock - skipped * latest)
                            place = cursor + step if way > 0 else cursor - 1 - step
                            wrapped = np.uint64(place - low) >= np.uint64(size)
                            at = np.uint64(place - way * wrapped * size)
                            gap = way * (turn[at] - angle) + wrapped
                            step += 1
                            if gap > (0.5 if temperature else min(widest, 0.5)):
                                break
                            key = lateness[at] * gap
                            if temperature:
                                latest = _at_least_power(widest / abs(gap), 1 / temperature)
                                if clock >= latest or node[at] >= v:
                                    continue
                                if searched:  # The clock is known to be late for that reach.
                                    clock += math.log1p((searched / key) ** (1 / temperature))
                                key *= math.expm1(clock) ** temperature
                            new = (key < reach) & (node[at] < v) & (found_by[at] != v)
                            keys[np.uint64(found)], targets[np.uint64(found)] = key, node[at]
                            found_by[at] = v if new else found_by[at]
                            found += new
                if not searched:
                    wanted = m + 1.2 * math.sqrt(m)
                    scale *= 1 + (wanted - found) / (wanted + found) / 4
                searched, reach = reach, reach * (1 + 2 / math.sqrt(found + 1))
            for last in range(found - 1, m - 1, -1):
                furthest, largest = 0, -1.0
                for j in range(last + 1):
                    furthest = j if keys[np.uint64(j)] > largest else furthest
                    largest = max(largest, keys[np.uint64(j)])
                keys[furthest], targets[furthest] = keys[last], targets[last]
            for j in range(m):
                e = np.uint64(begin + j)
                edges[e, 0], edges[e, 1] = v, targets[np.uint64(j)]
