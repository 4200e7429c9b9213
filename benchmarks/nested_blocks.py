"""`infer_blocks` beside graph-tool's nested block model, on edge lists or model specs.

Each gets one run on one thread, timed in processor seconds. The last column is our description
length less graph-tool's `entropy` for our hierarchy, and should be 0 but for rounding in q(m, n).
"""

import argparse
import time
from pathlib import Path

import numpy as np
from peers import gt, to_graph_tool

import netogeny as ng


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="+")
    sources = parser.parse_args().networks
    if gt is None:
        parser.error("graph-tool is not installed")
    gt.openmp_set_num_threads(1)
    ng.infer_blocks(ng.example("les-miserables"), rng=1)
    print("| network | edges | seconds | speed-up | nats | beside graph-tool's | check |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for source in sources:
        graph = ng.read(source) if Path(source).exists() else ng.parse_model(source).sample(rng=1)
        theirs = to_graph_tool(graph := graph.simple)
        gt.seed_rng(1)
        np.random.seed(1)  # noqa: NPY002 (graph-tool draws from this too)
        state, their_time = timed(gt.minimize_nested_blockmodel_dl, theirs)
        found, our_time = timed(ng.infer_blocks, graph, rng=1)
        length = found.description_length
        check = length - gt.NestedBlockState(theirs, bs=list(found.levels)).entropy()
        print(
            f"| {Path(source).name.split('.txt')[0]} | {graph.n_edges:,} | {our_time:.2f} "
            f"| {their_time / our_time:.1f} | {length:,.0f} | {length / state.entropy() - 1:+.2%} "
            f"| {check:z.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
