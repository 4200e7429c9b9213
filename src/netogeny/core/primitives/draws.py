"""Random numbers inside a kernel, as a function of a key and a counter (SplitMix64).

A kernel can look ahead in such a stream, or replay it, and is spared a call for each number.
Passing it a NumPy generator is slow, and unsafe: Numba does not take the generator's lock.
"""

import math

import numpy as np

from netogeny.core.kernel import kernel, no_refcounts
from netogeny.core.primitives.intrinsics import prefetch
from netogeny.core.types import Array, Floats, Int32s

# Exponential draws made at once: enough to fill the vector registers several times.
BATCH = 64
# The bits of the float 1/√2.
_BITS_OF_ROOT_HALF = 0x3FE6A09E667F3BCD


def stream_key(rng: np.random.Generator) -> np.uint64:
    """Draw the key of a fresh stream."""
    return rng.integers(2**64, dtype=np.uint64)


def shuffled(values: Array, rng: np.random.Generator) -> Array:
    """Give a copy of `values` in uniformly random order."""
    copy = np.array(values, order="C")
    _shuffle(copy, stream_key(rng))
    return copy


def shuffled_edges(edges: Int32s, rng: np.random.Generator) -> Int32s:
    """Give a copy of an edge array with its rows in uniformly random order."""
    return shuffled(edges.reshape(-1).view(np.int64), rng).view(np.int32).reshape(-1, 2)


@kernel
def uniform(key: np.uint64, counter: int) -> float:
    """Give number `counter` of a stream, uniform on [0, 1)."""
    bits = key + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53


@kernel
def exponential(key: np.uint64, counter: int) -> float:
    """Give number `counter` of a stream, as an exponential draw of mean 1."""
    # A loop over `math.log` does not vectorise. Split off the power of two, leaving a factor
    # from 1/√2 to √2 whose logarithm is 2 artanh(s), and sum that series to double precision.
    bits = np.float64(1 - uniform(key, counter)).view(np.int64)
    power = (bits - _BITS_OF_ROOT_HALF) >> 52
    factor = np.int64(bits - (power << 52)).view(np.float64)
    s, series = (factor - 1) / (factor + 1), 0.0
    for odd in range(19, 0, -2):
        series = series * (s * s) + 2 / odd
    return -power * math.log(2) - s * series


@no_refcounts
@kernel
def next_exponential(key: np.uint64, counter: int, batch: Floats) -> float:
    """As `exponential`, for counters 0, 1, 2, ... in turn: a `batch` of `BATCH` is made at once."""
    if counter % BATCH == 0:
        for i in range(len(batch)):
            batch[i] = exponential(key, counter + i)
    return batch[np.uint64(counter % BATCH)]


@kernel
def _shuffle(values: Array, key: np.uint64) -> None:
    for i in range(1, len(values)):
        prefetch(values, int(uniform(key, i + 32) * (i + 33)))
        j = np.uint64(int(uniform(key, i) * (i + 1)))
        values[i], values[j] = values[j], values[i]
