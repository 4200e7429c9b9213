"""Motif counts against those of random graphs."""

from functools import partial

from netogeny.core.phrases import number
from netogeny.report.blocks import Figure, Section, Table, Text, cell, layout
from netogeny.report.plots.structure import motif_ratios
from netogeny.report.views.comparison import floor_note, p_value_cell
from netogeny.structure.motif_profile import MotifProfile


@layout.register
def _motifs(profile: MotifProfile) -> Section:
    rows = profile.table.to_dicts()
    differ = profile.enriched + profile.depleted
    least = 1 / (profile.samples + 1)
    notes = floor_note(profile.table["p_value"], least, profile.samples)
    if profile.table["ratio"].is_nan().any():
        notes += " A ratio is undefined where no random graph has the motif."
    table = Table(
        ["motif", "shape", "count", "random (mean ± s.d.)", "ratio", "p"],
        [
            (
                row["motif"],
                row["shape"],
                row["count"],
                f"{number(row['null_mean'], 3)} ± {number(row['null_sd'], 2)}",
                cell(row["ratio"], 3),
                p_value_cell(row["p_value"], least),
            )
            for row in rows
        ],
        "Marked ratios are significant, allowing for the number of motifs, and beyond a tenth."
        + notes,
        frozenset((i, 4) for i, row in enumerate(rows) if row["motif"] in differ),
    )
    figure = Figure(partial(motif_ratios, profile), "Motifs against random graphs.")
    return Section(
        "Motifs", [Text(profile.finding, "finding"), figure, table, Text(profile.method, "note")]
    )
