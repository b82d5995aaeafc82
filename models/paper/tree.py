"""An entropy tree with C4.5's error-based pruning, standing in for Weka's J48."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import check_is_fitted, validate_data


class PrunedTree(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A subtree becomes a leaf where that would not raise the upper `confidence` limit of its errors."""

    def __init__(self, confidence: float = 0.25, min_samples_leaf: int = 2) -> None:
        self.confidence = confidence
        self.min_samples_leaf = min_samples_leaf

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, labels = validate_data(self, X, y)
        grower = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=self.min_samples_leaf, random_state=0)
        self.grown_ = grower.fit(table, labels)
        self.classes_ = grower.classes_
        tree = grower.tree_
        ends = _pruned_ends(tree, self.confidence)
        self.n_leaves_ = len(np.unique(ends[tree.children_left < 0]))
        self.shares_ = tree.value[ends, 0]
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        return np.asarray(self.shares_[self.grown_.apply(validate_data(self, X, reset=False))])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])


def _pruned_ends(tree: Any, confidence: float) -> NDArray[np.intp]:
    """For each node of the grown tree, the node at which its rows end in the pruned one."""
    rows = tree.n_node_samples
    wrong = np.rint(rows * (1 - tree.value[:, 0].max(axis=1)))
    errors = rows * betaincinv(wrong + 1, rows - wrong, 1 - confidence)  # the binomial's upper limit
    left, right = tree.children_left, tree.children_right
    branches = np.flatnonzero(left >= 0)  # a parent is numbered before its children
    is_cut = np.zeros(tree.node_count, dtype=bool)
    for node in branches[::-1]:
        below = errors[left[node]] + errors[right[node]]
        is_cut[node] = errors[node] <= below
        errors[node] = min(errors[node], below)
    ends = np.arange(tree.node_count)
    for node in branches:
        if is_cut[ends[node]]:
            ends[left[node]] = ends[right[node]] = ends[node]
    return ends
