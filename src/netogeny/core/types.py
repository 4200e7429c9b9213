"""Names for the types that signatures share."""

import os
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Int32s: TypeAlias = NDArray[np.int32]
Int64s: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]

Seed: TypeAlias = int | np.random.Generator | np.random.RandomState | np.random.SeedSequence | None


class NetogenyGraph(Protocol):
    """A `Graph`."""

    @property
    def n_nodes(self) -> int: ...


class NetworkXGraph(Protocol):
    """Any of NetworkX's four classes of graph."""

    def is_multigraph(self) -> bool: ...


class IgraphGraph(Protocol):
    """An ``igraph.Graph``."""

    def get_edgelist(self) -> Any: ...


class SparseMatrix(Protocol):
    """A SciPy sparse array or matrix."""

    def tocoo(self) -> Any: ...


class DataFrame(Protocol):
    """A pandas or Polars table."""

    @property
    def columns(self) -> Any: ...


# What `as_graph` takes. Protocols stand for the classes, so that no library has to be imported.
GraphLike: TypeAlias = (
    NetogenyGraph
    | NetworkXGraph
    | IgraphGraph
    | SparseMatrix
    | DataFrame
    | Array
    | Iterable[Sequence[Hashable]]
    | str
    | os.PathLike[str]
)
