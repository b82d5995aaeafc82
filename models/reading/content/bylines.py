"""Lines that speak of a post, and are no part of it: its date, author and tags, and links that lead on from it."""

from bisect import bisect_left, bisect_right

from blogtrawl.models.reading.content.looks import LABEL, SENTENCE, SENTENCE_ENDS, is_sentence, leads_outward
from blogtrawl.models.reading.phrases import ABOUT_THE_POST, is_invitation
from blogtrawl.models.reading.records import Box, Reading, Stamp
from blogtrawl.models.reading.roles import AUTHOR, BODY, BYLINE, CAPTION, DATE, NOTES
from blogtrawl.models.text.dates import written_dates

_ABOUT = BYLINE | DATE | AUTHOR
_UNDER_TITLE = 4  # lines
_BESIDE_A_STAMP = 20  # characters


def is_about_the_post(reading: Reading, index: int, boxes: list[Box], is_in_named_body: bool) -> bool:
    """`boxes` are those around the line, within the body's."""
    line = reading.lines[index]
    text = line.text
    if any(box.attributes.get("itemprop") == "author" for box in boxes):
        return True
    if len(text) > 3 * SENTENCE or any(map(_is_authored, boxes)):
        return False
    if any(box.roles & _ABOUT and not box.roles & BODY for box in boxes):
        # A box called "info" may hold a byline, or a note of the author's.
        return not is_sentence(line) or line.link_chars > 0 or any(map(str.isdigit, text))
    if leads_outward(line, reading):
        return False
    unlinked = len(text) - line.link_chars
    if unlinked <= LABEL and (
        ABOUT_THE_POST.match(text[:LABEL].lower()) or (not is_in_named_body and is_invitation(text))
    ):
        return True
    is_under_title = not is_in_named_body and reading.title_line in range(index - _UNDER_TITLE, index)
    if stamps := _on_line(reading.dates, index) + _on_line(reading.authors, index):
        beside = unlinked - sum(len(stamp.text) for stamp in stamps)
        return not is_sentence(line) and (is_under_title or (beside < _BESIDE_A_STAMP and line.box.tag != "li"))
    is_short = len(text) < SENTENCE and not text.endswith(SENTENCE_ENDS)
    return is_under_title and is_short and bool(written_dates(text, reading.html_lang[:2] or None))


def _is_authored(box: Box) -> bool:
    is_row_of_data = (
        box.tag == "tr" and box.count > 1 and box.parent is not None and box.parent.end - box.parent.start > box.count
    )
    return box.tag in ("blockquote", "figure") or bool(box.roles & (NOTES | CAPTION)) or is_row_of_data


def _on_line(stamps: list[Stamp], index: int) -> list[Stamp]:
    return stamps[bisect_left(stamps, index, key=_line_of) : bisect_right(stamps, index, key=_line_of)]


def _line_of(stamp: Stamp) -> int:
    return stamp.line
