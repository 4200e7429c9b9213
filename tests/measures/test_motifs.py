from math import comb

import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from naive import structure as naive
from strategies import multigraphs

import netogeny as ng
from netogeny.measures.subgraphs.triads import triad_census


@given(multigraphs(10, 50))
def test_motifs_match_the_definition(case):
    assert ng.motifs(ng.Graph.from_edges(case[1], case[0])) == naive.motifs(*case)


@pytest.mark.parametrize("spec", ["holme-kim:n=400,m=4,p=0.7", "er:n=80,p=0.93"])
def test_motifs_equal_igraphs(spec):
    graph = ng.parse_model(spec).sample(rng=1)
    theirs = igraph.Graph(graph.n_nodes, graph.edges.tolist())
    counts = theirs.motifs_randesu(3) + theirs.motifs_randesu(4)
    assert list(ng.motifs(graph).values()) == [count for count in counts if count == count]


def test_a_large_clique_has_only_cliques():
    found = ng.motifs(ng.ErdosRenyi(200, p=1).sample(rng=1))
    assert {k: v for k, v in found.items() if v} == {
        "triangle": comb(200, 3),
        "clique": comb(200, 4),
    }


def test_a_hub_overflows_nothing():
    leaves = 3_900_000
    edges = np.zeros((leaves, 2), np.int32)
    edges[:, 1] = np.arange(1, leaves + 1)
    found = ng.motifs(ng.Graph(leaves + 1, edges))
    assert found["star"] == comb(leaves, 3) > 2**63
    assert found["path"] == 0


@given(multigraphs(8, 60))
def test_triad_census_equals_networkx(case):
    n, edges = case
    theirs = nx.empty_graph(n, nx.DiGraph)
    theirs.add_edges_from((u, v) for u, v in edges if u != v)
    assert triad_census(ng.Graph.from_edges(edges, n, directed=True)) == nx.triadic_census(theirs)
    both_ways = theirs.to_undirected().to_directed()
    assert triad_census(ng.Graph.from_edges(edges, n)) == nx.triadic_census(both_ways)
