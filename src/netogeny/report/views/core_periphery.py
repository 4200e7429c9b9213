"""The rich club and nestedness."""

from functools import partial

from netogeny.core.phrases import listed
from netogeny.core.spacing import even_rows
from netogeny.report.blocks import Block, Figure, Section, Text, layout
from netogeny.report.plots.core_periphery import nested_matrix, rich_club_curve
from netogeny.report.views.standings import beside_nulls
from netogeny.structure.nestedness import Nestedness
from netogeny.structure.rich_club import RichClub

# As many clubs, and members, as can be taken in at a glance.
_CLUBS_SHOWN, _MEMBERS_SHOWN = 12, 8


@layout.register
def _rich_club(found: RichClub) -> Section:
    blocks: list[Block] = [
        Text(found.finding, "finding"),
        Figure(partial(rich_club_curve, found), "The normalised rich-club coefficient."),
    ]
    if found.members:
        names = list(found.member_names[:_MEMBERS_SHOWN])
        if others := len(found.members) - len(names):
            names.append(f"{others:,} more")
        blocks.append(Text(f"The club's members, by falling degree, are {listed(names)}."))
    clubs = found.table.filter(found.table["nodes"] > 1)
    shown = clubs[even_rows(clubs.height, _CLUBS_SHOWN)]
    leading = shown.select("degree", "nodes", "edges", "coefficient").rows()
    caption = f"Showing {shown.height} of {clubs.height:,} clubs." * (shown.height < clubs.height)
    headings = ["degree above", "nodes", "edges", "coefficient"]
    blocks += [
        beside_nulls(headings, leading, shown.to_dicts(), caption),
        Text(found.method, "note"),
    ]
    return Section("Rich club", blocks)


@layout.register
def _nestedness(found: Nestedness) -> Section:
    leading = found.table.select("null", "observed").rows()
    caption = "The matrix of the network. A nested one fills the top left corner."
    return Section(
        "Nestedness",
        [
            Text(found.finding, "finding"),
            Figure(partial(nested_matrix, found), caption),
            beside_nulls(["null", "NODF"], leading, found.table.to_dicts()),
            Text(found.method, "note"),
        ],
    )
