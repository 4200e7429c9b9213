"""A network's measures against those of graphs drawn from fitted models."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from netogeny.core.checks import FLAG
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.limits import graph_bytes
from netogeny.core.phrases import counted, listed
from netogeny.core.seeds import as_generator
from netogeny.core.significance import LEVEL, Standing, standing, student_tail
from netogeny.core.types import GraphLike, Seed
from netogeny.measures.node_values import NodeValues
from netogeny.measures.paths.search import SEARCH_BYTES
from netogeny.measures.projection import with_sides
from netogeny.measures.registry import evaluate, measure_named
from netogeny.measures.summary import DISTANCE_WORK
from netogeny.measures.weighted_adjacency import Meaning, edge_weights, weighted_simple
from netogeny.models.base import Model
from netogeny.models.registry import as_candidate
from netogeny.models.rewiring.constraints import Keep, checked_keep
from netogeny.models.rewiring.edge_values import shuffled_attributes
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.comparison_cost import DISTANCES, Cost, source_count
from netogeny.nulls.comparison_result import Comparison
from netogeny.nulls.degree_nulls import ENOUGH_FOR_TWO_SIDES, NORMAL_EDGES, STUDENT_LEVEL
from netogeny.nulls.ladder import rungs_above
from netogeny.nulls.runs import SAMPLES, run_on
from netogeny.nulls.trials import prepared

# A family to fit, by class or name, or a model to use as it is, by instance or spec.
Candidate: TypeAlias = type[Model] | Model | str

# Size and density alone, every node's degree, and growth with preference.
DEFAULT_MODELS = ("er", "configuration", "ba")
# The measures that are taken by default: the usual ones, those added where direction is kept, and
# those that replace the usual ones where weights are asked for.
_CLUSTERING = ("transitivity", "average_clustering")
_DEFAULT_MEASURES = (
    *_CLUSTERING,
    *("assortativity", "mean_distance", "diameter", "giant_nodes"),
    *("max_core", "max_degree", "degree_sd"),
)
_DIRECTED_MEASURES = ("reciprocity", "strong_giant_nodes", "assortativity_out_in")
_WEIGHTED_MEASURES = (
    "strength_gini",
    "strength_exponent",
    "disparity",
    "weighted_clustering",
    "modularity",
)
# An unweighted measure nearer to 0 than this is what rounding has left of a sum that cancels.
_ROUNDING = 1e-12
# Why a measure can have no value on a network.
_UNDEFINED_WHEN = {
    "assortativity": "the degrees at the ends of its edges do not vary",
    "transitivity": "no node has two neighbours",
    "mean_distance": "no two nodes are joined",
    "modularity": "it has no edges",
    "reciprocity": "it has no edges",
    "disparity": "no node has two neighbours",
    "balance": "it has no triangles",
    "strength_exponent": "its degrees do not vary",
}


def compare(
    graph: GraphLike,
    models: Sequence[Candidate] | None = None,
    *,
    measures: Sequence[str] | None = None,
    keep: Keep = (),
    weight: str | None = None,
    length: str | None = None,
    directed: bool = False,
    groups: NodeValues | None = None,
    samples: int | None = None,
    rng: Seed = None,
    executor: Executor | None = None,
) -> Comparison:
    """Hold the measures of a network against random graphs from each model.

    Every random graph has the network's edge attributes, shuffled over its edges unless strengths
    are kept. Direction is kept if a measure, a model or an option asks for it.

    Parameters
    ----------
    graph : GraphLike
        The network.
    models : sequence of Model, type or str, optional
        Families to fit (``ng.ErdosRenyi`` or ``"er"``) and models to use as they are
        (``ng.ErdosRenyi(100, c=4)`` or ``"er:n=100,c=4"``). The default is "er", "configuration"
        and "ba", or only "configuration" with `keep`, weights or direction.
    measures : sequence of str, optional
        Names of registered measures. The default covers clustering, mixing, distance and degrees,
        and direction if it is kept. With `weight` it is measures of strength, or of balance.
    keep : str or sequence of str, optional
        Rungs of the ladder of nulls to add, as in `rewire`. Each keeps the lower ones too, in the
        order "mutual", "strengths", "mixing", "triangles", "groups". "mutual" keeps direction.
    weight : str, optional
        The edge attribute that gives the strength of a tie, for every measure but distances.
    length : str, optional
        The edge attribute that gives the length of an edge, for distances.
    directed : bool, default False
        Whether to keep direction, give every measure the directed graph, and add the rung "mutual".
    groups : str, array_like or mapping, optional
        The groups that the rung "groups" keeps. By default they are communities.
    samples : int, optional
        Graphs to draw from each model. The default is 199, or as few as 4 on millions of edges,
        so that the whole takes about a minute at most.
    rng : int or numpy.random.Generator, optional
        The source of randomness.
    executor : concurrent.futures.Executor, optional
        Where to draw the graphs, in place of the local threads.

    Returns
    -------
    Comparison
        A row for each measure and model, and the rung that explains each measure.

    Raises
    ------
    NotApplicableError
        If the network has no nodes, or lacks the direction or weights that a measure needs.

    See Also
    --------
    rewire : Draw one graph from a rung of the ladder.
    register_measure : Add a measure of your own.
    compare_models, compare_networks : Compare two models, or two networks.

    References
    ----------
    .. [1] C. Orsini and others, Quantifying randomness in real networks, Nature Communications 6,
       8627 (2015).

    Examples
    --------
    >>> import netogeny as ng
    >>> g = ng.example("les-miserables")
    >>> found = compare(g, [ng.Configuration], samples=99, rng=1)
    >>> found.row("transitivity", "configuration")["p_upper"]
    0.01
    >>> compare(g, keep=["mixing", "triangles"], samples=39, rng=1).explained_by["transitivity"]
    'triangles'
    """
    given, rng = with_sides(graph), as_generator(rng)
    candidates = [models] if isinstance(models, str | type | Model) else models
    if candidates is not None and not (candidates := list(candidates)):
        raise ValueError("models must name at least one model")
    names = None if measures is None else _names(measures)
    samples = None if samples is None else SAMPLES("samples", samples)
    prepared(given)
    if FLAG("directed", directed) and not given.directed:
        raise NotApplicableError("the network is undirected; read it as directed (--directed)")

    words = [keep] if isinstance(keep, str) else list(keep or ())
    if "strengths" in words and names is None:
        weight = weight or "weight"
    starts = [model.start for model in candidates or () if isinstance(model, Configuration)]
    directed = directed or any(start is not None and start.directed for start in starts)
    taking = _Taking(weight, length, directed)
    taking.check(given, names or ())
    wanted = directed or "mutual" in words or any(measure_named(n).directed for n in names or ())
    graph = _simple(given, names or (), taking, "strengths" in words, wanted)
    keep = checked_keep(words or ["mutual"] * (directed and not candidates), graph)
    if groups is not None and "groups" not in keep:
        raise ValueError("groups goes only with keep='groups'")
    if candidates is None:
        candidates = (
            ["configuration"] if keep or weight or length or graph.directed else DEFAULT_MODELS
        )

    observing, fitting = rng.spawn(2)
    fitted = fit_models(graph, candidates, fitting) | rungs_above(graph, keep, weight, groups)
    observe = partial(taking.take, work=DISTANCE_WORK, graph=graph, rng=observing)
    return compare_fitted(graph, observe, fitted, names, samples, rng, executor, taking=taking)


@dataclass(frozen=True)
class _Taking:
    """How measures are taken, on the network and on every sample alike.

    Unless `directed`, a measure that declares neither direction nor weights gets the undirected
    graph. A sample with no edge attributes is dealt those of `source`.
    """

    weight: str | None = None
    length: str | None = None
    directed: bool = False
    source: Graph | None = None

    def attribute(self, name: str) -> str | None:
        """Name the edge attribute that a measure reads, if any."""
        return measure_named(name).weight_used(self.length if name in DISTANCES else self.weight)

    def check(self, graph: Graph, names: Sequence[str]) -> None:
        """Refuse measures that the network cannot give, or that leave a weight's meaning open."""
        if self.weight and not self.length and names and set(names) <= set(DISTANCES):
            raise ValueError(
                f"distances do not use weight; if {self.weight!r} is a length, pass it as length"
            )
        for name in names:
            if lack := measure_named(name).missing_from(graph, self.attribute(name)):
                raise NotApplicableError(lack)

    def routed(self, names: Sequence[str]) -> bool:
        """Whether any of these measures searches by lengths or along arcs."""
        searching = (name for name in names if name in DISTANCES)
        return any(self.length or measure_named(name).directed for name in searching)

    def take(
        self, names: list[str], work: float, graph: Graph, rng: np.random.Generator
    ) -> dict[str, float]:
        """Take the named measures, spending about `work` on a mean distance."""
        if self.source is not None and not graph.edge_attributes:
            dealt = shuffled_attributes(self.source, graph.n_edges, rng.spawn(1)[0])
            graph = graph.with_attributes(edges=dealt)
        sampled = any("sources" in measure_named(name).options for name in names)
        sources = source_count(graph, work, self.routed(names)) if sampled else None
        values = {}
        for name in names:
            weighted = (attribute := self.attribute(name)) is not None
            whole = self.directed or measure_named(name).directed or weighted or not graph.directed
            seen = graph if whole else graph.simple
            value = evaluate(seen, [name], sources=sources, weight=attribute, rng=rng)[name]
            values[name] = 0.0 if abs(value) < _ROUNDING and not weighted else value
        return values


