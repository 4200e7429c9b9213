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
from netogeny.core.graph import Graph
from netogeny.core.types import Array
from netogeny.io.assembly import require_attributes_fit
from netogeny.io.cells import numbers
from netogeny.io.formats.declared import declared_graph
from netogeny.io.formats.runs import Run, lift, put_back
from netogeny.io.options import Options

MAX_DEPTH = 200
"""How deep elements may nest."""

_REALS = ("float", "double", "bigdecimal")
_ARCS = ("true", "1", "directed")

_ATTRIBUTES = rb'(?:\s+\w+="[^"<>]*")*+\s*'
_CHILD = (
    rb'<data key="[^"<>]*">[^"<>]*</data>|</?attvalues>'
    rb'|<attvalue for="[^"<>]*" value="[^"<>]*"\s*(?:/>|></attvalue>)'
)
_ELEMENT = rb"<(node|edge)%b(?:/>|>(?:\s*+(?:%b))*+\s*</\1>)\s*" % (_ATTRIBUTES, _CHILD)
_VALUE = rb'(\s(?:id|source|target|label|weight|start|value)="|<data[^>]*>)[^"<]*'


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

    def column(self, cells: list[str | None]) -> pl.Series:
        return put_back(pl.Series("", cells, pl.String), self.run)

    def find_run(self, run: Run) -> bool:
        """Whether the run began at the first element, and not in a comment, say."""
        self.run = run
        return bool(self.tags) and not run.keys().isdisjoint(self.tags[0].values())

    def tag(self, name: str) -> pl.Series:
        return self.column([tag.get(name) for tag in self.tags])

    def attributes(self, what: str, own: dict[str, str]) -> dict[str, Array]:
        """Typed columns. `own` has the types of the XML attributes that count among them."""
        lifted = max(map(len, self.run.values()), default=0)
        require_attributes_fit(len(self.keys.keys() | self.values), len(self.tags) + lifted)
        used = set().union(*self.tags)
        found = [(_Key(name, kind), self.tag(name)) for name, kind in own.items() if name in used]
        for code in {**self.keys, **self.values}:
            key, given = self.keys.get(code, _Key(code)), self.values[code]
            cells = [given.get(row, key.default) for row in range(len(self.tags))]
            found.append((key, self.column(cells)))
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


def _typed(cells: pl.Series, key: _Key, what: str) -> Array:
    if key.kind == "boolean":
        truth = cells.str.strip_chars().str.to_lowercase().is_in(["true", "1"])
        return truth.to_numpy()
    if key.kind in ("byte", "short", "int", "integer", "long", "biginteger", *_REALS):
        values = numbers(cells, lambda row: f"{key.name} of {what} {row + 1}", ".")
        return (values.cast(pl.Float64) if key.kind in _REALS else values).to_numpy()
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
        elif name == "data" or name == "default":
            self.code, self.text = tag.get("key", ""), []
            self.parser.CharacterDataHandler = self.text.append
        elif name == "attvalue" and owner:
            owner[0].values[tag.get("for") or tag.get("id", "")][owner[1]] = tag.get("value", "")
        elif name == "spell" and owner and (start := tag.get("start") or tag.get("timestamp")):
            owner[0].tags[owner[1]].setdefault("start", start)
        elif name == "port":  # Its data are not its node's.
            owner = None
        elif name == "graph":
            if self.graphs and not owner:
                raise ValueError("it holds more than one graph")
            self.graphs.append(tag)
            owner = None
        elif name == "attributes":
            self.declaring = tag.get("class", "node")
        elif name == "key" or name == "attribute":
            code = tag.get("id", "")
            title = tag.get("attr.name") or tag.get("title") or code
            self.key = _Key(title, tag.get("attr.type") or tag.get("type", "string"))
            domain = tag.get("for", "all") if name == "key" else self.declaring
            for kind, elements in (("node", self.nodes), ("edge", self.edges)):
                if domain in (kind, "all"):
                    elements.keys[code] = self.key
        elif name == "hyperedge":
            raise ValueError("it has hyperedges, which join more than two nodes")
        else:
            self.parser.CharacterDataHandler = None  # Drawing programs nest markup in <data>.
            self.code = ""
            if len(self.open) == 1 and name not in ("graphml", "gexf"):
                raise ValueError(f"it is XML, but its root is <{name}>, not <graphml> or <gexf>")
        self.open.append(owner)
        if len(self.open) > MAX_DEPTH:
            raise TooLargeError(f"its elements nest past the limit of {MAX_DEPTH} deep")

    def end(self, name: str) -> None:
        name, owner = name.removeprefix(self.prefix), self.open.pop()
        if name == "data" or name == "default":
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
    rest, runs = lift(data, rb"<%b\s", _ELEMENT, _VALUE)
    with suppress(ValueError):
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
    ids = nodes.tag("id")
    if "label" in of_nodes and (of_nodes["label"] == ids.to_numpy()).all():
        del of_nodes["label"]
    if any("weight" in tag for tag in edges.tags):  # Gephi leaves out GEXF's default.
        for tag in edges.tags:
            tag.setdefault("weight", "1")
    own = {"weight": "double", "label": "string", "start": "string", "timestamp": "string"}
    ends, of_edges = [edges.tag("source"), edges.tag("target")], edges.attributes("edge", own)
    if directed and not flags <= {*_ARCS} and (options.directed or options.stated_direction):
        kinds = edges.tag("directed").fill_null(edges.tag("type")).fill_null(default or "")
        both_ways = ~kinds.is_in(_ARCS) & ends[0].ne_missing(ends[1])
        ends = [pl.concat([ends[k], ends[1 - k].filter(both_ways)]) for k in (0, 1)]
        of_edges = {k: np.append(v, v[both_ways.to_numpy()]) for k, v in of_edges.items()}
    return declared_graph(
        ids, ends, options, directed=directed, of_nodes=of_nodes, of_edges=of_edges
    )


read_gexf = read_graphml
