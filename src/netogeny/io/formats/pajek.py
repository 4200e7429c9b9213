"""Pajek: numbered vertices, then sections of edges, arcs, lists or a matrix."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from netogeny.core.export import BIRTH
from netogeny.core.graph import Graph
from netogeny.core.types import Array
from netogeny.io.assembly import assemble, is_two_sided, require_declared
from netogeny.io.formats.gml import without_entities
from netogeny.io.formats.lines import (
    integer_rows,
    listed_edges,
    numbered_lines,
    single_spaced,
    tokens_of,
    vertices,
)
from netogeny.io.formats.matrices import weights_of
from netogeny.io.options import Options, is_declined, shown
from netogeny.io.rows import escaping, field, naming, rows_of
from netogeny.io.tables.spelling import numbers
from netogeny.io.text import decode

_SECTIONS = ("edges", "arcs", "edgeslist", "arcslist", "matrix")
_EXTRAS = ("partition", "vector", "permutation", "cluster")
_START = (
    r"\[\s*([0-9]{1,15})[-,\d*\s]*\]"  # The first of the times in which a vertex or edge exists.
)
MAX_SECTIONS = 1000
"""The limit on the headings of a file."""


def read_pajek(data: bytes, options: Options) -> Graph:
    n, first_mode, labels, aside = -1, 0, np.empty(0, object), False
    notes: list[str] = []
    of_nodes: dict[str, Array] = {}
    found: list[pl.DataFrame] = []
    for line, title, body in _sections(decode(data)):
        kind, *counts = title[1:].lower().split() or [""]
        if n < 0 and (kind in ("network", *_EXTRAS) or aside):
            aside = kind != "network"  # A project file may hold other things before a network.
        elif kind == "vertices" and n < 0:
            if not counts or not all(re.fullmatch("[0-9]{1,30}", count) for count in counts):
                raise ValueError(f"line {line}: *Vertices needs a count; got {shown(title)}")
            n, first_mode = int(counts[0]), int(counts[1]) if len(counts) > 1 else 0
            require_declared(n, 0, len(data))
            labels, of_nodes = _vertices(_rows(body, line), n, first_mode, notes)
        elif kind in _SECTIONS and n >= 0:
            found.append(_section(kind, body, line, n, first_mode))
            if relation := re.search(r':\s*(\d+)\s*(?:"(.*)")?', title):
                found[-1] = found[-1].with_columns(relation=pl.lit(relation[2] or relation[1]))
        elif n >= 0 and kind in ("network", *_EXTRAS):
            notes.append(f"What follows the first network, from line {line}, was left out.")
            break
        else:
            raise ValueError(f"line {line}: {shown(title)} is no Pajek section that can come here")
    if n < 0:
        raise ValueError("a Pajek file needs a *Vertices line")
    rows = pl.concat(found or [_section("edges", "", 0, n, 0)], how="diagonal_relaxed")
    # Pajek writes both headings, whichever it uses.
    directed = rows["arc"].any() if len(rows) else bool(found) and title.lower().startswith("*arcs")
    if directed and options.directed is not False:
        back = rows.filter(~pl.col("arc"), pl.col("one") != pl.col("other"))
        rows = pl.concat([rows, back.with_columns(one="other", other="one")])
    edges = np.column_stack([rows["one"], rows["other"]])
    of_edges = {"weight": rows["weight"].to_numpy()} if (rows["weight"] != 1).any() else {}
    of_edges |= {"relation": rows["relation"].to_numpy()} if "relation" in rows else {}
    times = None
    if ("time" in rows or BIRTH in of_nodes) and not is_declined(options.time):
        # An edge with no times of its own arrives with its later end.
        times = of_nodes[BIRTH][edges].max(axis=1) if BIRTH in of_nodes else np.ones(len(rows), int)
        times = rows["time"].fill_null(pl.Series(times)).to_numpy() if "time" in rows else times
        notes.append("Edges are in the order of their starts.")
    sides = np.arange(n) >= first_mode
    return assemble(
        n,
        edges,
        directed=directed,
        labels=labels,
        sides=sides if first_mode and is_two_sided(sides, edges) else None,
        of_nodes=of_nodes,
        of_edges=of_edges,
        times=times,
        notes=notes,
    )


def _sections(text: str) -> Iterator[tuple[int, str, str]]:
    """The line number, heading and body of each section."""
    marks = re.finditer(r"\*.*", text)
    headings = [
        m for m in marks if not text[text.rfind("\n", 0, m.start()) + 1 : m.start()].strip()
    ]
    if len(headings) > MAX_SECTIONS:
        raise ValueError(f"it has {len(headings):,} sections; the limit is {MAX_SECTIONS:,}")
    line, counted = 1, 0
    for heading, stop in zip(headings, [*(m.start() for m in headings[1:]), None], strict=False):
        line, counted = line + text.count("\n", counted, heading.start()), heading.start()
        yield line, heading[0].strip(), text[heading.end() + 1 : stop]


def _rows(body: str, heading: int) -> pl.DataFrame:
    return numbered_lines(body, heading + 1).filter(pl.col("text") != "")


def _vertices(
    body: pl.DataFrame, n: int, first_mode: int, notes: list[str]
) -> tuple[Array, dict[str, Array]]:
    """The labels, and any coordinates and births."""
    number, quoted, rest = body["text"].str.splitn('"', 3).struct.unnest().get_columns()
    number = number.str.strip_chars_end()
    if rest.has_nulls() or number.cast(pl.Int64, strict=False).has_nulls():
        parts = body["text"].str.extract_groups(r'^(\S+)\s*(?:"([^"]*)"|(\S+))?(.*)')
        number, quoted, bare, rest = parts.struct.unnest().get_columns()
        quoted = quoted.fill_null(bare)
    places, of_nodes = vertices(number, body["line"].item, n), {}
    if (rest != "").any():
        x, y = rest.str.extract_groups(r"^\s+([-+.\d]\S*)\s+([-+.\d]\S*)").struct.unnest()
        for name, cells in (("x", x), ("y", y), (BIRTH, rest.str.extract(_START))):
            if cells.count():
                of_nodes[name] = np.full(n, 1 if name == BIRTH else np.nan)
                values = cells.cast(pl.Float64, strict=False)
                of_nodes[name][places] = values.fill_null(1 if name == BIRTH else np.nan)
    names = without_entities(quoted).replace("", None).fill_null(number)
    labels = pl.Series(np.arange(1, n + 1)).cast(pl.String)
    named = labels.clone().scatter(places, names)
    if not len(body) or named[:first_mode].n_unique() + named[first_mode:].n_unique() == n:
        return named.to_numpy(), of_nodes
    notes.append("Nodes are named by number, as their labels are not all different.")
    return labels.to_numpy(), of_nodes


def _section(kind: str, text: str, line: int, n: int, first_mode: int) -> pl.DataFrame:
    """A section's edges: their ends, weights and direction, and any times and relations."""

    def frame(ends: Array, weights: Any = 1, **more: pl.Series) -> pl.DataFrame:
        arcs = kind.startswith("arcs") or (kind == "matrix" and not first_mode)
        rows = pl.DataFrame(ends.astype(np.int64), ["one", "other"], orient="row")
        given = {name: cells for name, cells in more.items() if cells.count()}
        return rows.with_columns(weight=pl.lit(weights).cast(pl.Float64), arc=arcs, **given)

    if kind in ("edges", "arcs") and (plain := integer_rows(text.rstrip())):
        values, sizes = plain
        if sizes[0] in (2, 3) and (sizes == sizes[0]).all():
            columns = [pl.Series(values[k :: sizes[0]]) for k in range(sizes[0])]
            ends = [vertices(end, lambda row: line + 1 + row, n) for end in columns[:2]]
            return frame(np.column_stack(ends), *columns[2:])
    body = _rows(text, line)
    if kind in ("edges", "arcs"):
        more, cells = {}, body["text"]
        if ":" in text or "[" in text:
            more["relation"] = cells.str.extract(r"^(\d+):")
            more["time"] = cells.str.extract(_START).cast(pl.Int64, strict=False)
            cells = cells.str.replace(r"^\d+:\s*", "")
        one, other, third = single_spaced(cells).str.split_exact(" ", 2).struct.unnest()
        ends = [vertices(end, body["line"].item, n) for end in (one, other)]
        given = third.set(~third.str.contains(r"(?i)^([-+.\d]|inf$|nan$)").fill_null(False), None)
        weights = numbers(given, lambda row: f"line {body['line'][row]}", ".").fill_null(1)
        return frame(np.column_stack(ends), weights, **more)
    tokens, sizes = tokens_of(body)
    lines = body["line"].to_numpy().repeat(sizes)
    if kind == "matrix":
        shape = (first_mode, n - first_mode) if first_mode else (n, n)
        if len(tokens) != shape[0] * shape[1] or min(shape) < 0:
            raise ValueError(f"*Matrix needs {shape[0]} by {shape[1]} numbers; got {len(tokens)}")
        values = numbers(tokens, lambda row: f"line {lines[row]}", ".").fill_null(0).to_numpy()
        pairs = np.argwhere(values.reshape(shape)) + np.array([0, first_mode])
        return frame(pairs, pl.Series(values[values != 0]))
    return frame(listed_edges(vertices(tokens.str.strip_prefix("-"), lines.item, n), sizes))


def write_pajek(graph: Graph, stream: BinaryIO) -> None:
    # Other readers take a backslash for an escape only before these.
    risky = re.compile(r'["\n\r]|&(?=#?\w+;)|\\(?![^n\\])')
    escape = escaping(r'["\n\r&\\]', partial(risky.sub, lambda found: f"&#{ord(found[0])};"))
    nodes, (one, other) = np.arange(graph.n_nodes), graph.edges.T + 1
    stream.write(f"*Vertices {graph.n_nodes}\n".encode())
    stream.writelines(rows_of(nodes + 1, ' "', naming(graph, escape)(nodes), '"\n'))
    stream.write(b"*Arcs\n" if graph.directed else b"*Edges\n")
    weights = [] if (values := weights_of(graph)) is None else [" ", *field(values)]
    stream.writelines(rows_of(one, " ", other, *weights, "\n"))
