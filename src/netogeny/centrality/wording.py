"""The sentences that say which nodes stand out, and how they were found."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from netogeny.centrality.excess import FLAG_LEVEL
from netogeny.centrality.scoring import CENTRALITIES, Scoring
from netogeny.core.graph import Graph
from netogeny.core.phrases import listed, number
from netogeny.models.rewiring.constraints import KEPT
from netogeny.nulls.degree_nulls import ENOUGH_FOR_TWO_SIDES

if TYPE_CHECKING:
    import polars as pl

_NAMED = 3  # How many nodes a finding names.
_FAR = 2  # The ratio from which "more" becomes "far more".


def finding(
    leaders: "pl.DataFrame", counts: Mapping[str, int], nodes: int, keep: Sequence[str], rough: bool
) -> str:
    """Name the nodes that stand out in the first centrality that has any, or else the top node."""
    kept = listed([KEPT[word] for word in keep])
    explains = f"its degree and the network's {kept} explain" if keep else "its degree explains"
    if leaders.is_empty():
        return "No centrality was measured."
    name = next((name for name, count in counts.items() if count), None)
    if name is None:
        verdict = f"no node is more central than {explains} ({nodes:,} tested)"
        if rough:
            verdict = (
                f"no node could be shown to be more central than {explains}; so few "
                "random networks reveal only the most extreme"
            )
        top = leaders.head(2).to_dicts()
        lead = top[0]["value"] - (1 + 1e-6) * top[-1]["value"]
        if lead > 0:
            clear = lead > 2 * math.hypot(top[0]["error"], top[-1]["error"])
            has, title = "has" if clear else "may have", CENTRALITIES[top[0]["centrality"]]
            highest = f"{_subject(top[0]['node'])} {has} the highest {title}"
            return f"{highest}, but {verdict}." if counts else f"{highest}."
        return f"{verdict.capitalize()}." if counts else "No node is clearly the most central."
    first, *rest = leaders.filter(centrality=name, flagged=True).head(_NAMED).to_dicts()
    far = "far " if first["ratio"] >= _FAR else ""
    claim = f"brokers {far}more" if name == "betweenness" else f"is {far}more central"
    sentence = (
        f"{_subject(first['node'])} {claim} than {explains}: its share of "
        f"{CENTRALITIES[name]} is {number(first['ratio'], 2 if far else 3)} times that of a node "
        f"of the same degree ({first['degree']:,}) in a random network"
        f"{f' with the same {kept}' if keep else ''}."
    )
    if not rest:
        return f"{sentence} No other node stands out in this way."
    led = listed([_in_sentence(row["node"]) for row in rest])
    if counts[name] == 1 + len(rest):
        return f"{sentence} Only {led} also {'stand' if rest[1:] else 'stands'} out in this way."
    return f"{sentence} Next come {led}; in all, {counts[name]:,} of {nodes:,} nodes stand out."


def method(
    graph: Graph,
    scoring: Scoring,
    keep: Sequence[str],
    samples: int,
    sources: int | None,
    tested_sources: int | None,
    undefined: Sequence[str],
) -> str:
    """Say how weights and direction were used, what was sampled, and how the test was made."""
    sentences = scoring.sentences(graph)
    if sources is not None:
        sentences.append(f"Paths were sampled from {sources:,} sources, with standard errors.")
    sentences += [f"The {CENTRALITIES[name]} is undefined or did not settle." for name in undefined]
    if not samples and graph.n_edges:
        sentences.append("Nodes were not held against random networks.")
    if samples:
        degrees = "in- and out-degrees" if graph.directed else "degrees"
        kept = listed(
            [degrees, *["sides"] * (graph.sides is not None), *map(KEPT.__getitem__, keep)]
        )
        test = (
            "Each node's share of a centrality was held against that of nodes of its degree in "
            f"{samples:,} random networks with the same {kept}"
        )
        test += ", and the weights shuffled" if scoring.weighted and "strengths" not in keep else ""
        test += f", all searched from {tested_sources:,} sources" if tested_sources else ""
        ranked = "" if samples >= ENOUGH_FOR_TWO_SIDES else ", extrapolated along a power law"
        sentences.append(
            f"{test}. A node is flagged at p ≤ {FLAG_LEVEL}, where p is the chance that any node "
            f"of a random network scores as high{ranked}."
        )
    return " ".join(sentences)


def _in_sentence(name: str) -> str:
    return f"node {name}" if name.isdecimal() else name


def _subject(name: str) -> str:
    return f"Node {name}" if name.isdecimal() else name
