from collections import Counter
from itertools import permutations, product

import igraph
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import weights as naive
from scipy.stats import chisquare
from strategies import multigraphs

import netogeny as ng
from netogeny.core.errors import NotApplicableError
from netogeny.measures.registry import evaluate
from netogeny.weighted import signs
from netogeny.weighted.disparity import backbone
from netogeny.weighted.signs import balance
from netogeny.weighted.strengths import gini, has_signs, has_weights, strength_exponent, strengths
from netogeny.weighted.structure import weight_structure


def same(value):
    return pytest.approx(value, nan_ok=True, abs=1e-12)


def weighted(edges, weights, n=None, name="weight", **options):
    return ng.Graph.from_edges(edges, n, edge_attributes={name: weights}, **options)


@st.composite
def weighted_multigraphs(draw, lowest=0):
    n, edges = draw(multigraphs(most_nodes=8))
    return n, edges, [draw(st.integers(lowest, 4)) for _ in edges]


def as_igraph(n, total):
    return igraph.Graph(n, list(map(tuple, total))), [float(w) for w in total.values()]


@given(weighted_multigraphs())
def test_strengths_and_clustering_match_igraph(case):
    n, edges, weights = case
    graph = weighted(edges, weights, n, "w")
    theirs, summed = as_igraph(n, naive.summed(edges, weights))
    assert strengths(graph, weight="w") == same(theirs.strength(weights=summed))
    local = theirs.transitivity_local_undirected(weights=summed) if summed else [np.nan] * n
    assert ng.local_clustering(graph, weight="w") == same(local)


def test_real_networks_match_igraph(data):
    for name, key in ("USAir97.net", "weight"), ("Les_Miserables.gexf", "weight"):
        graph = ng.read(data / "networks" / name)
        theirs, w = igraph.Graph(graph.n_nodes, graph.edges.tolist()), graph.edge_attributes[key]
        assert strengths(graph) == pytest.approx(theirs.strength(weights=w))
        expected = theirs.transitivity_avglocal_undirected("zero", weights=w)
        assert ng.average_clustering(graph, weight=key) == pytest.approx(expected)
        assert evaluate(graph, ["weighted_clustering"]) == same({"weighted_clustering": expected})


def test_strengths_follow_direction_and_leave_out_loops():
    graph = weighted([(0, 1), (1, 0), (1, 2), (2, 2)], [1, 2, 4, 8], directed=True)
    found = [strengths(graph, mode=mode).tolist() for mode in ("out", "in", "total")]
    assert found == [[1, 6, 0], [2, 1, 4], [3, 7, 4]]


@given(weighted_multigraphs())
def test_the_backbone_matches_its_definition(case):
    n, edges, weights = case
    graph, chances = weighted(edges, weights, n, "w"), naive.disparity_chances(edges, weights)
    kept = backbone(graph, weight="w", alpha=0.3)
    found = dict(
        zip(map(frozenset, kept.edges.tolist()), kept.edge_attributes["p_value"], strict=True)
    )
    assert found == same({pair: p for pair, p in chances.items() if p < 0.3})
    share = np.mean([p < 0.05 for p in chances.values()] or np.nan)
    assert evaluate(graph, ["backbone_share"], weight="w")["backbone_share"] == same(share)


def test_a_directed_link_is_judged_among_those_sent_and_those_received():
    graph = weighted([(0, 1), (0, 2), (3, 0), (4, 0)], [99, 1, 500, 500], directed=True)
    kept = backbone(graph)
    assert (kept.directed, kept.edges.tolist()) == (True, [[0, 1]])
    assert kept.edge_attributes["p_value"] == same([0.01])


def test_the_filter_keeps_its_level_under_its_own_null():
    hubs = np.repeat(np.arange(2000), 10)
    weights = np.random.default_rng(1).exponential(size=len(hubs))
    stars = weighted(np.column_stack([hubs, 2000 + np.arange(len(hubs))]), weights)
    assert backbone(stars).n_edges / stars.n_edges == pytest.approx(0.05, abs=0.005)


def test_summaries_on_known_values():
    degree = np.array([1, 2, 2, 4, 8])
    assert strength_exponent(degree, 3.0 * degree**1.5) == same((1.5, 0))
    assert (gini(np.ones(4)), gini(np.array([0, 0, 0, 1.0]))) == (0, 0.75)
    star = weighted([(0, 1), (0, 2)], [1, 3])
    assert evaluate(star, ["disparity"]) == same({"disparity": 2 * (1 + 9) / 16})


def test_heavy_edges_at_hubs_are_found_and_random_ones_are_not():
    graph, rng = ng.HolmeKim(300, 3, 0.5).sample(rng=1), np.random.default_rng(1)
    found = weight_structure(
        weighted(graph.edges, graph.degrees[graph.edges].prod(1) ** 0.5), rng=1
    )
    assert found.finding.startswith("Hubs have heavier edges") and found.exponent > 1.3
    runs = [
        weight_structure(
            weighted(graph.edges, rng.lognormal(size=graph.n_edges)), samples=19, rng=rng
        )
        for _ in range(60)
    ]
    assert sum(set(run.table["verdict"]) != {"typical"} for run in runs) <= 7
    scatter = np.std([run.exponent for run in runs])
    assert 0.6 < np.mean([run.exponent_error for run in runs]) / scatter < 1.5


