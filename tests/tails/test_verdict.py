import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

import netogeny as ng
from netogeny.tails.contest import binned

N = 10_000
K = np.arange(1, 5000)
CUT_OFF = K**-2.5 * np.exp(-K / 100)
TRUTHS = {
    "scale-free": [
        lambda rng: ng.BarabasiAlbert(N, 1).sample(rng=rng),
        lambda rng: ng.BarabasiAlbert(N, 10).sample(rng=rng),
        lambda rng: stats.burr12(0.75, 2).rvs(N, random_state=rng),
        lambda rng: ng.PowerLaw(2.5).sample(N, rng=rng),
        lambda rng: ng.PowerLaw(2.5, 1e-6, discrete=False).sample(N, rng=rng),
    ],
    "heavy-tailed": [
        lambda rng: np.ceil(rng.lognormal(1, 1.5, N)),
        lambda rng: np.ceil(rng.weibull(0.3, N)),
        lambda rng: rng.geometric(1 / rng.choice([3, 20], N, p=[0.9, 0.1])),
        lambda rng: np.append(ng.PowerLaw(3, 5).sample(N, rng=rng), 10**6),
    ],
    "light-tailed": [
        lambda rng: rng.geometric(0.2, N),
        lambda rng: rng.exponential(1, N),
        lambda rng: rng.poisson(8, 300),
    ],
    "inconclusive": [
        lambda rng: ng.PowerLaw(3.5).sample(300, rng=rng),
        lambda rng: np.minimum(ng.PowerLaw(1.8).sample(N, rng=rng), 200),
    ],
}


@pytest.mark.parametrize(("truth", "draw"), [(t, d) for t, draws in TRUTHS.items() for d in draws])
def test_known_truths(truth, draw):
    verdicts = [ng.scale_free(draw(rng)).verdict for rng in np.random.default_rng(1).spawn(40)]
    assert verdicts.count(truth) >= 23  # A true rate of 70% gives this many 97% of the time.
    assert verdicts.count(truth) + verdicts.count("inconclusive") >= 0.95 * 40


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.poisson(rng.lognormal(0, 1.5, N)) + 3,
        lambda rng: rng.geometric(1 / rng.choice([2, 12], N, p=[0.8, 0.2])),
        lambda rng: rng.geometric(1 / rng.choice([2, 8, 40], 3000, p=[0.8, 0.17, 0.03])),
        lambda rng: ng.BarabasiAlbert(N, 5, power=0.8).sample(rng=rng),
        lambda rng: ng.BarabasiAlbert(1000, 2, power=1.3).sample(rng=rng),
    ],
)
def test_lookalikes_are_not_called_scale_free(draw):
    verdicts = [ng.scale_free(draw(rng)).verdict for rng in np.random.default_rng(1).spawn(20)]
    assert verdicts.count("scale-free") <= 1


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.poisson(rng.lognormal(-1, 1.5, N)) + 1,
        lambda rng: rng.choice(K, N, p=CUT_OFF / CUT_OFF.sum()),
    ],
)
def test_near_neighbours_are_seldom_called_scale_free(draw):
    verdicts = [ng.scale_free(draw(rng)).verdict for rng in np.random.default_rng(1).spawn(60)]
    assert verdicts.count("scale-free") <= 6


def test_a_cutoff_that_passes_unseen_is_beyond_the_stated_bound():
    weights = K**-2.5 * np.exp(-K / 300)
    streams = np.random.default_rng(1).spawn(60)
    found = [ng.scale_free(rng.choice(K, N, p=weights / weights.sum())) for rng in streams]
    passed = [result for result in found if result.verdict == "scale-free"]
    assert passed and all(10 < result.least_cutoff < 300 for result in passed)
    assert f"any cutoff lies beyond about {float(f'{passed[0].least_cutoff:.2g}'):g}" in (
        passed[0].finding
    )


def test_the_interval_covers_the_exponent_of_a_law_that_bends_slowly():
    law, streams = stats.burr12(0.75, 2), np.random.default_rng(1).spawn(40)
    intervals = [ng.scale_free(law.rvs(N, random_state=rng)).alpha_interval for rng in streams]
    assert sum(low < 2.5 < high < low + 1.5 for low, high in intervals) >= 36


