"""What inside a post's box is not the post. Text there is the author's until both its markup and its looks say not."""

from bisect import bisect_left
from collections import Counter
from functools import cached_property

from blogtrawl.models.reading.paths import path_of
from blogtrawl.models.reading.phrases import ABOUT_THE_POST, CLOSING, is_invitation
from blogtrawl.models.reading.records import Box, Line, Reading
from blogtrawl.models.reading.roles import (
    AUTHOR,
    BODY,
    BYLINE,
    CAPTION,
    CHROME,
    CLUTTER,
    CODE,
    COLLAPSED,
    COMMENTS,
    DATE,
    HEADING,
    HIDDEN,
    NOTES,
)
from blogtrawl.models.text.dates import written_dates

SENTENCE = 80  # characters

_LABEL = 25
_END_LINES = 8
_SENTENCE_ENDS = tuple('.!?…。！？:”")؟।')
_SUSPECT = CHROME | HIDDEN | COLLAPSED
_ABOUT = BYLINE | DATE | AUTHOR
_QUOTING = frozenset({"blockquote", "figure"})
_AUTHORED = frozenset({"blockquote", "figcaption", "td", "th"})
_LISTS = frozenset({"li", "ul", "ol", "table", "tbody", "thead", "tr", "figure"})


def is_sentence(line: Line) -> bool:
    text = line.text
    if line.box.roles & HEADING or line.link_chars > 0.7 * len(text):
        return False
    return len(text) > SENTENCE or (len(text) > _LABEL and text.endswith(_SENTENCE_ENDS))


