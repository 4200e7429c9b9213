"""Which node attributes are worth testing, and whether they hold categories or numbers."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice
from typing import Literal

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.types import Array, Floats
from netogeny.measures.node_values import categories, is_known, is_number

Kind = Literal["categorical", "numeric"]

# Names of ids, of how a node is drawn, and of numbers that other tools compute from the edges.
_NOT_ABOUT_THE_NODE = re.compile(
    r"_?(id|label|name|index|key|[xyzwh]|[rgb]|[xy][ _]?(pos|coord|fact)\w*"
    r"|pos(ition)?([ _]?[xyz])?|(node[ _]?)?(size|shape|colou?r)|width|fill|outline"
    r"|(viz|graphics)(\W.*|_.*)?"
    r"|(weighted[ _])?((in|out)[ _-]?)?degree|modularity[ _]?class|page[ _]?ranks?|eccentricity"
    r"|.*centrality|betweenness|closeness|clustering|triangles|component[ _]?(number|id))",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T][\d:.]+(Z|[+-][\d:]+)?)?")
_NESTED = dict, list, tuple, set
_FEW_CODES = 12
_NODES_INSPECTED = 20_000


def telling_attributes(graph: Graph, most: int | None = None) -> list[str]:
    """Name the attributes, or the first `most`, whose homophily could say something.

    Left out are ids, the details of a drawing, numbers computed from the network, the sides of a
    bipartite network, constants, and attributes that most nodes lack.
    """
    return list(islice((name for name in graph.node_attributes if _is_telling(graph, name)), most))


def with_dates(values: Array) -> Array:
    """Turn known values into dates, in UTC, if all are like 2020-01-31, or into durations."""
    if values.dtype.kind not in "OUT" or not len(values):
        return values
    if all(isinstance(value, timedelta) for value in values):
        return values.astype("timedelta64[us]")
    if all(map(_DATE.fullmatch, map(str, values))):
        with suppress(ValueError, OverflowError):
            moments = map(datetime.fromisoformat, map(str, values))
            in_utc = [t.replace(tzinfo=None) - (t.utcoffset() or timedelta()) for t in moments]
            return np.array(in_utc, "datetime64[us]")
    return values


def kind_of(values: Array) -> Kind:
    """Take known values as numeric, unless they are text or look like codes."""
    if values.dtype.kind in "mM":
        return "numeric"
    if not _are_numbers(values):
        return "categorical"
    distinct = np.unique(values.astype(float))
    if (distinct != np.floor(distinct)).any():
        return "numeric"
    if len(distinct) <= _FEW_CODES:
        return "categorical"
    run = distinct[0] in (0, 1) and distinct[-1] - distinct[0] == len(distinct) - 1
    return "categorical" if run and 2 * len(distinct) <= len(values) else "numeric"


def as_numbers(name: str, values: Array) -> Floats:
    """Give known values as finite floats, and dates or durations in days."""
    if values.dtype.kind in "mM":
        spans = values - np.datetime64(0, "D") if values.dtype.kind == "M" else values
        return spans / np.timedelta64(1, "D")
    try:
        numbers = values.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers to be numeric; {error}") from None
    if not np.isfinite(numbers).all():
        raise ValueError(
            f"{name} must hold finite numbers; got {numbers[~np.isfinite(numbers)][0]}"
        )
    return numbers


def _are_numbers(values: Array) -> bool:
    if values.dtype.kind != "O":
        return values.dtype.kind in "iuf"
    return all(map(is_number, values.tolist()))


def _is_telling(graph: Graph, name: str) -> bool:
    if _NOT_ABOUT_THE_NODE.fullmatch(str(name)):
        return False
    inspected = slice(None, None, graph.n_nodes // _NODES_INSPECTED + 1)
    values = graph.node_attributes[name][inspected]
    known = is_known(values)
    values = with_dates(values[known])
    nested = values.dtype.kind == "O" and any(isinstance(v, _NESTED) for v in values)
    if nested or 2 * len(values) <= len(known):
        return False
    distinct, codes = categories(values)
    if len(distinct) == 1:
        return False
    if graph.sides is not None:
        second = graph.sides[inspected][known]
        if min(len(np.unique(codes[side])) for side in (second, ~second)) <= 1:
            return False
    if kind_of(values) == "categorical":
        return 2 * len(distinct) <= len(values)
    numbers = as_numbers(name, values) if values.dtype.kind in "mM" else values.astype(float)
    is_id = len(distinct) == len(values) and (np.diff(np.sort(numbers)) % 1 == 0).all()
    return bool(np.isfinite(numbers).all() and not is_id)
