"""Every sampler, at about a million edges and at its own hard cases.

Neither side is seeded inside the clock. A model of a few numbers is made before it starts, as
NetworKit's generators are; one made from data, such as degrees, is made inside it.
"""

import math
import warnings
from functools import partial

import igraph
import networkit as nk
import networkx as nx
import numpy as np
import rustworkx as rx
import scipy.sparse
from peers import gt
from race import Entry, Race, job

import netogeny as ng

RNG = np.random.default_rng(1)
NODES = 200_000
# NetworkX and rustworkx take many seconds at that size, so they run only where no other peer does.
SLOW = {"NetworkX", "rustworkx"}

# igraph warns whenever a pair of hubs has its chance capped at 1, as the model says it must be.
warnings.filterwarnings("ignore", "Expected degrees")


def degrees_of(graph):
    if isinstance(graph, ng.Graph):
        return graph.degrees
    if isinstance(graph, igraph.Graph):
        return np.array(graph.degree())
    if isinstance(graph, nk.Graph):
        return np.array(nk.centrality.DegreeCentrality(graph).run().scores(), int)
    if isinstance(graph, nx.Graph):
        return np.array([k for _, k in graph.degree])
    if isinstance(graph, rx.PyGraph):
        return np.bincount(np.ravel(graph.edge_list()), minlength=len(graph))
    return graph.degree_property_map("total").a.astype(int)


def same_size(ours, theirs, slack=0.0):
    ours, theirs = degrees_of(ours), degrees_of(theirs)
    noise = 10 / math.sqrt(ours.sum())
    return len(ours) == len(theirs) and abs(math.log(ours.sum() / theirs.sum())) < slack + noise


def same_law(ours, theirs, slack=0.0):
    """About as many edges, and degree CDFs as close as two samples' are."""
    a, b = degrees_of(ours), degrees_of(theirs)
    size = max(a.max(), b.max()) + 1
    gap = np.cumsum(np.bincount(a, minlength=size) - np.bincount(b, minlength=size))
    return same_size(ours, theirs, 0.01) and abs(gap).max() < 3 * len(a) ** 0.5 + slack * len(a)


def same_clustering(ours, theirs, degree=0.02, clustering=0.02):
    if not same_size(ours, theirs, degree):
        return False
    if isinstance(theirs, nk.Graph):
        theirs = ng.Graph.from_edges(list(theirs.iterEdges()), theirs.numberOfNodes())
    gap = ng.average_clustering(ours) - ng.average_clustering(theirs)
    return abs(gap) <= clustering + 2 / math.sqrt(ours.n_nodes)


def race(model, agree=same_law, *, adjacency=False, **peers):
    def with_adjacency():
        graph = model.sample(rng=RNG)
        _ = graph.adjacency
        return graph

    peers = {name: peer for name, peer in peers.items() if peer}
    if model.n_nodes > 10**4:
        peers = {name: peer for name, peer in peers.items() if name not in SLOW} or peers
    return Race(with_adjacency if adjacency else partial(model.sample, rng=RNG), peers, agree)


def barabasi(n, m, **options):
    """igraph's default counts in-degrees only; `outpref` makes it the textbook model."""
    settings = {"outpref": True, "zero_appeal": 0, "implementation": "psumtree"} | options
    return partial(igraph.Graph.Barabasi, n, m, **settings)


def textbook(n, m=5, adjacency=False):
    return race(
        ng.BarabasiAlbert(n, m),
        adjacency=adjacency,
        NetworKit=nk.generators.BarabasiAlbertGenerator(m, n, m).generate,
        igraph=barabasi(n, m),
        NetworkX=partial(nx.barabasi_albert_graph, n, m),
        rustworkx=partial(rx.barabasi_albert_graph, n, m),
    )


def offset(n, a):
    """Below 0 the weight is the in-degree plus what is left of m."""
    options = {"zero_appeal": a}
    if a < 0:
        options = {"outpref": False, "directed": True, "zero_appeal": 5 + a}
    return race(ng.BarabasiAlbert(n, 5, a), igraph=barabasi(n, 5, **options))


