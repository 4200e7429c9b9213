import json
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

import netogeny as ng
from netogeny.mechanisms import identification
from netogeny.mechanisms.adequacy import Candidate, judge
from netogeny.mechanisms.fingerprint import FEATURES, deviations, fingerprint
from netogeny.mechanisms.ranking import ranked
from netogeny.models import registry
from netogeny.report.plots.identification import feature_map

FEW = ["er", "ws", "configuration"]


@pytest.fixture(scope="module")
def small_world():
    return ng.WattsStrogatz(300, 6, 0.1).sample(rng=1)


@pytest.fixture(scope="module")
def found(small_world):
    return ng.identify(small_world, rng=1)


def test_the_true_model_is_found_and_the_others_are_told_why_not(found):
    assert found.best.settings == pytest.approx({"n": 300, "k": 6, "p": 0.1}, abs=0.03)
    assert {c.name for c in found.candidates} == set(registry.families()) - {"recipe"}
    by_name = {c.name: c for c in found.candidates}
    assert (by_name["ws"].samples, by_name["er"].samples) == (99, 6)
    assert "transitivity" in [check.feature for check in by_name["er"].misses]
    assert math.isnan(by_name["er"].p_value)
    assert by_name["price"].verdict == "not applicable"
    assert "directed" in by_name["price"].reason
    assert found.best.spec in found.finding
    assert found.table.row(0, named=True)["verdict"] == "fits"
    assert found.table.height == len(found.candidates)


@pytest.mark.parametrize(
    "graph",
    [nx.grid_2d_graph(20, 20), nx.grid_2d_graph(20, 20, True), nx.ring_of_cliques(40, 8)],
    ids=["grid", "torus", "cliques"],
)
def test_none_fits_a_network_from_outside_the_library(graph):
    result = ng.identify(graph, rng=1)
    assert result.best is None
    assert result.to_dict()["best"] is None
    assert result.finding.startswith("None of the")
    assert result.nearest is None and "closest" not in result.finding


def test_nested_models_tie_with_the_simplest_first():
    graph = ng.BarabasiAlbert(500, 3).sample(rng=1)
    result = ng.identify(graph, ["holme-kim", "ba"], samples=49, rng=1)
    assert result.best == ng.BarabasiAlbert(500, 3)
    assert "cannot tell it from" in result.finding
    assert "holme-kim" in [c.name for c in result.fitting]


@pytest.mark.parametrize("extra", [{"offset": -1.8}, {"power": 0.5}])
def test_a_variant_is_found_where_the_plain_model_fails(extra):
    graph = ng.BarabasiAlbert(2000, 3, **extra).sample(rng=1)
    result = ng.identify(graph, "ba", samples=49, rng=1)
    assert any(extra.keys() <= c.model.settings.keys() for c in result.fitting)
    assert ng.BarabasiAlbert.fit(graph) in [c.model for c in result.judged("rejected")]


def test_a_description_says_so_and_comes_after_any_mechanism():
    model = ng.Configuration([3] * 200 + [12] * 100)
    results = [ng.identify(model.sample(rng=seed), FEW, samples=24, rng=1) for seed in range(1, 13)]
    described = [result for result in results if result.best]
    assert len(described) >= 9  # A true model is rejected once in 25.
    for result in described:
        assert result.best.name == "configuration"
        assert "No mechanism" in result.finding
        assert "handed its degrees" in result.finding
    random = ng.identify(ng.ErdosRenyi(300, c=6).sample(rng=1), FEW[::-1], samples=49, rng=1)
    assert [c.name for c in random.fitting] == ["er", "configuration"]


def test_directed_models_are_tested_on_directed_data():
    result = ng.identify(ng.Price(500, 3).sample(rng=1), ["ba", "price"], samples=49, rng=1)
    assert result.best.name == "price"
    assert "ba" in [c.name for c in result.fitting]


def test_a_preferential_tree_is_not_first_called_a_limit_of_duplication():
    tree, copies = ng.BarabasiAlbert(500, 1), ng.DuplicationDivergence(500, 0.001)
    tied = [
        Candidate(model.name, model.title, None, model, "fits", distance=distance)
        for model, distance in [(copies, 0.1), (tree, 0.2)]
    ]
    assert [candidate.model for candidate in ranked(tied)] == [tree, copies]


