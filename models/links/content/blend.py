"""The default predictor: the link's own words, its URL, its page, its site and weighted neighbours, blended."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from blogtrawl.models.links.content.estimator import WordPredictor, check_pairs
from blogtrawl.models.links.content.features import Candidates, PairIndex
from blogtrawl.models.links.content.vectors import NO_DOCUMENT, Documents, Links
from blogtrawl.models.numeric.arrays import Floats, Indices, Mask
from blogtrawl.models.numeric.fitting import NetworkSettings, fit_network
from blogtrawl.models.numeric.folds import group_folds
from blogtrawl.models.numeric.network import Network, sigmoid

_INNER_FOLDS = 4
_LINKS_PER_FOLD = 512
_CANDIDATES_PER_LINK = 100  # that are kept for training, on average
_UNITS = 32
_BATCH_SIZE = 1024
_LEARNING_RATE = 0.02
_SCORED_AT_ONCE = 2048  # candidates, whose hidden units then stay in the processor's cache


@dataclass
class BlendedWords(WordPredictor):
    """Gives each term a probability, and predicts the set with the best expected F1.

    The network learns from out-of-fold features: its inner folds hold out pages and whole sites of the training pairs.
    Of more than `max_pairs` pairs, a random sample is used.
    """

    k: int = 15
    steps: int = 1000
    max_pairs: int = 200_000
    random_state: int = 0

    def fit(self, links: Links, targets: Documents) -> Self:
        check_pairs(links, targets)
        random = np.random.default_rng(self.random_state)
        if len(links) > self.max_pairs:
            sample = np.sort(random.choice(len(links), self.max_pairs, replace=False))
            links, targets = links[sample], targets[sample]
        features, labels = map(np.concatenate, zip(*self._out_of_fold(links, targets, random), strict=True))
        settings = NetworkSettings(_UNITS, self.steps, _BATCH_SIZE, _LEARNING_RATE)
        return self.restore(links, targets, fit_network(features, labels, settings, self.random_state))

    def restore(self, links: Links, targets: Documents, network: Network) -> Self:
        """The predictor that was fitted on these pairs, from its network."""
        self.network_ = network
        self.index_ = PairIndex(links, targets, self.k)
        return self

    def predict_proba(self, links: Links) -> Floats:
        """Links by vocabulary terms, dense: ask for a few hundred links at a time."""
        candidates = self.index_.candidates(links)
        chances = np.zeros((len(links), len(self.index_.prior)), np.float32)
        chances[candidates.link, candidates.term] = self.chances_of(candidates)
        return chances

    def chances_of(self, candidates: Candidates) -> Floats:
        slices = np.array_split(candidates.features, len(candidates.link) // _SCORED_AT_ONCE + 1)
        return sigmoid(np.concatenate([*map(self.network_.log_odds, slices)]))

    def _predict_batch(self, links: Links) -> Mask:
        return best_cut(self.predict_proba(links))

    def _out_of_fold(
        self, links: Links, targets: Documents, random: np.random.Generator
    ) -> Iterator[tuple[Floats, Mask]]:
        """The features of candidates whose targets the index has not seen, and whether each was right."""
        for training, test in _inner_splits(links, targets, random):
            index = PairIndex(links[training], targets[training], self.k)
            test_links = links[test]
            # A link that is typed in stands on no page.
            test_links.page.rows[random.random(len(test)) < 0.1] = NO_DOCUMENT
            for start in range(0, len(test), self.batch_size()):
                batch = slice(start, start + self.batch_size())
                link, term, features = index.candidates(test_links[batch])
                kept = random.permutation(len(link))[: _CANDIDATES_PER_LINK * self.batch_size()]
                yield features[kept], targets[test[batch]].matrix().toarray()[link[kept], term[kept]] > 0


def best_cut(chances: Floats) -> Mask:
    """Each row's likeliest terms, as many as give the highest expected F1."""
    ordered = -np.sort(-chances, axis=1)
    hits = ordered.cumsum(axis=1)
    expected_f1 = hits / (np.arange(1, chances.shape[1] + 1, dtype=np.float32) + hits[:, -1:])
    least = np.take_along_axis(ordered, expected_f1.argmax(axis=1)[:, None], axis=1)
    chosen: Mask = (chances >= least) & (chances > 0)
    return chosen


def _inner_splits(links: Links, targets: Documents, random: np.random.Generator) -> Iterator[tuple[Indices, Indices]]:
    """Training and test pairs. Half of the latter are from unseen sites, and half from unseen pages of known sites."""
    site_fold = group_folds(links.site, _INNER_FOLDS, random)
    page_fold = group_folds(targets.rows, 2 * _INNER_FOLDS, random)
    for fold in range(_INNER_FOLDS):
        unseen_site = site_fold == fold
        if unseen_site.all():
            unseen_site[:] = False
        unseen_page = (page_fold == fold) & ~unseen_site
        training = ~unseen_site & ~unseen_page
        if not training.any():  # every link leads to one page
            training = ~training
        test = [random.permutation(np.flatnonzero(held)) for held in (unseen_site, unseen_page)]
        yield np.flatnonzero(training), np.concatenate([some[: _LINKS_PER_FOLD // 2] for some in test])
