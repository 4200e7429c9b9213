import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from laws import assert_follows, edge_set
from naive import mechanisms as naive
from scipy.stats import ks_2samp, ttest_1samp

import netogeny as ng
from netogeny.models import simulation_fit
from netogeny.models.growing import duplication, hyperbolic
from netogeny.models.simulation_fit import fit_by_simulation

STAR = [(0, 2), (1, 2)]


def draws(model, count=4000):
    rng = np.random.default_rng(1)
    return [edge_set(model.sample(rng=rng)) for _ in range(count)]


@pytest.mark.parametrize(("n", "k", "p"), [(5, 2, 0.4), (4, 2, 1), (6, 4, 0.15)])
def test_watts_strogatz_follows_its_exact_law(n, k, p):
    assert_follows(naive.watts_strogatz(n, k, p), draws(ng.WattsStrogatz(n, k, p)))


def test_ring_lattice(cli):
    ring = ng.WattsStrogatz(20, 4, 0).sample(rng=1)
    assert (ng.transitivity(ring), ng.diameter(ring)) == (0.5, 5)
    assert ng.mean_distance(ring) == pytest.approx(55 / 19)
    found = cli("measure", "ws:n=20,k=4,p=0", "--json").json
    assert [found[key] for key in ("nodes", "edges", "triangles", "diameter")] == [20, 40, 20, 5]


def test_a_complete_ring_has_nowhere_to_rewire_to(cli):
    assert ng.triangles(ng.WattsStrogatz(5, 4, 1).sample(rng=1)).sum() == 30
    found = cli("measure", "ws:n=5,k=4,p=1", "--json").json
    assert [found[key] for key in ("nodes", "edges", "triangles")] == [5, 10, 10]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("ws:n=10,k=3,p=0", "k must be even, below n"),
        ("ws:n=4,k=4,p=0", "k must be even, below n"),
        ("geometric:n=10,c=8", "0 <= c <= 7.06"),
        ("holme-kim:n=10,m=2,p=1.5", "0 <= p <= 1"),
        ("duplication:n=10,p=0", "0 < p <= 1"),
        ("duplication:n=1,p=0.5", "2 <= n"),
        ("duplication:n=1e8,p=1", "a sample of duplication"),
        ("fitness:n=5,m=5", "m must be"),
        ("hyperbolic:n=10,m=2,beta=0", "0 < beta <= 1"),
        ("hyperbolic:n=10,m=2,beta=0.5,temperature=1", "0 <= temperature < 1"),
    ],
)
def test_bad_parameters_are_named(spec, message, cli):
    with pytest.raises(ValueError, match=message):
        ng.parse_model(spec).sample()
    assert message in cli("measure", spec).mistake


@pytest.mark.parametrize("model", [ng.HolmeKim(9, 3, 0.5), ng.BianconiBarabasi(9, 3)])
def test_a_start_with_too_few_linked_nodes_is_refused(model):
    with pytest.raises(ValueError, match="start must have"):
        replace(model, start=ng.Graph.from_edges([(0, 1)], n=4))


@pytest.mark.parametrize("p", [0.05, 0.3, 0.8])
def test_duplication_follows_its_exact_law(p):
    assert_follows(naive.duplication(6, p), draws(ng.DuplicationDivergence(6, p)))


def test_duplication_carries_on_when_a_run_outgrows_its_estimate(monkeypatch):
    model = ng.DuplicationDivergence(300, 0.9)
    roomy = model.sample(rng=1)
    monkeypatch.setattr(duplication.DuplicationDivergence, "expected_edges", 0)
    assert roomy.n_edges > 1200
    assert np.array_equal(model.sample(rng=1).edges, roomy.edges)


@pytest.mark.parametrize(
    ("start", "n", "m"), [(STAR, 6, 2), ([(0, 1), (2, 3), (3, 4)], 6, 3), ([(0, 1), (2, 3)], 6, 3)]
)
def test_holme_kim_follows_its_exact_law(start, n, m):
    model = ng.HolmeKim(n, m, 0.6, start=ng.Graph.from_edges(start))
    assert_follows(naive.holme_kim(start, n, m, 0.6), draws(model))


def test_fitness_follows_its_exact_law_given_the_fitnesses():
    rng = np.random.default_rng(1)
    samples = [ng.BianconiBarabasi(5, 2).sample(rng=rng) for _ in range(6000)]
    fitness = np.array([sample.node_attributes["fitness"] for sample in samples]).T
    law = naive.holme_kim(STAR, 5, 2, 0, fitness)
    # Which founder is the fitter is part of the outcome, or blind attachment would pass too.
    fitter = fitness[0] > fitness[1]
    joint = {(g, f): np.mean(p * (fitter == f)) for g, p in law.items() for f in (False, True)}
    assert_follows(joint, zip(map(edge_set, samples), fitter.tolist(), strict=True))
    assert fitness.mean() == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(("n", "c"), [(1, 0), (2, 0.7), (30, 22), (40, 12), (300, 0.5), (300, 9)])
def test_geometric_links_exactly_the_close_pairs(n, c):
    model = ng.Geometric(n, c)
    graph = model.sample(rng=1)
    assert edge_set(graph) == naive.close_pairs(*graph.node_attributes.values(), model.radius)
    assert graph.n_edges == graph.simple.n_edges


def test_geometric_degrees_are_binomial():
    model, rng = ng.Geometric(12, 2), np.random.default_rng(1)
    seen = [model.sample(rng=rng).degrees[rng.integers(12)] for _ in range(3000)]
    assert_follows(dict(enumerate(model.theory.degree_pmf(range(12)))), seen)


