import gzip
import io
import json
import math
import re
import subprocess
import sys
import warnings
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import multigraphs

import netogeny as ng
from netogeny.io.formats import FORMATS, WRITTEN
from netogeny.io.writing import LossWarning, write_table

AWKWARD = [
    "007", "7", "7.0", "1e5", "-1", "NA", "null", "C#", "#tag", "%", "# x", "=1+1", "'=1", "@a",
    "-", " a", "a ", "a b", "a,b", "a;b", "a|b", "a\tb", "a\nb", '"', '"q"', "'", "\\", "<b>",
    "&amp;", "&#10;", "]", "*x", "{}", "a:", "Zoë", "€", "中", "😀", "Source", "Target", "source",
    "to", "from", "2020-01-01", "sep=;", "graph", "true", "\u00a0", "_x000D_",
]  # fmt: skip
LABELS = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["C"]), min_size=1)


@st.composite
def graphs(draw):
    n, edges = draw(multigraphs(7, 9).filter(lambda drawn: drawn[1]))

    def column(values, size):
        return draw(st.none() | st.lists(values, min_size=size, max_size=size))

    m = len(edges)
    times = column(st.integers(0, 5), m)
    if times and draw(st.booleans()):
        times = np.datetime64("2020-01-01", "us") + np.array(times) * 40_000_000_001
    of_edges = {"weight": column(st.sampled_from([0.5, 2.0, 1e-30, 1 / 3]), m)}
    of_nodes = {"club": column(st.sampled_from(["x y", "<é>"]), n)}
    return ng.Graph.from_edges(
        edges,
        n,
        draw(st.booleans()),
        times=times,
        labels=draw(st.lists(LABELS, min_size=n, max_size=n, unique=True)),
        edge_attributes={k: v for k, v in of_edges.items() if v},
        node_attributes={k: v for k, v in of_nodes.items() if v},
    )


def written(graph, format):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ng.write(graph, stream := io.BytesIO(), format=format)
    return io.BytesIO(stream.getvalue()), " ".join(str(each.message) for each in caught)


@pytest.mark.parametrize("format", WRITTEN)
@settings(max_examples=30)
@given(graph=graphs())
def test_what_is_written_reads_back_or_its_loss_is_reported(format, graph):
    keeps = FORMATS[format].keeps
    stream, loss = written(graph, format)
    directed = graph.directed and "direction" in keeps
    complete = format == "matrix" and graph.simple.n_edges == math.comb(graph.n_nodes, 2) > 3
    try:
        back = ng.read(stream, None, multigraph=True, format=format)
    except ng.AmbiguousError:  # A matrix with no empty cell could hold correlations.
        assert complete
        back = ng.read(written(graph, format)[0], None, multigraph=True, threshold=0, format=format)
    assert (back.n_nodes < graph.n_nodes) == ("isolated" in loss)
    assert (back.directed != graph.directed) == ("direction" in loss)
    if graph.times is not None and "times" not in loss:
        np.testing.assert_array_equal(back.times, graph.times)
    if "club" in graph.node_attributes and "club" not in loss:
        assert back.by_label(back.node_attributes["club"]) == graph.by_label(
            graph.node_attributes["club"]
        )
    if "labels" not in keeps:
        assert "labels" in loss
        back = replace(back, labels=graph.labels)
    assert {*back.labels} == {*graph.labels[graph.degrees >= ("isolated" in loss)]}

    def rows(each):
        weights = each.edge_attributes.get("weight", np.ones(each.n_edges))
        weighed = "weight" not in loss and "repeated" not in loss
        ends = each.labels[each.edges].tolist()
        return [
            (*(pair if directed else sorted(pair)), round(float(np.log(weight)), 12) * weighed)
            for pair, weight in zip(ends, weights, strict=True)
        ]

    if "order" in keeps:
        assert rows(back) == rows(graph)
    elif "repeated" not in loss:
        assert Counter(rows(back)) == Counter(rows(graph))
    else:
        assert {*rows(back)} == {r for r in rows(graph) if format == "matrix" or r[0] != r[1]}


@pytest.fixture(scope="module")
def karate():
    graph = ng.example("karate")
    return replace(graph, labels=[f"m{label}" for label in graph.labels])


def edge_set(pairs):
    return {frozenset(pair) for pair in pairs}


def test_networkx_and_igraph_read_what_we_write(karate, tmp_path):
    def file(extension, graph=karate):
        with warnings.catch_warnings(action="ignore", category=LossWarning):
            ng.write(graph, path := tmp_path / f"g.{extension}")
        return str(path)

    named = edge_set(karate.labels[karate.edges].tolist())
    readers = {
        "gml": nx.read_gml,
        "graphml": nx.read_graphml,
        "gexf": nx.read_gexf,
        "net": nx.read_pajek,
        "txt": nx.read_weighted_edgelist,
        "adjlist": nx.read_adjlist,
    }
    for extension, reader in readers.items():
        theirs = reader(file(extension))
        assert edge_set(theirs.edges()) == named, extension
        assert theirs.size("weight") == (78 if extension == "adjlist" else 231)
    for extension in ("gml", "graphml", "net"):
        assert edge_set(igraph.read(file(extension)).get_edgelist()) == edge_set(
            karate.edges.tolist()
        )
    plain = file("txt", ng.Graph(34, karate.edges))
    assert edge_set(igraph.Graph.Read_Edgelist(plain).get_edgelist()) == edge_set(
        karate.edges.tolist()
    )