def test_a_users_model_takes_part_and_its_title_stays_text(monkeypatch):
    monkeypatch.setattr(registry, "_families", {"er": ng.ErdosRenyi})

    @ng.register_model("path", r"<b>$\frac$")
    @dataclass(frozen=True)
    class Path(ng.Model):
        n: int
        expected_edges = property(lambda self: self.n - 1)

        def _sample(self, rng):
            return ng.as_graph(nx.path_graph(self.n))

        @classmethod
        def _fit(cls, graph, rng):
            return cls(graph.n_nodes)

    result = ng.identify(nx.path_graph(200), samples=24, rng=1)
    assert result.best == Path(200)
    assert "<b>" not in result.to_html()


def test_a_given_model_is_tested_as_it_is(small_world):
    given = ["ws:n=300,k=6,p=0.6", ng.WattsStrogatz(300, 6, 0.1), "ws:n=30,k=6,p=0.1"]
    result = ng.identify(small_world, given, samples=24, rng=1)
    assert [(c.title, c.verdict) for c in result.candidates] == [
        ("ws:n=300,k=6,p=0.1", "fits"),
        ("ws:n=300,k=6,p=0.6", "rejected"),
        ("ws:n=30,k=6,p=0.1", "not applicable"),
    ]


def test_exactly_one_in_25_samples_of_a_model_is_rejected_by_the_others():
    model, rng = ng.BarabasiAlbert(200, 2), np.random.default_rng(1)
    rows = np.array([fingerprint(model.sample(rng=rng), rng) for _ in range(50)])
    verdicts = [judge(row, np.delete(rows, i, 0), 200)["verdict"] for i, row in enumerate(rows)]
    assert verdicts.count("rejected") == 2


def test_deviations_leave_their_own_row_out():
    rows = np.random.default_rng(1).random((8, len(FEATURES)))
    column = [feature.name for feature in FEATURES].index("modularity")
    others = rows[1:, column]
    z = (rows[0, column] - others.mean()) / others.std(ddof=1)
    assert deviations(rows, 10**9)[0, column] == pytest.approx(z)


def test_fingerprint_of_a_star_and_a_loner():
    graph = ng.Graph.from_edges([(0, 1), (0, 2), (0, 3)], n=5)
    values = fingerprint(graph, np.random.default_rng(1))
    gini = np.abs(graph.degrees[:, None] - graph.degrees).mean() / (2 * 1.2)
    assert values == pytest.approx([3, math.sqrt(0.96), gini, 3, 0.6, 0, 0, -1, 0, 1.5, 0.2])


@pytest.mark.parametrize("simulations", [0, 12, 25, 45, 60, 110, 200])
def test_a_budget_is_kept_and_what_it_left_out_is_said(simulations, monkeypatch):
    graph, drawn, sample = ng.ErdosRenyi(300, edges=900).sample(rng=1), [], ng.Model.sample
    monkeypatch.setattr(ng.Model, "sample", lambda *a, **k: drawn.append(1) or sample(*a, **k))
    result = ng.identify(graph, FEW, budget=simulations * identification._cost(graph), rng=1)
    assert sum(c.samples for c in result.candidates) <= len(drawn) <= simulations
    assert all(c.samples >= 24 for c in result.fitting)
    assert ("budget" in result.finding) == (simulations < 110)
    assert (result.best is None) == (simulations < 45)
    assert "None of the 3" not in result.finding
    assert result.finding in " ".join(repr(result).split())


def test_a_short_budget_tests_only_the_closest():
    def briefly(graph):
        return ng.identify(graph, budget=80 * identification._cost(graph), rng=1)

    grown = briefly(ng.BarabasiAlbert(1000, 2).sample(rng=1))
    assert grown.best is None
    assert "resembles the Barabási-Albert model (ba:n=1000,m=2), which 6" in grown.finding
    assert "It may also be" in grown.finding
    assert not any(c.samples for c in grown.candidates if c.borrows)
    assert "one simulation, furthest off in" in grown.to_html()
    grid = briefly(ng.as_graph(nx.grid_2d_graph(30, 30)))
    assert grid.finding.endswith("not fit this network.") and grid.nearest is None
    assert {c.verdict for c in grid.candidates if c.samples == 1} == {"not tested"}


