"""The parts of one comment: its text, its writer and its date."""

import re
from collections.abc import Iterator
from itertools import chain

from blogtrawl.models.reading.blocks.building import Builder
from blogtrawl.models.reading.comments.area import Area, number_of
from blogtrawl.models.reading.comments.signatures import (
    LONGEST,
    LONGEST_NAME,
    Signature,
    name_in,
    name_that_says,
    published,
    spaced,
    without_date,
)
from blogtrawl.models.reading.comments.units import Unit
from blogtrawl.models.reading.comments.words import in_names, in_text, is_named
from blogtrawl.models.reading.records import Anchor, Box, Line
from blogtrawl.models.reading.roles import COLLAPSED, HEADING, HIDDEN
from blogtrawl.models.text.dates import Order
from blogtrawl.storage.records import Block, Comment

_MOST_ABOUT = 6  # lines of a box that tells about a comment
_COMMAND = re.compile(r"^#|^javascript:|replytocom=|/comment/reply|[?&]replyto=|wp-login|delete-comment|like_comment")
_NO_POST = re.compile(r"#|user|profil|member|author|people|/@|comment")
_NAMING = r".{1,70}(?:\s|(?=<unspaced>))<says> ?(?:[:：…]|\.\.\.)|(?:comment|posted) (?:by|from):? .{1,60}"
_QUOTED = re.compile(r"\[(?:…|\.\.\.)\].*", re.DOTALL)
_PINGBACK = r"\W*(?:pingback|trackback)(?::| by| from| von)|tracked on"


