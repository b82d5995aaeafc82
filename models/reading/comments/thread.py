"""Reading a page's comments: the steps in order."""

import re

from blogtrawl.models.reading.comments.area import Area, claimed_count, signs_of_comments
from blogtrawl.models.reading.comments.parts import CommentParts, is_control, number_linked
from blogtrawl.models.reading.comments.signatures import signature_at
from blogtrawl.models.reading.comments.units import Unit, find_units
from blogtrawl.models.reading.comments.words import in_text
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.text.dates import order_shown
from blogtrawl.models.text.language import detect_language
from blogtrawl.models.urls.normalise import fold
from blogtrawl.storage.records import Comment

_MOSTLY = 0.8
_EXCERPT = re.compile(r"\[(?:…|\.\.\.)\].*\[(?:…|\.\.\.)\]", re.DOTALL)  # all that may mark a pingback


def read_comments(reading: Reading) -> None:
    """Fill the content's `comments` and `comments_claimed`."""
    boxes, headings = signs_of_comments(reading)
    thread: dict[Unit, Comment] = {}
    if headings or any(box.end - box.start > 1 for box in boxes):
        thread = _read_thread(Area(reading, boxes, headings))
    taken = {index for unit in thread for index in unit.lines}
    reading.content.comments = list(thread.values())
    reading.content.comments_claimed = claimed_count(reading, boxes, headings, taken)


def finished(comment: Comment, lang: str | None) -> Comment | None:
    """What holds for a comment from any source. None for the notice that one was removed."""
    text = " ".join([block.text for block in comment.blocks])
    if in_text(r"<removed>\.?").fullmatch(text):
        return None
    if comment.author and in_text("<anonymous>").fullmatch(comment.author):
        comment.author = comment.author_url = None
    comment.is_pingback |= _EXCERPT.fullmatch(text) is not None
    comment.lang = detect_language(text, lang)
    return comment


def _read_thread(area: Area) -> dict[Unit, Comment]:
    signatures = {index: found for index in area.lines if (found := signature_at(area, index))}
    parts = {unit: CommentParts(area, unit, signatures) for unit in find_units(area, signatures)}
    if not parts or _are_from_many_posts(area.reading, list(parts.values())):
        return {}
    order = order_shown(each.date for each in signatures.values() if each.date)
    read = {unit: each.comment(order) for unit, each in parts.items()}
    signed = {unit for unit, each in parts.items() if each.signature}
    is_signed = len(signed) >= _MOSTLY * len(parts)
    thread = {
        unit: comment
        for unit, comment in read.items()
        if _is_comment(comment, unit in signed, is_signed) and finished(comment, area.reading.content.lang)
    }
    if len(thread) == 1 and not any(each.number or each.published or each.is_pingback for each in thread.values()):
        return {}
    places = {unit: place for place, unit in enumerate(thread)}
    for unit, comment in thread.items():
        comment.parent = places.get(unit.parent) if unit.parent and not comment.reply_to else None
    return thread


def _is_comment(comment: Comment, is_signed: bool, others_are: bool) -> bool:
    """One that is only a picture has no text, and still a number, a writer and a date."""
    if comment.is_pingback:
        return bool(comment.blocks)
    return (is_signed or not others_are) and sum(
        map(bool, (comment.number, comment.author, comment.blocks))
    ) + is_signed > 2


def _are_from_many_posts(reading: Reading, parts: list[CommentParts]) -> bool:
    """As in a list of recent comments, where a title or a name links to each on its own post."""
    links = [link for each in parts for link in each.anchors if number_linked(link) and "/comment/" not in link.href]
    hrefs = {link.href for link in links if not (any(map(str.isdigit, link.text)) or is_control(link.text))}
    return len({fold(url) for href in hrefs if (url := reading.resolve(href))} - {fold(reading.url)}) > 1
