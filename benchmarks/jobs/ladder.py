"""Rewiring that keeps more than degrees. No peer keeps triangles, mutual links or strengths."""

from functools import partial

import numpy as np
from peers import gt, on_fresh, to_graph_tool
from race import Entry, Race, everywhere

import netogeny as ng

SWEEPS = 10


def constrained(net, keep):
    graph = net.graph
    groups = ng.communities(graph, rng=1)
    label = groups if keep == "groups" else graph.degrees

    def by_graph_tool(theirs):
        blocks = theirs.new_vertex_property("int", vals=label)
        gt.random_rewire(theirs, "constrained-configuration", SWEEPS, block_membership=blocks)
        return theirs.get_edges()

    def between(edges):
        return np.sort(np.sort(label[edges].astype(np.int64)) @ [graph.n_nodes, 1])

    options = {"groups": groups} if keep == "groups" else {}
    ours = partial(ng.rewire, keep=keep, swaps_per_edge=SWEEPS, rng=1, **options)
    return Race(
        on_fresh(graph, ours),
        {"graph-tool": Entry(by_graph_tool, partial(to_graph_tool, graph))} if gt else {},
        lambda ours, theirs: np.array_equal(between(ours.edges), between(theirs)),
    )


for keep in "mixing", "groups":
    name = f"rewire keeping {keep}, {SWEEPS} swaps an edge"
    everywhere(name, few=True)(partial(constrained, keep=keep))
