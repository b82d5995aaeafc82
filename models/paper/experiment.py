"""The paper's first experiment (section 3.3): every learner under ten-fold cross-validation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.numeric.folds import group_folds
from blogtrawl.models.paper.attributes import PaperAttributes
from blogtrawl.models.paper.learners import LEARNERS, fit
from blogtrawl.models.paper.pages import PaperPage, labels_of
from blogtrawl.models.paper.ripper import Ripper
from blogtrawl.models.paper.scores import Scores, interval, score

FOLDS = 10


class LearnerResult(NamedTuple):
    learner: str
    scores: Scores
    low: Scores
    high: Scores


def cross_validate(pages: Sequence[PaperPage], by_site: bool) -> list[LearnerResult]:
    """Each learner's scores on labelled pages. `by_site` keeps a site's pages in one fold, as the paper did not."""
    truth = labels_of(pages)
    sites = [page.site for page in pages]
    return [
        LearnerResult(learner, score(truth, predicted), *interval(truth, predicted, sites))
        for learner, predicted in predict_by_folds(pages, by_site).items()
    ]


def predict_by_folds(pages: Sequence[PaperPage], by_site: bool) -> dict[str, NDArray[np.bool_]]:
    """What each learner says of each page when trained, term lists included, on the other folds."""
    truth = labels_of(pages)
    predicted = {"Heuristic": np.array([page.heuristic for page in pages])}
    predicted |= {name: np.zeros(len(pages), dtype=bool) for name in LEARNERS}
    observations = [page.observation for page in pages]
    groups = [page.site for page in pages] if by_site else np.arange(len(pages))
    folds = group_folds(groups, FOLDS, np.random.default_rng(0))
    for fold in range(FOLDS):
        training, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        table = PaperAttributes.learn([observations[row] for row in training], truth[training]).rows(observations)
        for name in LEARNERS:
            predicted[name][test] = fit(name, table[training], truth[training]).predict(table[test])
    return predicted


def rules_of(pages: Sequence[PaperPage]) -> list[str]:
    """The rules that RIPPER learns from all the pages."""
    observations = [page.observation for page in pages]
    attributes = PaperAttributes.learn(observations, labels_of(pages))
    ripper = Ripper().fit(attributes.rows(observations), labels_of(pages))
    return ripper.describe([column.name for column in attributes.columns], ["non-blog", "blog"])
