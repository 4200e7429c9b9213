"""The fit of all causes at once, with each node's hidden fitness integrated out.

A choice among weighted candidates has the same likelihood as independent Poisson counts with one
free rate a choice (Baker, 1994). In that form the nodes are independent, so fitness can be
integrated out node by node, as in a frailty model of survival analysis. Fitting the rates, where
they should be integrated out, hides some fitness wherever one candidate holds much of the weight.
A term in the manner of Cox and Reid (1987) makes up for that.

Each step of the fit first sets the rates from the nodes' expected fitness, which is a step of the
EM algorithm. Alone that would crawl, since degree and fitness stand in for each other. So a Newton
step follows, on the coefficients, the law of fitness and a smooth trend in the rates.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from netogeny.core.types import Array, Bools, Floats
from netogeny.growth.causes.design import POWER, SHIFT, Design
from netogeny.growth.causes.fitness import Posterior, posterior
from netogeny.growth.causes.sums import sum_squares, sum_terms, sum_weights

VARIANCE, SHAPE = -2, -1
"""The places, among the parameters, of the law of fitness."""

# Below the first variance, finite differences fail. Below the second, the shape has no effect.
LEAST_VARIANCE, _FAINT_VARIANCE = 1e-3, 0.06
LAW_BOUNDS = np.array([[LEAST_VARIANCE, -0.6], [25.0, 2.5]])
# The trend in the rates is linear between these shares of the choices.
_TREND_KNOTS = np.array([0, 0.03, 0.12, 0.35, 0.65, 1])
# Priors keep the fit finite where the data say nothing. They are normal, with these standard
# deviations: per unit of a cause's first column, per unit of its others, and for the law's shape.
_SIZE_SD, _BEND_SD, _SHAPE_SD, _USUAL_SHAPE = 10.0, 2.0, 0.8, 0.3
# The offset trades off against the power. Its prior is Student's t with 3 degrees of freedom on
# ln(least degree + offset), around the offset 0, or 1 if nodes without links can be chosen.
_SHIFT_SCALE = 0.4
# The variance of fitness has the prior 1 / (variance + this). Without it, an estimate that can err
# only upwards from 0 would drag the power down in histories that have no fitness.
_VARIANCE_SCALE = 0.05
# The fit stops when a step promises less log-likelihood than this, which is 0.2 standard errors.
_TOLERANCE, _MOST_STEPS = 0.02, 40


class Weights(NamedTuple):
    """The `weight` of each spell apart from fitness, the `factor` of each pair, and the sum of the
    targets' logarithms of both."""

    weight: Floats
    factor: Floats
    chosen: float


class Offer(NamedTuple):
    """The `rate` of each choice, the rates `offered` to each spell, and each node's `exposure`:
    the links that it would expect with fitness 1."""

    rate: Floats
    offered: Floats
    exposure: Floats


@dataclass(frozen=True)
class Fit:
    """A fit to one or more `parts` of the choices, each with its own coefficients.

    The `parameters` are each part's coefficients and trend, and last the law of fitness.
    `scores` has, for each part, every choice's terms less their expected values, and `node_scores`
    each node's share in the gradient. `slopes` are the derivatives of the nodes' `exposure`.
    `bias` estimates how far tied times have moved the parameters.
    """

    parts: Sequence[Design]
    parameters: Floats
    free: Bools
    covariance: Floats
    log_likelihood: float
    fitness: Floats
    exposure: Floats
    slopes: Floats
    scores: Sequence[Floats]
    node_scores: Floats
    bias: Floats | None = None

    def coefficients(self, part: int = 0) -> Floats:
        """The coefficient of each column of one part."""
        return self.parameters[self.places[part]]

    @cached_property
    def places(self) -> list[slice]:
        """Where the coefficients of each part are among the parameters."""
        return _places(self.parts)


def usual_shift(design: Design) -> float:
    """Give ln(least degree + offset) for the offset 0, or 1 if the least degree is 0."""
    return math.log(max(design.basis.least, 1))


def offset_of(design: Design, shift: float) -> float:
    """Turn the fitted ln(least degree + offset) into the offset."""
    return math.exp(shift) - design.basis.least