def test_an_abrupt_end_does_not_steepen_the_exponent():
    values = ng.PowerLaw(1.8).sample(10**6, rng=1)
    found = ng.scale_free(values[values <= 200])
    assert found.reason == "abrupt end" and found.alpha == pytest.approx(1.8, abs=0.05)


@pytest.mark.parametrize("freedom", [2, 3])
def test_the_shape_of_the_body_does_not_refute_a_power_law(freedom):
    streams = np.random.default_rng(1).spawn(40)
    verdicts = [ng.scale_free(abs(rng.standard_t(freedom, 1000))).verdict for rng in streams]
    assert verdicts.count("heavy-tailed") + verdicts.count("light-tailed") <= 2


def test_a_power_law_that_emerges_from_a_lighter_body_is_not_refuted():
    for rng in np.random.default_rng(1).spawn(10):
        values = np.append(rng.geometric(0.25, 8000), np.ceil(5 * (1 + rng.pareto(1.5, 2000))))
        assert ng.scale_free(values).verdict in ("scale-free", "inconclusive")


@pytest.mark.parametrize(("n", "least_found"), [(N, 0), (10 * N, 8)])
def test_a_steep_growing_tree_is_never_denied_and_is_found_once_large(n, least_found):
    model = ng.BarabasiAlbert(n, 1, offset=1)
    verdicts = [ng.scale_free(model.sample(rng=seed)).verdict for seed in range(10)]
    assert set(verdicts) <= {"scale-free", "inconclusive"}
    assert verdicts.count("scale-free") >= least_found


@pytest.mark.filterwarnings("error")
def test_whole_numbers_too_large_to_have_neighbours_get_a_verdict():
    rng = np.random.default_rng(1)
    values = np.repeat(1e28 * (1 + rng.pareto(1, 70)), 2)
    assert ng.scale_free(values).verdict == "inconclusive"


def test_a_light_tail_with_a_value_of_ten_times_the_mean_is_not_said_to_lack_hubs():
    found = ng.scale_free(np.random.default_rng(1).geometric(0.2, 10**5))
    assert found.verdict == "light-tailed"
    assert "11 times the mean" in found.finding
    assert "no hubs" not in found.finding


def test_a_dense_small_growing_network_is_not_refuted_and_its_hubs_are_named():
    for seed in range(5):
        graph = ng.BarabasiAlbert(2000, 100).sample(rng=seed)
        found, k = ng.scale_free(graph), graph.degrees
        assert (found.verdict, found.reason) == ("inconclusive", "abrupt end")
        assert f"{k.max()}, is {k.max() / k.mean():.2g} times the mean" in found.finding


@pytest.mark.parametrize(
    ("family", "point", "survival"),
    [
        (binned.BURR, (math.log(1.5), 0, 0.5), lambda x: (1 + (x**0.5 - 2) / 3) ** -3),
        (binned.PURE, (2.5, 0, 0), lambda x: special.zeta(2.5, x + 1)),
        (binned.STRETCHED, (0, math.log(0.8), 0.5), lambda x: np.exp(-(x**0.5))),
        (binned.LOGNORMAL, (math.log(9), 0, math.log(4)), stats.lognorm(1).sf),
        (binned.MIXTURE_OF_2, (math.log(5), 0, 0), lambda x: np.exp(4 - x) + np.exp((4 - x) / 5)),
        (
            binned.MIXTURE_OF_3,
            (math.log(2), 0, math.log(3)),
            lambda x: sum(3**j * np.exp(2**j * (4 - x) / 5) for j in range(3)),
        ),
        (binned.PARETO, (2.5, 0, 0), stats.pareto(1.5).sf),
        (binned.PARETO, (2.5, 0, 1), lambda x: stats.pareto(1.5).sf(x + 1)),
        (binned.WARING, (2.5, math.log(5), 0), stats.yulesimon(1.5).sf),
        (binned.WARING, (2.5, math.log(995), 0), lambda x: stats.yulesimon(1.5).sf(x + 990)),
        (binned.TRUNCATED, (0, 0, 7), lambda x: 1 / (x + 1) - 1 / 40),
        (binned.ABRUPT, (0, 0, 1), lambda x: np.exp(-(((x - 4) / 5 / math.e) ** 6)) / (x + 1)),
        (binned.CUTOFF, (0, 0, 1), lambda x: np.exp(-x / 5 / math.e) / (x + 1)),
        (
            binned.PURE_CUTOFF,
            (2.5, 0, math.log(20)),
            lambda x: CUT_OFF[x:].sum(),
        ),
        (
            binned.POISSON_LOGNORMAL,
            (0, 5, math.log(0.5)),
            lambda x: stats.norm.expect(lambda t: stats.poisson.sf(x, np.exp(t)), lb=-9, ub=9),
        ),
    ],
)
def test_each_hazard_is_that_of_its_law(family, point, survival):
    bins = binned.Bins(np.zeros(1), np.ones(1), 4.0, 5.0, 1.0)
    ours = [binned.hazard(family, bins, np.array(point, float), z) for z in (0.0, 0.4, 1.0, 3.0)]
    theirs = [-math.log(survival(x)) for x in (4, 6, 9, 19)]
    assert np.diff(ours) == pytest.approx(np.diff(theirs), rel=2e-3)


