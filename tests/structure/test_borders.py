import re
from functools import partial
from itertools import combinations

import igraph
import networkx as nx
import numpy as np
import pytest

import netogeny as ng
from netogeny.structure.groups.borders import _chance_agreement, _halves
from netogeny.structure.groups.community_test import judge_communities


def judged(graph, **options):
    return ng.community_structure(graph, samples=19, rng=1, **options)


def sample(spec):
    return ng.parse_model(spec).sample(rng=1)


@pytest.mark.parametrize(
    "graph",
    [
        igraph.Graph.Lattice([25, 25]),
        nx.random_geometric_graph(600, 0.075, seed=1),
        sample("ws:n=500,k=10,p=0.1"),
        nx.powerlaw_cluster_graph(600, 3, 0.8, seed=1),
        sample("ba:n=1000,m=1"),
    ],
    ids=["torus", "geometric", "Watts-Strogatz", "Holme-Kim", "tree"],
)
def test_local_links_are_not_groups(graph):
    found = judged(graph)
    assert found.p_value <= 0.05 and found.verdict == "local" and not found.significant


@pytest.mark.parametrize(
    "graph",
    [
        sample("sbm:n=600,blocks=2,c=10,mixing=0.1"),
        sample("sbm:n=1200,blocks=80,c=8,mixing=0.2"),
        nx.LFR_benchmark_graph(500, 3, 1.5, 0.2, min_degree=8, min_community=30, seed=1),
        nx.ring_of_cliques(40, 5),
        nx.caveman_graph(8, 8),
    ],
    ids=["two", "below the resolution limit", "LFR", "ring of cliques", "separate cliques"],
)
def test_members_of_planted_groups_are_interchangeable(graph):
    found = judged(graph)
    assert found.significant and abs(found.sharpness - 1) < 3 * found.sharpness_error


@pytest.mark.parametrize(
    ("name", "verdict"),
    [("football", "strong"), ("polblogs", "strong"), ("opsahl-powergrid", "local")],
)
def test_real_networks(data, name, verdict):
    assert judged(np.loadtxt(data / f"corpus/{name}.txt.gz", dtype=int)).verdict == verdict


@pytest.mark.parametrize(
    "part",
    [
        lambda seed: nx.watts_strogatz_graph(300, 8, 0.1, seed),
        lambda seed: nx.random_geometric_graph(300, 0.12, seed=seed),
        lambda seed: nx.grid_2d_graph(15, 20, periodic=True),
    ],
    ids=["Watts-Strogatz", "geometric", "torus"],
)
def test_spatial_groups_show_by_their_bottleneck(part):
    graph = nx.disjoint_union(part(1), part(2))
    apart = judged(graph)
    graph.add_edges_from(np.random.default_rng(1).integers(300, size=(15, 2)) + np.array([0, 300]))
    found, alone = judged(graph), judged(part(1))
    assert found.verdict == apart.verdict == "strong" and found.sharpness < 0.5
    assert alone.verdict == "local" and alone.narrowness < 2 < 4 < found.narrowness
    resolution = float(re.search(r"2 loosely joined .*? resolution ([\d.]+),", found.finding)[1])
    groups = ng.communities(graph, resolution=resolution, rng=1)
    assert (groups[:300] != groups[300:]).mean() > 0.98


def test_a_null_that_keeps_the_groups_is_said_to_explain_them():
    found = judged(sample("sbm:n=200,blocks=4,c=10,mixing=0.1"), keep="groups")
    assert found.verdict == "none" and "keep its groups" in found.finding


def test_the_excess_of_modularity_grades_the_verdict():
    def verdicts(spec):
        partition = ng.communities(graph := sample(spec), rng=1)
        nulls = ng.modularity(graph, partition) + np.linspace(-0.001, 0.001, 99)
        judge = partial(judge_communities, graph, partition, null=ng.Configuration(start=graph))
        return [judge(nulls - excess).verdict for excess in (0, 0.01, 0.2)]

    assert verdicts("sbm:n=200,blocks=4,c=10,mixing=0.1") == ["none", "weak", "strong"]
    assert verdicts("ws:n=200,k=6,p=0.1") == ["none", "negligible", "local"]


def test_weights_can_make_groups_or_local_links_of_a_complete_graph(cli, tmp_path):
    u, v = np.array(list(combinations(range(60), 2))).T
    noise = np.random.default_rng(1).uniform(0.5, 1.5, len(u))
    source = tmp_path / "pairs.csv"
    apart = np.minimum(v - u, 60 - (v - u))
    for weights, verdict in (1 + 9 * (u % 4 == v % 4), "strong"), (np.exp(-apart / 4), "local"):
        rows = np.column_stack([u, v, weights * noise])
        np.savetxt(source, rows, "%d,%d,%g", header="source,target,weight", comments="")
        options = "--samples", 19, "--seed", 1, "--json"
        assert cli("communities", source, "--weighted", *options).json["verdict"] == verdict
    assert cli("communities", source, *options).json["verdict"] == "none"


def test_a_heap_of_fragments_is_called_one(data):
    found = judged(data.parent / "cases/tiny100.csv")
    assert "100 separate pieces" in found.finding and not found.significant


def test_the_floor_of_the_simulation_is_not_given_as_the_p_value():
    assert "p ≤ 0.05, the least that 19 samples" in judged(nx.ring_of_cliques(6, 6)).finding


def test_each_community_is_halved_at_its_waist():
    edges = np.array(nx.disjoint_union(*[nx.barbell_graph(6, 0)] * 2).edges)
    half = _halves(*edges.T, np.ones(len(edges)), np.arange(24) // 12, np.random.default_rng(1))
    assert abs(half.reshape(4, 6).sum(axis=1)).tolist() == [6] * 4
    assert half[0] == -half[6] and half[12] == -half[18]


def test_chance_agreement_matches_a_sum_over_pairs():
    rng = np.random.default_rng(1)
    pairs = np.array(list(combinations(range(12), 2)))
    linked, hidden = rng.random((2, len(pairs))) < [[0.6], [0.3]]
    half, k = rng.choice([-1.0, 1.0], 12), np.bincount(pairs[linked].ravel())
    counts = k[pairs].prod(axis=1) * np.where(linked, hidden, 0.1)
    found = _chance_agreement(
        *pairs[linked].T, np.ones(linked.sum()), hidden[linked], np.zeros(12, int), half
    )
    assert found == pytest.approx([np.average(half[pairs].prod(axis=1), weights=counts)])


def test_pieces_do_not_deny_the_groups_of_the_largest(data):
    found = ng.community_structure(ng.read(data / "networks" / "netscience.gml"), samples=19, rng=1)
    assert found.finding.startswith("It is unclear") and "piece, of 379 nodes" in found.finding
    assert "NEWMAN, M" in found.largest["hub_name"]


def test_the_chance_clumps_of_a_small_geometric_graph_are_seldom_groups():
    graphs = [nx.random_geometric_graph(60, 0.23, seed=seed) for seed in range(40)]
    assert sum(judged(graph).significant for graph in graphs) <= 6


@pytest.mark.parametrize("size", [6, 8, 12])
def test_two_small_cliques_are_groups(size):
    assert judged(nx.barbell_graph(size, 0)).verdict == "strong"
    assert judged(nx.caveman_graph(3, size)).verdict == "strong"
