"""Which rows of a table are not data: blanks, titles, the header, units and totals."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from netogeny.core.phrases import counted
from netogeny.io.options import Options, shown
from netogeny.io.strings.lines import as_index
from netogeny.io.strings.texts import as_series, filled, rows_with
from netogeny.io.tables.names import NOUNS, named_ends, words
from netogeny.io.tables.spelling import MISSING, is_value, is_word, typed
from netogeny.io.tables.table import Table

Row = list[str]

_MOST_TITLES = 20  # The rows that may stand above a table, or below it, without an option.
# The line under a header, as databases and Markdown draw it, or Excel's line with the separator.
_RULE = re.compile(r"[-+|:= ]*(---|===)[-+|:= ]*$|sep=.?$")
_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt|count):?")


def with_header(table: Table, options: Options, *, of_values: bool = False) -> Table:
    """Take the names of the columns out of the rows, and leave out all else that is not data.

    A table `of_values` may have a single column, and its first column need not hold ids.
    """
    table = _filled(table, options)
    if not len(table):
        return replace(table, names=_commented_header(table, []))
    rows = table.rows(2 * _MOST_TITLES)
    names = _commented_header(table, rows) if options.header is not False else None
    top, named = (0, False) if names else _find_top(table, rows, options, of_values)
    # A table of nodes is read with a stated header, and any word below that may be a node's id.
    may_have_units = named and not (of_values and options.header)
    start = top + named + (may_have_units and _is_units(rows[top + 1 :]))
    skipped = [" ".join(filter(None, row)) for row in rows[:top] + rows[top + named : start]]
    table = table.part(slice(start, None))
    if skipped:
        note = f"Skipped {counted(len(skipped), 'line')} above the data: {shown(skipped[0])}."
        table = replace(table, notes=(*table.notes, note))
    if named:
        names = rows[top]
        again = rows_with(table.columns[0], names[0])
        for cells, name in zip(table.columns[1:], names[1:], strict=True):
            again = again[rows_with(cells[again], name)] if len(again) else again
        # These are files joined end to end, but in a list of ids the name may be one of them.
        if len(again) and not (options.header and len(names) == 1):
            note = f"Skipped {counted(len(again), 'repeat')} of the header."
            table = table.part(np.delete(np.arange(len(table)), again), note)
    table = _without_footer(table, options, of_values)
    names = names and _over_row_names(table, names)
    used = [k for k, c in enumerate(table.columns) if c.count() or (names and names[k])]
    used = used if len(used) > 1 or of_values else [*range(min(2, len(table.columns)))]
    return replace(
        table,
        columns=[table.columns[k] for k in used],
        names=names and [names[k] for k in used],
        quoted=frozenset(used.index(k) for k in table.quoted if k in used),
    )


def _filled(table: Table, options: Options) -> Table:
    """Leave out empty rows, ruled lines, Excel's ``sep=`` line and what the user said to skip."""
    if not len(table):
        return table
    keep = table.lines > (options.skip_lines or 0)
    if all(cells.has_nulls() for cells in table.columns):
        keep &= np.logical_or.reduce([*map(filled, table.columns)])
    for k, row in enumerate(table.rows(_MOST_TITLES)):
        if _RULE.match("".join(row)):
            keep[k] = False
    return table.part(as_index(keep))


def _commented_header(table: Table, rows: list[Row]) -> Row | None:
    """The last comment above the data, if it names the columns and the first row does not."""
    above = [text for line, text in table.comments.items() if not rows or line < table.lines[0]]
    if not (remark := above[-1].lstrip("#% ") if above else ""):
        return None
    if rows and _is_named(rows[0], rows[1:]) and not remark.startswith("source target"):
        return None
    spaced = re.findall(r'"[^"]*"(?!\S)|\S+', remark)
    for fields in (remark.split(table.separator), spaced)[table.separator == " " :]:
        names = [re.sub('^"(.*)"$', r"\1", name.strip()) for name in fields]
        fits = max(map(_width, rows), default=2) <= len(names) <= len(table.columns)
        if fits and (names[:2] == ["source", "target"] or _is_named(names, rows)):
            return names + [""] * (len(table.columns) - len(names))
    return None


