"""Rewrite the two tables of docs/races.md from the rows that `run.py --csv` left in docs/races/."""

from pathlib import Path

import polars as pl
from shapes import SHAPES

DOCS = Path(__file__).parents[1] / "docs"
JOB, NETWORK, RATIO = pl.col("job"), pl.col("network"), pl.col("ratio")
IS_BACKEND, IS_FILE = JOB.str.starts_with("nx."), JOB.str.contains("^(read|write|from|to) ")
GROUP = (
    pl.when(IS_BACKEND)
    .then(pl.lit("NetworkX's functions through the backend"))
    .when(IS_FILE)
    .then(pl.lit("files and conversions"))
    .when(NETWORK.is_null())
    .then(pl.lit("samplers, tails, growth and studies"))
    .when(NETWORK.is_in(list(SHAPES)))
    .then(pl.lit("functions of large shapes"))
    .otherwise(pl.lit("functions of real networks"))
)


def races(name):
    rows = pl.read_csv(DOCS / "races" / f"{name}.csv", infer_schema_length=None)
    return rows.with_columns(group=GROUP, ratio=pl.col("peer_seconds") / pl.col("seconds"))


def table(headings, rows):
    lines = [headings, ["---", *["---:"] * (len(headings) - 1)], *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def means(one, two):
    def line(title, rows):
        mean, stopped = rows.select(RATIO.log().mean().exp(), pl.col("stopped").sum()).row(0)
        return [
            title,
            len(rows),
            f"{mean:.1f}x",
            *((rows["ratio"] < r).sum() for r in (2, 1)),
            stopped,
        ]

    groups = sorted(one.partition_by("group"), key=len, reverse=True)
    same = one.join(two, on=["job", "network"], how="semi", nulls_equal=True)
    lines = [
        *(line(rows["group"][0], rows) for rows in groups),
        line("**all, on one thread**", one),
        line("a subset on two threads", two),
        line("that subset on one thread", same),
    ]
    return table(["races", "count", "mean", "under 2x", "under 1x", "peers stopped"], lines)


def losses(rows):
    """Each job that is under 1.5x somewhere, with its worst race."""
    lines = []
    for some in rows.sort("ratio").partition_by("job"):
        worst, lost = some.row(0, named=True), (some["ratio"] < 2).sum()
        if worst["ratio"] < 1.5:
            race = worst["network"] or "", f"{1000 * worst['seconds']:.1f}", worst["peer"]
            lines.append([worst["job"], f"{lost} of {len(some)}", f"{worst['ratio']:.2f}x", *race])
    return table(["job", "under 2x", "worst", "on", "our ms", "fastest peer"], lines)


if __name__ == "__main__":
    one, two = races("one-thread"), races("two-threads")
    tables = iter([means(one, two), losses(one)])
    page = DOCS / "races.md"
    blocks = page.read_text().rstrip("\n").split("\n\n")
    page.write_text("\n\n".join(next(tables) if b[0] == "|" else b for b in blocks) + "\n")
