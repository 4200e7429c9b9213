import pickle
from concurrent.futures import Executor

import numpy as np
import polars as pl
import pytest
from scipy.stats import t as student

import netogeny as ng
from netogeny.nulls.degree_nulls import null_count, p_values
from netogeny.structure.motif_profile import affordable_size, judge_motifs

PLANTED = "sbm:n=200,blocks=4,c=10,mixing=0.1"


class Pickling(Executor):
    def map(self, task, items):
        return (pickle.loads(pickle.dumps(task))(item) for item in items)


@pytest.mark.parametrize("spec", ["er:n=1000,c=3", "er:n=300,c=12", "ba:n=500,m=3"])
def test_a_random_graph_has_high_modularity_but_no_communities(spec):
    found = ng.community_structure(ng.parse_model(spec).sample(rng=1), samples=39, rng=1)
    assert found.modularity > 0.2 and not found.significant


def test_football_has_strong_communities(cli, data, tmp_path):
    source, members = data / "networks/football.gml", tmp_path / "members.csv"
    found = cli("communities", source, "--seed", 1, "--json", "-o", members).json
    assert (found["verdict"], found["p_value"], found["samples"]) == ("strong", 0.005, 199)
    assert found["modularity"] == pytest.approx(0.6046, abs=0.002)
    assert pl.read_csv(members)["community"].n_unique() == found["communities"]


def test_small_pieces_are_not_passed_off_as_the_communities_of_the_main_one():
    planted = ng.parse_model(PLANTED).sample(rng=1)
    graph = ng.Graph.from_edges([*planted.edges, *np.arange(200, 220).reshape(-1, 2)], 230)
    finding = ng.community_structure(graph, samples=19, rng=1).finding
    assert "14 groups (4 of them in its largest component)" in finding


def test_ranked_p_values_match_leaving_each_row_out():
    rows = np.random.default_rng(1).poisson([0.2, 5, 900], (40, 3)) + np.eye(40, 3, 1) * 6
    rest = [np.delete(rows, i, 0) for i in range(40)]
    z = abs(rows - [r.mean(0) for r in rest]) / np.sqrt([r.var(0, ddof=1) + 1 for r in rest])
    wanted = [(1 + (z[1:].max(1) >= score).sum()) / 40 for score in z[0]]
    assert p_values(rows[0], rows[1:], added_variance=1, two_sided=True).tolist() == wanted


def test_few_nulls_are_referred_to_student():
    found = p_values([9, 2], [[1, 1], [2, 2], [3, 3]], added_variance=0, two_sided=True)
    assert found == pytest.approx([4 * student.sf(7 / (4 / 3) ** 0.5, 2), 1])


def test_a_lone_clique_among_the_nulls_hides_no_excess():
    nulls = [
        {"square": 50 + i % 7, "clique": int(i == 0), "diamond": int(i == 1)} for i in range(39)
    ]
    null = ng.Configuration(start=[(0, 1)])
    profile = judge_motifs({"square": 400, "clique": 0, "diamond": 0}, nulls, null)
    assert profile.enriched == ("square",) and profile.table["p_value"][0] == 1 / 40


def test_motifs_of_a_clustered_and_of_a_random_graph(cli):
    clustered = cli("motifs", "ws:n=300,k=6,p=0.1", "--samples", 39, "--seed", 1, "--json").json
    assert "triangle" in clustered["enriched"] and "star" in clustered["depleted"]
    graphs = [ng.ErdosRenyi(100, c=8).sample(rng=seed) for seed in range(20)]
    profiles = [ng.motif_profile(graph, samples=19, rng=i) for i, graph in enumerate(graphs)]
    # At a true rate of 5%, more than 4 false alarms in 20 have a chance of 0.003.
    assert sum(bool(profile.enriched + profile.depleted) for profile in profiles) <= 4


def test_feed_forward_loops_stand_out_in_a_directed_graph():
    chain = [(v, v + step) for v in range(100) for step in (1, 2)]
    profile = ng.motif_profile(ng.Graph.from_edges(chain, directed=True), samples=39, rng=1)
    assert profile.enriched == ("030T",) and profile.table.height == 13


def test_a_bipartite_graph_is_not_said_to_lack_triangles():
    ends = np.random.default_rng(1).integers(40, size=(400, 2)) + np.array([0, 40])
    graph = ng.Graph.from_edges(ends, 80, sides=np.arange(80) >= 40)
    profile = ng.motif_profile(graph, samples=39, rng=1)
    assert profile.table.row(1, named=True)["null_mean"] == 0 and not profile.depleted


def test_default_work_is_bounded():
    dense = ng.ErdosRenyi(100, p=0.5).sample(rng=1)
    assert (affordable_size(dense), affordable_size(dense, 1e4)) == (4, 3)
    null = ng.Configuration.fit(dense)
    assert (null_count(null, None), null_count(null, None, 1e9)) == (199, 3)
    assert affordable_size(ng.as_graph([(0, v) for v in range(1, 1000)]), 1e4) == 4
    small = ng.motif_profile(dense, size=3, samples=2, rng=1)
    assert small.table["count"].to_list() == list(ng.motifs(dense).values())[:2]
    assert "four nodes were not counted" in small.method


@pytest.mark.parametrize("test", [ng.community_structure, ng.motif_profile])
def test_the_answer_does_not_depend_on_where_it_runs(test, on_one_and_two_threads):
    graph = ng.parse_model(PLANTED).sample(rng=1)
    one, two = on_one_and_two_threads(lambda: test(graph, samples=5, rng=1).to_dict())
    assert one == two == test(graph, samples=5, rng=1, executor=Pickling()).to_dict()


@pytest.mark.parametrize("n", [0, 1, 5])
@pytest.mark.parametrize("shape", ["empty", "star", "complete"])
def test_graphs_that_leave_nothing_to_test(n, shape):
    edges = [(u, v) for v in range(n) for u in range(v) if shape == "complete" or u == 0]
    graph = ng.Graph.from_edges([] if shape == "empty" else edges, n)
    found, profile = (
        f(graph, samples=19, rng=1) for f in (ng.community_structure, ng.motif_profile)
    )
    links = ng.predict_links(graph, rng=1)
    assert not (found.significant or profile.enriched or profile.depleted or links.best)
    assert "nan" not in f"{found}{profile}{links}"


@pytest.mark.parametrize("command", ["communities", "motifs", "homophily", "links"])
def test_a_page_has_its_plot_and_labels_stay_text(cli, tmp_path, command):
    graph = ng.parse_model(PLANTED).sample(rng=1)
    source, nodes, page = (tmp_path / name for name in ("edges.csv", "nodes.csv", "page.html"))
    source.write_text("source,target\n" + "".join(f"<b>{u},<b>{v}\n" for u, v in graph.edges))
    nodes.write_text("id,team\n" + "".join(f"<b>{v},<b>$^{v // 50}_$\n" for v in range(200)))
    assert cli(command, source, "--nodes", nodes, "--seed", 1, "-o", page).status == 0
    assert "<figure" in page.read_text() and "<b>" not in page.read_text()
