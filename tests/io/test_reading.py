import bz2
import gzip
import io
import lzma
import sys
from unittest.mock import patch

import networkx as nx
import numpy as np
import polars as pl
import pytest
import xlsxwriter

import netogeny as ng
from netogeny.io.formats import runs, xml
from netogeny.io.strings import numbering

PAW = "a b\nb c\nc a\nc d\n"
TRIANGLE = "a,b\nb,c\nc,a\n"
CITIES = "Zoë,Köln\nKöln,Nîmes\nNîmes,Zoë\n"
SNAP = (
    "# Directed graph\n# Nodes: 3 Edges: 4\n# FromNodeId\tToNodeId\n0\t10\n10\t0\n10\t500\n500\t0\n"
)
GML = (
    'graph [ node [ id 1 label "x" ] node [ id 2 label "x" ] node [ id 3 ] '
    "edge [ source 1 target 2 ] edge [ source 1 target 2 ] edge [ source 2 target 3 ] ]"
)
LISTS = '*Vertices 5\n1 "a b"\n2 "c"\n3 "d"\n4 "e"\n5 "f"\n*Arcslist\n1 2 3 4\n2 3\n'
PAJEK = "% note\n*Vertices 4\n\n*Arcs\n*Edges\n1 2\n2 3\n3 1\n"
GRAPHML = (
    '<graphml><graph edgedefault="directed"><node id="01"/><node id="1"/><node id="z"/>'
    '<edge source="01" target="1"/><edge source="1" target="01"/></graph></graphml>'
)
XMLNS = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
BIG = ["9007199254740992", "9007199254740993", "18446744073709551616", "0", "-1"]