class CommentParts:
    def __init__(self, area: Area, unit: Unit, signatures: dict[int, Signature]) -> None:
        self._area, self._unit, self._signatures = area, unit, signatures
        self._lines = area.reading.lines
        self._around = {index: list(self._boxes_around(index)) for index in unit.lines}
        signed = [signatures[index] for index in unit.lines if index in signatures]
        self.signature = max(signed, key=lambda each: (bool(each.date) + each.score, -each.line), default=None)
        self._signed = self.signature.line if self.signature else -1
        self._text = self._text_lines()
        self._about = sorted(
            index for index in {*unit.lines} - {*self._text} if len(self._lines[index].text) <= LONGEST
        )
        self.anchors = [anchor for index in self._about for anchor in area.anchors_in(index)]

    def comment(self, order: Order | None) -> Comment:
        unit = self._unit
        boxes = dict.fromkeys(filter(None, chain([unit.box], *self._around.values())))
        comment = Comment(self._blocks(), is_pingback=self._is_pingback())
        if comment.is_pingback and (source := self._source()):
            comment.author, comment.author_url = source.text, self._area.reading.resolve(source.href)
            if source.line in self._text or not self._text:
                comment.blocks = _excerpt(comment.blocks, source.text) or [Block(source.text)]
        else:
            comment.author, comment.author_url = self._writer()
        comment.published = self.signature and published(self.signature, self._area.reading.content.lang, order)
        comment.by_author = any(is_named(box, "by_author") for box in boxes)
        answers = [_number_linked(anchor) for anchor in self.anchors if self._is_answer(anchor)]
        own = [*map(number_of, boxes), *[_number_linked(each) for each in self.anchors if not self._is_answer(each)]]
        comment.number = unit.number or next(filter(None, own), "")
        comment.reply_to = next((number for number in answers if number != comment.number), "")
        return comment

    @property
    def has_writer(self) -> bool:
        """Whether a line is marked as its writer's."""
        return any(map(self._is_writers, self._about))

    @property
    def is_marked_up(self) -> bool:
        """Whether both its writer and its text have boxes that are named for them."""
        return self.has_writer and any(map(self._is_in_text_box, self._text[:1]))

    def is_teaser(self) -> bool:
        """Whether its heading leads to another page of the blog, which is no reader's profile."""
        own = self._area.reading.own_starts[1:]
        links = (
            link for index in self._unit.lines for link in self._area.anchors_in(index) if link.box.roles & HEADING
        )
        urls = (self._area.reading.resolve(link.href) or "" for link in links if not _NO_POST.search(link.href))
        return not self._unit.number and any(url.startswith(own) and url.count("/") > 3 for url in urls)

    def _boxes_around(self, index: int) -> Iterator[Box]:
        """Those within the comment, from the inside out."""
        unit = self._unit
        for box in self._lines[index].box.outwards():
            if box is unit.box or box.start < unit.start or box.end > unit.end:
                return
            yield box

    def _text_lines(self) -> list[int]:
        """Those in a box that is named for the text, or else all that do not tell about the comment."""
        unsigned = [index for index in self._unit.lines if index != self._signed and not self._is_button(index)]
        if named := [index for index in unsigned if self._is_in_text_box(index) and not self._is_in_label(index)]:
            return named
        lines = [index for index in unsigned if not self._is_about(index)]
        if not lines:
            return [index for index in unsigned if _is_paragraph(self._lines[index])]
        head = [index for index in lines if index < self._signed]
        labels = [index for index in head if len(self._lines[index].text) <= LONGEST_NAME]
        if len(head) < len(lines):  # the text follows the signature, and short lines before it belong to that
            is_label = labels == head and not any(_is_paragraph(self._lines[index]) for index in head[1:])
            return lines[len(head) :] if is_label else lines
        has_name = any(self._name_at(index) for index in self._unit.lines if index < lines[0] or index == self._signed)
        opens_with_name = lines[0] in labels and lines[1:] and not _is_paragraph(self._lines[lines[0]])
        return lines[1:] if opens_with_name and not has_name else lines

    def _is_in_text_box(self, index: int) -> bool:
        for box in self._around[index]:
            if box.start <= self._signed < box.end or (self._signed < 0 and box.start == self._unit.start):
                return False
            if _is_text_box(box):
                return True
        return False

    def _is_button(self, index: int) -> bool:
        """Buttons, counters and links such as "Reply"."""
        line = self._lines[index]
        if len(line.text) > LONGEST:
            return False
        if any(box.roles & (HIDDEN | COLLAPSED) and box.end == box.start + 1 for box in self._around[index][:2]):
            return len(line.text) <= LONGEST_NAME
        anchors = self._area.anchors_in(index) if line.link_chars else []
        if not anchors:
            return not (line.box.tag in ("p", "pre", "li") or _is_text_box(line.box)) and _is_control(spaced(line))
        is_command = line.link_chars >= len(line.text) - 4 and all(_COMMAND.search(each.href) for each in anchors)
        is_pointer = len(line.text) <= LONGEST_NAME and self._is_answer(anchors[0])
        return is_command or is_pointer or _is_control(spaced(line))

    def _is_in_label(self, index: int) -> bool:
        """Whether a small box around the line is named for something else than the text."""
        for box in self._around[index]:
            if _is_text_box(box) or box.end - box.start > _MOST_ABOUT or len(self._lines[index].text) > LONGEST:
                return False
            is_all = box.start == self._unit.start and box.end > self._unit.lines[-1]
            if (box.tag in ("header", "footer", "dt") or is_named(box, "about")) and not is_all:
                return not self._wraps_text(box)
        return False

    def _wraps_text(self, box: Box) -> bool:
        """Some themes keep the whole comment in a box such as "comment-info"."""
        if box.tag != "div" or is_named(box, "writer"):
            return False
        lines = (self._lines[index] for index in range(box.start + 1, box.end) if index not in self._signatures)
        return any(_is_paragraph(line) and line.link_chars < len(line.text) for line in lines)

    def _is_about(self, index: int) -> bool:
        line, signature = self._lines[index], self._signatures.get(index)
        if self._is_in_label(index) or (signature and signature.score > 2):
            return True
        may_name = index in self._area.writers or line.box.roles & HEADING or in_text(_NAMING).fullmatch(line.text)
        return bool(may_name) and index <= self._unit.start + 1 and len(line.text) <= LONGEST

    def _blocks(self) -> list[Block]:
        if not self._text:
            return []
        first, last = self._text[0], self._text[-1]
        around = self._lines[first].box.outwards()
        body = next((box for box in around if box is self._unit.box or box.start < first or box.end > last + 1), None)
        builder = Builder(self._area.reading, body)
        builder.add(self._text)
        return builder.finish()

    def _name_at(self, index: int) -> str | None:
        signature, text = self._signatures.get(index), spaced(self._lines[index])
        if signature and not signature.date:  # a link to the comment shows its age
            for link in filter(_number_linked, self._area.anchors_in(index)):
                text = text.replace(link.text, "\t") if _is_dated(link) else text
        return name_in(without_date(text, signature.date)) if signature else name_in(text) or name_that_says(text)

    def _writer(self) -> tuple[str | None, str | None]:
        """From a line that is marked as the writer's, or else from the signature, or else from one above the text."""
        above = [index for index in self._about if not self._text or index < self._text[0]]
        above.sort(key=lambda index: self._lines[index].box.roles & HEADING)  # which may be the comment's subject
        signed = [index for index in self._about if index in self._signatures]
        for index in [*filter(self._is_writers, self._about), *signed, *above]:
            if name := self._name_at(index):
                links = [each for each in self._area.anchors_in(index) if each.text and "#" not in each.href]
                link = next((each for each in links if each.text.startswith(name) or name.startswith(each.text)), None)
                return (link.text, self._area.reading.resolve(link.href)) if link else (name, None)
        return None, None

    def _is_writers(self, index: int) -> bool:
        is_in_box = any(is_named(box, "writer") for box in self._around[index][:2])
        return is_in_box or index in self._area.writers or bool(in_text(_NAMING).fullmatch(self._lines[index].text))

    def _is_answer(self, anchor: Anchor) -> bool:
        """Whether it leads to the comment that this one answers."""
        if not _number_linked(anchor) or "replytocom" in anchor.href or _is_dated(anchor):
            return False
        words = self._lines[anchor.line].text.partition(anchor.text)[0] + anchor.text if anchor.text else ""
        return in_text(r"<in_reply_to>.{0,60}$").search(words) is not None

    def _is_pingback(self) -> bool:
        first = self._lines[self._unit.lines[0]]
        box = self._unit.box or first.box
        if is_named(box, "pingback") or (box.parent and is_named(box.parent, "pingbacks")):
            return True
        head = [self._lines[index] for index in self._unit.lines if index < self._signed]
        return any(in_text(_PINGBACK).match(each.text) for each in (first, *head[1:2], self.signature) if each)

    def _source(self) -> Anchor | None:
        """Of a pingback: the link to the page that sent it. A picture's link, such as an avatar's, is none."""
        links = (link for index in self._unit.lines for link in self._area.anchors_in(index) if link.text)
        shown = (link for link in links if link.text in self._lines[link.line].text)
        return next((link for link in shown if not (_COMMAND.search(link.href) or _number_linked(link))), None)


