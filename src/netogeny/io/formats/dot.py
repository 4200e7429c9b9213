"""Graphviz's DOT language."""

import re
from itertools import pairwise, product
from typing import BinaryIO

import polars as pl

from netogeny.core.errors import TooLargeError
from netogeny.core.export import edge_columns, node_columns
from netogeny.core.graph import Graph
from netogeny.core.limits import require_memory
from netogeny.core.types import Array
from netogeny.io.assembly import require_attributes_fit
from netogeny.io.formats.declared import declared_graph
from netogeny.io.options import Options, shown
from netogeny.io.strings.rows import Part, escaping, field, names_of, rows_of
from netogeny.io.tables.spelling import typed
from netogeny.io.text import decode

MAX_DEPTH = 200
"""How deep subgraphs may nest."""

# A comment, or as the group: an operator, a word, a quoted string, an HTML string or a sign.
_TOKEN = re.compile(
    r'//.*|/\*(?s:.*?)(?:\*/|\Z)|^#.*|(--|->|-?[\w.\x80-\U0010ffff]+|"(?:[^"\\]|\\(?s:.))*+"'
    r"|<(?:[^<>]|<[^<>]*+>)*+>|[^\s;,])",
    re.M,
)
_SIGNS = frozenset(["{", "}", "[", "]", "=", ":", "--", "->", '"', "<", ""])
_BYTES_PER_EDGE = 200
Record = dict[str, str]


class _Parser:
    """Collects nodes and edges by recursive descent over the language's grammar."""

    def __init__(self, text: str) -> None:
        self.tokens = ["", *filter(None, reversed(_TOKEN.findall(text)))]
        self.nodes: dict[str, Record] = {}
        self.edges: list[tuple[str, str, Record]] = []

    def takes(self, *words: str) -> bool:
        """Pass the next token if it is one of these."""
        return self.tokens[-1].lower() in words and bool(self.tokens.pop())

    def name(self) -> str:
        if (token := self.tokens[-1]) in _SIGNS:
            raise ValueError(f"DOT needs a name before {shown(token) if token else 'its end'}")
        if self.tokens.pop()[0] not in '"<':
            return token
        text = re.sub(r'\\(["\\])|\\\n', r"\1", token[1:-1]) if "\\" in token else token[1:-1]
        while self.takes("+"):
            text += self.tokens.pop()[1:-1] if self.tokens[-1] else ""
        return text

    def attributes(self) -> Record:
        record = {}
        while self.takes("["):
            while not self.takes("]"):
                key = self.name()
                record[key] = self.name() if self.takes("=") else "true"
        return record

    def block(self, defaults: dict[str, Record], depth: int) -> list[str]:
        """Read from an optional name to the closing brace, and give the nodes within."""
        if depth > MAX_DEPTH:
            raise TooLargeError(f"its subgraphs nest past the limit of {MAX_DEPTH} deep")
        if not self.takes("{") and (self.name(), self.takes("{"))[1] is False:
            raise ValueError("DOT needs a { after the name of a graph")
        members: list[str] = []
        while not self.takes("}"):
            if (kind := self.tokens[-1].lower()) in ("graph", "node", "edge"):
                self.tokens.pop()
                defaults = defaults | {kind: defaults[kind] | self.attributes()}
            elif len(self.tokens) > 2 and self.tokens[-2] == "=":
                self.name(), self.takes("="), self.name()
            else:
                members += self.statement(defaults, depth)
        return [*dict.fromkeys(members)]

    def statement(self, defaults: dict[str, Record], depth: int) -> list[str]:
        """Read a node, a subgraph or a chain of edges between them."""
        groups = [self.operand(defaults, depth)]
        while self.tokens[-1] in ("--", "->"):
            self.tokens.pop()
            groups.append(self.operand(defaults, depth))
        record = self.attributes() if self.tokens[-1] == "[" else {}
        for name in groups[0] if len(groups) == 1 else ():
            self.nodes[name] = self.nodes[name] | record
        record = defaults["edge"] | record
        for tails, heads in pairwise(groups):
            if len(tails) * len(heads) > 1:
                size = len(self.edges) + len(tails) * len(heads)
                require_memory(_BYTES_PER_EDGE * size, "the edges between its subgraphs")
            self.edges += [(*pair, record) for pair in product(tails, heads)]
        return [name for group in groups for name in group]

    def operand(self, defaults: dict[str, Record], depth: int) -> list[str]:
        if self.tokens[-1] == "{" or self.takes("subgraph"):
            return self.block(defaults, depth + 1)
        name = self.name()
        while self.tokens[-1] == ":":  # A port says where on the node an edge is drawn.
            self.tokens.pop(), self.name()
        self.nodes.setdefault(name, defaults["node"])
        return [name]


def read_dot(data: bytes, options: Options) -> Graph:
    require_memory(60 * len(data), "reading it")
    parser = _Parser(decode(data))
    parser.takes("strict")
    directed = parser.tokens[-1].lower() == "digraph"
    if not parser.takes("graph", "digraph"):
        raise ValueError("DOT begins with graph or digraph")
    parser.block({"graph": {}, "node": {}, "edge": {}}, 0)
    if parser.tokens[-1]:
        raise ValueError("it holds more than one graph")
    nodes = [*parser.nodes.values()]
    for k, record in enumerate(nodes):
        if place := re.fullmatch(r"([^,]+),([^,!]+)!?", record.get("pos", "")):
            nodes[k] = {"x": place[1], "y": place[2]} | record
    ends = [pl.Series([edge[k] for edge in parser.edges], dtype=pl.String) for k in (0, 1)]
    return declared_graph(
        pl.Series([*parser.nodes], dtype=pl.String),
        ends,
        options,
        directed=directed,
        of_nodes=_columns(nodes),
        of_edges=_columns([edge[2] for edge in parser.edges]),
    )


def _columns(records: list[Record]) -> dict[str, Array]:
    names = dict.fromkeys(name for record in records for name in record)
    require_attributes_fit(len(names), len(records))
    return {
        name: typed(pl.Series([record.get(name) for record in records], dtype=pl.String), ".")
        for name in names
    }


def _spell(text: str) -> str:
    return re.sub(r'["\\]', r"\\\g<0>", text)


def write_dot(graph: Graph, stream: BinaryIO) -> None:
    escape = escaping(r'["\\]', _spell)
    name = names_of(graph, escape)
    source, target = (name[end] for end in graph.edges.T)
    stream.write(b"digraph {\n" if graph.directed else b"graph {\n")
    edge: list[Part] = [source, '" -> "' if graph.directed else '" -- "', target]
    for start, columns in (([name], node_columns(graph)), (edge, edge_columns(graph))):
        cells = [field(v, escape, f' "{_spell(str(k))}"="\0"') for k, v in columns.items()]
        listed = [" [", *(part for parts in cells for part in parts), " ]"] if cells else []
        stream.writelines(rows_of('  "', *start, '"', *listed, ";\n"))
    stream.write(b"}\n")
