"""Formats that are only read: Cytoscape's SIF, DIMACS and UCINET's DL."""

import re

import numpy as np
import polars as pl

from netogeny.core.adjacency import places_in_rows
from netogeny.core.graph import Graph
from netogeny.core.types import Array
from netogeny.io.assembly import assemble, graph_of_dense, require_declared
from netogeny.io.formats.lines import listed_edges, uncommented, vertices
from netogeny.io.options import Options, shown
from netogeny.io.strings.lines import cut
from netogeny.io.strings.numbering import number_ids, spelled
from netogeny.io.strings.texts import filled
from netogeny.io.tables.spelling import numbers
from netogeny.io.text import as_utf8, decode

_DL_TOKEN = re.compile(r'"[^"\n]*"|[^\s,]+')
_DL_LABELS = re.compile(r"(?i)\b(row|col|column|matrix|level)?\s*labels\s*:")


def read_sif(data: bytes, options: Options) -> Graph:
    """Each line has a node, a relation and its targets, parted by tabs if the file has any."""
    data = as_utf8(data)
    mark = "\t" if b"\t" in data else " "
    if mark == "\t":  # Several tabs count as one, and spaces beside them as nothing.
        data = re.sub(rb"(?m)^[ \t]++|(?<![ \t])[ \t]++$", b"", data)
        data = re.sub(rb"(?<! ) *+\t[ \t]*+", b"\t", data)
    lines = cut(data, mark)
    lines = lines.kept(filled(lines.column(0)) & ~lines.begin_with(b"#%"))
    if not len(lines):
        raise ValueError("it holds no edges")
    if ((sizes := lines.widths) == 2).any():
        where = lines.where(int((sizes == 2).argmax()))
        raise ValueError(f"{where}: SIF needs a node, a relation and a target")
    [nodes], labels = number_ids([lines.flat()[places_in_rows(sizes) != 1]])
    relations = lines.column(1).cast(pl.String).to_numpy().repeat(np.maximum(sizes - 2, 0))
    return assemble(
        len(labels),
        listed_edges(nodes, sizes - (sizes > 1)),
        directed=bool(options.directed),
        labels=labels,
        of_edges={"relation": relations},
        direction_unstated=True,
    )


def read_dimacs(data: bytes, options: Options) -> Graph:
    """After ``p kind n m``, a line with ``a`` is an arc and one with ``e`` an edge."""
    data = as_utf8(data)
    if not (head := re.search(rb"(?m)^p +(\w+)[ \t]+([0-9]{1,30})[ \t]+([0-9]{1,30})", data)):
        raise ValueError("DIMACS needs a line such as 'p edge 9 14', with its nodes and edges")
    n, m = int(head[2]), int(head[3])
    require_declared(n, m, len(data))
    lines = uncommented(re.sub(rb"\n(?=[ \t]*\d)", b"\ne ", data))  # PACE leaves the e out.
    lines = lines.kept(lines.begin_with(b"ae") & (lines.column(0).sizes == 1))
    if m not in (len(lines), 2 * len(lines), len(lines) / 2):  # Some count an edge from both ends.
        raise ValueError(f"it declares {m:,} edges, but lists {len(lines):,}")
    names = ("lower", "capacity", "weight") if head[1] == b"min" else ("weight",)
    values = {name: lines.column(place) for place, name in enumerate(names, 3)}
    return assemble(
        n,
        np.column_stack([vertices(lines.column(place), lines.where, n) for place in (1, 2)]),
        directed=bool(lines.begin_with(b"a").any()),
        labels=spelled(np.arange(1, n + 1)),
        of_edges={
            name: numbers(cells, lines.where, ".").to_numpy()
            for name, cells in values.items()
            if cells.count()
        },
    )


