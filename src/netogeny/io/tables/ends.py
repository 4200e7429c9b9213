"""Which columns are the ends of the edges: by options, by names, or by a few tests of values."""

from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from netogeny.core.phrases import listed
from netogeny.io.options import Options, option, question
from netogeny.io.strings.numbering import number_integers, number_texts
from netogeny.io.strings.texts import Column, Texts, as_series
from netogeny.io.tables.names import THINGS, TIMES, WEIGHTS, named_ends, words
from netogeny.io.tables.spelling import (
    MISSING,
    is_fraction,
    is_value,
    looks_like_dates,
    present,
    sample,
    sample_text,
)
from netogeny.io.tables.table import Table

Pair = tuple[int, int]

_MOST_CANDIDATES = 12  # Every pair of these is compared, and ends are seldom further right.
_SERIALS = ("id", "index", "no", "row", "edge", "edge id", "rank")
# Two columns of one kind of node have at least this share of their ids in common. A tree that is
# listed child by child has about 1/3, and ids beside small weights have far less.
_SHARED = 0.15


def find_ends(table: Table, options: Options) -> tuple[int, list[int]]:
    """The column of sources and the columns of targets, or a question that lists the readings."""
    if len(table.columns) < 2:
        raise _one_column(table)
    source = None if options.source is None else table.find(options.source, "source")
    targets = _targets(table, options.target)
    if source is None or not targets:
        able = [k for k in range(len(table.columns)) if _may_hold_ids(table, k)]
        named = [pair for pair in named_ends(table.names or []) if _may_be_ends(table, pair, able)]
        if source is None and not targets:
            source, target = _only_reading(table, able[:_MOST_CANDIDATES], named)
            return source, [target]
        likely = [*(named[0] if named else ()), *able, 0, 1]
        free = [k for k in likely if k != source and k not in targets]
        source, targets = (free[0], targets) if source is None else (source, free[:1])
    if source in targets:
        raise ValueError(f"source and target must differ; both are {table.title(source)}")
    return source, targets


def _targets(table: Table, given: Any) -> list[int]:
    if isinstance(given, str) and given not in (table.names or ()):
        given = given.split(",")
    several = given if isinstance(given, list | tuple) else [] if given is None else [given]
    return [table.find(column, "target") for column in several]


def _one_column(table: Table) -> ValueError:
    cause = f"{table.where(0)} has one column, but an edge needs two"
    marks = table.columns[0].head(20).cast(pl.String).str.extract(r"\w([^\w.\x22]+)\w")
    if not marks.count() or not table.separator:
        return ValueError(f"{cause}; give what parts the ids with {option('separator')}")
    mark = marks.drop_nulls().mode().sort()[0]
    return question(cause, {f"{mark!r} parts the fields": {"separator": mark}})


def _may_hold_ids(table: Table, place: int) -> bool:
    """Ids are not dates or fractions, nor named as times, weights or the numbers of the rows."""
    cells, name = table.columns[place], words(table.name(place))
    if cells.dtype.is_nested() or 2 * cells.count() < len(cells) * (place > 1):
        return False
    if len(table.columns) == 2:
        weighs = place and is_fraction(cells) and not is_fraction(table.columns[0])
        return not weighs or "," in sample_text(cells, 200)
    if looks_like_dates(cells) or is_fraction(cells):
        return False
    if table.names is None:  # In a list of contacts, the Unix time comes first.
        return place > 0 or not _begins_with_times(table)
    serial = " ".join(name) in _SERIALS and place == 0 and as_series(cells).is_unique().all()
    numeric = all(map(is_value, sample(cells, 5)))
    measured = numeric and (not TIMES.isdisjoint(name) or " ".join(name) in WEIGHTS)
    return not (serial or measured or (place == 0 and name in ([], ["unnamed", "0"])))


def _begins_with_times(table: Table) -> bool:
    """Whether rising Unix times, from 2001 to 2039, stand before far smaller numbers or words."""
    times, after = (c.head(50).cast(pl.Float64, strict=False) for c in table.columns[:2])
    timed = len(times) > 2 and all(1e9 <= (time or 0) <= 2.2e9 for time in times.to_list())
    return timed and times.is_sorted() and not (after > 1e7).any()


def _may_be_ends(table: Table, pair: Pair, able: list[int]) -> bool:
    plain = {table.name(k).lower() for k in pair} == {"source", "target"}
    only = len(able) < 2 and not looks_like_dates(table.columns[pair[0]])
    return plain or only or {*pair} <= {*able}


