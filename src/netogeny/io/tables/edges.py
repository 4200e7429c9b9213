"""A table as a graph: a matrix, or one row an edge with its time, weight and attributes."""

import ast
import json
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from netogeny.core.edge_list import Labels
from netogeny.core.export import TIME
from netogeny.core.graph import Graph
from netogeny.core.limits import require_graph_fits
from netogeny.core.phrases import counted, listed
from netogeny.core.types import Array
from netogeny.io.assembly import as_columns, assemble, noted
from netogeny.io.options import Options, is_declined, option, question, shown
from netogeny.io.strings.numbering import number_ids
from netogeny.io.strings.texts import Column, as_series, plain_integers
from netogeny.io.tables.ends import find_ends, require_one_kind
from netogeny.io.tables.ids import ids_of, likely_slip, require_only_edges
from netogeny.io.tables.matrix import graph_of_matrix, is_matrix
from netogeny.io.tables.names import CODES, WEIGHTS, words
from netogeny.io.tables.spelling import holds_numbers, is_word, numbers, sample, sample_text, typed
from netogeny.io.tables.table import Table
from netogeny.io.tables.timing import find_times

ISOLATED = "# isolated:"
"""Begins a comment that lists nodes without edges, awkward ids as JSON strings."""
_MANY_ZEROS = 0.1  # A list of pairs that were tried has more; the ranks of rows have fewer.
_LISTED_ID = r'"(?:[^"\\]|\\.)++"|\S+'


def graph_of(table: Table, options: Options, *, as_text: bool = True) -> Graph:
    """Read a table as a matrix or as edges. With `as_text`, labels are strings whatever the ids."""
    require_graph_fits(0, len(table))
    if table.untyped:
        table = replace(table, columns=[*map(plain_integers, table.columns)])
    with table.shown_in_questions():
        if is_matrix(table, options):
            graph = graph_of_matrix(table, options, as_text=as_text)
        else:
            graph = _graph_of_edges(_without_counts(table, options), options, as_text)
    return noted(graph, first_rows=tuple(map(tuple, table.preview())))


def _graph_of_edges(table: Table, options: Options, as_text: bool) -> Graph:
    comments = "\n".join(table.comments.values())
    konect = re.match(r"% *(sym|asym|bip)\b ?(\w*)", comments)
    if konect and options.source is None:
        options = replace(options, source=1, target=2)
    source, targets = find_ends(table, options)
    joins = f"Edges join {table.title(source)} to {listed([table.title(k) for k in targets])}."
    table, ends, alone = ids_of(table, source, targets, options)
    two_sided = options.bipartite or bool(konect and konect[1] == "bip")
    if options.bipartite is None and not konect:
        require_one_kind(table, (source, targets[0]), ends)
    listings = " ".join(re.findall(f"(?m)^{ISOLATED}(.*)", comments))
    isolated = [json.loads(i) if i[0] == '"' else i for i in re.findall(_LISTED_ID, listings)]
    edges, labels, sides = _numbered(ends, alone, isolated, two_sided, as_text)
    if table.untyped and pl.String in (ends[0].dtype, ends[1].dtype):
        require_only_edges(table, edges, labels, options)
        joins += likely_slip(labels)
    notes = [*table.notes, joins, *["The two columns name different nodes."] * two_sided]

    rest = {k: cells for k, cells in enumerate(table.columns) if k != source and k not in targets}
    stated = _stated_direction(table, rest, comments)
    chosen = options.weight is not None and not is_declined(options.weight)
    weight = table.find(options.weight, "weight") if chosen else None  # type: ignore[arg-type]
    if konect and options.time is None:
        options = replace(options, time=4 if 3 in rest and not rest[3].has_nulls() else "none")
    times, used, note = find_times(table, [k for k in rest if k != weight], edges, options)
    notes += note
    rest = {k: cells for k, cells in rest.items() if k not in used or times is None}
    if options.weight is None:
        weight = _find_weight(table, [k for k in rest if k not in used], edges, options)
    attributes = _attributes(table, rest, weight, used[0] if used else None, options)

    keep = None
    if konect and konect[2] == "dynamic" and weight is not None:
        keep = _standing(edges, attributes.pop("weight"), times, stated is True)
        notes.append(f"Left out {counted(int((~keep).sum()), 'row')} of edges that were removed.")
    elif weight is not None:
        notes.append(f"Weights are from {table.title(weight)}.")
        if (zeros := attributes["weight"] == 0).any() and options.threshold is None:
            if not table.names and options.weight is None and not konect:
                _require_weights(table, weight, attributes["weight"], edges)
            keep = ~zeros
            notes.append(f"{counted(int(zeros.sum()), 'row')} of weight 0 gave no edge.")
    elif len(attributes) == len(rest) == 1 and options.weight is None and not used:
        [place], [values] = rest, attributes.values()
        counts = values.dtype.kind == "i" and len(values) and values.min() == 0 < values.max()
        if counts and (values == 0).mean() >= _MANY_ZEROS and table.name(place):
            _require_weights(table, place, values, edges)
    if keep is not None:
        edges, times = edges[keep], None if times is None else times[keep]
        attributes = {name: values[keep] for name, values in attributes.items()}
    return assemble(
        len(labels),
        edges,
        directed=bool(options.directed) if stated is None else stated,
        labels=labels,
        of_edges=attributes,
        times=times,
        sides=sides,
        notes=notes,
        direction_unstated=stated is None,
    )


