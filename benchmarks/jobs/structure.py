"""Communities, motifs, two-mode networks, layouts and link scores."""

import heapq
from functools import partial

import networkit as nk
import networkx as nx
import numpy as np
import rustworkx as rx
from peers import gt, on_fresh, to_igraph
from race import Race, everywhere, job
from scipy import sparse
from shapes import SHAPES, SIZES, Network

import netogeny as ng
from netogeny.links.scores import Scorer, linked
from netogeny.measures.projection import projection_size
from netogeny.measures.triads import TRIADS

PAIRS, TOP = 10_000, 100


def sample(spec):
    """A sample with its nodes in random order, as ids in a file may be."""
    graph = ng.parse_model(spec).sample(rng=1)
    names = np.random.default_rng(1).permutation(graph.n_nodes)
    return Network.of(ng.Graph.from_edges(names[graph.edges], graph.n_nodes, graph.directed))


def too_slow(net):
    """Whether this has five million edges, on which the peers that list subgraphs take minutes."""
    return net.graph.n_edges > 4e6


def groups(net):
    return np.arange(net.graph.n_nodes) % 7


@everywhere("communities")
def communities(net):
    """Each at its defaults. One run of ours may be 0.005 below a peer, or 0.03 on 100 nodes."""
    peers = net.rivals(
        networkit=lambda g: nk.community.PLM(g).run().getPartition().getVector(),
        igraph=net.size != SIZES[-1] and (lambda g: g.community_leiden("modularity").membership),
        networkx=net.size == SIZES[0] and nx.community.louvain_communities,
    )

    def agree(ours, theirs):
        if isinstance(theirs[0], set):
            theirs = [i for _, i in sorted((v, i) for i, part in enumerate(theirs) for v in part)]
        luck = 0.03 if net.size == SIZES[0] else 0.005
        return net.igraph.modularity(ours.tolist()) >= net.igraph.modularity(theirs) - luck

    return Race(on_fresh(net.graph, partial(ng.communities, rng=1)), peers, agree)


@everywhere("weighted communities")
def weighted_communities(net):
    """With lognormal weights, each at its defaults. Ours may be 0.01 below, or 0.03."""
    graph = net.graph.simple
    weights = np.random.default_rng(1).lognormal(size=graph.n_edges)
    graph = graph.with_attributes(edges={"weight": weights})
    of_igraph, of_networkit = to_igraph(graph), nk.Graph(graph.n_nodes, weighted=True)
    of_igraph.es["weight"] = weights.tolist()
    of_networkit.addEdges((weights, tuple(np.ascontiguousarray(graph.edges.T, np.uint64))))
    peers = {"NetworKit": lambda: nk.community.PLM(of_networkit).run().getPartition().getVector()}
    if net.size != SIZES[-1]:
        peers["igraph"] = lambda: of_igraph.community_leiden("modularity", "weight").membership

    def agree(ours, theirs):
        score = partial(of_igraph.modularity, weights="weight")
        return score(ours.tolist()) >= score(theirs) - (0.03 if net.size == SIZES[0] else 0.01)

    return Race(on_fresh(graph, partial(ng.communities, weight="weight", rng=1)), peers, agree)


@everywhere("modularity")
def modularity(net):
    group = groups(net)
    listed, sets = group.tolist(), [set(range(i, len(group), 7)) for i in range(7)]
    theirs = nk.structures.Partition(len(group), listed)
    theirs.setUpperBound(7)
    blocks = gt and net.graph_tool.new_vertex_property("int", group)
    peers = net.rivals(
        igraph=lambda g: g.modularity(listed),
        graph_tool=lambda g: gt.modularity(g, blocks),
        networkit=lambda g: nk.community.Modularity().getQuality(theirs, g),
        networkx=lambda g: nx.community.modularity(g, sets, None),
    )
    return Race(on_fresh(net.graph, lambda g: ng.modularity(g, group)), peers, np.isclose)


@everywhere("motifs of 3 and 4 nodes")
def motifs(net):
    if too_slow(net):
        return None
    return Race(
        on_fresh(net.graph, ng.motifs),
        net.rivals(igraph=lambda g: g.motifs_randesu(3) + g.motifs_randesu(4)),
        lambda ours, theirs: list(ours.values()) == [count for count in theirs if count == count],
    )


@everywhere("triad census")
def triads(net):
    """Each edge points one way at random, and a tenth of them both ways."""
    if too_slow(net):
        return None
    edges = np.random.default_rng(1).permuted(net.graph.edges, axis=1)
    arcs = np.vstack([edges, edges[::10, ::-1]])
    return census(Network.of(ng.Graph(net.graph.n_nodes, arcs, directed=True)))


def census(net):
    return Race(
        on_fresh(net.graph, ng.triad_census),
        net.rivals(
            igraph=lambda g: g.triad_census(), networkx=net.nodes <= 100 and nx.triadic_census
        ),
        lambda ours, theirs: all(np.isclose(ours[t], theirs[t], rtol=1e-9) for t in TRIADS),
    )


@everywhere("two sides")
def sides(net):
    """Peers only say whether there are two. We also refuse trees and lattices, and give a graph."""
    peers = net.rivals(
        igraph=lambda g: g.is_bipartite(),
        graph_tool=lambda g: gt.is_bipartite(g),
        rustworkx=rx.is_bipartite,
        networkx=nx.is_bipartite,
    )
    return Race(
        on_fresh(net.graph, ng.with_sides),
        peers,
        lambda ours, theirs: theirs or ours.sides is None,
    )


