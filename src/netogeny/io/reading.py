"""Read a network from a file in any format."""

import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

from netogeny.core.checks import FLAG, OneOf
from netogeny.core.graph import Graph
from netogeny.io.assembly import noted
from netogeny.io.formats import FORMATS, READ_OPTIONS, format_with
from netogeny.io.node_table import with_nodes
from netogeny.io.options import Column, Options, blaming, option
from netogeny.io.table import Table, parse_table
from netogeny.io.text import Readable, decode, extension, load_bytes, name_of

_FORMAT_OPTIONS = sorted({*chain(*READ_OPTIONS.values())})
# How each format begins, once comment lines are passed.
_OPENINGS = {
    "graphml": rb"<(\?xml|!DOCTYPE|!--|(\w+:)?(graphml|gexf)\b)",
    "pajek": rb"(?i:\*(vertices[ \t]+\d|network\b[^*]*\*vertices))",
    "gml": rb'([A-Za-z]\w*\s+("[^"]*"|[\d.]+)\s+|#.*\s+)*+graph\s*\[\s*(\]|[\w#]+\s)',
}
_STRANGERS = {
    "JSON": rb'\{\s*"|\[\s*[{\["]',
    "UCINET's DL": rb"(?i:dl[\s,]+n[rcm]? *=)",
    "LEDA": rb"LEDA\.GRAPH\s",
    "Graphviz DOT": rb"(/\*[^*]*\*/\s*)?(strict )?(di)?graph\b[^\n,;]*\{",
    "DIMACS": rb"(c\b[^\n]*\n\s*)*+p [a-z]+ +\d+ +\d+\s+[aecn] ",
    "a Git LFS pointer, not the file itself": rb"version https://git-lfs",
}
# Their lines pass for edges.
_STRANGE_EXTENSIONS = {".tgf": "Trivial Graph Format", ".lgl": "LGL"}
_SIGNATURES = {b"PAR1\x15": "parquet", b"PK\3\4": "excel", b"\xd0\xcf\x11\xe0": "excel"}


def read(
    path: Readable,
    directed: bool | None = False,
    *,
    multigraph: bool = False,
    bipartite: bool = False,
    nodes: Readable | None = None,
    format: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    source: Column | None = None,
    target: Column | None = None,
    time: Column | None = None,
    weight: Column | None = None,
    date_order: str | None = None,
    decimal: str | None = None,
    comments: str | None = None,
    sheet: Column | None = None,
) -> Graph:
    """Read a network as a simple undirected graph, with its edges in time order.

    An ordinary file needs no option, and an ambiguous one raises a `ValueError` that names the
    option to give. Labels are text, exactly as in the file. The graph's `provenance` says which
    columns were taken and what was dropped. Takes O(E log E) time and O(E) memory.

    Parameters
    ----------
    path
        A file, an open stream, or ``-`` for standard input; compressed or not.
    directed
        Keep direction, unless the file says that it has none. None keeps it only where the
        file says that it has one.
    multigraph
        Keep loops and repeated edges. Otherwise the earliest of each repeat is kept.
    bipartite
        The two ends name different nodes, even where their ids are equal.
    nodes
        A second table, with a header and one row a node, to join as node attributes.
    format
        ``edgelist``, ``csv``, ``tsv``, ``parquet``, ``excel``, ``gml``, ``graphml``, ``gexf``,
        ``pajek``, ``metis``, ``adjlist``, ``mtx`` or ``matrix``.
    separator
        The text between fields, or ``space``, ``tab``, ``comma``, ``semicolon`` or ``pipe``.
    header
        Whether the first row names the columns.
    source, target, time, weight
        A column's name, or its number counted from 1. ``time="none"`` keeps the file's order.
    date_order
        ``dmy``, ``mdy`` or ``ymd``, for dates such as 01/02/2024.
    decimal
        ``.`` or ``,``, for numbers such as 1,234.
    comments
        The characters that begin a comment line; ``""`` for none.
    sheet
        A workbook's sheet, by name or by number from 1.

    Examples
    --------
    >>> from io import StringIO
    >>> graph = read(StringIO("from,to,year\\nann,bo,2003\\nbo,cy,1999\\nbo,ann,2001\\n"))
    >>> graph.labels[graph.edges].tolist(), graph.times.tolist()
    ([['bo', 'cy'], ['bo', 'ann']], [1999, 2001])
    """
    flags = {
        "directed": directed,
        "multigraph": multigraph,
        "bipartite": bipartite,
        "header": header,
    }
    for flag, value in flags.items():
        if value is not None:
            FLAG(flag, value)
    options = Options(
        directed=bool(directed),
        stated_direction=directed is None,
        bipartite=bipartite,
        separator=separator,
        header=header,
        source=source,
        target=target,
        time=time,
        weight=weight,
        date_order=date_order,
        decimal=decimal,
        comments=comments,
        sheet=sheet,
    )
    if format is not None:
        OneOf(FORMATS)("format", format)
    with blaming(name := name_of(path)):
        held = [load_bytes(path)]  # Popped, so that the reader can free it.
        format = format or _find_format(held[0], name)
        _require_applicable(options, format)
        graph = FORMATS[format].function("read", format)(held.pop(), options)
    if nodes is not None:
        with blaming(name_of(nodes)):
            table = read_table(nodes, Options(header=True, decimal=decimal), "nodes")
            graph = with_nodes(graph, table, options)
    if bipartite and graph.sides is None:
        raise ValueError(f"{name}: bipartite is for tables and matrices, and this one has no sides")
    directed = graph.directed if directed is None else directed
    graph = noted(graph, source=Path(name).name, format=format)
    if not multigraph:
        return graph.simplified(directed=directed, repeats="sum")
    if graph.directed and not directed:
        return noted(replace(graph, directed=False), direction_ignored=True)
    return graph