def shifted_degrees(design: Design, degrees: Array, shift: float) -> Floats:
    """Give degree + offset."""
    return np.maximum(degrees, design.basis.least) + offset_of(design, shift)


def weigh(design: Design, coefficients: Floats) -> Weights:
    """Work out the weights that `coefficients` give."""
    p, degree = design.terms.shape[1], design.spells.degree
    by_degree = np.log(shifted_degrees(design, np.arange(degree.max() + 1.0), coefficients[SHIFT]))
    log_weight = design.terms @ coefficients[:p] + coefficients[POWER] * by_degree[degree]
    # Weights further apart than this would be lost to rounding in the running sums.
    log_weight = np.maximum(log_weight - log_weight.max(), -60)
    log_factor = np.clip(coefficients[p:].astype(np.float32) @ design.pair_terms, -25, 40)
    chosen = log_weight[design.chosen].sum() + log_factor[design.indptr[:-1]].sum(dtype=float)
    factor = np.exp(log_factor, dtype=float)
    factor *= design.allowed
    return Weights(np.exp(log_weight), factor, float(chosen))


def offer(design: Design, weights: Weights, fitness: Floats, trend: Floats | None = None) -> Offer:
    """Set each choice's rate so that one link is expected of it, or as many as `trend` says."""
    spells, count = design.spells, len(design.rows)
    rate, offered = np.empty(count), np.zeros(len(spells.node))
    scale = np.ones(count) if trend is None else np.exp(_trend_terms(design) @ trend)
    weight = weights.weight * fitness[spells.node]
    pairs = design.indptr, design.spell, weights.factor
    sum_weights(
        spells.start, spells.stop, weight, *pairs, scale, rate, np.zeros(count + 1), offered
    )
    np.maximum(offered, 0, out=offered)
    return Offer(rate, offered, _sum_by(spells.node, weights.weight * offered, len(fitness)))


def log_chance(design: Design, coefficients: Floats, fitness: Floats) -> float:
    """Give the log of the chance of the choices, were each node's `fitness` known."""
    weights = weigh(design, coefficients)
    rates = np.log(offer(design, weights, fitness).rate).sum()
    return float(weights.chosen + rates + design.gains @ np.log(fitness))


def fit(
    parts: Sequence[Design],
    start: Floats | None = None,
    law: Floats | tuple[float, float] = (0.25, _USUAL_SHAPE),
    *,
    fitness: Floats | None = None,
    fixed: Sequence[int] = (),
) -> Fit:
    """Maximise the likelihood, from the coefficients `start` and the `law` of fitness.

    `fixed` lists the columns, and `VARIANCE` or `SHAPE`, that keep their starting values. A law
    with variance 0 leaves fitness out. `fitness` is a first guess for each node.
    """
    problem = _Problem(parts)
    parameters, free = np.zeros(problem.size), np.ones(problem.size, np.bool_)
    for design, place in zip(parts, problem.places, strict=True):
        if start is None:
            parameters[place][[POWER, SHIFT]] = 0.5, usual_shift(design)
        else:
            parameters[place] = start
        free[place][[column for column in fixed if column >= 0]] = False
    parameters[VARIANCE:] = law
    free[VARIANCE:] = [law[0] > 0 and which not in fixed for which in (VARIANCE, SHAPE)]
    guess = np.ones(len(problem.gains)) if fitness is None else fitness
    point = problem.evaluate(parameters, guess)
    for _ in range(3 if law[0] else 0):
        point = problem.refreshed(point)
    for _ in range(_MOST_STEPS):
        local = problem.derivatives(point, free)
        step = _newton_step(local.gradient, local.information, point.parameters, free)
        promised = step @ local.gradient / 2
        if promised < _TOLERANCE or (better := problem.search(point, step)) is None:
            break
        point = problem.refreshed(better)
    covariance = _covariance(local, point.parameters, free)
    return Fit(
        *(parts, point.parameters, free, covariance, point.log_likelihood, point.nodes.mean),
        *(point.exposure, local.slopes, local.scores, local.node_scores),
    )


def refit(
    whole: Fit, parts: Sequence[Design], start: Floats | None = None, fixed: Sequence[int] = ()
) -> Fit:
    """Fit other choices among the same nodes, or with other columns fixed, starting from a fit."""
    start = whole.coefficients() if start is None else start
    return fit(parts, start, whole.parameters[VARIANCE:], fitness=whole.fitness, fixed=fixed)


