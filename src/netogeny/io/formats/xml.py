"""Reading GraphML and GEXF, as a stream of elements and never as a tree."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

import numpy as np
import polars as pl

from netogeny.core.errors import TooLargeError
from netogeny.core.export import BIRTH
from netogeny.core.graph import Graph
from netogeny.core.types import Array
from netogeny.io.assembly import require_attributes_fit
from netogeny.io.formats.declared import declared_graph
from netogeny.io.formats.runs import Run, lift, put_back
from netogeny.io.options import Options, is_declined
from netogeny.io.strings.texts import Column, as_series
from netogeny.io.tables.spelling import as_array, dates, looks_like_dates, numbers

MAX_DEPTH = 200
"""How deep elements may nest."""

_REALS = ("float", "double", "bigdecimal")
_STARTS = ("start", "startopen", "timestamp")
_ARCS = ("true", "1", "directed")


@dataclass
class _Key:
    """A declared attribute."""

    name: str
    kind: str = "string"
    default: str | None = None


@dataclass
class _Elements:
    """The nodes or the edges: each one's XML attributes, and each key's values by row."""

    tags: list[dict[str, str]] = field(default_factory=list)
    keys: dict[str, _Key] = field(default_factory=dict)
    values: dict[str, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    run: Run = field(default_factory=dict)

    def find_run(self, run: Run) -> bool:
        """Whether the run began at the first element, and not in a comment, say."""
        self.run = run
        return bool(self.tags) and not run.keys().isdisjoint(self.tags[0].values())

    def cells(self, name: str) -> Column:
        """Each element's value of an XML attribute."""
        return put_back([tag.get(name) for tag in self.tags], self.run)

    def tag(self, name: str) -> pl.Series:
        return as_series(self.cells(name))

    def attributes(self, what: str, own: dict[str, str]) -> dict[str, Array]:
        """Typed columns. `own` has the types of the XML attributes that count among them."""
        lifted = max(map(len, self.run.values()), default=0)
        require_attributes_fit(len(self.keys.keys() | self.values), len(self.tags) + lifted)
        used = set().union(*self.tags)
        found = [(_Key(name, kind), self.tag(name)) for name, kind in own.items() if name in used]
        for code in {**self.keys, **self.values}:
            key, given = self.keys.get(code, _Key(code)), self.values[code]
            cells = [given.get(row, key.default) for row in range(len(self.tags))]
            found.append((key, as_series(put_back(cells, self.run))))
        columns: dict[str, tuple[_Key, pl.Series]] = {}
        for key, column in found:
            if key.name in columns:  # NetworkX declares a name once for each type that it has.
                before, earlier = columns[key.name]
                numeric = {before.kind, key.kind}.isdisjoint(("string", "boolean"))
                key = _Key(key.name, "double" if numeric else "string")
                column = column.fill_null(earlier)
            if column.count():
                columns[key.name] = key, column
        return {name: _typed(cells, key, what) for name, (key, cells) in columns.items()}

    def starts(self) -> pl.Series:
        """Each element's starting times in GEXF, parted by ``;``. A ``*`` is an open start."""
        used = set().union(*self.tags)
        named = [self.tag(name) for name in (*_STARTS, "spells") if name in used]
        for name, later in (("timestamps", "[^\\s\\S]"), ("intervals", ",[^;]*")):
            if name in used:
                bare = self.tag(name).str.replace_all(later, "").str.replace_all(r"[<>\[\]() ]", "")
                named.append(bare.str.replace_all(",", ";").str.replace_all("(?i)-inf\\w*", "*"))
        if not named:
            return pl.Series(dtype=pl.String)
        columns = [*map(pl.lit, named)]
        return pl.select(pl.concat_str(columns, separator=";", ignore_nulls=True)).to_series()


def _arrivals(starts: pl.Series, options: Options) -> pl.Series:
    """The earliest of each element's `starts`. Null means that it was there from the beginning."""
    rows = starts.str.split(";").to_frame("time").with_row_index().explode("time")
    cells = rows["time"].replace(["", "*"], None)

    def where(row: int) -> str:
        return "the start of a node or edge"

    dated = looks_like_dates(cells)
    times = dates(cells, where, options.date_order) if dated else numbers(cells, where, ".")
    earliest = rows.with_columns(time=times.fill_null(strategy="min"))
    found = earliest.group_by("index", maintain_order=True).min()["time"]
    return found.set(starts == "", None)


