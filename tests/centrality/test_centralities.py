import json

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import multigraphs

import netogeny as ng
from netogeny.centrality.brokerage import betweenness, edge_betweenness
from netogeny.centrality.nearness import closeness, harmonic_centrality
from netogeny.centrality.spectral import eigenvector_centrality, pagerank
from netogeny.core.errors import NotApplicableError, TooLargeError

BY_PATHS = [betweenness, edge_betweenness, closeness, harmonic_centrality]


@st.composite
def weighted(draw, least):
    """A multigraph with few distinct weights, so that paths tie."""
    n, edges = draw(multigraphs(most_nodes=40, most_edges=70))
    weights = draw(st.lists(st.integers(least, 3), min_size=len(edges), max_size=len(edges)))
    return ng.Graph.from_edges(edges, n, draw(st.booleans()), edge_attributes={"w": weights})


def merged(graph, merge):
    G = nx.empty_graph(graph.n_nodes, nx.DiGraph if graph.directed else None)
    for (u, v), w in zip(graph.edges.tolist(), graph.edge_attributes["w"].tolist(), strict=True):
        if u != v:
            G.add_edge(u, v, w=merge([w, G[u][v]["w"]]) if G.has_edge(u, v) else w)
    return G


def assert_equal(ours, theirs, **tolerance):
    assert ours.tolist() == pytest.approx([theirs[v] for v in range(len(theirs))], **tolerance)


def lattice(side):
    node = np.arange(side * side).reshape(side, side)
    ends = [(node[:-1], node[1:]), (node[:, :-1], node[:, 1:])]
    return ng.Graph.from_edges(np.vstack([np.column_stack([a.flat, b.flat]) for a, b in ends]))


@pytest.mark.parametrize("weight", [None, "w"])
@given(graph=weighted(least=1))
def test_betweenness_is_that_of_networkx(graph, weight):
    G = merged(graph, min)
    assert_equal(betweenness(graph, weight), nx.betweenness_centrality(G, None, False, weight))
    links = dict.fromkeys(G.edges, 0)
    for (u, v), value in zip(graph.edges.tolist(), edge_betweenness(graph, weight), strict=True):
        if u == v:
            assert value == 0
        else:
            links[(u, v) if (u, v) in links else (v, u)] += value
    assert links == pytest.approx(nx.edge_betweenness_centrality(G, None, False, weight))


@pytest.mark.parametrize("weight", [None, "w"])
@given(graph=weighted(least=0))
def test_closeness_and_distances_are_those_of_networkx(graph, weight):
    G = merged(graph, min)
    assert_equal(closeness(graph, weight), nx.closeness_centrality(G, distance=weight))
    assert_equal(harmonic_centrality(graph, weight), nx.harmonic_centrality(G, distance=weight))
    rows = dict(nx.shortest_path_length(G, weight=weight))
    pairs = [(u, d) for u, row in rows.items() for v, d in row.items() if u != v]
    options = {"weight": weight, "directed": True}
    if not pairs:
        assert np.isnan(ng.mean_distance(graph, **options))
        return
    mean = ng.mean_distance(graph, over="connected", **options)
    assert mean == pytest.approx(np.mean([d for _, d in pairs]))
    inside = np.array([d for u, d in pairs if ng.components(graph)[u] == 0])
    found = ng.distances(graph, **options)
    assert found.mean == pytest.approx(inside.mean()) == ng.mean_distance(graph, **options)
    assert found.diameter == inside.max() == ng.diameter(graph, **options)
    bins = np.bincount(np.ceil(inside / found.step).astype(int))
    assert found.shares == pytest.approx(bins / len(inside))


@pytest.mark.parametrize("weight", [None, "w"])
@given(graph=weighted(least=0), damping=st.sampled_from([0, 0.5, 0.85, 0.99]))
def test_pagerank_solves_its_equation(graph, weight, damping):
    if not (n := graph.n_nodes):
        assert pagerank(graph, weight).shape == (0,)
        return
    walk = nx.google_matrix(merged(graph, sum), damping, weight=weight)
    exact = np.linalg.solve(np.eye(n) - walk.T + 1, np.ones(n))
    assert pagerank(graph, weight, damping=damping) == pytest.approx(exact, rel=1e-7)


@pytest.mark.parametrize("weight", [None, "w"])
@given(graph=weighted(least=0))
def test_the_eigenvector_is_the_limit_from_equal_scores(graph, weight):
    links = nx.to_numpy_array(merged(graph, sum).to_undirected(), weight=weight)
    simple = ng.Graph.from_edges(pairs := np.argwhere(np.triu(links)), graph.n_nodes)
    ours = eigenvector_centrality(simple.with_attributes(edges={"w": links[*pairs.T]}), weight)
    if not links.any():
        assert np.isnan(ours).all()
        return
    values, vectors = np.linalg.eigh(links)
    leading = vectors[:, values > values[-1] - 1e-9]
    limit = leading @ leading.sum(axis=0)
    assert ours == pytest.approx(limit / np.linalg.norm(limit), abs=1e-7)


