"""Matrix Market, and an adjacency matrix written as a table."""

import io
import re
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from netogeny.core.errors import TooLargeError
from netogeny.core.export import distinct_names
from netogeny.core.graph import Graph
from netogeny.core.limits import require_memory
from netogeny.core.types import Array
from netogeny.io.assembly import graph_of_dense, graph_of_entries, require_declared
from netogeny.io.formats.tables_out import header_row, quoting
from netogeny.io.options import Options, shown
from netogeny.io.strings.numbering import spelled
from netogeny.io.strings.rows import field, numerals, rows_of, texts_of
from netogeny.io.tables.cells import MAX_COLUMNS
from netogeny.io.text import decode


def read_mtx(data: bytes, options: Options) -> Graph:
    from scipy.io import mmread

    text = decode(data).lstrip()
    head = re.match(
        r"(?i)%%?MatrixMarket\s+matrix\s+(coordinate|array)\s+(\w+)\s+([\w-]+).*\n"
        r"(?:[ \t]*+(?:%.*)?\n)*+[ \t]*([0-9]{1,30})[ \t]+([0-9]{1,30})[ \t]*([0-9]{0,30})[ \t]*$",
        text,
        re.M,
    )
    if head is None:
        raise ValueError("Matrix Market begins with a %%MatrixMarket line, then the matrix's size")
    storage, kind, symmetry = (word.lower() for word in head.groups()[:3])
    shape = int(head[4]), int(head[5])
    listed = storage == "coordinate"
    two_sided = bool(options.bipartite) or shape[0] != shape[1]
    require_declared(
        sum(shape) if two_sided else shape[0],
        int(head[6] or 0) if listed else shape[0] * shape[1] // 2,
        len(data),
    )
    if symmetry != "general" and shape[0] != shape[1]:
        raise ValueError(f"a {symmetry} matrix must be square; got {shape[0]} by {shape[1]}")
    if strays := text[head.end() :].encode().translate(None, b"-+0123456789.eE \t\n").decode():
        line = text.count("\n", 0, text.index(strays[0], head.end())) + 1
        raise ValueError(f"line {line}: {shown(strays[0])} is no part of a Matrix Market number")
    if not listed:  # SciPy's reader can crash on an array that is not of its stated size.
        triangle = shape[0] * (shape[0] + (-1 if symmetry == "skew-symmetric" else 1)) // 2
        wanted = shape[0] * shape[1] if symmetry == "general" else triangle
        if (count := len(text[head.end() :].split())) != wanted or not count:
            raise ValueError(f"a {shape[0]} by {shape[1]} array cannot have {count:,} numbers")
    if kind == "integer" and any(text.find(mark, head.end()) >= 0 for mark in ".eE"):
        kind = "real"  # SciPy would cut the fractions off.
    # Read as general, a symmetric list gives each edge once and in the order of the file.
    half = listed and symmetry in ("symmetric", "hermitian") and not options.bipartite
    banner = f"%%MatrixMarket matrix {storage} {kind} {'general' if half else symmetry}"
    padding = "%\n" * text.count("\n", 0, head.start(4))
    try:
        whole = f"{banner}{padding[1:]}{text[head.start(4) :].rstrip()}\n"
        matrix = mmread(io.BytesIO(whole.encode()), spmatrix=False)
    except (OverflowError, RuntimeError) as error:
        raise ValueError(str(error)) from None
    labels = np.concatenate([np.arange(1, size + 1) for size in shape[: 1 + two_sided]])
    details: dict[str, Any] = {"bipartite": two_sided, "labels": spelled(labels)}
    if not listed:
        return graph_of_dense(matrix, options, **details)
    stated = False if half else True if "% kind: directed" in head[0] else None
    rows, columns = matrix.coords
    return graph_of_entries(shape, rows, columns, matrix.data, directed=stated, **details)


def weights_of(graph: Graph) -> Array | None:
    """The weights, where every edge has a finite one other than 0, as a matrix needs."""
    values = graph.edge_attributes.get("weight")
    usable = values is not None and values.dtype.kind in "iuf" and np.isfinite(values).all()
    return values if usable and np.all(values) else None


def write_mtx(graph: Graph, stream: BinaryIO) -> None:
    weights = weights_of(graph)
    kind = "pattern" if weights is None else "real" if weights.dtype.kind == "f" else "integer"
    symmetry = "general\n% kind: directed graph" if graph.directed else "symmetric"
    size = f"{graph.n_nodes} {graph.n_nodes} {graph.n_edges}"
    stream.write(f"%%MatrixMarket matrix coordinate {kind} {symmetry}\n{size}\n".encode())
    one, other = graph.edges.T
    if not graph.directed:  # A symmetric matrix lists its lower triangle.
        one, other = np.maximum(one, other), np.minimum(one, other)
    values = [] if weights is None else [" ", *field(weights)]
    numbers = numerals(1, graph.n_nodes)
    stream.writelines(rows_of(numbers[one], " ", numbers[other], *values, "\n"))


def write_matrix(graph: Graph, stream: BinaryIO) -> None:
    if graph.n_nodes >= MAX_COLUMNS:
        raise TooLargeError(f"a matrix may have {MAX_COLUMNS - 1:,} nodes; got {graph.n_nodes:,}")
    require_memory(24 * graph.n_nodes**2, "the matrix")
    names = texts_of(distinct_names(graph))
    matrix = graph.to_scipy(weight=None if weights_of(graph) is None else "weight").toarray()
    if graph.directed and np.array_equal(matrix, matrix.T):
        stream.write(b"# Directed graph\n")
    stream.write(header_row(["", *names.to_list()], ",").encode())
    cells = pl.DataFrame(matrix, orient="row").insert_column(0, quoting(",")(names).alias(""))
    for part in cells.iter_slices(2**20 // cells.width + 1):
        stream.write(part.write_csv(include_header=False, quote_style="never").encode())
