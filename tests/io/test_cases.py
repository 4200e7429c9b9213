"""Small files in the layouts that users bring. Each stands for a kind that was once misread."""

import shlex
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.io import mmread

import netogeny as ng
from netogeny.io.values import read_values

CASES = Path(__file__).parent / "cases"

# Nodes, edges and triangles.
PLAIN = {
    "count-table.csv": (12, 17, 0),
    "dimacs.gr": (9, 14, 5),
    "dot.dot": (10, 14, 4),
    "gml_zero_pad.gml": (2, 1, 0),
    "na-cells.csv": (13, 17, 0),
    "nan-diagonal.csv": (8, 12, 4),
    "node-link.json": (12, 18, 3),
    "out.konect_dynamic": (3, 1, 0),
    "pajek_partition_first.paj": (3, 2, 0),
    "ragged_tags.edges": (4, 3, 0),
    "renamed-columns.csv": (8, 12, 4),
    "row-labels-only.csv": (8, 12, 4),
    "short-header.tsv": (10, 16, 3),
    "sif-numbers.sif": (9, 15, 8),
    "sif.sif": (10, 15, 0),
    "synonym-columns.txt": (10, 18, 9),
    "ucinet.dl": (7, 10, 2),
    "wide-trade.csv": (10, 16, 3),
    "year-first.csv": (10, 16, 4),
    "zero-rows.csv": (11, 12, 0),
    "zip.csv.zip": (10, 14, 4),
}
ASKED = {
    "bare-na.csv": (8, 11, 3),
    "correlation.csv": (8, 7, 4),
    "double-colon.dat": (15, 24, 0),
    "nominations.csv": (12, 29, 16),
    "ratings.csv": (14, 24, 0),
    "routes.dat": (8, 13, 4),
    "several-targets.csv": (12, 20, 3),
    "time-and-class.tsv": (11, 20, 10),
    "time-first.dat": (10, 16, 2),
    "triples.txt": (11, 18, 6),
}


def size(graph):
    return graph.n_nodes, graph.n_edges, sum(nx.triangles(graph.to_networkx()).values()) // 3


def pairs(graph):
    return " ".join("".join(pair) for pair in graph.labels[graph.edges].tolist())


@pytest.mark.parametrize("name", PLAIN)
def test_a_file_with_one_reading_needs_no_option(name):
    assert size(ng.read(CASES / name)) == PLAIN[name]


@pytest.mark.parametrize("name", ASKED)
def test_a_question_shows_the_rows_and_every_reading_can_be_pasted(name, cli):
    with pytest.raises(ng.AmbiguousError, match="Its columns begin") as asked:
        ng.read(CASES / name)
    sizes = [size(ng.read(CASES / name, **reading)) for reading in asked.value.readings]
    assert ASKED[name] in sizes
    told = cli("inspect", CASES / name)
    flags = [line.split("in Python")[0] for line in told.err.splitlines() if "in Python" in line]
    found = [cli("inspect", CASES / name, *shlex.split(each), "--json").json for each in flags]
    assert (told.status, [(f["nodes"], f["edges"]) for f in found]) == (2, [s[:2] for s in sizes])


@pytest.mark.parametrize(
    ("name", "order", "first"),
    [
        ("ymd.csv", "ca bc ab", np.datetime64("2020-05-03")),
        ("hhmm.csv", "bc ab ca", np.datetime64("2021-03-13")),
        ("dur.csv", "bc ab ca", np.datetime64("2021-03-13")),
        ("my.csv", "ab bc ca cd", np.datetime64("2020-12-01")),
        ("ddmmyyyy.csv", "cd ab bc ca", np.datetime64("2020-12-31")),
        ("yy.csv", "ab bc ca cd", np.datetime64("1965-03-14")),
        ("pajek_time.net", "bc ab", 2),
        ("gexf_spell_order.gexf", "ab bc", 1),
        ("gexf_spell_nostart.gexf", "ab bc", 2),
        ("gexf_timestamps.gexf", "bc ab", 2),
        ("gexf_intervals.gexf", "bc ab", 2),
        ("gexf_startopen.gexf", "bc ab", 2),
        ("gexf_slices.gexf", "bc ab", 2),
        ("gexf_nodestart.gexf", "bc ab", 3),
    ],
)
def test_edges_arrive_in_the_order_of_their_times(name, order, first):
    graph = ng.read(CASES / name)
    assert (pairs(graph), graph.times[0]) == (order, first)


def test_nodes_keep_their_births():
    assert ng.read(CASES / "gexf_nodestart.gexf").births.tolist() == [9, 2, 3]
    assert ng.read(CASES / "pajek_time.net").births.tolist() == [1, 1, 2]


def test_points_that_may_group_thousands_are_asked_about():
    with pytest.raises(ng.AmbiguousError, match="--decimal ,"):
        ng.read(CASES / "de.csv")
    weights = ng.read(CASES / "de.csv", decimal=",").edge_attributes["weight"]
    assert weights.tolist() == [338, 1437, 998, 12500]
    with pytest.raises(ng.AmbiguousError, match="--decimal ,"):
        read_values(CASES / "thousands-points.csv")
    plain = read_values(CASES / "thousands-plain.csv").values.tolist()
    assert read_values(CASES / "thousands-points.csv", decimal=",").values.tolist() == plain
    assert read_values(CASES / "two-row-header.csv", "population").values.tolist() == plain
    assert read_values(CASES / "two-row-header.csv").values.tolist() == plain


