import math

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import structure as naive
from strategies import multigraphs

import netogeny as ng
from netogeny.measures.registry import evaluate


@given(multigraphs(), st.sampled_from([0, 0.5, 1, 3]), st.data())
def test_modularity_matches_the_definition(case, resolution, data):
    n, edges = case
    group = data.draw(st.lists(st.integers(-1, 3), min_size=n, max_size=n))
    found = ng.modularity(ng.Graph.from_edges(edges, n), group, resolution=resolution)
    assert found == pytest.approx(naive.modularity(n, edges, group, resolution), nan_ok=True)


@given(multigraphs(30, 70), st.sampled_from([0, 0.5, 1, 4]), st.integers(0, 99))
def test_communities_are_connected_ranked_and_not_worth_merging(case, resolution, seed):
    n, edges = case
    graph = ng.Graph.from_edges(edges, n)
    found = ng.communities(graph, resolution=resolution, rng=seed)
    sizes = np.bincount(found).tolist()
    assert sizes == sorted(sizes, reverse=True)
    for group in range(len(sizes)):
        assert ng.components(graph.subgraph(found == group)).max() == 0
    score = ng.modularity(graph, found, resolution=resolution)
    for a, b in found[graph.simple.edges]:
        merged = np.where(found == a, b, found)
        assert ng.modularity(graph, merged, resolution=resolution) <= score + 1e-9


def test_karate_club_reaches_the_optimum():
    club = igraph.Graph.Famous("Zachary")
    scores = [ng.modularity(club, ng.communities(club, rng=seed)) for seed in range(20)]
    assert np.median(scores) == pytest.approx(0.4197896)


@pytest.mark.parametrize("name", ["football.gml", "PGPgiantcompo.graph", "out.opsahl-powergrid"])
def test_modularity_is_as_high_as_igraphs(data, name):
    graph = ng.read(data / "networks" / name).simple
    theirs = igraph.Graph(graph.n_nodes, graph.edges.tolist())
    ours = theirs.modularity(ng.communities(graph, rng=1).tolist())
    assert ours >= theirs.community_leiden("modularity").modularity - 0.006


def test_planted_blocks_are_recovered_and_iterations_never_hurt():
    graph = ng.BlockModel(n=10_000, blocks=20, c=20, mixing=0.15).sample(rng=1)
    assert ng.modularity(graph, ng.communities(graph, rng=1)) == ng.modularity(graph, "block")
    noise = ng.ErdosRenyi(500, c=6).sample(rng=1)
    scores = [ng.modularity(noise, ng.communities(noise, iterations=i, rng=1)) for i in (1, 2, 9)]
    assert scores[0] < scores[1] < scores[2] and evaluate(noise, ["modularity"], rng=1) == {
        "modularity": scores[1]
    }


