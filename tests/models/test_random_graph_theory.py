import math

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq

import netogeny as ng
from netogeny.measures.registry import evaluate


def digits(value):
    return pytest.approx(value, abs=6e-7)


def test_euroroad(data, cli):
    path = data / "networks" / "euroroad.edges"
    er, kept = (cli("theory", path, "--json", *how).json for how in (["--model", "er"], []))
    assert (er["p"], er["mean_degree"], er["mean_distance"]) == digits(
        (0.002058, 2.413969, 8.020417)
    )
    assert (kept["mean_distance"], kept["transitivity"]) == digits((10.202411, 0.001410))
    assert kept["degree_variance"] == digits(1.412956)
    assert list(kept["caveats"]) == ["diameter"]


def test_hyves(data):
    table = np.loadtxt(data / "tails" / "degrees" / "Hyves_degseq.dat").astype(int)
    theory = ng.Configuration(np.repeat(*table.T)).theory
    assert (theory.transitivity, theory.mean_distance) == digits((0.048872, 2.262518))
    assert "structural cutoff" in theory.predict("transitivity").caveat


def test_a_power_law_loses_its_giant_component():
    def excess(alpha):
        return ng.Configuration(n=1000, alpha=alpha).theory.branching_factor - 1

    assert brentq(excess, 3.1, 4) == pytest.approx(3.47875, abs=5e-6)
    assert ng.Configuration(n=1000, alpha=3.3).theory.giant_fraction > 0.01
    assert ng.Configuration(n=1000, alpha=3.5).theory.giant_fraction == 0


def test_infinite_variance_has_no_threshold_and_says_so(cli):
    theory = ng.Configuration(n=1000, alpha=2.5, kmin=2).theory
    assert theory.percolation_threshold == 0
    assert math.isnan(theory.predict("transitivity").value)
    assert "no finite variance" in cli("theory", "configuration:n=1000,alpha=2.5").out
    assert (
        "no formulas" in cli("theory", "dcsbm:n=100,blocks=2,c=4,mixing=0.1,exponent=2.5").mistake
    )


@pytest.mark.parametrize(
    ("c", "giant"), [(0.5, 0), (1, 0), (1.5, 0.582812), (2, 0.796812), (3, 0.940480)]
)
def test_the_giant_component_of_poisson_degrees(c, giant):
    n = 1001
    models = [ng.ErdosRenyi(n, c=c), ng.ChungLu([c] * n), ng.Configuration(n=n, c=c)]
    for model in [*models, ng.Configuration(n=n, law=stats.poisson(c))]:
        assert model.theory.giant_fraction == digits(giant)


@pytest.mark.parametrize(
    ("c", "regime"),
    [
        (0, "subcritical"),
        (0.8, "subcritical"),
        (1.05, "critical"),
        (3, "supercritical"),
        (7, "connected"),
    ],
)
def test_regimes(c, regime):
    theory = ng.ErdosRenyi(1000, c=c).theory
    assert theory.regime == regime
    assert (theory.predict("giant_nodes").caveat is None) == (c > 2)


@pytest.mark.parametrize("p", [0, 0.1, 1])
def test_degree_laws(p):
    theory, k = ng.ErdosRenyi(30, p).theory, np.array([-1, 0, 1, 2.5, 7, 29, 30])
    assert theory.degree_pmf(k) == pytest.approx(stats.binom(29, p).pmf(k))
    assert theory.poisson_pmf(k) == pytest.approx(stats.poisson(29 * p).pmf(k))


def test_three_regular_graphs():
    theory = ng.Configuration([3] * 100).theory
    assert theory.percolation_threshold == 0.5
    assert theory.excess_degree_pmf([1, 2]).tolist() == [0, 1]
    assert theory.branching.giant(0.75) == pytest.approx(26 / 27)
    assert theory.branching.giant(kept=0.75) == pytest.approx(13 / 18)
    assert theory.attack_threshold == pytest.approx(0.5)


def test_a_transitivity_above_one_is_flagged():
    value, caveat = ng.Configuration([99] + [1] * 99).theory.predict("transitivity")
    assert value > 1
    assert "more than 1" in caveat


def two_sided(n):
    rng = np.random.default_rng(1)
    edges = np.column_stack(
        [rng.integers(0, n // 5, n * 3 // 5), rng.integers(n // 5, n, n * 3 // 5)]
    )
    return ng.Configuration.fit(ng.Graph.from_edges(edges, n, sides=np.arange(n) >= n // 5))


@pytest.mark.parametrize(
    "build",
    [
        lambda n: ng.ErdosRenyi(n, c=2),
        lambda n: ng.Configuration(n=n, alpha=2.5, kmax=100),
        lambda n: ng.ChungLu(n=n, c=2, alpha=4),
        two_sided,
    ],
)
def test_theory_meets_a_large_sample(build):
    model = build(300_000)
    for name, value in evaluate(model.sample(rng=1), ["giant_nodes", "edges", "degree_sd"]).items():
        assert model.theory.predict(name) == (pytest.approx(value, rel=0.03), None)


@pytest.mark.parametrize("model", [ng.ErdosRenyi(3000, c=25), ng.Configuration([15, 30] * 1500)])
def test_predicted_triangles_are_there(model):
    names = ["triangles", "transitivity", "average_clustering"]
    for name, value in evaluate(model.sample(rng=1), names).items():
        assert model.theory.predict(name).value == pytest.approx(value, rel=0.07)


@pytest.mark.parametrize("c", [0.5, 2])
def test_small_components(c):
    model = ng.ErdosRenyi(300_000, c=c)
    sizes = np.bincount(ng.components(model.sample(rng=1)))[1:]
    assert sizes @ sizes / sizes.sum() == pytest.approx(model.theory.small_component_size, rel=0.03)


def test_every_theory_shows_its_formulas(cli):
    assert ng.BarabasiAlbert(100, 2).theory.likely_degrees()[:2] == [
        (2, pytest.approx(1 / 2)),
        (3, pytest.approx(1 / 5)),
    ]
    assert "in-degree" in cli("theory", "price:n=100,m=2").out
    assert ng.WattsStrogatz(20, 4, 0).theory.to_dict()["transitivity"] == 0.5


@pytest.mark.parametrize("k", [float("nan"), float("inf"), 1e15])
@pytest.mark.parametrize("spec", ["ba:n=100,m=2", "er:n=100,c=2"])
def test_a_degree_that_cannot_be_tabled_is_refused(spec, k):
    with pytest.raises(ValueError, match=r"k must be finite|memory"):
        ng.parse_model(spec).theory.degree_ccdf([1, k])


def test_the_diameter_has_the_textbook_formula_and_its_caveat():
    value, caveat = ng.ErdosRenyi(5000, c=3).theory.predict("diameter")
    assert value == pytest.approx(7.7527, abs=1e-4) and "well above ln n" in caveat
