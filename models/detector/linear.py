"""The first stage: for each view of a page, linear support-vector machines over its terms.

Terms are scaled by their naive Bayes log ratio (Wang and Manning, 2012).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blogtrawl.models.detector.features.fields import FIELDS, VIEWS
from blogtrawl.models.detector.features.hashing import TERM_BITS, Terms
from blogtrawl.models.numeric.arrays import Floats, Mask, Sparse
from blogtrawl.models.numeric.fitting import fit_svm

TABLE_ROWS = len(FIELDS) << TERM_BITS
COST = 3.0
EPOCHS = 4

_FIELD_STARTS = np.arange(len(FIELDS) + 1, dtype=np.uint32) << TERM_BITS
_IN_VIEW = np.array([[field.view == view for field in FIELDS.values()] for view in VIEWS], np.float32)
_VALUES = (np.arange(3, 3 + (1 << TERM_BITS) + 1) ** -0.5).astype(np.float32)  # by the number of terms in the field


def view_matrix(terms: Terms) -> Floats:
    """Views by terms: each term's value in its own view. A field's length is evened out, so none drowns the rest."""
    bounds = terms.searchsorted(_FIELD_STARTS)
    sizes = bounds[1:] - bounds[:-1]
    matrix: Floats = (_IN_VIEW * _VALUES.take(sizes)).T.repeat(sizes, 0).T
    return matrix


class Svms(NamedTuple):
    weights: Floats  # the vocabulary's terms by questions
    biases: Floats  # views by questions
    margins: Floats  # pages by views by questions


class TermMatrix:
    """Training pages by the terms of a vocabulary, with a sparse matrix for each view."""

    def __init__(self, pages: Sequence[Terms], vocabulary: Terms) -> None:
        from scipy.sparse import csr_array  # scoring, which imports this module, must not pay for SciPy

        values = np.concatenate([view_matrix(terms).sum(axis=0) for terms in pages])
        starts = np.cumsum([0, *map(len, pages)], dtype=np.int32)
        matrix = csr_array((values, np.concatenate(pages, dtype=np.int32), starts), shape=(len(pages), TABLE_ROWS))
        self._terms = len(vocabulary)
        self._views = [
            (in_view, matrix[:, vocabulary[in_view]]) for in_view in _IN_VIEW[:, vocabulary >> TERM_BITS] > 0
        ]

    def fit(self, labels: Mask, sample_weight: Floats) -> Svms:
        """Both arguments are pages by questions. A page of no weight is left out, but gets its margins too."""
        pages, questions = labels.shape
        weights = np.zeros((self._terms, questions), np.float32)
        biases = np.zeros((len(VIEWS), questions), np.float32)
        margins = np.zeros((pages, len(VIEWS), questions), np.float32)
        for view, (in_view, matrix) in enumerate(self._views):
            for question in range(questions):
                rows = np.flatnonzero(sample_weight[:, question])
                fitted = _fit_scaled(matrix[rows], labels[rows, question], sample_weight[rows, question])
                weights[in_view, question], biases[view, question] = fitted
            margins[:, view] = matrix @ weights[in_view] + biases[view]
        return Svms(weights, biases, margins)


def _fit_scaled(matrix: Sparse, labels: Mask, sample_weight: Floats) -> tuple[Floats, float]:
    """Changes the matrix. The weights that it returns apply to terms that are not scaled."""
    by_class = np.column_stack((sample_weight * labels, sample_weight * ~labels))
    shares = (matrix.sign().T @ by_class + 1) / (by_class.sum(axis=0) + 1)
    scales = np.sqrt(np.abs(np.log(shares[:, 0] / shares[:, 1])))
    matrix.data *= scales.take(matrix.indices)
    weights, bias = fit_svm(matrix, labels, sample_weight, COST, EPOCHS)
    return weights * scales, bias
