"""Small neural networks in NumPy, and the file that holds the trained ones.

``verification/explain/train.py`` makes that file from simulations.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from netogeny.core.types import Array


class Perceptron(NamedTuple):
    """Dense layers with the SiLU function between them. A layer's last row is its bias."""

    layers: list[Array]

    def forward(self, inputs: Array) -> tuple[list[Array], list[Array]]:
        """Give the rows that enter each layer and then the outputs, and the slopes of SiLU."""
        values, slopes = [inputs.astype(np.float32)], []
        for layer in self.layers[:-1]:
            total = values[-1] @ layer[:-1] + layer[-1]
            gate = 0.5 + 0.5 * np.tanh(0.5 * total)
            values.append(total * gate)
            slopes.append(gate + values[-1] * (1 - gate))
        return [*values, values[-1] @ self.layers[-1][:-1] + self.layers[-1][-1]], slopes

    def backward(self, slopes: list[Array], gradient: Array) -> list[Array]:
        """Carry a gradient in the outputs back: to the inputs, then to each layer's sums."""
        gradients = [gradient.astype(np.float32)]
        for layer, slope in zip(self.layers[:0:-1], slopes[::-1], strict=True):
            gradients.append(gradients[-1] @ layer[:-1].T * slope)
        return [gradients[-1] @ self.layers[0][:-1].T, *gradients[::-1]]

    def __call__(self, inputs: Array) -> Array:
        return self.forward(inputs)[0][-1]


@cache
def trained() -> Mapping[str, Array]:
    """The trained arrays by name. Layer 2 of the network "emulator" is ``emulator.2``."""
    with files(__package__).joinpath("trained.npz").open("rb") as stream:
        return {name: array.astype(np.float32) for name, array in np.load(stream).items()}


def trained_network(name: str) -> Perceptron:
    """Give one of the trained networks."""
    return Perceptron([v for key, v in sorted(trained().items()) if key.startswith(f"{name}.")])


def standardised(features: Array) -> Array:
    """Put features in standard deviations of the training simulations, from their mean."""
    return (features - trained()["centre"]) / trained()["spread"]
