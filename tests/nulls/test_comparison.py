import math
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest

import netogeny as ng
from netogeny.core.significance import standing
from netogeny.nulls.comparison_cost import sample_work, search_work

TWO_TRIANGLES = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3)]
STAR = [(0, 1), (0, 2), (0, 3), (0, 4)]


def triangles_against_null(graph, samples):
    found = ng.compare(graph, [ng.Configuration], measures=["triangles"], samples=samples, rng=0)
    return found, found.row("triangles", "configuration")


def test_standing_counts_ties_and_leaves_out_undefined_samples():
    place = standing(3, [1, 2, 3, 4, math.nan])
    assert (place.samples, place.p_upper, place.p_lower, place.p_value) == (4, 3 / 5, 4 / 5, 1)
    assert place.z == pytest.approx(0.5 / np.std([1, 2, 3, 4], ddof=1))
    assert math.isnan(standing(0.3, [0.1 + 0.2, 0.3]).z)


def test_the_p_value_comes_from_the_samples_and_not_from_z():
    _, row = triangles_against_null(TWO_TRIANGLES, 4000)
    assert row["mean"] == pytest.approx(2 / 7, abs=0.04)
    assert row["z"] == pytest.approx(2.45, abs=0.2)
    assert row["p_upper"] == pytest.approx(1 / 7, abs=0.02)
    assert row["verdict"] == "typical"


@pytest.mark.parametrize(
    "edges", [STAR, list(combinations(range(5), 2)), [(0, 1), (1, 2), (2, 0), (2, 3)], [(0, 1)]]
)
def test_a_graph_that_no_swap_can_change_is_fixed_by_the_null(edges):
    found, row = triangles_against_null(edges, 20)
    assert (row["sd"], row["p_value"], row["verdict"]) == (0, 1, "fixed")
    assert math.isnan(row["z"])
    assert "no swap" in " ".join(found.notes).lower()
    assert "fixed by the null" in repr(found)


def test_a_p_value_is_never_zero_and_needs_samples(cli):
    ring = "ws:n=20,k=4,p=0"
    assert triangles_against_null(ng.parse_model(ring).sample(), 99)[1]["p_upper"] == 0.01
    answer = cli(
        "compare", ring, "configuration", "--measures", "triangles", "--samples", 99, "--json"
    )
    assert answer.json["table"][0]["p_upper"] == 0.01
    assert "samples" in cli("compare", ring, "--samples", 0).mistake
    assert "transitivity" in cli("compare", ring, "--measures", "transitivty").mistake


def test_a_seed_gives_one_answer_wherever_the_samples_run(on_one_and_two_threads):
    graph = ng.example("karate")
    one, two = on_one_and_two_threads(lambda: ng.compare(graph, samples=20, rng=0).to_dict())
    with ThreadPoolExecutor(3) as executor:
        assert one == two == ng.compare(graph, samples=20, rng=0, executor=executor).to_dict()


def test_a_graph_from_the_model_departs_from_it_no_more_often_than_the_level():
    model = ng.ErdosRenyi(60, c=6)
    verdicts = [
        ng.compare(model.sample(rng=seed), model, measures="transitivity", samples=39, rng=seed)
        .table["verdict"]
        .item()
        for seed in range(150)
    ]
    assert 1 <= len(verdicts) - verdicts.count("typical") <= 16


def test_a_large_graph_gets_sampled_distances_and_verdicts_from_few_samples():
    graph = ng.WattsStrogatz(13_000, 6, 0.1).sample(rng=1)
    found = ng.compare(graph, ["configuration", "ws:n=13000,k=6,p=0.1"], samples=8, rng=1)
    assert found.sampled_distances
    for name in ("transitivity", "mean_distance"):
        assert found.row(name, "configuration")["verdict"] == "higher"
        assert found.row(name, "ws")["verdict"] == "typical"


def test_two_models_of_one_family_are_told_apart_and_users_measures_take_part():
    ng.register_measure("leaves")(lambda graph: (ng.degrees(graph) == 1).sum())
    found = ng.compare(STAR, ["er:n=5,p=0", "er:n=5,p=1"], measures=["leaves"], samples=3)
    assert found.table.select("model", "observed", "mean").rows() == [
        ("er:n=5,p=0", 4, 0),
        ("er:n=5,p=1", 4, 0),
    ]


def test_theory_stands_beside_simulation(data):
    found = ng.compare(ng.read(data / "networks" / "euroroad.edges"), samples=39, rng=1)
    row = found.row("transitivity", "configuration")
    assert row["theory"] == pytest.approx(0.001410, abs=5e-7)
    assert row["low"] <= row["theory"] <= row["high"] < row["observed"]
    assert found.row("mean_distance", "er")["theory"] == pytest.approx(8.020417)


def test_compare_gives_the_small_world_verdict(cli):
    arguments = "compare", "ws:n=200,k=8,p=0.1", "configuration", "--samples", 19, "--seed", 1
    assert "A small world" in cli(*arguments).out
    assert cli(*arguments, "--json").json["small_world"]["verdict"] == "small world"
    assert ng.compare(STAR, "configuration:n=5,c=2", samples=3).small_world is None


def test_too_few_samples_never_call_an_extreme_value_typical():
    graph = ng.WattsStrogatz(200, 8, 0.1).sample(rng=1)
    assert triangles_against_null(graph, 10)[1]["verdict"] == "undefined"
    assert ng.small_world(graph, samples=10, rng=1).verdict == "undefined"


def test_a_plainly_bipartite_network_is_held_against_bipartite_nulls():
    pairs = np.random.default_rng(1).integers(40, size=(300, 2))
    graph = ng.Graph.from_edges(pairs + np.array([0, 40]))
    found = ng.compare(graph, "configuration", measures="triangles", samples=39, rng=1)
    assert found.table["verdict"].item() == "fixed"
    assert "bipartite" in ng.small_world(graph, samples=3, rng=1).finding
    assert "triangle" not in ng.motif_profile(graph, samples=19, rng=1).depleted
    assert "bipartite" in ng.community_structure(graph, samples=3, rng=1).finding
    assert "paths of three" in ng.predict_links(graph, rng=1).table["method"]


def test_the_budget_counts_swaps_and_slow_searches():
    usual, hubs = (ng.BarabasiAlbert(5000, 3, power=power).sample(rng=1) for power in (1, 1.5))
    ring = ng.WattsStrogatz(5000, 2, 0).sample(rng=1)
    fit = ng.Configuration.fit
    assert sample_work(fit(hubs), []) > 1.5 * sample_work(fit(usual), [])
    assert search_work(fit(ring), ring, False) > 3 * search_work(fit(usual), usual, False)


def test_a_model_much_larger_than_the_network_gets_sampled_distances():
    found = ng.compare(STAR, "er:n=20000,c=3", samples=1, rng=1)
    assert found.sampled_distances
    assert found.row("diameter", "er") is None
