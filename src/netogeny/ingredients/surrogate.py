"""Fit recipes on the emulator: a neural network that predicts a recipe's features at once."""

from dataclasses import dataclass

import numpy as np

from netogeny.core.types import Floats
from netogeny.ingredients.features import MAIN
from netogeny.ingredients.perceptron import trained, trained_network
from netogeny.ingredients.space import DIRECTIONS, ORIGIN, strengths

N_MAIN = len(MAIN)

# The constants below were chosen on the two thirds of the corpus that are open to tuning.
# The tolerance of a further feature, in standard deviations over the training simulations.
_TOLERANCE = 0.3
# The weight of a further feature against a main one.
_FURTHER_WEIGHT = 0.12
# A gap counts as its square up to about this many tolerances, and as its logarithm beyond.
_FAR = 2.0
# The share of the variance between samples that counts as misfit, which favours steady recipes.
_UNSTEADY = 0.3
# The strength at which an ingredient has cost half its price.
_HALF_PRICE = 0.12


def emulator_inputs(points: Floats, sizes: Floats) -> Floats:
    """Make the emulator's inputs from rows of coordinates and of `size_inputs`."""
    return np.hstack([4 * points - 1.5, sizes])


@dataclass(frozen=True)
class Surrogate:
    """The misfit of recipes to `observed` features, plus a price for each ingredient in use."""

    observed: Floats
    size: Floats
    prices: Floats

    @property
    def tolerances(self) -> Floats:
        """The gap that counts as 1 in each feature."""
        return np.concatenate([np.ones(N_MAIN), _TOLERANCE * trained()["spread"][N_MAIN:]])

    @property
    def weights(self) -> Floats:
        """How much each feature counts."""
        return np.where(np.arange(len(self.observed)) < N_MAIN, 1, _FURTHER_WEIGHT)

    def predict(self, points: Floats) -> tuple[Floats, Floats]:
        """Give the typical features at each point, and their standard deviations."""
        return self._unpack(trained_network("emulator")(self._inputs(points)))

    def misfit(self, features: Floats, noise: Floats) -> Floats:
        """Score rows of typical `features`, whose samples vary by `noise`."""
        return _FAR**2 * np.log1p(self._squares(features, noise) / _FAR**2) @ self.weights

    def price(self, points: Floats) -> Floats:
        """Add up the prices of the ingredients that each point uses."""
        used = strengths(points)
        return used / (used + _HALF_PRICE) @ self.prices

    def descend(
        self,
        points: Floats,
        box: Floats,
        steps: int,
        rate: float,
        bias: Floats | float = 0.0,
        emphasis: Floats | float = 1.0,
    ) -> Floats:
        """Move each point downhill by Adam, within its `box` of lowest and highest coordinates.

        `bias` is added to the emulator's features, and `emphasis` multiplies their weights.
        No coordinate moves much further than ``steps * rate / 2``.
        """
        emulator, spread = trained_network("emulator"), trained()["spread"]
        scale, weights = self.tolerances**-2, self.weights * emphasis
        points, mean, square = points.clip(box[..., 0, :], box[..., 1, :]), 0.0, 0.0
        for step in range(steps):
            values, slopes = emulator.forward(self._inputs(points))
            features, noise = self._unpack(values[-1])
            features += bias
            pull = 2 * weights * scale / (1 + self._squares(features, noise) / _FAR**2)
            outputs = [pull * (features - self.observed) * spread, pull * _UNSTEADY * noise**2]
            gradient = 4 * emulator.backward(slopes, np.hstack(outputs))[0][:, : len(ORIGIN)]
            used = strengths(points)
            gradient += (
                (used > 0) * self.prices * _HALF_PRICE / (used + _HALF_PRICE) ** 2 @ DIRECTIONS
            )
            mean, square = 0.7 * mean + 0.3 * gradient, 0.9 * square + 0.1 * gradient**2
            # The 1 keeps a coordinate that hardly matters from moving as fast as the others.
            move = rate * (1 - step / steps) * mean / (np.sqrt(square) + 1)
            points = (points - move).clip(box[..., 0, :], box[..., 1, :])
        return points

    def _inputs(self, points: Floats) -> Floats:
        return emulator_inputs(points, np.tile(self.size, (len(points), 1)))

    def _unpack(self, outputs: Floats) -> tuple[Floats, Floats]:
        middle, spread = len(self.observed), trained()["spread"]
        # The emulator gives the mean absolute deviation, which is 0.8 of a normal law's s.d.
        noise = spread * np.exp(outputs[:, middle:].clip(max=1)) / 0.8
        return trained()["centre"] + spread * outputs[:, :middle], noise

    def _squares(self, features: Floats, noise: Floats) -> Floats:
        return ((features - self.observed) ** 2 + _UNSTEADY * noise**2) / self.tolerances**2
