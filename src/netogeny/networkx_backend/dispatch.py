"""Which calls the backend takes. Deciding imports no kernel, so declining costs nothing."""

import inspect
import math
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from numbers import Integral, Real
from typing import Any

import networkx as nx

from netogeny.networkx_backend.info import CENTRALITIES, GENERATORS, MEASURES

_CONVERSION = "netogeny.networkx_backend.conversion"

# Seconds of NetworkX's time that pay for one conversion, and for loading the kernels.
_WORTH_CONVERTING = 1e-4
_WORTH_LOADING = 1.0
_declined_seconds = 0.0

_GLOBAL_RANDOM = nx.utils.create_py_random_state(None)
_MUST_BE_UNSET = ("e", "initial_graph", "create_using", "directed", "u", "nbunch", "sources")
_FROM_EVERY_NODE = {"average_shortest_path_length", "diameter", *CENTRALITIES} - {
    "pagerank",
    "eigenvector_centrality",
}
# NetworkX scaled betweenness from `k` sources in other ways before this version.
_SAMPLES_AS_WE_DO = tuple(map(int, re.findall(r"\d+", nx.__version__)[:2])) >= (3, 6)


def __getattr__(name: str) -> Callable[..., Any]:
    if name not in MEASURES + CENTRALITIES + GENERATORS:
        raise AttributeError(name)

    def call(*args: Any, **kwargs: Any) -> Any:
        # NetworkX does not ask `should_run` of a function that takes no graph.
        if name in GENERATORS and should_run(name, args, kwargs) is not True:
            return getattr(nx, name)(*args, **kwargs, backend="networkx")
        module = "centralities" if name in CENTRALITIES else "functions"
        return getattr(import_module(f"{__package__}.{module}"), name)(*args, **kwargs)

    return call


def convert_from_nx(graph: Any, **what_to_keep: Any) -> Any:
    return import_module(_CONVERSION).Converted(graph)


def convert_to_nx(result: Any, *, name: str | None = None) -> Any:
    return result


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """Give True, or the reason that the answer could differ from NetworkX's."""
    given = _arguments(name, args, kwargs)
    for option in _MUST_BE_UNSET:
        if given.get(option) is not None and given[option] is not False:
            return f"{option} is not supported"
    if name in GENERATORS:
        if given.get("seed") not in (None, _GLOBAL_RANDOM):
            return "a seed would give another graph than it does in NetworkX"
        return _in_range(name, given) or "these parameters are NetworkX's own special cases"
    graph = given["G"]
    if graph.is_multigraph():
        return "parallel edges are not supported"
    if callable(given.get("weight")) or callable(given.get("distance")):
        return "a function as the weight is not supported"
    if (k := given.get("k")) is not None and not (_SAMPLES_AS_WE_DO and k):
        return "k must be above 0, and needs NetworkX 3.6"
    if given.get("endpoints") and (graph.is_directed() or k is not None):
        return "endpoints is supported only for all the pairs of an undirected graph"
    if name == "eigenvector_centrality" and given.get("nstart") is not None:
        return "nstart is not supported"
    if name == "degree_assortativity_coefficient" and given.get("nodes") is not None:
        return "nodes is not supported"
    return True


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """Say whether a call that names no backend is likely to be faster here."""
    global _declined_seconds
    given = _arguments(name, args, kwargs)
    if given.get("nodes") is not None:
        return "NetworkX looks at the chosen nodes only"
    seconds = _networkx_seconds(name, given)
    if seconds < _WORTH_CONVERTING:
        return "the graph is small"
    # Load the kernels once NetworkX has spent as long as that takes on calls that we could speed.
    _declined_seconds += seconds
    return _CONVERSION in sys.modules or _declined_seconds > _WORTH_LOADING or "the graph is small"


def _arguments(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    return dict(zip(_parameters(name), args, strict=False), **kwargs)


@cache
def _parameters(name: str) -> tuple[str, ...]:
    return tuple(inspect.signature(getattr(nx, name)).parameters)


def _in_range(name: str, given: dict[str, Any]) -> bool:
    nodes, m, p = given.get("n"), given.get("m"), given.get("p")
    if not isinstance(nodes, Integral) or (n := int(nodes)) < 2 or bool in (type(m), type(p)):
        return False
    if name == "barabasi_albert_graph":
        return isinstance(m, Integral) and 1 <= int(m) < n
    if name == "gnm_random_graph":
        return isinstance(m, Integral) and 0 <= int(m) <= math.comb(n, 2)
    return isinstance(p, Real) and 0 <= float(p) <= 1


def _networkx_seconds(name: str, given: dict[str, Any]) -> float:
    """A low estimate of the time that NetworkX would take beyond building or reading a graph."""
    if name in GENERATORS:
        n = float(given["n"])
        if "p" in given:
            return n * n / 2 * (5e-7 * given["p"] + 2e-8 * (name == "gnp_random_graph"))
        return 7e-7 * given["m"] * (n if name == "barabasi_albert_graph" else 1)
    n = len(given["G"])
    arcs = sum(len(row) for _, row in given["G"].adjacency())
    searches = (given.get("k") or n) if name in _FROM_EVERY_NODE else 4
    return 2e-8 * searches * (n + arcs)
