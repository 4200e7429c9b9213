import math
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import netogeny as ng
from netogeny.structure.attributes import kind_of, telling_attributes

GRAPH = ng.BlockModel(n=120, blocks=3, c=6, mixing=0.3).sample(rng=1)
BLOCK = GRAPH.node_attributes["block"]


def test_assortativity_equals_networkx():
    theirs, age = nx.Graph(GRAPH.edges.tolist()), 20 * BLOCK + np.arange(120) % 17 + 18
    nx.set_node_attributes(theirs, dict(enumerate(age.tolist())), "age")
    nx.set_node_attributes(theirs, dict(enumerate(BLOCK.tolist())), "block")
    by_block, by_age = ng.homophily(GRAPH, rng=1), ng.homophily(GRAPH, age, rng=1)
    assert (by_block.kind, by_age.kind, by_age.p_value) == ("categorical", "numeric", 0.01)
    wanted = nx.attribute_assortativity_coefficient(theirs, "block")
    assert by_block.assortativity == pytest.approx(wanted)
    assert by_block.same == np.equal(*BLOCK[GRAPH.edges].T).mean()
    born = np.datetime64("2020-01-01") + age
    for values in age + 1e12, age * 1e200, born, born.tolist(), born.astype(str).tolist():
        found = ng.homophily(GRAPH, values, permutations=1, rng=1).assortativity
        assert found == pytest.approx(nx.numeric_assortativity_coefficient(theirs, "age"))
    assert "<figure" in by_age.to_html()


@pytest.mark.parametrize("values", [lambda k: k > np.median(k), np.log])
def test_an_attribute_that_only_follows_degree_shows_nothing(values):
    start = ng.BarabasiAlbert(500, 3, offset=-2.5).sample(rng=1)
    graphs = [ng.rewire(start, rng=seed) for seed in range(20)]
    found = [ng.homophily(g, values(g.degrees), permutations=39, rng=20) for g in graphs]
    assert max(one.assortativity for one in found) < 0
    assert sum(one.verdict != "none" for one in found) <= 3


def test_groups_that_differ_in_degree_are_still_found():
    graph = nx.disjoint_union(nx.cycle_graph(30), nx.complete_graph(12))
    assert ng.homophily(graph, np.arange(42) < 30, rng=1).verdict == "strong"


def test_degree_mixing_can_be_kept():
    graph = nx.disjoint_union_all(nx.random_regular_graph(k, 60, seed=1) for k in (3, 8))
    graph.add_edges_from((v, 60 + v) for v in range(20))
    hubs = ng.degrees(graph) > 5
    assert ng.homophily(graph, hubs, rng=1).verdict == "strong"
    kept = ng.homophily(graph, hubs, keep="mixing", permutations=39, rng=1)
    assert kept.null_mean == pytest.approx(kept.assortativity, abs=0.05)


@pytest.mark.parametrize("graph", [nx.star_graph(9), nx.complete_graph(10)])
def test_a_network_that_its_degrees_fix_says_so(graph):
    found = ng.homophily(graph, np.arange(10) % 2, permutations=5, rng=1)
    assert found.verdict == "undefined" and "is the same in all 5" in found.finding


def test_a_few_samples_are_referred_to_students_t():
    found = ng.homophily(GRAPH, permutations=5, rng=1)
    assert found.verdict == "strong" and found.p_value < 0.001 and "t-test" in found.method
    assert "p ≤ 0.01, the least" in ng.homophily(GRAPH, rng=1).finding


@pytest.mark.parametrize("gap", [None, math.nan, "", " "])
def test_missing_values_are_left_out_and_counted(gap):
    found = ng.homophily(GRAPH, [gap] * 10 + [f"b{b}" for b in BLOCK[10:]], rng=1)
    rest = GRAPH.subgraph(np.arange(10, 120))
    assert found.assortativity == ng.homophily(rest, rng=1).assortativity
    assert (found.missing_nodes, found.edges_left_out) == (10, GRAPH.n_edges - rest.n_edges)


def test_verdicts():
    ring = [(v, (v + 1) % 40) for v in range(40)]
    cases = {
        "heterophily": np.arange(40) % 2,
        "none": np.arange(40) // 2 % 2,
        "strong": np.arange(40) // 20,
    }
    assert {ng.homophily(ring, x, rng=1).verdict: 1 for x in cases.values()}.keys() == cases.keys()
    for values in ["a"] * 40, [0.1] * 40, [None] * 40, [math.nan] * 40:
        found = ng.homophily(ring, values, rng=1)
        assert found.verdict == "undefined" and found.to_dict()["assortativity"] is None
        assert "undefined" in repr(found)