@pytest.mark.parametrize(
    ("n", "m", "beta"), [(2, 1, 1), (17, 15, 0.5), (300, 1, 1), (300, 3.5, 0.2)]
)
def test_cold_hyperbolic_links_to_the_nearest(n, m, beta, monkeypatch):
    monkeypatch.setattr(hyperbolic, "_NODES_IN_A_PART", 50)
    graph, rng = ng.Hyperbolic(n, m, beta).sample(rng=1), np.random.default_rng(1)
    for v in range(math.ceil(m), n):
        targets = graph.edges[graph.edges[:, 0] == v, 1]
        angle = graph.node_attributes["angle"]
        assert len(targets) in (math.floor(m), math.ceil(m))
        assert set(targets) == set(naive.hyperbolic_targets(angle, v, len(targets), beta, 0, rng))


def test_hyperbolic_is_the_same_on_any_threads(on_one_and_two_threads):
    one, two = on_one_and_two_threads(lambda: ng.Hyperbolic(5000, 2, 0.5, 0.3).sample(rng=1).edges)
    assert np.array_equal(one, two)


@pytest.mark.parametrize("power", [1.01, 2, 1000])
def test_the_cheap_power_is_never_too_small(power):
    for x in [0, 1, *np.geomspace(1e-3, 1.9, 500)]:
        assert x**power <= hyperbolic._at_least_power(float(x), float(power))


@pytest.mark.parametrize(("m", "beta", "temperature"), [(1, 0.5, 0.3), (3, 0.8, 0.9)])
def test_warm_hyperbolic_follows_the_fermi_rule(m, beta, temperature):
    n, rng = 5000, np.random.default_rng(1)
    graph = ng.Hyperbolic(n, m, beta, temperature).sample(rng=1)
    angle, newcomers = graph.node_attributes["angle"], np.arange(m, n)
    ours = graph.edges[:, 1].reshape(-1, m)
    theirs = np.array(
        [naive.hyperbolic_targets(angle, v, m, beta, temperature, rng) for v in newcomers]
    )

    def furthest_and_oldest(targets):
        theta = np.pi - np.abs(np.pi - np.abs(angle[targets] - angle[newcomers, None]))
        return ((targets + 1) ** beta * theta).max(axis=1), targets.min(axis=1) / newcomers

    for a, b in zip(furthest_and_oldest(ours), furthest_and_oldest(theirs), strict=True):
        assert ks_2samp(a, b).pvalue > 1e-3
        assert ttest_1samp(np.log1p(a) - np.log1p(b), 0).pvalue > 1e-3


@pytest.mark.parametrize(
    ("model", "measure"),
    [
        (ng.WattsStrogatz(20000, 10, 0.1), "average_clustering"),
        (ng.WattsStrogatz(20000, 6, 0.4), "transitivity"),
        (ng.WattsStrogatz(20000, 6, 0.4), "degree_sd"),
        (ng.Geometric(20000, 3), "average_clustering"),
        (ng.Geometric(20000, 8), "transitivity"),
    ],
)
def test_theory_matches_a_large_sample(model, measure):
    graph = model.sample(rng=1)
    found = graph.degrees.std() if measure == "degree_sd" else getattr(ng, measure)(graph)
    assert model.theory.predict(measure) == (pytest.approx(found, rel=0.04), None)


@pytest.mark.parametrize(
    ("model", "within"),
    [
        (ng.WattsStrogatz(3000, 8, 0.2), 0.02),
        (ng.WattsStrogatz(3000, 2, 0.3), 0.04),
        (ng.Geometric(3000, 7), 0.2),
        (ng.HolmeKim(3000, 3, 0.6), 0.04),
        (ng.BianconiBarabasi(3000, 2.5), 0.03),
        (ng.DuplicationDivergence(3000, 0.3), 0.04),
        (ng.Hyperbolic(3000, 3, 0.6, 0.5), 0.05),
    ],
    ids=lambda value: getattr(value, "spec", ""),
)
def test_a_fit_finds_the_parameters_again(model, within):
    graph = model.sample(rng=1)
    assert graph.simple.n_edges == graph.n_edges
    assert np.array_equal(model.sample(rng=1).edges, graph.edges)
    assert type(model).fit(graph, rng=2).settings == pytest.approx(model.settings, abs=within)


def fit_p(graph, statistic=ng.average_clustering, high=1, **options):
    tried = Counter()

    def counting(sample):
        tried[sample.n_nodes] += sample is not graph
        return statistic(sample)

    def build(p):
        return ng.HolmeKim(graph.n_nodes, 3, p)

    rng = np.random.default_rng(1)
    return fit_by_simulation(build, counting, graph, 0, high, rng=rng, **options), tried


def test_the_fitter_takes_either_direction_and_stops_at_its_bounds():
    graph = ng.HolmeKim(1000, 3, 0.7).sample(rng=1)
    rising, tried = fit_p(graph)
    assert rising == pytest.approx(0.7, abs=0.06)
    assert tried.total() <= 48
    assert fit_p(graph, lambda g: -ng.average_clustering(g))[0] == pytest.approx(rising)
    assert fit_p(graph, high=0.3)[0] == 0.3
    assert fit_p(graph, lambda g: math.nan)[0] == 0
    assert fit_p(graph, lambda g: float(g is graph))[0] == 0


def test_a_large_graph_is_fitted_on_small_samples_and_one_or_two_of_full_size(monkeypatch):
    monkeypatch.setattr(simulation_fit, "_SIZE_OF_A_STEP", 8000)
    p, tried = fit_p(ng.HolmeKim(30000, 3, 0.1).sample(rng=1), intensive=True)
    assert p == pytest.approx(0.1, abs=0.015)
    assert tried[30000] in (1, 2)
