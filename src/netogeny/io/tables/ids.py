"""The cells of the end columns as ids, and the questions that single rows raise."""

import re
import unicodedata
from itertools import repeat
from typing import Any

import numpy as np
import polars as pl

from netogeny.core.edge_list import Labels
from netogeny.core.phrases import counted, listed
from netogeny.core.types import Array
from netogeny.io.options import SEPARATORS, Options, is_declined, option, question, shown
from netogeny.io.strings.texts import Column, as_series, filled, plain_integers, rows_with
from netogeny.io.tables.names import SUMMARY
from netogeny.io.tables.spelling import MISSING, is_value, is_word, sample, sample_text
from netogeny.io.tables.table import Table

_ROWS_JUDGED = 100  # Enough to show what kind of ids a column holds.
_MOST_NOTES = 5  # The rows below a table that are looked at, such as its total, mean and date.
_GAPS = (*MISSING, "#DIV/0!", "#REF!", "#VALUE!", "#NAME?")


def ids_of(
    table: Table, source: int, targets: list[int], options: Options
) -> tuple[Table, list[Column], list[Column]]:
    """Give a table with a row for each edge, its two ends, and each end's ids in other rows."""
    if options.source is None:
        _require_named_fields(table)
    ends = _agreeing([_ids(table, place, options) for place in (source, *targets)], table, options)
    if options.list_separator is None and len(targets) == 1 and not _is_ours(table):
        _require_single_ids(table, ends, targets[0])
    mark = None if is_declined(options.list_separator) else options.list_separator
    if several := bool(mark or len(targets) > 1):
        table, ends = _one_target_a_row(table, ends, mark)
    if not (ends[0].has_nulls() or ends[1].has_nulls()):
        return table, ends, [end[:0] for end in ends]
    whole = filled(ends[0]) & filled(ends[1])
    expected = several and not ends[0].has_nulls()  # Some lists are shorter than others.
    if not (expected or options.skip_missing):
        row = int(whole.argmin())
        name, place = ("target", targets[0]) if filled(ends[0])[row] else ("source", source)
        raise _missing_end(table, row, name, place)
    notes = [] if expected else [f"{counted(int((~whole).sum()), 'row')} lacked an end."]
    rows, others = np.flatnonzero(whole), np.flatnonzero(~whole)
    alone = [end[others].drop_nulls() for end in ends]
    return table.part(rows, *notes), [end[rows] for end in ends], alone


def _missing_end(table: Table, row: int, name: str, place: int) -> ValueError:
    cause = f"{table.where(row)}: the {name} is missing"
    readings: dict[str, dict[str, Any]] = {
        "such a row is no edge, and its other end is a node": {"skip_missing": True}
    }
    if isinstance(cell := table.columns[place][row : row + 1].to_list()[0], str):
        cause += f" ({cell})"
        readings[f"{cell} is a node"] = {"skip_missing": False}
    elif table.untyped and row == 0 and not table.names:
        readings["it is a title"] = {"skip_lines": int(table.lines[0])}
        readings["it is a header"] = {"header": True}
    elif table.untyped and row == len(table) - 1:
        readings["it is a note"] = {"footer": table.footer + 1}
    return question(cause, readings)


def _agreeing(ends: list[Column], table: Table, options: Options) -> list[Column]:
    """Spell the ids of all the columns alike, and null an NA that is only ever a target."""
    if all(end.dtype.is_numeric() for end in ends):
        real = any(end.dtype.is_float() for end in ends)  # Or 1 and 1.0 would be spelled apart.
        return [end.cast(pl.Float64) for end in ends] if real else ends
    if any(end.dtype.is_integer() for end in ends) and len(table) > 2:
        # A column that once had a gap comes out of pandas as 2.0, while the other still has 2.
        padded = [_all_end_with(end, ".0") for end in ends]
        return [
            plain_integers(as_series(end).str.strip_suffix(".0")) if has_zeros else end
            for end, has_zeros in zip(ends, padded, strict=True)
        ]
    bare = table.untyped and not table.quoted and {end.dtype for end in ends} == {pl.String}
    codes = all(len(cell) <= 2 for cell in sample(ends[0], _ROWS_JUDGED))  # NA is Namibia.
    gaps = bare and not codes and options.skip_missing is not False
    if gaps and any(len(rows_with(end, "NA")) for end in ends[1:]):
        sources, *targets = map(as_series, ends)
        return ends if "NA" in sources else [sources, *(t.replace("NA", None) for t in targets)]
    return ends