def _find_top(table: Table, rows: list[Row], options: Options, of_values: bool) -> tuple[int, bool]:
    """The first row of the table proper, and whether it is a header."""
    if options.format == "matrix" and not rows[0][0] and all(rows[0][1:]):
        return 0, options.header is not False
    usual = Counter(map(_width, rows[len(rows) // 2 :])).most_common(1)[0][0]
    numeric = all(is_value(cell) for row in rows[len(rows) // 2 :] for cell in row[:2] if cell)
    given = {str(name).lower() for name in (options.source, options.weight, options.time) if name}
    valued = [k for k, cells in enumerate(zip(*rows, strict=True)) if any(map(is_value, cells))]
    top, header, doubtful = 0, None, None
    for k, row in enumerate(rows[:_MOST_TITLES] if options.skip_lines is None else rows[:1]):
        below, size = [other for other in rows[k + 1 :] if other != row], len([*filter(None, row)])
        if options.header is not False and size >= min(2, usual):
            sure = named_ends(row, sure=True) and not any(map(is_value, row[:1]))
            chosen = any(cell.lower() in given for cell in row if not is_value(cell))
            opens = k == top or table.lines[k] > table.lines[k - 1] + 1 or " " in rows[k - 1][0]
            # In a table of nodes, whatever stands below "id" is an id.
            chosen = chosen or (bool(options.header) and row[0].lower() == "id" and size == usual)
            if chosen or (sure and k == top) or ((sure or opens) and _is_named(row, below)):
                if header is None or chosen or named_ends(row):
                    return k, True
            elif opens and _is_matrix_header(row, below, len(table) - k):
                return k, True
            elif size >= usual - (usual > 2) and _is_above_values(row, below, valued, of_values):
                units = _is_units(rows[k:]) or re.search(r"\d", "".join(row))
                header = header if units and header is not None else k
        if k < 2 and size == 1 < usual and row[0].isdecimal() and table.separator == " ":
            top = k + 1  # The number of nodes, or of edges.
            continue
        recurs = row[0] and not of_values and any(row[0] in other for other in below)
        if is_value(row[0]) or recurs or not below:
            break
        apart = table.lines[k + 1] > table.lines[k] + 1
        if size == 1 < usual and not apart and header is None and _may_be_id(table, k, row, below):
            doubtful = k if doubtful is None else doubtful
        if (size == 1 < usual and top == k) or (_width(row) != usual and (apart or numeric)):
            top = k + 1
    if header is not None or options.header:
        return top if header is None else header, True
    return top if doubtful is None else doubtful, False


def _may_be_id(table: Table, k: int, row: Row, others: list[Row]) -> bool:
    """Whether the lone cell of row `k` may be one end of an edge that lacks the other.

    The row then has a place for that end, and the cell is spelled as those of its column are.
    """
    place = _width(row) - 1
    if place > 1 or (table.widths is not None and table.widths[k] < 2):
        return False
    cell, column = row[place], [other[place] for other in others if _width(other) > 1]
    spaces = max((each.count(" ") for each in column), default=0)
    return cell.count(" ") <= spaces and any(is_value(each) == is_value(cell) for each in column)


def _width(row: Row) -> int:
    return len(row) if all(row) else max((k + 1 for k, cell in enumerate(row) if cell), default=0)


def _is_named(row: Row, below: list[Row]) -> bool:
    """Whether a row has the usual names of columns, and they are not ids in the rows below."""
    cells = {cell for other in below if other != row for cell in other if cell}
    if is_value(row[0]) or len([*filter(None, row)]) < 2 or not cells.isdisjoint(row[:2]):
        return False
    if ends := named_ends(row):  # Above node3 and node4, node1 and node2 are ids.
        stem = {*words(row[ends[0][0]])} & {*words(row[ends[0][1]])}
        return bool(named_ends(row, sure=True)) or not any(
            stem and stem <= {*words(other[k])} for other in below for k in ends[0]
        )
    spelled = [{word.removesuffix("s") for word in words(name)} for name in row if name]
    return all(name and name <= NOUNS for name in spelled)


def _is_matrix_header(row: Row, below: list[Row], height: int) -> bool:
    """Whether a row has an empty corner, numbers the columns, or names them as the rows are."""
    names, down = [*filter(None, row)], [other[0] for other in below]
    if len(names) < 2 or len({*names}) < len(names):
        return False
    if not row[0]:
        fits = _width(row) == len(names) + 1 >= max(map(_width, below[:1]), default=0)
        return fits and all(down) and not (below and _lacks_only_its_source(names, below))
    if _count_up(names[is_word(row[0]) :]) and len(names) - is_word(row[0]) > 2:
        return is_word(row[0]) or height == len(names) + 1 > 4
    cells = [other[1] for other in below if other[1] not in MISSING]
    if any(map(is_value, names[1:])) or names[1] not in down or any(map(is_word, cells)):
        return False
    return 3 * len({*names} & {*down}) >= 2 * min(len(names), len(down)) > 4


def _count_up(cells: Row) -> bool:
    """Whether cells are whole numbers that rise by one."""
    whole = all(cell.isdecimal() and len(cell) < 9 for cell in cells)
    return whole and all(int(one) + 1 == int(other) for one, other in pairwise(cells))


def _lacks_only_its_source(cells: Row, below: list[Row]) -> bool:
    """Whether the `cells` after an empty one are like the rows below, and no names of columns.

    Names are new words, or numbers that count the columns, name the rows too, or are many.
    """
    down, inside = [row[0] for row in below], {cell for row in below for cell in row[1:]}
    if not any(map(is_value, cells)):
        return not inside.isdisjoint(cells) and all(is_word(row[1]) for row in below)
    if any(is_value(a) != is_value(b) for a, b in zip(cells, below[0][1:], strict=False) if b):
        return False
    if len({*down}) < len(down) or not all(map(is_value, cells)):
        return True
    counting = _count_up(cells) and (cells[0] in ("0", "1") or is_word(down[0]))
    return not (
        counting or {*cells} == {*down} or len(cells) > 3 or (len(cells) > 2 and is_word(down[0]))
    )


def _is_above_values(row: Row, below: list[Row], valued: list[int], of_values: bool) -> bool:
    """Whether a row of new words stands above numbers or dates, which `valued` columns have."""
    names = [*filter(None, row)]
    if is_value(row[0]) or 2 * len({*names}) <= len(names):
        return False
    for k in (k for k in valued if is_word(row[k])):
        column = [other[k] for other in below if other[k] not in MISSING]
        share = 0.5 if of_values or k > 1 else 0.9  # Ids may mix words with numbers.
        if column and sum(map(is_value, column)) >= share * len(column):
            return not any(cell in other for other in below for cell in row[:2] if cell)
    return False


def _is_units(rows: list[Row]) -> bool:
    """Whether the first row is like ``-,-,kg`` or ``(id),(id),(kg)``, and no edge."""
    if len(rows) < 2 or any(map(is_value, rows[0])):
        return False
    ends = rows[0][:2]
    named = all(NOUNS.intersection(word for word in words(cell) if word[1:]) for cell in ends)
    nouns = named and all(map(is_value, rows[1]))
    return nouns or all(re.fullmatch(r"-?|[(\[]\D*[)\]]", cell) for cell in ends)


def _over_row_names(table: Table, names: Row) -> Row:
    """Move a header that is one name short to the right, as R leaves its row names untitled."""
    width, first = _width(names), table.columns[0]
    if not len(table) or width >= len(names) or not names[0] or table.columns[width].has_nulls():
        return names
    first = as_series(first)
    serial = first.cast(pl.Int64, strict=False)
    rising = len(table) > 3 and not serial.has_nulls() and serial.is_sorted()
    ids = [{*cells.head(1000)} for cells in table.columns[1:3]]
    rising = rising and len(ids[0] & ids[-1]) > 1  # Or they are the sources of a path or a tree.
    plausible = 0 in table.quoted or rising or width > 5 or not named_ends(names)
    return ["", *names[:-1]] if plausible and first.is_unique().all() else names


def _without_footer(table: Table, options: Options, of_values: bool) -> Table:
    """Leave out the last rows that the user said to, or that are known not to be edges."""
    count = min(options.footer or 0, len(table))
    while options.footer is None and count < min(len(table) - 1, _MOST_TITLES):
        if not _is_footer(table.part(slice(len(table) - count)), of_values):
            break
        count += 1
    if not count:
        return table
    rest = len(table) - count
    said = shown(" ".join(filter(None, table.part(slice(rest, None)).rows(1)[0])))
    note = f"Left out the end, from {table.where(rest)}: {said}."
    return replace(table.part(slice(rest), note), footer=count)


def _is_footer(table: Table, of_values: bool) -> bool:
    """Whether the last row is a lone sentence, or a total that lacks an end or adds up."""
    [last] = table.part(slice(-1, None)).rows(1)
    said = [cell for cell in last if cell and not is_value(cell)]
    if re.fullmatch(r"\(\d+ ?rows?\)|\x1a", "".join(last)):
        return True
    lone = len(last) > 1 and said == [last[0]] and _width(last) == 1 and " " in last[0]
    lone = lone and (of_values or not _may_be_id(table, -1, last, table.rows(2 * _MOST_TITLES)))
    if not lone and not (said and _TOTAL.fullmatch(said[0])):
        return False
    if sum(len(rows_with(cells, said[0])) for cells in table.columns[:2]) > 1:
        return False
    if lone or (len(said) == 1 and (of_values or not all(last[:2]))):
        return True
    values = typed(table.columns[_width(last) - 1])
    counts = _width(last) == 2 and last[1] == str(len(table) - 1)
    adds = values.dtype.kind in "if" and np.isclose(np.nansum(values[:-1]), values[-1])
    return len(table) > 2 and bool(counts or adds)
