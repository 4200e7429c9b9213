"""One line of neighbours a node: METIS and adjacency lists."""

import re
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import polars as pl

from netogeny.core.adjacency import places_in_rows
from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.types import Int32s, Int64s
from netogeny.io.assembly import assemble, require_declared
from netogeny.io.formats.lines import listed_edges, place_of_field, uncommented, vertices
from netogeny.io.formats.tables import read_edgelist
from netogeny.io.formats.tables_out import quoting
from netogeny.io.options import Options, option
from netogeny.io.strings.lines import cleaned, needs_cleaning, without_comments
from netogeny.io.strings.numbering import number_ids, scrambled, spelled
from netogeny.io.strings.rows import names_of, numerals, rows_of
from netogeny.io.strings.texts import Column, Texts, filled
from netogeny.io.tables.cells import quoted_lines, restored
from netogeny.io.tables.spelling import is_number
from netogeny.io.text import as_utf8

_METIS_HEAD = re.compile(
    rb"(?:\s*+%.*+)*+\s*+([0-9]{1,30})[ \t]+([0-9]{1,30})"
    rb"(?:[ \t]+([01]{1,3})(?:[ \t]+([0-9]{1,3}))?)?[ \t]*(?:\n|\Z)"
)


def read_metis(data: bytes, options: Options) -> Graph:
    data = as_utf8(data)
    if not (head := _METIS_HEAD.match(data)):
        raise ValueError(
            "METIS begins with the numbers of nodes and edges; "
            f"if this is another kind of file, give its {option('format')}"
        )
    n, m, flags = int(head[1]), int(head[2]), (head[3] or b"").decode().zfill(3)
    require_declared(n, m, len(data))
    names = ["size"] * int(flags[0]) + [
        f"weight {k + 1}" for k in range(int(head[4] or 1) * int(flags[1]))
    ]
    lines = uncommented(data[head.end() :], head[0].count(b"\n") + 1)
    tokens, sizes = lines.flat(), lines.widths.astype(np.int64)
    if sizes[n:].any():
        raise ValueError(
            f"{lines.where(np.flatnonzero(sizes)[-1])} is past the {n:,} nodes declared"
        )
    of_nodes, weights = {}, None
    if names or flags[2] == "1":
        places, step = places_in_rows(sizes) - len(names), 1 + int(flags[2])
        values = tokens.cast(pl.Float64, strict=False).to_numpy()
        of_nodes = {name: values[places == k - len(names)] for k, name in enumerate(names)}
        if any(len(column) != n for column in of_nodes.values()):
            raise ValueError("a node lacks the size or weight that the first line promises")
        sizes, odd = np.divmod(np.maximum(sizes - len(names), 0), step)
        if odd.any():
            raise ValueError("a neighbour lacks the weight that the first line promises")
        tokens = tokens[(places >= 0) & (places % step == 0)]
        weights = values[(places >= 0) & (places % 2 == 1)] if step == 2 else None
    heads = vertices(tokens, place_of_field(lines, sizes), n)
    edges = np.empty((min(m, len(heads)) + 1, 2), np.int32)
    if _from_lower_ends(heads, sizes, edges) != m:
        raise ValueError(
            f"it declares {m:,} edges, each to be listed from both ends, but its lines do not "
            f"agree; if this is not METIS, give its {option('format')}"
        )
    if weights is not None:
        weights = weights[np.arange(len(sizes)).repeat(sizes) <= heads]
    return assemble(
        n,
        edges[:m],
        directed=False,
        labels=spelled(np.arange(1, n + 1)),
        of_nodes=of_nodes,
        of_edges={} if weights is None else {"weight": weights},
    )


@kernel
def _from_lower_ends(heads: Int64s, sizes: Int64s, edges: Int32s) -> int:
    """List the edges and count them, or give -1 unless their higher ends list the same ones.

    The two listings are compared by a 64-bit checksum, which no order changes.
    """
    at, count, balance = 0, 0, np.uint64(0)
    for v in range(len(sizes)):
        for k in range(at, at + sizes[v]):
            if count == len(edges):
                return -1
            head = heads[np.uint64(k)]
            edges[np.uint64(count), 0], edges[np.uint64(count), 1] = v, head
            count += v <= head
            pair = scrambled(np.uint64(min(v, head) << 32 | max(v, head)))
            balance += pair * np.uint64(int(v < head) - int(v > head))
        at += sizes[v]
    return -1 if balance else count


