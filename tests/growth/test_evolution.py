from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose

import netogeny as ng
from netogeny.growth.evolution import evolve
from netogeny.growth.history_summary import history_summary
from netogeny.nulls.runs import over_runs

DAY = 86_400
# Nodes a and b are founders; c, d and e are born on days 1, 3 and 4.
LETTERS = "from,to,time\n" + "".join(
    f"{u},{v},{10**9 + day * DAY}\n"
    for u, v, day in [
        *[("a", "b", 0), ("c", "a", 1), ("c", "b", 2), ("d", "c", 3)],
        *[("e", "c", 4), ("e", "d", 4), ("c", "e", 4)],
    ]
)


@pytest.fixture
def letters(tmp_path):
    (path := tmp_path / "letters.csv").write_text(LETTERS)
    return path


def test_degree_by_age_by_hand(letters):
    found = ng.degree_by_age(ng.read(letters), nodes=["c"])
    assert found.unit == "days"
    rows = found.table.select("node", "age", "degree").rows()
    assert rows == [("a", 4, 2), ("b", 4, 2), ("c", 3, 4), ("d", 1, 2), ("e", 0, 2)]
    assert found.cohorts.select("nodes", "degree").rows() == [(2, 2), (1, 4), (1, 2), (1, 2)]
    running = found.running.select("age", "nodes", "degree").rows()
    assert running == [(0, 3, 4 / 3), (1, 2, 2), (2, 1, 3), (3, 1, 4)]
    assert found.tracks["degree"].to_list() == [1, 2, 3, 4]
    with pytest.raises(ValueError, match="nodes must be labels"):
        ng.degree_by_age(ng.read(letters), nodes=["z"])


def test_running_cohort_mean_equals_the_snapshots():
    graph = ng.BarabasiAlbert(40, 2.5).sample(rng=1)
    past = [g.degrees for g in ng.snapshots(graph)]
    wanted = [np.mean([past[v - 2 + age][v] for v in range(3, 40 - age)]) for age in range(37)]
    assert_allclose(ng.degree_by_age(graph).running["degree"], wanted)


@pytest.mark.parametrize(
    "spec", ["ba:m=3", "ba:m=2,offset=1", "ba:m=3,power=0.5", "model-a:m=2", "price:m=3,offset=3"]
)
def test_cohorts_and_single_nodes_follow_the_mean_field(spec):
    found = ng.degree_by_age(f"{spec},n=3000", nodes=[299], replicates=40, rng=1)
    young = found.cohorts.filter(pl.col("rank") > 100)
    assert_allclose(young["degree"], young["mean_field"], rtol=0.05)
    last = found.tracks.row(-1, named=True)
    assert abs(last["degree"] - last["mean_field"]) < 4 * last["degree_error"]


def test_without_growth_the_running_mean_is_the_mean_degree():
    running = ng.degree_by_age("model-b:n=500,m=2", rng=1).running
    assert_allclose(running["degree"], 4 * running["age"] / 500)


def test_bands_leave_out_undefined_runs():
    values = np.random.default_rng(1).random((30, 3))
    values[:10, 1], values[:, 2] = np.nan, np.nan
    mean, error, low, high = over_runs("x", values).values()
    for column, kept in enumerate([values[:, 0], values[10:, 1]]):
        wanted = [
            kept.mean(),
            kept.std(ddof=1) / len(kept) ** 0.5,
            *np.quantile(kept, [0.025, 0.975]),
        ]
        assert_allclose([mean[column], error[column], low[column], high[column]], wanted)
    assert np.isnan([mean[2], error[2], low[2], high[2]]).all()


def test_replicates_estimate_a_known_mean():
    """A random recursive tree's mean distance is 2 H(n) (n + 1)/(n - 1) - 4n/(n - 1)."""
    (course,) = evolve(
        "model-a:n=100,m=1", "mean_distance", replicates=200, points=6, rng=1
    ).courses
    table, harmonic = course.table[2:], np.cumsum(1 / np.arange(1, 101))
    n = table["nodes"].to_numpy().astype(int)
    exact = (2 * harmonic[n - 1] * (n + 1) - 4 * n) / (n - 1)
    assert (abs(table["mean_distance"] - exact) < 4 * table["mean_distance_error"]).all()
    low, high = (table[f"mean_distance_{end}"].to_numpy() for end in ("low", "high"))
    assert ((low < exact) & (high > exact)).all()


def test_an_executor_changes_nothing():
    def run(executor):
        models = ["model-b:n=12,m=3,steps=99", "er:n=30,c=3"]
        return evolve(models, replicates=4, rng=0, executor=executor).table

    with ThreadPoolExecutor(2) as pool:
        assert run(pool).equals(run(None))


