"""The attachment kernel: how a node's chance of gaining a link depends on its degree."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from netogeny.core.checks import FLAG
from netogeny.core.phrases import number, span
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.types import Floats, GraphLike, Seed
from netogeny.growth.choices import Choices, choices
from netogeny.measures.projection import with_sides

if TYPE_CHECKING:
    import polars as pl

_FEWEST_CHOICES = 20
_POWERS = (-2.0, 4.0)
_DROP = 1.920729  # Half the 95% point of chi-square(1).
_EFFECT = 5.413783  # Half its 99.9% point: below this gain, degree has no effect to shape.
# Rules within this much log-likelihood, after Akaike's penalty, are not told apart.
_DECISIVE = 5.0

Interval = tuple[float, float]
_UNKNOWN = (math.nan, math.nan)


@dataclass(frozen=True)
class KernelFit:
    """A fit of (k + offset)^power, with 95% profile intervals: NaN for a parameter held fixed,
    and infinite at an end that the data do not bound."""

    power: float
    power_interval: Interval
    offset: float
    offset_interval: Interval
    log_likelihood: float


@dataclass(frozen=True)
class AttachmentKernel(Result):
    """The weight (k + offset)^power with which nodes of degree k were chosen, over `choices` links.

    `power` and `offset` are fitted together. Where degree has no detectable effect the offset
    means nothing: it is NaN, and the power is that of `without_offset`. `linear` holds the power
    at 1. `table` is the kernel fitted freely in bins of degree, with `fitted` on the same scale.
    `rules` compares uniform attachment, preferential attachment and triangle closing.
    """

    view = "attachment"

    power: float
    power_interval: Interval
    offset: float
    offset_interval: Interval
    choices: int
    without_offset: KernelFit
    linear: KernelFit
    table: "pl.DataFrame"
    rules: "pl.DataFrame"
    best_rule: str

    @property
    def finding(self) -> str:
        low, high = self.power_interval
        if low <= 0 <= high:
            shape = "New links show no clear preference by degree"
        elif high < 0:
            shape = "New links avoid well-connected nodes"
        else:
            pace = "less than in" if high < 1 else "more than in" if low > 1 else "consistent with"
            shape = f"New links favour well-connected nodes, {pace} proportion to degree"
        return (
            f"{shape} (power {number(self.power, 3)}, 95% interval {span((low, high))}); "
            f"the rule that best predicts them is {self.best_rule}."
        )

    @property
    def method(self) -> str:
        return (
            f"The attachment kernel (k + offset)^power was fitted by maximum likelihood to "
            f"{self.choices:,} choices of a target among the nodes present at the time, with 95% "
            "profile intervals; it shows association with degree, not its cause."
        )


def attachment_kernel(
    graph: GraphLike, *, newcomers_only: bool = False, ordered: bool = False, rng: Seed = 0
) -> AttachmentKernel:
    """Fit how the chance of gaining a link depends on degree, in a network with times.

    A newcomer chooses the older nodes that it links to. Between two older nodes, the edge's
    first node chooses its second. Takes time close to O(n + E).

    Parameters
    ----------
    newcomers_only
        Use only newcomers' links: for data in which the order of an edge's ends means nothing.
    ordered
        Take the order of the edges as time, in a network that has no times.
    rng
        Shuffles the targets that one node chose at one moment.

    Examples
    --------
    >>> import netogeny as ng
    >>> low, high = attachment_kernel(ng.BarabasiAlbert(5000, 3).sample(rng=1)).power_interval
    >>> 0.8 < low < 1 < high < 1.2
    True
    """
    FLAG("newcomers_only", newcomers_only)
    FLAG("ordered", ordered)
    graph = with_sides(graph).simple
    if graph.times is None and graph.births is None and not ordered:
        raise ValueError(
            "the attachment kernel needs a network with times; if its edges are listed in order "
            "of arrival, say so with the option ordered"
        )
    made = choices(graph, as_generator(rng), newcomers_only=newcomers_only)
    if len(made.at) < _FEWEST_CHOICES:
        raise ValueError(
            f"the attachment kernel needs at least {_FEWEST_CHOICES} links to nodes that were "
            f"already there; got {len(made.at)}"
        )
    likelihood = _Likelihood(made)
    # With candidates of degree 0, the plain power law would give them no weight at any power.
    plain, linear = likelihood.fit_power(max(0, 1 - likelihood.least)), likelihood.fit_offset()
    both = likelihood.fit_both()
    effect = max(plain.log_likelihood, both.log_likelihood - 2) - likelihood(0, 1) > _EFFECT
    best = both if effect else plain
    rules = likelihood.rules(best, 2 if effect else 1)
    contenders = rules.filter(rules["behind"] <= _DECISIVE)
    return AttachmentKernel(
        power=best.power,
        power_interval=best.power_interval,
        offset=best.offset if effect else math.nan,
        offset_interval=best.offset_interval,
        choices=len(made.at),
        without_offset=plain,
        linear=linear,
        table=likelihood.free_kernel(best),
        rules=rules,
        best_rule=contenders.sort("parameters", "behind")[0, "rule"],
    )


class _Likelihood:
    """The log-likelihood of the choices. Offsets are searched as ln(offset + least degree)."""

    def __init__(self, made: Choices) -> None:
        self.made = made
        self.k = np.arange(made.max_degree + 1.0)
        self.chosen = np.bincount(made.degree, minlength=len(self.k))
        offered = np.flatnonzero(made.exposure(np.ones(len(made.at))) > 0.5)
        if len(offered) < 2:
            raise ValueError("the attachment kernel needs candidates of different degrees")
        self.least, self.most = int(offered[0]), int(offered[-1])
        self.offered = self.k.clip(self.least, self.most)
        self.shifts = (math.log(1e-3), math.log(10 * self.most))

    def weights(self, power: float, offset: float) -> Floats:
        return (self.offered + offset) ** power

    def chances(self, weight: Floats) -> Floats:
        return weight.take(self.made.degree) / self.made.totals(weight)

    def __call__(self, power: float, offset: float) -> float:
        return self.made.log_likelihood(self.weights(power, offset))

    def offset(self, shift: float) -> float:
        return math.exp(shift) - self.least

    def offsets(self, shifts: Interval) -> Interval:
        return self.offset(shifts[0]), self.offset(shifts[1])

    def fit_power(self, offset: float) -> KernelFit:
        def curve(power: float) -> float:
            return self(power, offset)

        power, top = _maximum(curve, _POWERS)
        return KernelFit(power, _interval(curve, power, top, _POWERS), offset, _UNKNOWN, top)

    def fit_offset(self) -> KernelFit:
        def curve(shift: float) -> float:
            return self(1, self.offset(shift))

        shift, top = _maximum(curve, self.shifts)
        offsets = self.offsets(_interval(curve, shift, top, self.shifts))
        return KernelFit(1.0, _UNKNOWN, self.offset(shift), offsets, top)

    def fit_both(self) -> KernelFit:
        def best_power(shift: float) -> tuple[float, float]:
            return _maximum(lambda power: self(power, self.offset(shift)), _POWERS)

        def by_shift(shift: float) -> float:
            return best_power(shift)[1]

        def by_power(power: float) -> float:
            return _maximum(lambda shift: self(power, self.offset(shift)), self.shifts)[1]

        shift = _maximum(by_shift, self.shifts)[0]
        power, top = best_power(shift)
        offsets = self.offsets(_interval(by_shift, shift, top, self.shifts))
        powers = _interval(by_power, power, top, _POWERS)
        return KernelFit(power, powers, self.offset(shift), offsets, top)

    def free_kernel(self, fit: KernelFit) -> "pl.DataFrame":
        """Fit one factor on the kernel for each bin of degrees, by minorise-maximise steps."""
        import polars as pl

        bins = np.unique((3 * np.log2(self.k + 1)).astype(int), return_inverse=True)[1]
        fitted = self.weights(fit.power, fit.offset)
        fitted /= fitted[self.least]
        chosen, factor = np.bincount(bins, self.chosen), np.ones(bins[-1] + 1)
        for _ in range(25):
            weight = fitted * factor[bins]
            offered = self.made.exposure(self.chances(weight) / weight[self.made.degree])
            expected = np.bincount(bins, offered * fitted)
            factor = np.where(chosen > 0, chosen / np.maximum(expected, 1e-300), 1e-9)
        seen = chosen > 0
        degree = np.bincount(bins, self.chosen * self.k)[seen] / chosen[seen]
        curve = np.interp(degree, self.k, fitted)
        weight, margin = curve * factor[seen], np.exp(1.96 / np.sqrt(chosen[seen]))
        return pl.DataFrame(
            {
                "degree": degree,
                "chosen": chosen[seen].astype(int),
                "weight": weight,
                "low": weight / margin,
                "high": weight * margin,
                "fitted": curve,
            }
        )

    def rules(self, fit: KernelFit, parameters: int) -> "pl.DataFrame":
        """Score each rule. Closing follows a path of two edges some share of the time."""
        import polars as pl

        uniform = self.chances(self.weights(0, 1))
        preferential = self.chances(self.weights(fit.power, fit.offset))
        open_path = ~np.isnan(self.made.closing)

        def with_closing(chance: Floats) -> tuple[float, float]:
            gain = self.made.closing[open_path] / chance[open_path] - 1
            share = more = 0.0
            if gain.sum() > 0:  # The curve is concave, and this is its slope at 0.
                share, more = _maximum(lambda p: float(np.log1p(p * gain).sum()), (0, 1))
            return share if len(gain) else math.nan, float(np.log(chance).sum()) + more

        rows = [
            ("uniform attachment", 0, math.nan, self(0, 1)),
            ("preferential attachment", parameters, math.nan, fit.log_likelihood),
            ("triangle closing", 1, *with_closing(uniform)),
            (
                "preferential attachment with triangle closing",
                parameters + 1,
                *with_closing(preferential),
            ),
        ]
        table = pl.DataFrame(
            rows, ["rule", "parameters", "closing_share", "log_likelihood"], orient="row"
        )
        score = pl.col("log_likelihood") - pl.col("parameters")
        return table.with_columns(behind=score.max() - score)


def _maximum(curve: Callable[[float], float], bounds: Interval) -> tuple[float, float]:
    from scipy.optimize import minimize_scalar

    found = minimize_scalar(lambda x: -curve(x), bounds=bounds, options={"xatol": 1e-4})
    return float(found.x), -float(found.fun)


def _interval(
    curve: Callable[[float], float], best: float, top: float, bounds: Interval
) -> Interval:
    from scipy.optimize import brentq

    @cache
    def excess(x: float) -> float:  # Nearly linear on each side, so that few steps find its root.
        return (
            -math.sqrt(_DROP) if x == best else math.sqrt(max(top - curve(x), 0)) - math.sqrt(_DROP)
        )

    low, high = (
        brentq(excess, best, end, xtol=1e-4) if excess(end) > 0 else unbounded
        for end, unbounded in zip(bounds, (-math.inf, math.inf), strict=True)
    )
    return low, high
