"""How far each node's centrality stands above that of nodes of its degree in random networks.

A centrality is first divided by its mean over the nodes, so that a network whose paths are all
long does not make every node a broker, and then its cube root is taken, which makes skewed values
nearly normal (Wilson and Hilferty). Each graph gets z-scores from the random graphs other than
itself, and these are divided by those graphs' record for nodes of similar degree, since some
degrees and centralities have far longer tails than others. A node's p-value is the chance that the
highest score of a whole random graph is as high as its own (Westfall and Young), which allows for
the number of nodes and of centralities.

The real network takes no part in scoring the random ones. Its true outliers would widen the spread
there, and so lower the bar for its ordinary nodes.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.significance import LEVEL
from netogeny.core.types import Floats, Int64s
from netogeny.measures.paths.sources import WithErrors
from netogeny.nulls.degree_nulls import ENOUGH_FOR_TWO_SIDES

FLAG_LEVEL = LEVEL / 2
"""A node is flagged at this p-value: the upper half of a two-sided test at the usual level."""

# The least spread allowed to cube roots, as a share of their mean and in all. A centrality that
# degree all but fixes, as a hub's PageRank, must not be flagged for a few percent.
_LEAST_RELATIVE_SPREAD, _LEAST_SPREAD = 0.01, 0.01
# The least that a record z-score counts as: a few nodes in a few graphs may set a low one.
_LEAST_RECORD = 3
# The least mean allowed to the logarithms of graphs' highest scores, measured from the lowest. It
# is 0.1 to 0.4 on the degrees of real networks, but a few graphs can agree by chance.
_LEAST_SCALE = 0.1


class DegreeClasses(NamedTuple):
    """The class `of` each node (equal degrees, same side), and each class's size and band.

    A band holds the classes within a factor of two in degree. They share an estimate of spread,
    which a hub in a few random graphs could not give alone.
    """

    of: Int64s
    sizes: Int64s
    bands: Int64s

    @classmethod
    def in_graph(cls, graph: Graph) -> "DegreeClasses":
        """Sort the nodes of a simple graph into classes."""
        side = np.zeros(graph.n_nodes, np.int64) if graph.sides is None else graph.sides
        sent, received = graph.out_degrees, graph.in_degrees
        keys = (sent << 31 | received) << 1 | side
        _, first, of, sizes = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
        octaves = [np.frexp(np.maximum(2 * k[first] - 1, 0))[1] for k in (sent, received)]
        bands = (octaves[0] * 64 + octaves[1]) * 2 + side[first]
        return cls(of, sizes, np.unique(bands, return_inverse=True)[1])

    def summary(self, values: Floats) -> Floats:
        """Give four rows: each class's mean share, and the mean, variance and top of its roots."""
        own, top = _shares(values), np.zeros(len(self.sizes))
        roots = np.cbrt(own)
        shares, mean = (np.bincount(self.of, x) / self.sizes for x in (own, roots))
        variance = np.bincount(self.of, (roots - mean[self.of]) ** 2) / self.sizes
        with np.errstate(invalid="ignore"):
            np.maximum.at(top, self.of, roots)
        return np.array([shares, mean, variance, top])


class Excess(NamedTuple):
    """For each node, the share that its degree explains, its z-score and its p-value."""

    expected_share: Floats
    z: Floats
    p: Floats


def excesses(
    classes: DegreeClasses,
    observed: Mapping[str, WithErrors],
    nulls: Sequence[Mapping[str, Floats]],
) -> dict[str, Excess]:
    """Test the `observed` centralities against the `summary` of each on every random graph.

    A centrality that is undefined on any of the graphs is left out.
    """
    found, highest = {}, []
    for name, (values, errors) in observed.items():
        rows = np.array([null[name] for null in nulls])
        if np.isnan(rows).any() or np.isnan(values).any():
            continue
        mean, spread = _among_the_others(classes, rows[:, 1], rows[:, 2])
        tops = np.full((classes.bands.max() + 1, len(rows)), -np.inf)
        np.maximum.at(tops, classes.bands, ((rows[:, 3] - mean[1:]) / spread[1:]).T)
        second, first = np.maximum(np.sort(tops, axis=1).T[-2:, :, None], _LEAST_RECORD)
        highest.append((tops / np.where(tops == first, second, first)).max(axis=0))
        # Sampling may be noisier here than on the random graphs, so a node's own error counts too.
        roots = np.cbrt(_shares(values))
        doubt = roots - np.cbrt(_shares(values, errors))
        z = (roots - mean[0, classes.of]) / np.hypot(spread[0, classes.of], doubt)
        score = z / first[classes.bands[classes.of], 0]
        found[name] = rows[:, 0].mean(axis=0)[classes.of], z, score
    return {
        name: Excess(expected, z, _chance_as_high(score, np.max(highest, axis=0)))
        for name, (expected, z, score) in found.items()
    }


def _shares(values: Floats, errors: Floats | float = 0) -> Floats:
    return np.maximum(values - errors, 0) / (values.mean() or 1)


def _among_the_others(
    classes: DegreeClasses, means: Floats, variances: Floats
) -> tuple[Floats, Floats]:
    """Give each class's mean and spread over all the random graphs, then over all but each one."""
    centre, none = means.mean(axis=0), np.zeros(len(classes.sizes))
    others = len(means) - np.append(0, np.ones(len(means)))[:, None]
    offsets = np.vstack([none, means - centre])
    squares = offsets**2 + np.vstack([none, variances])
    offset = -offsets / others
    scatter = classes.sizes * (squares.sum(axis=0) - squares - others * offset**2)
    freedom = np.bincount(classes.bands, classes.sizes) * others - np.bincount(classes.bands)
    pooled = np.array([np.bincount(classes.bands, row) for row in scatter]) / freedom
    variance = np.maximum(pooled, 0)[:, classes.bands] * (1 + 1 / (classes.sizes * others))
    mean = centre + offset
    return mean, np.sqrt(variance + (_LEAST_RELATIVE_SPREAD * mean) ** 2 + _LEAST_SPREAD**2)


def _chance_as_high(scores: Floats, highest: Floats) -> Floats:
    """Give the chance that one more random graph's highest score reaches each of `scores`.

    With too few graphs to rank, `highest` is taken to follow a Pareto law, whose tail is longer
    than the true one. The prediction allows for not knowing either of its parameters.
    """
    # Where the random graphs hardly vary, a node must still be a standard deviation above them.
    count, highest = len(highest), np.maximum(highest, 1 / _LEAST_RECORD)
    if count >= ENOUGH_FOR_TWO_SIDES:
        below = np.sort(highest).searchsorted(scores - 1e-3)  # Ties, up to rounding, count against.
        return (1 + count - below) / (1 + count)
    logs, own = np.log(highest), np.log(np.maximum(scores, highest.min()))
    above, total = own - logs.min(), max((logs - logs.min()).sum(), count * _LEAST_SCALE)
    return np.where(above > 0, count / (count + 1) * (1 + above / total) ** (1 - count), 1)