def read_dl(data: bytes, options: Options) -> Graph:
    """A header of settings and labels, then one matrix or list after ``data:``."""
    head, *body = re.split(r"(?i)\bdata\s*:", decode(data), maxsplit=1)
    pattern = r"(?i)\b(n|nr|nc|nm)\s*=?\s*([0-9]{1,30})\b"
    sizes = {key.lower(): int(size) for key, size in reversed(re.findall(pattern, head))}
    two_sided = "nr" in sizes and "nc" in sizes
    if not body or not (two_sided or "n" in sizes):
        raise ValueError("UCINET's DL needs n= (or nr= and nc=), and then data:")
    shape = (sizes["nr"], sizes["nc"]) if two_sided else (sizes["n"], sizes["n"])
    require_declared(sum(shape), 0, len(data))
    form = (re.findall(r"(?i)\bformat\s*=?\s*(\w+)", head) or ["fullmatrix"])[0].lower()
    embedded = re.search(r"(?i)\bembedded\b", head) is not None
    _, *sections = _DL_LABELS.split(
        re.sub(r"(?im)^\s*(format|diagonal|labels +embedded).*", "", head)
    )
    listed = {
        (k or "row")[:3].lower(): _words(v) for k, v in zip(*[iter(sections)] * 2, strict=True)
    }
    down = listed.get("row", [])
    across = listed.get("col", []) if two_sided else down
    blocks = body[0].split("\n!") if "list" in form or form[:2] in ("el", "nl") else None
    if blocks is None:
        absent = re.search(r"(?i)diagonal\s*=?\s*absent", head) is not None
        parts = _dl_matrices(_words(body[0]), shape, form, embedded, absent, down, across)
    else:
        parts = [_dl_list(block, shape, form, embedded, down, across) for block in blocks]
    for names, size in zip((down, across), shape, strict=True):
        names += map(str, range(len(names) + 1, size + 1))
        if len(names) > size:
            raise ValueError(f"it declares {size:,} nodes, but names {len(names):,}")
    labels = np.array(down + across * two_sided, object)
    if blocks is None and len(parts) == 1:
        return graph_of_dense(parts[0], options, bipartite=two_sided, labels=labels)
    if blocks is None:
        parts = [np.column_stack([np.argwhere(part), part[part != 0]]) for part in parts]
    rows = np.concatenate(parts)
    of_edges = {} if (rows[:, 2] == 1).all() else {"weight": rows[:, 2]}
    if sum(len(part) > 0 for part in parts) > 1:
        given = listed.get("mat") or listed.get("lev") or []
        names = [*given, *map(str, range(len(given) + 1, len(parts) + 1))][: len(parts)]
        of_edges["relation"] = np.array(names, object).repeat([*map(len, parts)])
    linked = rows[:, 2] != 0
    return assemble(
        len(labels),
        (rows[:, :2].astype(np.int64) + np.array([0, shape[0] * two_sided]))[linked],
        directed=bool(options.directed),
        labels=labels,
        sides=np.arange(len(labels)) >= shape[0] if two_sided else None,
        of_edges={name: values[linked] for name, values in of_edges.items()},
        direction_unstated=True,
    )


def _words(text: str) -> list[str]:
    return [word.strip('"') for word in _DL_TOKEN.findall(text)]


def _dl_numbers(words: list[str]) -> Array:
    values = numbers(pl.Series(words, dtype=pl.String), lambda k: f"value {k + 1}", ".")
    return values.fill_null(0).to_numpy()


def _dl_matrices(
    words: list[str],
    shape: tuple[int, int],
    form: str,
    embedded: bool,
    no_diagonal: bool,
    down: list[str],
    across: list[str],
) -> list[Array]:
    """One or more full or half matrices. Embedded labels are put in `down` and `across`."""
    if shape[0] * shape[1] > 4 * len(words) + 4:
        raise ValueError(f"a {shape[0]} by {shape[1]} matrix cannot have {len(words):,} values")
    half = (
        np.triu if form in ("upperhalf", "uh") else np.tril if form in ("lowerhalf", "lh") else None
    )
    cells = np.ones(shape, np.bool_) & ~(np.eye(*shape, dtype=np.bool_) & no_diagonal)
    cells = half(cells) if half else cells
    if embedded:
        starts = shape[1] + np.cumsum([0, *(cells.sum(axis=1)[:-1] + 1)])
        if len(words) != shape[1] + shape[0] + cells.sum():
            raise ValueError("with embedded labels, DL needs one matrix, named along both edges")
        across[:], down[:] = words[: shape[1]], [words[k] for k in starts]
        words = np.delete(np.array(words, object), [*range(shape[1]), *starts]).tolist()
    if not words or len(words) % max(cells.sum(), 1) or not cells.any():
        raise ValueError(f"a {shape[0]} by {shape[1]} matrix cannot have {len(words):,} values")
    values = _dl_numbers(words).reshape(-1, cells.sum())
    matrices = np.zeros((len(values), *shape), values.dtype)
    matrices[:, cells] = values
    return [np.where(cells, each, each.T) if half else each for each in matrices]


def _dl_list(
    text: str, shape: tuple[int, int], form: str, embedded: bool, down: list[str], across: list[str]
) -> Array:
    """An edge list or node list as rows of two places and a weight. New labels are added."""
    known = {id(names): {name: k for k, name in enumerate(names)} for names in (down, across)}

    def place(word: str, side: int) -> int:
        names = (down, across)[side]
        if not embedded and word.isdecimal():
            if not 0 < int(word) <= shape[side]:
                raise ValueError(f"node {shown(word)} is not among the {shape[side]:,} declared")
            return int(word) - 1
        if word not in known[id(names)]:
            known[id(names)][word] = len(names)
            names.append(word)
        return known[id(names)][word]

    pairs, weights, valued = [], [], form.startswith("e")
    for source, *rest in filter(None, map(_words, text.split("\n"))):
        one = place(source, 0)
        for target in rest[:1] if valued else rest:
            pairs.append((one, place(target, 1)))
            weights.append(rest[1] if valued and len(rest) > 1 else "1")
    return np.column_stack([np.reshape(pairs, (-1, 2)), _dl_numbers(weights)])
