import math
from functools import partial
from itertools import combinations

import igraph
import numpy as np
import pytest
from hypothesis import given
from naive import measures as naive
from strategies import multigraphs

import netogeny as ng
from netogeny.measures import summary
from netogeny.measures.paths import diameter
from netogeny.measures.subgraphs.clustering import clustering_by_degree


def same(value):
    return pytest.approx(value, nan_ok=True, abs=1e-12)


@given(multigraphs())
def test_local_measures_match_their_definitions(case):
    graph = ng.Graph.from_edges(case[1], case[0])
    assert ng.degrees(graph).tolist() == list(map(len, naive.neighbours(*case)))
    assert ng.triangles(graph).tolist() == naive.triangles(*case)
    assert ng.core_numbers(graph).tolist() == naive.core_numbers(*case)
    assert ng.assortativity(graph) == same(naive.assortativity(*case))


@given(multigraphs(most_nodes=14, most_edges=20))
def test_components_and_distances_match_their_definitions(case):
    graph, d = ng.Graph.from_edges(case[1], case[0]), naive.distance_matrix(*case)
    giant, member = naive.largest_component(*case), ng.components(graph)
    assert np.flatnonzero(member == 0).tolist() == giant
    pairs = list(combinations(range(case[0]), 2))
    assert all((member[u] == member[v]) == (d[u][v] < math.inf) for u, v in pairs)
    lengths = [d[u][v] for u, v in combinations(giant, 2)]
    connected = [d[u][v] for u, v in pairs if d[u][v] < math.inf]
    assert ng.mean_distance(graph) == same(np.mean(lengths or math.nan))
    assert ng.mean_distance(graph, over="connected") == same(np.mean(connected or math.nan))
    assert ng.diameter(graph) == same(max(lengths, default=0 if giant else math.nan))
    if lengths:
        assert ng.distances(graph).shares == same(np.bincount(lengths) / len(lengths))


def random_pairs(n, edges, seed=1, skew=1):
    return (n * np.random.default_rng(seed).random((edges, 2)) ** skew).astype(int)


SHAPES = {
    "sparse": lambda: random_pairs(3000, 2600),
    "fragments": lambda: random_pairs(3000, 1400),
    "hubs": lambda: random_pairs(2500, 6000, skew=4),
    "dense core": lambda: np.r_[random_pairs(9000, 2000), random_pairs(80, 2000)],
    "dense": lambda: random_pairs(700, 30_000),
    "grid": lambda: igraph.Graph.Lattice([45, 40], circular=False).get_edgelist(),
    "torus": lambda: igraph.Graph.Lattice([31, 40]).get_edgelist(),
    "ring": lambda: igraph.Graph.Ring(1301).get_edgelist(),
    "path": lambda: igraph.Graph.Ring(1100, circular=False).get_edgelist(),
    "rings": lambda: (igraph.Graph.Ring(7) * 200 + igraph.Graph.Ring(600)).get_edgelist(),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_graphs_larger_than_one_batch_match_igraph(shape):
    graph = ng.Graph.from_edges(SHAPES[shape]())
    theirs = igraph.Graph(graph.n_nodes, graph.edges.tolist()).simplify()
    giant = theirs.subgraph(np.flatnonzero(ng.components(graph) == 0))
    assert giant.vcount() == max(theirs.components().sizes())
    assert ng.local_clustering(graph) == same(theirs.transitivity_local_undirected())
    assert ng.core_numbers(graph).tolist() == theirs.coreness()
    assert ng.mean_distance(graph) == pytest.approx(giant.average_path_length())
    assert ng.mean_distance(graph, over="connected") == pytest.approx(theirs.average_path_length())
    counts = np.array([count for *_, count in giant.path_length_hist().bins()])
    assert ng.distances(graph).table["share"].to_numpy() == same(counts / counts.sum())
    low, high = diameter.diameter_bounds(graph, 0)
    assert low <= ng.diameter(graph) == len(counts) <= high


def test_threads_change_nothing(on_one_and_two_threads):
    edges = random_pairs(30_000, 120_000, skew=2)

    def numbers():
        graph = ng.Graph.from_edges(edges)
        return ng.measure(graph, sources=600, rng=0).to_dict(), ng.triangles(graph).tolist()

    one, two = on_one_and_two_threads(numbers)
    assert one == two
    assert sum(one[1]) == 3 * len(igraph.Graph(edges.tolist()).simplify().list_triangles())


@pytest.mark.parametrize(("shape", "sources"), [("sparse", 64), ("grid", 32), ("hubs", 600)])
def test_sampled_mean_distance_is_unbiased_and_its_error_is_honest(shape, sources):
    graph = ng.Graph.from_edges(SHAPES[shape]())
    runs = [ng.distances(graph, sources=sources, rng=seed) for seed in range(200)]
    misses = np.array([run.mean for run in runs]) - ng.mean_distance(graph)
    errors = np.array([run.standard_error for run in runs])
    assert abs(misses.mean()) < 3.3 * misses.std() / math.sqrt(len(runs))
    assert 0.75 < errors.mean() / misses.std() < 1.3
    assert np.mean(abs(misses) < 1.96 * errors) > 0.9


@pytest.mark.parametrize("sources", [16, 32])
def test_the_error_covers_a_long_tail_that_the_sources_may_miss(sources):
    tail = np.arange(1899, 1999)
    graph = ng.Graph.from_edges(np.r_[random_pairs(1900, 8000), np.c_[tail, tail + 1]])
    runs = [ng.distances(graph, sources=sources, rng=seed) for seed in range(100)]
    exact = ng.mean_distance(graph)
    assert np.mean([abs(run.mean - exact) < 1.96 * run.standard_error for run in runs]) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_the_diameter_is_found_when_most_nodes_are_cleared_by_a_neighbour(seed, monkeypatch):
    rounds = []
    monkeypatch.setattr(diameter, "_pass_on", partial(spy, diameter._pass_on, rounds))
    for spec in ("er:n=12000,c=8", "er:n=12000,c=12", "ws:n=12000,k=6,p=0.2", "ba:n=12000,m=4"):
        graph = ng.parse_model(spec).sample(rng=seed)
        exact = ng.distances(graph).diameter
        assert ng.diameter(graph) == exact
        for work in (2e6, 1e7):
            low, high = diameter.diameter_bounds(graph, work)
            assert low <= exact <= high
    assert rounds


def spy(function, calls, *arguments):
    calls.append(function(*arguments))


def test_past_its_budget_measure_samples_and_says_so(monkeypatch):
    monkeypatch.setattr(summary, "DISTANCE_WORK", 1e4)
    graph = ng.Graph.from_edges(SHAPES["torus"]())
    found = ng.measure(graph, rng=1)
    assert abs(found.mean_distance - ng.mean_distance(graph)) < 4 * found.mean_distance_error
    assert found.diameter <= ng.diameter(graph) <= found.diameter_at_most
    assert f"{found.distance_sources} sampled sources" in repr(found)
    assert ng.measure(graph, exact=True).mean_distance_error == 0


def test_clustering_by_degree_starts_where_it_is_defined():
    table = clustering_by_degree([(0, 1), (1, 2), (2, 0), (2, 3)])
    assert table.rows() == [(2, 2, 1.0), (3, 1, pytest.approx(1 / 3))]


@pytest.mark.parametrize("seed", range(5))
def test_the_diameter_of_a_long_network_with_no_centre(seed):
    torus = ng.Geometric(2000, 7).sample(rng=seed)
    assert ng.diameter(torus) == ng.distances(torus).diameter > 24
