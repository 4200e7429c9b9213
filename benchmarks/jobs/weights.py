"""Measures of weights and direction."""

from functools import partial

import networkit as nk
import numpy as np
from jobs.measures import with_zeros
from peers import gt, on_fresh
from race import Race, everywhere
from scipy.sparse.csgraph import connected_components

import netogeny as ng


@everywhere("strengths")
def strengths(net):
    peers = net.weighted.rivals(igraph=lambda g: g.strength(weights="weight"))
    return Race(on_fresh(net.weighted.graph, ng.strengths), peers)


@everywhere("weighted clustering")
def weighted_clustering(net):
    peers = net.weighted.rivals(igraph=lambda g: g.transitivity_local_undirected(weights="weight"))
    ours = on_fresh(net.weighted.graph, partial(ng.local_clustering, weight="weight"))
    return Race(ours, peers, with_zeros)


@everywhere("strong components")
def strong_components(net):
    matrix = net.directed.graph.to_scipy(weight=None).astype(np.float64)
    peers = {"SciPy": lambda: connected_components(matrix, connection="strong")[0]}
    peers |= net.directed.rivals(
        igraph=lambda g: len(g.connected_components("strong")),
        networkit=lambda g: nk.components.StronglyConnectedComponents(g).run().numberOfComponents(),
    )
    ours = on_fresh(net.directed.graph, lambda g: ng.components(g, strong=True).max() + 1)
    return Race(ours, peers)


@everywhere("largest strong component", few=True)
def largest_strong_component(net):
    peers = net.directed.rivals(
        igraph=lambda g: g.connected_components("strong").giant().vcount(),
        graph_tool=lambda g: gt.extract_largest_component(g, prune=True).num_vertices(),
    )
    ours = on_fresh(net.directed.graph, lambda g: ng.largest_component(g, strong=True).n_nodes)
    return Race(ours, peers)


@everywhere("backbone", few=True)
def backbone(net):
    """NetworKit's multiscale score of an edge is one less its p-value."""
    (theirs := nk.Graph(net.weighted.networkit, weighted=True)).indexEdges()
    weights = [0.0] * theirs.numberOfEdges()
    for u, v, weight in theirs.iterEdgesWeights():
        weights[theirs.edgeId(u, v)] = weight

    def kept():
        scores = nk.sparsification.MultiscaleScore(theirs, weights).run().scores()
        return nk.sparsification.GlobalThresholdFilter(theirs, scores, 0.95, True).calculate()

    ours = on_fresh(net.weighted.graph, ng.backbone)
    return Race(ours, {"NetworKit": kept}, lambda a, b: a.n_edges == b.numberOfEdges())


@everywhere("reciprocity")
def reciprocity(net):
    """With both kinds of list we would only compare their lengths, so we have to make one."""
    peers = net.directed.rivals(igraph=lambda g: g.reciprocity())
    return Race(on_fresh(net.directed.graph, ng.reciprocity, lists=["adjacency"]), peers)


@everywhere("assortativity with direction")
def directed_assortativity(net):
    peers = net.directed.rivals(igraph=lambda g: g.assortativity_degree())
    return Race(on_fresh(net.directed.graph, partial(ng.assortativity, kind="out-in")), peers)
