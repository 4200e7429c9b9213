"""Homophily against rewired networks."""

import numpy as np
from peers import on_fresh
from race import Entry, Race, everywhere

import netogeny as ng

SAMPLES, THEIR_SAMPLES, SWAPS = 39, 2, 10


def by_igraph(net, measure):
    """The peer measures the network and a few rewired copies, and its time is scaled."""

    def test(graph):
        for _ in range(THEIR_SAMPLES):
            copy = graph.copy()
            copy.rewire(SWAPS * copy.ecount())
            measure(copy)
        return measure(graph)

    peers = net.rivals(igraph=test)
    return {name: Entry(peer, scale=SAMPLES / (THEIR_SAMPLES + 1)) for name, peer in peers.items()}


@everywhere(f"homophily, {SAMPLES} null graphs (peer: a few, scaled)")
def homophily(net):
    group = np.arange(net.graph.n_nodes) % 7
    return Race(
        on_fresh(net.graph, lambda g: ng.homophily(g, group, permutations=SAMPLES, rng=1)),
        by_igraph(net, lambda g: g.assortativity_nominal(group.tolist())),
        lambda ours, theirs: np.isclose(ours.assortativity, theirs),
    )
