"""Causes that need a value for every pair: likeness in node attributes, and users' functions."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from netogeny.core.checks import OneOf
from netogeny.core.graph import Graph
from netogeny.core.types import Array, Floats, Int32s
from netogeny.growth.causes.choices import Choices
from netogeny.measures.node_values import categories, is_known
from netogeny.structure.attributes import as_numbers, kind_of, telling_attributes, with_dates

OwnCause: TypeAlias = Callable[[Int32s, Int32s, Array], ArrayLike]

# Attributes that give a place together, on the globe or in the plane.
_GLOBE = (("lat", "lon"), ("lat", "lng"), ("lat", "long"), ("latitude", "longitude"))
_PLACES = (*_GLOBE, ("x", "y", "z"), ("x", "y"), ("x",))
# Each attribute adds a column to every pair, so only so many are taken unasked.
_MOST_ATTRIBUTES = 4
# Distances below this quantile of the links' lengths count as equal, which keeps ln 0 out.
_SHORTEST = 0.005


class PairCause(NamedTuple):
    """A cause and its terms for (choosers, targets, times)."""

    name: str
    terms: Callable[[Int32s, Int32s, Array], list[Array]]


def attribute_causes(choices: Choices, names: Iterable[str] | None) -> list[PairCause]:
    """Make a cause of each attribute, or by default of a place and of the first telling ones."""
    graph = choices.graph
    if names is None:
        offered, singles = list(graph.node_attributes), telling_attributes(graph, _MOST_ATTRIBUTES)
    else:
        known = OneOf(tuple(graph.node_attributes))
        listed = [names] if isinstance(names, str) else names
        offered = singles = [known("attributes", name) for name in dict.fromkeys(listed)]
    spelt = {str(name).lower(): name for name in offered if _is_numeric(graph, name)}
    axes = next((axes for axes in _PLACES if all(axis in spelt for axis in axes)), ())
    place = [spelt[axis] for axis in axes]
    causes = [_distance(choices, place, on_globe=axes in _GLOBE)] if place else []
    for name in (name for name in singles if name not in place):
        numeric = kind_of(_known_values(graph, name)) == "numeric"
        causes.append(_distance(choices, [name]) if numeric else _same_group(graph, name))
    return causes


def own_causes(functions: Mapping[str, OwnCause]) -> list[PairCause]:
    """Wrap users' functions, so that what they give is checked."""

    def wrapped(name: str, function: OwnCause) -> PairCause:
        if not callable(function):
            raise TypeError(f"cause {name!r} must be a function; got {function!r}")

        def terms(choosers: Int32s, targets: Int32s, times: Array) -> list[Array]:
            values = np.asarray(function(choosers, targets, times), float)
            if values.shape != targets.shape or not np.isfinite(values).all():
                raise ValueError(
                    f"cause {name!r} must give one finite number for each of the "
                    f"{len(targets):,} pairs; got {values}"
                )
            return [values]

        return PairCause(str(name), terms)

    if not isinstance(functions, Mapping):
        raise TypeError(f"causes must be a mapping from names to functions; got {functions!r}")
    return [wrapped(name, function) for name, function in functions.items()]


def _known_values(graph: Graph, name: str) -> Array:
    values = graph.node_attributes[name]
    return with_dates(values[is_known(values)])


def _is_numeric(graph: Graph, name: str) -> bool:
    try:
        return len(as_numbers(name, _known_values(graph, name))) > 0
    except ValueError:
        return False


def _same_group(graph: Graph, name: str) -> PairCause:
    codes = np.full(graph.n_nodes, -1)
    codes[is_known(graph.node_attributes[name])] = categories(_known_values(graph, name))[1]

    def terms(choosers: Int32s, targets: Int32s, times: Array) -> list[Array]:
        own, other = codes[choosers], codes[targets]
        unknown = [(own >= 0) & (other < 0)] if codes.min() < 0 else []
        return [(own == other) & (own >= 0), *unknown]

    return PairCause(f"groups ({name})", terms)


def _distance(choices: Choices, names: list[str], *, on_globe: bool = False) -> PairCause:
    """The terms are -ln d and d, so that a power law and an exponential decay both fit."""
    graph = choices.graph
    place = np.full((len(names), graph.n_nodes), np.nan)
    for axis, name in zip(place, names, strict=True):
        axis[is_known(graph.node_attributes[name])] = as_numbers(name, _known_values(graph, name))
    if on_globe:
        north, east = np.radians(place)
        place = np.array(
            [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
        )

    def between(choosers: Int32s, targets: Int32s) -> Floats:
        return np.sqrt(sum((axis[choosers] - axis[targets]) ** 2 for axis in place))

    lengths = between(*choices.links.T)
    lengths = lengths[lengths > 0] if (lengths > 0).any() else np.ones(1)
    shortest, usual = np.quantile(lengths, _SHORTEST) / 2, lengths.mean()

    def terms(choosers: Int32s, targets: Int32s, times: Array) -> list[Array]:
        found = between(choosers, targets)
        scaled = np.maximum(np.nan_to_num(found, nan=usual), shortest) / usual
        unknown = [np.isnan(found)] if np.isnan(place).any() else []
        return [-np.log(scaled), scaled - 1, *unknown]

    return PairCause(f"nearness ({', '.join(map(str, names))})", terms)
