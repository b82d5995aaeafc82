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
_SMOOTHING = 3


class Spans(NamedTuple):
    """Where each field lies among a page's terms."""

    starts: NDArray[np.intp]  # of the fields that have terms
    sizes: NDArray[np.intp]
    mix: Floats  # views by fields: a field's length is evened out, so that a long one does not drown the rest


def spans_of(terms: Terms) -> Spans:
    bounds = terms.searchsorted(_FIELD_STARTS)
    sizes = bounds[1:] - bounds[:-1]
    present = sizes.nonzero()[0]
    sizes = sizes[present]
    return Spans(bounds[present], sizes, _IN_VIEW[:, present] / np.sqrt(sizes + _SMOOTHING, dtype=np.float32))


def view_sums(rows: NDArray[np.float32 | np.int16], spans: Spans) -> Floats:
    """Views by columns, from the weights' rows for a page's terms."""
    return spans.mix @ np.add.reduceat(rows, spans.starts, dtype=np.float32)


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
    spans = [spans_of(terms) for terms in pages]
    weights = np.zeros_like(scales)
    biases = np.zeros((len(VIEWS), signs.shape[1]), np.float32)
    duals = np.zeros((len(pages), *biases.shape), np.float32)
    slack = 1 / (2 * COST * np.maximum(importance, 1e-12))
    order = np.random.default_rng(0)
    for _ in range(EPOCHS):
        for page in order.permutation(len(pages)):
            rows, span = row_of.take(pages[page]), spans[page]
            own, scale = weights.take(rows, axis=0), scales.take(rows, axis=0)
            gradient = signs[page] * (view_sums(own, span) + biases) - 1 + slack[page] * duals[page]
            curvature = span.mix**2 @ np.add.reduceat(scale, span.starts) + 1 + slack[page]
            step = np.maximum(-gradient / curvature, -duals[page])
            duals[page] += step
            step *= signs[page]
            biases += step
            own += (span.mix.T @ step).repeat(span.sizes, axis=0) * scale
            weights[rows] = own
    margins = [view_sums(weights[row_of[terms]], span) for terms, span in zip(pages, spans, strict=True)]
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
