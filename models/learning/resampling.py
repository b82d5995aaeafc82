"""The paper's two resampling methods (sections 4.2 and 4.4). They differ only in who must agree on a page."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.paper.learners import Estimator, fit

VOTERS = {"bootstrapping": ("SMO",), "co-training": ("SMO", "J48", "JRip")}


class Stage(NamedTuple):
    """The state at the start, or after a round."""

    svm: Estimator
    training_rows: int


class Committee:
    """The method's learners, trained on the same rows."""

    def __init__(self, method: str, table: NDArray[np.float64], labels: NDArray[np.bool_]) -> None:
        self.learners = {name: fit(name, table, labels) for name in VOTERS[method]}

    def vote(self, batch: NDArray[np.float64]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each row, whether the learners are unanimous, and if so their label."""
        votes = np.array([learner.predict(batch) for learner in self.learners.values()])
        return np.all(votes == votes[0], axis=0), votes[0]


def resample(
    method: str, table: NDArray[np.float64], labels: NDArray[np.bool_], batches: Iterable[NDArray[np.float64]]
) -> Iterator[Stage]:
    """Label each batch, add what the voters agree on for good, and train again. Only the training rows are kept."""
    committee = Committee(method, table, labels)
    yield Stage(committee.learners["SMO"], len(table))
    for batch in batches:
        unanimous, predicted = committee.vote(batch)
        table = np.concatenate([table, batch[unanimous]])
        labels = np.concatenate([labels, predicted[unanimous]])
        committee = Committee(method, table, labels)
        yield Stage(committee.learners["SMO"], len(table))