def _require_applicable(options: Options, format: str) -> None:
    for name in _FORMAT_OPTIONS:
        given = getattr(options, name) is not None and not (name == "time" and options.untimed)
        if given and name not in READ_OPTIONS.get(format, ()):
            raise ValueError(f"{option(name)} does not apply to {FORMATS[format].title}")


def _binary_format(data: bytes) -> str | None:
    return next((format for start, format in _SIGNATURES.items() if data.startswith(start)), None)


def _find_format(data: bytes, name: str) -> str:
    """Trust what a file begins with, then its extension. Anything else is an edge list."""
    if binary := _binary_format(data):
        return binary
    # These openings are ASCII, which UTF-16 only pads.
    head = data[:20_000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if re.match(rb"(?i)%%?MatrixMarket", head):
        return "mtx"
    head = re.sub(rb"\A(\s*+[#%][^\r\n]*+)*+\s*", b"", head)
    for format, opening in _OPENINGS.items():
        if re.match(opening, head):
            return "gexf" if format == "graphml" and re.search(rb"<(\w+:)?gexf\b", head) else format
    suffix = extension(name)
    strangers = (stranger for stranger, opening in _STRANGERS.items() if re.match(opening, head))
    if stranger := next(strangers, _STRANGE_EXTENSIONS.get(suffix)):
        raise ValueError(f"it is {stranger}; the formats are {', '.join(FORMATS)}")
    format = format_with(suffix) or "edgelist"
    # Many edge lists are called .net, and a Pajek file would have begun as one.
    return "edgelist" if format == "pajek" and b"*" not in data else format


def read_table(path: Readable, options: Options, usual_sheet: str = "") -> Table:
    """Read delimited text, Parquet or a sheet as a table that need not be one of edges."""
    data = load_bytes(path)
    format = _binary_format(data)
    if format == "parquet":
        from netogeny.io.formats.tables import parquet_table

        return parquet_table(data)
    if format == "excel":
        from netogeny.io.formats.excel import sheet_table

        return sheet_table(data, options, usual_sheet, of_values=True)
    return parse_table(decode(data), options, of_values=True)
