import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from laws import assert_follows
from naive import random_graphs as naive
from strategies import multigraphs

import netogeny as ng
from netogeny.report.blocks import Figure
from netogeny.report.plots.robustness import robustness_curves
from netogeny.report.views.robustness import brief
from netogeny.resilience.percolation import percolate
from netogeny.resilience.removal import recalculated_order, score_order, two_largest_as_edges_arrive

STAR = [(0, v) for v in range(1, 5)]


def curve(graph, **options):
    return ng.robustness(graph, **options)["giant_nodes"].to_list()


@given(multigraphs(), st.data())
def test_curves_equal_removal_and_recount(given, data):
    n, edges = given
    order = data.draw(st.permutations(range(n)))
    graph, wanted = ng.Graph.from_edges(edges, n), naive.removal_curve(n, edges, order)
    assert curve(graph, order=order) == wanted
    assert curve(graph, order=order[:3]) == wanted[:4]
    assert curve(graph, attack=-np.argsort(order)) == wanted
    assert curve(graph, attack={v: -i for i, v in enumerate(order)}) == wanted


@given(multigraphs(20, 30))
def test_the_two_largest_components_equal_a_recount(given):
    n, edges = given
    found = two_largest_as_edges_arrive(n, ng.Graph.from_edges(edges, n).edges.copy())
    wanted = [naive.component_sizes(range(n), edges[:e])[:2] for e in range(len(edges) + 1)]
    assert np.transpose(found).tolist() == wanted


@given(multigraphs(20, 60))
def test_a_recalculated_attack_always_takes_a_hub(given):
    graph = ng.Graph.from_edges(given[1], given[0]).simple
    left = graph.edges.tolist()
    order = recalculated_order(graph, np.random.default_rng(1)).tolist()
    assert sorted(order) == list(range(graph.n_nodes))
    for hub in order:
        degree = Counter(v for edge in left for v in edge)
        assert degree[hub] == max(degree.values(), default=0)
        left = [edge for edge in left if hub not in edge]


def test_ties_are_broken_uniformly():
    edges = [(v, v + 1) for v in range(6)]
    graph, rng, law = ng.Graph.from_edges(edges), np.random.default_rng(0), Counter()
    for order, p in naive.recalculated_law(set(range(7)), edges).items():
        law[order[:3]] += p
    assert_follows(law, [tuple(recalculated_order(graph, rng)[:3].tolist()) for _ in range(3000)])


@pytest.mark.parametrize("kind", [float, np.int64])
def test_wide_scores_break_ties_as_narrow_ones_do(kind):
    scores = np.random.default_rng(1).integers(-20, 20, 1000)
    orders = (score_order(scores.astype(k), np.random.default_rng(1)) for k in (kind, np.int8))
    assert np.array_equal(*orders)


def test_a_star():
    assert curve(STAR, attack="degree") == curve(STAR, attack="recalculated") == [5, 1, 1, 1, 1, 0]
    assert curve(STAR, attack="edges") == [5, 4, 3, 2, 1]
    table = ng.robustness(STAR, attack="random", samples=4000, rng=1)
    assert table["removed"].to_list() == [0, 1, 2, 3, 4, 5]
    assert table["giant_nodes"].to_list() == pytest.approx([5, 3.4, 2.2, 1.4, 1, 0], abs=0.06)
    assert table["error"][1] == pytest.approx(1.2 / math.sqrt(4000), rel=0.05)
    assert robustness_curves(table).lines[0].get_ydata()[0] == 5


def test_a_star_on_the_command_line(cli):
    found = cli(
        "percolate", "configuration:degrees=4/1/1/1/1", "--samples", 500, "--seed", 1, "--json"
    ).json
    giant = {(row["attack"], row["removed"]): row["giant"] for row in found["table"]}
    assert [giant["degree", share] for share in (0, 0.2, 0.8, 1)] == pytest.approx([1, 0.2, 0.2, 0])
    assert giant["edges", 0.25] == pytest.approx(0.8)
    assert giant["random", 0.2] == pytest.approx(3.4 / 5, abs=0.035)
    summary = {(row["attack"], row["quantity"]): row["value"] for row in found["summary"]}
    assert (summary["degree", "halved"], summary["degree", "area"]) == pytest.approx((0.2, 4 / 25))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"attack": "degre"}, "did you mean 'degree'"),
        ({"attack": [1, 2]}, "one value for each of 5"),
        ({"attack": {0: 1}}, "no score for node 1"),
        ({"attack": list("abcde")}, "use order"),
        ({"order": [0, 0]}, "each once; got 0"),
        ({"order": [-1]}, "got -1"),
        ({"order": [0], "attack": "random"}, "not both"),
        ({"samples": 0}, "samples"),
    ],
)
def test_bad_attacks_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        ng.robustness(STAR, **options)


