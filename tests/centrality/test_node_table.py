from concurrent.futures import ProcessPoolExecutor
from itertools import combinations

import networkx as nx
import numpy as np
import polars as pl
import pytest

import netogeny as ng
from netogeny.centrality.brokerage import betweenness, edge_betweenness
from netogeny.centrality.scoring import CENTRALITIES
from netogeny.centrality.spectral import pagerank
from netogeny.centrality.standouts import brokers, key_nodes
from netogeny.centrality.table import node_table
from netogeny.core.errors import NotApplicableError


@pytest.fixture(scope="module")
def bridged():
    """Two random halves of 150 nodes, and node 300 as the only way between them."""
    halves = [ng.Configuration([4] * 150).sample(rng=i).edges + 150 * i for i in (0, 1)]
    return ng.Graph.from_edges(np.vstack([*halves, [(300, v) for v in (0, 1, 150, 151)]]))


@pytest.fixture(scope="module")
def novel():
    return ng.example("les-miserables")


@pytest.mark.parametrize("effort", [{}, {"samples": 7}, {"samples": 39, "sources": 64}])
def test_a_planted_broker_is_named(bridged, effort):
    found = key_nodes(bridged, centralities="betweenness", rng=1, **effort)
    assert found.finding.startswith("Node 300 brokers far more than its degree explains")
    assert {0, 1, 150, 151, 300} <= set(found.table.filter("flagged")["id"])
    near = nx.ego_graph(bridged.to_networkx(), 300, 3)  # Paths funnel through these.
    assert set(found.table.filter("flagged")["id"]) <= set(near) and len(near) < 70
    assert found.table.filter("flagged")["betweenness_z"].min() > 2.5
    assert ("betweenness_error" in found.table.columns) == ("sources" in effort)


@pytest.mark.parametrize("samples", [3, 39])
def test_random_networks_seldom_have_a_node_flagged(samples):
    model = ng.Configuration(n=80, alpha=2.5, kmin=2)
    options = {"centralities": ["betweenness", "closeness"], "samples": samples}
    found = [key_nodes(model.sample(rng=s), rng=1000 + s, **options) for s in range(60)]
    assert sum(each.table["flagged"].any() for each in found) <= 4


@pytest.mark.parametrize(
    "edges",
    [
        [(v, (v + step) % 200) for v in range(200) for step in (1, 2)],
        [(0, v) for v in range(1, 30)],
        list(combinations(range(9), 2)),
        [(0, 1)],
        [(2 * v, 2 * v + 1) for v in range(20)],
    ],
)
def test_nobody_stands_out_where_degree_says_it_all(edges):
    found = key_nodes(edges, samples=39, rng=1)
    assert not found.table["flagged"].any()
    assert "o node is more central" in found.finding and "Key nodes" in found.to_html()


def test_sampling_noise_flags_nobody_on_a_ring():
    ring = [(v, (v + step) % 1500) for v in range(1500) for step in (1, 2)]
    found = key_nodes(ring, centralities=["betweenness", "harmonic"], samples=39, sources=64, rng=1)
    assert found.flagged == {"betweenness": 0, "harmonic": 0}


def test_networks_without_edges():
    table = node_table(ng.Graph.from_edges([], 3))
    assert table["pagerank"].to_list() == [1 / 3] * 3 and table["eigenvector"].null_count() == 3
    with pytest.raises(NotApplicableError, match="no nodes"):
        node_table(ng.Graph.from_edges([]))


def test_the_columns_are_the_measures(novel):
    graph = novel.with_attributes(nodes={"degree": ["mine"] * 77})
    table = node_table(graph, strength="weight", samples=3, rng=1)
    assert table["id"].to_list() == novel.names.tolist() and table["degree_"][0] == "mine"
    assert table["degree"].to_list() == ng.degrees(novel).tolist()
    assert table["core"].to_list() == ng.core_numbers(novel).tolist()
    assert table["strength"].sum() == 2 * novel.edge_attributes["weight"].sum()
    assert table["betweenness"].to_numpy() == pytest.approx(betweenness(novel, strength="weight"))
    assert table["pagerank"].to_numpy() == pytest.approx(pagerank(novel, "weight"))
    assert {f"{name}_{part}" for name in CENTRALITIES for part in "zp"} < set(table.columns)
    plain = node_table(novel, samples=0, rng=1)
    assert plain["betweenness"].to_numpy() == pytest.approx(betweenness(novel))
    assert "flagged" not in plain.columns


def test_direction_is_followed_unless_turned_off():
    graph = ng.Price(200, 2).sample(rng=1)
    arrows = ng.Graph.from_edges(np.sort(graph.edges), directed=True)
    table = node_table(arrows, samples=3, rng=1)
    assert table["in_degree"].to_list() == arrows.simplified(directed=True).in_degrees.tolist()
    assert table["betweenness"].to_numpy() == pytest.approx(betweenness(arrows))
    assert table["eigenvector"].is_null().all() and "eigenvector_p" not in table.columns
    ignored = node_table(arrows, directed=False, samples=0)["betweenness"].to_numpy()
    assert ignored == pytest.approx(betweenness(arrows, directed=False))


def test_one_seed_gives_one_table(novel, on_one_and_two_threads):
    one, two = on_one_and_two_threads(lambda: node_table(novel, samples=5, rng=1))
    with ProcessPoolExecutor(1) as pool:
        assert one.equals(two) and one.equals(node_table(novel, samples=5, rng=1, executor=pool))


