"""GML: keys and values, where a value may be a bracketed list of more."""

import html.entities
import re
from functools import partial
from typing import BinaryIO

import numpy as np
import polars as pl

from netogeny.core.export import edge_columns, has_repeats, node_columns
from netogeny.core.graph import Graph
from netogeny.core.types import Array, Bools
from netogeny.io.assembly import require_attributes_fit
from netogeny.io.formats.declared import declared_graph, kind_of
from netogeny.io.formats.gml_syntax import Records, parse
from netogeny.io.options import Options, shown
from netogeny.io.strings.numbering import all_differ, number_texts, spelled
from netogeny.io.strings.rows import Part, escaping, field, names_of, numerals, rows_of, texts_of
from netogeny.io.strings.texts import SIZE_BITS, Column, Texts, as_series, filled, rows_with
from netogeny.io.tables.spelling import typed
from netogeny.io.text import as_utf8

_UNSAFE = r"[^ !#-%'-~]"
_ENTITY = re.compile(r"&(#\d{1,7}|#x[0-9a-fA-F]{1,6}|\w+);")


def read_gml(data: bytes, options: Options) -> Graph:
    data = as_utf8(data)
    if not data.isascii():  # Text from a web page is indented with spaces that do not break.
        data = re.sub(rb'("[^"]*")|\xc2\xa0', lambda found: found[1] or b" ", data)
    graphs, node_records, edge_records, nested = parse(data)
    if graphs.size != 1:
        raise ValueError(f"it must hold one graph [ ... ]; got {graphs.size}")
    notes = ["Nested attributes other than x and y were left out."] * nested
    nodes = _columns(node_records, "node", ["id"], notes)
    edges = _columns(edge_records, "edge", ["source", "target"], notes)
    labels = None
    if "label" in nodes:
        names = _unquoted(nodes["label"])[0]
        names = Texts.of(without_entities(names)) if b"&" in data else names
        if not names.has_nulls() and all_differ(names):
            labels = spelled(names.compact())
            del nodes["label"]
        else:
            notes.append("Nodes are named by id, as their labels are not all there and different.")
    flags = graphs.values[rows_with(graphs.keys, "directed")].strings()
    return declared_graph(
        _ids(nodes.pop("id")),
        [_ids(edges.pop("source")), _ids(edges.pop("target"))],
        options,
        directed=any(flag.strip('"').lower() in ("1", "true") for flag in flags),
        labels=labels,
        of_nodes={key: _attribute(cells) for key, cells in nodes.items()},
        of_edges={key: _attribute(cells) for key, cells in edges.items()},
        notes=notes,
    )


def _columns(records: Records, kind: str, needed: list[str], notes: list[str]) -> dict[str, Texts]:
    """A column for each key of the nodes or the edges, and for each key that is `needed`."""
    [places], distinct = number_texts([records.keys])
    keys = [*dict.fromkeys([*distinct.strings(), *needed])]
    require_attributes_fit(len(keys), records.size)
    spans, cells = np.zeros((len(keys), records.size), np.int64), places * np.int64(records.size)
    cells += records.rows
    spans.ravel()[cells[::-1]] = records.values.spans[::-1]  # The first of a repeated key stays.
    if np.count_nonzero(spans) < len(cells):
        again = np.flatnonzero(spans.ravel()[cells] != records.values.spans)
        for place, first in zip(*np.unique(places[again], return_index=True), strict=True):
            if keys[place] in needed:
                row = records.rows[again[first]]
                raise ValueError(f"{kind} {row + 1} has more than one {keys[place]}")
            notes.append(f"Only the first {shown(keys[place])} of each {kind} was kept.")
    return {key: Texts(records.values.data, row) for key, row in zip(keys, spans, strict=True)}


def _ids(cells: Texts) -> Column:
    """An id is an integer, so that 01 and +1 are 1, unless it is in quotes."""
    if not (whole := cells.cast(pl.Int64, strict=False)).has_nulls():
        return whole
    return whole.cast(pl.String).fill_null(without_entities(_unquoted(cells)[0]))


