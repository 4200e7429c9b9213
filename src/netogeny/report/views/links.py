"""Link prediction: each method's scores, and the likeliest missing links."""

from functools import partial

from netogeny.core.phrases import number, with_error
from netogeny.links.prediction import LinkPrediction
from netogeny.report.blocks import Block, Figure, Section, Table, Text, layout
from netogeny.report.plots.structure import link_roc

_LINKS_SHOWN = 100  # The rest are in `missing`.


@layout.register
def _links(found: LinkPrediction) -> Section:
    blocks: list[Block] = [Text(found.finding, "finding")]
    if not found.curves:
        return Section("Link prediction", blocks)
    rows = [
        (
            row["method"],
            with_error(row["matched_auc"], row["matched_auc_error"]),
            with_error(row["auc"], row["auc_error"]),
            f"{row['precision']:.2f} ({row['precision_low']:.2f} to {row['precision_high']:.2f})",
        )
        for row in found.table.iter_rows(named=True)
    ]
    blocks += [
        Figure(
            partial(link_roc, found),
            "Hidden edges found as more pairs are guessed, with the AUC over any pair. Unequal "
            "degrees alone lift these curves, so the finding compares pairs of like degrees.",
        ),
        Table(
            [
                "method",
                "AUC, like degrees",
                "AUC, any pair",
                f"precision of top {found.top:,} (95%)",
            ],
            [*rows, ("chance", "0.5", "0.5", number(found.chance_precision, 2))],
            "Only the first AUC is evidence of a mechanism. Errors are standard errors.",
            frozenset((i, 1) for i, r in enumerate(rows) if r[0] in (found.best, *found.tied)),
        ),
    ]
    if found.missing.height:
        links = [(str(u), str(v), score) for u, v, score in found.missing.head(_LINKS_SHOWN).rows()]
        caption = f"The likeliest missing links by {found.missing_by}, which was the most precise."
        if found.best is None:
            caption = f"The top pairs by {found.missing_by}. No rule did better than degrees."
        blocks.append(Table(["node", "other node", "score"], links, caption))
    return Section("Link prediction", [*blocks, Text(found.method, "note")])