def test_a_directed_eigenvector_needs_a_cycle_that_leads():
    assert np.isnan(eigenvector_centrality(ng.Graph.from_edges([(0, 1), (1, 2)], 3, True))).all()
    cycle = ng.Graph.from_edges([(0, 1), (1, 2), (2, 0), (3, 0), (2, 4)], directed=True)
    assert eigenvector_centrality(cycle) == pytest.approx([0.5, 0.5, 0.5, 0, 0.5])
    two = ng.Graph.from_edges([(0, 1), (1, 0), (1, 2), (2, 3), (3, 2)], directed=True)
    with pytest.raises(NotApplicableError, match="did not settle"):
        eigenvector_centrality(two)


@pytest.mark.parametrize("name", ["euroroad.edges", "polblogs.gml.gz", "netscience.gml"])
@pytest.mark.parametrize("weight", [None, "w"])
def test_real_networks_agree_with_igraph(data, name, weight):
    graph = ng.read(data / "networks" / name, directed=name.startswith("polblogs"))
    graph = graph.simplified(directed=True)
    values = np.random.default_rng(1).integers(1, 20, graph.n_edges) / 10
    graph, G = graph.with_attributes(edges={"w": values}), graph.to_igraph()
    weights = values.tolist() if weight else None
    harmonic = G.harmonic_centrality(weights=weights, mode="in", normalized=False)
    assert betweenness(graph, weight) == pytest.approx(G.betweenness(weights=weights))
    assert edge_betweenness(graph, weight) == pytest.approx(G.edge_betweenness(weights=weights))
    assert harmonic_centrality(graph, weight) == pytest.approx(harmonic)
    assert pagerank(graph, weight) == pytest.approx(G.pagerank(weights=weights))
    mean = ng.mean_distance(graph, over="connected", weight=weight, directed=True)
    assert mean == pytest.approx(G.average_path_length(weights=weights))
    G = nx.from_scipy_sparse_array(graph.to_scipy(weight="w"), create_using=nx.DiGraph)
    if name != "netscience.gml":  # There, NetworkX's iteration takes too long.
        theirs = nx.eigenvector_centrality(G, 10**4, 1e-12, weight=weight and "weight")
        assert_equal(eigenvector_centrality(graph, weight), theirs, abs=1e-6)


def test_the_broker_between_two_cliques(data):
    cases = data.parent / "cases"
    known = json.loads((cases / "expected.json").read_text())["betweenness.csv"]
    graph = ng.read(cases / "betweenness.csv")
    values = betweenness(graph)
    assert str(graph.names[values.argmax()]) == known["top_node"]
    assert values.max() == known["unnormalised_betweenness"]


@pytest.mark.parametrize("function", BY_PATHS)
def test_a_strength_is_the_reciprocal_of_a_length(function):
    edges = [(0, 1), (1, 0), (1, 2), (2, 3), (3, 0), (0, 2)]
    strong = ng.Graph.from_edges(edges, edge_attributes={"s": [1, 3, 2, 1, 5, 0]})
    long = ng.Graph.from_edges(edges[:5], edge_attributes={"l": [0.25, 0.25, 0.5, 1, 0.2]})
    expected = function(long, "l").tolist() + [0] * (function is edge_betweenness)
    assert function(strong, strength="s") == pytest.approx(expected)
    assert ng.mean_distance(strong, strength="s") == ng.mean_distance(long, weight="l")
    with pytest.raises(ValueError, match="not both"):
        function(strong, "s", strength="s")


@pytest.mark.parametrize("function", [*BY_PATHS, pagerank, eigenvector_centrality])
def test_direction_can_be_ignored(function):
    edges = [(0, 1), (1, 2), (2, 0), (2, 3)]
    arrows = ng.Graph.from_edges(edges, directed=True)
    assert function(arrows, directed=False) == pytest.approx(function(edges))
    assert function(arrows) != pytest.approx(function(edges))


@pytest.mark.parametrize("function", [*BY_PATHS, pagerank, ng.mean_distance, ng.diameter])
@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("km", -1, "'km' is -1"), ("km", np.nan, "NaN"), ("miles", 1, "attribute 'miles'")],
)
def test_a_bad_weight_is_named(function, name, value, message):
    graph = ng.Graph.from_edges([(0, 1), (1, 2)], edge_attributes={"km": [1, value]})
    with pytest.raises(ValueError, match=message):
        function(graph, weight=name)


def test_betweenness_ties_up_to_rounding_and_refuses_what_rounding_loses():
    def triangle(*lengths):
        return ng.Graph.from_edges([(0, 1), (1, 2), (0, 2)], edge_attributes={"l": lengths})

    assert betweenness(triangle(0.1, 0.2, 0.3), "l").tolist() == [0, 0.5, 0]
    with pytest.raises(ValueError, match="from 1 to 2 has length 0"):
        betweenness(triangle(1, 0, 3), "l")
    with pytest.raises(ValueError, match="rounding loses"):
        betweenness(triangle(1, 1e-20, 3), "l")


