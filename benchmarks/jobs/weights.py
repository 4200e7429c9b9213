"""Measures of weights and direction."""

from functools import partial

import networkit as nk
import numpy as np
from jobs.measures import with_zeros
from peers import on_fresh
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
    """Each peer has its lists of out-neighbours built; ours are built inside the race."""
    matrix = net.directed.graph.to_scipy(weight=None).astype(np.float64)
    peers = {"SciPy": lambda: connected_components(matrix, connection="strong")[0]}
    peers |= net.directed.rivals(
        igraph=lambda g: len(g.connected_components("strong")),
        networkit=lambda g: nk.components.StronglyConnectedComponents(g).run().numberOfComponents(),
    )
    ours = on_fresh(net.directed.graph, lambda g: ng.components(g, strong=True).max() + 1)
    return Race(ours, peers)


@everywhere("reciprocity")
def reciprocity(net):
    peers = net.directed.rivals(igraph=lambda g: g.reciprocity())
    return Race(on_fresh(net.directed.graph, ng.reciprocity), peers)


@everywhere("assortativity with direction")
def directed_assortativity(net):
    peers = net.directed.rivals(igraph=lambda g: g.assortativity_degree())
    return Race(on_fresh(net.directed.graph, partial(ng.assortativity, kind="out-in")), peers)
