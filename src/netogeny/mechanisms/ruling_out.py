"""What a network's sides, direction and times say against a model, whatever its shape."""

import math

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.phrases import percent
from netogeny.measures.direction import reciprocity
from netogeny.measures.projection import with_sides
from netogeny.models.base import Model

# Two shares differ plainly if they are further apart than this and than chance allows. It is a
# convention, wide enough for noise in the data.
_PLAIN_GAP = 0.15


def ruled_out(graph: Graph, model: Model, rng: np.random.Generator) -> str | None:
    """Give the reason why `model` cannot have made `graph`, from one sample of it, or None."""
    two_mode, directed = graph.sides is not None, graph.directed and _is_directed(model)
    if model.borrows or not (two_mode or directed or graph.times is not None):
        return None
    sample, gap = model.sample(rng=rng), _PLAIN_GAP + 1 / math.sqrt(graph.n_nodes)
    if two_mode and with_sides(sample).sides is None:
        return "the network has two sides, and the model has not"
    if directed and abs((mutual := reciprocity(graph)) - reciprocity(sample)) > gap:
        return f"{percent(mutual)} of the network's links are returned, unlike the model's"
    if graph.times is not None:
        times = graph.simple.times
        assert times is not None
        early = np.searchsorted(times, times[(len(times) - 1) // 2], "right") / len(times)
        if sample.births is None and sample.times is None:  # Its edges come in no order.
            sample = sample.with_edges_at(rng.permutation(sample.n_edges))
        seen, expected = _share_linked(graph, early), _share_linked(sample, early)
        if abs(seen - expected) > gap:
            return (
                f"the first {percent(early)} of the links reach {percent(seen)} of the nodes, "
                f"and in the model {percent(expected)}"
            )
    return None


def _is_directed(model: Model) -> bool:
    return bool(getattr(model, "directed", False))


def _share_linked(graph: Graph, share_of_edges: float) -> float:
    """The share of the linked nodes that the first edges reach."""
    simple = graph.simple
    early = simple.with_edges_at(slice(round(share_of_edges * simple.n_edges)))
    return int(np.count_nonzero(early.degrees)) / max(int(np.count_nonzero(simple.degrees)), 1)
