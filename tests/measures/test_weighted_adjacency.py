import numpy as np
import pytest

from netogeny import Graph
from netogeny.measures.weighted_adjacency import edge_weights, weighted_adjacency, weighted_simple


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("meaning", "merge"), [("strength", sum), ("length", min)])
def test_repeats_and_mutual_pairs_merge_by_meaning(meaning, merge, directed):
    rng = np.random.default_rng(1)
    edges, values = rng.integers(0, 7, (60, 2)), rng.integers(0, 5, 60)
    graph = Graph.from_edges(edges, 9, True, edge_attributes={"w": values})
    found = {}
    for (u, v), w in zip(edges.tolist(), values.tolist(), strict=True):
        for arc in [] if u == v else [(u, v)] if directed else [(u, v), (v, u)]:
            found.setdefault(arc, []).append(w)
    expected = {arc: merge(found[arc]) for arc in sorted(found)}

    indptr, indices, weights = weighted_adjacency(graph, "w", meaning, directed=directed)
    tails = np.repeat(np.arange(9), np.diff(indptr))
    assert list(zip(tails, indices, strict=True)) == list(expected)
    assert weights.tolist() == list(expected.values())
    simple = weighted_simple(graph, "w", meaning, directed=directed)
    assert simple.edge_attributes["w"].tolist() == [expected[u, v] for u, v in simple.edges]


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("miles", [1, 2], "no edge attribute 'miles'; it has 'km'"),
        ("km", [1, np.nan], r"'km' is missing \(NaN\) on the edge from 'b' to 'c', and every"),
        ("km", [None, None], r"missing \(NaN\) on the edge from 'a' to 'b' \(1 more like it\)"),
        ("km", [1, np.inf], "'km' is inf on"),
        ("km", ["1", "far"], "'km' is 'far' on"),
        ("km", [-1.5, 2], "'km' is -1.5 on the edge from 'a' to 'b', and a length cannot be"),
    ],
)
def test_an_unusable_weight_is_named(name, values, message):
    path = Graph.from_edges([(0, 1), (1, 2)], labels=list("abc"), edge_attributes={"km": values})
    with pytest.raises(ValueError, match=message):
        edge_weights(path, name, "length")


def test_signed_weights_may_be_negative():
    pair = Graph.from_edges([(0, 1), (1, 0)], edge_attributes={"vote": [-3, 1]})
    assert weighted_adjacency(pair, "vote", "signed").weights.tolist() == [-2, -2]
