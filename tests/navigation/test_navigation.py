import math
from itertools import permutations

import numpy as np
import pytest
from naive import weights as naive

import netogeny as ng
from netogeny.measures.paths.search_graph import giant_search_graph
from netogeny.measures.registry import evaluate
from netogeny.navigation.search import navigate
from netogeny.navigation.walks import Walker


def walker_on(graph, limit=10**6):
    giant = giant_search_graph(graph)
    neighbours = [part.tolist() for part in np.split(giant.indices, giant.indptr[1:-1])]
    return Walker(giant, limit, np.random.default_rng(1)), neighbours


@pytest.mark.parametrize("spec", ["ba:n=25,m=1", "ba:n=25,m=3", "er:n=30,c=2.5"])
def test_greedy_routing_matches_its_definition(spec):
    walker, neighbours = walker_on(ng.parse_model(spec).sample(rng=1))
    places = np.random.default_rng(1).random((2, len(neighbours)))
    for source, target in permutations(range(len(neighbours)), 2):
        far = np.hypot(*(places - places[:, [target]]))
        expected = naive.downhill_steps(neighbours, source, target, far.__getitem__)
        assert walker.greedily(source, target, places) == expected


def test_a_walk_to_hubs_climbs_degrees_and_steps_back():
    # From 1, the hub 0 and its three leaves are tried before the path 5-6-7.
    graph = ng.Graph.from_edges([(0, 1), (0, 2), (0, 3), (0, 4), (1, 5), (5, 6), (6, 7)])
    number = np.argsort(giant_search_graph(graph).original).tolist()
    assert walker_on(graph)[0].to_hubs(number[1], number[7]) == 1 + 6 + 1 + 3
    assert walker_on(graph, limit=10)[0].to_hubs(number[1], number[7]) == math.inf


def test_a_random_walk_takes_its_exact_mean_time():
    walker, neighbours = walker_on(ng.example("florentine-families"))
    n, target = len(neighbours), len(neighbours) - 1
    moves = np.array([[(u in near) / len(near) for u in range(n)] for near in neighbours])
    moves[neighbours[target]] = 0
    exact = np.linalg.solve(np.eye(n) - moves, np.ones(n))[0]
    steps = [walker.at_random(0, target) for _ in range(5000)]
    assert abs(np.mean(steps) - exact) < 3.5 * np.std(steps) / 5000**0.5


def test_greedy_routing_is_shortest_on_a_grid_and_lost_when_it_is_rewired():
    places = np.argwhere(np.ones((12, 12)))
    edges = np.argwhere(np.triu(abs(places[:, None] - places).sum(axis=2) == 1))
    graph = ng.Graph.from_edges(edges, node_attributes={"X": places[:, 0], "Y": places[:, 1]})
    found = navigate(graph, pairs=100, rng=1)
    assert np.array_equal(found.steps["greedy routing"], found.steps["shortest path"])
    assert "faster by greedy routing" in found.finding
    assert found.table.equals(navigate(graph, positions=places, pairs=100, rng=1).table)


def test_longitude_wraps_around():
    ring = np.column_stack([np.arange(36), np.roll(np.arange(36), 1)])
    equator = {"longitude": np.arange(-180, 180, 10), "latitude": np.zeros(36)}
    found = navigate(ng.Graph.from_edges(ring, node_attributes=equator), pairs=50, samples=2, rng=1)
    assert np.array_equal(found.steps["greedy routing"], found.steps["shortest path"])


def test_walks_that_give_up_are_not_averaged_away():
    path = ng.Graph.from_edges(np.column_stack([np.arange(1500), np.arange(1, 1501)]))
    found = navigate(path, pairs=40, samples=2, rng=1)
    row = found.table.row(1, named=True)
    assert row["steps"] == math.inf and row["found"] < 0.5 and "over 75,050" in found.finding
    assert found.to_html() and math.isnan(evaluate(path, ["greedy_steps"])["greedy_steps"])


def test_threads_change_nothing(on_one_and_two_threads):
    one, two = on_one_and_two_threads(lambda: navigate(ng.example(), pairs=20, rng=1).to_dict())
    assert one == two


def test_the_command(cli):
    found = cli("navigate", "geometric:n=100,c=8", "--pairs", 20, "--positions", "x", "y", "--json")
    assert found.json["table"][3]["strategy"] == "greedy routing"
    assert "one of x, y" in cli("navigate", "geometric:n=50,c=8", "--positions", "a", "b").mistake
