"""Write a network in any format, whole or not at all."""

import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
import polars as pl

from netogeny.core.checks import OneOf
from netogeny.core.export import has_repeats
from netogeny.core.files import PathLike, require_writable, whole_file
from netogeny.core.graph import Graph
from netogeny.core.phrases import counted, listed
from netogeny.core.types import GraphLike
from netogeny.io.convert import as_graph
from netogeny.io.formats import FORMATS, WRITTEN, format_with
from netogeny.io.formats.matrices import weights_of
from netogeny.io.formats.tables_out import write_delimited, write_parquet_table
from netogeny.io.options import blaming, option
from netogeny.io.strings.rows import texts_of
from netogeny.io.text import COMPRESSORS, extension

_TABLE_FORMATS = {"csv": ",", "tsv": "\t", "edgelist": " ", "parquet": "", "excel": ""}
_READ_ONLY = (".xls", ".xlsm", ".ods")


class LossWarning(UserWarning):
    """The format of a file cannot hold all of the graph that was written to it."""


def write(
    graph: GraphLike,
    path: PathLike | BinaryIO,
    *,
    format: str | None = None,
    nodes: PathLike | None = None,
) -> None:
    """Write a graph in the format of the path's extension, whole or not at all.

    GraphML, GEXF, GML, JSON and Excel hold everything. Takes O(n + E) time, or O(n^2) for
    ``matrix``.

    Parameters
    ----------
    graph : GraphLike
        The network, with its loops, repeats, direction and attributes.
    path : path or binary stream
        A file, a stream, or ``-`` for standard output. A further ``.gz``, ``.bz2`` or ``.xz``
        compresses it.
    format : str, optional
        A format of `read` other than ``sif``, ``dl`` and ``dimacs``. With no extension, the
        default is ``edgelist``.
    nodes : path, optional
        A second file, for a table of all the nodes and their attributes.

    Warns
    -----
    LossWarning
        If the format cannot hold all of this graph. The message says what is lost.

    See Also
    --------
    read : Read any of these formats.

    Examples
    --------
    >>> from io import BytesIO
    >>> write([("ann", "bo"), ("bo", "=1+1")], stream := BytesIO(), format="csv")
    >>> stream.getvalue().decode().splitlines()
    ['Source,Target', 'ann,bo', "bo,'=1+1"]
    """
    if loss := save(as_graph(graph), path, format, nodes):
        warnings.warn(loss, LossWarning, stacklevel=2)


def save(graph: Graph, path: Any, format: str | None, nodes: PathLike | None) -> str | None:
    """Write a graph, and give a sentence on what was lost if anything was."""
    format = format_for(path, format)
    if nodes and not hasattr(path, "write") and Path(nodes).resolve() == Path(path).resolve():
        raise ValueError(f"the nodes need a file of their own; got {nodes} twice")
    if nodes is not None:
        require_writable(nodes)
    with _opened(path) as stream:
        with blaming(f"cannot write {FORMATS[format].title}"):
            _require_spellable(graph, format)
            FORMATS[format].function("write", format)(graph, stream)
        if nodes is not None:
            write_table(graph.to_polars(nodes=True), nodes)
    kept = FORMATS[format].keeps
    if nodes is not None:
        kept |= {"isolated nodes", "node attributes", "sides"}
    if lost := _lost(graph, kept):
        title = FORMATS[format].title
        return f"Written as {title}, the graph loses {listed(lost)}. GraphML keeps everything."
    return None


def format_for(path: Any, format: str | None) -> str:
    """The format to write, which is never guessed from an unknown extension."""
    if format is not None:
        return OneOf(WRITTEN)("format", format)
    suffix = "" if hasattr(path, "write") else extension(str(path))
    found = format_with(suffix) if suffix else "edgelist"
    if found not in WRITTEN or suffix in _READ_ONLY:
        usual = ", ".join(FORMATS[name].extensions[0] for name in WRITTEN)
        raise ValueError(
            f"the extension must be one of {usual}; got {suffix!r}. Or give {option('format')}"
        )
    return str(found)


