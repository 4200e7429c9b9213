"""The last step of every reader and converter: named columns become the parts of a `Graph`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any

import numpy as np

from netogeny.core.edge_list import Labels
from netogeny.core.errors import TooLargeError
from netogeny.core.export import ARRIVAL, BIRTH, SIDE, TIME
from netogeny.core.graph import Graph, with_parts, with_record
from netogeny.core.limits import require_graph_fits, require_memory
from netogeny.core.provenance import Provenance
from netogeny.core.types import Array
from netogeny.io.options import Options, question

MAX_UNLISTED_NODES = 10**7
"""How far the nodes that a header declares may outnumber the bytes of its file."""
MAX_ATTRIBUTES = 10_000
"""The limit on the names of attributes, each of which costs a whole column."""


def assemble(
    n: int,
    edges: Array,
    *,
    directed: bool,
    labels: Labels | None = None,
    of_nodes: Mapping[str, Array] = {},
    of_edges: Mapping[str, Array] = {},
    times: Array | None = None,
    sides: Array | None = None,
    notes: Sequence[str] = (),
    direction_unstated: bool = False,
) -> Graph:
    """Make a graph in time order, taking back the columns that `Graph` exports its parts as."""
    of_nodes, of_edges = dict(of_nodes), dict(of_edges)
    if labels is not None and labels.dtype.kind in "iu" and np.array_equal(labels, np.arange(n)):
        labels = None
    if sides is None and is_two_sided(of_nodes.get(SIDE), edges):
        sides = of_nodes.pop(SIDE)
    births = of_nodes.pop(BIRTH) if _is_clock(of_nodes.get(BIRTH)) else None
    if times is None and _is_clock(of_edges.get(TIME)):
        times = of_edges.pop(TIME)
    keys = [of_edges.pop(ARRIVAL)] if _is_clock(of_edges.get(ARRIVAL)) else []
    graph = Graph(
        n,
        edges,
        directed=directed,
        labels=labels,
        births=births,
        sides=sides,
        node_attributes=of_nodes,
        edge_attributes=of_edges,
        provenance=Provenance(notes=tuple(notes), direction_unstated=direction_unstated),
    )
    if times is not None and (keys or (times[1:] < times[:-1]).any()):
        keys.append(times)
    order = np.lexsort(keys) if keys else slice(None)
    if times is None:
        return graph.with_edges_at(order) if keys else graph
    return with_parts(graph.with_edges_at(order), times=times[order])


def graph_of_entries(
    shape: tuple[int, int],
    rows: Array,
    columns: Array,
    values: Array,
    *,
    directed: bool | None = None,
    bipartite: bool = False,
    labels: Labels | None = None,
) -> Graph:
    """Make an edge of each entry that is not zero.

    A symmetric matrix is undirected unless `directed` says otherwise. One that is not square is
    bipartite: its rows are one side and its columns the other.
    """
    if values.dtype.kind not in "biuf" or np.isnan(values).any():
        raise ValueError("an adjacency matrix must hold real numbers, none of them NaN")
    edges = np.column_stack([rows, columns])
    if not values.all():
        edges, values = edges[values != 0], values[values != 0]
    n, sides = shape[0], None
    if bipartite or shape[0] != shape[1]:
        n, directed = sum(shape), False
        edges, sides = edges + np.array([0, shape[0]]), np.arange(n) >= shape[0]
    elif directed is None:
        there, back = (edges[:, k].astype(np.int64) * n + edges[:, 1 - k] for k in (0, 1))
        one, other = np.argsort(there, kind="stable"), np.argsort(back, kind="stable")
        directed = bool((there[one] != back[other]).any() or (values[one] != values[other]).any())
        if not directed:
            edges, values = edges[there <= back], values[there <= back]
    weights = {} if (values == 1).all() else {"weight": values}
    return assemble(n, edges, directed=directed, labels=labels, sides=sides, of_edges=weights)


def graph_of_dense(matrix: Array, options: Options, **details: Any) -> Graph:
    """Make an edge of each cell that is neither zero nor NaN, as `graph_of_entries` does.

    Where (nearly) every pair has a value, as with correlations, ask which of them are edges.
    """
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"an adjacency matrix must hold real numbers; got {matrix.dtype}")
    n = len(matrix)
    rows, columns = np.nonzero((matrix != 0) & (matrix == matrix))
    values = matrix[rows, columns]
    sizes = np.abs(values[rows != columns].astype(np.float64))
    if n > 3 and matrix.shape == (n, n) and not details.get("bipartite") and len(sizes):
        correlations = sizes.max() <= 1 and (matrix.diagonal() == 1).all()
        full = len(sizes) >= n * (n - 1) * (0.5 if correlations else 0.95)
        if full and np.ptp(sizes) and options.threshold is None and options.density is None:
            strong = float(f"{np.quantile(sizes, 0.75):.2g}")
            raise question(
                "nearly every pair in the matrix has a value, as with correlations or distances, "
                "so it does not say which pairs are linked",
                {
                    f"link the pairs whose absolute value is at least {strong:g}, say": {
                        "threshold": strong
                    },
                    "link the strongest tenth of the pairs, say": {"density": 0.1},
                    "link every pair, with its value as weight": {"threshold": 0},
                },
            )
    return graph_of_entries(matrix.shape, rows, columns, values, **details)


def is_two_sided(column: Array | None, edges: Array) -> bool:
    """Whether a column of 0 and 1 puts the ends of every edge on different sides."""
    if column is None or column.dtype.kind not in "biuf" or not np.isin(column, (0, 1)).all():
        return False
    return bool((column[edges[:, 0]] != column[edges[:, 1]]).all())


def _is_clock(column: Array | None) -> bool:
    return column is not None and column.dtype.kind in "iufM" and bool((column == column).all())


def noted(graph: Graph, *notes: str, **record: Any) -> Graph:
    """Add sentences and facts to a graph's provenance."""
    before = graph.provenance
    return with_record(graph, replace(before, notes=(*before.notes, *notes), **record))


