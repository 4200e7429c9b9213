"""Figures saved for a paper."""

import io
from itertools import combinations

import pytest
from matplotlib.backends.backend_svg import RendererSVG

import netogeny as ng
from netogeny.report.figures import drawn, figures_of, legend_covers_data


@pytest.mark.parametrize(
    ("kind", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml")]
)
def test_a_command_writes_its_figure(cli, tmp_path, kind, start):
    call = "tail", "ba:n=500,m=2", "--seed", 1, "-o", (path := tmp_path / f"x.{kind}")
    assert "figure 1 of" in cli(*call).err
    first = path.read_bytes()
    assert cli(*call, "--figure", 2).status == 0 and path.read_bytes() != first
    assert first.startswith(start) and b"Type3" not in first
    assert "1 <= figure" in cli(*call, "--figure", 99).mistake


def faults(figure):
    """Say where labels collide or leave the canvas, or a legend lies on the data."""
    with drawn(figure) as canvas:
        renderer = RendererSVG(*canvas.bbox.size, io.StringIO())
        canvas.draw(renderer)
        found, labels = [], []
        for ax in (
            panel for top in canvas.axes for panel in (top, *top.child_axes) if panel.axison
        ):
            found += ["legend"] * legend_covers_data(ax, renderer)
            for axis in (ax.xaxis, ax.yaxis):
                low, high = sorted(axis.get_view_interval())
                ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=False)
                labels += [axis.label, *(label for at, label in ticks if low <= at <= high)]
        upright = [
            t for t in labels if t.get_text() and t.get_visible() and not t.get_rotation() % 90
        ]
        boxes = [(t.get_text(), t.get_window_extent(renderer).padded(-0.5)) for t in upright]
        found += [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]
        return found + [
            text for text, box in boxes if canvas.bbox.count_contains(box.corners()) < 4
        ]


@pytest.mark.parametrize(
    "result",
    [
        lambda: ng.evolve([f"ba:n=200,m={m}" for m in range(1, 11)], replicates=2, rng=1),
        lambda: ng.analyze(ng.HolmeKim(300, 2, 0.5).sample(rng=1), samples=9, rng=1),
    ],
    ids=["ten networks", "analyze"],
)
def test_no_labels_collide_and_no_legend_covers_the_data(result):
    found = {figure.caption: faults(figure) for figure in figures_of(result())}
    assert len(found) > 2 and {caption: fault for caption, fault in found.items() if fault} == {}
