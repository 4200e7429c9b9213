"""Where the heavy edges lie, and whether signed triangles are balanced."""

from functools import partial

from netogeny.measures.registry import measure_named
from netogeny.report.blocks import Figure, Section, Text, layout
from netogeny.report.plots.weights import (
    signed_triangles,
    strength_by_degree,
    strength_distribution,
)
from netogeny.report.views.standings import beside_nulls
from netogeny.weighted.signs import Balance
from netogeny.weighted.structure import WeightStructure


@layout.register
def _weights(found: WeightStructure) -> Section:
    rows = found.table.to_dicts()
    leading = [(measure_named(row["measure"]).title, row["observed"]) for row in rows]
    return Section(
        "Weights",
        [
            Text(found.finding, "finding"),
            Figure(partial(strength_by_degree, found), "Mean strength at each degree."),
            Figure(partial(strength_distribution, found), "The tail of the strengths."),
            Text(found.tail.finding),
            beside_nulls(["measure", "observed"], leading, rows),
            Text(found.method, "note"),
        ],
    )


@layout.register
def _balance(found: Balance) -> Section:
    leading = found.table.select("triangle", "count").rows()
    return Section(
        "Balance",
        [
            Text(found.finding, "finding"),
            Figure(partial(signed_triangles, found), "Triangles by the signs of their edges."),
            beside_nulls(["signs", "triangles"], leading, found.table.to_dicts()),
            Text(f"{found.negative:.1%} of the edges are negative. {found.method}", "note"),
        ],
    )
