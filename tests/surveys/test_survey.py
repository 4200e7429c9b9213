import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import f_oneway

import netogeny as ng
from netogeny.surveys import group_test, running


def samples(model, count, first=0):
    return [ng.parse_model(model).sample(rng=first + seed) for seed in range(count)]


RINGS, HUBS = samples("ws:n=120,k=6,p=0.1", 6), samples("ba:n=120,m=3", 6)


@pytest.fixture(scope="module")
def found():
    return ng.survey(RINGS + HUBS, ["ring"] * 6 + ["hub"] * 6, rng=1)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "networks").mkdir()
    for number, graph in enumerate(RINGS[:4] + HUBS[:4]):
        ng.write(graph, folder / f"n{number}.graphml")
    return folder


def verdicts(survey):
    return dict(survey.differences.select("measure", "verdict").rows())


def test_a_row_has_the_measures_verdicts_and_cluster_of_its_network(found):
    row = found.table.row(0, named=True)
    assert row["transitivity"] == ng.transitivity(RINGS[0]) > 5 * row["transitivity_null"]
    assert row["mean_distance"] == pytest.approx(ng.mean_distance(RINGS[0]))
    assert (row["tail"], row["small_world"], row["error"]) == ("light-tailed", "small world", None)
    assert found.table.group_by("cluster").agg(pl.n_unique("group"))["group"].to_list() == [1, 1]
    assert verdicts(found)["excess_transitivity"] == "differs"
    assert "beyond what size and density explain" in found.finding and "<img" in found.to_html()


def test_two_networks_are_as_far_apart_as_on_the_map(found):
    apart = ng.compare_networks(RINGS[0], HUBS[0])
    assert apart.distance == pytest.approx(math.dist(found.points[0], found.points[6]), rel=0.1)
    assert ng.compare_networks(HUBS[0], HUBS[0]).distance == 0
    rewired = ng.compare_networks(RINGS[0], ng.rewire(RINGS[0], rng=1))
    assert (
        rewired.ks == 0
        and rewired.distance > 1
        and "modularity for its degrees" in rewired.differing
    )


def test_one_table_on_any_threads_or_executor_and_in_any_order(found, on_one_and_two_threads):
    class Pickling(ThreadPoolExecutor):
        def submit(self, *call, **options):
            call, options = pickle.loads(pickle.dumps((call, options)))
            return super().submit(*call, **options)

    one, two = on_one_and_two_threads(lambda: ng.survey(RINGS[:3], rng=1).table)
    with Pickling(2) as executor:
        assert_frame_equal(one, ng.survey(iter(RINGS[:3]), executor=executor, rng=1).table)
    assert_frame_equal(one, two, check_exact=True)
    assert ng.survey(RINGS[2:3], rng=1).table["modularity_z"][0] == one["modularity_z"][2]


def test_a_difference_in_density_is_not_one_in_structure():
    def tested(degrees):
        graphs = [ng.ErdosRenyi(150, c=c).sample(rng=i) for i, c in enumerate(degrees)]
        return ng.survey(graphs, ["a"] * 10 + ["b"] * 10, basic=True, samples=5, rng=1)

    apart = tested([4] * 10 + [8] * 10)
    assert "too far apart in mean degree" in apart.finding
    overlapping = tested([*np.linspace(4, 7, 10), *np.linspace(6, 10, 10)])
    for survey in apart, overlapping:
        assert [m for m, verdict in verdicts(survey).items() if verdict == "differs"] == [
            "mean_degree"
        ]


def test_the_statistic_is_that_of_an_analysis_of_variance():
    y, group = np.random.default_rng(1).random(12), np.arange(12) % 3
    (ours,) = group_test._f_statistics(y, group, np.ones((12, 1)), np.arange(12)[None])
    assert ours == pytest.approx(f_oneway(y[0::3], y[1::3], y[2::3]).statistic)


def test_a_bad_file_is_reported_in_its_row_and_in_the_exit_status(cli, folder, tmp_path):
    (folder / "broken.gml").write_text("graph [ node [")
    lines = [f"n{number};{'ring' if number < 4 else '=hub'}" for number in range(8)]
    (groups := folder / "groups.csv").write_text("\n".join(["File;Group", *lines]))
    outcome = cli("survey", folder, "--groups", groups, "--basic", "-o", out := tmp_path / "t.csv")
    assert outcome.status == 1 and "1 more could not be read" in " ".join(outcome.out.split())
    table = pl.read_csv(out)
    assert table["error"].is_not_null().to_list() == [True] + [False] * 8
    assert table["group"].to_list() == [None] + ["ring"] * 4 + ["'=hub"] * 4
    assert sorted(path.name for path in tmp_path.iterdir()) == ["networks", "t.csv"]
    assert cli("survey", folder / "n[01].*", "--basic").status == 0
    assert "another folder" in cli("survey", folder, "-o", groups).mistake


def test_an_interrupted_survey_computes_only_what_is_left(folder, tmp_path, monkeypatch):
    def interrupted():
        yield from sorted(folder.iterdir())
        raise KeyboardInterrupt

    monkeypatch.setattr(running, "_AHEAD", 1)
    options = {"basic": True, "checkpoint": tmp_path / "rows", "executor": ThreadPoolExecutor(1)}
    monkeypatch.setattr(running, "USUAL_WORKERS", 2)
    with pytest.raises(KeyboardInterrupt):
        ng.survey(interrupted(), **options)
    with options["checkpoint"].open("a") as file:
        file.write('\n{"cut sho')
    ng.write(HUBS[5], folder / "n0.graphml")
    computed, row = [], running.survey_row
    monkeypatch.setattr(running, "survey_row", lambda g, **k: computed.append(g) or row(g, **k))
    resumed = ng.survey(folder, **options)
    assert len(computed) == 3
    assert_frame_equal(resumed.table, ng.survey(folder, basic=True, rng=resumed.seed).table)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"networks": []}, "at least one network"),
        ({"networks": "absent/*.csv"}, "matches no files"),
        ({"groups": ["a", "b"]}, "must have 6 entries; got 2"),
        ({"groups": {"x": "a"}}, "no name among the groups"),
        ({"groups": pl.DataFrame({"name": [1, 1], "group": ["a", "b"]})}, "'1' in 2 groups"),
        ({"checkpoint": __file__}, "no checkpoint"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        ng.survey(**{"networks": RINGS} | options)


def test_groups_as_people_type_them(tmp_path):
    names = ["zoe\u0308", *"bcdefgh"]
    labels = ["ring", "ring", "ring", "NA", "hub", "hub", "hub", "HUB"]
    rows = zip(["zo\u00eb", *names[1:]], labels, strict=True)
    (path := tmp_path / "groups.csv").write_text("".join(f"{n},{g}\n" for n, g in rows), "utf-8")
    networks = dict(zip(names, RINGS[:4] + HUBS[:4], strict=True))
    found = ng.survey(networks, path, basic=True, samples=2, rng=1)
    assert found.table["group"].to_list() == [*labels[:3], None, *labels[4:]]
    assert found.finding.endswith("for 1. Groups of under 3 networks were not tested: 'HUB'.")
