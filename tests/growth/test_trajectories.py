import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from naive import growth as naive
from numpy.testing import assert_allclose
from strategies import multigraphs

import netogeny as ng
from netogeny.growth import running_counts, running_distances
from netogeny.growth.trajectories import STANDARD
from netogeny.measures.registry import evaluate
from netogeny.tails.sample import NoFitError

COLUMNS = ["nodes", "edges", "density", *STANDARD]


def assert_equals_static(graph, names=COLUMNS, **rows):
    table = ng.trajectory(graph, names, **rows)
    wanted = [list(evaluate(g, names).values()) for g in ng.snapshots(graph, **rows)]
    assert_allclose(table.select(names).to_numpy().astype(float), wanted, rtol=1e-11)
    return table


@pytest.fixture(autouse=True)
def always_incremental(monkeypatch):
    """Short histories would otherwise be searched afresh, leaving the kernel untested."""
    monkeypatch.setattr(running_distances, "_AFRESH_GAIN", 0)


@given(multigraphs(), st.data())
def test_every_column_equals_recomputation_from_scratch(graph, data):
    n, edges = graph
    times = sorted(data.draw(st.integers(0, 15)) for _ in edges)
    labels = [f"v{v}" for v in data.draw(st.permutations(range(n)))]
    graph = ng.Graph.from_edges(edges, n, times=np.array(times, int), labels=labels)
    for row in ng.trajectory(graph).iter_rows(named=True):
        past = [edge for edge, time in zip(edges, times, strict=True) if time <= row["time"]]
        nodes = set(range(n)) if len(past) == len(edges) else {v for edge in past for v in edge}
        wanted = naive.measures(
            [labels[v] for v in nodes], [(labels[u], labels[v]) for u, v in past]
        )
        assert {name: row[name] for name in wanted} == pytest.approx(wanted, nan_ok=True)


@pytest.mark.parametrize("seed", range(4))
def test_random_edge_orders_across_many_batches_of_sources(seed):
    rng = np.random.default_rng(seed)
    edges = ng.HolmeKim(150, 2, 0.6).sample(rng=rng).edges
    table = assert_equals_static(rng.permutation(rng.permutation(150)[edges]))
    assert table["tail_exponent"].is_not_nan().sum() > 100


@pytest.mark.parametrize(
    "spec",
    [
        "ba:n=140,m=2.5",
        "model-b:n=90,m=1",
        "price:n=80,m=2",
        "copying:n=90,q=0.5,p0=0.1",
        "ws:n=70,k=4,p=0.1",
    ],
)
def test_models_by_step_by_edge_and_at_chosen_times(spec):
    graph = ng.parse_model(spec).sample(rng=1)
    for rows in ({}, {"points": 9}, {"at": [-1, 3, 20.5, 10**6]}, {"every": "edge", "points": 30}):
        last = assert_equals_static(graph, **rows).row(-1, named=True)
        assert (last["nodes"], last["edges"]) == (graph.n_nodes, graph.simple.n_edges)


def test_a_few_rows_of_a_dense_graph_are_measured_afresh(monkeypatch):
    graph = ng.ErdosRenyi(150, p=0.7).sample(rng=1)
    followed = ng.trajectory(graph, COLUMNS)
    monkeypatch.undo()
    afresh = ng.trajectory(graph, COLUMNS, at=[0, 50, 5000])
    assert afresh.schema == followed.schema and afresh["nodes"][0] == 0
    assert_allclose(afresh[1:], followed[[49, 4999]], rtol=1e-11)


def test_distances_too_long_for_one_byte():
    ring = np.column_stack([np.arange(700), (np.arange(700) + 1) % 700])
    table = ng.trajectory(ring, ["mean_distance", "diameter"])
    assert table["diameter"].to_list() == [*range(1, 700), 350]
    assert_allclose(table["mean_distance"][:-1], (np.arange(2, 701) + 1) / 3)


def test_a_tie_goes_to_more_edges_and_then_to_the_smallest_label():
    path, star = ["wx", "xy", "yz"], ["ab", "ac", "ad"]
    for order in (path + star, star + path):
        table = ng.trajectory([tuple(edge) for edge in [*order, "zw"]], ["mean_distance"])
        assert table["mean_distance"][-2:].to_list() == pytest.approx([1.5, 4 / 3])


def test_tail_exponent_is_that_of_fit_tail():
    graph = ng.BarabasiAlbert(600, 2).sample(rng=1)
    table = ng.trajectory(graph, "tail_exponent")
    for step in (60, 255, 256, 257, 598):
        (snapshot,) = ng.snapshots(graph, at=step)
        assert table["tail_exponent"][step] == ng.fit_tail(snapshot.degrees, resamples=0).alpha
    assert table.filter(pl.col("nodes") < 50)["tail_exponent"].is_nan().all()
    with pytest.raises(NoFitError):
        ng.fit_tail(next(ng.snapshots(graph, at=47)).degrees)


