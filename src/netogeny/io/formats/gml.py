"""GML: keys and values, where a value may be a bracketed list of more."""

import html.entities
import re
from contextlib import suppress
from functools import partial
from typing import BinaryIO

import numpy as np
import polars as pl

from netogeny.core.export import edge_columns, has_repeats, node_columns
from netogeny.core.graph import Graph
from netogeny.core.limits import require_memory
from netogeny.core.types import Array
from netogeny.io.assembly import require_attributes_fit
from netogeny.io.formats.declared import declared_graph, kind_of
from netogeny.io.formats.runs import Run, lift, put_back
from netogeny.io.options import Options, shown
from netogeny.io.rows import Part, escaping, field, naming, rows_of, texts_of
from netogeny.io.tables.spelling import first, typed
from netogeny.io.text import decode

_TOKEN = r'"[^"]*"?|#[^\n]*|[\[\]]|[^\s\[\]"]+'
_ELEMENT = rb'\w+\s*\[\n(?:[ \t]*\w+ (?:"[^"\n]*"|[^\s"\[\]#]+)\n)+\s*\]\s*'
_VALUE = rb'(\n[ \t]*\w+ "?)[^"\n]*'
_UNSAFE = r"[^ !#-%'-~]"
_BYTES_PER_TOKEN = 60  # An estimate: its cell, and its entries in the masks and depths of `_pairs`.
_ENTITY = re.compile(r"&(#\d{1,7}|#x[0-9a-fA-F]{1,6}|\w+);")


def read_gml(data: bytes, options: Options) -> Graph:
    text = decode(data)
    del data
    rest, runs = lift(text.encode(), rb"%b\s*\[", _ELEMENT, _VALUE)
    if runs:
        with suppress(ValueError):  # Faults are placed by reading it all.
            return _graph(rest.decode(), runs, options)
    return _graph(text, {}, options)


def _graph(text: str, runs: dict[str, Run], options: Options) -> Graph:
    keys, values, depth, opens = _pairs(text)
    graphs = np.flatnonzero((depth == 0) & opens & (keys == "graph").to_numpy())
    if len(graphs) != 1:
        raise ValueError(f"it must hold one graph [ ... ]; got {len(graphs)}")
    places = np.arange(len(keys))
    inside = np.maximum.accumulate(np.where(depth == 0, places, 0)) == graphs[0]
    owner = np.maximum.accumulate(np.where(depth == 1, places, 0))

    def records(kind: str) -> tuple[int, dict[str, pl.Series]]:
        """How many nodes or edges there are, and a column for each of their keys."""
        starts = inside & (depth == 1) & opens & (keys == kind).to_numpy()
        count, mine = int(starts.sum()), starts[owner] & (depth == 2) & ~opens
        if kind == "node" and (depth > 2).any():  # Of what is nested, the coordinates are kept.
            parent = keys.gather(np.maximum.accumulate(np.where(depth == 2, places, 0)))
            placed = ((parent == "graphics") & keys.is_in(["x", "y"])).to_numpy()
            mine |= starts[owner] & (depth == 3) & ~opens & placed
        rows = pl.Series(np.cumsum(starts)[mine] - 1)
        frame = pl.DataFrame({"key": keys, "value": values}).filter(mine).with_columns(row=rows)
        require_attributes_fit(frame["key"].n_unique(), count)
        columns = {}
        for (key,), part in frame.partition_by("key", as_dict=True).items():
            if (again := first(part["row"].diff() == 0)) is not None:
                if key in ("id", "source", "target"):
                    raise ValueError(f"{kind} {part['row'][again] + 1} has more than one {key}")
                notes.append(f"Only the first {shown(key)} of each {kind} was kept.")
                part = part.unique("row", keep="first", maintain_order=True)
            cells = part["value"]
            if len(cells) < count:
                cells = pl.repeat(None, count, dtype=pl.String, eager=True).scatter(
                    part["row"], cells
                )
            columns[str(key)] = cells
        return _with_run(columns, run) if (run := runs.get(kind)) else (count, columns)

    def taken(columns: dict[str, pl.Series], key: str, count: int) -> pl.Series:
        """An id is an integer, so that 01 and +1 are 1, unless it is in quotes."""
        if (cells := columns.pop(key, None)) is None:
            return pl.repeat(None, count, dtype=pl.String, eager=True)
        whole = cells.cast(pl.Int64, strict=False)
        return _unquoted(whole.cast(pl.String).fill_null(cells)) if whole.has_nulls() else whole

    notes = (
        ["Nested attributes other than x and y were left out."]
        if (inside & (depth > 2)).any()
        else []
    )
    (n, nodes), (m, edges) = records("node"), records("edge")
    ids, labels = taken(nodes, "id", n), None
    if "label" in nodes:
        names = _unquoted(nodes["label"])
        if names.replace("", None).drop_nulls().n_unique() == n:
            labels = names.to_numpy()
            del nodes["label"]
        else:
            notes.append("Nodes are named by id, as their labels are not all there and different.")
    flags = values.filter(inside & (depth == 1) & (keys == "directed").to_numpy())
    return declared_graph(
        ids,
        [taken(edges, "source", m), taken(edges, "target", m)],
        options,
        directed=bool(_unquoted(flags).str.to_lowercase().is_in(["1", "true"]).any()),
        labels=labels,
        of_nodes={key: _attribute(cells) for key, cells in nodes.items()},
        of_edges={key: _attribute(cells) for key, cells in edges.items()},
        notes=notes,
    )


