import numpy as np
import pytest
from matplotlib.figure import Figure

import netogeny as ng

PLACES = [[0, 0], [5, 1], [2, 7], [3, 3]]


def drawn(graph, **options):
    ax = ng.plots.network(graph, ax=Figure().add_subplot(), **options)
    ax.figure.draw_without_rendering()
    return ax, ax.collections[1]


def timed(**attributes):
    """Its nodes arrive in the order 2, 3, 1, 0."""
    edges, labels = [(0, 1), (1, 2), (2, 3)], np.array(["a", "b", "c", "$d^{"], object)
    return ng.Graph.from_edges(edges, times=[3, 2, 1], labels=labels, node_attributes=attributes)


def test_every_value_stays_with_its_node_when_the_order_changes():
    ax, dots = drawn(timed(), positions=PLACES, size=[1, 2, 3, 4], color=[1, 1, 1, 2], labels=True)
    at = [PLACES.index(point) for point in dots.get_offsets().tolist()]
    assert dots.get_sizes() / 50 == pytest.approx(np.add(at, 1))
    assert (dots.get_facecolors() == dots.get_facecolors()[at.index(3)]).all(1).sum() == 1
    written = {text.get_text(): list(text.xy) for text in ax.texts}
    assert written == dict(zip(timed().labels, PLACES, strict=True))


def test_the_positions_of_a_file_are_the_default():
    x, y = np.transpose(PLACES)
    graph = timed(x=x, y=y)
    assert sorted(drawn(graph)[1].get_offsets().tolist()) == sorted(PLACES)
    assert sorted(drawn(ng.draw(graph), positions="layout")[1].get_offsets().tolist()) != sorted(
        PLACES
    )
    assert ng.draw(timed(x=x, y=[0, 1, np.nan, 2])).laid_out


def test_a_map_is_not_torn_at_the_date_line():
    graph = timed(longitude=[178, 179, -179, -178], latitude=[60] * 4)
    assert np.ptp(ng.draw(graph).positions[:, 0]) == pytest.approx(2)


def test_categories_get_a_legend_and_numbers_a_bar():
    ax, _ = drawn(timed(team=["_x", "$y^{", None, "_x"]), color="team")
    entries = [text.get_text().strip() for text in ax.get_legend().get_texts()]
    assert entries == ["$y^{", "_x", "other or none"]
    ax, dots = drawn(timed(), color={"a": 0.5, "b": 2.5}, labels={"a": "first"})
    assert ax.figure.axes[1].get_ylim() == (0.5, 2.5) and len(ax.texts) == 1
    assert len(np.unique(dots.get_facecolors(), axis=0)) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": [1, -2, 3, 4]}, "size must be a finite number.*-2"),
        ({"size": "mass"}, "size must be one of community, degree"),
        ({"color": [1, 2]}, "color must have one value for each of 4 nodes"),
        ({"positions": np.zeros((4, 3))}, "two coordinates"),
        ({"positions": {"a": (0, 1)}}, "positions must give every node"),
        ({"positions": [[0, 0], [1, np.nan], [1, 1], [2, 2]]}, "node 'b' has none"),
    ],
)
def test_bad_values_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        drawn(timed(), **options)
