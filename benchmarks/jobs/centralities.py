"""Centralities and distances with lengths, on roads and on small worlds."""

from functools import cache, partial

import networkit as nk
import numpy as np
import rustworkx as rx
from peers import gt, on_fresh, pairs_of
from race import Race, job
from shapes import DATA, Network

import netogeny as ng

CORPUS = DATA.parent / "corpus"
NAMES = ("euroroad", "opsahl-powergrid", "austin", "polblogs", "moreno-health", "advogato")


@cache
def network(name):
    """A connected network, with lengths from 1 to 10."""
    graph = ng.Graph.from_edges(np.loadtxt(CORPUS / f"{name}.txt.gz", int))
    lengths = np.random.default_rng(1).uniform(1, 10, graph.n_edges)
    return Network.of(graph.with_attributes(edges={"length": lengths}))


def in_proportion(ours, theirs):
    """The libraries scale their centralities differently."""
    theirs = np.array(list(theirs.values()) if hasattr(theirs, "values") else theirs)
    return np.allclose(ours / ours.sum(), theirs / theirs.sum(), rtol=1e-6, atol=1e-9)


def betweenness(net):
    peers = net.rivals(
        igraph=lambda g: g.betweenness(),
        networkit=lambda g: nk.centrality.Betweenness(g).run().scores(),
        graph_tool=lambda g: gt.betweenness(g)[0].a,
        rustworkx=rx.betweenness_centrality,
    )
    return Race(on_fresh(net.graph, ng.betweenness), peers, in_proportion)


def closeness(net):
    variant = nk.centrality.ClosenessVariant.STANDARD
    peers = net.rivals(
        igraph=lambda g: g.closeness(),
        networkit=lambda g: nk.centrality.Closeness(g, True, variant).run().scores(),
        graph_tool=lambda g: gt.closeness(g).a,
        rustworkx=rx.closeness_centrality,
    )
    return Race(on_fresh(net.graph, ng.closeness), peers, in_proportion)


def networkit_pagerank(theirs):
    ranking = nk.centrality.PageRank(theirs, tol=1e-10)
    ranking.norm = nk.centrality.Norm.L1_NORM
    return ranking.run().scores()


def pagerank(net):
    peers = net.rivals(
        igraph=lambda g: g.pagerank(),
        networkit=networkit_pagerank,
        graph_tool=lambda g: gt.pagerank(g, epsilon=1e-10).a,
    )
    return Race(on_fresh(net.graph, ng.pagerank), peers, in_proportion)


def weighted_mean_distance(net):
    graph, n = net.graph, net.graph.n_nodes
    lengths = graph.edge_attributes["length"].tolist()
    weighted = nk.Graph(n, weighted=True)
    for (u, v), length in zip(pairs_of(graph), lengths, strict=True):
        weighted.addEdge(u, v, length)
    variant = nk.centrality.ClosenessVariant.STANDARD

    def from_closeness(values):
        return np.mean(1 / np.array(values))

    peers = net.rivals(
        igraph=lambda g: g.average_path_length(weights=lengths),
        networkit=lambda _: from_closeness(
            nk.centrality.Closeness(weighted, True, variant).run().scores()
        ),
        graph_tool=lambda g: from_closeness(gt.closeness(g, g.new_ep("double", vals=lengths)).a),
    )
    return Race(on_fresh(graph, partial(ng.mean_distance, weight="length")), peers)


TARGETS = {betweenness: 5, closeness: 20, pagerank: 2, weighted_mean_distance: 3}
for name in NAMES if CORPUS.is_dir() else ():
    for race, target in TARGETS.items():
        title = f"{race.__name__.replace('_', ' ')}, {name}"
        job(title, target)(lambda race=race, name=name: race(network(name)))
