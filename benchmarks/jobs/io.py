"""Files and other libraries' graphs. Every reader ends with a graph that is ready to measure.

The races of edge lists favour the peers. Each is told the separator; rustworkx and igraph do not
look for repeated edges; and all take integer ids as positions, where `read` keeps them as labels.
"""

import tempfile
import warnings
from functools import partial
from pathlib import Path

import igraph
import networkit as nk
import networkx as nx
import numpy as np
import rustworkx as rx
from peers import gt
from race import Race, everywhere, job
from shapes import NETWORKX_EDGES, Network, shuffled

import netogeny as ng

FOLDER = tempfile.TemporaryDirectory()
IG, KIT = igraph.Graph, nk.graphio
warnings.filterwarnings("ignore", "Written as")


def size(graph):
    if isinstance(graph, ng.Graph):
        return graph.n_nodes, graph.n_edges
    if isinstance(graph, IG):
        return graph.vcount(), graph.ecount()
    if isinstance(graph, nk.Graph):
        return graph.numberOfNodes(), graph.numberOfEdges()
    if isinstance(graph, nx.Graph):
        return len(graph), graph.number_of_edges()
    if isinstance(graph, rx.PyGraph):
        return graph.num_nodes(), graph.num_edges()
    return graph.num_vertices(), graph.num_edges()


def same_size(ours, theirs):
    return size(ours) == size(theirs)


def bare(net, ids=False, weights=False):
    """The network as every peer can hold it: no isolated nodes, and no spaces in ids."""
    graph = net.graph.subgraph(net.graph.degrees > 0)
    n, m = size(graph)
    return ng.Graph(
        n,
        graph.edges,
        labels=[f"user_{v}" for v in range(n)] if ids else None,
        edge_attributes={"weight": np.random.default_rng(1).random(m).round(3) + 1}
        if weights
        else {},
    )


def reading(graph, extension, **peers):
    path = f"{FOLDER.name}/in.{extension}"
    if extension == "txt":
        graph.to_polars().write_csv(path, separator=" ", include_header=False)
    else:
        ng.write(graph, path)
    if len(peers) > 1 and graph.n_edges > NETWORKX_EDGES:
        peers.pop("NetworkX")
    entries = {name.replace("_", "-"): partial(read, path) for name, read in peers.items() if read}
    return Race(partial(ng.read, path), entries, same_size)


def numbered_list(graph):
    return reading(
        graph,
        "txt",
        rustworkx=rx.PyGraph.read_edge_list,
        NetworKit=lambda path: KIT.EdgeListReader(" ", 0).read(path),
        igraph=partial(IG.Read_Edgelist, directed=False),
        NetworkX=nx.read_edgelist,
    )


def named_list(graph):
    return reading(
        graph,
        "txt",
        rustworkx=partial(rx.PyGraph.read_edge_list, labels=True),
        NetworKit=lambda path: KIT.EdgeListReader(" ", 0, continuous=False).read(path),
        igraph=partial(IG.Read_Ncol, directed=False),
        NetworkX=nx.read_edgelist,
    )


@everywhere("read an edge list")
def read_numbers(net):
    return numbered_list(bare(net))


@everywhere("read text ids", few=True)
def read_words(net):
    return named_list(bare(net, ids=True))


@everywhere("read weights", few=True)
def read_weights(net):
    return reading(
        bare(net, weights=True),
        "txt",
        NetworKit=lambda path: KIT.EdgeListReader(" ", 0).read(path),
        igraph=partial(IG.Read_Ncol, directed=False),
        NetworkX=nx.read_weighted_edgelist,
    )


def five_million_edges():
    return Network.of(shuffled(ng.BarabasiAlbert(10**6, 5).sample(rng=1)))


job("read 5M edges, integer ids", 3)(lambda: numbered_list(five_million_edges().graph))
job("read 5M edges, text ids", 3)(lambda: named_list(bare(five_million_edges(), ids=True)))

READERS = {
    ("GML", "gml"): {
        "igraph": IG.Read_GML,
        "NetworKit": lambda path: KIT.GMLGraphReader().read(path),
        "graph_tool": gt and gt.load_graph,
        "NetworkX": nx.read_gml,
    },
    ("GraphML", "graphml"): {
        "rustworkx": lambda path: rx.read_graphml(path)[0],
        "igraph": IG.Read_GraphML,
        "graph_tool": gt and gt.load_graph,
        "NetworkX": nx.read_graphml,
    },
    ("GEXF", "gexf"): {"NetworkX": nx.read_gexf},
    ("Pajek", "net"): {"igraph": IG.Read_Pajek, "NetworkX": nx.read_pajek},
    ("METIS", "graph"): {"NetworKit": lambda path: KIT.METISGraphReader().read(path)},
    ("Matrix Market", "mtx"): {
        "NetworKit": lambda path: nk.readGraph(path, nk.Format.MatrixMarket)
    },
    ("an adjacency list", "adjlist"): {"NetworkX": nx.read_adjlist},
}
for (title, extension), peers in READERS.items():
    everywhere(f"read {title}", few=True)(
        lambda net, extension=extension, peers=peers: reading(bare(net), extension, **peers)
    )


