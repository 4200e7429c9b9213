"""What `explain` says of networks whose origin is known."""

from dataclasses import astuple, replace

import networkx as nx
import numpy as np
import pytest

import netogeny as ng
from netogeny.core.errors import NotApplicableError
from netogeny.growth.attachment import quick_kernel
from netogeny.ingredients.features import features
from netogeny.ingredients.space import AXES, recipe_at, size_inputs
from netogeny.ingredients.surrogate import N_MAIN, Surrogate


@pytest.fixture(scope="module")
def clustered():
    return ng.explain(nx.powerlaw_cluster_graph(600, 3, 0.6, seed=1), budget=5e5, rng=1)


@pytest.mark.parametrize(
    ("graph", "needed"),
    [
        (nx.gnm_random_graph(800, 2400, seed=1), set()),
        (nx.barabasi_albert_graph(800, 2, seed=1), {"preference"}),
        (nx.random_geometric_graph(600, 0.07, seed=1), {"nearness"}),
        (nx.planted_partition_graph(5, 100, 0.08, 0.004, seed=1), {"groups"}),
        (nx.bipartite.gnmk_random_graph(200, 300, 1500, seed=1), {"sides"}),
        (
            ng.project(nx.bipartite.gnmk_random_graph(500, 250, 900, seed=1), side="larger"),
            {"teams"},
        ),
    ],
)
def test_another_library_s_generators_need_their_own_ingredients(graph, needed):
    assert set(ng.explain(graph, budget=0, rng=1).needed) == needed


@pytest.mark.parametrize(
    ("name", "needed"), [("football.gml", "groups"), ("out.opsahl-powergrid", "nearness")]
)
def test_real_networks_need_what_is_known_to_have_made_them(data, name, needed):
    assert needed in ng.explain(ng.read(data / "networks" / name), budget=0, rng=1).needed


def test_every_ingredient_has_one_verdict_and_the_recipe_has_no_absent_one(clustered):
    assert set(clustered.needed) == {"preference", "closure"}
    assert sorted(clustered.needed + clustered.possible + clustered.absent) == sorted(
        clustered.table["ingredient"]
    )
    for row in clustered.table.rows(named=True):
        assert row["low"] <= row["strength"] <= row["high"]
        assert row["verdict"] == "possible" or bool(row["strength"]) == (row["verdict"] == "needed")
    assert clustered.features["reproduced"].sum() >= 8
    assert np.abs(clustered.gaps["without closure"]).max() > 2


def test_the_recipe_is_a_few_numbers_and_scales_up(clustered):
    model = clustered.model
    assert all(isinstance(value, int | float | None) for value in astuple(model))
    large = replace(ng.parse_model(model.spec), n=20 * model.n).sample(rng=1)
    assert large.degrees.mean() == pytest.approx(clustered.graph.degrees.mean(), rel=1e-3)
    wanted = ng.average_clustering(clustered.graph)
    assert ng.average_clustering(large) == pytest.approx(wanted, rel=0.25)


def test_an_estimate_from_small_samples_covers_the_truth():
    graph = ng.as_graph(nx.barabasi_albert_graph(8000, 3, seed=1))
    guess = ng.explain(graph, budget=0, rng=1).estimate("mean_distance", nodes=1000, rng=1)
    assert guess.low < ng.mean_distance(graph) < guess.high < 2 * guess.low


def test_the_emulator_still_predicts_the_sampler():
    """This fails if the sampler or a feature has changed and the networks were not retrained."""
    rng = np.random.default_rng(1)
    points = rng.random((40, len(AXES))) * (rng.random((40, len(AXES))) < 0.4)
    points[:, AXES["dimension"]], points[:, AXES["preference"]] = 0, rng.uniform(0.3, 0.8, 40)
    seen = np.array([features(recipe_at(p, 600, 1800).sample(rng=rng), rng) for p in points])
    predicted, noise = Surrogate(seen[0], size_inputs(600, 1800), np.zeros(0)).predict(points)
    assert np.median(np.abs(seen - predicted)[:, :N_MAIN]) < 0.5
    assert np.median(np.abs(seen - predicted) / noise, axis=0).max() < 1.6


def test_a_history_is_never_contradicted():
    graph = ng.Recipe(3000, 6, fitness=0.8).sample(rng=1)
    found, shown = ng.explain(graph, budget=0, rng=1), quick_kernel(graph).ingredients
    assert (shown["fitness"], shown["preference"]) == ("present", "absent")
    assert "fitness" in found.needed
    assert "preference" in found.absent
    assert found.model.preference <= 0


@pytest.mark.parametrize(("chance", "verdict"), [(0.0, "absent"), (0.4, "needed")])
def test_direction_is_kept_and_returned_links_are_named(chance, verdict):
    sample = ng.Recipe(500, 6, reciprocity=chance).sample(rng=1)
    found = ng.explain(ng.Graph(500, sample.edges, directed=True), budget=0, rng=1)
    assert "reciprocity" in getattr(found, verdict)
    assert found.model.reciprocity == pytest.approx(chance, abs=0.03)


@pytest.mark.parametrize("graph", [nx.barbell_graph(30, 40), nx.lollipop_graph(50, 200)])
def test_nothing_is_named_outside_the_family(graph):
    found = ng.explain(graph, budget=1e5, rng=1)
    assert (found.within_family, found.needed, found.possible, found.absent) == (False, (), (), ())
    assert "unlike anything" in repr(found)
    with pytest.raises(NotApplicableError, match="cannot make"):
        found.estimate("diameter")


@pytest.mark.parametrize(
    ("graph", "why"),
    [
        (ng.Graph.from_edges([], n=0), "at least 20 nodes"),
        ([(2 * i, 2 * i + 1) for i in range(50)], "the largest has 2 nodes"),
        (nx.complete_graph(30), "100% of all pairs"),
    ],
)
def test_too_small_or_too_dense_is_refused(graph, why):
    with pytest.raises(NotApplicableError, match=why):
        ng.explain(graph)


def test_the_answer_is_the_same_on_any_number_of_threads(on_one_and_two_threads):
    graph = nx.les_miserables_graph()
    one, two = on_one_and_two_threads(lambda: ng.explain(graph, budget=1e5, rng=1).to_dict())
    assert one == two


def test_the_command_gives_a_spec_that_generate_takes(cli, tmp_path):
    page = tmp_path / "karate.html"
    found = cli("explain", "example:karate", "--budget", 0, "--json", "-o", page).json
    assert "A sample of its recipe" in page.read_text("utf-8")
    assert cli("generate", found["model"]["spec"], "-o", tmp_path / "copy.csv").status == 0
    assert ng.read(tmp_path / "copy.csv").n_edges == 78
    assert "measure must be" in cli("explain", "example:karate", "--estimate", "size").mistake
