"""Find the best recipe in a box: first on the emulator, and then by simulation.

The emulator is a little wrong everywhere, but its slopes are about right. So a candidate is
simulated, the emulator is shifted by its error there, and the candidate takes a short step on the
shifted emulator. That is repeated, with fewer candidates and more samples as the search goes on.
"""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from netogeny.core.limits import graph_bytes
from netogeny.core.parallel import parallel_map
from netogeny.core.types import Array, Floats
from netogeny.ingredients.features import features
from netogeny.ingredients.space import AXES, INGREDIENTS, ORIGIN, recipe_at, strengths
from netogeny.ingredients.surrogate import N_MAIN, Surrogate

# Steps, and their first length, from a random start and after a simulation.
_LONG_DESCENT, _SHORT_DESCENT = (70, 0.12), (12, 0.025)
# An ingredient that ends up weaker than this is switched off.
_NEGLIGIBLE = 0.03
# Candidates are at least this far apart in the unit cube, or they would find the same recipe.
_DISTINCT = 0.45
# The standard deviation of the starts from which a fit is repeated to find its ranges.
_SCATTER = 0.15
# The least weight of the latest simulation in a candidate's running estimate of the error.
_MEMORY = 0.35


class Candidates(NamedTuple):
    """Points, each with its box, the emulator's error near it and the emphasis on each feature."""

    points: Floats
    boxes: Floats
    bias: Floats
    emphasis: Floats

    def at(self, rows: slice | Array | list[int]) -> "Candidates":
        """Keep some of the candidates."""
        return Candidates(*(part[rows] for part in self))


def without(box: Floats, *names: str) -> Floats:
    """Narrow a box so that these ingredients are off."""
    box = box.copy()
    for part in map(INGREDIENTS.__getitem__, names):
        axes = [AXES[parameter] for parameter in part.strengths]
        box[:, axes] = (np.minimum if part.sign > 0 else np.maximum)(box[:, axes], ORIGIN[axes])
    return box


@dataclass(frozen=True)
class Search:
    """A search among recipes with `n` nodes and so many `edges`."""

    surrogate: Surrogate
    n: int
    edges: int
    rng: np.random.Generator

    def propose(self, box: Floats, starts: int, count: int) -> Candidates:
        """Descend from random `starts`, and keep the best `count` that differ from one another."""
        points = self.rng.random((starts, len(AXES)))
        # Most recipes that fit have few ingredients, so half the coordinates start switched off.
        points = np.where(self.rng.random(points.shape) < 0.5, ORIGIN, points)
        boxes = np.tile(box, (starts, 1, 1))
        boxes[:, :, AXES["dimension"]] = self.rng.random((starts, 1)) < 0.3
        zeros = np.zeros((starts, len(self.surrogate.observed)))
        points = self.surrogate.descend(points, boxes, *_LONG_DESCENT)
        found = self.pruned(Candidates(points, boxes, zeros, zeros + 1))
        marks = np.hstack([2 * strengths(points), points[:, [AXES["old_links"], AXES["delay"]]]])
        kept: list[int] = []
        for row in np.argsort(self.scores(found)):
            if (np.linalg.norm(marks[kept] - marks[row], axis=1) > _DISTINCT).all():
                kept.append(row)
        return found.at(kept[:count])

    def alternatives(self, best: Candidates, count: int) -> Floats:
        """Refit the ingredients of `best`, from scattered starts, to features with fresh noise."""
        noise = self.surrogate.predict(best.points)[1]
        bias = best.bias + noise * self.rng.standard_normal((count, noise.size))
        starts = best.points + _SCATTER * self.rng.standard_normal((count, len(AXES)))
        return self.surrogate.descend(starts, best.boxes, *_LONG_DESCENT, bias, best.emphasis)

    def pruned(self, found: Candidates) -> Candidates:
        """Switch off for good the ingredients that a candidate hardly uses."""
        boxes = found.boxes.copy()
        for row, weak in enumerate(strengths(found.points) < _NEGLIGIBLE):
            boxes[row] = without(boxes[row], *compress(INGREDIENTS, weak))
        return found._replace(points=found.points.clip(boxes[:, 0], boxes[:, 1]), boxes=boxes)

    def scores(self, found: Candidates) -> Floats:
        """Give each candidate's misfit on its shifted emulator, with its ingredients' prices."""
        typical, noise = self.surrogate.predict(found.points)
        misfit = self.surrogate.misfit(typical + found.bias, noise)
        return misfit + self.surrogate.price(found.points)

    def simulate(self, points: Floats, samples: int) -> Floats:
        """Measure samples at each point: an array of points by samples by features."""

        def measure(task: tuple[Floats, np.random.Generator]) -> Floats:
            point, rng = task
            return features(recipe_at(point, self.n, self.edges).sample(rng=rng), rng)

        tasks = [(point, rng) for point in points for rng in self.rng.spawn(samples)]
        rows = parallel_map(measure, tasks, memory=4 * graph_bytes(self.n, self.edges))
        return np.reshape(rows, (len(points), samples, -1))

    def refine(self, found: Candidates, rounds: int, samples: int) -> Candidates:
        """Simulate and step so many times, and give the candidates in order, the best first."""
        surrogate = self.surrogate
        for done in range(rounds):
            points, boxes, bias, emphasis = found
            error = np.median(self.simulate(points, samples), axis=1) - surrogate.predict(points)[0]
            bias = bias + (error - bias) * (max(1 / (done + 2), _MEMORY) if bias.any() else 1)
            steps, rate = _SHORT_DESCENT
            points = surrogate.descend(points, boxes, steps, rate / (1 + done / 3), bias, emphasis)
            # A main feature that stays near the edge of its tolerance gains weight on the rest.
            gaps = np.abs(surrogate.predict(points)[0] + bias - surrogate.observed)
            emphasis = emphasis.copy()
            emphasis[:, :N_MAIN] *= np.exp((gaps[:, :N_MAIN] - 0.45).clip(-0.1, 0.35))
            found = Candidates(points, boxes, bias, emphasis.clip(1, 8))
        found = self.pruned(found)
        return found.at(np.argsort(self.scores(found)))
