"""Time netogeny beside the fastest peer, job by job, and print the table."""

import argparse
import csv
import importlib
import math
import os
import random
import re
import statistics
import sys
import time
from functools import partial
from pathlib import Path

# Nobody waits for a job that is quicker than this, so no peer is run on it.
SHORTEST_SECONDS = 0.001
# A peer is stopped once it has run this long and lost this badly (or by the job's own target).
CUT_OFF_SECONDS, CUT_OFF_RATIO = 4.0, 10
COLUMNS = "job", "network", "target", "seconds", "peer", "peer_seconds", "stopped"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="pattern for 'job, network' names")
    parser.add_argument("--file", default="*", help="take jobs from this file of jobs/ only")
    parser.add_argument("--threads", type=int, default=1, help="threads for every library")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    parser.add_argument("--csv", type=Path, help="add the rows here, in place of the same jobs'")
    options, start = parser.parse_args(), time.perf_counter()
    if options.csv and not options.only and options.file == "*":
        options.csv.unlink(missing_ok=True)  # A whole pass leaves no row of a job that is gone.
    for library in ("NETOGENY", "OMP_NUM", "OPENBLAS_NUM", "POLARS_MAX", "RAYON_NUM"):
        os.environ[f"{library}_THREADS"] = str(options.threads)
    from race import processor_time

    for path in sorted((Path(__file__).parent / "jobs").glob(f"{options.file}.py")):
        importlib.import_module(f"jobs.{path.stem}")

    print("| job | netogeny (s) | fastest peer | peer (s) | ratio | target |")
    print("| --- | ---: | --- | ---: | ---: | --- |")
    clock = processor_time if options.cpu else time.perf_counter
    ratios, fouls = [], []
    for name, network, target, build in chosen_jobs(options.only):
        random.seed(1)  # Which igraph and NetworkX draw from.
        title = f"{name}, {network}" if network else name
        try:
            row = (race := build()) and race.peers and hold(race, target, clock)
        except Exception as foul:  # One broken race must not cost the rest of a long pass.
            fouls.append(f"{title}: {foul!r}")
            print(fouls[-1], file=sys.stderr)
            continue
        if row:
            ratios.append(row["peer_seconds"] / row["seconds"])
            print(f"| {title} | {cells(target, **row)} |", flush=True)
        if options.csv:
            save(options.csv, {"job": name, "network": network, "target": target}, row)
    if ratios:
        mean, short = statistics.geometric_mean(ratios), sum(ratio < 2 for ratio in ratios)
        print(f"\nGeometric mean {mean:.1f}x over {len(ratios)} jobs, {short} of them under 2x.")
    print(f"The pass took {time.perf_counter() - start:.0f} s.")
    if fouls:
        raise SystemExit("\n".join(fouls))


def chosen_jobs(pattern):
    """Each job, one network after another, so that only one network's copies are held."""
    from race import EVERYWHERE, JOBS
    from shapes import FEW, NAMES, Network

    for network in NAMES:
        net = Network.named(network)
        for name, few, build in EVERYWHERE:
            if re.search(pattern, f"{name}, {network}") and (network in FEW or not few):
                yield name, network, 2.0, partial(build, net)
    for name, target, build in JOBS:
        if re.search(pattern, name):
            yield name, "", target, build


def hold(race, target, clock):
    """Time every contestant. If all peers are stopped, their time is the limit that they passed."""
    from race import FoulError, as_entry, best_time, limited_time

    ours, answer = best_time(race.ours, clock, least=2)  # The first run may load kernels.
    if ours < SHORTEST_SECONDS:
        return None
    finished, stopped = {}, {}
    for peer, contestant in race.peers.items():
        entry = as_entry(contestant)
        limit = max(CUT_OFF_SECONDS * entry.scale, max(CUT_OFF_RATIO, target) * ours)
        # There is no need to wait for a peer that another has beaten.
        limit = min(limit, 2 * min(finished.values(), default=math.inf) + 0.02 * entry.scale)
        seconds, agreed = limited_time(entry, partial(race.agree, answer), clock, limit)
        if not agreed:
            raise FoulError(f"{peer} does not give our answer")
        if seconds < math.inf:
            finished[peer] = seconds
        else:
            stopped[peer] = limit
    times = stopped | finished
    fastest = min(times, key=times.get)
    return {
        "seconds": float(f"{ours:.3g}"),
        "peer": fastest if finished else " and ".join(stopped),
        "peer_seconds": float(f"{times[fastest]:.3g}"),
        "stopped": fastest in stopped,
    }


def save(path, job, result):
    """Put a job's row in place of its earlier one. A job with no `result` loses its row."""
    rows = csv.DictReader(path.read_text().splitlines()) if path.exists() else []
    others = [row for row in rows if (row["job"], row["network"]) != (job["job"], job["network"])]
    with path.open("w") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        writer.writerows([*others, job | result] if result else others)


def cells(target, seconds, peer, peer_seconds, stopped):
    over, ratio = ">" * stopped, peer_seconds / seconds
    met = f"{target:g}x" + ("" if ratio >= target else ", **missed**")
    return f"{seconds:.3g} | {peer} | {over}{peer_seconds:.3g} | {over}{ratio:,.1f}x | {met}"


if __name__ == "__main__":
    main()
