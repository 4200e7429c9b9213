"""Measures at every step of growth."""

import igraph
import networkit as nk
import numpy as np
from peers import on_fresh, to_igraph
from race import Entry, Race, everywhere, job

import netogeny as ng
from netogeny.growth.history import history

FOLLOWED = ["mean_distance", "transitivity", "average_clustering"]


def followed(graph, names, rows=slice(None)):
    return on_fresh(graph, lambda g: ng.trajectory(g, names).select(names).to_numpy()[rows])


@everywhere("10 snapshots")
def snapshots(net):
    steps = history(net.graph)
    rows = np.linspace(0, len(steps) - 1, 11)[1:].astype(int)
    stops = steps.edges[rows].tolist()
    peers = net.rivals(
        igraph=lambda g: [g.subgraph_edges(range(stop)).ecount() for stop in stops],
    )
    at = steps.times[rows]
    return Race(on_fresh(net.graph, lambda g: [s.n_edges for s in ng.snapshots(g, at=at)]), peers)


@everywhere("giant and transitivity at 100 steps (igraph: 1 step in 20)", few=True)
def counts(net):
    steps, names = history(net.graph), ["giant_nodes", "transitivity"]
    if len(steps) < 100:
        return None
    at = steps.times[np.linspace(0, len(steps) - 1, 100).astype(int)]
    snapshots = [to_igraph(g) for g in ng.snapshots(net.graph, at=at[10::20])]

    def run():
        return [(max(g.components().sizes()), g.transitivity_undirected()) for g in snapshots]

    def ours(graph):
        return ng.trajectory(graph, names, at=at).select(names).to_numpy()[10::20]

    return Race(on_fresh(net.graph, ours), {"igraph": Entry(run, scale=20)})


def recomputing(graph, stride):
    """igraph on the middle step of each `stride`, its snapshots built before the clock starts."""
    snapshots = list(
        ng.snapshots(graph, at=ng.trajectory(graph, [])["time"][stride // 2 :: stride])
    )
    giants = [to_igraph(ng.largest_component(g)) for g in snapshots]
    wholes = [to_igraph(g) for g in snapshots]

    def run():
        return [
            (
                giant.average_path_length(),
                whole.transitivity_undirected(),
                whole.transitivity_avglocal_undirected(mode="zero"),
            )
            for giant, whole in zip(giants, wholes, strict=True)
        ]

    ours = followed(graph, FOLLOWED, slice(stride // 2, None, stride))
    return Race(ours, {"igraph": Entry(run, scale=stride)})


@job("Distance and clustering at every step, BA n=2000, m=10 (igraph: 1 step in 100)", 1000)
def every_step():
    return recomputing(ng.BarabasiAlbert(2000, 10).sample(rng=1), 100)


@job("The same at every edge of a random order, n=1000, m=5 (igraph: 1 edge in 200)", 100)
def every_edge():
    edges = np.random.default_rng(1).permutation(ng.BarabasiAlbert(1000, 5).sample(rng=1).edges)
    return recomputing(ng.Graph.from_edges(edges), 200)


@job("The same at every edge of a 30 x 30 grid (igraph: 1 edge in 60)", 100)
def every_edge_of_a_grid():
    edges = igraph.Graph.Lattice([30, 30], circular=False).get_edgelist()
    return recomputing(ng.Graph.from_edges(edges), 60)


@job("Distances kept up to date, BA n=2000, m=10 (NetworKit: final mean only)", target=5)
def dynamic_paths():
    n, m = 2000, 10
    graph = ng.BarabasiAlbert(n, m).sample(rng=1)
    edges, addition = graph.edges.tolist(), nk.dynamics.GraphEventType.EDGE_ADDITION

    def start():
        theirs = nk.Graph(n)
        paths = nk.distance.DynAPSP(theirs)
        paths.run()
        return theirs, paths

    def update(started):
        theirs, paths = started
        for u, v in edges:
            theirs.addEdge(u, v)
            paths.update(nk.dynamics.GraphEvent(addition, u, v, 1.0))
        return np.sum(paths.getDistances(asarray=True)) / (n * (n - 1))

    return Race(followed(graph, ["mean_distance"], -1), {"NetworKit": Entry(update, start)})
