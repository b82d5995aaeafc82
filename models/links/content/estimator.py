"""What the predictors share: scikit-learn's conventions, without importing it where a fitted predictor is only used."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from blogtrawl.models.links.content.vectors import Documents, Links
from blogtrawl.models.numeric.arrays import Floats, Mask, Sparse

BATCH_LINKS = 128  # a batch is held as dense rows


@dataclass
class WordPredictor(ABC):
    """A subclass's fields are its parameters. What `fit` learns has a name that ends in an underscore."""

    @abstractmethod
    def fit(self, links: Links, targets: Documents) -> Self: ...

    @abstractmethod
    def _predict_batch(self, links: Links) -> Mask: ...

    def predict(self, links: Links) -> Sparse:
        """The terms expected behind each link, as links by vocabulary terms."""
        if not len(links):
            return csr_array(links.page.matrix(), dtype=bool)
        return vstack([csr_array(self._predict_batch(batch)) for batch in batches(links, self.batch_size())], "csr")

    def score(self, links: Links, targets: Documents) -> float:
        """F1, as a mean over links."""
        return float(measure(self.predict(links), targets)[:, 2].mean())

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return asdict(self)

    def set_params(self, **parameters: Any) -> Self:
        if unknown := parameters.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {min(unknown)!r}")
        vars(self).update(parameters)
        return self

    def batch_size(self) -> int:
        return BATCH_LINKS


def batches(links: Links, size: int) -> Iterator[Links]:
    return (links[start : start + size] for start in range(0, len(links), size))


def measure(predicted: Sparse, targets: Documents) -> Floats:
    """Precision, recall and F1, with a row for each link."""
    hits = predicted.multiply(targets.matrix()).sum(axis=1)
    guessed, true = np.diff(predicted.indptr), targets.lengths()
    return np.column_stack([hits / guessed.clip(1), hits / true.clip(1), 2 * hits / (guessed + true).clip(1)])


def check_pairs(links: Links, targets: Documents) -> None:
    if len(links) != len(targets) or not len(links):
        raise ValueError(f"fit needs one target for each of at least one link, not {len(targets)} for {len(links)}")


def unit_rows(matrix: Sparse) -> Sparse:
    """The rows at length 1, so that their products are cosines."""
    matrix = matrix.astype(np.float32)
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
    return matrix


def keep_largest(matrix: Sparse, count: int) -> Sparse:
    """Only each row's `count` largest values. Of equal ones the first columns stay."""
    keep = np.ones(matrix.nnz, bool)
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        span = slice(matrix.indptr[row], matrix.indptr[row + 1])
        values, kept = matrix.data[span], keep[span]
        least = np.partition(values, -count)[-count]
        kept[:] = values > least
        ties = np.flatnonzero(values == least)
        kept[ties[np.argsort(matrix.indices[span][ties])[: count - np.count_nonzero(kept)]]] = True
    places = np.flatnonzero(keep)
    starts = np.searchsorted(places, matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((matrix.data[places], matrix.indices[places], starts), shape=matrix.shape)