@contextmanager
def _opened(path: Any) -> Iterator[BinaryIO]:
    if isinstance(path, io.TextIOBase):
        raise ValueError("a stream must be binary, as open(path, 'wb') and BytesIO are")
    if hasattr(path, "write"):
        yield path
    elif path == "-":
        sys.stdout.flush()
        # Where Python runs unbuffered, a bare write may stop part way without an error.
        out = io.BufferedWriter(cast(Any, sys.stdout.buffer))
        try:
            yield out
        finally:
            out.detach().flush()
    else:
        with whole_file(Path(path).expanduser()) as stream:
            suffix = Path(path).suffix.lower()
            if suffix not in COMPRESSORS:
                yield stream
                return
            # With no name or date in it, the same graph gives the same gzip file.
            gzip = COMPRESSORS[".gz"].GzipFile
            packer = (
                gzip("", "wb", 3, stream, 0)
                if suffix == ".gz"
                else COMPRESSORS[suffix].open(stream, "wb")
            )
            with packer:
                yield packer


def write_table(frame: pl.DataFrame, path: PathLike) -> None:
    """Write any table, whole or not at all, so that its text stays text in a spreadsheet."""
    kind = OneOf(_TABLE_FORMATS)("the format of a table", format_for(path, None))
    with _opened(path) as stream:
        if kind == "parquet":
            write_parquet_table(frame, stream)
        elif kind == "excel":
            from netogeny.io.formats.excel import write_sheets

            write_sheets({"Table": frame}, stream)
        else:
            write_delimited(frame, stream, _TABLE_FORMATS[kind])


def _require_spellable(graph: Graph, format: str) -> None:
    """Refuse labels that would come back as other nodes."""
    if graph.labels is None or "labels" not in FORMATS[format].keeps:
        return
    texts, labels = texts_of(graph.labels).to_list(), graph.labels.tolist()
    if texts != labels and len(set(texts)) < len(set(labels)):
        raise ValueError("two different labels, such as 1 and '1', have the same text")
    coded = format in ("gml", "graphml", "gexf", "pajek", "parquet", "json")
    if not all(texts) or "\0" in (text := "".join(texts)) or ("\r" in text and not coded):
        raise ValueError("a label is empty, or holds a NUL or a carriage return")


def _lost(graph: Graph, kept: frozenset[str]) -> list[str]:
    """What the graph has and a format does not keep, in words."""

    def named(what: str, names: list[str]) -> Any:
        return names and f"the {what}{'s' * (len(names) > 1)} {listed([*map(repr, names)])}"

    def alone() -> Any:
        count = int(np.count_nonzero(graph.degrees == 0))
        return count and counted(count, "isolated node")

    def renamed() -> bool:
        labels = () if graph.labels is None else graph.labels
        return any(str(label) != str(k) for k, label in enumerate(labels, 1))

    def repeats() -> bool:
        if "direction" in kept:
            return has_repeats(graph)
        return len(graph.adjacency.indices) < 2 * graph.n_edges  # A simple graph loses loops too.

    weighted = "weights" in kept and weights_of(graph) is not None
    others = [name for name in graph.edge_attributes if not (weighted and name == "weight")]
    losses = {
        "isolated nodes": alone,
        "labels": lambda: renamed() and "its labels",
        "direction": lambda: graph.directed and "direction",
        "repeats": lambda: repeats() and "loops or repeated edges",
        "times": lambda: graph.times is not None and "its times",
        "order": lambda: graph.births is not None and "the order of arrival",
        "sides": lambda: graph.sides is not None and "its two sides",
        "edge attributes": lambda: named("edge attribute", others),
        "node attributes": lambda: named("node attribute", [*graph.node_attributes]),
    }
    return [words for part, loss in losses.items() if part not in kept and (words := loss())]
