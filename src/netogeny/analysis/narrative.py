"""An analysis in words: its findings, its methods and their sources."""

from typing import Any

from netogeny.analysis.departures import Departure, departures
from netogeny.analysis.sections import SECTIONS
from netogeny.core.phrases import counted, first_sentence, number
from netogeny.measures.summary import Measures
from netogeny.nulls.comparison import Comparison

# The surprising facts that fit on the first screen.
_HIGHLIGHTS = 4
_MEASURE_SOURCES = (
    "D. J. Watts and S. H. Strogatz, Collective dynamics of small-world networks, "
    "Nature 393, 440 (1998).",
    "M. E. J. Newman, Mixing patterns in networks, Phys. Rev. E 67, 026126 (2003).",
)


def findings(measures: Measures, bipartite: bool, sections: dict[str, Any]) -> list[str]:
    """Give the answers, then the size, then what each section found."""
    said = [*(answer for _, answer in answers(sections)), size(measures, bipartite)]
    if "comparison" in sections:
        said.append(" ".join(against_degrees(sections["comparison"])))
    said += [result.finding for name, result in _results(sections) if SECTIONS[name].surprise]
    return [sentence for sentence in said if sentence]


def answers(sections: dict[str, Any]) -> list[tuple[str, str]]:
    """Give the label and the finding of each section that answers the headline question."""
    labels = {name: SECTIONS[name].headline for name in sections}
    return [(label, sections[name].finding) for name, label in labels.items() if label]


def highlights(sections: dict[str, Any]) -> list[str]:
    """Give the few most surprising facts, a sentence each."""
    facts = departures(sections["comparison"]) if "comparison" in sections else []
    for name, result in _results(sections):
        if (surprise := SECTIONS[name].surprise) and (surprising := surprise(result)) > 0:
            facts.append(Departure(surprising, first_sentence(result.finding)[0]))
    return [fact.sentence for fact in sorted(facts, reverse=True)[:_HIGHLIGHTS]]


def against_degrees(comparison: Comparison) -> list[str]:
    return [departure.sentence for departure in departures(comparison)]


def methods(measures: Measures, sections: dict[str, Any], version: str, seed: int) -> str:
    found = "exact"
    if measures.distance_sources is not None:
        found = f"estimated from {measures.distance_sources:,} random sources"
    opening = [
        f"The network was analysed with netogeny {version} (seed {seed}) as a simple "
        f"undirected graph of {counted(measures.nodes, 'node')} and "
        f"{counted(measures.edges, 'edge')}.",
        *measures.provenance.sentences(),
        "Average clustering counts nodes of degree below 2 as 0. Distances are within the largest "
        f"component, and their mean is {found}.",
    ]
    parts = [result for _, result in _results(sections)]
    return " ".join([*opening, *filter(None, (getattr(part, "method", "") for part in parts))])


def references(sections: dict[str, Any]) -> list[str]:
    return [*_MEASURE_SOURCES, *(line for name in sections for line in SECTIONS[name].sources)]


def size(measures: Measures, bipartite: bool) -> str:
    nodes = counted(measures.nodes, "node")
    if not measures.edges:
        return f"The network has {nodes} and no edges, so nothing to analyse."
    parts = "all connected"
    if measures.components > 1:
        share = number(100 * min(measures.giant_nodes / measures.nodes, 0.999), 3)
        parts = f"in {measures.components:,} components, the largest with {share}% of the nodes"
    kind = " It is bipartite, so it can have no triangles." if bipartite else ""
    return (
        f"{nodes} and {counted(measures.edges, 'edge')} "
        f"(mean degree {number(measures.mean_degree, 3)}), {parts}.{kind}"
    )


def _results(sections: dict[str, Any]) -> list[tuple[str, Any]]:
    """Each section's result. One that has several, such as homophily, gives its first."""
    return [(name, found[0] if type(found) is tuple else found) for name, found in sections.items()]
