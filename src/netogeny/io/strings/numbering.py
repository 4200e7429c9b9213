"""From any ids to node numbers. An id is a label: its size never decides an allocation."""

import secrets
from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

import numpy as np
import polars as pl

from netogeny.core.edge_list import Labels, LazyLabels
from netogeny.core.kernel import kernel
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Int32s, Int64s
from netogeny.io.strings.intrinsics import MAX_SIZE, SIZE_BITS, load_word
from netogeny.io.strings.texts import (
    Column,
    Texts,
    first_bytes,
    plain_integers,
    sharing_bytes,
)

# Integer ids are looked up in a plain array if that has at most this many entries for each cell.
_ENTRIES_PER_CELL = 4
_FIRST_SLOTS = 2**15  # The hash table starts at a size that stays in a processor's own cache.
_KEYS_AHEAD = 16  # A slot is fetched this many keys early, which hides the wait for memory.


def number_ids(columns: Sequence[Column], *, as_text: bool = True) -> tuple[list[Int32s], Labels]:
    """Give each column, which has no nulls, as node numbers, and the label of each number.

    Integers are numbered in rising order, and other ids as they first appear: row by row in the
    first two columns, then in any others, whatever their length. With `as_text`, the labels are
    strings whatever the ids.
    """
    typed = [plain_integers(column) if as_text else column for column in columns]
    if all(column.dtype.is_integer() for column in typed):
        numbered, ids = number_integers([column.to_numpy() for column in typed])  # type: ignore[union-attr]
        return numbered, (spelled(ids) if as_text else ids)
    if as_text or all(column.dtype in (pl.String, pl.Categorical, pl.Enum) for column in columns):
        numbered, texts = number_texts([Texts.of(column) for column in columns])
        return numbered, spelled(texts)
    return number_objects([column.to_list() for column in columns])


def spelled(ids: Array | Texts) -> LazyLabels:
    """Integers or texts as text labels."""
    return LazyLabels(ids, _spell)


def _spell(ids: Array | Texts) -> Array:
    if isinstance(ids, Texts):
        return np.fromiter(ids.strings(), object, len(ids))
    return pl.Series(ids).cast(pl.String).to_numpy()


def number_integers(columns: list[Array]) -> tuple[list[Int32s], Array]:
    """Number integer ids in rising order."""
    filled = [column for column in columns if len(column)]
    low = min((int(column.min()) for column in filled), default=0)
    high = max((int(column.max()) for column in filled), default=-1)
    if low < 0 or high > _ENTRIES_PER_CELL * sum(map(len, columns)):
        kind = np.int64 if high < 2**63 else np.uint64 if low >= 0 else object
        every = np.concatenate([column.astype(kind) for column in columns])
        if kind is object:
            ids, numbers = np.unique(every, return_inverse=True)
        else:  # Only the distinct ids are sorted.
            seen, firsts = _as_first_seen(scrambled.py_func(every.view(np.uint64) ^ _salt()))  # type: ignore[attr-defined]
            ids, ranks = np.unique(every.take(firsts), return_inverse=True)
            numbers = ranks.take(seen)
        return _split(numbers.astype(np.int32), columns), ids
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


def number_texts(columns: list[Texts]) -> tuple[list[Int32s], Texts]:
    """`number_objects` for texts, by way of their hashes."""
    columns, ends, rows = sharing_bytes(columns), len(columns[:2]), len(columns[0])
    every = Texts(columns[0].data, np.empty(sum(map(len, columns)), np.int64))

    def parts(entries: Array) -> list[Array]:
        paired = entries[: ends * rows].reshape(rows, ends).T
        return [*paired, *_split(entries[ends * rows :], columns[2:])]

    for part, column in zip(parts(every.spans), columns, strict=True):
        part[:] = column.spans
    keys = np.empty(len(every), np.uint64)
    while True:  # Until no two texts share a hash, which almost none ever do.
        _hash(every.data, every.spans, _salt(), keys)
        numbers, firsts = _as_first_seen(keys)
        distinct = every[firsts].compact()
        if _agree(every.data, every.spans, distinct.data, distinct.spans, numbers):
            return parts(numbers), distinct


def all_differ(texts: Texts) -> bool:
    return len(number_texts([texts])[1]) == len(texts)


def _split(entries: Array, columns: Sequence[Array | Texts]) -> list[Array]:
    """Cut `entries` into parts as long as the `columns`."""
    return [entries[a:b] for a, b in pairwise(accumulate(map(len, columns), initial=0))]


def _salt() -> np.uint64:
    """A random word for a hash, so that no choice of ids can make them collide every time."""
    return np.uint64(secrets.randbits(64))


def _as_first_seen(keys: Array) -> tuple[Int32s, Int64s]:
    """Number well-mixed words as they first appear, and give the place of each number's first."""
    numbers, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
    done, count, size = 0, 0, _FIRST_SLOTS
    while done < len(keys):
        slots = np.zeros((size, 2), np.uint64)
        done, count = _fill(keys, done, count, slots, numbers, firsts)
        size *= 4
    return numbers, firsts[:count]


@kernel
def scrambled(key: np.uint64) -> np.uint64:
    """A one-to-one mix of a word's bits, by shifts and the odd multipliers of SplitMix64."""
    key = (key ^ key >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ key >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return key ^ key >> np.uint64(32)


@kernel
def _hash(data: Array, spans: Int64s, salt: np.uint64, keys: Array) -> None:
    for k in range(len(spans)):
        at, left = spans[k] >> SIZE_BITS, spans[k] & MAX_SIZE
        key = salt * np.uint64(2 * left + 1)
        while left > 0:  # Most ids take one round, which spares a branch on their length.
            key = scrambled(key ^ first_bytes(load_word(data, at), left))
            key = scrambled(key ^ first_bytes(load_word(data, at + 8), left - 8))
            at, left = at + 16, left - 16
        keys[k] = key


@kernel
def _agree(data: Array, spans: Int64s, known: Array, known_spans: Int64s, numbers: Int32s) -> bool:
    """Whether each text is the known text that has its number."""
    for k in range(len(spans)):
        span = known_spans[np.uint32(numbers[k])]
        at, other, left = spans[k] >> SIZE_BITS, span >> SIZE_BITS, span & MAX_SIZE
        if spans[k] & MAX_SIZE != left:
            return False
        while left > 0:
            low = load_word(data, at) ^ load_word(known, other)
            high = load_word(data, at + 8) ^ load_word(known, other + 8)
            if first_bytes(low, left) | first_bytes(high, left - 8):
                return False
            at, other, left = at + 16, other + 16, left - 16
    return True


@kernel
def _fill(
    keys: Array,
    done: int,
    known: int,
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
        if at + _KEYS_AHEAD < len(keys):
            prefetch(slots, 2 * np.int64(keys[np.uint64(at + _KEYS_AHEAD)] & mask))
        key = keys[np.uint64(at)]
        slot = key & mask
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
