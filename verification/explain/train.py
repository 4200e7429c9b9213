"""Train the networks that `explain` uses, from the folder that simulate.py has filled.

python verification/explain/train.py FOLDER emulator     # a recipe -> its features
python verification/explain/train.py FOLDER judges       # features -> chances of ingredients

Each replaces its own arrays in src/netogeny/ingredients/trained.npz. No real network is used.
"""

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.special import expit

from netogeny.ingredients import perceptron
from netogeny.ingredients.evidence import JUDGES, judge_inputs
from netogeny.ingredients.perceptron import Perceptron
from netogeny.ingredients.space import INGREDIENTS, STAND_INS, size_inputs
from netogeny.ingredients.surrogate import emulator_inputs

TRAINED = Path(perceptron.__file__).with_name("trained.npz")
BATCH, HELD_BACK = 256, 3000


def load(folder):
    batches = [dict(np.load(path)) for path in sorted(Path(folder).glob("*.npz"))]
    data = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
    data["sizes"] = np.array([size_inputs(*size) for size in data["sizes"]])
    return data


def train(inputs, targets, widths, loss, *, epochs, decay, rng, jitter=0.0):
    """Minimise `loss`, which gives its value and its gradient in the outputs, by AdamW."""
    shapes = pairwise([inputs.shape[1], *widths])
    layers = [rng.normal(0, 1.2 / np.sqrt(a), (a + 1, b)).astype(np.float32) for a, b in shapes]
    layers[-1] *= 0.1
    net, order = Perceptron(layers), rng.permutation(len(inputs))
    inputs, targets = inputs.astype(np.float32), targets.astype(np.float32)
    check, order = order[:HELD_BACK], order[HELD_BACK:]
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in layers]
    step, steps = 0, epochs * (len(order) // BATCH)
    for epoch in range(epochs):
        for rows in rng.permutation(order)[: len(order) // BATCH * BATCH].reshape(-1, BATCH):
            step += 1
            rate = float(3e-3 * min(step / 300, 1) * (1 - step / steps))
            given = inputs[rows]
            if jitter:
                given = given + jitter * rng.standard_normal(given.shape, np.float32)
            values, slopes = net.forward(given)
            gradients = net.backward(slopes, loss(values[-1], targets[rows])[1] / BATCH)[1:]
            for layer, value, back, (mean, square) in zip(
                layers, values, gradients, moments, strict=False
            ):
                gradient = np.vstack([value.T @ back, back.sum(axis=0)])
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient - square)
                layer -= rate * (mean / (np.sqrt(square) + 1e-8) + decay * layer)
        if epoch % 10 == 9 or epoch == epochs - 1:
            seen, unseen = (loss(net(inputs[r]), targets[r])[0] for r in (order[:HELD_BACK], check))
            print(f"epoch {epoch + 1}: loss {seen:.4f}, held back {unseen:.4f}", flush=True)
    return net


def laplace_loss(outputs, targets):
    """The outputs are medians and log mean deviations. Rows count in proportion to the root of
    the latter, so that the net does not give up on the recipes that it finds hard."""
    median, log_scale = np.split(outputs, 2, axis=1)
    scale, error = np.exp(log_scale), median - targets
    size = np.sqrt(error * error + 1e-4)
    gradient = np.hstack([error / size / np.sqrt(scale), 0.3 * (1 - size / scale).clip(-5)])
    return size.mean(), gradient


def cross_entropy(outputs, targets):
    known, chance = ~np.isnan(targets), expit(outputs)
    truth = np.nan_to_num(targets)
    value = (np.logaddexp(0, outputs) - truth * outputs)[known].mean()
    return value, (chance - truth) * known


def main(folder, which, epochs=40):
    data, rng = load(folder), np.random.default_rng(1)
    arrays = dict(np.load(TRAINED)) if TRAINED.exists() else {}
    if which == "emulator":
        rows = ~np.isnan(data["points"][:, 0])
        measured = data["features"][rows]
        centre, spread = np.float32([measured.mean(axis=0), measured.std(axis=0)])
        arrays |= {"centre": centre, "spread": spread}
        inputs = emulator_inputs(data["points"][rows], data["sizes"][rows])
        targets, widths = (measured - centre) / spread, [224, 224, 224, 2 * len(centre)]
        nets = {
            "emulator": train(
                inputs, targets, widths, laplace_loss, epochs=int(epochs), decay=0.03, rng=rng
            )
        }
    else:
        named = dict(zip(INGREDIENTS, data["causes"].T, strict=True))
        pairs = [
            np.where((named[a] == 1) | (named[b] == 1), 1, named[a] + named[b])
            for a, b in STAND_INS
        ]
        inputs = judge_inputs(data["features"], data["sizes"])
        targets = np.column_stack([data["causes"], *pairs])
        widths = [160, 128, 96, targets.shape[1]]
        options = {"epochs": int(epochs), "decay": 0.1, "rng": rng, "jitter": 0.04}
        nets = {name: train(inputs, targets, widths, cross_entropy, **options) for name in JUDGES}
    print(f"{which}: {len(inputs):,} simulations")
    for name, net in nets.items():
        arrays |= {f"{name}.{i}": layer.astype(np.float16) for i, layer in enumerate(net.layers)}
    np.savez_compressed(TRAINED, **arrays)


if __name__ == "__main__":
    main(*sys.argv[1:])
