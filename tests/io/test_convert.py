import subprocess
import sys
from datetime import date

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from strategies import multigraphs

import netogeny as ng
from netogeny.io.convert import from_networkx


def rows(graph):
    ends = graph.names[graph.edges].tolist()
    return [tuple(pair) if graph.directed else frozenset(pair) for pair in ends]


@pytest.mark.parametrize("library", ["networkx", "igraph", "polars", "pandas"])
@given(drawn=multigraphs(), directed=st.booleans(), timed=st.booleans(), named=st.booleans())
def test_a_round_trip_keeps_labels_order_times_and_attributes(
    library, drawn, directed, timed, named
):
    n, edges = drawn
    graph = ng.Graph.from_edges(
        edges,
        n,
        directed,
        times=np.datetime64("2020-01-01") + np.arange(len(edges)) % 3 if timed else None,
        labels=[f"0{v}" for v in range(n)] if named else None,
        births=np.arange(n) // 2,
        node_attributes={"club": [f"c{v % 2}" for v in range(n)]},
        edge_attributes={"weight": np.arange(len(edges)) / 2 + 0.5},
    )
    back = ng.as_graph(getattr(graph, f"to_{library}")())
    if library in ("polars", "pandas"):
        assert back.names[back.edges].tolist() == graph.names[graph.edges].tolist()
    else:
        assert (back.names.tolist(), rows(back)) == (graph.names.tolist(), rows(graph))
        assert back.directed == directed
    if edges and library in ("networkx", "igraph"):
        assert back.births.tolist() == graph.births.tolist()
        assert back.node_attributes["club"].tolist() == graph.node_attributes["club"].tolist()
    if edges:
        np.testing.assert_array_equal(back.times, graph.times)
        np.testing.assert_equal(dict(back.edge_attributes), dict(graph.edge_attributes))


@given(drawn=multigraphs(), directed=st.booleans())
def test_the_sparse_matrix_is_that_of_networkx(drawn, directed):
    n, edges = drawn
    graph = ng.Graph.from_edges(edges, n + 1, directed)
    matrix = graph.to_scipy()
    np.testing.assert_array_equal(matrix.toarray(), nx.to_numpy_array(graph.to_networkx()))
    np.testing.assert_array_equal(ng.as_graph(matrix).to_scipy().toarray(), matrix.toarray())


def test_summed_weights_are_exactly_symmetric():
    graph = ng.Graph(2, [(0, 1), (1, 0), (0, 1)], edge_attributes={"weight": [0.1, 0.6, 0.2]})
    matrix = graph.to_scipy()
    assert (matrix.format, matrix[0, 1]) == ("csr", matrix[1, 0])


def test_sparse_matrices_by_shape():
    assert not ng.as_graph(sparse.csr_matrix([[0, 2], [2, 0]])).directed
    assert ng.as_graph(sparse.coo_array([[0, 2], [3, 0]])).directed
    wide = ng.as_graph(sparse.csc_array([[1, 0, 1], [0, 1, 0]]))
    assert (wide.edges.tolist(), wide.sides.sum()) == ([[0, 2], [0, 4], [1, 3]], 3)


def test_networkx_nodes_may_be_anything_and_its_graph_a_view():
    theirs = nx.Graph([((0, 1), "a"), ("a", 1), (1, "1"), (2.5, 2.5)])
    theirs.add_edge("a", 1, colour="red")
    graph = ng.as_graph(theirs)
    assert graph.labels.tolist() == [(0, 1), "a", 1, "1", 2.5]
    assert graph.edge_attributes["colour"].tolist() == [None, "red", None, None]
    assert nx.utils.graphs_equal(graph.to_networkx(attributes=False), nx.Graph(theirs.edges))
    assert rows(ng.as_graph(theirs.subgraph(["a", 1]))) == [{"a", 1}]
    assert from_networkx(nx.MultiDiGraph([(0, 1), (0, 1)]), attributes=False).n_edges == 2


@pytest.mark.parametrize("library", ["networkx", "igraph"])
def test_sides_survive(library):
    women = ng.example("davis-southern-women")
    assert (ng.as_graph(getattr(women, f"to_{library}")()).sides == women.sides).all()


@pytest.mark.parametrize(
    "pairs",
    [
        [(7, 10**15), (7, -3)],
        [(2**63, 1), (2**70, 1)],
        [("a", 1), (1, "1")],
        [(f"{k}", f"0{k % 7}") for k in range(6000)],
        [((0, 0), (0, 1))],
        np.array([[5, 9], [9, 200]], np.uint8),
        np.array([[2**63 + 1, 2**63]], np.uint64),
        np.array([[1.0, 4.0]]),
        np.array([["x", "y"]]),
        [],
    ],
)
def test_ids_are_labels(pairs):
    graph = ng.as_graph(pairs)
    assert graph.names[graph.edges].tolist() == [[*pair] for pair in pairs]
    assert graph.n_nodes == len({end for pair in pairs for end in pair})


@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame, pl.LazyFrame])
def test_tables_find_their_columns(frame):
    days = [date(2021, 1, 1), date(2020, 1, 1)]
    graph = ng.as_graph(
        frame({"date": days, "to": [5.0, 7.0], "from": [7, 10**15], "k": ["007", "1"]})
    )
    assert graph.labels[graph.edges].tolist() == [[10**15, 7], [7, 5]]
    assert graph.edge_attributes["k"].tolist() == ["1", "007"]
    with pytest.raises(ValueError, match="row 2: the target is missing"):
        ng.as_graph(frame({"a": ["x", "y"], "b": ["y", None]}))


def test_a_pandas_adjacency_matrix_is_not_a_list_of_edges():
    theirs = nx.path_graph("abc")
    assert rows(ng.as_graph(nx.to_pandas_adjacency(theirs))) == [{"a", "b"}, {"b", "c"}]


def test_pandas_ids_of_any_type():
    table = pd.DataFrame({"u": pd.Categorical(["a", "b"]), "v": [(1, 2), "a"]})
    assert ng.as_graph(table).labels.tolist() == ["a", (1, 2), "b"]


@pytest.mark.parametrize(
    "bad",
    [np.ones(3), [(1, 2, 3)], ["ab"], [{"source": 1, "target": 2}], [(1, None)], [(1, np.nan)]],
)
def test_what_is_not_pairs_is_refused(bad):
    with pytest.raises(ValueError, match=r"shape|pair|missing"):
        ng.as_graph(bad)


def test_a_path_is_read(saved):
    assert ng.as_graph(saved("a b\nb c\n")).n_edges == 2


def test_no_other_library_is_imported_for_a_list():
    script = (
        "import sys, netogeny as ng; ng.as_graph([(1, 5)]);"
        "print({'networkx', 'igraph', 'pandas', 'scipy.sparse'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
