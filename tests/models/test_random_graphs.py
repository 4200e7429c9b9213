import itertools
import math
import pickle
from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from laws import assert_follows, edge_set
from naive import random_graphs as naive
from scipy import stats
from strategies import multigraphs

import netogeny as ng
from netogeny.core.primitives.draws import shuffled
from netogeny.models.rewiring.degree_sequences import havel_hakimi, is_graphical, is_rigid
from netogeny.models.rewiring.swap_chain import SwapChain
from netogeny.models.sampling import edge_set as edge_sets
from netogeny.models.sampling.pairs import link_blocks

TWO_TRIANGLES = [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)]


def draws(model, count=3000, outcome=edge_set):
    rng = np.random.default_rng(0)
    return [outcome(model.sample(rng=rng)) for _ in range(count)]


def is_simple(graph):
    return graph.simplified(directed=True) is graph


def test_gnp_follows_its_law():
    law = naive.independent_law(dict.fromkeys(naive.all_pairs(4), 0.3))
    assert_follows(law, draws(ng.ErdosRenyi(4, 0.3), 6000))


def test_a_fixed_number_of_edges_is_uniform():
    graphs = [frozenset(chosen) for chosen in combinations(naive.all_pairs(5), 2)]
    assert_follows(dict.fromkeys(graphs, 1 / 45), draws(ng.ErdosRenyi(5, edges=2)))


def test_blocks_follow_their_law():
    chances = {(2, 3): 0.7} | dict.fromkeys(product([0, 1], [2, 3, 4]), 0.2)
    rng = np.random.default_rng(0)
    blocks = np.array([(2, 4, 2, 4), (0, 2, 2, 5)]), np.array([0.7, 0.2])
    made = (link_blocks(*blocks, 0, rng) for _ in range(6000))  # Which often runs out of room.
    assert_follows(naive.independent_law(chances), [edge_set(ng.Graph(5, e)) for e in made])


def test_chung_lu_follows_its_law_and_knows_its_size():
    w = [5, 0, 2.1, 0.5, 2]
    chances = {(u, v): min(1, w[u] * w[v] / sum(w)) for u, v in naive.all_pairs(5)}
    assert_follows(naive.independent_law(chances), draws(ng.ChungLu(w), 4000))
    assert ng.ChungLu(w).expected_edges == pytest.approx(sum(chances.values()))
    assert ng.ChungLu([0, 0]).sample().n_edges == 0


def test_shuffles_are_uniform():
    rng = np.random.default_rng(0)
    orders = [tuple(shuffled(np.arange(4, dtype=np.int32), rng).tolist()) for _ in range(3000)]
    assert len(set(orders)) == 24
    assert_follows(dict.fromkeys(orders, 1 / 24), orders)


@pytest.mark.parametrize(
    ("spec", "size"),
    [
        ("er:n=5,p=0", (5, 0, 0)),
        ("er:n=5,p=1", (5, 10, 10)),
        ("er:n=5,c=4", (5, 10, 10)),
        ("er:n=1000,p=1e-20", (1000, 0, 0)),
        ("er:n=1000,p=5e-324", (1000, 0, 0)),
        ("er:n=5,edges=10", (5, 10, 10)),
        ("er:n=1,edges=0", (1, 0, 0)),
        ("configuration:degrees=2/2/2/0", (4, 3, 1)),
    ],
)
def test_extreme_parameters(cli, spec, size):
    found = cli("measure", spec, "--json").json
    assert (found["nodes"], found["edges"], found["triangles"]) == size