def compare_fitted(
    graph: Graph,
    observe: Callable[[list[str]], Mapping[str, float]],
    models: Mapping[str, Model],
    names: list[str] | None,
    samples: int | None,
    rng: np.random.Generator,
    executor: Executor | None = None,
    *,
    brief: bool = False,
    taking: _Taking = _Taking(),
) -> Comparison:
    """Hold the measures that `observe` gives by name against models that are already fitted.

    If `brief`, the default is half the work, and a tenth once there are samples enough to rank.
    """
    import polars as pl

    if names is None and taking.weight is not None:
        signed = (edge_weights(graph, taking.weight, "signed") < 0).any()
        usual: tuple[str, ...] = ("balance",) if signed else _WEIGHTED_MEASURES
        usual += ("mean_distance",) * (taking.length is not None)
        names = _default_measures(graph, models, usual, dear=False)
    cost = Cost(graph, models.values(), names, taking.routed(names or _DEFAULT_MEASURES))
    names = names or _default_measures(graph, models, _DEFAULT_MEASURES, dear=cost.dear)
    observed, normal = observe(names), graph.n_edges >= NORMAL_EDGES
    samples = samples or cost.samples(names, brief)
    rows, notes = [], []
    columns: dict[str, list[Any]] = {name: [] for name in ("model", *names)}
    for label, model in models.items():
        rewires = isinstance(model, Configuration) and model.start is not None
        has_own = rewires and vars(model)["start"].edge_attributes
        source = None if has_own or not graph.edge_attributes else graph
        task = partial(replace(taking, source=source).take, names, cost.work_a_sample(model))
        memory = 2 * graph_bytes(model.n_nodes, model.expected_edges) + SEARCH_BYTES * model.n_nodes
        drawn = run_on([model] * samples, task, rng.spawn(samples), executor, model.title, memory)
        columns["model"] += [label] * samples
        theory = model.theory
        for name in names:
            columns[name] += (values := [one[name] for one in drawn])
            place = standing(observed[name], values)
            weighted = taking.attribute(name) is not None
            value, caveat = (math.nan, None) if weighted else theory.predict(name)
            verdict = _verdict(place, normal)
            reason = _reason(name, place) if verdict == "undefined" else None
            row = {"measure": name, "model": label, **vars(place), "verdict": verdict}
            rows.append(row | {"theory": float(value), "caveat": caveat, "reason": reason})
        notes.append(model.misfit(graph))
        if isinstance(model, Configuration) and model.method == "uniform":
            notes.append(model.mixing().sentence)
    notes += _notes(graph, names, taking, samples, normal)
    rows.sort(key=lambda row: names.index(str(row["measure"])))
    return Comparison(
        table=pl.DataFrame(rows, schema_overrides={"caveat": pl.String, "reason": pl.String}),
        models=dict(models),
        samples=samples,
        sampled_distances=cost.dear and any("sources" in measure_named(n).options for n in names),
        notes=tuple(dict.fromkeys(filter(None, notes))),
        simulated=pl.DataFrame(columns),
        weight=taking.weight,
        length=taking.length,
    )


