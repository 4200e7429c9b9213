"""The terms that each cause adds to the log of a candidate's weight, for all candidates at once.

A cause has one or more columns. The coefficient of its first column is the size that is reported,
and the others let the cause take another shape without biasing the rest.

A choice that fell within some subset of the nodes obeys the same rule within that subset. So where
the whole history would be too much work, the fit takes a random subset of the targets, with all the
links that they ever gained.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from netogeny.core.errors import NotApplicableError
from netogeny.core.spacing import even_rows
from netogeny.core.types import Array, Bools, Floats, Int32s, Int64s
from netogeny.growth.causes import replay
from netogeny.growth.causes.choices import Choices
from netogeny.growth.causes.likeness import PairCause

# A convention: with fewer choices the priors would decide the fit.
FEWEST_CHOICES = 20
# However little work is allowed, a random group has this many choices if the history does.
_FEWEST_IN_GROUP = 1000
WORK = 6e6
"""The usual limit on a fit's work, in pairs of a choice and a candidate."""

POWER, SHIFT = 0, 1
"""The columns of the power and of ln(least degree + offset), which is no linear coefficient."""

# Classes of age widen by this ratio, or by more if there would be over so many of them. At 1.5,
# exponential ageing within a class passed for an effect of recent activity.
_AGE_RATIO, _MOST_AGES = 1.2, 40
# The ageing curve may bend at these quantiles of the targets' ages.
_KNOTS = (0.15, 0.5, 0.85)
# The rarest degrees and ages, such as those of a model's founders, are raised to this quantile.
_RAREST = 0.01
# Work is counted in rows of pairs. These are the measured costs of a node, of a link and of a
# step along a path, in that unit, and the number of choices from which the rows are estimated.
_NODE_WORK, _LINK_WORK, _STEP_WORK, _PROBES = 100, 25, 0.01, 200
# The memory that one such row takes, in all the fits that are alive at once.
_BYTES_A_ROW = 250
# Listing a chooser's neighbours takes time at each of its choices, so its choices after this many
# links are left out.
_BUSIEST = 5000


@dataclass(frozen=True)
class Basis:
    """How the state of a node becomes its terms, fixed once so that samples can be compared.

    Degrees below `least` count as that. Classes of age are cut at `ages`, and class j has the
    terms `age_terms[j]`. The logarithms of 1 + recent links, times `recency`, are terms too.
    `closing` holds the means, over links that closed a triangle, of the target's ln(1 + degree) and
    first age term, and of the chooser's reach.
    """

    least: int
    ages: Floats
    age_terms: Floats
    recency: Floats
    closing: Floats


@dataclass(frozen=True)
class Design:
    """The choices in `rows` of `choices`, among the candidates in `nodes`.

    `spells` and `terms` have one row a spell; the first two columns of `terms` depend on the offset
    and are left for the fit to fill. Choice i has the pairs ``indptr[i]:indptr[i + 1]``, its
    target's first, each with its `spell`, whether it is `allowed`, and a column of `pair_terms`.
    `causes` names the cause of each column of `terms` and then of each row of `pair_terms`.
    The terms of attributes and of users' causes were divided by their `units`, to suit the priors.
    """

    choices: Choices
    nodes: Int64s
    rows: Int64s
    basis: Basis
    causes: tuple[str, ...]
    spells: replay.Spells
    terms: Floats
    indptr: Int64s
    spell: Int32s
    allowed: Bools
    pair_terms: Array
    units: Mapping[str, float]

    @cached_property
    def chosen(self) -> Int32s:
        """The spell of each choice's target."""
        return self.spell[self.indptr[:-1]]

    @cached_property
    def gains(self) -> Floats:
        """How often each node was chosen."""
        return np.bincount(self.spells.node[self.chosen], minlength=len(self.nodes)).astype(float)

    def subset(self, keep: Bools) -> "Design":
        """Keep the choices that a mask picks."""
        before, sizes = np.append(0, keep.cumsum()).astype(np.int32), np.diff(self.indptr)
        moved = self.spells._replace(start=before[self.spells.start], stop=before[self.spells.stop])
        live, pairs = moved.start < moved.stop, keep.repeat(sizes)
        return replace(
            self,
            rows=self.rows[keep],
            spells=replay.Spells._make(part[live] for part in moved),
            terms=self.terms[live],
            indptr=np.append(0, sizes[keep].cumsum()),
            spell=(live.cumsum(dtype=np.int32) - 1)[self.spell[pairs]],
            allowed=self.allowed[pairs],
            pair_terms=self.pair_terms.compress(pairs, axis=1),
        )

    def only(self, *names: str) -> "Design":
        """Keep the columns of the causes with these names, and always those of the degree."""
        p, keep = self.terms.shape[1], np.isin(self.causes, [*names, "preference"])
        rows = np.ones(len(self.spell), np.bool_) if keep[p:].any() else ~self.allowed
        rows[self.indptr[:-1]] = True
        return replace(
            self,
            causes=tuple(np.array(self.causes)[keep].tolist()),
            terms=self.terms.compress(keep[:p], axis=1),
            indptr=np.append(0, rows.cumsum())[self.indptr],
            spell=self.spell[rows],
            allowed=self.allowed[rows],
            pair_terms=self.pair_terms[keep[p:]].compress(rows, axis=1),
        )


