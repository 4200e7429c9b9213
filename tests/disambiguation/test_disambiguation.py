import math
from itertools import combinations

import numpy as np
import pytest

import netogeny as ng
from netogeny.core.errors import NotApplicableError, TooLargeError
from netogeny.disambiguation.candidates import disambiguate
from netogeny.disambiguation.planting import merge_nodes, split_nodes
from netogeny.disambiguation.scores import conflations, duplicates


def neighbours(graph):
    indptr, indices = graph.adjacency
    return [set(part.tolist()) for part in np.split(indices, indptr[1:-1])]


@pytest.mark.parametrize("seed", range(3))
def test_pairs_are_scored_by_their_likelihood_ratio(seed):
    graph = ng.HolmeKim(60, 4, 0.5).sample(rng=seed)
    near, k = neighbours(graph), graph.degrees

    def log_ratio(copy, original):
        chance = {w: 1 - math.exp(-k[copy] * k[w] / k.sum()) for w in near[original]}
        return sum(math.log((1 + p) / 2 / p if w in near[copy] else 0.5) for w, p in chance.items())

    scores = {
        (u, v): (log_ratio(u, v) + log_ratio(v, u)) / 2
        for u, v in combinations(range(60), 2)
        if v not in near[u] and len(near[u] & near[v]) > 1
    }
    best = [max((s for pair, s in scores.items() if v in pair), default=0) for v in range(60)]
    mutual = {pair: s for pair, s in scores.items() if 0 < s == best[pair[0]] == best[pair[1]]}
    found = duplicates(graph)
    assert set(found.score.round(9)) == {round(s, 9) for s in mutual.values()}
    for (u, v), shared, score in zip(*found, strict=True):
        assert (shared, score) == (len(near[u] & near[v]), pytest.approx(scores[u, v]))


def test_the_only_tie_between_two_cliques_is_the_first_suspect():
    edges = [*combinations(range(6), 2), *combinations(range(5, 10), 2)]
    found = conflations(ng.Graph.from_edges(edges), rng=1)
    assert (found.nodes.tolist(), found.counts.tolist()) == ([[5]], [[5, 4]])
    assert found.score == pytest.approx([4 * math.log((25 * 25 / 50 + 0.5) / 0.5)])


def test_planted_errors_can_be_undone():
    graph, rng = ng.ErdosRenyi(2000, c=12).sample(rng=1), np.random.default_rng(1)
    split, pairs = split_nodes(graph, rng)
    origin = np.append(np.arange(2000), pairs[:, 0])
    assert neighbours(ng.Graph(2000, origin[split.edges])) == neighbours(graph)
    assert np.mean(split.degrees[pairs] / graph.degrees[pairs[:, :1]]) == pytest.approx(
        0.77, abs=0.03
    )
    merged, nodes = merge_nodes(graph, rng)
    assert np.count_nonzero(merged.degrees == 0) == len(nodes) == 50


def test_duplicates_in_a_random_graph_are_flagged_and_the_precision_says_so():
    graph, pairs = split_nodes(ng.ErdosRenyi(300, c=16).sample(rng=1), np.random.default_rng(1))
    found = disambiguate(graph, rng=1)
    flagged = found.duplicates.filter(found.duplicates["p_value"] <= 0.05).select("node", "other")
    assert len(pairs) / 2 < flagged.height
    assert set(flagged.rows()) <= {(str(u), str(v)) for u, v in pairs}
    assert found.duplicate_precision > 0.3


@pytest.mark.parametrize(
    "edges", [[(0, 1)], [(0, i) for i in range(1, 9)], list(combinations(range(8), 2))]
)
def test_rigid_graphs_have_no_candidate(edges):
    found = disambiguate(edges, rng=1)
    assert found.table.is_empty() and "no pair stands out" in found.finding and found.to_html()


def test_limits():
    with pytest.raises(NotApplicableError, match="needs an edge"):
        disambiguate(ng.Graph.from_edges([], 3))
    with pytest.raises(TooLargeError, match="paths of two edges"):
        disambiguate(ng.Graph.from_edges([(0, leaf) for leaf in range(1, 50_000)]))


def test_the_command(cli, tmp_path):
    assert cli("disambiguate", "example:karate", "--top", 2, "-o", tmp_path / "a.csv").status == 0
    lines = (tmp_path / "a.csv").read_text().splitlines()
    assert lines[0].startswith("kind,node,other,") and len(lines) == 5
