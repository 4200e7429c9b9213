"""What a model predicts by formula."""

import math

from netogeny.models.static.theory import RandomGraphTheory
from netogeny.models.theory import Theory
from netogeny.report.blocks import Block, Facts, Section, Table, Text, layout

_TITLES = {
    "branching_factor": "branching factor b",
    "mean_distance": "mean distance, roughly",
    "diameter": "diameter, roughly",
    "giant_fraction": "share in giant component",
    "percolation_threshold": "share kept at threshold",
    "attack_threshold": "share of hubs to remove",
    "max_degree": "largest degree",
    "degree_sd": "degree s.d.",
    "connected_chance": "chance of being connected",
    "exponent": "power-law exponent",
    "tau": "steps a node",
}


@layout.register
def _theory(theory: Theory) -> Section:
    facts = {
        _TITLES.get(name, name.replace("_", " ")): "infinite" if value == math.inf else value
        for name, value in theory.values.items()
    }
    blocks: list[Block] = [Facts(facts, digits=6)]
    if isinstance(theory, RandomGraphTheory):
        verdict = "a giant component (b > 1)" if theory.has_giant else "no giant component (b ≤ 1)"
        blocks.append(Text(f"By the Molloy-Reed criterion, a large graph like this has {verdict}."))
    if rows := theory.likely_degrees():
        degree = "in-degree" if facts.get("directed") else "degree"
        blocks.append(Table([degree, "share of nodes"], rows))
    blocks += [Text(caveat, "note") for caveat in dict.fromkeys(theory.caveats.values())]
    return Section("Theory", blocks)
