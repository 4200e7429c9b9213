"""Making a graph and its neighbour lists, which the other races do before the clock starts."""

import igraph
import networkit as nk
import numpy as np
from jobs.io import same_size
from peers import gt, on_fresh, to_graph_tool, to_igraph
from race import Entry, Race, everywhere

import netogeny as ng


def building(graph):
    """Each library starts from the form of the edges that it takes fastest."""
    n, directed, pairs = graph.n_nodes, graph.directed, graph.edges.tolist()
    ends = tuple(np.ascontiguousarray(graph.edges.T, np.uint64))

    def ours():
        built = ng.Graph.from_edges(graph.edges, n, directed)
        return built, built.successors, built.predecessors

    peers = {
        "NetworKit": lambda: nk.GraphFromCoo(ends, n, directed=directed),
        "igraph": lambda: igraph.Graph(n, pairs, directed=directed),
    } | ({"graph-tool": lambda: to_graph_tool(graph)} if gt else {})
    return Race(ours, peers, lambda ours, theirs: same_size(ours[0], theirs))


everywhere("build a graph", few=True)(lambda net: building(net.graph))
everywhere("build a graph with direction", few=True)(lambda net: building(net.directed.graph))


@everywhere("subgraph of half the nodes", few=True)
def subgraph(net):
    nodes = np.arange(0, net.graph.n_nodes, 2)
    listed = nodes.tolist()
    peers = net.rivals(
        igraph=lambda g: g.induced_subgraph(listed),
        networkit=lambda g: nk.graphtools.subgraphFromNodes(g, listed, compact=True),
    )

    def ours(graph):
        part = graph.subgraph(nodes)
        return part, part.adjacency

    return Race(on_fresh(net.graph, ours), peers, lambda ours, theirs: same_size(ours[0], theirs))


@everywhere("drop repeated edges", few=True)
def simplify(net):
    """A tenth of the edges are listed twice."""
    graph = ng.Graph(net.graph.n_nodes, net.directed.graph.edges)
    peers = {"igraph": Entry(igraph.Graph.simplify, to_igraph(graph).copy)}
    return Race(on_fresh(graph, ng.Graph.simplified), peers, same_size)
