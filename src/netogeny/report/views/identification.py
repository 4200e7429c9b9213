"""Which models could have made a network."""

from functools import partial

from netogeny.core.phrases import listed, number
from netogeny.mechanisms.adequacy import Candidate
from netogeny.mechanisms.ranking import Identification
from netogeny.nulls.degree_nulls import ENOUGH_FOR_TWO_SIDES
from netogeny.report.blocks import Block, Facts, Figure, Section, Table, Text, layout
from netogeny.report.plots.identification import feature_map

# Missed features that are named in a row of the table. The picture shows them all.
_MOST_MISSES = 2


@layout.register
def _identification(result: Identification) -> Section:
    blocks = [Text(result.finding, "finding"), *identification_blocks(result)]
    return Section("Which named model could have made it?", [*blocks, Text(result.method, "note")])


def identification_blocks(result: Identification) -> list[Block]:
    """The candidates, the picture, and the best or closest one feature by feature."""
    judged = _shown(result)
    blocks: list[Block] = []
    if judged:
        rows = [(_name(c), c.verdict, c.p_value, round(c.distance, 2), _why(c)) for c in judged]
        marked = frozenset((i, j) for i in range(len(result.fitting)) for j in (0, 1))
        caption = "Models that fit come first, the simplest at the top. A distance of 1 is large."
        blocks.append(Table(["model", "verdict", "p", "distance", "misses"], rows, caption, marked))
    if (
        len(specs := {c.title: c.model.spec for c in result.fitting if c.model and not c.borrows})
        > 1
    ):
        blocks.append(Facts(specs))
    if simulated := [candidate for candidate in judged if candidate.checks]:
        caption = "Where each simulated model is too high (+), too low (−) or consistent."
        size = (7.0, 1.9 + 0.24 * len(simulated))
        blocks.append(Figure(partial(feature_map, result), caption, size))
        blocks += [_features(c) for c in simulated if c.model is result.nearest]
    notes = _notes(result)
    return [*blocks, Text(" ".join(notes), "note")] if notes else blocks


def _shown(result: Identification) -> list[Candidate]:
    return [c for c in result.candidates if c.samples or c.verdict == "rejected"]


def _name(candidate: Candidate) -> str:
    spec = "" if candidate.title.startswith(f"{candidate.name}:") else f" ({candidate.name})"
    return candidate.title + spec + " *" * bool(candidate.borrows)


def _why(candidate: Candidate) -> str:
    if candidate.verdict == "not tested":
        return candidate.reason or ""
    if candidate.verdict == "rejected" and not candidate.checks:
        return "ruled out: see below"
    if candidate.verdict == "nearly fits":
        return f"none, with {candidate.missing:.1%} missing and {candidate.spurious:.1%} spurious"
    titles = [check.title for check in candidate.misses]
    more = len(titles) - _MOST_MISSES
    return ", ".join(titles[:_MOST_MISSES]) + (f" (+{more})" if more > 0 else "")


def _features(candidate: Candidate) -> Table:
    assert candidate.model is not None
    model = candidate.title if candidate.borrows else candidate.model.spec
    rows = [
        (
            c.title,
            c.observed,
            c.mean,
            f"{number(c.low, 3)} to {number(c.high, 3)}",
            round(c.z, 1) + 0.0,
        )
        for c in candidate.checks
    ]
    spread = f"{'95%' if candidate.samples >= ENOUGH_FOR_TWO_SIDES else 'range'} of simulations"
    return Table(
        ["feature", "observed", "model", spread, "z"],
        rows,
        f"The network against {candidate.samples} simulations of {model}.",
        frozenset((i, 4) for i, check in enumerate(candidate.checks) if check.missed),
    )


def _notes(result: Identification) -> list[str]:
    judged = _shown(result)
    notes = []
    if handed := [f"{c.borrows} ({c.title})" for c in judged if c.borrows]:
        notes.append(f"* Not a mechanism: it is handed the network's {listed(handed, 'or')}.")
    if any(c.verdict == "rejected" and c.checks and c.reason for c in judged):
        notes.append("A rejected model with no p was so far off that it was dropped early.")
    ruled_out = [c for c in result.judged("rejected") if not c.checks]
    for reason in dict.fromkeys(c.reason for c in ruled_out):
        titles = listed([c.title for c in ruled_out if c.reason == reason])
        notes.append(f"Ruled out: {titles} ({reason}).")
    notes += [f"Not applicable: {c.title} ({c.reason})." for c in result.judged("not applicable")]
    if judged and (untested := [c.title for c in result.judged("not tested") if not c.samples]):
        notes.append(f"Not simulated within the budget: {listed(untested)}.")
    if result.directed and judged:
        notes.append("The features ignore the direction of edges.")
    if result.fitting:
        notes.append("A fit shows that a model could have made the network, not that it did.")
    return notes