def test_more_pairs_than_32_bits_can_count():
    graph = ng.ErdosRenyi(100_000, 2e-5).sample(rng=1)
    assert abs(graph.n_edges - 99_999) < 1600
    assert is_simple(graph)
    assert (graph.degrees == 0).mean() == pytest.approx(0.135, abs=0.005)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("er:n=5,p=1.5", "0 <= p <= 1; got 1.5"),
        ("er:n=5,p=-0.1", "0 <= p <= 1; got -0.1"),
        ("er:n=5,p=nan", "0 <= p <= 1; got nan"),
        ("er:n=5,edges=11", "0 <= edges <= 10; got 11"),
        ("er:n=5,c=5", "0 <= c <= 4"),
        ("er:n=5,p=0.1,c=2", "one of p, c and edges"),
        ("er:n=1e9,p=0.5", "memory"),
        ("configuration:degrees=3/2/2", "3 2 2 has the odd sum 7"),
        ("configuration:degrees=3/3/1/1", "no simple graph has the degrees 3 3 1 1"),
        ("configuration:degrees=2/-1/1", "negative; got -1"),
        ("configuration:degrees=1.5/0.5", "integers"),
        ("configuration:degrees=a/b", "list of numbers"),
        ("configuration:degrees=1/1,n=5", "n goes only with a degree law"),
        ("configuration:alpha=2.5", "needs n"),
        ("configuration:n=9,alpha=2.5,kmin=3,kmax=3", "n must be even"),
        ("configuration:n=9,alpha=2.5,kmin=9", "kmin"),
        ("configuration:n=3000,alpha=1.2", "method=erased"),
        ("chung-lu:weights=1/inf", "finite"),
        ("chung-lu:n=100,c=3", "all of n, c and alpha"),
    ],
)
def test_bad_parameters_are_named(cli, spec, cause):
    with pytest.raises(ValueError, match=cause):
        ng.parse_model(spec).sample(rng=1)
    assert cause in cli("generate", spec, "--seed", 1).mistake


@pytest.mark.parametrize(
    ("edges", "count"),
    [
        (TWO_TRIANGLES, 70),
        ([(0, 1), (2, 3)], 3),
        ([(0, 1), (0, 2), (0, 4), (1, 3), (1, 5), (2, 3)], 17),
        (sorted(set(naive.all_pairs(6)) - {(0, 1), (2, 3), (4, 5)}), 15),
    ],
)
def test_swaps_are_uniform(edges, count):
    graph = ng.Graph.from_edges(edges)
    law = naive.uniform_law(edges, graph.n_nodes)
    assert len(law) == count
    assert_follows(law, draws(ng.Configuration.fit(graph)))
    assert_follows(law, draws(ng.Configuration(graph.degrees), 1000))


def test_two_triangles_are_one_graph_in_seven():
    triangles = draws(ng.Configuration.fit(TWO_TRIANGLES), 10_000, ng.transitivity)
    assert np.mean(triangles) == pytest.approx(1 / 7, abs=0.015)


@pytest.mark.parametrize(
    "arcs",
    [
        [(0, 1), (1, 2), (2, 0)],
        [(0, 1), (1, 2), (2, 0), (3, 0), (3, 1), (3, 2)],
        [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)],
        sorted(set(naive.all_pairs(4, directed=True)) - {(0, 1), (1, 2), (2, 0)}),
    ],
)
def test_directed_swaps_are_uniform_and_reverse_triangles(arcs):
    graph = ng.Graph.from_edges(arcs, directed=True)
    law = naive.uniform_law(arcs, graph.n_nodes, directed=True)
    assert_follows(law, draws(ng.Configuration.fit(graph), 2000))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(
    "edges", [[(0, 3), (0, 4), (4, 1), (5, 2)], [(0, 3), (0, 4), (1, 4), (1, 5), (2, 5)]]
)
def test_bipartite_swaps_are_uniform_and_keep_the_sides(edges, directed):
    graph = ng.Graph.from_edges(edges, directed=directed, sides=np.arange(6) > 2)
    across = [(u, v) for u, v in naive.all_pairs(6, directed) if (u > 2) != (v > 2)]
    law = naive.uniform_law(edges, 6, across, directed)
    assert_follows(law, draws(ng.Configuration.fit(graph), 1000))


@given(multigraphs(), st.booleans(), st.sampled_from(["uniform", "stubs"]))
def test_every_node_keeps_its_degrees(given, directed, method):
    graph = ng.Graph.from_edges(given[1], given[0], directed)
    simple, before = graph.simplified(directed=True), graph.edges.copy()
    sample = ng.Configuration(start=graph, method=method).sample(rng=1)
    assert sample.out_degrees.tolist() == simple.out_degrees.tolist()
    assert sample.in_degrees.tolist() == simple.in_degrees.tolist()
    assert method == "stubs" or is_simple(sample)
    assert (graph.edges == before).all()


@pytest.mark.parametrize("n", [300, 131_073])
@pytest.mark.parametrize("ordered", [False, True])
def test_the_edge_set_is_exact_when_its_buckets_overflow(monkeypatch, n, ordered):
    monkeypatch.setattr(edge_sets, "_EDGES_PER_BUCKET", 17)
    rng = np.random.default_rng(1)
    edges = ng.ErdosRenyi(n, edges=6000).sample(rng=rng).edges
    if ordered:
        edges = np.unique(rng.permuted(edges, axis=1), axis=0)
    chain = SwapChain(n, edges, ordered, rng)
    chain.run_to(len(edges))
    table, layout = chain._set
    assert table[16 * int(layout.buckets)] > 100
    old, new = (np.sort(e, 1) @ [n, 1] if not ordered else e @ [n, 1] for e in (edges, chain.edges))
    assert chain.count_present(chain.edges) == len(np.unique(new)) == len(edges)
    assert chain.count_present(edges) == np.isin(old, new).sum()


