"""Run the built-in studies into FOLDER; draw the figures and print the numbers of their pages."""

import argparse
from functools import partial
from pathlib import Path

import polars as pl

import netogeny as ng
from netogeny.report.blocks import Figure
from netogeny.report.figures import svg
from netogeny.report.plots.studies import study_chart

FIGURES = Path(__file__).parents[1] / "docs" / "figures"

# File name: the end of a panel's title, the kind of chart, and part of one of its axes' names.
CHARTS = {
    "growth": {
        "bayesian": ("Bayesian rule: n=2000, m=1", "ccdf", ""),
        "age": ("Bayesian rule: n=2000, m=1", "age", ""),
        "models-a-b": ("static attachment: n=2000, m=10", "ccdf", ""),
        "directed": ("directed=true, n=1000, n0=10, p0=0.5", "ccdf", ""),
        "undirected": ("Undirected copying: n=1000, n0=10, p0=0.5", "ccdf", ""),
        "clustering": ("directed=true, n=1000, n0=10, p0=0.5", "trajectory", "clustering"),
    },
    "random-graphs": {
        "degrees": ("Poisson: n=10000", "pdf", ""),
        "distance": ("by size: c=10", "sweep", "distance"),
        "giant-small": ("component: n=100", "sweep", ""),
        "giant-large": ("component: n=100000", "sweep", ""),
        "failure": ("n=10000, kmin=2", "percolation", "random"),
        "attack": ("n=10000, kmin=2", "percolation", "hubs"),
        "alpha": ("erased, n=100000", "sweep", "giant"),
    },
}


def draw(name, results):
    for file, (title, kind, axis) in CHARTS[name].items():
        (panel,) = (panel for panel in results.panels if panel.title.endswith(title))
        (chart,) = (c for c in panel.charts if c.kind == kind and axis in c.x + c.y)
        figure = Figure(partial(study_chart, chart), "", (4.4, 3.0))
        (FIGURES / f"study-{name}-{file}.svg").write_bytes(svg(figure))


def report_growth(results):
    print(results, results.answers.drop("group"), results["comparisons"].head(5), sep="\n")
    last = pl.col("time") == pl.max("time").over("setting")
    final = results["trajectory"].filter(last).group_by("setting", maintain_order=True)
    print(final.agg(pl.mean("edges", "mean_distance", "average_clustering")))


def report_random_graphs(results):
    for panel in results.panels:
        print(panel.title)
        if panel.measures.height < 60:
            print(panel.measures.drop("runs", "low", "high"))
        for chart in (chart for chart in panel.charts if chart.kind != "excess"):
            for label, curve in chart.curves:
                gap = (curve["y"] - curve["theory"]).abs().fill_nan(0)
                line = f"  {chart.y} against {chart.x} {label}: furthest from theory by "
                line += f"{gap.max():.4f}, at {curve['x'][gap.arg_max()]:g}"
                if chart.kind == "percolation":
                    line += f"; below 5% from {curve.filter(pl.col('y') < 0.05)['x'][0]:g}"
                print(line)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    FIGURES.mkdir(exist_ok=True)
    pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=220, fmt_str_lengths=70, float_precision=5)
    for name, report in (("growth", report_growth), ("random-graphs", report_random_graphs)):
        results = ng.run_study(name, folder / name)
        draw(name, results)
        report(results)
