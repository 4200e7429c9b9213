"""The fitted rules for who makes a link and who gains it, drawn within their uncertainty."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from netogeny.core.errors import NotApplicableError
from netogeny.core.types import Floats, Int64s
from netogeny.growth.causes.choices import Choices
from netogeny.growth.causes.design import POWER, SHIFT, Design, affordable_groups, build_design
from netogeny.growth.causes.fitness import draw_fitness, posterior
from netogeny.growth.causes.likelihood import (
    LAW_BOUNDS,
    SHAPE,
    VARIANCE,
    Fit,
    fit,
    offset_of,
)

# A coefficient with a larger standard error than this is known from its prior alone. It is held at
# its estimate, since a draw from a vague prior would invent an effect.
_VAGUE = 1.5
# Recent activity counts only up to this quantile of what chosen nodes had. Real bursts end, but a
# power of recent activity above 1, carried past the data, lets one node take every link. The value
# was chosen on CollegeMsg, where 0.7 to 0.9 all gave gains of the right size.
_BUSIEST = 0.8


class Rule(NamedTuple):
    """One draw of a rule, as the kernel in `onward` reads it.

    `by_node` holds the power, the offset, the least degree, the coefficients of the head start and
    of the other direction's degree, those of recent activity, and the most of it that counts.
    `by_age` has the log-weight of each class of age, its highest value from there on, and the
    factor among friends of friends. `by_pair` holds the log-factors of one shared neighbour, of
    more, of degree and of the chooser's reach among friends of friends, and of reciprocity.
    """

    log_fitness: Floats
    by_node: Floats
    ages: Floats
    by_age: Floats
    by_pair: Floats


@dataclass(frozen=True)
class FittedRule:
    """A fit, with the `gains`, `exposure` and relative `slopes` of the exposure of all `nodes`."""

    fit: Fit
    nodes: Int64s
    gains: Floats
    exposure: Floats
    slopes: Floats

    @classmethod
    def of(
        cls, choices: Choices, work: float, rng: np.random.Generator, *, pairs: bool = True
    ) -> "FittedRule":
        """Fit one group of the nodes, and then learn the fitness of the rest by its rule."""
        pair_causes = () if pairs else None
        groups = affordable_groups(choices, work, rng, pair_causes)
        whole = fit([build_design(choices, groups[0], pair_causes)])
        held, known = [*range(len(whole.coefficients())), VARIANCE, SHAPE], [_about_nodes(whole)]
        for nodes in groups[1:]:
            try:
                design = build_design(choices, nodes, pair_causes, whole.parts[0].basis)
            except NotApplicableError:  # None was ever chosen, so they are drawn like new nodes.
                continue
            found = fit([design], whole.coefficients(), whole.parameters[VARIANCE:], fixed=held)
            known.append(_about_nodes(found))
        return cls(whole, *map(np.concatenate, zip(*known, strict=True)))

    def draw(self, n_nodes: int, rng: np.random.Generator) -> Rule:
        """Draw the parameters, and each node's fitness given those and the node's past."""
        values, vectors = np.linalg.eigh(self._covariance())
        away = vectors @ (np.sqrt(np.maximum(values, 0)) * rng.normal(size=len(values)))
        parameters = self.fit.parameters + away
        law = parameters[VARIANCE:].clip(*LAW_BOUNDS)
        exposure = self.exposure * np.exp(np.clip(self.slopes @ away, -10, 10))
        _, mean, variance = posterior(self.gains, exposure, *law)
        spread = np.log1p(variance / mean**2)  # Of the lognormal law with these two moments.
        log_fitness = draw_fitness(n_nodes, law[0], law[1], rng)
        log_fitness[self.nodes] = rng.normal(np.log(mean) - spread / 2, np.sqrt(spread))
        return _as_rule(self.fit.parts[0], parameters[self.fit.places[0]], log_fitness)

    def _covariance(self) -> Floats:
        covariance = self.fit.covariance
        informed = np.diag(covariance) < _VAGUE**2
        return covariance * np.outer(informed, informed)


def chooser_rule(choices: Choices, work: float, rng: np.random.Generator) -> FittedRule | None:
    """Fit which old node starts a run of links, or give None if hardly any ever did."""
    turned = replace(
        choices,
        links=np.ascontiguousarray(choices.links[:, ::-1]),
        eligible=choices.eligible if choices.graph.sides is None else ~choices.eligible,
        counted=choices.starts_run & ~choices.by_newcomer,
    )
    turned.links.setflags(write=False)
    try:
        return FittedRule.of(turned, work, rng, pairs=False)
    except NotApplicableError:
        return None


def uniform_rule(like: Rule) -> Rule:
    """Give the rule under which all nodes have the same weight."""
    by_node = np.zeros(len(like.by_node))
    by_node[1] = 1
    return Rule(0 * like.log_fitness, by_node, like.ages, 0 * like.by_age, 0 * like.by_pair)


def _about_nodes(found: Fit) -> tuple[Int64s, Floats, Floats, Floats]:
    design, slopes = found.parts[0], found.slopes / np.maximum(found.exposure, 1e-9)[:, None]
    return design.nodes, design.gains, found.exposure, slopes


def _as_rule(design: Design, coefficients: Floats, log_fitness: Floats) -> Rule:
    basis, causes = design.basis, np.array(design.causes)

    def of(cause: str, absent: int = 0) -> Floats:
        return coefficients[causes == cause] if cause in causes else np.zeros(absent)

    degree = coefficients[POWER], offset_of(design, coefficients[SHIFT]), basis.least
    busiest = np.maximum(np.quantile(design.spells.recent[design.chosen], _BUSIEST, axis=0), 1)
    by_node = np.concatenate([degree, of("fitness"), basis.recency @ of("recency"), busiest])
    usual = design.choices.usual_head_start
    log_fitness[: len(usual)] -= of("fitness")[0] * usual
    by_age, closure = basis.age_terms @ of("ageing"), of("closure", 5)
    closure[0] -= closure[2:] @ basis.closing
    highest = np.maximum.accumulate(by_age[::-1])[::-1]
    return Rule(
        log_fitness,
        by_node,
        basis.ages,
        np.array([by_age, highest, np.exp(closure[3] * basis.age_terms[:, 0])]),
        np.append(closure[[0, 1, 2, 4]], of("reciprocity", 1)),
    )
