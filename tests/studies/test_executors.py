"""The same seed gives the same tables wherever the cells run, whatever happens on the way."""

import os
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import polars as pl
import psutil
import pytest

import netogeny as ng
from netogeny.studies.execution.workers import LocalWorkers, WorkerDied

LONG = """
seed = 3
replicates = 60
[record]
measures = ["mean_distance"]
degrees = true
[models.ba]
n = 3000
m = [2, 3]
"""


def test_two_processes_give_the_tables_of_one(study, run, assert_same, meeting):
    ng.register_measure("our_function_by_another_name")(ng.transitivity)
    study["record"]["measures"] += ["meeting", "our_function_by_another_name"]
    two = run(study, "two", workers=2)
    assert two["measures"]["meeting"].to_list() == [1] * 16
    assert_same(two, run(study, "one"))


def test_a_worker_that_dies_costs_one_task_and_what_cannot_be_sent_runs_here(tmp_path, wait_for):
    here, sign, lock = os.getpid(), tmp_path / "sign", threading.Lock()

    def die_elsewhere():
        if os.getpid() != here:
            sign.write_text(f"input: {sys.stdin.read()}")  # Which is not the pipe of tasks.
            os._exit(3)
        wait_for(sign.exists)

    with LocalWorkers(2) as workers:
        errors = [task.exception() for task in [workers.submit(die_elsewhere) for _ in "ab"]]
        assert {type(error) for error in errors} == {WorkerDied, type(None)}
        assert sign.read_text() == "input: "
        company = threading.Barrier(2)
        tasks = [workers.submit(lambda: (lock, company.wait(120), os.getpid())) for _ in "ab"]
        assert [task.result()[2] for task in tasks] == [here, here]


def test_an_executor_that_has_closed_is_an_error_that_says_how_to_go_on(study, run):
    (executor := ThreadPoolExecutor(1)).shutdown()
    with pytest.raises(ConnectionError, match="run the study again"):
        run(study, executor=executor)


def test_a_script_with_its_own_model_needs_no_main_guard(tmp_path):
    script = """
        import os, time
        from dataclasses import dataclass
        import netogeny as ng

        print("top of the script")
        PARENT, MODELS = os.getpid(), {"path": {"n": [3, 5]}}

        @ng.register_model("path")
        @dataclass(frozen=True)
        class Path(ng.Model):
            n: int
            expected_edges = property(lambda self: self.n - 1)
            _fit = None

            def _sample(self, rng):
                if os.getpid() != PARENT:
                    open("elsewhere", "w").close()
                while not os.path.exists("elsewhere"):
                    time.sleep(0.02)
                return ng.Graph.from_edges([(v, v + 1) for v in range(self.n - 1)])

        study = {"replicates": 2, "record": {"measures": "edges"}, "models": MODELS}
        print(ng.run_study(study, "out", workers=2, report=False)["measures"]["edges"].to_list())
    """
    (tmp_path / "script.py").write_text(textwrap.dedent(script))
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert (done.stdout, done.stderr) == ("top of the script\n[2.0, 2.0, 4.0, 4.0]\n", "")
    assert "n=5" in repr(ng.open_study(tmp_path / "out"))


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_killed_command_goes_on_from_its_finished_cells(
    tmp_path, run, assert_same, wait_for, name
):
    """The command is given far more replicates than it can finish; the rerun, a few more."""
    (path := tmp_path / "s.toml").write_text(LONG.replace("[2, 3]", "2"))
    command = ["study", path, "-o", tmp_path / "out", "--replicates", "1e6", "--threads", "2", "-q"]
    with subprocess.Popen([sys.executable, "-m", "netogeny", *command], stderr=-1) as child:
        try:
            wait_for(lambda: list((tmp_path / "out").glob("unfinished/*.cells.parquet")))
            (worker,) = psutil.Process(child.pid).children()
        finally:
            child.send_signal(getattr(signal, name))
        assert child.stderr.read() == b""  # It ends only when the worker has ended too.
    wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    with pytest.raises(ValueError, match="unfinished"):
        ng.open_study(tmp_path / "out")
    finished = pl.read_parquet(tmp_path / "out" / "unfinished" / "*.cells.parquet")
    replicates = finished["replicate"].max() + 2
    resumed = run(path, replicates=replicates)
    assert resumed.computed == replicates - finished.height
    assert_same(resumed, run(path, "whole", replicates=replicates))


def test_a_dask_cluster_that_loses_a_worker_gives_the_same_tables(
    cli, tmp_path, run, assert_same, registries
):
    distributed = pytest.importorskip("distributed")
    here, victim = os.getpid(), tmp_path / "victim"

    @ng.register_measure("own_edges")
    def own_edges(graph):
        """The first worker to meet a graph of the second setting is killed in the middle of it."""
        if os.getpid() != here and graph.n_edges > 8000:
            with suppress(FileExistsError), victim.open("x") as file:
                print(os.getpid(), file=file, flush=True)
                psutil.Process().kill()
        return graph.n_edges

    (path := tmp_path / "s.toml").write_text(LONG.replace('"mean_distance"', '"own_edges"'))
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=tmp_path / "dask",
        silence_logs=50,
    ) as cluster:
        workers = {nanny.pid for nanny in cluster.workers.values()}
        address = cluster.scheduler_address
        outcome = cli("study", path, "-o", tmp_path / "out", "--scheduler", address, "--no-report")
    assert outcome.status == 0, outcome.out + outcome.err
    assert len(workers) == 2 and int(victim.read_text()) in workers
    assert_same(ng.open_study(tmp_path / "out"), run(path, "here"))