def test_a_binned_fit_recovers_a_law_from_its_exact_frequencies():
    z = np.append(0, np.geomspace(0.01, 100, 30))
    counts = -np.diff(1e6 * stats.lomax(1.5, scale=0.3).sf(z), append=0)
    box = (-6, 0, 2), (-9, 0, 5), (0.5, 2, 4)
    total, (a, b, c) = binned.fit(binned.BURR, binned.Bins(z, counts, 0.0, 1.0, 0.0), *box)
    assert (math.exp(a), math.exp(a + b), c) == pytest.approx((1.5, 0.3, 1), rel=1e-3)
    assert total == pytest.approx(counts @ np.log(counts / 1e6), abs=0.01)


def test_random_graphs_pass_the_bootstrap_but_not_the_verdict(cli):
    found = [cli("tail", "er:n=2000,c=8", "--seed", seed, "--json").json for seed in range(20)]
    assert {result["verdict"] for result in found} == {"light-tailed"}
    assert sum(result["p_value"] > 0.1 for result in found) >= 5
    shown, first = cli("tail", "er:n=2000,c=8", "--seed", 0).out, found[0]
    assert f"{first['xmin']} to {first['xmax']}" in shown and "Poisson" in shown
    assert f"largest {first['n_tail']} of" in shown


def test_the_exponent_and_its_profile_interval_match_scipy():
    values = 3 * np.random.default_rng(1).pareto(2, 1000)
    found = ng.scale_free(values)
    excess = values[values >= found.threshold] - found.threshold

    def profile(alpha):
        return -optimize.minimize_scalar(
            lambda sigma: stats.genpareto.nnlf((1 / (alpha - 1), 0, sigma), excess),
            bounds=(0.1, 50),
        ).fun

    xi, _, sigma = stats.genpareto.fit(excess, floc=0)
    assert 200 <= found.n_tail < 300 and found.alpha == pytest.approx(1 + 1 / xi, rel=0.05)
    assert found.shift + found.threshold == pytest.approx(sigma / xi, rel=0.1)
    drops = [profile(1 + 1 / xi) - profile(end) for end in found.alpha_interval]
    assert drops == pytest.approx([1.92, 1.92], abs=0.5)  # Ours is of binned values.


@pytest.mark.parametrize(("alpha", "shift"), [(2.5, 0), (4, 0), (3, 2)])
def test_the_exact_frequencies_of_a_law_of_counts_give_it_back(alpha, shift):
    k = np.arange(1, 10**6)
    shares = special.zeta(alpha, k + shift) / special.zeta(alpha, 1 + shift)
    found = ng.scale_free(k, counts=-np.diff(np.round(10**7 * shares), append=0))
    assert found.verdict == "scale-free"
    assert found.alpha == pytest.approx(alpha, abs=0.06) and abs(found.shift - shift) < 0.25
    assert found.alpha_interval[0] < alpha < found.alpha_interval[1]


@pytest.mark.parametrize("unit", [10, 1000, 0.1, 0.37])
def test_the_unit_of_rounded_values_changes_nothing(unit):
    values = ng.PowerLaw(2.5).sample(N, rng=1)
    plain, scaled = ng.scale_free(values), ng.scale_free(unit * values)
    assert scaled.verdict == plain.verdict == "scale-free"
    assert scaled.alpha_interval == plain.alpha_interval
    assert (unit * values >= scaled.threshold).sum() == scaled.n_tail
    assert (scaled.step, scaled.shift) == pytest.approx((unit, unit * plain.shift))
    assert f"values of {unit:,g} or more" in scaled.finding
    reached = (values >= 20).sum() / plain.n_tail
    assert scaled.ccdf(20 * unit) == pytest.approx(plain.ccdf(20))
    assert plain.ccdf([plain.threshold, 20]) == pytest.approx([1, reached], rel=0.15)


