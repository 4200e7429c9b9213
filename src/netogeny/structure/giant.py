"""What a sentence should call a network of which only the largest component was examined."""

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.phrases import percent

# From this share of the linked nodes up, a component speaks for the network. It is a convention.
_MOST_NODES = 0.8


def part_examined(giant: Graph, graph: Graph) -> str | None:
    """Name the largest component of a simple graph, or give None if it is nearly the whole."""
    if (share := giant.n_nodes / np.count_nonzero(graph.degrees)) >= _MOST_NODES:
        return None
    return f"Its largest component ({percent(share)} of the linked nodes)"
