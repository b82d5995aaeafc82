"""Accuracy, precision and recall, with confidence intervals that allow for pages of one site being alike."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000


class Scores(NamedTuple):
    accuracy: float
    blog_precision: float
    blog_recall: float
    non_blog_precision: float
    non_blog_recall: float


def score(truth: NDArray[np.bool_], predicted: NDArray[np.bool_]) -> Scores:
    """A precision is 0 where its class was never predicted."""
    return Scores(*_rates(np.bincount(2 * truth + predicted, minlength=4)).tolist())


def interval(truth: NDArray[np.bool_], predicted: NDArray[np.bool_], groups: ArrayLike) -> tuple[Scores, Scores]:
    """The lower and upper 95% limits, by drawing whole groups with replacement."""
    names, group_of = np.unique(groups, return_inverse=True)
    outcomes = np.bincount(4 * group_of + 2 * truth + predicted, minlength=4 * len(names)).reshape(-1, 4)
    random = np.random.default_rng(0)
    draws = [np.bincount(random.integers(len(names), size=len(names)), minlength=len(names)) for _ in range(RESAMPLES)]
    low, high = np.quantile(_rates((np.array(draws) @ outcomes).T), [0.025, 0.975], axis=1).tolist()
    return Scores(*low), Scores(*high)


def _rates(outcomes: NDArray[np.intp]) -> NDArray[np.float64]:
    right_non_blog, false_blog, missed_blog, right_blog = outcomes
    right = np.array([right_blog + right_non_blog, right_blog, right_blog, right_non_blog, right_non_blog])
    wrong = np.array([false_blog + missed_blog, false_blog, missed_blog, missed_blog, false_blog])
    return np.asarray(right / np.maximum(right + wrong, 1))
