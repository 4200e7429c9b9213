"""The recipe's corners against the laws of the classic models, and what holds of every sample."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import comb, prod

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from laws import assert_follows

import netogeny as ng
from netogeny.core.errors import NotApplicableError
from netogeny.models.recipe.model import Recipe
from netogeny.models.recipe.places import X_BITS, draw_between, draw_near, empty_heap, set_weight

STATIC = {"old_links": 1, "delay": 1, "connected": False}


def draws(model, count):
    rng = np.random.default_rng(2027)
    return (model.sample(rng=rng) for _ in range(count))


@pytest.mark.parametrize(("preference", "ageing"), [(0, 0), (1, 0), (2, 0), (-2, 0), (1, 2)])
def test_a_growing_tree_follows_its_exact_law(preference, ageing):
    def chance(targets):
        degree, chances = [1, 1], []
        for target in targets:
            weights = [Fraction(k) ** preference * (v + 1) ** ageing for v, k in enumerate(degree)]
            chances.append(weights[target] / sum(weights))
            degree[target] += 1
            degree.append(1)
        return prod(chances)

    law = {targets: chance(targets) for targets in product(range(2), range(3), range(4))}
    model = Recipe(5, 1.6, preference=preference, ageing=ageing)
    assert_follows(law, (tuple(graph.edges[1:, 1]) for graph in draws(model, 2500)))


def test_the_static_corner_has_the_degrees_of_a_random_graph():
    degrees = Recipe(20_000, 4, **STATIC).sample(rng=1).degrees
    binomial = {
        k: comb(80_000, k) * 20_000.0**-k * (1 - 1 / 20_000) ** (80_000 - k) for k in range(30)
    }
    assert_follows(binomial, degrees.tolist())


@pytest.mark.parametrize(
    ("preference", "law"),
    [(1, lambda k: 24 / (k * (k + 1) * (k + 2))), (0, lambda k: 0.25 * 0.75 ** (k - 3))],
)
def test_growth_has_the_degrees_of_barabasi_and_albert(preference, law):
    seen = Counter(Recipe(50_000, 6, preference=preference).sample(rng=1).degrees.tolist())
    assert [seen[k] / 50_000 for k in range(3, 9)] == pytest.approx(
        [law(k) for k in range(3, 9)], abs=0.005
    )


def test_static_fitness_gives_the_degree_variance_of_chung_and_lu():
    degrees = Recipe(50_000, 8, fitness=0.5, **STATIC).sample(rng=1).degrees
    assert degrees.var() == pytest.approx(8 + 64 * np.expm1(0.25), rel=0.03)


def test_static_groups_are_a_planted_partition():
    graph = Recipe(10_000, 8, groups=0.7, group_size=500, **STATIC).sample(rng=1)
    group = graph.node_attributes["group"]
    by_chance = ((np.bincount(group) / 10_000) ** 2).sum()
    inside = np.mean(group[graph.edges[:, 0]] == group[graph.edges[:, 1]])
    assert inside == pytest.approx(0.7 + 0.3 * by_chance, abs=0.01)


@pytest.mark.parametrize("dimension", [1, 2])
def test_distances_grow_as_the_root_of_the_size_when_all_links_are_near(dimension):
    model = Recipe(1024, 6, nearness=1, outward=1, dimension=dimension)
    small, large = (ng.mean_distance(replace(model, n=n).sample(rng=1)) for n in (1024, 4096))
    assert large / small == pytest.approx(4 ** (1 / dimension), rel=0.12)


@pytest.mark.parametrize(
    ("ingredient", "measure"),
    [
        ({"closure": 0.7}, ng.average_clustering),
        ({"teams": 0.7}, ng.transitivity),
        ({"closure": -1}, lambda graph: 1 / (1e-4 + ng.transitivity(graph))),
        ({"copying": 0.7}, lambda graph: ng.motifs(graph)["square"]),
        ({"mixing": 1}, lambda graph: 2 ** (10 * ng.assortativity(graph))),
        ({"activity": 2}, lambda graph: graph.degrees.var()),
        ({"passive": 0.8}, lambda graph: graph.degrees.var()),
    ],
)
def test_an_ingredient_leaves_its_mark(ingredient, measure):
    plain = Recipe(2000, 6, old_links=0.5)
    assert measure(replace(plain, **ingredient).sample(rng=1)) > 1.5 * measure(plain.sample(rng=1))


@pytest.mark.parametrize(("dimension", "level"), list(product([1, 2], range(4))))
def test_a_near_draw_is_by_weight_from_the_cells_that_touch(dimension, level):
    n, home, heap = 100, 37, empty_heap(100)
    weights = np.random.default_rng(1).integers(4, size=n)
    for place, weight in enumerate(weights):
        set_weight(heap, place, float(weight))

    def cell(place):
        bits = [(bit % dimension, place >> bit & 1) for bit in range(7, level - 1, -1)]
        return [int("".join(str(b) for a, b in bits if a == axis), 2) for axis in range(dimension)]

    def swept(draw, total):
        return Counter(draw((i + 0.5) / total) for i in range(total))

    near = [p for p in range(n) if np.abs(np.subtract(cell(p), cell(home))).max() <= 1]
    found = swept(lambda u: draw_near(heap, X_BITS[dimension], home, level, u), weights[near].sum())
    assert found == {p: weights[p] for p in near if weights[p]}
    found = swept(lambda u: draw_between(heap, level, 61, u), weights[level:61].sum())
    assert found == {p: weights[p] for p in range(level, 61) if weights[p]}


CHANCES = "passive nearness reach outward groups copying teams sides old_links delay"


@given(
    n=st.integers(2, 60),
    density=st.floats(0, 1),
    chances=st.fixed_dictionaries({name: st.sampled_from([0, 0.5, 1]) for name in CHANCES.split()}),
    others=st.fixed_dictionaries(
        {
            "preference": st.sampled_from([-12, 0, 3]),
            "ageing": st.sampled_from([0, 20]),
            "activity": st.sampled_from([0, 5]),
            "closure": st.sampled_from([-1, 0, 1]),
            "mixing": st.sampled_from([-1, 0, 1]),
            "group_size": st.sampled_from([2, 50]),
            "team_size": st.sampled_from([3, 100]),
            "connected": st.booleans(),
        }
    ),
)
def test_every_sample_is_simple_and_has_the_size_asked_for(n, density, chances, others):
    edges = round(density * (n // 2 * (n - n // 2) if chances["sides"] == 1 else comb(n, 2)))
    assume(edges >= n - 1)
    graph = Recipe(n, 2 * edges / n, **chances, **others).sample(rng=n)
    assert (graph.n_nodes, graph.n_edges, graph.simple.n_edges) == (n, edges, edges)
    assert (graph.times >= graph.births[graph.edges].max(axis=1)).all()
    assert (graph.sides is not None) == (chances["sides"] == 1)
    assert not others["connected"] or ng.components(graph).max() == 0


def test_links_are_returned_with_the_chance_given():
    graph = Recipe(5000, 6, reciprocity=0.25).sample(rng=1)
    assert graph.simple.n_edges == 15_000
    assert ng.reciprocity(graph) == pytest.approx(2 * 0.25 / 1.25, abs=0.015)


def test_a_spec_makes_the_same_recipe_and_it_evolves():
    model = Recipe(300, 5, nearness=0.9, dimension=1, old_links=0.5, reciprocity=0.0)
    assert ng.parse_model(model.spec) == model
    assert ng.evolve(model.sample(rng=1)).table["nodes"][-1] == 300


def test_what_cannot_be_made_is_refused():
    with pytest.raises(ValueError, match=r"mean_degree must be from 1\.8 to 5 "):
        Recipe(10, 6, sides=1)
    with pytest.raises(ValueError, match="mean_degree must be from"):
        Recipe(1000, 1.5)
    with pytest.raises(NotApplicableError, match="explain"):
        Recipe.fit([(0, 1), (1, 2)])
