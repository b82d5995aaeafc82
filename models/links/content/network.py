"""A small neural network that turns a candidate's signs into a probability."""

from typing import NamedTuple

import numpy as np

from blogtrawl.models.links.content.estimator import Mask
from blogtrawl.models.links.content.vectors import Floats

_HIDDEN = 32
_BATCH = 512
_RATE = 0.02


class Network(NamedTuple):
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def chances(self, signs: Floats) -> Floats:
        return self._forward(signs)[1]

    def gradients(self, signs: Floats, truth: Mask) -> "Network":
        """Of the mean log loss."""
        active, chances = self._forward(signs)
        error = (chances - truth) / len(truth)
        back = np.outer(error, self.output) * (active > 0)
        return Network(signs.T @ back, back.sum(axis=0), error @ active, error.sum(keepdims=True))

    def _forward(self, signs: Floats) -> tuple[Floats, Floats]:
        active = signs @ self.hidden
        active += self.hidden_bias
        np.maximum(active, 0, out=active)
        return active, 0.5 + 0.5 * np.tanh((active @ self.output + self.output_bias) / 2)


def fit_network(signs: Floats, truth: Mask, steps: int, random: np.random.Generator) -> Network:
    """Adam on random batches, at a rate that falls to nothing."""
    shapes = [(signs.shape[1], _HIDDEN), (_HIDDEN,), (_HIDDEN,), (1,)]
    network = Network(*(random.normal(0, 0.2, shape).astype(np.float32) for shape in shapes))
    means = [np.zeros_like(weights) for weights in network]
    squares = [np.zeros_like(weights) for weights in network]
    for step in range(1, steps + 1):
        batch = random.integers(len(truth), size=_BATCH)
        rate = _RATE * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        gradients = network.gradients(signs[batch], truth[batch])
        for weights, gradient, mean, square in zip(network, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-8)
    return network
