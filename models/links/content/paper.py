"""The method of Mladenic and Grobelnik (1999, section 3), and the baseline that ignores the link."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from blogtrawl.models.links.content.estimator import WordPredictor, check_pairs
from blogtrawl.models.links.content.vectors import Documents, Links
from blogtrawl.models.numeric.arrays import Floats, Indices, Mask, Sparse
from blogtrawl.models.numeric.sparse import keep_largest, unit_rows

_MAX_SIMILARITIES = 8_000_000  # held at once


@dataclass
class NearestLinks(WordPredictor):
    """The mean of the targets of the k most similar links, cut to their mean length.

    Several links to one page are separate examples. A link that shares a term with fewer than k others has the
    remaining neighbours, all at cosine 0, drawn at random: the paper does not say how ties are broken.
    """

    k: int = 15
    random_state: int = 0

    def fit(self, links: Links, targets: Documents) -> Self:
        check_pairs(links, targets)
        order = np.random.default_rng(self.random_state).permutation(len(links))  # ties go to the first
        self.links_by_term_ = _word_vectors(links)[order].T.tocsr()
        self.targets_ = targets[order]
        return self

    def kneighbors(self, links: Links) -> Indices:
        """The places in `targets_` of each link's neighbours, the nearest first."""
        k = min(self.k, len(self.targets_))
        cosines = keep_largest(_word_vectors(links) @ self.links_by_term_, k)
        neighbours = np.empty((len(links), k), np.intp)
        for row in range(len(links)):
            span = slice(cosines.indptr[row], cosines.indptr[row + 1])
            found = cosines.indices[span]
            nearest = found[np.lexsort((found, -cosines.data[span]))].tolist()
            neighbours[row] = list(dict.fromkeys([*nearest, *range(k)]))[:k]
        return neighbours

    def _predict_batch(self, links: Links) -> Mask:
        return self.abstract_documents(self.kneighbors(links))

    def abstract_documents(self, neighbours: Indices) -> Mask:
        count, k = neighbours.shape
        documents = self.targets_[neighbours.ravel()].matrix()
        width = documents.shape[1]
        link_of_term = np.repeat(np.arange(count), np.diff(documents.indptr[::k]))
        votes = np.bincount(link_of_term * width + documents.indices, minlength=count * width).reshape(count, width)
        return cut_to_length(votes, k)

    def batch_size(self) -> int:
        return max(1, min(super().batch_size(), _MAX_SIMILARITIES // len(self.targets_)))


@dataclass
class FrequentWords(WordPredictor):
    """The commonest terms of the targets, as many as a target has on average."""

    def fit(self, links: Links, targets: Documents) -> Self:
        check_pairs(links, targets)
        uses = np.bincount(targets.rows, minlength=targets.table.shape[0])
        commonest = np.argsort(-(uses @ targets.table), kind="stable")
        self.chosen_ = np.zeros(len(commonest), bool)
        self.chosen_[commonest[: round(targets.lengths().mean())]] = True
        return self

    def _predict_batch(self, links: Links) -> Mask:
        return np.tile(self.chosen_, (len(links), 1))


def cut_to_length(votes: Indices, k: int) -> Mask:
    """Of each row's votes from k neighbours, those at the threshold that comes closest to their mean length."""
    wanted: Floats = votes.sum(axis=1, keepdims=True) / k
    terms_by_votes = np.array([np.bincount(row, minlength=k + 1) for row in votes])
    lengths = terms_by_votes[:, :0:-1].cumsum(axis=1)  # at the thresholds k, k - 1, ... 1
    thresholds = k - np.abs(lengths - wanted).argmin(axis=1)
    chosen: Mask = votes >= thresholds[:, None]
    return chosen


def _word_vectors(links: Links) -> Sparse:
    return unit_rows(links.anchor.astype(np.float32) + links.item + links.heading)