def _unquoted(cells: Texts) -> tuple[Texts, Bools]:
    """The values without their quotes, and which of them had quotes."""
    quoted = (cells.data.take(cells.starts) == ord('"')) & filled(cells)
    inside = (cells.spans + (1 << SIZE_BITS) - 2) * (cells.sizes > 2)  # A byte later, two shorter.
    return Texts(cells.data, np.where(quoted, inside, cells.spans)), quoted


def without_entities(texts: Column) -> pl.Series:
    """Turn ``&amp;`` and ``&#233;`` into the characters that they stand for."""
    cells = as_series(texts)
    coded = cells.str.contains("&", literal=True).arg_true()
    plain = [_ENTITY.sub(_character, cell) for cell in cells.gather(coded)]
    return cells.clone().scatter(coded, plain) if plain else cells


def _character(entity: re.Match[str]) -> str:
    if entity[1][1:].isdecimal() and entity[1][0] == "#" and 0 < int(entity[1][1:]) < 160:
        return chr(int(entity[1][1:]))  # HTML would drop or remap the control characters.
    named = html.entities.html5.get(f"{entity[1]};", entity[0])
    return html.unescape(entity[0]) if entity[1][0] == "#" else named


def _attribute(cells: Texts) -> Array:
    """NetworkX quotes integers past 32 bits, so a column is text only if all of it is quoted."""
    inside, quoted = _unquoted(cells)
    if not quoted.any():
        return typed(cells, ".")
    texts = without_entities(inside).set(pl.Series(quoted & ~filled(inside)), "")
    return texts.to_numpy() if (quoted == filled(cells)).all() else typed(texts, ".")


def write_gml(graph: Graph, stream: BinaryIO) -> None:
    """Write one key a line, as NetworKit needs."""
    multigraph = "  multigraph 1\n" * has_repeats(graph)
    stream.write(f"graph [\n  directed {graph.directed:d}\n{multigraph}".encode())
    ids = numerals(0, graph.n_nodes)
    names = ids if graph.labels is None else names_of(graph, _escape)
    own: dict[str, list[Part]] = {"id": [ids], "label": ['"', names, '"']}
    ends: dict[str, list[Part]] = {
        "source": [ids[graph.edges[:, 0]]],
        "target": [ids[graph.edges[:, 1]]],
    }
    for kind, fixed, rest in (("node", own, node_columns), ("edge", ends, edge_columns)):
        keys = {*fixed}
        parts = [part for key, value in fixed.items() for part in (f"    {key} ", *value, "\n")]
        for name, values in rest(graph).items():
            key = re.sub(r"^(?![A-Za-z])", "x", re.sub(r"\W", "_", str(name), flags=re.A))
            while key in keys:
                key += "_"
            keys.add(key)
            parts += _line(key, values)
        stream.writelines(rows_of(f"  {kind} [\n", *parts, "  ]\n"))
    stream.write(b"]\n")


def _line(key: str, values: Array) -> list[Part]:
    """GML has no truth values, and needs a point in every real number."""
    if (kind := kind_of(values)) == "string":
        return field(values, _escape, f'    {key} "\0"\n')
    texts = texts_of(values)
    if kind != "long":
        words = {"true": "1", "false": "0", "inf": "+INF", "-inf": "-INF"}
        texts = texts.replace(words).str.replace(r"^(-?\d+)e", "${1}.0e")
    return field(texts, form=f"    {key} \0\n")


def _entity(character: re.Match[str]) -> str:
    """GML is ASCII. igraph and graph-tool know entities by name only."""
    return {'"': "&quot;", "&": "&amp;"}.get(character[0]) or f"&#{ord(character[0])};"


_escape = escaping(_UNSAFE, partial(re.sub, _UNSAFE, _entity))