def _without_counts(table: Table, options: Options) -> Table:
    """Take off a first line with the numbers of nodes and edges, if the other lines agree."""
    if len(table) < 3 or not table.untyped or options.header is False:
        return table
    first, rest = " ".join(table.names or table.rows(1)[0]).strip(), int(not table.names)
    found = re.fullmatch(rf"([0-9]{{1,10}})(?: \1)? {len(table) - rest}", first)
    if not found or int(found[1]) > 10 * len(table) + 90:
        return table
    ids = np.concatenate([c[rest:].cast(pl.Int64, strict=False) for c in table.columns[:2]])
    nodes = np.arange(int(found[1])) + (ids.min() > 0)
    if not np.isin(ids, nodes).all():
        return table
    # With fewer than ten edges, an ordinary first edge could well agree with the rest.
    if rest and len(table) <= 10 and len(first.split()) == len(table.columns):
        raise question(
            f"{table.where(0)} could be an edge, or the numbers of nodes and edges",
            {"it gives the numbers": {"header": True}, "it is an edge": {"header": False}},
        )
    alone = {0: f"{ISOLATED} {' '.join(map(str, np.setdiff1d(nodes, ids)))}"}
    table = table.part(
        slice(rest, None), f"The first line, {shown(first)}, counts nodes and edges."
    )
    return replace(table, names=None, comments=table.comments | alone)


def _numbered(
    ends: list[Column],
    alone: list[Column],
    isolated: list[str],
    two_sided: bool,
    as_text: bool,
) -> tuple[Array, Labels, Array | None]:
    """The edges, labels and sides. Each column's ids in `alone` are nodes without that edge."""
    if two_sided:
        (left, lefts), (right, rights) = (
            number_ids([pl.concat([*map(as_series, ids)])], as_text=as_text)
            for ids in zip(ends, alone, strict=True)
        )
        both = np.concatenate([lefts, rights], dtype=object)
        edges = np.column_stack([left[0][: len(ends[0])], right[0][: len(ends[0])] + len(lefts)])
        return edges, both, np.arange(len(both)) >= len(lefts)
    more = [*filter(len, alone), *([plain_integers(pl.Series(isolated))] if isolated else [])]
    numbered, labels = number_ids([*ends, *more], as_text=as_text)
    return np.column_stack(numbered[:2]), labels, None


def _stated_direction(table: Table, rest: dict[int, Column], comments: str) -> bool | None:
    """What KONECT's or SNAP's first line says, or Gephi's Type column, which is then used up."""
    for place, cells in rest.items():
        if table.name(place).lower() == "type" and cells.dtype == pl.String:
            kinds = {str(kind).lower() for kind in as_series(cells).unique().head(5)}
            if kinds and kinds <= {"directed", "undirected"}:
                if len(kinds) == 1:
                    del rest[place]
                return "directed" in kinds
    stated = re.search(
        r"(?im)\A% *(sym|asym|bip)\b|^# *((?:un)?directed) (graph|network)", comments
    )
    return (stated[1] or stated[2]).lower() in ("asym", "directed") if stated else None


