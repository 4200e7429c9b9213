import os
import subprocess
import sys
from itertools import combinations, permutations

import numpy as np
import pytest
from laws import assert_follows
from naive import growth as naive
from numpy.testing import assert_allclose

import netogeny as ng
from netogeny.core.errors import TooLargeError

BA, Copying = ng.BarabasiAlbert, ng.VertexCopying
STAR = [(2, 0), (2, 1)]
PAW = [(0, 1), (1, 2), (2, 0), (2, 3)]


def histories(model, count=4000):
    rng = np.random.default_rng(1999)
    return [tuple(map(tuple, model.sample(rng=rng).edges.tolist())) for _ in range(count)]


@pytest.mark.parametrize(
    ("model", "start", "weight"),
    [
        (BA(5, 2), STAR, lambda k: k),
        (BA(5, 2, offset=1), STAR, lambda k: k + 1),
        (BA(5, 2, offset=-0.7), STAR, lambda k: k - 0.7),
        (BA(5, 2, offset=-1.5), [(1, 0), (2, 0), (2, 1)], lambda k: k - 1.5),
        (BA(5, 2, offset=-0.999), STAR, lambda k: k - 0.999),
        (BA(5, 2, power=2), STAR, lambda k: k**2),
        (BA(5, 1.3, offset=0.5, power=0.5), STAR, lambda k: (k + 0.5) ** 0.5),
        (BA(5, 1.5), STAR, lambda k: k),
        (BA(6, 1, start=ng.Graph.from_edges(PAW)), PAW, lambda k: k),
        (ng.UniformAttachment(5, 2), STAR, lambda k: 1),
        (ng.Price(5, 2, offset=0.5), list(permutations(range(3), 2)), lambda k: k + 0.5),
    ],
    ids=lambda value: getattr(value, "spec", ""),
)
def test_attachment_follows_its_exact_law(model, start, weight):
    first = np.max(start) + 1
    steps = [
        naive.attachment_step(v, model.m, weight, model.directed) for v in range(first, model.n)
    ]
    assert_follows(naive.run(start, steps), histories(model))


def test_exact_law_with_more_nodes_than_seats_for_hubs():
    """The last choice, given the rest, once hubs have been moving between the two trees."""
    rng, seen, wanted = np.random.default_rng(5), np.zeros((2, 30)), np.zeros((2, 30))
    for _ in range(4000):
        edges = BA(31, 2, power=1.3).sample(rng=rng).edges
        weights = np.bincount(edges[:-2].ravel()) ** 1.3
        order = np.argsort(-weights, kind="stable")
        for draw, target in enumerate(edges[-2:, 1]):
            seen[draw] += order == target
            wanted[draw] += weights[order] / weights.sum()
            weights[target] = 0
    assert (
        (seen - wanted) ** 2 / wanted
    ).sum() < 98  # The 0.999 quantile at 58 degrees of freedom.


@pytest.mark.parametrize(("n", "m", "steps"), [(4, 1, 2), (3, 2, 2), (4, 1.5, 2)])
def test_static_attachment_follows_its_exact_law(n, m, steps):
    law = naive.run([], [naive.static_step(n, m)] * steps)
    assert_follows(law, histories(ng.StaticAttachment(n, m, steps), 6000))


@pytest.mark.parametrize("q", [0, 0.4, 1])
@pytest.mark.parametrize("directed", [False, True])
def test_copying_follows_its_exact_law(q, directed):
    start = [*PAW, (3, 0), (0, 2)] if directed else PAW
    model = Copying(6, q, directed=directed, start=ng.Graph.from_edges(start, directed=directed))
    law = naive.run(start, [naive.copying_step(v, q, directed) for v in (4, 5)])
    assert_follows(law, [(*start, *sorted(edges[len(start) :])) for edges in histories(model)])


@pytest.mark.parametrize(
    ("model", "k", "pmf", "exponent"),
    [
        (BA(9, 2), 2, [1 / 2, 1 / 5, 1 / 10], 3),
        (BA(9, 2, offset=1), 2, [0.45455, 0.20979, 0.11189], 3.5),
        (BA(9, 2, power=0.5), 2, [0.40211, 0.21194, 0.12439], np.nan),
        (ng.UniformAttachment(9, 2), 1, [0, 1 / 3, 2 / 9], np.nan),
        (ng.Price(9, 1), 0, [2 / 3, 1 / 6, 1 / 15], 3),
        (Copying(9, 0.5, m=3, directed=True), 0, [2 / 5, 1 / 5, 4 / 35], 3),
        (Copying(9, 0, m=1, directed=True), 0, [1 / 2, 1 / 4, 1 / 8], np.nan),
        (BA(9, 2, power=1.5), 2, [np.nan] * 3, np.nan),
    ],
)
def test_theory_has_the_known_values(model, k, pmf, exponent):
    assert_allclose(model.theory.degree_pmf([k, k + 1, k + 2]), pmf, atol=6e-6)
    assert_allclose(model.theory.exponent, exponent)


