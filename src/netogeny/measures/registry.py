"""Measures by name: the single numbers that comparisons and studies can ask of a graph."""

import inspect
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeVar

from netogeny.core.checks import OneOf
from netogeny.core.discovery import import_modules
from netogeny.core.graph import Graph
from netogeny.core.seeds import as_generator
from netogeny.core.types import Seed

F = TypeVar("F", bound=Callable[..., Any])

# The modules outside this package that register measures when they are imported.
_OTHER_MODULES = (
    "netogeny.navigation.search",
    "netogeny.structure.nestedness",
    "netogeny.structure.rich_club",
    "netogeny.tails.exponent",
    "netogeny.weighted.signs",
    "netogeny.weighted.structure",
)


@dataclass(frozen=True)
class Measure:
    """A registered function, and what it needs.

    Attributes
    ----------
    title : str
        The measure's name in a table.
    function : callable
        From a `Graph` to a number.
    options : frozenset of str
        Which of ``rng``, ``sources`` and ``weight`` the function takes.
    directed : bool
        Whether it is a measure of direction.
    weight : str or None
        The edge attribute that it reads unless another is asked for. None if it needs no weights.
    """

    title: str
    function: Callable[..., Any]
    options: frozenset[str]
    directed: bool = False
    weight: str | None = None

    def weight_used(self, weight: str | None = None) -> str | None:
        """Name the edge attribute that the measure reads when `weight` is asked for, if any."""
        return (weight or self.weight) if "weight" in self.options else None

    def missing_from(self, graph: Graph, weight: str | None = None) -> str | None:
        """Say what the measure needs that `graph` lacks, or give None if it lacks nothing."""
        if self.directed and not graph.directed:
            return f"{self.title} needs a directed network; read it as directed (--directed)"
        if (name := self.weight_used(weight)) is not None and name not in graph.edge_attributes:
            return f"{self.title} needs the edge attribute {name!r}, which the network lacks"
        return None


_measures: dict[str, Measure] = {}


def register_measure(
    name: str, title: str | None = None, *, directed: bool = False
) -> Callable[[F], F]:
    """Make a function from a `Graph` to a number known to `compare` and to studies.

    The function's keyword arguments say what it needs. With ``rng=`` it is given a random
    generator. With ``sources=`` it is told how many sources to search from, or None for all.
    With ``weight=`` it is given the name of an edge attribute whenever the caller names one, and
    a default such as ``weight="weight"`` makes it a measure that always needs weights.

    Parameters
    ----------
    name : str
        The name to ask for it by.
    title : str, optional
        Its name in tables. The default is `name` with spaces for underscores.
    directed : bool, default False
        Whether it measures direction. It is then compared with directed random graphs, and is
        NaN for an undirected graph.

    Returns
    -------
    callable
        A decorator, which gives the function back unchanged.

    See Also
    --------
    compare : Hold registered measures against random graphs.
    register_model : Do the same for a model.

    Examples
    --------
    A measure of weights:

    >>> @register_measure("heaviest_edge")  # doctest: +SKIP
    ... def heaviest_edge(graph, *, weight="weight"):
    ...     return graph.edge_attributes[weight].max()
    """

    def register(function: F) -> F:
        parameters = inspect.signature(function).parameters
        options = frozenset({"rng", "sources", "weight"} & set(parameters))
        default = parameters["weight"].default if "weight" in options else None
        weight = "weight" if default is inspect.Parameter.empty else default
        shown = title or name.replace("_", " ")
        _measures[name] = Measure(shown, function, options, directed, weight)
        return function

    return register


def registered_measures() -> dict[str, Measure]:
    """Give every registered measure by name, in alphabetical order."""
    import_modules("netogeny.measures")
    for module in _OTHER_MODULES:
        import_module(module)
    return dict(sorted(_measures.items()))


def measure_named(name: str) -> Measure:
    """Look a measure up, or raise an error that suggests the nearest name."""
    if name not in _measures:
        OneOf(registered_measures())("measure", name)
    return _measures[name]


def evaluate(
    graph: Graph,
    names: Iterable[str],
    *,
    sources: int | None = None,
    weight: str | None = None,
    rng: Seed = None,
) -> dict[str, float]:
    """Take the named measures. One that needs a direction or weights that `graph` lacks is NaN.

    Distances are exact unless `sources` says how many to sample. `weight` names the edge attribute
    for every measure that can use one.
    """
    generator = as_generator(rng)

    def take(measure: Measure) -> float:
        if measure.missing_from(graph, weight):
            return math.nan
        given = {"sources": sources, "rng": generator, "weight": measure.weight_used(weight)}
        return float(measure.function(graph, **{key: given[key] for key in measure.options}))

    chosen = {name: measure_named(name) for name in names}
    return {name: take(measure) for name, measure in chosen.items()}
