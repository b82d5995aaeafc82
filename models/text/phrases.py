"""Looking for any of hundreds of phrases in a text, at the cost of one look-up a word."""

from collections.abc import Iterator

from blogtrawl.models.text.words import words


def split_phrases(listing: str) -> Iterator[list[str]]:
    """The words of each phrase in a table's list, where commas and line breaks part the phrases."""
    return filter(None, map(words, listing.replace("\n", ",").split(",")))


class Phrases:
    """A list of phrases. They match whole words, whatever the letter case and the punctuation."""

    def __init__(self, listing: str) -> None:
        self._by_longest_word: dict[str, list[str]] = {}
        for phrase in split_phrases(listing):
            self._by_longest_word.setdefault(max(phrase, key=len), []).append(f" {' '.join(phrase)} ")

    def find(self, text: list[str]) -> str | None:
        """A phrase that stands among these words."""
        keys = self._by_longest_word.keys() & text
        if not keys:
            return None
        joined = f" {' '.join(text)} "
        found = (phrase for key in sorted(keys) for phrase in self._by_longest_word[key] if phrase in joined)
        return next(found, "").strip() or None
