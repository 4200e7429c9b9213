import math
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import netogeny as ng
from netogeny.nulls.lattice import lattice_distance, widening


@pytest.mark.parametrize(
    ("spec", "clustered", "short", "verdict"),
    [
        ("ws:n=1000,k=10,p=0", True, False, "not a small world"),
        ("er:n=1000,c=10", False, True, "not a small world"),
        ("ws:n=1000,k=10,p=0.1", True, True, "small world"),
        ("ws:n=1000,k=10,p=0.01", True, True, "small world"),
        ("geometric:n=300,c=20", True, False, "not a small world"),
        ("geometric:n=1000,c=10", True, False, "not a small world"),
    ],
)
def test_a_small_world_needs_both_clustering_and_short_distances(spec, clustered, short, verdict):
    world = ng.small_world(ng.parse_model(spec).sample(rng=1), samples=39, rng=1)
    assert (world.clustered, world.short, world.verdict) == (clustered, short, verdict)
    assert world.distance_range[0] < world.distance_ratio < world.distance_range[1]


def test_roads_are_none_and_conventions_disagree_on_the_power_grid(data):
    roads, grid = (
        ng.small_world(ng.read(data / "networks" / name), samples=19, rng=1)
        for name in ("euroroad.edges", "out.opsahl-powergrid")
    )
    assert (roads.verdict, grid.verdict) == ("not a small world", "borderline")
    assert "Watts and Strogatz judged, it is one" in grid.finding and "it is not" in grid.finding
    assert "<figure" in grid.to_html()


def test_conventions_disagree_where_hubs_bring_most_of_the_clustering(data):
    for graph in ng.example("karate"), ng.read(data / "networks" / "USAir97.net"):
        world = ng.small_world(graph, samples=39, rng=1)
        assert world.verdict == "borderline" and world.short and not world.clustered
        classic = nx.average_clustering(theirs := nx.Graph(graph.simple.edges.tolist()))
        assert world.clustering_over_density == pytest.approx(classic / nx.density(theirs))


def test_groups_can_explain_the_clustering():
    graph = ng.BlockModel(n=400, blocks=10, c=12, mixing=0.2).sample(rng=1)
    verdicts = [
        ng.small_world(graph, keep=keep, samples=19, rng=1).verdict
        for keep in ((), "groups", "triangles")
    ]
    assert verdicts == ["small world", "not a small world", "undefined"]


def test_the_lattice_has_the_distances_of_real_ones():
    ring = ng.WattsStrogatz(301, 6, 0).sample(rng=1)
    assert lattice_distance(301, 6, widening(ring)) == pytest.approx(ng.mean_distance(ring))
    torus = ng.mean_distance(nx.grid_2d_graph(30, 30, periodic=True))
    assert lattice_distance(900, 4, 1) == pytest.approx(torus, rel=0.07)


def test_widening_follows_only_the_edges_in_triangles():
    theirs = nx.random_geometric_graph(300, 0.1, seed=1)
    local = nx.Graph(edge for edge in theirs.edges if set(nx.common_neighbors(theirs, *edge)))
    second = sum(
        len({w for u in local[v] for w in local[u]} - {v, *theirs[v]}) for v in local.nodes
    )
    wanted = second / (2 * local.number_of_edges()) - 1
    assert 0 < wanted < 1
    assert widening(ng.Graph.from_edges(np.array(theirs.edges), n=300)) == pytest.approx(wanted)


def test_degenerate_graphs():
    clique = ng.small_world(list(combinations(range(5), 2)), samples=5)
    star = ng.small_world([(0, v) for v in range(1, 5)], samples=5)
    assert clique.sigma == 1 and math.isnan(star.sigma)
    assert {clique.verdict, star.verdict} == {"not a small world"}
    pieces = ng.Graph.from_edges([(0, 1), (1, 2), (2, 3), (4, 5), (5, 6), (6, 4)], n=8)
    assert "the same degrees" in repr(ng.small_world(pieces, samples=20, rng=0))
    heap = nx.disjoint_union_all([nx.complete_graph(4)] * 30)
    for pieces in heap, nx.caveman_graph(2, 20):
        assert "in pieces" in ng.small_world(pieces, samples=19, rng=1).undefined_because
    assert "no distances" in ng.small_world(nx.empty_graph(3), samples=2).finding


def test_too_few_samples_and_two_sides_give_no_verdict():
    graph = ng.WattsStrogatz(200, 8, 0.1).sample(rng=1)
    assert "19 samples" in ng.small_world(graph, samples=10, rng=1).undefined_because
    pairs = np.random.default_rng(1).integers(40, size=(300, 2)) + np.array([0, 40])
    assert "bipartite" in ng.small_world(pairs, samples=3, rng=1).undefined_because


def test_a_star_shows_no_rounding_and_says_why_a_ratio_is_missing():
    star = ng.small_world([(0, v) for v in range(1, 1001)], samples=99, rng=1)
    assert star.position == star.linear_position == 0
    assert "no ratio of clustering" in " ".join(repr(star).split())
