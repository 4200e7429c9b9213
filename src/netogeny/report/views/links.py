"""Link prediction: each method's scores, and the likeliest missing links."""

from functools import partial

from netogeny.core.phrases import number
from netogeny.links.prediction import LinkPrediction
from netogeny.report.blocks import Block, Figure, Section, Table, Text, layout
from netogeny.report.plots.structure import link_roc

_LINKS_SHOWN = 100


@layout.register
def _links(found: LinkPrediction) -> Section:
    blocks: list[Block] = [Text(found.finding, "finding")]
    if not found.curves:
        return Section("Link prediction", blocks)
    rows = [
        (method, f"{auc:.3f} ± {error:.3f}", f"{precision:.2f} ({low:.2f} to {high:.2f})")
        for method, auc, error, precision, low, high, _ in found.table.rows()
    ]
    blocks += [
        Table(
            ["method", "AUC ± s.e.", f"precision of top {found.top:,} (95%)"],
            [*rows, ("chance", "0.500", number(found.chance_precision, 2))],
            marked=frozenset(
                (i, 1) for i, r in enumerate(rows) if r[0] in (found.best, *found.tied)
            ),
        ),
        Figure(
            partial(link_roc, found), "Hidden edges found as more pairs are guessed, with the AUC."
        ),
    ]
    if found.missing.height:
        links = [(str(u), str(v), score) for u, v, score in found.missing.head(_LINKS_SHOWN).rows()]
        caption = f"The likeliest missing links by {found.missing_by}, which was the most precise."
        if found.best is None:
            caption = f"The top pairs by {found.missing_by}. No rule beat chance, so doubt them."
        blocks.append(Table(["node", "other node", "score"], links, caption))
    return Section("Link prediction", [*blocks, Text(found.method, "note")])