def affordable_groups(
    choices: Choices, work: float, rng: np.random.Generator, pair_causes: Sequence[PairCause] | None
) -> list[Int64s]:
    """Deal the candidates into random groups, of which one takes about so much `work`."""
    rows = _usable(choices)
    if len(rows) < FEWEST_CHOICES:
        raise NotApplicableError(
            f"the fit needs at least {FEWEST_CHOICES} links to nodes that were already there; the "
            f"network has {len(rows)}"
        )
    nodes = rng.permutation(np.flatnonzero(choices.eligible))
    gains, cost = _running_totals(choices, rows, nodes, pair_causes)
    fewest = max(int(gains.searchsorted(_FEWEST_IN_GROUP)), FEWEST_CHOICES)
    size = max(int(cost.searchsorted(work)), fewest) + 1
    others = math.ceil(len(nodes) / size) - 1
    rest = np.array_split(nodes[size:], others) if others else []
    return [np.sort(group) for group in (nodes[:size], *rest)]


def fit_bytes(choices: Choices, work: float, pair_causes: Sequence[PairCause]) -> float:
    """Estimate the peak memory of a fit that may take so much `work`, with all its checks."""
    nodes = np.flatnonzero(choices.eligible)
    cost = _running_totals(choices, _usable(choices), nodes, pair_causes)[1]
    return _BYTES_A_ROW * min(work, cost[-1])


def build_design(
    choices: Choices,
    nodes: Int64s,
    pair_causes: Sequence[PairCause] | None = (),
    basis: Basis | None = None,
) -> Design:
    """Lay out the choices of `nodes`. With `pair_causes` None, nothing concerns pairs at all."""
    rows = _usable(choices)
    rows = rows[np.isin(choices.links[rows, 1], nodes, kind="table")]
    if not len(rows):
        raise NotApplicableError("none of these nodes was ever chosen")
    choosers, targets = choices.links[rows].T
    aged = choices.clock[choices.moment[rows]] - choices.births[targets]
    ages = _age_classes(aged, choices.clock[-1]) if basis is None else basis.ages
    spells = replay.spells(choices, nodes, rows, ages)
    if pair_causes is None:
        pairs = replay.Pairs(np.arange(len(rows) + 1), targets.copy(), 0 * targets, 0 * targets)
    else:
        pairs = replay.pairs(choices, nodes, rows, everyone=bool(pair_causes))
    first_spell, spell = np.zeros(len(choices.born), np.int64), np.empty_like(pairs.node)
    first_spell[nodes] = spells.node.searchsorted(np.arange(len(nodes)))
    replay.find_spells(pairs.indptr, pairs.node, first_spell, spells.stop, spell)
    picked, allowed = pairs.indptr[:-1], pairs.tie != replay.BARRED
    shared, sizes = pairs.shared * allowed, np.diff(pairs.indptr)
    # A chooser's reach is the log of its paths of two edges, over the links of the whole network.
    paths = np.add.reduceat(shared, picked, dtype=float) * choices.eligible.sum() / len(nodes)
    reach = np.log(np.maximum(paths, 1) / (rows + 1))
    basis = basis or _basis(spells, spell[picked], ages, aged, reach, shared[picked] > 0)

    head_start = np.log1p(spells.head_start) - choices.usual_head_start[nodes][spells.node]
    by_node = {
        "preference": np.zeros((len(spells.node), 2)),
        "ageing": basis.age_terms[spells.age_class],
        "recency": np.log1p(spells.recent) @ basis.recency,
        # What shows of a node's fitness apart from the links that count as choices.
        "fitness": np.column_stack([head_start, np.log1p(spells.out_degree)]),
    }
    by_pair: dict[str, list[Array]] = {}
    units = {}
    if pair_causes is not None and choices.graph.sides is None:
        traits = np.log1p(spells.degree), by_node["ageing"][:, 0], reach
        degree, age, reach = (
            (trait - mean).astype(np.float32)
            for trait, mean in zip(traits, basis.closing, strict=True)
        )
        # Beyond one shared neighbour and further ones, three terms describe following a path, which
        # pays no heed to degree or age and spreads over all paths. Without them, such links would
        # distort the power and the ageing that hold among strangers.
        near, further = shared > 0, np.log(np.maximum(shared, 1), dtype=np.float32)
        following = degree[spell], age[spell], reach.repeat(sizes)
        by_pair["closure"] = [near, further, *(near * term for term in following)]
        if choices.graph.directed:
            by_pair["reciprocity"] = [pairs.tie == replay.RECIPROCAL]
    if pair_causes:
        when = choices.time_of(rows)
        # A function need not be defined for a node and itself, so barred rows repeat the target.
        others = np.where(allowed, pairs.node, targets.repeat(sizes))
        for cause in pair_causes:
            found = cause.terms(choosers.repeat(sizes), others, when.repeat(sizes))
            terms = np.array(found, float).T
            terms -= terms[picked].mean(axis=0)
            units[cause.name] = float(terms[:, 0].std()) or 1.0
            terms /= units[cause.name]
            by_pair[cause.name] = list((terms @ _apart_from_first(terms[picked])).T)
    causes = [name for name, terms in by_node.items() for _ in terms.T]
    causes += [name for name, terms in by_pair.items() for _ in terms]
    columns = [column for terms in by_pair.values() for column in terms]
    return Design(
        *(choices, nodes, rows, basis, tuple(causes), spells, np.hstack(list(by_node.values()))),
        *(pairs.indptr, spell, allowed, np.array(columns, np.float32).reshape(-1, len(spell))),
        units,
    )


