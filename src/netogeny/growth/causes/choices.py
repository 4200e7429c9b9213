"""A network's history as choices: who chose whom, and when.

In a directed network the source chooses, and in a two-mode network the first side. Otherwise an
edge between a newcomer and an older node is the newcomer's choice, and an edge between two older
nodes is its first node's. Only a link to a node that was there before that moment is a choice.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from netogeny.core.adjacency import frozen
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.types import Array, Bools, Floats, Int32s, Int64s
from netogeny.growth.clock import elapsed
from netogeny.growth.history import in_edge_order, is_timed
from netogeny.growth.timelines import Timelines, timelines_of

# The other end is taken to choose if that gives this many times more choices, as it does in a
# list of citations that has the cited paper first.
_WRONG_WAY = 10
# Nodes are listed in no real order if this share of so many pairs or more rise, or fall. Attachment
# with triangle closing, whose first target tends to be the oldest, gives about two thirds.
_SORTED, _FEWEST_PAIRS = 0.95, 20
# So many nodes born at one moment are enough to be compared with one another.
_COHORT = 10


@dataclass(frozen=True)
class Choices:
    """The links of a network without loops or repeats, in order, each as (chooser, target).

    Link e was made at moment number `moment[e]`, whose time is `clock[moment[e]]`. Node v was born
    at the time `births[v]`, and can be chosen after the moment `born[v]` if it is `eligible`.
    The links in `counted` are the choices. `turned` says that the file's second end chooses, and
    `unordered` that it does not show which of two older nodes chose, so that a coin decided.
    """

    graph: Graph
    links: Int32s
    moment: Int64s
    clock: Floats
    births: Floats
    born: Int64s
    eligible: Bools
    counted: Bools
    turned: bool
    unordered: bool

    @cached_property
    def timelines(self) -> Timelines:
        """Each node's links, in order."""
        return timelines_of(self.links, self.graph.degrees)

    @cached_property
    def links_before(self) -> Int64s:
        """The number of links before each moment, and last the number of all."""
        return self.moment.searchsorted(np.arange(len(self.clock) + 1))

    @cached_property
    def by_newcomer(self) -> Bools:
        """Whether each link was made at the moment of its chooser's birth."""
        return self.births[self.links[:, 0]] == self.clock[self.moment]

    @cached_property
    def starts_run(self) -> Bools:
        """Whether each link has another chooser, or another moment, than the link before."""
        return (np.diff(self.links[:, 0], prepend=-1) != 0) | (np.diff(self.moment, prepend=0) != 0)

    @cached_property
    def is_return(self) -> Bools:
        """Whether each link joins two nodes that a link the other way had already joined."""
        returned = np.zeros(len(self.links), np.bool_)
        if self.graph.directed:
            ends = np.sort(self.links, axis=1).astype(np.int64)
            returned[:] = True
            returned[np.unique(ends[:, 0] << 32 | ends[:, 1], return_index=True)[1]] = False
        return returned

    @cached_property
    def usual_head_start(self) -> Floats:
        """For each node, the mean of ln(1 + links received at birth) in its cohort.

        Where times are years, those links tell of a node's fitness only beside the others of its
        year. It is 0 in a cohort too small to have a mean.
        """
        targets, cohort = self.links[:, 1], self.born + 1
        at_birth = targets[self.births[targets] == self.clock[self.moment]]
        sums = np.bincount(cohort, np.log1p(np.bincount(at_birth, minlength=len(cohort))))
        sizes = np.bincount(cohort, self.eligible)
        return (sums / np.maximum(sizes, 1) * (sizes >= _COHORT))[cohort]

    def of_newcomers(self) -> "Choices":
        """Count only the choices that newcomers made."""
        return replace(self, counted=self.counted & self.by_newcomer)

    def links_until(self, time: float) -> int:
        """Count the links up to a time on the `clock`, and always those of the first moment."""
        return int(self.links_before[self.clock.searchsorted(max(time, 0), "right")])

    def time_of(self, links: Int64s) -> Array:
        """The network's own time of each of these links, or else its number from 1."""
        return links + 1 if self.graph.times is None else self.graph.times[links]


