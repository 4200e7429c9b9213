"""The command as a process: start-up, pipes, signals and files."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

import netogeny
from netogeny import __version__
from netogeny.cli.questions import QUESTIONS
from netogeny.core.discovery import import_modules
from netogeny.core.files import whole_file

COMMAND = [sys.executable, "-m", "netogeny"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], check=True, **PIPES, **options)


def test_help_and_version_import_nothing_heavy():
    done = run("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}, text=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "cyclopts" in imported
    assert not imported & {"numba", "numpy", "polars", "scipy", "matplotlib"}
    assert run("--version", text=True).stdout.strip() == __version__


@pytest.mark.parametrize("name", import_modules("netogeny.cli.commands"))
def test_each_command_has_an_example_and_takes_json(cli, name):
    (functions,) = (commands[name] for commands in QUESTIONS.values() if name in commands)
    assert set(functions) <= set(netogeny.__all__)
    name = name.replace("_", "-")
    words = cli(name, "--help").out
    assert "Example" in words
    assert f"netogeny {name}" in words.partition("Example")[2]
    assert "--json" in words


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["measure", "absent.csv"], "absent.csv"),
        (["mesure"], "mesure"),
        (["measure", "er:n=5,p=1.5"], "0 <= p <= 1"),
        (["measure", "ba:n=5,m=5"], "m"),
        (["measure", "ba:n=2e9,m=100"], "memory"),
        (["measure", "ba:n=9,mm=2"], "did you mean 'm'"),
        (["measure", "ba:n=9,m=2", "--seed", "2.5"], "whole number"),
        (["measure", "ba:n=9,m=2", "--seed=-1"], "seed"),
        (["measure", "ba:n=9,m=2", "--threads", "0"], "threads"),
        (["measure", "ba:n=9,m=2", "-o", "absent/out.html"], "absent/out.html"),
        (["measure", "ba:n=9,m=2", "-o", "out.doc"], ".html"),
        (["measure", "ba:n=9,m=2", "-o", "out.pdf"], "no figure"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_nothing(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in cli(*arguments).mistake
    assert not list(tmp_path.iterdir())


def test_a_drawn_seed_is_reported_and_repeats_the_run(cli):
    first = cli("measure", "er:n=200,c=3", "--json").json
    assert cli("measure", "er:n=200,c=3", "--json").json["seed"] != first["seed"]
    assert cli("measure", "er:n=200,c=3", "--json", "--seed", first["seed"]).json == first


def test_commands_join_in_a_pipe():
    edges = run("generate", "ba:n=100,m=3", "--seed", 0, "--quiet")
    assert edges.stderr == b""
    assert json.loads(run("measure", "-", "--json", input=edges.stdout).stdout)["edges"] == 291


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*COMMAND, "generate", "ba:n=200000,m=3", "-q"], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() in (0, 141)


def test_ctrl_c_ends_a_computation_that_would_take_hours():
    script = """import sys
from netogeny import cli
from netogeny.measures.paths import search
original = search.Search.pairs
search.Search.pairs = lambda *given, **more: print(flush=True) or original(*given, **more)
sys.argv[1:] = "measure ws:n=1000000,k=4,p=0 --exact -q".split()
cli.main()"""
    with subprocess.Popen([sys.executable, "-c", script], **PIPES) as process:
        try:
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert (process.wait(10), process.stderr.read()) == (130, b"")
        finally:
            process.kill()


def test_colour_is_for_terminals_that_want_it(cli, monkeypatch):
    assert "\x1b" not in cli("models", "er").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "36m" in cli("models", "er").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "36m" not in cli("models", "er").out


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "report.html"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("report.html", "old")]


def test_every_command_says_once_what_reading_did(cli, tmp_path):
    path = tmp_path / "edges.txt"
    path.write_text("a b\nb c\nc a\nc c\nc d\n")
    for command in ("measure", "communities"):
        assert cli(command, path).out.count("1 loop dropped") == 1
        assert "1 loop dropped." in cli(command, path, "--json").json["data_notes"]


def test_edges_without_a_time_are_measured_but_have_no_history(cli, tmp_path):
    path = tmp_path / "edges.csv"
    path.write_text("source,target,time\na,b,3\nb,c,\nc,a,1\n")
    assert cli("measure", path, "--json").json["triangles"] == 1
    assert "some edges have no time" in cli("evolve", path).mistake
    assert cli("evolve", path, "--time", "none").status == 0


@pytest.mark.parametrize("command", ["measure", "evolve", "rewire", "convert"])
def test_a_result_never_replaces_its_input(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "edges.csv").write_text("a,b\nb,c\n")
    assert "is an input" in cli(command, "edges.csv", "-o", tmp_path / "edges.csv").mistake
    assert (tmp_path / "edges.csv").read_text() == "a,b\nb,c\n"
