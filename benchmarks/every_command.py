"""Time commands, start-up included, beside a script where igraph has the job.

The network is a Holme-Kim graph with m=2, saved with text ids. `run.py` checks that answers agree.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import polars as pl
from commands import SEED, seconds_and_peak

import netogeny as ng

# igraph imports Matplotlib where it is installed, which a user of igraph alone would not pay for.
START = "import sys; sys.modules['matplotlib'] = None; import igraph as ig; n = {n}\n"
READ = "g = ig.Graph.Read_Ncol('edges.txt', directed=False)\n"
NULLS = READ + "for _ in range(10): JOB; g.rewire(10 * g.ecount())"
COMMANDS = {
    "generate ba:n={n},m=5 -o out.txt": (
        "ig.Graph.Barabasi(n, 5, outpref=True, zero_appeal=0).write_edgelist('out.txt')"
    ),
    "convert edges.txt -o out.graphml": READ + "g.write_graphml('out.graphml')",
    "measure edges.txt": READ
    + "g.components(); g.transitivity_undirected(); g.transitivity_avglocal_undirected(); "
    "g.assortativity_degree(); g.coreness()\n"
    "g.path_length_hist() if n < 10**5 else g.closeness(range(0, n, n // 1024))",
    "rewire edges.txt --swaps-per-edge 10 -o out.txt": READ
    + "g.rewire(10 * g.ecount()); g.write_ncol('out.txt', weights=None)",
    "project groups.txt -o out.txt": READ.replace("edges", "groups")
    + "g.bipartite_projection([v[0] == 'g' for v in g.vs['name']], which=0).write_ncol('out.txt')",
    "tail edges.txt": READ + "ig.power_law_fit(g.degree(), p_precision=0.016)",
    "communities edges.txt --samples 9": NULLS.replace("JOB", "g.community_leiden('modularity')"),
    "motifs edges.txt --samples 9": NULLS.replace("JOB", "g.motifs_randesu(4)"),
    "rich-club edges.txt --samples 9": NULLS.replace("JOB", "g.get_edgelist()"),
    "nodes edges.txt": None,
    "classify edges.txt": None,
    "homophily edges.txt --nodes nodes.csv --attribute kind": None,
    "links edges.txt": None,
    "percolate edges.txt": None,
    "compare edges.txt": None,
    "identify edges.txt --budget 4e8": None,
    "analyze edges.txt": None,
    "attachment edges.txt --ordered": None,
    "differ edges.txt ba:n={n},m=2": None,
    "evolve ba:n={n},m=2": None,
    "age ba:n={n},m=2": None,
    "transition {n}": None,
    "theory ba:n={n},m=2": None,
}


def save_inputs(n):
    rng, edges = np.random.default_rng(1), ng.HolmeKim(n, 2, 0.5).sample(rng=1).edges
    names = "user_" + pl.Series(rng.permutation(n)).cast(pl.String)
    groups = "group_" + pl.Series(rng.integers(n // 2, size=len(edges))).cast(pl.String)
    plain = {"separator": " ", "include_header": False}
    pl.DataFrame({"a": names[edges[:, 0]], "b": names[edges[:, 1]]}).write_csv("edges.txt", **plain)
    pl.DataFrame({"a": names[edges[:, 0]], "b": groups}).write_csv("groups.txt", **plain)
    pl.DataFrame({"id": names, "kind": rng.choice(["x", "y", "z"], n)}).write_csv("nodes.csv")


def beside(script, ours):
    """The peer's time over ours. It is stopped at ten times ours, or a minute."""
    limit, start = min(10 * ours, 60), time.perf_counter()
    try:
        subprocess.run([sys.executable, "-c", script], check=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return f" (>{limit / ours:.1f}x)"
    return f" ({(time.perf_counter() - start) / ours:.1f}x)"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[10**4, 10**6], help="in nodes")
    parser.add_argument("--raced", action="store_true", help="only the commands that have a peer")
    options = parser.parse_args()
    cells = {command: [] for command, script in COMMANDS.items() if script or not options.raced}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for n in options.sizes:
            save_inputs(n)
            for command in cells:
                script = COMMANDS[command]
                arguments = *command.format(n=n).split(), *SEED
                ours, _ = seconds_and_peak(arguments, runs=1 if n >= 10**6 else 2)
                ratio = beside(START.format(n=n) + script, ours) if script else ""
                cells[command].append(f"{ours:.2f}{ratio}")
                print(n, command, cells[command][-1], file=sys.stderr)
    print("| command |", " | ".join(f"n={n:,}" for n in options.sizes), "|")
    print("| --- |" + " ---: |" * len(options.sizes))
    for command, row in cells.items():
        print(f"| `{command.split()[0]}` | {' | '.join(row)} |")