def test_shuffles_of_the_weights_have_their_exact_mean():
    edges, weights = [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)], [1, 2, 4, 8, 30]
    table = weight_structure(weighted(edges, weights), samples=2000, rng=1).table
    names = table["measure"].to_list()
    law = [list(evaluate(weighted(edges, w), names).values()) for w in permutations(weights)]
    gaps = abs(table["null_mean"].to_numpy() - np.mean(law, axis=0))
    assert (gaps <= 3.5 * np.std(law, axis=0) / 2000**0.5 + 1e-12).all()


@given(weighted_multigraphs(lowest=-4))
def test_signed_triangles_match_their_definition(case):
    n, edges, weights = case
    counts = signs._census(*signs._signed(weighted(edges, weights, n, "w"), "w"))
    expected = naive.signed_triangles(n, edges, weights)
    assert counts.tolist() == [*expected, expected[0] + expected[2]]


def test_the_shuffle_of_signs_follows_its_exact_law():
    strata, rng = np.array([2.0, 1, 2, 1, 2]), np.random.default_rng(1)
    seen = Counter(tuple(signs.shuffled_within(np.arange(5.0), strata, rng)) for _ in range(3000))
    law = {
        (a, x, b, y, c) for (a, b, c), (x, y) in product(permutations((0, 2, 4)), [(1, 3), (3, 1)])
    }
    assert seen.keys() == law and chisquare(list(seen.values())).pvalue > 1e-3


def test_negative_edges_that_merely_avoid_triangles_are_not_balance():
    graph, rng = ng.WattsStrogatz(400, 8, 0.2).sample(rng=1), np.random.default_rng(1)
    negative = rng.random(graph.n_edges) < 0.6 / (1 + signs.edge_triangles(graph)) ** 2
    found = balance(weighted(graph.edges, np.where(negative, -1, 1)), rng=1)
    assert found.p_value > 0.05 and "not clearly more balanced" in found.finding


def test_trust_ratings_are_balanced(data):
    graph = ng.read(data / "networks" / "soc-sign-bitcoinalpha.csv.gz")
    found = balance(graph, samples=19, rng=1)
    assert has_signs(graph) and not has_weights(graph)
    assert found.balanced > found.null_balanced + 0.05 and found.p_value == 0.05


@pytest.mark.parametrize(
    ("function", "weights", "error", "message"),
    [
        (weight_structure, [1, 1, 1], NotApplicableError, "no two edges differ"),
        (weight_structure, [1, -1, 2], NotApplicableError, "balance"),
        (weight_structure, [1, np.nan, 2], ValueError, "'weight' is missing .* from 1 to 2"),
        (balance, [1, 2, 3], NotApplicableError, "both signs"),
        (balance, [1, -1, 0], NotApplicableError, "needs a triangle"),
        (backbone, [1, -1, 2], ValueError, "'weight' is -1 on the edge from 1 to 2"),
    ],
)
def test_unusable_weights_are_named(function, weights, error, message):
    with pytest.raises(error, match=message):
        function(weighted([(0, 1), (1, 2), (2, 0)], weights))


def test_threads_change_nothing(on_one_and_two_threads):
    one, two = on_one_and_two_threads(lambda: weight_structure(ng.example(), rng=1).to_dict())
    assert one == two


def test_the_commands(cli, tmp_path):
    found = cli("weights", "example:les-miserables", "--seed", 1, "-o", tmp_path / "w.html")
    assert found.status == 0 and "Hubs have heavier edges" in found.out
    assert (
        "needs the edge attribute 'weight'" in cli("weights", "example:florentine-families").mistake
    )
    assert cli("backbone", "example:les-miserables", "-o", tmp_path / "b.csv").status == 0
    assert ng.read(tmp_path / "b.csv").n_edges == backbone(ng.example()).n_edges > 0
    (tmp_path / "s.csv").write_text("source,target,weight\na,b,1\nb,c,-1\nc,a,-1\n")
    assert (
        cli("balance", tmp_path / "s.csv", "--json", "-o", tmp_path / "s.html").json["balanced"]
        == 1
    )


def test_compare_takes_the_measures_of_weights():
    names = ["strength_gini", "weighted_clustering"]
    found = ng.compare(
        ng.example(), "configuration", measures=names, keep="strengths", samples=39, rng=1
    )
    assert found.table["verdict"].to_list() == [
        "higher",
        "fixed",
        "higher",
        "higher",
    ]  # By degrees, then strengths.


@pytest.mark.parametrize(("last", "counts"), [("a b", True), ("b a", False)])
def test_repeats_are_weights_but_mutual_links_are_not(tmp_path, last, counts):
    (file := tmp_path / "links.txt").write_text(f"a b\nb c\nc d\n{last}\n")
    assert has_weights(ng.read(file)) == counts


@pytest.mark.parametrize("function", [weight_structure, balance])
def test_a_network_without_weights_is_not_a_mistaken_argument(function):
    with pytest.raises(NotApplicableError, match=r"needs the edge attribute 'weight'.*has 'km'"):
        function(weighted([(0, 1), (1, 2)], [1, 2], name="km"))


def test_shares_that_add_up_to_counts_have_the_tail_of_those_counts(data):
    found = weight_structure(ng.read(data / "networks" / "netscience.gml"), samples=2, rng=1)
    assert found.tail.verdict == ng.scale_free(found.strengths.round().astype(int)).verdict
    assert found.tail.n_tail == ng.scale_free(found.strengths.round().astype(int)).n_tail
