"""The second stage: small neural networks with one hidden layer, averaged into one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.linear import Floats

MEMBERS = 3
HIDDEN = 40
EPOCHS = 25
LEAST_STEPS = 200
BATCH = 128
RATE = 0.006
DECAY = 0.4
DROPOUT = 0.35
OPTIONAL_DROPOUT = 0.1  # the share of pages seen without the inputs that a page may lack

_LEAST_SPREAD = 0.15  # keeps a rare input from being blown up


class Network(NamedTuple):
    centres: Floats
    spreads: Floats
    hidden: Floats  # inputs by units
    hidden_biases: Floats
    output: Floats  # units by questions
    output_biases: Floats

    def standardise(self, inputs: Floats) -> Floats:
        """Zero is an input's usual value, and stands in for one that is unknown (NaN)."""
        values: Floats = (_squash(inputs) - self.centres) / self.spreads
        values[np.isnan(values)] = 0
        return values

    def log_odds(self, standardised: Floats) -> Floats:
        return np.maximum(standardised @ self.hidden + self.hidden_biases, 0) @ self.output + self.output_biases


def fit_network(inputs: Floats, signs: Floats, importance: Floats, optional: NDArray[np.bool_]) -> Network:
    """`inputs` is pages by inputs, of which `optional` marks some; `signs` and `importance` are pages by questions."""
    squashed = np.ma.masked_invalid(_squash(inputs))
    centres = squashed.mean(axis=0).filled(0).astype(np.float32)
    spreads = squashed.std(axis=0).filled(0).astype(np.float32) + np.float32(_LEAST_SPREAD)
    values = ((squashed - centres) / spreads).filled(0)
    importance = importance / importance[:, 0].mean()
    members = [_fit_member(values, signs, importance, optional, seed) for seed in range(MEMBERS)]
    hidden, hidden_biases, output, output_biases = zip(*members, strict=True)
    return Network(
        centres,
        spreads,
        np.hstack(hidden),
        np.hstack(hidden_biases),
        np.vstack(output) / np.float32(MEMBERS),
        np.mean(output_biases, axis=0),
    )


def _squash(inputs: Floats) -> Floats:
    squashed: Floats = np.copysign(np.log1p(np.abs(inputs)), inputs)
    return squashed


def _fit_member(
    values: Floats, signs: Floats, importance: Floats, optional: NDArray[np.bool_], seed: int
) -> list[Floats]:
    """AdamW on the logistic loss, at a rate that falls to zero."""
    random = np.random.default_rng(seed)
    pages, width = values.shape
    layers: list[Floats] = [
        random.standard_normal((width, HIDDEN), np.float32) / np.float32(width**0.5),
        np.zeros(HIDDEN, np.float32),
        random.standard_normal((HIDDEN, signs.shape[1]), np.float32) / np.float32(HIDDEN),
        np.zeros(signs.shape[1], np.float32),
    ]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    steps = max(LEAST_STEPS, EPOCHS * pages // BATCH)
    order = random.permutation(steps * BATCH).reshape(steps, BATCH) % pages
    for step, batch in enumerate(order, 1):
        kept = random.random((BATCH, width), np.float32) > DROPOUT
        kept[: round(BATCH * OPTIONAL_DROPOUT), optional] = False
        gradients = _gradients(layers, values[batch] * kept / (1 - DROPOUT), signs[batch], importance[batch])
        for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            layer -= RATE * (1 - step / steps) * (direction + DECAY * layer)
    return layers


def _gradients(layers: list[Floats], values: Floats, signs: Floats, importance: Floats) -> list[Floats]:
    hidden, hidden_biases, output, output_biases = layers
    units = np.maximum(values @ hidden + hidden_biases, 0)
    errors = (np.tanh((units @ output + output_biases) / 2) - signs) * importance / (2 * len(values))
    unit_errors = errors @ output.T * (units > 0)
    return [values.T @ unit_errors, unit_errors.sum(axis=0), units.T @ errors, errors.sum(axis=0)]
