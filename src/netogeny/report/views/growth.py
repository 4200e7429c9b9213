"""Networks through their growth."""

import math
from functools import partial
from typing import TYPE_CHECKING

from netogeny.core.phrases import counted
from netogeny.core.spacing import even_rows
from netogeny.growth.age import DegreeByAge
from netogeny.growth.evolution import Course, Evolution
from netogeny.growth.history import NO_TIMES
from netogeny.growth.history_summary import HistorySummary
from netogeny.report.blocks import Block, Figure, Section, Table, Text, layout
from netogeny.report.plots import growth as plots

if TYPE_CHECKING:
    import polars as pl

# The columns of moments that fit across a terminal.
_MOMENTS_SHOWN = 5


@layout.register
def _evolution(found: Evolution) -> Section:
    band = " Bands hold 95% of the runs." if any(c.runs > 1 for c in found.courses) else ""
    figures: list[Block] = [
        Figure(partial(plots.evolution, found, name), f"{plots.title_of(name).capitalize()}.{band}")
        for name in found.measures
    ]
    figures.append(Figure(partial(plots.degree_law, found), "Final degrees; theory is dashed."))
    if any(course.cohorts.height > 1 for course in found.courses):
        draw = partial(plots.degree_by_age, found, x="rank")
        figures.append(Figure(draw, "Final degree by birth cohort; the mean field is dashed."))
    courses = [_course(course, found.measures) for course in found.courses]
    return Section("Evolution", [*courses, Section("Plots", figures, page_only=True)])


def _course(course: Course, measures: tuple[str, ...]) -> Section:
    table = course.table
    notes = course.provenance.sentences()
    if course.clock == "edge":
        notes.append(NO_TIMES)
    if course.runs > 1:
        notes.append(f"Means of {course.runs:,} runs.")
    if table.height > _MOMENTS_SHOWN:
        notes.append(
            f"Showing {_MOMENTS_SHOWN} of the {table.height:,} moments measured, in a history of "
            f"{counted(course.steps, 'step')}; the table (-o FILE.csv) has them all."
        )
    if "distance_sources" in table:
        notes.append(
            f"Distances in the larger snapshots are from sampled sources "
            f"({table['distance_sources'][-1]:,} in the last): diameters are lower bounds."
        )
    shown = _by_moment(table, course.clock, ["nodes", "edges", *measures])
    blocks: list[Block] = [shown, Text(" ".join(notes), "note")] if notes else [shown]
    if course.laws.height and course.clock != "edge":
        blocks.append(laws_table(course.laws))
    return Section(course.network, blocks)


def laws_table(laws: "pl.DataFrame") -> Table:
    """Show growth laws, after any columns that say whose they are."""
    rows = [
        (
            *(*whose, law, f"{estimate:z.3f}", f"{low:z.3f} to {high:z.3f}"),
            None if math.isnan(theory) else f"{theory:z.3f}, from {formula}",
        )
        for *whose, law, estimate, low, high, theory, formula in laws.rows()
    ]
    return Table(
        [*laws.columns[:-6], "law", "estimate", "95% interval", "theory"],
        rows,
        "Growth laws over the last tenfold growth: the exponents of average clustering and of the "
        "edges against the nodes n, the slope of mean distance against ln n, and the exponent of "
        "degree against n over order of arrival. Theory is for large n.",
    )


def _by_moment(table: "pl.DataFrame", clock: str, names: list[str]) -> Table:
    """A row for each measure and a column for each of a few moments, the last with its error."""
    table = table[even_rows(table.height, _MOMENTS_SHOWN + 1)[-_MOMENTS_SHOWN:]]
    times = table["date" if "date" in table else "time"]
    if times.dtype.is_temporal() and hasattr(times[0], "hour"):
        times = times.dt.date() if times.dt.date().is_unique().all() else times.dt.truncate("1s")
    errors = {n: table[f"{n}_error"][-1] for n in names if f"{n}_error" in table}
    errors = {name: error for name, error in errors.items() if error > 0}
    rows = [
        [plots.title_of(name), *table[name], *([errors.get(name, "")] if errors else [])]
        for name in names
    ]
    return Table([clock, *map(str, times), *(["± s.e."] if errors else [])], rows)


@layout.register
def _degree_by_age(found: DegreeByAge) -> Section:
    notes = f" Means of {found.runs:,} runs." if found.runs > 1 else ""
    notes += "" if found.timed else f" {NO_TIMES}"
    cohorts = found.cohorts.select(c for c in found.cohorts if not c.cast(float).is_nan().all())
    return Section(
        f"{found.kind.capitalize()} by age: {found.network}",
        [
            Table.of(cohorts, f"Birth cohorts, oldest first, with ages in {found.unit}.{notes}"),
            Figure(partial(plots.degree_by_age, found), "Final degree against age."),
            Figure(partial(plots.degree_by_age, found, x="rank"), "The same by order of arrival."),
            Figure(partial(plots.running_degree, found), "Mean degree that nodes had at each age."),
            Figure(partial(plots.node_degrees, found), "Single nodes; the mean field is dashed."),
        ],
    )


@layout.register
def _history(found: HistorySummary) -> Section:
    return Section("History", [Text(found.finding, "finding"), *history_blocks(found)])


def history_blocks(found: HistorySummary) -> list[Block]:
    """The history section of a report, less its finding."""
    if found.steps == 1:
        return []
    names = [name for name in found.table.columns[1:-2] if name != "giant_nodes"]
    return [
        _by_moment(found.table, "time", names),
        Figure(partial(plots.size_through_time, found), "Nodes and edges that had arrived."),
        Figure(partial(plots.history_measure, found), "Mean distance as the network grew."),
        Figure(partial(plots.degree_by_age, found), "Final degree of nodes against their age."),
    ]