@pytest.mark.parametrize(
    ("name", "weights"),
    [
        ("header-spaces.xlsx", [1.5, 2.25, 1250.5, 0.5, 3, 4.75]),
        ("summed-weights.csv", [11, 1]),
        ("gexf_dynweight.gexf", [2]),
    ],
)
def test_weights_are_found(name, weights):
    assert ng.read(CASES / name).edge_attributes["weight"].tolist() == weights


def test_a_threshold_is_by_value_or_by_density():
    for options in ({"threshold": 0.4}, {"density": 0.25}):
        graph = ng.read(CASES / "correlation.csv", **options)
        assert size(graph) == (8, 7, 4)
        assert "The weight is negative on 1 edge." in graph.provenance.sentences()
    assert ng.read(CASES / "summed-weights.csv", threshold=5).n_edges == 1


@pytest.mark.parametrize(
    ("name", "kinds"),
    [("pajek_relations.net", ["likes", "dislikes"]), ("pajek_relprefix.net", ["1", "2"])],
)
def test_a_relation_is_an_attribute_and_can_be_chosen(name, kinds):
    whole = ng.read(CASES / name)
    assert whole.edge_attributes["relation"].tolist() == kinds
    assert "--relation" in " ".join(whole.provenance.sentences())
    assert pairs(ng.read(CASES / name, relation=kinds[1])) == "23"


def test_details_of_the_formats():
    assert pairs(ng.read(CASES / "pajek_mixed_loop.net", True, multigraph=True)) == "12 11"
    assert pairs(ng.read(CASES / "graphml_nested2.graphml", True)) == "ab ca ba"
    assert ng.read(CASES / "graphml_long.graphml").node_attributes["uid"][0] == 9007199254740993
    assert [*ng.read(CASES / "graphml_yed.graphml").node_attributes["label"]] == ["Ann", "Bo"]
    assert [*ng.read(CASES / "gml_entity_prefix.gml").labels] == ["x?a=1&region;", "b&notes;"]
    assert ng.read(CASES / "zip.csv.zip").node_attributes["name"][9] == "juniper"


@pytest.mark.parametrize("name", ["mtx_skew.mtx", "mtx_dups.mtx"])
def test_matrix_market_is_as_scipy_has_it(name):
    theirs = mmread(CASES / name, spmatrix=False).toarray()
    np.testing.assert_array_equal(ng.read(CASES / name, None).to_scipy().toarray(), theirs)


def test_tables_in_memory(tmp_path):
    karate = nx.to_pandas_adjacency(nx.karate_club_graph(), dtype=int)
    karate.to_csv(path := tmp_path / "karate.csv")
    loaded = pd.read_csv(path, index_col=0)
    forms = [loaded, loaded[::-1], karate[::-1], karate.astype("Int64"), pd.read_csv(path)]
    for form in (karate, *forms, karate.to_numpy(), karate.where(karate > 0)):
        graph = ng.as_graph(form)
        assert (size(graph), graph.directed) == ((34, 78, 45), False)
    ratings = pd.read_csv(CASES / "ratings.csv")
    crossed = ng.as_graph(pd.crosstab(ratings.userId, ratings.movieId))
    assert (size(crossed), crossed.sides.sum()) == ((14, 24, 0), 8)
    assert size(ng.as_graph(pd.DataFrame([[1, 2, 5], [2, 3, 5], [3, 4, 5]]))) == (4, 3, 0)
    assert size(ng.as_graph(ratings, bipartite=True)) == (14, 24, 0)


@pytest.mark.parametrize("name", ["zero-rows.csv", "count-table.csv", "na-cells.csv"])
def test_a_data_frame_is_read_as_its_file_is(name):
    assert size(ng.as_graph(pd.read_csv(CASES / name))) == PLAIN[name]


def test_a_dense_array_of_correlations_needs_a_threshold():
    matrix = pd.read_csv(CASES / "correlation.csv", index_col=0).to_numpy()
    with pytest.raises(ng.AmbiguousError, match="threshold"):
        ng.as_graph(matrix)
    assert size(ng.as_graph(matrix, threshold=0.4).simple) == (8, 7, 4)


def test_inspect_shows_the_rows_and_their_roles(cli):
    shown = " ".join(cli("inspect", CASES / "summed-weights.csv").out.split())
    assert "undirected network of 3 nodes and 2 edges" in shown
    assert "1 repeated edge merged, 1 mutual pair taken as one edge" in shown
    assert "box ash 5" in shown
    assert "ash box 11" in shown


def test_every_real_file_needs_no_option(data):
    for name, nodes, edges in pd.read_csv(data / "corpus/index.csv")[
        ["name", "nodes", "edges"]
    ].values:
        graph = ng.read(data / "corpus" / f"{name}.txt.gz")
        assert (graph.n_nodes, graph.n_edges) == (nodes, edges), name
    for path in (data / "tails").glob("*.txt"):
        assert len(read_values(path).values) == len(path.read_text().split())