def require_declared(nodes: int, edges: int, file_size: int) -> None:
    """Refuse a header's counts before anything is allocated for them."""
    if nodes > MAX_UNLISTED_NODES + file_size:
        raise TooLargeError(
            f"it declares {nodes:,} nodes in {file_size:,} bytes; the limit is "
            f"{MAX_UNLISTED_NODES:,} more nodes than bytes"
        )
    if edges > file_size:
        raise ValueError(f"it declares {edges:,} edges, more than its {file_size:,} bytes can hold")
    require_graph_fits(4 * nodes, edges)  # A text label takes three times what its node does.


def require_attributes_fit(columns: int, rows: int) -> None:
    """Refuse attributes whose names are so many that their columns would not fit."""
    if columns > MAX_ATTRIBUTES:
        raise TooLargeError(f"it has {columns:,} attributes; the limit is {MAX_ATTRIBUTES:,}")
    require_memory(24 * columns * rows, f"a table of {columns:,} attributes")


def as_column(values: Sequence[Any]) -> Array:
    """Python values as the tightest array that keeps them. None beside numbers becomes NaN."""
    kinds = set(map(type, values))
    filled = kinds - {type(None)}
    if kinds and all(issubclass(kind, bool | np.bool_) for kind in kinds):
        return np.array(values, np.bool_)
    if filled and all(issubclass(k, int | float | np.number) and k is not bool for k in filled):
        whole = all(issubclass(kind, int | np.integer) for kind in kinds)
        try:
            return np.array(values, np.int64 if whole else np.float64)
        except (OverflowError, TypeError):
            pass
    elif filled and all(issubclass(kind, date | np.datetime64) for kind in filled):
        return np.array([_in_utc(value) for value in values], "datetime64[us]")
    return np.fromiter(values, object, len(values))


def _in_utc(value: Any) -> Any:
    if isinstance(value, datetime) and value.tzinfo is not None:
        return value.astimezone(UTC).replace(tzinfo=None)
    return value if value == value else None


def as_columns(records: Sequence[Mapping[Any, Any]]) -> dict[str, Array]:
    """One dictionary a node or edge as one array an attribute."""
    if not any(records):
        return {}
    names = dict.fromkeys(name for record in records for name in record)
    require_attributes_fit(len(names), len(records))
    return {name: as_column([record.get(name) for record in records]) for name in names}
