"""The probes against NetworkX, and the neural networks' gradients against differences."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netogeny as ng
from netogeny.ingredients import probes
from netogeny.ingredients.features import MAIN, features, in_own_units, in_tolerances
from netogeny.ingredients.perceptron import trained_network
from netogeny.ingredients.space import AXES, ORIGIN, recipe_at
from netogeny.structure.detours import detours
from netogeny.structure.sides import split_in_two


@st.composite
def connected(draw):
    n = draw(st.integers(3, 40))
    further = draw(st.integers(0, min(2 * n, (n - 1) * (n - 2) // 2)))
    model = ng.Recipe(n, 2 * (n - 1 + further) / n, ageing=draw(st.sampled_from([0, 20])))
    graph = model.sample(rng=draw(st.integers(0, 99)))
    return graph, nx.Graph(graph.edges.tolist())


@given(connected())
def test_detours_are_the_shortest_paths_without_the_edge(pair):
    graph, theirs = pair
    pairs = list(combinations(range(min(graph.n_nodes, 6)), 2)) + graph.edges.tolist()
    for (u, v), length, shared in zip(pairs, *detours(graph, pairs, 12, 4000), strict=True):
        rest = nx.restricted_view(theirs, [], [(u, v)])
        if nx.has_path(rest, u, v):
            distance = nx.shortest_path_length(rest, u, v)
            assert length == (distance if distance < 12 else -12)
        else:  # A search that is still going at the limit cannot know that it is on a bridge.
            assert length in (0, -12)
        assert shared == len(nx.common_neighbors(theirs, u, v))


@given(connected())
def test_twins_are_the_unlinked_nodes_with_the_most_similar_neighbours(pair):
    graph, theirs = pair
    nodes = np.flatnonzero(graph.degrees > 1)
    found, tally = np.empty((len(nodes), 3)), np.zeros(graph.n_nodes, np.int64)
    assert probes.twins(*graph.adjacency, nodes, 10**9, tally, found) == len(nodes)
    for v, row in zip(nodes.tolist(), found, strict=True):
        own = set(theirs[v])
        others = [set(theirs[w]) for w in nx.non_neighbors(theirs, v)]
        shared = [len(own & other) for other in others]
        jaccard = [len(own & other) / len(own | other) for other in others if len(own & other) > 1]
        walks = sum(theirs.degree(u) - 1 for u in own)
        covered = (max([1, *shared]) - 1) / (len(own) - 1)
        new = np.count_nonzero(shared) / max(walks, 1)
        assert row == pytest.approx([max(jaccard, default=0), covered, new])


@given(connected())
def test_neighbour_sums_match_their_definition(pair):
    graph, theirs = pair
    value, community = np.sqrt(np.arange(graph.n_nodes)), np.arange(graph.n_nodes, dtype="i4") % 3
    found = np.zeros((3, graph.n_nodes))
    probes.neighbour_sums(*graph.adjacency, value, community, np.zeros(3, np.int32), found)
    for v in theirs:
        away = np.bincount([community[u] for u in theirs[v]], minlength=3)
        away[community[v]] = 0
        wanted = [value[list(theirs[v])].sum(), away.sum(), away @ (away - 1) / 2]
        assert found[:, v] == pytest.approx(wanted)


def test_two_sides_are_found_through_noise():
    graph = ng.Recipe(500, 8, sides=1).sample(rng=1)
    truth = 2.0 * graph.sides - 1
    lean = np.where(np.random.default_rng(1).random(500) < 0.25, -truth, truth)
    split_in_two(*graph.adjacency, lean)
    assert (np.sign(lean) == truth).all()


def test_the_main_features_are_those_of_networkx():
    theirs = nx.les_miserables_graph()
    k = np.array([degree for _, degree in theirs.degree])
    main = in_own_units(features(ng.as_graph(theirs), np.random.default_rng(1))[: len(MAIN)])
    gini = np.abs(k[:, None] - k).mean() / 2 / k.mean()
    wanted = [k.std(), gini, k.max(), np.mean(k == 1), nx.transitivity(theirs)]
    wanted += [nx.average_clustering(theirs), nx.degree_assortativity_coefficient(theirs)]
    wanted += [pytest.approx(0.56, abs=0.01), nx.average_shortest_path_length(theirs)]
    assert main[7] == wanted.pop(7)
    assert np.delete(main, 7) == pytest.approx(wanted)


@pytest.mark.parametrize("value", [0.01, 0.5, 30])
def test_a_tolerance_is_the_factor_or_the_amount_whichever_is_more(value):
    wider = np.array([max(value * f.factor, value + f.amount) for f in MAIN.values()])
    gaps = in_tolerances(wider) - in_tolerances(np.full(len(MAIN), value))
    assert gaps == pytest.approx(1, abs=0.1)


def test_the_emulator_s_gradient_is_its_slope():
    net, rng = trained_network("emulator"), np.random.default_rng(1)
    inputs = rng.normal(size=(1, len(net.layers[0]) - 1))
    values, slopes = net.forward(inputs)
    mix, steps = rng.normal(size=values[-1].shape), 0.01 * np.eye(inputs.size)
    differences = (net(inputs + steps) - net(inputs - steps)) @ mix[0] / 0.02
    assert net.backward(slopes, mix)[0][0] == pytest.approx(differences, abs=0.02)


def test_the_origin_has_no_ingredients():
    point = ORIGIN.copy()
    assert recipe_at(point, 100, 300) == ng.Recipe(100, 6)


@given(st.lists(st.sampled_from([0, 0.5, 1]), min_size=len(AXES), max_size=len(AXES)), st.data())
def test_every_point_is_a_recipe_whose_features_are_defined(point, data):
    n = data.draw(st.integers(20, 60))
    edges = data.draw(st.integers(n - 1, int(0.4 * n * (n - 1))))
    graph = recipe_at(np.array(point), n, edges).sample(rng=1)
    assert graph.n_edges == edges
    assert np.isfinite(features(graph, np.random.default_rng(1))).all()
