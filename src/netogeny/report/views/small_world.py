"""A network between random graphs and a lattice."""

import math
from functools import partial

from netogeny.core.phrases import span
from netogeny.nulls.small_world import SmallWorld
from netogeny.report.blocks import Figure, Section, Table, Text, layout
from netogeny.report.plots.small_world import distance_scale


@layout.register
def _small_world(world: SmallWorld) -> Section:
    finding = Text(world.finding, "finding")
    if world.verdict == "undefined":
        return Section("Small world", [finding])
    meaning = "A small world's mean distance is nearer a random graph's than a lattice's."
    if not world.clustered:
        meaning += " It must also have twice the clustering of the random graphs."
    figure = Figure(partial(distance_scale, world), meaning, size=(5.0, 2.2))
    rows = [
        ("clustering over random", world.clustering_ratio, span(world.clustering_range), "≥ 2"),
        ("clustering over density", world.clustering_over_density, "", "≥ 2"),
        ("distance over random", world.distance_ratio, span(world.distance_range), ""),
        ("sigma, the quotient of these", world.sigma, "", "> 1, as has a lattice"),
        ("position by ratio", world.position, "", "< 0.5"),
        ("position by difference", world.linear_position, "", "< 0.57"),
    ]
    caption = (
        f"Positions place the mean distance between {world.samples:,} {world.null} (0) and a "
        f"lattice shaped as a {world.lattice} (1)."
    )
    if math.isnan(world.clustering_ratio):
        caption += " The random graphs have no triangles, so there is no ratio of clustering."
    if math.isnan(world.position):
        caption += " The lattice's distances are no longer than theirs, so there is no position."
    table = Table(["measure", "value", "95% range", "a small world has"], rows, caption)
    return Section("Small world", [finding, figure, table])