def _only_reading(table: Table, able: list[int], named: list[Pair]) -> Pair:
    """Take the pair that is named, or else the first that may hold ids, unless it has a rival."""
    if len(able) < 2 and not named:
        one, other = ({*sample(cells, 1000)} for cells in table.columns[:2])
        if len(one & other) > max(2, _SHARED * len(one | other)):  # Ids such as 0704.0001.
            return 0, 1
        spaced = table.separator not in (" ", None) and " " in sample_text(table.columns[0], 1)
        more = {"white space parts the fields": {"separator": "space"}} if spaced else {}
        raise question("no two columns look like ids", more | _readings(table, [(0, 1)]))
    pair = named[0] if named else (able[0], able[1])
    names = [words(table.name(k)) for k in pair]
    if not len(table) or len(table.columns) == 2 or (named and names[0] == ["source"]):
        return pair
    columns = _Columns(table)
    if (neighbours := _further_targets(table, columns, pair, able, bool(named))) is not None:
        raise question(*neighbours)
    rivals = [other for other in combinations(able, 2) if {*other} != {*pair}]
    if named:
        rivals = [other for other in [*named[1:], *rivals[:1]] if columns.outranks(other, pair)]
    else:
        rivals = [other for other in rivals if columns.rivals(other, pair)]
        # Without names, the ends are known to come later only if they share their ids.
        rivals += [(0, 1)] * (not table.names and pair != (0, 1) and not columns.shared(pair)[0])
    if not rivals:
        return pair
    best = sorted([pair, *rivals], key=lambda each: -columns.shared(each)[1])[:4]
    raise question(
        "more than one pair of columns could be the ends of the edges",
        _readings(table, [*best, pair]),
    )


def _readings(table: Table, pairs: list[Pair]) -> dict[str, dict[str, Any]]:
    return {
        f"edges join {table.title(one)} to {table.title(other)}": {
            "source": table.key(one),
            "target": table.key(other),
        }
        for one, other in pairs
    }


def _further_targets(
    table: Table, columns: "_Columns", pair: Pair, able: list[int], named: bool
) -> tuple[str, dict[str, dict[str, Any]]] | None:
    """The question to ask where more than two columns may hold nodes, as lists of friends do."""
    later = [k for k in range(pair[1] + 1, len(table.columns)) if table.columns[k].count()]
    rest = [k for k in later if not sample_text(table.columns[k], 1).startswith("{")]
    if table.names is None and rest and table.widths is not None:
        widths = table.widths
        ragged = widths.min() < widths.max() and _may_hold_ids(
            table.part(np.flatnonzero(widths > 2)), rest[0]
        )
        alike = columns.is_worded(rest[0]) == columns.is_worded(pair[1])
        spaced = table.separator == " " and columns.is_worded(pair[0])
        if alike and (ragged or (spaced and 2 * columns.count(rest[0]) > max(len(table), 2))):
            row = int((widths != widths[0]).argmax())
            sizes = listed([*map(str, sorted({widths[0], widths[row]}))], "or")
            cause = f"{table.where(row)}: rows have {sizes} fields"
            cause += f" (ids with spaces? Quote them, or give {option('separator')})" * spaced
            lists = {"each row is a node, then its neighbours": {"format": "adjlist"}}
            best = max(combinations(able, 2), key=lambda each: columns.shared(each)[1])
            return cause, lists | _readings(table, [pair, best])
    numbered = named and words(table.name(pair[0]))[-1] == "1" and "node" not in table.name(pair[0])
    stock = sorted({*able, *rest, *[0] * numbered})
    # Three nameless columns of numbers are "u v weight".
    fewest = 3 + (table.names is None and not columns.is_worded(pair[0]))
    if len(stock) < fewest or (named and named_ends(table.names or [], sure=True)):
        return None
    stock = [k for k in stock if k in pair or any(columns.alike(k, end) for end in pair)]
    stock = [k for k in stock if k <= max(pair) or not columns.counts_rows(k)]
    if len(stock) < fewest or not columns.shared(pair)[1]:
        return None
    several = {"source": table.key(stock[0]), "target": [table.key(k) for k in stock[1:]]}
    pairs = [pair, *combinations(stock[:3], 2)]
    return (
        f"{listed([table.title(k) for k in stock[:6]])} hold the same kind of ids",
        {"each row links its first id to all the others": several} | _readings(table, pairs),
    )


