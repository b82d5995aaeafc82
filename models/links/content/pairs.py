"""Pairs of a link and its target, with their vocabulary, and their form on disk: plain arrays, no pickle."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from blogtrawl.models.links.content.terms import Vocabulary
from blogtrawl.models.links.content.vectors import NO_DOCUMENT, Documents, Links
from blogtrawl.models.numeric.arrays import (
    Arrays,
    Indices,
    Sparse,
    from_byte_planes,
    open_arrays,
    pack_lines,
    to_byte_planes,
    unpack_lines,
)

SAMPLE = Path(__file__).with_name("sample-pairs.npz")

_PARTS = ("anchor", "item", "heading", "address")


@dataclass
class Pairs:
    vocabulary: Vocabulary
    links: Links
    targets: Documents  # shares its table with `links.page`

    def __len__(self) -> int:
        return len(self.links)

    def __getitem__(self, chosen: Indices) -> "Pairs":
        return Pairs(self.vocabulary, self.links[chosen], self.targets[chosen])

    @classmethod
    def sample(cls) -> "Pairs":
        """The pairs in the package, derived from English saved sites."""
        with open_arrays(SAMPLE, "a set of pairs") as arrays:
            return cls.from_arrays(arrays)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Pairs":
        vocabulary = Vocabulary(unpack_lines(arrays["terms"]))
        table = _unpack(arrays, "documents", len(vocabulary))
        anchor, item, heading, address = (_unpack(arrays, part, vocabulary.width) for part in _PARTS)
        links = Links(anchor, item, heading, address, arrays["sites"], Documents(table, arrays["pages"]))
        return cls(vocabulary, links, Documents(table, arrays["targets"]))

    def as_arrays(self) -> Arrays:
        """Only the documents that these pairs use are kept."""
        pages, targets = self.links.page.rows, self.targets.rows
        used = np.unique(np.concatenate([[NO_DOCUMENT], pages, targets]))
        arrays = {
            "terms": pack_lines(self.vocabulary.terms),
            "sites": self.links.site,
            "pages": np.searchsorted(used, pages),
            "targets": np.searchsorted(used, targets),
            **_pack("documents", self.targets.table[used]),
        }
        for part in _PARTS:
            arrays |= _pack(part, getattr(self.links, part))
        return arrays


def _pack(name: str, matrix: Sparse) -> Arrays:
    steps = to_byte_planes(np.diff(matrix.indices, prepend=0) % matrix.shape[1])  # smaller numbers than the columns
    return {f"{name}_steps": steps, f"{name}_counts": matrix.data, f"{name}_lengths": np.diff(matrix.indptr)}


def _unpack(arrays: Arrays, name: str, width: int) -> Sparse:
    steps = from_byte_planes(arrays[f"{name}_steps"])
    columns = (steps.cumsum(dtype=np.int64) % width).astype(np.int32)
    starts = np.concatenate([[0], arrays[f"{name}_lengths"].cumsum()]).astype(np.int32)
    matrix = csr_array((arrays[f"{name}_counts"], columns, starts), shape=(len(starts) - 1, width))
    matrix.check_format()  # SciPy's own loops trust these arrays
    return matrix
