"""What inside a post's box is not the post. Text there is the author's until both its markup and its looks say not."""

from collections import Counter
from functools import cached_property

from blogtrawl.models.reading.content.bylines import is_about_the_post
from blogtrawl.models.reading.content.looks import LABEL, SENTENCE, is_linked, is_prose, is_sentence, leads_outward
from blogtrawl.models.reading.paths import path_of
from blogtrawl.models.reading.phrases import CLOSING
from blogtrawl.models.reading.records import Box, Line, Reading
from blogtrawl.models.reading.roles import (
    BODY,
    BYLINE,
    CHROME,
    CLUTTER,
    CODE,
    COLLAPSED,
    COMMENTS,
    HEADING,
    HIDDEN,
    NOTES,
    roles_of,
)

_END_LINES = 8
_SUSPECT = CHROME | HIDDEN | COLLAPSED
_QUOTING = frozenset({"blockquote", "figure"})
_IN_A_SERIES = frozenset({"li", "td", "th", "dt", "dd"})
_TYPED = frozenset({"p", "pre", "summary", "figcaption", "blockquote"}) | _IN_A_SERIES  # as editors make them


class Furniture:
    """Of the body in one box."""

    def __init__(self, reading: Reading, body: Box, span: range | None = None) -> None:
        """`span` has the lines of an entry that shares its box with others."""
        self._reading, self._lines = reading, reading.lines
        self._span = span or range(body.start, body.end)
        self._around = set(body.outwards())
        self._covered: dict[Box | None, bool] = dict.fromkeys([None, *self._around], False)
        title = reading.title_line
        self._is_named = bool(body.roles & BODY) and not (title is not None and body.start <= title < body.end)

    def taken_off(self, start: int, end: int) -> list[int]:
        """The lines of a range that are left."""
        lines = self._lines
        kept = self._before_closing([index for index in range(start, end) if not self.covers(lines[index].box)])
        first = next((at for at, index in enumerate(kept) if self._is_text(index)), len(kept))
        last = next((at for at in range(len(kept), first, -1) if self._is_text(kept[at - 1])), first)
        text = kept[first:last]
        # A lead may stand above the byline, and a licence below the tags.
        near_ends = {index for index in text[:_END_LINES] + text[-_END_LINES:] if self._is_in_byline(index)}
        text = [index for index in text if index not in near_ends] if near_ends else text
        head, tail = ([index for index in end if not self._is_label(index)] for end in (kept[:first], kept[last:]))
        return head + text + tail

    def covers(self, box: Box | None) -> bool:
        covered = self._covered.get(box)
        if covered is None:
            assert box
            covered = self.covers(box.parent) or (bool(box.roles & _SUSPECT) and self._is_furniture(box))
            self._covered[box] = covered
        return covered

    def _is_furniture(self, box: Box) -> bool:
        roles, lines = box.roles, self._lines[box.start : box.end]
        if roles & HIDDEN or box.tag == "nav":
            return True
        if not lines:
            return not _QUOTING & {outer.tag for outer in box.outwards(2)}
        if roles & NOTES or self._reading.places[box.start] == "main" or _is_section(box, lines):
            return False  # "main" if the layout has found that it wraps the post
        is_amid_text = self._sentences.start < box.start and box.end < self._sentences.stop
        if roles & HEADING:
            return box.end >= self._sentences.stop
        if roles & COMMENTS:
            return not (is_amid_text and self._is_named)
        if roles & COLLAPSED and all(self._texts[line.text] > 1 for line in lines):
            return True  # a copy for other screens, or for machines
        if any(line.box.roles & CODE for line in lines) or _QUOTING & {outer.tag for outer in lines[0].box.outwards(3)}:
            return False
        if (
            roles & CLUTTER
            or is_linked(lines)
            or not any(line.box.tag in _TYPED or is_sentence(line) for line in lines)
        ):
            return True
        return not (is_amid_text or ((self._is_named or roles & COLLAPSED) and is_prose(lines)))

    def _before_closing(self, kept: list[int]) -> list[int]:
        """Cut at a heading such as "Related posts" or "3 comments", once most of the text has passed."""
        lines = self._lines
        left = whole = sum([len(lines[index].text) for index in kept])
        for position, index in enumerate(kept):
            line = lines[index]
            left -= len(line.text)
            if line.box.roles & COMMENTS and line.box.roles & HEADING and whole - left > SENTENCE:
                return kept[:position]
            if left < whole * 0.6 and self.closes(index):
                after = [lines[later] for later in kept[position + 1 : position + _END_LINES]]
                if not self._heads_a_section(line, after):
                    return kept[:position]
        return kept

    def closes(self, index: int) -> bool:
        line = self._lines[index]
        if len(line.text) > 2 * LABEL or line.link_chars or line.box.tag in _IN_A_SERIES:
            return False
        match = CLOSING.match(line.text.lower())
        return match is not None and len(line.text) - match.end() < 3

    def _heads_a_section(self, heading: Line, after: list[Line]) -> bool:
        if not after or heading.text[0].isdigit():
            return False
        if after[0].box.roles & CODE or (is_linked(after[:1]) and leads_outward(after[0], self._reading)):
            return True
        return (self._is_named or _level(heading.box) in self._levels) and is_prose(after)

    def _is_text(self, index: int) -> bool:
        line = self._lines[index]
        return bool(line.box.roles & CODE) or (is_sentence(line) and not self.is_about_the_post(index))

    def _is_label(self, index: int) -> bool:
        """For a line before the first sentence or after the last."""
        line = self._lines[index]
        if self.is_about_the_post(index) or line.text == self._reading.content.title:
            return True
        boxes = self._inside(line.box)
        if self._is_named or any(box.tag in _QUOTING for box in boxes):
            return False
        wrappers = [box for box in boxes if "class" in box.attributes or box.tag in ("header", "footer")]
        title = self._reading.title_line
        if title is not None and wrappers and wrappers[-1].start <= title < wrappers[-1].end <= self._sentences.start:
            return True  # a subtitle
        if is_linked([line]):
            looks_so = not leads_outward(line, self._reading)
        else:
            looks_so = line.box.tag not in _TYPED and not line.box.roles & HEADING and "\\" not in line.text
        return looks_so and any(path_of(box) not in self._usual for box in wrappers)

    def _is_in_byline(self, index: int) -> bool:
        box = self._lines[index].box
        return bool((box.roles | (box.parent or box).roles) & BYLINE) and self.is_about_the_post(index)

    def is_about_the_post(self, index: int) -> bool:
        return is_about_the_post(self._reading, index, self._inside(self._lines[index].box), self._is_named)

    @cached_property
    def _sentences(self) -> range:
        """From the first to the last in the main column."""
        body = self._span
        first, last = (
            next((at for at in order if self._reading.places[at] == "main" and self._is_text(at)), body.stop)
            for order in (body, reversed(body))
        )
        return range(first, min(last + 1, body.stop))

    @cached_property
    def _usual(self) -> set[int]:
        """The paths of the boxes around the first and the last sentences, or around most of a poem's lines."""
        lines, span = self._lines, self._sentences
        boxes = {lines[at].box for at in (*span[:_END_LINES], *span[-_END_LINES:]) if is_sentence(lines[at])}
        if not boxes:
            every = [line.box for line in lines[self._span.start : self._span.stop]]
            commonest = Counter(map(path_of, every)).most_common(1)
            boxes = {box for box in every if path_of(box) == commonest[0][0]}
        return {path_of(outer) for box in boxes for outer in self._inside(box)}

    @cached_property
    def _levels(self) -> set[Box | None]:
        """Where the text's own headings stand."""
        lines, span = self._lines, range(self._span.start, self._sentences.stop)
        headings = [at for at in span if lines[at].box.roles & HEADING and at != self._reading.title_line]
        return {_level(lines[at].box) for at in headings if not self.closes(at)}

    @cached_property
    def _texts(self) -> Counter[str]:
        return Counter([line.text for line in self._lines[self._span.start : self._span.stop]])

    def _inside(self, box: Box) -> list[Box]:
        """The box and those around it, up to the body's."""
        boxes = []
        while box not in self._around and box.parent is not None:
            boxes.append(box)
            box = box.parent
        return boxes


def _level(heading: Box) -> Box | None:
    """What a text's headings share, whether they stand in one box or each in its section."""
    parent = heading.parent
    return parent.parent if parent and parent.tag == "section" else parent


def _is_section(box: Box, lines: list[Line]) -> bool:
    """Whether only its id speaks against it, and it is a heading with plain paragraphs."""
    if box.tag != "section" or roles_of(box.attributes.get("class") or "") or not lines[0].box.roles & HEADING:
        return False
    return len(lines) > 1 and lines[1].box.parent is box and not lines[1].box.names and is_prose(lines)