@everywhere("projection")
def projection(net):
    """Each edge joins one copy of the nodes to another. The smaller projection is made."""
    n, edges = net.graph.n_nodes, net.graph.edges
    second = np.arange(2 * n) >= n
    graph = min(
        (
            ng.Graph(2 * n, ends + np.int32([0, n]), sides=second)
            for ends in (edges, edges[:, ::-1])
        ),
        key=projection_size,
    )
    if projection_size(graph)[0] > 2e7:
        return None
    both, types = Network.of(graph, net.size), second.tolist()
    matrix = sparse.csr_array((np.ones(len(edges), np.int32), tuple(graph.edges.T)), (n, 2 * n))
    flipped = matrix.T.tocsr()
    peers = {
        "SciPy": lambda: matrix @ flipped,
        **both.rivals(
            igraph=net.size != SIZES[-1] and (lambda g: g.bipartite_projection(types, which=0)),
            networkx=lambda g: nx.bipartite.weighted_projected_graph(g, range(n)),
        ),
    }

    def agree(ours, theirs):
        if isinstance(theirs, nx.Graph):
            weights = [weight for *_, weight in theirs.edges(data="weight")]
        else:
            weights = (
                sparse.triu(theirs, 1).data if sparse.issparse(theirs) else theirs.es["weight"]
            )
        return np.array_equal(np.sort(ours.edge_attributes["weight"]), np.sort(weights))

    return Race(on_fresh(graph, ng.project), peers, agree)


@everywhere("layout of the largest component")
def layout(net):
    """Peers that lower stress, at their defaults. Ours may be at most a tenth above theirs."""
    if net.size == SIZES[-1]:
        return None
    giant = Network.of(ng.largest_component(net.graph))
    n = giant.graph.n_nodes
    sources = np.arange(0, n, 1 + n // 20)
    wanted = np.array(giant.igraph.distances(sources.tolist()), float)

    def stress(positions):
        """The mean squared relative error of the distances from `sources`, at the best scale."""
        points = np.array(positions)
        drawn = np.linalg.norm(points[sources, None] - points, axis=2)
        ratios = drawn[wanted > 0] / wanted[wanted > 0]
        return 1 - ratios.mean() ** 2 / (ratios**2).mean()

    def maxent(g):
        (found := nk.viz.MaxentStress(g, 2, 1)).run()
        return found.getCoordinates()

    peers = giant.rivals(
        igraph=n < 5000 and (lambda g: g.layout_kamada_kawai().coords),
        networkit=maxent,
        networkx=n < 2000 and (lambda g: list(nx.kamada_kawai_layout(g).values())),
    )
    return Race(
        on_fresh(giant.graph, ng.layout),
        peers,
        lambda ours, theirs: stress(ours) <= 1.1 * stress(theirs) + 0.005,
    )


def scorer(graph):
    return Scorer(graph, graph.edges, np.random.default_rng(1))


@everywhere("link scores of given pairs")
def link_scores(net):
    """Degree product, common neighbours and Adamic-Adar, for the ends of edges taken at random."""
    if too_slow(net) and net.shape != "hub-heavy":  # Setting up takes a search for communities.
        return None
    ends = np.random.default_rng(1).choice(net.graph.edges.ravel(), (PAIRS, 2))
    pairs = np.unique(np.sort(ends[(ends[:, 0] != ends[:, 1]) & ~linked(net.graph, ends)]), axis=0)
    ours, listed, rules = scorer(net.graph), list(map(tuple, pairs.tolist())), nk.linkprediction
    kinds = rules.PreferentialAttachmentIndex, rules.CommonNeighborsIndex, rules.AdamicAdarIndex
    peers = net.rivals(
        networkit=lambda g: [[score for _, score in kind(g).runOn(listed)] for kind in kinds],
        networkx=lambda g: [
            [score for *_, score in nx.preferential_attachment(g, listed)],
            [len(nx.common_neighbors(g, *pair)) for pair in listed],
            [score for *_, score in nx.adamic_adar_index(g, listed)],
        ],
    )
    return Race(lambda: ours.scores(ours.place.take(pairs))[:3], peers, np.allclose)


@everywhere(f"top {TOP} links by Adamic-Adar")
def top_links(net):
    """NetworKit lists every pair two steps apart, so it gets only the networks where they fit."""
    if (ng.degrees(net.graph) ** 2).sum() > 2e7:
        return None

    def networkit(g):
        pairs = nk.linkprediction.MissingLinksFinder(g).findAtDistance(2)
        scored = nk.linkprediction.AdamicAdarIndex(g).runOn(pairs)
        return heapq.nlargest(TOP, (score for _, score in scored))

    return Race(
        on_fresh(net.graph, lambda g: scorer(g).best(2, TOP).scores),
        net.rivals(networkit=networkit),
    )


for spec in "sbm:n=1e5,blocks=100,c=10,mixing=0.3", "geometric:n=5e4,c=10", "er:n=1000,p=0.2":
    job(f"communities, {spec}")(lambda spec=spec: communities(sample(spec)))
job("communities, grid of 300 by 300")(lambda: communities(Network.of(SHAPES["grid"](300**2))))
for spec in "ba:n=2000,m=5", "er:n=2e4,c=8", "er:n=100,p=0.5":
    job(f"motifs of 3 and 4 nodes, {spec}", target=10)(lambda spec=spec: motifs(sample(spec)))
job("motifs of 3 and 4 nodes, karate club", target=10)(
    lambda: motifs(Network.of(ng.example("karate")))
)
job("triad census, price:n=2e4,m=5", target=10)(lambda: census(sample("price:n=2e4,m=5")))
