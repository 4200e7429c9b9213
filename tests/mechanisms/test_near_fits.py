"""Models that nearly fit, other libraries' versions of ours, and what times or sides rule out."""

import math

import networkx as nx
import numpy as np
import pytest
from scipy.stats import ttest_ind

import netogeny as ng
from netogeny.models.sampling.noise import with_noise
from netogeny.models.static import hyperbolic

FEW = ["er", "ws", "geometric", "ba", "holme-kim"]


def identified(graph, candidates=FEW):
    return ng.identify(graph, candidates, samples=24, rng=1)


def test_a_noisy_graph_nearly_fits_and_the_noise_is_estimated():
    clean = ng.as_graph(nx.random_geometric_graph(1000, 0.06, seed=1))
    found = identified(with_noise(clean, 0, 0.05, np.random.default_rng(1)))
    near = found.judged("nearly fits")[0]
    assert found.best is None and found.nearest is near.model and near.name == "geometric"
    assert near.spurious == pytest.approx(0.05, abs=0.02)
    assert (
        "nearly fits the random geometric" in found.finding
        and "edges are spurious" in found.finding
    )
    assert found.to_dict()["nearest"] == "geometric"


@pytest.mark.parametrize(
    ("name", "graph"),
    [
        ("geometric", nx.random_geometric_graph(800, 0.06, seed=1)),
        ("holme-kim", nx.powerlaw_cluster_graph(800, 2, 0.7, seed=1)),
        ("ws", nx.newman_watts_strogatz_graph(800, 4, 0.25, seed=1)),
    ],
)
def test_networkx_versions_of_our_models_fit(name, graph):
    assert identified(graph).best.name == name


def test_ordered_triangle_closing_makes_the_hubs_of_networkx():
    def hubs(sample):
        return [np.log(ng.degrees(sample(seed)).std()) for seed in range(60)]

    theirs = hubs(lambda seed: nx.powerlaw_cluster_graph(300, 2, 0.7, seed))
    plain, ordered = (
        hubs(lambda seed, o=o: ng.HolmeKim(300, 2, 0.7, o).sample(rng=seed)) for o in (False, True)
    )
    assert ttest_ind(plain, theirs).pvalue < 1e-4 < 0.01 < ttest_ind(ordered, theirs).pvalue


def test_a_square_has_the_mean_degree_asked_for_and_no_link_across_its_border():
    model = ng.Geometric(300, 30, border=True)
    samples = [model.sample(rng=seed) for seed in range(100)]
    assert np.mean([2 * g.n_edges / 300 for g in samples]) == pytest.approx(30, abs=0.3)
    points = np.column_stack([samples[0].node_attributes[axis] for axis in "xy"])
    close = np.linalg.norm(points[:, None] - points, axis=2) < model.radius
    assert (samples[0].to_scipy().toarray() == close & ~np.eye(300, dtype=bool)).all()


@pytest.mark.parametrize("temperature", [0.0, 0.6])
def test_each_pair_of_a_static_hyperbolic_graph_has_its_exact_chance(temperature):
    weight = np.array([0.3, 0.2, 0.35, 0.25, 0.7, 0.5, 0.9])
    turn, starts = np.array([0.05, 0.2, 0.5, 0.93, 0.1, 0.41, 0.8]), np.array([0, 4, 7])
    gap = 2 * np.minimum(apart := abs(turn[:, None] - turn), 1 - apart) + np.eye(7)
    x = gap / np.outer(weight, weight)
    law = (1 / (1 + x ** (1 / temperature)) if temperature else x < 1) * (1 - np.eye(7))
    seen, edges, draws = np.zeros((7, 7)), np.empty((50, 2), np.int32), 20_000
    for key in np.random.default_rng(1).integers(2**64, size=draws, dtype=np.uint64):
        count = hyperbolic._link(
            weight, turn, starts, np.array([0.35, 0.9]), temperature, key, edges
        )
        np.add.at(seen, tuple(edges[:count].T), 1)
    assert (abs((seen + seen.T) / draws - law) <= 4 * np.sqrt(law * (1 - law) / draws)).all()


@pytest.mark.parametrize(("beta", "temperature"), [(0.3, 0), (0.9, 0), (0.6, 0.8)])
def test_a_static_hyperbolic_graph_has_the_edges_expected(beta, temperature):
    model = ng.Hyperbolic(2000, 4, beta, temperature, static=True)
    mean = np.mean([model.sample(rng=seed).n_edges for seed in range(10)])
    assert math.isclose(mean, model.expected_edges, rel_tol=0.02)


def reasons(graph, candidates):
    return {c.name: c.reason or "" for c in identified(graph, candidates).candidates}


def test_times_that_show_growth_rule_out_a_model_without_it():
    edges = ng.UniformAttachment(500, 4).sample(rng=1).edges
    found = reasons(ng.Graph.from_edges(edges, times=range(len(edges))), ["model-a", "model-b"])
    assert "of the links reach 50% of the nodes" in found["model-b"] and not found["model-a"]


def test_sides_and_mutual_links_rule_models_out():
    assert "two sides" in reasons(nx.bipartite.random_graph(99, 99, 0.05, seed=1), "er")["er"]
    edges = ng.Price(500, 3).sample(rng=1).edges
    mutual = ng.Graph.from_edges(np.vstack([edges, edges[::6, ::-1]]), directed=True)
    assert "are returned" in reasons(mutual, "price")["price"]
