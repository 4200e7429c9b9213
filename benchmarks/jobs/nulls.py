"""Tests against rewired graphs. igraph rewires and measures one, and its time is scaled."""

from functools import partial

import numpy as np
from peers import on_fresh
from race import Entry, Race, everywhere

import netogeny as ng

SAMPLES, SWAPS = 39, 10
IN_IGRAPH = {
    "transitivity": lambda g: g.transitivity_undirected(),
    "average_clustering": lambda g: g.transitivity_avglocal_undirected(mode="zero"),
    "assortativity": lambda g: g.assortativity_degree(directed=False),
}


def against_nulls(name):
    """Register a function that gives our test, igraph's measure of a null, and how they agree."""

    def register(parts):
        def build(net):
            if net.large:
                return None
            test, measure, agree = parts(net)

            def one_null(graph):
                null = graph.copy()
                null.rewire(SWAPS * null.ecount())
                return measure(null)

            ours = on_fresh(net.graph, partial(test, rng=1))
            return Race(
                ours, {"igraph": Entry(partial(one_null, net.igraph), scale=SAMPLES)}, agree
            )

        return everywhere(f"{name}: {SAMPLES} null graphs (peer: 1, scaled)", few=True)(build)

    return register


@against_nulls("compare")
def compare(net):
    def agree(found, theirs):
        # A count that is seldom above 0 has no spread to go by, so one triangle is allowed.
        allowed = 4 * np.nan_to_num(found.table["sd"]) + 3 / net.graph.n_nodes
        return np.allclose(found.table["mean"], theirs, rtol=0, atol=allowed, equal_nan=True)

    models = ["configuration"]
    ours = partial(ng.compare, models=models, measures=list(IN_IGRAPH), samples=SAMPLES)
    return ours, lambda g: [measure(g) for measure in IN_IGRAPH.values()], agree


@against_nulls("small world")
def small_world(net):
    observed = ng.mean_distance(net.graph)

    def measure(graph):
        IN_IGRAPH["average_clustering"](graph)
        return graph.connected_components().giant().average_path_length()

    def agree(world, theirs):
        low, high = world.distance_range
        return low / 1.05 <= observed / theirs <= high * 1.05

    return partial(ng.small_world, samples=SAMPLES), measure, agree


@against_nulls("rich club")
def rich_club(net):
    def edges_above(graph):
        lower = net.graph.degrees[np.array(graph.get_edgelist())].min(axis=1)
        return graph.ecount() - np.bincount(lower, minlength=graph.maxdegree() + 1).cumsum()

    def agree(club, _):
        return np.array_equal(club.table["edges"], edges_above(net.igraph)[club.table["degree"]])

    return partial(ng.rich_club, samples=SAMPLES), edges_above, agree


@against_nulls("motif profile")
def motif_profile(net):
    def counts(graph):
        return [c for size in (3, 4) for c in graph.motifs_randesu(size) if c == c]

    def agree(found, theirs):
        """Paths of three nodes are many, and vary little between random graphs."""
        return np.isclose(found.table["null_mean"][0], theirs[0], rtol=0.05)

    return partial(ng.motif_profile, samples=SAMPLES), counts, agree


@against_nulls("community structure")
def community_structure(net):
    def agree(found, theirs):
        return np.isclose(found.null_mean, theirs, atol=0.03)

    ours = partial(ng.community_structure, samples=SAMPLES)
    return ours, lambda g: g.community_leiden("modularity").modularity, agree


@against_nulls("homophily")
def homophily(net):
    group = np.arange(net.graph.n_nodes) % 7

    def measure(graph):
        return graph.assortativity_nominal(group.tolist())

    ours = partial(ng.homophily, attribute=group, permutations=SAMPLES)
    return ours, measure, lambda found, _: np.isclose(found.assortativity, measure(net.igraph))
