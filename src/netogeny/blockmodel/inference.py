"""The nested blocks of a network, and what they say of it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.blockmodel.hierarchy import Hierarchy, level_of, stacked, total_length, without_gaps
from netogeny.blockmodel.length import remainder
from netogeny.blockmodel.multigraph import DEGREE, LOOPS, Multigraph, contract, of_graph
from netogeny.blockmodel.search import fit
from netogeny.core.errors import NotApplicableError
from netogeny.core.export import series
from netogeny.core.graph import Graph
from netogeny.core.limits import require_memory
from netogeny.core.phrases import counted, number, percent
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.types import Array, GraphLike, Int32s, Seed
from netogeny.io.convert import as_graph
from netogeny.measures.communities import communities, ranked_by_size
from netogeny.measures.twins import twin_classes

if TYPE_CHECKING:
    import polars as pl

# The search's peak memory, from runs on a million edges, rounded up.
_BYTES_PER_EDGE, _BYTES_PER_NODE = 300, 500
# With fewer sets of twins than this, the sets themselves may be the blocks, which a search that
# starts by merging them would miss.
_FEWEST_SETS = 200
# Blocks are said to link inwards or outwards beyond this assortativity, a convention.
_LEANING = 0.2
# A saving of fewer nats is a Bayes factor under 150, short of Kass and Raftery's "very strong".
_DECISIVE = 5


@dataclass(frozen=True)
class NestedBlocks(Result):
    """The hierarchy of blocks that describes a network most briefly.

    Attributes
    ----------
    finding, method : str
        The answer in a few sentences, and how it was reached.
    block_counts : tuple of int
        The number of blocks at each level, from the lowest. The last is 1.
    description_length : float
        The nats that it takes to describe the hierarchy and then the network.
    one_block_length : float
        The same with a single block, which is the configuration model.
    blocks : polars.DataFrame
        One row a lowest `block`: its `parent`, `nodes`, `mean_degree`, share of edge ends that
        stay `inside`, the other block that it links to most as `partner`, and its `hub`.
    partition : numpy.ndarray
        Each node's block at the lowest level, from 0 for the largest.
    levels : tuple of numpy.ndarray
        The first is `partition`. Each later one gives the block of each block of the one before,
        as graph-tool's ``NestedBlockState`` takes them.
    edge_counts : scipy.sparse.csr_array
        The edges between each pair of lowest blocks. The diagonal has twice those inside.
    labels : numpy.ndarray
        The nodes' labels.

    See Also
    --------
    infer_blocks : The function that makes this result.

    Examples
    --------
    >>> sides = [(u, v) for u in range(8) for v in range(8, 20)]
    >>> infer_blocks(sides, rng=1).edge_counts.toarray().tolist()
    [[0, 96], [96, 0]]
    """

    view = "nested_blocks"

    finding: str
    block_counts: tuple[int, ...]
    description_length: float
    one_block_length: float
    blocks: "pl.DataFrame"
    method: str
    partition: Int32s = field(repr=False)
    levels: tuple[Int32s, ...] = field(repr=False)
    edge_counts: Any = field(repr=False)
    labels: Array = field(repr=False)

    @property
    def table(self) -> "pl.DataFrame":
        """One row a `node`, with its `block`, and those above as `level_1`, `level_2` and so on."""
        import polars as pl

        block = self.partition
        columns = {"node": series(self.labels), "block": block}
        for height, level in enumerate(self.levels[1:-1], 1):
            columns[f"level_{height}"] = block = level[block]
        return pl.DataFrame(columns)


def infer_blocks(graph: GraphLike, *, rng: Seed = None) -> NestedBlocks:
    """Fit the nested degree-corrected block model by minimum description length [1]_.

    A block is a set of nodes that link alike. Blocks may be communities, a core and its
    periphery, or the sides of a two-mode network. Their number is chosen by the data, and a
    random graph gets one. Weights, direction, loops and repeated edges are ignored.

    Parameters
    ----------
    graph : graph-like
        The network.
    rng : int or numpy.random.Generator, optional
        The seed of the search. It is a heuristic [2]_: of several runs, keep the shortest.

    Returns
    -------
    NestedBlocks
        The partition, the levels above it and their description length.

    Raises
    ------
    NotApplicableError
        If the network has no edges, or the search would not fit in memory.

    See Also
    --------
    community_structure : Whether a network has groups or only local links. A lattice has blocks.
    DegreeCorrectedBlockModel : Its ``fit`` takes the partition, and draws networks like this one.

    Notes
    -----
    Takes close to O((n + E) log n) time and O(n + E) memory, on one thread.

    References
    ----------
    .. [1] T. P. Peixoto, Phys. Rev. E 95, 012317 (2017).
    .. [2] T. P. Peixoto, Phys. Rev. E 89, 012804 (2014).

    Examples
    --------
    >>> from netogeny import BlockModel
    >>> planted = BlockModel(n=200, blocks=4, c=10, mixing=0.1).sample(rng=1)
    >>> np.bincount(infer_blocks(planted, rng=1).partition).tolist()
    [50, 50, 50, 50]
    """
    graph, rng = as_graph(graph).simple, as_generator(rng)
    if not graph.n_edges:
        raise NotApplicableError("the network has no edges, and so no blocks")
    size = _BYTES_PER_EDGE * graph.n_edges + _BYTES_PER_NODE * graph.n_nodes
    require_memory(size, f"inferring the blocks of {graph.n_edges:,} edges")
    nodes = of_graph(graph)
    levels = _searched(graph, nodes, rng)
    whole = level_of(nodes, np.zeros(nodes.n, np.int32), 1)
    length = total_length(levels) + remainder(nodes, levels[0].blocks)
    one_block = whole.length + remainder(nodes, whole.blocks)
    if one_block <= length:  # The search compared them by an approximation.
        levels, length = [whole], one_block
    matrix = _matrix(levels[0].blocks)
    return NestedBlocks(
        finding=_finding(levels, length, one_block),
        block_counts=tuple(level.blocks.n for level in levels),
        description_length=length,
        one_block_length=one_block,
        blocks=_blocks(graph, levels, matrix),
        method=(
            "The nested degree-corrected stochastic block model (Peixoto, 2017) was fitted to the "
            "simple undirected network by minimising its description length, with merges of "
            "blocks and annealed moves of nodes. Blocks describe how a network is wired, and are "
            "not by themselves evidence of groups: space and triadic closure give blocks too."
        ),
        partition=levels[0].block,
        levels=tuple(level.block for level in levels),
        edge_counts=matrix,
        labels=graph.names,
    )


def _searched(graph: Graph, nodes: Multigraph, rng: np.random.Generator) -> Hierarchy:
    """Search with each set of twins as one node, and number the lowest blocks from the largest."""
    twins = twin_classes(graph)
    if twins.max() < _FEWEST_SETS:
        twins = np.arange(nodes.n, dtype=np.int32)
    guess = np.empty(twins.max() + 1, np.int32)
    guess[twins] = communities(graph, rng=rng)
    levels = fit(contract(nodes, twins, len(guess)), rng, without_gaps(guess)[0])
    block, count = ranked_by_size(found := levels[0].block[twins]), levels[0].blocks.n
    old = np.empty(count, np.int32)
    old[block] = found
    upper = [level.block for level in levels[1:]]
    return stacked(level_of(nodes, block, count), upper and [upper[0][old], *upper[1:]])


def _matrix(blocks: Multigraph) -> Any:
    from scipy.sparse import csr_array, diags_array

    shape = 2 * blocks.n, max(blocks.n, blocks.classes)
    rows = csr_array((blocks.counts, blocks.columns, blocks.indptr), shape, np.int64, copy=True)
    return rows[::2, : blocks.n] + diags_array(blocks.totals[:, LOOPS], dtype=np.int64)


def _finding(levels: Hierarchy, length: float, one_block: float) -> str:
    if len(levels) == 1:
        return (
            "No blocks were found: no partition describes the network more briefly than a random "
            f"graph with its degrees does ({number(length)} nats)."
        )
    counts, saved = [level.blocks.n for level in levels[:-1]], one_block - length
    nested = f", nested in {', then '.join(f'{count:,}' for count in counts[1:])}" * (
        len(counts) > 1
    )
    ends, loops = levels[-2].blocks.totals[:, [DEGREE, LOOPS]].T
    inside, chance = loops.sum() / ends.sum(), np.square(ends / ends.sum()).sum()
    pattern = "differ in their degrees or their partners more than they keep to themselves"
    if inside - chance > _LEANING * (1 - chance):
        pattern = "link inwards"
    elif chance - inside > _LEANING * (1 - chance):
        pattern = "link outwards, as two sides or hubs and their leaves do"
    return (
        f"The network is best described by {counted(counts[0], 'block')}{nested}. That takes "
        f"{number(length)} nats, {number(saved, 2)} ({percent(saved / one_block)}) fewer than a "
        f"random graph with its degrees{', which is weak evidence' * (saved < _DECISIVE)}. "
        f"The {counts[-1]:,} {'top ' * (len(counts) > 1)}blocks {pattern}: {percent(inside)} of "
        f"edges stay inside one, where chance gives {percent(chance)}."
    )


def _blocks(graph: Graph, levels: Hierarchy, matrix: Any) -> "pl.DataFrame":
    import polars as pl

    block, blocks = levels[0].block, levels[0].blocks
    size, ends, loops = blocks.totals.T
    outward = matrix.copy()
    outward.setdiag(0)
    hubs = np.lexsort((-graph.degrees, block))[size.cumsum() - size]
    return pl.DataFrame(
        {
            "block": np.arange(blocks.n),
            "parent": levels[1].block if len(levels) > 1 else [0],
            "nodes": size,
            "mean_degree": ends / size,
            "inside": loops / np.where(ends > 0, ends, np.nan),
            "partner": pl.Series(outward.argmax(axis=1)).set(pl.Series(ends == loops), None),
            "hub": series(graph.names[hubs]),
        }
    )
