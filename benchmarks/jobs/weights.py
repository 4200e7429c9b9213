"""Measures of weights and direction."""

from functools import partial

import igraph
import networkit as nk
import numpy as np
from jobs.measures import with_zeros
from peers import on_fresh
from race import Entry, Race, everywhere, job
from scipy import sparse
from scipy.sparse.csgraph import connected_components

import netogeny as ng


def with_weights(net):
    weights = np.random.default_rng(1).lognormal(size=net.graph.n_edges)
    return net.graph.with_attributes(edges={"weight": weights}), weights.tolist()


@everywhere("strengths")
def strengths(net):
    graph, weights = with_weights(net)
    peers = net.rivals(igraph=lambda g: g.strength(weights=weights))
    return Race(on_fresh(graph, ng.strengths), peers)


@everywhere("weighted clustering")
def weighted_clustering(net):
    graph, weights = with_weights(net)
    peers = net.rivals(igraph=lambda g: g.transitivity_local_undirected(weights=weights))
    return Race(on_fresh(graph, partial(ng.local_clustering, weight="weight")), peers, with_zeros)


def one_way_streets():
    streets = np.array(igraph.Graph.Lattice([400, 400], circular=False).get_edgelist())
    links = np.vstack([streets, streets[:, ::-1]])
    return links[np.random.default_rng(1).random(len(links)) < 0.7]


def random_links():
    return np.random.default_rng(1).integers(200_000, size=(10**6, 2))


def strong_components(links):
    """Each peer has its lists built; ours are built inside the race."""
    graph = ng.Graph.from_edges(links(), directed=True)
    n, ends = graph.n_nodes, graph.edges.T.astype(np.uint64, order="C")
    matrix = sparse.csr_array((np.ones(graph.n_edges), tuple(graph.edges.T)), (n, n))
    theirs, kit = igraph.Graph(n, graph.edges.tolist(), directed=True), nk.Graph(n, directed=True)
    kit.addEdges(tuple(ends))
    return Race(
        Entry(
            lambda g: ng.components(g, strong=True).max() + 1,
            lambda: ng.Graph(n, graph.edges, directed=True),
        ),
        {
            "igraph": lambda: len(theirs.connected_components("strong")),
            "NetworKit": lambda: (
                nk.components.StronglyConnectedComponents(kit).run().numberOfComponents()
            ),
            "SciPy": lambda: connected_components(matrix, connection="strong")[0],
        },
    )


job("strong components, grid of one-way streets")(partial(strong_components, one_way_streets))
job("strong components, 10^6 random links")(partial(strong_components, random_links))
