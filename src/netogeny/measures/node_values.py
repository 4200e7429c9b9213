"""One value a node, as users give it: an attribute's name, a sequence or a mapping."""

from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from netogeny.core.checks import OneOf
from netogeny.core.export import distinct_names, python_values
from netogeny.core.graph import Graph
from netogeny.core.types import Array, Bools, Floats, Int32s

# The name of a node attribute, values in the order of the nodes, or a mapping from labels.
NodeValues: TypeAlias = Any
# The names of an attribute for each axis, or `NodeValues` whose values are rows of coordinates.
Places: TypeAlias = Any

# The names under which files commonly hold a place on Earth, and a place of any kind.
_GEOGRAPHIC = (("longitude", "latitude"), ("lon", "lat"), ("lng", "lat"), ("long", "lat"))
_COORDINATES = (*_GEOGRAPHIC, ("x", "y"))


def node_values(graph: Graph, given: NodeValues, name: str) -> Array:
    """Give one value for each node, None where a mapping has none. Errors call `given` `name`."""
    if isinstance(given, str):
        if not graph.node_attributes:
            raise ValueError(f"{name} names {given!r}, but the network has no node attributes")
        return graph.node_attributes[OneOf(graph.node_attributes)(name, given)]
    if hasattr(given, "items"):  # A pandas Series is a mapping too, from its index.
        return _looked_up(graph, given, name)
    if type(given) is np.ndarray:
        values = given
    elif isinstance(given, np.ma.MaskedArray):
        values = np.where(given.mask, np.array(None), given.data)
    elif (
        isinstance(given, Iterable)
        and not isinstance(given, Set)
        and not hasattr(given, "__array__")
    ):
        # NumPy would turn [1, "1", nan] into text.
        items = list(given)
        plain = {type(item) for item in items} <= {int, float, bool}
        values = np.array(items) if plain else np.fromiter(items, object)
    else:
        values = np.asarray(given)
    if values.shape != (graph.n_nodes,):
        raise ValueError(
            f"{name} must have one value for each of {graph.n_nodes:,} nodes; "
            f"got shape {values.shape}"
        )
    return values


def node_places(graph: Graph, given: Places = None) -> tuple[Floats, tuple[str, ...]] | None:
    """Give each node's coordinates as a row, and the attributes that they came from, if any.

    With nothing `given`, they are the first of `_COORDINATES` that every node has, or else None.
    """
    if given is None:
        spelled = {str(name).strip().lower(): name for name in graph.node_attributes}
        for pair in _COORDINATES:
            if all(word in spelled for word in pair):
                with suppress(ValueError):
                    return node_places(graph, [spelled[word] for word in pair])
        return None
    names: tuple[str, ...] = ()
    if isinstance(given, list | tuple) and given and all(isinstance(name, str) for name in given):
        names = tuple(given)
        given = np.column_stack([node_values(graph, name, "positions") for name in names])
    elif isinstance(given, str | Mapping):
        given = node_values(graph, given, "positions").tolist()
    try:
        places = np.array(given, float)
    except (TypeError, ValueError):
        raise ValueError("positions must give every node the same count of numbers") from None
    if places.ndim != 2 or len(places) != graph.n_nodes or not places.shape[1]:
        raise ValueError(
            f"positions must have a row of coordinates for each of {graph.n_nodes:,} nodes; "
            f"got shape {places.shape}"
        )
    if not (placed := np.isfinite(places).all(axis=1)).all():
        stray = graph.names[~placed].tolist()[0]
        raise ValueError(f"positions must be finite numbers; node {stray!r} has none")
    return places, names


def is_geographic(names: tuple[str, ...]) -> bool:
    """Say whether two attributes' names are those of a longitude and a latitude, in that order."""
    return tuple(name.strip().lower() for name in names) in _GEOGRAPHIC


def is_known(values: Array) -> Bools:
    """Mark the values that are not None, NaN or empty text."""
    if values.dtype.kind in "OUT":
        return np.array([_is_known(value) for value in values.tolist()], np.bool_)
    return values == values


