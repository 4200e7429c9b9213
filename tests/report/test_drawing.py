import igraph
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist, squareform
from strategies import multigraphs

import netogeny as ng


@pytest.mark.parametrize("side", [10, 30])
def test_a_grid_is_drawn_as_a_grid(side):
    grid = igraph.Graph.Lattice([side, side], circular=False)
    drawn = pdist(ng.layout(ng.Graph.from_edges(grid.get_edgelist())))
    assert np.corrcoef(drawn, squareform(np.array(grid.distances())))[0, 1] > 0.95
    assert drawn.min() > 0.3


@given(multigraphs())
def test_no_two_nodes_share_a_place_and_every_graph_can_be_shown(case):
    graph = ng.Graph.from_edges(case[1], case[0])
    assert (pdist(ng.layout(graph)) > 0.01).all()
    assert graph._repr_html_().count("<circle") == case[0]


def test_a_large_drawing_is_pixels_and_has_every_edge():
    drawing = ng.draw(ng.BarabasiAlbert(6000, 1).sample(rng=1))
    assert len(drawing.to_html()) < 2e6
    (lines, _) = ng.plots.network(drawing, ax=Figure().add_subplot()).collections
    points = np.concatenate([path.vertices for path in lines.get_paths()])
    assert np.array_equal(points.reshape(-1, 3, 2)[:, :2], drawing.positions[drawing.graph.edges])


def test_age_needs_a_history():
    drawing = ng.draw(ng.BarabasiAlbert(30, 1).sample(rng=1), color="age")
    assert drawing.colourings["age"][[0, -1]].tolist() == [1, 0]
    assert drawing.frames[[0, -1]].tolist() == [[1, 0], [30, 29]]
    with pytest.raises(ValueError, match="color must be one of community, degree"):
        ng.draw(ng.example("karate"), color="age")


def test_too_large_a_drawing_is_refused_before_any_work():
    graph = ng.Graph.from_edges([(0, 1)], 100_001)
    with pytest.raises(ValueError, match="at most 100,000 nodes"):
        ng.draw(graph)
    assert not graph._cache


def test_edges_that_wrap_round_a_torus_do_not_cross_the_picture():
    model = ng.Geometric(300, 8)
    strokes = ng.draw(graph := model.sample(rng=1)).strokes()
    lengths = np.linalg.norm(strokes[:, :, 1] - strokes[:, :, 0], axis=2)
    assert lengths.sum(axis=1).max() < model.radius
    assert np.allclose((strokes[:, 0, 1] - strokes[:, 1, 1] + 0.5) % 1, 0.5)  # The halves meet.
    # The same places with long edges are no torus.
    assert ng.draw(ng.rewire(graph, rng=1)).strokes().shape == (graph.n_edges, 1, 2, 2)


def test_the_layout_does_not_squeeze_the_core_of_a_network_with_one_great_hub():
    core = nx.barabasi_albert_graph(3000, 2, seed=1)
    core.add_edges_from((0, node) for node in range(1, 3000))
    core.add_edges_from((node, node + 3000) for node in range(2800, 3000))
    core.add_edges_from((node, node + 200) for node in range(5800, 5900))
    points = ng.layout(core)[:3000]  # Nearly all of these nodes are two steps apart.
    assert np.median(np.linalg.norm(points - points.mean(axis=0), axis=1)) > 0.8
