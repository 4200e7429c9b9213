"""The mixing of a swap chain."""

from functools import partial

from netogeny.models.rewiring.mixing import Mixing
from netogeny.report.blocks import Block, Figure, Section, Table, Text, layout
from netogeny.report.plots.random_graphs import mixing_curve


@layout.register
def _mixing(mixing: Mixing) -> Section:
    curve: list[Block] = [
        Figure(partial(mixing_curve, mixing), "The original edges left in a trial run."),
        Table.of(mixing.table),
    ]
    return Section("Mixing", [Text(mixing.sentence), *(curve if mixing.possible else [])])
