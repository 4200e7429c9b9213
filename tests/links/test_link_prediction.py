from itertools import combinations

import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from naive import structure as naive
from strategies import multigraphs

import netogeny as ng
from netogeny.links import scores as link_scores
from netogeny.links.scores import Scorer
from netogeny.links.trial import Ranking, hide_edges, swapped_ends


def timed(edges, **details):
    return ng.Graph.from_edges(edges, times=np.arange(len(edges)), **details)


@given(multigraphs(16, 60), st.booleans(), st.integers(1, 12))
def test_scores_and_best_pairs_match_the_definitions(case, bipartite, count):
    n, edges = case
    edges = [(u, v) for u, v in edges if not bipartite or (u + v) % 2]
    graph = ng.Graph.from_edges(edges, n, sides=np.arange(n) % 2 if bipartite else None).simple
    assume(graph.n_edges)
    scorer = Scorer(graph, graph.edges, np.random.default_rng(1))
    near, side = naive.neighbours(n, scorer.graph.edges.tolist()), scorer.node % 2
    pairs = [(u, v) for u, v in combinations(range(n), 2) if v not in near[u]]
    pairs = [(u, v) for u, v in pairs if not bipartite or side[u] != side[v]]
    assume(pairs)
    block = scorer._blocks.block.tolist()
    wanted = np.array([naive.link_scores(near, block, *pair, bipartite) for pair in pairs]).T
    assert scorer.scores(np.array(pairs)) == pytest.approx(wanted)
    for method, scores in enumerate(wanted[: link_scores.DISTANCE]):
        best = scorer.best(method, count)
        assert best.scores.tolist() == pytest.approx(sorted(scores[scores > 0])[::-1][:count])
        places = [pairs.index(tuple(sorted(pair))) for pair in best.pairs.tolist()]
        assert len(set(places)) == len(places) and scores[places] == pytest.approx(best.scores)


@given(*[st.lists(st.integers(0, 5), min_size=1, max_size=20)] * 2)
def test_auc_counts_ties_as_half(hidden, others):
    ranking = Ranking.of(np.array(hidden), np.array(others))
    assert [ranking.auc, ranking.others.mean()] == pytest.approx([naive.auc(hidden, others)] * 2)


def test_a_small_network_is_scored_exactly():
    edges = np.random.default_rng(1).permutation(ng.HolmeKim(60, 4, 0.8).sample(rng=1).edges)
    found, cut = ng.predict_links(timed(edges), holdout=0.125, rng=1), 196
    near, later = (naive.neighbours(60, part.tolist()) for part in (edges[:cut], edges[cut:]))
    pairs = [
        (u, v) for u, v in combinations(range(60), 2) if near[u] and near[v] and v not in near[u]
    ]
    shared = [[len(near[u] & near[v]) for u, v in pairs if (v in later[u]) == t] for t in (1, 0)]
    assert found.exact_auc and found.chance_precision == len(shared[0]) / len(pairs)
    assert found.table["auc"][1] == pytest.approx(naive.auc(*shared))
    areas = [np.trapezoid(y, x) for x, y in found.curves.values()]
    assert areas == pytest.approx(found.table["auc"].to_list())


def test_nothing_predicts_a_random_graph():
    found = ng.predict_links(ng.ErdosRenyi(2000, c=10).sample(rng=1), rng=1)
    assert found.best is None and found.table["precision"].max() <= 0.02
    assert (abs(found.table["auc"] - 0.5) < 3 * found.table["auc_error"]).all()


def test_unequal_degrees_are_no_mechanism():
    start = ng.BarabasiAlbert(2000, 4, offset=-3).sample(rng=1)
    found = [ng.predict_links(ng.rewire(start, rng=seed), missing=0, rng=9) for seed in range(8)]
    assert [one.best for one in found] == [None] * 8
    assert min(one.table["auc"][0] for one in found) > 0.7
    means = np.mean([one.table["matched_auc"] for one in found], axis=0)
    assert means == pytest.approx(0.5, abs=0.01)
    assert "no evidence of preferential attachment" in found[0].finding


@pytest.mark.parametrize("sides", [None, np.arange(60) % 2])
def test_matched_pairs_are_unlinked_and_have_the_ends_of_their_edges(sides):
    rng = np.random.default_rng(1)
    edges = rng.permutation([pair for pair in combinations(range(60), 2) if sum(pair) % 2])[:300]
    kept, hidden = (ng.Graph.from_edges(part, 60, sides=sides) for part in (edges[31:], edges[:31]))
    used, pairs = swapped_ends(hidden.edges, kept, hidden, 500, rng)
    assert len(used) > 100 and sorted(hidden.edges[used].ravel()) == sorted(pairs.ravel())
    assert not set(map(frozenset, pairs.tolist())) & set(map(frozenset, edges.tolist()))
    assert (pairs[:, 0] != pairs[:, 1]).all() and (sides is None or (pairs.sum(axis=1) % 2).all())


