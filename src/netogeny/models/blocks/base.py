"""What the block models share: nodes in blocks, and a symmetric matrix over the blocks."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.checks import PROBABILITY, Number, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.limits import MAX_NODES, require_graph_fits
from netogeny.core.types import Array, GraphLike, Int32s, Int64s, Seed
from netogeny.measures.communities import communities
from netogeny.measures.node_values import NodeValues, as_partition, categories
from netogeny.models.base import Model
from netogeny.models.blocks.latent import plausible_blocks
from netogeny.models.rewiring.degree_sequences import amounts

# Past this many blocks, a fitted matrix is sparse.
_MOST_DENSE = 1000


class Cells(NamedTuple):
    """The entries of a symmetric matrix that are not 0, with ``r >= s``, in order."""

    r: Int64s
    s: Int64s
    values: Array

    def matrix(self, size: int) -> Any:
        """The whole matrix: a NumPy array, or a SciPy sparse one if it is large."""
        off = self.r != self.s
        at = np.append(self.r, self.s[off]), np.append(self.s, self.r[off])
        values = np.append(self.values, self.values[off])
        if size > _MOST_DENSE:
            from scipy.sparse import csr_array

            return csr_array((values, at), (size, size))
        dense = np.zeros((size, size), values.dtype)
        dense[at] = values
        return dense


def edges_between(graph: Graph, partition: Int32s) -> Cells:
    """Count the edges inside each block and between each pair of blocks."""
    a, b = partition.take(graph.simple.edges).astype(np.int64).T
    keys, counts = np.unique(np.maximum(a, b) << 32 | np.minimum(a, b), return_counts=True)
    return Cells(keys >> 32, keys & (2**32 - 1), counts)


def find_blocks(graph: Graph, partition: NodeValues, rng: Seed) -> Int32s:
    """Take the given partition, or else the communities, split by side if there are two."""
    if not graph.n_nodes:
        raise NotApplicableError("a block model needs at least one node")
    if partition is not None:
        return as_partition(graph, partition)
    found = communities(graph, rng=rng)
    return found if graph.sides is None else categories(2 * found.astype(np.int64) + graph.sides)[1]


@dataclass(frozen=True, eq=False)
class Blocks(Model):
    """A model whose nodes are in blocks: `n` and `blocks`, or `sizes`, or a `partition`."""

    _corrects_degrees: ClassVar[bool] = False

    n: Annotated[int | None, Whole(1, MAX_NODES), "number of nodes"] = None
    blocks: Annotated[int | None, Whole(1, MAX_NODES), "number of equal blocks"] = None
    c: Annotated[float | None, Number(0), "mean degree"] = None
    mixing: Annotated[float | None, PROBABILITY, "share of edges between blocks"] = None
    sizes: Annotated[Any, "nodes in each block, for unequal blocks"] = field(
        default=None, repr=False, kw_only=True
    )
    partition: Annotated[Any, "each node's block, from 0"] = field(
        default=None, repr=False, kw_only=True
    )

    _sizes: Int64s = field(init=False, repr=False)
    _cells: Cells | None = field(init=False, repr=False, default=None)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.partition is not None and self.sizes is not None:
            raise ValueError(f"{self.name} takes sizes or a partition, not both")
        if self.partition is not None:
            partition = amounts("partition", self.partition, whole=True)
            if not 0 <= partition.max(initial=-1) < len(partition):
                raise ValueError("partition must give each node a block from 0 to at most n - 1")
            vars(self)["partition"] = frozen(partition.astype(np.int32))
            sizes = np.bincount(partition)
        elif self.sizes is not None:
            sizes = vars(self)["sizes"] = amounts("sizes", self.sizes, whole=True)
        elif self.n is None or self.blocks is None:
            raise ValueError(f"{self.name} needs n= and blocks=, or sizes=, or partition=")
        else:
            Whole(1, self.n)("blocks", self.blocks)
            require_graph_fits(self.blocks, 0, "the list of blocks")
            sizes = self.n // self.blocks + (np.arange(self.blocks) < self.n % self.blocks)
        implied = {"n": Whole(1, MAX_NODES)("n", int(sizes.sum())), "blocks": len(sizes)}
        for name, value in implied.items():
            if getattr(self, name) not in (None, value):
                raise ValueError(f"{name} must be {value} for these blocks; got {vars(self)[name]}")
        vars(self).update(implied, _sizes=sizes)

    @classmethod
    @abstractmethod
    def fit(cls, graph: GraphLike, *, partition: NodeValues = None, rng: Seed = None) -> Self: ...

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        return cls.fit(graph, rng=rng)

    @classmethod
    def variants(cls, graph: Graph, rng: np.random.Generator) -> list[Self]:
        """Fit plausible blocks: the best ones are sharper than those that made the graph."""
        one_mode = graph.sides is None
        blocks = plausible_blocks(graph, cls._corrects_degrees, rng) if one_mode else None
        return [cls.fit(graph, partition=blocks, rng=rng)]

    def _require_one_of(self, *ways: tuple[str, ...]) -> None:
        """Check that the parameters given are exactly one of the `ways` to set the links."""
        given = sorted({name for way in ways for name in way if getattr(self, name) is not None})
        if given not in map(sorted, ways):
            options = ", or ".join(" and ".join(f"{name}=" for name in way) for way in ways)
            raise ValueError(f"{self.name} needs {options}; got {', '.join(given) or 'none'}")
        if self.mixing and np.count_nonzero(self._sizes) == 1:
            raise ValueError(f"mixing must be 0 with one block; got {self.mixing}")

    def _take_matrix(self, given: Any, *, whole: bool = False) -> Cells:
        """Check a dense, flat or sparse matrix, and keep a copy."""
        size = len(self._sizes)
        if hasattr(given, "tocsr"):
            matrix = given.tocsr(copy=True)
            matrix.sum_duplicates()
            matrix.eliminate_zeros()
            (r, s), values = matrix.nonzero(), amounts("matrix", matrix.data, whole=whole)
        else:
            matrix = amounts("matrix", given, whole=whole, flat=False)
            matrix = matrix.reshape(size, size) if matrix.shape == (size * size,) else matrix
        if matrix.shape != (size, size):
            raise ValueError(f"matrix must be {size} by {size}, a row a block; got {matrix.shape}")
        if isinstance(matrix, np.ndarray):
            r, s = matrix.nonzero()
            values = matrix[r, s]
        if abs(matrix - matrix.T).max() > 1e-12 * values.max(initial=0):
            raise ValueError("matrix must be symmetric")
        cells = Cells(r[r >= s].astype(np.int64), s[r >= s].astype(np.int64), values[r >= s])
        vars(self).update(matrix=matrix, _cells=cells)
        return cells

    def _membership(self) -> Int32s:
        if self.partition is not None:
            return self.partition
        return np.arange(len(self._sizes), dtype=np.int32).repeat(self._sizes)

    def _members(self) -> Int32s:
        """The nodes, block by block."""
        if self.partition is None:
            return np.arange(self.n_nodes, dtype=np.int32)
        return np.argsort(self.partition, kind="stable").astype(np.int32)

    def _graph(self, edges: Int32s) -> Graph:
        return Graph(self.n_nodes, edges, node_attributes={"block": self._membership()})

    def _identity(self) -> tuple[Any, ...]:
        arrays = self._sizes, self.partition, vars(self).get("degrees"), *(self._cells or ())
        return type(self), *self.settings.items(), *(a is not None and a.tobytes() for a in arrays)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Blocks) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())