def fit_models(
    graph: Graph, candidates: Sequence[Candidate], rng: np.random.Generator
) -> dict[str, Model]:
    """Fit the families among `candidates`, and label each model by its name, or else its spec.

    Only the configuration model is fitted with the graph's direction.
    """
    models = [
        c if isinstance(c, Model) else c.fit(graph if c is Configuration else graph.simple, rng=rng)
        for c in map(as_candidate, candidates)
    ]
    names = Counter(model.name for model in models)
    labelled: dict[str, Model] = {}
    for position, model in enumerate(models, 1):
        label = model.name if names[model.name] == 1 else model.spec
        labelled[f"{label} ({position})" if label in labelled else label] = model
    return labelled


def _names(measures: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys([measures] if isinstance(measures, str) else measures))
    if not [measure_named(name) for name in names]:
        raise ValueError("measures must name at least one measure")
    return names


def _simple(
    graph: Graph, names: Sequence[str], taking: _Taking, strengths: bool, directed: bool
) -> Graph:
    """Simplify the network, merging the weights that are used as their measures would."""
    kept = taking.weight or ("weight" if strengths else None)
    simple = graph.simplified(directed=directed) if directed else graph.simple
    for attribute in sorted(filter(None, {kept, taking.length, *map(taking.attribute, names)})):
        meaning: Meaning = "length" if attribute == taking.length else "signed"
        merged = weighted_simple(graph, attribute, meaning, directed=directed)
        simple = simple.with_attributes(edges={attribute: merged.edge_attributes[attribute]})
    return simple