def test_we_read_what_networkx_and_igraph_write(karate, tmp_path):
    theirs, named = karate.to_networkx(), edge_set(karate.labels[karate.edges].tolist())
    for kind in ("gml", "graphml", "gexf", "edgelist", "adjlist"):
        getattr(nx, f"write_{kind}")(theirs, path := tmp_path / f"g.{kind}")
        back = ng.read(path)
        assert edge_set(back.labels[back.edges].tolist()) == named, kind
        assert kind == "adjlist" or back.edge_attributes["weight"].sum() == 231
    for kind in ("gml", "graphml", "net", "ncol"):
        karate.to_igraph().write(str(path := tmp_path / f"i.{kind}"))
        back = ng.read(path)
        assert (sorted(back.degrees), back.edge_attributes["weight"].sum()) == (
            sorted(karate.degrees),
            231,
        )


@pytest.mark.parametrize("extension", ["gml", "graphml", "gexf", "xlsx", "csv.gz", "parquet"])
def test_sides_that_share_labels_stay_apart(extension, tmp_path):
    graph = ng.read(io.StringIO("1 1\n1 2\n"), bipartite=True)
    ng.write(graph, path := tmp_path / f"g.{extension}", nodes=(nodes := tmp_path / "n.csv"))
    back = ng.read(path, nodes=nodes)
    assert back.by_label(back.sides) == {"left:1": False, "right:1": True, "right:2": True}


@pytest.mark.parametrize("format", ["csv", "parquet", "excel", "gml", "graphml"])
def test_unusual_types_are_written(format):
    others = {"z": np.array([1j, 2]), "lasts": np.array([1, 90], "timedelta64[s]")}
    graph = ng.Graph(3, [(0, 1), (1, 2)], labels=[0.5, 1.0, 2.0], edge_attributes=others)
    back = ng.read(written(graph, format)[0])
    assert back.labels[back.edges].astype(float).tolist() == [[0.5, 1], [1, 2]]
    assert (back.n_nodes, back.edge_attributes["z"][0]) == (3, "1j")
    assert back.edge_attributes["lasts"][1] in ("PT1M30S", np.timedelta64(90, "s"))


def test_a_control_character_and_empty_attributes_read_back():
    odd = ng.as_graph([("a\x1fb", "c")])
    assert ng.read(written(odd, "adjlist")[0], format="adjlist").labels.tolist() == ["a\x1fb", "c"]
    gaps = replace(odd, edge_attributes={"x": [None], "y": [None]})
    assert ng.read(written(gaps, "edgelist")[0]).labels.tolist() == ["a\x1fb", "c"]


