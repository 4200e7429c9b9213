"""The cells of the end columns as ids, and the questions that single rows raise."""

import re

import numpy as np
import polars as pl

from netogeny.core.phrases import counted, listed
from netogeny.core.types import Array
from netogeny.io.numbering import plain_integers
from netogeny.io.options import SEPARATORS, Options, is_declined, option, question, shown
from netogeny.io.tables.spelling import MISSING, first, is_value, is_word, sample
from netogeny.io.tables.table import Table

_ROWS_JUDGED = 100
_GAPS = (*MISSING, "#DIV/0!", "#REF!", "#VALUE!", "#NAME?")


def ids_of(
    table: Table, source: int, targets: list[int], options: Options
) -> tuple[Table, list[pl.Series], list[pl.Series]]:
    """Give a table with a row for each edge, its two ends, and each end's ids in other rows."""
    if options.source is None:
        _require_named_fields(table)
    ends = [_ids(table, place, options) for place in (source, *targets)]
    if options.skip_missing is not False and {end.dtype for end in ends} == {pl.String}:
        # NA is a name where it is a source too, or stands among codes as short as itself.
        bare = (
            table.untyped and not table.quoted and max(map(len, sample(ends[0], 50)), default=0) > 2
        )
        if bare and any((end == "NA").any() for end in ends[1:]) and not (ends[0] == "NA").any():
            ends[1:] = [end.replace("NA", None) for end in ends[1:]]
    # A column that once had a gap comes out of pandas as 2.0, while the other still has 2.
    for k, cells in enumerate(ends if any(end.dtype.is_integer() for end in ends) else ()):
        if cells.dtype == pl.String and len(table) > 2 and cells.str.ends_with(".0").all():
            ends[k] = plain_integers(cells.str.strip_suffix(".0"))
    if any(end.dtype.is_float() for end in ends) and all(end.dtype.is_numeric() for end in ends):
        ends = [end.cast(pl.Float64) for end in ends]  # Or 1 and 1.0 would be spelled apart.
    if options.list_separator is None and len(targets) == 1 and not _is_ours(table):
        _require_single_ids(table, ends, targets[0])
    splitting = options.list_separator is not None and not is_declined(options.list_separator)
    if splitting or len(targets) > 1:
        kind = ends[0].dtype if len({end.dtype for end in ends}) == 1 else pl.String
        rows = np.arange(len(table)).repeat(len(targets))
        order = rows + np.tile(np.arange(len(targets)) * len(table), len(table))
        cells = pl.concat([end.cast(kind).alias("") for end in ends[1:]]).gather(order)
        if splitting:
            lists = cells.cast(pl.String).fill_null("").str.split(str(options.list_separator))
            rows = rows.repeat(lists.list.len().to_numpy())
            cells = lists.explode().str.strip_chars(" []'").replace("", None)
        table = table.part(rows)
        ends = [ends[0].cast(cells.dtype).gather(rows), cells]
    if not (ends[0].has_nulls() or ends[1].has_nulls()):
        return table, ends, [end[:0] for end in ends]
    gaps = ends[0].is_null() | ends[1].is_null()
    notes = [f"{counted(int(gaps.sum()), 'row')} with an end missing gave no edge."]
    if (splitting or len(targets) > 1) and not ends[0].has_nulls():
        notes = []
    elif not options.skip_missing:
        row = first(gaps) or 0
        name, place = ("source", source) if ends[0][row] is None else ("target", targets[0])
        readings = {"such a row is no edge, and its other end is a node": {"skip_missing": True}}
        if isinstance(mark := table.columns[place][row], str):
            name, readings[f"{mark} is a node"] = (
                f"{name} is missing ({mark})",
                {"skip_missing": False},
            )
        raise question(
            f"{table.where(row)}: the {name}{' is missing' * (len(readings) == 1)}", readings
        )
    alone = [end.filter(gaps).drop_nulls() for end in ends]
    return table.part(np.flatnonzero(~gaps), *notes), [end.filter(~gaps) for end in ends], alone


def _is_ours(table: Table) -> bool:
    """Whether the table has the comment that `write` puts above one that could raise a doubt."""
    return any(text.startswith("# source target") for text in table.comments.values())


def _ids(table: Table, place: int, options: Options) -> pl.Series:
    """A column as text or integers, with null for a missing id."""
    cells = table.columns[place]
    if cells.dtype.is_nested():
        raise ValueError(f"{table.title(place)} must hold ids; got {cells.dtype}")
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
        return cells.cast(pl.Int64) if ((cells % 1 == 0) & (cells.abs() <= 2**53)).all() else cells
    if not table.untyped or (cells := plain_integers(cells)).dtype.is_integer():
        return cells
    head = [cell for cell in sample(cells, _ROWS_JUDGED) if cell not in _GAPS]
    numeric = len(head) > 1 and all(map(is_value, head))
    if numeric and place not in table.quoted and options.skip_missing is not False:
        return cells.set(cells.is_in(_GAPS).fill_null(False), None)  # NA among numbers.
    return cells


