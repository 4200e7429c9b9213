"""Random graphs that keep more of a network than its degrees."""

import math
from functools import cached_property

import numpy as np

from netogeny.core.draws import stream_key
from netogeny.core.graph import Graph
from netogeny.core.limits import require_memory
from netogeny.core.types import Array, Floats, Int32s
from netogeny.measures.clustering import triangles
from netogeny.measures.communities import communities
from netogeny.measures.weighted_adjacency import arc_places, edge_weights
from netogeny.models.rewiring import stub_chain as chain
from netogeny.models.rewiring.constraints import kept_text
from netogeny.models.rewiring.edge_values import shared_edges, shuffled_attributes, with_edges
from netogeny.models.rewiring.mixing import Checkpoint, Mixing, has_levelled_off
from netogeny.models.rewiring.swap_chain import STEPS_PER_CALL, add_edges
from netogeny.models.sampling.edge_set import empty_edge_set

_BINS_PER_DOUBLING = 2
_VARIANCE_SHARE, _LEAST_VARIANCE = 0.1, 0.5
_GAIN = 0.3
_RESOLUTION = 1.0
_LEAST_ATTEMPTS = 3000
_FEWEST, _MOST, _ATTEMPTS = 20, 160, 2e7
# The tables of a chain, and the arrays that it takes to build them, for each edge.
_BYTES_PER_EDGE = 250


