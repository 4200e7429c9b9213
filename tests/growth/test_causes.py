"""The parts of the joint fit, against recounts and against SciPy."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from naive import choices as naive
from naive.histories import grow
from scipy import integrate, stats
from strategies import multigraphs

import netogeny as ng
from netogeny.growth.causes import likelihood, replay
from netogeny.growth.causes.choices import read_choices
from netogeny.growth.causes.design import build_design
from netogeny.growth.causes.fitness import draw_fitness, posterior


def choices_of(graph):
    return read_choices(graph, np.random.default_rng(0))


@given(multigraphs(), st.booleans(), st.integers(1, 3), st.integers(1, 2))
def test_the_chance_of_the_choices_matches_a_recount(case, directed, tied, step):
    times = np.arange(len(case[1])) // tied
    graph = ng.Graph.from_edges(case[1], case[0], directed, times=times)
    assume(len(set(graph.simplified(directed=True).times)) > 1)
    choices, nodes = choices_of(graph), np.arange(0, case[0], step)
    links = [tuple(link) for link in choices.links.tolist()]
    wanted = [one for one in naive.choices(links, choices.moment, directed) if one[0] in nodes]
    assume(wanted)
    design = build_design(choices, nodes)
    design = replace(design, basis=replace(design.basis, least=0))
    coefficients, closure = np.zeros(len(design.causes)), design.causes.index("closure")
    coefficients[[0, closure, closure + 1]] = 0.7, 1.1, 0.4
    coefficients[-1] += 2 * directed
    fitness = 1 + nodes / 3

    def weight(node, degree, shared, reciprocal):
        closing = math.exp(1.1) * shared**0.4 if shared else 1
        return (1 + node / 3) * (degree + 1) ** 0.7 * closing * math.exp(2 * reciprocal)

    chances = [
        weight(v, *state[v]) / sum(weight(w, *state[w]) for w in state if w in nodes)
        for v, state in wanted
    ]
    found = likelihood.log_chance(design, coefficients, fitness)
    assert found == pytest.approx(np.log(chances).sum(), abs=1e-4)


def test_spells_hold_each_nodes_age_and_recent_links():
    edges, times, _ = grow(np.random.default_rng(1), 150, 2, old=1)
    choices = choices_of(ng.Graph.from_edges(edges, times=times))
    rows, ages = np.flatnonzero(choices.counted), np.array([1.5, 4.5, 30.5])
    spells = replay.spells(choices, np.arange(150), rows, ages)
    for i in range(0, len(rows), 23):
        now, moment = (spells.start <= i) & (i < spells.stop), choices.moment[rows[i]]
        nodes = spells.node[now]
        assert nodes.tolist() == np.flatnonzero(choices.born < moment).tolist()
        age = choices.clock[moment] - choices.births[nodes]
        assert spells.age_class[now].tolist() == ages.searchsorted(age).tolist()
        for v, recent in zip(nodes, spells.recent[now], strict=True):
            own = choices.moment[(choices.links == v).any(axis=1)]
            own = own[(choices.born[v] < own) & (own < moment)]
            lags = choices.links_before[moment] - choices.links_before[own + 1]
            faded = np.exp(-lags / (replay.MEMORIES[-1] * len(edges)))
            # A lag is rounded to the middle of a class whose ends differ by a factor of 2.5.
            assert (faded**1.75).sum() - 0.02 <= recent[-1] * 1.01
            assert recent[-1] <= (faded**0.7).sum() + 1e-9


@pytest.mark.parametrize("shape", [-0.5, 0.4, 2.0])
def test_fitness_is_integrated_out_as_scipy_does_it(shape):
    law = stats.loggamma(shape**-2)
    scale = math.copysign(0.8 / law.std(), shape)
    gains, exposure = np.array([0.0, 3, 0, 200]), np.array([0.5, 1, 30, 150])
    found = posterior(gains, exposure, 0.64, shape)
    for n, offered, log_likelihood, mean in zip(gains, exposure, *found[:2], strict=True):

        def density(x, power, offered=offered, top=log_likelihood):
            prior = law.logpdf(x / scale + law.mean()) - math.log(abs(scale))
            return math.exp(power * x - offered * math.exp(x) + prior - top)

        total, first = (
            integrate.quad(density, -20, 8, (p,), points=[0, 0.3])[0] for p in (n, n + 1)
        )
        assert (total, first) == pytest.approx((1, mean), rel=2e-3)
    drawn = draw_fitness(2000, 0.64, shape, np.random.default_rng(1))
    assert stats.kstest(drawn / scale + law.mean(), law.cdf).pvalue > 1e-3


def test_the_gradient_is_that_of_the_likelihood():
    edges, times, _ = grow(np.random.default_rng(2), 200, power=1, fitness=0.5, closure=1, old=1)
    design = build_design(choices_of(ng.Graph.from_edges(edges, times=times)), np.arange(200))
    problem, rng = likelihood._Problem([design]), np.random.default_rng(3)
    parameters, guess = rng.normal(0, 0.1, problem.size), rng.lognormal(0, 0.3, 200)
    parameters[[0, 1, -2]], parameters[problem.trends[0]] = (0.8, 1.2, 0.3), 0
    evaluate = partial(problem.evaluate, guess=guess, dominance=np.zeros(200))
    found = problem.derivatives(evaluate(parameters), np.ones(problem.size, bool))
    for slope, step in zip(found.gradient, 1e-3 * np.eye(problem.size), strict=True):
        up, down = (evaluate(parameters + s * step).objective for s in (1, -1))
        assert slope == pytest.approx((up - down) / 2e-3, rel=0.01, abs=0.05)


def test_in_a_two_mode_network_the_first_side_chooses():
    edges = [(0, 3), (4, 0), (1, 5), (1, 3), (2, 4)]
    choices = choices_of(ng.Graph.from_edges(edges, times=range(5), sides=[0, 0, 0, 1, 1, 1]))
    assert choices.links[choices.counted].tolist() == [[1, 3], [2, 4]]


def test_targets_of_one_moment_keep_their_order_unless_it_is_sorted():
    edges, times, _ = grow(np.random.default_rng(1), 200, power=1, follow=0.8)
    assert (choices_of(ng.Graph.from_edges(edges, times=times)).links == edges).all()
    in_order = edges[np.lexsort((edges[:, 1], times))]
    links = choices_of(ng.Graph.from_edges(in_order, times=times)).links
    assert 0.4 < (np.diff(links[6:, 1].reshape(-1, 3)) > 0).mean() < 0.6