@pytest.mark.parametrize(
    "spec",
    [
        "ba:m=3",
        "ba:m=2.5,offset=4",
        "ba:m=3,offset=-2",
        "ba:m=1.5,power=0.9",
        "model-a:m=4",
        "model-b:m=5",
        "model-b:m=1.5,steps=200000",
        "price:m=2.5,offset=1.5",
        "copying:m=3,q=0.5,directed=true",
        "copying:m=2.4,q=0.3,directed=true",
    ],
)
def test_large_samples_match_theory(spec):
    model = ng.parse_model(f"{spec},n=50000")
    graph = model.sample(rng=1)
    assert graph.simplified(directed=True).n_edges == graph.n_edges
    assert graph.n_edges == pytest.approx(model.expected_edges, rel=0.005)
    ccdf = np.bincount(graph.in_degrees)[::-1].cumsum()[::-1] / model.n
    assert_allclose(ccdf, model.theory.degree_ccdf(np.arange(len(ccdf))), atol=0.007)


def test_static_attachment_has_its_variance():
    theory = ng.StaticAttachment(100, 5).theory
    assert (theory.mean_degree, round(theory.degree_sd**2, 2)) == (10, 79.13)
    k = np.arange(600)
    assert theory.degree_pmf(k) @ (k - 10) ** 2 == pytest.approx(theory.degree_sd**2)


def test_mean_field_starts_at_m():
    assert_allclose(BA(9, 2).theory.mean_field_degree([100, 400], 400), [4, 2])
    assert_allclose(BA(9, 2, 1).theory.mean_field_degree([1, 32], 32), [3 * 4 - 1, 2])
    assert_allclose(ng.UniformAttachment(9, 3).theory.mean_field_degree(1, np.e), 6)


def test_undirected_copying_is_dense():
    ring = ng.Graph.from_edges([(v, (v + 1) % 10) for v in range(10)])
    for q, mean in ((1, 3654.5), (0.5, 3320), (0.05, 2540)):
        model = Copying(200, q, start=ring)
        edges = [model.sample(rng=seed).n_edges for seed in range(300)]
        assert model.theory.mean_edges_at_most == pytest.approx(3654.5, abs=0.1)
        assert np.mean(edges) == pytest.approx(mean, abs=130)
        assert model.expected_edges == pytest.approx(mean, rel=0.04)


def test_copying_that_cannot_fit_is_refused_with_its_size(cli):
    with pytest.raises(TooLargeError, match=r"about [\d,]{15} edges, needs about [\d,.]+ GB"):
        Copying(10**6, 0.9).sample()
    assert "GB" in cli("evolve", "copying:n=1e6,q=0.9").mistake


@pytest.mark.parametrize(
    ("model", "edges"),
    [
        (BA(50, 49), 49),
        (BA(60, 40, power=10), 800),
        (BA(300, 2.5, power=10), None),
        (BA(9, 3, offset=1e-300, start=ng.Graph.from_edges([(0, 1)], n=3)), 19),
        (BA(40, 3, offset=-3 + 1e-15, power=10), 114),
        (ng.Price(9, 3, offset=1e-300, start=ng.Graph.from_edges([], n=3)), 18),
        (ng.UniformAttachment(4, 3, start=ng.Graph.from_edges([], n=4)), 0),
        (ng.StaticAttachment(30, 29, steps=10**18), 435),
        (Copying(40, 0, m=38, directed=True), 40 * 38),
        (Copying(30, 0, n0=2, p0=1), None),
    ],
)
def test_sampling_ends_when_targets_are_scarce(model, edges):
    graph = model.sample(rng=1)
    assert graph.simplified(directed=True).n_edges == graph.n_edges
    assert edges is None or graph.n_edges == edges


def test_textbook_samples_are_connected_and_simple(cli):
    for seed in range(5):
        graph = BA(100, 3).sample(rng=seed)
        assert (graph.simple.n_edges, ng.components(graph).max()) == (291, 0)
    assert graph.births.tolist() == [0, 0, 0, *range(1, 98)]
    found = cli("measure", "ba:n=100,m=3", "--json").json
    assert (found["edges"], found["components"]) == (291, 1)


