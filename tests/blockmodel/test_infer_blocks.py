import math

import networkx as nx
import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from naive import nested_blocks as naive
from strategies import multigraphs

import netogeny as ng
from netogeny.blockmodel import search
from netogeny.blockmodel.hierarchy import level_of, prices_of, stacked, total_length, without_gaps
from netogeny.blockmodel.inference import infer_blocks
from netogeny.blockmodel.length import log_factorial, log_partitions, remainder, tables
from netogeny.blockmodel.moves import Proposals
from netogeny.blockmodel.multigraph import next_level, of_graph
from netogeny.core.errors import NotApplicableError


def dealt(data, n, most):
    return without_gaps(np.array(data.draw(st.lists(st.integers(0, most), min_size=n, max_size=n))))


def naive_length(graph, levels):
    return naive.description_length(graph.simple.edges.tolist(), [b.tolist() for b in levels])


@given(multigraphs(14, 40), st.data())
def test_the_length_of_any_hierarchy_matches_the_paper(case, data):
    graph = ng.Graph.from_edges(case[1], case[0])
    assume(graph.simple.n_edges)
    nodes, (block, used) = of_graph(graph), dealt(data, graph.n_nodes, 6)
    upper = [dealt(data, len(used), 2)[0], np.zeros(3, int)]
    levels = stacked(level_of(nodes, block, len(used)), upper)
    found = total_length(levels) + remainder(nodes, levels[0].blocks)
    assert found == pytest.approx(naive_length(graph, [level.block for level in levels]))


def test_the_approximations_for_large_numbers():
    assert log_factorial(tables(), 10**7) == pytest.approx(math.lgamma(10**7 + 1), rel=1e-14)
    for n in 2, 20, 300:
        exact = math.log(naive.partitions(300, n))
        assert log_partitions(tables(), 300, n) == pytest.approx(exact, abs=0.1)


@given(multigraphs(14, 40), st.booleans(), st.data())
def test_the_best_merge_is_priced_as_it_turns_out(case, upper, data):
    graph = ng.Graph.from_edges(case[1], case[0])
    assume(graph.simple.n_edges)
    nodes = next_level(of_graph(graph)) if upper else of_graph(graph)
    block, used = dealt(data, nodes.n, 5)
    assume((count := len(used)) > 1)
    level, rng = level_of(nodes, block, count), np.random.default_rng(1)
    changes = search._best_merges(nodes, level.blocks, search._FREE, search._MOVES, rng)[1]
    sizes = math.log((nodes.n - count + 1) / (count - 1))
    for r in range(count):
        merged = [without_gaps(np.where(block == r, s, block))[0] for s in range(count) if s != r]
        least = min(level_of(nodes, each, count - 1).length for each in merged)
        assert changes[r] - sizes == pytest.approx(least - level.length, abs=1e-6)


@pytest.mark.parametrize("upper", [False, True])
def test_cold_sweeps_end_where_no_single_move_gains(upper):
    nodes, rng = of_graph(ng.example("karate")), np.random.default_rng(1)
    nodes = next_level(nodes) if upper else nodes
    start = level_of(nodes, np.arange(34, dtype=np.int32) % 5, 5)
    moves, cold = Proposals(5, 0.0, 0.0), np.zeros(50)
    level = search._settled(nodes, start.block, start.blocks, search._FREE, moves, cold, rng)
    assert level.length < start.length
    for v in np.flatnonzero(np.bincount(level.block)[level.block] > 1):
        for s in range(5):
            moved = level.block.copy()
            moved[v] = s
            assert level_of(nodes, moved, 5).length > level.length - 0.1


def test_moves_at_the_upper_levels_prices_shorten_the_whole_description():
    nodes, rng = of_graph(ng.example("les-miserables")), np.random.default_rng(1)
    upper = [np.arange(30) % 6, np.arange(6) % 2, np.zeros(2, int)]
    levels = stacked(level_of(nodes, np.arange(77, dtype=np.int32) % 30, 30), upper)
    for _ in range(5):
        prices, before = prices_of(levels[1:])[0], total_length(levels)
        lowest = search._settled(nodes, *levels[0][:2], prices, search._MOVES, np.zeros(1), rng)
        levels = stacked(lowest, upper)
        assert total_length(levels) <= before


@pytest.mark.parametrize(
    ("sizes", "matrix", "words"),
    [
        ([60, 50, 40], 0.02 + 0.25 * np.eye(3), "link inwards"),
        ([90, 60], [[0, 0.1], [0.1, 0]], "link outwards"),
        ([150, 30], [[0.005, 0.2], [0.2, 0.7]], "2 blocks"),
    ],
    ids=["communities", "two sides", "core and periphery"],
)
def test_planted_blocks_of_any_pattern_are_found(sizes, matrix, words):
    graph = ng.BlockModel(sizes=sizes, matrix=matrix).sample(rng=1)
    found = infer_blocks(graph, rng=1)
    assert (found.partition == graph.node_attributes["block"]).mean() > 0.98
    assert words in found.finding and found.block_counts[0] == len(sizes)
    assert found.description_length == pytest.approx(naive_length(graph, found.levels))


def test_a_ring_of_cliques_has_no_resolution_limit():
    found = infer_blocks(nx.ring_of_cliques(64, 10), rng=1)
    assert found.block_counts[0] == 64 and len(found.levels) > 2
    assert found.table.width == len(found.levels) and found.blocks["nodes"].to_list() == [10] * 64


@pytest.mark.parametrize(
    "graph", [ng.ErdosRenyi(500, c=6).sample(rng=1), nx.complete_graph(9), [(0, 1)]]
)
def test_a_graph_without_structure_has_one_block(graph):
    found = infer_blocks(graph, rng=1)
    assert found.block_counts == (1,) and found.description_length == found.one_block_length
    assert found.finding.startswith("No blocks")


@given(multigraphs(25, 50))
def test_any_small_graph_gets_a_consistent_answer(case):
    graph = ng.Graph.from_edges(case[1], case[0])
    if not graph.simple.n_edges:
        with pytest.raises(NotApplicableError, match="no edges"):
            infer_blocks(graph)
        return
    found = infer_blocks(graph, rng=1)
    assert found.description_length == pytest.approx(naive_length(graph, found.levels))
    assert found.edge_counts.sum() == 2 * graph.simple.n_edges and "nan" not in repr(found)


@pytest.mark.parametrize(("name", "theirs"), [("football", 1782.2), ("polblogs", 51091.6)])
def test_lengths_are_within_half_a_percent_of_graph_tools(data, name, theirs):
    edges = np.loadtxt(data / f"corpus/{name}.txt.gz", dtype=int)
    assert infer_blocks(edges, rng=1).description_length == pytest.approx(theirs, rel=0.005)


def test_the_command_saves_a_table_and_a_page(cli, tmp_path):
    table, page = tmp_path / "blocks.csv", tmp_path / "blocks.html"
    command = "infer-blocks", "example:les-miserables", "--seed", 1, "--json", "-o"
    counts = cli(*command, table).json["block_counts"]
    assert pl.read_csv(table)["block"].n_unique() == counts[0] > 1
    assert cli(*command, page).json["block_counts"] == counts and "<figure" in page.read_text()
