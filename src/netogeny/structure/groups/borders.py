"""Whether communities have sharp borders, or are patches cut from a network of local links.

Members of a true group are interchangeable: a node's group says whom it links to, and its place
within the group says little more. In a lattice, or wherever triangles close, its place says as
much as its group. Both are measured on edges that were hidden while the communities were found
and halved, since any sparse graph has good cuts on the edges that chose them.
"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from netogeny.core.graph import Graph
from netogeny.core.significance import affordable, ratio
from netogeny.core.types import Array, Bools, Floats
from netogeny.measures.connectivity import components
from netogeny.measures.cores import core_numbers
from netogeny.measures.leiden import leiden
from netogeny.measures.weighted_adjacency import without_zeros

Reading = Literal["groups", "local", "inconclusive"]

# Sharpness is 1 for a block model and 0 for a lattice, and the line is drawn halfway.
SHARP = 0.5
# Separate pieces have sharp borders whatever made them, as the clumps of a sparse geometric graph
# do. If none holds most of the edges, groups must be halfway again to a block model.
_SHARP_IN_PIECES = 0.75
# Standard errors by which the line must be cleared: the normal quantile of a one-sided 10%.
_MARGIN = 1.28
# Points that fall at random form clumps, whose borders are sharp. So among geometric graphs of n
# nodes, sharpness has a standard deviation of about the first of these over sqrt(n), and at most
# the second. Groups must clear that too.
_CLUMPING, _MOST_CLUMPING = 1.8, 0.28
# Standard errors by which an assortativity must exceed 0 to count at all (a one-sided 0.5%).
_DETECTED = 2.58
# Tenfold cross-validation, up to three times over, until this many edges have been hidden, which
# leaves an error of about 0.015.
_FOLDS, _REPEATS, _ENOUGH_HIDDEN = 10, 3, 5000
# Components with under this share of the largest one's edges are fragments, and are left out.
_FRAGMENT = 0.1
# Resolutions tried first. Modularity's usual 1 overfits a network of two or three sparse groups.
_COARSE = (0.5, 0.7, 1.0)
# Above this many edges, where each takes a second or more, only the middle one is tried.
_LARGE = 10**6
# Steps of power iteration, and their momentum. A vector need only be smooth, not converged.
_STEPS, _MOMENTUM = 30, 0.1
# Added to each degree, as a share of the mean, so that dangling chains do not capture the
# eigenvector (Qin and Rohe, 2013).
_REGULARISER = 0.1


@dataclass(frozen=True)
class Borders:
    """How well communities, and places within them, predict hidden edges.

    Attributes
    ----------
    reading : {"groups", "local", "inconclusive"}
        On which side of one half the `sharpness` lies, if that is clear.
    sharpness, error : float
        ``1 - by_place / by_group``, and its standard error. NaN if `by_group` may be 0.
    needed : float
        The sharpness that would show groups, given that error and the size of the network.
    by_group, by_place : float
        The assortativity of hidden edges by community, and by half of a community.
    resolution : float
        The resolution at which the communities were found.
    count : int
        How many of them had three nodes or more, in the median fold.
    """

    reading: Reading
    sharpness: float = math.nan
    error: float = math.nan
    needed: float = math.nan
    by_group: float = math.nan
    by_place: float = math.nan
    resolution: float = math.nan
    count: int = 0


class _Links(NamedTuple):
    """The edges under test, by their two ends, with their weights and each node's strength."""

    tails: Array
    heads: Array
    weights: Floats
    strengths: Floats


class _Scale(NamedTuple):
    """Each fold's communities at one resolution, with the shares of hidden edges inside them."""

    resolution: float
    partitions: list[Array]
    inside: float
    expected: float

    @property
    def information(self) -> float:
        """The log-likelihood that a planted partition gains on each hidden edge, in nats."""
        from scipy.special import rel_entr

        if not self.inside > self.expected:
            return 0.0
        return rel_entr([self.inside, 1 - self.inside], [self.expected, 1 - self.expected]).sum()

    @property
    def finer(self) -> float:
        """The next resolution: twice this, or more if Newman's (2016) estimate is more."""
        if not self.expected < self.inside < 1:
            return 2 * self.resolution
        within, between = self.inside / self.expected, (1 - self.inside) / (1 - self.expected)
        return max(2 * self.resolution, (within - between) / math.log(within / between))


class Core(NamedTuple):
    """The part of a network that can show groups, and whether the whole is `in_pieces`."""

    graph: Graph
    weights: Floats | None
    in_pieces: bool