class ConstrainedRewiring:
    """The chain of one simple graph that keeps `keep`, prepared once for any number of samples.

    A trial run with a fixed seed finds how long a sample must be, and centres the penalty on
    triangles. Each sample starts where the trial ended, and ends with a random exchange of nodes
    that are alike in all that is kept. That exchange leaves the law as it is, and reaches graphs
    that swaps cannot, such as a directed triangle turned round.
    """

    def __init__(
        self,
        graph: Graph,
        keep: tuple[str, ...],
        swaps_per_edge: float | None = None,
        weight: str = "weight",
        groups: Int32s | None = None,
    ) -> None:
        require_memory(_BYTES_PER_EDGE * graph.n_edges, f"rewiring {graph.n_edges:,} edges")
        self.graph, self.keep, self._asked, self._weight = graph, keep, swaps_per_edge, weight
        n, indptr = graph.n_nodes, graph.adjacency.indptr
        self._stubs = stubs = _stubs_of(graph)
        self.swapped_edges = len(stubs) // 2
        owner, kind, k = stubs[:, chain.OWNER], stubs[:, chain.KIND], np.diff(indptr)
        by_kind = np.bincount(8 * owner.astype(np.int64) + kind, minlength=8 * n).reshape(n, 8)
        degree_class = _numbered(*by_kind.T[by_kind.any(axis=0)], k)

        classes = np.zeros((3, n), np.int32)
        if "mixing" in keep:
            classes[chain.DEGREE] = degree_class
        if "groups" in keep:
            classes[chain.GROUP] = (
                communities(graph, resolution=_RESOLUTION, rng=0) if groups is None else groups
            )
        ways = [chain.NARROW_POOL] + [chain.WIDE_POOL] * ("mixing" in keep and "groups" in keep)
        wide = _numbered(kind, classes[chain.DEGREE, owner])
        narrow = _numbered(wide, classes[chain.GROUP, owner])
        pools, members = zip(*map(_pools, (narrow, wide)), strict=True)

        self._triangles = np.empty(0)
        if "triangles" in keep and graph.sides is None:
            bins = _numbered((_BINS_PER_DOUBLING * np.log2(np.maximum(k, 1))).astype(np.int64))
            classes[chain.TRIANGLE_BIN] = bins
            self._triangles = np.bincount(bins, triangles(graph))
            ways += [chain.CLOSE, chain.OPEN]

        self._offset = np.zeros(len(self._triangles))

        self._weights, sent, received = np.empty(0), np.zeros(n), np.zeros(n)
        values = np.empty(0)
        if "strengths" in keep:
            values = edge_weights(graph, weight)
            self._weights = np.zeros(len(stubs))
            self._weights[arc_places(graph.edges, *graph.adjacency)] = values
            if not graph.directed:
                self._weights += self._weights[stubs[:, chain.PARTNER]]
            sent = np.bincount(owner, self._weights, n)
            received = np.bincount(stubs[:, chain.NEIGHBOUR], self._weights, n)
            ways += [chain.WALK] * 3
        whole = bool((values == np.rint(values)).all())
        self._alike = _numbered(degree_class, classes[chain.GROUP], sent, received)
        self.rules = chain.Rules(
            indptr=indptr,
            ways=np.array(ways),
            pools=np.stack(pools),
            members=np.stack(members),
            classes=classes,
            stiffness=0.5 / (_LEAST_VARIANCE + _VARIANCE_SHARE * self._triangles),
            mean_weights=np.maximum(sent / np.maximum(k, 1), float(whole)),
            least_weight=float(values.min(initial=1)) if whole else 0.0,
            whole=whole,
            directed=graph.directed,
        )

    @property
    def swaps_per_edge(self) -> float:
        return self.mixing.swaps_per_edge

    @property
    def mixing(self) -> Mixing:
        return self._trial[0]

    @property
    def centre(self) -> Floats:
        """The count of triangles in each bin at which the penalty is least."""
        _ = self._trial
        return self._triangles - self._offset

    def sample(self, rng: np.random.Generator) -> Graph:
        mixing, start = self._trial
        walk = _Walk(self.rules, *start, rng)
        walk.run_to(math.ceil(mixing.swaps_per_edge * self.swapped_edges))
        edges, weights = walk.arcs()
        attributes = shuffled_attributes(self.graph, len(edges), rng)
        if "strengths" in self.keep:
            attributes[self._weight] = weights
        return with_edges(self.graph, self._exchange(rng)[edges], attributes)

    def _exchange(self, rng: np.random.Generator) -> Int32s:
        """Draw a permutation of the nodes that sends each to one like it."""
        order = rng.permutation(len(self._alike))
        image = np.empty(len(order), np.int32)
        image[self._alike.argsort(kind="stable")] = order[self._alike[order].argsort(kind="stable")]
        return image

    @cached_property
    def _trial(self) -> tuple[Mixing, tuple[Array, Floats, Floats]]:
        """The record of the trial run, and the stubs, weights and excess that it ended with."""
        rng, links, total = np.random.default_rng(0), self.swapped_edges, self.graph.n_edges
        offset = self._offset
        walk = _Walk(self.rules, self._stubs, self._weights, offset, rng)
        excess, curve = walk.state.excess, [Checkpoint(0, 0, 0)]
        limit = min(max(_ATTEMPTS / links, _FEWEST), _MOST) if self._asked is None else self._asked
        level, done, length = False, 0, 5
        fewest = max(_FEWEST, _LEAST_ATTEMPTS / links) if self._asked is None else limit
        while done < fewest or (done < limit and not level):
            for sweep in range(done, length, 1):
                walk.run_to((sweep + 1) * links)
                step = _GAIN * (excess - offset) / (1 + sweep / 20)
                offset += step
                excess += step
            held = shared_edges(self.graph, walk.arcs()[0])
            curve.append(Checkpoint(length, walk.accepted, total - held))
            level = has_levelled_off(curve[-2], curve[-1], total)
            done, length = length, 2 * length
        mixing = Mixing(
            swaps_per_edge=done if self._asked is None else self._asked,
            possible=True,
            acceptance=walk.accepted / max(walk.attempted, 1),
            edges_left=shared_edges(self.graph, self._exchange(rng)[walk.arcs()[0]]) / total,
            mixed=level,
            steps=tuple(point.swaps_per_edge for point in curve),
            shares_left=tuple(1 - point.moved / total for point in curve),
            kept=kept_text(self.keep),
        )
        return mixing, (walk.state.stubs, walk.state.weights, excess)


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
        )

    def run_to(self, attempts: int) -> None:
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
    partner = np.argsort(indices, kind="stable")
    sends = np.full(len(indices), not graph.directed)
    if graph.directed:
        sends[arc_places(graph.edges, indptr, indices)] = True
    kind = chain.OUT * sends + chain.IN * sends[partner]
    if graph.sides is not None:
        kind += chain.SECOND_SIDE * graph.sides[owner]
    return np.column_stack([owner, indices, partner, kind]).astype(np.uint32)


def _numbered(*columns: Array) -> Array:
    """Number the distinct rows that the columns make, from 0."""
    number = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        values, place = np.unique(column, return_inverse=True)
        number = np.unique(number * len(values) + place, return_inverse=True)[1]
    return number


def _pools(pool: Array) -> tuple[Array, Array]:
    """Give the start and size of each stub's pool, and the stubs in order of their pools."""
    sizes = np.bincount(pool)
    bounds = np.column_stack([sizes.cumsum() - sizes, sizes]).astype(np.uint32)
    return bounds.take(pool, 0), np.argsort(pool, kind="stable").astype(np.uint32)
