"""Measures by name: the single numbers that comparisons and studies can ask of a graph."""

import inspect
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


@dataclass(frozen=True)
class Measure:
    """A registered function, and the options of `evaluate` that it takes."""

    title: str
    function: Callable[..., Any]
    options: frozenset[str]


_measures: dict[str, Measure] = {}


def register_measure(name: str, title: str | None = None) -> Callable[[F], F]:
    """Make a function from a `Graph` to a number known to `compare` and studies as `name`.

    A function that draws random numbers takes ``rng=``. One that samples the sources of its
    searches also takes ``sources=``: how many, or None for all.
    """

    def register(function: F) -> F:
        options = frozenset({"rng", "sources"} & set(inspect.signature(function).parameters))
        _measures[name] = Measure(title or name.replace("_", " "), function, options)
        return function

    return register


def registered_measures() -> dict[str, Measure]:
    """Every registered measure by name, in alphabetical order."""
    import_modules("netogeny.measures")
    import_module("netogeny.tails.exponent")
    return dict(sorted(_measures.items()))


def measure_named(name: str) -> Measure:
    """Look a measure up, or raise an error that suggests the nearest name."""
    if name not in _measures:
        OneOf(registered_measures())("measure", name)
    return _measures[name]


def evaluate(
    graph: Graph, names: Iterable[str], *, sources: int | None = None, rng: Seed = None
) -> dict[str, float]:
    """Take the named measures. Distances are exact unless `sources` says how many to sample."""
    given = {"sources": sources, "rng": as_generator(rng)}
    chosen = {name: measure_named(name) for name in names}
    return {
        name: float(measure.function(graph, **{key: given[key] for key in measure.options}))
        for name, measure in chosen.items()
    }
