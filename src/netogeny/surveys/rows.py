"""One network as one row of a survey."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from netogeny.atlas.classification import placed
from netogeny.atlas.collection import as_atlas
from netogeny.atlas.traits import copies_needed
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph
from netogeny.core.parallel import named_stream
from netogeny.core.significance import standing
from netogeny.ingredients.explanation import explain
from netogeny.measures.projection import with_sides
from netogeny.measures.registry import evaluate
from netogeny.models.static.configuration import Configuration
from netogeny.nulls.degree_nulls import ENOUGH_TO_RANK, measure_nulls, null_count
from netogeny.nulls.small_world import small_world_of
from netogeny.structure.groups.community_test import judge_communities
from netogeny.structure.groups.partition import own_communities, own_modularity
from netogeny.tails.analysis import scale_free

Row = dict[str, Any]

FIXED_BY_DEGREES = ("nodes", "edges", "mean_degree", "density", "max_degree", "degree_sd")
AGAINST_NULL = (
    *("giant_nodes", "transitivity", "average_clustering", "assortativity", "max_core"),
    *("mean_distance", "modularity"),
)
"""The measures that are also taken on rewired copies. A basic survey leaves out the last."""
VERDICTS = ("tail", "small_world", "communities", "kind", "needed", "possible")

# Distances are exact up to this many nodes, and beyond it are sampled to about 1%.
_SOURCES = 512


def survey_row(given: Graph, seed: int, samples: int | None, basic: bool) -> Row:
    """Measure a network against its nulls and, unless `basic`, add its verdicts and traits."""
    given = with_sides(given)
    graph, names = given.simple, AGAINST_NULL[: -1 if basic else None]

    def measured(graph: Graph, rng: np.random.Generator) -> dict[str, float]:
        values = evaluate(graph, AGAINST_NULL[:-1], sources=_SOURCES, rng=rng)
        return values if basic else values | {"modularity": own_modularity(graph)}

    if not graph.n_edges:
        raise NotApplicableError("it has no edges")
    row: Row = evaluate(graph, FIXED_BY_DEGREES) | measured(graph, named_stream(seed, "measures"))
    null = Configuration.fit(graph)
    row["samples"] = samples = samples or min(null_count(null, None), ENOUGH_TO_RANK)
    rng = named_stream(seed, "nulls")
    kept = [null.sample(rng=rng) for _ in range(0 if basic else copies_needed(graph))]
    nulls = measure_nulls(null, measured, samples, rng, None, kept)
    places = {name: standing(row[name], [one[name] for one in nulls]) for name in names}
    for name, place in places.items():
        row |= {f"{name}_null": place.mean, f"{name}_z": place.z}
    if basic:
        return row

    def world(rng: np.random.Generator) -> Row:
        clustering, distance = (vars(places[m]) for m in ("average_clustering", "mean_distance"))
        return {"small_world": small_world_of(null, clustering, distance).verdict}

    def groups(rng: np.random.Generator) -> Row:
        partition, scores = own_communities(graph), [one["modularity"] for one in nulls]
        found = judge_communities(graph, partition, scores, null=null, rng=rng)
        return {"communities": found.verdict}

    def kind(rng: np.random.Generator) -> Row:
        found = placed(graph, as_atlas(None), rng, nulls=kept)
        name, chance = found.table.row(0) if found.kinds else ("unlike any", math.nan)
        return {"kind": name, "kind_chance": chance, "traits": found.traits.tolist()}

    def recipe(rng: np.random.Generator) -> Row:
        found = explain(given, budget=0, rng=rng)
        return {"needed": " ".join(found.needed), "possible": " ".join(found.possible)}

    def tail(rng: np.random.Generator) -> Row:
        return {"tail": scale_free(graph, rng=rng).verdict}

    parts: list[Callable[[np.random.Generator], Row]] = [tail, world, groups, kind, recipe]
    for part in parts:
        with suppress(NotApplicableError):  # Its cells stay empty.
            row |= part(named_stream(seed, part.__name__))
    return row