def test_a_network_too_large_for_any_test_still_gets_an_answer(monkeypatch):
    monkeypatch.setattr(identification, "_ALL_MODELS_SIZE", 0)

    def briefly(graph):
        return identification.identify_briefly(graph, ng.Configuration.fit(graph), 1)

    graph = ng.BarabasiAlbert(5000, 2).sample(rng=1)
    monkeypatch.setattr(identification, "_BRIEF_WORK", 100 * identification._cost(graph))
    assert briefly(graph).best.name == "ba"
    monkeypatch.setattr(identification, "_BRIEF_WORK", 1)
    grown = briefly(graph)
    assert "resembles the Barabási-Albert model (ba:n=5000,m=2)" in grown.finding
    assert "within the budget: vertex copying" in grown.to_html()
    assert "resembles none" in briefly(ng.as_graph(nx.grid_2d_graph(30, 30))).finding


def test_undirected_copying_is_fitted_with_the_size_of_its_start():
    for n0 in (100, 600):
        fitted = ng.VertexCopying.fit(ng.VertexCopying(2000, 0.7, n0, 0.006).sample(rng=1), rng=1)
        assert fitted.q == pytest.approx(0.7, abs=0.1)
        assert n0 / 2 < fitted.n0 < 2 * n0


def test_one_answer_on_any_threads_executor_or_company(small_world, found, on_one_and_two_threads):
    class Pickling(ThreadPoolExecutor):
        def submit(self, *call):
            return super().submit(*pickle.loads(pickle.dumps(call)))

    def answer(**options):
        return ng.identify(small_world, FEW, rng=1, **options).to_dict()

    one, two = on_one_and_two_threads(answer)
    with Pickling(2) as executor:
        assert one == two == answer(executor=executor)
    assert one["candidates"][0] == found.to_dict()["candidates"][0]


@pytest.mark.parametrize(
    "graph",
    [nx.path_graph(3), nx.complete_graph(6), nx.star_graph(30), ng.Graph.from_edges([(0, 1)], 40)],
    ids=["path", "complete", "star", "one edge"],
)
def test_every_family_copes_with_a_degenerate_network(graph):
    result = ng.identify(graph, samples=24, rng=1)
    assert result.judged("rejected", "fits")
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["finding"] == result.finding


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"samples": 10}, "24 <= samples"),
        ({"budget": -1}, "0 <= budget"),
        ({"candidates": []}, "at least one model"),
        ({"candidates": ["holmekim"]}, "did you mean 'holme-kim'"),
        ({"graph": ng.Graph.from_edges([], 5)}, "got 5 nodes and 0 edges"),
    ],
)
def test_mistakes_are_named(small_world, options, message):
    with pytest.raises(ValueError, match=message):
        ng.identify(**{"graph": small_world} | options)


def test_the_picture_marks_each_miss(found):
    ax = feature_map(found, ax=Figure().subplots())
    assert len(ax.texts) == sum(len(c.misses) for c in found.candidates)
    assert ax.get_yticklabels()[0].get_text() == "Watts-Strogatz (fits)"


def test_command(cli, tmp_path):
    call = "identify", "ws:n=300,k=6,p=0.1", "-m", "ws", "-m", "er", "--seed", 1
    answer = cli(*call, "--json", "-o", tmp_path / "table.csv").json
    assert answer["best"] == "ws"
    assert [c["verdict"] for c in answer["candidates"]] == ["fits", "rejected"]
    assert len(answer["candidates"][1]["checks"]) == len(FEATURES)
    assert "z_transitivity" in (tmp_path / "table.csv").read_text()
    assert "Watts-Strogatz" in cli(*call).out
    assert "samples" in cli(*call, "--samples", 5).mistake


def test_none_fits_the_road_network(data):
    assert ng.identify(ng.read(data / "networks" / "euroroad.edges"), rng=1).nearest is None
