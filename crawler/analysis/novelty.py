"""Whether a page shows anything that its site's pages of the same URL pattern have not. Traps never do."""

import re
from urllib.parse import unquote_plus

from blogtrawl.models.urls.patterns import pattern_of
from blogtrawl.storage.records import Content

REMEMBERED = 512
NOTED_PER_PAGE = 4
_LINES_READ = 200
_WORD = re.compile(r"[^\W\d_]+")


class Novelty:
    __slots__ = ("_seen",)

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def is_shown_by(self, url: str, content: Content) -> bool:
        """Numbers and the URL's own words do not count: a trap echoes those."""
        if len(self._seen) > REMEMBERED:
            self._seen.clear()
        pattern = pattern_of(url)
        echoed = set(_WORD.findall(unquote_plus(url).lower()))
        before = len(self._seen)
        for line in content.text.split("\n", _LINES_READ):
            if words := frozenset(_WORD.findall(line[:200].lower())) - echoed:
                self._seen.add(hash((pattern, words)))
                if len(self._seen) - before == NOTED_PER_PAGE:
                    break
        return len(self._seen) > before