class _Columns:
    """What the distinct values of columns say of their roles."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.cells, self.ids = cache(self._cells), cache(self._ids)
        self.shared, self.is_worded = cache(self._shared), cache(self._is_worded)

    def _cells(self, place: int) -> pl.Series:
        return self._comparable(self.table.columns[place], place)

    def _ids(self, place: int) -> pl.Series:
        """The distinct values, which numbering finds sooner than Polars does."""
        cells = self.table.columns[place]
        cells = cells.drop_nulls() if cells.has_nulls() else cells
        if cells.dtype == pl.Int64:
            distinct = number_integers([as_series(cells).to_numpy()])[1]
            return pl.Series(distinct.astype(np.float64))
        cells = number_texts([cells])[1] if isinstance(cells, Texts) else cells
        ids = self._comparable(cells, place).unique()
        return (present(ids) if ids.dtype == pl.String else ids).drop_nulls()

    def _comparable(self, cells: Column, place: int) -> pl.Series:
        """Cells of the column at `place` as text or as real numbers."""
        if cells.dtype == pl.Object or cells.dtype.is_nested():
            return pl.Series(map(str, cells))
        worded = self.is_worded(place) or cells.dtype.is_temporal()
        return cells.cast(pl.String if worded else pl.Float64, strict=False)

    def _shared(self, pair: Pair) -> tuple[float, int]:
        """The share of their ids that two columns have in common, and the number."""
        one, other = map(self.ids, pair)
        if one.dtype == other.dtype == pl.String:
            count = int(one.is_in(other.implode()).sum())
        else:
            count = len(np.intersect1d(one, other, True)) if one.dtype == other.dtype else 0
        return count / max(len(one) + len(other) - count, 1), count

    def count(self, place: int) -> int:
        return len(self.ids(place))

    def _is_worded(self, place: int) -> bool:
        if (cells := self.table.columns[place]).dtype.is_numeric():
            return False
        head = [cell for cell in sample(cells, 50) if cell not in MISSING]
        return pl.Series(head, dtype=pl.String).cast(pl.Float64, strict=False).has_nulls()

    def counts_rows(self, place: int) -> bool:
        return self.count(place) == len(self.table) > 7 and self.cells(place).is_sorted()

    def has_loops(self, pair: Pair) -> bool:
        return bool(self.shared(pair)[1] and (self.cells(pair[0]) == self.cells(pair[1])).any())

    def alike(self, one: int, other: int) -> bool:
        """Whether two columns draw on one stock of ids. Numbers coincide sooner than words."""
        if one and not _may_hold_ids(self.table.part(slice(1)), one):
            return False
        share, count = self.shared((one, other))
        return count > 2 and share >= _SHARED if self.is_worded(one) else count > 5 and share > 0.5

    def outranks(self, other: Pair, pair: Pair) -> bool:
        """Whether a pair that is named as ends, such as cost1 and cost2, may describe `other`."""
        table, name = self.table, words(self.table.name(pair[0]))
        if not {"id", "node", "vertex"}.isdisjoint(name) or {*other} & {*pair}:
            return False
        if other in named_ends(table.names or []):
            return name != ["from"] and self.count(other[0]) > 2 * self.count(pair[0])
        if other[1] > min(pair) or self.is_worded(pair[0]):
            return False
        return "from" not in name or self.ids(pair[0]).is_between(1800, 2100).all()

    def rivals(self, other: Pair, pair: Pair) -> bool:
        """Whether `other` is likelier than `pair` to be the ends, for any of these reasons."""
        (share, count), (theirs, many) = self.shared(pair), self.shared(other)
        poorer = min(pair, key=self.count)
        if not count and self.count(poorer) <= 12 and poorer not in other and {*other} & {*pair}:
            # A few values beside many are a kind of edge or a year, sooner than a kind of node.
            further = max(other) if max(other) not in pair else min(other)
            if self.count(further) > 2 * self.count(poorer) + 2 and further == pair[1] + 1:
                return True
        follows = share < _SHARED and other[0] == pair[1]
        if follows and not any(map(self.is_worded, {*pair, *other})):
            # Numbers that range far more widely than two alike columns are times, sooner than ids.
            first, one, two = (self.ids(k).to_numpy() for k in (pair[0], *other))
            alike = min(len(one), len(two)) > 3 and 0.4 < abs(one).max() / abs(two).max() < 2.5
            if alike and np.ptp(first) > 3 * np.ptp(np.append(one, two)):
                return True
        if self.is_worded(other[0]) and not count:
            return many > 1
        if many < 3 or theirs < _SHARED:
            return False
        if (many > 10 or theirs > 0.5) and any(self.counts_rows(k) for k in {*pair} - {*other}):
            return True
        cleaner = theirs > 0.8 * share and self.has_loops(pair) and not self.has_loops(other)
        return many >= count / 2 and (theirs > 1.5 * share or cleaner)


def require_one_kind(table: Table, places: Pair, cells: list[Column]) -> None:
    """Ask where two columns may number different things from the same start, as ratings do."""
    if not all(end.dtype.is_integer() for end in cells) or not len(table):
        return
    ends = [*map(as_series, cells)]
    names = [{*words(table.name(k))} - {"id"} for k in places]
    (low, high), (start, stop) = ((int(end.min()), int(end.max())) for end in ends)  # type: ignore[arg-type]
    if max(low, start) > min(high, stop) or places in named_ends(table.names or []):
        return
    suspect = not THINGS.isdisjoint(names[0] ^ names[1])
    if not suspect and low == start and abs(high - stop) > 2 + max(high, stop) / 10:
        tops = zip(ends, (high, stop), strict=True)
        filled = (end.n_unique() > 0.9 * (top - low + 1) for end, top in tops)
        suspect = bool(table.names or (ends[0] == ends[1]).any()) and all(filled)
    if suspect and ends[0].is_in(ends[1].implode()).any():
        raise question(
            f"{listed([table.title(k) for k in places])} use the same numbers, "
            "but may name different kinds of node",
            {
                "they are two kinds, such as users and films": {"bipartite": True},
                "equal numbers are the same node": {"bipartite": False},
            },
        )
