"""Measures of one network."""

import math
from functools import partial

import networkit as nk
import networkx as nx
import numpy as np
import rustworkx as rx
from peers import gt, on_fresh
from race import Entry, Race, everywhere

import netogeny as ng

SOURCES = 64


def values(by_node):
    return list(by_node.values())


def with_zeros(ours, theirs):
    """Peers give 0 where a value is undefined."""
    return np.allclose(np.nan_to_num(ours), np.nan_to_num(theirs), rtol=1e-6)


@everywhere("degrees")
def degrees(net):
    peers = net.rivals(
        igraph=lambda g: g.degree(),
        graph_tool=lambda g: g.degree_property_map("out").a,
        networkit=lambda g: nk.centrality.DegreeCentrality(g).run().scores(),
        networkx=lambda g: [k for _, k in g.degree],
    )
    return Race(on_fresh(net.graph, ng.degrees), peers)


@everywhere("triangles")
def triangles(net):
    peers = net.rivals(
        igraph=lambda g: np.bincount(
            np.ravel(g.list_triangles()).astype(int), minlength=g.vcount()
        ),
        networkx=lambda g: values(nx.triangles(g)),
    )
    return Race(on_fresh(net.graph, ng.triangles), peers)


@everywhere("transitivity")
def transitivity(net):
    peers = net.rivals(
        igraph=lambda g: g.transitivity_undirected(),
        networkit=nk.globals.ClusteringCoefficient.exactGlobal,
        graph_tool=lambda g: gt.global_clustering(g)[0],
        rustworkx=rx.transitivity,
        networkx=nx.transitivity,
    )
    return Race(on_fresh(net.graph, ng.transitivity), peers)


@everywhere("local clustering")
def local_clustering(net):
    peers = net.rivals(
        igraph=lambda g: g.transitivity_local_undirected(),
        networkit=lambda g: nk.centrality.LocalClusteringCoefficient(g, True).run().scores(),
        graph_tool=lambda g: gt.local_clustering(g).a,
        networkx=lambda g: values(nx.clustering(g)),
    )
    return Race(on_fresh(net.graph, ng.local_clustering), peers, with_zeros)


@everywhere("average clustering")
def average_clustering(net):
    peers = net.rivals(
        igraph=lambda g: g.transitivity_avglocal_undirected(mode="zero"),
        graph_tool=lambda g: gt.local_clustering(g).a.mean(),
        networkx=nx.average_clustering,
    )
    return Race(on_fresh(net.graph, ng.average_clustering), peers)


def forgetful(net, function):
    """igraph remembers that a graph is connected until it loses an edge."""
    theirs = net.igraph

    def forget():
        theirs.add_edge(0, 0)
        theirs.delete_edges([net.graph.n_edges])
        return theirs

    return {"igraph": Entry(function, forget)}


@everywhere("components")
def components(net):
    """Each library gives its own form of the partition, which is counted off the clock."""
    peers = net.rivals(
        networkit=lambda g: nk.components.ConnectedComponents(g).run().numberOfComponents(),
        graph_tool=lambda g: len(gt.label_components(g)[1]),
        rustworkx=lambda g: len(rx.connected_components(g)),
        networkx=nx.number_connected_components,
    ) | forgetful(net, lambda g: len(g.connected_components()))
    return Race(on_fresh(net.graph, ng.components), peers, lambda a, b: a.max() + 1 == b)


@everywhere("largest component")
def largest_component(net):
    extract = nk.components.ConnectedComponents.extractLargestConnectedComponent
    peers = net.rivals(
        networkit=lambda g: extract(g, True).numberOfNodes(),
        graph_tool=lambda g: gt.extract_largest_component(g).num_vertices(),
        networkx=lambda g: len(g.subgraph(max(nx.connected_components(g), key=len))),
    ) | forgetful(net, lambda g: g.connected_components().giant().vcount())
    return Race(on_fresh(net.graph, lambda g: ng.largest_component(g).n_nodes), peers)


@everywhere("core numbers")
def core_numbers(net):
    peers = net.rivals(
        graph_tool=lambda g: gt.kcore_decomposition(g).a,
        igraph=lambda g: g.coreness(),
        networkit=lambda g: nk.centrality.CoreDecomposition(g).run().scores(),
        networkx=lambda g: values(nx.core_number(g)),
    )
    return Race(on_fresh(net.graph, ng.core_numbers), peers)


@everywhere("assortativity")
def assortativity(net):
    peers = net.rivals(
        igraph=lambda g: g.assortativity_degree(directed=False),
        graph_tool=lambda g: gt.scalar_assortativity(g, "total")[0],
        networkx=nx.degree_assortativity_coefficient,
    )
    return Race(on_fresh(net.graph, ng.assortativity), peers)


@everywhere("mean distance")
def mean_distance(net):
    if net.large:  # We would take seconds, and the peers many minutes.
        return None
    peers = net.rivals(
        igraph=lambda g: g.average_path_length(),
        rustworkx=partial(rx.unweighted_average_shortest_path_length, disconnected=True),
    )
    return Race(on_fresh(net.graph, partial(ng.mean_distance, over="connected")), peers)


@everywhere("distance distribution")
def distances(net):
    if net.large:
        return None
    net = net.giant
    peers = net.rivals(
        igraph=lambda g: [count for *_, count in g.path_length_hist(directed=False).bins()],
        graph_tool=lambda g: np.trim_zeros(gt.distance_histogram(g)[0]),
    )
    return Race(
        on_fresh(net.graph, ng.distances),
        peers,
        lambda ours, counts: np.allclose(ours.shares[1:], np.divide(counts, sum(counts))),
    )


@everywhere(f"distances from {SOURCES} sources")
def sampled_distances(net):
    """Peers only search from their sources: they make no estimate and give it no error bar."""
    net = net.giant
    if (n := net.graph.n_nodes) <= SOURCES:
        return None
    sources = np.random.default_rng(1).choice(n, SOURCES, replace=False).tolist()

    def searches(g):
        return [np.sum(nk.distance.BFS(g, s, False).run().getDistances(True)) for s in sources]

    peers = net.rivals(
        networkit=searches,
        graph_tool=lambda g: [gt.shortest_distance(g, s).a.sum(dtype=int) for s in sources],
        igraph=lambda g: (n - 1) / np.array(g.closeness(sources)),
    )
    return Race(
        on_fresh(net.graph, partial(ng.distances, sources=SOURCES, rng=1)),
        peers,
        lambda ours, sums: math.isclose(ours.mean, np.mean(sums) / (n - 1), rel_tol=0.15),
    )


@everywhere("diameter")
def diameter(net):
    net, exact = net.giant, nk.distance.DiameterAlgo.EXACT
    peers = net.rivals(
        networkit=lambda g: nk.distance.Diameter(g, exact).run().getDiameter()[0],
        igraph=lambda g: g.diameter(),
    )
    return Race(on_fresh(net.graph, ng.diameter), peers)
