"""How alike linked nodes are."""

from functools import partial

from netogeny.core.phrases import number
from netogeny.report.blocks import Facts, Figure, Section, Table, Text, layout
from netogeny.report.plots.structure import attribute_mixing
from netogeny.structure.homophily import Homophily

_CATEGORIES_SHOWN = 12  # More would crowd the page.


@layout.register
def _homophily(found: Homophily) -> Section:
    title, finding = f"Homophily in {found.attribute}", Text(found.finding, "finding")
    if found.verdict == "undefined":
        return Section(title, [finding])
    facts = {
        "taken as": found.kind,
        "assortativity": found.assortativity,
        "by chance (mean ± s.d.)": f"{number(found.null_mean, 2)} ± {number(found.null_sd, 2)}",
        "z-score": found.z,
    }
    if found.missing_nodes:
        facts |= {
            "nodes with no value": found.missing_nodes,
            "edges left out": found.edges_left_out,
        }
    if found.kind == "numeric":
        table = Table(["mean value", "nodes", "mean among neighbours"], found.table.rows())
    else:
        rows = found.table.head(_CATEGORIES_SHOWN).rows()
        table = Table(
            ["value", "nodes", "neighbours alike", "share of all edge ends"],
            [(str(value), nodes, f"{a:.1%}", f"{b:.1%}") for value, nodes, a, b in rows],
            "The commonest values." if found.table.height > len(rows) else "",
        )
    figure = Figure(partial(attribute_mixing, found), "How like its neighbours a node is.")
    return Section(title, [finding, figure, Facts(facts), table, Text(found.method, "note")])
