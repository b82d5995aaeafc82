"""Pairs of a link and its target, with their vocabulary, and their form on disk: plain arrays, no pickle."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from blogtrawl.models.links.content.terms import Vocabulary
from blogtrawl.models.links.content.vectors import NO_DOCUMENT, Documents, Indices, Links, Sparse

SAMPLE = Path(__file__).with_name("sample-pairs.npz")

Arrays = Mapping[str, NDArray[Any]]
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
        with np.load(SAMPLE, allow_pickle=False) as file:
            return cls.from_arrays(file)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Pairs":
        vocabulary = Vocabulary(arrays["terms"].tobytes().decode().splitlines())
        table = _unpack(arrays, "documents", len(vocabulary))
        anchor, item, heading, address = (_unpack(arrays, part, vocabulary.width) for part in _PARTS)
        links = Links(anchor, item, heading, address, arrays["sites"], Documents(table, arrays["pages"]))
        return cls(vocabulary, links, Documents(table, arrays["targets"]))

    def as_arrays(self) -> Arrays:
        """Only the documents that these pairs use are kept."""
        pages, targets = self.links.page.rows, self.targets.rows
        used = np.unique(np.concatenate([[NO_DOCUMENT], pages, targets]))
        arrays = {
            "terms": np.frombuffer("\n".join(self.vocabulary.terms).encode(errors="replace"), np.uint8),
            "sites": self.links.site,
            "pages": np.searchsorted(used, pages),
            "targets": np.searchsorted(used, targets),
            **_pack("documents", self.targets.table[used]),
        }
        for part in _PARTS:
            arrays |= _pack(part, getattr(self.links, part))
        return arrays


def _pack(name: str, matrix: Sparse) -> Arrays:
    # The steps between columns are small, and laid out byte by byte they compress to half of what columns do.
    steps = np.diff(matrix.indices, prepend=0) % matrix.shape[1]
    planes = np.ascontiguousarray(steps.astype("<u4").view(np.uint8).reshape(-1, 4).T)
    return {f"{name}_steps": planes, f"{name}_counts": matrix.data, f"{name}_lengths": np.diff(matrix.indptr)}


def _unpack(arrays: Arrays, name: str, width: int) -> Sparse:
    steps = np.ascontiguousarray(arrays[f"{name}_steps"].T).view("<u4").ravel()
    columns = (steps.cumsum(dtype=np.int64) % width).astype(np.int32)
    starts = np.concatenate([[0], arrays[f"{name}_lengths"].cumsum()]).astype(np.int32)
    matrix = csr_array((arrays[f"{name}_counts"], columns, starts), shape=(len(starts) - 1, width))
    matrix.check_format()  # SciPy's own loops trust these arrays
    return matrix
