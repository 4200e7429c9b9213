"""A sample as the histogram of its distinct values, which is all that any tail statistic needs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import FLAG
from netogeny.core.errors import NotApplicableError
from netogeny.core.types import Array, Bools, Floats, Int64s

_MOST_VALUES = 10**15  # Floats count exactly up to here.
SMALLEST, LARGEST = 1e-100, 1e100  # Ratios and squares of such values do not overflow.


class NoFitError(NotApplicableError):
    """The values are valid, but too few or too alike to fit."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Distinct positive `values` in ascending order, how often each occurs, and the zeros.

    `noun` is what sentences and axes call one value, and `step` what a value of 1 stands for.
    """

    values: Floats
    counts: Int64s
    zeros: int
    discrete: bool
    noun: str = "value"
    step: float = 1

    @cached_property
    def n(self) -> int:
        """The number of positive values."""
        return int(self.counts.sum())

    @property
    def size(self) -> int:
        """The number of values, zeros included."""
        return self.n + self.zeros

    @cached_property
    def at_least(self) -> Int64s:
        """How many values are at or above each distinct one."""
        return np.cumsum(self.counts[::-1])[::-1]

    def between(self, lowest: float, highest: float = np.inf) -> "Sample":
        """Keep the values from `lowest` to `highest`."""
        kept = slice(self.values.searchsorted(lowest), self.values.searchsorted(highest, "right"))
        return replace(self, values=self.values[kept], counts=self.counts[kept], zeros=0)

    def in_steps(self) -> "Sample":
        """Turn tied values that are all multiples of a step other than 1 into counts of it."""
        if len(self.values) == self.n:
            return self
        first = self.values[0]
        step = first / round(first / np.diff(self.values).min(initial=first))
        multiples = (self.values / step).round()
        if step == 1 or multiples[-1] > 2**40 or abs(self.values / step - multiples).max() > 0.01:
            return self
        return replace(self, values=multiples, discrete=True, step=float(step))

    def largest(self, rank: float) -> float:
        """The value of this rank from the top, or the smallest if there are fewer."""
        return float(self.values[max(0, int(np.count_nonzero(self.at_least >= rank)) - 1)])

    def moment(self, order: int) -> float:
        """The mean of this power of the positive values."""
        with np.errstate(over="ignore"):
            return float((self.counts / self.n * self.values**order).sum())

    def natural(self, value: float) -> float:
        """Give a value as it was given, and as an int where it is a count."""
        value = float(value * self.step)
        return int(value) if self.discrete and value.is_integer() and value < 2**53 else value

    def require_spread(self) -> None:
        """Refuse a sample that has no tail at all."""
        if not self.n:
            cause = f"every {self.noun} is 0" if self.zeros else f"there are no {self.noun}s"
            raise NoFitError(f"no tail can be fitted: {cause}")
        if len(self.values) == 1:
            which = f"positive {self.noun}s" if self.zeros else f"{self.noun}s"
            raise NoFitError(
                f"no tail can be fitted: all {which} are equal (to {self.values[0]:g}), "
                "so no finite exponent exists"
            )


def tally(
    values: ArrayLike | Sample, counts: ArrayLike | None = None, discrete: bool | None = None
) -> Sample:
    """Check and count `values`, each taken `counts` times. Whole numbers are discrete."""
    if isinstance(values, Sample):
        return values
    numbers = _column("values", values)
    if counts is not None:
        distinct, times = _merged(numbers, _column("counts", counts))
    elif numbers.dtype.kind != "f" and numbers.max(initial=0) <= 4 * len(numbers) + 4096:
        times = np.bincount(numbers.astype(np.intp, copy=False))
        seen = np.flatnonzero(times)
        distinct, times = seen.astype(float), times[seen]
    else:
        distinct, times = np.unique(numbers.astype(float, copy=False), return_counts=True)
    zeros = int(times[0]) if len(distinct) and distinct[0] == 0 else 0
    if zeros:
        distinct, times = distinct[1:], times[1:]
    if len(distinct) and not SMALLEST <= distinct[0] <= distinct[-1] <= LARGEST:
        wide = numbers.astype(float)
        outside = (wide > LARGEST) | ((wide > 0) & (wide < SMALLEST))
        _refuse("values", f"0 or between {SMALLEST:g} and {LARGEST:g}", numbers, outside)
    whole = bool((distinct == np.floor(distinct)).all())
    if discrete is not None and FLAG("discrete", discrete) and not whole:
        _refuse("values", "integers for a discrete fit", numbers, numbers != np.floor(numbers))
    return Sample(distinct, times.astype(np.int64), zeros, bool(whole and discrete in (None, True)))


def _column(name: str, given: ArrayLike) -> Array:
    if isinstance(given, Mapping):
        raise ValueError(
            f"{name} must be one column of numbers, not a mapping: give its values(), or for a "
            "histogram its keys() with counts= its values()"
        )
    if hasattr(given, "filled"):  # A masked array: importing numpy.ma takes longer than a fit.
        given = np.ma.filled(np.ma.asarray(given, float), np.nan)
    numbers = np.asarray(given)
    if numbers.dtype.kind == "O":
        try:  # Iterators, views of dictionaries, and columns with missing entries.
            numbers = np.array(list(numbers if numbers.ndim else given), float)  # type: ignore[arg-type]
        except (TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"{name} must be numbers: {error}") from None
    if numbers.dtype.kind not in "iuf":
        raise ValueError(f"{name} must be numbers; got data of type {numbers.dtype}")
    if numbers.ndim == 2 and 1 in numbers.shape and numbers.shape[1] != 2:
        numbers = numbers.ravel()
    if numbers.ndim == 2 and numbers.shape[1] == 2:
        raise ValueError(
            f"{name} must be one column of numbers; got two. For a histogram give the second as "
            "counts=; for the edges of a network say degree='total'; for its (node, degree) pairs "
            "give the network itself"
        )
    if numbers.ndim != 1:
        raise ValueError(f"{name} must be one column of numbers; got shape {numbers.shape}")
    if len(numbers) and not 0 <= numbers.min() <= numbers.max() < np.inf:
        _refuse(name, "finite and not negative", numbers, ~np.isfinite(numbers) | (numbers < 0))
    return numbers


def _merged(numbers: Array, counts: Array) -> tuple[Floats, Int64s]:
    if len(counts) != len(numbers):
        raise ValueError(
            f"counts must have one entry a value; got {len(counts):,} for {len(numbers):,} values"
        )
    if counts.dtype.kind == "f" and (broken := counts != np.floor(counts)).any():
        _refuse("counts", "integers", counts, broken)
    if (total := counts.sum(dtype=float)) > _MOST_VALUES:
        raise ValueError(f"counts must sum to at most {_MOST_VALUES:.0e}; got {total:g}")
    seen = np.flatnonzero(counts)
    numbers, counts = numbers[seen].astype(float), counts[seen]
    if (numbers[1:] <= numbers[:-1]).any():
        numbers, place = np.unique(numbers, return_inverse=True)
        counts = np.bincount(place, counts.astype(float))
    return numbers, counts.astype(np.int64)


def _refuse(name: str, rule: str, numbers: Array, broken: Bools) -> None:
    index = int(broken.argmax())
    shown = "NaN" if np.isnan(numbers[index]) else numbers[index]
    raise ValueError(f"{name} must be {rule}; got {shown} at position {index + 1} (index {index})")
