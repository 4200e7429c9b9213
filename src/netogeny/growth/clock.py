"""Times as networks carry them: step numbers, plain numbers, Unix times or dates."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.types import Array, Floats
from netogeny.io.tables.timing import UNIX_RANGES


def ticks_per_second(times: Array) -> int | None:
    """Say whether rising `times` look like Unix times, in seconds down to nanoseconds."""
    if times.dtype.kind in "iuf" and len(times):
        for ticks, (low, high) in UNIX_RANGES.items():
            if low <= times[0] and times[-1] <= high:
                return ticks
    return None


def as_dates(times: Array, ticks: int) -> Array:
    """Read Unix times as dates."""
    return (times * (1e6 / ticks)).round().astype(np.int64).astype("M8[us]")


def elapsed(times: Array, since: Array) -> Floats:
    """Give the time that has passed, in days for dates and otherwise in the times' own unit."""
    if times.dtype.kind in "mM":
        return (time_column(times) - time_column(since)) / np.timedelta64(1, "D")
    whole = times.dtype.kind in "iu" and since.dtype.kind in "iu"
    kind = np.int64 if whole else np.float64  # Nanoseconds since 1970 do not fit a float.
    return (times.astype(kind) - since.astype(kind)).astype(float)


def time_column(times: Array) -> Array:
    """Times in a type that a data frame takes."""
    if times.dtype.kind in "mM" and np.datetime_data(times.dtype)[0] not in ("ms", "us", "ns"):
        in_days = times.dtype.kind == "M" and np.datetime_data(times.dtype)[0] in "YMWD"
        return times.astype(f"{times.dtype.kind}8[{'D' if in_days else 'ms'}]")
    return times.astype(np.int64) if times.dtype.kind == "i" else times


def moment_name(times: Array, which: int) -> str:
    """Write one of some rising `times`: as a date if it is one, to the day if they span many."""
    ticks = ticks_per_second(times)
    times = time_column(times if ticks is None else as_dates(times, ticks))
    if times.dtype.kind != "M":
        return f"time {times[which]}"
    unit = "D" if times[-1] - times[0] >= np.timedelta64(10, "D") else "s"
    return str(times[which].astype(f"M8[{unit}]")).replace("T", " ")


def parse_times(given: ArrayLike, like: Array, name: str = "at") -> Array:
    """Read a user's times, or their text, on the clock of `like`. Unix times take dates too."""
    dated, ticks = like.dtype.kind in "mM", ticks_per_second(like)
    times = np.atleast_1d(np.asarray(given))
    if times.dtype.kind in "OU":
        numbers = (np.int64, float) if times.dtype.kind == "U" and not dated else ()
        for kind in (*numbers, f"{like.dtype.kind}8" if dated else "M8"):
            with suppress(ValueError, TypeError, OverflowError):
                times = times.astype(kind)
                break
    if ticks and times.dtype.kind == "M" and not np.isnat(times).any():
        times = times.astype("M8[s]").astype(np.int64) * ticks
    kinds = like.dtype.kind if dated else "iuf"
    listed = times.ndim == 1 and times.size > 0
    if not (listed and times.dtype.kind in kinds and np.isfinite(times).all()):
        wanted = "dates such as 2004-06-30" if dated else "numbers"
        raise ValueError(f"{name} must be {wanted}, as the network's times are; got {given!s}")
    return times
