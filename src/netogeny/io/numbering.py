"""From any ids to node numbers. An id is a label: its size never decides an allocation."""

import secrets
from itertools import chain

import numpy as np
import polars as pl

from netogeny.core.kernel import kernel
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Int32s, Int64s


def number_ids(columns: list[pl.Series], *, as_text: bool) -> tuple[list[Int32s], Array]:
    """Give each column as node numbers, and the label of each number.

    Integers are numbered in rising order, and other ids as they first appear: row by row in the
    first two columns, then in any others, whatever their length.
    """
    integers = [plain_integers(column) if as_text else column for column in columns]
    if all(column.dtype.is_integer() for column in integers):
        numbered, ids = number_integers([column.to_numpy() for column in integers])
        return numbered, (spelled(ids) if as_text else ids)
    if as_text or all(column.dtype in (pl.String, pl.Categorical, pl.Enum) for column in columns):
        return _number_text([column.cast(pl.String) for column in columns])
    return number_objects([column.to_list() for column in columns])


def spelled(integers: Array) -> Array:
    """Integers as text labels."""
    return pl.Series(integers).cast(pl.String).to_numpy()


def plain_integers(column: pl.Series) -> pl.Series:
    """Text as integers where spelling them gives the same text back: not ``007`` or ``+7``."""
    if column.dtype != pl.String or (
        len(column) and not (column[0] or "0").lstrip("-").isdecimal()
    ):
        return column
    values = column.cast(pl.Int64, strict=False)
    if values.null_count() > column.null_count():
        return column
    odd = column < "1"  # These begin with a sign or a zero.
    return values if values.filter(odd).cast(pl.String).equals(column.filter(odd)) else column


def number_integers(columns: list[Array]) -> tuple[list[Int32s], Array]:
    """Number integer ids in rising order."""
    filled = [column for column in columns if len(column)]
    low = min((int(column.min()) for column in filled), default=0)
    high = max((int(column.max()) for column in filled), default=-1)
    if low < 0 or high > 4 * sum(map(len, columns)) + 1000:
        kind = np.int64 if high < 2**63 else np.uint64 if low >= 0 else object
        every = np.concatenate([column.astype(kind) for column in columns])
        if kind is object:
            ids, numbers = np.unique(every, return_inverse=True)
        else:  # Only the distinct ids are sorted.
            seen, firsts = _as_first_seen(every.view(np.uint64))
            ids, ranks = np.unique(every.take(firsts), return_inverse=True)
            numbers = ranks.take(seen)
        return np.split(numbers.astype(np.int32), np.cumsum([len(c) for c in columns[:-1]])), ids
    used = np.zeros(high + 1, np.bool_)
    for column in filled:
        used[column] = True
    ids = np.flatnonzero(used)
    if len(ids) == high + 1 - low:
        return [np.subtract(c, low, dtype=np.int32, casting="unsafe") for c in columns], ids
    number = np.cumsum(used, dtype=np.int32) - 1
    return [number.take(column) for column in columns], ids


def number_objects(columns: list[list[object]]) -> tuple[list[Int32s], Array]:
    """Number any hashable ids as they first appear, row by row."""
    ids = dict.fromkeys(chain(chain.from_iterable(zip(*columns[:2], strict=True)), *columns[2:]))
    number = dict(zip(ids, range(len(ids)), strict=True))
    numbered = [np.fromiter(map(number.__getitem__, column), np.int32) for column in columns]
    return numbered, np.fromiter(ids, object)


def _number_text(columns: list[pl.Series]) -> tuple[list[Int32s], Array]:
    """`number_objects` for columns of text, by way of their hashes."""
    ends, rows, every = len(columns[:2]), len(columns[0]), pl.concat(columns)
    while True:  # Until no two ids share a hash, which almost none ever do.
        hashes, paired = every.hash(secrets.randbits(63)).to_numpy(), ends * rows
        keys = np.empty_like(hashes)
        keys[:paired].reshape(rows, ends)[:] = hashes[:paired].reshape(ends, rows).T
        keys[paired:] = hashes[paired:]
        numbers, firsts = _as_first_seen(keys)
        places = np.where(firsts < paired, firsts % ends * rows + firsts // ends, firsts)
        labels = every[pl.Series(places.astype(np.uint32))]
        others = np.split(numbers[paired:], np.cumsum([*map(len, columns[2:])], dtype=int))
        numbered = [*numbers[:paired].reshape(rows, ends).T, *others]
        spelled_back = (labels[pl.Series(each.astype(np.uint32))] for each in numbered)
        if all(map(pl.Series.equals, columns, spelled_back)):
            return numbered[: len(columns)], labels.to_numpy()


def _as_first_seen(keys: Array) -> tuple[Int32s, Int64s]:
    """Number 64-bit keys as they first appear, and give the place of each number's first."""
    numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
    done, count, size, salt = 0, 0, 2**15, np.uint64(secrets.randbits(64))
    while done < len(keys):
        slots = np.zeros((size, 2), np.uint64)
        done, count = _fill(keys, done, count, salt, slots, numbers, firsts)
        size *= 4
    return numbers, firsts[:count]


@kernel
def scrambled(key: np.uint64) -> np.uint64:
    """A one-to-one mix of a word's bits."""
    key = (key ^ key >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ key >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return key ^ key >> np.uint64(32)


@kernel
def _fill(
    keys: Array,
    done: int,
    known: int,
    salt: np.uint64,
    slots: Array,
    numbers: Int32s,
    firsts: Int64s,
) -> tuple[int, int]:
    """Hash the `known` keys again, then those from `done` on until half of the slots are taken.

    A slot holds a key and one more than its number. Give the new `done` and `known`.
    """
    mask, count = np.uint64(len(slots) - 1), 0
    for step in range(done - known, len(keys)):
        at = step if step >= done else firsts[count]
        if at + 16 < len(keys):
            prefetch(slots, 2 * np.int64(scrambled(keys[at + 16] ^ salt) & mask))
        key = keys[np.uint64(at)]
        slot = scrambled(key ^ salt) & mask
        while slots[slot, 0] != key and slots[slot, 1]:
            slot = (slot + np.uint64(1)) & mask
        if not slots[slot, 1]:
            if 2 * count == len(slots):
                return at, count
            firsts[count] = at
            count += 1
            slots[slot, 0], slots[slot, 1] = key, count
        numbers[np.uint64(at)] = slots[slot, 1] - np.uint64(1)
    return len(keys), count
