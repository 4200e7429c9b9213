"""Graphs with given degrees, edge swaps, projection and percolation."""

from functools import partial

import igraph
import networkit as nk
import numpy as np
from jobs.samplers import RNG, degrees_of, same_size
from peers import gt, on_fresh, to_igraph
from race import Entry, Race, everywhere, job

import netogeny as ng

SWAPS = 10


def same_degrees(ours, theirs):
    return np.array_equal(degrees_of(ours), degrees_of(theirs))


@everywhere(f"rewire, {SWAPS} swaps an edge")
def rewire(net):
    def by_igraph(theirs):
        theirs.rewire(SWAPS * theirs.ecount())
        return theirs

    def by_networkit(theirs):
        switching = nk.randomization.EdgeSwitchingInPlace(theirs, SWAPS)
        switching.run()
        return theirs

    peers = {
        "NetworKit": Entry(by_networkit, partial(nk.Graph, net.networkit)),
        "igraph": Entry(by_igraph, net.igraph.copy),
    }
    ours = on_fresh(net.graph, partial(ng.rewire, swaps_per_edge=SWAPS, rng=RNG))
    return Race(ours, peers, same_degrees)


@everywhere("stub matching")
def stubs(net):
    degrees = net.graph.degrees
    theirs = partial(igraph.Graph.Degree_Sequence, degrees.tolist(), method="configuration")
    return Race(
        lambda: ng.Configuration(degrees, "stubs").sample(rng=RNG), {"igraph": theirs}, same_degrees
    )


@everywhere(f"simple graph from degrees, {SWAPS} swaps an edge", few=True)
def uniform(net):
    degrees = net.graph.degrees
    listed, model = degrees.tolist(), partial(ng.Configuration, degrees, swaps_per_edge=SWAPS)
    peers = {
        "NetworKit": lambda: nk.generators.EdgeSwitchingMarkovChainGenerator(listed).generate(),
        "igraph": lambda: igraph.Graph.Degree_Sequence(listed, method="edge_switching_simple"),
    }

    def agree(ours, theirs):
        return np.array_equal(np.sort(degrees_of(ours)), np.sort(degrees_of(theirs)))

    return Race(lambda: model().sample(rng=RNG), peers, agree)


@everywhere("Chung-Lu")
def chung_lu(net):
    degrees = net.graph.degrees
    listed = degrees.tolist()
    peers = {
        "NetworKit": lambda: nk.generators.ChungLuGenerator(listed).generate(),
        "igraph": lambda: igraph.Graph.Chung_Lu(listed, loops=False),
    }
    return Race(lambda: ng.ChungLu(degrees).sample(rng=RNG), peers, same_size)


@job("projection, 30,000 nodes in 10,000 groups")
def projection():
    rng = np.random.default_rng(1)
    members, groups = rng.integers(0, 30_000, 100_000), 10_000 * rng.random(100_000) ** 1.5
    edges = np.column_stack([members, 30_000 + groups.astype(int)])
    graph = ng.Graph.from_edges(edges, 40_000, sides=np.arange(40_000) >= 30_000).simple
    theirs, sides = to_igraph(graph), graph.sides.tolist()
    return Race(
        on_fresh(graph, lambda g: ng.project(g).n_edges),
        {"igraph": lambda: theirs.bipartite_projection(sides, which=0).ecount()},
    )


@everywhere("attack curve (igraph: 100 points)")
def attack(net):
    """Each side is given one ranking, by degree and then by number, so the curves are equal."""
    n = net.graph.n_nodes
    scores, step = net.graph.degrees * n + np.arange(n), max(n // 100, 1)

    def recount(graph):
        left, names, sizes = graph.copy(), np.arange(n), []
        for batch in np.split(np.argsort(-scores), range(step, n, step)):
            sizes.append(max(left.connected_components().sizes()))
            places = names.searchsorted(batch)
            left.delete_vertices(places.tolist())
            names = np.delete(names, places)
        return sizes

    def at_once(graph):
        return gt.vertex_percolation(graph, np.argsort(scores))[0][::-step]

    return Race(
        on_fresh(
            net.graph, lambda g: ng.robustness(g, attack=scores, rng=RNG)["giant_nodes"].to_numpy()
        ),
        net.rivals(graph_tool=at_once) or net.rivals(igraph=recount),
        lambda ours, theirs: np.array_equal(ours[:-1:step], theirs),
    )


def sweep(n, replicates):
    c = np.linspace(0, 4, 101)

    def giant(mean):
        return max(igraph.Graph.Erdos_Renyi(n, mean / (n - 1)).connected_components().sizes()) / n

    def theirs():
        return np.mean([[giant(mean) for mean in c] for _ in range(replicates)], 0)

    return Race(
        lambda: ng.phase_transition(n, mean_degrees=c, samples=10, rng=1).table["giant"].to_numpy(),
        {"igraph": Entry(theirs, scale=10 / replicates)},
        # One graph's own noise, averaged over the sweep, is about 0.5 / sqrt(n).
        lambda a, b: np.abs(a - b).mean() < 1.2 / n**0.5,
    )


job("giant component sweep, 101 x 10, n=20,000 (igraph: 1 of 10)", 30)(partial(sweep, 20_000, 1))