def test_fractional_m_is_never_rounded(cli):
    assert BA(10_000, 2.5).sample(rng=1).degrees.mean() == pytest.approx(5, abs=0.05)
    found = cli("evolve", "ba:n=10000,m=2.5", "--measures=mean_degree", "--seed=1", "--json").json
    assert found["courses"][0]["table"][-1]["mean_degree"] == pytest.approx(5, abs=0.05)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("ba:n=5,m=5", "m must be a number, 1 <= m < n"),
        ("ba:n=5,m=0", "m must be a number, 1 <= m < n"),
        ("ba:n=5,m=4.5", "m must be a number, 1 <= m < n"),
        ("model-b:n=5,m=5", "m must be a number, 1 <= m < n"),
        ("ba:n=50,m=2.5,offset=-2", "offset must be above"),
        ("ba:n=50,m=2,power=-1", "power must be a number"),
        ("ba:n=50,m=2,start=3", "start must be a graph"),
        ("price:n=50,m=2,offset=0", "offset must be a number, 0 < offset"),
        ("copying:n=50,q=1.5", "q must be a number, 0 <= q <= 1"),
        ("copying:n=5,q=0.5", "n0 <= n"),
        ("copying:n=50,q=0.5,m=2", "m needs directed"),
        ("copying:n=50,q=0.5,m=2,n0=5,directed=true", "one start only"),
    ],
)
def test_bad_parameters_are_named(cli, spec, message):
    with pytest.raises(ValueError, match=message):
        ng.parse_model(spec)
    assert message in cli("evolve", spec).mistake


def test_a_start_that_offers_too_few_targets_is_refused():
    with pytest.raises(ValueError, match="start must have degree"):
        BA(9, 3, start=ng.Graph.from_edges([(0, 1)], n=5))
    with pytest.raises(ValueError, match="start must have from m to n nodes"):
        ng.UniformAttachment(9, 3, start=[(0, 1)])


@pytest.mark.parametrize(
    ("model", "options", "close"),
    [
        (BA(3000, 4), {}, {"m": 0}),
        (ng.UniformAttachment(3000, 2.5), {}, {"m": 0.03}),
        (BA(20_000, 2, offset=2), {"free": "offset"}, {"m": 0, "offset": 0.4}),
        (BA(20_000, 3, offset=-1.8), {"free": "offset"}, {"m": 0, "offset": 0.1}),
        (BA(5000, 2, power=0.5), {"free": "power"}, {"power": 0.08}),
        (BA(5000, 2, power=1.3), {"free": "power"}, {"power": 0.08}),
        (ng.Price(20_000, 3, offset=2), {}, {"m": 0, "offset": 0.1}),
        (ng.StaticAttachment(20_000, 4), {}, {"m": 0.2, "n_steps": 1000}),
        (Copying(20_000, 0.4, m=3, directed=True), {}, {"m": 0, "q": 0.02}),
        (Copying(2000, 0.7, n0=1000, p0=0.002), {}, {"expected_edges": 500}),
    ],
)
def test_fit_recovers_the_parameters(model, options, close):
    fitted = type(model).fit(model.sample(rng=1), rng=2, **options)
    for name, tolerance in close.items():
        assert getattr(fitted, name) == pytest.approx(getattr(model, name), abs=tolerance)


def test_a_density_out_of_reach_is_said():
    complete = ng.Graph.from_edges(list(combinations(range(10), 2)))
    assert "cannot match the density" in BA.fit(complete).misfit(complete)
    with pytest.raises(ValueError, match="needs a directed network"):
        ng.Price.fit(complete)


def test_a_seed_gives_one_answer_in_any_process(cli):
    arguments = ["evolve", "ba:n=60,m=2", "copying:n=60,q=0.5", "--replicates=5", "--json"]
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    here = cli(*arguments, "--seed=0", "--threads=1").out
    there = subprocess.run(
        [sys.executable, "-m", "netogeny", *arguments, "--seed=0", "--threads=4"],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        capture_output=True,
        text=True,
    )
    assert there.stdout == here != cli(*arguments, "--seed=1").out
    drawn = cli(*arguments).json
    assert cli(*arguments, "--seed", drawn["seed"]).json == drawn
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002


def test_static_attachment_predicts_nothing_impossible():
    assert np.isnan(ng.StaticAttachment(30, 2, 10**9).theory.predict("mean_degree").value)
    assert "no longer sparse" in ng.StaticAttachment(30, 2, 100).theory.predict("degree_sd").caveat
    assert not ng.StaticAttachment(1000, 2).theory.caveats
