"""Failure and attack, outbreaks, and the phase transition."""

from functools import partial
from typing import Any

from netogeny.core.phrases import number, percent, with_error
from netogeny.report.blocks import Figure, Section, Table, Text, layout
from netogeny.report.plots.robustness import (
    giant_component,
    immunisation,
    outbreak_size,
    robustness_curves,
)
from netogeny.resilience.attacks import ATTACK_TITLES
from netogeny.resilience.epidemics import Outbreak
from netogeny.resilience.percolation import Percolation
from netogeny.resilience.transition import PhaseTransition

_BESIDE = ["network", "rewired", "theory"]
_OUTBREAK = {
    "threshold": "threshold transmissibility",
    "random": "share to immunise at random",
    "targeted": "share to immunise, hubs first",
}


@layout.register
def _percolation(result: Percolation) -> Section:
    rows = [
        (_title(row) if row["quantity"] == "halved" else "", row["quantity"], *_beside(row))
        for row in result.summary.to_dicts()
    ]
    caption = (
        "Halved and threshold: the share removed when the largest component is down to half, and "
        "to n^(2/3) nodes. Area: its mean share of the nodes. Means ± standard errors."
    )
    theory = result.theory
    notes = [result.method, theory.predict("giant_nodes").caveat]
    if theory.has_giant:
        notes.append(
            "An infinite random graph with these degrees keeps a giant component until only "
            f"{percent(theory.percolation_threshold)} of its nodes or edges remain, or until the "
            f"best-connected {percent(theory.attack_threshold)} are gone."
        )
    return Section(
        "Robustness",
        [
            Text(result.finding, "finding"),
            _curves(result),
            Table(["removing", "", *_BESIDE], rows, caption),
            Text(" ".join(filter(None, notes)), "note"),
            *([] if result.outbreak is None else [_outbreak(result.outbreak)]),
        ],
    )


def brief(result: Percolation) -> Section:
    """The finding, the plot and the halving points alone, for the report of `analyze`."""
    rows = [
        (_title(row), *_beside(row)) for row in result.summary.filter(quantity="halved").to_dicts()
    ]
    caption = "Share removed when the largest component has halved (± standard error)."
    table = Table(["removing", *_BESIDE], rows, caption)
    return Section("Robustness", [Text(result.finding, "finding"), _curves(result), table])


def _curves(result: Percolation) -> Figure:
    return Figure(
        partial(robustness_curves, result),
        "The largest component under failure and attack. Bands are two standard errors.",
        (6.0, 4.0),
    )


@layout.register
def _outbreak(result: Outbreak) -> Section:
    rows = [(_OUTBREAK[row["quantity"]], *_beside(row)) for row in result.summary.to_dicts()]
    chance = number(result.transmissibility, 3)
    caption = (
        f"Immunisation is at transmissibility {chance}. An infinite random graph with these "
        f"degrees has R0 = {number(result.reproduction_number, 3)} there, and its threshold is "
        f"{number(result.theory_threshold, 3)}."
    )
    return Section(
        "Outbreaks",
        [
            Text(result.finding, "finding"),
            Figure(partial(outbreak_size, result), "The size of the largest outbreak."),
            Figure(partial(immunisation, result), f"Immunisation at transmissibility {chance}."),
            Table(["", *_BESIDE], rows, caption),
            Text(result.method, "note"),
        ],
    )


@layout.register
def _transition(result: PhaseTransition) -> Section:
    return Section(
        "Phase transition",
        [
            Text(result.finding, "finding"),
            Figure(partial(giant_component, result), "Bands are two standard errors."),
            Table.of(result.table, "Shares of the nodes, with standard errors.", most=21),
        ],
    )


def _title(row: dict[str, Any]) -> str:
    return ATTACK_TITLES.get(row["attack"], row["attack"])


def _beside(row: dict[str, Any]) -> tuple[Any, ...]:
    return (
        with_error(row["value"], row["error"], 3),
        with_error(row["rewired"], row["rewired_error"], 3),
        with_error(row["theory"], 0, 3),
    )