def test_a_large_graph_of_scattered_triangles_is_split_into_them():
    corners = np.random.default_rng(1).permutation(150_000).reshape(-1, 3)
    found = ng.communities(
        ng.Graph.from_edges(corners[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), rng=1
    )
    assert found.max() == 49_999 and (found[corners] == found[corners[:, :1]]).all()


def test_every_form_of_partition_gives_one_answer():
    theirs = nx.Graph([("a", "b"), ("b", "c"), ("c", "d")])
    team = {"d": "y", "c": "y", "b": "x", "a": "x"}
    nx.set_node_attributes(theirs, team, "team")
    sets, path = [{"c", "d"}, {"a", "b"}], igraph.Graph.Ring(4, circular=False)
    forms = "team", team, pd.Series(team), [7, 7, 10**12, 10**12], [-1, -1, 3, 3], sets, iter(sets)
    forms += [("a", "b"), ("c", "d")], igraph.VertexClustering(path, [0, 0, 1, 1])
    wanted = nx.community.modularity(theirs, sets)
    assert [ng.modularity(theirs, form) for form in forms] == pytest.approx([wanted] * 9)


@pytest.mark.parametrize(
    ("partition", "message"),
    [
        ([0, 1], "each of 3 nodes"),
        ([0, 1, math.nan], "node 2 has none"),
        ({0: "a", 1: "a"}, "node 2 has none"),
        ({"x": 1}, "none of the network's labels"),
        ([{0, 1}, {1, 2}], "once"),
        ("club", "no node attributes"),
    ],
)
def test_a_bad_partition_is_named(partition, message):
    with pytest.raises(ValueError, match=message):
        ng.modularity([(0, 1), (1, 2)], partition)


def test_a_label_on_both_sides_is_never_taken_for_one_node():
    graph = ng.Graph.from_edges([(0, 2), (1, 3)], labels=[1, 2, 2, 1], sides=[0, 0, 1, 1])
    assert ng.modularity(graph, graph.by_label([0, 1, 0, 1])) == 0.5
    with pytest.raises(ValueError, match="such as 'left:1'"):
        ng.modularity(graph, {1: "a", 2: "b"})


def weighted(edges, weights, n=None):
    return ng.Graph.from_edges(edges, n, edge_attributes={"w": np.array(weights, float)})


@given(multigraphs(20, 50), st.sampled_from([0.5, 1, 3]), st.data())
def test_weighted_communities_are_scored_as_igraph_does_and_not_worth_merging(
    case, resolution, data
):
    n, edges = case
    values = st.sampled_from([0, 1e-30, 0.1, 1, 7.5, 1e6])
    graph = weighted(edges, [data.draw(values) for _ in edges], n)
    found = ng.communities(graph, weight="w", resolution=resolution, rng=1)
    score = ng.modularity(graph, found, weight="w", resolution=resolution)
    links = graph.with_edges_at(
        (graph.edge_attributes["w"] > 0) & (np.diff(graph.edges)[:, 0] != 0)
    )
    if not links.n_edges:
        assert math.isnan(score) and len(set(found)) == n
        return
    theirs, weights = igraph.Graph(n, links.edges.tolist()), links.edge_attributes["w"].tolist()
    assert score == pytest.approx(theirs.modularity(found.tolist(), weights, resolution), abs=1e-9)
    assert all(ng.components(links.subgraph(found == group)).max() == 0 for group in set(found))
    for a, b in found[links.edges]:
        merged = np.where(found == a, b, found).tolist()
        assert theirs.modularity(merged, weights, resolution) <= score + 1e-8


@pytest.mark.parametrize("unit", [1e-300, 1, 1e300])
def test_weights_alone_can_make_the_groups_in_any_unit(unit):
    pairs = np.argwhere(np.tri(30, k=-1))
    graph = weighted(pairs, unit * np.where(pairs[:, 0] % 3 == pairs[:, 1] % 3, 5, 1))
    found = ng.communities(graph, weight="w", rng=1)
    assert found.tolist() == found[:3].tolist() * 10 and found.max() == 2
    assert ng.modularity(graph, found, weight="w") == pytest.approx(675 / 975 - 1 / 3)
    assert ng.communities(graph, rng=1).max() == 0


def test_equal_weights_change_nothing():
    edges = np.unique(np.sort(ng.ErdosRenyi(500, c=6).sample(rng=1).edges), axis=0)
    graph = weighted(edges, [0.3] * len(edges), 500)
    assert (ng.communities(graph, weight="w", rng=1) == ng.communities(graph, rng=1)).all()


def test_the_weighted_case(data):
    source = data.parent / "cases/weighted-groups.csv"
    found = ng.communities(source, weight="weight", rng=1)
    assert (found.max(), ng.modularity(source, found, weight="weight")) == (1, 0.4375)


@pytest.mark.parametrize(("value", "message"), [(-1, "negative"), (math.nan, "missing")])
def test_a_bad_weight_is_named(value, message):
    with pytest.raises(ValueError, match=message):
        ng.communities(weighted([(0, 1), (1, 2)], [1, value]), weight="w")


@pytest.mark.parametrize("weight", [None, "w"])
def test_threads_do_not_change_the_communities(weight, on_one_and_two_threads):
    edges = ng.HolmeKim(40_000, 4, 0.5).sample(rng=1).edges
    graph = weighted(edges, np.random.default_rng(1).random(len(edges)))
    one, two = on_one_and_two_threads(lambda: ng.communities(graph, weight=weight, rng=1))
    assert (one == two).all()
