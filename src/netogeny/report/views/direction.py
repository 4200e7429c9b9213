"""What the direction of links adds."""

from functools import partial

from netogeny.measures.direction import DIRECTION_TITLES
from netogeny.report.blocks import Figure, Section, Text, layout
from netogeny.report.plots.weights import bow_tie
from netogeny.report.views.standings import beside_nulls
from netogeny.structure.direction import DirectionStructure


@layout.register
def _direction(found: DirectionStructure) -> Section:
    rows = found.table.to_dicts()
    leading = [(DIRECTION_TITLES[row["measure"]], row["observed"]) for row in rows]
    return Section(
        "Direction",
        [
            Text(found.finding, "finding"),
            Figure(partial(bow_tie, found), "Reciprocity, and the parts of the bow-tie."),
            beside_nulls(["measure", "observed"], leading, rows, "The bow-tie counts nodes."),
            Text(found.method, "note"),
        ],
    )