def power(n, exponent):
    """Where a few hubs take almost all edges, runs differ by more than sampling noise."""
    model, agree = (
        ng.BarabasiAlbert(n, 5, power=exponent),
        partial(same_law, slack=exponent // 1 / 10),
    )
    return race(model, agree, igraph=barabasi(n, 5, power=exponent))


def price(n):
    return race(ng.Price(n, 5), igraph=barabasi(n, 5, outpref=False, zero_appeal=1, directed=True))


def model_a(n):
    """igraph's is not quite the model, since it may repeat a target."""
    theirs = partial(igraph.Graph.Growing_Random, n, 5, citation=True)
    return race(ng.UniformAttachment(n, 5), igraph=theirs)


def gnp(n, c=10, adjacency=False):
    p = c / (n - 1)
    return race(
        ng.ErdosRenyi(n, p),
        adjacency=adjacency,
        igraph=partial(igraph.Graph.Erdos_Renyi, n, p),
        NetworKit=nk.generators.ErdosRenyiGenerator(n, p).generate,
        rustworkx=partial(rx.undirected_gnp_random_graph, n, p),
        NetworkX=partial(nx.fast_gnp_random_graph, n, p),
    )


def fixed_edges(n):
    return race(
        ng.ErdosRenyi(n, edges=5 * n),
        igraph=partial(igraph.Graph.Erdos_Renyi, n, m=5 * n),
        rustworkx=partial(rx.undirected_gnm_random_graph, n, 5 * n),
        NetworkX=partial(nx.gnm_random_graph, n, 5 * n),
    )


def watts_strogatz(n, k=10, p=0.1):
    return race(
        ng.WattsStrogatz(n, k, p),
        same_clustering if n < NODES else same_law,
        NetworKit=nk.generators.WattsStrogatzGenerator(n, k // 2, p).generate,
        NetworkX=partial(nx.watts_strogatz_graph, n, k, p) if n * k < 10**6 else None,
    )


def geometric(n, c=10):
    model = ng.Geometric(n, c)
    theirs = partial(igraph.Graph.GRG, n, model.radius, torus=True)
    return race(model, same_clustering if n * c < 10**6 else same_size, igraph=theirs)


def holme_kim(n):
    """NetworkX is timed on a twentieth of the nodes."""
    theirs = Entry(partial(nx.powerlaw_cluster_graph, n // 20, 2, 0.5), scale=20)

    def agree(ours, theirs):
        gap = ng.average_clustering(ours) - ng.average_clustering(theirs)
        return abs(gap) < 0.02 + 2 / math.sqrt(n)

    return Race(partial(ng.HolmeKim(n, 2, 0.5).sample, rng=RNG), {"NetworkX": theirs}, agree)


def duplication(n):
    """NetworkX takes quadratic time, and the mean degree drifts with n, so no part can stand in."""
    theirs = partial(nx.duplication_divergence_graph, n, 0.2)
    agree = partial(same_clustering, degree=0.1)
    return race(ng.DuplicationDivergence(n, 0.2), agree, NetworkX=theirs)


def hyperbolic(n, temperature=0):
    """NetworKit's disk is static where ours grows: the same degrees' mean and exponent."""
    theirs = nk.generators.HyperbolicGenerator(n, 10, 1 + 1 / 0.6, temperature).generate
    loosely = partial(same_clustering, degree=0.25, clustering=0.15)
    agree = loosely if n <= 10**4 else partial(same_size, slack=0.25)
    return race(ng.Hyperbolic(n, 5, 0.6, temperature), agree, NetworKit=theirs)


def block_model(n, blocks=4):
    p_in, p_out, sizes = 8 / (n // blocks), 2 / n, [n // blocks] * blocks
    matrix = np.where(np.eye(blocks), p_in, p_out)
    return race(
        ng.BlockModel(n, blocks, p_in=p_in, p_out=p_out),
        same_size,  # NetworKit draws the sizes of its blocks, which widens the degrees.
        igraph=partial(igraph.Graph.SBM, matrix.tolist(), sizes),
        NetworKit=nk.generators.ClusteredRandomGraphGenerator(n, blocks, p_in, p_out).generate,
        rustworkx=partial(rx.undirected_sbm_random_graph, sizes, matrix, False),
        NetworkX=partial(nx.stochastic_block_model, sizes, matrix.tolist()),
    )


def corrected_block_model(n, blocks=4):
    """Both are given the planted blocks, draw Poisson edges, and drop loops and repeats."""
    graph = ng.DegreeCorrectedBlockModel(n, blocks, 10, 0.2, 2.5).sample(rng=1)
    model = ng.DegreeCorrectedBlockModel.fit(graph, partition="block", method="poisson")
    ends = scipy.sparse.csr_matrix(model.matrix)
    given = model.partition.copy(), ends + scipy.sparse.diags(1.0 * ends.diagonal()), graph.degrees

    def by_graph_tool():
        theirs = gt.generate_sbm(*given)
        gt.remove_self_loops(theirs)
        gt.remove_parallel_edges(theirs)
        return theirs

    return race(model, **{"graph-tool": gt and by_graph_tool})


for name, build, target in [
    ("BA, m=5", textbook, 5),
    ("BA, offset 1", partial(offset, a=1), 3),
    ("BA, offset -3", partial(offset, a=-3), 3),
    ("BA, power 0.5", partial(power, exponent=0.5), 3),
    ("BA, power 1.5", partial(power, exponent=1.5), 3),
    ("Price", price, 3),
    ("Model A", model_a, 3),
    ("G(n,p), c=10", gnp, 5),
    ("G(n,E), c=10", fixed_edges, 2),
    ("Watts-Strogatz, k=10, p=0.1", watts_strogatz, 2),
    ("geometric, c=10", geometric, 2),
    ("Holme-Kim, m=2", holme_kim, 2),
    ("duplication, p=0.2", duplication, 2),
    ("hyperbolic, T=0", hyperbolic, 2),
    ("block model, 4 blocks", block_model, 2),
    ("degree-corrected block model, 4 blocks", corrected_block_model, 2),
]:
    job(f"{name}, n={NODES:,}", target)(partial(build, NODES))

for name, build, target in [
    ("BA with adjacency, m=5, n=200,000", partial(textbook, NODES, adjacency=True), 2),
    ("BA, m=100, n=20,000", partial(textbook, 20_000, 100), 3),
    ("G(n,p) with adjacency, c=10, n=200,000", partial(gnp, NODES, adjacency=True), 2),
    ("G(n,p), c=400, n=2,000", partial(gnp, 2000, 400), 2),
    ("Watts-Strogatz, k=10, p=1, n=100,000", partial(watts_strogatz, 10**5, 10, 1), 2),
    ("Watts-Strogatz, k=500, p=0.5, n=2,000", partial(watts_strogatz, 2000, 500, 0.5), 2),
    ("geometric, c=500, n=3,000", partial(geometric, 3000, 500), 2),
    ("hyperbolic, T=0.5, n=5,000", partial(hyperbolic, 5000, 0.5), 2),
    ("block model, 2,000 blocks, n=1,000,000", partial(block_model, 10**6, 2000), 2),
    (
        "degree-corrected block model, 2,000 blocks, n=200,000",
        partial(corrected_block_model, NODES, 2000),
        2,
    ),
]:
    job(name, target)(build)
