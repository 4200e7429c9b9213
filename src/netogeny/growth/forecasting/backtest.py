"""The forecast of a history's last fifth from the rest, and what its errors imply.

The runs of a forecast differ by chance and by the uncertainty of the fit, but all follow one kind
of rule. Only the network's own past shows how far that kind of rule is from the truth.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from netogeny.core.errors import NotApplicableError
from netogeny.core.phrases import listed
from netogeny.core.types import Floats
from netogeny.growth.causes.choices import Choices, read_choices
from netogeny.growth.causes.sizes import Z_INTERVAL
from netogeny.growth.forecasting.futures import (
    MEASURES,
    gains_from,
    grow_futures,
    measure_past,
    top_gainers,
)

if TYPE_CHECKING:
    import polars as pl

HORIZON, LONGEST_HORIZON = 0.25, 2.0
"""The default and the longest horizon, as shares of the history's span."""

# Measures that cannot fall as edges arrive, and measures that cannot pass 1.
_RISING = np.isin(MEASURES, ("nodes", "edges", "max_degree"))
_SHARES = np.isin(MEASURES, ("transitivity", "average_clustering"))


@dataclass(frozen=True)
class Backtest:
    """`Forecast.backtest` and `Forecast.gained_by_top`, from looking `horizon` spans ahead."""

    table: "pl.DataFrame"
    gained_by_top: tuple[int, int]
    horizon: float

    @classmethod
    def of(cls, choices: Choices, actual: Floats, runs: int, rng: np.random.Generator) -> Self:
        """Cut the history so that the default horizon reaches its end, which measures `actual`."""
        import polars as pl

        cut = choices.links_until(choices.clock[-1] / (1 + HORIZON))
        early = read_choices(choices.graph.with_edges_at(slice(cut)), rng)
        then = early.clock[-1]
        ahead = choices.clock[-1] - then
        if ahead > LONGEST_HORIZON * then:
            raise NotApplicableError("the edges span too short a time to look so far ahead")
        futures, back = grow_futures(early, ahead, runs, rng), min(ahead, then)
        before, start = (measure_past(early, time, rng) for time in (then - back, then))
        (median, low, high), rounding = futures.bands()[-1].T, 1e-9 * actual
        naive = start + (start - before) * ahead / back
        columns = {
            "measure": MEASURES,
            "start": start,
            "forecast": median,
            "low": low,
            "high": high,
        }
        columns |= {
            "actual": actual,
            "naive": naive,
            "covered": (low - rounding <= actual) & (actual <= high + rounding),
            "better": abs(median - actual) + rounding < abs(naive - actual),
        }
        lately = gains_from(early, early.links[early.links_until(then - back) :])
        gained = gains_from(choices, choices.links[cut:])
        named, lucky = (int(gained[top_gainers(g)].sum()) for g in (futures.gains.mean(0), lately))
        return cls(pl.DataFrame(columns), (named, lucky), ahead / then)

    def widened(self, bands: Floats, now: Floats, horizons: Floats) -> Floats:
        """Add the rule's own error to `bands`, which are so many `horizons` ahead of `now`.

        The square of the back-test's error, less the variance that its band allowed for, estimates
        the variance of the rule's error. That error is taken to be in proportion to the measure
        and to the horizon, and independent of the runs' scatter.
        """
        median, low, high, actual = (
            self.table.select("forecast", "low", "high", "actual").to_numpy().T
        )
        allowed = np.where(actual < median, median - low, high - median) / Z_INTERVAL
        excess = np.sqrt(np.fmax((actual - median) ** 2 - allowed**2, 0))
        relative = excess / np.fmax(np.fmax(actual, median), 1e-300)
        median, low, high = np.moveaxis(bands, -1, 0)
        margin = Z_INTERVAL * relative * median * horizons[:, None] / self.horizon
        low = np.maximum(median - np.hypot(median - low, margin), np.where(_RISING, now, 0))
        high = np.minimum(median + np.hypot(high - median, margin), np.where(_SHARES, 1, np.inf))
        return np.stack([median, low, high], axis=-1)

    @property
    def sentence(self) -> str:
        """How often the bands held, and where naive extrapolation did as well."""
        # A measure that stays at 0, as clustering does in a tree, tests nothing.
        table = self.table.filter((self.table["actual"] != 0) | (self.table["high"] != 0))
        worse = [name.replace("_", " ") for name in table.filter(~table["better"])["measure"]]
        worse += ["the nodes that gained most"] * (self.gained_by_top[0] <= self.gained_by_top[1])
        if not table["better"].any():
            outcome = "did no better than a straight line on any"
        elif worse:
            outcome = f"did no better than naive extrapolation on {listed(worse)}"
        else:
            outcome = "beat naive extrapolation on all"
        return (
            f"In a back-test on the last fifth of the history, the bands held "
            f"{table['covered'].sum()} of {table.height} measures, and the forecast {outcome}. The "
            "bands for the future allow for the back-test's errors."
        )
