"""Rules over binned attributes, and the steps that RIPPER takes on one rule: grow, prune, and price in bits."""

from math import log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]

BINS = 64
LEAST_COVER = 2  # Weka's minNo


class Condition(NamedTuple):
    column: int
    above: bool
    threshold: float

    def holds(self, values: NDArray[np.float64]) -> Mask:
        return values > self.threshold if self.above else values <= self.threshold


Rule = tuple[Condition, ...]


def covers(rule: Rule, table: NDArray[np.float64]) -> Mask:
    covered = np.ones(len(table), dtype=bool)
    for condition in rule:
        covered &= condition.holds(table[:, condition.column])
    return covered


class Examples:
    """Training rows, binned once so that one histogram prices every possible condition."""

    def __init__(self, table: NDArray[np.float64], positive: Mask) -> None:
        self.table = np.asfortranarray(table)
        self.positive = positive
        self._thresholds = [_thresholds(values) for values in self.table.T]
        self._codes = np.empty(table.shape, dtype=np.min_scalar_type(table.shape[1] * BINS))
        for column, thresholds in enumerate(self._thresholds):
            self._codes[:, column] = column * BINS + np.searchsorted(thresholds, self.table[:, column])
        self.possible_conditions = 2 * sum(map(len, self._thresholds))

    def covers(self, rule: Rule) -> Mask:
        return covers(rule, self.table)

    def grow(self, rule: Rule, rows: Rows) -> Rule:
        """Add the condition with the best FOIL gain until the rule covers no negative row, or none gains."""
        rows = rows[self.covers(rule)[rows]]
        positives, negatives = rows[self.positive[rows]], rows[~self.positive[rows]]
        while len(positives) and len(negatives) and (condition := self._best_condition(positives, negatives)):
            rule = (*rule, condition)
            values = self.table[:, condition.column]
            positives = positives[condition.holds(values[positives])]
            negatives = negatives[condition.holds(values[negatives])]
        return rule

    def prune(self, rule: Rule, rows: Rows, by_accuracy: bool) -> Rule:
        """The best prefix on rows that the rule was not grown on: by its own precision, or by the rows' accuracy."""
        worth = []
        for condition in rule:
            rows = rows[condition.holds(self.table[rows, condition.column])]
            right = int(self.positive[rows].sum())
            worth.append(2 * right - len(rows) if by_accuracy else (right + 1) / (len(rows) + 2))
        kept = rule[: int(np.argmax(worth)) + 1] if rule else rule
        # A later bound on the same side of a column is the tighter one, and replaces the earlier.
        return tuple({(condition.column, condition.above): condition for condition in kept}.values())

    def rule_bits(self, rule: Rule) -> float:
        """The cost of naming the rule's conditions, halved for their redundancy (Cohen 1995, section 4.2)."""
        size = len(rule)
        length_bits = log2(size) + (2 * log2(log2(size)) if size > 1 else 0)
        return (length_bits + _subset_bits(self.possible_conditions, size, size / self.possible_conditions)) / 2

    def exception_bits(self, covered: Mask) -> float:
        """The cost of naming the rows that a rule set gets wrong (Quinlan 1995)."""
        inside = int(np.count_nonzero(covered))
        outside = len(covered) - inside
        false_positives = int(np.count_nonzero(covered & ~self.positive))
        false_negatives = int(np.count_nonzero(self.positive & ~covered))
        return (
            log2(len(covered) + 1)
            + _subset_bits(inside, false_positives, false_positives / max(inside, 1))
            + _subset_bits(outside, false_negatives, false_negatives / max(outside, 1))
        )

    def _best_condition(self, positives: Rows, negatives: Rows) -> Condition | None:
        right, wrong = self._cover_counts(positives), self._cover_counts(negatives)
        before = (len(positives) + 1) / (len(positives) + len(negatives) + 1)
        gain = right * np.log2((right + 1) / (right + wrong + 1) / before)
        gain[(right < LEAST_COVER) | (wrong == len(negatives))] = 0
        above, column, cut = np.unravel_index(gain.argmax(), gain.shape)
        if gain[above, column, cut] <= 0:
            return None
        return Condition(int(column), bool(above), float(self._thresholds[column][cut]))

    def _cover_counts(self, rows: Rows) -> NDArray[np.intp]:
        """How many of the rows each condition covers, by side, column and threshold."""
        histogram = np.bincount(self._codes[rows].ravel(), minlength=len(self._thresholds) * BINS)
        at_most = histogram.reshape(-1, BINS).cumsum(axis=1)
        return np.stack([at_most, len(rows) - at_most])


def _thresholds(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Fewer than BINS cuts: every value but the greatest, or quantiles where there are too many."""
    ordered = np.sort(values)
    cuts = np.unique(ordered)
    if len(cuts) > BINS:
        cuts = np.unique(ordered[np.linspace(0, len(ordered) - 1, BINS).astype(int)])
    return cuts[:-1]


def _subset_bits(size: int, chosen: int, chance: float) -> float:
    if not 0 < chance < 1:
        return 0.0
    return -chosen * log2(chance) - (size - chosen) * log2(1 - chance)
