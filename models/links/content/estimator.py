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
