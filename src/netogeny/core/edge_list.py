"""The arrays that a graph is made of, and the checks that kernels rely on."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.adjacency import frozen
from netogeny.core.checks import Whole
from netogeny.core.limits import MAX_NODES, require_graph_fits
from netogeny.core.provenance import Provenance
from netogeny.core.types import Array, Bools, Int32s


class LazyLabels:
    """Text labels that `spell` makes from `ids` when they are first asked for.

    Making a Python string for each node takes as long as reading the file, and few measures look
    at the labels.
    """

    dtype = np.dtype(object)

    def __init__(self, ids: Any, spell: Callable[[Any], Array]) -> None:
        self.ids, self._spell = ids, spell
        self._array: Array | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, nodes: slice | Array) -> "Labels":
        if self._array is not None:
            return self._array[nodes]
        return LazyLabels(self.ids[nodes], self._spell)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if self._array is None:
            self._array = frozen(self._spell(self.ids))
        return np.array(self._array, dtype, copy=copy)

    def tolist(self) -> list[Any]:
        return np.asarray(self).tolist()


Labels = Array | LazyLabels


class _LabelsField:
    """The field `labels`, which may be given as `LazyLabels` but is always read as an array."""

    def __get__(self, graph: Any, owner: Any = None) -> Array | None:
        held = None if graph is None else held_labels(graph)
        return None if held is None else np.asarray(held)

    def __set__(self, graph: Any, labels: Any) -> None:
        vars(graph)["labels"] = labels


def held_labels(graph: "EdgeList") -> Labels | None:
    """A graph's labels as it holds them, to pass on without spelling them."""
    return vars(graph)["labels"]


@dataclass(frozen=True, eq=False, repr=False)
class EdgeList:
    """The fields of `Graph`, which documents them."""

    n_nodes: int
    edges: Int32s
    _: KW_ONLY
    directed: bool = False
    labels: _LabelsField = _LabelsField()
    times: Array | None = None
    births: Array | None = None
    sides: Bools | None = None
    node_attributes: Mapping[str, Array] = field(default_factory=dict)
    edge_attributes: Mapping[str, Array] = field(default_factory=dict)
    projected_from: Self | None = None
    provenance: Provenance = field(default_factory=Provenance)

    def __post_init__(self) -> None:
        n = Whole(0, MAX_NODES)("n", self.n_nodes)
        require_graph_fits(n, 0)
        edges = checked_edges(self.edges, n)
        sides = None if self.sides is None else np.asarray(self.sides, np.bool_)
        checked = {
            "n_nodes": n,
            "edges": edges,
            "directed": bool(self.directed),
            "labels": _optional_column("labels", held_labels(self), n),
            "times": _optional_column("times", self.times, len(edges)),
            "births": _optional_column("births", self.births, n),
            "sides": _optional_column("sides", sides, n),
            "node_attributes": _columns(self.node_attributes, n),
            "edge_attributes": _columns(self.edge_attributes, len(edges)),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if self.times is not None and not (self.times[1:] >= self.times[:-1]).all():
            raise ValueError("times must be defined and never decrease")
        if self.sides is not None and (self.sides[edges[:, 0]] == self.sides[edges[:, 1]]).any():
            raise ValueError("every edge of a bipartite graph must join its two sides")

    @property
    def n_edges(self) -> int:
        return len(self.edges)

    @property
    def names(self) -> Array:
        """The labels, or the node numbers where there are none."""
        return np.arange(self.n_nodes) if self.labels is None else self.labels


def checked_edges(edges: ArrayLike, n: int) -> Int32s:
    """Check what no kernel will: the shape, the type, and that every end is a node."""
    pairs = np.asarray(edges)
    if pairs.size == 0:
        return frozen(np.empty((0, 2), np.int32))
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise ValueError(f"edges must have shape (E, 2); got {pairs.shape}")
    if pairs.dtype.kind not in "iu" and not (pairs.dtype.kind == "f" and (pairs % 1 == 0).all()):
        raise ValueError(f"edges must be integers; got {pairs.dtype} (as_graph takes any ids)")
    if pairs.min() < 0 or pairs.max() >= n:
        stray = pairs.min() if pairs.min() < 0 else pairs.max()
        raise ValueError(
            f"edges must join nodes from 0 to {n - 1}; got {stray} (as_graph takes any ids)"
        )
    return frozen(np.ascontiguousarray(pairs, np.int32))


def checked_column(name: str, values: Any, length: int) -> Array:
    """Give `values` as a read-only array, if there are `length` of them."""
    if isinstance(values, (list, tuple)) and not {type(v) for v in values} <= {int, float, bool}:
        # NumPy would unpack tuples and turn [1, "1"] into equal strings.
        values = np.array(values) if name in ("times", "births") else np.fromiter(values, object)
    array = np.asarray(values)
    if array.shape != (length,):
        raise ValueError(f"{name} must have {length} entries; got shape {array.shape}")
    return frozen(array)


def _optional_column(name: str, values: Any, length: int) -> Labels | None:
    if values is None or (isinstance(values, LazyLabels) and len(values) == length):
        return values
    return checked_column(name, values, length)


def _columns(attributes: Mapping[str, Any] | None, length: int) -> dict[str, Array]:
    return {
        name: checked_column(name, values, length) for name, values in (attributes or {}).items()
    }
