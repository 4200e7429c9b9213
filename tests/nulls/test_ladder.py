"""The ladder of nulls, weights and direction, in `rewire`, `compare` and the motif test."""

import math
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netogeny as ng
from netogeny.core.errors import NotApplicableError
from netogeny.measures import registry
from netogeny.nulls.ladder import lowest_rungs

TOP = ["mixing", "triangles", "groups"]
STAR = [(0, leaf) for leaf in range(1, 5)]


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_measures", registry.registered_measures())


@pytest.fixture(scope="module")
def novel():
    return ng.example("les-miserables")


@pytest.fixture(scope="module")
def friends():
    """A random directed network in which half of the links are mutual."""
    edges = ng.ErdosRenyi(150, c=8).sample(rng=1).edges
    turned = np.random.default_rng(1).random(len(edges)) < 0.5
    edges = np.where(turned[:, None], edges[:, ::-1], edges)
    return ng.Graph.from_edges(np.vstack([edges, edges[::2, ::-1]]), directed=True)


def totals(graph, values):
    """The sums of one value an edge at each node: out and in if directed, or else together."""
    sent, received = (np.bincount(ends, values, graph.n_nodes) for ends in graph.edges.T)
    return np.array([sent, received]) if graph.directed else sent + received


def pairs_of(graph, label):
    pairs = np.asarray(label)[graph.edges]
    return sorted(map(tuple, (pairs if graph.directed else np.sort(pairs)).tolist()))


def mutual_degrees(graph):
    arcs = set(map(tuple, graph.edges.tolist()))
    return totals(graph, [(v, u) in arcs for u, v in graph.edges.tolist()])


@given(
    n=st.integers(0, 9),
    kind=st.sampled_from(["plain", "directed", "bipartite", "both"]),
    keep=st.sets(st.sampled_from(["mutual", "strengths", *TOP]), min_size=1),
    seed=st.integers(0, 99),
)
def test_every_combination_keeps_what_it_names(n, kind, keep, seed):
    rng, sides = np.random.default_rng(seed), np.arange(n) % 2 == 1
    edges = rng.integers(max(n, 1), size=(rng.integers(3 * n + 1), 2))
    sides = sides if kind in ("bipartite", "both") else None
    edges = edges if sides is None else edges[sides[edges[:, 0]] != sides[edges[:, 1]]]
    graph = ng.Graph(n, edges, directed=kind in ("directed", "both"), sides=sides)
    graph = graph.simplified(directed=True)
    weights = rng.integers(0, 4, graph.n_edges) / rng.choice([1, 3])
    graph, groups = graph.with_attributes(edges={"weight": weights}), np.arange(n) // 4
    null = ng.rewire(graph, keep=keep, groups=groups if "groups" in keep else None, rng=seed)
    assert null.simplified(directed=True).n_edges == graph.n_edges
    assert np.array_equal(totals(null, None), totals(graph, None))
    assert np.array_equal(mutual_degrees(null), mutual_degrees(graph)) or not graph.directed
    for word, label in ("mixing", ng.degrees(graph)), ("groups", groups):
        assert word not in keep or pairs_of(null, label) == pairs_of(graph, label)
    theirs = null.edge_attributes.get("weight", np.empty(0))
    if "strengths" in keep:
        assert np.allclose(totals(null, theirs), totals(graph, weights))
        assert (theirs >= 0).all()
    else:
        assert sorted(theirs) == sorted(weights)


def test_triangles_are_kept_on_average_while_the_edges_change():
    graph = ng.HolmeKim(1000, 3, 0.5).sample(rng=1)
    null = ng.Configuration(start=graph, keep="triangles")
    samples = [null.sample(rng=seed) for seed in range(5)]
    for measure in ng.transitivity, ng.average_clustering:
        assert np.mean([measure(s) for s in samples]) == pytest.approx(measure(graph), rel=0.03)
    assert null.mixing().shares_left[-1] < 0.5


