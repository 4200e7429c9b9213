"""Fit the recipe to a network, and say which of its ingredients the network needs."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from netogeny.core.checks import Number, Whole
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.limits import require_graph_fits
from netogeny.core.parallel import replicate, serial_blas
from netogeny.core.phrases import counted, percent
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.types import Floats, GraphLike, Seed
from netogeny.ingredients import sentences
from netogeny.ingredients.evidence import (
    allowed_box,
    known_facts,
    returned_links,
    shown_by_history,
    weigh,
)
from netogeny.ingredients.extrapolation import Estimate, extrapolate
from netogeny.ingredients.features import features
from netogeny.ingredients.fitting import fit
from netogeny.ingredients.search import Search
from netogeny.ingredients.space import INGREDIENTS, recipe_at, size_inputs
from netogeny.ingredients.surrogate import Surrogate
from netogeny.ingredients.tables import feature_table, gaps_of, ingredient_table, verdicts_of
from netogeny.io.convert import as_graph
from netogeny.measures.connectivity import largest_component
from netogeny.measures.degrees import density
from netogeny.measures.projection import with_sides
from netogeny.models.recipe.model import Recipe
from netogeny.structure.giant import part_examined
from netogeny.structure.groups.partition import own_communities

if TYPE_CHECKING:
    import polars as pl

# The limits of the simulations that the neural networks were trained on.
_FEWEST_NODES, _DENSEST = 20, 0.8
# One simulation costs its nodes and edges, and this much more whatever its size.
_OVERHEAD = 2000
# The default is this many simulations up to this cost of one. Beyond it their number falls as the
# root of the cost: about 5 seconds for 10^4 edges and a minute for 10^6, on two cores.
_SIMULATIONS, _SMALL = 400, 12_000
# A larger budget would take days, and is taken for a slip.
_MOST_WORK = 1e11
# The network itself is measured up to this many times, at up to this cost in all.
_LOOKS, _LOOKING = 8, 400_000
# A network is outside the family if the emulator's best misfit is above this and the fitted recipe
# misses at least this many main features. Real networks that were tuned on stay under 20.
_OUTSIDE_MISFIT, _OUTSIDE_MISSES = 40, 3

BRIEF_BUDGET = 700_000
"""A `budget` for a quick answer, with the same verdicts and a rougher fit."""


@dataclass(frozen=True)
class Explanation(Result):
    """The ingredients that a network needs, and the recipe that was fitted to it.

    Attributes
    ----------
    finding, method : str
        The answer in a few sentences, and how it was reached.
    needed, possible, absent : tuple of str
        The ingredients by verdict. Those needed come in order of how much worse the fit is
        without them. All three are empty if the network is not `within_family`.
    either : tuple of tuple of str
        Pairs of possible ingredients of which at least one is needed.
    within_family : bool
        Whether the recipe can make anything like the network.
    model : Recipe
        The fitted recipe, for the largest component. It holds none of the network's data.
    table : polars.DataFrame
        For each `ingredient`: its `verdict`, its `chance`, the `strength` of its `parameter` in
        the recipe, the range from `low` to `high` among recipes that fit about as well, and the
        `worsening` of the misfit without it, where that was tried.
    features : polars.DataFrame
        For each `feature`: the `observed` value, the median in the `recipe`'s samples, their
        range from `low` to `high`, and whether it is `reproduced`.
    gaps : dict of str to numpy.ndarray
        By how many tolerances each feature is too high or too low, in the recipe and when each
        needed ingredient is taken out of it and the rest are refitted.
    gaps_simulated : bool
        Whether the budget paid for simulating the latter. If not, the emulator predicted them.
    alternatives : tuple of Recipe
        Recipes that fit about as well as `model`.
    graph : Graph
        The largest component, which is what was explained.

    See Also
    --------
    explain : Make an explanation.

    Examples
    --------
    >>> explain(Recipe(300, 6).sample(rng=1), budget=0, rng=1).within_family
    True
    """

    view = "explanation"

    finding: str
    method: str
    needed: tuple[str, ...]
    possible: tuple[str, ...]
    absent: tuple[str, ...]
    either: tuple[tuple[str, ...], ...]
    within_family: bool
    model: Recipe
    table: "pl.DataFrame"
    features: "pl.DataFrame"
    gaps: dict[str, Floats]
    gaps_simulated: bool
    alternatives: tuple[Recipe, ...] = field(repr=False)
    graph: Graph = field(repr=False)

    def estimate(self, measure: str, *, nodes: int = 10_000, rng: Seed = None) -> Estimate:
        """Estimate a measure that is too costly to take on the network, from small samples.

        Parameters
        ----------
        measure : str
            A registered measure, such as "diameter" or "max_core".
        nodes : int, default 10,000
            The size of the largest samples. The trend with size is carried on from there.
        rng : int or numpy.random.Generator, optional
            The seed, or the generator, of the samples.

        Returns
        -------
        Estimate
            The `value` for the largest component, with an error bar from `low` to `high`.

        See Also
        --------
        netogeny.measure : Take measures of the network itself.

        Examples
        --------
        >>> found = explain(Recipe(300, 6).sample(rng=1), budget=0, rng=1)
        >>> guess = found.estimate("mean_distance", rng=1)
        >>> guess.low < 3.3 < guess.high
        True
        """
        nodes = Whole(200)("nodes", nodes)
        if not self.within_family:
            raise NotApplicableError("the recipe cannot make a network like this one")
        return extrapolate(self.alternatives, measure, nodes, as_generator(rng))


@serial_blas()
def explain(graph: GraphLike, *, budget: float | None = None, rng: Seed = None) -> Explanation:
    """Say which ingredients could have made a network, and fit a recipe that imitates it.

    The ingredients are those of `Recipe`: preference, saturation, fitness, ageing, nearness,
    groups, closure, teams, copying, sides and, in a directed network, reciprocity. Each is found
    needed, possible or absent. The largest component is explained, with its times, direction and
    sides if it has them, and without weights.

    Parameters
    ----------
    graph : graph-like
        A network whose largest component has at least 20 nodes and a density of at most 0.8.
    budget : float, optional
        The most work to do, in nodes plus edges simulated, with 2,000 more for each simulation.
        One is always made. The default pays for 400, and fewer above 10,000 nodes plus edges.
        The budget sets how closely the recipe fits. The chances do not depend on it.
    rng : int or numpy.random.Generator, optional
        The seed, or the generator, of the fit.

    Returns
    -------
    Explanation
        The ingredients that are `needed` and `possible`, and the fitted `model`.

    Raises
    ------
    NotApplicableError
        If the largest component is too small or too dense.

    See Also
    --------
    Recipe : The model that is fitted.
    netogeny.identify : Test the classic models one by one.
    netogeny.attachment_kernel : Fit the causes of growth to a history.

    References
    ----------
    .. [1] K. Cranmer, J. Brehmer and G. Louppe, PNAS 117, 30055-30062 (2020).

    Examples
    --------
    >>> import networkx as nx
    >>> found = explain(nx.barabasi_albert_graph(1000, 3, seed=1), budget=1e5, rng=1)
    >>> found.needed
    ('preference',)
    >>> replace(found.model, n=10_000).sample(rng=2).n_nodes
    10000
    """
    graph, rng = as_graph(graph), as_generator(rng)
    budget = None if budget is None else Number(0, _MOST_WORK)("budget", budget)
    giant = _explicable_part(graph)
    n, edges = giant.n_nodes, giant.n_edges
    cost = n + edges + _OVERHEAD
    default = _SIMULATIONS * min(1, math.sqrt(_SMALL / cost))
    simulations = max(1, int(default if budget is None else budget / cost))

    # The verdicts draw from a stream of their own, so they do not depend on the user's seed.
    fixed = np.random.default_rng(0)
    count = min(max(_LOOKING // cost, 1), _LOOKS)
    shared = own_communities(giant) if count == 1 else None
    looks = np.array(replicate(lambda stream: features(giant, stream, shared), count, fixed))
    surrogate = Surrogate(looks.mean(axis=0), size_inputs(n, edges), np.zeros(len(INGREDIENTS)))
    history = shown_by_history(graph)
    facts = known_facts(graph, giant, history)
    evidence = weigh(Search(surrogate, n, edges, fixed), giant, looks, facts, history)
    box = allowed_box(giant, facts)
    fitted = fit(Search(surrogate, n, edges, rng), box, evidence, simulations)

    verdicts, returned = verdicts_of(evidence, fitted), None
    if graph.directed:
        returned, verdicts["reciprocity"] = returned_links(graph, history)
    model, *alternatives = (
        replace(recipe_at(point, n, edges), reciprocity=returned)
        for point in (fitted.point, *fitted.alternatives)
    )
    checked = feature_table(surrogate.observed, fitted.samples)
    missed = checked.filter(~checked["reproduced"])["feature"].to_list()
    within = evidence.misfit <= _OUTSIDE_MISFIT or len(missed) < _OUTSIDE_MISSES
    if not within:
        verdicts, fitted = {}, fitted._replace(without={})
    needed, possible, absent = (
        tuple(name for name in verdicts if verdicts[name] == verdict)
        for verdict in ("needed", "possible", "absent")
    )
    either = tuple(names for names in fitted.without if len(names) > 1)
    chances = {name: evidence.chances.get((name,), 0) for name in possible}
    shown = [name for name in possible if history.get(name)]
    subject = part_examined(giant, graph.simple) or "This network"
    answer = sentences.finding(subject, needed, either, chances, shown, absent, missed)
    return Explanation(
        finding=answer if within else sentences.outside(subject, missed),
        method=sentences.method(simulations, evidence.sure, n / graph.n_nodes, bool(history)),
        needed=needed,
        possible=possible,
        absent=absent,
        either=either,
        within_family=within,
        model=model,
        table=ingredient_table(verdicts, evidence, fitted, [model, *alternatives]),
        features=checked,
        gaps=gaps_of(surrogate.observed, fitted),
        gaps_simulated=fitted.simulated,
        alternatives=tuple(alternatives),
        graph=giant,
    )


def _explicable_part(graph: Graph) -> Graph:
    """Give the largest component of the simple graph, with its sides if it plainly has two."""
    giant = with_sides(largest_component(graph.simple))
    if giant.n_nodes < _FEWEST_NODES:
        raise NotApplicableError(
            f"explain needs a component of at least {_FEWEST_NODES} nodes; the largest has "
            f"{counted(giant.n_nodes, 'node')}"
        )
    if density(giant) > _DENSEST:
        raise NotApplicableError(
            f"{percent(density(giant))} of all pairs in the largest component are linked, which "
            f"leaves too little structure to explain; the limit is {_DENSEST:.0%}"
        )
    require_graph_fits(4 * giant.n_nodes, 4 * giant.n_edges, "fitting a recipe to the network")
    return giant
