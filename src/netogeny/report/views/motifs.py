"""Motif counts against those of random graphs."""

from functools import partial

from netogeny.core.phrases import number
from netogeny.report.blocks import Figure, Section, Table, Text, cell, layout
from netogeny.report.plots.structure import motif_ratios
from netogeny.structure.motif_profile import MotifProfile


@layout.register
def _motifs(profile: MotifProfile) -> Section:
    rows = profile.table.to_dicts()
    differ = profile.enriched + profile.depleted
    table = Table(
        ["motif", "shape", "count", "random (mean ± s.d.)", "ratio", "p"],
        [
            (
                row["motif"],
                row["shape"],
                row["count"],
                f"{number(row['null_mean'], 3)} ± {number(row['null_sd'], 2)}",
                cell(row["ratio"], 3),
                cell(row["p_value"], 2),
            )
            for row in rows
        ],
        "Marked ratios are significant, allowing for the number of motifs, and beyond a tenth.",
        frozenset((i, 4) for i, row in enumerate(rows) if row["motif"] in differ),
    )
    figure = Figure(partial(motif_ratios, profile), "Motifs against random graphs.")
    return Section(
        "Motifs", [Text(profile.finding, "finding"), table, figure, Text(profile.method, "note")]
    )
