"""The networks that races are held on: real ones, and four large shapes."""

import csv
import random
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from pathlib import Path

import igraph
import numpy as np
import peers
from scipy.spatial import Delaunay

import netogeny as ng

DATA = Path(__file__).parents[2] / "shared" / "data"
# NetworkX takes seconds and gigabytes to hold a network of many more edges.
NETWORKX_EDGES = 100_000


def from_igraph(theirs):
    return ng.Graph.from_edges(theirs.get_edgelist(), theirs.vcount())


def shuffled(graph):
    """The nodes and edges in random order, as they may be in a file."""
    rng = np.random.default_rng(1)
    return ng.Graph.from_edges(rng.permutation(rng.permutation(graph.n_nodes)[graph.edges]))


def geometric(n=40_000, mean_degree=16):
    return shuffled(from_igraph(igraph.Graph.GRG(n, (mean_degree / np.pi / n) ** 0.5)))


def roads(n=150_000):
    """The shortest tree through random towns, and a fifth of the other Delaunay edges."""
    rng = np.random.default_rng(1)
    towns = rng.random((n, 2))
    towns = towns[np.lexsort([towns[:, 0], towns[:, 1] // 0.05])]  # Numbered region by region.
    corners = Delaunay(towns).simplices
    sides = np.column_stack([corners.ravel(), np.roll(corners, 1, axis=1).ravel()])
    planar = ng.Graph.from_edges(sides).simple
    lengths = np.linalg.norm(np.subtract(*towns[planar.edges.T]), axis=1)
    kept = rng.random(planar.n_edges) < 0.2
    kept[peers.to_igraph(planar).spanning_tree(lengths.tolist(), return_tree=False)] = True
    return ng.Graph.from_edges(planar.edges[kept])


def teams(n=60_000, count=25_000):
    """Cliques of 2 to 60 people, most of them small, in which some people are far more active."""
    rng = np.random.default_rng(1)
    sizes = np.minimum(1 + rng.zipf(2.2, count), 60)
    people = (n * rng.random(sizes.sum()) ** 2).astype(int)
    pairs = [p for team in np.split(people, sizes.cumsum()) for p in combinations(team.tolist(), 2)]
    return shuffled(ng.Graph.from_edges(pairs))


def hub_heavy(n=100_000):
    theirs = igraph.Graph.Static_Power_Law(n, 4 * n, 2.1, finite_size_correction=False)
    return shuffled(from_igraph(theirs))


def real_networks():
    """The network of most edges of each kind in the corpus, and the Internet of 2006."""
    if not DATA.is_dir():
        return {}
    rows = csv.DictReader((DATA / "corpus" / "index.csv").read_text().splitlines())
    largest = {row["kind"]: row["name"] for row in sorted(rows, key=lambda row: int(row["edges"]))}
    paths = {name: DATA / "corpus" / f"{name}.txt.gz" for name in largest.values()}
    return paths | {"as-22july06": DATA / "networks" / "as-22july06.gml.gz"}


REAL = real_networks()
SHAPES = {"geometric": geometric, "roads": roads, "teams": teams, "hub-heavy": hub_heavy}
NAMES = (*REAL, *SHAPES)
FEW = ("austin", "jdk-dependency", "sp-data-school-day-2", "teams")


@dataclass
class Network:
    """A simple graph, and each library's copy of it, all made on first use."""

    make: object

    @classmethod
    def of(cls, graph):
        return cls(lambda: graph)

    @classmethod
    def named(cls, name):
        def make():
            random.seed(1)  # Which igraph draws from.
            graph = ng.read(REAL[name]) if name in REAL else SHAPES[name]()
            return ng.Graph(graph.n_nodes, graph.simple.edges)

        return cls(make)

    @cached_property
    def graph(self):
        return self.make()

    @cached_property
    def giant(self):
        """The largest component as a network of its own."""
        part = ng.largest_component(self.graph)
        return self if part is self.graph else Network.of(part)

    @cached_property
    def directed(self):
        """Each edge points one way at random, and a tenth of them both ways."""
        edges = np.random.default_rng(1).permuted(self.graph.edges, axis=1)
        arcs = np.vstack([edges, edges[::10, ::-1]])
        return Network.of(ng.Graph(self.graph.n_nodes, arcs, directed=True))

    @cached_property
    def weighted(self):
        """With a lognormal ``weight`` on each edge, which the compiled peers' copies hold too."""
        weights = np.random.default_rng(1).lognormal(size=self.graph.n_edges)
        return Network.of(self.graph.with_attributes(edges={"weight": weights}))

    @cached_property
    def igraph(self):
        return peers.to_igraph(self.graph)

    @cached_property
    def networkit(self):
        return peers.to_networkit(self.graph)

    @cached_property
    def rustworkx(self):
        return peers.to_rustworkx(self.graph)

    @cached_property
    def graph_tool(self):
        """None where graph-tool is not installed."""
        return peers.gt and peers.to_graph_tool(self.graph)

    @cached_property
    def networkx(self):
        """None on a large network."""
        return None if self.large else peers.to_networkx(self.graph)

    @property
    def large(self):
        return self.graph.n_edges > NETWORKX_EDGES

    def rivals(self, **functions):
        """Peers for a race, from a function of each library's graph: ``igraph=lambda g: ...``."""
        names = {"networkit": "NetworKit", "networkx": "NetworkX", "graph_tool": "graph-tool"}
        return {
            names.get(library, library): partial(function, theirs)
            for library, function in functions.items()
            if function and (theirs := getattr(self, library)) is not None
        }
