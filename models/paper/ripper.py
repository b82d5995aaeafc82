"""RIPPER, the rule learner behind Weka's JRip: Cohen, "Fast Effective Rule Induction" (1995)."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from blogtrawl.models.paper.rules import Examples, Mask, Rows, Rule, covers

SURPLUS_BITS = 64  # rules are added until the description is this much longer than the shortest seen
GROWING_SHARE = 2 / 3


class Ripper(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An ordered list of rules for each class but the most common, rarest first. The most common is the default."""

    def __init__(self, optimisations: int = 2, random_state: int | None = 0) -> None:
        self.optimisations = optimisations
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        table, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
        *rarer, self.default_ = np.argsort(counts, kind="stable")
        random = check_random_state(self.random_state)
        self.rules_: list[tuple[Rule, int]] = []
        for target in rarer:
            rule_set = _RuleSet(Examples(table, classes == target), random)
            rule_set.learn(self.optimisations)
            self.rules_ += [(rule, target) for rule in rule_set.rules]
            left = ~rule_set.covered() & (classes != target)
            table, classes = table[left], classes[left]
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        table = validate_data(self, X, dtype=np.float64, reset=False)
        classes = np.full(len(table), self.default_)
        for rule, target in reversed(self.rules_):  # the first rule that covers a row has the last word
            classes[covers(rule, table)] = target
        return np.asarray(self.classes_[classes])

    def describe(self, columns: Sequence[str], classes: Sequence[str]) -> list[str]:
        """The rules as text, given names for the columns and for `classes_`."""
        check_is_fitted(self)
        lines = []
        for rule, target in self.rules_:
            tests = [f"{columns[column]} {'>' if above else '<='} {value:.6g}" for column, above, value in rule]
            lines.append(f"if {' and '.join(tests)}: {classes[target]}")
        return [*lines, f"otherwise: {classes[self.default_]}"]


class _RuleSet:
    """The rules for one class against the rest."""

    def __init__(self, examples: Examples, random: np.random.RandomState) -> None:
        self._examples = examples
        self._random = random
        self.rules: list[Rule] = []
        self._votes = np.zeros(len(examples.positive), dtype=np.int32)  # how many rules cover each row

    def learn(self, optimisations: int) -> None:
        self._cover_positives()
        self._drop_costly_rules()
        for _ in range(optimisations):
            for position in range(len(self.rules)):
                self._optimise(position)
            self._cover_positives()
            self._drop_costly_rules()

    def covered(self) -> Mask:
        return self._votes > 0

    def _cover_positives(self) -> None:
        """IREP*: grow and prune one rule at a time on the rows that no rule covers yet."""
        examples = self._examples
        shortest = self._bits()
        while examples.positive[left := ~self.covered()].any():
            growing, pruning = self._split(left)
            rule = examples.prune(examples.grow((), growing), pruning, by_accuracy=False)
            if not rule or examples.positive[examples.covers(rule) & left].mean() <= 0.5:
                return
            self._insert(len(self.rules), rule)
            bits = self._bits()
            if bits > shortest + SURPLUS_BITS:
                return
            shortest = min(shortest, bits)

    def _optimise(self, position: int) -> None:
        """Keep the cheapest of a rule, a replacement grown afresh, and a revision grown from it."""
        original = self._remove(position)
        growing, pruning = self._split(~self.covered())
        grown = (self._examples.grow(start, growing) for start in ((), original))
        variants = [self._examples.prune(rule, pruning, by_accuracy=True) for rule in grown if rule]
        self._insert(position, min([original, *variants], key=self._bits_with))

    def _drop_costly_rules(self) -> None:
        for position in reversed(range(len(self.rules))):
            rule = self._remove(position)
            if self._bits_with(rule) < self._bits():
                self._insert(position, rule)

    def _split(self, among: Mask) -> tuple[Rows, Rows]:
        """Rows to grow on and rows to prune on, each class divided alike."""
        growing, pruning = [], []
        for of_class in (self._examples.positive, ~self._examples.positive):
            rows = self._random.permutation(np.flatnonzero(among & of_class))
            cut = round(len(rows) * GROWING_SHARE)
            growing.append(rows[:cut])
            pruning.append(rows[cut:])
        return np.sort(np.concatenate(growing)), np.sort(np.concatenate(pruning))

    def _bits(self) -> float:
        return sum(map(self._examples.rule_bits, self.rules)) + self._examples.exception_bits(self.covered())

    def _bits_with(self, rule: Rule) -> float:
        covered = self.covered() | self._examples.covers(rule)
        return sum(map(self._examples.rule_bits, [*self.rules, rule])) + self._examples.exception_bits(covered)

    def _insert(self, position: int, rule: Rule) -> None:
        self.rules.insert(position, rule)
        self._votes += self._examples.covers(rule)

    def _remove(self, position: int) -> Rule:
        rule = self.rules.pop(position)
        self._votes -= self._examples.covers(rule)
        return rule
