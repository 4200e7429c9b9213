"""Pajek: numbered vertices, then sections of edges, arcs, lists or a matrix."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import polars as pl

from netogeny.core.edge_list import Labels
from netogeny.core.export import BIRTH
from netogeny.core.graph import Graph
from netogeny.core.types import Array
from netogeny.io.assembly import assemble, is_two_sided, require_declared
from netogeny.io.formats.gml import without_entities
from netogeny.io.formats.lines import listed_edges, place_of_field, uncommented, vertices
from netogeny.io.formats.matrices import weights_of
from netogeny.io.options import Options, is_declined, shown
from netogeny.io.strings.lines import Lines, Quoting, cleaned
from netogeny.io.strings.numbering import all_differ, spelled
from netogeny.io.strings.rows import escaping, field, names_of, numerals, rows_of
from netogeny.io.strings.texts import Texts, chained, filled
from netogeny.io.tables.spelling import numbers
from netogeny.io.text import as_utf8

_SECTIONS = ("edges", "arcs", "edgeslist", "arcslist", "matrix")
_EXTRAS = ("partition", "vector", "permutation", "cluster")
# The first of the times in which a vertex or an edge exists, as in [3-5,9].
_START = r"\[\s*([0-9]{1,15})[-,\d*\s]*\]"
MAX_SECTIONS = 1000
"""The limit on the headings of a file."""


class _Section(NamedTuple):
    """Edges with the `columns` ``weight``, ``relation`` and ``time``, where any have them."""

    edges: Array
    arcs: bool
    columns: dict[str, Array]


def read_pajek(data: bytes, options: Options) -> Graph:
    n, first_mode, aside = -1, 0, False
    notes: list[str] = []
    found: list[_Section] = []
    for line, title, body in _sections(as_utf8(data)):
        kind, *counts = title[1:].lower().split() or [""]
        if n < 0 and (kind in ("network", *_EXTRAS) or aside):
            aside = kind != "network"  # A project file may hold other things before a network.
        elif kind == "vertices" and n < 0:
            if not counts or not all(re.fullmatch("[0-9]{1,30}", count) for count in counts):
                raise ValueError(f"line {line}: *Vertices needs a count; got {shown(title)}")
            n, first_mode = int(counts[0]), int(counts[1]) if len(counts) > 1 else 0
            require_declared(n, 0, len(data))
            labels, of_nodes = _vertices(body, line, n, first_mode, notes)
        elif kind in _SECTIONS and n >= 0:
            edges, columns = _edges(kind, body, line, n, first_mode)
            if relation := re.search(r':\s*(\d+)\s*(?:"(.*)")?', title):
                columns["relation"] = np.full(len(edges), relation[2] or relation[1], object)
            arcs = kind.startswith("arcs") or (kind == "matrix" and not first_mode)
            found.append(_Section(edges, arcs, columns))
        elif n >= 0 and kind in ("network", *_EXTRAS):
            notes.append(f"What follows the first network, from line {line}, was left out.")
            break
        else:
            raise ValueError(f"line {line}: {shown(title)} is no Pajek section that can come here")
    if n < 0:
        raise ValueError("a Pajek file needs a *Vertices line")
    # Pajek writes both headings, whichever it uses.
    used = [section for section in found if len(section.edges)] or found[-1:]
    directed = any(section.arcs for section in used)
    if directed and options.directed is not False:
        used += [_reversed(section) for section in used if not section.arcs]
    edges = np.concatenate([np.empty((0, 2), np.int32), *(section.edges for section in used)])
    of_edges = _joined_columns(used, {"weight": 1.0, "relation": None, "time": -1})
    if "weight" in of_edges and (of_edges["weight"] == 1).all():
        del of_edges["weight"]
    starts, times = of_edges.pop("time", None), None
    if (starts is not None or BIRTH in of_nodes) and not is_declined(options.time):
        # An edge with no times of its own arrives with its later end.
        times = of_nodes.get(BIRTH, np.ones(n, np.int64))[edges].max(axis=1)
        times = times if starts is None else np.where(starts < 0, times, starts)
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


def _reversed(section: _Section) -> _Section:
    """The other direction of undirected edges. A loop has none."""
    proper = section.edges[:, 0] != section.edges[:, 1]
    columns = {name: values[proper] for name, values in section.columns.items()}
    return _Section(section.edges[proper, ::-1], True, columns)


def _joined_columns(sections: list[_Section], defaults: dict[str, Any]) -> dict[str, Array]:
    """Each column that some section has, with its default in the others."""
    return {
        name: np.concatenate(
            [s.columns.get(name, np.full(len(s.edges), default)) for s in sections]
        )
        for name, default in defaults.items()
        if any(name in section.columns for section in sections)
    }


def _sections(data: bytes) -> Iterator[tuple[int, str, bytes]]:
    """The line number, heading and body of each section."""
    headings, at = [], data.find(b"*")
    while at >= 0:
        stop = data.find(b"\n", at) % (len(data) + 1)
        if not data[data.rfind(b"\n", 0, at) + 1 : at].strip():
            headings.append((at, stop))
        at = data.find(b"*", stop)
    if len(headings) > MAX_SECTIONS:
        raise ValueError(f"it has {len(headings):,} sections; the limit is {MAX_SECTIONS:,}")
    line, counted = 1, 0
    for (start, stop), (following, _) in pairwise([*headings, (len(data), 0)]):
        line, counted = line + data.count(b"\n", counted, start), start
        yield line, data[start:stop].decode().strip(), data[stop + 1 : following]


def _lines(body: bytes, heading: int) -> Lines:
    lines = uncommented(body, heading + 1, Quoting.PAJEK)
    return lines.kept(lines.widths > 0)


def _starts(lines: Lines, body: bytes) -> pl.Series | None:
    """When the vertex or edge of each line begins, if any line says. Labels do not count."""
    if b"[" not in body:
        return None
    bare = lines.whole().cast(pl.String).str.replace_all('"[^"]*"', "")
    starts = bare.str.extract(_START).cast(pl.Int64)
    return starts if starts.count() else None


def _vertices(
    body: bytes, heading: int, n: int, first_mode: int, notes: list[str]
) -> tuple[Labels, dict[str, Array]]:
    """The labels, and any coordinates and births."""
    lines = _lines(body, heading)
    places, given = vertices(lines.column(0), lines.where, n), {}
    if lines.widths.max(initial=0) > 3:
        x, y = (lines.column(place).cast(pl.Float64, strict=False).to_numpy() for place in (2, 3))
        if (placed := np.isfinite(x) & np.isfinite(y)).any():
            given = {"x": np.where(placed, x, np.nan), "y": np.where(placed, y, np.nan)}
    if (births := _starts(lines, body)) is not None:
        given[BIRTH] = births.fill_null(1).to_numpy()
    of_nodes = {name: np.full(n, 1 if name == BIRTH else np.nan) for name in given}
    for name, values in given.items():
        of_nodes[name][places] = values
    names = cleaned(lines.column(1), " ")[0]
    names, named = Texts.of(without_entities(names)) if b"&" in body else names, filled(names)
    if not named.any():
        return spelled(np.arange(1, n + 1)), of_nodes
    rows = np.full(n, -1)
    rows[places[named]] = np.flatnonzero(named)
    unnamed = np.flatnonzero(rows < 0)  # These are called by their numbers.
    rows[unnamed] = len(names) + np.arange(len(unnamed))
    labels = chained([names, pl.Series(unnamed + 1)])[rows]
    if all_differ(labels[:first_mode]) and all_differ(labels[first_mode:]):
        return spelled(labels.compact()), of_nodes
    notes.append("Nodes are named by number, as their labels are not all different.")
    return spelled(np.arange(1, n + 1)), of_nodes


def _edges(
    kind: str, body: bytes, heading: int, n: int, first_mode: int
) -> tuple[Array, dict[str, Array]]:
    """The edges of a section, and their columns."""
    if kind.endswith("list"):
        body = body.replace(b" -", b" ")  # A sign only says how to draw an edge.
    lines, columns = _lines(body, heading), {}
    where = place_of_field(lines, lines.widths)
    if kind == "matrix":
        shape, cells = (first_mode, n - first_mode) if first_mode else (n, n), lines.flat()
        if len(cells) != shape[0] * shape[1] or min(shape) < 0:
            raise ValueError(f"*Matrix needs {shape[0]} by {shape[1]} numbers; got {len(cells)}")
        values = numbers(cells, where, ".").fill_null(0).to_numpy()
        pairs = np.argwhere(values.reshape(shape)) + np.array([0, first_mode])
        return pairs, {"weight": values[values != 0].astype(np.float64)}
    if kind.endswith("list"):
        return listed_edges(vertices(lines.flat(), where, n), lines.widths), {}
    if (starts := _starts(lines, body)) is not None:
        columns["time"] = starts.fill_null(-1).to_numpy()
    if (
        b":" in body
        and (relations := lines.column(0).cast(pl.String).str.extract(r"^(\d+):")).count()
    ):
        columns["relation"] = relations.to_numpy()
        lines = _lines(re.sub(rb"(?m)^[ \t]*\d+:(?=[ \t]*\S)", b"", body), heading)
    edges = np.column_stack([vertices(lines.column(place), lines.where, n) for place in (0, 1)])
    if lines.widths.max(initial=0) > 2:
        third = lines.column(2)  # It is a weight, or begins the style of drawing.
        if third.cast(pl.Float64, strict=False).count() < third.count():
            numeric = third.cast(pl.String).str.contains(r"(?i)^([-+.\d]|inf$|nan$)")
            third = Texts(third.data, third.spans * numeric.fill_null(False).to_numpy())
        columns["weight"] = (
            numbers(third, lines.where, ".").fill_null(1).cast(pl.Float64).to_numpy()
        )
    return edges, columns


def write_pajek(graph: Graph, stream: BinaryIO) -> None:
    # Other readers take a backslash for an escape only before these.
    risky = re.compile(r'["\n\r]|&(?=#?\w+;)|\\(?![^n\\])')
    escape = escaping(r'["\n\r&\\]', partial(risky.sub, lambda found: f"&#{ord(found[0])};"))
    ordinals = numerals(1, graph.n_nodes)
    one, other = (ordinals[end] for end in graph.edges.T)
    stream.write(f"*Vertices {graph.n_nodes}\n".encode())
    stream.writelines(rows_of(ordinals, ' "', names_of(graph, escape), '"\n'))
    stream.write(b"*Arcs\n" if graph.directed else b"*Edges\n")
    weights = [] if (values := weights_of(graph)) is None else [" ", *field(values)]
    stream.writelines(rows_of(one, " ", other, *weights, "\n"))