class _Point(NamedTuple):
    """The likelihood at `parameters`, with the rates set by the `guess` of each node's fitness.

    A node's `dominance` is the sum of its squared chances, which a step leaves as it is.
    """

    parameters: Floats
    guess: Floats
    weights: list[Weights]
    offers: list[Offer]
    exposure: Floats
    dominance: Floats
    nodes: Posterior
    log_likelihood: float
    objective: float


class _Derivatives(NamedTuple):
    gradient: Floats
    information: Floats
    slopes: Floats
    scores: list[Floats]
    node_scores: Floats


class _Problem:
    def __init__(self, parts: Sequence[Design]) -> None:
        self.parts, self.places = parts, _places(parts)
        self.trends = [slice(place.stop, place.stop + len(_TREND_KNOTS)) for place in self.places]
        self.size = self.trends[-1].stop + 2
        self.gains = np.sum([design.gains for design in parts], axis=0)
        self.centre, self.precision = np.zeros(self.size), np.zeros(self.size)
        for design, place in zip(parts, self.places, strict=True):
            firsts = [design.causes.index(name) == j for j, name in enumerate(design.causes)]
            self.precision[place] = np.where(firsts, _SIZE_SD, _BEND_SD) ** -2
            self.centre[place][SHIFT] = usual_shift(design)
        self.centre[SHAPE], self.precision[SHAPE] = _USUAL_SHAPE, _SHAPE_SD**-2
        self.shifts = [place.start + SHIFT for place in self.places]

    def prior(self, parameters: Floats) -> tuple[float, Floats]:
        """Give the log of the prior, and the precisions of the normal prior that touches it."""
        away, precision = parameters - self.centre, self.precision.copy()
        penalties, squares = precision * away**2 / 2, (away[self.shifts] / _SHIFT_SCALE) ** 2
        penalties[self.shifts] = 2 * np.log1p(squares / 3)
        precision[self.shifts] = 4 / (3 + squares) / _SHIFT_SCALE**2
        penalties[VARIANCE] = math.log1p(parameters[VARIANCE] / _VARIANCE_SCALE)
        return -float(penalties.sum()), precision

    def evaluate(
        self,
        parameters: Floats,
        guess: Floats,
        weights: list[Weights] | None = None,
        dominance: Floats | None = None,
    ) -> _Point:
        parts = range(len(self.parts))
        weights = weights or [weigh(self.parts[j], parameters[self.places[j]]) for j in parts]
        offers = [
            offer(self.parts[j], weights[j], guess, parameters[self.trends[j]]) for j in parts
        ]
        exposure = np.sum([one.exposure for one in offers], axis=0)
        if dominance is None:
            dominance = guess**2 * np.sum(
                list(map(_dominance, self.parts, weights, offers)), axis=0
            )
        nodes = self._nodes(exposure, dominance, parameters[VARIANCE:])
        total = sum(weights[j].chosen + (np.log(offers[j].rate) + 1).sum() for j in parts)
        total = float(total + nodes.log_likelihood.sum())
        objective = total + self.prior(parameters)[0]
        return _Point(
            parameters, guess, weights, offers, exposure, dominance, nodes, total, objective
        )

    def _nodes(self, exposure: Floats, dominance: Floats, law: Floats) -> Posterior:
        found = posterior(self.gains, exposure, *law)
        adjustment = dominance * np.log1p(found.variance / found.mean**2) / 2
        return found._replace(log_likelihood=found.log_likelihood + adjustment)

    def refreshed(self, point: _Point) -> _Point:
        """Set the rates anew from the expected fitness, which takes the trend's place."""
        parameters = point.parameters.copy()
        for trend in self.trends:
            parameters[trend] = 0
        return self.evaluate(parameters, point.nodes.mean, point.weights)

    def search(self, point: _Point, step: Floats) -> _Point | None:
        """Shorten a step until it gains, or give None."""
        length = min(1, 3 / max(np.abs(step).max(), 1e-9))
        for _ in range(8):
            parameters = point.parameters + length * step
            if parameters[VARIANCE] or point.parameters[VARIANCE]:
                parameters[VARIANCE:] = parameters[VARIANCE:].clip(*LAW_BOUNDS)
            with np.errstate(all="ignore"):
                trial = self.evaluate(parameters, point.guess, dominance=point.dominance)
            if point.objective < trial.objective < math.inf:
                return trial
            length /= 3
        return None

    def derivatives(self, point: _Point, free: Bools) -> _Derivatives:
        """Give the gradient, and the information by the formula of Louis (1982): that with fitness
        known, less what its being hidden takes away."""
        information, scores = np.zeros((self.size, self.size)), []
        slopes, node_scores = np.zeros((2, len(self.gains), self.size))
        for j, design in enumerate(self.parts):
            place = slice(self.places[j].start, self.trends[j].stop)
            coefficients = point.parameters[self.places[j]]
            score, information[place, place], slopes[:, place] = _part_derivatives(
                design, coefficients, point.weights[j], point.offers[j], point.guess
            )
            target = design.spells.node[design.chosen]
            node_scores[:, place] = np.transpose(
                [_sum_by(target, s, len(self.gains)) for s in score.T]
            )
            scores.append(score[:, : len(coefficients)])
        node_scores -= point.nodes.mean[:, None] * slopes
        information -= (slopes.T * point.nodes.variance) @ slopes
        if free[VARIANCE:].any():
            node_scores[:, VARIANCE:], means, curvature = self._law_derivatives(point)
            information[:, VARIANCE:] = slopes.T @ means
            information[VARIANCE:] = information[:, VARIANCE:].T
            information[VARIANCE:, VARIANCE:] = -curvature
        precision = self.prior(point.parameters)[1]
        gradient = node_scores.sum(axis=0) - precision * (point.parameters - self.centre)
        gradient[VARIANCE] -= 1 / (point.parameters[VARIANCE] + _VARIANCE_SCALE)
        return _Derivatives(gradient, information + np.diag(precision), slopes, scores, node_scores)

    def _law_derivatives(self, point: _Point) -> tuple[Floats, Floats, Floats]:
        """Differentiate the nodes' likelihood and expected fitness by finite differences."""
        law = point.parameters[VARIANCE:]
        h = np.array([0.02 * law[0], 0.02])
        moves = np.array([(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1)]) * h
        near = np.array(
            [self._nodes(point.exposure, point.dominance, law + move) for move in moves]
        )
        slope = (near[:2] - near[2:4]) / (2 * h[:, None, None])
        rise = (near[:, 0] - point.nodes.log_likelihood).sum(axis=1)
        mixed = rise[4] - rise[0] - rise[1]
        curvature = np.array([[rise[0] + rise[2], mixed], [mixed, rise[1] + rise[3]]])
        return slope[:, 0].T, slope[:, 1].T, curvature / np.outer(h, h)