@pytest.mark.parametrize(
    "edges",
    [[(0, v) for v in range(1, 5)], naive.all_pairs(5), [(0, 1), (1, 2), (0, 2), (2, 3)], [(0, 1)]],
)
def test_a_graph_alone_with_its_degrees_comes_back(edges):
    same, mixing = ng.rewire(edges), ng.Configuration.fit(edges).mixing()
    assert edge_set(same) == set(edges)
    assert "no swap was possible" in same.provenance.notes[0]
    assert "no swap was possible" in repr(mixing)
    assert math.isnan(mixing.acceptance)


def test_graphical_and_rigid_sequences_are_those_found_by_listing_graphs():
    graphs = naive.graphs_by_degrees(5)
    for sequence in product(range(6), repeat=5):
        if sum(sequence) % 2 == 0:
            k = np.array(sequence)
            assert is_graphical(k) == (sequence in graphs)
            if sequence in graphs:
                assert is_rigid(k, k) == (graphs[sequence] == 1)
                made = ng.Graph(5, havel_hakimi(k))
                assert tuple(ng.degrees(made)) == sequence
    for sequence, count in naive.graphs_by_degrees(4, directed=True).items():
        assert is_rigid(*np.array(sequence).T) == (count == 1)


def nested(n):
    """Nearly a threshold graph: nodes near its edge can trade links, but seldom get the chance."""
    return [(u, v) for u, v in naive.all_pairs(n) if u + v < n - 8 or (u + v) // 2 == n // 2]


def test_a_slow_chain_is_run_for_longer():
    graph = ng.Graph.from_edges(nested(50))
    original, model = edge_set(graph), ng.Configuration.fit(graph)
    assert model.mixing().mixed
    assert model.mixing().swaps_per_edge > 10
    hasty = replace(model, swaps_per_edge=1)
    assert not hasty.mixing().mixed
    assert "too few to be sure of mixing" in hasty.mixing().sentence
    patient = replace(model, swaps_per_edge=3 * model.mixing().swaps_per_edge)
    short, usual, long = (
        draws(each, 40, lambda g: len(edge_set(g) & original)) for each in (hasty, model, patient)
    )
    assert stats.ttest_ind(usual, long).pvalue > 1e-3 > stats.ttest_ind(short, long).pvalue


def test_edges_between_hubs_are_given_time_to_settle():
    model = ng.Configuration.fit(ng.ChungLu(n=100, c=35, alpha=2.1).sample(rng=1))
    ten, usual, long = (
        draws(replace(model, swaps_per_edge=length), 300, ng.assortativity)
        for length in (10, None, 150)
    )
    assert stats.ttest_ind(usual, long).pvalue > 1e-2 > stats.ttest_ind(ten, long).pvalue


def test_a_sparse_graph_mixes_in_ten_swaps_an_edge():
    mixing = ng.Configuration.fit(ng.ErdosRenyi(2000, c=6).sample(rng=1)).mixing()
    assert (mixing.swaps_per_edge, mixing.mixed) == (10, True)
    assert mixing.acceptance > 0.98
    assert mixing.edges_left < 0.01
    assert "<figure" in mixing.to_html()


def test_stubs_close_a_triangle_eight_times_in_fifteen():
    simple = draws(ng.Configuration([2, 2, 2], "stubs"), outcome=is_simple)
    assert_follows({True: 8 / 15, False: 7 / 15}, simple)


def test_erasing_reports_the_edges_lost():
    graph = ng.Configuration([3, 3, 1, 1], "erased").sample(rng=1)
    lost = graph.provenance.loops_dropped + graph.provenance.repeats_merged
    assert is_simple(graph)
    assert 0 < lost == 4 - graph.n_edges


def test_an_odd_sum_is_mended_as_by_redrawing_random_nodes():
    p = 0.3  # Of degree 1, among three nodes that otherwise have degree 2.
    ones = stats.binom(3, p).pmf(range(4))
    falls = (1 - p) / (1 - p + 2 * p)
    law = {0: ones[0] + ones[1] * falls, 2: ones[2] + ones[3] + ones[1] * (1 - falls)}
    model = ng.Configuration(n=3, law=stats.bernoulli(1 - p, loc=1), method="stubs")
    assert_follows(law, draws(model, outcome=lambda g: int((g.degrees == 1).sum())))


@pytest.mark.parametrize(
    ("settings", "law"),
    [
        ({"c": 3}, stats.poisson(3)),
        ({"alpha": 2.5}, stats.zipf(2.5)),
        ({"law": stats.geom(0.3)}, stats.geom(0.3)),
    ],
)
def test_degrees_follow_their_law(settings, law):
    graph = ng.Configuration(n=5000, **settings).sample(rng=1)
    assert is_simple(graph)
    chances = dict(enumerate(law.pmf(range(12)))) | {12: law.sf(11)}
    assert_follows(chances, Counter(np.minimum(graph.degrees, 12).tolist()))


@pytest.mark.parametrize("law", [stats.norm(), stats.poisson, stats.skellam(1, 2), 3])
def test_a_law_must_give_degrees(law):
    with pytest.raises(ValueError, match="law must"):
        ng.Configuration(n=10, law=law)


@pytest.mark.parametrize("family", [ng.ErdosRenyi, ng.Configuration, ng.ChungLu])
def test_a_seed_fixes_the_sample_wherever_the_model_is_sent(family):
    model = family.fit(ng.example("les-miserables"))
    copy = pickle.loads(pickle.dumps(model))
    assert edge_set(copy.sample(rng=0)) == edge_set(model.sample(rng=0))
    assert edge_set(model.sample(rng=1)) != edge_set(model.sample(rng=0))


def test_the_rewire_command(cli, tmp_path):
    out = tmp_path / "rewired.csv"
    told = cli("rewire", "example:les-miserables", "--seed", 0, "-o", out, "--json").json
    before, after = ng.example("les-miserables"), ng.read(out)
    assert after.by_label(ng.degrees(after)) == before.by_label(ng.degrees(before))
    assert ng.transitivity(after) < 0.7 * ng.transitivity(before)
    assert "had levelled off" in told["notes"][-1]
    assert "no swap was possible" in cli("rewire", "er:n=5,p=1").err
    assert "swaps_per_edge" in cli("rewire", "er:n=5,p=1", "--swaps-per-edge=-1").mistake


def test_directed_lists_are_taken_exactly_when_some_simple_graph_has_them():
    arcs = list(itertools.permutations(range(3), 2))
    graphs = [itertools.compress(arcs, kept) for kept in itertools.product((0, 1), repeat=6)]
    possible = set()
    for edges in map(list, graphs):
        possible.add(tuple(sum(e[end] == v for e in edges) for end in (0, 1) for v in range(3)))
    for both in itertools.product(range(4), repeat=6):
        if both in possible:
            graph = ng.Configuration.of_directed(both[:3], both[3:]).start
            assert (*graph.out_degrees, *graph.in_degrees) == both
        elif sum(both[:3]) == sum(both[3:]):
            with pytest.raises(ValueError, match="no simple graph has the out-degrees"):
                ng.Configuration.of_directed(both[:3], both[3:])


def test_the_degrees_of_any_directed_graph_can_be_given_as_lists():
    rng = np.random.default_rng(1)
    for _ in range(200):
        edges = np.argwhere(rng.random((9, 9)) < rng.random((9, 1)) * rng.random(9) * 2)
        given = ng.Graph.from_edges(edges, 9, directed=True).simplified(directed=True)
        graph = ng.Configuration.of_directed(given.out_degrees, given.in_degrees).start
        assert np.array_equal(graph.out_degrees, given.out_degrees)
        assert np.array_equal(graph.in_degrees, given.in_degrees)


def test_bipartite_lists_keep_their_sides():
    graph = ng.Configuration.of_bipartite([3, 2, 1], [2, 2, 1, 1, 0]).sample(rng=1)
    assert graph.degrees.tolist() == [3, 2, 1, 2, 2, 1, 1, 0]
    assert graph.sides.tolist() == [False] * 3 + [True] * 5
    with pytest.raises(ValueError, match="equal sums; got 3 and 2"):
        ng.Configuration.of_bipartite([3], [1, 1])
    with pytest.raises(ValueError, match="no simple graph has the degrees 3 on one side"):
        ng.Configuration.of_bipartite([3], [2, 1])
