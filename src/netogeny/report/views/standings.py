"""The cells in which every table shows a null beside a number."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from netogeny.core.phrases import number, span
from netogeny.report.blocks import Table


def beside_nulls(
    headings: Sequence[str],
    leading: Iterable[Sequence[Any]],
    rows: Iterable[Mapping[str, Any]],
    caption: str = "",
) -> Table:
    """Follow the `leading` cells of each row with its `null_columns`, and mark what differs."""
    cells = [
        (
            *first,
            row["null_mean"],
            span((row["null_low"], row["null_high"])),
            None if row["verdict"] == "untested" else number(row["p_value"], 2),
            row["verdict"],
        )
        for first, row in zip(leading, rows, strict=True)
    ]
    marked = [(i, len(row) - 1) for i, row in enumerate(cells) if row[-1] in ("higher", "lower")]
    headings = [*headings, "null mean", "null 95%", "p-value", "verdict"]
    return Table(headings, cells, caption, frozenset(marked))
