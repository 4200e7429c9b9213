"""The curves that describe a sample. Shares are of all values, zeros included."""

from typing import NamedTuple

import numpy as np

from netogeny.core.types import Array, Floats
from netogeny.tails.sample import Sample
from netogeny.tails.zeta import exponent, scaled_zeta

LEAST_REMAINING = 10  # Every sample's curves end in noise, and its mean excess at 0.
# Numbers of logarithmic bins, and of bins of equal width. They are conventions for legible plots.
_BINS_A_DECADE, _FEWEST_BINS, _MOST_BINS, _EVEN_BINS = 5, 8, 60, 200


class Curve(NamedTuple):
    x: Floats
    y: Floats


class Bins(NamedTuple):
    """Bins from `low` to `high`, which for counts are the first and last integer inside."""

    low: Floats
    high: Floats
    centre: Floats
    values: Array
    density: Floats


def ccdf(sample: Sample) -> Curve:
    """P(X >= x)."""
    return Curve(sample.values, sample.at_least / sample.size)


def cdf(sample: Sample) -> Curve:
    """P(X <= x)."""
    return Curve(sample.values, (sample.zeros + np.cumsum(sample.counts)) / sample.size)


def pdf(sample: Sample) -> Curve:
    """The share of each count, or the density of real values in bins of equal width."""
    if sample.discrete or len(sample.values) < 2:
        return Curve(sample.values, sample.counts / sample.size)
    bins = _binned(sample, np.linspace(sample.values[0], sample.values[-1], _EVEN_BINS + 1))
    return Curve(bins.centre, bins.density)


def log_bins(sample: Sample) -> Bins:
    """The density in bins that widen geometrically. Empty bins are left out."""
    if not sample.n:
        return Bins(*np.empty((5, 0)))
    low, high = sample.values[0], sample.values[-1] + sample.discrete
    bins = int(np.clip(_BINS_A_DECADE * np.log10(high / low), _FEWEST_BINS, _MOST_BINS))
    edges = np.geomspace(low, high, bins + 1)
    return _binned(sample, edges.round() if sample.discrete else edges)


def _binned(sample: Sample, edges: Floats) -> Bins:
    edges = np.unique(edges)
    if len(edges) < 2:
        return Bins(*np.empty((5, 0)))
    place = np.searchsorted(edges[1:-1], sample.values, "right")
    counts = np.bincount(place, sample.counts, len(edges) - 1)
    low, end, counts = edges[:-1][counts > 0], edges[1:][counts > 0], counts[counts > 0]
    high = end - sample.discrete
    return Bins(low, high, np.sqrt(low * high), counts, counts / sample.size / (end - low))


def mean_excess(sample: Sample) -> Curve:
    """The mean of x - u over x >= u: rising for a power law, flat for an exponential."""
    kept = sample.at_least >= LEAST_REMAINING
    return Curve(sample.values[kept], _mean_rise(sample, np.diff(sample.values))[kept])


def lorenz(sample: Sample) -> Curve:
    """The share of the total held by each top share of the values, from (0, 0) to (1, 1)."""
    if not sample.n:
        return Curve(np.empty(0), np.empty(0))
    held = np.cumsum((sample.values * sample.counts)[::-1])
    top = sample.at_least[::-1] / sample.size
    return Curve(np.r_[0, top, 1], np.r_[0, held / held[-1], 1])


def hill(sample: Sample) -> tuple[Curve, Floats]:
    """The estimate of alpha against the size of the tail, for each xmin, and its standard error.

    Counts get the discrete estimate, since Hill's own is biased on small integers.
    """
    mean_log = _mean_rise(sample, np.log1p(np.diff(sample.values) / sample.values[:-1]))
    kept = (sample.at_least >= LEAST_REMAINING) & (mean_log > 0)
    mean_log, sizes, starts = mean_log[kept], sample.at_least[kept], sample.values[kept]
    alpha, variance = 1 + 1 / mean_log, mean_log**2
    # Further out the two estimates agree to four digits.
    for i in np.flatnonzero(sample.discrete & (starts * mean_log < 1e4)):
        alpha[i] = exponent(mean_log[i], starts[i], np.inf, True)
        total, first, second = scaled_zeta(alpha[i], starts[i])
        variance[i] = second / total - (first / total) ** 2
    return Curve(sizes.astype(float), alpha), (sizes * variance) ** -0.5


def _mean_rise(sample: Sample, steps: Floats) -> Floats:
    """The mean height above each value of those at or above it, from the steps between them."""
    totals = np.cumsum((steps * sample.at_least[1:])[::-1])[::-1]
    return np.append(totals, 0)[: len(sample.values)] / sample.at_least
