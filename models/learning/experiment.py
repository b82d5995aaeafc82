"""The paper's second experiment (section 4): each method from 100 labels, round by round, over random starts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.learning import agreement
from blogtrawl.models.learning.resampling import resample
from blogtrawl.models.learning.sizes import BATCH, START
from blogtrawl.models.numeric.folds import group_folds
from blogtrawl.models.paper.attributes import PaperAttributes
from blogtrawl.models.paper.pages import PaperPage, labels_of
from blogtrawl.models.paper.scores import Scores, score

TEST_SITES_ONE_IN = 4
MOST_PER_SITE_AND_CLASS = 20  # among the start and the test pages, so that no large site decides a score


class Split(NamedTuple):
    """Rows of the pages. No test page shares a site with the others, and no page is used twice."""

    start: list[int]
    batches: list[list[int]]
    test: list[int]


class RoundOutcome(NamedTuple):
    """Of one round of one start."""

    training_pages: int
    predicted: NDArray[np.bool_]  # for the test pages


class CurvePoint(NamedTuple):
    """One round, over the starts."""

    round: int
    training_pages: int
    mean: Scores
    spread: Scores  # the standard deviation


def draw_split(pages: Sequence[PaperPage], seed: int) -> Split:
    """The batches are all the other pages outside the test sites, in random order. Their labels are never read."""
    random = np.random.default_rng(seed)
    sites = sorted({page.site for page in pages if page.is_blog is not None})
    folds = group_folds(sites, TEST_SITES_ONE_IN, random)
    test_sites = {site for site, fold in zip(sites, folds, strict=True) if fold == 0}
    order = random.permutation(len(pages)).tolist()
    labelled = list(evenly(pages, (row for row in order if pages[row].is_blog is not None)))
    start = [row for row in labelled if pages[row].site not in test_sites][:START]
    taken = set(start)
    rest = [row for row in order if pages[row].site not in test_sites and row not in taken]
    return Split(start, in_batches(rest), [row for row in labelled if pages[row].site in test_sites])


def evenly(pages: Sequence[PaperPage], rows: Iterable[int]) -> Iterator[int]:
    taken: Counter[tuple[str, bool | None]] = Counter()
    for row in rows:
        place = (pages[row].site, pages[row].is_blog)
        taken[place] += 1
        if taken[place] <= MOST_PER_SITE_AND_CLASS:
            yield row


def in_batches(rows: list[int]) -> list[list[int]]:
    return [rows[first : first + BATCH] for first in range(0, len(rows), BATCH)]


def run_paper_method(method: str, pages: Sequence[PaperPage], split: Split) -> list[RoundOutcome]:
    """The term lists come from the starting pages, and the SVM scores each round."""
    labels = labels_of([pages[row] for row in split.start])
    attributes = PaperAttributes.learn([pages[row].observation for row in split.start], labels)

    def table(rows: Sequence[int]) -> NDArray[np.float64]:
        return attributes.rows([pages[row].observation for row in rows])

    test = table(split.test)
    stages = resample(method, table(split.start), labels, map(table, split.batches))
    return [RoundOutcome(stage.training_rows, stage.svm.predict(test)) for stage in stages]


def run_our_method(pages: Sequence[PaperPage], ours: Sequence[agreement.Page], split: Split) -> list[RoundOutcome]:
    """`ours` is the same pages, as our model sees them. The starting labels count as a user's."""
    start = [
        ours[row].example("blog" if pages[row].is_blog else "non-blog", agreement.USER_WEIGHT) for row in split.start
    ]
    return [
        RoundOutcome(size, np.array([model.judge_vector(ours[row].vector).label == "blog" for row in split.test]))
        for model, size in agreement.learn(start, [[ours[row] for row in batch] for batch in split.batches])
    ]


def curve(truths: Sequence[NDArray[np.bool_]], runs: Sequence[Sequence[RoundOutcome]]) -> list[CurvePoint]:
    """One truth and one run for each start. Starts differ in their number of batches: a shorter run keeps its end."""
    points = []
    for number in range(max(map(len, runs))):
        outcomes = [run[min(number, len(run) - 1)] for run in runs]
        scores = np.array([score(truth, each.predicted) for truth, each in zip(truths, outcomes, strict=True)])
        size = round(sum(each.training_pages for each in outcomes) / len(outcomes))
        points.append(
            CurvePoint(number, size, Scores(*scores.mean(axis=0).tolist()), Scores(*scores.std(axis=0).tolist()))
        )
    return points


def errors_removed(points: Sequence[CurvePoint]) -> float:
    """The share of the starting model's errors that are gone at the end. It is negative where there are more."""
    first, last = 1 - points[0].mean.accuracy, 1 - points[-1].mean.accuracy
    return (first - last) / first if first else 0.0
