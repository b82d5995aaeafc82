"""Scoring with a neural network of one hidden layer. It needs NumPy alone, so every analysis process can afford it."""

from typing import NamedTuple

import numpy as np

from blogtrawl.models.numeric.arrays import Floats


class Network(NamedTuple):
    hidden: Floats  # features by units
    hidden_biases: Floats
    output: Floats  # units by outputs, or one weight for each unit where there is one output
    output_biases: Floats

    def log_odds(self, features: Floats) -> Floats:
        units = features @ self.hidden
        units += self.hidden_biases
        np.maximum(units, 0, out=units)
        return units @ self.output + self.output_biases


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