def _times(document: "_Document", options: Options) -> tuple[Any, Any]:
    """GEXF's births of nodes and times of edges. An edge with none arrives with its later end."""
    of_nodes, of_edges = document.nodes.starts(), document.edges.starts()
    if is_declined(options.time) or options.time or not (len(of_nodes) or len(of_edges)):
        return None, None
    ids, dated = document.nodes.tag("id"), len(of_nodes) > 0
    ends = [document.edges.tag(name) for name in ("source", "target")]
    both = [of_nodes.extend_constant("", len(ids) - len(of_nodes))]
    both.append(of_edges.extend_constant("", len(ends[0]) - len(of_edges)))
    arrivals = _arrivals(pl.concat([each.alias("") for each in both]), options)
    births = arrivals.fill_null(strategy="min")[: len(ids)]
    known = ids.is_first_distinct()
    born = [
        end.replace_strict(ids.filter(known), births.filter(known), default=None) for end in ends
    ]
    times = arrivals[len(ids) :].fill_null(born[0].zip_with(born[0] > born[1], born[1]))
    return births.to_numpy() if dated else None, times.to_numpy()


def _typed(cells: pl.Series, key: _Key, what: str) -> Array:
    if key.kind == "boolean":
        truth = cells.str.strip_chars().str.to_lowercase().is_in(["true", "1"])
        return truth.to_numpy()
    if key.kind in ("byte", "short", "int", "integer", "long", "biginteger", *_REALS):
        values = numbers(cells, lambda row: f"{key.name} of {what} {row + 1}", ".")
        return as_array(values.cast(pl.Float64) if key.kind in _REALS else values)
    return cells.to_numpy()


class _Document:
    """Collects what either format says. They differ in little but the names of elements."""

    def __init__(self) -> None:
        self.nodes, self.edges = _Elements(), _Elements()
        self.graphs: list[dict[str, str]] = []
        # For each open element, the node or edge that it is or lies in.
        self.open: list[tuple[_Elements, int] | None] = [None]
        self.declaring, self.key = "node", _Key("")
        self.text: list[str] = []
        self.code = self.prefix = ""
        self.defaults: list[str] = []  # Whether the edges of each open graph are directed.
        self.notes: set[str] = set()
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.EntityDeclHandler = self.refuse_entity

    def refuse_entity(self, *details: Any) -> None:
        raise ValueError("it declares XML entities, which are never expanded")

    def start(self, name: str, tag: dict[str, str]) -> None:
        if len(self.open) == 1:  # The format's elements share any namespace prefix of the root.
            self.prefix = name[: name.find(":") + 1]
        name, owner = name.removeprefix(self.prefix), self.open[-1]
        if name == "edge" or name == "node":
            elements = self.edges if name == "edge" else self.nodes
            owner = elements, len(elements.tags)
            elements.tags.append(tag)
            if name == "edge" and len(self.defaults) > 1 and self.defaults[-1]:
                tag.setdefault("directed", self.defaults[-1])
        elif name == "data" or name == "default":
            self.code, self.text = tag.get("key", ""), []
            self.parser.CharacterDataHandler = self.text.append
        elif name == "attvalue" and owner:
            values = owner[0].values[tag.get("for") or tag.get("id", "")]
            if owner[1] in values:
                self.notes.add("Of attributes that change over time, the first value was kept.")
            values.setdefault(owner[1], tag.get("value", ""))
        elif name in ("spell", "slice") and owner:
            start = next(filter(None, map(tag.get, _STARTS)), f"*;{tag.get('end', '')}")
            own = owner[0].tags[owner[1]]
            own["spells"] = f"{own['spells']};{start}" if "spells" in own else start
        elif name.endswith((":position", ":Geometry")) and owner and owner[0] is self.nodes:
            self.code = ""
            for axis in filter(tag.__contains__, "xy"):  # yEd gives a corner, not the centre.
                half = float(tag.get("width" if axis == "x" else "height", 0)) / 2
                self.nodes.keys.setdefault(f"\0{axis}", _Key(axis, "double"))
                self.nodes.values[f"\0{axis}"][owner[1]] = str(float(tag[axis]) + half)
        elif name.endswith((":NodeLabel", ":EdgeLabel")) and owner:
            self.code, self.text = "\0label", []
            owner[0].keys.setdefault(self.code, _Key("label"))
            self.parser.CharacterDataHandler = self.text.append
        elif name == "port":  # Its data are not its node's.
            owner = None
        elif name == "graph":
            if self.graphs and not owner:
                raise ValueError("it holds more than one graph")
            self.graphs.append(tag)
            self.defaults.append(tag.get("edgedefault", ""))
            owner = None
        elif name == "attributes":
            self.declaring = tag.get("class", "node")
        elif name == "key" or name == "attribute":
            code = tag.get("id", "")
            title = tag.get("attr.name") or tag.get("title") or code
            title = "weight" if code == title.lower() == "weight" else title
            self.key = _Key(title, tag.get("attr.type") or tag.get("type", "string"))
            domain = tag.get("for", "all") if name == "key" else self.declaring
            for kind, elements in (("node", self.nodes), ("edge", self.edges)):
                if domain in (kind, "all"):
                    elements.keys[code] = self.key
        elif name == "hyperedge":
            raise ValueError("it has hyperedges, which join more than two nodes")
        else:
            self.parser.CharacterDataHandler = None  # Drawing programs nest markup in <data>.
            self.code = self.code if self.code == "\0label" else ""
            if len(self.open) == 1 and name not in ("graphml", "gexf"):
                raise ValueError(f"it is XML, but its root is <{name}>, not <graphml> or <gexf>")
        self.open.append(owner)
        if len(self.open) > MAX_DEPTH:
            raise TooLargeError(f"its elements nest past the limit of {MAX_DEPTH} deep")

    def end(self, name: str) -> None:
        name, owner = name.removeprefix(self.prefix), self.open.pop()
        if name == "graph":
            self.defaults.pop()
        elif name.endswith((":NodeLabel", ":EdgeLabel")) and owner:
            self.parser.CharacterDataHandler, self.code = None, ""
            if label := "".join(self.text).strip():
                owner[0].values["\0label"].setdefault(owner[1], label)
        elif name == "data" or name == "default":
            self.parser.CharacterDataHandler = None
            if name == "default":
                self.key.default = "".join(self.text)
            elif owner and self.code:
                owner[0].values[self.code][owner[1]] = "".join(self.text)


