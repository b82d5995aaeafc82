"""Counting the words of a table, such as `concepts.toml`, among a page's tokens."""

import tomllib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.features.fields import FIELDS
from blogtrawl.models.detector.features.hashing import TERM_BITS, Terms, terms_of, tokens_in


class WordTable:
    """Each concept is counted in each of its fields. A word adds to one count in a field."""

    def __init__(self, file_name: str) -> None:
        table = tomllib.loads(Path(__file__).with_name(file_name).read_text(encoding="utf-8"))
        placed = [(concept, field) for concept in table for field in table[concept]["fields"].split()]
        self.words: dict[str, list[str]] = {concept: table[concept]["words"].split() for concept in table}
        # Each count's name, and how the evidence words it.
        self.counts = {
            f"{concept}:{field}": f"{table[concept]['description']} in {FIELDS[field].description}"
            for concept, field in placed
        }
        self.in_url = [FIELDS[field].view == "url" for _, field in placed]

        # Each term's row, and each row's token and count. Row 0 is no word.
        by_count = [tokens_in(list(FIELDS).index(field), self.words[concept]) for concept, field in placed]
        self._tokens = np.concatenate([np.zeros(1, np.uint32), *by_count])
        self._count_of_row = np.concatenate(([0], np.arange(len(by_count)).repeat(list(map(len, by_count)))))
        terms, firsts = np.unique(terms_of(self._tokens[1:]), return_index=True)
        self._row_of_term = np.zeros(len(FIELDS) << TERM_BITS, np.uint16)
        self._row_of_term[terms] = firsts + 1

    def count(self, tokens: NDArray[np.uint32], terms: Terms) -> NDArray[np.intp]:
        """Each of `counts`, from a page's tokens and their terms."""
        rows = self._row_of_term.take(terms).astype(np.intp)
        found = rows.compress(self._tokens.take(rows) == tokens)
        return np.bincount(self._count_of_row.take(found), minlength=len(self.counts))


CONCEPTS = WordTable("concepts.toml")
TOPICS = WordTable("topics.toml")
COUNTS = CONCEPTS.counts