def _require_named_fields(table: Table) -> None:
    """Refuse a few rows that are longer than the header, as an id with a separator makes them."""
    extra = table.columns[-1].is_not_null()
    if table.names and table.widths is not None and not table.names[-1] and not extra.all():
        row, sizes = first(extra) or 0, table.widths
        if sizes[row] > sizes.min():
            raise ValueError(
                f"{table.where(row)}: rows have {sizes.min()} or {sizes[row]} fields (an unquoted "
                f"{table.separator!r} in an id?). Quote such ids, or give {option('separator')}; "
                f"for a list of neighbours, give adjlist with {option('format')}"
            )


def _require_single_ids(table: Table, ends: list[pl.Series], target: int) -> None:
    """Ask where ids hold punctuation that may part fields, or list several targets."""
    if ends[0].dtype != pl.String and ends[1].dtype != pl.String:
        return
    texts = ("\0".join(sample(end, 10 * _ROWS_JUDGED)) for end in ends)
    ones, others = (re.sub(r"\([^\0]*\)", "x", text).split("\0") for text in texts)
    if all(re.fullmatch(r"\(\w+,", cell) for cell in ones):
        raise ValueError("ids such as (0, 1) hold separators, so they need quotes")
    if all(cell.endswith(":") for cell in ones):
        raise question(
            f"{table.where(0)} begins with {shown(ones[0])}",
            {"each row is a node, then its neighbours": {"format": "adjlist"}},
        )
    known, distinct = {*ones, *others}, [*dict.fromkeys(others)]
    for name, mark in SEPARATORS.items():
        lists = [[piece.strip(" []'") for piece in c.split(mark)] for c in distinct if mark in c]
        if not (pieces := [piece for each in lists for piece in each]):
            continue
        nodes = 2 * sum(piece in known for piece in pieces) > len(pieces) + 2 * (mark == " ")
        varied = mark == ";" or (mark != " " and len({*map(len, lists)}) > 1)
        loose = table.separator == " " and not table.quoted and 2 * len(lists) > len(distinct)
        loose = loose and mark != "|"
        if loose or ((nodes or (varied and len(lists) > 1)) and mark not in "".join(ones)):
            raise question(
                f"{table.title(target)} has cells such as {shown(mark.join(lists[0]))}",
                {"they list several targets": {"list_separator": name}}
                | ({"it parts the fields": {"separator": name}} if loose else {})
                | {"each is one id": {"list_separator": "none"}},
            )


def likely_slip(labels: Array) -> str:
    """A sentence on the first ids that differ only in how they are typed, if any do."""
    names = pl.Series(labels[: 20 * _ROWS_JUDGED].tolist(), dtype=pl.String)
    plain = names.str.normalize("NFKC").str.to_lowercase().str.strip_chars(" .")
    if (row := first(~plain.is_first_distinct() & names.is_first_distinct())) is None:
        return ""
    pair = listed([*map(shown, names.filter(plain == plain[row]).unique(maintain_order=True)[:2])])
    return f" Ids that differ only in case or spacing are different nodes, such as {pair}."


def require_only_edges(table: Table, edges: Array, labels: Array, options: Options) -> None:
    """Ask about a first row, last row or comment that may have been taken for what it is not."""
    if _is_ours(table):
        return
    for line, text in table.comments.items() if options.comments is None else ():
        fields = text.split(table.separator)
        alike = re.match(r"[#%][^\W\d]", text) and len(fields) == len(table.columns)
        if alike and is_word(fields[1]) and fields[1].strip() in labels:
            raise question(
                f"line {line} could be a comment or a row whose id begins with {text[0]}",
                {"it is a comment": {"comments": "#%"}, "it is a row": {"comments": ""}},
            )
    if len(edges) < 4:
        return
    head, last = labels[edges[:_ROWS_JUDGED]].tolist(), labels[edges[-1]].tolist()
    if table.names is None and options.header is None and all(map(is_word, head[0])):
        # Where ids all have digits, or all one length, a first row that does too is an edge.
        some = [label for pair in head[:4] for label in pair]
        alike = all(re.search(r"\d", label) for label in some) or len({*map(len, some)}) == 1
        counts, top = (
            np.bincount(edges.ravel()),
            edges[: table.lines.searchsorted(table.lines[0], "right")],
        )
        new = counts[np.unique(top)].sum() == top.size
        if not alike and new and (counts[edges] == 1).all(axis=1).mean() <= 0.5:
            raise question(
                f"{table.where(0)}, {listed([*map(shown, head[0])])}, could be an edge or the "
                "columns' names",
                {"it is a header": {"header": True}, "it is an edge": {"header": False}},
            )
    if options.footer is None and options.source is None and any(map(is_word, last)):
        apart = table.lines[-1] - table.lines[-2] > 1 == table.lines[-2] - table.lines[-3]
        kinds = [{is_value(pair[k]) for pair in head[: len(edges) - 1]} for k in (0, 1)]
        unlike = any(kinds[k] == {not is_value(last[k])} for k in (0, 1))
        new = edges[-1, :1] if is_word(last[0]) and not apart else edges[-1]
        if (unlike or apart) and not np.isin(edges[:-1], new).any():
            raise question(
                f"{table.where(-1)}, {listed([*map(shown, last)])}, is unlike the rows above it",
                {"it is a note": {"footer": 1}, "it is an edge": {"footer": 0}},
            )
