"""Communities, motifs, two-mode networks, layouts and link scores."""

import heapq
from functools import partial

import networkit as nk
import networkx as nx
import numpy as np
import rustworkx as rx
from peers import gt, on_fresh
from race import Race, everywhere
from scipy import sparse
from shapes import Network

import netogeny as ng
from netogeny.links.scores import Scorer, linked
from netogeny.measures.projection import projection_size
from netogeny.measures.subgraphs.triads import TRIADS

PAIRS, TOP = 10_000, 100


def groups(net):
    return np.arange(net.graph.n_nodes) % 7


def communities(net, weight=None, luck=0.005):
    """Each at its defaults. The modularity of our one run may be `luck` below a peer's."""
    peers = net.rivals(
        networkit=lambda g: nk.community.PLM(g).run().getPartition().getVector(),
        igraph=lambda g: g.community_leiden("modularity", weight).membership,
    )

    def agree(ours, theirs):
        score = partial(net.igraph.modularity, weights=weight)
        return score(ours.tolist()) >= score(theirs) - luck

    return Race(on_fresh(net.graph, partial(ng.communities, weight=weight, rng=1)), peers, agree)


everywhere("communities")(communities)
everywhere("weighted communities")(lambda net: communities(net.weighted, "weight", 0.01))


@everywhere("nested block model", few=True)
def nested_blocks(net):
    """Our description length may be a hundredth above graph-tool's, which needs minutes on most."""
    if net.graph.n_edges > 10_000:
        return None
    return Race(
        on_fresh(net.graph, partial(ng.infer_blocks, rng=1)),
        net.rivals(graph_tool=lambda g: gt.minimize_nested_blockmodel_dl(g).entropy()),
        lambda ours, theirs: ours.description_length < 1.01 * theirs,
    )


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
    return Race(
        on_fresh(net.graph, ng.motifs),
        net.rivals(igraph=lambda g: g.motifs_randesu(3) + g.motifs_randesu(4)),
        lambda ours, theirs: list(ours.values()) == [count for count in theirs if count == count],
    )


@everywhere("triad census")
def triads(net):
    return Race(
        on_fresh(net.directed.graph, ng.triad_census),
        net.directed.rivals(igraph=lambda g: g.triad_census()),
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
    both, types = Network.of(graph), second.tolist()
    matrix = sparse.csr_array((np.ones(len(edges), np.int32), tuple(graph.edges.T)), (n, 2 * n))
    flipped = matrix.T.tocsr()
    peers = {
        "SciPy": lambda: matrix @ flipped,
        **both.rivals(
            igraph=lambda g: g.bipartite_projection(types, which=0),
        ),
    }

    def agree(ours, theirs):
        weights = sparse.triu(theirs, 1).data if sparse.issparse(theirs) else theirs.es["weight"]
        return np.array_equal(np.sort(ours.edge_attributes["weight"]), np.sort(weights))

    return Race(on_fresh(graph, ng.project), peers, agree)


@everywhere("layout of the largest component", few=True)
def layout(net):
    """Peers that lower stress, at their defaults. Ours may be at most a tenth above theirs."""
    if net.large:
        return None
    giant = net.giant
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


@everywhere("link scores of given pairs", few=True)
def link_scores(net):
    """Degree product, common neighbours and Adamic-Adar, for the ends of edges taken at random."""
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
    return Race(lambda: ours.local_scores(ours.place.take(pairs)), peers, np.allclose)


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