def test_a_sample_says_what_share_of_the_real_edges_it_holds(novel, cli):
    null = ng.rewire(novel, keep=TOP, rng=1)
    held = len(set(pairs_of(null, range(77))) & set(pairs_of(novel, range(77)))) / novel.n_edges
    assert f"holds {held:.0%} of the original edges" in null.provenance.notes[-1]
    assert "of the real edges" in cli("rewire", "example:karate", "--keep", *TOP).err


def test_cliques_that_swaps_cannot_break_are_not_called_mixed():
    cliques = [
        pair for first in range(0, 200, 8) for pair in combinations(range(first, first + 8), 2)
    ]
    assert not ng.Configuration(start=cliques, keep="triangles").mixing().mixed


def test_weights_are_summed_over_repeats_and_an_edges_attributes_stay_together():
    attributes = {"km": [1, 2, 4, 8], "twice": [2, 4, 8, 16]}
    graph = ng.Graph.from_edges([(0, 1), (2, 3), (4, 5), (1, 0)], edge_attributes=attributes)
    assert sorted(ng.rewire(graph, weight="km", rng=1).edge_attributes["km"]) == [2, 4, 9]
    null = ng.rewire(graph, rng=1).edge_attributes
    assert (null["twice"] == 2 * null["km"]).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"keep": "triangle"}, "did you mean 'triangles'"),
        ({"keep": "strengths"}, "no edge attribute 'weight'"),
        ({"keep": "strengths", "weight": "sign"}, "cannot be negative"),
        ({"groups": [0, 0, 1, 1]}, "only with keep='groups'"),
        ({"keep": ["edges", "mixing"]}, "edges"),
    ],
)
def test_a_bad_constraint_is_named(options, words):
    graph = ng.Graph.from_edges([(0, 1), (2, 3)], edge_attributes={"sign": [1, -1]})
    for function in ng.rewire, ng.compare:
        with pytest.raises(ValueError, match=words):
            function(graph, **options)


def test_compare_names_the_rung_that_made_the_network(on_one_and_two_threads):
    graph = ng.BlockModel(n=300, blocks=4, c=6, mixing=0.1).sample(rng=1)
    measures = ["max_degree", "modularity"]

    def climb(**options):
        return ng.compare(graph, measures=measures, keep=TOP, samples=39, rng=1, **options)

    one, two = on_one_and_two_threads(climb)
    assert one.explained_by == {"max_degree": "degrees", "modularity": "groups"}
    assert "keeping groups too explains its modularity." in one.finding
    with ThreadPoolExecutor(2) as executor:
        assert one.to_dict() == two.to_dict() == climb(executor=executor).to_dict()


def test_a_rung_that_mostly_copies_the_network_is_called_weak_evidence(novel):
    found = ng.compare(novel, measures="transitivity", keep=TOP[:2], samples=39, rng=1)
    assert "when they keep triangles), so that is weak evidence" in found.finding


def test_an_agreement_that_a_higher_rung_undoes_explains_nothing():
    def named(*means):
        rows = [
            {"measure": "m", "model": rung, "observed": 10, "mean": mean, "sd": 1}
            | {"verdict": "typical" if mean == 10 else "higher"}
            for rung, mean in zip(TOP, means, strict=True)
        ]
        return lowest_rungs(rows, {rung: rung for rung in TOP})["m"]

    assert [named(10, 2, 10), named(10, 7.5, 10), named(10, 10, 2)] == ["groups", "mixing", None]


def test_no_rung_explains_the_distances_of_a_ring(cli):
    arguments = "--measures", "mean_distance", "transitivity", "--samples", 39, "--seed", 1
    found = cli("compare", "ws:n=300,k=4,p=0.02", "--keep", "triangles", *arguments, "--json").json
    assert found["explained_by"] == {"mean_distance": None, "transitivity": "triangles"}


