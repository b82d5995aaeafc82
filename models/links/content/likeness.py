"""What the predicted content adds to a link's score: how much the expected words are those of posts."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from blogtrawl.models.links.content.vectors import Documents
from blogtrawl.models.numeric.arrays import Floats, Indices, Mask
from blogtrawl.models.numeric.fitting import fit_logistic


@dataclass
class PostLikeness:
    log_ratios: Floats  # of each term, the log of how much commoner it is in posts than in other pages

    @classmethod
    def fit(cls, targets: Documents, is_post: Mask) -> "PostLikeness":
        def shares(rows: Indices) -> Floats:
            pages = targets.table[np.unique(rows)]
            found: Floats = (pages.sum(axis=0) + 1) / (pages.shape[0] + 2) + 0.002
            return found

        return cls(np.log(shares(targets.rows[is_post]) / shares(targets.rows[~is_post])).astype(np.float32))

    def of_all(self, batches: Iterable[Floats]) -> Floats:
        """The mean log ratio of each predicted document."""
        return np.concatenate([chances @ self.log_ratios / (chances.sum(axis=1) + 1) for chances in batches])


@dataclass
class Correction:
    """New log-odds of a link's worth, from the link model's and the likeness of its predicted content."""

    weights: Floats

    @classmethod
    def fit(cls, odds: Floats, likeness: Floats, worths: Floats) -> "Correction":
        unchanged = np.array([1.0, 0.0, 0.0])
        return cls(fit_logistic(csr_array(_columns(odds, likeness)), worths, np.ones(len(odds)), unchanged, l2=5.0))

    def apply(self, odds: Floats, likeness: Floats) -> Floats:
        return _columns(odds, likeness) @ self.weights


def _columns(odds: Floats, likeness: Floats) -> Floats:
    return np.column_stack([odds, likeness, np.ones(len(odds))])