class Furniture:
    """Of the body in one box."""

    def __init__(self, reading: Reading, body: Box) -> None:
        self._reading, self._lines, self._body = reading, reading.lines, body
        self._around = set(body.outwards())
        self._covered: dict[Box | None, bool] = dict.fromkeys([None, *self._around], False)
        title = reading.title_line
        self._is_named = bool(body.roles & BODY) and not (title is not None and body.start <= title < body.end)

    def taken_off(self, start: int, end: int) -> list[int]:
        """The lines of a range that are left."""
        lines = self._lines
        kept = [index for index in range(start, end) if not self.covers(lines[index].box)]
        kept = self._before_closing(kept)
        first = next((at for at, index in enumerate(kept) if self._is_text(index)), len(kept))
        last = next((at for at in range(len(kept), first, -1) if self._is_text(kept[at - 1])), first)
        text = kept[first:last]
        ends = text if len(text) < 2 * _END_LINES else text[:_END_LINES] + text[-_END_LINES:]
        boxes = {outer for box in {lines[index].box for index in ends} for outer in self._inside(box)}
        if bylines := [box for box in boxes if box.roles & BYLINE and not box.roles & BODY]:
            text = [
                at
                for at in text
                if not (any(box.start <= at < box.end for box in bylines) and self.is_about_the_post(at))
            ]
        if len(text) == len(kept):
            return text
        if not text:  # a poem or a list, whose markup is that of most of its lines
            commonest = Counter(path_of(lines[index].box) for index in kept).most_common(1)[0][0]
            boxes = set(self._inside(next(lines[at].box for at in kept if path_of(lines[at].box) == commonest)))
        usual = set(map(path_of, boxes))
        head = [index for index in kept[:first] if not self._is_label(index, usual)]
        return head + text + [index for index in kept[last:] if not self._is_label(index, usual)]

    def covers(self, box: Box | None) -> bool:
        covered = self._covered.get(box)
        if covered is None:
            assert box
            covered = self.covers(box.parent) or (bool(box.roles & _SUSPECT) and self._is_furniture(box))
            self._covered[box] = covered
        return covered

    def _is_furniture(self, box: Box) -> bool:
        roles, lines = box.roles, self._lines[box.start : box.end]
        if roles & HIDDEN:
            return True
        if roles & NOTES or (lines and self._reading.places[box.start] == "main" and box.tag != "nav"):
            return False  # the layout has found that it wraps the post
        if roles & HEADING or (roles & COMMENTS and self._is_named):
            return box.end > self._last_sentence
        if roles & COMMENTS:
            return True
        if roles & COLLAPSED and (not lines or self._texts[lines[-1].text] > 1):
            return True  # a copy for other screens, or for machines
        if any(line.box.roles & CODE for line in lines) or not _QUOTING.isdisjoint(
            each.tag for each in box.outwards(2)
        ):
            return False
        if roles & CLUTTER:
            return not any(outer.tag in _AUTHORED for line in lines[:1] for outer in line.box.outwards(2))
        is_amid_text = self._is_named or roles & COLLAPSED or (box.parent is self._body and box.tag == "aside")
        return not (is_amid_text and _is_prose(lines))

    def _before_closing(self, kept: list[int]) -> list[int]:
        """Cut at a heading such as "Related posts" or "3 comments", unless it heads a section of the text."""
        lines = self._lines
        left = whole = sum([len(lines[index].text) for index in kept])
        headings = set()  # the boxes that have one
        for position, index in enumerate(kept):
            line = lines[index]
            left -= len(line.text)
            is_heading = bool(line.box.roles & HEADING)
            if is_heading and line.box.roles & COMMENTS and whole - left > SENTENCE:
                return kept[:position]
            if left < whole * 0.6 and self.closes(index):
                is_like_others = self._is_named or (
                    is_heading and line.box.parent in headings and not line.text[0].isdigit()
                )
                if not (
                    is_like_others and _is_prose([lines[later] for later in kept[position + 1 : position + _END_LINES]])
                ):
                    return kept[:position]
            if is_heading:
                headings.add(line.box.parent)
        return kept

    def closes(self, index: int) -> bool:
        line = self._lines[index]
        match = CLOSING.match(line.text.lower()) if len(line.text) < 2 * _LABEL else None
        return match is not None and len(line.text) - match.end() < 3 and not line.link_chars

    def _is_text(self, index: int) -> bool:
        line = self._lines[index]
        return bool(line.box.roles & CODE) or (is_sentence(line) and not self.is_about_the_post(index))

    def _is_label(self, index: int, usual: set[int]) -> bool:
        """For a line before the first sentence or after the last. `usual` has the paths that hold sentences."""
        line = self._lines[index]
        if self.is_about_the_post(index) or line.text == self._reading.content.title:
            return True
        boxes = self._inside(line.box)
        if self._is_named or any(box.tag in _QUOTING or box.roles & (NOTES | CAPTION) for box in boxes):
            return False
        return any(_is_wrapper(box, line) and path_of(box) not in usual for box in boxes)

    def is_about_the_post(self, index: int) -> bool:
        """Whether it gives the post's date, author or tags, or leads on from it."""
        line = self._lines[index]
        text, boxes = line.text, self._inside(line.box)
        if len(text) > 3 * SENTENCE or any(box.tag in _QUOTING or box.roles & (NOTES | CAPTION) for box in boxes):
            return False
        if any(box.roles & _ABOUT and not box.roles & BODY for box in boxes):
            return True
        if (line.link_chars or len(text) <= _LABEL) and ABOUT_THE_POST.match(text[:_LABEL].lower()):
            return True
        if self._is_stamped(index) and not is_sentence(line):
            return True
        return not self._is_named and (is_invitation(text) or self._is_dateline(index))

    def _is_dateline(self, index: int) -> bool:
        text, title = self._lines[index].text, self._reading.title_line
        is_near = title is not None and index - title < 4 and len(text) < SENTENCE and not text.endswith(_SENTENCE_ENDS)
        return is_near and bool(written_dates(text, self._reading.html_lang[:2] or None))

    @cached_property
    def _last_sentence(self) -> int:
        lines, places = self._lines, self._reading.places
        backwards = reversed(range(self._body.start, self._body.end))
        return next((index for index in backwards if places[index] == "main" and is_sentence(lines[index])), -1)

    @cached_property
    def _texts(self) -> Counter[str]:
        return Counter([line.text for line in self._lines[self._body.start : self._body.end]])

    def _is_stamped(self, index: int) -> bool:
        for stamps in (self._reading.dates, self._reading.authors):
            at = bisect_left(stamps, index, key=lambda stamp: stamp.line)
            if at < len(stamps) and stamps[at].line == index:
                return True
        return False

    def _inside(self, box: Box) -> list[Box]:
        """The box and those around it, up to the body's."""
        boxes = []
        while box not in self._around and box.parent is not None:
            boxes.append(box)
            box = box.parent
        return boxes


def _is_prose(lines: list[Line]) -> bool:
    return any(map(is_sentence, lines)) and 2 * sum(line.link_chars for line in lines) < sum(
        len(line.text) for line in lines
    )


def _is_wrapper(box: Box, line: Line) -> bool:
    """Whether a theme rather than an editor has made it."""
    if box.tag in ("header", "footer"):
        return True
    if box.tag in _AUTHORED or (box.tag in _LISTS and line.link_chars < len(line.text) / 2):
        return False
    return "class" in box.attributes and not box.roles & (HEADING | BODY)
