"""The recipe's parameters, and what is drawn before its network starts to grow."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Self

import numpy as np

from netogeny.core.checks import FLAG, PROBABILITY, Number, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.limits import MAX_NODES, require_memory
from netogeny.core.primitives.draws import stream_key
from netogeny.core.types import Bools, Floats, Int64s
from netogeny.models.base import Model
from netogeny.models.recipe.places import X_BITS, arrival_order, empty_heap
from netogeny.models.recipe.process import N_COUNTS, Rules, State, grow
from netogeny.models.registry import register_model
from netogeny.models.sampling.edge_set import empty_edge_set
from netogeny.models.sampling.neighbour_lists import empty_lists, pool_size

# The standard deviation of the logarithm of a group's size: the largest of ten is 2.7 times the
# smallest. It is part of the model's definition.
_GROUP_SPREAD = 0.3
# The mean degree of a tree of 20 nodes. From here up to 2, a connected recipe is a tree.
_TREE_DEGREE = 1.9
# What the arrays of `State` and of the schedule take, rounded up.
_BYTES_PER_NODE, _BYTES_PER_EDGE = 200, 80


@register_model("recipe", "recipe")
@dataclass(frozen=True)
class Recipe(Model):
    """Growth with ingredients that can each be switched off, as `explain` fits it.

    Nodes arrive one at a time. Each has a place, a group, a side and a standard normal score z.
    Node number v, with degree k, has the weight ``k**preference * exp(fitness * z) *
    (v + 1)**ageing``. A newcomer links to a few older nodes, and between arrivals old nodes, drawn
    by weight, make a link each. A link goes by the first of these rules that its chance selects
    and that finds someone: to a neighbour's neighbour (`closure`), to a neighbour of a prototype
    two steps away (`copying`), to a node close by (`nearness`), to one of the same group
    (`groups`), or to anyone. Every rule chooses in proportion to weight.

    With the defaults every ingredient is off, which is growth by uniform attachment. A sample has
    exactly ``round(n * mean_degree / 2)`` linked pairs, and `times` and `births` that count
    steps. It takes O((n + E) log n) time.

    Parameters
    ----------
    n : int
        The number of nodes.
    mean_degree : float
        The mean number of neighbours.
    preference : float
        The power of degree in a node's weight: 1 is linear, and below 0 degrees saturate.
    fitness : float
        The standard deviation of the logarithm of a node's fixed appeal.
    activity : float
        The same for the number of links, beyond the first, that a newcomer brings. The fittest
        nodes are also the most active.
    passive : float
        The share of nodes, the least fit, that bring their own links but have no weight.
    ageing : float
        How much later arrivals are favoured. At time t a node's weight fades, against that of
        the newest nodes, over about ``t / ageing`` arrivals.
    nearness : float
        The chance that a link goes to a node close by: one of the nearest few, or for a node of
        high degree one of about as many as it has links.
    reach : float
        The chance that such a link doubles the area that it searches, again and again.
    outward : float
        From 0, where places are settled in random order, to 1, where they fill from the centre.
    dimension : int
        Places lie on a line (1), as for similarity in one trait, or on a plane (2).
    groups : float
        The chance that a link stays in the node's group. A group is a region of places.
    group_size : float
        The mean number of nodes in a group.
    closure : float
        The chance that a link closes a triangle or, if negative, that it refuses to close one.
    copying : float
        The chance that a link is copied from a prototype. A newcomer keeps one prototype.
    teams : float
        The chance that a step forms a team, whose members are all linked to one another.
    team_size : float
        The mean size of a team. Teams are cut short where `mean_degree` cannot pay for them.
    sides : float
        The chance that a link must cross between two sides. At 1 the sample is bipartite.
    side_share : float
        The share of nodes on the second side.
    old_links : float
        The share of links that old nodes make, leaving out each newcomer's first.
    delay : float
        The share of those that are made only after the last arrival.
    mixing : float
        How strongly old nodes seek partners of like degree or, if negative, of unlike degree.
    reciprocity : float, optional
        If given, links are directed, from the node that made them, and returned with this chance.
    connected : bool
        Whether every newcomer makes at least one link, which keeps the network in one piece.

    See Also
    --------
    netogeny.explain : Fit a recipe to a network, and say which ingredients it needs.

    Notes
    -----
    The classic models are its corners. ``preference=1`` is the Barabási-Albert model [1]_, and
    ``old_links=1, delay=1, connected=False`` is, while sparse, the Erdős-Rényi model. Adding
    `fitness` to the latter gives a Chung-Lu graph, and adding `groups` a planted partition.

    References
    ----------
    .. [1] A.-L. Barabási and R. Albert, Science 286, 509-512 (1999).

    Examples
    --------
    >>> Recipe(n=500, mean_degree=6, preference=1, closure=0.5).sample(rng=1)
    <Graph: 500 nodes, 1,500 edges, timed>
    """

    catch_all = True

    n: Annotated[int, Whole(2, MAX_NODES), "final number of nodes"]
    mean_degree: Annotated[float, Number(0), "mean number of neighbours"] = 4.0
    _: KW_ONLY
    preference: Annotated[float, Number(-12, 3), "power of degree; below 0, saturation"] = 0.0
    fitness: Annotated[float, Number(0, 5), "spread of the logarithm of appeal"] = 0.0
    activity: Annotated[float, Number(0, 5), "the same for the links that newcomers bring"] = 0.0
    passive: Annotated[float, PROBABILITY, "share of nodes that attract no links"] = 0.0
    ageing: Annotated[float, Number(0, 20), "advantage of later arrivals"] = 0.0
    nearness: Annotated[float, PROBABILITY, "chance that a link goes to a node close by"] = 0.0
    reach: Annotated[float, PROBABILITY, "chance that it doubles the area searched"] = 0.0
    outward: Annotated[float, PROBABILITY, "0 scatters newcomers; 1 spreads from a centre"] = 0.0
    dimension: Annotated[int, Whole(1, 2), "places lie on a line or a plane"] = 2
    groups: Annotated[float, PROBABILITY, "chance that a link stays in its group"] = 0.0
    group_size: Annotated[float, Number(2), "mean nodes in a group"] = 50.0
    closure: Annotated[float, Number(-1, 1), "chance to close a triangle; below 0, to refuse"] = 0.0
    copying: Annotated[float, PROBABILITY, "chance that a link is copied from a prototype"] = 0.0
    teams: Annotated[float, PROBABILITY, "chance that a step forms a clique"] = 0.0
    team_size: Annotated[float, Number(3, 100), "mean nodes in a team"] = 4.0
    sides: Annotated[float, PROBABILITY, "chance that a link must cross between two sides"] = 0.0
    side_share: Annotated[float, Number(0.01, 0.99), "share of nodes on the second side"] = 0.5
    old_links: Annotated[float, PROBABILITY, "share of further links made by old nodes"] = 0.0
    delay: Annotated[float, PROBABILITY, "share of those made after the last arrival"] = 0.0
    mixing: Annotated[float, Number(-1, 1), "old nodes' taste for partners of like degree"] = 0.0
    reciprocity: Annotated[float | None, PROBABILITY, "if set, chance that an arc is returned"] = (
        None
    )
    connected: Annotated[bool, FLAG, "every newcomer makes at least one link"] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        n, second = self.n, self._second_side
        fewest = (n - 1) * self.connected
        most = second * (n - second) if self.sides == 1 else n * (n - 1) // 2
        if not fewest <= self._pairs <= most:
            raise ValueError(
                f"mean_degree must be from {2 * fewest / n:.6g} to {2 * most / n:.6g} in this "
                f"recipe of {n:,} nodes; got {self.mean_degree:g}"
            )

    @property
    def expected_edges(self) -> float:
        """The mean number of edges, a returned arc counting as one more."""
        return self._pairs * (1 + (self.reciprocity or 0))

    @property
    def _pairs(self) -> int:
        pairs = round(self.n * self.mean_degree / 2)
        # A tree's mean degree creeps up to 2 with its size, and a tree must scale like the rest.
        is_tree = self.connected and self.mean_degree >= _TREE_DEGREE
        return max(pairs, self.n - 1) if is_tree else pairs

    @property
    def _second_side(self) -> int:
        return min(max(round(self.side_share * self.n), 1), self.n - 1)

    @classmethod
    def _fit(cls, graph: Graph, rng: np.random.Generator) -> Self:
        raise NotApplicableError("a recipe is fitted by explain: use explain(graph).model")

    def _sample(self, rng: np.random.Generator) -> Graph:
        from scipy.special import ndtri

        n, pairs = self.n, self._pairs
        require_memory(_BYTES_PER_NODE * n + _BYTES_PER_EDGE * pairs, "a sample of this recipe")
        score = rng.permutation(_normal_scores(n))
        appeal = np.exp(self.fitness * score) * (np.arange(1, n + 1) / n) ** self.ageing
        place = arrival_order(n, self.dimension, self.outward, rng)
        occupant = np.empty(n, np.int32)
        occupant[place] = np.arange(n)
        bounds = self._group_bounds(rng)
        table, layout = empty_edge_set(n, pairs, ordered=False)
        rules = Rules(
            *(self.nearness, self.reach, self.groups, self.closure, self.copying),
            *(self.teams, self.team_size, self.sides, self.mixing),
            connected=bool(self.connected),
            by_degree=self.preference != 0,
            x_bits=X_BITS[self.dimension],
            window=3**self.dimension,
            key=stream_key(rng),
            layout=layout,
        )
        state = State(
            edges=np.empty((pairs, 2), np.int32),
            times=np.empty(pairs, np.int64),
            births=np.empty(n, np.int64),
            counts=np.zeros(N_COUNTS, np.int64),
            lists=empty_lists(n),
            pool=np.empty(pool_size(n, pairs), np.int32),
            table=table,
            heap=empty_heap(n),
            appeal=appeal * (score > ndtri(self.passive)),
            pull=np.arange(n, dtype=float).clip(1) ** self.preference,
            side=self._sides(rng),
            place=place,
            occupant=occupant,
            group=np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds)),
            bounds=bounds,
        )
        grow(rules, state, *self._schedule(score, rng), np.empty(n, np.int32))
        edges, times = state.edges, state.times
        if self.reciprocity is not None:
            rows = np.repeat(np.arange(pairs), 1 + (rng.random(pairs) < self.reciprocity))
            edges, times = edges[rows], times[rows]
            returned = np.flatnonzero(rows[1:] == rows[:-1]) + 1
            edges[returned] = edges[returned, ::-1]
        return Graph(
            n,
            edges,
            directed=self.reciprocity is not None,
            times=times,
            births=state.births,
            sides=state.side if self.sides == 1 else None,
            node_attributes={"group": state.group[place]} if self.groups else {},
        )

    def _group_bounds(self, rng: np.random.Generator) -> Int64s:
        """Give the first place of each group, and then `n`."""
        count = max(1, round(self.n / self.group_size)) if self.groups else 1
        ends = np.cumsum(rng.permutation(np.exp(_GROUP_SPREAD * _normal_scores(count))))
        return np.append(0, np.rint(ends / ends[-1] * self.n)).astype(np.int64)

    def _sides(self, rng: np.random.Generator) -> Bools:
        """Say who is on the second side: node 1, not node 0, and others at random."""
        others = rng.permutation(self.n - 2) < self._second_side - 1
        return np.concatenate([[False, True], others])

    def _schedule(self, score: Floats, rng: np.random.Generator) -> tuple[Int64s, Int64s]:
        """Give the links that each newcomer brings, and the edges due before it and at the end."""
        n, first = self.n, int(self.connected)
        further = self._pairs - first * (n - 1)
        shares = np.cumsum(np.exp(self.activity * score[1:]))
        brought = np.zeros(n + 1, np.int64)
        brought[2:] = shares / shares[-1] * (1 - self.old_links) * further + rng.random()
        brought[2:] += first * np.arange(1, n)
        old = np.linspace(0, self.old_links * (1 - self.delay) * further, n + 1)
        due = brought + old.astype(np.int64)
        due[1], due[n] = 0, self._pairs
        return np.diff(brought), due


def _normal_scores(count: int) -> Floats:
    """Evenly spaced quantiles of the normal law, so that samples differ less than with draws."""
    from scipy.special import ndtri

    return ndtri((np.arange(count) + 0.5) / count)
