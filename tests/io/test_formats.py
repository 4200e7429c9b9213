"""What the formats' specifications say, and what other libraries write."""

import io
import zipfile

import igraph
import networkx as nx
import numpy as np
import polars as pl
import pytest

import netogeny as ng
from netogeny.io.strings import rows


def pairs(graph):
    return ["".join(pair) for pair in graph.labels[graph.edges].tolist()]


def gexf(edges, head=""):
    nodes = "".join(f'<node id="{name}"/>' for name in "abc")
    return f"<gexf><graph>{head}<nodes>{nodes}</nodes><edges>{edges}</edges></graph></gexf>"


def test_a_gexf_weight_is_1_unless_it_is_given(read):
    graph = read(gexf('<edge source="a" target="b"/><edge source="b" target="c" weight="2.5"/>'))
    assert graph.edge_attributes["weight"].tolist() == [1, 2.5]
    gap = ng.Graph(3, [(0, 1), (1, 2)], edge_attributes={"weight": [np.nan, 2.0]})
    ng.write(gap, stream := io.BytesIO(), format="gexf")
    np.testing.assert_array_equal(read(stream.getvalue()).edge_attributes["weight"], [np.nan, 2])


@pytest.mark.parametrize("kind", ["", 'type="mutual"'])
def test_an_undirected_edge_among_arcs_runs_both_ways(read, kind):
    text = gexf(
        f'<edge source="a" target="b" type="directed"/>'
        f'<edge source="b" target="c" {kind} weight="4"/>'
    )
    graph = read(text, directed=True)
    assert (pairs(graph), graph.edge_attributes["weight"].tolist()) == (
        ["ab", "bc", "cb"],
        [1, 4, 4],
    )
    assert pairs(read(text, multigraph=True)) == ["ab", "bc"]


def test_a_gexf_edge_arrives_with_its_first_spell(read):
    spells = '<spells><spell start="3" end="4"/><spell start="9"/></spells>'
    graph = read(
        gexf(f'<edge source="a" target="b" start="5"/><edge source="b" target="c">{spells}</edge>')
    )
    assert (pairs(graph), graph.times.tolist()) == (["bc", "ab"], [3, 5])


def test_graphml_has_short_integers_and_ports(read):
    graph = read(
        '<graphml><key id="k" for="all" attr.name="k" attr.type="short"/><graph><node id="a">'
        '<data key="k">1</data><port name="p"><data key="k">2</data></port></node>'
        "</graph></graphml>"
    )
    assert graph.node_attributes["k"].tolist() == [1]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("extension", ["gml", "graphml", "net"])
def test_igraph_s_sides_and_infinite_weights_are_read(extension, tmp_path):
    theirs = igraph.Graph.Bipartite([0, 0, 1], [(0, 2), (1, 2)])
    theirs.es["weight"] = [2, np.inf]
    theirs.write(str(path := tmp_path / f"g.{extension}"))
    graph = ng.read(path)
    assert graph.sides.tolist() == [False, False, True]
    assert graph.edge_attributes["weight"].tolist() == [2, np.inf]


@pytest.mark.parametrize(("kind", "large"), [("gml", 2**40), ("edgelist", np.float64(2.5))])
def test_numbers_as_networkx_spells_them(kind, large, tmp_path):
    theirs = nx.Graph([(1, 2, {"weight": 1}), (2, 3, {"weight": large})])
    getattr(nx, f"write_{kind}")(theirs, path := tmp_path / "g")
    assert ng.read(path).edge_attributes["weight"].tolist() == [1, large]


def test_lines_that_only_look_like_edges_or_neighbours(read, tmp_path):
    igraph.Graph.Ring(4, circular=False).write(str(path := tmp_path / "g.adj"), "adjacency")
    assert pairs(ng.read(path)) == ["12", "23", "34"]
    nx.write_multiline_adjlist(nx.path_graph(3), path)
    with pytest.raises(ValueError, match="multiline adjacency list"):
        ng.read(path)
    with pytest.raises(ValueError, match="it is LGL"):
        read("# a\nb 1\n# b\nc 2\n", "g.lgl")


@pytest.mark.parametrize("options", [{}, {"comments": "%#"}])
def test_comments_in_an_adjacency_list(read, options):
    graph = read("% a, note\n# more\na b C# # and a remark\nb 07\n", "g.adjlist", **options)
    assert pairs(graph) == ["ab", "aC#", "b07"]


def test_one_comma_does_not_part_a_list_of_neighbours(read):
    assert pairs(read("a b\nb c\nc d\nd e,f\n", "g.adjlist")) == ["ab", "bc", "cd", "de,f"]


def test_fractions_in_a_matrix_of_integers_are_kept(read):
    graph = read("%%MatrixMarket matrix coordinate integer general\n2 2 1\n1 2 1.5\n")
    assert graph.edge_attributes["weight"].tolist() == [1.5]


