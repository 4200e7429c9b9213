"""Writing GraphML and GEXF."""

import re
from typing import BinaryIO

import numpy as np

from netogeny.core.export import edge_columns, node_columns
from netogeny.core.graph import Graph
from netogeny.core.types import Array
from netogeny.io.formats.declared import kind_of
from netogeny.io.strings.rows import Part, escaping, field, names_of, rows_of, texts_of

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_ENTITIES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {c: f"&#{ord(c)};" for c in "\t\n\r"}
)


def _spell(text: str) -> str:
    if re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", text):
        raise ValueError("XML cannot hold the control characters in this graph's text; use GML")
    return text.translate(_ENTITIES)


_escape = escaping(r'[\x00-\x1f&<>"\ufffe\uffff]', _spell)


def _field(values: Array, form: str, missing: str = "") -> list[Part]:
    """Spell infinity as Java does, or Gephi would refuse the file. NaN is left out."""
    if kind_of(values) == "double":
        values = texts_of(values).str.replace("inf", "Infinity", literal=True)  # type: ignore[assignment]
    return field(values, _escape, form, missing)


def _elements(graph: Graph) -> list[tuple[str, list[Part], dict[str, Array]]]:
    """For nodes and then edges: the element, how it begins, and the attributes."""
    name = names_of(graph, _escape)
    source, target = (name[end] for end in graph.edges.T)
    return [
        ("node", ['<node id="', name, '"'], node_columns(graph)),
        ("edge", ['<edge source="', source, '" target="', target, '"'], edge_columns(graph)),
    ]


def write_graphml(graph: Graph, stream: BinaryIO) -> None:
    head = [_DECLARATION, '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">']
    rows = []
    for kind, start, columns in _elements(graph):
        cells = []
        for k, (name, values) in enumerate(columns.items()):
            head.append(
                f'<key id="{kind}{k}" for="{kind}" attr.name="{_spell(str(name))}" '
                f'attr.type="{kind_of(values)}"/>'
            )
            cells += _field(values, f'<data key="{kind}{k}">\0</data>')
        rows.append(rows_of(*start, *([">", *cells, f"</{kind}>\n"] if cells else ["/>\n"])))
    head.append(f'<graph edgedefault="{"" if graph.directed else "un"}directed">\n')
    stream.write("\n".join(head).encode())
    for each in rows:
        stream.writelines(each)
    stream.write(b"</graph>\n</graphml>\n")


def write_gexf(graph: Graph, stream: BinaryIO) -> None:
    head = [
        _DECLARATION,
        '<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2" '
        'xmlns:viz="http://www.gexf.net/1.2draft/viz">',
        f'<graph defaultedgetype="{"" if graph.directed else "un"}directed" mode="static">',
    ]
    rows = {}
    for kind, start, columns in _elements(graph):
        if kind == "edge":
            start += [' id="', np.arange(graph.n_edges), '"']
            if "weight" in columns and kind_of(columns["weight"]) in ("long", "double"):
                # Left out, a weight would be 1.
                start += _field(columns.pop("weight"), ' weight="\0"', ' weight="NaN"')
        elif "label" in columns:
            start += field(columns.pop("label"), _escape, ' label="\0"')
        else:
            start += [' label="', start[1], '"']
        cells: list[Part] = []
        head.append(f'<attributes class="{kind}" mode="static">')
        for k, (name, values) in enumerate(columns.items()):
            title = _spell(str(name))
            head.append(f'<attribute id="{k}" title="{title}" type="{kind_of(values)}"/>')
            cells += _field(values, f'<attvalue for="{k}" value="\0"/>')
        head.append("</attributes>")
        cells = ["<attvalues>", *cells, "</attvalues>"] if cells else []
        x, y = (columns.get(name, np.array([None])) for name in "xy")
        if kind == "node" and {x.dtype.kind, y.dtype.kind} <= {*"iuf"} and np.isfinite(x + y).all():
            cells += [*field(x, form='<viz:position x="\0"'), *field(y, form=' y="\0" z="0"/>')]
        rest = [">", *cells, f"</{kind}>\n"] if cells else ["/>\n"]
        rows[kind] = rows_of(*start, *rest)
    stream.write("\n".join([*head, ""]).encode())
    for kind, each in rows.items():
        stream.write(f"<{kind}s>\n".encode())
        stream.writelines(each)
        stream.write(f"</{kind}s>\n".encode())
    stream.write(b"</graph>\n</gexf>\n")
