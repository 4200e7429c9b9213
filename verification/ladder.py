"""How like real networks each rung of the ladder of nulls is, and how much of them it copies.

    python verification/ladder.py

Scores come from ../shared/likeness.py, on the networks of ../shared/data/corpus. Every third
network of its index was kept out of all tuning. The real networks' profiles are slow to take, so
they are kept in the temporary folder.
"""

import csv
import json
import sys
import tempfile
from pathlib import Path

import numpy as np

import netogeny as ng

SHARED = Path(__file__).parents[2] / "shared"
CORPUS = SHARED / "data" / "corpus"
CACHE = Path(tempfile.gettempdir()) / "netogeny-likeness"
RUNGS = ("degrees", "mixing", "triangles", "groups")
SAMPLES = 3

sys.path.insert(0, str(SHARED))
import likeness  # noqa: E402


def real_profile(name, edges):
    path = CACHE / f"{name}.json"
    if not path.exists():
        CACHE.mkdir(exist_ok=True)
        path.write_text(json.dumps({k: float(v) for k, v in likeness.profile(edges).items()}))
    return json.loads(path.read_text())


def score(name, keep):
    """The shares of SHAPE and BEHAVIOUR within tolerance, of real edges held, and if it mixed."""
    edges = np.loadtxt(CORPUS / f"{name}.txt.gz", dtype=np.int64)
    null = ng.Configuration(start=ng.Graph.from_edges(edges), keep=keep)
    samples = [null.sample(rng=seed).edges for seed in range(SAMPLES)]
    gaps = likeness.compare(real_profile(name, edges), [likeness.profile(s) for s in samples])
    real = set(map(frozenset, edges.tolist()))
    held = np.mean([frozenset(edge) in real for sample in samples for edge in sample.tolist()])
    shares = (likeness.share_within(gaps, kind) for kind in (likeness.SHAPE, likeness.BEHAVIOUR))
    return [*shares, held, null.mixing().mixed]


def main():
    with (CORPUS / "index.csv").open() as index:
        names = [row["name"] for row in csv.DictReader(index)]
    tuning = [name for place, name in enumerate(names) if place % 3 != 2]
    runs = [(RUNGS[: top + 1], "kept out", names[2::3]) for top in range(len(RUNGS))]
    print("rung | networks | SHAPE | BEHAVIOUR | edges held (least to most) | mixed")
    for keep, part, chosen in [*runs, (RUNGS, "used in tuning", tuning)]:
        scores = np.array([score(name, keep) for name in chosen])
        shape, behaviour, held, mixed = scores.mean(axis=0)
        edges = f"{held:.0%} ({scores[:, 2].min():.0%} to {scores[:, 2].max():.0%})"
        cells = [keep[-1], f"{len(chosen)} {part}", f"{shape:.1%}", f"{behaviour:.1%}", edges]
        print(*cells, f"{mixed:.0%}", sep=" | ", flush=True)


if __name__ == "__main__":
    main()