def _find_weight(table: Table, places: list[int], edges: Array, options: Options) -> int | None:
    """The column that is named as the weight or, without names, the first that holds numbers.

    So is the only one that a threshold could mean, or that has zeros in a list of every pair.
    """
    numeric = [k for k in places if holds_numbers(table.columns[k])]
    if table.names is None:
        plain = (k for k in numeric if not any(map(is_word, sample(table.columns[k], 50))))
        return next((k for k in plain if not _counts_from_zero(table.columns[k])), None)
    names = {re.sub(r"\s*[(\[].*", "", table.name(k).lower()): k for k in reversed(numeric)}
    for name in filter(names.__contains__, WEIGHTS):
        return names[name]
    numeric = [k for k in numeric if table.name(k)]
    if len(numeric) == 1 and (options.threshold is not None or options.density is not None):
        return numeric[0]
    zeroed = [k for k in numeric if (table.columns[k].cast(pl.Float64, strict=False) == 0).any()]
    return zeroed[0] if len(zeroed) == 1 and _lists_every_pair(edges) else None


def _counts_from_zero(cells: Column) -> bool:
    return (
        cells.head(1).to_list()[0] in ("0", 0)
        and cells.cast(pl.Int64, strict=False).fill_null(-1).is_sorted()
    )


def _lists_every_pair(edges: Array) -> bool:
    sources, targets = (np.count_nonzero(np.bincount(end)) for end in edges.T)
    nodes = np.count_nonzero(np.bincount(edges.ravel()))
    every = min(sources * targets, nodes * (nodes - 1) // 2)
    return bool(min(sources, targets) > 2 and len(edges) >= every <= len(np.unique(edges, axis=0)))


def _require_weights(table: Table, place: int, values: Array, edges: Array) -> None:
    """Ask before zeros cost rows, where a column may hold weights or something else."""
    coded = not CODES.isdisjoint(words(table.name(place)))
    if values.dtype.kind == "i" and not coded and not _lists_every_pair(edges):
        where = table.where(int(np.argmin(values != 0)))
        raise question(
            f"{table.title(place)} may hold weights, and is 0 in {where}",
            {
                "it holds weights, and a row of weight 0 is no edge": {"weight": table.key(place)},
                "it holds something else, and every row is an edge": {"weight": "none"},
            },
        )


def _attributes(
    table: Table, rest: dict[int, Column], weight: int | None, time: int | None, options: Options
) -> dict[str, Array]:
    """The other columns by name. One called time or weight that is neither gets a ``_``."""
    found: dict[str, Array] = {}
    if weight is not None:

        def where(row: int) -> str:
            return f"{table.where(row)}, in the {option('weight')}"

        values = numbers(table.columns[weight], where, options.decimal, table.separator)
        found["weight"] = values.to_numpy()
    for place, cells in rest.items():
        name = TIME if place == time else table.name(place) or f"column {place + 1}"
        if place == weight and (options.weight or name.lower() == "weight" or not table.names):
            continue
        if table.untyped and (unpacked := _dictionaries(cells)) is not None:
            found |= unpacked
        elif place or table.name(0) or not table.names:  # The rows' own names are left out.
            declined = {TIME: options.time, "weight": options.weight}.get(name)
            name += "_" * is_declined(declined)
            found[f"{name} {place + 1}" if name in found else name] = table.values(cells, options)
    return found


def _dictionaries(cells: Column) -> dict[str, Array] | None:
    """The attributes in the column that NetworkX writes, which holds a dictionary an edge."""
    if not sample_text(cells.head(1), 1).startswith(("{'", "{}")):
        return None
    cells = as_series(cells).str.replace_all(
        r"np\.\w+\(([^()]*)\)", "$1"
    )  # As NumPy prints numbers.
    if not (weights := cells.str.extract(r"^\{'weight': ([-+.\de]+)\}$")).has_nulls():
        return {"weight": typed(weights, ".")}
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        parsed = {text: dict(ast.literal_eval(text or "{}")) for text in cells.unique()}
        return as_columns([parsed[text] for text in cells])
    return None


def _standing(edges: Array, changes: Array, times: Array | None, directed: bool) -> Array:
    """Mark the rows of KONECT's dynamic list that add an edge which no later -1 removes."""
    one, other = (edges if directed else np.sort(edges, axis=1)).T
    events = pl.DataFrame({"one": one, "other": other, "removes": changes < 0}).with_row_index()
    events = events if times is None else events[np.argsort(times, kind="stable")]
    gone = events.with_columns(pl.col("removes").cum_sum(reverse=True).over("one", "other"))
    return gone.sort("index")["removes"].to_numpy() == 0