def write_metis(graph: Graph, stream: BinaryIO) -> None:
    indptr, indices = graph.adjacency
    stream.write(f"{graph.n_nodes} {len(indices) // 2}\n".encode())
    numbers, degrees = numerals(1, graph.n_nodes), np.diff(indptr)
    # A node without neighbours has one empty text, so that it has a line.
    spans = np.insert(numbers[indices].spans, indptr[:-1][degrees == 0], 0)
    _write_lists(Texts(numbers.data, spans), np.maximum(degrees, 1), stream)


def _write_lists(texts: Texts, sizes: Int64s, stream: BinaryIO) -> None:
    """Write lines of as many texts as `sizes` say."""
    gaps = Texts.of(pl.Series([" ", "\n"]))
    spans = np.full(len(texts), gaps.spans[0])
    spans[sizes.cumsum() - 1] = gaps.spans[1]
    stream.writelines(rows_of(texts, Texts(gaps.data, spans)))


def read_adjlist(data: bytes, options: Options) -> Graph:
    data = as_utf8(data)
    tokens, sizes = _listed_ids(data, options)
    if not len(tokens):
        raise ValueError("it holds no edges")
    [nodes], labels = number_ids([tokens])
    square = (sizes == len(sizes)).all() and len({*nodes[:: len(sizes)]}) < len(sizes)
    if square and all(map(is_number, labels.tolist())):  # No list has a node's line twice.
        return read_edgelist(data, replace(options, format="matrix"))
    directed = bool(options.directed) or data.startswith(b"# Directed")
    return assemble(len(labels), listed_edges(nodes, sizes), directed=directed, labels=labels)


def _find_mark(lines: list[str]) -> str:
    """The separator. A comma in a few lines, where many more have spaces, is part of an id."""
    for mark in "\t;,":
        if marked := sum(mark in line for line in lines):
            spaced = sum(" " in line.strip() for line in lines if mark not in line)
            if spaced <= 2 * marked:
                return mark
    return " "


def _listed_ids(data: bytes, options: Options) -> tuple[Column, Int64s]:
    """Every id of an adjacency list, and how many each line has that has any."""
    if b"{" in data and re.search(rb"(?m)^\S++ \{(?:'.*)?\}$", data):
        raise ValueError("it is NetworkX's multiline adjacency list, which is not read")
    # NetworkX writes an id such as %a bare.
    comment = re.compile("|".join(map(re.escape, options.comments or "")) or r"#|%(?!\w)")
    head = re.sub(r'"[^"]*"', "x", data[:10_000].decode(errors="ignore")).split("\n")
    head = [line for line in head if not (options.markers and comment.match(line.lstrip()))]
    mark = options.separator or _find_mark(head)
    lines = quoted_lines(data, mark)
    if any(marker.encode() in data for marker in options.markers):
        lines = without_comments(lines, options.markers, comment)[0]
        lines = lines.without_remarks() if mark == " " and "#" in options.markers else lines
    tokens, sizes = lines.flat(), lines.widths.astype(np.int64)
    if needs_cleaning(data, mark):
        tokens, quoted, _ = cleaned(tokens, mark)
        if (empty := quoted & ~filled(tokens)).any():
            raise ValueError(f"{place_of_field(lines, sizes)(int(empty.argmax()))}: an id is empty")
    if tokens.has_nulls():
        sizes = np.bincount(np.arange(len(sizes)).repeat(sizes)[filled(tokens)])
        tokens = tokens.drop_nulls()
    sizes = sizes[sizes > 0]
    firsts = sizes.cumsum() - sizes
    owners = tokens[firsts]
    if ((tokens.data[owners.starts + owners.sizes - 1] == ord(":")) & (owners.sizes > 1)).all():
        tokens.spans[firsts] -= 1  # As in "a: b c". The size is the low part of a span.
    return restored(tokens, mark), sizes


def write_adjlist(graph: Graph, stream: BinaryIO) -> None:
    # With its own number before the heads of its edges, each node has a line.
    nodes, (tails, heads) = np.arange(graph.n_nodes), graph.edges.T
    lines = np.concatenate([nodes, tails])
    order = np.sort(lines << 32 | np.arange(len(lines))) & 0xFFFFFFFF
    names = names_of(graph, quoting(" "))[np.concatenate([nodes, heads]).take(order)]
    stream.write(b"# Directed graph\n" * graph.directed)
    _write_lists(names, np.bincount(lines), stream)