def test_more_paths_than_a_float_holds():
    def diamonds(count):
        ends = [(0, 1), (0, 2), (1, 3), (2, 3)]
        return [(3 * i + a, 3 * i + b) for i in range(count) for a, b in ends]

    # Between the ends there are 2^1200 paths. The middle node parts 1,800 nodes from 1,800, and
    # has half of the paths across the diamond on each side.
    assert betweenness(diamonds(1200))[1800] == pytest.approx(1800**2 + 1)
    with pytest.raises(TooLargeError, match="shortest paths"):
        betweenness(diamonds(2100))


@pytest.fixture(scope="module", params=[False, True])
def patchy(request):
    """A network with hanging trees and small components."""
    edges = ng.ErdosRenyi(1500, c=4 if request.param else 2.5).sample(rng=1).edges.copy()
    rng = np.random.default_rng(2)
    edges = rng.permuted(edges, axis=1)
    lengths = {"l": rng.uniform(1, 3, len(edges))}
    return ng.Graph.from_edges(edges, 1500, request.param, edge_attributes=lengths)


@pytest.mark.parametrize("function", BY_PATHS)
@pytest.mark.parametrize("weight", [None, "l"])
def test_estimates_centre_on_the_truth_and_know_their_error(patchy, function, weight):
    exact, none = function(patchy, weight, return_error=True)
    runs = [function(patchy, weight, sources=200, return_error=True, rng=s) for s in range(25)]
    values, errors = np.array(runs).transpose(1, 0, 2)
    assert not none.any()
    assert values.mean() == pytest.approx(exact.mean(), rel=0.03)
    assert np.sqrt(((values - exact) ** 2).mean() / (errors**2).mean()) == pytest.approx(1, abs=0.2)
    small = ng.components(patchy) > 0
    small = small[patchy.edges[:, 0]] if function is edge_betweenness else small
    assert values[0, small] == pytest.approx(exact[small])


def test_a_sampled_mean_distance_knows_its_error(patchy):
    options = {"weight": "l", "directed": True}
    runs = [ng.distances(patchy, sources=64, rng=seed, **options) for seed in range(40)]
    z = [(run.mean - ng.mean_distance(patchy, **options)) / run.standard_error for run in runs[:1]]
    spread = np.std([run.mean for run in runs]) / np.mean([run.standard_error for run in runs])
    assert abs(z[0]) < 3 and 0.7 < spread < 1.4


@pytest.mark.parametrize("function", BY_PATHS)
def test_threads_do_not_change_a_bit(function, on_one_and_two_threads):
    one, two = on_one_and_two_threads(lambda: function(lattice(60)))
    assert (one == two).all()


def test_eigenvector_centrality_when_the_basis_runs_out_before_the_first_check():
    for seed in range(60):
        graph = ng.ErdosRenyi(15, p=0.6).sample(rng=seed)
        exact = abs(np.linalg.eigh(graph.to_scipy().toarray())[1][:, -1])
        assert ng.eigenvector_centrality(graph) == pytest.approx(exact, abs=1e-7)


@pytest.mark.parametrize("function", [betweenness, edge_betweenness])
def test_sources_that_share_nothing_are_searched_alone_with_the_same_answer(function, monkeypatch):
    answers = []
    for levels in 0, 32:
        monkeypatch.setattr("netogeny.centrality.brokerage._MOST_LEVELS", levels)
        answers.append(np.array(function(lattice(12), sources=50, return_error=True, rng=1)))
    assert answers[0] == pytest.approx(answers[1])


def test_lanczos_vectors_that_were_not_kept_are_made_again(monkeypatch):
    graph = ng.WattsStrogatz(300, 4, 0.05).sample(rng=1)
    exact = abs(np.linalg.eigh(graph.to_scipy().toarray())[1][:, -1])
    for kept in 2, 3, 10, 256:
        monkeypatch.setattr("netogeny.centrality.spectral._MOST_KEPT", kept)
        assert eigenvector_centrality(graph) == pytest.approx(exact, abs=1e-7)


@pytest.mark.parametrize("spec", ["ws:n=900,k=2,p=0", "ws:n=900,k=4,p=0.02", "ba:n=900,m=2"])
@pytest.mark.parametrize("spread", [0, 1])
def test_bounds_find_the_diameter_by_length(spec, spread):
    graph = ng.parse_model(spec).sample(rng=1)
    lengths = np.random.default_rng(1).lognormal(0, spread, graph.n_edges)
    longest = graph.to_igraph().diameter(weights=lengths.tolist())
    graph = graph.with_attributes(edges={"km": lengths})
    assert ng.diameter(graph, weight="km") == pytest.approx(longest, rel=1e-12)


def test_short_rows_of_bits_count_what_full_ones_do(monkeypatch):
    graph, answers = ng.BarabasiAlbert(2000, 2).sample(rng=1), []
    for nodes in 0, 10**9:
        monkeypatch.setattr("netogeny.measures.paths.search._NODES_IN_CACHE", nodes)
        found = ng.distances(graph, sources=128, rng=1)
        answers.append([found.mean, *found.shares, *closeness(graph, sources=70, rng=1)])
    assert answers[0] == answers[1]
