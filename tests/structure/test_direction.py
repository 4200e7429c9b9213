import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from naive import weights as naive
from strategies import multigraphs

import netogeny as ng
from netogeny.core.errors import NotApplicableError
from netogeny.measures.degrees import DEGREE_PAIRS
from netogeny.measures.direction import BOW_TIE_PARTS, bow_tie, reciprocity
from netogeny.measures.registry import evaluate
from netogeny.structure.direction import direction_structure


def assert_matches_igraph(graph):
    theirs = igraph.Graph(graph.n_nodes, graph.edges.tolist(), directed=True).simplify()
    member, groups = ng.components(graph, strong=True), theirs.components("strong")
    assert len(set(zip(member, groups.membership, strict=True))) == len(groups) == len(set(member))
    assert np.bincount(member).tolist() == sorted(groups.sizes(), reverse=True)
    assert reciprocity(graph) == pytest.approx(theirs.reciprocity(), nan_ok=True)
    for kind in DEGREE_PAIRS if theirs.ecount() else ():
        x, y = (np.array(theirs.degree(mode=mode)) for mode in kind.split("-"))
        tails, heads = np.transpose(theirs.get_edgelist())
        varies = np.ptp(x[tails]) and np.ptp(y[heads])
        expected = theirs.assortativity(x.tolist(), y.tolist()) if varies else np.nan
        assert ng.assortativity(graph, kind=kind) == pytest.approx(expected, nan_ok=True, abs=1e-9)


@given(multigraphs(most_edges=24))
def test_measures_match_igraph(case):
    assert_matches_igraph(ng.Graph.from_edges(case[1], case[0], directed=True))


@pytest.mark.parametrize("name", ["polblogs.gml.gz", "cora.cites", "CollegeMsg.txt.gz"])
def test_real_networks_match_igraph(data, name):
    assert_matches_igraph(ng.read(data / "networks" / name, directed=True))


def test_a_long_cycle_needs_no_recursion():
    nodes = np.arange(200_000)
    ring = ng.Graph.from_edges(np.column_stack([nodes, np.roll(nodes, -1)]), directed=True)
    assert not ng.components(ring, strong=True).any()


def test_the_bow_tie_matches_its_definition():
    seen = set()
    for seed in range(60):
        links = np.random.default_rng(seed).integers(30, size=(42, 2)).tolist()
        graph = ng.Graph.from_edges(links, 30, directed=True)
        core = set(np.flatnonzero(ng.components(graph, strong=True) == 0).tolist())
        assert len(core) == max(map(len, nx.strongly_connected_components(nx.DiGraph(links))))
        parts = [BOW_TIE_PARTS[part] for part in bow_tie(graph)]
        assert parts == naive.bow_tie(30, links, core if len(core) > 1 else set())
        seen.update(parts)
    assert seen == set(BOW_TIE_PARTS)


def test_mutual_links_are_found_and_can_be_kept():
    pairs = ng.ErdosRenyi(200, c=4).sample(rng=1).edges
    graph = ng.Graph.from_edges(np.r_[pairs, pairs[:100, ::-1]], directed=True)
    found = direction_structure(graph, samples=39, rng=1)
    assert found.table["verdict"][0] == "higher" and "returned, which is more than" in found.finding
    kept = direction_structure(graph, keep="mutual", samples=19, rng=1)
    assert kept.table["null_mean"][0] == pytest.approx(found.reciprocity)


def test_random_graphs_rarely_raise_an_alarm():
    def alarm(seed):
        links = np.random.default_rng(seed).integers(80, size=(160, 2))
        found = direction_structure(ng.Graph.from_edges(links, directed=True), samples=19, rng=seed)
        return bool({"higher", "lower"} & set(found.table["verdict"]))

    assert sum(map(alarm, range(40))) <= 5


def test_an_undirected_network_is_told_the_option():
    for function in reciprocity, direction_structure:
        with pytest.raises(NotApplicableError, match="--directed"):
            function([(0, 1)])
    assert np.isnan(evaluate(ng.example(), ["reciprocity"])["reciprocity"])
    assert ng.components([(0, 1)], strong=True).tolist() == [0, 0]


def test_the_commands_keep_direction(cli, tmp_path):
    (file := tmp_path / "links.txt").write_text("a b\nb a\nb c\nd a\n")
    assert "direction ignored" not in cli("measure", file, "--directed").out.lower()
    found = cli("measure", file, "--directed", "--json").json
    keys = "edges", "links", "reciprocity", "strong_components", "bow_tie_core", "bow_tie_in"
    assert [found[key] for key in keys] == [3, 4, 0.5, 3, 2, 1]
    assert cli("direction", file, "--json", "-o", tmp_path / "d.html").json["reciprocity"] == 0.5


def test_compare_and_studies_take_the_measures_of_direction(tmp_path):
    cycle = [(v, (v + step) % 40) for v in range(40) for step in (1, -1)]
    graph = ng.Graph.from_edges(cycle, directed=True)
    row = ng.compare(graph, "configuration", measures=["reciprocity"], samples=39, rng=1).table
    assert row.select("observed", "verdict").row(0) == (1, "higher")
    models = {"price": {"n": 50, "m": 2}, "er": {"n": 50, "c": 3}}
    study = {
        "replicates": 1,
        "seed": 1,
        "models": models,
        "record": {"measures": ["strong_components", "rich_club"]},
    }
    table = ng.run_study(study, tmp_path / "study")["measures"].sort("model")
    assert table["strong_components"].fill_nan(None).is_null().to_list() == [True, False]
