"""How often a survey finds a difference between two groups of ten networks.

Each design measures a pool of networks from NetworkX's generators once, and tests 400 random
draws of two groups from it. "Any" counts a difference in any measure, and "structure" one in a
measure other than size and mean degree.
"""

import networkx as nx
import numpy as np
import polars as pl

import netogeny as ng
from netogeny.surveys.group_test import COVARIATES, group_tests

POOL, GROUP, DRAWS, NODES = 120, 10, 400, 100


def er(low, high):
    return lambda r: nx.fast_gnp_random_graph(NODES, r.uniform(low, high) / NODES, r)


def geometric(low, high):
    return lambda r: nx.random_geometric_graph(NODES, r.uniform(low, high), seed=r)


def ring(p):
    return lambda r: nx.watts_strogatz_graph(NODES, 6, p, r)


def clustered(r):
    return nx.powerlaw_cluster_graph(int(r.integers(80, 160)), 3, 0.5, r)


DESIGNS = {
    "one model: Erdős-Rényi": (er(6, 6),),
    "one model: Watts-Strogatz": (ring(0.1),),
    "one model: Holme-Kim, 80 to 160 nodes": (clustered,),
    "one model: geometric, varied radius": (geometric(0.16, 0.26),),
    "Erdős-Rényi, mean degree 4 against 8": (er(4, 4), er(8, 8)),
    "Erdős-Rényi, mean degree 4-8 against 6-10": (er(4, 8), er(6, 10)),
    "geometric, radius 0.16-0.24 against 0.2-0.28": (geometric(0.16, 0.24), geometric(0.2, 0.28)),
    "Watts-Strogatz, p = 0.1 against 0.15": (ring(0.1), ring(0.15)),
}


def main():
    rng = np.random.default_rng(1)
    print("| groups | any | structure |\n| --- | ---: | ---: |")
    for title, makers in DESIGNS.items():
        pools = [ng.survey((m(rng) for _ in range(POOL)), basic=True, rng=1).table for m in makers]
        found = np.zeros(2)
        for _ in range(DRAWS):
            rows = rng.permutation(POOL)
            a, b = pools[0][rows[:GROUP]], pools[-1][rows[GROUP : 2 * GROUP]]
            table = pl.concat([a, b]).with_columns(group=pl.Series(["a"] * GROUP + ["b"] * GROUP))
            differing = set(group_tests(table, rng).filter(verdict="differs")["measure"])
            found += bool(differing), bool(differing - set(COVARIATES))
        print(f"| {title} | {found[0] / DRAWS:.1%} | {found[1] / DRAWS:.1%} |", flush=True)


if __name__ == "__main__":
    main()
