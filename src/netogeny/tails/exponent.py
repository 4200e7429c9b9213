"""The exponent of the degrees' tail, as one number of a network."""

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.types import Floats, Int64s
from netogeny.measures.degrees import degrees
from netogeny.measures.registry import register_measure


@register_measure("tail_exponent")
def tail_exponent(graph: Graph) -> float:
    """The alpha of `fit_tail`, or NaN. It does not say whether the tail is a power law."""
    counts = np.bincount(degrees(graph))
    k = 1 + np.flatnonzero(counts[1:])
    return float(tail_exponents(k, counts[None, k])[0])


def tail_exponents(k: Int64s, counts: Int64s) -> Floats:
    """Fit each row of `counts`, the number of nodes with each of the positive degrees `k`."""
    from netogeny.tails.fit import MIN_TAIL
    from netogeny.tails.search import best_fits

    histograms = np.ascontiguousarray(counts)
    return best_fits(k.astype(float), histograms, discrete=True, min_tail=MIN_TAIL, xmin=None)[:, 1]
