"""Time commands, start-up included, beside a script where igraph has the job.

A network is a name in `shapes`, or the number of nodes of a Holme-Kim graph with m=2. It is saved
with text ids. `run.py` checks that answers agree.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from commands import SEED, seconds_and_peak
from run import CUT_OFF_RATIO, save
from shapes import Network

import netogeny as ng

LONGEST_SECONDS = 60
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
    "nodes edges.txt --centrality pagerank,betweenness --sources 256 --samples 0 -o out.csv": READ
    + "import csv; columns = g.vs['name'], g.degree(), g.coreness(), g.components().membership, "
    "g.transitivity_local_undirected(), g.community_leiden('modularity').membership, "
    "g.pagerank(), g.betweenness(sources=range(0, n, n // 256))\n"
    "csv.writer(open('out.csv', 'w')).writerows(zip(*columns))",
    "explain edges.txt": None,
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


def save_inputs(network):
    """Write the files that the commands read, and give the number of nodes."""
    if network.isdecimal():
        graph = ng.HolmeKim(int(network), 2, 0.5).sample(rng=1)
    else:
        graph = Network.named(network).graph
    rng, edges, n = np.random.default_rng(1), graph.edges, graph.n_nodes
    names = "user_" + pl.Series(rng.permutation(n)).cast(pl.String)
    groups = "group_" + pl.Series(rng.integers(n // 2, size=len(edges))).cast(pl.String)
    plain = {"separator": " ", "include_header": False}
    pl.DataFrame({"a": names[edges[:, 0]], "b": names[edges[:, 1]]}).write_csv("edges.txt", **plain)
    pl.DataFrame({"a": names[edges[:, 0]], "b": groups}).write_csv("groups.txt", **plain)
    pl.DataFrame({"id": names, "kind": rng.choice(["x", "y", "z"], n)}).write_csv("nodes.csv")
    return n


def beside(script, ours):
    """The script's time, or the limit at which it was stopped."""
    limit, start = min(CUT_OFF_RATIO * ours, LONGEST_SECONDS), time.perf_counter()
    try:
        subprocess.run([sys.executable, "-c", script], check=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return {"peer": "igraph", "peer_seconds": round(limit, 3), "stopped": True}
    seconds = round(time.perf_counter() - start, 3)
    return {"peer": "igraph", "peer_seconds": seconds, "stopped": False}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=["as-22july06", "100000"])
    parser.add_argument("--raced", action="store_true", help="only the commands that have a peer")
    parser.add_argument("--csv", type=lambda name: Path(name).resolve(), help="save the races here")
    options = parser.parse_args()
    if options.csv:
        options.csv.unlink(missing_ok=True)
    print("| command | network | seconds | the script's time over ours |")
    print("| --- | --- | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for network in options.networks:
            n = save_inputs(network)
            title = f"clustered, {n:,} nodes" if network.isdecimal() else network
            for command, script in COMMANDS.items():
                if options.raced and not script:
                    continue
                arguments, ratio = [*command.format(n=n).split(), *SEED], ""
                ours, _ = seconds_and_peak(arguments, runs=2 if script else 1)
                if script:
                    race = beside(START.format(n=n) + script, ours)
                    ratio = f"{'>' * race['stopped']}{race['peer_seconds'] / ours:.1f}x"
                if script and options.csv:
                    job = {"job": arguments[0], "network": title, "target": 2.0}
                    save(options.csv, job, {"seconds": round(ours, 3), **race})
                print(f"| `{arguments[0]}` | {title} | {ours:.2f} | {ratio} |", flush=True)