def _with_run(columns: dict[str, pl.Series], run: Run) -> tuple[int, dict[str, pl.Series]]:
    """The records with their run put back, if it began at the first and each value is a token."""
    firsts, tokens = {cells[0] for cells in columns.values()}, {}
    for mark, cells in run.items():
        if f'"{mark}"' in firsts:
            tokens[f'"{mark}"'] = '"' + cells + '"'
        elif mark in firsts and _are_tokens(cells):
            tokens[mark] = cells
        else:
            raise ValueError("the run is no list of records")
    require_attributes_fit(len(columns), len(cells))
    columns = {key: put_back(cells, tokens) for key, cells in columns.items()}
    return max(map(len, columns.values())), columns


def _are_tokens(cells: pl.Series) -> bool:
    whole = not cells.cast(pl.Int64, strict=False).has_nulls()  # The usual case, and quick to see.
    return whole or not cells.str.contains(r"^$|[\s\[\]#]").any()


def _pairs(text: str) -> tuple[pl.Series, pl.Series, Array, Array]:
    """Every key, its value, its depth and whether it opens a list, with no recursion.

    Once the closing brackets are set aside, keys and values alternate.
    """
    if len(text) > 2**22:
        require_memory(
            _BYTES_PER_TOKEN * pl.Series([text]).str.count_matches(_TOKEN)[0], "reading it"
        )
    tokens = pl.Series([text]).str.extract_all(_TOKEN).explode().drop_nulls()
    if "#" in text:
        tokens = tokens.filter(~tokens.str.starts_with("#"))
    opens, closes = (tokens == "[").to_numpy(), (tokens == "]").to_numpy()
    depth = np.cumsum(opens.astype(np.int32) - closes, dtype=np.int32)
    at_key = ~closes & (np.cumsum(~closes, dtype=np.int32) % 2 == 1)
    keys = tokens.filter(at_key)
    distinct = keys.unique()
    bad = distinct.filter(~distinct.str.contains(r"^[^\W\d]"))
    wrong = (depth < 0) | (at_key & np.append(closes[1:], True))
    if len(bad) or wrong.any():
        place = int((wrong | (at_key & tokens.is_in(bad.implode()).to_numpy())).argmax())
        spans = (found for found in re.finditer(_TOKEN, text) if found[0][0] != "#")
        start = next((found.start() for k, found in enumerate(spans) if k == place), len(text))
        line = text.count("\n", 0, start) + 1
        raise ValueError(f"line {line}: GML needs a key and its value; got {shown(tokens[place])}")
    if len(depth) and depth[-1]:
        raise ValueError("it is cut short: a [ or a quote is never closed")
    at_value = ~closes & ~at_key
    return keys, tokens.filter(at_value), depth[at_key], opens[at_value]


def _unquoted(cells: pl.Series) -> pl.Series:
    return (
        without_entities(cells.str.strip_chars('"')) if cells.str.starts_with('"').any() else cells
    )


def without_entities(cells: pl.Series) -> pl.Series:
    """Turn ``&amp;`` and ``&#233;`` into the characters that they stand for."""
    coded = cells.str.contains("&", literal=True).arg_true()
    plain = [_ENTITY.sub(_character, cell) for cell in cells.gather(coded)]
    return cells.scatter(coded, plain) if plain else cells


def _character(entity: re.Match[str]) -> str:
    if entity[1][1:].isdecimal() and entity[1][0] == "#" and 0 < int(entity[1][1:]) < 160:
        return chr(int(entity[1][1:]))  # HTML would drop or remap the control characters.
    named = html.entities.html5.get(f"{entity[1]};", entity[0])
    return html.unescape(entity[0]) if entity[1][0] == "#" else named


def _attribute(cells: pl.Series) -> Array:
    """NetworkX quotes integers past 32 bits, so a column is text only if all of it is quoted."""
    texts = _unquoted(cells)
    return texts.to_numpy() if cells.str.starts_with('"').all() else typed(texts, ".")


def write_gml(graph: Graph, stream: BinaryIO) -> None:
    """Write one key a line, as NetworKit needs."""
    multigraph = "  multigraph 1\n" * has_repeats(graph)
    stream.write(f"graph [\n  directed {graph.directed:d}\n{multigraph}".encode())
    nodes, (source, target) = np.arange(graph.n_nodes), graph.edges.T
    own: dict[str, list[Part]] = {"id": [nodes], "label": ['"', naming(graph, _escape)(nodes), '"']}
    ends: dict[str, list[Part]] = {"source": [source], "target": [target]}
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
