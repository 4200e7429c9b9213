"""The report: the answer on one screen, then a section for each question, then the methods."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from netogeny.analysis import narrative
from netogeny.analysis.pipeline import Analysis
from netogeny.analysis.sections import SECTIONS
from netogeny.core.phrases import first_sentence, span
from netogeny.measures.registry import measure_named
from netogeny.report.blocks import (
    Block,
    Facts,
    Figure,
    Section,
    Text,
    layout,
    present,
)
from netogeny.report.plots.measures import clustering_spectrum, distance_distribution
from netogeny.report.views import robustness, tails
from netogeny.report.views.drawing import picture
from netogeny.report.views.measures import measure_blocks

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@layout.register
def _analysis(analysis: Analysis) -> Section:
    blocks: list[Block] = [_summary(analysis), _measures(analysis)]
    for name, result in analysis.sections.items():
        shown = _VIEWS[name](analysis) if name in _VIEWS else [present(result)]
        blocks += [_condensed(section, analysis.methods) for section in shown]
    if analysis.problems:
        problems = [Text(f"{why}.", "note", f"{name}:") for name, why in analysis.problems.items()]
        blocks.append(Section("Not computed", problems, page_only=True))
    sources = [Text(line, "note") for line in analysis.references]
    methods = Section(
        "A paragraph for a paper, with references", [Text(analysis.methods), *sources]
    )
    blocks.append(Section("Methods", [replace(methods, kind="folded")], page_only=True))
    return Section(analysis.measures.provenance.source or "Network analysis", blocks)


def _summary(analysis: Analysis) -> Section:
    """The first screen: how the file was read, the answers, the surprises and the drawing."""
    measures, sections = analysis.measures, analysis.sections
    reading = [narrative.size(measures, analysis.bipartite), *measures.provenance.sentences()]
    words = [Text(" ".join(reading), "note")]
    words += [Text(answer, "finding", label) for label, answer in narrative.answers(sections)]
    words += [
        Text(f"Not answered: {why}.", "finding", label)
        for name, why in analysis.problems.items()
        if (label := SECTIONS[name].headline)
    ]
    words += [Text(sentence) for sentence in narrative.highlights(sections)]
    columns = [Section("", words)]
    if drawing := analysis.drawing:
        shown = drawing.graph.n_nodes
        part = f"A part of the network: {shown:,} nodes that a random walk met. "
        columns.append(Section("", [picture(drawing, part * (shown < measures.nodes))]))
    return Section("", columns, kind="summary")


def _condensed(section: Section, methods: str) -> Section:
    """Open a section with one sentence and one picture, and fold the rest.

    What the methods paragraph says is not said again.
    """
    rest = [b for b in section.blocks if not (isinstance(b, Text) and b.text in methods)]
    opening: list[Block] = []
    if finding := next((b for b in rest if isinstance(b, Text) and b.kind == "finding"), None):
        first, more = first_sentence(finding.text)
        rest = [*[Text(more)] * bool(more), *(b for b in rest if b is not finding)]
        opening.append(Text(first, "finding"))
    if figure := next((b for b in rest if isinstance(b, Figure)), None):
        rest = [b for b in rest if b is not figure]
        opening.append(figure)
    folded = [Section("Details", rest, kind="folded")] if rest else []
    return Section(section.title, [*opening, *folded], page_only=True)


def _measures(analysis: Analysis) -> Section:
    facts, *notes = measure_blocks(analysis.measures, digits=4)
    assert isinstance(facts, Facts)
    opening: list[Block] = []
    if analysis.kind and (places := analysis.kind.places(analysis.measures)):
        remarks = {measure_named(name).title: _place(*place) for name, place in places.items()}
        facts = replace(facts, remarks=remarks)
        among = f"Small print places each measure among {analysis.kind.kinds[0]} networks."
        opening = [Text(among, "note")]
    details = Section("Details", [*notes, *_profiles(analysis)], kind="folded")
    return Section("Measures", [*opening, facts, *[details] * bool(details.blocks)], page_only=True)


def _place(below: int, count: int, least: float, most: float) -> str:
    return f"above {below} of {count} ({span((least, most), 2)})"


def _comparison(analysis: Analysis) -> list[Section]:
    section = present(analysis.comparison)
    kept = [block for block in section.blocks if not isinstance(block, Section)]
    finding = Text(" ".join(narrative.against_degrees(analysis.comparison)), "finding")
    return [replace(section, blocks=[finding] * bool(finding.text) + kept)]


def _tail(analysis: Analysis) -> list[Section]:
    models = analysis.comparison.models.values() if analysis.comparison else ()
    laws = {model.title: model.theory.degree_ccdf for model in models if not model.borrows}
    return [tails.brief(analysis.tail, laws)]


def _profiles(analysis: Analysis) -> list[Block]:
    if not (profiles := analysis.profiles):
        return []
    sampled = "" if all(p.distances.exact for p in profiles.values()) else ", from sampled sources"
    curves = {name: profile.distances for name, profile in profiles.items()}
    blocks: list[Block] = [
        Figure(
            partial(_overlay, distance_distribution, curves),
            f"Distances in the network and in one random graph with its degrees{sampled}.",
        )
    ]
    if analysis.measures.triangles:
        tables = {name: profile.clustering for name, profile in profiles.items()}
        caption = "Local clustering by degree, in the same two graphs."
        blocks.append(Figure(partial(_overlay, clustering_spectrum, tables), caption))
    return blocks


def _overlay(plot: Callable[..., "Axes"], curves: dict[str, Any], *, ax: "Axes") -> "Axes":
    for label, curve in curves.items():
        plot(curve, label=label, ax=ax)
    return ax


# The sections that a report shows otherwise than their own views do.
_VIEWS: dict[str, Callable[[Analysis], list[Section]]] = {
    "comparison": _comparison,
    "tail": _tail,
    "homophily": lambda analysis: [present(result) for result in analysis.homophily],
    "robustness": lambda analysis: [robustness.brief(analysis.robustness)],
    "profiles": lambda analysis: [],
    "drawing": lambda analysis: [],
}