def core_of(graph: Graph, weights: Floats | None = None) -> Core:
    """Give the 2-core of a simple graph without fragments: nothing predicts an edge of a tree."""
    if weights is not None:
        graph, weights = without_zeros(graph, weights)
    piece = components(graph)
    ends = np.bincount(piece, graph.degrees, 1)
    kept = (core_numbers(graph) >= 2) & (ends[piece] >= _FRAGMENT * ends.max())
    if weights is not None:
        weights = weights[kept[graph.edges].all(axis=1)]
    return Core(Graph(graph.n_nodes, graph.edges).subgraph(kept), weights, is_in_pieces(graph))


def examine_borders(core: Core, rng: np.random.Generator) -> Borders:
    """Tell groups from local links.

    Two scales are examined, the coarsest that divides the graph and the one that best predicts
    hidden edges. Groups at either are groups.
    """
    graph, weights, in_pieces = core
    if not graph.n_edges:
        return Borders("local")
    tails, heads = np.ascontiguousarray(graph.edges.T, np.intp)
    each = np.ones(graph.n_edges) if weights is None else weights / weights.max()
    links = _Links(tails, heads, each, _strengths(tails, heads, each, graph.n_nodes))
    hidden = _hidden_edges(graph.n_edges, rng)
    scales = _scales(graph, links, weights is not None, hidden, rng)
    if not scales:
        return Borders("inconclusive")
    best = max(scales, key=lambda scale: scale.information)
    found = _judge(links, hidden, best, in_pieces, rng)
    if found.reading == "groups" or best is scales[0]:
        return found
    coarse = _judge(links, hidden, scales[0], in_pieces, rng)
    return coarse if coarse.reading == "groups" else found


def is_in_pieces(graph: Graph) -> bool:
    """Say whether no component of a simple graph holds more than half of its edges."""
    return bool(np.bincount(components(graph), graph.degrees, 1).max() <= graph.n_edges)


def _hidden_edges(edges: int, rng: np.random.Generator) -> list[Bools]:
    """Mark the edges that each fold hides."""
    folds = affordable(_ENOUGH_HIDDEN, edges / _FOLDS, 1, _FOLDS * _REPEATS)
    deals = [rng.permutation(edges) % _FOLDS for _ in range(0, folds, _FOLDS)]
    return [deal == fold for deal in deals for fold in range(_FOLDS)][:folds]


def _scales(
    graph: Graph, links: _Links, weighted: bool, hidden: list[Bools], rng: np.random.Generator
) -> list[_Scale]:
    """Raise the resolution while that predicts better. Give the scales that predict at all."""
    seen = [graph.with_edges_at(~mask) for mask in hidden]
    rows = [np.flatnonzero(mask) for mask in hidden]
    shares = links.strengths / links.strengths.sum()

    def at(resolution: float) -> _Scale:
        partitions, inside, expected, total = [], 0.0, 0.0, 0.0
        for part, mask, tested in zip(seen, hidden, rows, strict=True):
            group = leiden(part, links.weights[~mask] if weighted else None, resolution, 2, rng)
            weights = links.weights[tested]
            inside += weights[group[links.tails[tested]] == group[links.heads[tested]]].sum()
            expected += weights.sum() * np.square(np.bincount(group, shares)).sum()
            total += weights.sum()
            partitions.append(group)
        return _Scale(float(resolution), partitions, inside / total, min(expected / total, 1))

    scales = [
        at(resolution) for resolution in (_COARSE[1:2] if graph.n_edges > _LARGE else _COARSE)
    ]
    while True:
        scales.append(at(scales[-1].finer))
        if scales[-1].information <= scales[-2].information:
            return [scale for scale in scales if scale.information > 1e-9]


def _judge(
    links: _Links, hidden: list[Bools], scale: _Scale, in_pieces: bool, rng: np.random.Generator
) -> Borders:
    """Halve each community, and compare what halves and communities say of hidden edges."""
    folds = zip(hidden, scale.partitions, strict=True)
    sums = [_agreement(links, mask, group.astype(np.intp), rng) for mask, group in folds]
    inner, outer = np.sum(sums, axis=0)
    by_group = float((scale.inside - scale.expected) / (1 - scale.expected))
    tested = np.concatenate([links.weights[mask] for mask in hidden])
    share = max(scale.inside * (1 - scale.inside), scale.expected * (1 - scale.expected))
    repeats = max(1, len(hidden) / _FOLDS)  # An edge that is hidden again is no new evidence.
    group_error = float(
        math.sqrt(share * repeats * (tested @ tested)) / tested.sum() / (1 - scale.expected)
    )
    by_place, place_error = _assortativity(inner, repeats)
    across, across_error = _assortativity(outer, repeats)
    if across > max(by_place, _DETECTED * across_error):
        by_place, place_error = across, across_error
    sharpness = error = math.nan
    if by_group > _DETECTED * group_error:
        sharpness = 1 - by_place / by_group
        error = math.hypot(place_error, group_error * by_place / by_group) / by_group
    reading: Reading = "inconclusive"
    clumping = min(_CLUMPING / math.sqrt(len(links.strengths)), _MOST_CLUMPING)
    needed = SHARP + _MARGIN * math.hypot(error, clumping)
    if in_pieces:
        needed = max(needed, _SHARP_IN_PIECES + _MARGIN * error)
    if sharpness > needed:
        reading = "groups"
    elif sharpness + _MARGIN * error < SHARP:
        reading = "local"
    count = int(np.median([(np.bincount(group) >= 3).sum() for group in scale.partitions]))
    return Borders(reading, sharpness, error, needed, by_group, by_place, scale.resolution, count)


