"""The laws that contend to describe a tail, and the range of each one's parameters.

The first guesses were found by trial. Other bounds without a name only keep the arithmetic finite.
"""

import math
from statistics import NormalDist
from typing import Literal, NamedTuple, TypeAlias

from netogeny.tails.contest import binned
from netogeny.tails.contest.binned import Bins
from netogeny.tails.sample import Sample

Role: TypeAlias = Literal["power law", "rival", "neighbour", "ended"]
Range: TypeAlias = tuple[float, float, float]  # A parameter's least value, first guess, greatest.
Law: TypeAlias = tuple[str, int, tuple[Range, Range, Range]]

_STEEPEST = 5  # A convention: a larger exponent counts as a light tail.
# Each rival turns into a power law at some extreme, so each is kept a margin away from it. The
# margins are what "scale-free" means here. They are about as narrow as lets 70% of samples of
# 10,000 from a power law win (see verification/calibrate_tails.py).
_BELOW_LINEAR, _ABOVE_LINEAR = 0.85, 1.3  # The powers of attachment nearest to 1.
_LEAST_SHARE = 0.25  # What a lognormal must put in the tail, over what the data have there.
_LEAST_ACTIVE = 0.26  # The share of a Poisson-lognormal's rates that must exceed 1/2.
_LEAST_CUT = 1 / 5000  # The share of the uncut law that must lie beyond a cutoff.

_EXPONENT: Range = (1.001, 2.5, _STEEPEST)
_SLOPE: Range = (-6, 0.5, math.log(_STEEPEST - 1))
SCALE: Range = (-200, -1.5, 5)
BURR_LAW, _ENDED_LAW = "Burr law", "power law with an abrupt end"
BURR_POWER: Range = (0.5, 1, 4)  # Towards 0, Burr's law turns into a lognormal or a Weibull law.


class Contender(NamedTuple):
    """A law, as a family of `binned` and the ranges of its parameters.

    A neighbour is inside a rival's margin, as near a power law as it likes. The law that has
    ended is a power law up to an abrupt end, as in a small growing network or under a limit.
    """

    role: Role
    name: str
    family: int
    box: tuple[Range, Range, Range]


def contenders(sample: Sample, bins: Bins) -> list[Contender]:
    """List the laws for these bins of a sample's tail. One name can stand for several entries."""
    score = -NormalDist().inv_cdf(_LEAST_SHARE * bins.counts.sum() / sample.size)
    lognormal = (-1, max(1.3, score + 0.7), 9), (-4, 0, 4)
    stretched = (-5, 0.8, 5), (-12, -1, 4)
    mixture = (0, 1.4, 20), (-20, -1.5, 5), (-9, 1.7, 15)
    sub, sup = 1 - _BELOW_LINEAR, 1 - _ABOVE_LINEAR
    end, cut, uncut = ends(sample, bins), _farthest_cutoff(bins), ((0, 2, _STEEPEST), fixed(0))
    near, far = (min(-3, cut - 1), cut, cut), (cut, cut + 0.5, max(cut, end[2]) + 3)
    last = (sample.values[-1] - bins.start) / bins.unit * (1 + 1e-9)  # Just past any edge.
    laws: dict[Role, list[Law]] = {
        "power law": [
            ("pure power law", binned.PURE, (_EXPONENT, fixed(0), fixed(0))),
            ("shifted power law", binned.BURR, (_SLOPE, SCALE, fixed(1))),
            (BURR_LAW, binned.BURR, (_SLOPE, SCALE, BURR_POWER)),
        ],
        "rival": [
            ("pure power law with a cutoff", binned.PURE_CUTOFF, (*uncut, near)),
            ("stretched exponential", binned.STRETCHED, (*stretched, (sub, 0.3, 10))),
            ("superlinear attachment law", binned.STRETCHED, (*stretched, (-1, sup, sup))),
            ("lognormal", binned.LOGNORMAL, (*lognormal, (-6, score, score))),  # It has two maxima.
            ("lognormal", binned.LOGNORMAL, (*lognormal, (-6, -2, score))),
            ("mixture of two exponentials", binned.MIXTURE_OF_2, mixture),
            ("mixture of three exponentials", binned.MIXTURE_OF_3, mixture),
        ],
        "neighbour": [
            ("pure power law with a distant cutoff", binned.PURE_CUTOFF, (*uncut, far)),
            ("shifted power law with a cutoff", binned.CUTOFF, (_SLOPE, SCALE, (-3, 1.5, far[2]))),
            ("slightly sublinear attachment law", binned.STRETCHED, (*stretched, (0, 0.01, sub))),
        ],
        "ended": [
            (_ENDED_LAW, binned.ABRUPT, (_SLOPE, SCALE, end)),
            (_ENDED_LAW, binned.TRUNCATED, (_SLOPE, SCALE, (last, last, 2 * last))),
        ],
    }
    if sample.discrete:
        for role, law in _laws_of_counts(sample, bins):
            laws[role].append(law)
    return [Contender(role, *law) for role, listed in laws.items() for law in listed]


def fixed(value: float) -> Range:
    """Give the range of a parameter that is not free."""
    return value, value, value


def ends(sample: Sample, bins: Bins) -> Range:
    """Give the range of ln z at which a power law may end abruptly, from its top tenth on."""
    largest = max(0, math.log((sample.values[-1] - bins.start) / bins.unit))
    return 0, largest, largest + 1


def _laws_of_counts(sample: Sample, bins: Bins) -> list[tuple[Role, Law]]:
    first = math.log(bins.start + 1)
    shifted = -5, first + 0.5, max(first, math.log(bins.unit)) + 8
    laws: list[tuple[Role, Law]] = [
        ("power law", ("Yule law", binned.WARING, (_EXPONENT, fixed(first), fixed(0)))),
        ("power law", ("Waring law", binned.WARING, (_EXPONENT, shifted, fixed(0)))),
    ]
    for down in (0, 1) if bins.start else (1,):
        rounded = _EXPONENT, fixed(0), fixed(down)
        laws.append(("power law", ("rounded Pareto law", binned.PARETO, rounded)))
    # Counts plus a constant, which is the least value, or 0 if the zeros may have been lost.
    least = 0 if sample.zeros else sample.values[0]
    margin = -NormalDist().inv_cdf(_LEAST_ACTIVE)
    # Past a score of 1, where a sixth of the rates exceed 1/2, the law is as good as a power law.
    for shift in {least, least * (least > 1)}:
        family, box = binned.POISSON_LOGNORMAL, ((-3, 0.3, 2), fixed(bins.start + 1 - shift))
        laws += [
            ("rival", ("Poisson-lognormal", family, (*box, (-30, 0.1, margin)))),
            ("neighbour", ("sparse Poisson-lognormal", family, (*box, (margin, margin, 1)))),
        ]
    return laws


def _farthest_cutoff(bins: Bins) -> float:
    """Give the ln z beyond which a cutoff takes too little from the pure law to be a rival."""
    alpha = binned.fit(binned.PURE, bins, _EXPONENT, fixed(0), fixed(0))[1][0]
    start = math.log((bins.start + bins.discrete / 2) / bins.unit)
    return float(min(start - math.log(_LEAST_CUT) / (alpha - 1), 500))
