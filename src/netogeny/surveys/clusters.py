"""Clusters of like networks, and a map of them."""

import numpy as np

from netogeny.core.spacing import even_rows
from netogeny.core.types import Floats, Int64s

# The tree is built on at most this many networks, since it takes their square in memory.
_MOST_LINKED = 1000
_MOST_CLUSTERS = 8
# Kaufman and Rousseeuw (1990) take a mean silhouette below this to show no real clusters.
_LEAST_SILHOUETTE = 0.25


def clusters(points: Floats) -> Int64s:
    """Cut Ward's tree where the mean silhouette is highest, numbering clusters from 1 by size."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import cdist

    some = points[even_rows(len(points), _MOST_LINKED)]
    if not (counts := range(2, min(_MOST_CLUSTERS, len(some) // 2) + 1)):
        return np.ones(len(points), np.int64)
    tree, distances = linkage(some, "ward"), cdist(some, some)
    cuts = [fcluster(tree, count, "maxclust") - 1 for count in counts]
    best = max(cuts, key=lambda cut: _silhouette(distances, cut))
    if _silhouette(distances, best) < _LEAST_SILHOUETTE:
        return np.ones(len(points), np.int64)
    centres = [some[best == cluster].mean(axis=0) for cluster in np.unique(best)]
    nearest = cdist(points, centres).argmin(axis=1)
    return 1 + np.argsort(np.argsort(-np.bincount(nearest), kind="stable"))[nearest]


def map_positions(points: Floats) -> Floats:
    """Give the first two principal components, which keep distances as well as two axes can."""
    centred = points - points.mean(axis=0)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]


def _silhouette(distances: Floats, cut: Int64s) -> float:
    """Average the clusters' silhouettes, so that splitting off one outlier scores poorly."""
    members, rows = np.eye(cut.max() + 1)[cut], np.arange(len(cut))
    sizes, sums = members.sum(axis=0), distances @ members
    if len(sizes) < 2:
        return 0.0
    own = sums[rows, cut] / np.maximum(sizes[cut] - 1, 1)
    other = np.where(members, np.inf, sums / sizes).min(axis=1)
    widths = (sizes[cut] > 1) * (other - own) / np.maximum(own, other).clip(1e-300)
    return float(np.mean(widths @ members / sizes))
