"""The paper's learners as scikit-learn estimators, with Weka's default settings. See docs/evaluation/papers.md."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from blogtrawl.models.paper.ripper import Ripper
from blogtrawl.models.paper.tree import PrunedTree

Estimator = Any  # scikit-learn has no type information


class NaiveBayes(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """As Weka's: smoothed counts for the flags, and a normal distribution for each number."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table = np.asarray(X, dtype=np.float64)
        is_flag = np.isin(table, (0, 1)).all(axis=0)
        numbers = make_pipeline(StandardScaler(), GaussianNB(var_smoothing=1e-3))
        parts = ((is_flag, BernoulliNB()), (~is_flag, numbers))
        self.parts_ = [(columns, part.fit(table[:, columns], y)) for columns, part in parts if columns.any()]
        self.classes_, counts = np.unique(y, return_counts=True)
        self.log_prior_ = np.log(counts / counts.sum())
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        table = np.asarray(X, dtype=np.float64)
        evidence = sum(part.predict_log_proba(table[:, columns]) - self.log_prior_ for columns, part in self.parts_)
        return np.asarray(self.classes_[(self.log_prior_ + evidence).argmax(axis=1)])


def smo() -> Estimator:
    """Weka's SMO problem: a linear machine with hinge loss and C = 1, on attributes scaled to 0..1.

    liblinear solves it in time linear in the rows. It penalises the intercept, hence the scaling.
    """
    machine = LinearSVC(loss="hinge", intercept_scaling=3, tol=0.1, max_iter=100_000, random_state=0)
    return make_pipeline(MinMaxScaler(), machine)


# The learners that read the attributes. The paper's text names the first five; its table of the others is lost.
LEARNERS: dict[str, Callable[[], Estimator]] = {
    "ZeroR": lambda: DummyClassifier(strategy="most_frequent"),
    "SMO": smo,
    "J48": PrunedTree,
    "JRip": Ripper,
    "IB1": lambda: make_pipeline(MinMaxScaler(), KNeighborsClassifier(1)),
    "NaiveBayes": NaiveBayes,
    "DecisionStump": lambda: DecisionTreeClassifier(criterion="entropy", max_depth=1, random_state=0),
    "Logistic": lambda: make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "RandomForest": lambda: RandomForestClassifier(50, random_state=0),
}


def fit(name: str, table: NDArray[np.float64], labels: NDArray[np.bool_]) -> Estimator:
    """The named learner, trained. Shown only one class, every learner predicts it, as Weka's do."""
    return LEARNERS[name if labels.any() != labels.all() else "ZeroR"]().fit(table, labels)
