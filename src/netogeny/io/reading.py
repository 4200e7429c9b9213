"""Read a network from a file in any format."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from netogeny.core.checks import FLAG, OneOf
from netogeny.core.graph import Graph, with_parts
from netogeny.core.phrases import counted, percent
from netogeny.core.provenance import RULES
from netogeny.io.assembly import noted
from netogeny.io.formats import FORMATS, READ_OPTIONS
from netogeny.io.formats.recognition import binary_format, find_format, unzipped
from netogeny.io.options import Column, Options, blaming, is_declined, option, shown
from netogeny.io.selection import of_relation, strongest
from netogeny.io.tables.cells import cells_of
from netogeny.io.tables.header import with_header
from netogeny.io.tables.nodes import with_nodes
from netogeny.io.tables.table import Table
from netogeny.io.text import Readable, decode, extension, load_bytes, name_of

_FORMAT_OPTIONS = sorted({*chain(*READ_OPTIONS.values())})
# The share of pairs that a list must give both ways to look directed. Slips in a list of
# undirected edges stay below it, and citations, which have fewer, cannot be told from one.
_LOOKS_DIRECTED = 0.02


def read(
    path: Readable,
    directed: bool | None = False,
    *,
    multigraph: bool = False,
    repeats: str = "sum",
    bipartite: bool | None = None,
    nodes: Readable | None = None,
    format: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    skip_lines: int | None = None,
    footer: int | None = None,
    source: Column | None = None,
    target: Column | Sequence[Column] | None = None,
    list_separator: str | None = None,
    skip_missing: bool | None = None,
    time: Column | None = None,
    weight: Column | None = None,
    threshold: float | None = None,
    density: float | None = None,
    relation: Column | None = None,
    date_order: str | None = None,
    decimal: str | None = None,
    comments: str | None = None,
    sheet: Column | None = None,
) -> Graph:
    """Read a network as a simple undirected graph, with its edges in time order.

    An ordinary file needs no option. Labels are text, exactly as in the file. Takes O(E log E)
    time and O(E) memory.

    Parameters
    ----------
    path : path or stream
        A file, an open stream, or ``-`` for standard input; compressed, zipped or neither.
    directed : bool or None
        Keep direction, unless the file says that it has none. None keeps it only where the
        file says that it has one.
    multigraph : bool
        Keep loops and repeated edges.
    repeats : {"sum", "count", "mean", "min", "max", "first", "last"}
        The weight of an edge that the file repeats. Where there are no weights, ``sum`` counts.
    bipartite : bool, optional
        Whether the two ends, or a matrix's rows and columns, name different nodes even where
        their ids are equal.
    nodes : path or stream, optional
        A second table, with a header and one row a node, to join as node attributes.
    format : str, optional
        ``edgelist``, ``csv``, ``tsv``, ``parquet``, ``excel``, ``matrix``, ``gml``, ``graphml``,
        ``gexf``, ``json``, ``dot``, ``pajek``, ``metis``, ``adjlist``, ``mtx``, ``sif``, ``dl``
        or ``dimacs``.
    separator : str, optional
        The text between fields, or ``space``, ``tab``, ``comma``, ``semicolon`` or ``pipe``.
    header : bool, optional
        Whether the first row names the columns.
    skip_lines : int, optional
        How many lines stand above the table.
    footer : int, optional
        How many rows at the end are notes.
    source : str or int, optional
        The column of first ends: its name, or its number counted from 1.
    target : str, int or list, optional
        The column of second ends, or several columns that each hold one.
    list_separator : str, optional
        The text that parts several targets in one cell, or ``"none"``.
    skip_missing : bool, optional
        Whether a row that lacks an end is passed over. Its other end is still a node. False takes
        marks such as ``NA`` for ids.
    time : str or int, optional
        The column of times, or ``"none"`` to keep the order of the file.
    weight : str or int, optional
        The column of weights, or ``"none"``. In a table, a row of weight 0 is no edge.
    threshold : float, optional
        Keep the edges whose absolute weight is at least this.
    density : float, optional
        Keep the edges of greatest absolute weight, until this share of all pairs is linked.
    relation : str or int, optional
        Keep the edges that have this value of the attribute ``relation``.
    date_order : {"dmy", "mdy", "ymd"}, optional
        How to read dates such as 01/02/2024.
    decimal : {".", ","}, optional
        The decimal mark, for numbers such as 1,234.
    comments : str, optional
        The characters that begin a comment line; ``""`` for none.
    sheet : str or int, optional
        A workbook's sheet or an archive's file, by name or by number from 1.

    Returns
    -------
    Graph
        The network. Its `provenance` says which columns were taken, and what was dropped or merged.

    Raises
    ------
    AmbiguousError
        If the file can be read in several ways. The message shows its first rows, and the options
        that choose each reading.

    See Also
    --------
    write : Write a network.
    as_graph : Take a data frame, an array or another library's graph.

    Examples
    --------
    >>> from io import StringIO
    >>> graph = read(StringIO("from,to,year\\nann,bo,2003\\nbo,cy,1999\\nann,bo,2001\\n"))
    >>> graph.labels[graph.edges].tolist(), graph.times.tolist()
    ([['bo', 'cy'], ['ann', 'bo']], [1999, 2001])
    >>> graph.edge_attributes["weight"]
    array([1, 2])
    """
    given = locals()
    options = Options(**{name: given[name] for name in Options.__dataclass_fields__})
    FLAG("multigraph", multigraph)
    OneOf(RULES)("repeats", repeats)
    if format is not None:
        OneOf(FORMATS)("format", format)
    with blaming(name := name_of(path)):
        graph = noted(_as_written(path, options), source=Path(name).name)
        if bipartite and graph.sides is None:
            raise ValueError("bipartite is for tables and matrices, and this one has no sides")
    if nodes is not None:
        graph = _with_node_table(graph, nodes, name_of(nodes), options)
    with blaming(name):
        graph = of_relation(graph, options)
        keep_direction = graph.directed if directed is None else directed
        if not multigraph:
            if repeats == "count":
                graph = graph.with_attributes(edges={"weight": np.ones(graph.n_edges, np.int64)})
                graph = noted(graph, weight_rule="count")
            graph = graph.simplified(directed=keep_direction, repeats=repeats)
        elif graph.directed and not keep_direction:
            graph = noted(with_parts(graph, directed=False), direction_ignored=True)
        graph = strongest(graph, options)
    return noted(graph, *cautions) if (cautions := _cautions(graph)) else graph


def _as_written(path: Readable, options: Options) -> Graph:
    """Read a file with its loops, its repeats and any direction."""
    name, held = name_of(path), [load_bytes(path)]  # Popped, so that the reader can free it.
    if members := unzipped(held[0], options.sheet):
        (name, held[0]), options = members.pop(0), replace(options, sheet=None)
        notes = [f"Read {shown(name)} from the archive."]
    else:
        notes = []
    format = options.format or find_format(held[0], name)
    if format == "matrix":  # A sheet or a Parquet file can hold one too.
        format, options = binary_format(held[0]) or format, replace(options, format=format)
    for each in _FORMAT_OPTIONS:
        value = getattr(options, each)
        needless = each == "time" and is_declined(value)
        if value is not None and each not in READ_OPTIONS.get(format, ()) and not needless:
            raise ValueError(f"{option(each)} does not apply to {FORMATS[format].title}")
    graph = FORMATS[format].function("read", format)(held.pop(), options)
    for name, data in members:
        graph = _with_node_table(graph, io.BytesIO(data), name, options)
    return noted(graph, *notes, format=format)


def _with_node_table(graph: Graph, path: Readable, name: str, options: Options) -> Graph:
    with blaming(name):
        table = read_table(path, Options(header=True, decimal=options.decimal), "nodes")
        return with_nodes(graph, table, options)


def _cautions(graph: Graph) -> list[str]:
    """What the reader of a report should know: signs among the weights, and a likely direction."""
    notes, record = [], graph.provenance
    weights = graph.edge_attributes.get("weight")
    if weights is not None and weights.dtype.kind in "if" and (weights < 0).any():
        notes.append(f"The weight is negative on {counted(int((weights < 0).sum()), 'edge')}.")
    share = record.mutual_pairs / max(graph.n_edges, 1)
    if record.direction_unstated and record.mutual_pairs > 1 and _LOOKS_DIRECTED <= share < 1:
        notes.append(
            f"The edges look directed: {percent(share)} of the pairs are listed both ways. "
            "To keep direction, use --directed (in Python, directed=True)."
        )
    return notes


def read_table(path: Readable, options: Options, usual_sheet: str = "") -> Table:
    """Read delimited text, Parquet or a sheet as a table that need not be one of edges."""
    data = load_bytes(path)
    format = binary_format(data)
    if format == "parquet":
        from netogeny.io.formats.tables import parquet_table

        return parquet_table(data)
    if format == "excel":
        from netogeny.io.formats.excel import sheet_table

        return sheet_table(data, options, usual_sheet)
    # Programs write a gap in a single column as "", which would otherwise be an empty row.
    text = re.sub('(?m)^""$', "NA", decode(data))
    if options.separator is None and _is_one_column(text, options):
        options = replace(options, separator="\t")
    declared = "," if extension(name_of(path)) == ".csv" else " "
    return with_header(cells_of(text.encode(), options, declared), options, of_values=True)


def _is_one_column(text: str, options: Options) -> bool:
    """Whether commas are decimal marks, or spaces are part of names, in a file of one column.

    Otherwise any mark that every row has would be taken for the separator.
    """
    if re.match(r"\s*[^\W\d][^\t,;\n]*\n[-\d.]+,\d+\n", text):  # One name above 1,5.
        return True
    if options.decimal == ",":
        return not re.search("[;\t ]", text)
    return bool(options.header and re.fullmatch(r"\s*\w+\n[^,;\t]+", text))