def categories(values: Array) -> tuple[Array, Int32s]:
    """Give the distinct values, in order if they have one, and each value's place among them."""
    if values.dtype.kind == "i" and len(values) and 0 <= values.min() <= values.max() < len(values):
        # Numbers of groups, as in a partition, are ranked in linear time.
        present = np.bincount(values) > 0
        return np.flatnonzero(present), (present.cumsum(dtype=np.int32) - 1)[values]
    if values.dtype.kind != "O":
        distinct, codes = np.unique(values, return_inverse=True)
        return distinct, codes.astype(np.int32)
    items = [tuple(item) if isinstance(item, list) else item for item in values.tolist()]
    try:
        kinds = sorted(dict.fromkeys(items), key=lambda v: (0, v) if is_number(v) else (1, str(v)))
    except TypeError as error:
        raise ValueError(f"a category must be a number, text or tuple; got {error}") from None
    place = {kind: i for i, kind in enumerate(kinds)}
    return np.fromiter(kinds, object), np.fromiter(map(place.__getitem__, items), np.int32)


def as_partition(graph: Graph, partition: NodeValues) -> Int32s:
    """Number each node's group from 0, taking also sets of labels and igraph's clusterings."""
    if not hasattr(partition, "__array__") and not isinstance(partition, (str, Mapping)):
        partition = _from_groups(getattr(partition, "membership", partition), graph.n_nodes)
    values = node_values(graph, partition, "partition")
    if values.dtype.kind not in "iu" and not (known := is_known(values)).all():
        stray = graph.names[~known].tolist()[0]
        raise ValueError(f"partition must give every node a group; node {stray!r} has none")
    return categories(values)[1]


def is_number(value: Any) -> bool:
    """Say whether a value is a real number of Python's or NumPy's."""
    return isinstance(value, (int, float, np.integer, np.floating, Decimal, Fraction))


def _from_groups(partition: Any, n: int) -> NodeValues:
    """Turn groups of labels into a mapping, and leave one value a node as it is."""
    if not isinstance(partition, Iterable) or isinstance(partition, Set):
        return partition
    groups = list(partition)
    # With one for each node, tuples are values.
    kinds = (Set, list, np.ndarray) if len(groups) == n else (Set, list, np.ndarray, tuple)
    if not groups or not all(isinstance(group, kinds) for group in groups):
        return groups
    with suppress(TypeError):
        member = {label: i for i, group in enumerate(groups) for label in group}
        if len(member) == sum(map(len, groups)) <= n:
            return member
    raise ValueError("partition must hold each node of the network once, and nothing else")


def _looked_up(graph: Graph, given: Any, name: str) -> Array:
    labels, values = distinct_names(graph).tolist(), dict(given.items())
    if not isinstance(given, Mapping):
        if len(values) < len(given):
            raise ValueError(f"{name} must have one row for each label")
        if list(values) == list(range(len(labels))) and values.keys() != set(labels):
            raise ValueError(
                f"{name} is indexed by row number, not by label; set its index to the nodes' "
                "labels, or give .to_numpy() if it is in the order of the nodes"
            )
    if labels and values.keys().isdisjoint(labels):
        raise ValueError(f"{name} has none of the network's labels, such as {labels[0]!r}, as keys")
    return np.fromiter(map(values.get, labels), object, len(labels))


def _is_known(value: Any) -> bool:
    if isinstance(value, str):
        return bool(value.strip())
    # NaN differs from itself, and pandas' NA is neither equal nor unequal.
    return value is not None and ((same := value == value) is True or same is np.True_)


def display_names(graph: Graph, nodes: Array) -> list[str]:
    """Name some nodes. A node whose label is only a number goes by its ``name`` or ``label``."""
    names = [str(label) for label in graph.names[nodes].tolist()]
    column = next((c for c in graph.node_attributes if str(c).lower() in ("name", "label")), None)
    if column is None:
        return names
    better = python_values(graph.node_attributes[column][nodes])
    return [str(b) if a.isdecimal() and b else a for a, b in zip(names, better, strict=True)]
