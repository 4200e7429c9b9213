"""Communities against those of random graphs, and the sharpness of their borders."""

import math
from functools import partial

from netogeny.core.phrases import number, with_error
from netogeny.report.blocks import Facts, Figure, Section, Table, Text, layout
from netogeny.report.plots.structure import border_sharpness, modularity_against_nulls
from netogeny.structure.groups.community_test import CommunityStructure


@layout.register
def _communities(found: CommunityStructure) -> Section:
    finding = Text(found.finding, "finding")
    if not found.communities:
        return Section("Communities", [finding])
    facts = {
        "communities": found.communities,
        **({"isolated nodes": found.isolated_nodes} if found.isolated_nodes else {}),
        "modularity": found.modularity,
        "random graphs (mean ± s.d.)": f"{number(found.null_mean)} ± {number(found.null_sd, 2)}",
    }
    figures = [
        Figure(
            partial(modularity_against_nulls, found),
            "Modularity of the best partition found, here and in the random graphs.",
        )
    ]
    if not math.isnan(found.sharpness):
        caption = (
            "In a true group, a node's place says little of whom it links to. In a lattice it says "
            "as much as the community does. The error bar is one standard error."
        )
        # Borders lead the page unless a bottleneck, and not they, showed the groups.
        place = int(found.significant and not math.isnan(found.narrowness))
        figures.insert(place, Figure(partial(border_sharpness, found), caption))
        facts |= {
            "hidden edges' assortativity by community": f"{found.by_group:.2f}",
            "and by half of a community": f"{found.by_place:z.2f}",
            "sharpness of borders": with_error(found.sharpness, found.sharpness_error),
        }
    if not math.isnan(found.narrowness):
        facts["narrowest bottleneck (1 in a lattice)"] = number(found.narrowness, 2)
    largest = Table(
        ["community", "nodes", "links staying inside", "best-connected node"],
        [(i, nodes, f"{inside:.0%}", hub) for i, nodes, inside, _, hub in found.largest.rows()],
        "The largest communities.",
    )
    return Section(
        "Communities",
        [finding, figures[0], Facts(facts), *figures[1:], largest, Text(found.method, "note")],
    )