def _assortativity(sums: Floats, repeats: float) -> tuple[float, float]:
    """Give the agreement beyond chance as a share of the most possible, and its standard error."""
    agreement, expected, total, squares = sums
    most = total - expected
    return ratio(agreement - expected, most), ratio(math.sqrt(repeats * squares), most)


def _agreement(links: _Links, hidden: Bools, group: Array, rng: np.random.Generator) -> Floats:
    """Sum the agreement, chance agreement, weight and squared weight of hidden edges.

    The first row is for those inside communities, and the second for those between them.
    An edge inside a community agrees (+1) if its ends are in one half. An edge between two agrees
    if it joins their halves in the way that most of their visible edges do.
    """
    tails, heads, weights, _ = links
    first, second = group[tails], group[heads]
    inside = first == second
    seen = inside & ~hidden
    half = _halves(tails[seen], heads[seen], weights[seen], group, rng)
    agrees = half[tails] * half[heads]
    within = tails[inside], heads[inside], weights[inside], hidden[inside]
    expected = _chance_agreement(*within, group, half)[first]
    between = ~inside
    low, high = np.minimum(first, second)[between], np.maximum(first, second)[between]
    pair = np.unique(low * len(group) + high, return_inverse=True)[1]
    agrees[between] *= np.sign(np.bincount(pair, (agrees * weights * ~hidden)[between]))[pair]
    expected[between] = 0
    return np.array(
        [
            [(w := weights[rows]) @ agrees[rows], w @ expected[rows], w.sum(), w @ w]
            for rows in (np.flatnonzero(hidden & inside), np.flatnonzero(hidden & between))
        ]
    )


def _halves(
    tails: Array, heads: Array, weights: Floats, group: Array, rng: np.random.Generator
) -> Floats:
    """Give each node -1 or 1, halving each community's edge ends along its Fiedler vector.

    The edges given all lie inside communities, so one power iteration serves them all.
    """
    from scipy.sparse import csr_array

    n = len(group)
    upper = csr_array((weights, (tails, heads)), shape=(n, n))
    matrix, strength = upper + upper.T, _strengths(tails, heads, weights, n)
    volume, size = np.bincount(group, strength), np.bincount(group)
    padded = strength + _REGULARISER * np.where(volume > 0, volume / size, 1)[group]
    share = padded / np.bincount(group, padded)[group]
    vector, last = rng.standard_normal(n), np.zeros(n)
    for _ in range(_STEPS):
        # Half of the vector stays put, or a bipartite community would be split into its sides.
        step = matrix @ vector / padded + vector / 2 - _MOMENTUM * last
        step -= np.bincount(group, step * share)[group]
        vector, last = step, vector
    order = np.lexsort((vector, group))
    middle = np.cumsum(strength[order]) - strength[order] / 2
    half = np.empty(n)
    half[order] = np.where(middle > (np.cumsum(volume) - volume / 2)[group[order]], 1, -1)
    return half


def _chance_agreement(
    tails: Array, heads: Array, weights: Floats, hidden: Bools, group: Array, half: Floats
) -> Floats:
    """Give the mean agreement that each community's hidden edges would have by chance.

    The halving cuts where it sees no edges, and in a dense community the hidden edges are there.
    So hiding is taken as a sample of pairs, made up of the hidden edges and a tenth of the
    unlinked pairs, and each pair counts as the product of its nodes' strengths.
    """
    strength = _strengths(tails, heads, weights, len(group))
    own, count = np.bincount(group, strength**2), group.max() + 1

    def over_sample(value: Floats) -> Floats:
        all_pairs = (np.bincount(group, value) ** 2 - own) / 2
        on_edges = value[tails] * value[heads] * (hidden - 1 / _FOLDS)
        return all_pairs / _FOLDS + np.bincount(group[tails], on_edges, count)

    total = over_sample(strength)
    return np.divide(over_sample(strength * half), total, out=np.zeros(count), where=total > 0)


def _strengths(tails: Array, heads: Array, weights: Floats, n: int) -> Array:
    return np.bincount(tails, weights, n) + np.bincount(heads, weights, n)
