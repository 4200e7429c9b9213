"""How often each scale-free verdict is given on known truths, and how often its interval covers.

Writes a row for each family and size to docs/scale-free.csv, and prints the tables of
docs/scale-free.md.
"""

import argparse
import zlib
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
from scipy import optimize, special
from tail_families import HELD_OUT, TUNED_ON, cut_off

import netogeny as ng

ROWS = Path(__file__).parents[1] / "docs" / "scale-free.csv"
SIZES = (300, 1000, 3000, 10**4, 10**5)
MOST_WRONG = 0.05
LEAST_FOUND = {10**4: 0.7, 10**5: 0.9}


def row(name, n, runs, seed):
    draw, exponent = (TUNED_ON | HELD_OUT)[name]
    if n == SIZES[-1]:
        runs //= 10 if "NetworkX" in name else 4
    streams = np.random.default_rng([seed, zlib.crc32(name.encode()), n]).spawn(runs)
    results = [ng.scale_free(draw(n, rng)) for rng in streams]
    found = [result.alpha_interval for result in results if result.verdict == "scale-free"]
    denied = sum(result.verdict.endswith("tailed") for result in results)
    return {
        "family": name,
        "held_out": name in HELD_OUT,
        "exponent": exponent and round(float(exponent), 3),
        "n": n,
        "runs": runs,
        "right": len(found) if exponent else denied,
        "wrong": denied if exponent else len(found),
        "covered": exponent and int(sum(low <= exponent <= high for low, high in found)),
    }


def best_possible(cutoff, rng, alpha=2.5, n=10**4, runs=2000):
    """How often any test can find a zeta law, if it errs at most 5% on the nearest cut-off law.

    By the lemma of Neyman and Pearson, no test does better than the ratio of the two likelihoods.
    """
    k = np.arange(1, 50 * cutoff)
    mean_log = np.log(special.zeta(alpha - 1e-6) / special.zeta(alpha)) / 1e-6
    nearest = optimize.brentq(
        lambda a: np.average(np.log(k), weights=k**-a * np.exp(-k / cutoff)) - mean_log, 1, alpha
    )

    def ratios(draw):
        samples = (draw(n, rng) for _ in range(runs))
        return np.array([np.sum((nearest - alpha) * np.log(x) + x / cutoff) for x in samples])

    bar = np.quantile(ratios(cut_off(nearest, cutoff)), 1 - MOST_WRONG)
    return np.mean(ratios(lambda n, rng: rng.zipf(alpha, n)) > bar)


def show(headings, rows):
    for cells in [headings, ["---"] * len(headings), *rows]:
        print("| " + " | ".join(cells) + " |")
    print()


def cell(rows):
    """Per cent of right and of wrong verdicts, over the families of one size."""
    return " / ".join(f"{100 * (rows[c] / rows['runs']).mean():.1f}" for c in ("right", "wrong"))


def summarise(rows):
    sizes = [f"n = {n:,}" for n in SIZES]
    rows = rows.with_columns(power=pl.col("exponent").is_not_null())
    lines = []
    for (held, power), some in rows.group_by("held_out", "power", maintain_order=True):
        kind = ("power laws" if power else "others") + (", held out" if held else ", tuned on")
        covered = f"{100 * some['covered'].sum() / some['right'].sum():.0f}" if power else ""
        cells = [cell(some.filter(n=n)) for n in SIZES]
        lines.append([kind, str(some["family"].n_unique()), *cells, covered])
    show(["truth", "families", *sizes, "covered"], lines)
    lines = []
    for (name,), some in rows.group_by("family", maintain_order=True):
        cells = []
        for r in some.iter_rows(named=True):
            right, wrong = r["right"] / r["runs"], r["wrong"] / r["runs"]
            missed = wrong > MOST_WRONG or (r["power"] and right < LEAST_FOUND.get(r["n"], 0))
            cells.append("**" * missed + f"{100 * right:.0f} / {100 * wrong:.0f}" + "**" * missed)
        if "*" in "".join(cells):
            lines.append([name + " (held out)" * (name in HELD_OUT), *cells])
    show(["truth", *sizes], lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200, help="a quarter as many at 100,000")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--stored", action="store_true", help="only summarise the stored rows")
    options = parser.parse_args()
    if not options.stored:
        measure = partial(row, runs=options.runs, seed=options.seed)
        with get_context("spawn").Pool(initializer=ng.set_threads, initargs=[1]) as pool:
            measured = pool.starmap(measure, product(TUNED_ON | HELD_OUT, SIZES), chunksize=1)
        pl.DataFrame(measured).write_csv(ROWS)
    summarise(pl.read_csv(ROWS))
    for cutoff in (100, 300, 1000):
        found = best_possible(cutoff, np.random.default_rng(options.seed))
        print(f"Against a cutoff at {cutoff}, no test finds zeta 2.5 in over {found:.0%}.")