def _usable(choices: Choices) -> Int64s:
    usable, (indptr, arcs) = choices.counted.copy(), choices.timelines
    for hub in np.flatnonzero(choices.graph.degrees > _BUSIEST):
        late = arcs[indptr[hub] + _BUSIEST : indptr[hub + 1], 1]
        usable[late[choices.links[late, 0] == hub]] = False
    return np.flatnonzero(usable)


def _running_totals(
    choices: Choices, rows: Int64s, nodes: Int64s, pair_causes: Sequence[PairCause] | None
) -> tuple[Int64s, Floats]:
    """Give the choices among the first 1, 2, ... of all the `nodes`, and the work to fit them."""
    probes, each = rows[even_rows(len(rows), _PROBES)], 0.0
    if pair_causes is not None and len(probes):
        pairs, steps = replay.pair_counts(choices, probes, everyone=bool(pair_causes))
        each = (pairs + _STEP_WORK * steps) / len(probes)
    gains = np.bincount(choices.links[rows, 1], minlength=len(choices.born))[nodes].cumsum()
    count, degrees = np.arange(1, len(nodes) + 1), choices.graph.degrees[nodes].cumsum()
    return gains, gains * each * count / len(nodes) + _NODE_WORK * count + _LINK_WORK * degrees


def _age_classes(aged: Floats, oldest: float) -> Floats:
    # The first cut is a little above the youngest age, so that no cut falls on a whole number.
    youngest = np.quantile(aged, _RAREST) * _AGE_RATIO**0.5
    span = np.log(max(oldest, aged.max()) / youngest)
    step = max(np.log(_AGE_RATIO), span / _MOST_AGES)
    return youngest * np.exp(np.arange(0, max(span, step), step))


def _basis(
    spells: replay.Spells, chosen: Int32s, ages: Floats, aged: Floats, reach: Floats, near: Bools
) -> Basis:
    offered = np.bincount(spells.degree, spells.stop - spells.start).cumsum()
    least = int(offered.searchsorted(_RAREST * offered[-1]))
    # A class stands for the mean age of its targets, which is exact where times are whole years.
    classes, half = spells.age_class[chosen], np.log(_AGE_RATIO) / 2
    middles = np.append(np.log(ages) - half, np.log(ages[-1]) + half)
    counts = np.bincount(classes, minlength=len(middles))
    sums = np.bincount(classes, np.log(aged), len(middles))
    log_age = np.where(counts > 0, sums / np.maximum(counts, 1), middles)
    log_age -= log_age[classes].mean()
    bends = np.maximum(log_age[:, None] - np.quantile(log_age[classes], _KNOTS), 0)
    curve = np.column_stack([-log_age, bends, np.exp(log_age - log_age[classes].max())])
    memories = np.eye(len(replay.MEMORIES))
    memories[:, 0] = 1 / len(memories)
    recency = memories @ _apart_from_first(np.log1p(spells.recent[chosen]) @ memories)
    traits = np.column_stack([np.log1p(spells.degree[chosen]), curve[classes, 0], reach])
    closing = (traits[near] if near.any() else traits).mean(axis=0)
    return Basis(least, ages, curve @ _apart_from_first(curve[classes]), recency, closing)


def _apart_from_first(chosen: Floats) -> Floats:
    """Give the matrix that takes the first column's trend out of the others, over `chosen` rows.

    The first coefficient is then the least-squares slope of the whole curve, whatever its shape.
    """
    mix, centred = np.eye(chosen.shape[1]), chosen - chosen.mean(axis=0)
    if (spread := centred[:, 0] @ centred[:, 0]) > 1e-9:
        mix[0, 1:] = -(centred[:, 0] @ centred[:, 1:]) / spread
    return mix