def test_edges_that_all_touch_one_hub_have_no_matched_pairs():
    ring = [(v, (v + 1) % 50) for v in range(50)]
    found = ng.predict_links(timed(ring + [(0, v) for v in range(10, 20)]), holdout=1 / 6, rng=1)
    assert found.best is None and "too few unlinked pairs have their degrees" in found.finding


def test_neither_hidden_edges_nor_the_order_of_nodes_leak():
    # Every score ties on a ring, and the hidden chords join the first nodes.
    ring = [(v * 7 % 300, (v + 1) * 7 % 300) for v in range(300)]
    chords = [(u, v) for u, v in combinations(range(7), 2)]
    found = ng.predict_links(timed(ring + chords), holdout=21 / 321, rng=1)
    assert found.hidden == 21 and found.best is None and found.table["precision"].max() < 0.1


@pytest.mark.parametrize(
    ("spec", "winners"),
    [
        ("geometric:n=1000,c=12", {"common neighbours", "Adamic-Adar"}),
        ("ws:n=500,k=8,p=0.1", {"common neighbours", "Adamic-Adar"}),
        ("sbm:n=2000,blocks=5,c=14,mixing=0.1", {"block model"}),
    ],
)
def test_the_mechanism_wins(cli, spec, winners):
    found = cli("links", spec, "--seed", 1, "--json").json
    assert found["best"] in winners


def test_nearness_is_not_credited_to_blocks():
    torus = nx.grid_2d_graph(25, 25, periodic=True)
    assert ng.predict_links(torus, rng=1).best == "shortest path"
    rings = (nx.watts_strogatz_graph(500, 8, 0.2, seed) for seed in range(20))
    assert "block model" not in {ng.predict_links(ring, missing=0, rng=1).best for ring in rings}


def test_the_latest_edges_are_hidden_and_one_moment_is_never_split():
    graph, rng = ng.ErdosRenyi(50, edges=200).sample(rng=1), np.random.default_rng(1)
    graph = ng.Graph(50, rng.permutation(graph.edges))
    daily = ng.Graph(50, graph.edges, times=np.arange(200) // 35)
    assert hide_edges(daily, 0.1, None, rng).hidden.tolist() == graph.edges[175:].tolist()
    assert hide_edges(ng.Graph(50, graph.edges, times=[3] * 200), 0.1, None, rng).split == "random"
    grown = ng.predict_links(timed(ng.BarabasiAlbert(300, 3).sample(rng=1).edges), rng=1)
    assert grown.split == "random" and "times of the edges were not used" in grown.method
    with pytest.raises(ValueError, match="times"):
        ng.predict_links(graph, split="latest")


def test_the_missing_link_is_named(cli, tmp_path):
    cliques = [(f"{c}{u}", f"{c}{v}") for c in "abcd" for u, v in combinations(range(8), 2)]
    source, saved = tmp_path / "edges.csv", tmp_path / "missing.csv"
    source.write_text("source,target\n" + "".join(f"{u},{v}\n" for u, v in cliques[1:]))
    found = cli("links", source, "--seed", 1, "--json", "--save-missing", saved).json
    assert [{row["source"], row["target"]} for row in found["missing"]] == [{"a0", "a1"}]
    assert pl.read_csv(saved).to_dicts() == found["missing"]


def test_bipartite_links_cross_the_sides():
    rng = np.random.default_rng(1)
    ends = rng.integers(15, size=(900, 2)) + 15 * rng.integers(10, size=(900, 1)) + [0, 150]
    found = ng.predict_links(ng.Graph.from_edges(ends, 300, sides=np.arange(300) >= 150), rng=1)
    assert found.table.row(1, named=True)["auc"] > 0.9
    assert found.missing["source"].max() < 150 <= found.missing["target"].min()


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(link_scores, "_SEARCH_STEPS", 1)
    rim = np.arange(1, 2001)
    wheel = np.concatenate([np.c_[0 * rim, rim], np.c_[rim, np.roll(rim, 1)]])
    found = ng.predict_links(wheel, rng=1)
    assert found.table["exact_top"].to_list() == [True, False, False, True, False]
    assert "hubs only" in found.method
