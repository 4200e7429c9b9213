"""A trial of link prediction: the edges hidden, and the pairs that they are ranked against."""

import math
from typing import Literal, NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.types import Bools, Floats, Int32s, Int64s
from netogeny.links.scores import linked

Split = Literal["latest", "random"]

# Fewer hidden edges than this cannot tell one method from another.
FEWEST_HIDDEN = 5
# Partners for each hidden edge. With 20, the pairs add only 5% to the variance of an AUC.
_MOST_ROUNDS = 20


class Trial(NamedTuple):
    """Edges `kept`, and those `hidden` between their nodes. `unseen` others touch a new node."""

    split: Split
    kept: Int32s
    hidden: Int32s
    unseen: int


def hide_edges(graph: Graph, share: float, split: Split | None, rng: np.random.Generator) -> Trial:
    """Hide about `share` of a simple graph: by default the latest edges, if they can be guessed."""
    count = round(share * graph.n_edges)
    if split == "latest" and graph.times is None:
        raise ValueError("split='latest' needs a network whose edges have times")
    if split != "random" and graph.times is not None and count:
        # Edges of one moment stay together, since their order says nothing.
        times, wanted = graph.times, graph.n_edges - count
        cuts = [int(times.searchsorted(times[wanted], side)) for side in ("left", "right")]
        cut = min(cuts, key=lambda cut: (cut in (0, graph.n_edges), abs(cut - wanted)))
        trial = _trial("latest", graph, np.arange(graph.n_edges) >= cut)
        if split or len(trial.hidden) >= FEWEST_HIDDEN:
            return trial
    held = np.zeros(graph.n_edges, np.bool_)
    held[rng.choice(graph.n_edges, count, replace=False, shuffle=False)] = True
    return _trial(split or "random", graph, held)


class Candidates:
    """The unlinked pairs among nodes with an edge: across the sides, if there are two."""

    def __init__(self, graph: Graph) -> None:
        self._graph, seen, sides = graph, graph.degrees > 0, graph.sides
        ends = (seen, seen) if sides is None else (seen & sides, seen & ~sides)
        self._first, self._second = (np.flatnonzero(end).astype(np.int32) for end in ends)
        a, b = len(self._first), len(self._second)
        self._pairs = a * (a - 1) // 2 if sides is None else a * b
        self.count = self._pairs - graph.n_edges

    def other_than(self, hidden: Graph, wanted: int, rng: np.random.Generator) -> Int32s:
        """Draw about `wanted` that are not `hidden` edges, or give all if there are no more."""
        left, bipartite = self.count - hidden.n_edges, self._graph.sides is not None
        a, b = len(self._first), len(self._second)
        if left <= wanted:
            i, j = np.divmod(np.arange(a * b), b) if bipartite else np.triu_indices(a, 1)
        else:
            draws = wanted * self._pairs // left
            i, j = rng.integers(a, size=draws), rng.integers(b - (not bipartite), size=draws)
            j += (j >= i) & (not bipartite)
        pairs = np.column_stack([self._first[i], self._second[j]])
        return pairs[~(linked(self._graph, pairs) | linked(hidden, pairs))]


def swapped_ends(
    edges: Int32s, kept: Graph, hidden: Graph, wanted: int, rng: np.random.Generator
) -> tuple[Int64s, Int32s]:
    """Pair hidden `edges` at random and swap their ends, to make about `wanted` unlinked pairs.

    Gives the positions of the edges that were used, and the pairs, which have exactly their
    degrees. A swap counts only if both new pairs are unlinked. In a network that is random given
    its degrees it is then as likely as its reverse, so no rule can tell the edges from the pairs.
    """
    rounds, half = max(1, min(wanted // len(edges), _MOST_ROUNDS)), len(edges) // 2
    order = rng.permuted(np.tile(np.arange(len(edges)), (rounds, 1)), axis=1)
    used = order[:, : 2 * half].reshape(-1, 2)
    ends = edges[used]
    flip = rng.random(used.shape) < 0.5 if kept.sides is None else kept.sides[ends[..., 0]]
    ends = np.where(flip[..., None], ends[..., ::-1], ends)
    pairs = np.column_stack([ends[..., 0].ravel(), ends[:, ::-1, 1].ravel()])
    taken = (pairs[:, 0] == pairs[:, 1]) | linked(kept, pairs) | linked(hidden, pairs)
    valid = ~taken.reshape(-1, 2).any(axis=1)
    return used[valid].ravel(), pairs[valid.repeat(2)]


class Ranking(NamedTuple):
    """The share of the other class that each hidden edge beats, and that beats each other pair.

    Where some were drawn more than once, `distinct` has the true size of each class.
    """

    hidden: Floats
    others: Floats
    distinct: tuple[int, int] | None = None

    @classmethod
    def of(
        cls, hidden: Floats, others: Floats, distinct: tuple[int, int] | None = None
    ) -> "Ranking":
        return cls(_share_below(hidden, others), 1 - _share_below(others, hidden), distinct)

    @property
    def auc(self) -> float:
        return float(self.hidden.mean())

    def error(self, rival: "Ranking | None" = None) -> float:
        """DeLong's standard error of the AUC, or of its difference from a rival's."""
        variance = 0.0
        parts = (
            (self.hidden, self.others)
            if rival is None
            else (self.hidden - rival.hidden, self.others - rival.others)
        )
        for shares, size in zip(parts, self.distinct or map(len, parts), strict=True):
            # One share at each extreme is added, or a few equal shares would claim certainty.
            padded = np.append(shares, (0, 1) if rival is None else (-0.5, 0.5))
            weights = np.append(np.full(len(shares), size / len(shares)), (1, 1))
            deviations = padded - np.average(padded, weights=weights)
            variance += weights @ deviations**2 / ((size + 1) * (size + 2))
        return math.sqrt(variance)


def _trial(split: Split, graph: Graph, held: Bools) -> Trial:
    kept, hidden = (graph.edges.take(np.flatnonzero(mask), 0) for mask in (~held, held))
    guessable = (Graph(graph.n_nodes, kept).degrees[hidden] > 0).all(axis=1)
    return Trial(split, kept, hidden[guessable], int(np.count_nonzero(~guessable)))


def _share_below(scores: Floats, rivals: Floats) -> Floats:
    distinct, place = np.unique(scores, return_inverse=True)
    rivals = np.sort(rivals)
    twice = rivals.searchsorted(distinct, "left") + rivals.searchsorted(distinct, "right")
    return twice[place] / (2 * len(rivals))
