"""The real networks that `explain` is judged on, and the third of them that is held out."""

import csv
from pathlib import Path

import numpy as np

import netogeny as ng

SHARED = Path(__file__).parents[3] / "shared"


def corpus():
    """List the networks. With names sorted within kinds, every third in turn is `held_out`."""
    with (SHARED / "data/corpus/index.csv").open() as stream:
        rows = sorted(csv.DictReader(stream), key=lambda row: (row["kind"], row["name"]))
    return [{**row, "held_out": place % 3 == 2} for place, row in enumerate(rows)]


def load(name):
    return ng.Graph.from_edges(np.loadtxt(SHARED / f"data/corpus/{name}.txt.gz", dtype=np.int32))
