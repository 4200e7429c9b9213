"""One graph in each library's own form, built before the clock starts."""

import warnings
from dataclasses import replace

import igraph
import networkit
import networkx
import numpy as np
import rustworkx
from race import Entry

with warnings.catch_warnings(action="ignore"):
    try:
        import graph_tool.all as gt
    except ImportError:  # It is on conda-forge, and not on PyPI.
        gt = None


def pairs_of(graph):
    return zip(*graph.edges.T.tolist(), strict=True)


def to_igraph(graph):
    theirs = igraph.Graph(graph.n_nodes, pairs_of(graph), directed=graph.directed)
    if "weight" in graph.edge_attributes:
        theirs.es["weight"] = graph.edge_attributes["weight"].tolist()
    return theirs


def to_networkit(graph):
    weights = graph.edge_attributes.get("weight")
    theirs = networkit.Graph(graph.n_nodes, weights is not None, graph.directed)
    ends = tuple(np.ascontiguousarray(graph.edges.T, np.uint64))
    theirs.addEdges(ends if weights is None else (np.array(weights, float), ends))
    return theirs


def to_networkx(graph):
    theirs = networkx.empty_graph(graph.n_nodes, networkx.DiGraph if graph.directed else None)
    theirs.add_edges_from(graph.edges.tolist())
    return theirs


def to_rustworkx(graph):
    theirs = rustworkx.PyDiGraph() if graph.directed else rustworkx.PyGraph()
    theirs.add_nodes_from(range(graph.n_nodes))
    theirs.add_edges_from_no_data(list(pairs_of(graph)))
    return theirs


def to_graph_tool(graph):
    theirs = gt.Graph(graph.n_nodes, directed=graph.directed)
    theirs.add_edge_list(graph.edges)
    if "weight" in graph.edge_attributes:
        theirs.ep.weight = theirs.new_edge_property("double", graph.edge_attributes["weight"])
    return theirs


def fresh(graph, lists=("adjacency", "successors", "predecessors")):
    """A copy that has its neighbour `lists`, as the peers' graphs do, and knows nothing else."""
    copy, built = replace(graph), [getattr(graph, name) for name in lists]
    known = vars(graph)["_cache"].items()
    vars(copy)["_cache"] = {key: kept for key, kept in known if any(kept is b for b in built)}
    return copy


def on_fresh(graph, function, **options):
    """Our entry in a race on `graph`."""
    return Entry(function, lambda: fresh(graph, **options))
