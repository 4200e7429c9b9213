"""Laws scored against each other on the binned tail of a sample."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from netogeny.core.phrases import number
from netogeny.core.types import Floats
from netogeny.tails.contest import binned
from netogeny.tails.contest.binned import Bins
from netogeny.tails.contest.contenders import Role, contenders
from netogeny.tails.fit import MIN_TAIL
from netogeny.tails.sample import Sample

SURPRISE = 0.001  # Data with a smaller chance under a law do not come from it.
# What a law pays for each parameter. Akaike's 2 lets a needless one win in 16% of samples, and
# Bozdogan's 3 (AIC3) in 8%.
CHARGE = 3
MATCHED_BINS = 4  # Three parameters can match the shares of so many bins exactly.
_NARROWING = 0.72  # Just above the ratio of successive bins at the top.


class Entry(NamedTuple):
    """A fitted law. Its `score` is its deviance from the counts plus its parameters' charges."""

    score: float
    name: str
    role: Role
    deviance: float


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

    def widest_fit(self) -> "Contest":
        """Narrow the tail until some law fits, or too few values or bins would be left."""
        tail = self
        for start in range(1, len(self.edges) - 2):
            if tail.fits:
                break
            if MIN_TAIL <= self.above[start] <= _NARROWING * tail.size:
                tail = Contest(self.sample, self.edges[start:], self.above[start:])
        return tail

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
    def entries(self) -> list[Entry]:
        """Every law's fit, from the best down."""
        found = []
        for role, name, family, box in contenders(self.sample, self.bins):
            deviance = self.deviance(binned.fit(family, self.bins, *box)[0])
            free = sum(bool(low < high) for low, _, high in box)
            found.append(Entry(deviance + CHARGE * free, name, role, deviance))
        return sorted(found, key=lambda entry: entry.score)

    def best(self, *roles: Role) -> Entry:
        """Give the best law that has one of these roles."""
        return next(entry for entry in self.entries if entry.role in roles)

    def lead(self, ahead: tuple[Role, ...], behind: tuple[Role, ...]) -> float:
        """Give how far the best law of some roles is ahead of the best of others."""
        return self.best(*behind).score - self.best(*ahead).score

    @property
    def fits(self) -> bool:
        """Whether some law passes the G-test."""
        return self.passes(min(entry.deviance for entry in self.entries))

    def deviance(self, log_likelihood: float) -> float:
        """Give twice the log-likelihood by which a law falls short of the counts' own shares."""
        return 2 * (self._perfect - log_likelihood)

    def passes(self, deviance: float) -> bool:
        """Whether a law passes the G-test, taken as having three parameters."""
        from scipy.special import chdtri

        return bool(deviance < chdtri(max(1, len(self.edges) - MATCHED_BINS), SURPRISE))

    @cached_property
    def _perfect(self) -> float:
        counts = self.bins.counts[self.bins.counts > 0]
        return float(counts @ np.log(counts / self.size))

    def __str__(self) -> str:
        lowest = self.sample.natural(self.lowest)
        return f"the {self.size:,} {self.sample.noun}s of {number(lowest)} or more"
