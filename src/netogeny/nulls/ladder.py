"""The ladder of nulls: each rung keeps more of a network, and so may explain more of it."""

from collections.abc import Iterable, Mapping
from typing import Any

from netogeny.core.graph import Graph
from netogeny.core.phrases import listed
from netogeny.measures.node_values import NodeValues
from netogeny.measures.registry import measure_named
from netogeny.models.base import Model
from netogeny.models.rewiring.constraints import KEPT
from netogeny.models.static.configuration import Configuration

# A mean within this share of the observed value reproduces it, significant or not: on a large
# network every difference is significant. It is a convention.
CLOSE = 0.05
# A miss by this many standard deviations is not the luck of testing several rungs at 5%.
_CLEAR = 3


def rungs_above(
    graph: Graph, keep: tuple[str, ...], weight: str | None, groups: NodeValues | None
) -> dict[str, Model]:
    """Give one null for each word of a checked `keep`, which keeps the earlier ones too."""
    return {
        f"+{word}": Configuration(
            start=graph,
            keep=keep[: place + 1],
            weight=weight if "strengths" in keep[: place + 1] else None,
            groups=groups if word == "groups" else None,
        )
        for place, word in enumerate(keep)
    }


def rungs_among(models: Mapping[str, Model]) -> dict[str, str]:
    """Give the label of each model that rewires the network, lowest first, and its rung's name."""
    kept = {
        label: model.keep
        for label, model in models.items()
        if isinstance(model, Configuration) and model.start is not None
    }
    in_order = sorted(kept, key=lambda label: (kept[label] == ("edges",), len(kept[label])))
    return {label: ("degrees", *kept[label])[-1] for label in in_order}


def reproduces(row: Mapping[str, Any]) -> bool:
    """Whether the model of a row of the comparison's table gives the observed value."""
    close = abs(row["observed"] - row["mean"]) <= CLOSE * abs(row["observed"])
    return row["verdict"] in ("typical", "fixed") or close


def _clearly_misses(row: Mapping[str, Any]) -> bool:
    return not reproduces(row) and abs(row["observed"] - row["mean"]) > _CLEAR * row["sd"]


def lowest_rungs(
    rows: Iterable[Mapping[str, Any]], rungs: Mapping[str, str]
) -> dict[str, str | None]:
    """Name the lowest rung that reproduces each measure, or None if they all miss it.

    An agreement that a higher rung clearly undoes was a coincidence, and does not count. A measure
    is left out if a lower rung could not be tested.
    """
    by_measure: dict[str, dict[str, Mapping[str, Any]]] = {}
    for row in rows:
        by_measure.setdefault(row["measure"], {})[row["model"]] = row
    found: dict[str, str | None] = {}
    for measure, by_model in by_measure.items() if rungs else ():
        ladder = [by_model[label] for label in rungs]
        for place, (row, rung) in enumerate(zip(ladder, rungs.values(), strict=True)):
            if reproduces(row) and not any(map(_clearly_misses, ladder[place + 1 :])):
                found[measure] = rung
                break
            if row["verdict"] == "undefined":
                break
        else:
            found[measure] = None
    return found


def in_words(measure: str) -> str:
    """Give a measure's name in a sentence, where an abbreviation's full stop would confuse."""
    return measure_named(measure).title.replace("s.d.", "standard deviation")


def ladder_finding(
    explained_by: Mapping[str, str | None], rungs: Iterable[str], weighted: bool
) -> str:
    """Say which measures each rung is the first to explain."""
    clauses = []
    for rung in (*dict.fromkeys(rungs), None):
        names = [in_words(name) for name, by in explained_by.items() if by == rung]
        if not names:
            continue
        if rung is None:
            clauses.append(f"no rung explains its {listed(names, 'or')}")
        elif rung == "degrees":
            subject = "degrees and shuffled weights" if weighted else "degrees alone"
            clauses.append(f"{subject} explain its {listed(names)}")
        else:
            clauses.append(f"keeping {KEPT[rung]} too explains its {listed(names)}")
    sentence = "; ".join(clauses)
    return sentence and f"{sentence[0].upper()}{sentence[1:]}."
