"""The stochastic block model, plain and degree-corrected."""

from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from netogeny.core.adjacency import places_in_rows
from netogeny.core.checks import PROBABILITY, Number, OneOf
from netogeny.core.graph import Graph
from netogeny.core.types import Array, Floats, GraphLike, Int32s, Int64s, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.degrees import degrees
from netogeny.measures.node_values import NodeValues
from netogeny.models.blocks.base import Blocks, Cells, edges_between, find_blocks
from netogeny.models.blocks.stubs import deal_stubs
from netogeny.models.registry import register_model
from netogeny.models.rewiring.degree_sequences import amounts
from netogeny.models.sampling.pairs import link_blocks, renumber
from netogeny.models.theory import Theory

_METHODS = OneOf(("poisson", "matched"))


@dataclass(frozen=True)
class BlockTheory(Theory):
    """The exact means of a block model."""

    edges: float
    mean_degree: float


@register_model("sbm", "block model")
@dataclass(frozen=True, eq=False)
class BlockModel(Blocks):
    """Nodes in blocks, each pair linked with a chance that depends on its two blocks.

    Set the blocks by `n` and `blocks`, by `sizes` or by a `partition`; and the chances by `c` and
    `mixing`, by `p_in` and `p_out`, or by a `matrix`, which may be sparse. A sample has each
    node's block as its attribute ``block``, and takes O(n + E + entries of the matrix) time.

    Examples
    --------
    >>> BlockModel(n=6, blocks=2, p_in=1, p_out=0).sample(rng=1)
    <Graph: 6 nodes, 6 edges>
    """

    borrows: ClassVar[str | None] = "communities"

    _: KW_ONLY
    p_in: Annotated[float | None, PROBABILITY, "chance of a link inside a block"] = None
    p_out: Annotated[float | None, PROBABILITY, "chance of a link between blocks"] = None
    matrix: Annotated[Any, "chance of a link for each pair of blocks"] = field(
        default=None, repr=False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_one_of(("c", "mixing"), ("p_in", "p_out"), ("matrix",))
        if self.matrix is not None:
            PROBABILITY(
                "each entry of matrix", self._take_matrix(self.matrix).values.max(initial=0)
            )
            return
        for where, edges, pairs in zip(("inside", "between"), *self._planted(), strict=True):
            if edges > pairs * (1 + 1e-12):
                raise ValueError(
                    f"c={self.c:g} and mixing={self.mixing:g} ask for {edges:,.0f} edges {where} "
                    f"blocks, but there are only {pairs:,.0f} such pairs"
                )

    @classmethod
    def fit(cls, graph: GraphLike, *, partition: NodeValues = None, rng: Seed = None) -> Self:
        """Give the likeliest chances for `partition`, by default the graph's `communities`."""
        graph = as_graph(graph)
        partition = find_blocks(graph, partition, rng)
        sizes, (r, s, counts) = np.bincount(partition), edges_between(graph, partition)
        chances = Cells(r, s, counts / _pairs(sizes, r, s))
        return cls(partition=partition, matrix=chances.matrix(len(sizes)))

    @cached_property
    def expected_edges(self) -> float:
        if self._cells is None:
            return float(self._planted()[0].sum())
        r, s, chances = self._cells
        return float(chances @ _pairs(self._sizes, r, s))

    @property
    def theory(self) -> BlockTheory:
        return BlockTheory(self.expected_edges, 2 * self.expected_edges / self.n_nodes)

    def _planted(self) -> tuple[Floats, Floats]:
        """The mean edges, and the pairs, inside blocks and between them."""
        n, inside = self.n_nodes, int(self._sizes @ (self._sizes - 1)) // 2
        pairs = np.array([inside, n * (n - 1) // 2 - inside], float)
        if self.c is None or self.mixing is None:
            return pairs * np.array([self.p_in, self.p_out]), pairs
        return self.c * n / 2 * np.array([1 - self.mixing, self.mixing]), pairs

    @cached_property
    def _ranges_and_chances(self) -> tuple[Int64s, Floats]:
        stop = np.cumsum(self._sizes)
        start = stop - self._sizes
        if self._cells is not None:
            r, s, chances = self._cells
            ranges = np.column_stack([start[r], stop[r], start[s], stop[s]])
            return ranges, chances * (_pairs(self._sizes, r, s) > 0)
        # A block meets itself, then all the blocks before it at once.
        ranges = np.column_stack([start, stop, start, stop, start, stop, 0 * start, start])
        edges, pairs = self._planted()
        chances = np.tile(np.minimum(edges / np.maximum(pairs, 1), 1), len(start))
        chances[1::2][start == 0] = 0
        return ranges.reshape(-1, 4), chances

    def _sample(self, rng: np.random.Generator) -> Graph:
        edges = link_blocks(*self._ranges_and_chances, self.expected_edges, rng)
        if self.partition is not None:
            renumber(edges, self._members())
        return self._graph(edges)


@register_model("dcsbm", "degree-corrected block model")
@dataclass(frozen=True, eq=False)
class DegreeCorrectedBlockModel(Blocks):
    """Nodes in blocks, linked in proportion to their degrees (Karrer and Newman, 2011).

    Set the blocks as for `BlockModel`, and the links in one of two ways. With `c`, `mixing` and
    `exponent`, expected degrees follow a power law in each block. With `degrees` and `matrix`, a
    block's edge ends go to its nodes in proportion to their degrees.

    By the ``"poisson"`` method each pair draws a Poisson number of edges, and loops and repeats
    are dropped, so dense blocks and hubs fall short of their means. By ``"matched"``, which `fit`
    chooses, the degrees and the matrix are met exactly: loops and repeats exchange ends with other
    edges, and only the few that find no room are dropped. A sample has the attribute ``block``,
    and takes O(n + E + entries of the matrix) time.

    Examples
    --------
    >>> model = DegreeCorrectedBlockModel.fit([(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)], rng=1)
    >>> model.sample(rng=1).degrees.tolist()
    [2, 2, 3, 2, 1]
    """

    borrows: ClassVar[str | None] = "degrees and communities"
    _corrects_degrees: ClassVar[bool] = True

    exponent: Annotated[float | None, Number(1, above=True), "exponent of the degrees' tail"] = None
    _: KW_ONLY
    degrees: Annotated[Any, "each node's degree, or its weight in its block"] = field(
        default=None, repr=False
    )
    matrix: Annotated[Any, "edges inside each block and between each pair"] = field(
        default=None, repr=False
    )
    method: Annotated[str, _METHODS, "meet degrees on average, or exactly"] = "poisson"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_one_of(("c", "mixing", "exponent"), ("degrees", "matrix"))
        matched = self.method == "matched"
        if self.matrix is None:
            Number(0, self.n_nodes - 1)("c", self.c)
            if matched:
                raise ValueError("method=matched needs degrees= and matrix=")
            return
        k = vars(self)["degrees"] = amounts("degrees", self.degrees, whole=matched)
        if k.shape != (self.n_nodes,):
            raise ValueError(f"degrees must have {self.n_nodes} entries; got shape {k.shape}")
        r, s, counts = self._take_matrix(self.matrix, whole=matched)
        size = len(self._sizes)
        ends = np.bincount(r, counts, size) + np.bincount(s, counts, size)
        total = np.bincount(self._membership(), k, size)
        for block in np.flatnonzero(ends != total if matched else (ends > 0) & (total == 0)):
            raise ValueError(
                f"matrix gives block {block} {ends[block]:g} edge ends, "
                f"but its degrees sum to {total[block]:g}"
            )

    @classmethod
    def fit(
        cls,
        graph: GraphLike,
        *,
        partition: NodeValues = None,
        method: str = "matched",
        rng: Seed = None,
    ) -> Self:
        """Copy the degrees and the edges among the blocks: by default, the `communities`."""
        graph = as_graph(graph)
        partition = find_blocks(graph, partition, rng)
        matrix = edges_between(graph, partition).matrix(int(partition.max()) + 1)
        return cls(partition=partition, degrees=degrees(graph), matrix=matrix, method=method)

    @property
    def expected_edges(self) -> float:
        """Mean edges before loops and repeats are dropped."""
        if self._cells is None:
            return (self.c or 0) * self.n_nodes / 2
        return float(self._cells.values.sum())

    def _sample(self, rng: np.random.Generator) -> Graph:
        matched, members = self.method == "matched", self._members()
        if self._cells is None:
            blocks, weights = self._planted_blocks(rng), self._power_law()
        else:
            r, s, counts = self._cells
            pairs = np.column_stack([r, s]).astype(np.int32)
            blocks = pairs.repeat(counts if matched else rng.poisson(counts), axis=0)
            weights = self.degrees[members]
        stubs: Array = weights if matched else self._share_out(blocks, weights, rng)
        return self._graph(
            deal_stubs(self.n_nodes, blocks, members.repeat(stubs), rng, mend=matched)
        )

    def _planted_blocks(self, rng: np.random.Generator) -> Int32s:
        """Draw the two blocks of each edge, without visiting each pair of blocks."""
        share, mixing = self._sizes / self.n_nodes, self.mixing or 0
        names = np.arange(len(share), dtype=np.int32)
        inside = names.repeat(2 * rng.poisson((1 - mixing) * self.expected_edges * share))
        # A block's mean is in proportion to its nodes times the nodes outside it.
        leaving = share * (1 - share)
        counts = rng.poisson(mixing * self.expected_edges * leaving / (leaving.sum() or 1))
        size, start = self._sizes.repeat(counts), (np.cumsum(self._sizes) - self._sizes)
        node = (rng.random(len(size)) * (self.n_nodes - size)).astype(np.int64)
        node += size * (node >= start.repeat(counts))
        between = np.column_stack([names.repeat(counts), names.repeat(self._sizes).take(node)])
        return np.concatenate([inside.reshape(-1, 2), between])

    def _power_law(self) -> Floats:
        """Weights at evenly spaced quantiles of a Pareto law, falling through each block."""
        place = places_in_rows(self._sizes)
        return (2.0 * place + 1) ** (-1 / ((self.exponent or 2) - 1))

    def _share_out(self, blocks: Int32s, weights: Array, rng: np.random.Generator) -> Int64s:
        """Count each node's stubs, when each end picks a node of its block by weight."""
        ends, stops = np.bincount(blocks.ravel()), np.cumsum(self._sizes)
        stubs = np.zeros(self.n_nodes, np.int64)
        for block in np.flatnonzero(ends):
            span = slice(stops[block] - self._sizes[block], stops[block])
            stubs[span] = rng.multinomial(ends[block], weights[span] / weights[span].sum())
        return stubs


def _pairs(sizes: Int64s, r: Int64s, s: Int64s) -> Int64s:
    return np.where(r == s, sizes[r] * (sizes[r] - 1) // 2, sizes[r] * sizes[s])
