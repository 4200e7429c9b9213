import json
import math
from contextlib import nullcontext

import networkx as nx
import pytest

import netogeny as ng
from netogeny.analysis.sections import SECTIONS, Section
from netogeny.models.rewiring.swaps import Rewiring


def only(*parts):
    return [name for name in SECTIONS if name not in (*parts, "small_world")]


def test_the_built_in_network_from_the_command_line(cli, tmp_path):
    answer = cli("analyze", "--seed", 0, "--json", "--samples", 39, "-o", tmp_path / "r.html").json
    assert answer["seed"] == 0
    assert answer["measures"]["triangles"] == 467
    assert answer["small_world"]["verdict"] == "small world"
    assert answer["problems"] == {}
    assert {row["model"] for row in answer["comparison"]["table"]} == {"er", "configuration", "ba"}
    assert {"xmin", "alpha", "verdict"} <= answer["tail"].keys()
    page = (tmp_path / "r.html").read_text("utf-8")
    assert f"netogeny {ng.__version__} (seed 0)" in page
    assert "SIAM Review 51, 661" in page


def test_a_seed_gives_one_answer_on_any_number_of_threads(on_one_and_two_threads):
    graph = ng.HolmeKim(300, 2, 0.5).sample(rng=1)
    one, two = on_one_and_two_threads(lambda: ng.analyze(graph, samples=9, rng=0).to_dict())
    assert one == two
    assert one["history"] and one["attachment"]


def test_the_reported_seed_repeats_a_part_whatever_is_skipped():
    graph = ng.example("karate")
    first = ng.analyze(graph, skip=only("comparison", "links"), samples=9)
    again = ng.analyze(graph, skip=only("comparison"), samples=9, rng=first.seed)
    assert again.links is None
    assert again.comparison.to_dict() == first.comparison.to_dict()


def test_roads_are_clustered_spread_out_and_light_tailed(data):
    found = ng.analyze(ng.read(data / "networks" / "euroroad.edges"), rng=1)
    words = " ".join(found.findings)
    assert 18 < float(words.partition("It has ")[2].split()[0]) < 32
    assert "times the clustering its degrees explain" in words
    assert "distances are far longer than in a random graph" in words
    assert (found.tail.verdict, found.small_world.verdict) == ("light-tailed", "not a small world")
    assert found.identification.nearest is None


def test_a_bipartite_network_has_no_finding_about_its_triangles(data):
    graph = ng.read(data / "networks" / "sexual_contacts.dat.gz")
    found = ng.analyze(graph, skip=only("comparison"), samples=3, rng=1)
    assert found.bipartite and found.small_world is None
    assert "clustering" not in " ".join(found.findings)
    assert "transitivity" not in set(found.table["measure"])


@pytest.mark.parametrize(
    ("edges", "n"),
    [([], 0), ([], 3), ([(0, 1)], 2), ([(0, 1), (0, 2), (0, 3)], 6), ([(0, 1), (1, 2), (2, 0)], 3)],
)
def test_a_degenerate_graph_gets_a_whole_report(edges, n):
    found = ng.analyze(ng.Graph.from_edges(edges, n, times=range(len(edges))), samples=5, rng=0)
    assert found.measures.nodes == n
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["findings"] == found.findings
    assert not {"nan", "NaN"} & set(repr(found).split())
    assert "Methods" in found.to_html()


def test_a_tail_that_cannot_be_fitted_says_why_and_the_rest_goes_on():
    ring = ng.WattsStrogatz(100, 4, 0).sample()
    found = ng.analyze(ring, skip=only("tail", "comparison"), samples=5, rng=0)
    assert found.tail.fit is None and found.tail.problem in found.to_html()
    assert math.isclose(found.comparison.row("transitivity", "er")["observed"], 0.5)


def compared(graph, samples=39):
    return ng.analyze(graph, skip=only("comparison"), samples=samples, rng=1)


def test_separate_cliques_are_no_small_world_and_their_distances_are_not_called_short():
    found = compared(nx.caveman_graph(30, 4))
    assert found.small_world.verdict == "undefined"
    assert "component is far smaller than its degrees imply (4 against 120" in found.findings[1]
    assert "shorter" not in found.findings[1]


def test_too_few_samples_say_nothing_of_what_the_degrees_explain():
    words = " ".join(compared(nx.connected_caveman_graph(10, 5), samples=2).findings)
    assert "degrees alone" not in words and "In clustering" not in words


def test_two_kinds_of_clustering_that_disagree_are_both_given(data):
    words = compared(ng.read(data / "networks" / "as-22july06.gml.gz"), samples=12).findings[1]
    assert "hubs are linked less often" in words and "its small nodes more often" in words


def test_long_chains_get_sampled_distances():
    found = compared(nx.cycle_graph(9000), samples=3).comparison
    assert found.sampled_distances and found.row("diameter", "er") is None


def test_the_swap_chain_is_set_up_once(monkeypatch):
    made, make = [], Rewiring.__init__
    monkeypatch.setattr(Rewiring, "__init__", lambda *a: made.append(1) or make(*a))
    ng.analyze(ng.example("karate"), skip=only("comparison", "identification"), samples=3, rng=1)
    assert len(made) == 1


@pytest.mark.parametrize("error", [ng.NotApplicableError, ValueError])
def test_only_a_section_that_does_not_apply_is_blamed_on_the_network(monkeypatch, error):
    def fail(work, rng):
        raise error("it has no colours")

    monkeypatch.setitem(SECTIONS, "colours", Section(fail))
    with nullcontext() if error is ng.NotApplicableError else pytest.raises(ValueError):
        found = ng.analyze(ng.example("karate"), skip=only("colours"), rng=1)
        assert (found.colours, found.problems) == (None, {"colours": "it has no colours"})
