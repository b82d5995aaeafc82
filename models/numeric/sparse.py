"""Building and trimming sparse matrices. This module needs SciPy, so nothing that scores inline imports it."""

from array import array
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from blogtrawl.models.numeric.arrays import Sparse


class RowBuilder:
    """Grows a sparse matrix at four bytes a term."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._columns = array("i")
        self._starts = array("i", [0])

    def add(self, columns: Sequence[int]) -> int:
        """Append a row and return its number. A repeated column counts up."""
        self._columns.extend(columns)
        self._starts.append(len(self._columns))
        return len(self._starts) - 2

    def build(self) -> Sparse:
        columns, starts = np.array(self._columns, np.int32), np.array(self._starts, np.int32)
        matrix = csr_array((np.ones(len(columns), np.uint8), columns, starts), shape=(len(starts) - 1, self._width))
        matrix.sum_duplicates()
        return matrix


def unit_rows(matrix: Sparse, norm: int = 2) -> Sparse:
    """The rows at length 1, so that their products are cosines; or with `norm` 1, scaled to add up to 1."""
    matrix = csr_array(matrix, dtype=np.float32, copy=True)
    lengths = matrix.power(norm).sum(axis=1) ** (1 / norm)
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
