"""Five-fold cross-validation of the paper's method, its baseline and our default, on the same pairs and vocabulary."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from blogtrawl.models.links.content.blend import BlendedWords
from blogtrawl.models.links.content.estimator import batches, measure
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.paper import FrequentWords, NearestLinks
from blogtrawl.models.links.content.vectors import NO_DOCUMENT
from blogtrawl.models.numeric.arrays import Floats, Indices, Sparse
from blogtrawl.models.numeric.folds import FOLDS, group_folds

PAPER_PAIRS = 500
KS = (1, 5, 15, 30, 60)
MOST_TESTED = 50_000  # links in one experiment; training uses all
LEAST_PAIRS = 50

Split = Literal["pair", "page", "site"]
Method = tuple[str, int | None]


class PredictorResult(NamedTuple):
    pairs: int
    split: Split
    tested: int
    method: str
    k: int | None
    precision: float
    recall: float
    f1: float


def experiments(pairs: Pairs, most_tested: int = MOST_TESTED) -> Iterator[list[PredictorResult]]:
    """The paper's 500 random pairs, then all pairs by target page and, given five sites, by site."""
    random = np.random.default_rng(0)
    few = pairs[np.sort(random.permutation(len(pairs))[:PAPER_PAIRS])]
    yield cross_validate(few, "pair", group_folds(np.arange(len(few)), FOLDS, random), most_tested)
    splits: dict[Split, Indices] = {"page": pairs.targets.rows, "site": pairs.links.site}
    for split, groups in splits.items():
        if len(np.unique(groups)) >= FOLDS:
            yield cross_validate(pairs, split, _folds(groups, split, random), most_tested)


def cross_validate(pairs: Pairs, split: Split, folds: Indices, most_tested: int = MOST_TESTED) -> list[PredictorResult]:
    is_tested = np.random.default_rng(0).permutation(len(pairs)) < most_tested
    scores: dict[Method, list[Floats]] = defaultdict(list)
    for fold in range(FOLDS):
        test = pairs[np.flatnonzero((folds == fold) & is_tested)]
        if len(test):
            for method, predicted, part in _predictions(pairs[np.flatnonzero(folds != fold)], test):
                scores[method].append(measure(predicted, test.targets[part]))
    return [
        PredictorResult(len(pairs), split, int(is_tested.sum()), *method, *np.vstack(of_links).mean(axis=0).tolist())
        for method, of_links in scores.items()
    ]


def _folds(groups: Indices, split: Split, random: np.random.Generator) -> Indices:
    # A site's number leaves its standard fold as the remainder. With few sites, a fold may be empty.
    if split == "site" and len(np.unique(groups % FOLDS)) == FOLDS:
        return groups % FOLDS
    return group_folds(groups, FOLDS, random)


def _predictions(train: Pairs, test: Pairs) -> Iterator[tuple[Method, Sparse, slice]]:
    everything = slice(None)
    yield ("frequent words", None), FrequentWords().fit(train.links, train.targets).predict(test.links), everything
    yield from _paper_predictions(train, test, KS)
    default = BlendedWords().fit(train.links, train.targets)
    yield ("default", default.k), default.predict(test.links), everything
    alone = test.links[np.arange(len(test))]
    alone.page.rows[:] = NO_DOCUMENT
    yield ("default, link alone", default.k), default.predict(alone), everything


def _paper_predictions(train: Pairs, test: Pairs, ks: Sequence[int]) -> Iterator[tuple[Method, Sparse, slice]]:
    """One search for the largest k serves them all."""
    paper = NearestLinks(max(ks)).fit(train.links, train.targets)
    size = paper.batch_size()
    for number, batch in enumerate(batches(test.links, size)):
        neighbours = paper.kneighbors(batch)
        for k in ks:
            predicted = csr_array(paper.abstract_documents(neighbours[:, :k]))
            yield ("paper's k-NN", k), predicted, slice(number * size, (number + 1) * size)
