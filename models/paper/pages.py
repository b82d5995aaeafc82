"""The pages of the paper's experiments, and the set of them that the package holds for `reproduce`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.numeric.arrays import Arrays, open_arrays
from blogtrawl.models.paper.attributes import Observation

PACKAGED = Path(__file__).with_name("pages.npz")
KEPT_TERMS = 500


class PaperPage(NamedTuple):
    site: str
    observation: Observation
    heuristic: bool  # the baseline's verdict
    is_blog: bool | None  # None where the page has no label


def labels_of(pages: Sequence[PaperPage]) -> NDArray[np.bool_]:
    return np.array([page.is_blog for page in pages], dtype=bool)


def load_pages(path: Path = PACKAGED) -> list[PaperPage]:
    with open_arrays(path, "a set of pages") as arrays:
        return _pages_in(arrays)


def _pages_in(data: Arrays) -> list[PaperPage]:
    vocabulary = data["vocabulary"]
    pages = []
    for row, (first, last, text) in enumerate(zip(*data["counts"], strict=True)):
        observation = Observation(
            host=data["hosts"][row].decode(),
            measures=tuple(data["measures"][row].tolist()),
            first_lines=vocabulary.repeat(first),
            last_lines=vocabulary.repeat(last),
            terms=vocabulary[text > 0],
            counts=text[text > 0],
        )
        is_blog = None if data["labels"][row] < 0 else bool(data["labels"][row])
        pages.append(PaperPage(data["sites"][row].decode(), observation, bool(data["heuristic"][row]), is_blog))
    return pages