# Content, labels, then edges, triangles, loops dropped and repeats merged.
CASES = [
    *((PAW.replace(" ", mark), "abcd", 4, 1, 0, 0) for mark in (" ", "\t", ",", ";", "   ", " | ")),
    *((PAW.replace("\n", end), "abcd", 4, 1, 0, 0) for end in ("\r\n", "\r", "\n\n", " \n")),
    (PAW.strip(), "abcd", 4, 1, 0, 0),
    *(
        (CITIES.encode(code), ["Zoë", "Köln", "Nîmes"], 3, 1, 0, 0)
        for code in ("utf-8", "utf-8-sig", "utf-16", "cp1252")
    ),
    ("a,€\n", "a€", 1, 0, 0, 0),
    ("€,é\n".encode("cp1252"), "€é", 1, 0, 0, 0),
    *(
        (top + TRIANGLE, "abc", 3, 1, 0, 0)
        for top in (
            "Trade links, spring\n\nSOURCE,Target\n",
            "SOURCE,Target\n",
            "from,to\n",
            "",
            "sep=,\n",
            "protein1,protein2\n",
            "actor,movie\n",
            "#source,target\n",
            "Links,\n,\nSource,Target\n",
            "from,to\nfrom,to\n",
            "Trade links, spring\nSOURCE,Target\n",
            "Trade links, spring\nexporter,importer\n",
            "Exported,2024-01-02\nUser,jo\n\nnode1,node2\n",
        )
    ),
    ("007 7\n7 7.0\n7.0 007\n1e5 100000\n", ["007", "7", "7.0", "1e5", "100000"], 4, 1, 0, 0),
    ("7 +7\n7 07\n", ["7", "+7", "07"], 2, 0, 0, 0),
    ("NA,null\nnull,nan\nnan,NA\nNone,NA\n", ["NA", "null", "nan", "None"], 4, 1, 0, 0),
    (
        "# languages\n% second comment\nC# F#\nF# C\nC C#\nC 50%\n",
        ["C#", "F#", "C", "50%"], 4, 1, 0, 0,
    ),
    ("{0} {1}\n{1} {2}\n{3} {4}\n".format(*BIG), BIG, 3, 0, 0, 0),
    ("1 1000000000000000\n", ["1", "1000000000000000"], 1, 0, 0, 0),
    (
        "New York\tSan Jose\nSan Jose\tLa Paz\nLa Paz\tNew York\n",
        ["New York", "San Jose", "La Paz"], 3, 1, 0, 0,
    ),
    ('"Bath, UK",Ely\nEly,Hull\nHull,"Bath, UK"\n', ["Bath, UK", "Ely", "Hull"], 3, 1, 0, 0),
    ('5" disk,"a ""b"""\n"x\n# y", 5" disk\n', ['5" disk', 'a "b"', "x\n# y"], 2, 0, 0, 0),
    ("a b\nb a\na b\nb c\nc c\nd d\n", "abcd", 2, 0, 2, 2),
    ("#rio,#sun\n# note\n#sun,#sea\n", ["#rio", "#sun", "#sea"], 2, 0, 0, 0),
    ("1 2\n#2 3\n3 1 # a remark\n", "123", 2, 0, 0, 0),
    ("node1,node2\nnode3,node4\n", [f"node{k}" for k in "1234"], 2, 0, 0, 0),
    ("10.0.0.1,10.0.0.2,5\n10.0.0.2,10.0.0.3,6\n", [f"10.0.0.{k}" for k in "123"], 2, 0, 0, 0),
    ("a,b,unknown\nb,c,1\nc,a,2\n", "abc", 3, 1, 0, 0),
    (",0,1\n0,a,b\n1,b,c\n", "abc", 2, 0, 0, 0),
    ('"","V1","V2"\n"1","a","b"\n"2","b","c"\n', "abc", 2, 0, 0, 0),
    ("id,weight,target,source\n1,5,b,a\n2,5,c,b\n", "abc", 2, 0, 0, 0),
    ("1 2 {}\n2 3 {'weight': 4, 'kind': 'x y'}\n", "123", 2, 0, 0, 0),
    ("1 2\t0.5\n2 3\t1\n", "123", 2, 0, 0, 0),
    ("0 1 1\n1 0 1\n1 1 0\n", "123", 3, 1, 0, 0),
    (",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n", "abc", 2, 0, 0, 0),
    ("sp|1 sp|2\nsp|2 sp|3\n", ["sp|1", "sp|2", "sp|3"], 2, 0, 0, 0),
    ("(0,0) (0,1)\n", ["(0,0)", "(0,1)"], 1, 0, 0, 0),
    ('"a,b" "c,d"\n', ["a,b", "c,d"], 1, 0, 0, 0),
    ("a b friend\nb c friend\n", "abc", 2, 0, 0, 0),
    ("exporter,importer,2019,2020\na,b,1,2\n", "ab", 1, 0, 0, 0),
    ("| from | to |\n|---|---|\n| a | b |\n", "ab", 1, 0, 0, 0),
    ('"V1" "V2"\n"1" "a" "b"\n"2" "b" "c"\n', "abc", 2, 0, 0, 0),
    ("of,the\nfrom,to\nto,the\n", ["of", "the", "from", "to"], 3, 0, 0, 0),
    ("a,b\n\ufeffb,c\n", "abc", 2, 0, 0, 0),
    ("from,to\n1,2.0\n2,3.0\n3,1.0\n", "123", 3, 1, 0, 0),
    ('1,2\n2,3\n3,"NA"\n', [*"123", "NA"], 3, 0, 0, 0),
    ("from,to,weight\n1,2,3\n2,3,4\nTotal,,7\n", "123", 2, 0, 0, 0),
    ("from,to,weight\nid,id,kg\n1,2,3\n2,3,4\n", "123", 2, 0, 0, 0),
    *((f"from,to,weight\n{u}\n1,2,3\n2,3,4\n", "123", 2, 0, 0, 0) for u in ("-,-,kg", ",,-")),
    (";a;b;c\na;0;1 000,5;1 000\nb;1 000,5;0;0\nc;1 000;0;0\n", "abc", 2, 0, 0, 0),
    (",a,b,c,\na,0,1,0,\nb,1,0,2,\nc,0,2,0,\n", "abc", 2, 0, 0, 0),
    ("a,1\nb,1\nShell,5\n", ["a", "1", "b", "Shell", "5"], 3, 0, 0, 0),
    ("My network,\n" + TRIANGLE, "abc", 3, 1, 0, 0),
    ("Links,\n1,2\n2,3\n", "123", 2, 0, 0, 0),
    (TRIANGLE + "Exported by Ann,\n", "abc", 3, 1, 0, 0),
    ("from,to,weight\na,b,3\nb,c,4\nTotal,all,7\n", "abc", 2, 0, 0, 0),
    ("ann bo\nbo cy\ncy ann\nTotal 3\n", ["ann", "bo", "cy"], 3, 1, 0, 0),
    ("BP,Eni\nEni,Shell\nTotal,BP\n", ["BP", "Eni", "Shell", "Total"], 3, 0, 0, 0),
    ("# source target\nann bo\n1 2\n", ["ann", "bo", "1", "2"], 2, 0, 0, 0),
    ("src dst\n1 2\n2 3\n(2 rows)\n", "123", 2, 0, 0, 0),
    ("node1,node2,start,end\na,b,5,9\nb,c,6,7\n", "abc", 2, 0, 0, 0),
    ("4 3\n1 2 5\n2 3 6\n3 1 7\n", "1234", 3, 1, 0, 0),
    ("11 10\n" + "".join(f"0 {k}\n" for k in range(1, 11)), [*map(str, range(11))], 10, 0, 0, 0),
    *((f"{top},1,2,3\n1,0,1,1\n2,1,0,1\n3,1,1,0\n", "123", 3, 1, 0, 0) for top in ("", "id")),
    ("Ties\n\n,a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\nTotal,2,2,2\n", "abc", 3, 1, 0, 0),
    (SNAP, ["0", "10", "500"], 3, 1, 0, 1),
    ("% bip unweighted\n% 3 2 2\n1 1\n1 2\n2 1\n", "1212", 3, 0, 0, 0),
    (GML, "123", 2, 0, 0, 1),
    *((LISTS.replace("Arcs", kind), ["a b", *"cdef"], 4, 1, 0, 0) for kind in ("Arcs", "edges")),
    (PAJEK, "1234", 3, 1, 0, 0),
    ("*Vertices 3\n*Matrix\n0 1 0\n1 0 1\n0 0 0\n", "123", 2, 0, 0, 1),
    (GRAPHML, ["01", "1", "z"], 1, 0, 0, 1),
    (GRAPHML.replace("<graphml>", XMLNS), ["01", "1", "z"], 1, 0, 0, 1),
    ("%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1", "123", 1, 0, 0, 0),
    *((packer.compress(PAW.encode()), "abcd", 4, 1, 0, 0) for packer in (gzip, bz2, lzma)),
]  # fmt: skip