def _all_end_with(cells: Column, suffix: str) -> bool:
    likely = cells.dtype == pl.String and all(cell.endswith(suffix) for cell in sample(cells, 1))
    return likely and as_series(cells).str.ends_with(suffix).all()


def _one_target_a_row(
    table: Table, ends: list[Column], mark: str | None
) -> tuple[Table, list[Column]]:
    """Repeat each row for every column of targets, and every target that `mark` parts in one."""
    kind = ends[0].dtype if len({end.dtype for end in ends}) == 1 else pl.String
    order = np.arange(len(table) * (len(ends) - 1)).reshape(len(ends) - 1, len(table)).T.ravel()
    cells = pl.concat([end.cast(kind).alias("") for end in ends[1:]]).gather(order)
    rows = np.arange(len(table)).repeat(len(ends) - 1)
    if mark:
        lists = cells.cast(pl.String).fill_null("").str.split(mark)
        rows = rows.repeat(lists.list.len().to_numpy())
        cells = lists.explode().str.strip_chars(" []'").replace("", None)
    return table.part(rows), [ends[0].cast(cells.dtype).gather(rows), cells]


def _is_ours(table: Table) -> bool:
    """Whether the table has the comment that `write` puts above one that could raise a doubt."""
    return any(text.startswith("# source target") for text in table.comments.values())


def _ids(table: Table, place: int, options: Options) -> Column:
    """A column as text or integers, with null for a missing id."""
    cells = table.columns[place]
    if cells.dtype.is_nested():
        raise ValueError(f"{table.title(place)} must hold ids; got {cells.dtype}")
    if cells.dtype.is_float():
        cells = as_series(cells).fill_nan(None)
        return cells.cast(pl.Int64) if ((cells % 1 == 0) & (cells.abs() <= 2**53)).all() else cells
    if not table.untyped or cells.dtype.is_integer():
        return cells
    head = [cell for cell in sample(cells, _ROWS_JUDGED) if cell not in _GAPS]
    numeric = len(head) > 1 and all(map(is_value, head))
    if numeric and place not in table.quoted and options.skip_missing is not False:
        texts = as_series(cells)  # NA among numbers is a gap.
        return texts.set(texts.is_in(_GAPS).fill_null(False), None)
    return cells


def _require_named_fields(table: Table) -> None:
    """Refuse a few rows that are longer than the header, as an id with a separator makes them."""
    extra = table.columns[-1]
    if table.names and table.widths is not None and not table.names[-1] and extra.has_nulls():
        row, sizes = int(filled(extra).argmax()), table.widths
        if sizes[row] > sizes.min():
            raise ValueError(
                f"{table.where(row)}: rows have {sizes.min()} or {sizes[row]} fields (an unquoted "
                f"{table.separator!r} in an id?). Quote such ids, or give {option('separator')}; "
                f"for a list of neighbours, give adjlist with {option('format')}"
            )


def _require_single_ids(table: Table, ends: list[Column], target: int) -> None:
    """Ask where ids hold punctuation that may part fields, or list several targets."""
    if ends[0].dtype != pl.String and ends[1].dtype != pl.String:
        return
    texts = [sample_text(end, 10 * _ROWS_JUDGED)[:-1] for end in ends]
    if not any(mark in text for text in texts for mark in (*SEPARATORS.values(), ":")):
        return
    ones, others = (re.sub(r"\([^\0]*\)", "x", text).split("\0") for text in texts)
    if all(re.fullmatch(r"\(\w+,", cell) for cell in ones):
        raise ValueError("ids such as (0, 1) hold separators, so they need quotes")
    if all(cell.endswith(":") for cell in ones):
        raise question(
            f"{table.where(0)} begins with {shown(ones[0])}",
            {"each row is a node, then its neighbours": {"format": "adjlist"}},
        )
    known, distinct = {*ones, *others}, [*dict.fromkeys(others)]
    for name, mark in (item for item in SEPARATORS.items() if item[1] in texts[1]):
        lists = [[piece.strip(" []'") for piece in c.split(mark)] for c in distinct if mark in c]
        if not (pieces := [piece for each in lists for piece in each]):
            continue
        # A list shows in pieces that are nodes elsewhere, or in many cells of varied lengths. A
        # mark that white space leaves in most ids may be the true separator.
        nodes = 2 * sum(piece in known for piece in pieces) > len(pieces) + 2 * (mark == " ")
        varied = mark == ";" or (mark != " " and len({*map(len, lists)}) > 1)
        many = len(lists) > max(1, len(distinct) / (2 if mark == "," else 10))
        loose = table.separator == " " and not table.quoted and mark in ";,"
        loose = loose and 2 * len(lists) > len(distinct)
        if loose or ((nodes or (varied and many)) and mark not in "".join(ones)):
            raise question(
                f"{table.title(target)} has cells such as {shown(mark.join(lists[0]))}",
                {"they list several targets": {"list_separator": name}}
                | ({"it parts the fields": {"separator": name}} if loose else {})
                | {"each is one id": {"list_separator": "none"}},
            )


