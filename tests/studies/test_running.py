import errno
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import polars as pl
import pytest

import netogeny as ng
from netogeny.core import limits
from netogeny.studies.storage import completed, folder, merging
from netogeny.studies.study import stream

ER = {"seed": 1, "replicates": 3, "models": {"er": {"n": 30, "c": [1, 2]}}}


def contents(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


def test_rows_are_those_of_the_cell_s_own_graph(study, run):
    results = run(study)
    graph = ng.BarabasiAlbert(120, 3).sample(rng=stream(7, "ba:n=120,m=3", 2))

    def rows(table):
        return results[table].filter(group="ba", m=3, replicate=2)

    assert rows("measures").select("transitivity", "mean_distance").rows() == [
        (ng.transitivity(graph), ng.mean_distance(graph))
    ]
    assert np.repeat(*rows("degrees").select("degree", "nodes")).tolist() == sorted(graph.degrees)
    assert rows("tail")["verdict"].item() == ng.scale_free(graph.degrees, rng=1).verdict
    assert rows("trajectory").select("nodes", "max_degree").row(-1) == (120, graph.degrees.max())
    assert (rows("age")["degree"] * rows("age")["nodes"]).sum() == pytest.approx(2 * graph.n_edges)
    assert rows("percolation").filter(attack="random")["giant"][[0, -1]].to_list() == [1, 0]
    assert results["measures"]["mean_distance"].n_unique() == results.cells == 16
    assert results["comparisons"].select("first", "second").row(1) == (
        "ba:n=120,m=3",
        "model-a:n=120,m=3",
    )


def test_a_directed_model_records_in_degrees(run):
    models = {"price": {"n": 60, "m": 2}}
    rows = run({"replicates": 1, "record": {"degrees": True}, "models": models})["degrees"]
    assert rows.select("kind", "degree").row(0) == ("in-degree", 0)


def test_a_parameter_keeps_apart_from_a_measure_of_its_name(run):
    study = {"record": {"measures": "edges"}, "models": {"er": {"n": 9, "edges": [4, 5]}}}
    table = run(study)["measures"]
    assert table["edges_parameter"].to_list() == table["edges"].to_list() == [4] * 10 + [5] * 10


def test_more_values_replicates_or_records_compute_only_what_is_new(
    study, run, assert_same, monkeypatch
):
    whole = run(study, "whole")
    for module in (merging, completed):
        monkeypatch.setattr(module, "WINDOW", 50)
    less = {"measures": "transitivity", "degrees": True}
    first = {"seed": 7, "replicates": 2, "record": study["record"]}
    first["models"] = {"model-a": {"m": 3, "n": 120, "record": less}, "ba": {"n": 120, "m": 3.0}}
    assert run(first).computed == 4
    for computed in (16 - 2, 0):
        assert_same(grown := run(study), whole)
        assert grown.computed == computed


def test_a_seed_is_drawn_once_and_a_deleted_table_is_made_again(run, tmp_path):
    study = {"models": ER["models"]}
    before = run(study)["measures"]
    (tmp_path / "out" / "measures.parquet").unlink()
    assert run(study)["measures"].equals(before)
    assert not run(study, "other")["measures"].equals(before)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"seed": 2}, "its seed is 1, not 2"),
        ({"replicates": 2}, "it has replicate 3 of er:n=30,c=2"),
        ({"models": {"er": {"n": 30, "c": [1, 3]}}}, "of er:n=30,c=2"),
        ({"models": {"er": {"model": "geometric", "n": 30, "c": [1, 2]}}}, "it has replicate"),
        ({"models": {"ba": {"n": 30, "m": 1}}}, "its models are er"),
        ({"record": {"degrees": True}}, "it has measures.giant_nodes"),
    ],
)
def test_a_different_study_is_never_overwritten(run, tmp_path, change, said):
    run(ER)
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=f"holds a different study: .*{said}"):
        run(ER | change)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json", "report.html"])
def test_other_people_s_files_are_left_alone(run, tmp_path, name):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text("{}")
    with pytest.raises(ValueError, match=f"other files, such as {name}"):
        run(ER)
    assert contents(tmp_path) == {tmp_path / "out" / name: b"{}"}


def test_the_files_that_macos_and_windows_add_are_ignored(run, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "desktop.ini").touch()
    run(ER)
    (out / "unfinished").mkdir()
    (out / "unfinished" / "._000001.cells.parquet").touch()
    assert run(ER | {"replicates": 4}).computed == 2