def _sum_by(groups: Array, values: Floats, count: int) -> Floats:
    return np.asarray(np.bincount(groups, values, count), float)


def _places(parts: Sequence[Design]) -> list[slice]:
    width = len(parts[0].causes)
    starts = (width + len(_TREND_KNOTS)) * np.arange(len(parts))
    return [slice(start, start + width) for start in starts.tolist()]


def _trend_terms(design: Design) -> Floats:
    through = design.rows / len(design.choices.links)
    hats = np.eye(len(_TREND_KNOTS))
    return np.column_stack([np.interp(through, _TREND_KNOTS, hat) for hat in hats])


def _dominance(design: Design, weights: Weights, offered: Offer) -> Floats:
    """Sum, for each node, the squares of the chances that it would have with fitness 1."""
    spells, running = design.spells, np.append(0, np.cumsum(offered.rate**2))
    squares = running[spells.stop] - running[spells.start]
    sum_squares(design.indptr, design.spell, weights.factor, offered.rate, squares)
    # Rounding among huge rates must not give more than the square of the sum.
    squares = np.clip(squares, 0, offered.offered**2) * weights.weight**2
    return _sum_by(spells.node, squares, len(design.nodes))


def _part_derivatives(
    design: Design, coefficients: Floats, weights: Weights, offered: Offer, guess: Floats
) -> tuple[Floats, Floats, Floats]:
    """Give each choice's score, the information with fitness known, and the exposures' slopes."""
    spells, terms, pair_terms = design.spells, design.terms.copy(), design.pair_terms
    shifted = shifted_degrees(design, spells.degree, coefficients[SHIFT])
    terms[:, POWER] = np.log(shifted)
    terms[:, SHIFT] = coefficients[POWER] * math.exp(coefficients[SHIFT]) / shifted
    p, width, trend = terms.shape[1], len(coefficients), _trend_terms(design)
    weight = weights.weight * guess[spells.node]
    means = np.hstack([np.zeros((len(trend), width)), -trend])
    chance, crossed = np.empty(len(design.spell), np.float32), np.zeros((len(terms), width - p))
    slopes, running = (np.zeros((rows, means.shape[1])) for rows in (len(guess), len(means) + 1))
    sum_terms(
        spells.node,
        spells.start,
        spells.stop,
        weight,
        terms,
        design.indptr,
        design.spell,
        weights.factor,
        pair_terms,
        offered.rate,
        offered.offered,
        running,
        means,
        chance,
        crossed,
        slopes,
    )
    information = np.zeros((means.shape[1],) * 2)
    information[:p, p:width] = terms.T @ crossed
    information[p:width, :p] = information[:p, p:width].T
    information[p:width, p:width] = (pair_terms * chance) @ pair_terms.T
    scores = -means
    scores[:, :p] += terms[design.chosen]
    scores[:, p:width] += pair_terms[:, design.indptr[:-1]].T
    terms *= np.sqrt(weight * offered.offered)[:, None]
    information[:p, :p] = terms.T @ terms
    information[:width, :width] -= means[:, :width].T @ means[:, :width]
    information[width:, width:] = trend.T @ trend + 1e-3 * np.eye(trend.shape[1])
    return scores, information, slopes / guess[:, None]


