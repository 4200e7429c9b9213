"""Time whole commands, start-up included, and give their peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import netogeny as ng


def seconds_and_peak(arguments, runs):
    outcomes = []
    for _ in range(runs):
        start = time.perf_counter()
        command = [sys.executable, "-m", "netogeny", *arguments]
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, command
        outcomes.append((time.perf_counter() - start, usage.ru_maxrss / 2**20))
    return min(outcomes)


def timed(title, *arguments, runs=1):
    seconds, peak = seconds_and_peak(arguments, runs)
    print(f"| {title} | {seconds:.2f} | {peak:.2f} |", flush=True)


def saved(spec, name):
    subprocess.run(
        [sys.executable, "-m", "netogeny", "generate", spec, "-o", name, *SEED, "-q"],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    return name


SEED = ("--seed", "1")

if __name__ == "__main__":
    real = [Path(name).resolve() for name in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["NETOGENY_CACHE"] = str(Path(scratch, "cache"))
        page = ("-o", "report.html", *SEED)
        print(
            f"| command (netogeny {ng.__version__}) | seconds | peak GiB |\n| --- | ---: | ---: |"
        )
        timed("`--help`", "--help", runs=5)
        timed("first `analyze`, on an empty cache", "analyze", *page)
        for path in real:
            timed(f"`measure` {path.name}", "measure", path, runs=3)
            timed(f"`analyze` {path.name}, with its page", "analyze", path, *page, runs=3)
        timed("`identify`, 10⁴ nodes", "identify", "holme-kim:n=1e4,m=3,p=0.5", *SEED, runs=2)
        timed("`evolve`, every step of BA n=20,000, m=10", "evolve", "ba:n=2e4,m=10", *SEED, runs=2)
        timed("`attachment`, 10⁶ edges", "attachment", "ba:n=2e5,m=5", *SEED, runs=2)
        if real:
            corpus = real[0].parents[1] / "corpus" / "*.txt.gz"
            timed("`survey` of the 72 corpus networks", "survey", corpus, *SEED)
        for title, spec in {
            "1.4M nodes, 2.8M edges, hub-heavy": "ba:n=1.4e6,m=2,offset=-1",
            "2M nodes, 10⁷ edges": "ba:n=2e6,m=5",
        }.items():
            timed(f"`analyze` a file of {title}", "analyze", saved(spec, "edges.txt"), *page)
