"""Power laws against their rivals, by Akaike's criterion, on the widest tail that any law fits.

Failing to reject a power law is no evidence for one, so it has to win. Every law may be shifted.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np

from netogeny.core.phrases import number
from netogeny.core.types import Floats
from netogeny.tails import binned
from netogeny.tails.binned import Bins
from netogeny.tails.fit import MIN_TAIL
from netogeny.tails.sample import Sample

SURPRISE = 0.001  # A largest value with a smaller chance under a law does not belong to it.

POWER_LAWS = ("pure power law", "shifted power law", "Burr law")
PURE_CUTOFF = "pure power law with a cutoff"
LIGHT, SUPERLINEAR = "law no heavier than exponential", "superlinear attachment law"
ABRUPT_END = "power law with an abrupt end"
_CUTOFF, _SLIGHT = "power law with a cutoff", "slightly bent power law"
SPARSE = "Poisson-lognormal with a median rate below 1/2"
# These come as close to a power law as they like, so it is not asked to beat them.
BENT = (ABRUPT_END, PURE_CUTOFF, _CUTOFF, _SLIGHT, SPARSE)

# Each rival turns into a power law at some extreme, so each is kept away from it. These margins
# are conventions, and they are what "scale-free" means here.
_STEEPEST = 5  # A larger exponent counts as a light tail.
_BELOW_LINEAR, _ABOVE_LINEAR = 0.8, 1.3  # The powers of attachment nearest to 1 that are rivals.
_LEAST_SHARE = 1 / 3  # What a lognormal must put in the tail, over what the data have there.
# The p-value of the G-test below which no law describes a tail, and a narrower one is tried.
_MISFIT = 0.001
_NARROWING = 0.72  # Just above the ratio of successive bins at the top.


@dataclass(frozen=True, eq=False)
class Contest:
    """The laws on the values of `sample` above ``edges[0]``, of which `above` exceed each edge."""

    sample: Sample
    edges: Floats
    above: Floats

    @classmethod
    def of(cls, sample: Sample) -> "Contest":
        """Bin a sample from its mode up: in sixteenths, and the top quarter by ratios of rank."""
        n, last = sample.n, 2.0  # An edge at the largest value would look like a cutoff.
        if sample.discrete and sample.values[-1] < sample.size:
            # These could be degrees. The m founders of a growing network are equally old, so its
            # largest degrees bunch up. The median is 1.4 m, so the top 2 m share the open bin.
            last = 1 + min(1.5 * sample.largest(n / 2), n / 10)
        top = np.geomspace(n / 4, last, 1 + int(2 * math.log2(n / 4 / last)))
        ranks = np.floor(np.append(n / 16 * np.arange(16, 4, -1), top) + 1e-9)
        at = np.unique(np.searchsorted(-sample.at_least, -ranks, "right") - 1)
        edges, above = sample.values[at], (sample.at_least - sample.counts)[at].astype(float)
        if sample.discrete and edges[0] - 1 < edges[0]:  # Not so past 2^53.
            edges, above = np.append(edges[0] - 1, edges), np.append(n, above)
        mode = np.argmax(-np.diff(above) / np.diff(edges)) if len(edges) > 1 else 0
        return cls(sample, edges[mode:], above[mode:])

    def narrowed(self, size: float) -> "Contest":
        """Keep the narrowest tail that has `size` values and three bins, or else this one."""
        start = max(0, np.count_nonzero(self.above[:-2] >= size) - 1)
        return Contest(self.sample, self.edges[start:], self.above[start:]) if start else self

    def past_peak(self) -> "Contest":
        """Drop the body, where the hazard rate still rises, but keep a third of the sample."""
        above = self.above[: 1 + np.count_nonzero(self.above[:-2] >= self.sample.n / 3)]
        rates = -np.diff(np.log(above)) / np.diff(self.edges[: len(above)])
        falls = self.narrowed(MIN_TAIL).bins.unit > self.bins.unit  # Or else it has no peak.
        return self.narrowed(above[rates.argmax()]) if falls and len(rates) else self

    def tails(self) -> list["Contest"]:
        """Narrow the tail until some law fits, and give each tail that was tried."""
        tried = [self]
        for start in range(1, len(self.edges) - 2):
            if tried[-1].fits:
                break
            if MIN_TAIL <= self.above[start] <= _NARROWING * tried[-1].size:
                tried.append(Contest(self.sample, self.edges[start:], self.above[start:]))
        return tried

    @property
    def size(self) -> int:
        return int(self.above[0])

    @property
    def lowest(self) -> float:
        """The least value in the tail."""
        return float(self.sample.values[self.sample.values.searchsorted(self.edges[0], "right")])

    @cached_property
    def bins(self) -> Bins:
        """The unit is the excess that a tenth of the tail exceeds."""
        excess = self.edges - self.edges[0]
        unit = excess[min(np.count_nonzero(self.above > self.size / 10), len(excess) - 1)]
        counts = -np.diff(self.above, append=0)
        return Bins(excess / unit, counts, self.edges[0], unit, float(self.sample.discrete))

    @cached_property
    def aic(self) -> dict[str, float]:
        """Each law's deviance from the counts in the bins, plus 2 for each free parameter."""
        counts = self.bins.counts[self.bins.counts > 0]
        perfect = float(counts @ np.log(counts / self.size))
        found: dict[str, float] = {}
        for name, family, *box in self._laws():
            free = sum(low < high for low, _, high in box)
            total, point = binned.fit(family, self.bins, *box)
            aic = 2 * (perfect - total + free)
            # The open bin hides how large the hubs are. A law that cannot make them may not lead.
            if name not in POWER_LAWS and not self.reaches_largest(family, point):
                aic = max(aic, min(found[law] for law in POWER_LAWS))
            found[name] = min(aic, found.get(name, math.inf))
        return dict(sorted(found.items(), key=lambda item: item[1]))

    @property
    def fits(self) -> bool:
        """Whether the best law passes the G-test, taken as having three parameters."""
        from scipy.special import chdtri

        return min(self.aic.values()) - 6 < chdtri(max(1, len(self.edges) - 4), _MISFIT)

    def reaches_largest(self, family: int, point: Floats) -> bool:
        """Whether a law could make the largest value. An abrupt end need only reach half as far."""
        excess = self.sample.values[-1] - self.sample.discrete - self.edges[0]
        z = excess / self.bins.unit / (2 if family == binned.ABRUPT else 1)
        first, last = (binned.hazard(family, self.bins, point, at) for at in (0.0, z))
        return last - first < math.log(self.size / SURPRISE)

    def end_box(self) -> tuple[float, float, float]:
        """The range of the logarithm of z at which a power law may end: up to the largest value."""
        largest = math.log((self.sample.values[-1] - self.edges[0]) / self.bins.unit)
        return -3, largest, max(largest, 0) + 1

    def _laws(self) -> list[tuple[Any, ...]]:
        """Each law's name and family, and the least, first and greatest value of each parameter."""
        sample, end, unused = self.sample, self.end_box(), (0, 0, 0)
        power = (-6, 0.5, math.log(_STEEPEST - 1)), (-200, -1.5, 5)
        stretched = binned.STRETCHED, (-5, 0.8, 5), (-12, -1, 4)
        rates = (-9, 1.5, 9), (-20, -0.5, 9)
        sub, sup = 1 - _BELOW_LINEAR, 1 - _ABOVE_LINEAR
        score = -NormalDist().inv_cdf(_LEAST_SHARE * self.size / sample.size)
        lognormal = "lognormal", binned.LOGNORMAL, (-1, max(1.3, score + 0.7), 9), (-4, 0, 4)
        laws = [
            (POWER_LAWS[0], binned.PURE, (1.001, 2.5, _STEEPEST), unused, unused),
            (POWER_LAWS[1], binned.BURR, *power, (1, 1, 1)),
            (POWER_LAWS[2], binned.BURR, *power, (0.5, 1, 4)),
            (PURE_CUTOFF, binned.PURE_CUTOFF, (0, 2, _STEEPEST), unused, (-3, end[1], end[2])),
            (ABRUPT_END, binned.ABRUPT, *power, end),
            (_CUTOFF, binned.CUTOFF, *power, (-3, 1.5, end[2])),
            (_SLIGHT, *stretched, (sup, 0.01, sub)),
            ("stretched exponential", *stretched, (sub, 0.3, 1)),
            (LIGHT, *stretched, (1, 1.1, 10)),
            (SUPERLINEAR, *stretched, (-1, sup, sup)),
            (*lognormal, (-6, score, score)),  # It can have two maxima.
            (*lognormal, (-6, -2, score)),
            ("mixture of two exponentials", binned.MIXTURE, *rates, (-9, 1, 15)),
        ]
        # Counts plus a constant, which is the least value, or 0 if the zeros may have been lost.
        # Even a sparse law must have a sixth of its rates above 1/2 (a score of 1), or `score`.
        least = 0 if sample.zeros else sample.values[0]
        for shift in {least, least * (least > 1)} if sample.discrete else ():
            first = (self.edges[0] + 1 - shift,) * 3
            poisson = binned.POISSON_LOGNORMAL, (-3, 0.3, 2), first
            laws += [
                ("Poisson-lognormal", *poisson, (-30, -0.5, 0)),
                (SPARSE, *poisson, (0, 0.3, max(1, score))),
            ]
        return laws

    def __str__(self) -> str:
        lowest = self.sample.natural(self.lowest)
        return f"the {self.size:,} {self.sample.noun}s of {number(lowest)} or more"