def test_the_answer_does_not_depend_on_threads(on_one_and_two_threads):
    one, two = on_one_and_two_threads(lambda: ng.homophily(GRAPH, permutations=99, rng=1))
    assert one.to_dict() == two.to_dict()


@pytest.mark.parametrize(("name", "r"), [("football.gml", 0.6079), ("polblogs.gml.gz", 0.8114)])
def test_conferences_and_leanings_are_strongly_homophilous(cli, data, name, r):
    found = cli("homophily", data / "networks" / name, "--attribute", "value", "--json").json
    assert (found["verdict"], found["kind"], found["p_value"]) == ("strong", "categorical", 0.01)
    assert found["assortativity"] == pytest.approx(r, abs=1e-4)


def test_values_come_from_a_second_table(cli, tmp_path):
    edges, nodes = tmp_path / "edges.csv", tmp_path / "nodes.csv"
    edges.write_text("source,target\na,b\nc,d\nd,e\ne,f\n")
    nodes.write_text("id,team,height\nd,y,1.8\na,x,1.5\nb,x,1.5\nc,y,1.8\ne,,\n")
    for name, kind in ("team", "categorical"), ("height", "numeric"):
        found = cli("homophily", edges, "--nodes", nodes, "--attribute", name, "--json").json
        assert (found["kind"], found["missing_nodes"]) == (kind, 2)
        assert found["assortativity"] == pytest.approx(1)
    assert "team" in cli("homophily", edges, "--nodes", nodes, "--attribute", "taem").mistake
    assert "no node attributes" in cli("homophily", edges).mistake
    numeric = "--attribute", "team", "--kind", "numeric"
    assert "must hold numbers" in cli("homophily", edges, "--nodes", nodes, *numeric).mistake


def test_codes_are_categories_and_amounts_are_numbers():
    nodes = np.arange(200)
    assert {kind_of(x) for x in (nodes % 42, nodes % 3 * 10.0, nodes > 5)} == {"categorical"}
    assert {kind_of(x) for x in (18 + nodes % 50, nodes % 3 / 2, nodes**2)} == {"numeric"}


def test_only_attributes_that_could_say_something_are_picked():
    nodes, noise = np.arange(120), np.random.default_rng(1).random(120)
    attributes = {
        "x": noise,
        "modularity_class": BLOCK,
        "email": np.array([f"{v}@example.org" for v in nodes], object),
        "staff number": 1000 + 3 * nodes,
        "country": np.array(["NZ"] * 120, object),
        "rare": np.where(nodes < 9, noise, np.nan),
        "team": BLOCK,
        "income": noise,
    }
    graph = ng.Graph(120, GRAPH.edges, node_attributes=attributes)
    assert telling_attributes(graph) == ["team", "income"]
    with pytest.raises(ValueError, match="name the attribute"):
        ng.homophily(graph)


@pytest.mark.parametrize(
    "form",
    [
        lambda v: Decimal(v) / 7,
        lambda v: timedelta(hours=v),
        lambda v: datetime(2020, 1, 1, tzinfo=UTC) + timedelta(v),
        lambda v: f"2020-01-01T12:00:00-00:{v:02}",
        lambda v: f"2020-01-01 12:00:00.{v:03}",
    ],
)
def test_quantities_of_any_type_are_correlated(form):
    graph = ng.example("karate")
    found = ng.homophily(graph, map(form, range(34)), permutations=1)
    wanted = np.corrcoef(graph.edges.ravel(), graph.edges[:, ::-1].ravel())[0, 1]
    assert (found.kind, found.assortativity) == ("numeric", pytest.approx(wanted, abs=1e-3))


def test_masked_values_are_missing():
    values = np.ma.array([0, 0, 1, 1, 0], mask=[0, 0, 0, 0, 1])
    found = ng.homophily([(0, 1), (2, 3), (3, 4)], values, rng=1)
    assert (found.assortativity, found.missing_nodes) == (1, 1)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (pd.Series(list("aab")), "indexed by row number"),
        (pd.Series(list("aabb"), [1, 2, 3, 1]), "one row for each label"),
        ([{"a": 1}] * 3, "a category must be"),
        ({"a", "b", "c"}, "one value for each"),
    ],
)
def test_values_that_could_be_misread_are_refused(values, message):
    with pytest.raises(ValueError, match=message):
        ng.homophily(ng.Graph.from_edges([(0, 1), (1, 2)], labels=[1, 2, 3]), values)