def likely_slip(labels: Labels) -> str:
    """A sentence on the first ids that differ only in how they are typed, if any do."""
    names = labels[: 5 * _ROWS_JUDGED].tolist()
    text = unicodedata.normalize("NFKC", "\0".join(names)).lower()
    plain = [*map(str.strip, text.split("\0"), repeat(" ."))]
    if len({*plain}) == len({*names}):
        return ""
    seen: dict[str, str] = {}
    earlier = map(seen.setdefault, plain, names)
    twins = next(pair for pair in zip(earlier, names, strict=True) if pair[0] != pair[1])
    pair = listed([*map(shown, twins)])
    return f" Ids that differ only in case or spacing are different nodes, such as {pair}."


def require_only_edges(table: Table, edges: Array, labels: Labels, options: Options) -> None:
    """Ask about a first row, last row or comment that may have been taken for what it is not."""
    if _is_ours(table):
        return
    if options.comments is None:
        _require_comments(table, labels)
    if len(edges) > 3 and table.names is None and options.header is None:
        _require_first_edge(table, edges, labels)
    if len(edges) > 1 and options.footer is None:
        _require_last_edges(table, edges, labels)


def _require_comments(table: Table, labels: Labels) -> None:
    for line, text in table.comments.items():
        fields = text.split(table.separator)
        alike = re.match(r"[#%][^\W\d]", text) and len(fields) == len(table.columns)
        if alike and is_word(fields[1]) and fields[1].strip() in labels.tolist():
            raise question(
                f"line {line} could be a comment or a row whose id begins with {text[0]}",
                {"it is a comment": {"comments": "#%"}, "it is a row": {"comments": ""}},
            )


def _require_first_edge(table: Table, edges: Array, labels: Labels) -> None:
    """Ask about a first row of words that appear nowhere else, as a header's would not."""
    some = labels[edges[:4].ravel()].tolist()
    # Where ids all have digits, or all one length, a first row that does too is an edge.
    alike = all(re.search(r"\d", label) for label in some) or len({*map(len, some)}) == 1
    if alike or not all(map(is_word, some[:2])):
        return
    counts, top = np.bincount(edges.ravel()), edges[table.lines == table.lines[0]]
    if counts[np.unique(top)].sum() == top.size and (counts[edges] == 1).all(axis=1).mean() <= 0.5:
        raise question(
            f"{table.where(0)}, {listed([*map(shown, some[:2])])}, could be an edge or the "
            "columns' names",
            {"it is a header": {"header": True}, "it is an edge": {"header": False}},
        )


def _require_last_edges(table: Table, edges: Array, labels: Labels) -> None:
    """Ask about last rows with a new word that sum up, stand apart or have ids of another kind."""
    start = max(len(edges) - _MOST_NOTES, 1)
    above = [labels[end].tolist() for end in edges[:start][:_ROWS_JUDGED].T]
    kinds = [{*map(is_value, ids[:: len(ids) // 10 + 1])} for ids in above]
    ids = labels[edges[start:].ravel()].tolist()
    doubtful = None
    for row in reversed(range(start, len(edges))):
        pair = ids[2 * (row - start) :][:2]
        gaps = np.diff(table.lines[max(row - 2, 0) : row + 1]).tolist()
        apart = len(gaps) == 2 and gaps[1] > 1 == gaps[0]
        sums = any(SUMMARY.fullmatch(a) and is_value(b) for a, b in (pair, pair[::-1]))
        unlike = len(edges) > 2 and any(
            is_value(cell) not in kinds[k] and is_value(cell) not in map(is_value, above[k])
            for k, cell in enumerate(pair)
        )
        if not ((sums or unlike or apart) and any(map(is_word, pair))):
            break
        new = edges[row] if apart and not sums else edges[row, [*map(is_word, pair)]][:1]
        if np.isin(edges[:row], new).any():
            break
        doubtful = row, pair
    if doubtful:
        row, pair = doubtful
        notes = table.footer + len(np.unique(table.lines[row:]))
        raise question(
            f"{table.where(row)}, {listed([*map(shown, pair)])}, is unlike the rows above it",
            {"it is a note": {"footer": notes}, "it is an edge": {"footer": table.footer}},
        )
