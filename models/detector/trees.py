"""The second stage: gradient-boosted oblivious trees.

Such a tree asks the same question of every node at one depth, so a whole forest is judged by one comparison of
two arrays.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.linear import Floats

DEPTH = 5
BINS = 32
RATE = 0.06
DAMPING = 3.0
COLUMN_SHARE = 0.12  # of the inputs, tried for each question

_BIT_VALUES = (1 << np.arange(DEPTH)).astype(np.float32)


class Forest(NamedTuple):
    inputs: NDArray[np.intp]  # trees by depth
    thresholds: Floats  # trees by depth
    leaves: Floats  # trees by 2 ** depth

    def votes(self, values: Floats) -> Floats:
        """Each tree's part of the log odds, for one page."""
        answers = values.take(self.inputs) > self.thresholds
        leaf = (answers @ _BIT_VALUES).astype(np.intp)
        return self.leaves.take(leaf + np.arange(0, self.leaves.size, 1 << DEPTH))


def sigmoid(log_odds: NDArray[np.floating]) -> NDArray[np.floating]:
    probability: NDArray[np.floating] = 0.5 + 0.5 * np.tanh(log_odds / 2)
    return probability


def fit_forest(values: Floats, truth: NDArray[np.bool_], weights: Floats, trees: int) -> Forest:
    """`values` is pages by inputs."""
    forest = Forest(
        np.zeros((trees, DEPTH), np.intp),
        np.zeros((trees, DEPTH), np.float32),
        np.zeros((trees, 1 << DEPTH), np.float32),
    )
    if not len(values):
        return forest
    cuts = [np.unique(np.quantile(column, np.arange(1, BINS) / BINS, method="lower")) for column in values.T]
    binned = np.array([cut.searchsorted(column) for cut, column in zip(cuts, values.T, strict=True)], np.uint8)
    random = np.random.default_rng(0)
    log_odds = np.zeros(len(values))
    for tree in range(trees):
        probability = sigmoid(log_odds)
        slope, curve = weights * (truth - probability), weights * probability * (1 - probability)
        leaf = np.zeros(len(values), np.intp)
        for depth in range(DEPTH):
            tried = random.choice(len(cuts), round(COLUMN_SHARE * len(cuts)), replace=False)
            best, cut = _best_question(binned[tried], leaf, 1 << depth, slope, curve)
            column = tried[best]
            forest.inputs[tree, depth] = column
            forest.thresholds[tree, depth] = cuts[column][cut] if cut < len(cuts[column]) else np.inf
            leaf += (binned[column] > cut).astype(np.intp) << depth
        size = 1 << DEPTH
        forest.leaves[tree] = RATE * np.bincount(leaf, slope, size) / (np.bincount(leaf, curve, size) + DAMPING)
        log_odds += forest.leaves[tree, leaf]
    return forest


def _best_question(
    binned: NDArray[np.uint8],
    leaf: NDArray[np.intp],
    leaves: int,
    slope: NDArray[np.floating],
    curve: NDArray[np.floating],
) -> tuple[int, int]:
    """The column and the bin at which splitting every leaf lowers the loss most."""
    cells = binned + leaf * BINS
    slopes, curves = (
        np.array([np.bincount(row, amount, leaves * BINS) for row in cells]).reshape(-1, leaves, BINS).cumsum(axis=2)
        for amount in (slope, curve)
    )
    below = slopes**2 / (curves + DAMPING)
    above = (slopes[..., -1:] - slopes) ** 2 / (curves[..., -1:] - curves + DAMPING)
    return divmod(int((below + above).sum(axis=1).argmax()), BINS)
