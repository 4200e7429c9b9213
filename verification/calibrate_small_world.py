"""How often each small-world verdict is given on known truths: the table of docs/small-world.md."""

import argparse
import random
import zlib
from collections import Counter

import igraph
import networkx as nx
import numpy as np
from scipy import spatial

import netogeny as ng

VERDICTS = ("small world", "borderline", "not a small world")


def ours(spec):
    return lambda rng: ng.parse_model(spec).sample(rng=rng)


def networkx(generate, *arguments, **options):
    return lambda rng: generate(*arguments, **options, seed=int(rng.integers(2**32)))


def from_igraph(generate, *arguments):
    def draw(rng):
        random.seed(int(rng.integers(2**32)))  # igraph draws from Python's generator.
        return generate(*arguments)

    return draw


def geometric(n, k, dimension=2, wrap=False, shortcuts=0, box=1):
    """The n k / 2 closest pairs of random points, and a share of random links besides."""

    def draw(rng):
        points = rng.random((n, dimension)) * box
        tree = spatial.KDTree(points, boxsize=1 if wrap else None)
        reach = np.sort(tree.query(points, 4 * k)[0][:, 1:], axis=None)[n * k]
        pairs = tree.query_pairs(reach, output_type="ndarray")
        return np.vstack([pairs, rng.integers(n, size=(int(shortcuts * len(pairs)), 2))])

    return draw


def delaunay(rng):
    corners = spatial.Delaunay(rng.random((2000, 2))).simplices
    return np.column_stack([corners.ravel(), np.roll(corners, 1, axis=1).ravel()])


def nearest_neighbours(rng):
    points = rng.normal(size=(1500, 2))
    nearest = spatial.KDTree(points).query(points, 7)[1][:, 1:]
    return np.column_stack([np.arange(1500).repeat(6), nearest.ravel()])


# Each family has its sampler, and whether it is a small world.
TUNED_ON = {
    **{
        f"Watts-Strogatz ({n}, {k}, {p})": (ours(f"ws:n={n},k={k},p={p}"), 0 < p < 1)
        for n, k, p in [
            *((1000, 10, p) for p in (0, 0.01, 0.1, 1)),
            *[(200, 6, 0.05), (1000, 4, 0.02), (5000, 10, 0.005)],
        ]
    },
    **{
        f"geometric, n={n}, mean degree {k}": (geometric(n, k), False)
        for n, k in [(100, 12), (300, 20), (1000, 10), (1000, 40), (3000, 6)]
    },
    "geometric on a torus": (geometric(1000, 12, wrap=True), False),
    "geometric in a cube": (geometric(1000, 12, 3), False),
    "geometric with 2% shortcuts": (geometric(2000, 10, shortcuts=0.02), True),
    "Barabási-Albert": (ours("ba:n=1000,m=3"), False),
}
HELD_OUT = {
    "NetworkX Newman-Watts (1000, 6, 0.03)": (
        networkx(nx.newman_watts_strogatz_graph, 1000, 6, 0.03),
        True,
    ),
    "NetworkX Holme-Kim": (networkx(nx.powerlaw_cluster_graph, 1000, 3, 0.5), True),
    "NetworkX relaxed caveman": (networkx(nx.relaxed_caveman_graph, 100, 8, 0.1), True),
    "NetworkX Kleinberg": (networkx(nx.navigable_small_world_graph, 18, p=2, r=1), True),
    "igraph Watts-Strogatz in 2D": (from_igraph(igraph.Graph.Watts_Strogatz, 2, 40, 2, 0.02), True),
    "igraph forest fire": (from_igraph(igraph.Graph.Forest_Fire, 1000, 0.3, 0.5), True),
    "NetworkX ring of cliques": (lambda rng: nx.ring_of_cliques(60, 6), False),
    "NetworkX triangular lattice": (lambda rng: nx.triangular_lattice_graph(30, 60), False),
    "NetworkX random regular": (networkx(nx.random_regular_graph, 6, 1000), False),
    "Delaunay triangulation": (delaunay, False),
    "six nearest neighbours": (nearest_neighbours, False),
    "geometric in a 1 by 20 strip": (geometric(1500, 12, box=(1, 20)), False),
}


if __name__ == "__main__":
    groups = {"tuned-on": TUNED_ON, "held-out": HELD_OUT}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", choices=groups, help="print this table only")
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    print(f"| family | held out | truth | {' | '.join(VERDICTS)} | position |\n|" + " --- |" * 7)
    for name, (draw, truth) in groups.get(options.families, TUNED_ON | HELD_OUT).items():
        streams = np.random.default_rng(zlib.crc32(name.encode())).spawn(options.runs)
        found = [ng.small_world(draw(rng), samples=19, rng=rng) for rng in streams]
        seen = Counter(world.verdict for world in found)
        cells = [name, "yes" * (name in HELD_OUT), "is one" if truth else "is not"]
        cells += [str(seen[verdict]) for verdict in VERDICTS]
        cells.append(f"{np.median([world.position for world in found]):z.2f}")
        print(f"| {' | '.join(cells)} |", flush=True)
