"""Counting the words of `concepts.toml` among a page's tokens."""

import tomllib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.features.fields import FIELDS
from blogtrawl.models.detector.features.hashing import TERM_BITS, Terms, terms_of, tokens_in

_TABLE = tomllib.loads(Path(__file__).with_name("concepts.toml").read_text(encoding="utf-8"))
_PLACED = [(concept, field) for concept in _TABLE for field in _TABLE[concept]["fields"].split()]

# Each count's name, and how the evidence words it.
COUNTS = {
    f"{concept}:{field}": f"{_TABLE[concept]['description']} in {FIELDS[field].description}"
    for concept, field in _PLACED
}
COUNTS_IN_URL = [FIELDS[field].view == "url" for _, field in _PLACED]
COUNTED_WORDS = [word for concept in _TABLE.values() for word in sorted(concept["words"].split())]


def concept_words(concept: str) -> frozenset[str]:
    return frozenset(_TABLE[concept]["words"].split())


def count_number(concept: str, field: str) -> int:
    """Where a count stands among `COUNTS`."""
    return _PLACED.index((concept, field))


def _index() -> tuple[NDArray[np.uint16], NDArray[np.uint32], NDArray[np.intp]]:
    """Each term's row, and each row's token and count. Row 0 is no word. A word adds to one count in a field."""
    by_count = [tokens_in(list(FIELDS).index(field), _TABLE[concept]["words"].split()) for concept, field in _PLACED]
    tokens = np.concatenate([np.zeros(1, np.uint32), *by_count])
    counts = np.arange(len(by_count)).repeat(list(map(len, by_count)))
    terms, firsts = np.unique(terms_of(tokens[1:]), return_index=True)
    rows = np.zeros(len(FIELDS) << TERM_BITS, np.uint16)
    rows[terms] = firsts + 1
    return rows, tokens, np.concatenate(([0], counts))


_ROW_OF_TERM, _TOKEN_OF_ROW, _COUNT_OF_ROW = _index()


def count_concepts(tokens: NDArray[np.uint32], terms: Terms) -> NDArray[np.intp]:
    """Each of `COUNTS`, from a page's tokens and their terms."""
    rows = _ROW_OF_TERM.take(terms).astype(np.intp)
    return np.bincount(_COUNT_OF_ROW.take(rows.compress(_TOKEN_OF_ROW.take(rows) == tokens)), minlength=len(COUNTS))