@pytest.fixture(scope="module")
def large():
    graph = ng.Configuration(n=100_000, alpha=2.5, kmin=2, kmax=30).sample(rng=1)
    return percolate(graph, outbreaks=True, transmissibility=0.6, samples=3, nulls=2, rng=1)


def test_theory_meets_simulation(large):
    spread = large.outbreak
    for table, column in (
        (large.table, "giant"),
        (spread.table, "size"),
        (spread.immunisation, "size"),
    ):
        away = table.filter(table["theory"].fill_nan(0) > 0.15)
        assert away.height > 20
        for simulated in (column, "rewired"):
            assert away[simulated].to_numpy() == pytest.approx(away["theory"].to_numpy(), abs=0.015)
    for table in (large.summary.filter(large.summary["attack"] != "recalculated"), spread.summary):
        assert table["value"].to_numpy() == pytest.approx(table["theory"].to_numpy(), abs=0.015)
    assert spread.reproduction_number == pytest.approx(0.6 / spread.theory_threshold)


def test_results_show_themselves(large):
    assert large.to_html().count("<figure") == 3
    assert "halves the largest component" in repr(large)
    assert isinstance(brief(large).blocks[1], Figure)


def test_outbreak_sizes_are_those_of_independent_transmission():
    edges, chance = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4)], 0.4
    wanted = sum(
        chance**k * (1 - chance) ** (5 - k) * naive.component_sizes(range(5), kept)[0] / 5
        for k in range(6)
        for kept in combinations(edges, k)
    )
    found = ng.outbreak(edges, transmissibility=chance, samples=1500, nulls=0, rng=1)
    for row in (found.table.filter(transmissibility=chance), found.immunisation[0]):
        assert abs(row["size"][0] - wanted) < 3.3 * row["error"][0] < 0.03


def test_a_lattice_is_not_its_null():
    ring = ng.WattsStrogatz(3000, 4, 0).sample(rng=1)
    nulls = [ng.rewire(ring, rng=seed) for seed in range(3)]
    found = percolate(ring, attacks="random", null=nulls, samples=5, rng=1)
    halved = found.summary.row(0, named=True)
    assert found.nulls == 3
    assert halved["value"] < 0.1 < 0.4 < halved["rewired"]


@pytest.mark.parametrize(
    "spec", ["er:n=1,p=0", "er:n=9,p=0", "er:n=2,p=1", "er:n=9,p=1", "er:n=900,c=0.3"]
)
def test_degenerate_graphs(cli, spec, tmp_path):
    found = cli("percolate", spec, "--samples", 2, "--nulls", 1, "--seed", 1, "--json").json
    for sentence in (found["finding"], found["outbreak"]["finding"]):
        assert "undefined" not in sentence


def test_threads_and_executors_change_nothing(on_one_and_two_threads):
    graph = ng.example("les-miserables")

    def everything(executor=None):
        options = {"samples": 4, "rng": 0, "executor": executor}
        return (
            percolate(graph, outbreaks=True, nulls=2, **options).to_dict(),
            curve(graph, attack="random", **options),
            ng.phase_transition(50, **options).to_dict(),
        )

    one, two = on_one_and_two_threads(everything)
    with ThreadPoolExecutor(4) as executor:
        assert one == two == everything(executor)


def test_each_point_of_the_transition_is_gnp():
    law = naive.independent_law(dict.fromkeys(naive.all_pairs(4), 1 / 3))
    wanted = sum(p * np.array(naive.component_sizes(range(4), g)[:2]) / 4 for g, p in law.items())
    row = ng.phase_transition(4, mean_degrees=[1, 2.5], samples=3000, rng=1).table.row(
        0, named=True
    )
    assert [row["giant"], row["second"]] == pytest.approx(wanted, abs=0.013)


def test_the_giant_component_appears_at_mean_degree_one(cli, tmp_path):
    page = tmp_path / "transition.html"
    found = cli("transition", "5e4", "--samples", 4, "--seed", 1, "--json", "-o", page).json
    assert found["peak"] == pytest.approx(1, abs=0.1)
    for row in found["table"]:
        if abs(row["mean_degree"] - 1) > 0.3:
            assert row["giant"] == pytest.approx(row["theory"], abs=0.015)
    assert "<figure" in page.read_text()
    assert "up-to" in cli("transition", 5, "--up-to", 9).mistake


def test_the_finding_does_not_offer_noise_as_a_difference():
    star = ng.analyze([(0, v) for v in range(1, 60)], skip=["recipe", "identification"], rng=1)
    assert star.robustness.finding.endswith("which is not clearly different.")
    assert star.robustness.finding in " ".join(star.to_text().split())
    ring = ng.WattsStrogatz(300, 4, 0).sample(rng=1)
    assert "clearly" not in percolate(ring, attacks=["random", "edges"], rng=1).finding
