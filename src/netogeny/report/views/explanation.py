"""The ingredients that a network needs, and how well its recipe imitates it."""

from functools import partial
from typing import TYPE_CHECKING

from netogeny.core.graph import Graph
from netogeny.core.phrases import span
from netogeny.drawing.picture import is_drawable
from netogeny.ingredients.explanation import Explanation
from netogeny.ingredients.extrapolation import Estimate
from netogeny.report.blocks import Block, Figure, Section, Table, Text, layout
from netogeny.report.plots.drawing import network
from netogeny.report.plots.explanation import ingredient_map

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@layout.register
def _explanation(result: Explanation) -> Section:
    caption = (
        "Features that the recipe reproduces (•), and by how many tolerances it misses the others."
    )
    if len(result.gaps) > 1:
        how = "simulated" if result.gaps_simulated else "emulated"
        caption += (
            f" In each further column an ingredient is taken out and the rest refitted ({how})."
        )
    if any(abs(gaps).max() <= 1 for gaps in list(result.gaps.values())[1:]):
        caption += (
            " Where nothing is lost, the verdict rests on finer features than these, "
            "or on the network's history or sides."
        )
    blocks: list[Block] = [
        Text(result.finding, "finding"),
        Figure(partial(ingredient_map, result), caption, (5.0, 4.0)),
    ]
    if result.within_family:
        blocks.append(_ingredients(result))
    # With spaces the line breaks between settings, and inside quotes it can still be pasted.
    spec = result.model.spec.replace(",", ", ")
    blocks += [_features(result), Text(f'For a stand-in: netogeny generate "{spec}"')]
    if is_drawable(result.graph):
        blocks += [
            Figure(partial(network, result.graph), "The network.", (5.0, 4.0)),
            Figure(partial(_sample, result), "A sample of its recipe.", (5.0, 4.0)),
        ]
    return Section("What could have made it?", [*blocks, Text(result.method, "note")])


@layout.register
def _estimate(result: Estimate) -> Section:
    return Section("Estimate", [Text(result.finding, "finding"), Text(result.method, "note")])


def _sample(result: Explanation, *, ax: "Axes") -> "Axes":
    sample = result.model.sample(rng=0)
    return network(Graph(sample.n_nodes, sample.edges), ax=ax)


def _ingredients(result: Explanation) -> Table:
    rows = []
    for name, verdict, parameter, strength, low, high, chance, worse in result.table.rows():
        setting = f"{parameter}={strength:g}" if strength else "off"
        spread = span((low, high), 2) if strength and low < high else None
        rows.append((name, verdict, _chance(chance), setting, spread, round(worse, 1)))
    return Table(
        ["ingredient", "verdict", "chance", "in the recipe", "range", "worse without"],
        rows,
        "A possible ingredient is off if the recipe fits as well without it. "
        "The range is over recipes with these ingredients that fit about as well. "
        "The last column is the rise in misfit: 1 is one feature's tolerance.",
        frozenset((i, j) for i, row in enumerate(rows) if row[1] == "needed" for j in (0, 1)),
    )


def _chance(chance: float) -> str | float:
    return "> 0.99" if chance > 0.99 else "< 0.01" if chance < 0.01 else round(chance, 2)


def _features(result: Explanation) -> Table:
    rows = [
        (title, observed, median, span((low, high)), reproduced)
        for title, observed, median, low, high, reproduced in result.features.rows()
    ]
    return Table(
        ["feature", "network", "recipe", "range of samples", "reproduced"],
        rows,
        "The network against fresh samples of its recipe.",
        frozenset((i, 4) for i, row in enumerate(rows) if not row[4]),
    )
