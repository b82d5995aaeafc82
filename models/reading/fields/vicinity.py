"""Which lines of a page speak of its post, and not of the site, a comment or another post."""

import re
from functools import lru_cache
from typing import Literal

from blogtrawl.models.reading.fields.words import any_of
from blogtrawl.models.reading.records import Box, Reading
from blogtrawl.models.reading.roles import COMMENTS

Standing = Literal["near", "far", "foreign"]

# In lines.
_ABOVE = 6
_BELOW = 12
_EDGE = 3  # of the text itself, where a byline may have been left

_OTHERS = re.compile(any_of("boxes", "others").replace(r"\-", "[-_]?") + "(?!iew)", re.IGNORECASE)


class Vicinity:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        main, title = reading.main_lines, reading.title_line
        self.first, self.last = (main[0], main[-1]) if main else (title or 0, title or 0)
        self.top = self.first if title is None else min(title, self.first)
        self._own = {id(box) for line in (self.top, self.first, self.last) for box in self.box_at(line).outwards()}
        around = [box for box in self.box_at(self.last).outwards() if box.start <= self.first]
        article = next((box for box in around if box.tag == "article" or "hentry" in box.names), None)
        self.article = article
        self._inside = range(article.start, article.end) if article else range(0)

    def box_at(self, line: int) -> Box:
        lines = self.reading.lines
        return lines[min(line, len(lines) - 1)].box

    def edges(self) -> list[int]:
        """The lines where a byline may stand, the likeliest first."""
        head = range(self.top, min(self.first + _EDGE, self.top + _BELOW))
        above_text = range(max(self.top, self.first - _ABOVE), self.first)
        foot = range(self.last - _EDGE + 1, self.last + _BELOW)
        lines = dict.fromkeys([*head, *above_text, *range(self.top - 1, self.top - _EDGE - 1, -1), *foot])
        return [line for line in lines if 0 <= line < len(self.reading.lines) and line != self.reading.title_line]

    def is_text(self, line: int) -> bool:
        main = self.reading.main_lines
        return line in main[:_EDGE] or line in main[-_EDGE:] or self.is_amid_text(line)

    def is_amid_text(self, line: int) -> bool:
        return self.first + _EDGE <= line <= self.last - _EDGE and self.reading.places[line] != "footer"

    def distance(self, line: int) -> int:
        """A place at the post's head counts as nearer than any under its text."""
        if line < self.top:
            return 2 * (self.top - line)
        return min(line - self.top, _BELOW) if line < self.first + _EDGE else _BELOW + abs(line - self.last)

    def standing(self, line: int) -> Standing:
        line = min(line, len(self.reading.lines) - 1)
        place = self.reading.places[line]
        if place == "comments" or self._is_foreign(self.box_at(line)):
            return "foreign"
        if line in self._inside or self.top <= line <= self.last:
            return "near"
        is_close = self.top - _ABOVE <= line <= self.last + _BELOW
        return "near" if is_close and (place == "main" or self._is_beside_text(line)) else "far"

    def _is_beside_text(self, line: int) -> bool:
        """Whether it is in a <footer> or the like of the post's own, and not of the page's."""
        if line < self.top:
            return False
        shared = next((box for box in self.box_at(line).outwards() if id(box) in self._own), None)
        return shared is not None and shared.start >= self.top - _EDGE and self.reading.places[line] != "side"

    def _is_foreign(self, inner: Box) -> bool:
        for box in inner.outwards():
            if box.tag == "blockquote" and (box.start > self.first or box.end <= self.last):  # not a mere indent
                return True
            if id(box) in self._own:
                break
            if box.roles & COMMENTS or _tells_of_others(box.names):
                return True
            if box.tag == "article" and box.end - box.start > 1 and not self.top <= box.start <= self.last:
                return True
        return False


@lru_cache(maxsize=2048)
def _tells_of_others(names: str) -> bool:
    return _OTHERS.search(names) is not None
