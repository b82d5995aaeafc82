"""Choosing the lines that make the main text of a page, or of one entry on it."""

import re
from functools import lru_cache
from itertools import accumulate

from blogtrawl.models.reading.records import Box, Line, Reading
from blogtrawl.models.reading.roles import AUTHOR, BODY, BYLINE, CAPTION, DATE, HEADING, TABLES
from blogtrawl.models.text.read_more import READ_MORE

_SHORT = 25  # characters; shorter lines are as likely to be labels as text
_SENTENCE = 80
_MAIN_SHARE = 0.85
_BODY_SHARE = 0.3
_PARTS_OF_TEXT = frozenset({"p", "ul", "ol", "li", "dl", "pre", "blockquote", "table", "tbody", "tr"})
_ABOUT_THE_POST = BYLINE | DATE | AUTHOR | CAPTION
_SENTENCE_ENDS = tuple('.!?…。！？:”")؟।')


def _phrases(name: str) -> re.Pattern[str]:
    phrases = (phrase.strip() for phrase in TABLES["phrases"][name].split("|"))
    return re.compile(rf"\W*(?:\d+ )?(?:{'|'.join(map(re.escape, phrases))})(?![a-z])")


_CLOSING = _phrases("closing")
_ASIDE = _phrases("aside")
_INVITATION = re.compile(rf"\W*(?:\d+ )?{READ_MORE}")


@lru_cache(maxsize=2048)  # a site repeats its links
def is_invitation(text: str) -> bool:
    """Whether a link's text invites to read on."""
    return _INVITATION.match(text[:_SHORT].lower()) is not None


def find_main_text(reading: Reading) -> None:
    """Set the main box and the lines of the main text."""
    if not reading.lines:
        return
    weights = _weights(reading)
    main = reading.main = _main_box(reading, [0, *accumulate(weights)])
    start = main.start
    title = reading.title_line
    if title is not None and start <= title < main.end and sum(weights[start:title]) * 4 <= sum(weights[title:]):
        start = title + 1
    reading.main_lines = text_lines(reading, start, main.end)


def take_entries_as_text(reading: Reading, start: int, end: int) -> None:
    """On an index, the main text is the lines of its entries."""
    reading.main = next(box for box in reading.boxes if box.start <= start and end <= box.end)
    reading.main_lines = [index for index in range(start, end) if reading.places[index] == "main"]


def _weights(reading: Reading) -> list[int]:
    """How much each line looks like the text of a post."""
    return [
        weight if place == "main" and (weight := len(line.text) - 2 * line.link_chars - _SHORT) > 0 else 0
        for line, place in zip(reading.lines, reading.places, strict=True)
    ]


def _main_box(reading: Reading, total: list[int]) -> Box:
    """The smallest box with most of the prose, or with much of it if the markup calls it a post's text."""
    whole = total[-1]
    if not whole:
        return reading.boxes[-1]
    heavy = [box for box in reading.boxes if total[box.end] - total[box.start] >= _BODY_SHARE * whole]
    if body := next((box for box in heavy if box.roles & BODY), None):
        return _with_its_like(body, reading, total)
    main = next(box for box in heavy if total[box.end] - total[box.start] >= _MAIN_SHARE * whole)
    while main.parent and main.tag in _PARTS_OF_TEXT:
        main = main.parent
    return main


def _with_its_like(body: Box, reading: Reading, total: list[int]) -> Box:
    """Page builders cut a post into several boxes of one class. Some also repeat all of it for small screens."""
    own = total[body.end] - total[body.start]
    main = body
    for box in reading.boxes:
        if box.roles & BODY and (box.names == body.names or box.parent is body.parent):
            weight = total[box.end] - total[box.start]
            while weight > _SENTENCE and weight != own and main.parent and not main.start <= box.start < main.end:
                main = main.parent
    return main


def text_lines(reading: Reading, start: int, end: int) -> list[int]:
    """The lines in a range that belong to the text, without what is said about it or follows it."""
    lines, places = reading.lines, reading.places
    kept = [index for index in range(start, end) if places[index] == "main"]
    kept = _before_closing(lines, kept)
    kept = [index for index in kept if len(lines[index].text) > 2 * _SENTENCE or not _is_aside(lines[index])]
    return _trimmed(lines, kept)


def _before_closing(lines: list[Line], kept: list[int]) -> list[int]:
    """Cut at a heading such as "Related posts" or "3 comments", once most of the text has passed."""
    left = whole = sum([len(lines[index].text) for index in kept])
    for position, index in enumerate(kept):
        text = lines[index].text
        if left < whole * 0.6 and len(text) < 50 and (match := _CLOSING.match(text.lower())):
            is_whole_line = len(text) - match.end() < 3 and not lines[index].link_chars
            if is_whole_line or left < whole * 0.1:
                return kept[:position]
        left -= len(text)
    return kept


def _is_aside(line: Line) -> bool:
    box = line.box
    roles = box.roles | (box.parent.roles if box.parent else 0)
    if roles & _ABOUT_THE_POST and not roles & BODY:
        return True
    if not line.link_chars and len(line.text) > _SHORT:
        return False
    return _ASIDE.match(line.text[:_SHORT].lower()) is not None or is_invitation(line.text)


def _trimmed(lines: list[Line], kept: list[int]) -> list[int]:
    """Without the labels and links before the first sentence and after the last."""
    first = next((position for position, index in enumerate(kept) if _is_text(lines[index])), None)
    if first is None:
        return kept
    while first and ((box := lines[kept[first - 1]].box).roles & HEADING or box is lines[kept[first]].box):
        first -= 1
    last = len(kept)
    while not _is_text(lines[kept[last - 1]]) and not _continues(lines[kept[last - 1]], lines[kept[first]]):
        last -= 1
    return kept[first:last]


def _continues(line: Line, first: Line) -> bool:
    """A short last paragraph, such as a greeting, stands where the first one does."""
    return line.box is first.box or (
        line.box.tag == first.box.tag == "p" and line.box.parent is first.box.parent and not line.box.names
    )


def _is_text(line: Line) -> bool:
    text = line.text
    if line.box.roles & HEADING or line.link_chars > 0.7 * len(text):
        return False
    return len(text) > _SENTENCE or text.endswith(_SENTENCE_ENDS) or line.box.tag in ("li", "pre", "td")
