"""Writing edge lists and other tables: delimited text and Parquet."""

import io
import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from netogeny.core.export import distinct_names, edge_columns, joined
from netogeny.core.graph import Graph
from netogeny.io.formats.declared import kind_of
from netogeny.io.options import shown
from netogeny.io.strings.rows import Escape, Part, escaping, field, names_of, rows_of, texts_of
from netogeny.io.tables.edges import ISOLATED
from netogeny.io.tables.spelling import MISSING

_IDS_A_LINE = 1000  # Isolated nodes in one comment, so that no line grows without end.
_FORMULA = r"'*[=+\-@\t\r]"  # What a spreadsheet would run. Readers take the apostrophe off.
_ENDS = ("source", "target")
_TEXTS = (pl.String, pl.Categorical, pl.Enum)


def edge_frame(graph: Graph) -> pl.DataFrame:
    return graph.to_polars().with_columns(**_direction(graph))


def _direction(graph: Graph) -> dict[str, pl.Series]:
    """The column in which Gephi looks for direction, if the edges have one."""
    if not graph.directed or "type" in (str(name).lower() for name in graph.edge_attributes):
        return {}
    return {"Type": pl.repeat("Directed", graph.n_edges, dtype=pl.String, eager=True)}


def end_names(graph: Graph) -> dict[str, str]:
    """Name the ends as Gephi does, in a case that no row or other column shares."""
    labels = set() if graph.labels is None else set(graph.labels.tolist())
    for case in (str.title, str.lower, str.upper):
        names = {name: case(name) for name in _ENDS}
        if names["source"] not in labels and graph.edge_attributes.keys().isdisjoint(
            names.values()
        ):
            return names
    return {name: name for name in _ENDS}


def write_parquet(graph: Graph, stream: BinaryIO) -> None:
    write_parquet_table(edge_frame(graph), stream)


def write_parquet_table(frame: pl.DataFrame, stream: BinaryIO) -> None:
    """Write through memory, as Polars would report a full disk in an error of its own."""
    frame.write_parquet(buffer := io.BytesIO())
    stream.write(buffer.getbuffer())


def write_csv(graph: Graph, stream: BinaryIO, separator: str = ",") -> None:
    ends = dict.fromkeys(end_names(graph).values(), graph.edges)
    columns = joined(ends, edge_columns(graph)) | _direction(graph)
    stream.write(header_row(columns, separator).encode())
    _write_edges(graph, [*columns.values()][2:], stream, separator)


def write_tsv(graph: Graph, stream: BinaryIO) -> None:
    write_csv(graph, stream, "\t")


def write_edgelist(graph: Graph, stream: BinaryIO) -> None:
    """Write bare rows. What else there is to say goes in comments, which other programs skip."""
    comments = ["# Directed graph\n"] if graph.directed else []
    alone = (
        [] if graph.degrees.all() else texts_of(distinct_names(graph)[graph.degrees == 0]).to_list()
    )
    for start in range(0, len(alone), _IDS_A_LINE):
        ids = (i if i.isalnum() else json.dumps(i) for i in alone[start : start + _IDS_A_LINE])
        comments.append(f"{ISOLATED} {' '.join(ids)}\n")
    columns = joined(dict.fromkeys(_ENDS, graph.edges), edge_columns(graph))
    # Where the first rows or the last have words, a reader could take them for a header or a note.
    # It could also take a first edge for the numbers of nodes and edges.
    outer = np.append(graph.edges[:100, 0], graph.edges[-1:])
    some = texts_of(graph.names[outer]).to_list()
    counts = graph.n_edges and str(graph.names[graph.edges[0, 1]]) == str(graph.n_edges - 1)
    if len(columns) > 2 or not all(map(str.isdecimal, some)) or counts:
        comments.append(f"# {header_row(columns, ' ')}")
    stream.write("".join(comments).encode())
    _write_edges(graph, [*columns.values()][2:], stream, " ")


def _write_edges(graph: Graph, others: list[Any], stream: BinaryIO, separator: str) -> None:
    names = names_of(graph, quoting(separator))
    source, target = (names[end] for end in graph.edges.T)
    stream.writelines(rows_of(source, separator, target, *_fields(others, separator), "\n"))


def write_delimited(frame: pl.DataFrame, stream: BinaryIO, separator: str) -> None:
    stream.write(header_row(frame.columns, separator).encode())
    if frame.width:
        stream.writelines(rows_of(*_fields(frame.get_columns(), separator)[1:], "\n"))


def header_row(names: Iterable[Any], separator: str) -> str:
    return separator.join(quoting(separator)(pl.Series([*map(str, names)], dtype=pl.String))) + "\n"


def _fields(columns: list[Any], separator: str) -> list[Part]:
    """Each column after a separator."""
    parts: list[Part] = []
    for values in columns:
        worded = (
            values.dtype in _TEXTS if isinstance(values, pl.Series) else kind_of(values) == "string"
        )
        escape = quoting(separator) if worded else None
        parts += [separator, *field(values, escape, missing='""' if separator == " " else "")]
    return parts


@cache
def quoting(separator: str) -> Escape:
    """Quote text that a reader could take for anything else, and disarm formulas."""
    spaces = r"\s" if separator == " " else r"^\s|\s$|[\t\n\r]"
    awkward = re.compile(rf'{spaces}|[,;|"\x1a]|^[#%{{\ufeff]').search
    formula = re.compile(rf"(?!-\d+(\.\d+)?\Z){_FORMULA}").match

    def spell(text: str) -> str:
        if "\0" in text:
            raise ValueError(f"text cannot hold a NUL; got {shown(text)}")
        if separator != " " and formula(text):
            text = f"'{text}"
        return '"' + text.replace('"', '""') + '"' if awkward(text) else text

    escape = escaping(r"[^0-9A-Za-z_.:]", spell)
    gaps = {mark: f'"{mark}"' for mark in MISSING if mark or separator == " "}
    return lambda texts: escape(texts).replace(gaps)
