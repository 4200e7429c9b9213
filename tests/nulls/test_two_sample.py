import numpy as np
import pytest
from scipy.stats import ks_2samp, permutation_test

import netogeny as ng
from netogeny.nulls.two_sample import compare_samples


def test_the_test_has_its_size_when_the_models_are_equal():
    rng, model = np.random.default_rng(1), ng.BarabasiAlbert(200, 2)
    p = [
        ng.compare_models(model, model, replicates=10, permutations=99, rng=rng).p_value
        for _ in range(1000)
    ]
    assert 0.03 <= np.mean(np.array(p) <= 0.05) <= 0.07


def test_it_tells_the_bayesian_rule_from_the_textbook_one(on_one_and_two_threads):
    one, two = on_one_and_two_threads(
        lambda: ng.compare_models("ba:n=1000,m=2", "ba:n=1000,m=2,offset=1", replicates=10, rng=0)
    )
    assert one.to_dict() == two.to_dict()
    assert one.p_value <= 0.002 and "differs" in one.finding
    assert one.statistic == pytest.approx(1 / 2 - 5 / 11, abs=0.015)


def test_values_agree_with_scipy_and_leave_out_the_undefined():
    a, b = [1.0, 4, 2, 8, 5], [7.0, 9, 3, 11]
    exact = permutation_test((a, b), lambda x, y: abs(x.mean() - y.mean()), alternative="greater")
    found = compare_samples([*a, np.nan], b, permutations=20_000, rng=1)
    assert (found.statistic, found.graphs) == (pytest.approx(-3.5), (5, 4))
    assert found.p_value == pytest.approx(exact.pvalue, abs=0.01)
    assert np.isnan(compare_samples([np.nan] * 3, b).p_value)


def test_a_measure_that_never_varies_shows_no_difference():
    found = ng.compare_models("ba:n=30,m=2", "model-a:n=30,m=2", measure="mean_degree", rng=1)
    assert (found.statistic, found.p_value) == (0, 1)
    assert found.to_html().count("<figure") == 1


def test_in_degrees_and_functions_can_be_compared():
    models = "price:n=300,m=2", "price:n=300,m=2,offset=9"
    assert ng.compare_models(*models, measure="in_degree", rng=1).p_value < 0.01
    assert ng.compare_models(*models, measure="out_degree", rng=1).p_value == 1
    assert ng.compare_models(*models, measure=lambda g: g.degrees.max(), rng=1).statistic > 0


def test_two_networks_have_the_ks_distance_and_quantiles_of_their_degrees():
    g, h = ng.BarabasiAlbert(500, 2).sample(rng=1), ng.ErdosRenyi(333, c=4).sample(rng=1)
    found, theirs = ng.compare_networks(g, h), ks_2samp(g.degrees, h.degrees)
    assert (found.ks, found.ks_degree) == pytest.approx(
        (theirs.statistic, theirs.statistic_location)
    )
    assert found.sds == pytest.approx((g.degrees.std(), h.degrees.std()))
    assert found.means == pytest.approx((g.degrees.mean(), h.degrees.mean()))
    for side, graph in zip("ab", (g, h), strict=True):
        wanted = np.quantile(graph.degrees, found.quantiles["share"], method="inverted_cdf")
        assert found.quantiles[side].to_list() == wanted.tolist()
    assert found.to_html().count("<figure") == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ng.compare_models("ba:n=9,m=2", "ba:n=9,m=2", replicates=3), "replicates must"),
        (lambda: ng.compare_models("ba:n=9,m=2", "ba:n=9,m=2", measure="degre"), "'degree'"),
        (lambda: compare_samples([1, 2], [[1], [2]]), "both hold"),
        (lambda: compare_samples([1, np.inf], [1, 2]), "finite or NaN"),
        (lambda: compare_samples([1, 2], [1, 2], names=("a",)), "two names"),
        (lambda: compare_samples([1, 2], [1, 2], measure=1), "a name for the values"),
        (lambda: ng.compare_models("ba:n=9,m=2", "ba:n=9,m=2", measure=ng.degrees), "one number"),
        (lambda: ng.compare_networks([(0, 1)], [(0, 1)], measure="in_degree"), "undirected"),
        (lambda: compare_samples([[1], [0]], [[1], [2]]), "not all 0"),
        (lambda: ng.compare_networks(ng.Graph.from_edges([]), [(0, 1)]), "must have nodes"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("sizes", "permutations", "said"),
    [
        ((3, 3), 1999, "too few graphs"),
        ((2, 4), 1999, "too few graphs"),
        ((4, 4), 1999, "value differs between a and b (difference -100.00 ± 0.91, p ="),
        ((9, 9), 18, "too few permutations"),
    ],
)
def test_a_test_that_could_never_reject_says_so(sizes, permutations, said):
    a, b = range(sizes[0]), iter(range(100, 100 + sizes[1]))
    assert said in compare_samples(a, b, permutations=permutations, rng=1).finding


def test_the_command_keeps_direction_for_in_degrees(cli, tmp_path):
    (inward := tmp_path / "in.txt").write_text("1 0\n2 0\n3 0\n")
    (outward := tmp_path / "out.txt").write_text("0 1\n0 2\n0 3\n")
    found = cli("differ", inward, outward, "--measure", "in_degree", "--json").json
    assert (found["ks"], found["largest"]) == (0.5, [3, 1])


def test_the_command_tests_two_models_and_measures_two_networks(cli):
    models = "ba:n=300,m=2", "model-a:n=300,m=2"
    assert cli("differ", *models, "--seed", 1, "--json").json["p_value"] == 0.0005
    assert cli("differ", "example:karate", "example:karate", "--json").json["ks"] == 0
    assert "two models" in cli("differ", "example:karate", models[0], "--replicates", 9).mistake
