"""A network among real ones, and an atlas itself."""

from functools import partial

import numpy as np

from netogeny.atlas.classification import Classification
from netogeny.atlas.collection import Atlas
from netogeny.core.phrases import percent
from netogeny.report.blocks import Block, Figure, Section, Table, Text, layout
from netogeny.report.plots.atlas import atlas_map

# The likeliest kinds that are listed.
_KINDS_SHOWN = 5
_MAP = "The networks of the atlas, by kind. Two axes show only part of their differences."


@layout.register
def _classification(found: Classification) -> Section:
    blocks: list[Block] = [
        Text(found.finding, "finding"),
        Figure(partial(atlas_map, found), _MAP, (5, 3.6)),
    ]
    if found.kinds:
        rows = [(kind, percent(chance)) for kind, chance in found.table.rows()[:_KINDS_SHOWN]]
        blocks.append(Table(["kind", "chance"], rows, "If it is of one of the atlas's kinds."))
    blocks += [
        Table.of(found.nearest, "The nearest networks. 1 is the usual variation within a kind."),
        Table.of(found.deciding, "In standard deviations from the mean network of the atlas."),
        Text(found.method, "note"),
    ]
    return Section("Among real networks", blocks)


@layout.register
def _atlas(atlas: Atlas) -> Section:
    ranks, labels = atlas.ranks, atlas.labels[atlas.labels >= 0]
    rows = [
        (kind, len(own := ranks[labels == place]), np.sum(own == 1), np.sum(own <= 3))
        for place, kind in enumerate(atlas.kinds)
    ]
    finding = (
        f"Left out in turn, {np.sum(ranks == 1)} of {len(ranks)} networks have their own kind "
        f"first, and {np.sum(ranks <= 3)} have it in the first three."
    )
    table = Table(["kind", "networks", "first", "in the first three"], rows)
    figure = Figure(partial(atlas_map, atlas), _MAP, (5, 3.6))
    return Section("Atlas", [Text(finding, "finding"), figure, table])
