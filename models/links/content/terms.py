"""Terms are words and pairs of adjacent words, less stop words. A vocabulary numbers the commonest."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from urllib.parse import unquote
from zlib import crc32

from blogtrawl.models.text.words import content_words, words

VOCABULARY_SIZE = 6000
MIN_DOCUMENTS = 2  # a term in fewer is rare
RARE_COLUMNS = 2**18
_MAX_COUNTED = 160_000
_ADDRESS_NOISE = frozenset(["html", "htm", "php", "aspx", "index"])


def terms(text: str) -> list[str]:
    """The words, then the pairs of words that are neighbours once the stop words are gone."""
    kept = content_words(text)
    return kept + [f"{first} {second}" for first, second in pairwise(kept)]


def address_text(url: str) -> str:
    """What a URL spells after its host."""
    path = unquote(url.split("/", 3)[-1]) if url else ""
    return " ".join(word for word in words(path) if word not in _ADDRESS_NOISE)


class Vocabulary:
    """The terms that can be predicted have the first columns. A link's other terms are hashed to those after."""

    def __init__(self, ordered: Sequence[str]) -> None:
        self.terms = list(ordered)
        self.width = len(self.terms) + RARE_COLUMNS
        self._columns = {term: column for column, term in enumerate(self.terms)}
        self._pairs = {tuple(term.split(" ")): column for term, column in self._columns.items() if " " in term}

    @classmethod
    def of_texts(cls, texts: Iterable[str], size: int = VOCABULARY_SIZE, always: Sequence[str] = ()) -> "Vocabulary":
        """The terms that stand in most texts, after those that are `always` wanted."""
        counts: Counter[str] = Counter()
        for text in texts:
            counts.update(set(terms(text)))
            if len(counts) > _MAX_COUNTED:
                counts = Counter({term: counts[term] for term in _commonest(counts)[: _MAX_COUNTED // 4]})
        return cls(list(dict.fromkeys([*always, *_commonest(counts)[:size]])))

    def __len__(self) -> int:
        return len(self.terms)

    def __contains__(self, term: str) -> bool:
        return term in self._columns

    def document_columns(self, text: str) -> list[int]:
        """Few of a text's pairs are in the vocabulary, so they are looked up without being spelled."""
        kept = content_words(text)
        found = {*map(self._columns.get, kept), *map(self._pairs.get, pairwise(kept))}
        return sorted([column for column in found if column is not None])

    def link_columns(self, text: str) -> list[int]:
        """A column for every term of the text, with repeats."""
        columns, size = self._columns, len(self.terms)
        return [
            columns[term] if term in columns else size + crc32(term.encode(errors="replace")) % RARE_COLUMNS
            for term in terms(text)
        ]


def _commonest(counts: Counter[str]) -> list[str]:
    kept = sorted(term for term, count in counts.items() if count >= MIN_DOCUMENTS)
    return sorted(kept, key=counts.__getitem__, reverse=True)