def test_the_airline_network_names_anchorage(data):
    graph = ng.read(data / "networks" / "USAir97.net")
    found = brokers(graph, ng.Configuration.fit(graph), None, 1)
    assert found.finding.startswith("Anchorage Intl brokers far more than its degree explains")


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx", ".gexf", ".graphml"])
def test_the_command_saves_the_table(cli, tmp_path, novel, suffix):
    path = tmp_path / f"nodes{suffix}"
    done = cli("nodes", "example:les-miserables", "--samples", 3, "-o", path)
    assert done.status == 0 and "Valjean" in done.out
    readers = {".csv": pl.read_csv, ".parquet": pl.read_parquet, ".xlsx": pl.read_excel}
    table = readers[suffix](path) if suffix in readers else ng.read(path).to_polars(nodes=True)
    assert table["betweenness"].to_numpy() == pytest.approx(betweenness(novel))


def test_the_command_gives_rows_as_json_and_saves_edges(cli, tmp_path, novel):
    options = "--centrality", "pagerank,closeness", "--edge-table", tmp_path / "edges.csv"
    rows = cli("nodes", "example:les-miserables", "--json", *options).json["table"]
    assert len(rows) == 77 and "closeness" in rows[0] and "betweenness" not in rows[0]
    saved = pl.read_csv(tmp_path / "edges.csv")["betweenness"].to_numpy()
    assert saved == pytest.approx(edge_betweenness(novel))
    assert "'km'" in cli("nodes", "example:les-miserables", "--length", "km").mistake
    assert "pagerank" in cli("nodes", "example:les-miserables", "--centrality", "rank").mistake


@pytest.mark.parametrize("name", CENTRALITIES)
def test_an_attack_by_name_is_one_by_the_scores(bridged, name):
    scores = node_table(bridged, centralities=name, samples=0)[name].to_numpy()
    by_name, by_scores = (ng.robustness(bridged, attack=a, rng=1) for a in (name, scores))
    assert abs(by_name["giant_nodes"] - by_scores["giant_nodes"]).mean() < 0.5


def test_a_null_is_attacked_by_its_own_centrality(bridged):
    attacks = {"afresh": "betweenness", "kept": betweenness(bridged), "links": "edge_betweenness"}
    found = ng.percolate(bridged, attacks=attacks, samples=2, rng=1)
    rows = {row["attack"]: row for row in found.summary.filter(quantity="halved").to_dicts()}
    assert rows["afresh"]["value"] == rows["kept"]["value"] == 1 / 301
    assert rows["links"]["value"] < 0.01 < 0.2 < rows["links"]["rewired"]
    star, moved = [(0, v) for v in range(1, 10)], [(9, v) for v in range(9)]
    found = ng.percolate(star, attacks="betweenness", null=[moved], rng=1)
    assert found.summary["rewired"][0] == 0.1 and "by betweenness" in found.finding


def test_attacks_take_weights_and_direction(novel):
    edges, lengths = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)], {"km": [1, 1, 9, 9, 5]}
    graph = ng.Graph.from_edges(edges, directed=True, edge_attributes=lengths)
    for options in {"length": "km"}, {"directed": True}:
        curve = ng.robustness(graph, attack="edge_betweenness", rng=1, **options)["giant_nodes"]
        assert (curve[0], curve[5]) == (4, 1)
        found = ng.percolate(graph, attacks=["pagerank", "degree"], rng=1, **options)
        assert ("Direction is followed" in found.method) == ("directed" in options)
    by_name = ng.robustness(novel, attack="pagerank", strength="weight", rng=1)["giant_nodes"]
    by_scores = ng.robustness(novel, attack=pagerank(novel, "weight"), rng=1)["giant_nodes"]
    assert by_name[:20].equals(by_scores[:20])
    with pytest.raises(ValueError, match="only with an attack by a centrality"):
        ng.robustness(novel, attack="degree", strength="weight")


def test_an_attribute_named_like_a_centrality_is_the_users_own():
    star = ng.Graph.from_edges([(0, 1), (0, 2)], node_attributes={"betweenness": [0, 2, 1]})
    assert ng.robustness(star, attack="betweenness")["giant_nodes"].to_list() == [3, 2, 1, 0]


def test_keeping_groups_explains_their_brokers_away(bridged):
    graph = bridged.with_attributes(nodes={"half": np.arange(301) // 150})
    options = {"centralities": "betweenness", "samples": 39, "rng": 1}
    assert ng.node_table(graph, **options)["flagged"][300]
    found = key_nodes(graph, keep="groups", groups="half", **options)
    assert not found.table["flagged"].any()
    assert "network's groups explain" in found.finding and "degrees and groups" in found.method
    assert not ng.node_table(graph, keep="groups", groups="half", **options)["flagged"].any()


def test_what_is_kept_is_checked(cli, novel):
    with pytest.raises(ValueError, match="needs weights"):
        key_nodes(novel, keep="strengths")
    with pytest.raises(ValueError, match="only with keep='groups'"):
        key_nodes(novel, groups=[0] * novel.n_nodes)
    options = "--strength", "weight", "--samples", 3, "--keep", "strengths", "--json"
    method = cli("nodes", "example:les-miserables", *options).json["method"]
    assert "degrees and strengths" in method and "shuffled" not in method
