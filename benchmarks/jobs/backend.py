"""NetworkX's own functions through the backend, conversion included."""

import importlib
import math
from functools import partial

import networkx as nx
import numpy as np
from peers import to_networkx
from race import Race, everywhere, job

import netogeny as ng
from netogeny.networkx_backend.info import CENTRALITIES, MEASURES

nx.config.cache_converted_graphs = False
# Until this is imported, small generators stay in NetworkX.
importlib.import_module("netogeny.networkx_backend.functions")


def agree(ours, theirs):
    if isinstance(ours, dict):
        return list(ours) == list(theirs) and agree([*ours.values()], [*theirs.values()])
    return np.allclose(ours, theirs, equal_nan=True)


def both_ways(function, *arguments, agree=agree):
    ours = partial(function, *arguments, backend="netogeny")
    return Race(ours, {"NetworkX": partial(function, *arguments)}, agree)


def on_network(function, net):
    if (G := net.networkx) is None:
        return None
    if function in (nx.diameter, nx.average_shortest_path_length) and not nx.is_connected(G):
        return None
    return both_ways(function, G)


def through_backend(function, n, m):
    return both_ways(function, to_networkx(ng.BarabasiAlbert(n, m).sample(rng=1)))


def same_size(ours, theirs):
    edges = theirs.number_of_edges()
    return len(ours) == len(theirs) and abs(ours.number_of_edges() - edges) < 6 * math.sqrt(edges)


for name in MEASURES:
    everywhere(f"nx.{name} through the backend", few=True)(partial(on_network, getattr(nx, name)))

for name in CENTRALITIES:
    job(f"nx.{name} through the backend, n=1,000")(
        partial(through_backend, getattr(nx, name), 1000, 3)
    )

for function, parameter in [
    (nx.barabasi_albert_graph, 5),
    (nx.gnm_random_graph, 50_000),
    (nx.fast_gnp_random_graph, 0.001),
]:
    name = f"nx.{function.__name__} through the backend, n=10,000"
    job(name)(partial(both_ways, function, 10_000, parameter, agree=same_size))
