"""How many nodes and links are to come, and in what pattern.

A run is here what one node chose at one moment. The future is a sequence of runs copied from the
recent past, with their old nodes left open to be drawn by the fitted rules.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from netogeny.core.adjacency import places_in_rows
from netogeny.core.errors import NotApplicableError
from netogeny.core.types import Bools, Floats, Int32s, Int64s
from netogeny.growth.causes.choices import Choices

OPEN, SAME = -1, -2
"""An end that the rule is to draw, and a chooser that is the previous link's."""

# Rates are counted in this many equal windows of time, and their last changes give the trend.
_WINDOWS, _CHANGES, _FEWEST_MOMENTS = 10, 6, 5
# Each future copies its runs from a last share of the history that lies between these.
_RECENT = (0.05, 0.3)
# An erratic history can give a runaway trend, so no future gets more than this many times the
# links of the past.
MOST_GROWTH = 10


class Plan(NamedTuple):
    """Future `links` at `times`, among `n_nodes` nodes of which the new ones are numbered last."""

    links: Int32s
    times: Floats
    n_nodes: int


@dataclass(frozen=True)
class Arrivals:
    """The runs of a history, and the `rates` at which new nodes and runs of old ones came.

    Run r has the links from `starts[r]` up to `starts[r + 1]` and `brings[r]` new nodes. `is_new`
    marks the ends at which those arrive. `rates` has a row for each `window` of time.
    """

    choices: Choices
    starts: Int64s
    brings: Int64s
    is_new: Bools
    window: float
    rates: Floats

    @classmethod
    def of(cls, choices: Choices) -> "Arrivals":
        """Read the runs off a history in which every node arrives with its first link."""
        clock, (choosers, targets) = choices.clock, choices.links.T
        if len(clock) < _FEWEST_MOMENTS:
            raise NotApplicableError(
                f"a forecast needs at least {_FEWEST_MOMENTS} distinct times; the network has "
                f"{len(clock)}"
            )
        is_new = np.zeros(choices.links.shape, np.bool_)
        is_new[:, 0] = choices.starts_run & choices.by_newcomer
        firsts = np.unique(targets, return_index=True)[1]
        is_new[firsts, 1] = ~choices.counted[firsts]
        is_new[np.isin(targets, choosers[is_new[:, 0]]), 1] = False
        starts = np.append(np.flatnonzero(choices.starts_run), len(targets))
        brings = np.add.reduceat(is_new.sum(axis=1), starts[:-1])
        ends = np.linspace(0, clock[-1], min(_WINDOWS, len(clock) - 1) + 1)
        rates = [
            np.diff(np.interp(ends, clock, np.bincount(choices.moment[starts[:-1]], n).cumsum()))
            for n in (brings, np.diff(starts) * (brings == 0))
        ]
        return cls(choices, starts, brings, is_new, float(ends[1]), np.column_stack(rates))

    def draw(self, horizon: float, rng: np.random.Generator) -> Plan:
        """Draw the pattern of the links up to `horizon` after the last moment."""
        clock, sizes = self.choices.clock, np.diff(self.starts)
        edges, counts = self._draw_counts(horizon, rng)
        recent, runs, times = rng.uniform(*_RECENT), [], []
        for arriving, worth, total in zip((True, False), (self.brings, sizes), counts, strict=True):
            pool = np.flatnonzero((self.brings > 0) == arriving)
            pool = pool[int((1 - recent) * len(pool)) :]
            if len(pool):
                most = MOST_GROWTH * self.starts[-1] / 2 * worth[pool].mean() / sizes[pool].mean()
                wanted = int(min(total[-1], most) + rng.random())
                drawn = rng.choice(pool, wanted)
                runs.append(drawn := drawn[worth[drawn].cumsum() - worth[drawn] / 2 <= wanted])
                # Runs are spread evenly over the expected counts, which keeps a steady pace steady.
                places = np.arange(1, len(drawn) + 1) / max(len(drawn), 1)
                times.append(np.interp(places * total[-1], total, edges))
        when, tick = np.concatenate(times), np.diff(clock).min()
        order = np.argsort(when, kind="stable")
        copied = np.concatenate(runs)[order]
        when = clock[-1] + np.minimum(np.maximum(np.ceil(when / tick - 1e-6), 1) * tick, horizon)

        lengths = sizes[copied]
        within = places_in_rows(lengths)
        is_new = self.is_new[self.starts[copied].repeat(lengths) + within]
        links, n = np.full(is_new.shape, OPEN, np.int32), len(self.choices.born)
        links[within > 0, 0] = SAME
        links[is_new] = n + np.arange(is_new.sum())
        return Plan(links, when[order].repeat(lengths), n + int(is_new.sum()))

    def _draw_counts(self, horizon: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Give some times, and the new nodes and the links among old nodes up to each.

        The logarithms of the two rates go on as a random walk. A few windows cannot tell whether
        its drift will last, so each future takes one of three trends: none, a power of time, or
        exponential growth. The steps and the error of the drift are drawn from the multivariate
        t law that the last changes imply under that trend.
        """
        changes = np.diff(np.log(self.rates + 1), axis=0)[-_CHANGES:]
        edges, count = (
            np.append(np.arange(0, horizon * (1 - 1e-9), self.window), horizon),
            len(changes),
        )
        middles = len(self.rates) - 0.5 + np.arange(-count, len(edges))
        trend = np.diff([0 * middles, np.log(middles), middles][rng.integers(3)])
        past, future = trend[:count], trend[count:]
        size = np.linalg.norm(past) or 1.0
        drift = past @ changes / size**2
        noise = rng.normal(size=(len(edges), count)) @ (changes - np.outer(past, drift))
        noise /= np.sqrt(rng.chisquare(count - 1))
        steps = np.outer(future, drift + noise[0] / size) + noise[1:]
        rates = (self.rates[-1] + 1) * np.exp(np.minimum(steps.cumsum(axis=0), 30)) - 1
        counts = np.maximum(rates, 0) * np.diff(edges)[:, None] / self.window
        return edges, np.vstack([[0, 0], counts.cumsum(axis=0)]).T
