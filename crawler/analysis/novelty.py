"""Whether a page shows anything that its site's pages of the same URL pattern have not. Traps never do."""

import re
from urllib.parse import unquote_plus

from blogtrawl.models.urls.patterns import pattern_of
from blogtrawl.storage.records import Content

REMEMBERED = 1024
NOTED_PER_PAGE = 3
_CHARS_READ = 20_000
_LINE_CHARS = 100
_WORD = re.compile(r"[^\W\d_]+")


class Novelty:
    __slots__ = ("_seen",)

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def __len__(self) -> int:
        return len(self._seen)

    def is_shown_by(self, url: str, content: Content) -> bool:
        """Numbers and the URL's own words do not count: a trap echoes those."""
        if len(self._seen) > REMEMBERED:
            self._seen.clear()
        pattern = pattern_of(url)
        echoed = set(_WORD.findall(unquote_plus(url).lower()))
        noted = 0
        for line in content.text[:_CHARS_READ].split("\n"):
            if not line or hash((pattern, line)) in self._seen:  # most lines of a stale page, at little cost
                continue
            self._seen.add(hash((pattern, line)))
            words = frozenset(_WORD.findall(line[:_LINE_CHARS].lower())) - echoed
            if words and hash((pattern, words)) not in self._seen:
                self._seen.add(hash((pattern, words)))
                noted += 1
                if noted == NOTED_PER_PAGE:
                    break
        return noted > 0
