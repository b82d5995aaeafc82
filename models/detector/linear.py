"""The first stage: for each view of a page, a linear support-vector machine over its terms.

Terms are scaled by their naive Bayes log ratio (Wang and Manning, 2012), and the machines are fitted by dual
coordinate descent (Hsieh and others, 2008). A machine is a column, and all columns are fitted in one pass.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.fields import FIELDS, VIEWS
from blogtrawl.models.detector.hashing import TERM_BITS, Terms

Floats = NDArray[np.float32]

TABLE_ROWS = len(FIELDS) << TERM_BITS
COST = 0.3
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


class Machines(NamedTuple):
    terms: Terms
    weights: Floats  # terms by columns
    biases: Floats  # views by columns
    margins: Floats  # pages by views by columns


def fit_machines(pages: Sequence[Terms], known: Terms, signs: Floats, importance: Floats) -> Machines:
    """`signs` (+1 or -1) and `importance` are pages by columns. A column ignores a page of no importance to it."""
    row_of = np.zeros(TABLE_ROWS, np.int32)  # row 0 stands for every unknown term, and stays zero
    row_of[known] = np.arange(1, len(known) + 1)
    scales = _log_ratios(pages, row_of, signs, importance)
    weights = np.zeros_like(scales)
    biases = np.zeros((len(VIEWS), signs.shape[1]), np.float32)
    duals = np.zeros((len(pages), *biases.shape), np.float32)
    slack = 1 / (2 * COST * np.maximum(importance, 1e-12))
    order = np.random.default_rng(0)
    for _ in range(EPOCHS):
        for page in order.permutation(len(pages)):
            rows, matrix = row_of.take(pages[page]), view_matrix(pages[page])
            own, scale = weights.take(rows, axis=0), scales.take(rows, axis=0)
            gradient = signs[page] * (matrix @ own + biases) - 1 + slack[page] * duals[page]
            curvature = matrix**2 @ scale + 1 + slack[page]
            step = np.maximum(-gradient / curvature, -duals[page])
            duals[page] += step
            step *= signs[page]
            biases += step
            own += matrix.T @ step * scale
            weights[rows] = own
    margins = [view_matrix(terms) @ weights[row_of[terms]] for terms in pages]
    return Machines(known, weights[1:], biases, np.array(margins) + biases)


def _log_ratios(pages: Sequence[Terms], row_of: NDArray[np.int32], signs: Floats, importance: Floats) -> Floats:
    """Terms by columns: how much commoner a term is in one class than in the other."""
    shares = np.hstack((importance * (signs > 0), importance * (signs < 0)))
    counts = np.ones((row_of.max() + 1, shares.shape[1]), np.float32)
    for terms, share in zip(pages, shares, strict=True):
        counts[row_of.take(terms)] += share
    counts /= shares.sum(axis=0) + 1
    positive, negative = np.hsplit(np.log(counts, out=counts), 2)
    ratios: Floats = np.abs(positive - negative)
    ratios[0] = 0
    return ratios