def _inverse(information: Floats) -> Floats:
    """Invert a symmetric matrix, with any negative eigenvalue taken as positive."""
    scale = np.sqrt(np.abs(np.diag(information)) + 1e-12)
    values, vectors = np.linalg.eigh(information / np.outer(scale, scale))
    return (vectors / np.maximum(np.abs(values), 1e-10)) @ vectors.T / np.outer(scale, scale)


def _covariance(local: _Derivatives, parameters: Floats, free: Bools) -> Floats:
    """Invert the information, except along the variance of fitness where that is close to 0.

    There the likelihood need not be concave, so the spread of the nodes' scores takes its place.
    """
    faint, inverted = free[VARIANCE] and parameters[VARIANCE] < _FAINT_VARIANCE, free.copy()
    inverted[VARIANCE:] &= not faint
    covariance, block = np.zeros_like(local.information), np.ix_(inverted, inverted)
    covariance[block] = _inverse(local.information[block])
    if faint:
        ridge = -covariance @ local.information[VARIANCE]
        ridge[VARIANCE] = 1
        spread = max(np.sum((local.node_scores @ ridge) ** 2), LAW_BOUNDS[1, 0] ** -2)
        covariance += np.outer(ridge, ridge) / spread
    return covariance


def _newton_step(gradient: Floats, information: Floats, parameters: Floats, free: Bools) -> Floats:
    """Give Newton's step, in which a parameter of the law goes no further than its bound.

    The step heads for the top of a concave quadratic. Where it meets a bound, that parameter stays
    and the others head for their new top.
    """
    inverse, step = np.zeros_like(information), np.zeros(len(free))
    inverse[np.ix_(free, free)] = _inverse(information[np.ix_(free, free)])
    top, moving = inverse @ gradient, free[VARIANCE:].copy()
    while True:
        law, way = (parameters + step)[VARIANCE:], (top - step)[VARIANCE:]
        room = (law + way).clip(*LAW_BOUNDS) - law
        past = moving & (np.abs(room - way) > 1e-12)
        if not past.any():
            return top
        reach = np.where(past, room / np.where(past, way, 1), np.inf)
        step, moving[reach.argmin()] = step + reach.min() * (top - step), False
        column = inverse[met := VARIANCE + reach.argmin()].copy()
        top = top - column * (top[met] - step[met]) / column[met]
        inverse -= np.outer(column, column) / column[met]