def test_gml_has_one_key_a_line_and_the_entities_that_igraph_knows(tmp_path):
    ng.write([('a "b"', "c&d")], path := tmp_path / "g.gml")
    assert (
        max(line.count("source") + line.count("target") for line in path.read_text().split("\n"))
        == 1
    )
    assert igraph.read(str(path)).vs["label"] == ['a "b"', "c&d"]


@pytest.mark.parametrize(("before", "between"), [("<", "→"), ("", ",")])
def test_rows_are_spelled_as_python_spells_them(monkeypatch, before, between):
    monkeypatch.setattr(rows, "_CELLS_A_CHUNK", 7)
    numbers = np.array([0, -1, 10**18, 2**63 - 1, -(2**63), 7, 8, 9])
    texts = pl.Series(["", "é😀", 'x,"' * 99, "12345678"] * 2)
    found = b"".join(rows.rows_of(before, numbers, between, texts, ";\n"))
    assert found.decode() == "".join(
        f"{before}{v}{between}{text};\n" for v, text in zip(numbers, texts, strict=True)
    )


@pytest.mark.parametrize(
    "content",
    [
        '*Vertices 2\n1 "a" 0.5 2 0.5\n2 "b" 3 4\n*Edges\n1 2\n',
        "graph [ node [ id 1 graphics [ x 0.5 y 2 w 9 ] ] node [ id 2 graphics [ x 3 y 4 ] ] ]",
        '<gexf><graph><nodes><node id="a"><viz:position x="0.5" y="2"/></node><node id="b">'
        '<viz:position x="3" y="4" z="0"/></node></nodes></graph></gexf>',
        '<graphml><graph><node id="a"><data key="d"><y:Geometry x="-0.5" y="1" width="2" '
        'height="2"/></data></node><node id="b"><data key="d"><y:Geometry x="3" y="4"/></data>'
        "</node></graph></graphml>",
        'graph { a [pos="0.5,2"]; b [pos="3,4!"] }',
    ],
)
def test_coordinates_are_kept(read, content):
    graph = read(content)
    ng.write(graph, stream := io.BytesIO(), format="gexf")
    for each in (graph, read(stream.getvalue())):
        assert [each.node_attributes[axis].tolist() for axis in "xy"] == [[0.5, 3], [2, 4]]
    assert b'<viz:position x="0.5"' in stream.getvalue()


def test_dot_has_chains_subgraphs_defaults_and_ports(read):
    graph = read(
        '/* note */ strict digraph "a b" { rankdir=LR; edge [weight=3]; node [shape=box]\n'
        'a:p:n -> {b c} -> d [weight=2, label=<<b>x</b>>] // note\n subgraph s { e; "f" -> a } }',
        directed=True,
    )
    assert (pairs(graph), graph.n_nodes) == (["ab", "ac", "bd", "cd", "fa"], 6)
    assert graph.edge_attributes["weight"].tolist() == [2, 2, 2, 2, 3]
    assert graph.node_attributes["shape"].tolist() == ["box"] * 6


@pytest.mark.parametrize(
    ("content", "edges"),
    [
        ("dl n=5 format=edgelist1\nlabels embedded:\ndata:\na b 2\nb c\n", "ab bc"),
        ("DL n=4, format = nodelist1\nlabels:\nw,x,y,z\ndata:\n1 2 3\n2 4\n", "wx wy xz"),
        ("dl n=3\nlabels embedded\ndata:\na b c\na 0 1 1\nb 1 0 0\nc 1 0 0\n", "ab ac"),
        ("dl n=3 format=lowerhalf diagonal=absent\ndata:\n1\n0 1\n", "12 23"),
        ("dl nr=2 nc=2\nrow labels:\na b\ncolumn labels:\nx y\ndata:\n1 1\n0 1\n", "ax ay by"),
        ("DL\nN=3 NM=2\nDATA:\n0 1 0\n0 0 0\n0 0 0\n0 0 1\n0 0 0\n0 0 0\n", "12 13"),
        ("c note\np edge 4 2\ne 1 2\ne 2 3\n", "12 23"),
        ('{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0}]}', "ba"),
        ('[{"from": "a", "to": "b"}]', "ab"),
    ],
)
def test_the_dialects_of_dl_dimacs_and_json(read, content, edges):
    assert pairs(read(content)) == edges.split()


def test_an_archive_of_several_networks_asks_which(read):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, text in {"one.csv": "a,b\n", "two.csv": "c,d\n", "README": "Two lists"}.items():
            archive.writestr(name, text)
    with pytest.raises(ng.AmbiguousError, match=r"--sheet two\.csv"):
        read(stream.getvalue())
    assert pairs(read(stream.getvalue(), sheet="two.csv")) == ["cd"]