def pairs(graph):
    return graph.labels[graph.edges].tolist()


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_ordinary_files_need_no_option_and_no_extension(case, saved, cli):
    content, labels, edges, triangles, loops, repeats = case
    graph = ng.read(path := saved(content, "network"))
    assert (graph.labels.tolist(), graph.n_edges) == ([*labels], edges)
    assert (graph.provenance.loops_dropped, graph.provenance.repeats_merged) == (loops, repeats)
    found = cli("measure", path, "--json").json
    assert (found["nodes"], found["edges"], found["triangles"]) == (len(labels), edges, triangles)


MISTAKES = [
    (
        "New York Boston\nBoston Los Angeles\nAustin Boston\n",
        r"line 3.*2 or 3 fields.*spaces\?.*--separator",
    ),
    ("New York Boston\nAustin Boston\nAustin Dallas\n", "line 2.*2 or 3 fields"),
    ("New York Boston\nLos Angeles Austin\n", r"line 1.*3 fields .ids with spaces.*--separator"),
    ("a,knows,b\nb,knows,c\nc,likes,a\n", "--source 1 --target 3"),
    ("4 5\n1 2\n2 3\n3 4\n4 1\n1 3\n", "line 1 could be.*numbers of nodes and edges.*--header"),
    ('a,b\nb,"c\nc,d\n', "line 2: a quote is opened"),
    ("0.5 1 2\n0.7 3 4\n", "--source 2 --target 3"),
    ("(0, 0) (0, 1)\n", "need quotes"),
    (GRAPHML.replace("<graphml>", '<?xml version="1.0" encoding="UTF-7"?><graphml>'), "encodings"),
    ("%%MatrixMarket matrix array real general\n2 2\n01\n1\n\n0\n", "cannot have 3 numbers"),
    ("%%MatrixMarket matrix array real general\n0 2\n\n01\n1\n0\n", "0 by 2 array"),
    ("1 2 3 4\n2 3\n3 4\n", "line 2.*--format adjlist"),
    ("from,to\nEly,Hull\nBath, UK,Ely\n", "line 3.*unquoted"),
    ("a,b\nb,\nc,a\n", "line 2: the target is missing"),
    ("a,\nb,c\nc,a\n", "line 1: the target is missing"),
    ('"a\nb",c\nc,d\n,e\n', "line 4: the source is missing"),
    ("", "edges.txt: it holds no edges"),
    ("# only\n% comments\n", "edges.txt: it holds no edges"),
    ("Source,Target\n", "holds no edges"),
    ("a\nb\nc\n", "line 1 has one column"),
    ("Target,Weight,Date\na,1,2020-01-01\n", "no two columns look like ids"),
    ("a,b\n#c,d\nd,a\n", "line 2 could be a comment.*--comments"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
    (gzip.compress(PAW.encode())[:-9], "cut short"),
    ('{"nodes": []}', "node-link JSON has a list"),
    ("a,b,01/02/2024\nb,c,03/04/2024\n", "line 1.*01/02/2024.*--date-order"),
    ("3 3\n0 1\n1 2\n2 0\n", "line 1 could be.*numbers of nodes and edges"),
    ("lender,borrower\n" + TRIANGLE, "line 1, 'lender' and 'borrower'.*--header"),
    ("from,to\n1,2\n2,3\n4,NA\n", r"line 4: the target is missing \(NA\)"),
    ("Round,Home,Away\n1,a,b\n2,b,c\n3,c,a\n", "--source Home --target Away"),
    ("who,firm,from,to\na,x,2005,2009\nb,x,2001,2002\n", "--source who --target firm"),
    ("p,q,cost1,cost2\na,b,5,9\nb,c,1,2\n", "--source p --target q"),
    ("1,0,1\n0,1,1\n1,1,0\n0,0,1\n", "adjacency matrix or a list"),
    (",a,b,c,d\na,0,1,1,?!\nb,1,0,1,0\nc,1,1,0,0\nd,0,0,0,0\n", "line 2: '.!' is not a number"),
    (",x,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\n", "'b' names a row and a column.*--bipartite"),
    ("ann bo\nbo cy\ncy ann\nTotal 12\n", "line 4, 'Total' and '12'.*--footer 1"),
    ("".join(f"a{k},b{k}\n" for k in range(30)) + "Exported,2024-01-02\n", "line 31.*unlike"),
    ("DL n=3\nformat = edgelist1\ndata:\n1 4\n", "'4' is not among the 3"),
    ("1: 2\n2: 3\n", "begins with '1:'"),
    ("p sp 3 3\na 1 2 5\na 2 3 5\n", "declares 3 edges, but lists 2"),
    ("from,to,date\na,b,2020-01-01\nb,c,2020-02-30\n", "line 3.*2020-02-30"),
    ("0 1 0 2\n0 0 1 0\n5 0 0 0\n1 0 0 0\n", "adjacency matrix or a list"),
    (PAJEK + "1 9\n", "line 9: vertex 9 is not among the 4 declared"),
    (GML[:-3], "GML needs a key|cut short"),
    (GML.replace("target 3", "target 4"), "edge 3 ends at '4'"),
    (GML.replace("id 3", "id 2"), "two nodes have the id '2'"),
    (GRAPHML[:-5], "XML cannot be read.*line 1"),
    ("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 3\n", "(?i)line 3"),
    (b"PK\3\4 broken", "not a whole Excel"),
    (b"PAR1\x15 broken", "not a whole Parquet"),
]  # fmt: skip


@pytest.mark.parametrize("case", MISTAKES, ids=range(len(MISTAKES)))
def test_bad_files_are_refused_with_the_cause(case, saved, cli):
    path = saved(case[0])
    with pytest.raises(ValueError, match=f"(?s){case[1]}") as refusal:
        ng.read(path)
    told = cli("measure", path)
    assert (told.status, told.out, told.err.split()[1:]) == (2, "", str(refusal.value).split())
    assert told.err.count("\n") == 1 or isinstance(refusal.value, ng.AmbiguousError)


def test_a_missing_file_is_one_line(cli):
    assert "nowhere.csv: No such file" in cli("measure", "nowhere.csv").mistake


def test_real_networks_have_their_published_sizes_and_histories(data, expected):
    for name, facts in expected["networks"].items():
        graph = ng.read(data / "networks" / name)
        assert (graph.n_nodes, graph.n_edges) == (facts["nodes"], facts["edges"]), name
        assert (graph.times is not None) == ("time_column" in facts), name
        for snapshot in facts.get("snapshots", []):
            early = graph.edges[graph.times <= snapshot["t"]]
            assert (len(np.unique(early)), len(early)) == (snapshot["nodes"], snapshot["edges"])
    football = ng.read(data / "networks" / "football.gml")
    assert set(football.node_attributes["value"]) == set(range(12))


def test_direction_is_ignored_aloud_or_kept(read, saved, cli):
    assert read(SNAP).provenance.direction_ignored
    assert "direction ignored" in cli("measure", saved(SNAP)).out
    assert pairs(read(SNAP, directed=True)) == [
        ["0", "10"],
        ["10", "0"],
        ["10", "500"],
        ["500", "0"],
    ]
    assert read(SNAP, directed=None).directed
    assert not read(PAW, directed=None).directed
    assert not read(GML, directed=True).directed
    mixed = read("*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n", directed=True)
    assert pairs(mixed) == [["1", "2"], ["2", "3"], ["3", "2"]]


def test_a_multigraph_keeps_loops_and_repeats(read):
    assert pairs(read("a b\nb a\nc c\n", multigraph=True)) == [["a", "b"], ["b", "a"], ["c", "c"]]


def test_bipartite_columns_are_separate_id_spaces(read):
    graph = read("1 1\n1 2\n", bipartite=True)
    assert (graph.sides.tolist(), graph.edges.tolist()) == ([False, True, True], [[0, 1], [0, 2]])


def test_the_earliest_repeat_is_kept_with_its_attributes(read):
    graph = read("from,to,Weight,year,kind\na,b,1,2003,x\nb,c,2,1999,\nb,a,3,2001,007\n")
    assert (pairs(graph), graph.times.tolist()) == ([["b", "c"], ["b", "a"]], [1999, 2001])
    assert {k: v.tolist() for k, v in graph.edge_attributes.items()} == {
        "weight": [2, 4],
        "kind": [None, "007"],
    }


@pytest.mark.parametrize(
    ("content", "times"),
    [
        ("1 2 5\n2 3 1\n3 4 2\n4 5 9\n", None),
        ("1 2 1\n2 3 2\n3 4 7\n4 5 9\n", None),
        ("1 2 0.1\n2 3 0.2\n3 4 0.7\n4 5 0.9\n", None),
        ("from,to,travel_time\n1,2,5\n2,3,1\n", None),
        ("from,to,day\n1,2,Mon\n2,3,Tue\n", None),
        ("1 2 0\n2 3 0\n3 4 7\n4 5 9\n", [0, 0, 7, 9]),
        ("1 2 3\n2 3 4\n3 4 7\n1 2 9\n", [3, 4, 7]),
        ("1 2 5 1400000000\n2 3 -1 1300000000\n", [1300000000, 1400000000]),
        ("1300000000 7 8\n1300000020 8 9\n1300000020 9 5\n", [1300000000, *[1300000020] * 2]),
        ("% sym positive\n1 2 4 9\n2 3 1 5\n", [5, 9]),
        ("1,2,20200101\n2,3,20191231\n", [20191231, 20200101]),
        ("1,2,20205101\n2,3,20191231\n", None),
        ("# u v t\n1 2 9\n2 3 5\n", [5, 9]),
    ],
)  # fmt: skip
def test_times_are_told_from_weights(read, content, times):
    found = read(content).times
    assert (found if found is None else found.tolist()) == times


@pytest.mark.parametrize(
    "date",
    [
        "2020-03-14 13:05:00",
        "2020-03-14T14:05:00+01:00",
        "2020-03-14T07:35-0530",
        "14.03.2020 13:05",
        "3/14/20 1:05 PM",
        "2020/03/14 13:05",
        "14-Mar-2020 13:05",
        '"March 14, 2020 13:05"',
        "2020-03-14,13:05",
    ],
)
def test_dates_as_people_write_them(read, date):
    assert read(f"a,b,{date}\n").times[0] == np.datetime64("2020-03-14T13:05")


def test_options_settle_what_is_ambiguous(read, saved, cli):
    dated = "a,b,01/02/2024\nb,c,02/01/2024\n"
    assert pairs(read(dated, date_order="dmy"))[0] == ["b", "c"]
    assert pairs(read(dated, date_order="mdy"))[0] == ["a", "b"]
    assert read(dated, time="none").times is None
    assert pairs(read("a,b\n#c,d\n", comments="")) == [["a", "b"], ["#c", "d"]]
    assert pairs(read("a,b\n#c,d\n", comments="#")) == [["a", "b"]]
    assert pairs(read("x y::z\n", separator="::")) == [["x y", "z"]]
    assert pairs(read("from,to\n", header=False)) == [["from", "to"]]
    assert read("a;b;1,250\n", decimal=",").edge_attributes["weight"].tolist() == [1.25]
    path = saved("k,p,q,r\n5,a,b,c\n2,d,e,f\n")
    assert pairs(ng.read(path, source="R", target=2, time="k")) == [["f", "d"], ["c", "a"]]
    flags = ("--header", "--source", "r", "--target", "2", "--time", "k", "--separator", "comma")
    assert cli("convert", path, *flags, "--to", "csv").out.splitlines()[1] == "f,d,2,e"
    assert (
        "source must be 'k', 'p', 'q', 'r' or a number"
        in cli("measure", path, "--source", 9).mistake
    )


@pytest.mark.parametrize("name", ["directed", "multigraph", "bipartite", "header"])
def test_a_flag_is_true_or_false(read, name):
    with pytest.raises(ValueError, match=f"{name} must be one of True, False; got 'no'"):
        read(PAW, **{name: "no"})


def test_likely_slips_are_noted(read):
    assert "'Bo' and 'BO'" in " ".join(read("Al,Bo\nBO,Al\n").provenance.notes)


def test_a_header_over_an_empty_column_is_no_title(read):
    notes = read("Source,Target,Label,Weight\n1,2,,1\n2,3,,1\n").provenance.notes
    assert notes[0] == "Edges join column 'Source' to column 'Target'."


def test_times_with_gaps_stay_an_attribute_unless_they_are_asked_for(read):
    graph = read(content := "from,to,year\na,b,2001\nb,c,\nc,a,1999\n")
    assert graph.times is None
    np.testing.assert_array_equal(graph.edge_attributes["time"], [2001, np.nan, 1999])
    assert "line 3 has none" in graph.provenance.notes[-1]
    with pytest.raises(ValueError, match="line 3 has no time"):
        read(content, time="year")


@pytest.mark.parametrize(
    "edges",
    [
        [(3, 2), (1, 2), (2, 3)],
        [("1", "2"), ("3", "4"), ("2", "NA")],
        [("Source", "Target"), ("Source", "a")],
        [*((f"{k}", f"{k + 1}") for k in range(150)), ("ann", "1")],
    ],
)
def test_what_we_write_is_never_in_doubt(edges):
    ng.write(edges, stream := io.BytesIO())
    graph = ng.read(io.BytesIO(stream.getvalue()), multigraph=True)
    assert pairs(graph) == [[str(one), str(other)] for one, other in edges]


@pytest.mark.parametrize(
    ("content", "flag"), [(GML, "--source"), (PAJEK, "--weight"), (PAW, "--sheet")]
)
def test_an_option_that_cannot_apply_is_refused(content, flag, saved, cli):
    assert f"({flag}) does not apply" in cli("measure", saved(content), flag, "1").mistake
    assert f"{flag} is for files" in cli("measure", "example:karate", flag, "1").mistake


@pytest.mark.parametrize("format", ["parquet", "excel"])
def test_a_damaged_binary_file_gives_one_line_or_the_same_edges(format, capfd):
    ng.write(whole := ng.example("florentine-families"), stream := io.BytesIO(), format=format)
    data, messages = stream.getvalue(), []
    for at in range(8, len(data), len(data) // 60):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]):
            try:
                graph = ng.read(io.BytesIO(damaged), format=format)
            except ValueError as error:
                messages.append(str(error))
            else:
                assert format == "parquet" or pairs(graph) == pairs(whole)  # It has no checksum.
    assert len(messages) > 60
    assert "\n" not in "".join(messages) + capfd.readouterr().err


def test_a_node_table_adds_attributes_and_isolated_nodes(read, saved):
    nodes = saved("club;Id;age\nx;c;30,5\ny;z;\nx;a;41\n", "nodes.csv")
    graph = read(TRIANGLE, nodes=nodes)
    assert graph.by_label(graph.node_attributes["club"]) == {
        "a": "x",
        "b": None,
        "c": "x",
        "z": "y",
    }
    np.testing.assert_array_equal(graph.node_attributes["age"], [41, np.nan, 30.5, np.nan])
    with pytest.raises(ValueError, match=r"nodes\.csv: line 3: the id 'a' is there twice"):
        read(TRIANGLE, nodes=saved("id,k\na,1\na,2\n", "nodes.csv"))


def test_a_node_table_may_be_one_column_of_names(read, saved):
    graph = read("Ann Lee,Bo\n", nodes=saved("name\nAnn Lee\nBo\nCy van Dam\n", "nodes.csv"))
    assert graph.labels.tolist() == ["Ann Lee", "Bo", "Cy van Dam"]


def test_a_sheet_with_a_title_numbers_and_dates(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Collected in spring")
        sheet = book.add_worksheet("Data")
        sheet.write(0, 1, "Links")
        sheet.write_row(2, 1, ["From", "To", "When"])
        for row, (one, other, day) in enumerate([(1, "'=x", 43904), (2.5, "1 ", 43903)], 3):
            sheet.write_row(row, 1, [one, other])
            sheet.write(row, 3, day, book.add_format({"num_format": "dd/mm/yyyy"}))
    graph = ng.read(path)
    assert pairs(graph) == [["2.5", "1"], ["1", "'=x"]]
    assert graph.times[1] == np.datetime64("2020-03-14")


def test_metis_weights_and_empty_lines(read):
    graph = read("% note\n3 1 011\n5 3 9\n6\n7 1 9\n", "g.graph")
    assert (pairs(graph), graph.edge_attributes["weight"].tolist()) == ([["1", "3"]], [9])
    assert graph.node_attributes["weight 1"].tolist() == [5, 6, 7]
    with pytest.raises(ValueError, match="if this is not METIS"):
        read("3 2\n1 2\n2 3\n", "g.graph")
    with pytest.raises(ValueError, match="a node lacks the size or weight"):
        read("3 0 010\n57\n", "g.graph")


@pytest.mark.parametrize("content", [PAW, GML, PAJEK, GRAPHML])
def test_standard_input_is_recognised_by_content(content, read, cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(content.encode()))))
    assert cli("measure", "-", "--json").json["edges"] == read(content).n_edges


def test_examples_are_credited(cli):
    assert "Zachary" in ng.example("karate").provenance.notes[0]
    assert ng.example("davis-southern-women").sides.sum() == 14
    assert cli("measure", "example:les-miserables", "--json").json["edges"] == 254
    assert "did you mean 'karate'" in cli("measure", "example:karat").mistake


def outcome(content, format):
    try:
        graph = ng.read(io.BytesIO(content), None, multigraph=True, format=format)
    except ValueError as error:
        return str(error)
    return graph.directed, graph.to_polars().write_csv(), graph.to_polars(nodes=True).write_csv()


@pytest.mark.parametrize("format", ["graphml", "gexf"])
def test_regular_stretches_are_read_as_the_rest_is_whatever_is_put_in_them(format):
    theirs = nx.karate_club_graph().subgraph(range(8))
    getattr(nx, f"write_{format}")(theirs, stream := io.BytesIO())
    with patch.object(xml, "put_back", wraps=runs.put_back) as put_back:
        outcome(stream.getvalue(), format)
    assert all(len(call.args[0]) <= 2 and call.args[1] for call in put_back.call_args_list)
    assert put_back.call_count > 3
    data, rng = stream.getvalue(), np.random.default_rng(1)
    extras = [
        b"",
        b"7",
        b" ",
        b"\n",
        b"\t",
        b'"',
        b"&amp;",
        b"\xff",
        "é".encode(),
        b"<!--",
        b"%",
        b"]",
        b"#",
    ]
    for at in rng.integers(len(data), size=40):
        changed = data[:at] + extras[at % len(extras)] + data[at:]
        with patch.object(xml, "lift", lambda data: (data, {})):
            slow = outcome(changed, format)
        assert slow == outcome(changed, format)


@pytest.mark.parametrize(
    "text",
    ["x y\na b\nb c\nc a\n", "Source,Target,Kind\nann,bo,kin\n1,2,3\n2,3,4\n3,1,5\n"],
)
def test_a_first_edge_that_stands_apart_is_still_an_edge(tmp_path, text):
    (tmp_path / "edges.txt").write_text(text)
    graph = ng.read(tmp_path / "edges.txt")
    assert (graph.n_nodes, graph.n_edges) == (5, 4)


def test_rows_and_columns_that_may_not_be_edges_are_named(tmp_path):
    edges, path = ng.ErdosRenyi(30, edges=90).sample(rng=1).edges.tolist(), tmp_path / "e.csv"
    path.write_text("".join(f"{row},{u},{v}\n" for row, (u, v) in enumerate(edges)))
    with pytest.raises(ValueError, match="--source 2 --target 3"):
        ng.read(path)
    assert ng.read(path, source=2, target=3).n_edges == 90
    path.write_text("".join(f"{u},{v}\n" for u, v in edges) + "Exported by Ann, May\n")
    with pytest.raises(ValueError, match="line 91, 'Exported by Ann'"):
        ng.read(path)
    (tmp_path / "e.tgf").write_text("1 a\n2 b\n#\n1 2\n")
    with pytest.raises(ValueError, match="Trivial Graph Format"):
        ng.read(tmp_path / "e.tgf")


def test_a_weighted_tree_listed_child_by_child_needs_no_option(tmp_path):
    edges = ng.BarabasiAlbert(300, 1).sample(rng=1).edges.tolist()
    (tmp_path / "tree.txt").write_text("".join(f"{u} {v} {1 + u % 5}\n" for u, v in edges))
    assert ng.read(tmp_path / "tree.txt").n_edges == 299


@pytest.mark.parametrize("spelling", ["user {}", "{}000000000000"])
def test_many_ids_are_numbered_as_a_dictionary_numbers_them(spelling):
    ends = np.random.default_rng(1).integers(1, 30_000, (20_000, 2)).tolist()
    rows = [[spelling.format(end) for end in pair] for pair in ends]
    text = "# isolated: 7\nfrom,to\n" + "".join(f"{one},{other}\n" for one, other in rows)
    graph = ng.read(io.StringIO(text), multigraph=True)
    seen = [*dict.fromkeys(end for pair in rows for end in pair), "7"]
    assert graph.labels.tolist() == (seen if "user" in spelling else sorted(seen, key=int))
    assert pairs(graph) == rows


def test_ids_whose_hashes_collide_stay_apart():
    table = pl.DataFrame({"from": ["a", "b"] * 1500, "to": "c"})
    hashes = [numbering._hash, lambda *arguments: arguments[-1].fill(0)]
    with patch.object(numbering, "_hash", lambda *arguments: hashes.pop()(*arguments)):
        assert ng.as_graph(table).labels.tolist() == ["a", "c", "b"]


@pytest.mark.parametrize(
    "text",
    [
        '<g:graphml xmlns:g="http://graphml.graphdrawing.org/xmlns"><g:graph><g:node id="a"/>'
        '<g:node id="b"/><g:edge source="a" target="b"/></g:graph></g:graphml>',
        '<g:gexf xmlns:g="http://gexf.net/1.3"><g:graph><g:nodes><g:node id="a"/><g:node id="b"/>'
        '</g:nodes><g:edges><g:edge source="a" target="b"/></g:edges></g:graph></g:gexf>',
        'Creator "x"\n# A remark\ngraph [ edge [ source -1 target 5 ] node [ id -1 label "a" ] '
        'node [ id 5 label "b" ] ]',
    ],
)
def test_a_prefix_or_a_remark_does_not_hide_the_format_of_a_stream(text):
    graph = ng.read(io.BytesIO(text.encode()))
    assert graph.labels[graph.edges].tolist() == [["a", "b"]]


@pytest.mark.parametrize("odd", ["007", "00", "7.0", "+7", "-0", "9" * 19])
@pytest.mark.parametrize("place", [0, 1, 2001, 3998, 3999])
def test_one_odd_id_anywhere_among_integers_stays_as_written(read, odd, place):
    ids = [*map(str, range(4000))]
    ids[place] = odd
    graph = read("\n".join(map(" ".join, zip(ids[::2], ids[1::2], strict=True))), header=False)
    assert graph.labels[graph.edges].ravel().tolist() == ids
