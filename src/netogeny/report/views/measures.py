"""The standard numbers of a network, and its distances."""

from functools import partial

from netogeny.core.phrases import counted, number, with_error
from netogeny.measures.direction import DIRECTION_TITLES
from netogeny.measures.paths.distances import Distances
from netogeny.measures.registry import measure_named
from netogeny.measures.summary import DirectedMeasures, Measures
from netogeny.report.blocks import Block, Facts, Figure, Section, Table, Text, layout
from netogeny.report.plots.measures import distance_distribution

_SHOWN = (
    *("nodes", "edges", "mean_degree", "density", "max_degree", "components", "giant_nodes"),
    *("triangles", "transitivity", "average_clustering", "assortativity", "max_core"),
    *("diameter", "mean_distance"),
)


@layout.register
def _measures(measures: Measures) -> Section:
    blocks = measure_blocks(measures, digits=6)
    if isinstance(measures, DirectedMeasures):
        values = {title: getattr(measures, name) for name, title in DIRECTION_TITLES.items()}
        note = "Above, a mutual pair is one edge, and paths run along links either way."
        facts = Facts({"links": measures.links, **values}, digits=6)
        blocks.append(Section("Direction", [facts, Text(note, "note")]))
    return Section(measures.provenance.source or "Measures", blocks)


def measure_blocks(measures: Measures, digits: int) -> list[Block]:
    """The numbers, then what was done to the data and how distances were found."""
    values = {name: getattr(measures, name) for name in _SHOWN}
    notes = measures.provenance.sentences()
    if measures.giant_nodes < measures.nodes:
        notes.append(
            f"Distances are within the largest component, {measures.giant_nodes:,} of "
            f"{counted(measures.nodes, 'node')}."
        )
    if measures.distance_sources is not None:
        values["mean_distance"] = with_error(measures.mean_distance, measures.mean_distance_error)
        notes.append(_sampled(measures.distance_sources))
    if measures.diameter < measures.diameter_at_most:
        values["diameter"] = f"{measures.diameter:,} to {measures.diameter_at_most:,}"
        notes.append("The diameter is known only to lie in the range shown.")
    facts = Facts({measure_named(name).title: value for name, value in values.items()}, digits)
    return [facts, Text(" ".join(notes), "note")] if notes else [facts]


@layout.register
def _distances(found: Distances) -> Section:
    facts = {
        "nodes in largest component": found.nodes,
        "mean distance": with_error(found.mean, found.standard_error, 6),
        "diameter": found.diameter if found.exact else f"{number(found.diameter)} or more",
    }
    return Section(
        "Distances",
        [
            Facts(facts, digits=6),
            *([] if found.exact else [Text(_sampled(found.sources), "note")]),
            Figure(partial(distance_distribution, found), "Share of pairs at each distance."),
            Table.of(found.table, most=20),
        ],
    )


def _sampled(sources: int) -> str:
    return f"The mean distance is estimated from {sources:,} sampled sources (± standard error)."
