"""Centralities and distances, with and without lengths and direction."""

import math
from functools import partial

import networkit as nk
import numpy as np
import rustworkx as rx
from jobs.measures import SOURCES
from peers import gt, on_fresh
from race import Race, everywhere

import netogeny as ng

# The most nodes times edges for searches from every node, on which the peers then take seconds.
MOST_WORK = 8e7


def in_proportion(ours, theirs, atol=1e-9):
    """The libraries scale their centralities differently."""
    theirs = np.array(list(theirs.values()) if hasattr(theirs, "values") else theirs)
    return np.allclose(ours / ours.sum(), theirs / theirs.sum(), rtol=1e-6, atol=atol)


def every_source(name):
    def register(build):
        def where_it_fits(net):
            return build(net) if net.graph.n_nodes * net.graph.n_edges < MOST_WORK else None

        return everywhere(name)(where_it_fits)

    return register


def in_every_way(name):
    """Register a race from every source three times: plain, with lengths and with direction."""

    def register(build):
        every_source(name)(lambda net: build(net, None))
        every_source(f"{name} with lengths")(lambda net: build(net.weighted, "weight"))
        every_source(f"{name} with direction")(lambda net: build(net.directed, None))
        return build

    return register


@in_every_way("betweenness")
def betweenness(net, weight):
    peers = net.rivals(
        igraph=lambda g: g.betweenness(weights=weight),
        networkit=lambda g: nk.centrality.Betweenness(g).run().scores(),
        graph_tool=lambda g: gt.betweenness(g, weight=g.ep.get("weight"))[0].a,
        rustworkx=not weight and rx.betweenness_centrality,
    )
    return Race(on_fresh(net.graph, partial(ng.betweenness, weight=weight)), peers, in_proportion)


@in_every_way("edge betweenness")
def edge_betweenness(net, weight):
    peers = net.rivals(
        igraph=lambda g: g.edge_betweenness(weights=weight),
        graph_tool=lambda g: gt.betweenness(g, weight=g.ep.get("weight"))[1].a,
    )
    ours = on_fresh(net.graph, partial(ng.edge_betweenness, weight=weight))
    return Race(ours, peers, in_proportion)


@everywhere(f"betweenness from {SOURCES} sources")
def sampled_betweenness(net):
    """The sources differ, so only the totals are compared. igraph gives no standard errors."""
    n = net.giant.graph.n_nodes
    sources = np.random.default_rng(1).choice(n, SOURCES, replace=False).tolist()

    def agree(ours, theirs):
        return math.isclose(ours.sum(), sum(theirs) * n / SOURCES, rel_tol=0.2)

    return Race(
        on_fresh(net.giant.graph, partial(ng.betweenness, sources=SOURCES, rng=1)),
        net.giant.rivals(igraph=lambda g: g.betweenness(sources=sources)),
        agree,
    )


def networkit_closeness(theirs):
    variant = nk.centrality.ClosenessVariant.STANDARD
    return nk.centrality.Closeness(theirs, True, variant).run().scores()


@in_every_way("closeness")
def closeness(net, weight):
    """With direction, only rustworkx scales closeness by the share of the nodes that reach one."""
    either_way = not net.graph.directed
    peers = net.rivals(
        igraph=either_way and (lambda g: g.closeness(weights=weight)),
        networkit=either_way and networkit_closeness,
        graph_tool=either_way and (lambda g: gt.closeness(g, g.ep.get("weight")).a),
        rustworkx=not weight and rx.closeness_centrality,
    )
    return Race(on_fresh(net.graph, partial(ng.closeness, weight=weight)), peers, in_proportion)


@in_every_way("harmonic centrality")
def harmonic(net, weight):
    """NetworKit follows paths away from a node, so it has no race with direction."""
    peers = net.rivals(
        igraph=lambda g: g.harmonic_centrality(mode="in", weights=weight),
        networkit=not net.graph.directed
        and (lambda g: nk.centrality.HarmonicCloseness(g).run().scores()),
    )
    ours = on_fresh(net.graph, partial(ng.harmonic_centrality, weight=weight))
    return Race(ours, peers, in_proportion)


@every_source("diameter with lengths")
def weighted_diameter(net):
    """NetworKit rounds a diameter to a whole number."""
    peers = net.weighted.rivals(igraph=lambda g: g.diameter(weights="weight"))
    return Race(on_fresh(net.weighted.graph, partial(ng.diameter, weight="weight")), peers)


@every_source("diameter with direction")
def directed_diameter(net):
    peers = net.directed.rivals(igraph=lambda g: g.diameter())
    return Race(on_fresh(net.directed.graph, partial(ng.diameter, directed=True)), peers)


@every_source("mean distance with lengths")
def weighted_mean_distance(net):
    peers = net.weighted.rivals(
        igraph=lambda g: g.average_path_length(weights="weight"),
        networkit=lambda g: np.mean(1 / np.array(networkit_closeness(g))),
        graph_tool=lambda g: np.mean(1 / gt.closeness(g, g.ep.weight).a),
    )
    return Race(on_fresh(net.weighted.graph, partial(ng.mean_distance, weight="weight")), peers)


@every_source("mean distance with direction")
def directed_mean_distance(net):
    ours = partial(ng.mean_distance, over="connected", directed=True)
    peers = net.directed.rivals(igraph=lambda g: g.average_path_length())
    return Race(on_fresh(net.directed.graph, ours), peers)


def networkit_pagerank(theirs):
    ranking = nk.centrality.PageRank(theirs, tol=1e-10)
    ranking.norm = nk.centrality.Norm.L1_NORM
    return ranking.run().scores()


def pagerank(net, weight=None):
    peers = net.rivals(
        igraph=lambda g: g.pagerank(weights=weight),
        networkit=networkit_pagerank,
        graph_tool=lambda g: gt.pagerank(g, weight=g.ep.get("weight"), epsilon=1e-10).a,
    )
    return Race(on_fresh(net.graph, partial(ng.pagerank, weight=weight)), peers, in_proportion)


def eigenvector(net):
    """NetworKit's power method stops early, or never ends on a two-mode network."""
    peers = net.rivals(igraph=lambda g: g.eigenvector_centrality())
    agree = partial(in_proportion, atol=1e-7)
    return Race(on_fresh(net.graph, ng.eigenvector_centrality), peers, agree)


everywhere("PageRank")(pagerank)
everywhere("PageRank with direction")(lambda net: pagerank(net.directed))
everywhere("PageRank with weights")(lambda net: pagerank(net.weighted, "weight"))
everywhere("eigenvector centrality")(lambda net: eigenvector(net.giant))
everywhere("eigenvector centrality with direction")(lambda net: eigenvector(net.giant.directed))