def edges_in(path):
    """Count the edges with a peer's reader, since a peer's process may run nothing of ours."""
    extension = Path(path).suffix[1:]
    readers = {"txt": {"NetworKit": lambda p: KIT.EdgeListReader(" ", 0).read(p)}}
    readers |= {key[1]: peers for key, peers in READERS.items()}
    return size(next(iter(readers[extension].values()))(path))[1]


def writing(net, extension, **writers):
    graph = ng.Graph(net.graph.n_nodes, net.graph.edges)
    ours, theirs = (f"{FOLDER.name}/{name}.{extension}" for name in ("ours", "theirs"))
    peers = net.rivals(**{name: partial(write, path=theirs) for name, write in writers.items()})

    def both_whole(*_):
        return edges_in(ours) == edges_in(theirs) == graph.n_edges

    return Race(partial(ng.write, graph, ours), peers, both_whole) if peers else None


WRITERS = {
    ("an edge list", "txt"): {
        "networkit": lambda g, path: KIT.EdgeListWriter(" ", 0).write(g, path),
        "rustworkx": lambda g, path: g.write_edge_list(path),
        "igraph": lambda g, path: g.write_edgelist(path),
        "networkx": partial(nx.write_edgelist, data=False),
    },
    ("GML", "gml"): {
        "networkit": lambda g, path: KIT.GMLGraphWriter().write(g, path),
        "igraph": lambda g, path: g.write_gml(path),
        "networkx": nx.write_gml,
    },
    ("GraphML", "graphml"): {
        "igraph": lambda g, path: g.write_graphml(path),
        "rustworkx": lambda g, path: rx.write_graphml(g, path),
        "networkx": nx.write_graphml,
    },
    ("GEXF", "gexf"): {"networkx": nx.write_gexf},
    ("Pajek", "net"): {"igraph": lambda g, path: g.write_pajek(path), "networkx": nx.write_pajek},
    ("METIS", "graph"): {"networkit": lambda g, path: KIT.METISGraphWriter().write(g, path)},
    ("an adjacency list", "adjlist"): {"networkx": nx.write_adjlist},
}
for (title, extension), peers in WRITERS.items():
    everywhere(f"write {title}", few=True)(partial(writing, extension=extension, **peers))


@everywhere("from NetworkX", few=True)
def from_networkx(net):
    if net.large:
        return None
    converters = {
        "rustworkx": rx.networkx_converter,
        "igraph": IG.from_networkx,
        "NetworKit": nk.nxadapter.nx2nk,
    }
    peers = {name: partial(convert, net.networkx) for name, convert in converters.items()}
    return Race(partial(ng.as_graph, net.networkx), peers, same_size)


@everywhere("to NetworkX", few=True)
def to_networkx(net):
    if net.large:
        return None
    peers = net.rivals(networkit=nk.nxadapter.nk2nx, igraph=lambda g: g.to_networkx())
    graph = ng.Graph(net.graph.n_nodes, net.graph.edges)
    return Race(partial(graph.to_networkx, attributes=False), peers, same_size)


@everywhere("to igraph", few=True)
def to_igraph(net):
    graph = ng.Graph(net.graph.n_nodes, net.graph.edges)
    return Race(graph.to_igraph, {"igraph": partial(IG, graph.n_nodes, graph.edges)}, same_size)


@everywhere("to SciPy", few=True)
def to_scipy(net):
    peers = net.rivals(
        graph_tool=lambda g: gt.adjacency(g),
        igraph=IG.get_adjacency_sparse,
        networkx=nx.to_scipy_sparse_array,
    )
    ours = partial(net.graph.to_scipy, weight=None)
    return Race(ours, peers, lambda ours, theirs: (ours != theirs).nnz == 0)


@everywhere("from pairs of names", few=True)
def from_pairs(net):
    graph = bare(net, ids=True)
    pairs = list(zip(*graph.labels[graph.edges.T].tolist(), strict=True))
    peers = {"igraph": partial(IG.TupleList, pairs)}
    if not net.large:
        peers["NetworkX"] = partial(nx.Graph, pairs)
    return Race(partial(ng.as_graph, pairs), peers, same_size)


@everywhere("from pandas", few=True)
def from_pandas(net):
    table = bare(net, ids=True).to_pandas()
    peers = {
        "igraph": partial(IG.DataFrame, table, directed=False, use_vids=False),
        "NetworkX": partial(nx.from_pandas_edgelist, table),
    }
    return Race(partial(ng.as_graph, table), peers, same_size)