def read_choices(graph: Graph, rng: np.random.Generator, *, ordered: bool = False) -> Choices:
    """Read the choices off a graph by its times, its births or, if `ordered`, its edges' order."""
    if not (is_timed(graph) or ordered):
        raise NotApplicableError(
            "the network has no times; if its edges are listed in order of arrival, say so with "
            "the option ordered"
        )
    graph, times = in_edge_order(graph)
    if graph.times is None and graph.births is not None:
        graph = replace(graph, times=times)
    graph = graph.simplified(directed=True)
    if graph.sides is not None and graph.simple.n_edges < graph.n_edges:
        graph = graph.simple  # One side does all the choosing, so a returned link is no new choice.
    graph, times = in_edge_order(graph)
    if not len(times) or times[0] == times[-1]:
        raise NotApplicableError(
            "all edges date from a single moment, so the network has no history"
            if len(times)
            else "the network has no edges"
        )
    clock, moment = np.unique(elapsed(times, times[0]), return_inverse=True)
    births = np.full(graph.n_nodes, np.inf)
    np.minimum.at(births, graph.edges.ravel(), clock[moment].repeat(2))
    if graph.births is not None:
        births = np.minimum(births, elapsed(graph.births, times[0]))
    born = clock.searchsorted(births, "right") - 1

    links, eligible, turned, unordered = graph.edges, np.ones(graph.n_nodes, np.bool_), False, False
    if graph.sides is not None:
        eligible = graph.sides.copy()
        links = np.where(eligible[links[:, :1]], links[:, ::-1], links)
    was_there = born[links] < moment[:, None]
    if graph.sides is None and not graph.directed:
        flip, old = was_there[:, 0] & ~was_there[:, 1], was_there.all(axis=1)
        if unordered := _are_sorted(links[old], births):
            flip[old] = rng.random(old.sum()) < 0.5
        links = np.where(flip[:, None], links[:, ::-1], links)
    elif turned := bool(was_there[:, 0].sum() > _WRONG_WAY * was_there[:, 1].sum()):
        links, eligible = links[:, ::-1], eligible if graph.sides is None else ~eligible
    links = links[_order_within_moments(links, moment, births, rng)]
    counted = born[links[:, 1]] < moment
    links = frozen(links)
    return Choices(graph, links, moment, clock, births, born, eligible, counted, turned, unordered)


def shuffled_history(choices: Choices, rng: np.random.Generator) -> Choices:
    """Deal the same times to the same edges at random. A node then arrives with its first edge."""
    graph = replace(choices.graph, births=None, times=None)
    dealt = graph.with_edges_at(rng.permutation(graph.n_edges))
    return read_choices(replace(dealt, times=choices.graph.times), rng, ordered=True)


def _order_within_moments(
    links: Int32s, moment: Int64s, births: Floats, rng: np.random.Generator
) -> Int64s:
    """Bring together what one node chose at one moment, in the file's order unless it is sorted."""
    turn = moment * len(births) + links[:, 0]
    _, first, which = np.unique(turn, return_index=True, return_inverse=True)
    order = np.argsort(first[which], kind="stable")
    same, targets = np.diff(turn[order]) == 0, links[order, 1]
    if _are_sorted(np.column_stack([targets[:-1], targets[1:]])[same], births):
        return np.lexsort((rng.random(len(links)), first[which]))
    return order


def _are_sorted(pairs: Int32s, births: Floats) -> bool:
    """Whether nearly all of many pairs of nodes rise, or fall, in number or in time of birth."""
    for keys in (pairs, births[pairs]):
        steps = np.sign(keys[:, 1] - keys[:, 0])
        if abs(steps.sum()) > (2 * _SORTED - 1) * max(int(np.count_nonzero(steps)), _FEWEST_PAIRS):
            return True
    return False