def test_formulas_stay_text(tmp_path):
    graph = ng.as_graph([("=1+1", "@a"), ("-5", "http://example.org")])
    ng.write(graph, tmp_path / "g.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "g.xlsx").read("xl/worksheets/sheet1.xml")
    assert (sheet.count(b't="s"'), sheet.count(b"<f>"), sheet.count(b"hyperlink")) == (6, 0, 0)
    assert written(graph, "csv")[0].read() == b"Source,Target\n'=1+1,'@a\n-5,http://example.org\n"
    write_table(pl.DataFrame({"=a": ["+b"], "c": [-1.5]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "'=a,c\n'+b,-1.5\n"


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    (path := tmp_path / "g.graphml").write_text("old")
    with pytest.raises(ValueError, match="control characters"):
        ng.write([("a", "\x01")], path)
    with pytest.raises(ValueError, match="same text"):
        ng.write([(1, "1")], path)
    with pytest.raises(ValueError, match="extension must be one of"):
        ng.write([(1, 2)], path, nodes=tmp_path / "nodes.docx")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_grown_network_is_two_plain_columns_in_order(cli, tmp_path):
    report = cli("generate", "ba:n=50,m=2", "-o", path := tmp_path / "g.txt.gz", "--json").json
    edges = ng.BarabasiAlbert(50, 2).sample(rng=report["seed"]).edges
    text = "".join(f"{u} {v}\n" for u, v in edges)
    assert gzip.decompress(path.read_bytes()).decode() == text
    piped = cli("generate", "ba:n=50,m=2", "--seed", report["seed"])
    assert (piped.out, f"Seed: {report['seed']}" in piped.err) == (text, True)
    np.testing.assert_array_equal(ng.read(path).edges, edges)


def test_isolated_nodes_are_kept_or_their_loss_is_reported(cli, tmp_path, monkeypatch):
    spec = ("generate", "er:n=100000,p=2e-5", "--seed", 1)
    monkeypatch.setattr(sys, "stdin", io.StringIO(cli(*spec).out))
    graph = ng.read("-")
    alone = np.count_nonzero(graph.degrees == 0)
    assert (graph.n_nodes, round(alone / 100_000, 2)) in [(100_000, 0.13), (100_000, 0.14)]
    assert f"loses {alone:,} isolated nodes" in cli(*spec, "-o", tmp_path / "g.csv").err
    assert ng.read(io.StringIO(cli("generate", "er:n=5,p=0").out)).n_nodes == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["er:n=5,p=1.5"], "p must be"),
        (["ba"], "needs n="),
        (["roads.csv"], "needs a model"),
        (["ba:n=9,m=2", "--to", "docx"], "format must be one of"),
    ],
)
def test_a_mistake_in_generate_leaves_no_file(cli, tmp_path, arguments, cause):
    assert cause in cli("generate", *arguments, "-o", tmp_path / "g.csv").mistake
    assert not [*tmp_path.iterdir()]


def test_a_closed_pipe_ends_quietly_and_is_not_called_written():
    command = [sys.executable, "-u", "-m", "netogeny", "generate", "ba:n=100000,m=2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (b"Wrote" in process.stderr.read(), process.wait()) == (False, 141)


def test_convert_keeps_direction_loops_and_repeats(cli, saved, tmp_path):
    source = saved("Source,Target,Type\na,b,Directed\na,b,Directed\nc,c,Directed\n", "g.csv")
    assert cli("convert", source, "-o", middle := tmp_path / "g.gexf", "--json").json["edges"] == 3
    assert cli("convert", middle, "--to", "csv").out == source.read_text()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
@pytest.mark.parametrize("format", WRITTEN)
def test_a_full_disk_is_one_line(format, cli):
    told = cli("convert", "example:karate", "-o", "/dev/full", "--to", format)
    assert "No space left on device" in told.mistake


@pytest.mark.parametrize("format", ["gexf", "graphml"])
def test_node_attributes_of_any_type_are_written_as_gephi_needs(format):
    columns = {
        "real": (np.array([np.nan, np.inf, 0.5], np.float32), [None, np.inf, 0.5]),
        "half": (np.array([np.nan, 1, 2], np.float16), [None, 1.0, 2.0]),
        "small": (np.array([1, 2, 3], np.uint8), [1, 2, 3]),
        "huge": (np.array([2**63, 1, 2], np.uint64), [str(2**63), "1", "2"]),
        "flag": (np.array([True, None, np.False_], object), [True, None, False]),
        "mixed": (np.array([1, np.nan, np.float64(2.5)], object), [1.0, None, 2.5]),
        "text": (np.array(["<a>", np.nan, None], object), ["<a>", None, None]),
        "fixed": (np.array(["a", "b", "é"]), ["a", "b", "é"]),
        "day": (np.array(["2020-01-02", "NaT", "NaT"], "M8[D]"), ["2020-01-02", None, None]),
        "void": (np.full(3, np.nan), [None] * 3),
    }
    graph = ng.Graph(3, [(0, 1)], node_attributes={k: v for k, (v, _) in columns.items()})
    stream = written(graph, format)[0]
    assert not re.search(rb"(?i)\b(nan|inf|none)\b", stream.getvalue())  # Java spells Infinity.
    theirs = getattr(nx, f"read_{format}")(stream)
    for name, (_, values) in columns.items():
        found = [record.get(name) for record in theirs.nodes.values()]
        assert (found, [*map(type, found)]) == (values, [*map(type, values)]), name


def test_networkx_reads_our_json_and_we_read_its(karate):
    theirs = nx.node_link_graph(json.load(written(karate, "json")[0]), edges="edges")
    assert (theirs.size("weight"), theirs.nodes["m0"]["club"]) == (231, "Mr. Hi")
    for data in (nx.node_link_data(theirs, edges="links"), nx.cytoscape_data(theirs)):
        back = ng.read(io.StringIO(json.dumps(data)))
        assert edge_set(back.labels[back.edges].tolist()) == edge_set(theirs.edges)
        assert back.edge_attributes["weight"].sum() == 231


@pytest.mark.parametrize("first", ["C#", "user", "(id)", "id"])
def test_a_first_node_that_looks_like_a_row_of_units_is_kept(first):
    stream, _ = written(ng.Graph.from_edges([(1, 2)], labels=[first, "007", "8"]), "excel")
    assert set(ng.read(stream, format="excel").labels) == {first, "007", "8"}


def test_a_first_edge_between_single_letters_is_no_row_of_units():
    assert ng.read(io.BytesIO(b"source,target\nC#,C\n1,2\n2,3\n")).n_edges == 3
