"""Rewrite the tables of docs/races.md from the rows that the races left in docs/races/."""

from pathlib import Path

import polars as pl
from shapes import SHAPES

DOCS = Path(__file__).parents[1] / "docs"
GOAL = 2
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


def means(one, two, commands):
    def line(title, rows):
        mean, stopped = rows.select(RATIO.log().mean().exp(), pl.col("stopped").sum()).row(0)
        under = [(rows["ratio"] < least).sum() for least in (GOAL, 1)]
        return [title, len(rows), f"{mean:.1f}x", *under, stopped]

    groups = sorted(one.partition_by("group"), key=len, reverse=True)
    lines = [
        *(line(rows["group"][0], rows) for rows in groups),
        line("**all, on one thread**", one),
        line("**all, on two threads**", two),
        line("commands, beside a script", commands),
    ]
    return table(["races", "count", "mean", "under 2x", "under 1x", "peers stopped"], lines)


def losses(one, two):
    """Each job that misses the goal somewhere, with its worst race on one thread and on two."""
    lines = []
    for rows in pl.concat([one, two]).sort("ratio").partition_by("job"):
        worst = rows.row(0, named=True)
        if worst["ratio"] < GOAL:
            cells = [missed(each.filter(job=worst["job"])) for each in (one, two)]
            race = worst["network"] or "", f"{1000 * worst['seconds']:.1f}", worst["peer"]
            lines.append([worst["job"], *cells, *race])
    return table(["job", "one thread", "two threads", "worst on", "our ms", "fastest peer"], lines)


def missed(rows):
    count = (rows["ratio"] < GOAL).sum()
    return f"{rows['ratio'].min():.2f}x ({count} of {len(rows)})" if count else ""


def by_command(commands):
    def cell(row):
        return f"{row['seconds']:.2f} s, {'over ' * row['stopped']}{row['ratio']:.1f}x"

    networks = commands["network"].unique(maintain_order=True)
    lines = [
        [f"`{rows['job'][0]}`", *map(cell, rows.iter_rows(named=True))]
        for rows in commands.partition_by("job")
    ]
    return table(["command", *networks], lines)


if __name__ == "__main__":
    one, two, commands = map(races, ("one-thread", "two-threads", "commands"))
    tables = iter([means(one, two, commands), losses(one, two), by_command(commands)])
    page = DOCS / "races.md"
    blocks = page.read_text().rstrip("\n").split("\n\n")
    page.write_text("\n\n".join(next(tables) if b[0] == "|" else b for b in blocks) + "\n")
