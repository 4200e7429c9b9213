"""One line of neighbours a node: METIS and adjacency lists."""

import re
from dataclasses import replace
from itertools import chain
from typing import BinaryIO

import numpy as np
import polars as pl

from netogeny.core.graph import Graph
from netogeny.core.kernel import kernel
from netogeny.core.types import Int32s, Int64s
from netogeny.io.assembly import assemble, require_declared
from netogeny.io.formats.lines import (
    integer_rows,
    listed_edges,
    numbered_lines,
    places_in_rows,
    require_lines_fit,
    tokens_of,
    vertices,
)
from netogeny.io.formats.tables import read_edgelist
from netogeny.io.formats.tables_out import quoting
from netogeny.io.numbering import number_ids, scrambled, spelled
from netogeny.io.options import Options, option
from netogeny.io.rows import naming, rows_of
from netogeny.io.tables.cells import protected, unquoted
from netogeny.io.tables.spelling import first, is_number
from netogeny.io.text import decode

_METIS_HEAD = re.compile(
    r"(?:\s*+%.*+)*+\s*+([0-9]{1,30})[ \t]+([0-9]{1,30})"
    r"(?:[ \t]+([01]{1,3})(?:[ \t]+([0-9]{1,3}))?)?[ \t]*(?:\n|\Z)"
)


def read_metis(data: bytes, options: Options) -> Graph:
    text = decode(data)
    if not (head := _METIS_HEAD.match(text)):
        raise ValueError(
            "METIS begins with the numbers of nodes and edges; "
            f"if this is another kind of file, give its {option('format')}"
        )
    n, m, flags = int(head[1]), int(head[2]), (head[3] or "").zfill(3)
    require_declared(n, m, len(data))
    names = ["size"] * int(flags[0]) + [
        f"weight {k + 1}" for k in range(int(head[4] or 1) * int(flags[1]))
    ]
    body, top = text[head.end() :], head[0].count("\n") + 1
    if plain := integer_rows(body):
        tokens, sizes, lines = pl.Series(plain[0]), plain[1], top + np.arange(len(plain[1]))
    else:
        numbered = numbered_lines(body, top)
        (tokens, sizes), lines = tokens_of(numbered), numbered["line"].to_numpy()
    if sizes[n:].any():
        raise ValueError(
            f"line {lines[np.flatnonzero(sizes)[-1]]} is past the {n:,} nodes declared"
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
        tokens = tokens.filter((places >= 0) & (places % step == 0))
        weights = values[(places >= 0) & (places % 2 == 1)] if step == 2 else None
    heads = vertices(tokens, lambda k: lines.repeat(sizes)[k], n)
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
    # Every neighbour is followed by a space, and each node's last space then becomes its line end.
    text = np.frombuffer(bytearray().join(rows_of(indices + 1, " ")), np.uint8)
    starts = np.append(-1, np.flatnonzero(text == ord(" ")))[indptr] + 1
    alone = indptr[1:] == indptr[:-1]
    text[starts[1:][~alone] - 1] = ord("\n")
    stream.write((np.insert(text, starts[1:][alone], ord("\n")) if alone.any() else text).data)


def read_adjlist(data: bytes, options: Options) -> Graph:
    text = decode(data)
    # NetworkX writes an id such as %a bare.
    marker = "|".join(map(re.escape, options.comments)) if options.comments else r"#|%(?!\w)"
    comment = re.compile(rf"(?m)^ *+(?:{marker}).*" if options.comments != "" else r"\A\Z")
    body = comment.sub("", text) if any(each in text for each in options.markers) else text
    mark = options.separator or _find_mark(re.sub(r'"[^"]*"', "x", body[:10_000]).split("\n"))
    if mark in " \t" and not (mark == "\t" and " " in body) and (plain := integer_rows(body)):
        tokens, sizes = pl.Series(plain[0]), plain[1]
    else:
        tokens, sizes = _listed_words(text, mark, comment, "#" in options.markers)
    if not len(tokens):
        raise ValueError("it holds no edges")
    [nodes], labels = number_ids([tokens], as_text=True)
    filled = sizes[sizes > 0]
    square = (filled == len(filled)).all() and len({*nodes[:: len(filled)]}) < len(filled)
    if square and all(map(is_number, labels)):  # No list of neighbours has a node's line twice.
        return read_edgelist(data, replace(options, format="matrix"))
    directed = bool(options.directed) or text.startswith("# Directed")
    return assemble(len(labels), listed_edges(nodes, sizes), directed=directed, labels=labels)


def _find_mark(lines: list[str]) -> str:
    """The separator. A comma in a few lines, where many more have spaces, is part of an id."""
    for mark in "\t;,":
        if marked := sum(mark in line for line in lines):
            spaced = sum(" " in line.strip() for line in lines if mark not in line)
            if spaced <= 2 * marked:
                return mark
    return " "


def _listed_words(
    text: str, mark: str, comment: re.Pattern[str], remarks: bool
) -> tuple[pl.Series, Int64s]:
    if "{" in text and re.search(r"(?m)^\S++ \{(?:'.*)?\}$", text):
        raise ValueError("it is NetworkX's multiline adjacency list, which is not read")
    require_lines_fit(text)
    body = comment.sub("", protected(text, mark))
    lines = (re.sub(r"[ \t]#[ \t].*", "", body) if remarks else body).split("\n")
    if mark == " ":
        rows = [[*filter(None, line.replace("\t", " ").split(" "))] for line in lines]
    else:
        rows = [[*filter(None, map(str.strip, line.split(mark)))] for line in lines]
    if all(row[0].endswith(":") for row in rows if row):  # As in "a: b c".
        rows = [[row[0][:-1], *row[1:]] if row else row for row in rows]
    sizes, words = np.fromiter(map(len, rows), np.int64), [*chain.from_iterable(rows)]
    tokens = pl.Series("", words, pl.String)
    tokens = unquoted(tokens, mark) if '"' in text else tokens
    if tokens.has_nulls() or not all(words):
        place = first(tokens.replace("", None).is_null()) or 0
        raise ValueError(f"line {sizes.cumsum().searchsorted(place, 'right') + 1}: an id is empty")
    return tokens, sizes


def write_adjlist(graph: Graph, stream: BinaryIO) -> None:
    # With its own number before the heads of its edges, each node has a line.
    nodes, (tails, heads) = np.arange(graph.n_nodes), graph.edges.T
    lines = np.concatenate([nodes, tails])
    order = np.sort(lines << 32 | np.arange(len(lines))) & 0xFFFFFFFF
    names = naming(graph, quoting(" "))(np.concatenate([nodes, heads]).take(order))
    ends = np.roll(order < len(nodes), -1).astype(np.uint32)
    stream.write(b"# Directed graph\n" * graph.directed)
    stream.writelines(rows_of(names, pl.Series([" ", "\n"]).gather(ends)))