def test_a_hub_adds_no_column_for_the_degrees_it_passes_between_rows(monkeypatch):
    widths = []
    monkeypatch.setattr(running_counts, "tail_exponents", lambda k, _: widths.append(len(k)) or 0)
    ng.trajectory([(0, v) for v in range(1, 1000)], "tail_exponent", at=[10, 999])
    assert widths == [3]


def test_sampled_distances_are_unbiased_with_an_honest_error():
    graph = np.random.default_rng(1).permutation(ng.BarabasiAlbert(1500, 2).sample(rng=1).edges)
    rows, names = {"at": [40, 900, 1500, 2996]}, ["mean_distance", "diameter"]
    exact = ng.trajectory(graph, names, **rows)
    assert exact.columns == ["time", "nodes", "edges", *names]
    runs = pl.concat(
        ng.trajectory(graph, names, sources=50, rng=seed, **rows) for seed in range(100)
    )
    mean, error, diameter = (
        runs[name].to_numpy().reshape(100, 4)
        for name in (names[0], "mean_distance_error", names[1])
    )
    assert (mean[:, 0] == exact["mean_distance"][0]).all() and not error[:, 0].any()
    z = (mean - exact["mean_distance"].to_numpy())[:, 1:] / error[:, 1:]
    assert abs(z.mean(axis=0)).max() < 0.4
    assert_allclose(z.std(axis=0), 1, atol=0.25)
    assert (diameter <= exact["diameter"].to_numpy()).all()


def test_threads_do_not_change_the_answer(on_one_and_two_threads):
    graph = ng.BarabasiAlbert(1500, 2).sample(rng=1)
    one, two = on_one_and_two_threads(lambda: ng.trajectory(graph, sources=300, rng=0))
    assert one.equals(two)


def test_own_and_registered_measures_see_each_snapshot():
    def most_cited(graph):
        return graph.in_degrees.max()

    graph = ng.Price(30, 2).sample(rng=1)
    table = ng.trajectory(graph, [most_cited, "max_core"])
    assert table["most_cited"][[0, -1]].to_list() == [2, graph.in_degrees.max()]
    assert table["max_core"].unique().to_list() == [2]
    named = ng.trajectory(graph, {"twice": lambda g: 2 * g.n_nodes, "C": "transitivity"})
    assert named["twice"].equals(2.0 * named["nodes"]) and named["C"][0] == 1


def test_dates_stay_dates_and_snapshots_keep_their_details():
    days = np.array(["2020-03-01", "2020-01-01", "2020-03-01", "2020-02-01"], "datetime64[s]")
    graph = ng.Graph.from_edges(
        [(0, 1), (3, 2), (1, 2), (2, 3)],
        times=days,
        labels=list("abcd"),
        node_attributes={"size": np.arange(4)},
    )
    assert ng.trajectory(graph, [])["edges"].to_list() == [1, 1, 3]
    table = ng.trajectory(graph, [], at=["2020-02-15", "2019-01-01"])
    assert table.cast({"time": pl.String}).rows() == [("2019-01-01", 0, 0), ("2020-02-15", 2, 1)]
    (early,) = ng.snapshots(graph, at="2020-01-01")
    assert early.names[early.edges].tolist() == [["d", "c"]]
    assert early.by_label(early.node_attributes["size"]) == {"c": 2, "d": 3}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measures": ["diametre"]}, "did you mean 'diameter'"),
        ({"measures": [lambda g: 1, lambda g: 2]}, "two columns"),
        ({"measures": {"nodes": "edges"}}, "two columns"),
        ({"at": ["2020-01-01"]}, "at must be numbers"),
        ({"at": [np.nan]}, "at must be numbers"),
        ({"at": [1], "points": 3}, "at chooses the rows"),
        ({"points": 0}, "points must be an integer"),
        ({"every": "node"}, "every must be one of"),
        ({"sources": 3}, "sources must be an integer"),
        ({"sources": 30, "exact": True}, "cannot both"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        ng.trajectory([(0, 1), (1, 2)], **options)


@pytest.mark.parametrize(
    "name", ["CollegeMsg.txt.gz", "soc-sign-bitcoinalpha.csv.gz", "sexual_contacts.dat.gz"]
)
def test_real_networks_at_known_times(data, expected, name):
    known = expected["networks"][name]
    graph = ng.read(data / "networks" / name, time=known["time_column"] + 1)
    times = [snapshot["t"] for snapshot in known["snapshots"]]
    if graph.times.dtype.kind == "M":
        times = np.array(times, "datetime64[s]")
    table = ng.trajectory(graph, ["triangles"], at=times).drop("time")
    assert table.to_dicts() == [{c: s[c] for c in table.columns} for s in known["snapshots"]]
    if known["nodes"] < 5000:
        last = ng.trajectory(graph, COLUMNS[3:-1]).drop("time").row(-1, named=True)
        assert last == pytest.approx({name: known[name] for name in last}, rel=1e-8)


def test_an_infinite_time_is_refused():
    with pytest.raises(ValueError, match="times must be numbers or dates, none missing or inf"):
        ng.degree_by_age(ng.Graph.from_edges([(0, 1), (1, 2)], times=[1, np.inf]))
