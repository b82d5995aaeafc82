"""The pages of the paper's experiments, and the set of them that the package holds for `reproduce`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.numeric.arrays import Arrays, open_arrays, save_arrays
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


def save_pages(pages: Sequence[PaperPage], path: Path) -> None:
    """Keep, of all terms, the few that most labelled pages hold, whatever their label: the term lists are of those."""
    labelled_terms = np.concatenate([page.observation.terms for page in pages if page.is_blog is not None])
    vocabulary = np.sort(np.argsort(-np.bincount(labelled_terms), kind="stable")[:KEPT_TERMS]).astype(np.uint32)
    counts = np.zeros((3, len(pages), len(vocabulary)), dtype=np.uint8)
    for row, page in enumerate(pages):
        seen = page.observation
        # Only labelled pages teach term lists; of the others, presence in the text is all that is read.
        text = seen.terms if page.is_blog is None else seen.terms.repeat(seen.counts)
        for part, terms in enumerate((seen.first_lines, seen.last_lines, text)):
            places = np.searchsorted(vocabulary, terms[np.isin(terms, vocabulary)])
            counts[part, row] = np.bincount(places, minlength=len(vocabulary)).clip(max=255)
    arrays: Arrays = {
        "vocabulary": vocabulary,
        "counts": counts,
        "sites": np.array([page.site.encode() for page in pages]),
        "hosts": np.array([page.observation.host.encode() for page in pages]),
        "measures": np.array([page.observation.measures for page in pages], np.int32),
        "heuristic": np.array([page.heuristic for page in pages]),
        "labels": np.array([-1 if page.is_blog is None else page.is_blog for page in pages], np.int8),
    }
    save_arrays(path, arrays)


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