def test_a_list_of_edges_is_one_network():
    (course,) = evolve([(0, 1), (1, 2)], "diameter").courses
    assert (course.clock, course.table["diameter"].to_list()) == ("edge", [1, 2])


def test_evolve_follows_a_file(cli, letters, tmp_path):
    found = cli("evolve", letters, "--json").json
    assert "seed" not in found
    assert [row["triangles"] for row in found["courses"][0]["table"]] == [0, 0, 1, 1, 2]
    assert "2001-09-13" in cli("evolve", letters).out
    for at in ("2001-09-12", 10**9 + 2 * DAY):
        (row,) = cli("evolve", letters, "--at", at, "--json").json["courses"][0]["table"]
        assert (row["nodes"], row["edges"]) == (3, 3)
    cli("evolve", letters, "ba:n=9,m=2", "--every", "edge", "-o", tmp_path / "all.csv")
    assert pl.read_csv(tmp_path / "all.csv")["edges"].to_list() == [*range(1, 7), *range(1, 15)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["example:karate", "--replicates=5"], "needs a model"),
        (["ba:n=9,m=2", "--replicates=0"], "replicates must be"),
        (["ba:n=9,m=2", "--replicates=2", "--every=edge"], "takes one run"),
        (["ba:n=9,m=2", "--measures=clustering"], "average_clustering"),
        (["ba:n=9,m=2", "--at=soon"], "at must be numbers"),
    ],
)
def test_evolve_names_mistakes(cli, arguments, message):
    assert message in cli("evolve", *arguments).mistake


def test_history_summary_states_what_the_snapshots_hold(letters):
    assert history_summary(ng.read(letters)).finding == (
        "From 2001-09-09 01:46:40 to 2001-09-13 01:46:40 the network grew to 5 nodes and 6 edges."
    )
    edges = ng.BarabasiAlbert(400, 2).sample(rng=1).edges
    graph = ng.Graph.from_edges(edges, times=1990 + np.arange(len(edges)) // 40)
    found = history_summary(graph)
    names = ["nodes", "edges", "transitivity", "mean_distance"]
    wanted = ng.trajectory(graph, names, at=found.table["time"])
    assert_allclose(found.table.select(names), wanted.select(names))
    assert f"to {ng.mean_distance(graph):.3g}." in found.finding
    assert "no history" in history_summary(ng.Graph.from_edges([(0, 1)], times=[5])).finding


def test_pages_draw_every_plot_and_keep_names_as_text(letters):
    graph, name = ng.read(letters), "<b>$x^$</b>"
    mixed = {name: "ba:n=70,m=2", "b": "model-b:n=70,m=1", "file": graph}
    pages = [
        (evolve(mixed, ["transitivity", "tail_exponent"], replicates=3, rng=1), 4),
        (ng.degree_by_age("price:n=50,m=1", replicates=2, rng=1), 4),
        (history_summary(graph), 3),
    ]
    for result, figures in pages:
        page = result.to_html()
        assert page.count("<figure") == figures and name not in page


def test_one_node_can_be_followed_without_a_list(cli):
    for node in (10, "10"):
        assert set(ng.degree_by_age("ba:n=50,m=2", nodes=node, rng=1).tracks["node"]) == {10}
    answer = cli("age", "ba:n=50,m=2", "--follow", 10, "--replicates", 3, "--json").json
    assert (answer["runs"], {row["node"] for row in answer["tracks"]}) == (3, {10})
    assert "one history" in cli("age", "example:karate", "--replicates", 3).mistake


@pytest.mark.parametrize("function", [ng.evolve, ng.degree_by_age, ng.history_summary])
def test_a_history_that_is_only_the_order_of_a_file_says_so(function):
    def says_so(graph):
        return "There are no times" in " ".join(repr(function(graph, rng=1)).split())

    assert says_so(ng.example("karate"))
    assert not says_so(ng.BarabasiAlbert(50, 2).sample(rng=1))


def test_a_network_whose_only_edge_is_a_loop_is_plotted_without_a_log_axis():
    assert ng.plots.evolution(ng.evolve([(0, 0)])).get_xscale() == "linear"


def test_endless_times_and_cohorts_are_refused():
    with pytest.raises(ValueError, match="at must be numbers"):
        ng.evolve("ba:n=20,m=2", at=[float("inf")])
    with pytest.raises(ValueError, match="cohorts must be an integer"):
        ng.degree_by_age("ba:n=20,m=2", cohorts=10**18)
