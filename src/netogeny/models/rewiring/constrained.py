"""Random graphs that keep more of a network than its degrees."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from netogeny.core.errors import TooLargeError
from netogeny.core.graph import Graph
from netogeny.core.limits import require_memory
from netogeny.core.primitives.draws import stream_key
from netogeny.core.significance import ratio
from netogeny.core.types import Array, Floats, Int32s
from netogeny.measures.communities import communities
from netogeny.measures.degrees import degrees
from netogeny.measures.subgraphs.clustering import triangles
from netogeny.measures.weighted_adjacency import arc_places, edge_weights
from netogeny.models.rewiring import stub_chain as chain
from netogeny.models.rewiring.edge_values import shared_edges, shuffled_attributes, with_edges
from netogeny.models.rewiring.mixing import Checkpoint, Mixing, has_levelled_off
from netogeny.models.rewiring.swap_chain import STEPS_PER_CALL, add_edges
from netogeny.models.sampling.edge_set import empty_edge_set

# Triangles are counted in bins of degree, this many to a doubling. Two keep the average local
# clustering of real networks to within a few percent, and leave hubs room to move.
_BINS_PER_DOUBLING = 2
# The penalty gives a bin of T triangles a variance of 0.5 + T / 10, a tenth of a Poisson count's.
_LEAST_VARIANCE, _VARIANCE_SHARE = 0.5, 0.1
# After each sweep of the trial, the penalty's centre moves by this share of a bin's miss
# (Robbins and Monro, 1951). The share has halved after so many sweeps.
_GAIN, _GAIN_HALVED = 0.3, 20
# A trial doubles its length until it has levelled off. In attempts a link, it takes at least the
# first of these (twice that to centre a penalty) and stops at the second. With strengths it
# takes the second: the weighted measures of an airline network need that long to settle.
_FEWEST_SWEEPS, _MOST_SWEEPS = 10, 160
# In attempts, it takes at least the first of these, which the exact laws of tiny graphs need, and
# is not doubled beyond the second, which is about a second's work.
_FEWEST_ATTEMPTS, _MOST_ATTEMPTS = 3000, 2e7
# A chain has not mixed if exchanging like nodes moves this share of the edges more than it did.
_STUCK_SHARE = 0.1
# The share of edges held is averaged over exchanges until they have had this many edges.
_EDGES_AVERAGED = 200
# As timed, an attempt costs this many of `SwapChain`'s, twice that with walks, and one more for
# so many neighbours looked up.
_COST_OF_ATTEMPT, _LOOKUPS_PER_COST = 5, 4
# The tables of a chain, and the arrays that it takes to build them, for each edge.
_BYTES_PER_EDGE = 250
# Two rows of pools, with two stubs an edge, are indexed in 32 bits.
_MOST_EDGES = 10**9


class ConstrainedRewiring:
    """The chain of one simple graph that keeps `keep`, prepared once for any number of samples.

    A trial run with a fixed seed finds how long a sample must be, and centres the penalty on
    triangles so that their mean is the network's. Each sample starts where the trial ended, and
    ends with a random exchange of nodes that are alike in all that is kept. That exchange leaves
    the law as it is, and reaches graphs that swaps cannot, such as a directed triangle reversed.
    """

    def __init__(
        self,
        graph: Graph,
        keep: tuple[str, ...],
        swaps_per_edge: float | None = None,
        weight: str = "weight",
        groups: Int32s | None = None,
    ) -> None:
        if graph.n_edges > _MOST_EDGES:
            raise TooLargeError(f"keep takes at most {_MOST_EDGES:,} edges; got {graph.n_edges:,}")
        require_memory(_BYTES_PER_EDGE * graph.n_edges, f"rewiring {graph.n_edges:,} edges")
        self.graph, self.keep, self._asked, self._weight = graph, keep, swaps_per_edge, weight
        self._stubs = stubs = _stubs_of(graph)
        n, k = graph.n_nodes, degrees(graph)
        owner, kind = stubs[:, chain.OWNER], stubs[:, chain.KIND]
        kinds = np.flatnonzero(np.bincount(kind))
        degree_class = _numbered(*(np.bincount(owner[kind == one], minlength=n) for one in kinds))
        classes, ways = np.zeros((3, n), np.int32), [chain.NARROW_POOL]
        if "mixing" in keep:
            classes[chain.DEGREE] = k
        if "groups" in keep:
            classes[chain.GROUP] = communities(graph, rng=0) if groups is None else groups
        pool_of = [_numbered(kind, classes[chain.DEGREE, owner], classes[chain.GROUP, owner])]
        if "mixing" in keep and "groups" in keep:
            pool_of.append(_numbered(kind, classes[chain.DEGREE, owner]))
            ways.append(chain.WIDE_POOL)
        pools, members = _pools(pool_of)

        self._triangles: Array = np.empty(0)
        if "triangles" in keep and graph.sides is None:
            bins = _numbered((_BINS_PER_DOUBLING * np.log2(np.maximum(k, 1))).astype(np.int64))
            classes[chain.TRIANGLE_BIN] = bins
            self._triangles = np.bincount(bins, triangles(graph))
            ways += [chain.CLOSE, chain.OPEN]

        self._weights = np.empty(0)
        sent: Array = np.zeros(n)
        received: Array = sent
        if "strengths" in keep:
            self._weights = _stub_weights(graph, stubs, weight)
            sent = np.bincount(owner, self._weights, n)
            received = np.bincount(stubs[:, chain.NEIGHBOUR], self._weights, n)
            # Unless weights are equal, only a walk can make a swap, so most proposals are walks.
            ways += [chain.WALK] * 3
        present = self._weights[np.flatnonzero(kind & chain.OUT)] if len(self._weights) else sent
        whole = bool((present == np.rint(present)).all())

        self._alike = _numbered(degree_class, classes[chain.GROUP], sent, received)
        self.rules = chain.Rules(
            indptr=graph.adjacency.indptr,
            ways=np.array(ways),
            pools=pools,
            members=members,
            classes=classes,
            stiffness=0.5 / (_LEAST_VARIANCE + _VARIANCE_SHARE * self._triangles),
            mean_weights=np.maximum(sent / np.maximum(k, 1), float(whole)),
            least_weight=float(present.min(initial=1)) if whole else 0.0,
            whole=whole,
            directed=graph.directed,
        )

    @property
    def mixing(self) -> Mixing:
        """The record of the trial run."""
        return self._trial.mixing

    @property
    def centre(self) -> Floats:
        """The count of triangles in each bin at which the penalty is least."""
        return self._trial.centre

    @property
    def _sweeps(self) -> float:
        return self.mixing.swaps_per_edge if self._asked is None else self._asked

    @cached_property
    def work(self) -> float:
        """What a sample costs, counted in attempts of the plain swap chain."""
        each = _COST_OF_ATTEMPT * (2.0 if "strengths" in self.keep else 1.0)
        if len(self._triangles):
            lookups = 4 * degrees(self.graph)[self.graph.edges].min(axis=1).mean()
            each += lookups / len(self.rules.ways) / _LOOKUPS_PER_COST
        return each * self._sweeps * len(self._stubs) / 2

    def sample(self, rng: np.random.Generator) -> Graph:
        """Draw one graph."""
        if self._asked is None or len(self._triangles):
            trial = self._trial
            walk = _Walk(self.rules, trial.stubs, trial.weights, trial.excess, rng)
        else:  # Nothing is needed of a trial.
            walk = _Walk(self.rules, self._stubs, self._weights, self._triangles, rng)
        walk.run_to(self._sweeps)
        edges, weights = walk.arcs()
        edges = self._exchange(rng)[edges]
        attributes = shuffled_attributes(self.graph, len(edges), stream_key(rng).item())
        if "strengths" in self.keep:
            attributes[self._weight] = weights
        return with_edges(self.graph, edges, attributes)

    def _exchange(self, rng: np.random.Generator) -> Int32s:
        """Draw a permutation of the nodes that sends each to one like it."""
        order = rng.permutation(len(self._alike))
        image = np.empty(len(order), np.int32)
        image[_stable_order(self._alike)] = order[_stable_order(self._alike[order])]
        return image

    @cached_property
    def _trial(self) -> "_Trial":
        rng, links, total = np.random.default_rng(0), len(self._stubs) // 2, self.graph.n_edges
        fewest = max(_FEWEST_SWEEPS * (2 if len(self._triangles) else 1), _FEWEST_ATTEMPTS / links)
        most = min(_MOST_ATTEMPTS / links, _MOST_SWEEPS)
        # Weights settle long after the edges have, and the curve does not show it.
        enough = _MOST_SWEEPS if "strengths" in self.keep else 0
        fewest = max(fewest, min(enough, most))
        if self._asked is not None:
            fewest = most = self._asked
        centre = self._triangles.copy()
        walk = _Walk(self.rules, self._stubs, self._weights, 0 * centre, rng)
        excess, curve = walk.state.excess, [Checkpoint(0, 0, 0)]
        level, sweeps = False, 0
        while sweeps < fewest or (sweeps < most and not level):
            done, sweeps = sweeps, max(2 * sweeps, _FEWEST_SWEEPS // 2)
            for sweep in range(done, sweeps):
                walk.run_to(sweep + 1)
                step = _GAIN / (1 + sweep / _GAIN_HALVED) * (centre + excess - self._triangles)
                centre -= step
                excess += step
            moved = total - shared_edges(self.graph, walk.arcs()[0])
            curve.append(Checkpoint(sweeps, walk.accepted, moved))
            level = has_levelled_off(curve[-2], curve[-1], total)
        edges, exchanges = walk.arcs()[0], range(1 + _EDGES_AVERAGED // total)
        held = np.mean([shared_edges(self.graph, self._exchange(rng)[edges]) for _ in exchanges])
        stuck = total - curve[-1].moved - held > _STUCK_SHARE * total
        mixing = Mixing(
            swaps_per_edge=sweeps if self._asked is None else self._asked,
            possible=bool(walk.accepted or held < total or not sweeps),
            acceptance=ratio(walk.accepted, walk.attempted),
            edges_left=float(held / total),
            mixed=bool(level and sweeps >= enough and not stuck),
            steps=tuple(point.swaps_per_edge for point in curve),
            shares_left=tuple(1 - point.moved / total for point in curve),
            keep=self.keep,
        )
        return _Trial(mixing, centre, walk.state.stubs, walk.state.weights, excess)


class _Trial(NamedTuple):
    """The record of a trial run, the centre that it found, and the state in which it ended."""

    mixing: Mixing
    centre: Floats
    stubs: Array
    weights: Floats
    excess: Floats


class _Walk:
    """One run of the chain, from copies of the arrays that it is given."""

    def __init__(
        self,
        rules: chain.Rules,
        stubs: Array,
        weights: Floats,
        excess: Floats,
        rng: np.random.Generator,
    ) -> None:
        self._rules, self._key, self.attempted, self.accepted = rules, stream_key(rng), 0, 0
        table, layout = empty_edge_set(len(rules.indptr) - 1, len(stubs) // 2 + 2, ordered=False)
        once = stubs[:, chain.OWNER] < stubs[:, chain.NEIGHBOUR]
        add_edges(stubs[once, :2].astype(np.int32, order="C"), table, layout)
        self.state = chain.State(
            stubs.copy(),
            table,
            layout,
            weights.copy(),
            excess.copy(),
            change=np.zeros(len(excess)),
            path=np.zeros(chain.LONGEST_WALK, np.int64),
            saved=np.zeros(2 * chain.LONGEST_WALK),
            upcoming=np.zeros((chain.STEPS_AHEAD, 3), np.uint32),
        )

    def run_to(self, swaps_per_edge: float) -> None:
        """Walk on until so many swaps have been attempted for each link."""
        attempts = math.ceil(swaps_per_edge * len(self.state.stubs) / 2)
        while self.attempted < attempts:
            stop = min(attempts, self.attempted + STEPS_PER_CALL)
            self.accepted += chain.run_chain(
                self._rules, self.state, self._key, self.attempted, stop
            )
            self.attempted = stop

    def arcs(self) -> tuple[Int32s, Floats]:
        """The edges as they now are, and their weights if strengths are kept."""
        stubs, weights = self.state.stubs, self.state.weights
        if self._rules.directed:
            listed = np.flatnonzero(stubs[:, chain.KIND] & chain.OUT)
        else:  # Each edge once, and from the first side if there are sides.
            side = stubs[:, chain.KIND] & chain.SECOND_SIDE
            rising = stubs[:, chain.OWNER] < stubs[:, chain.NEIGHBOUR]
            listed = np.flatnonzero(side == 0 if side.any() else rising)
        edges = stubs.take(listed, 0)[:, :2].astype(np.int32, order="C")
        return edges, weights[listed] if len(weights) else weights


def _stubs_of(graph: Graph) -> Array:
    """Make the table of stubs, in the order of ``graph.adjacency``."""
    indptr, indices = graph.adjacency
    owner = np.arange(graph.n_nodes).repeat(np.diff(indptr))
    partner = _stable_order(indices)
    sends = np.full(len(indices), not graph.directed)
    if graph.directed:
        sends[arc_places(graph.edges, indptr, indices)] = True
    kind = chain.OUT * sends + chain.IN * sends[partner]
    if graph.sides is not None:
        kind += chain.SECOND_SIDE * graph.sides[owner]
    return np.column_stack([owner, indices, partner, kind]).astype(np.uint32)


def _stub_weights(graph: Graph, stubs: Array, name: str) -> Floats:
    """Give the weight of the arc that leaves by each stub, or 0 where none does."""
    weights = np.zeros(len(stubs))
    weights[arc_places(graph.edges, *graph.adjacency)] = edge_weights(graph, name)
    return weights if graph.directed else weights + weights[stubs[:, chain.PARTNER]]


def _numbered(*columns: Array) -> Array:
    """Number the distinct rows that the columns make, from 0. No value may be negative."""
    number = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        if column.any():
            place = column if column.dtype.kind in "iu" else np.unique_inverse(column)[1]
            number = number * (int(place.max()) + 1) + place
            # Counting is several times faster than sorting, where the range is small enough.
            if number.max() < len(number):
                number = np.cumsum(np.bincount(number) > 0)[number] - 1
            else:
                number = np.unique_inverse(number)[1]
    return number


def _stable_order(numbers: Array) -> Array:
    """Do a stable argsort of 32-bit numbers by the plain sort, which is several times faster."""
    keys = numbers.astype(np.uint64) << np.uint64(32) | np.arange(len(numbers), dtype=np.uint64)
    return np.sort(keys).astype(np.uint32)


def _pools(rows: list[Array]) -> tuple[Array, Array]:
    """From rows that give each stub a pool, make `Rules.pools` and `Rules.members`."""
    bounds = []
    for place, pool in enumerate(rows):
        sizes = np.bincount(pool)
        starts = place * len(pool) + sizes.cumsum() - sizes
        bounds.append(np.column_stack([starts, sizes]).astype(np.uint32).take(pool, 0))
    return np.stack(bounds), np.concatenate([_stable_order(pool) for pool in rows])