def _excerpt(blocks: list[Block], title: str) -> list[Block]:
    """What follows a pingback's link, in its line and below."""
    beside = blocks[0].text.partition(title)[2] if blocks else ""
    quoted = _QUOTED.search(beside)
    return [Block(quoted[0]), *blocks[1:]] if quoted else blocks[1:]


def _number_linked(anchor: Anchor) -> str:
    match = (
        in_names("numbered", r"(?:#{}|#t|/comment/)(\d+)$").search(anchor.href) if anchor.href[-1:].isdigit() else None
    )
    return match[1] if match else ""


def names_a_post(anchor: Anchor) -> bool:
    """Whether it leads to a comment by a title or a name, as no comment's link to itself does."""
    is_plain = _is_dated(anchor) or _is_control(anchor.text) or "/comment/" in anchor.href
    return bool(_number_linked(anchor)) and not is_plain


def _is_dated(anchor: Anchor) -> bool:
    return any(map(str.isdigit, anchor.text))


def _is_control(text: str) -> bool:
    return in_text(r"(?:[\W\d_]|<controls>\b|<controls>(?=<controls>))++").fullmatch(text) is not None


def _is_text_box(box: Box) -> bool:
    is_marked = box.attributes.get("itemprop") in ("text", "commentText")
    return is_marked or (is_named(box, "text") and not is_named(box, "about"))


def _is_paragraph(line: Line) -> bool:
    return line.box.tag == "p" and not line.box.names