def test_hubs_that_outgrow_the_rest_are_no_power_law():
    model = ng.BarabasiAlbert(100_000, 2, power=1.2)
    verdicts = [ng.scale_free(model.sample(rng=seed)).verdict for seed in range(6)]
    assert verdicts.count("heavy-tailed") >= 4


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("networks/as-22july06.gml.gz", "scale-free"),
        ("tails/degrees/ASCAIDA07_degseq.dat", "scale-free"),
        ("tails/words.txt", "scale-free"),
        ("tails/degrees/Douban_degseq.dat", "inconclusive"),
        ("networks/euroroad.edges", "light-tailed"),
        ("networks/out.opsahl-powergrid", "light-tailed"),
        ("tails/degrees/ChicagoRoads_degseq.dat", "light-tailed"),
        ("tails/degrees/RoadsTX_degseq.dat", "light-tailed"),
    ],
)
def test_real_data(cli, data, name, verdict):
    options = ["--histogram"] * name.endswith(".dat") + ["--values"] * name.startswith("tails")
    assert cli("tail", "--resamples", 0, "--json", *options, data / name).json["verdict"] == verdict


@pytest.mark.parametrize(
    ("values", "verdict", "cause"),
    [
        ([], "inconclusive", "too few"),
        ([4] * 100, "light-tailed", "equal"),
        ([1] * 200 + [200], "inconclusive", "200, is 100 times the mean"),
        ([5] * 90 + [90] * 5, "inconclusive", "too few of them differ"),
    ],
)
def test_degenerate_samples_say_why(values, verdict, cause):
    found = ng.scale_free(values, rng=1)
    assert found.verdict == verdict and cause in found.finding and math.isnan(found.alpha)


@given(
    st.dictionaries(st.integers(0, 30) | st.integers(0, 10**12), st.integers(1, 3000), max_size=7),
    st.sampled_from([1, 0.37]),
)
def test_any_histogram_gets_an_answer(histogram, unit):
    values = unit * np.array(list(histogram), float)
    found = ng.analyze_tail(values, counts=list(histogram.values()), resamples=2, rng=1)
    assert (found.fit is None) == (found.problem is not None)
    for other in found.fit.alternatives if found.fit else ():
        assert math.isfinite(other.log_ratio)


def test_degrees_are_those_of_the_simple_graph(cli, tmp_path):
    arcs = [(0, 1), (0, 1), (1, 0), (0, 2), (3, 2), (2, 2)]
    (path := tmp_path / "arcs.txt").write_text("".join(f"{u} {v}\n" for u, v in arcs))
    wanted = {None: (1.5, 0), "total": (2, 0), "in": (1, 1), "out": (1, 1)}
    for degree, (mean, zeros) in wanted.items():
        found = ng.describe_tail(nx.MultiDiGraph(arcs), degree=degree)
        assert (found.mean, found.zeros) == (mean, zeros)
        options = {None: [], "total": ["--directed", "--degree", "total"]}
        shown = cli("tail", path, "--json", *options.get(degree, ["--degree", degree])).json
        assert shown["description"] == found.to_dict()
    star = nx.DiGraph([(0, 1), (0, 2), (0, 3)])
    assert [ng.describe_tail(star, degree=way).maximum for way in ("in", "out")] == [1, 3]
    assert ng.describe_tail(arcs, degree="total").mean == 1.5
    with pytest.raises(ValueError, match="undirected"):
        ng.scale_free(nx.path_graph(3), degree="in")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([], "either"),
        (["ba:n=99,m=1", "--values", "x"], "either"),
        (["ba:n=99,m=1", "--column", 2], "--values"),
        (["--values", "x", "--degree", "in"], "--degree"),
        (["ba:n=99,m=1", "--resamples", -1], "resamples"),
    ],
)
def test_mistakes_on_the_command_line(cli, arguments, named):
    assert named in cli("tail", *arguments).mistake
