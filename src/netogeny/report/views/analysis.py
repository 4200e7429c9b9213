"""The report: findings first, then the evidence, then the methods."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from netogeny.analysis.pipeline import Analysis
from netogeny.report.blocks import Block, Figure, Section, Text, layout, present
from netogeny.report.plots.measures import clustering_spectrum, distance_distribution
from netogeny.report.views import robustness, tails
from netogeny.report.views.comparison import comparison_blocks
from netogeny.report.views.drawing import picture
from netogeny.report.views.measures import measure_blocks

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@layout.register
def _analysis(analysis: Analysis) -> Section:
    a = analysis
    blocks: list[Block] = [Text(sentence, "finding") for sentence in a.findings]
    blocks.append(Section("Measures", measure_blocks(a.measures, digits=4)))
    if a.comparison:
        blocks.append(Section("Against models", comparison_blocks(a.comparison)))
    details = [
        a.tail and tails.brief(a.tail, _degree_laws(a)),
        a.profiles and Section("Distances and clustering", _profiles(a)),
        a.drawing and Section("The network", [picture(a.drawing)]),
        *(part and present(part) for part in (a.identification, a.communities, *a.homophily)),
        a.robustness and robustness.brief(a.robustness),
        *(part and present(part) for part in (a.history, a.attachment, a.motifs, a.links)),
    ]
    blocks += [_on_page(section, a.methods) for section in details if section]
    problems = [Text(f"{name.capitalize()}: {why}.", "note") for name, why in a.problems.items()]
    blocks += [Section("Not computed", problems)] if problems else []
    sources = [Text(line, "note") for line in a.references]
    blocks.append(Section("Methods", [Text(a.methods), *sources], page_only=True))
    return Section(a.measures.provenance.source or "Network analysis", blocks)


def _on_page(section: Section, methods: str) -> Section:
    """Keep a section off the terminal, and drop what the methods paragraph says again."""
    kept = [b for b in section.blocks if not (isinstance(b, Text) and b.text in methods)]
    return replace(section, blocks=kept, page_only=True)


def _degree_laws(analysis: Analysis) -> dict[str, Callable[..., Any]]:
    models = analysis.comparison.models.values() if analysis.comparison else ()
    return {model.title: model.theory.degree_ccdf for model in models if not model.borrows}


def _profiles(analysis: Analysis) -> list[Block]:
    profiles = analysis.profiles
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
    if analysis.small_world:
        blocks += present(analysis.small_world).blocks
    return blocks


def _overlay(plot: Callable[..., "Axes"], curves: dict[str, Any], *, ax: "Axes") -> "Axes":
    for label, curve in curves.items():
        plot(curve, label=label, ax=ax)
    return ax