def test_a_users_weighted_measure_is_tested_against_the_same_weights(novel):
    ng.register_measure("total")(lambda graph: graph.edge_attributes["weight"].sum())
    ng.register_measure("top")(
        lambda g, weight="weight": totals(g, g.edge_attributes[weight]).max()
    )
    options = {"measures": ["total", "top"], "samples": 99, "rng": 1}
    found = ng.compare(novel, ["configuration", "er"], keep="strengths", **options)
    assert found.row("total", "configuration")["verdict"] == "fixed"
    assert found.row("total", "er")["verdict"] == "typical"
    assert found.row("top", "er")["verdict"] == "higher"
    assert found.row("top", "+strengths")["verdict"] == "fixed"


def test_a_weight_is_a_length_only_where_it_is_called_one(novel, cli):
    def observed(*options):
        arguments = "--measures", "mean_distance", "modularity", "--samples", 3, "--json"
        return cli("compare", "example:les-miserables", *options, *arguments).json["table"][0][
            "observed"
        ]

    assert observed("--weighted") == pytest.approx(ng.mean_distance(novel))
    assert observed("--length", "weight") == pytest.approx(ng.mean_distance(novel, weight="weight"))
    with pytest.raises(ValueError, match="pass it as length"):
        ng.compare(novel, measures="mean_distance", weight="weight")


def test_a_users_directed_measure_is_tested_against_directed_graphs(friends):
    ng.register_measure("returned", directed=True)(lambda graph: mutual_degrees(graph)[0].sum())
    ng.register_measure("arcs")(lambda graph: graph.n_edges)
    options = {"measures": ["returned", "arcs"], "samples": 39, "rng": 1}
    found = ng.compare(friends, ["configuration", "er"], keep="mutual", **options)
    assert found.explained_by["returned"] == "mutual"
    assert found.row("arcs", "er")["observed"] == friends.simple.n_edges
    assert "directed" in found.row("returned", "er")["reason"]
    passed = ng.compare(friends, [ng.Configuration.fit(friends)], **options)
    assert passed.row("arcs", "configuration")["verdict"] == "fixed"
    assert ng.compare(friends, directed=True, samples=39).explained_by["reciprocity"] == "mutual"
    with pytest.raises(NotApplicableError, match="directed"):
        ng.compare(friends.simple, measures="returned")


def test_floors_undefined_values_and_lone_rewirings_are_put_in_words(novel):
    text = " ".join(repr(ng.compare(novel, "er", samples=39, rng=1)).split())
    assert "p ≤ 0.05 is the least that 39 samples can show" in text
    few = ng.compare(novel, "configuration", measures=["transitivity", "edges"], samples=19, rng=1)
    assert few.finding.startswith("In transitivity the network lies beyond")
    ring = ng.compare(ng.WattsStrogatz(20, 4, 0).sample(), samples=39, rng=1)
    assert math.isnan((row := ring.row("assortativity", "er"))["observed"])
    assert "do not vary" in row["reason"]
    assert "only network with its degrees" in ng.compare(STAR, samples=39, rng=1).finding
    assert "only network with its degrees" in ng.compare(STAR, keep=TOP, samples=3).finding
    assert "its own only rewiring" in ng.motif_profile(STAR, samples=19, rng=1).finding


def test_mutual_links_alone_make_no_motif(friends):
    profile = ng.motif_profile(friends, samples=39, rng=1)
    assert not profile.enriched and not profile.depleted
    assert "201" in ng.motif_profile(friends, keep="degrees", samples=39, rng=1).enriched


def test_the_political_blogs_are_rich_in_feed_forward_loops(data):
    blogs = ng.read(data / "networks" / "polblogs.gml.gz", directed=True)
    profile = ng.motif_profile(blogs, samples=19, rng=1)
    assert "030T" in profile.enriched
    assert profile.table.filter(motif="030T")["ratio"].item() == pytest.approx(1.65, abs=0.04)