def _default_measures(
    graph: Graph, models: Mapping[str, Model], usual: Sequence[str], *, dear: bool
) -> list[str]:
    """Choose the measures that say something of this graph and these models, and are affordable."""
    kept = {word for model in models.values() for word in getattr(model, "keep", ())}
    added = ("modularity",) * ("groups" in kept) + _DIRECTED_MEASURES * graph.directed
    skipped = ["diameter"] if dear else []
    if graph.sides is not None:
        skipped += [*_CLUSTERING, "weighted_clustering"]
    return [name for name in dict.fromkeys([*usual, *added]) if name not in skipped]


def _verdict(place: Standing, normal: bool) -> str:
    if math.isnan(place.p_value):
        return "undefined"
    if place.sd == 0 and place.p_value == 1:
        return "fixed"
    departs = place.p_value <= LEVEL
    if not departs and min(place.p_lower, place.p_upper) == 1 / (place.samples + 1):
        if not normal or place.samples < 3:
            return "undefined"
        chance = 0 if place.sd == 0 else 2 * student_tail(abs(place.z), place.samples)
        departs = bool(chance <= STUDENT_LEVEL)
    return "typical" if not departs else "higher" if place.p_upper < place.p_lower else "lower"


def _reason(name: str, place: Standing) -> str:
    """Say why a row has no verdict."""
    if math.isnan(place.observed):  # The directed assortativities go by their first word.
        because = _UNDEFINED_WHEN.get(name.partition("_")[0], _UNDEFINED_WHEN.get(name))
        return "the network has no value" + (f", as {because}" if because else " for it")
    if not place.samples:
        because = " (it takes directed graphs)" if measure_named(name).directed else ""
        return f"no sample of the model has a value{because}"
    beyond = f"the network lies beyond {counted(place.samples, 'sample')}"
    return f"{beyond}, but a test takes {ENOUGH_FOR_TWO_SIDES}"


def _notes(
    graph: Graph, names: list[str], taking: _Taking, samples: int, normal: bool
) -> list[str]:
    notes = []
    used = {name: taking.attribute(name) for name in names}
    for attribute in dict.fromkeys(filter(None, used.values())):
        titles = listed([measure_named(name).title for name in names if used[name] == attribute])
        notes.append(
            f"The edge attribute {attribute!r} is used in the {titles}. Its values are shuffled "
            "over the edges of each random graph, unless that keeps strengths or is a projection."
        )
    if graph.sides is not None:
        notes.append("The network is bipartite. The configuration model keeps its sides.")
    if samples < ENOUGH_FOR_TWO_SIDES:
        notes.append(
            f"With {counted(samples, 'sample')} the range is that of all of them, and no p-value "
            f"can be below {min(1, 2 / (samples + 1)):.2g}"
            + ("; verdicts rest on the z-scores." if normal else ".")
        )
    return notes