def _parsed(data: bytes) -> _Document:
    document = _Document()
    try:
        document.parser.Parse(data, True)  # XML states its own encoding.
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(f"the XML cannot be read: {error}") from None
    return document


def _parsed_in_runs(data: bytes) -> _Document | None:
    """The same document as `_parsed` gives, where that is sure. Faults are left to it to place."""
    if re.search(rb"(?i)<!DOCTYPE|encoding\s*=\s*+[\"'](?!utf-8)", data[:2000]):
        return None
    with suppress(ValueError):
        rest, runs = lift(data)
        found = _parsed(rest) if runs else None
        if found and all(getattr(found, f"{kind}s").find_run(run) for kind, run in runs.items()):
            return found
    return None


def read_graphml(data: bytes, options: Options) -> Graph:
    data = data.lstrip()
    document = _parsed_in_runs(data) or _parsed(data)
    if not document.graphs:
        raise ValueError("it holds no <graph>")
    nodes, edges, graph = document.nodes, document.edges, document.graphs[0]
    default = graph.get("edgedefault") or graph.get("defaultedgetype")
    flags = {tag.get("directed") or tag.get("type") or default for tag in edges.tags} or {default}
    directed = not flags.isdisjoint(_ARCS)
    of_nodes = nodes.attributes("node", {"label": "string"})
    ids = nodes.cells("id")
    if "label" in of_nodes and of_nodes["label"].tolist() == ids.to_list():
        del of_nodes["label"]
    if any("weight" in tag for tag in edges.tags):  # Gephi leaves out GEXF's default.
        for tag in edges.tags:
            tag.setdefault("weight", "1")
    ends = [edges.cells("source"), edges.cells("target")]
    of_edges = edges.attributes("edge", {"weight": "double", "label": "string"})
    births, times = _times(document, options)
    of_nodes |= {} if births is None else {BIRTH: births}
    if directed and not flags <= {*_ARCS} and options.directed is not False:
        kinds = edges.tag("directed").fill_null(edges.tag("type")).fill_null(default or "")
        one, other = map(as_series, ends)
        both_ways = (~kinds.is_in(_ARCS) & one.ne_missing(other)).to_numpy()
        ends = [
            pl.concat([one, other.filter(both_ways)]),
            pl.concat([other, one.filter(both_ways)]),
        ]
        of_edges = {k: np.append(v, v[both_ways]) for k, v in of_edges.items()}
        times = None if times is None else np.append(times, times[both_ways])
    notes = [*document.notes, *["Edges are in the order of their starts."] * (times is not None)]
    return declared_graph(
        ids,
        ends,
        options,
        directed=directed,
        of_nodes=of_nodes,
        of_edges=of_edges,
        times=times,
        notes=notes,
    )


read_gexf = read_graphml