def test_a_second_run_into_a_folder_is_refused(run, tmp_path):
    with folder.Folder(tmp_path / "out").locked(), pytest.raises(ValueError, match="another run"):
        run(ER)
    assert run(ER).computed == 6


def test_a_disk_that_fills_at_any_write_loses_nothing(run, assert_same, monkeypatch):
    study = ER | {"record": {"measures": "edges", "degrees": True}}
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(folder.Journal, "due", True)
    whole, begun = run(study, "whole"), run(study | {"replicates": 1}, "begun")
    redone = []
    for full_at in count(1):
        name, writes = f"out [{full_at}]", count(1)
        shutil.copytree(begun.folder, begun.folder.with_name(name))

        def fsync(descriptor, writes=writes, full_at=full_at):
            if next(writes) >= full_at:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            try:
                run(study, name)
                break
            except OSError as error:
                assert error.errno == errno.ENOSPC
        assert_same(resumed := run(study, name), whole)
        redone.append(resumed.computed)
    assert (redone[0], redone[-1]) == (4, 0) and len(set(redone)) > 2


def test_a_failed_cell_is_reported_and_tried_again(cli, tmp_path, registries):
    broken = {20}
    ng.register_measure("fragile")(lambda graph: 1 / (graph.n_nodes not in broken))
    path, out = tmp_path / "s.toml", tmp_path / "out"
    path.write_text("record.measures = 'fragile'\n[models.er]\nn = [10, 20, 30]\nc = 1")
    outcome = cli("study", path, "-o", out, "--replicates", 2, "--threads", 1, "--no-report")
    assert outcome.status == 1
    assert "2 cells failed" in outcome.out and "ZeroDivisionError" in outcome.out
    assert ng.open_study(out)["measures"]["n"].to_list() == [10, 10, 30, 30]
    broken.clear()
    again = cli("study", path, "-o", out, "--replicates", 2, "--threads", 1, "--json").json
    assert (again["computed"], again["failures"]) == (2, [])


def test_a_cell_that_fails_to_record_more_keeps_what_it_had(run, registries):
    before = run(ER | {"record": {"measures": "edges"}})["measures"]
    ng.register_measure("broken")(lambda graph: 1 / 0)
    results = run(ER | {"record": {"measures": ["edges", "broken"]}})
    assert results.failures.height == 6 and results["measures"].equals(before)


def test_a_study_in_which_everything_fails_still_has_a_report(study, run, tmp_path):
    study["models"] = {name: {"n": 2e9, "m": 1000} for name in ("ba", "model-a")}
    results = run(study, report=True)
    assert results.failures["error"].str.contains("GB of memory").sum() == 8
    assert results["comparisons"]["p_value"].is_nan().all()
    assert "8 cells failed" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_tiny_cells_share_tasks_and_files(run, tmp_path):
    class Counting(ThreadPoolExecutor):
        tasks = waiting = 0

        def submit(self, *arguments):
            self.tasks += 1
            self.waiting = max(self.waiting, self._work_queue.qsize())
            return super().submit(*arguments)

    study = {"replicates": 1500, "record": {"measures": "edges"}, "models": ER["models"]}
    with Counting(1) as executor:
        results = run(study, executor=executor)
    assert results["measures"]["replicate"].to_list() == [*range(1, 1501)] * 2
    assert executor.tasks < 300 and executor.waiting <= 2
    assert sorted(file.name for file in (tmp_path / "out").glob("[!.]*")) == [
        *("cells.parquet", "manifest.json", "measures.parquet", "settings.parquet")
    ]


def test_cells_that_would_not_fit_together_run_one_at_a_time(run, registries, monkeypatch):
    company = threading.Barrier(2)

    @ng.register_measure("together")
    def together(graph):
        try:
            company.wait(patience)
        except threading.BrokenBarrierError:
            return 0
        return 1

    study = {"replicates": 2, "record": {"measures": "together"}}
    study["models"] = {"er": {"n": 3e6, "c": 0}}
    with ThreadPoolExecutor(2) as executor:
        for free, patience, met in ((2e9, 60, 2), (2e8, 0.3, 0)):  # noqa: B007
            monkeypatch.setattr(limits, "free_memory", lambda free=free: free)
            rows = run(study, str(free), executor=executor, workers=2)["measures"]
            assert rows.select(pl.sum("together")).item() == met
