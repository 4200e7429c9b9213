import math

import numpy as np
import pytest
from hypothesis import given
from naive import choices as naive
from strategies import multigraphs

import netogeny as ng
from netogeny.growth.choices import choices


def pools(made):
    counts = [made.totals(row) for row in np.eye(made.max_degree + 1)]
    return [np.repeat(np.arange(len(row)), row.astype(int)).tolist() for row in np.array(counts).T]


@given(multigraphs())
def test_choices_match_a_recount_at_every_edge(case):
    graph = ng.Graph.from_edges(case[1], case[0]).simple
    made = choices(graph, np.random.default_rng(0))
    wanted = naive.choices(graph.edges.tolist(), range(graph.n_edges))
    assert pools(made) == [pool for pool, _, _ in wanted]
    assert made.degree.tolist() == [degree for _, degree, _ in wanted]
    assert made.closing == pytest.approx([closing for *_, closing in wanted], nan_ok=True)
    offered = [k for pool, _, _ in wanted for k in pool]
    exposure = made.exposure(np.ones(len(wanted)))
    assert exposure.tolist() == np.bincount(offered, minlength=len(exposure)).tolist()


def test_a_step_sees_the_degrees_before_it_less_the_nodes_it_has_chosen():
    edges = [(2, 0), (2, 1), (3, 2), (3, 0), (4, 0), (4, 3)]
    made = choices(ng.Graph.from_edges(edges, births=[0, 0, 2, 3, 4]), np.random.default_rng(0))
    assert pools(made) == [[1, 1, 2], [1, 1], [1, 2, 2, 3], [1, 2, 3]]
    assert made.degree.tolist() == [2, 1, 2, 2]


def test_in_a_bipartite_network_only_the_second_side_is_chosen():
    edges = [(0, 3), (4, 0), (1, 5), (1, 3), (2, 4)]
    graph = ng.Graph.from_edges(edges, times=range(5), sides=[0, 0, 0, 1, 1, 1])
    assert pools(choices(graph, np.random.default_rng(0))) == [[1, 1], [1, 1, 2]]


@pytest.mark.parametrize(("power", "offset"), [(1, 0), (0.5, 0), (1.3, 0), (1, 3), (1, -1.5)])
def test_the_kernel_that_grew_a_network_is_recovered(power, offset):
    graph = ng.BarabasiAlbert(5000, 3, power=power, offset=offset).sample(rng=1)
    kernel = ng.attachment_kernel(graph)
    low, high = kernel.power_interval
    assert abs(kernel.power - power) < 0.8 * (high - low) < 0.8
    assert abs(kernel.offset - offset) < 0.8 * np.diff(kernel.offset_interval)[0]
    assert kernel.best_rule == "preferential attachment"
    free = kernel.table.filter(kernel.table["chosen"] > 300)
    assert (free["weight"] / free["fitted"]).to_numpy() == pytest.approx(1, abs=0.2)


def test_without_preference_the_offset_is_undefined():
    kernel = ng.attachment_kernel(ng.UniformAttachment(5000, 3).sample(rng=1))
    assert abs(kernel.power) < 0.06
    assert math.isnan(kernel.offset)
    assert kernel.best_rule == "uniform attachment"


def test_triangle_closing_is_recognised():
    kernel = ng.attachment_kernel(ng.HolmeKim(2000, 3, 0.6).sample(rng=1))
    assert "triangle closing" in kernel.best_rule


@pytest.mark.parametrize("name", ["CollegeMsg.txt.gz", "soc-sign-bitcoinalpha.csv.gz"])
def test_real_networks_with_times_favour_their_hubs(cli, data, name):
    answer = cli("attachment", data / "networks" / name, "--json", "--seed", 1).json
    assert 0.3 < answer["power_interval"][0] < answer["power"] < answer["power_interval"][1] < 1.5


def test_a_network_without_times_is_refused_unless_its_order_is_time(cli):
    assert "ordered" in cli("attachment", "example:karate").mistake
    grown = ng.BarabasiAlbert(2000, 2).sample(rng=1)
    listed = ng.attachment_kernel(ng.Graph.from_edges(grown.edges), ordered=True)
    assert listed.power == pytest.approx(ng.attachment_kernel(grown).power, abs=0.02)


def test_leaving_out_the_choices_of_hubs_changes_no_other_choice(monkeypatch):
    edges = ng.ErdosRenyi(40, p=0.5).sample(rng=1).edges
    graph = ng.Graph.from_edges(np.random.default_rng(1).permutation(edges))
    monkeypatch.setattr("netogeny.growth.choices._STRIKES_ALWAYS", 1000)
    made = choices(graph, np.random.default_rng(0))
    wanted = naive.choices(graph.edges.tolist(), range(graph.n_edges))
    left = iter([(pool, k, f"{closing:.9f}") for pool, k, closing in wanted])
    assert 20 < len(made.at) < len(wanted) / 2
    found = zip(pools(made), made.degree, made.closing, strict=True)
    assert all((pool, k, f"{closing:.9f}") in left for pool, k, closing in found)


def test_paths_open_up_within_one_moment():
    edges = [(0, 1), (1, 2), (2, 3), (3, 4), (5, 1), (5, 2), (5, 3)]
    made = choices(ng.Graph.from_edges(edges, births=[0] * 5 + [1]), np.random.default_rng(0))
    assert made.closing == pytest.approx([math.nan, 1 / 2, 1 / 2], nan_ok=True)


def test_the_likelihood_is_the_product_of_the_chances():
    made = choices(ng.BarabasiAlbert(500, 2).sample(rng=1), np.random.default_rng(0))
    weight = np.arange(made.max_degree + 1) + 0.5
    chances = [weight[k] / weight[p].sum() for p, k in zip(pools(made), made.degree, strict=True)]
    assert made.log_likelihood(weight) == pytest.approx(np.log(chances).sum())
